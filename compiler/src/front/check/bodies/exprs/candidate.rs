//! Prices one overload for the arguments of a call, and builds the arguments of the one that wins.

use std::ops::Range;

use super::convert::{self, Conversion};
use super::overload::Match;
use super::{access, packs, places};
use crate::base::source::Span;
use crate::front::check::bodies::{BodyContext, lambdas};
use crate::front::check::generics::{self, Constraint, Unsolved};
use crate::front::check::names::Found;
use crate::front::check::types::{self, LOSSY};
use crate::front::check::{
    Database, DeclId, DeclRef, ExprId, ExprKind, Mode, ModuleId, Parameter, Parts, Shape,
    Signature, Ty, Type,
};
use crate::front::syntax::ast::{DeclKind, Variable};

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
pub struct Scratch {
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

pub(super) fn try_candidate(
    cx: &mut BodyContext,
    found: Found,
    explicit: Option<&[Ty]>,
    args: &[ExprId],
    scratch: &mut Scratch,
) -> Result<Candidate, Rejection> {
    if explicit.is_none() && is_library_function_of_other_arity(cx.db, found.decl, args.len()) {
        return Err(Rejection::Count);
    }
    let signature = cx.db.signature(found.decl);
    let Scratch { given, shares, args: adapted, pairs, steps } = scratch;
    types::given_arguments(cx.db, found, explicit, given).map_err(Rejection::Written)?;
    share_arguments(cx.db, &signature, given, args.len(), shares)?;

    adapted.clear();
    for (param, share) in signature.params.iter().zip(&*shares) {
        if param.ty == Ty::ERROR {
            return Err(Rejection::Broken);
        }
        for &arg in &args[share.clone()] {
            adapted.push(adapt_argument(cx, found.decl, given.len(), param.ty, arg));
        }
    }

    if explicit.is_some() {
        spread_written_scalar(cx.db, found.decl, given, adapted);
    }
    let decl = &cx.db.decls[found.decl];
    let generics =
        if given.len() == decl.param_count() && decl.syntax.generics.constraints.is_empty() {
            cx.db.types.list(given)
        } else {
            inference_pairs(cx.db, found.decl, &signature, shares, adapted, pairs);
            generics::infer(cx.db, found.decl, given, pairs).map_err(Rejection::Generic)?
        };

    let (first_step, mut cost, mut defaults) = (steps.len(), 0, 0);
    for (param, share) in signature.params.iter().zip(&*shares) {
        let ty = types::subst(cx.db, param.ty, generics);
        let ty = types::canonical(cx.db, ty);
        match &adapted[share.clone()] {
            _ if ty == Ty::ERROR => return Err(Rejection::Broken),
            all if param.ty.is_pack(cx.db) => cost += pass_pack(cx, all, ty, param, steps)?,
            &[arg] => cost += pass(cx, arg, ty, param.mode, steps)?,
            _ => {
                defaults += 1;
                steps.push(Step::Default { ty, span: param.span });
            }
        }
    }
    let callee = DeclRef { decl: found.decl, args: generics };
    Ok(Candidate { found, callee, cost, defaults, steps: first_step..steps.len() })
}

/// The syntax alone tells this, so most overloads of the library never have their signatures checked.
fn is_library_function_of_other_arity(db: &Database, id: DeclId, args: usize) -> bool {
    let decl = &db.decls[id];
    let (ModuleId::LIBRARY, DeclKind::Function(function)) = (decl.module, &decl.syntax.kind) else {
        return false;
    };
    let differs = match function.params.get(args) {
        Some(left_out) => matches!(left_out.kind, DeclKind::Variable(Variable { init: None, .. })),
        None => args > function.params.len(),
    };
    let has_pack = |scope| db.decls[scope].syntax.generics.params.iter().any(|param| param.is_pack);
    differs && !db.decls.ancestors(id).any(has_pack)
}

/// Where our library has one function for all shapes, Slang's has `f<T, N>` for vectors, and so
/// `f<float>(aFloat3)` names only the element.
fn spread_written_scalar(db: &mut Database, callee: DeclId, given: &mut [Ty], args: &[ExprId]) {
    let declaration = &db.decls[callee];
    let [written] = given else { return };
    if declaration.module != ModuleId::LIBRARY
        || declaration.params.len() != 1
        || types::numeric(db, *written).is_none_or(|numeric| numeric.shape != Shape::Scalar)
    {
        return;
    }
    for (param, &arg) in db.signature(callee).params.iter().zip(args) {
        if let Type::Param(..) = db.types[param.ty]
            && let Some(numeric) = types::numeric(db, db.ty(arg))
            && numeric.shape != Shape::Scalar
        {
            *written = db.types.shaped(numeric.shape, *written);
            return;
        }
    }
}

pub(super) fn build_arguments(
    cx: &mut BodyContext,
    candidate: &Candidate,
    scratch: &Scratch,
) -> Match {
    let &Candidate { callee, cost, .. } = candidate;
    // A method's receiver joins the arguments later.
    let (mut args, mut lossy) = (Vec::with_capacity(candidate.steps.len() + 1), Vec::new());
    for &step in &scratch.steps[candidate.steps.clone()] {
        let value = match step {
            Step::Convert { arg, to, conversion } => {
                if conversion.cost >= LOSSY {
                    lossy.push((arg, to));
                }
                convert::apply_conversion(cx, arg, conversion)
            }
            Step::Default { ty, span } => {
                cx.push(ExprKind::DefaultArgument(callee, args.len() as u32), ty, span)
            }
            Step::Pack { len, ty, span } => {
                let elements = args.split_off(args.len() - len);
                let pack = packs::pack_value(cx, &elements, span);
                if cx.ty(pack) != ty && types::differ_only_in_order(cx.db, cx.ty(pack), ty) {
                    cx.push(ExprKind::Convert(pack), ty, span)
                } else {
                    pack
                }
            }
        };
        args.push(value);
    }
    debug_assert_eq!(args.len(), cx.db.signature(callee.decl).params.len());
    Match { callee, args, lossy, cost }
}

/// Finds the arguments that go to each parameter. Packs of unknown length share equally what the
/// other parameters leave.
fn share_arguments(
    db: &mut Database,
    signature: &Signature,
    given: &[Ty],
    total: usize,
    shares: &mut Vec<Range<usize>>,
) -> Result<(), Rejection> {
    let (mut fixed, mut open_packs) = (0, 0);
    for param in &signature.params {
        match arguments_wanted(db, param, given) {
            Some(len) => fixed += len,
            None => open_packs += 1,
        }
    }
    shares.clear();
    let mut at = 0;
    for param in &signature.params {
        let len = match arguments_wanted(db, param, given) {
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
fn arguments_wanted(db: &mut Database, param: &Parameter, given: &[Ty]) -> Option<usize> {
    if !param.ty.is_pack(db) {
        return Some(1);
    }
    let given = db.types.list(given);
    let pack = types::subst(db, param.ty, given);
    pack.pack_elements(db).map(|all| all.len())
}

/// An interface value is opened for a constrained generic parameter, and a function becomes an
/// object for anything but a `functype`.
fn adapt_argument(
    cx: &mut BodyContext,
    callee: DeclId,
    given: usize,
    pattern: Ty,
    arg: ExprId,
) -> ExprId {
    match (cx.db.types[pattern], cx.db.exprs[arg].kind.clone()) {
        (Type::Function(..), _) => arg,
        (_, ExprKind::FunctionValue(_)) => lambdas::function_object(cx, arg),
        (Type::Param(_, at), _) if at as usize >= given && cx.ty(arg).is_interface(cx.db) => {
            let constrains = |constraint: &Constraint| matches!(*constraint, Constraint::Conforms { subject, .. } if subject == pattern);
            if cx.db.constraints(callee).iter().any(constrains)
                || is_only_passed_once(cx.db, callee, pattern)
            {
                places::open(cx, arg)
            } else {
                arg
            }
        }
        (Type::Param(_, at), _)
            if at as usize >= given && !cx.db.constraints(callee).is_empty() =>
        {
            access::dereference(cx, arg)
        }
        _ => arg,
    }
}

/// Whether nothing else in the signature depends on the type, so that opening loses nothing.
fn is_only_passed_once(db: &mut Database, callee: DeclId, ty: Ty) -> bool {
    let signature = db.signature(callee);
    let mut uses = signature.params.iter().filter(|param| db.types.mentions(param.ty, ty));
    db.decls[callee].module != ModuleId::LIBRARY
        && uses.next().is_some_and(|param| param.mode == Mode::In)
        && uses.next().is_none()
        && !db.types.mentions(signature.result, ty)
}

fn inference_pairs(
    db: &mut Database,
    callee: DeclId,
    signature: &Signature,
    shares: &[Range<usize>],
    args: &[ExprId],
    pairs: &mut Vec<(Ty, Ty)>,
) {
    // As in slangc, the library's arithmetic gives matrices of the default order.
    let drops_order = db.decls[callee].module == ModuleId::LIBRARY
        && !db.decls[callee].syntax.generics.constraints.is_empty();
    pairs.clear();
    for (param, share) in signature.params.iter().zip(shares) {
        let is_pack = param.ty.is_pack(db);
        let type_of = |&arg| {
            if drops_order || param.mode.writes() && is_pack {
                db.ty(arg)
            } else {
                types::ordered_type_of(db, arg)
            }
        };
        let mut types = args[share.clone()].iter().map(type_of);
        if is_pack {
            let types: Vec<Ty> = types.collect();
            pairs.push((param.ty, types::pack_of(db, &types)));
            continue;
        }
        let Some(actual) = types.next() else { continue };
        match db.exprs[args[share.start]].kind {
            ExprKind::List(_) => list_pairs(db, param.ty, args[share.start], pairs),
            // A place cannot be converted, so it settles the type: inside an array, nothing joins.
            _ if param.mode.writes() && matches!(db.types[param.ty], Type::Param(..)) => {
                let [pattern, actual] =
                    [param.ty, actual].map(|ty| db.types.intern(Type::Array(ty, Ty::UNSIZED)));
                if pairs.iter().all(|&(earlier, _)| earlier != pattern) {
                    pairs.push((pattern, actual));
                }
            }
            _ => pairs.push((param.ty, actual)),
        }
    }
}

/// The items of a list tell the elements and the length of an array, a vector or a matrix.
fn list_pairs(db: &mut Database, pattern: Ty, value: ExprId, pairs: &mut Vec<(Ty, Ty)>) {
    let ExprKind::List(items) = db.exprs[value].kind.clone() else {
        return pairs.push((pattern, db.ty(value)));
    };
    let Some((element, len)) = db.types.elements_of(pattern) else { return };
    for &item in items.iter() {
        list_pairs(db, element, item, pairs);
    }
    pairs.push((len, db.types.int(items.len() as i64)));
}

/// Adds the step that passes one argument, and gives its cost.
fn pass(
    cx: &mut BodyContext,
    arg: ExprId,
    ty: Ty,
    mode: Mode,
    steps: &mut Vec<Step>,
) -> Result<u32, Rejection> {
    let conversion = if mode.writes() {
        let place =
            convert::convert_place(cx, arg, ty, mode).ok_or(Rejection::Argument(arg, ty))?;
        if places::why_not_writable(cx, place.value).is_some() && !ty.is_atomic(cx.db) {
            return Err(Rejection::NotWritable(place.value));
        }
        Conversion::from(place)
    } else {
        convert::price(cx, arg, ty).ok_or(Rejection::Argument(arg, ty))?
    };
    steps.push(Step::Convert { arg, to: ty, conversion });
    // As in slangc, a generic takes an interface value in preference to the interface itself.
    Ok(conversion.cost.max((mode == Mode::In && ty.is_interface(cx.db)).into()))
}

fn pass_pack(
    cx: &mut BodyContext,
    args: &[ExprId],
    ty: Ty,
    param: &Parameter,
    steps: &mut Vec<Step>,
) -> Result<u32, Rejection> {
    let wanted =
        if let Type::Pack(_) = cx.db.types[ty] { cx.db.types.parts(ty) } else { Parts::One([ty]) };
    if wanted.len() != args.len() {
        return Err(Rejection::Count);
    }
    let mut cost = 0;
    for (&arg, ty) in args.iter().zip(wanted) {
        cost += pass(cx, arg, ty, param.mode, steps)?;
    }
    steps.push(Step::Pack { len: args.len(), ty, span: param.span });
    Ok(cost)
}
