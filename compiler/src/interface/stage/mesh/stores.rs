//! Moves the stores to a mesh shader's output parameters to the arrays of its ports.

use super::Output;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::{BinaryOp, Scalar, Set};
use crate::interface::stage::system_value::invert_y;
use crate::ir::{
    Builder, BuiltIn, Function, FunctionId, GlobalId, Module, Op, Port, Rewritten, Storage, Term,
    Ty, Value, rewrite,
};

pub(super) fn move_to_ports(
    session: &mut Session,
    module: &mut Module,
    function: FunctionId,
    outputs: &[Output],
) {
    let read_back = outputs_read_back(&module.functions[function]);
    rewrite(module, function, |builder, value| {
        let inst = builder.inst(value);
        let address = match inst.op {
            Op::Global(..) => value,
            _ if let Some(&first) = inst.args.first() => first,
            _ => return Rewritten::Keep,
        };
        let root = builder.function.base_of(address);
        let Op::Global(id, _) = builder.inst(root).op else { return Rewritten::Keep };
        let Some(output) = outputs.iter().find(|output| output.stand_in == id) else {
            return Rewritten::Keep;
        };
        let is_kept = read_back.contains(&id);
        match inst.op {
            Op::Load if is_kept => {}
            Op::Global(..) | Op::FieldAddress(_) | Op::ElementAddress => {}
            Op::Store => {
                let (steps, value) = (steps_to(builder, address), inst.args[1]);
                let (ty, inverts_y) = (builder.pointee(root), session.options.invert_y);
                let start = Cursor { output, inverts_y, ty, element: None, route: Vec::new() };
                start.store(builder, &steps, value);
            }
            _ => {
                let message = "a mesh shader cannot read its outputs; keep the value in a variable";
                session.report_once(Code::InvalidVarying, inst.span, message.to_owned());
                return Rewritten::Replace(builder.zero(inst.ty));
            }
        }
        if is_kept { Rewritten::Keep } else { Rewritten::Remove }
    });
}

/// The globals that are read at a place that was stored to, as a callee may do with an `out`
/// parameter. A stand-in among them stays, as a copy in group memory.
fn outputs_read_back(function: &Function) -> Set<GlobalId> {
    let (mut stored, mut found) = (Vec::new(), Set::default());
    function.walk(Function::BODY, &mut |_, inst| {
        let (Op::Load | Op::Store) = inst.op else { return };
        let address = inst.args[0];
        let Op::Global(id, _) = function.insts[function.base_of(address)].op else { return };
        if inst.op == Op::Store {
            stored.push(address);
        } else if stored.iter().any(|&whole| lies_in(function, address, whole)) {
            found.insert(id);
        }
    });
    found
}

/// Whether an address is another, or leads into it.
fn lies_in(function: &Function, part: Value, whole: Value) -> bool {
    let inst = &function.insts[part];
    is_same(function, part, whole)
        || (matches!(inst.op, Op::FieldAddress(_) | Op::ElementAddress)
            && lies_in(function, inst.args[0], whole))
}

fn is_same(function: &Function, first: Value, second: Value) -> bool {
    let [a, b] = [first, second].map(|value| &function.insts[value]);
    let is_step = matches!(a.op, Op::Global(..) | Op::FieldAddress(_) | Op::ElementAddress);
    first == second
        || (a.op == b.op
            && (is_step || function.constant(first).is_some())
            && a.args.iter().zip(b.args.iter()).all(|(&a, &b)| is_same(function, a, b)))
}

#[derive(Clone, Copy)]
enum Step {
    Known(u32),
    Dynamic(Value),
}

fn steps_to(builder: &Builder, address: Value) -> Vec<Step> {
    let inst = builder.inst(address);
    let step = match inst.op {
        Op::FieldAddress(index) => Step::Known(index),
        Op::ElementAddress => {
            let known = builder.function.constant(inst.args[1]);
            let known = known.and_then(|index| builder.module.terms.as_integer(index));
            known.map_or(Step::Dynamic(inst.args[1]), |index| Step::Known(index as u32))
        }
        _ => return Vec::new(),
    };
    [steps_to(builder, inst.args[0]), vec![step]].concat()
}

/// A place in an output parameter.
#[derive(Clone)]
struct Cursor<'a> {
    output: &'a Output,
    inverts_y: bool,
    ty: Ty,
    /// The index of the vertex or primitive, once the place is inside one.
    element: Option<Value>,
    route: Vec<u32>,
}

impl Cursor<'_> {
    /// Stores the value where the steps lead from here.
    fn store(&self, builder: &mut Builder, steps: &[Step], value: Value) {
        let port = self.output.ports.iter().find(|(route, _)| *route == self.route);
        if let (Some(element), Some(&(_, port))) = (self.element, port) {
            let is_position = builder.module.globals[port].storage
                == Storage::Output(Port::BuiltIn(BuiltIn::Position));
            let port = builder.global(port);
            let (mut address, mut chosen) = (builder.element_address(port, element), None);
            if let ([lane], Term::Vector(..)) =
                (steps, builder.module.terms[builder.pointee(address)])
            {
                let lane = index_of(builder, *lane);
                (address, chosen) = (builder.element_address(address, lane), Some(lane));
            }
            let mut value = builder.resize(value, builder.pointee(address));
            if is_position && self.inverts_y {
                value = invert_y(builder, value, chosen);
            }
            return builder.store(address, value);
        }
        // What has no parts and no port is dropped.
        let count = builder.module.part_count(self.ty).unwrap_or(0);
        match *steps {
            [] => {
                for index in 0..count {
                    let part = builder.part(value, index);
                    self.enter(builder, Step::Known(index)).store(builder, &[], part);
                }
            }
            [Step::Dynamic(chosen), ref rest @ ..] if self.element.is_some() => {
                let chosen = builder.convert(chosen, Scalar::U32);
                for index in 0..count {
                    let (part, index) =
                        (self.enter(builder, Step::Known(index)), builder.uint(index));
                    let is_chosen = builder.binary(BinaryOp::Equal, chosen, index);
                    builder.if_else(is_chosen, |builder| part.store(builder, rest, value), |_| {});
                }
            }
            [step, ref rest @ ..] => self.enter(builder, step).store(builder, rest, value),
        }
    }

    fn enter(&self, builder: &mut Builder, step: Step) -> Self {
        let mut inner = self.clone();
        let index = if let Step::Known(index) = step { index } else { 0 };
        inner.ty = builder.module.part_type(self.ty, index);
        match (self.element, builder.module.terms[self.ty]) {
            (Some(_), _) => inner.route.push(index),
            (None, Term::Array(..)) => inner.element = Some(index_of(builder, step)),
            // The library's struct around the array.
            (None, _) => {}
        }
        inner
    }
}

fn index_of(builder: &mut Builder, step: Step) -> Value {
    match step {
        Step::Known(index) => builder.uint(index),
        Step::Dynamic(index) => index,
    }
}
