//! Chooses among the functions of one name.

use std::cmp::{Ordering, Reverse};

use super::Overloads;
use super::candidate::{Candidate, Rejection, Scratch};
use super::convert::LOSSY;
use crate::base::Name;
use crate::front::check::names::Found;
use crate::front::check::{Checker, DeclId, DeclRef, ExprId, Kind, ModuleId, Ty};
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
    default_arguments: usize,
    /// How many scopes away the declaration is.
    distance: u32,
    is_imported: bool,
}

pub(super) enum Failure {
    None(Vec<(DeclId, Rejection)>),
    Ambiguous(DeclId, DeclId),
}

impl Checker<'_> {
    /// Prices each candidate, and builds the arguments of the best one alone.
    pub(super) fn resolve(
        &mut self,
        overloads: &Overloads,
        args: &[ExprId],
    ) -> Result<Match, Failure> {
        let mut scratch = std::mem::take(&mut self.cx.frame.scratch);
        let best = self.choose(overloads, args, &mut scratch);
        let matched = best.map(|best| self.build_arguments(&best, &scratch));
        scratch.clear();
        self.cx.frame.scratch = scratch;
        matched
    }

    fn choose(
        &mut self,
        overloads: &Overloads,
        args: &[ExprId],
        scratch: &mut Scratch,
    ) -> Result<Candidate, Failure> {
        let (mut viable, mut rejected) = (Vec::new(), Vec::new());
        // The library's overloads of a negative rank are tried only if no other applies.
        for is_last_resort in [false, true] {
            for &found in &overloads.candidates {
                let is_library = self.decls[found.decl].module == ModuleId::LIBRARY;
                if (is_library && self.stated_rank(found.decl) < 0) != is_last_resort {
                    continue;
                }
                match self.try_candidate(found, overloads.explicit.as_deref(), args, scratch) {
                    Ok(candidate) => viable.push(candidate),
                    Err(rejection) => rejected.push((found.decl, rejection)),
                }
            }
            // An enum converts to a number, but `max` of two should be an enum again.
            let is_enum = |&arg: &ExprId| self.as_kind(self.ty(arg), Kind::Enum).is_some();
            if !viable.is_empty() && !args.first().is_some_and(is_enum) {
                break;
            }
        }
        if viable.is_empty() || rejected.iter().any(|(_, why)| matches!(why, Rejection::Broken)) {
            return Err(Failure::None(rejected));
        }
        let mut best = 0;
        for at in 1..viable.len() {
            if self.compare(&viable[at], &viable[best]) == Ordering::Less {
                best = at;
            }
        }
        // The order is partial, so the best one must also beat those that it never met.
        for (at, other) in viable.iter().enumerate() {
            let winner = &viable[best];
            if at != best
                && self.compare(winner, other) != Ordering::Less
                && !self.is_same_function(winner.callee, other.callee)
            {
                return Err(Failure::Ambiguous(winner.callee.decl, other.callee.decl));
            }
        }
        Ok(viable.swap_remove(best))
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

    fn stated_rank(&mut self, decl: DeclId) -> i64 {
        let Some(attribute) = self.attribute(decl, AttributeKind::OverloadRank) else { return 0 };
        if let Some(rank) = self.decls[decl].overload_rank {
            return rank;
        }
        let Some(syntax) = attribute.args.first().cloned() else { return 0 };
        let rank = self.within(decl, |this| this.integer(&syntax, "a rank")).unwrap_or(0);
        self.decls[decl].overload_rank = Some(rank);
        rank
    }

    fn rank(&mut self, candidate: &Candidate) -> Rank {
        let decl = candidate.callee.decl;
        let written = self.decls[decl].syntax.generics.params.iter();
        Rank {
            generic_defaults: written.filter(|param| param.default.is_some()).count(),
            is_inaccessible: !self.is_accessible(decl),
            stated: Reverse(self.stated_rank(decl)),
            is_generic: !self.decls[decl].params.is_empty(),
            default_arguments: candidate.defaults,
            distance: candidate.found.distance,
            is_imported: self.decls[decl].module != self.module(),
        }
    }

    /// `Less` if the first is the better one.
    fn compare(&mut self, a: &Candidate, b: &Candidate) -> Ordering {
        if a.cost != b.cost {
            return a.cost.cmp(&b.cost);
        }
        let order = self.rank(a).cmp(&self.rank(b));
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
            let priced =
                this.try_candidate(Found { outer, ..wide }, None, &args, &mut Scratch::default());
            priced.is_ok_and(|candidate| candidate.cost < LOSSY)
        })
    }
}
