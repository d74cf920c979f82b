//! slangc's choice between two generic functions that fit a call equally well. It goes by their
//! generic parameters, so `f<T>(T)` beats `f<T, N>(T[N])` even for an array.

use std::cmp::Ordering;

use crate::front::check::generics::Constraint;
use crate::front::check::{Database, DeclId, Kind, ModuleId, Ty};

struct Generality {
    /// The type parameters without a constraint.
    free: usize,
    is_variadic: bool,
    count: usize,
    interfaces: Vec<Ty>,
}

/// Gives `Less` if the first function wins. The library's generics are not spelled as slangc's, so
/// they tie.
pub(super) fn compare_generality(db: &mut Database, a: DeclId, b: DeclId) -> Ordering {
    if [a, b].iter().any(|&decl| db.decls[decl].module == ModuleId::LIBRARY) {
        return Ordering::Equal;
    }
    let (a, b) = (generality(db, a), generality(db, b));
    let key = |function: &Generality| (function.free > 0, function.is_variadic, function.free);
    let is_within = |a: &[Ty], b: &[Ty]| a.iter().all(|interface| b.contains(interface));
    let is_alike =
        is_within(&a.interfaces, &b.interfaces) && is_within(&b.interfaces, &a.interfaces);
    key(&a).cmp(&key(&b)).then(if is_alike { a.count.cmp(&b.count) } else { Ordering::Equal })
}

fn generality(db: &mut Database, function: DeclId) -> Generality {
    let (mut subjects, mut interfaces) = (Vec::new(), Vec::new());
    for &constraint in db.constraints(function).iter() {
        match constraint {
            Constraint::Conforms { subject, interface, .. } => {
                subjects.push(subject);
                interfaces.push(interface);
            }
            Constraint::Equals(left, right) => subjects.extend([left, right]),
            _ => {}
        }
    }
    let params = db.decls[function].written_params().to_vec();
    let (mut free, mut is_variadic) = (0, false);
    for &param in &params {
        let ty = db.param_type(param);
        let is_type = matches!(db.decls[param].kind, Kind::GenericParam(kind) if !kind.is_value);
        free += usize::from(is_type && !subjects.contains(&ty));
        is_variadic |= ty.is_pack(db);
    }
    Generality { free, is_variadic, count: params.len(), interfaces }
}
