//! Chooses among the functions of one name.
//!
//! The candidate whose conversions cost the least in sum wins. A tie goes by [`Rank`], then by the
//! generic parameters, and then to the candidate that applies in fewer cases.

use std::cmp::{Ordering, Reverse};

use super::candidate::{self, Candidate, Rejection, Scratch};
use super::{Overloads, generality};
use crate::base::Name;
use crate::front::check::bodies::{BodyContext, evaluate};
use crate::front::check::names::Found;
use crate::front::check::types::LOSSY;
use crate::front::check::{Database, DeclId, DeclRef, ExprId, Kind, ModuleId, Ty, decls, generics};
use crate::front::syntax::ast::AttributeKind;

/// The overload that a call resolves to, with its arguments converted.
pub(super) struct Match {
    pub callee: DeclRef,
    /// One for each parameter.
    pub args: Vec<ExprId>,
    /// The arguments that may lose information, and the types that they get.
    pub lossy: Vec<(ExprId, Ty)>,
    pub cost: u32,
}

/// Orders the candidates whose conversions cost the same. The least wins, and an earlier field
/// outweighs all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_inaccessible: bool,
    /// The argument of `[OverloadRank]`.
    stated: Reverse<i64>,
    is_generic: bool,
    generic_defaults: usize,
    /// How many scopes away the declaration is.
    distance: u32,
    is_imported: bool,
    default_arguments: usize,
}

pub(super) enum Failure {
    None(Vec<(DeclId, Rejection)>),
    Ambiguous(DeclId, DeclId),
}

/// Prices each candidate, and builds the arguments of the best one alone.
pub(super) fn resolve(
    cx: &mut BodyContext,
    overloads: &Overloads,
    args: &[ExprId],
) -> Result<Match, Failure> {
    let mut scratch = std::mem::take(&mut cx.frame.scratch);
    let best = choose(cx, overloads, args, &mut scratch);
    let matched = best.map(|best| candidate::build_arguments(cx, &best, &scratch));
    scratch.clear();
    cx.frame.scratch = scratch;
    matched
}

fn choose(
    cx: &mut BodyContext,
    overloads: &Overloads,
    args: &[ExprId],
    scratch: &mut Scratch,
) -> Result<Candidate, Failure> {
    let (mut viable, mut rejected) = (Vec::new(), Vec::new());
    // The library's overloads of a negative rank are tried only if no other applies.
    for is_last_resort in [false, true] {
        for &found in &overloads.candidates {
            let is_library = cx.db.decls[found.decl].module == ModuleId::LIBRARY;
            if (is_library && stated_rank(cx.db, found.decl) < 0) != is_last_resort {
                continue;
            }
            match candidate::try_candidate(cx, found, overloads.explicit.as_deref(), args, scratch)
            {
                Ok(candidate) => viable.push(candidate),
                Err(rejection) => rejected.push((found.decl, rejection)),
            }
        }
        // An enum converts to a number, but `max` of two should be an enum again.
        let is_enum = |&arg: &ExprId| cx.ty(arg).as_kind(cx.db, Kind::Enum).is_some();
        if !viable.is_empty() && !args.first().is_some_and(is_enum) {
            break;
        }
    }
    if viable.is_empty() || rejected.iter().any(|(_, why)| matches!(why, Rejection::Broken)) {
        return Err(Failure::None(rejected));
    }
    let mut best = 0;
    for at in 1..viable.len() {
        if compare(cx.db, &viable[at], &viable[best]) == Ordering::Less {
            best = at;
        }
    }
    // The order is partial, so the best one must also beat those that it never met.
    for (at, other) in viable.iter().enumerate() {
        let winner = &viable[best];
        if at != best
            && compare(cx.db, winner, other) != Ordering::Less
            && !is_same_function(cx.db, winner.callee, other.callee)
        {
            return Err(Failure::Ambiguous(winner.callee.decl, other.callee.decl));
        }
    }
    Ok(viable.swap_remove(best))
}

fn is_same_function(db: &mut Database, a: DeclRef, b: DeclRef) -> bool {
    let scope = |decl: DeclId| db.decls.declaring_scope(db.decls[decl].parent);
    let (first, second) = (&db.decls[a.decl], &db.decls[b.decl]);
    // Two definitions in one module are reported where they stand.
    a == b
        || scope(a.decl) == scope(b.decl)
            && (first.module == second.module
                || !first.has_body()
                || !second.has_body()
                || db.decls.is_extern(a.decl)
                || db.decls.is_extern(b.decl))
            && decls::has_same_parameters(db, a.decl, b.decl)
}

pub(super) fn stated_rank(db: &mut Database, decl: DeclId) -> i64 {
    let Some(attribute) = db.decls.attribute(decl, AttributeKind::OverloadRank) else { return 0 };
    if let Some(rank) = db.decls[decl].overload_rank {
        return rank;
    }
    let Some(syntax) = attribute.args.first().cloned() else { return 0 };
    let rank = db.within(decl, |db| evaluate::integer(db, &syntax, "a rank")).unwrap_or(0);
    db.decls[decl].overload_rank = Some(rank);
    rank
}

fn rank(db: &mut Database, candidate: &Candidate) -> Rank {
    let decl = candidate.callee.decl;
    let written = db.decls[decl].syntax.generics.params.iter();
    Rank {
        generic_defaults: written.filter(|param| param.default.is_some()).count(),
        is_inaccessible: !decls::is_accessible(db, decl),
        stated: Reverse(stated_rank(db, decl)),
        is_generic: !db.decls[decl].params.is_empty(),
        default_arguments: candidate.defaults,
        distance: candidate.found.distance,
        is_imported: db.decls[decl].module != db.module(),
    }
}

/// Gives `Less` if the first candidate is the better one.
fn compare(db: &mut Database, a: &Candidate, b: &Candidate) -> Ordering {
    if a.cost != b.cost {
        return a.cost.cmp(&b.cost);
    }
    let order = rank(db, a).cmp(&rank(db, b));
    order.then_with(|| generality::compare_generality(db, a.callee.decl, b.callee.decl)).then_with(
        || is_more_specific(db, b.found, a.found).cmp(&is_more_specific(db, a.found, b.found)),
    )
}

/// Whether `b` applies wherever `a` does, and not the other way round.
pub(super) fn is_more_specific(db: &mut Database, a: Found, b: Found) -> bool {
    covers(db, b, a) && !covers(db, a, b)
}

fn covers(db: &mut Database, wide: Found, narrow: Found) -> bool {
    let (wide_owner, narrow_owner) = (db.decls[wide.decl].parent, db.decls[narrow.decl].parent);
    let is_in = |kind| {
        [wide_owner, narrow_owner].iter().all(|&owner| db.decls[owner].kind == kind)
            && wide_owner != narrow_owner
    };
    if is_in(Kind::Interface) {
        return decls::inherits_from(db, narrow_owner, wide_owner);
    }
    if is_in(Kind::Extension) {
        let target = db.type_of(narrow_owner);
        return db
            .within(narrow_owner, |db| generics::extension_arguments(db, wide_owner, target))
            .is_some();
    }
    if !db.decls[narrow.decl].kind.is_overloadable() || !db.decls[wide.decl].kind.is_overloadable()
    {
        return false;
    }
    db.within(narrow.decl, |db| {
        let cx = &mut BodyContext::new(db);
        let mut args = Vec::new();
        for param in &cx.db.signature(narrow.decl).params {
            let local = cx.new_local(Name::EMPTY, param.span, param.ty, None);
            args.push(cx.local_value(local, param.span));
        }
        let outer =
            if wide_owner == narrow_owner { cx.db.identity(wide_owner) } else { wide.outer };
        let priced = candidate::try_candidate(
            cx,
            Found { outer, ..wide },
            None,
            &args,
            &mut Scratch::default(),
        );
        priced.is_ok_and(|candidate| candidate.cost < LOSSY)
    })
}
