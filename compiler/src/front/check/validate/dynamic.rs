//! The rules of Slang 2026 on interfaces that are marked `dyn`, and on the types that conform to them.

use crate::base::diagnostic::Code;
use crate::front::check::{Checker, DeclId, Kind, Ty};
use crate::front::syntax::ast::{AttributeKind, Keyword};

impl Checker<'_> {
    pub(super) fn check_dynamic_interfaces(&mut self, decl: DeclId) {
        if self.modules[self.decls[decl].module].version < 2026 {
            return;
        }
        let kind = self.decls[decl].kind;
        match kind {
            Kind::Interface if self.decls[decl].has(Keyword::Dyn) => self.check_dyn_interface(decl),
            Kind::Struct | Kind::Extension
                if self.bases(decl).iter().any(|it| self.is_dyn(it.0)) =>
            {
                self.check_dyn_conformer(decl)
            }
            _ => {}
        }
    }

    fn is_dyn(&self, ty: Ty) -> bool {
        self.as_kind(ty, Kind::Interface).is_some_and(|it| self.decls[it.decl].has(Keyword::Dyn))
    }

    fn check_dyn_interface(&mut self, decl: DeclId) {
        let mut faults = Vec::new();
        if !self.decls[decl].written_params().is_empty() {
            faults.push((decl, "be generic"));
        }
        if self.bases(decl).iter().any(|it| !self.is_dyn(it.0)) {
            faults.push((decl, "inherit from an interface that is not `dyn`"));
        }
        for &member in &self.decls[decl].members {
            faults.push((
                member,
                match self.decls[member].kind {
                    Kind::AssociatedType => "have an associated type",
                    _ if !self.decls[member].written_params().is_empty() => "have a generic method",
                    _ if self.has_attribute(member, AttributeKind::Mutating) => {
                        "have a `[mutating]` method"
                    }
                    _ if self.requested_directions(member).any() => "have a differentiable method",
                    _ => continue,
                },
            ));
        }
        for (place, fault) in faults {
            self.reject(
                Code::InvalidDynamicType,
                place,
                format!("a `dyn` interface cannot {fault}"),
            );
        }
    }

    fn check_dyn_conformer(&mut self, decl: DeclId) {
        let it = &self.decls[decl];
        if it.kind == Kind::Extension || !it.params.is_empty() {
            let what = if it.kind == Kind::Extension { "an extension" } else { "a generic type" };
            return self.reject(
                Code::InvalidDynamicType,
                decl,
                format!("{what} cannot conform to a `dyn` interface"),
            );
        }
        for field in it.members.clone() {
            if self.decls[field].kind != Kind::Field {
                continue;
            }
            let ty = self.type_of(field);
            if self.stores(ty, &|this, ty| this.is_resource(ty) || this.lacks_length(ty)) {
                let message = format!(
                    "a type that conforms to a `dyn` interface holds only data of a fixed size, not a `{}`",
                    self.show(ty)
                );
                self.reject(Code::InvalidDynamicType, field, message);
            }
        }
    }
}
