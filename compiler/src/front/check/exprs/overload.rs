//! Chooses among the functions of one name.

use std::cmp::Ordering;
use std::ops::Range;

use super::Overloads;
use super::convert::{Converted, LOSSY};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::generics::{Constraint, Unsolved};
use crate::front::check::names::Found;
use crate::front::check::{
    Args, Checker, DeclId, DeclRef, ExprId, ExprKind, Kind, Mode, ModuleId, Parameter, Shape,
    Signature, Ty, Type, count,
};
use crate::front::syntax::ast::AttributeKind;

pub(super) struct Match {
    found: Found,
    pub callee: DeclRef,
    /// One for each parameter, converted.
    pub args: Vec<ExprId>,
    /// The arguments that may lose information, and what they become.
    pub lossy: Vec<(ExprId, Ty)>,
    pub cost: u32,
    defaults: usize,
}

pub(super) enum Rejection {
    Count,
    Written(String),
    Generic(Unsolved),
    Argument(ExprId, Ty),
    NotWritable(ExprId),
    /// Its signature has an error.
    Broken,
}

pub(super) enum Failure {
    None(Vec<(DeclId, Rejection)>),
    Ambiguous(DeclId, DeclId),
}

const CANDIDATES_SHOWN: usize = 8;

impl Checker<'_> {
    pub(super) fn resolve(
        &mut self,
        overloads: &Overloads,
        args: &[ExprId],
    ) -> Result<Match, Failure> {
        let (mut matches, mut rejected) = (Vec::<Match>::new(), Vec::new());
        for is_last_resort in [false, true] {
            for &found in &overloads.candidates {
                let is_library = self.decls[found.decl].module == ModuleId::LIBRARY;
                if (is_library && self.rank(found.decl) < 0) != is_last_resort {
                    continue;
                }
                match self.try_candidate(found, overloads.explicit.as_deref(), args) {
                    Ok(matched) => matches.push(matched),
                    Err(rejection) => rejected.push((found.decl, rejection)),
                }
            }
            // An enum converts to a number, but `max` of two should be an enum again.
            let is_enum = |&arg: &ExprId| self.as_kind(self.ty(arg), Kind::Enum).is_some();
            if !matches.is_empty() && !args.first().is_some_and(is_enum) {
                break;
            }
        }
        if matches.is_empty() || rejected.iter().any(|it| matches!(it.1, Rejection::Broken)) {
            return Err(Failure::None(rejected));
        }
        let mut best = 0;
        for at in 1..matches.len() {
            if self.compare(&matches[at], &matches[best]) == Ordering::Less {
                best = at;
            }
        }
        for at in (0..matches.len()).filter(|&at| at != best) {
            let (a, b) = (matches[best].callee, matches[at].callee);
            if self.compare(&matches[best], &matches[at]) != Ordering::Less
                && !self.is_same_function(a, b)
            {
                return Err(Failure::Ambiguous(a.decl, b.decl));
            }
        }
        Ok(matches.swap_remove(best))
    }

    fn is_same_function(&mut self, a: DeclRef, b: DeclRef) -> bool {
        let scope = |decl: DeclId| self.filing_scope(self.decls[decl].parent);
        let (first, second) = (&self.decls[a.decl], &self.decls[b.decl]);
        // Two definitions in one module are reported where they stand.
        a == b
            || scope(a.decl) == scope(b.decl)
                && (first.module == second.module
                    || !first.has_body()
                    || !second.has_body()
                    || self.is_extern(a.decl)
                    || self.is_extern(b.decl))
                && self.has_same_parameters(a.decl, b.decl)
    }

    fn rank(&mut self, decl: DeclId) -> i64 {
        let Some(rank) = self
            .attribute(decl, AttributeKind::OverloadRank)
            .and_then(|it| it.args.first())
            .cloned()
        else {
            return 0;
        };
        self.within(decl, |this| this.integer(&rank, "a rank")).unwrap_or(0)
    }

    /// `Less` if the first is the better one.
    fn compare(&mut self, a: &Match, b: &Match) -> Ordering {
        if a.cost != b.cost {
            return a.cost.cmp(&b.cost);
        }
        let mut key = |it: &Match| {
            let decl = it.callee.decl;
            let params = &self.decls[decl].syntax.generics.params;
            let generality = (
                !self.decls[decl].params.is_empty(),
                params.iter().filter(|it| it.default.is_some()).count(),
            );
            (
                !self.is_accessible(decl),
                -self.rank(decl),
                generality,
                it.defaults,
                it.found.distance,
                self.decls[decl].module != self.module(),
            )
        };
        let order = key(a).cmp(&key(b));
        order.then_with(|| self.compare_generality(a.callee.decl, b.callee.decl)).then_with(|| {
            self.is_more_specific(b.found, a.found).cmp(&self.is_more_specific(a.found, b.found))
        })
    }

    /// Whether `b` applies wherever `a` does, and not the other way round.
    pub(super) fn is_more_specific(&mut self, a: Found, b: Found) -> bool {
        self.covers(b, a) && !self.covers(a, b)
    }

    fn covers(&mut self, wide: Found, narrow: Found) -> bool {
        let owners = (self.decls[wide.decl].parent, self.decls[narrow.decl].parent);
        let is_in = |kind| {
            [owners.0, owners.1].iter().all(|&it| self.decls[it].kind == kind)
                && owners.0 != owners.1
        };
        if is_in(Kind::Interface) {
            return self.inherits_from(owners.1, owners.0);
        }
        if is_in(Kind::Extension) {
            let target = self.type_of(owners.1);
            return self
                .within(owners.1, |this| this.extension_arguments(owners.0, target))
                .is_some();
        }
        if !self.decls[narrow.decl].kind.is_overloadable()
            || !self.decls[wide.decl].kind.is_overloadable()
        {
            return false;
        }
        self.within(narrow.decl, |this| {
            let mut args = Vec::new();
            for param in &this.signature(narrow.decl).params {
                let local = this.new_local(Name::EMPTY, param.span, param.ty, None);
                args.push(this.local_value(local, param.span));
            }
            let outer = if owners.0 == owners.1 { this.identity(owners.0) } else { wide.outer };
            this.try_candidate(Found { outer, ..wide }, None, &args).is_ok_and(|it| it.cost < LOSSY)
        })
    }

    pub(in crate::front::check) fn given_arguments(
        &mut self,
        found: Found,
        explicit: Option<&[Ty]>,
    ) -> Result<Vec<Ty>, String> {
        let mut given = self.types[found.outer].to_vec();
        if let Some(explicit) = explicit {
            let shaped = self.as_one_shape(found.decl, explicit);
            given.extend(self.assign_arguments(
                found.decl,
                if shaped.is_some() { shaped.as_slice() } else { explicit },
                false,
            )?);
        }
        Ok(given)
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

    pub(super) fn try_candidate(
        &mut self,
        found: Found,
        explicit: Option<&[Ty]>,
        args: &[ExprId],
    ) -> Result<Match, Rejection> {
        let signature = self.signature(found.decl);
        let given = self.given_arguments(found, explicit).map_err(Rejection::Written)?;
        let shares =
            self.share_arguments(&signature, &given, args.len()).ok_or(Rejection::Count)?;
        let mut args = args.to_vec();
        for (param, share) in signature.params.iter().zip(&shares) {
            if param.ty == Ty::ERROR {
                return Err(Rejection::Broken);
            }
            for arg in &mut args[share.clone()] {
                *arg = self.adapt_argument(found.decl, given.len(), param.ty, *arg);
            }
        }
        let decl = &self.decls[found.decl];
        let generics =
            if given.len() == decl.param_count() && decl.syntax.generics.constraints.is_empty() {
                self.types.list(&given)
            } else {
                let pairs = self.inference_pairs(found.decl, &signature, &shares, &args);
                self.infer(found.decl, &given, &pairs).map_err(Rejection::Generic)?
            };
        let callee = DeclRef { decl: found.decl, args: generics };
        let mut matched =
            Match { found, callee, args: Vec::new(), lossy: Vec::new(), cost: 0, defaults: 0 };
        for ((param, share), at) in signature.params.iter().zip(shares).zip(0..) {
            let ty = self.subst(param.ty, generics);
            let ty = self.canonical(ty);
            let value = match &args[share] {
                _ if ty == Ty::ERROR => return Err(Rejection::Broken),
                all if self.is_pack(param.ty) => self.pass_pack(&mut matched, all, ty, param)?,
                &[arg] => self.pass(&mut matched, arg, ty, param.mode)?,
                _ => {
                    matched.defaults += 1;
                    self.push(ExprKind::DefaultArgument(callee, at), ty, param.span)
                }
            };
            matched.args.push(value);
        }
        Ok(matched)
    }

    /// The arguments that go to each parameter. Packs of unknown length share equally.
    fn share_arguments(
        &mut self,
        signature: &Signature,
        given: &[Ty],
        total: usize,
    ) -> Option<Vec<Range<usize>>> {
        let mut wanted = Vec::new();
        for param in &signature.params {
            wanted.push(if self.is_pack(param.ty) {
                let given: Args = self.types.list(given);
                let pack = self.subst(param.ty, given);
                self.pack_elements(pack).map(|all| all.len())
            } else {
                Some(1)
            });
        }
        let packs = wanted.iter().filter(|it| it.is_none()).count();
        let spare = total.saturating_sub(wanted.iter().flatten().sum());
        let (mut shares, mut at) = (Vec::new(), 0);
        for (param, wanted) in signature.params.iter().zip(wanted) {
            let len = if param.has_default && at == total {
                0
            } else {
                wanted.unwrap_or_else(|| spare / packs)
            };
            shares.push(at..at + len);
            at += len;
        }
        (at == total).then_some(shares)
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
    ) -> Vec<(Ty, Ty)> {
        // As in slangc, the library's arithmetic gives matrices of the default order.
        let drops_order = self.decls[callee].module == crate::front::check::ModuleId::LIBRARY
            && !self.decls[callee].syntax.generics.constraints.is_empty();
        let mut pairs = Vec::new();
        for (param, share) in signature.params.iter().zip(shares) {
            let type_of = |&arg| {
                if drops_order || param.mode.writes() && self.is_pack(param.ty) {
                    self.ty(arg)
                } else {
                    self.ordered_type_of(arg)
                }
            };
            let types: Vec<Ty> = args[share.clone()].iter().map(type_of).collect();
            if self.is_pack(param.ty) {
                pairs.push((param.ty, self.pack(&types)));
                continue;
            }
            let Some(&actual) = types.first() else { continue };
            match (self.types[param.ty], self.exprs[args[share.start]].kind.clone()) {
                (Type::Array(element, len), ExprKind::List(items)) => {
                    pairs.extend(items.iter().map(|&item| (element, self.ty(item))));
                    pairs.push((len, self.types.int(items.len() as i64)));
                }
                // A place cannot be converted, so it settles the type: inside an array, nothing joins.
                _ if param.mode.writes() && matches!(self.types[param.ty], Type::Param(..)) => {
                    let [pattern, actual] = [param.ty, actual]
                        .map(|ty| self.types.intern(Type::Array(ty, Ty::UNSIZED)));
                    let is_settled = pairs.iter().any(|pair| pair.0 == pattern);
                    pairs.extend((!is_settled).then_some((pattern, actual)));
                }
                _ => pairs.push((param.ty, actual)),
            }
        }
        pairs
    }

    fn pass(
        &mut self,
        matched: &mut Match,
        arg: ExprId,
        ty: Ty,
        mode: Mode,
    ) -> Result<ExprId, Rejection> {
        let converted = if mode.writes() {
            self.convert_place(arg, ty, mode)
        } else {
            self.try_convert(arg, ty)
        };
        let Converted { value, cost } = converted.ok_or(Rejection::Argument(arg, ty))?;
        if mode.writes() && self.why_not_writable(value).is_some() && !self.is_atomic(ty) {
            return Err(Rejection::NotWritable(value));
        }
        if cost >= LOSSY {
            matched.lossy.push((arg, ty));
        }
        // As in slangc, a generic takes an interface value in preference to the interface itself.
        matched.cost += cost.max((mode == Mode::In && self.is_interface(ty)).into());
        Ok(value)
    }

    fn pass_pack(
        &mut self,
        matched: &mut Match,
        args: &[ExprId],
        ty: Ty,
        param: &Parameter,
    ) -> Result<ExprId, Rejection> {
        let wanted =
            if let Type::Pack(all) = self.types[ty] { self.types[all].to_vec() } else { vec![ty] };
        if wanted.len() != args.len() {
            return Err(Rejection::Count);
        }
        let mut values = Vec::new();
        for (&arg, ty) in args.iter().zip(wanted) {
            values.push(self.pass(matched, arg, ty, param.mode)?);
        }
        let pack = self.pack_value(&values, param.span);
        if self.ty(pack) != ty && self.differ_only_in_order(self.ty(pack), ty) {
            return Ok(self.push(ExprKind::Convert(pack), ty, param.span));
        }
        Ok(pack)
    }

    pub(super) fn report_failed_call(
        &mut self,
        overloads: &Overloads,
        args: &[ExprId],
        failure: Failure,
        span: Span,
    ) {
        let name = self.callee_name(overloads);
        let rejected = match failure {
            Failure::None(rejected) => rejected,
            Failure::Ambiguous(a, b) => {
                let message =
                    format!("the call of {name} with `{}` is ambiguous", self.show_arguments(args));
                let notes = [a, b].map(|it| {
                    (self.decls[it].span, format!("it could be `{}`", self.show_declaration(it)))
                });
                return self.error(Code::AmbiguousCall, span, message).related.extend(notes);
            }
        };
        if rejected.iter().any(|it| matches!(it.1, Rejection::Broken)) {
            return;
        }
        if let [(decl, rejection)] = &rejected[..] {
            let (code, span) = match *rejection {
                Rejection::Argument(arg, _) => (Code::TypeMismatch, self.exprs[arg].span),
                Rejection::NotWritable(arg) => (Code::NotAssignable, self.exprs[arg].span),
                Rejection::Generic(Unsolved::Unmet(_)) => (Code::UnmetConstraint, span),
                Rejection::Generic(_) | Rejection::Written(_) => (Code::GenericArguments, span),
                _ => (Code::NoMatchingCall, span),
            };
            let message =
                format!("cannot call {name}: {}", self.explain_rejection(*decl, rejection, args));
            let declaration = format!("`{}` is declared here", self.show_declaration(*decl));
            let place = self.decls[*decl].span;
            self.error(code, span, message).related(place, declaration);
            return;
        }
        let message = format!("no overload of {name} takes `{}`", self.show_arguments(args));
        let notes = self.explain_candidates(rejected, args);
        self.error(Code::NoMatchingCall, span, message).notes = notes;
    }

    /// The candidates that came closest first.
    pub(super) fn explain_candidates(
        &mut self,
        mut rejected: Vec<(DeclId, Rejection)>,
        args: &[ExprId],
    ) -> Vec<String> {
        rejected.sort_by_key(|it| matches!(it.1, Rejection::Count));
        let mut notes = Vec::new();
        for (decl, rejection) in rejected.iter().take(CANDIDATES_SHOWN) {
            let reason = self.explain_rejection(*decl, rejection, args);
            notes.push(format!("candidate `{}`: {reason}", self.show_declaration(*decl)));
        }
        if rejected.len() > CANDIDATES_SHOWN {
            notes.push(format!(
                "and {}",
                count(rejected.len() - CANDIDATES_SHOWN, "more candidate")
            ));
        }
        notes
    }

    fn callee_name(&mut self, overloads: &Overloads) -> String {
        let Found { decl, outer, .. } = overloads.candidates[0];
        let kind = self.decls[decl].kind;
        let Some(owner) = self.owner(decl).filter(|_| kind != Kind::Function) else {
            return format!("`{}`", self.text(overloads.name.name));
        };
        let ty = self.self_type(owner);
        let ty = self.subst(ty, outer);
        format!("the {} of `{}`", kind.noun(), self.show(ty))
    }

    fn explain_rejection(
        &mut self,
        decl: DeclId,
        rejection: &Rejection,
        args: &[ExprId],
    ) -> String {
        match *rejection {
            Rejection::Count => {
                let params = &self.signature(decl).params;
                let needed = params.iter().filter(|it| !it.has_default).count();
                let least =
                    if needed < params.len() { format!("{needed} to ") } else { String::new() };
                format!("it takes {least}{}, not {}", count(params.len(), "argument"), args.len())
            }
            Rejection::Written(ref problem) => problem.clone(),
            Rejection::Generic(problem) => self.explain_unsolved(problem),
            Rejection::Argument(arg, ty) => self.explain_mismatch(arg, ty),
            Rejection::NotWritable(arg) => {
                let reason = self.why_not_writable(arg).unwrap_or_default();
                format!("it writes to this argument, which is {reason}")
            }
            Rejection::Broken => String::new(),
        }
    }
}
