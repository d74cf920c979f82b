//! Prices one overload for the arguments of a call, and builds the arguments of the one that wins.

use std::ops::Range;

use super::convert::{Conversion, LOSSY};
use super::overload::Match;
use crate::base::source::Span;
use crate::front::check::generics::{Constraint, Unsolved};
use crate::front::check::names::Found;
use crate::front::check::{
    Checker, DeclId, DeclRef, ExprId, ExprKind, Kind, Mode, ModuleId, Parameter, Parts, Shape,
    Signature, Ty, Type,
};

/// An overload that takes the arguments.
pub(super) struct Candidate {
    pub found: Found,
    pub callee: DeclRef,
    pub cost: u32,
    /// How many parameters are left to their defaults.
    pub defaults: usize,
    /// Its part of [`Scratch::steps`].
    steps: Range<usize>,
}

/// Why an overload does not take the arguments.
pub(super) enum Rejection {
    Count,
    Written(String),
    Generic(Unsolved),
    Argument(ExprId, Ty),
    NotWritable(ExprId),
    /// Its signature has an error.
    Broken,
}

/// One step in building the arguments of a candidate. Each pushes a value on a stack.
#[derive(Clone, Copy)]
enum Step {
    Convert {
        arg: ExprId,
        to: Ty,
        conversion: Conversion,
    },
    Default {
        ty: Ty,
        span: Span,
    },
    /// Takes the last `len` values off the stack, and makes a pack of them.
    Pack {
        len: usize,
        ty: Ty,
        span: Span,
    },
}

/// The lists that pricing needs. All candidates of a body share them, to save allocations.
#[derive(Default)]
pub(in crate::front::check) struct Scratch {
    /// The generic arguments that are known before inference.
    given: Vec<Ty>,
    /// For each parameter, the arguments that go to it.
    shares: Vec<Range<usize>>,
    args: Vec<ExprId>,
    /// The declared and the actual types that inference compares.
    pairs: Vec<(Ty, Ty)>,
    /// The steps of all candidates of the current call.
    steps: Vec<Step>,
}

impl Scratch {
    pub(super) fn clear(&mut self) {
        self.steps.clear();
    }
}

impl Checker<'_> {
    pub(super) fn try_candidate(
        &mut self,
        found: Found,
        explicit: Option<&[Ty]>,
        args: &[ExprId],
        scratch: &mut Scratch,
    ) -> Result<Candidate, Rejection> {
        let signature = self.signature(found.decl);
        let Scratch { given, shares, args: adapted, pairs, steps } = scratch;
        self.given_arguments(found, explicit, given).map_err(Rejection::Written)?;
        self.share_arguments(&signature, given, args.len(), shares)?;

        adapted.clear();
        for (param, share) in signature.params.iter().zip(&*shares) {
            if param.ty == Ty::ERROR {
                return Err(Rejection::Broken);
            }
            for &arg in &args[share.clone()] {
                adapted.push(self.adapt_argument(found.decl, given.len(), param.ty, arg));
            }
        }

        let decl = &self.decls[found.decl];
        let generics =
            if given.len() == decl.param_count() && decl.syntax.generics.constraints.is_empty() {
                self.types.list(given)
            } else {
                self.inference_pairs(found.decl, &signature, shares, adapted, pairs);
                self.infer(found.decl, given, pairs).map_err(Rejection::Generic)?
            };

        let (first_step, mut cost, mut defaults) = (steps.len(), 0, 0);
        for (param, share) in signature.params.iter().zip(&*shares) {
            let ty = self.subst(param.ty, generics);
            let ty = self.canonical(ty);
            match &adapted[share.clone()] {
                _ if ty == Ty::ERROR => return Err(Rejection::Broken),
                all if self.is_pack(param.ty) => cost += self.pass_pack(all, ty, param, steps)?,
                &[arg] => cost += self.pass(arg, ty, param.mode, steps)?,
                _ => {
                    defaults += 1;
                    steps.push(Step::Default { ty, span: param.span });
                }
            }
        }
        let callee = DeclRef { decl: found.decl, args: generics };
        Ok(Candidate { found, callee, cost, defaults, steps: first_step..steps.len() })
    }

    pub(super) fn build_arguments(&mut self, candidate: &Candidate, scratch: &Scratch) -> Match {
        let &Candidate { callee, cost, .. } = candidate;
        // A method's receiver joins the arguments later.
        let (mut args, mut lossy) = (Vec::with_capacity(candidate.steps.len() + 1), Vec::new());
        for &step in &scratch.steps[candidate.steps.clone()] {
            let value = match step {
                Step::Convert { arg, to, conversion } => {
                    if conversion.cost >= LOSSY {
                        lossy.push((arg, to));
                    }
                    self.apply_conversion(arg, conversion)
                }
                Step::Default { ty, span } => {
                    self.push(ExprKind::DefaultArgument(callee, args.len() as u32), ty, span)
                }
                Step::Pack { len, ty, span } => {
                    let elements = args.split_off(args.len() - len);
                    let pack = self.pack_value(&elements, span);
                    if self.ty(pack) != ty && self.differ_only_in_order(self.ty(pack), ty) {
                        self.push(ExprKind::Convert(pack), ty, span)
                    } else {
                        pack
                    }
                }
            };
            args.push(value);
        }
        Match { callee, args, lossy, cost }
    }

    /// Finds the arguments that go to each parameter. Packs of unknown length share equally what the
    /// other parameters leave.
    fn share_arguments(
        &mut self,
        signature: &Signature,
        given: &[Ty],
        total: usize,
        shares: &mut Vec<Range<usize>>,
    ) -> Result<(), Rejection> {
        let (mut fixed, mut open_packs) = (0, 0);
        for param in &signature.params {
            match self.arguments_wanted(param, given) {
                Some(len) => fixed += len,
                None => open_packs += 1,
            }
        }
        shares.clear();
        let mut at = 0;
        for param in &signature.params {
            let len = match self.arguments_wanted(param, given) {
                _ if param.has_default && at == total => 0,
                Some(len) => len,
                None => total.saturating_sub(fixed) / open_packs,
            };
            shares.push(at..at + len);
            at += len;
        }
        if at == total { Ok(()) } else { Err(Rejection::Count) }
    }

    /// How many arguments a parameter takes, unless it is a pack whose length is yet to be inferred.
    fn arguments_wanted(&mut self, param: &Parameter, given: &[Ty]) -> Option<usize> {
        if !self.is_pack(param.ty) {
            return Some(1);
        }
        let given = self.types.list(given);
        let pack = self.subst(param.ty, given);
        self.pack_elements(pack).map(|all| all.len())
    }

    /// An interface value is opened for a constrained generic parameter, and a function becomes an
    /// object for anything but a `functype`.
    fn adapt_argument(&mut self, callee: DeclId, given: usize, pattern: Ty, arg: ExprId) -> ExprId {
        match (self.types[pattern], self.exprs[arg].kind.clone()) {
            (Type::Function(..), _) => arg,
            (_, ExprKind::FunctionValue(_)) => self.function_object(arg),
            (Type::Param(_, at), _) if at as usize >= given && self.is_interface(self.ty(arg)) => {
                let constrains = |it: &Constraint| matches!(*it, Constraint::Conforms { subject, .. } if subject == pattern);
                if self.constraints(callee).iter().any(constrains)
                    || self.is_only_passed_once(callee, pattern)
                {
                    self.open(arg)
                } else {
                    arg
                }
            }
            (Type::Param(_, at), _)
                if at as usize >= given && !self.constraints(callee).is_empty() =>
            {
                self.dereference(arg)
            }
            _ => arg,
        }
    }

    /// Whether nothing else in the signature depends on the type, so that opening loses nothing.
    fn is_only_passed_once(&mut self, callee: DeclId, ty: Ty) -> bool {
        let signature = self.signature(callee);
        let mut uses = signature.params.iter().filter(|it| self.types.mentions(it.ty, ty));
        self.decls[callee].module != ModuleId::LIBRARY
            && uses.next().is_some_and(|it| it.mode == Mode::In)
            && uses.next().is_none()
            && !self.types.mentions(signature.result, ty)
    }

    fn inference_pairs(
        &mut self,
        callee: DeclId,
        signature: &Signature,
        shares: &[Range<usize>],
        args: &[ExprId],
        pairs: &mut Vec<(Ty, Ty)>,
    ) {
        // As in slangc, the library's arithmetic gives matrices of the default order.
        let drops_order = self.decls[callee].module == crate::front::check::ModuleId::LIBRARY
            && !self.decls[callee].syntax.generics.constraints.is_empty();
        pairs.clear();
        for (param, share) in signature.params.iter().zip(shares) {
            let is_pack = self.is_pack(param.ty);
            let type_of = |&arg| {
                if drops_order || param.mode.writes() && is_pack {
                    self.ty(arg)
                } else {
                    self.ordered_type_of(arg)
                }
            };
            let mut types = args[share.clone()].iter().map(type_of);
            if is_pack {
                let types: Vec<Ty> = types.collect();
                pairs.push((param.ty, self.pack(&types)));
                continue;
            }
            let Some(actual) = types.next() else { continue };
            match (self.types[param.ty], self.exprs[args[share.start]].kind.clone()) {
                (Type::Array(element, len), ExprKind::List(items)) => {
                    pairs.extend(items.iter().map(|&item| (element, self.ty(item))));
                    pairs.push((len, self.types.int(items.len() as i64)));
                }
                // A place cannot be converted, so it settles the type: inside an array, nothing joins.
                _ if param.mode.writes() && matches!(self.types[param.ty], Type::Param(..)) => {
                    let [pattern, actual] = [param.ty, actual]
                        .map(|ty| self.types.intern(Type::Array(ty, Ty::UNSIZED)));
                    if pairs.iter().all(|&(earlier, _)| earlier != pattern) {
                        pairs.push((pattern, actual));
                    }
                }
                _ => pairs.push((param.ty, actual)),
            }
        }
    }

    /// Adds the step that passes one argument, and gives its cost.
    fn pass(
        &mut self,
        arg: ExprId,
        ty: Ty,
        mode: Mode,
        steps: &mut Vec<Step>,
    ) -> Result<u32, Rejection> {
        let conversion = if mode.writes() {
            let place = self.convert_place(arg, ty, mode).ok_or(Rejection::Argument(arg, ty))?;
            if self.why_not_writable(place.value).is_some() && !self.is_atomic(ty) {
                return Err(Rejection::NotWritable(place.value));
            }
            Conversion::from(place)
        } else {
            self.price(arg, ty).ok_or(Rejection::Argument(arg, ty))?
        };
        steps.push(Step::Convert { arg, to: ty, conversion });
        // As in slangc, a generic takes an interface value in preference to the interface itself.
        Ok(conversion.cost.max((mode == Mode::In && self.is_interface(ty)).into()))
    }

    fn pass_pack(
        &mut self,
        args: &[ExprId],
        ty: Ty,
        param: &Parameter,
        steps: &mut Vec<Step>,
    ) -> Result<u32, Rejection> {
        let wanted = if let Type::Pack(_) = self.types[ty] {
            self.types.parts(ty)
        } else {
            Parts::One([ty])
        };
        if wanted.len() != args.len() {
            return Err(Rejection::Count);
        }
        let mut cost = 0;
        for (&arg, ty) in args.iter().zip(wanted) {
            cost += self.pass(arg, ty, param.mode, steps)?;
        }
        steps.push(Step::Pack { len: args.len(), ty, span: param.span });
        Ok(cost)
    }

    /// Sets `given` to the generic arguments of the enclosing declarations, and those that are written.
    pub(in crate::front::check) fn given_arguments(
        &mut self,
        found: Found,
        explicit: Option<&[Ty]>,
        given: &mut Vec<Ty>,
    ) -> Result<(), String> {
        given.clear();
        given.extend_from_slice(&self.types[found.outer]);
        if let Some(explicit) = explicit {
            let shaped = self.as_one_shape(found.decl, explicit);
            given.extend(self.assign_arguments(
                found.decl,
                if shaped.is_some() { shaped.as_slice() } else { explicit },
                false,
            )?);
        }
        Ok(())
    }

    /// Where our library has one function for all shapes, Slang's has `f<T, N>` and `f<T, R, C>`.
    fn as_one_shape(&mut self, function: DeclId, explicit: &[Ty]) -> Option<Ty> {
        let it = &self.decls[function];
        if it.module != ModuleId::LIBRARY
            || it.written_params().len() != 1
            || it.kind != Kind::Function
        {
            return None;
        }
        let (&element, sizes) = explicit.split_first()?;
        let term = match *sizes {
            _ if !sizes.iter().all(|&it| self.is_value_term(it))
                || self.numeric(element)?.shape != Shape::Scalar =>
            {
                return None;
            }
            [len] => Type::Vector(element, len),
            [rows, columns] => Type::Matrix(element, rows, columns),
            _ => return None,
        };
        Some(self.types.intern(term))
    }
}
