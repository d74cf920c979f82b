//! Explains why no overload takes the arguments of a call.

use super::candidate::Rejection;
use super::overload::Failure;
use super::{Overloads, convert, places};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::generics::{self, Unsolved};
use crate::front::check::names::Found;
use crate::front::check::{Database, DeclId, ExprId, Kind, count, types};

pub(super) fn report_failed_call(
    cx: &mut BodyContext,
    overloads: &Overloads,
    args: &[ExprId],
    failure: Failure,
    span: Span,
) {
    let name = callee_name(cx.db, overloads);
    let rejected = match failure {
        Failure::None(rejected) => rejected,
        Failure::Ambiguous(a, b) => {
            let message = format!(
                "the call of {name} with `{}` is ambiguous",
                types::show_arguments(cx.db, args)
            );
            let notes = [a, b].map(|decl| {
                (
                    cx.db.decls[decl].span,
                    format!("it could be `{}`", types::show_declaration(cx.db, decl)),
                )
            });
            return cx.db.error(Code::AmbiguousCall, span, message).related.extend(notes);
        }
    };
    if rejected.iter().any(|(_, why)| matches!(why, Rejection::Broken)) {
        return;
    }
    if let [(decl, rejection)] = &rejected[..] {
        let (code, span) = match *rejection {
            Rejection::Argument(arg, _) => (Code::TypeMismatch, cx.db.exprs[arg].span),
            Rejection::NotWritable(arg) => (Code::NotAssignable, cx.db.exprs[arg].span),
            Rejection::Generic(Unsolved::Unmet(_)) => (Code::UnmetConstraint, span),
            Rejection::Generic(_) | Rejection::Written(_) => (Code::GenericArguments, span),
            _ => (Code::NoMatchingCall, span),
        };
        let message =
            format!("cannot call {name}: {}", explain_rejection(cx, *decl, rejection, args));
        let declaration = format!("`{}` is declared here", types::show_declaration(cx.db, *decl));
        let place = cx.db.decls[*decl].span;
        cx.db.error(code, span, message).related(place, declaration);
        return;
    }
    let message = format!("no overload of {name} takes `{}`", types::show_arguments(cx.db, args));
    let notes = explain_candidates(cx, rejected, args);
    cx.db.error(Code::NoMatchingCall, span, message).notes = notes;
}

/// The candidates that came closest first.
pub(super) fn explain_candidates(
    cx: &mut BodyContext,
    mut rejected: Vec<(DeclId, Rejection)>,
    args: &[ExprId],
) -> Vec<String> {
    rejected.sort_by_key(|(_, why)| matches!(why, Rejection::Count));
    let mut notes = Vec::new();
    for (decl, rejection) in rejected.iter().take(limits::SHOWN_CANDIDATES) {
        let reason = explain_rejection(cx, *decl, rejection, args);
        let note = format!("candidate `{}`: {reason}", types::show_declaration(cx.db, *decl));
        // Overloads that differ only in their constraints look alike.
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    if rejected.len() > limits::SHOWN_CANDIDATES {
        notes.push(format!(
            "and {}",
            count(rejected.len() - limits::SHOWN_CANDIDATES, "more candidate")
        ));
    }
    notes
}

fn callee_name(db: &mut Database, overloads: &Overloads) -> String {
    let Found { decl, outer, .. } = overloads.candidates[0];
    let kind = db.decls[decl].kind;
    let owner = match db.decls.owner(decl) {
        Some(owner) if kind != Kind::Function => owner,
        _ => return format!("`{}`", db.text(overloads.name.name)),
    };
    let ty = db.self_type(owner);
    let ty = types::subst(db, ty, outer);
    format!("the {} of `{}`", kind.noun(), ty.show(db))
}

fn explain_rejection(
    cx: &mut BodyContext,
    decl: DeclId,
    rejection: &Rejection,
    args: &[ExprId],
) -> String {
    match *rejection {
        Rejection::Count => {
            let params = &cx.db.signature(decl).params;
            let needed = params.iter().filter(|param| !param.has_default).count();
            let least = if needed < params.len() { format!("{needed} to ") } else { String::new() };
            format!("it takes {least}{}, not {}", count(params.len(), "argument"), args.len())
        }
        Rejection::Written(ref problem) => problem.clone(),
        Rejection::Generic(problem) => generics::explain_unsolved(cx.db, problem),
        Rejection::Argument(arg, ty) => convert::explain_mismatch(cx.db, arg, ty),
        Rejection::NotWritable(arg) => {
            let reason = places::why_not_writable(cx, arg).unwrap_or_default();
            format!("it writes to this argument, which is {reason}")
        }
        Rejection::Broken => String::new(),
    }
}
