//! Modules: `import`, `__include`, and who sees what.

use std::rc::Rc;

use super::{DeclId, Kind, Visibility};
use crate::base::diagnostic::Code;
use crate::base::session::ModuleFile;
use crate::base::source::{SourceId, Span};
use crate::base::{Name, handle};
use crate::front::check::Checker;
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
    pub default_visibility: Visibility,
    pub files: Vec<SourceId>,
    /// The declarations of all its files.
    pub syntax: Vec<Rc<ast::Decl>>,
    pub binary: Option<super::binary::Binary>,
    /// The modules that it names in `import`, and whether `__exported`.
    pub direct_imports: Vec<(ModuleId, bool)>,
    /// The modules whose names it sees.
    imports: Vec<ModuleId>,
    /// Those of them that its importers see too.
    exports: Vec<ModuleId>,
    /// Set while its imports are being loaded.
    is_loading: bool,
}

impl Checker<'_> {
    pub(super) fn add_module(&mut self, scope: DeclId) -> ModuleId {
        self.modules.push(Module {
            name: Name::EMPTY,
            scope,
            version: DEFAULT_VERSION,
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

    pub(super) fn open_module(&mut self, name: Name, version: u32, import: Span) -> ModuleId {
        let scope =
            self.add_made_up(Kind::Section(DeclId::ROOT), DeclId::LIBRARY, Name::EMPTY, import);
        let id = self.add_module(scope);
        self.decls[scope].module = id;
        (self.modules[id].name, self.modules[id].version) = (name, version);
        id
    }

    pub(in crate::front::check) fn load_module(
        &mut self,
        file: ModuleFile,
        import: Span,
    ) -> Option<ModuleId> {
        match file {
            ModuleFile::Source(source) => self.load_source(source, import),
            ModuleFile::Binary(bytes, label) => self.load_binary(bytes, None, &label, import),
        }
    }

    fn load_source(&mut self, source: SourceId, import: Span) -> Option<ModuleId> {
        if let Some(&known) = self.index.modules_by_source.get(&source) {
            if self.modules[known].is_loading {
                self.report_import_cycle(known, import);
                return None;
            }
            return Some(known);
        }
        let file = parse_file(self.session, source);
        if import != Span::NONE && implemented(&file.decls).is_some() {
            let message = "this file is part of another module; import that module";
            self.session.report(Code::InvalidDeclaration, import, message);
        }
        let stem =
            self.session.sources[source].path.file_stem().unwrap_or_default().to_string_lossy();
        let name = self.session.names.intern(&stem);
        let id = self.open_module(name, file.version.unwrap_or(DEFAULT_VERSION), import);
        self.index.modules_by_source.insert(source, id);
        let module = &mut self.modules[id];
        let scope = module.scope;
        module.files.push(source);
        module.syntax.clone_from(&file.decls);
        if uses_visibility(&file.decls) {
            module.default_visibility = Visibility::Internal;
        }
        module.is_loading = true;
        self.collect_all(scope, &file.decls);
        self.modules[id].is_loading = false;
        Some(id)
    }

    fn report_import_cycle(&mut self, first: ModuleId, span: Span) {
        let cycle = self.modules.iter().filter(|(id, module)| *id >= first && module.is_loading);
        let mut names: Vec<&str> = cycle.map(|(_, module)| self.text(module.name)).collect();
        names.push(names[0]);
        let message = format!("modules import each other: {}", names.join(" → "));
        self.session.report(Code::Cycle, span, message);
    }

    pub(super) fn collect_dependency(&mut self, parent: DeclId, syntax: &ast::Decl) {
        let (module, span) = (self.decls[parent].module, syntax.name.span);
        let (DeclKind::Import(path) | DeclKind::Include(path)) = &syntax.kind else { return };
        if parent != self.modules[module].scope {
            self.session.report(Code::InvalidDeclaration, span, "imports stand at the top level");
            return;
        }
        let imported = match (self.session.load_module(path, span), &syntax.kind) {
            (Some(ModuleFile::Source(source)), DeclKind::Include(_)) => {
                return self.include(module, source, span);
            }
            (Some(ModuleFile::Binary(..)), DeclKind::Include(_)) => {
                self.session.report(
                    Code::ModuleNotFound,
                    span,
                    "`__include` needs source; a binary module is for `import`",
                );
                None
            }
            (file, _) => file.and_then(|file| self.load_module(file, span)),
        };
        match imported {
            Some(imported) => {
                self.add_import(module, imported, syntax.modifiers.has(Keyword::Exported))
            }
            // Any name might have come from there.
            None => self.session.halt(),
        }
    }

    pub(in crate::front::check) fn add_import(
        &mut self,
        module: ModuleId,
        imported: ModuleId,
        is_exported: bool,
    ) {
        let seen = [&self.modules[imported].exports[..], &[imported]].concat();
        let module = &mut self.modules[module];
        module.direct_imports.push((imported, is_exported));
        if is_exported {
            module.exports.extend(&seen);
        }
        module.imports.extend(seen);
    }

    /// The standard library, the module, and all that it imports, depth first.
    pub fn linked_modules(&self, module: ModuleId) -> Vec<ModuleId> {
        let (mut all, mut pending) = (vec![ModuleId::LIBRARY], vec![module]);
        while let Some(next) = pending.pop() {
            if !all.contains(&next) {
                all.push(next);
                pending.extend(self.modules[next].direct_imports.iter().rev().map(|it| it.0));
            }
        }
        all
    }

    fn include(&mut self, module: ModuleId, source: SourceId, span: Span) {
        if self.modules[module].files.contains(&source) {
            return;
        }
        self.modules[module].files.push(source);
        let file = parse_file(self.session, source);
        let problem = match implemented(&file.decls) {
            None => Some(
                "a file that `__include` names must begin with `implementing <module>;`".into(),
            ),
            Some(name) if !self.is_name_of(name, module) => Some(format!(
                "this file implements another module than `{}`",
                self.text(self.modules[module].name)
            )),
            Some(_) => None,
        };
        if let Some(message) = problem {
            self.session.report(Code::InvalidDeclaration, span, message);
        }
        self.modules[module].syntax.extend_from_slice(&file.decls);
        self.collect_all(self.modules[module].scope, &file.decls);
    }

    /// A module goes by the name of its file, and by that in its `module` line.
    fn is_name_of(&self, wanted: Name, module: ModuleId) -> bool {
        let simple = |name: Name| {
            self.text(name)
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .trim_end_matches(".slang")
                .replace('-', "_")
                .to_lowercase()
        };
        let module = &self.modules[module];
        let declared = module.syntax.iter().filter(|it| matches!(it.kind, DeclKind::Module));
        declared
            .map(|it| it.name.name)
            .chain([module.name])
            .any(|name| simple(name) == simple(wanted))
    }

    /// Whether the code being checked has imported the module of a declaration.
    pub(in crate::front::check) fn is_imported(&self, decl: DeclId) -> bool {
        let (theirs, ours) = (self.decls[decl].module, self.module());
        theirs == ours
            || theirs == ModuleId::LIBRARY
            || self.decls[decl].kind == Kind::Namespace
            || self.modules[ours].imports.contains(&theirs)
    }

    pub(in crate::front::check) fn is_accessible(&mut self, decl: DeclId) -> bool {
        match self.decls[decl].visibility {
            Visibility::Public => true,
            Visibility::Internal => self.decls[decl].module == self.module(),
            Visibility::Private => {
                let Some(owner) = self.owner(decl) else {
                    return self.decls[decl].module == self.module();
                };
                let owner = self.extended_struct(owner);
                let scopes: Vec<_> = self.ancestors(self.cx.scope).collect();
                scopes.into_iter().any(|scope| self.extended_struct(scope) == owner)
            }
        }
    }

    /// The struct that an extension extends; any other declaration is itself.
    pub(in crate::front::check) fn extended_struct(&mut self, decl: DeclId) -> DeclId {
        if self.decls[decl].kind != Kind::Extension || self.decls[decl].ty.is_running() {
            return decl;
        }
        let target = self.type_of(decl);
        self.as_kind(target, Kind::Struct).map_or(decl, |it| it.decl)
    }
}

/// The module in a file's `implementing` line.
fn implemented(decls: &[Rc<ast::Decl>]) -> Option<Name> {
    decls.iter().find(|it| matches!(it.kind, DeclKind::Implementing)).map(|it| it.name.name)
}

/// A file that has no `module` line and never says who may see a name shows all its names.
fn uses_visibility(decls: &[Rc<ast::Decl>]) -> bool {
    decls.iter().any(|decl| {
        let visibilities = [Keyword::Public, Keyword::Internal, Keyword::Private];
        decl.modifiers.keywords.iter().any(|it| visibilities.contains(&it.0))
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
