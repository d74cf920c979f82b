//! Whether what describes derivatives fits the functions. Only a binary module can bring a misfit.

use super::signature::Signature;
use crate::ir::{Derivatives, Function, FunctionId, List, Mode, Module, Ty};

pub(super) fn is_consistent(module: &mut Module, derivatives: &Derivatives) -> bool {
    derivatives.wanted.iter().all(|it| pairs_fit(module, it.function, it.pairs))
        && derivatives.differentiable.iter().all(|(&function, info)| {
            let is_alike = |other| has_signature(module, other, &module.functions[function]);
            pairs_fit(module, function, info.pairs) && info.substitute.is_none_or(is_alike)
        })
}

pub(super) fn has_signature(module: &Module, function: FunctionId, expected: &Function) -> bool {
    let function = &module.functions[function];
    let types = |function: &Function| function.params.iter().map(|it| it.ty).collect::<Vec<_>>();
    function.result == expected.result && types(function) == types(expected)
}

/// Whether `custom` can be called as the derivative of `function`.
pub(super) fn is_derivative(
    module: &mut Module,
    custom: FunctionId,
    (function, signature): (FunctionId, &Signature),
    mode: Mode,
) -> bool {
    let expected = signature.derivative(module, function, mode);
    has_signature(module, custom, &expected)
}

fn pairs_fit(module: &Module, function: FunctionId, pairs: List) -> bool {
    let Signature { slots } = Signature::of(module, function, pairs);
    let flows_fit = slots[..slots.len() - 1].iter().all(|it| it.is_address || !it.is_output);
    flows_fit
        && slots.iter().all(|it| it.pair.is_none_or(|pair| is_pair_of(module, pair.ty, it.ty)))
}

/// Or a pack of pairs, for a pack.
fn is_pair_of(module: &Module, pair: Ty, primal: Ty) -> bool {
    match module.fields(pair) {
        [] => false,
        [first, rest @ ..] if first.ty == primal => rest.len() == 1,
        pairs => {
            let primals = module.fields(primal);
            pairs.len() == primals.len()
                && pairs.iter().zip(primals).all(|it| is_pair_of(module, it.0.ty, it.1.ty))
        }
    }
}
