//! Modules: `import`, `__include`, and who sees what.

use std::rc::Rc;

use super::{DeclId, Kind, Visibility};
use crate::base::{Name, handle};
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::source::{SourceId, Span};
use crate::syntax::ast::{self, DeclKind, Keyword};
use crate::syntax::parse_file;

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
    files: Vec<SourceId>,
    /// The modules whose names it sees.
    imports: Vec<ModuleId>,
    /// Those of them that its importers see too.
    exports: Vec<ModuleId>,
    /// Set while its imports are being loaded.
    is_loading: bool,
    /// Set if an import failed, so that any unknown name may come from there.
    pub is_incomplete: bool,
}

impl Checker<'_> {
    pub(super) fn add_module(&mut self, scope: DeclId) -> ModuleId {
        self.modules.push(Module {
            name: Name::EMPTY,
            scope,
            version: DEFAULT_VERSION,
            default_visibility: Visibility::Public,
            files: Vec::new(),
            imports: Vec::new(),
            exports: Vec::new(),
            is_loading: false,
            is_incomplete: false,
        })
    }

    pub(in crate::check) fn load_module(
        &mut self,
        source: SourceId,
        import: Span,
    ) -> Option<ModuleId> {
        if let Some(known) =
            self.modules.handles().find(|&it| self.modules[it].files.first() == Some(&source))
        {
            if self.modules[known].is_loading {
                self.report_import_cycle(known, import);
                return None;
            }
            return Some(known);
        }
        let file = parse_file(self.session, source);
        let scope =
            self.add_made_up(Kind::Section(DeclId::ROOT), DeclId::LIBRARY, Name::EMPTY, import);
        let id = self.add_module(scope);
        self.decls[scope].module = id;
        let stem = self.session.sources[source].path.file_stem().unwrap_or_default();
        let stem = stem.to_string_lossy().into_owned();
        let module = &mut self.modules[id];
        module.name = self.session.names.intern(&stem);
        module.files.push(source);
        module.version = file.version.unwrap_or(DEFAULT_VERSION);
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
        let Some(source) = self.session.load_module(path, span) else {
            self.session.halt();
            self.modules[module].is_incomplete = true;
            return;
        };
        if let DeclKind::Include(_) = syntax.kind {
            return self.include(module, source, span);
        }
        let Some(imported) = self.load_module(source, span) else {
            self.modules[module].is_incomplete = true;
            return;
        };
        let seen = [&self.modules[imported].exports[..], &[imported]].concat();
        if syntax.modifiers.has(Keyword::Exported) {
            self.modules[module].exports.extend(&seen);
        }
        self.modules[module].imports.extend(seen);
    }

    fn include(&mut self, module: ModuleId, source: SourceId, span: Span) {
        if self.modules[module].files.contains(&source) {
            return;
        }
        self.modules[module].files.push(source);
        let file = parse_file(self.session, source);
        if !file.decls.iter().any(|it| matches!(it.kind, DeclKind::Implementing(_))) {
            let message = "a file that `__include` names must begin with `implementing <module>;`";
            self.session.report(Code::InvalidDeclaration, span, message);
        }
        self.collect_all(self.modules[module].scope, &file.decls);
    }

    /// Whether the code being checked has imported the module of a declaration.
    pub(in crate::check) fn is_imported(&self, decl: DeclId) -> bool {
        let (theirs, ours) = (self.decls[decl].module, self.module());
        theirs == ours
            || theirs == ModuleId::LIBRARY
            || self.decls[decl].kind == Kind::Namespace
            || self.modules[ours].imports.contains(&theirs)
    }

    pub(in crate::check) fn is_accessible(&mut self, decl: DeclId) -> bool {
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
    pub(in crate::check) fn extended_struct(&mut self, decl: DeclId) -> DeclId {
        if self.decls[decl].kind != Kind::Extension || self.decls[decl].ty.is_running() {
            return decl;
        }
        let target = self.type_of(decl);
        self.as_kind(target, Kind::Struct).map_or(decl, |it| it.decl)
    }
}

/// A file that has no `module` line and never says who may see a name shows all its names.
fn uses_visibility(decls: &[Rc<ast::Decl>]) -> bool {
    decls.iter().any(|decl| {
        let visibilities = [Keyword::Public, Keyword::Internal, Keyword::Private];
        decl.modifiers.keywords.iter().any(|it| visibilities.contains(&it.0))
            || match &decl.kind {
                DeclKind::Module | DeclKind::Include(_) => true,
                DeclKind::Namespace(members) => uses_visibility(members),
                _ => false,
            }
    })
}
