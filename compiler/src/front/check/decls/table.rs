//! The table of declarations, and the questions about their nesting and syntax, which check
//! nothing.

use std::ops::{Index, IndexMut};

use super::{Decl, DeclId, Kind};
use crate::base::{Arena, Map, Name, ShortList};
use crate::front::syntax::ast::{self, AccessorKind, AttributeKind, DeclKind, Keyword};

#[derive(Default)]
pub(crate) struct Decls {
    all: Arena<DeclId, Decl>,
    /// How many declarations of each name a scope has so far.
    namesakes: Map<(DeclId, Name), u32>,
}

impl Index<DeclId> for Decls {
    type Output = Decl;

    #[inline(always)]
    fn index(&self, decl: DeclId) -> &Decl {
        &self.all[decl]
    }
}

impl IndexMut<DeclId> for Decls {
    #[inline(always)]
    fn index_mut(&mut self, decl: DeclId) -> &mut Decl {
        &mut self.all[decl]
    }
}

impl Decls {
    pub(super) fn add_root(&mut self, root: Decl) {
        // A declaration is large, so the table starts with room for a small shader and its library.
        self.all.reserve(256);
        self.all.push(root);
    }

    /// Adds a declaration, whose generic parameters are numbered after those of its parent.
    pub(super) fn add(&mut self, mut decl: Decl) -> DeclId {
        decl.first_param = self[decl.parent].param_count() as u32;
        if !matches!(decl.kind, Kind::GenericParam(_) | Kind::Field | Kind::EnumCase) {
            let namesakes = self.namesakes.entry((decl.parent, decl.name)).or_default();
            decl.ordinal = *namesakes;
            *namesakes += 1;
        }
        self.all.push(decl)
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        self.all.iter()
    }

    /// The struct, interface or extension that a declaration is a member of.
    pub fn owner(&self, decl: DeclId) -> Option<DeclId> {
        let parent = self[decl].parent;
        match self[parent].kind {
            Kind::Property | Kind::Subscript => self.owner(parent),
            kind if kind.has_instances() => Some(parent),
            _ => None,
        }
    }

    /// The interface that a declaration is a requirement of.
    pub fn requirement_of(&self, decl: DeclId) -> Option<DeclId> {
        self.owner(decl).filter(|&owner| self[owner].kind == Kind::Interface)
    }

    /// The declarations from `decl` outwards.
    pub fn ancestors(&self, decl: DeclId) -> impl Iterator<Item = DeclId> + '_ {
        let parent =
            |&decl: &DeclId| if decl != DeclId::LIBRARY { Some(self[decl].parent) } else { None };
        std::iter::successors(Some(decl), parent)
    }

    /// The declarations that have generic parameters, from the outermost down to `decl`.
    pub fn generic_levels(&self, decl: DeclId) -> ShortList<DeclId> {
        let mut levels = ShortList::Empty;
        self.add_generic_levels(decl, &mut levels);
        levels
    }

    fn add_generic_levels(&self, decl: DeclId, levels: &mut ShortList<DeclId>) {
        if self[decl].param_count() > 0 {
            self.add_generic_levels(self[decl].parent, levels);
            let declaration = &self[decl];
            if !declaration.params.is_empty()
                || !declaration.syntax.generics.constraints.is_empty()
                || declaration
                    .constraints
                    .as_ref()
                    .is_some_and(|constraints| !constraints.is_empty())
            {
                levels.push(decl);
            }
        }
    }

    pub fn attribute(&self, decl: DeclId, kind: AttributeKind) -> Option<&ast::Attribute> {
        self[decl].syntax.modifiers.attribute(kind)
    }

    pub fn has_attribute(&self, decl: DeclId, kind: AttributeKind) -> bool {
        self.attribute(decl, kind).is_some()
    }

    /// Whether the compiler synthesized a function, for a lambda or to meet a requirement.
    pub fn is_synthesized(&self, function: DeclId) -> bool {
        self[function].function().is_none()
    }

    /// Tells apart the declarations of one name in a scope, in the order in which they were made.
    pub fn ordinal(&self, decl: DeclId) -> u32 {
        self[decl].ordinal
    }

    pub fn accessor(&self, decl: DeclId, kind: AccessorKind) -> Option<DeclId> {
        let mut members = self[decl].members.iter().copied();
        members.find(|&member| self[member].kind == Kind::Accessor(kind))
    }

    pub fn is_extern(&self, decl: DeclId) -> bool {
        self[decl].has(Keyword::Extern)
    }

    /// Whether it is a forward declaration, as in `struct Name;`.
    pub fn is_declared_only(&self, decl: DeclId) -> bool {
        matches!(&self[decl].syntax.kind, DeclKind::Struct(body) if body.members.is_none())
    }

    pub fn declaring_scope(&self, scope: DeclId) -> DeclId {
        if let Kind::Section(whole) = self[scope].kind { whole } else { scope }
    }

    /// A declaration and all inside it, in the order of the source.
    pub fn list_declarations(&self, decl: DeclId, all: &mut Vec<DeclId>) {
        let declaration = &self[decl];
        if declaration.kind != Kind::Error {
            all.push(decl);
        }
        if declaration.kind != Kind::Using {
            for &member in declaration.members.iter() {
                self.list_declarations(member, all);
            }
        }
    }

    /// Whether an interface's member is usable on a type that does not declare it.
    pub fn has_default(&self, decl: DeclId) -> bool {
        let declaration = &self[decl];
        declaration.has_body()
            || declaration.kind == Kind::Alias
            || declaration.members.iter().any(|&member| self[member].has_body())
    }

    /// Whether the function has the attribute, or else the property or subscript that it accesses.
    pub fn is_marked(&self, decl: DeclId, kind: AttributeKind) -> bool {
        let declaration = &self[decl];
        self.has_attribute(decl, kind)
            || matches!(declaration.kind, Kind::Accessor(_))
                && self.has_attribute(declaration.parent, kind)
    }

    /// Whether only a function's body declares it, or the compiler synthesized it for one use.
    pub fn is_local(&self, decl: DeclId) -> bool {
        self.ancestors(decl).any(|scope| match self[scope].kind {
            Kind::Block | Kind::Lambda => true,
            Kind::Function => self.is_synthesized(scope),
            _ => false,
        })
    }
}
