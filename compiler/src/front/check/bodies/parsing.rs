//! What the parser asks about names while it reads a body.

use super::BodyContext;
use crate::base::Name;
use crate::base::session::Session;
use crate::front::check::{Decl, Kind, names};
use crate::front::syntax::Scope;

impl Scope for BodyContext<'_, '_> {
    fn session(&mut self) -> &mut Session {
        self.db.session
    }

    fn is_type(&mut self, name: Name) -> bool {
        name == Name::THIS_TYPE
            || names::is_builtin_type(self.db, name)
            || finds(self, name, |decl| decl.kind.is_type())
    }

    fn is_value(&mut self, name: Name) -> bool {
        self.frame.has_local(name)
            || finds(self, name, |decl| matches!(decl.kind, Kind::Variable(_) | Kind::Field))
    }

    fn is_generic(&mut self, name: Name) -> bool {
        finds(self, name, |decl| !decl.written_params().is_empty())
    }

    fn may_be_member_type(&mut self, name: Name) -> bool {
        names::may_be_member_type(self.db, name)
    }

    fn may_be_generic_member(&mut self, name: Name) -> bool {
        names::may_be_generic_member(self.db, name)
    }
}

/// Whether an unqualified name means a declaration that passes the test.
fn finds(cx: &mut BodyContext, name: Name, test: fn(&Decl) -> bool) -> bool {
    !cx.frame.has_local(name)
        && names::lookup(cx.db, name).iter().any(|found| test(&cx.db.decls[found.decl]))
}
