//! A module's `type_param`s, whose types the options give.

use crate::base::diagnostic::Code;
use crate::front::check::{Constraint, Database, DeclId, Query, Ty, Type, bodies, generics};

/// The type that the options give a `type_param`. Without one it stays abstract, so that the
/// module can still be checked.
pub fn type_param_argument(db: &mut Database, decl: DeclId) -> Ty {
    let options = &db.session.options;
    let at = db.index.type_params.partition_point(|&other| other < decl);
    let from_instances = options.instances.iter().filter_map(|instance| {
        instance.arguments.get(at.checked_sub(options.type_arguments.len())?)
    });
    let mut texts: Vec<String> =
        options.type_arguments.get(at).into_iter().chain(from_instances).cloned().collect();
    texts.dedup();
    let own = db.own_reference(decl);
    let unknown = db.types.intern(Type::Member(own));
    let [text] = &texts[..] else {
        if !texts.is_empty() {
            let message = format!(
                "`{}` is one type for the whole module, not `{}`",
                db.name(decl),
                texts.join("` and `")
            );
            db.error(Code::GenericArguments, db.decls[decl].span, message);
        }
        return unknown;
    };
    let subject = bodies::option_argument(db, "-specialize", text);
    db.decls[decl].ty = Query::Done(subject);
    for &(interface, span) in db.bases(decl).iter() {
        let constraint = Constraint::Conforms { subject, interface, optional: false };
        if !generics::holds(db, constraint) {
            let message = generics::explain_unmet(db, constraint);
            db.error(Code::UnmetConstraint, span, message);
        }
    }
    subject
}
