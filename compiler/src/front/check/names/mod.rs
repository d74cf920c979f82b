//! From a name to the declarations that it can mean.

mod library;
mod members;
mod suggest;

pub(super) use suggest::hint;

use super::{Args, Checker, DeclId, DeclRef, Kind, LibraryItem, Query, Ty};
use crate::base::session::Session;
use crate::base::{Handle, Map, Name, Set};
use crate::front::syntax::ast::{AttributeKind, DeclKind};

#[derive(Default)]
pub(super) struct Index {
    filed: Map<(DeclId, Name), Vec<DeclId>>,
    /// The members of extensions and interfaces, which a type can have without declaring them.
    shared_members: Map<Name, Vec<DeclId>>,
    pub conforming_extensions: Vec<DeclId>,
    usings: Vec<DeclId>,
    pub type_params: Vec<DeclId>,
    facts: Vec<NameFacts>,
    loaded_chunks: Map<u16, Vec<DeclId>>,
    items: Map<LibraryItem, DeclId>,
    has_library_conformances: bool,
    pub modules_by_source: Map<crate::base::source::SourceId, super::ModuleId>,
    binaries: Vec<super::ModuleId>,
    has_binary_conformances: bool,
    pub has_user_operators: bool,
    /// Types with a base or member that was reported, which may have supplied anything.
    pub broken: Set<DeclId>,
    /// The generic parameters that stand for the order of a matrix.
    pub matrix_orders: Set<DeclId>,
    pub opened_variables: Map<u32, super::LocalId>,
    pub namesakes: Map<(DeclId, Name), u32>,
    pub unfolded: Map<DeclRef, Ty>,
    pub default_arguments: Map<(DeclId, u32), std::rc::Rc<super::Body>>,
    /// The methods that some conformance uses in the place of a default.
    pub overriders: Set<DeclId>,
    /// Types declared in bodies, which wait to be validated.
    pub local_decls: Vec<DeclId>,
    /// Whether an extension gives some type an implicit conversion.
    pub has_implicit_extensions: bool,
}

/// What is known of a name in any scope, so that most lookups end at once.
#[derive(Clone, Copy, Default)]
struct NameFacts {
    is_declared: bool,
    is_member: bool,
    is_type: bool,
    is_generic: bool,
    is_loaded: bool,
    is_loaded_from_binaries: bool,
    is_loaded_as_member: bool,
    /// `Ty::ERROR` if it names no scalar, vector or matrix.
    numeric: Option<Ty>,
}

/// A declaration that lookup reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub decl: DeclId,
    /// The arguments of the declarations around it.
    pub outer: Args,
    /// Among equally good candidates, the nearest wins.
    pub distance: u32,
}

/// Leaves room for the distances among the members of one type.
const SCOPE_DISTANCE: u32 = 1 << 10;

impl Checker<'_> {
    fn facts(&mut self, name: Name) -> &mut NameFacts {
        if name.index() >= self.index.facts.len() {
            self.index.facts.resize(name.index() + 256, NameFacts::default());
        }
        &mut self.index.facts[name.index()]
    }

    pub(super) fn filing_scope(&self, scope: DeclId) -> DeclId {
        if let Kind::Section(whole) = self.decls[scope].kind { whole } else { scope }
    }

    pub(super) fn filed(&self, scope: DeclId, name: Name) -> &[DeclId] {
        self.index.filed.get(&(scope, name)).map_or(&[], Vec::as_slice)
    }

    /// Makes a declaration findable in a scope.
    pub(super) fn file_name(&mut self, scope: DeclId, decl: DeclId) {
        let it = &self.decls[decl];
        let (name, kind, is_generic) = (it.name, it.kind, !it.written_params().is_empty());
        let place = self.decls[scope].kind;
        match kind {
            Kind::Using => self.index.usings.push(decl),
            Kind::GlobalTypeParam => self.index.type_params.push(decl),
            _ => {}
        }
        if kind == Kind::Error && place.has_instances() && name == Name::EMPTY {
            self.index.broken.insert(scope);
        }
        if name == Name::EMPTY || matches!(kind, Kind::Using | Kind::Extension) {
            return;
        }
        if it.module != super::ModuleId::LIBRARY && kind == Kind::Function {
            self.index.has_user_operators |= self.text(name).starts_with("operator");
        }
        if kind == Kind::Constructor && place == Kind::Extension {
            self.index.has_implicit_extensions |=
                self.has_attribute(decl, AttributeKind::ImplicitConversion);
        }
        let is_member = place.has_instances() && !matches!(kind, Kind::GenericParam(_));
        let facts = self.facts(name);
        facts.is_declared = true;
        facts.is_member |= is_member;
        facts.is_type |= kind.is_type();
        facts.is_generic |= is_generic;
        if is_member && place != Kind::Struct && place != Kind::Lambda {
            self.index.shared_members.entry(name).or_default().push(decl);
        }
        self.index.filed.entry((self.filing_scope(scope), name)).or_default().push(decl);
    }

    /// The scalar, vector or matrix type of this name.
    pub(super) fn builtin_type(&mut self, name: Name) -> Option<Ty> {
        let ty = match self.facts(name).numeric {
            Some(ty) => ty,
            None => {
                let ty = if self.text(name) == "void" {
                    Some(Ty::VOID)
                } else {
                    self.numeric_type_named(name)
                };
                *self.facts(name).numeric.insert(ty.unwrap_or(Ty::ERROR))
            }
        };
        (ty != Ty::ERROR).then_some(ty)
    }

    /// What an unqualified name means outside the locals. Functions of all scopes are gathered;
    /// anything else hides what lies further out.
    pub(super) fn lookup(&mut self, name: Name) -> Vec<Found> {
        let mut found = Vec::new();
        self.load_imported_name(name);
        if !self.facts(name).is_declared && self.builtin_type(name).is_some() {
            return found;
        }
        let (mut scope, mut distance) = (self.cx.scope, 0);
        loop {
            let before = found.len();
            self.lookup_in(scope, name, &mut found);
            for it in &mut found[before..] {
                it.distance += distance;
            }
            if found[before..].iter().any(|it| !self.decls[it.decl].kind.is_overloadable()) {
                if before > 0 {
                    found.truncate(before);
                }
                break;
            }
            if scope == DeclId::LIBRARY {
                // Slang has no `assert`, so ours must not compete with a shader's own.
                let is_assert =
                    |ours: &Found| self.decls[ours.decl].item == Some(LibraryItem::Assert);
                if before > 0 && found.get(before).is_some_and(is_assert) {
                    found.truncate(before);
                }
                break;
            }
            // Each declaration in a body has a scope of its own, but none is nearer than the others.
            distance += if self.decls[scope].kind == Kind::Block { 0 } else { SCOPE_DISTANCE };
            scope = self.decls[scope].parent;
        }
        self.link(&mut found);
        found
    }

    fn lookup_in(&mut self, scope: DeclId, name: Name, found: &mut Vec<Found>) {
        let it = &self.decls[scope];
        let kind = it.kind;
        if let Some(&decl) =
            it.written_params().iter().find(|&&param| self.decls[param].name == name)
        {
            return found.push(Found { decl, outer: Args::EMPTY, distance: 0 });
        }
        match kind {
            Kind::Root | Kind::Section(_) => {
                self.lookup_in_namespace(self.filing_scope(scope), name, found)
            }
            Kind::Extension if self.decls[scope].ty.is_running() => {}
            Kind::Struct | Kind::Interface | Kind::Extension => {
                self.load_library_member(name);
                if self.facts(name).is_member {
                    let ty = self.self_type(scope);
                    let mut members = self.members(ty, name);
                    self.prefer_members_of(scope, &mut members);
                    match members.is_empty() {
                        true => self.lookup_filed(scope, name, found),
                        false => found.extend(members),
                    }
                }
            }
            Kind::Block | Kind::Enum => {
                self.lookup_filed(scope, name, found);
                self.lookup_through_usings(scope, name, found);
            }
            _ => {}
        }
    }

    fn lookup_filed(&mut self, scope: DeclId, name: Name, found: &mut Vec<Found>) {
        if !self.facts(name).is_declared {
            return;
        }
        for decl in self.filed(scope, name).to_vec() {
            if self.is_imported(decl) && found.iter().all(|it| it.decl != decl) {
                found.push(Found { decl, outer: self.identity(scope), distance: 0 });
            }
        }
    }

    pub(super) fn lookup_in_namespace(
        &mut self,
        namespace: DeclId,
        name: Name,
        found: &mut Vec<Found>,
    ) {
        self.load_imported_name(name);
        if namespace == DeclId::LIBRARY {
            self.load_library_name(name);
        }
        let before = found.len();
        self.lookup_filed(namespace, name, found);
        // Another module's hidden names must not shadow anything; they only improve the error.
        if found.len() > before && self.modules.len() > 2 {
            let mut new = found.split_off(before);
            new.retain(|it| self.is_accessible(it.decl));
            found.extend(new);
        }
        self.lookup_through_usings(namespace, name, found);
    }

    /// A `using` inside a namespace adds to it for everyone; one at the top is the module's own.
    fn lookup_through_usings(&mut self, scope: DeclId, name: Name, found: &mut Vec<Found>) {
        if self.index.usings.is_empty() {
            return;
        }
        let (mut reached, mut at) = (vec![scope], 0);
        while let Some(&scope) = reached.get(at) {
            for using in self.index.usings.clone() {
                let it = &self.decls[using];
                let applies =
                    it.module == self.module() || scope != DeclId::ROOT && self.is_imported(using);
                if applies
                    && self.filing_scope(it.parent) == scope
                    && let Some(namespace) = self.used_namespace(using)
                    && !reached.contains(&namespace)
                {
                    reached.push(namespace);
                    self.lookup_filed(namespace, name, found);
                }
            }
            at += 1;
        }
    }

    /// The namespace that a `using` names, which it keeps as its only member.
    pub(super) fn used_namespace(&mut self, using: DeclId) -> Option<DeclId> {
        if let (Query::Pending, DeclKind::Using(path)) =
            (&self.decls[using].ty, &self.decls[using].syntax.clone().kind)
        {
            self.decls[using].ty = Query::Running;
            let namespace = self.within(using, |this| this.namespace(path));
            self.decls[using].members.extend(namespace);
        }
        self.decls[using].members.first().copied()
    }

    /// Replaces an `extern` type or constant with the `export` that supplies it.
    pub(super) fn link(&mut self, found: &mut Vec<Found>) {
        for it in found.iter_mut() {
            it.decl = self.supplier(it.decl);
        }
        found.dedup_by_key(|it| (it.decl, it.outer));
    }

    fn unqualified_is(&mut self, name: Name, test: fn(&super::Decl) -> bool) -> bool {
        !self.cx.frame.has_local(name)
            && self.lookup(name).iter().any(|it| test(&self.decls[it.decl]))
    }
}

impl crate::front::syntax::Scope for Checker<'_> {
    fn session(&mut self) -> &mut Session {
        self.session
    }

    fn is_type(&mut self, name: Name) -> bool {
        name == Name::THIS_TYPE
            || self.builtin_type(name).is_some() && !self.facts(name).is_declared
            || self.unqualified_is(name, |decl| decl.kind.is_type())
    }

    fn is_generic(&mut self, name: Name) -> bool {
        self.unqualified_is(name, |decl| !decl.written_params().is_empty())
    }

    fn may_be_member_type(&mut self, name: Name) -> bool {
        self.load_library_member(name);
        self.load_imported_name(name);
        self.facts(name).is_type
    }

    fn may_be_generic_member(&mut self, name: Name) -> bool {
        self.load_library_member(name);
        self.load_imported_name(name);
        self.facts(name).is_generic
    }
}
