//! What lowering asks about the things that the host sees: entry points and decorations.

use crate::front::check::database::Scope;
use crate::front::check::validate::{self, DynamicConformance, UserAttribute};
use crate::front::check::{
    Args, Body, Database, DeclId, DeclRef, Entry, EntryPoints, Extent, ModuleId, Ty, bodies, decls,
    types,
};
use crate::front::syntax::ast::{self, Keyword, MeshRole};
use crate::ir::{MatrixOrder, Stage};

/// The questions about entry points and decorations.
pub(crate) struct Host<'c, 's> {
    pub(super) db: &'c mut Database<'s>,
}

impl Host<'_, '_> {
    /// The entry points that the options ask for, or else all that are marked.
    pub fn entry_points(&mut self) -> EntryPoints {
        self.db.scope = Scope::new(self.db.modules[ModuleId::ROOT].scope);
        validate::points(self.db)
    }

    /// The declarations at the top of a module and of its namespaces.
    pub fn top_level(&self, module: ModuleId) -> Vec<DeclId> {
        decls::top_level(self.db, module)
    }

    /// The kind of an attribute, where one that the library declares may stand for a built-in one.
    pub fn attribute_meaning(&mut self, attribute: &ast::Attribute) -> ast::AttributeKind {
        validate::attribute_meaning(self.db, attribute)
    }

    /// Whether the options leave some `type_param` without a type.
    pub fn has_unbound_type_params(&mut self) -> bool {
        validate::has_unbound_type_params(self.db)
    }

    /// A function that is marked `[HostCallable]`, as an entry point that one thread runs.
    pub fn callable(&mut self, decl: DeclId) -> Entry {
        Entry {
            listed: None,
            name: self.db.decls[decl].name,
            function: DeclRef { decl, args: Args::EMPTY },
            stage: Stage::Compute,
            is_patch_function: false,
            workgroup_size: [Extent::Fixed(self.db.types.int(1)); 3],
        }
    }

    /// The types that interface values from the host may hold.
    pub fn dynamic_conformances(&mut self) -> Vec<DynamicConformance> {
        let mut all = validate::requested_conformances(self.db);
        let mut exported = validate::exported_conformances(self.db);
        exported.retain(|new| {
            all.iter().all(|old| (old.subject, old.interface) != (new.subject, new.interface))
        });
        all.extend(exported);
        all
    }

    /// Whether one of the user's structs has a constructor, or a field with an initializer.
    pub fn declares_default(&self, decl: DeclId) -> bool {
        bodies::declares_default(self.db, decl)
    }

    /// For each struct in these types that has a default of its own, a body that returns it.
    pub fn struct_defaults(&mut self, types: Vec<Ty>) -> Vec<(DeclId, Body)> {
        bodies::struct_defaults(self.db, types)
    }

    /// The role of a parameter in a mesh or task shader.
    pub fn mesh_role(&self, param: &ast::Decl, ty: Ty) -> Option<MeshRole> {
        decls::mesh_role(self.db, param, ty)
    }

    /// The matrix order that a declaration in the current scope states.
    pub fn stated_order(&mut self, syntax: &ast::Decl, ty: Ty) -> Option<MatrixOrder> {
        bodies::stated_order(self.db, syntax, ty)
    }

    /// The keywords inside the type of a variable, and in the aliases that it names.
    pub fn type_keywords(&mut self, syntax: &ast::Decl) -> Vec<Keyword> {
        types::type_keywords(self.db, syntax)
    }

    /// An argument of an attribute in the current scope, as a number that is not negative.
    pub fn unsigned_argument(&mut self, attribute: &ast::Attribute, at: usize) -> Option<u32> {
        bodies::unsigned_argument(self.db, attribute, at)
    }

    /// An argument of an attribute of any declaration, as a number that is not negative.
    pub fn attribute_argument(
        &mut self,
        decl: DeclId,
        attribute: &ast::Attribute,
        at: usize,
    ) -> Option<u32> {
        bodies::attribute_argument(self.db, decl, attribute, at)
    }

    /// The arguments of an attribute that a struct declares, as literals.
    pub fn user_attribute(&mut self, attribute: &ast::Attribute) -> Option<UserAttribute> {
        validate::user_attribute(self.db, attribute)
    }
}
