//! What lowering asks about automatic differentiation.

use crate::base::Name;
use crate::front::check::differential::{self, Customs, Origin};
use crate::front::check::{Database, DeclId, ExprId, Table, Ty, names};
use crate::ir::Intrinsic;

/// The questions about automatic differentiation.
pub(crate) struct Derivatives<'c, 's> {
    pub(super) db: &'c mut Database<'s>,
}

impl Derivatives<'_, '_> {
    /// What a `fwd_diff` or `bwd_diff` is the derivative of.
    pub fn origin(&self, decl: DeclId) -> Option<Origin> {
        self.db.differentials.origin(decl).cloned()
    }

    /// The error to give if this argument of a call has a derivative.
    pub fn loss_at(&self, argument: ExprId) -> Option<Name> {
        self.db.differentials.underived_arguments.get(&argument).copied()
    }

    /// Whether the compiler synthesized the struct as a `Differential`.
    pub fn is_synthesized_differential(&self, decl: DeclId) -> bool {
        self.db.differentials.synthesized().contains(&decl)
    }

    /// For each field of a struct, the field of its `Differential` that holds its derivative.
    pub fn derivative_fields(&mut self, decl: DeclId) -> Vec<Option<u32>> {
        differential::derivative_fields(self.db, decl)
    }

    /// The types of the fields of a struct, if the table makes that struct differentiable.
    pub fn differentiable_fields(&mut self, table: Table) -> Option<Vec<Ty>> {
        differential::differentiable_fields(self.db, table)
    }

    /// The requirements `dzero` and `dadd` of `IDifferentiable`.
    pub fn arithmetic_requirements(&mut self) -> [DeclId; 2] {
        differential::arithmetic_requirements(self.db)
    }

    /// Whether a declaration is `dzero` or `dadd`. Asking this loads nothing from the library.
    pub fn is_arithmetic_requirement(&self, decl: DeclId) -> bool {
        differential::is_arithmetic_requirement(self.db, decl)
    }

    /// The custom derivatives of a function, and its primal substitute.
    pub fn customs(&mut self, decl: DeclId) -> Customs {
        differential::customs(self.db, decl)
    }

    /// Whether a function can be differentiated in some direction.
    pub fn is_differentiable(&mut self, decl: DeclId) -> bool {
        differential::directions(self.db, decl).any()
    }

    /// Whether the compiler is asked to derive a derivative from the function's body.
    pub fn is_derived(&self, decl: DeclId) -> bool {
        differential::requested_directions(self.db, decl).any()
    }

    /// Whether a function has derivatives of zero, unless it has custom ones.
    pub fn is_treated_as_differentiable(&self, decl: DeclId) -> bool {
        differential::is_treated_as_differentiable(self.db, decl)
    }

    /// For the receiver, each parameter and the result: the pair that carries its derivative, or
    /// void. `marks` has the attributes, which for a witness is its requirement.
    pub fn pairs(&mut self, decl: DeclId, marks: DeclId) -> Vec<Ty> {
        let slots = differential::derivative_slots(self.db, decl, marks);
        let mut pairs = differential::pointer_pairs(self.db, decl, marks);
        for (pair, slot) in pairs.iter_mut().zip(slots) {
            if slot.carries {
                *pair = differential::pair_or_stand_in(self.db, slot.ty);
            }
        }
        pairs
    }

    /// The library's partial derivative of an intrinsic with respect to one argument.
    pub fn partial(&mut self, intrinsic: Intrinsic, arg: u32) -> Option<DeclId> {
        names::library_function(self.db, &format!("__partial_{}_{arg}", intrinsic.name()))
    }
}
