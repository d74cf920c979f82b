//! Works out generic arguments from the types that stand where parameters are expected.
//!
//! This is one-way unification: each declared type is matched against an actual one, and binds the
//! parameters in it. A parameter that is bound twice takes the join of both types, where the
//! arguments can still convert. The constraints then bind what is left, until a fixed point.

use std::sync::OnceLock;

use super::{Constraint, conformance, explain_unmet, unmet_constraint};
use crate::base::{Scalar, ShortList};
use crate::front::check::types::{self, scalar_cost};
use crate::front::check::{
    Args, Builtin, Database, DeclId, DeclRef, Kind, Shape, Ty, Type, bodies, decls,
};

#[derive(Clone, Copy)]
pub enum Unsolved {
    Unknown(DeclId),
    Conflict(DeclId, Ty, Ty),
    Unmet(Constraint),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// The length 1 that a scalar suggests for a vector.
    Weak,
    /// The argument may still be converted.
    Joinable,
    Exact,
}

struct Solver {
    /// The generic declarations that `params` belong to, the outermost first.
    levels: ShortList<DeclId>,
    params: ShortList<DeclId>,
    /// Arguments before this one were given.
    first: usize,
    values: ShortList<Option<(Ty, Strength)>>,
    conflict: Option<Unsolved>,
    /// What each `each P` matched in the current element of an expansion.
    elements: Vec<(usize, Ty)>,
}

/// The arguments with which an extension applies to a type.
pub fn extension_arguments(db: &mut Database, extension: DeclId, ty: Ty) -> Option<Args> {
    if db.decls[extension].ty.is_running() {
        db.provisional += 1;
        return None;
    }
    let target = db.type_of(extension);
    if db.decls[extension].params.is_empty() {
        return if target == ty { Some(Args::EMPTY) } else { None };
    }
    if db.is_inside(extension) && types::canonical(db, target) == ty {
        return Some(db.identity(extension));
    }
    if db.scope.equalities.is_empty() && !may_become(db, target, ty) {
        return None;
    }
    let mut solver = solver(db, extension, &[]);
    unify(db, &mut solver, target, ty, Strength::Exact);
    let args = solve(db, solver, extension).ok()?;
    let applied = types::subst(db, target, args);
    if types::canonical(db, applied) == ty { Some(args) } else { None }
}

/// Whether some arguments could make `ty` of the pattern, as far as their outermost parts tell.
fn may_become(db: &Database, pattern: Ty, ty: Ty) -> bool {
    match (db.types[pattern], db.types[db.types.unordered(ty)]) {
        (Type::Named(pattern), Type::Named(named)) => pattern.decl == named.decl,
        (Type::Vector(..), Type::Vector(..))
        | (Type::Matrix(..), Type::Matrix(..))
        | (Type::Array(..), Type::Array(..)) => true,
        (Type::Named(_) | Type::Vector(..) | Type::Matrix(..) | Type::Array(..), _) => {
            ty == Ty::ERROR
        }
        _ => true,
    }
}

/// Completes `given`, the first arguments of `decl`, from pairs of declared and actual types.
pub fn infer(
    db: &mut Database,
    decl: DeclId,
    given: &[Ty],
    pairs: &[(Ty, Ty)],
) -> Result<Args, Unsolved> {
    let mut solver = solver(db, decl, given);
    for &(pattern, actual) in pairs {
        unify(db, &mut solver, pattern, actual, Strength::Joinable);
    }
    solve(db, solver, decl)
}

fn solver(db: &Database, decl: DeclId, given: &[Ty]) -> Solver {
    let levels = db.decls.generic_levels(decl);
    let (mut params, mut values) = (ShortList::Empty, ShortList::Empty);
    for &level in &levels {
        for &param in &db.decls[level].params {
            let at = params.len();
            params.push(param);
            values.push(if at < given.len() { Some((given[at], Strength::Exact)) } else { None });
        }
    }
    Solver { levels, params, first: given.len(), values, conflict: None, elements: Vec::new() }
}

fn solve(db: &mut Database, mut solver: Solver, decl: DeclId) -> Result<Args, Unsolved> {
    let (mut levels, mut constraints) = (ShortList::Empty, ShortList::Empty);
    for &level in &solver.levels {
        if level == decl || db.decls[level].param_count() > solver.first {
            levels.push(level);
            for &constraint in db.constraints(level).iter() {
                constraints.push(constraint);
            }
        }
    }
    let unknown = |solver: &Solver| solver.values.iter().filter(|value| value.is_none()).count();
    let mut left = unknown(&solver);
    while left > 0 {
        for &constraint in &constraints {
            learn_from(db, &mut solver, constraint);
        }
        if std::mem::replace(&mut left, unknown(&solver)) == left {
            break;
        }
    }
    if let Some(conflict) = solver.conflict {
        return Err(conflict);
    }
    let mut args = ShortList::Empty;
    for (&param, &value) in solver.params.iter().zip(&solver.values) {
        let ty = match value {
            Some((ty, Strength::Joinable)) => nearest_fit(db, param, ty, &constraints),
            Some((ty, _)) => ty,
            None if db.decls[param].is_pack() => types::pack_of(db, &[]),
            None if db.decls[param].is_dropped_argument => db.types.int(0),
            None => {
                let known = db.types.list(&args);
                types::default_argument_of(db, param, known).ok_or(Unsolved::Unknown(param))?
            }
        };
        args.push(ty);
    }
    let args = db.types.list(&args);
    match levels.into_iter().find_map(|decl| unmet_constraint(db, DeclRef { decl, args })) {
        Some(unmet) => Err(Unsolved::Unmet(unmet)),
        None => Ok(args),
    }
}

/// The pattern with what is known put in, if that is all of its parameters.
fn solved(db: &mut Database, solver: &Solver, pattern: Ty) -> Option<Ty> {
    let mut args = ShortList::Empty;
    for (&param, value) in solver.params.iter().zip(&solver.values) {
        let own = db.param_type(param);
        if value.is_none() && db.types.mentions(pattern, own) {
            return None;
        }
        args.push(value.map_or(own, |(known, _)| known));
    }
    let args = db.types.list(&args);
    Some(types::subst(db, pattern, args))
}

/// `T : IFoo<U>` tells `U` once `T` is known, and `T.Element == U` does too.
fn learn_from(db: &mut Database, solver: &mut Solver, constraint: Constraint) {
    let (a, b) = match constraint {
        Constraint::Conforms { subject, interface, .. } => (subject, interface),
        Constraint::Equals(a, b) => (a, b),
        Constraint::NonEmpty(_) => return,
    };
    match (solved(db, solver, a), solved(db, solver, b), constraint) {
        (Some(subject), None, Constraint::Conforms { .. }) => {
            unify_interface(db, solver, b, subject)
        }
        (Some(known), None, _) if !known.is_value_term(db) => {
            unify(db, solver, b, known, Strength::Exact)
        }
        (None, Some(known), Constraint::Equals(..)) if !a.is_pack(db) => {
            unify(db, solver, a, known, Strength::Exact)
        }
        _ => {}
    }
}

/// The type itself, or the numeric type nearest to it that meets the parameter's constraints,
/// so that `sqrt(2)` takes a float.
fn nearest_fit(db: &mut Database, param: DeclId, ty: Ty, constraints: &[Constraint]) -> Ty {
    let (shape, from) = match (db.types[ty], types::integer_scalar(db, ty)) {
        (Type::Scalar(scalar), _) | (_, Some(scalar)) => (Shape::Scalar, scalar),
        _ => match types::numeric(db, ty).map(|numeric| (numeric.shape, db.types[numeric.element]))
        {
            Some((shape, Type::Scalar(scalar))) => (shape, scalar),
            _ => return ty,
        },
    };
    let own = db.param_type(param);
    let fits = |db: &mut Database, ty| {
        constraints.iter().all(|&constraint| match constraint {
            Constraint::Conforms { subject, interface, optional: false }
                if subject == own && db.types.is_closed(interface) =>
            {
                conformance::witness(db, ty, interface).is_some()
            }
            _ => true,
        })
    };
    if fits(db, ty) {
        return ty;
    }
    for &to in scalars_nearest_to(from) {
        if from.is_float() && !to.is_float() {
            continue;
        }
        let other = db.types.shaped(shape, Ty::scalar(to));
        if fits(db, other) {
            return other;
        }
    }
    ty
}

/// All scalars, in the order of what it costs to convert to them. Most calls of the library ask.
fn scalars_nearest_to(from: Scalar) -> &'static [Scalar] {
    const COUNT: usize = Scalar::ALL.len();
    static ORDERS: [OnceLock<[Scalar; COUNT]>; COUNT] = [const { OnceLock::new() }; COUNT];
    ORDERS[from as usize].get_or_init(|| {
        let mut scalars = Scalar::ALL;
        scalars.sort_by_key(|&to| (scalar_cost(from, to), to.size().abs_diff(4)));
        scalars
    })
}

fn bind(db: &mut Database, solver: &mut Solver, at: usize, ty: Ty, strength: Strength) {
    if at < solver.first || at >= solver.values.len() {
        return;
    }
    let plain = db.types.unordered(ty);
    let joined = match solver.values[at] {
        None => (ty, strength),
        // Matrices of two orders meet in the default one.
        Some((old, held)) if held == strength && old != ty && db.types.unordered(old) == plain => {
            (plain, strength)
        }
        Some((old, held)) if held != strength || old == ty => {
            if held > strength {
                (old, held)
            } else {
                (ty, strength)
            }
        }
        Some((old, _))
            if strength == Strength::Joinable
                && let Some(joined) = bodies::join_types(db, db.types.unordered(old), plain) =>
        {
            (joined, strength)
        }
        Some((old, _)) => {
            solver.conflict.get_or_insert(Unsolved::Conflict(solver.params[at], old, ty));
            return;
        }
    };
    solver.values[at] = Some(joined);
}

/// Learns what it can. Whether the types then fit is for the conversion to say.
fn unify(db: &mut Database, solver: &mut Solver, pattern: Ty, actual: Ty, strength: Strength) {
    use Strength::{Exact, Joinable, Weak};
    if !db.types.contents(pattern).params || actual == Ty::LIST || actual == Ty::NONE {
        return;
    }
    let (pattern, ordered) = (db.types.unordered(pattern), actual);
    let actual = db.types.unordered(ordered);
    match (db.types[pattern], db.types[actual]) {
        (Type::Param(_, at), _) => bind(db, solver, at as usize, ordered, strength),
        (Type::Each(pack), _) => {
            if let Type::Param(_, at) = db.types[pack] {
                solver.elements.push((at as usize, ordered));
            }
        }
        (Type::Expand(element, _), _) => unify_expansion(db, solver, element, actual),
        (Type::Pack(patterns), Type::Pack(actuals)) => unify_packs(db, solver, patterns, actuals),
        (Type::Vector(..), Type::Vector(..)) | (Type::Matrix(..), Type::Matrix(..)) => {
            let pairs = db.types.parts(pattern).into_iter().zip(db.types.parts(actual));
            for (at, (pattern, actual)) in pairs.enumerate() {
                unify(db, solver, pattern, actual, if at == 0 { strength } else { Exact });
            }
        }
        (Type::Named(a), Type::Named(b)) if a.decl == b.decl => {
            unify_parts(db, solver, pattern, ordered)
        }
        (Type::Array(..), Type::Array(..))
        | (Type::Tuple(_), Type::Tuple(_))
        | (Type::Function(..), Type::Function(..)) => unify_parts(db, solver, pattern, ordered),
        (Type::Sum(_), Type::Int(value)) => {
            if let [(constant, offset), (factors, 1)] = &db.types.monomials(pattern)[..]
                && let ([], &[unknown]) = (&constant[..], &factors[..])
            {
                let value = db.types.int(value.wrapping_sub(*offset));
                unify(db, solver, unknown, value, Weak);
            }
        }
        (Type::Function(..), _) if let Some(function) = types::lambda_type(db, actual) => {
            unify_parts(db, solver, pattern, function)
        }
        _ if strength != Joinable => {}
        _ if actual.transparent_contents(db).is_some() => {
            let contents = actual.transparent_contents(db).unwrap_or(Ty::ERROR);
            unify(db, solver, pattern, contents, strength);
        }
        (Type::Vector(element, len), _)
            if types::numeric(db, actual).is_some_and(|numeric| numeric.shape == Shape::Scalar) =>
        {
            let one = db.types.int(1);
            unify(db, solver, element, actual, strength);
            unify(db, solver, len, one, Weak);
        }
        (Type::Named(named), _) if db.decls[named.decl].kind == Kind::Interface => {
            unify_interface(db, solver, pattern, actual);
        }
        (Type::Named(named), _) if db.decls[named.decl].builtin == Some(Builtin::Optional) => {
            unify(db, solver, db.types[named.args][0], ordered, strength);
        }
        (Type::Named(_), Type::Named(derived)) => {
            if let Some(base) = decls::base_struct(db, derived) {
                unify(db, solver, pattern, base, strength);
            }
        }
        _ => {}
    }
}

fn unify_parts(db: &mut Database, solver: &mut Solver, pattern: Ty, actual: Ty) {
    for (pattern, actual) in
        db.types.parts(pattern).into_iter().zip(types::ordered_parts(db, actual))
    {
        unify(db, solver, pattern, actual, Strength::Exact);
    }
}

fn unify_interface(db: &mut Database, solver: &mut Solver, pattern: Ty, mut actual: Ty) {
    let Type::Named(interface) = db.types[pattern] else { return };
    if actual.is_interface(db) {
        actual = db.types.intern(Type::Opened(0, actual));
    }
    if let [(only, _)] = conformance::conformances_to(db, actual, interface.decl)[..] {
        unify_parts(db, solver, pattern, only);
    }
}

/// Packs in the pattern share the elements that the other patterns leave.
fn unify_packs(db: &mut Database, solver: &mut Solver, patterns: Args, actuals: Args) {
    let (patterns, actuals) = (db.types[patterns].clone(), db.types[actuals].clone());
    let packs = patterns.iter().filter(|&&pattern| pattern.is_pack(db)).count();
    let Some(spare) = actuals.len().checked_sub(patterns.len() - packs) else { return };
    let mut rest = &actuals[..];
    for &pattern in patterns.iter() {
        let is_pack = pattern.is_pack(db);
        let taken;
        (taken, rest) = rest.split_at(if is_pack { spare / packs } else { 1 });
        let actual = if is_pack { types::pack_of(db, taken) } else { taken[0] };
        unify(db, solver, pattern, actual, Strength::Exact);
    }
}

fn unify_expansion(db: &mut Database, solver: &mut Solver, pattern: Ty, actual: Ty) {
    let elements =
        if let Type::Pack(all) = db.types[actual] { db.types[all].to_vec() } else { vec![actual] };
    let mut packs = vec![Vec::new(); solver.values.len()];
    for element in elements {
        let is_pack = element.is_pack(db);
        let one = if is_pack { db.types.each(element) } else { element };
        unify(db, solver, pattern, one, Strength::Exact);
        let mut matched = std::mem::take(&mut solver.elements);
        matched.sort_by_key(|&(at, _)| at);
        matched.dedup_by_key(|&mut (at, _)| at);
        for (at, ty) in matched {
            packs[at].push(if is_pack { db.types.expand(ty, element) } else { ty });
        }
    }
    for (at, elements) in packs.into_iter().enumerate().filter(|(_, elements)| !elements.is_empty())
    {
        let pack = types::pack_of(db, &elements);
        bind(db, solver, at, pack, Strength::Exact);
    }
}

pub fn explain_unsolved(db: &Database, problem: Unsolved) -> String {
    match problem {
        Unsolved::Unknown(param) => format!("nothing tells what `{}` is", db.name(param)),
        Unsolved::Conflict(param, a, b) => {
            format!("`{}` cannot be both `{}` and `{}`", db.name(param), a.show(db), b.show(db))
        }
        Unsolved::Unmet(constraint) => explain_unmet(db, constraint),
    }
}
