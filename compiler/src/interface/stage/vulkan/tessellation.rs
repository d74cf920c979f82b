//! Hull shaders. Each thread gives one control point. Then the first runs the patch function.

use super::{Parameters, Purpose, add_outputs};
use crate::base::BinaryOp;
use crate::base::diagnostic::Code;
use crate::interface::stage::flatten::Flattener;
use crate::interface::stage::system_value::Direction;
use crate::interface::stage::wrap::Wrapper;
use crate::ir::{
    Barrier, BuiltIn, EntryPoint, Function, Module, Op, Stage, Ty, Value, VulkanBuiltIn,
};

/// Takes the patch functions from among the entry points, and gives that of each one that stays.
pub(in crate::interface::stage) fn take_patch_functions(
    module: &mut Module,
) -> Vec<Option<EntryPoint>> {
    let mut functions: Vec<Option<EntryPoint>> = Vec::new();
    for entry in std::mem::take(&mut module.entry_points) {
        match functions.last_mut() {
            Some(last) if entry.modes.is_patch_function => *last = Some(entry),
            _ => {
                module.entry_points.push(entry);
                functions.push(None);
            }
        }
    }
    functions
}

impl Wrapper<'_> {
    /// The inputs have been read into `places`.
    pub(super) fn finish_hull(
        &mut self,
        own: &Parameters,
        places: &[Value],
        function: Option<&EntryPoint>,
    ) {
        let source = self.source;
        let (Some(function), Some(count)) = (function, source.modes.control_points) else {
            let message = "a hull shader needs `[outputcontrolpoints]` and `[patchconstantfunc]`";
            self.session.report(Code::InvalidEntryPoint, source.span, message);
            return;
        };
        let of_patch = self.classify(function);
        // The roots of the patch function follow the hull shader's parameters and its result.
        let first_root = places.len() + 1;
        let mut flattener =
            Flattener::new(self.session, self.builder.module, Stage::Hull, Direction::Out);
        add_outputs(&mut flattener, source, own, 0);
        add_outputs(&mut flattener, function, &of_patch, first_root);
        let pieces = flattener.finish();
        let wires = self.wire(pieces, Direction::Out, &|root| (root < first_root).then_some(count));
        let (points, mut constants): (Vec<_>, Vec<_>) =
            wires.into_iter().partition(|wire| wire.root < first_root);
        for wire in &mut constants {
            wire.root -= first_root;
        }

        let thread = self.shared_input(BuiltIn::Vulkan(VulkanBuiltIn::Invocation));
        let point = self.call(source, places);
        self.send_all(&points, places, point, Some(thread));
        if of_patch.purposes.iter().any(|purpose| matches!(purpose, Purpose::GivenPoints(_))) {
            self.builder.intrinsic(Barrier::Group, &[], Ty::VOID);
        }

        let zero = self.builder.uint(0);
        let is_first = self.builder.binary(BinaryOp::Equal, thread, zero);
        let (then, otherwise) = (self.builder.new_region(), self.builder.new_region());
        self.builder.emit(Op::If(then, otherwise), &[is_first], Ty::VOID);
        self.builder.region = then;
        let mut patch_places = self.places(function, &of_patch);
        let inputs = self.flatten_inputs(function, &of_patch, &[]);
        for wire in self.wire(inputs, Direction::In, &|_| None) {
            self.receive(&wire, patch_places[wire.root], None);
        }
        for (index, param) in function.params.iter().enumerate() {
            let ty = of_patch.types[index];
            let problem = match of_patch.purposes[index] {
                Purpose::Vertices(..) => match own.types.iter().position(|&taken| taken == ty) {
                    Some(same) => {
                        patch_places[index] = places[same];
                        continue;
                    }
                    None => "the hull shader must take this `InputPatch` too",
                },
                Purpose::GivenPoints(len) => {
                    let array = self.builder.module.part_type(ty, 0);
                    if len == count
                        && self.builder.module.part_type(array, 0) == self.builder.ty(point)
                    {
                        for wire in points.iter().filter(|wire| wire.root == places.len()) {
                            self.receive_all(wire, patch_places[index], Some(count));
                        }
                        continue;
                    }
                    "this `OutputPatch` must have the hull shader's result and its `[outputcontrolpoints]`"
                }
                _ => continue,
            };
            self.session.report(Code::InvalidVarying, param.span, problem);
        }
        let returned = self.call(function, &patch_places);
        self.send_all(&constants, &patch_places, returned, None);
        self.builder.region = Function::BODY;
    }
}
