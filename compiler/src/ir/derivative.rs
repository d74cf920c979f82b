//! What differentiation needs to know beside the code.

use super::{FunctionId, Intrinsic, List, Module, StructId, TableId, Term, Ty};
use crate::base::{Map, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// `fwd_diff`
    Forward,
    /// `bwd_diff`
    Reverse,
}

/// How derivatives pass through a function. One that has no such description lets them all through.
///
/// `F` names a function: a term over the function's own generic arguments, then a [`FunctionId`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Differentiable<F> {
    /// For each parameter, then for the result: `DifferentialPair<T>` of the value's type, whose two
    /// fields are the primal and the differential, or void if it carries no derivative. A pack has a
    /// pack of them. If the list is empty, no derivative passes and the body is not looked at.
    pub pairs: List,
    /// `[ForwardDerivative]`
    pub forward: Option<F>,
    /// `[BackwardDerivative]`
    pub backward: Option<F>,
    /// `[PrimalSubstitute]`
    pub substitute: Option<F>,
    /// Whether its body is differentiated where no custom derivative applies.
    pub is_derived: bool,
    pub preference: Option<Preference>,
}

/// How reverse mode is asked to get the values of a function back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Preference {
    /// `[PreferCheckpoint]`
    Store,
    /// `[PreferRecompute]`
    Recompute,
}

/// A function of the library that gives the derivative of a componentwise intrinsic by one
/// argument. It takes the intrinsic's arguments and perhaps its result, and is generic over their
/// type alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Partial {
    pub intrinsic: Intrinsic,
    pub arg: u32,
    pub function: FunctionId,
}

/// The `dzero` and `dadd` that a struct declares for itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OwnArithmetic {
    pub dzero: Option<FunctionId>,
    pub dadd: Option<FunctionId>,
}

/// `dzero` or `dadd`, as `IDifferentiable` declares it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Supplied {
    /// The key of its entry in a witness table.
    pub key: Name,
    /// The generic function that serves a type which declares none.
    pub body: FunctionId,
}

/// What lowering leaves for specialization, and that leaves for differentiation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Derivatives {
    pub wanted: Vec<WantedDerivative>,
    pub differentiable: Map<FunctionId, Differentiable<FunctionId>>,
    /// By intrinsic, argument and type.
    pub partials: Map<(Intrinsic, u32, Ty), FunctionId>,
    /// Only for the structs that have any.
    pub arithmetic: Map<StructId, OwnArithmetic>,
    /// In a generic module that uses derivatives: `dzero`, then `dadd`.
    pub supplied: Option<[Supplied; 2]>,
    /// In a generic module, by a struct's table for `IDifferentiable`: the witnesses of its fields.
    pub field_witnesses: Map<TableId, List>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WantedDerivative {
    /// It is declared, and has no body.
    pub target: FunctionId,
    pub mode: Mode,
    pub function: FunctionId,
    pub pairs: List,
}

impl Module {
    /// Whether a value of the type has a float that is not `no_diff`.
    pub fn carries_derivative(&self, ty: Ty) -> bool {
        match self.terms[ty] {
            Term::Array(element, len) => len > 0 && self.carries_derivative(element),
            Term::Struct(id, _) => {
                let mut fields = self.structs[id].fields.iter();
                fields.any(|field| field.derivative.is_some() && self.carries_derivative(field.ty))
            }
            _ => self.terms.scalar_of(ty).is_some_and(|scalar| scalar.is_float()),
        }
    }

    pub fn own_arithmetic(&self, ty: Ty) -> OwnArithmetic {
        match self.terms[ty] {
            Term::Struct(id, _) => {
                self.derivatives.arithmetic.get(&id).copied().unwrap_or_default()
            }
            _ => OwnArithmetic::default(),
        }
    }

    /// Whether the type, or one inside it, has its own `dzero` or `dadd`.
    pub fn holds_own_arithmetic(&self, ty: Ty) -> bool {
        let arithmetic = &self.derivatives.arithmetic;
        let has_own = |term| matches!(term, Term::Struct(id, _) if arithmetic.contains_key(&id));
        !arithmetic.is_empty() && self.contains(ty, &has_own)
    }

    /// Whether the simplifier must not split values of the type into their fields, because their
    /// derivatives are zeroed and added as a whole. This holds only during differentiation.
    pub fn is_differentiated_whole(&self, ty: Ty) -> bool {
        matches!(self.terms[ty], Term::Struct(id, _) if self.derivatives.arithmetic.contains_key(&id))
            && self.is_plain_data(ty)
    }
}
