//! Explains why no overload takes the arguments of a call.

use super::Overloads;
use super::candidate::Rejection;
use super::overload::Failure;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::generics::Unsolved;
use crate::front::check::names::Found;
use crate::front::check::{Checker, DeclId, ExprId, Kind, count};

const CANDIDATES_SHOWN: usize = 8;

impl Checker<'_> {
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
