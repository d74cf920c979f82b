//! Finds the arrays of resources that a `NonUniformResourceIndex` selects from.

use crate::back::legalize::trace::evaluate;
use crate::base::Set;
use crate::interface::bind::Bindings;
use crate::ir::{AnnotationOp, Function, HandleOp, Module, Op, Term};

/// It follows the annotated values forwards. What passes through a call, a variable or a construct
/// is lost from sight, so in a module with such an annotation all that comes out of those counts.
pub(crate) fn mark_non_uniform_leaves(module: &Module, bindings: &mut Bindings) {
    let is_annotation = |intrinsic| intrinsic == AnnotationOp::NonUniform.into();
    if !module.functions.values().any(|function| function.uses(is_annotation)) {
        return;
    }
    for function in module.functions.values() {
        let mut varying = Set::default();
        function.walk(Function::BODY, &mut |_, inst| {
            if !inst.op.is(AnnotationOp::NonUniform) {
                return;
            }
            varying.insert(inst.args[0]);
            // Simplification gives the users of a handle or a vector its parts, past the whole.
            if !matches!(module.terms[function.insts[inst.args[0]].ty], Term::Scalar(_)) {
                for leaf in &mut bindings.leaves {
                    leaf.is_non_uniform = true;
                }
            }
        });
        function.walk(Function::BODY, &mut |value, inst| {
            let is_out_of_sight = match inst.op {
                Op::Param(_) | Op::Call(_) | Op::Result(..) | Op::LoopParam(..) => true,
                Op::Load => {
                    let space = module.terms.address_space(function.insts[inst.args[0]].ty);
                    space.is_some_and(|space| space.is_of_one_thread())
                }
                _ => false,
            };
            if !is_out_of_sight && !inst.args.iter().any(|arg| varying.contains(arg)) {
                return;
            }
            varying.insert(value);
            if inst.op.is(HandleOp::New) {
                let known = evaluate(&module.terms, function, inst.args[0]);
                for (leaf, index) in bindings.leaves.iter_mut().zip(0..) {
                    leaf.is_non_uniform |= known.map_or(leaf.ty == inst.ty, |known| known == index);
                }
            }
        });
    }
}
