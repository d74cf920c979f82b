//! Asks every query of every declaration in the user's modules, used or not, and applies the rules
//! that no query needs.

mod attributes;
mod declarations;
mod dynamic;
mod entry_points;
mod modifiers;
mod placement;
mod resources;

pub(crate) use entry_points::Entry;
pub(super) use modifiers::Bearer;

use super::{Checker, DeclId, Kind, ModuleId};
use crate::base::diagnostic::Code;
use crate::base::source::Span;

impl Checker<'_> {
    pub(super) fn validate(&mut self) {
        let modules = self.modules.handles().filter(|&it| it != ModuleId::LIBRARY);
        let (sources, binaries): (Vec<_>, Vec<_>) =
            modules.partition(|&it| self.modules[it].binary.is_none());
        // A binary module was checked when it was made, but not against the other modules.
        for decl in binaries.into_iter().flat_map(|it| self.top_level(it)).collect::<Vec<_>>() {
            if self.decls[decl].has(crate::front::syntax::ast::Keyword::Export) {
                self.check_redefinition(decl);
            }
        }
        let roots: Vec<DeclId> = sources.into_iter().map(|it| self.modules[it].scope).collect();
        self.validate_all(&roots);
    }

    pub fn validate_all(&mut self, roots: &[DeclId]) {
        let mut pending = roots.to_vec();
        while !pending.is_empty() {
            let mut all = Vec::new();
            pending.iter().for_each(|&root| self.list_declarations(root, &mut all));
            // Bases come first, since they decide which members a name in a body can mean.
            let phases = [
                Self::check_heading,
                Self::check_declaration,
                Self::check_definition,
                Self::check_uses,
                Self::check_differentiation,
            ];
            for phase in phases {
                for &decl in &all {
                    if !self.session.is_flooded() {
                        self.within(decl, |this| phase(this, decl));
                    }
                }
            }
            pending = std::mem::take(&mut self.index.local_decls);
        }
        self.check_obligations();
        self.report_overflow();
    }

    /// What grows past a limit becomes the error type in silence, since it has no place of its own.
    pub fn report_overflow(&mut self) {
        if self.types.overflowed && !self.session.has_errors() {
            let span = self
                .exprs
                .iter()
                .map(|it| it.1)
                .find(|it| it.ty == super::Ty::ERROR)
                .map_or(Span::NONE, |it| it.span);
            self.session.report(
                Code::LimitExceeded,
                span,
                "a type, a generic value or an initializer grows too large",
            );
        }
    }

    /// A declaration and all inside it, in the order of the source.
    pub fn list_declarations(&self, decl: DeclId, all: &mut Vec<DeclId>) {
        let it = &self.decls[decl];
        if it.kind != Kind::Error {
            all.push(decl);
        }
        if it.kind != Kind::Using {
            it.members.iter().for_each(|&member| self.list_declarations(member, all));
        }
    }

    fn check_heading(&mut self, decl: DeclId) {
        let kind = self.decls[decl].kind;
        self.constraints(decl);
        for param in self.decls[decl].written_params().to_vec() {
            self.constant_value(param);
            if self.decls[param].is_value_param() {
                self.type_of(param);
            }
        }
        match kind {
            Kind::Alias | Kind::Extension | Kind::Enum | Kind::Field | Kind::Variable(_) => {
                self.type_of(decl);
            }
            Kind::EnumCase => drop(self.constant_value(decl)),
            Kind::Using => drop(self.used_namespace(decl)),
            _ if kind.has_signature() => drop(self.signature(decl)),
            _ => {}
        }
        if kind.has_instances() || kind == Kind::Enum {
            self.inherited_interfaces(decl);
        }
    }

    fn check_definition(&mut self, decl: DeclId) {
        self.assume_equalities();
        let kind = self.decls[decl].kind;
        if matches!(kind, Kind::Struct | Kind::Extension | Kind::Enum)
            && !self.is_declared_only(decl)
        {
            self.check_conformances(decl);
        }
        if kind.has_signature() && !matches!(kind, Kind::Accessor(_)) {
            for (param, at) in self.signature(decl).params.iter().zip(0..) {
                if param.has_default {
                    self.default_argument(decl, at);
                }
            }
        }
        if kind == Kind::Variable(super::Storage::Constant) && self.requirement_of(decl).is_none() {
            self.constant_value(decl);
        }
        self.body(decl);
    }
}
