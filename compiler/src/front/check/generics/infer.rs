//! Works out generic arguments from the types that stand where parameters are expected.

use super::Constraint;
use crate::base::Scalar;
use crate::front::check::exprs::scalar_cost;
use crate::front::check::{Args, Builtin, Checker, DeclId, DeclRef, Kind, Shape, Ty, Type};

#[derive(Clone, Copy)]
pub(in crate::front::check) enum Unsolved {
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
    levels: Vec<DeclId>,
    params: Vec<DeclId>,
    /// Arguments before this one were given.
    first: usize,
    values: Vec<Option<(Ty, Strength)>>,
    conflict: Option<Unsolved>,
    /// What each `each P` matched in the current element of an expansion.
    elements: Vec<(usize, Ty)>,
}

impl Checker<'_> {
    /// The arguments with which an extension applies to a type.
    pub(in crate::front::check) fn extension_arguments(
        &mut self,
        extension: DeclId,
        ty: Ty,
    ) -> Option<Args> {
        if self.decls[extension].ty.is_running() {
            self.provisional += 1;
            return None;
        }
        let target = self.type_of(extension);
        if self.decls[extension].params.is_empty() {
            return (target == ty).then_some(Args::EMPTY);
        }
        if self.is_inside(extension) && self.canonical(target) == ty {
            return Some(self.identity(extension));
        }
        let mut solver = self.solver(extension, &[]);
        self.unify(&mut solver, target, ty, Strength::Exact);
        let args = self.solve(solver, extension).ok()?;
        let applied = self.subst(target, args);
        (self.canonical(applied) == ty).then_some(args)
    }

    /// Completes `given`, the first arguments of `decl`, from pairs of declared and actual types.
    pub(in crate::front::check) fn infer(
        &mut self,
        decl: DeclId,
        given: &[Ty],
        pairs: &[(Ty, Ty)],
    ) -> Result<Args, Unsolved> {
        let mut solver = self.solver(decl, given);
        for &(pattern, actual) in pairs {
            self.unify(&mut solver, pattern, actual, Strength::Joinable);
        }
        self.solve(solver, decl)
    }

    fn solver(&self, decl: DeclId, given: &[Ty]) -> Solver {
        let (levels, mut params) = (self.generic_levels(decl), Vec::new());
        for &level in &levels {
            params.extend_from_slice(&self.decls[level].params);
        }
        let mut values = vec![None; params.len()];
        for (value, &ty) in values.iter_mut().zip(given) {
            *value = Some((ty, Strength::Exact));
        }
        Solver { levels, params, first: given.len(), values, conflict: None, elements: Vec::new() }
    }

    fn solve(&mut self, mut solver: Solver, decl: DeclId) -> Result<Args, Unsolved> {
        let mut levels = std::mem::take(&mut solver.levels);
        levels.retain(|&level| level == decl || self.decls[level].param_count() > solver.first);
        let mut constraints = Vec::new();
        for &level in &levels {
            constraints.extend_from_slice(&self.constraints(level));
        }
        let unknown = |solver: &Solver| solver.values.iter().filter(|it| it.is_none()).count();
        let mut left = unknown(&solver);
        while left > 0 {
            for &constraint in &constraints {
                self.learn_from(&mut solver, constraint);
            }
            if std::mem::replace(&mut left, unknown(&solver)) == left {
                break;
            }
        }
        if let Some(conflict) = solver.conflict {
            return Err(conflict);
        }
        let mut args = Vec::new();
        for (&param, &value) in solver.params.iter().zip(&solver.values) {
            let ty = match value {
                Some((ty, Strength::Joinable)) => self.nearest_fit(param, ty, &constraints),
                Some((ty, _)) => ty,
                None if self.decls[param].is_pack() => self.pack(&[]),
                None if self.index.matrix_orders.contains(&param) => self.types.int(0),
                None => {
                    let known = self.types.list(&args);
                    self.default_argument_of(param, known).ok_or(Unsolved::Unknown(param))?
                }
            };
            args.push(ty);
        }
        let args = self.types.list(&args);
        match levels.into_iter().find_map(|decl| self.unmet_constraint(DeclRef { decl, args })) {
            Some(unmet) => Err(Unsolved::Unmet(unmet)),
            None => Ok(args),
        }
    }

    /// The pattern with what is known put in, if that is all of its parameters.
    fn solved(&mut self, solver: &Solver, pattern: Ty) -> Option<Ty> {
        let mut args = Vec::new();
        for (&param, value) in solver.params.iter().zip(&solver.values) {
            let own = self.param_type(param);
            if value.is_none() && self.types.mentions(pattern, own) {
                return None;
            }
            args.push(value.map_or(own, |it| it.0));
        }
        let args = self.types.list(&args);
        Some(self.subst(pattern, args))
    }

    /// `T : IFoo<U>` tells `U` once `T` is known, and `T.Element == U` does too.
    fn learn_from(&mut self, solver: &mut Solver, constraint: Constraint) {
        let (a, b) = match constraint {
            Constraint::Conforms { subject, interface, .. } => (subject, interface),
            Constraint::Equals(a, b) => (a, b),
            Constraint::NonEmpty(_) => return,
        };
        match (self.solved(solver, a), self.solved(solver, b), constraint) {
            (Some(subject), None, Constraint::Conforms { .. }) => {
                self.unify_interface(solver, b, subject)
            }
            (Some(known), None, _) if !self.is_value_term(known) => {
                self.unify(solver, b, known, Strength::Exact)
            }
            (None, Some(known), Constraint::Equals(..)) if !self.is_pack(a) => {
                self.unify(solver, a, known, Strength::Exact)
            }
            _ => {}
        }
    }

    /// The type itself, or the numeric type nearest to it that meets the parameter's constraints,
    /// so that `sqrt(2)` takes a float.
    fn nearest_fit(&mut self, param: DeclId, ty: Ty, constraints: &[Constraint]) -> Ty {
        let (shape, from) = match (self.types[ty], self.integer_scalar(ty)) {
            (Type::Scalar(scalar), _) | (_, Some(scalar)) => (Shape::Scalar, scalar),
            _ => match self.numeric(ty).map(|it| (it.shape, self.types[it.element])) {
                Some((shape, Type::Scalar(scalar))) => (shape, scalar),
                _ => return ty,
            },
        };
        let own = self.param_type(param);
        let fits = |this: &mut Self, ty| {
            constraints.iter().all(|&constraint| match constraint {
                Constraint::Conforms { subject, interface, optional: false }
                    if subject == own && this.types.is_closed(interface) =>
                {
                    this.witness(ty, interface).is_some()
                }
                _ => true,
            })
        };
        if fits(self, ty) {
            return ty;
        }
        let mut scalars = Scalar::ALL;
        scalars.sort_by_key(|&to| (scalar_cost(from, to), to.size().abs_diff(4)));
        let others = scalars.into_iter().filter(|&to| to.is_float() || !from.is_float());
        let others: Vec<Ty> = others.map(|to| self.shaped(shape, Ty::scalar(to))).collect();
        others.into_iter().find(|&other| fits(self, other)).unwrap_or(ty)
    }

    fn bind(&mut self, solver: &mut Solver, at: usize, ty: Ty, strength: Strength) {
        if at < solver.first || at >= solver.values.len() {
            return;
        }
        let plain = self.types.unordered(ty);
        let joined = match solver.values[at] {
            None => (ty, strength),
            // Matrices of two orders meet in the default one.
            Some((old, held))
                if held == strength && old != ty && self.types.unordered(old) == plain =>
            {
                (plain, strength)
            }
            Some((old, held)) if held != strength || old == ty => {
                if held > strength {
                    (old, held)
                } else {
                    (ty, strength)
                }
            }
            Some((old, _)) => match (strength == Strength::Joinable)
                .then(|| self.join_types(self.types.unordered(old), plain))
                .flatten()
            {
                Some(joined) => (joined, strength),
                None => {
                    solver.conflict.get_or_insert(Unsolved::Conflict(solver.params[at], old, ty));
                    return;
                }
            },
        };
        solver.values[at] = Some(joined);
    }

    /// Learns what it can. Whether the types then fit is for the conversion to say.
    fn unify(&mut self, solver: &mut Solver, pattern: Ty, actual: Ty, strength: Strength) {
        use Strength::{Exact, Joinable, Weak};
        if !self.types.contents(pattern).params || actual == Ty::LIST || actual == Ty::NONE {
            return;
        }
        let (pattern, ordered) = (self.types.unordered(pattern), actual);
        let actual = self.types.unordered(ordered);
        match (self.types[pattern], self.types[actual]) {
            (Type::Param(_, at), _) => self.bind(solver, at as usize, ordered, strength),
            (Type::Each(pack), _) => {
                if let Type::Param(_, at) = self.types[pack] {
                    solver.elements.push((at as usize, ordered));
                }
            }
            (Type::Expand(element, _), _) => self.unify_expansion(solver, element, actual),
            (Type::Pack(patterns), Type::Pack(actuals)) => {
                self.unify_packs(solver, patterns, actuals)
            }
            (Type::Vector(..), Type::Vector(..)) | (Type::Matrix(..), Type::Matrix(..)) => {
                let pairs = self.types.parts(pattern).into_iter().zip(self.types.parts(actual));
                for (at, (pattern, actual)) in pairs.enumerate() {
                    self.unify(solver, pattern, actual, if at == 0 { strength } else { Exact });
                }
            }
            (Type::Named(a), Type::Named(b)) if a.decl == b.decl => {
                self.unify_parts(solver, pattern, ordered)
            }
            (Type::Array(..), Type::Array(..))
            | (Type::Tuple(_), Type::Tuple(_))
            | (Type::Function(..), Type::Function(..)) => {
                self.unify_parts(solver, pattern, ordered)
            }
            (Type::Sum(_), Type::Int(value)) => {
                if let [(constant, offset), (factors, 1)] = &self.monomials(pattern)[..]
                    && let ([], &[unknown]) = (&constant[..], &factors[..])
                {
                    let value = self.types.int(value.wrapping_sub(*offset));
                    self.unify(solver, unknown, value, Weak);
                }
            }
            _ if strength != Joinable => {}
            _ if self.transparent_contents(actual).is_some() => {
                let contents = self.transparent_contents(actual).unwrap_or(Ty::ERROR);
                self.unify(solver, pattern, contents, strength);
            }
            (Type::Vector(element, len), _)
                if self.numeric(actual).is_some_and(|it| it.shape == Shape::Scalar) =>
            {
                let one = self.types.int(1);
                self.unify(solver, element, actual, strength);
                self.unify(solver, len, one, Weak);
            }
            (Type::Named(it), _) if self.decls[it.decl].kind == Kind::Interface => {
                self.unify_interface(solver, pattern, actual);
            }
            (Type::Named(it), _) if self.decls[it.decl].builtin == Some(Builtin::Optional) => {
                self.unify(solver, self.types[it.args][0], ordered, strength);
            }
            (Type::Named(_), Type::Named(derived)) => {
                if let Some(base) = self.base_struct(derived) {
                    self.unify(solver, pattern, base, strength);
                }
            }
            _ => {}
        }
    }

    fn unify_parts(&mut self, solver: &mut Solver, pattern: Ty, actual: Ty) {
        for (pattern, actual) in
            self.types.parts(pattern).into_iter().zip(self.ordered_parts(actual))
        {
            self.unify(solver, pattern, actual, Strength::Exact);
        }
    }

    fn unify_interface(&mut self, solver: &mut Solver, pattern: Ty, mut actual: Ty) {
        let Type::Named(interface) = self.types[pattern] else { return };
        if self.is_interface(actual) {
            actual = self.types.intern(Type::Opened(0, actual));
        }
        if let [(only, _)] = self.conformances_to(actual, interface.decl)[..] {
            self.unify_parts(solver, pattern, only);
        }
    }

    /// Packs in the pattern share the elements that the other patterns leave.
    fn unify_packs(&mut self, solver: &mut Solver, patterns: Args, actuals: Args) {
        let (patterns, actuals) = (self.types[patterns].clone(), self.types[actuals].clone());
        let packs = patterns.iter().filter(|&&it| self.is_pack(it)).count();
        let Some(spare) = actuals.len().checked_sub(patterns.len() - packs) else { return };
        let mut rest = &actuals[..];
        for &pattern in patterns.iter() {
            let is_pack = self.is_pack(pattern);
            let taken;
            (taken, rest) = rest.split_at(if is_pack { spare / packs } else { 1 });
            let actual = if is_pack { self.pack(taken) } else { taken[0] };
            self.unify(solver, pattern, actual, Strength::Exact);
        }
    }

    fn unify_expansion(&mut self, solver: &mut Solver, pattern: Ty, actual: Ty) {
        let elements = if let Type::Pack(all) = self.types[actual] {
            self.types[all].to_vec()
        } else {
            vec![actual]
        };
        let mut packs = vec![Vec::new(); solver.values.len()];
        for element in elements {
            let is_pack = self.is_pack(element);
            let one = if is_pack { self.each(element) } else { element };
            self.unify(solver, pattern, one, Strength::Exact);
            let mut matched = std::mem::take(&mut solver.elements);
            matched.sort_by_key(|it| it.0);
            matched.dedup_by_key(|it| it.0);
            for (at, ty) in matched {
                packs[at].push(if is_pack { self.expand(ty, element) } else { ty });
            }
        }
        for (at, elements) in packs.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
            let pack = self.pack(&elements);
            self.bind(solver, at, pack, Strength::Exact);
        }
    }

    pub(in crate::front::check) fn explain_unsolved(&self, problem: Unsolved) -> String {
        match problem {
            Unsolved::Unknown(param) => format!("nothing tells what `{}` is", self.name(param)),
            Unsolved::Conflict(param, a, b) => {
                format!(
                    "`{}` cannot be both `{}` and `{}`",
                    self.name(param),
                    self.show(a),
                    self.show(b)
                )
            }
            Unsolved::Unmet(constraint) => self.explain_unmet(constraint),
        }
    }
}
