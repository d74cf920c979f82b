//! Whether what describes derivatives fits the functions that it is about.

use super::{Checked, require};
use crate::ir::{Flow, FunctionId, List, Module, Ty};

pub(super) fn check_derivatives(module: &Module) -> Checked {
    let derivatives = &module.derivatives;
    for own in derivatives.arithmetic.values() {
        let fits = own.dzero.is_none_or(|dzero| takes_its_result_type(module, dzero, 0))
            && own.dadd.is_none_or(|dadd| takes_its_result_type(module, dadd, 2));
        require(fits, "`dzero` or `dadd` has the wrong signature")?;
    }
    // Nothing reads the rest unless a derivative is wanted.
    if derivatives.wanted.is_empty() {
        return Ok(());
    }
    const MISFIT: &str = "a derivative does not fit its function";
    for wanted in &derivatives.wanted {
        require(pairs_fit(module, wanted.function, wanted.pairs), MISFIT)?;
    }
    for (&id, description) in derivatives.differentiable.iter() {
        require(pairs_fit(module, id, description.pairs), MISFIT)?;
        if let Some(substitute) = description.substitute {
            require(module.functions[substitute].has_signature_of(&module.functions[id]), MISFIT)?;
        }
    }
    Ok(())
}

fn takes_its_result_type(module: &Module, id: FunctionId, count: usize) -> bool {
    let function = &module.functions[id];
    function.params.len() == count
        && function.params.iter().all(|param| param.ty == function.result)
}

/// `pairs` is as in [`Differentiable`](crate::ir::Differentiable).
fn pairs_fit(module: &Module, id: FunctionId, pairs: List) -> bool {
    let function = &module.functions[id];
    let mut primals = Vec::new();
    for param in &function.params {
        let pointee = module.terms.pointee(param.ty);
        if pointee.is_none() && matches!(param.flow, Flow::Out | Flow::InOut) {
            return false;
        }
        primals.push(pointee.unwrap_or(param.ty));
    }
    primals.push(function.result);
    let mut slots = module.terms[pairs].iter().zip(primals);
    slots.all(|(&pair, primal)| module.fields(pair).is_empty() || is_pair_of(module, pair, primal))
}

/// Whether `pair` is the `DifferentialPair` of `primal`, or for a pack, a pack of such pairs.
fn is_pair_of(module: &Module, pair: Ty, primal: Ty) -> bool {
    match module.fields(pair) {
        [] => false,
        [first, rest @ ..] if first.ty == primal => rest.len() == 1,
        pairs => {
            let primals = module.fields(primal);
            pairs.len() == primals.len()
                && pairs
                    .iter()
                    .zip(primals)
                    .all(|(pair, primal)| is_pair_of(module, pair.ty, primal.ty))
        }
    }
}
