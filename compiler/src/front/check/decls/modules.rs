//! Modules: `import`, `__include`, and who sees what.

use std::rc::Rc;

use super::{Visibility, binary, collect};
use crate::base::diagnostic::Code;
use crate::base::session::ModuleFile;
use crate::base::source::{SourceId, Span};
use crate::base::{Name, handle};
use crate::front::check::record::Referent;
use crate::front::check::{Database, DeclId, Kind};
use crate::front::syntax::ast::{self, DeclKind, Keyword};
use crate::front::syntax::parse_file;

handle!(ModuleId);

impl ModuleId {
    pub const LIBRARY: ModuleId = ModuleId(0);
    /// The one that is being compiled.
    pub const ROOT: ModuleId = ModuleId(1);
}

const DEFAULT_VERSION: u32 = 2018;

pub(crate) struct Module {
    pub name: Name,
    /// Its section of the top level.
    pub scope: DeclId,
    /// The year of `#language slang`.
    pub version: u32,
    /// Whether the variable of a `for` lives on after the loop.
    pub is_hlsl: bool,
    /// Whether `&&` and `||` may leave out their second operand.
    pub short_circuits: bool,
    pub default_visibility: Visibility,
    pub files: Vec<SourceId>,
    /// The declarations of all its files.
    pub syntax: Vec<Rc<ast::Decl>>,
    pub binary: Option<super::binary::Binary>,
    /// The modules that it names in `import`, and whether `__exported`.
    pub direct_imports: Vec<(ModuleId, bool)>,
    /// The modules whose names it sees.
    imports: Vec<ModuleId>,
    /// The imported modules whose names its own importers see too.
    exports: Vec<ModuleId>,
    /// Set while its imports are being loaded.
    is_loading: bool,
}

pub(super) fn add_module(db: &mut Database, scope: DeclId) -> ModuleId {
    db.modules.push(Module {
        name: Name::EMPTY,
        scope,
        version: DEFAULT_VERSION,
        is_hlsl: false,
        short_circuits: true,
        default_visibility: Visibility::Public,
        files: Vec::new(),
        syntax: Vec::new(),
        binary: None,
        direct_imports: Vec::new(),
        imports: Vec::new(),
        exports: Vec::new(),
        is_loading: false,
    })
}

pub(super) fn open_module(db: &mut Database, name: Name, version: u32, import: Span) -> ModuleId {
    let scope = collect::add_synthesized(
        db,
        Kind::Section(DeclId::ROOT),
        DeclId::LIBRARY,
        Name::EMPTY,
        import,
    );
    let id = add_module(db, scope);
    db.decls[scope].module = id;
    (db.modules[id].name, db.modules[id].version) = (name, version);
    id
}

pub fn load_module(db: &mut Database, file: ModuleFile, import: Span) -> Option<ModuleId> {
    match file {
        ModuleFile::Source(source) => load_source(db, source, import),
        ModuleFile::Binary(bytes, label) => binary::load_binary(db, bytes, None, &label, import),
    }
}

fn load_source(db: &mut Database, source: SourceId, import: Span) -> Option<ModuleId> {
    if let Some(&known) = db.modules_by_source.get(&source) {
        if db.modules[known].is_loading {
            report_import_cycle(db, known, import);
            return None;
        }
        return Some(known);
    }
    let file = parse_file(db.session, source);
    if import != Span::NONE && implemented(&file.decls).is_some() {
        let message = "this file is part of another module; import that module";
        db.session.report(Code::InvalidDeclaration, import, message);
    }
    let stem = db.session.sources[source].path.file_stem().unwrap_or_default().to_string_lossy();
    let name = db.session.names.intern(&stem);
    let id = open_module(db, name, file.version.unwrap_or(DEFAULT_VERSION), import);
    db.modules_by_source.insert(source, id);
    let module = &mut db.modules[id];
    let scope = module.scope;
    module.is_hlsl = db.session.is_hlsl(source);
    module.short_circuits = !db.session.options.disable_short_circuit;
    module.files.push(source);
    module.syntax.clone_from(&file.decls);
    if uses_visibility(&file.decls) {
        module.default_visibility = Visibility::Internal;
    }
    module.is_loading = true;
    collect::collect_all(db, scope, &file.decls);
    db.modules[id].is_loading = false;
    Some(id)
}

fn report_import_cycle(db: &mut Database, first: ModuleId, span: Span) {
    let cycle = db.modules.iter().filter(|(id, module)| *id >= first && module.is_loading);
    let mut names: Vec<&str> = cycle.map(|(_, module)| db.text(module.name)).collect();
    names.push(names[0]);
    let message = format!("modules import each other: {}", names.join(" → "));
    db.session.report(Code::Cycle, span, message);
}

pub(super) fn collect_dependency(db: &mut Database, parent: DeclId, syntax: &ast::Decl) {
    let (module, span) = (db.decls[parent].module, syntax.name.span);
    let (DeclKind::Import(path) | DeclKind::Include(path)) = &syntax.kind else { return };
    if parent != db.modules[module].scope {
        db.session.report(Code::InvalidDeclaration, span, "imports stand at the top level");
        return;
    }
    let imported = match (db.session.load_module(path, span), &syntax.kind) {
        (Some(ModuleFile::Source(source)), DeclKind::Include(_)) => {
            return include(db, module, source, span);
        }
        (Some(ModuleFile::Binary(..)), DeclKind::Include(_)) => {
            db.session.report(
                Code::ModuleNotFound,
                span,
                "`__include` needs source; a binary module is for `import`",
            );
            None
        }
        (file, _) => {
            let importers_options = db.session.enter_module(path);
            let imported = file.and_then(|file| load_module(db, file, span));
            if let Some(options) = importers_options {
                db.session.options = options;
            }
            imported
        }
    };
    // Any name might have come from there.
    let Some(imported) = imported else { return db.session.lose_context() };
    add_import(db, module, imported, syntax.modifiers.has(Keyword::Exported));
    if let Some(record) = &mut db.record {
        record.note_use(syntax.name, Referent::Module(imported));
    }
}

pub fn add_import(db: &mut Database, module: ModuleId, imported: ModuleId, is_exported: bool) {
    let seen = [&db.modules[imported].exports[..], &[imported]].concat();
    let module = &mut db.modules[module];
    module.direct_imports.push((imported, is_exported));
    if is_exported {
        module.exports.extend(&seen);
    }
    module.imports.extend(seen);
}

/// The standard library, the module, and all that it imports, depth first.
pub fn linked_modules(db: &Database, module: ModuleId) -> Vec<ModuleId> {
    let (mut all, mut pending) = (vec![ModuleId::LIBRARY], vec![module]);
    while let Some(next) = pending.pop() {
        if !all.contains(&next) {
            all.push(next);
            pending.extend(
                db.modules[next].direct_imports.iter().rev().map(|&(imported, _)| imported),
            );
        }
    }
    all
}

fn include(db: &mut Database, module: ModuleId, source: SourceId, span: Span) {
    db.session.note_include(span, source);
    if db.modules[module].files.contains(&source) {
        return;
    }
    db.modules[module].files.push(source);
    let file = parse_file(db.session, source);
    let problem = match implemented(&file.decls) {
        None => {
            Some("a file that `__include` names must begin with `implementing <module>;`".into())
        }
        Some(name) if !is_name_of(db, name, module) => Some(format!(
            "this file implements another module than `{}`",
            db.text(db.modules[module].name)
        )),
        Some(_) => None,
    };
    if let Some(message) = problem {
        db.session.report(Code::InvalidDeclaration, span, message);
    }
    db.modules[module].syntax.extend_from_slice(&file.decls);
    collect::collect_all(db, db.modules[module].scope, &file.decls);
}

/// A module goes by the name of its file, and by that in its `module` line.
fn is_name_of(db: &Database, wanted: Name, module: ModuleId) -> bool {
    let simple = |name: Name| {
        db.text(name)
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .trim_end_matches(".slang")
            .replace('-', "_")
            .to_lowercase()
    };
    let module = &db.modules[module];
    let declared = module.syntax.iter().filter(|decl| matches!(decl.kind, DeclKind::Module));
    declared
        .map(|decl| decl.name.name)
        .chain([module.name])
        .any(|name| simple(name) == simple(wanted))
}

/// Whether the code being checked has imported the module of a declaration.
pub fn is_imported(db: &Database, decl: DeclId) -> bool {
    let (theirs, ours) = (db.decls[decl].module, db.module());
    theirs == ours
        || theirs == ModuleId::LIBRARY
        || db.decls[decl].kind == Kind::Namespace
        || db.modules[ours].imports.contains(&theirs)
}

pub fn is_accessible(db: &mut Database, decl: DeclId) -> bool {
    match db.decls[decl].visibility {
        Visibility::Public => true,
        Visibility::Internal => db.decls[decl].module == db.module(),
        Visibility::Private => {
            let Some(owner) = db.decls.owner(decl) else {
                return db.decls[decl].module == db.module();
            };
            let owner = extended_struct(db, owner);
            let scopes: Vec<_> = db.decls.ancestors(db.scope.decl).collect();
            scopes.into_iter().any(|scope| extended_struct(db, scope) == owner)
        }
    }
}

/// The struct that an extension extends; any other declaration is itself.
fn extended_struct(db: &mut Database, decl: DeclId) -> DeclId {
    if db.decls[decl].kind != Kind::Extension || db.decls[decl].ty.is_running() {
        return decl;
    }
    let target = db.type_of(decl);
    target.as_kind(db, Kind::Struct).map_or(decl, |named| named.decl)
}

/// The declarations at the top of a module and of its namespaces.
pub fn top_level(db: &Database, module: ModuleId) -> Vec<DeclId> {
    let (mut all, mut pending) = (Vec::new(), vec![db.modules[module].scope]);
    while let Some(decl) = pending.pop() {
        match db.decls[decl].kind {
            Kind::Section(_) => pending.extend(db.decls[decl].members.iter().rev()),
            _ => all.push(decl),
        }
    }
    all
}

/// The module in a file's `implementing` line.
fn implemented(decls: &[Rc<ast::Decl>]) -> Option<Name> {
    decls.iter().find(|decl| matches!(decl.kind, DeclKind::Implementing)).map(|decl| decl.name.name)
}

/// A file that has no `module` line and never says who may see a name shows all its names.
fn uses_visibility(decls: &[Rc<ast::Decl>]) -> bool {
    decls.iter().any(|decl| {
        let visibilities = [Keyword::Public, Keyword::Internal, Keyword::Private];
        decl.modifiers.keywords.iter().any(|(keyword, _)| visibilities.contains(keyword))
            || match &decl.kind {
                DeclKind::Module | DeclKind::Include(_) => true,
                DeclKind::Namespace(members) => uses_visibility(members),
                DeclKind::Struct(body)
                | DeclKind::Interface(body)
                | DeclKind::Extension { body, .. } => {
                    body.members.as_deref().is_some_and(uses_visibility)
                }
                _ => false,
            }
    })
}
