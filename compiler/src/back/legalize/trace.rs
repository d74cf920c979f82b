//! Finds out which resources a handle can name.

use crate::base::{BinaryOp, Set};
use crate::interface::bind::Bindings;
use crate::ir::{
    BufferOp, ExperimentalOp, Function, HandleOp, Inst, Intrinsic, Module, Op, RayOp, Term, Terms,
    Value, VulkanOp,
};

/// Simplification has inlined whatever passes handles between functions.
pub(super) struct Tracer<'a> {
    module: &'a Module,
    pub function: &'a Function,
    bindings: &'a Bindings,
    /// The leaves whose handles go where this does not follow: into variables, aggregates and the
    /// results of constructs.
    escaped: Set<u32>,
}

/// How many of the first arguments are handles that the instruction accesses.
pub(super) fn accessed_handles(function: &Function, inst: &Inst) -> usize {
    match inst.op {
        Op::Contents
        | Op::Intrinsic(
            Intrinsic::Buffer(BufferOp::Stride) | Intrinsic::Experimental(ExperimentalOp::Trace),
        ) => 1,
        // A scene that is given by its address has no binding.
        Op::Intrinsic(Intrinsic::Ray(RayOp::Start | RayOp::Initialize)) => {
            usize::from(!function.insts[inst.args[0]].op.is(VulkanOp::SceneAt))
        }
        Op::Intrinsic(Intrinsic::Texture(op)) => op.handle_count(),
        _ => 0,
    }
}

impl<'a> Tracer<'a> {
    pub fn new(
        module: &'a Module,
        function: &'a Function,
        bindings: &'a Bindings,
        values: &[Value],
    ) -> Self {
        let mut escaped = Set::default();
        for &value in values {
            let Inst { op, args, .. } = &function.insts[value];
            if !matches!(op, Op::Store | Op::Construct | Op::Splat | Op::Select | Op::Loop(..))
                && !op.is_terminator()
            {
                continue;
            }
            for &arg in args {
                let handle = &function.insts[arg];
                let Op::Intrinsic(Intrinsic::Handle(HandleOp::New)) = handle.op else { continue };
                match evaluate(&module.terms, function, handle.args[0]) {
                    Some(leaf) => escaped.extend([leaf]),
                    None => escaped.extend(
                        (0..)
                            .zip(&bindings.leaves)
                            .filter(|(_, leaf)| leaf.ty == handle.ty)
                            .map(|(index, _)| index),
                    ),
                }
            }
        }
        Self { module, function, bindings, escaped }
    }

    /// Ascending; none if the handle was never set.
    pub fn leaves(&self, handle: Value) -> Vec<u32> {
        let inst = &self.function.insts[handle];
        let mut leaves = match inst.op {
            Op::Intrinsic(Intrinsic::Handle(HandleOp::New)) => self.numbers(inst.args[0]),
            Op::Select => [1, 2].map(|index| self.leaves(inst.args[index])).concat(),
            Op::Constant(_) => Vec::new(),
            _ => {
                let mut ty = inst.ty;
                // An unbounded array has the handle of its first resource.
                loop {
                    let mut fields = self.module.fields(ty).iter().map(|field| field.ty);
                    ty = match (
                        self.module.terms[ty],
                        fields.find(|&field_type| self.module.holds_resource(field_type)),
                    ) {
                        (Term::Array(inner, _) | Term::RuntimeArray(inner), _)
                        | (_, Some(inner)) => inner,
                        _ => break,
                    };
                }
                let is_alike = |leaf: &u32| self.bindings.leaves[*leaf as usize].ty == ty;
                self.escaped.iter().copied().filter(is_alike).collect()
            }
        };
        leaves.sort();
        leaves.dedup();
        leaves
    }

    fn numbers(&self, leaf: Value) -> Vec<u32> {
        let inst = &self.function.insts[leaf];
        match inst.op {
            Op::Intrinsic(Intrinsic::Handle(HandleOp::Leaf)) => self.leaves(inst.args[0]),
            Op::Binary(BinaryOp::Add) => {
                let [left, right] = [0, 1].map(|index| self.numbers(inst.args[index]));
                left.iter().flat_map(|left| right.iter().map(move |right| left + right)).collect()
            }
            _ => evaluate(&self.module.terms, self.function, leaf).into_iter().collect(),
        }
    }
}

/// The value of a leaf or an element of a handle, if it is known.
pub(super) fn evaluate(terms: &Terms, function: &Function, value: Value) -> Option<u32> {
    let inst = &function.insts[value];
    let arg = |index: usize| evaluate(terms, function, inst.args[index]);
    let of_handle = |index: usize| {
        let handle = &function.insts[inst.args[0]];
        let is_direct = handle.op.is(HandleOp::New);
        if is_direct { evaluate(terms, function, handle.args[index]) } else { None }
    };
    match inst.op {
        Op::Constant(constant) => terms.as_integer(constant).map(|number| number as u32),
        Op::Binary(BinaryOp::Add) => Some(arg(0)?.wrapping_add(arg(1)?)),
        Op::Binary(BinaryOp::Multiply) => Some(arg(0)?.wrapping_mul(arg(1)?)),
        Op::Intrinsic(Intrinsic::Handle(HandleOp::Leaf)) => of_handle(0),
        Op::Intrinsic(Intrinsic::Handle(HandleOp::Element)) => of_handle(1),
        _ => None,
    }
}
