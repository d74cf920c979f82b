//! Copies the body of a generic function for one instance.

use std::mem;

use super::dispatch::Operation;
use super::existential::TAG;
use super::request::Site;
use super::substitute::Scope;
use super::{Instance, Specializer};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::{Handle, Map, Name, Scalar, Set};
use crate::ir::{
    BufferOp, CastOp, Function, GenericOp, Intrinsic, List, Op, Operands, RegionId, ShortList,
    StaticOp, Switch, Symbolic, Term, Ty, Unrolling, Value, convert_number,
};

pub(super) struct Frame<'a> {
    source: &'a Function,
    scope: Scope,
    /// By the source's value.
    values: Vec<Value>,
    /// The closed function term in each value or variable of the source that has one.
    callees: Map<Value, Ty>,
    /// The variable that holds the tag of each slot.
    pub tags: Map<u32, Value>,
    /// The new constructs that an exit leaves.
    exited: Set<Value>,
}

impl Frame<'_> {
    #[inline(always)]
    fn value(&self, source: Value) -> Value {
        self.values.as_slice()[source.index()]
    }

    fn values(&self, source: &[Value]) -> Operands {
        let mut values = Operands::new(source);
        for value in &mut values {
            *value = self.value(*value);
        }
        values
    }
}

impl Specializer<'_> {
    pub(super) fn build_instance(&mut self, instance: &Instance) {
        let source = &self.bodies[instance.source];
        let mut frame = Frame {
            source,
            scope: self.scope(instance.args),
            values: vec![Value(u32::MAX); source.insts.len()],
            callees: Map::default(),
            tags: Map::default(),
            exited: Set::default(),
        };
        self.site = Site { request: Some(instance.request), span: source.symbol.span };
        self.define(instance.target, |this| {
            this.b.function.insts.reserve(source.insts.len() + source.insts.len() / 4);
            this.copy_region(&mut frame, Function::BODY);
        });
    }

    /// Gives whether control can reach the end. Nothing after a point that it cannot pass is
    /// copied, so that `if (N == 0) return;` ends a recursion.
    fn copy_region(&mut self, frame: &mut Frame, region: RegionId) -> bool {
        for &value in &frame.source.regions[region] {
            if !self.copy(frame, value) || self.stopped {
                if !frame.source.insts[value].op.is_terminator() {
                    self.b.emit(Op::Unreachable, &[], Ty::VOID);
                }
                return false;
            }
        }
        true
    }

    fn copy_into(&mut self, frame: &mut Frame, source: RegionId, target: RegionId) -> bool {
        let outer = mem::replace(&mut self.b.region, target);
        let goes_on = self.copy_region(frame, source);
        self.b.region = outer;
        goes_on
    }

    fn copy(&mut self, frame: &mut Frame, value: Value) -> bool {
        let inst = &frame.source.insts[value];
        self.site.span = inst.span;
        self.b.span = inst.span;
        if let Op::If(..) | Op::Switch(_) | Op::Loop(..) | Op::Block(_) = inst.op {
            return self.copy_construct(frame, value);
        }
        let closed = self.substitute(inst.ty, &frame.scope);
        let ty = self.concretize(closed);
        let mut args = frame.values(&inst.args);
        let op = match inst.op {
            Op::Exit(label) => {
                frame.exited.insert(frame.value(label));
                Op::Exit(frame.value(label))
            }
            Op::Continue(label) => Op::Continue(frame.value(label)),
            Op::Result(label, index) => Op::Result(frame.value(label), index),
            Op::LoopParam(label, index) => Op::LoopParam(frame.value(label), index),
            Op::Return if self.b.function.result == Ty::VOID => {
                args = Operands::Empty;
                Op::Return
            }
            _ => {
                frame.values[value.index()] = self.copy_operation(frame, value, args, closed, ty);
                return !inst.op.is_terminator();
            }
        };
        frame.values[value.index()] = self.b.emit(op, &args, ty);
        !inst.op.is_terminator()
    }

    fn copy_construct(&mut self, frame: &mut Frame, value: Value) -> bool {
        let inst = &frame.source.insts[value];
        let args = frame.values(&inst.args);
        let mut sources = inst.op.regions();
        let op = match &inst.op {
            Op::If(then, otherwise) => match self.evaluate(args[0], limits::CONDITION_DEPTH) {
                Some(condition) => {
                    sources = ShortList::One([if condition != 0 { *then } else { *otherwise }]);
                    Op::Block(self.b.new_region())
                }
                None => Op::If(self.b.new_region(), self.b.new_region()),
            },
            Op::Switch(switch) => Op::Switch(self.copy_switch(frame, switch, self.b.ty(args[0]))),
            Op::Loop(_, Unrolling::Bounded(count)) => {
                let count = self.resolve(*count, &frame.scope);
                Op::Loop(self.b.new_region(), Unrolling::Bounded(count))
            }
            Op::Loop(_, unrolling) => Op::Loop(self.b.new_region(), *unrolling),
            _ => Op::Block(self.b.new_region()),
        };
        let targets = op.regions();
        let args = if let Op::Block(_) = op { Operands::Empty } else { args };
        let label = self.b.emit(op, &args, Ty::VOID);
        frame.values[value.index()] = label;
        let mut goes_on = false;
        for (source, target) in sources.into_iter().zip(targets) {
            goes_on |= self.copy_into(frame, source, target);
        }
        goes_on && !matches!(inst.op, Op::Loop(..)) || frame.exited.contains(&label)
    }

    fn copy_switch(&mut self, frame: &Frame, source: &Switch, selector: Ty) -> Box<Switch> {
        let mut switch = Box::new(source.clone());
        let mut seen = Set::default();
        for case in &mut switch.cases {
            case.body = self.b.new_region();
            for value in &mut case.values {
                let closed = self.substitute(*value, &frame.scope);
                *value = self.concretize_constant(closed, selector);
                if !seen.insert(*value) {
                    let message = format!("this switch has two cases for {}", self.show(closed));
                    self.error(Code::InvalidSwitch, message);
                }
            }
        }
        switch.default = self.b.new_region();
        switch
    }

    /// The bits of a scalar that was just built from constants.
    fn evaluate(&self, value: Value, depth: u32) -> Option<u64> {
        let inst = self.b.inst(value);
        let terms = &self.b.module.terms;
        let operand = |index: usize| {
            let Term::Scalar(scalar) = terms[self.b.ty(inst.args[index])] else { return None };
            Some((scalar, self.evaluate(inst.args[index], depth.checked_sub(1)?)?))
        };
        match inst.op {
            Op::Constant(constant) => match terms[constant] {
                Term::Number(_, bits) => Some(bits),
                _ => None,
            },
            Op::Unary(op) => operand(0).map(|(scalar, bits)| op.on_number(scalar, bits)),
            Op::Binary(op) => {
                let (scalar, left) = operand(0)?;
                op.on_numbers(scalar, left, operand(1)?.1)
            }
            Op::Convert => {
                let (from, bits) = operand(0)?;
                Some(convert_number(from, bits, terms.scalar_of(inst.ty)?))
            }
            _ => None,
        }
    }

    /// `closed` and `ty` are the result's type.
    fn copy_operation(
        &mut self,
        frame: &mut Frame,
        value: Value,
        mut args: Operands,
        closed: Ty,
        ty: Ty,
    ) -> Value {
        let inst = &frame.source.insts[value];
        let mut source_args = &*inst.args;
        let op = match inst.op {
            Op::Open { slot } => return self.open(frame, slot, args[0], closed),
            Op::Expand { over, body } => return self.expand(frame, over, body, ty),
            Op::Each => return self.copy_each(frame, inst.args[0], ty),
            Op::Concat | Op::Pick(_)
                if args.iter().any(|&pack| !self.is_struct(self.b.ty(pack))) =>
            {
                if !self.failed {
                    self.inconsistent("what is no pack is joined");
                }
                return self.b.zero(ty);
            }
            Op::Pick(part) => {
                let all = self.b.parts(args[0]);
                return match part.of(&all) {
                    parts if part.is_pack() => self.b.construct(ty, parts),
                    parts => parts.first().copied().unwrap_or_else(|| self.b.zero(ty)),
                };
            }
            Op::Concat => {
                let parts: Vec<Value> = args.iter().flat_map(|&pack| self.b.parts(pack)).collect();
                return self.b.construct(ty, &parts);
            }
            Op::Constant(term) => Op::Constant(self.substitute(term, &frame.scope)),
            Op::Wrap(witness) => Op::Wrap(self.substitute(witness, &frame.scope)),
            Op::Global(id, list) => Op::Global(id, self.substitute_list(list, &frame.scope)),
            Op::GenericCall(_) | Op::Call(_) | Op::CallValue => {
                let callee = match inst.op {
                    Op::GenericCall(callee) => self.substitute(callee, &frame.scope),
                    Op::Call(id) => {
                        self.generic.terms.symbolic(Symbolic::Function(id, List::EMPTY))
                    }
                    _ => {
                        args = Operands::new(&args[1..]);
                        source_args = &source_args[1..];
                        self.function_in(frame, inst.args[0])
                    }
                };
                Op::GenericCall(self.with_function_args(frame, callee, source_args))
            }
            ref op => op.clone(),
        };
        if self.is_function_type(closed) || !frame.callees.is_empty() {
            self.track_function(frame, value, &op);
        }
        if op.is(StaticOp::Assert) {
            let requesters = self.requesters();
            args.push(self.b.integer(Scalar::U32, self.session.requesters.len() as _));
            self.session.requesters.push(requesters);
        }
        let is_on_bytes = matches!(
            op,
            Op::Intrinsic(
                Intrinsic::Buffer(BufferOp::ByteLoad | BufferOp::ByteStore)
                    | Intrinsic::Cast(CastOp::Reinterpret)
                    | Intrinsic::Generic(GenericOp::DynamicObject)
            )
        );
        let is_simple = !is_on_bytes && !matches!(op, Op::Wrap(_));
        if is_simple && frame.tags.is_empty() {
            return self.perform(op, args, ty);
        }
        let mut params = Vec::with_capacity(args.len());
        for &arg in source_args {
            params.push(self.substitute(frame.source.insts[arg].ty, &frame.scope));
        }
        let operation = Operation { op, params, result: closed };
        if is_on_bytes {
            return self.perform_on_bytes(frame, operation, args);
        }
        self.perform_or_dispatch(frame, operation, args)
    }

    /// Emits an operation whose terms are closed, and known at compile time.
    pub(super) fn perform(&mut self, op: Op, args: Operands, ty: Ty) -> Value {
        if let Some(value) = self.perform_on_nullable(&op, &args, ty) {
            return value;
        }
        let op = match op {
            Op::Constant(constant) => Op::Constant(self.concretize_constant(constant, ty)),
            Op::Global(id, list) => Op::Global(self.global(id, list), List::EMPTY),
            Op::GenericCall(callee) => match self.callee(callee) {
                Some(callee) => Op::Call(callee),
                None => {
                    let message = "the type does not meet this optional bound";
                    return self.fail_if_reached(Code::StaticAssertion, message, ty);
                }
            },
            Op::Convert
                if matches!(self.b.module.terms[ty], Term::Struct(..) | Term::Array(..)) =>
            {
                return self.reorder(args[0], ty);
            }
            Op::Convert if self.b.ty(args[0]) == ty => return args[0],
            Op::Intrinsic(Intrinsic::Generic(GenericOp::Zero)) => return self.b.zero(ty),
            Op::Intrinsic(Intrinsic::Generic(GenericOp::Sum))
                if self.b.ty(args[0]) == self.b.ty(args[1]) =>
            {
                return crate::middle::differentiate::sum(&mut self.b, Ty::VOID, args[0], args[1]);
            }
            Op::Intrinsic(Intrinsic::Cast(CastOp::Reinterpret)) if self.b.ty(args[0]) == ty => {
                return args[0];
            }
            Op::Intrinsic(intrinsic) if !self.generic.partials.is_empty() => {
                self.rules.intrinsics.push((intrinsic, ty));
                op
            }
            op => op,
        };
        self.b.emit(op, &args, ty)
    }

    /// Stands for a value that cannot be had. It is an error unless simplification removes it.
    pub(super) fn fail_if_reached(&mut self, code: Code, message: &str, ty: Ty) -> Value {
        let [message, code] = [message, code.text()].map(|text| {
            let text = self.b.module.terms.intern(Term::Text(self.session.names.intern(text)));
            self.b.constant(text)
        });
        let args = [self.b.integer(Scalar::Bool, 0), message, code];
        self.b.intrinsic(StaticOp::Assert, &args, Ty::VOID);
        self.b.zero(ty)
    }

    fn open(&mut self, frame: &mut Frame, slot: u32, value: Value, closed: Ty) -> Value {
        let opened = self.generic.terms.pointee(closed).unwrap_or(closed);
        if let Term::Symbolic(Symbolic::Opened { existential, .. }) = self.generic.terms[opened]
            && self.is_dependent(existential)
        {
            let message = "an interface value cannot be used when the interface's own generic \
                arguments come from another interface value";
            self.error(Code::Unsupported, message.into());
        }
        let ty = self.b.ty(value);
        let held = if opened == closed { Some(ty) } else { self.b.module.terms.pointee(ty) };
        if !self.failed && !held.is_some_and(|held| self.is_interface_value(held)) {
            self.inconsistent("what is no interface value is opened");
        }
        if self.failed {
            return value;
        }
        let tag = if opened == closed {
            self.b.field(value, TAG)
        } else {
            let address = self.b.field_address(value, TAG);
            self.b.load(address)
        };
        let variable = self.tag_variable(frame, slot);
        self.b.store(variable, tag);
        value
    }

    /// It stands first in the function, since an opened type can outlive the region that opened it.
    pub(super) fn tag_variable(&mut self, frame: &mut Frame, slot: u32) -> Value {
        *frame.tags.entry(slot).or_insert_with(|| {
            let variable = self.b.inside(Function::BODY, |b| b.variable(Name::EMPTY, Ty::UINT));
            self.b.function.regions[Function::BODY].rotate_right(1);
            variable
        })
    }

    fn expand(&mut self, frame: &mut Frame, over: Ty, body: RegionId, ty: Ty) -> Value {
        let over = self.substitute(over, &frame.scope);
        let outer = frame.scope.clone();
        let mut results = Vec::new();
        for index in 0..self.pack_items(over).len() {
            frame.scope = self.scope_at_index(&outer, index);
            if !self.copy_region(frame, body) {
                self.error(Code::Unsupported, "control cannot leave an `expand` early".into());
                break;
            }
            results.extend(frame.source.regions[body].last().map(|&last| frame.value(last)));
        }
        frame.scope = outer;
        if ty == Ty::VOID || self.failed { self.b.zero(ty) } else { self.b.construct(ty, &results) }
    }

    /// Takes a pack, or its address.
    fn copy_each(&mut self, frame: &Frame, pack: Value, ty: Ty) -> Value {
        let closed = self.substitute(frame.source.insts[pack].ty, &frame.scope);
        let pointee = self.generic.terms.pointee(closed);
        match (self.each(pointee.unwrap_or(closed), &frame.scope), pointee) {
            (Some((index, _)), None) => self.b.emit(Op::Field(index), &[frame.value(pack)], ty),
            (Some((index, _)), _) => self.b.emit(Op::FieldAddress(index), &[frame.value(pack)], ty),
            (None, _) => self.b.zero(ty),
        }
    }

    fn is_struct(&self, ty: Ty) -> bool {
        matches!(self.b.module.terms[ty], Term::Struct(..))
    }

    fn is_function_type(&self, ty: Ty) -> bool {
        matches!(self.generic.terms[ty], Term::Symbolic(Symbolic::FunctionType))
    }

    /// Follows function values through parameters and variables. The functions that a callee is
    /// passed are the last of its generic arguments.
    fn track_function(&mut self, frame: &mut Frame, value: Value, op: &Op) {
        let inst = &frame.source.insts[value];
        let known = |arg: usize| frame.callees.get(&inst.args[arg]).copied();
        let (holder, function) = match *op {
            Op::Store => (inst.args[0], known(1)),
            Op::Load => (value, known(0)),
            Op::Constant(term) if self.is_function_type(inst.ty) => (value, Some(term)),
            Op::Param(index) if self.is_function_type(inst.ty) => {
                let later = &frame.source.params[index as usize..];
                let later = later.iter().filter(|param| self.is_function_type(param.ty)).count();
                let args = &frame.scope.args;
                (value, args.len().checked_sub(later).map(|at| args[at]))
            }
            _ => return,
        };
        if let Some(function) = function
            && frame.callees.insert(holder, function).is_some_and(|old| old != function)
            && *op == Op::Store
        {
            self.error(Code::Unsupported, "a variable cannot hold two different functions".into());
        }
    }

    fn function_in(&mut self, frame: &Frame, value: Value) -> Ty {
        frame.callees.get(&value).copied().unwrap_or_else(|| {
            let message = "this function value is not known at compile time";
            self.error(Code::NotConstant, message.into());
            self.generic.terms.symbolic(Symbolic::Absent)
        })
    }

    fn with_function_args(&mut self, frame: &Frame, callee: Ty, args: &[Value]) -> Ty {
        let mut functions = Vec::new();
        for &arg in args {
            if self.is_function_type(frame.source.insts[arg].ty) {
                functions.push(self.function_in(frame, arg));
            }
        }
        self.with_more_args(callee, &functions)
    }
}
