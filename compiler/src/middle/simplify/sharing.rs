//! One copy of a function for all calls that pass it the same resources: procedure cloning.
//!
//! No function of the output can take a resource or an address. So the arguments of a call are
//! split into a *pattern*, which is known while compiling, and the plain values that fill its holes.
//! The copy for a pattern takes those values, builds the arguments again, and has the function
//! inlined into it. A local variable whose address is passed is copied in, and its changes come back
//! as results.

use super::evaluator::Evaluator;
use super::memory::Root;
use super::needs::{Keep, Needs, needs_of};
use super::summary::{Base, MODERATE, Place, Summary};
use crate::base::limits;
use crate::base::{Handle, Map, Name, Set};
use crate::ir::{
    Builder, Field, Function, FunctionId, HandleOp, Intrinsic, List, Module, Op, Param, StaticOp,
    Storage, Struct, StructTag, Symbol, Term, Ty, Value,
};

/// A step of a pattern, which lists its arguments in prefix order.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    /// A value that the copy takes as a parameter.
    Hole(Ty),
    /// An instruction on the values that follow.
    Computed { op: Op, ty: Ty, operands: usize },
    /// The address of a variable that holds the value that follows.
    Variable,
}

#[derive(Default)]
pub(super) struct Copies {
    needs: Map<FunctionId, Needs>,
    known: Map<(FunctionId, Vec<Node>), Signature>,
    /// The copies that the program does not have yet, each with its original.
    pub new: Vec<(Function, FunctionId)>,
}

#[derive(Clone, Copy)]
struct Signature {
    copy: FunctionId,
    result: Ty,
}

#[derive(Default)]
struct Pattern {
    nodes: Vec<Node>,
    /// What the call passes for the holes.
    fillings: Vec<Value>,
    /// Only the constants beside an unset resource can show that nothing uses it.
    has_unset_resource: bool,
    /// Inlining may spare a dispatch on this.
    has_interface_value: bool,
}

/// A part of a local variable that the callee writes through a parameter.
struct Output {
    param: usize,
    place: Place,
    ty: Ty,
}

impl Evaluator<'_> {
    /// Calls the copy of a function that suits the arguments. `None` if it must be inlined.
    pub fn call_copy(
        &mut self,
        id: FunctionId,
        summary: &Summary,
        args: &[Value],
        ty: Ty,
    ) -> Option<Value> {
        let outputs = self.outputs(summary, args)?;
        let needs = needs_of(&mut self.tables.copies.needs, self.b.module, self.program, id);
        let keeps = needs.params.clone();
        let mut pattern = self.pattern(args, &keeps)?;
        if pattern.has_unset_resource {
            pattern = self.pattern(args, &vec![Keep::All; args.len()])?;
        }
        let is_known = |node: &Node| !matches!(node, Node::Computed { op, .. } if !matches!(op, Op::Constant(_) | Op::Construct));
        let folds = summary.is_pure()
            && pattern.nodes.iter().all(is_known)
            && pattern.fillings.iter().all(|&value| self.as_constant(value).is_some());
        if (folds || pattern.has_interface_value) && summary.size <= MODERATE {
            return None;
        }

        let Signature { copy, result } = self.copy_for(id, pattern.nodes, &outputs);
        self.shared_version +=
            u32::from(summary.writes.shared || !summary.writes.places.is_empty());
        let returned = self.append(Op::Call(copy), &pattern.fillings, result);
        for (output, index) in outputs.iter().zip(0..) {
            let mut address = args[output.param];
            for &field in output.place.fields() {
                let part = self.b.module.part_type(self.b.pointee(address), field);
                let pointer = self.b.module.terms.pointer(part, self.b.address_space(address));
                address = self.field_address(address, field, pointer);
            }
            let value = self.part(returned, index);
            self.store(address, value);
        }
        Some(if ty == Ty::VOID {
            self.void()
        } else if outputs.is_empty() {
            returned
        } else {
            self.part(returned, outputs.len() as u32)
        })
    }

    fn is_local_address(&self, value: Value) -> bool {
        matches!(self.term_of_type(value), Term::Pointer(..))
            && matches!(self.facts(value).root, Root::Cell(_) | Root::Split)
    }

    /// `None` if copying the variables in and out would change what the call does.
    fn outputs(&mut self, summary: &Summary, args: &[Value]) -> Option<Vec<Output>> {
        let mut outputs: Vec<Output> = Vec::new();
        // The places are sorted, so each comes just before those inside it.
        for &place in &summary.writes.places {
            let Base::Param(param) = place.base else { continue };
            let param = param as usize;
            let covers = |last: &Output| {
                last.param == param && place.fields().starts_with(last.place.fields())
            };
            if !self.is_local_address(args[param]) || outputs.last().is_some_and(covers) {
                continue;
            }
            let whole = self.b.pointee(args[param]);
            let ty =
                place.fields().iter().fold(whole, |ty, &field| self.b.module.part_type(ty, field));
            let contents = self.contents(ty);
            if contents.opaque || contents.elements > limits::COPIED_ARRAY_LENGTH {
                return None;
            }
            outputs.push(Output { param, place, ty });
        }
        let mut pending =
            Vec::from_iter(args.iter().copied().filter(|&arg| self.is_local_address(arg)));
        let mut cells = Set::default();
        while let Some(address) = pending.pop() {
            match self.facts(address).root {
                Root::Cell(cell) if !cells.insert(cell) && !outputs.is_empty() => return None,
                Root::Split => pending.extend(&self.b.inst(address).args),
                _ => {}
            }
        }
        Some(outputs)
    }

    fn pattern(&mut self, args: &[Value], keeps: &[Keep]) -> Option<Pattern> {
        let mut pattern = Pattern::default();
        for (&arg, &keep) in args.iter().zip(keeps) {
            let mut value = arg;
            if self.is_local_address(arg) {
                pattern.nodes.push(Node::Variable);
                value = self.load(arg, self.b.pointee(arg));
            }
            self.describe(&mut pattern, value, keep)?;
        }
        self.spend(pattern.nodes.len() / 4);
        if pattern.fillings.len() <= limits::SHARED_PARAMETERS { Some(pattern) } else { None }
    }

    /// Adds a value to the pattern. `None` if a copy can neither take it nor build it again.
    fn describe(&mut self, pattern: &mut Pattern, value: Value, keep: Keep) -> Option<()> {
        let (ty, term) = (self.b.ty(value), self.term_of_type(value));
        let (contents, inst) = (self.contents(ty), self.b.inst(value).clone());
        if pattern.nodes.len() > limits::SHARED_PATTERN_NODES
            || self.b.module.has_tag(ty, StructTag::RayQuery)
        {
            return None;
        }
        let must_rebuild = contents.opaque || matches!(term, Term::Pointer(..));
        let for_operands = match inst.op {
            Op::Constant(_) => {
                pattern.has_unset_resource |= contents.opaque && term != Term::String;
                let is_float = contents.float && !matches!(term, Term::Struct(..));
                let is_kept = must_rebuild
                    || contents.array
                    || ty == Ty::VOID
                    || keep == Keep::All
                    || keep == Keep::Modes && !is_float;
                if is_kept { Some(keep) } else { None }
            }
            Op::Intrinsic(Intrinsic::Handle(HandleOp::New)) => {
                self.as_constant(inst.args[0])?;
                Some(Keep::All)
            }
            Op::Intrinsic(Intrinsic::Static(StaticOp::Unavailable)) => Some(Keep::All),
            Op::Load if !must_rebuild && self.is_fixed_place(inst.args[0]) => Some(Keep::All),
            Op::Global(id, _)
                if let Storage::Private | Storage::Workgroup =
                    self.b.module.globals[id].storage =>
            {
                Some(keep)
            }
            Op::Construct
            | Op::Splat
            | Op::Select
            | Op::Element
            | Op::Contents
            | Op::FieldAddress(_)
            | Op::ElementAddress
                if must_rebuild =>
            {
                Some(keep)
            }
            _ if must_rebuild => return None,
            Op::Construct
                if matches!(term, Term::Struct(..))
                    && (keep != Keep::Nothing || self.holds_unavailable(value)) =>
            {
                pattern.has_interface_value |= contents.interface_value;
                Some(keep)
            }
            _ => None,
        };
        let Some(keep) = for_operands else {
            pattern.has_interface_value |= contents.interface_value;
            pattern.nodes.push(Node::Hole(ty));
            pattern.fillings.push(value);
            return if contents.elements <= limits::COPIED_ARRAY_LENGTH { Some(()) } else { None };
        };
        pattern.has_interface_value |= contents.interface_value && contents.opaque;
        pattern.nodes.push(Node::Computed { op: inst.op, ty, operands: inst.args.len() });
        inst.args.iter().try_for_each(|&operand| self.describe(pattern, operand, keep))
    }

    /// Whether the address is that of uniform data, which a copy had better read for itself.
    fn is_fixed_place(&self, address: Value) -> bool {
        let inst = self.b.inst(address);
        match inst.op {
            Op::Contents => self.facts(address).root == Root::ReadOnly,
            Op::FieldAddress(_) => self.is_fixed_place(inst.args[0]),
            // Only an array that holds resources is taken apart, and then by constants.
            Op::ElementAddress => {
                self.as_constant(inst.args[1]).is_some()
                    && self.b.module.holds_resource(self.b.pointee(inst.args[0]))
                    && self.is_fixed_place(inst.args[0])
            }
            _ => false,
        }
    }

    /// Such a field is an error only if it is used, and passing it would be a use.
    fn holds_unavailable(&self, value: Value) -> bool {
        let mut parts = self.b.inst(value).args.iter();
        parts.any(|&part| self.b.inst(part).op.is(StaticOp::Unavailable))
    }

    fn copy_for(&mut self, id: FunctionId, nodes: Vec<Node>, outputs: &[Output]) -> Signature {
        let (copies, key) = (&mut self.tables.copies, (id, nodes));
        if let Some(&known) = copies.known.get(&key) {
            return known;
        }
        let original = &self.program.bodies[id];
        let mut result = original.result;
        if !outputs.is_empty() {
            let names = [
                format!("{}_outputs", &self.session.names[original.symbol.name]).as_str(),
                "result",
            ]
            .map(|name| self.session.names.intern(name));
            result = declare_outputs(self.b.module, original, outputs, names);
        }
        let mut builder =
            Builder::new(self.b.module, Function::new(original.symbol, Vec::new(), result));
        builder.span = self.b.span;
        let mut nodes = key.1.iter();
        let args = Vec::from_iter(
            original.params.iter().map(|param| rebuild(&mut builder, &mut nodes, param.name)),
        );
        let mut returned = builder.call(id, &args);
        if !outputs.is_empty() {
            let mut parts = Vec::new();
            for output in outputs {
                let address =
                    output.place.fields().iter().fold(args[output.param], |address, &field| {
                        builder.field_address(address, field)
                    });
                parts.push(builder.load(address));
            }
            if original.result != Ty::VOID {
                parts.push(returned);
            }
            returned = builder.construct(result, &parts);
        }
        builder.return_value(returned);
        let signature = Signature {
            copy: FunctionId::new(self.program.bodies.len() + copies.new.len()),
            result,
        };
        copies.new.push((builder.function, id));
        copies.known.insert(key, signature);
        signature
    }
}

/// A struct of what the function writes through its parameters, and then of its result.
fn declare_outputs(
    module: &mut Module,
    function: &Function,
    outputs: &[Output],
    [name, result]: [Name; 2],
) -> Ty {
    let span = function.symbol.span;
    let mut fields = Vec::from_iter(
        outputs
            .iter()
            .map(|output| Field::new(function.params[output.param].name, span, output.ty)),
    );
    if function.result != Ty::VOID {
        fields.push(Field::new(result, span, function.result));
    }
    let id =
        module.structs.push(Struct { fields, ..Struct::new(Symbol { name, mangled: name, span }) });
    module.terms.intern(Term::Struct(id, List::EMPTY))
}

/// Builds the next value of a pattern, and adds a parameter with this name for each hole in it.
fn rebuild(builder: &mut Builder, nodes: &mut std::slice::Iter<Node>, name: Name) -> Value {
    match nodes.next().expect("the pattern has a value for each parameter") {
        &Node::Hole(ty) => {
            builder.function.params.push(Param::new(name, ty));
            builder.param(builder.function.params.len() - 1)
        }
        Node::Computed { op, ty, operands } => {
            let operands = Vec::from_iter((0..*operands).map(|_| rebuild(builder, nodes, name)));
            builder.emit(op.clone(), &operands, *ty)
        }
        Node::Variable => {
            let value = rebuild(builder, nodes, name);
            builder.spill(value)
        }
    }
}
