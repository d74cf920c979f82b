//! Regions, jumps and calls.
//!
//! The only jump backwards ends a loop, and `continue` goes forwards to it. So no lane starts an
//! iteration, and overwrites registers, while another is still in the last one.

use inslang_vm::format::{Op, Type};

use super::allocate::Label;
use super::values::Held;
use super::{Body, Register};
use crate::base::Handle;
use crate::ir::{self, FunctionId, Inst, RegionId, Switch, Value};

pub(super) struct Construct {
    end: Label,
    /// The end of a loop's body.
    next: Label,
    /// Where its exits leave their values.
    results: Vec<Held>,
    params: Vec<Held>,
}

impl Body<'_, '_> {
    pub fn region(&mut self, region: RegionId) {
        let function = self.function;
        for &value in &function.regions[region] {
            let inst = &function.insts[value];
            self.at(inst.span);
            self.values[value.index()] = self.instruction(value, inst);
        }
    }

    fn instruction(&mut self, value: Value, inst: &Inst) -> Held {
        use ir::Op::*;
        match inst.op {
            Constant(constant) => self.writer.constant(constant, inst.ty),
            Global(id, _) => self.writer.global(id),
            Param(index) => self.signature.params[index as usize].clone(),
            LoopParam(construct, index) => {
                self.constructs[&construct].params[index as usize].clone()
            }
            Result(construct, index) => {
                match self.constructs[&construct].results.get(index as usize) {
                    Some(result) => result.clone(),
                    // Nothing leaves the construct.
                    None => self.room_for(inst.ty),
                }
            }
            Variable(name) => {
                let (name, ty) = (&self.writer.session.names[name], self.contents(value));
                let variable = self.writer.variable(name, ty);
                self.clear(variable);
                Held::Memory(variable)
            }
            FieldAddress(index) => self.field(inst.args[0], index, self.contents(value)),
            ElementAddress => self.element(inst.args[0], inst.args[1], self.contents(value)),
            Field(index) => {
                let part = self.field(inst.args[0], index, inst.ty);
                self.settle(part, inst.ty)
            }
            Element => {
                let part = self.element(inst.args[0], inst.args[1], inst.ty);
                self.settle(part, inst.ty)
            }
            Load => match self.held(inst.args[0]).clone() {
                input @ Held::Registers(_) => input,
                memory => self.copy_of(&memory, inst.ty),
            },
            Store => {
                let [target, source] =
                    [0, 1].map(|position| self.held(inst.args[position]).clone());
                self.assign(&target, &source, self.type_of(inst.args[1]));
                Held::NOTHING
            }
            Construct | Splat | Swizzle { .. } => self.compose(inst),
            Unary(_) | Binary(_) | Convert | Select => self.operator(inst),
            Intrinsic(intrinsic) => self.intrinsic(intrinsic, inst),
            Call(callee) => self.call(callee, inst),
            _ if inst.op.is_construct() => {
                self.construct(value, inst);
                Held::NOTHING
            }
            _ => {
                self.terminator(inst);
                Held::NOTHING
            }
        }
    }

    fn construct(&mut self, value: Value, inst: &Inst) {
        let (end, next) = (self.draft.label(), self.draft.label());
        let mut construct = Construct { end, next, results: Vec::new(), params: Vec::new() };
        if let ir::Op::Loop(..) = inst.op {
            for &arg in &inst.args {
                construct.params.push(self.copy_of(&self.held(arg).clone(), self.type_of(arg)));
            }
        }
        self.constructs.insert(value, construct);
        match inst.op {
            ir::Op::If(then, otherwise) => self.branch(inst.args[0], [then, otherwise], end),
            ir::Op::Switch(ref switch) => self.switch(inst.args[0], switch, end),
            ir::Op::Loop(body, _) => {
                let start = self.draft.label();
                self.draft.mark(start);
                self.region(body);
                self.draft.mark(next);
                self.at(inst.span);
                self.jump(start);
            }
            ir::Op::Block(body) => self.region(body),
            _ => unreachable!("the module is concrete"),
        }
        self.draft.mark(end);
    }

    fn jump(&mut self, target: Label) {
        self.emit(Op::Jump, Type::U32, [&[target], &[], &[]]);
    }

    fn jump_on(&mut self, op: Op, condition: Register, target: Label) {
        self.emit(op, Type::U32, [&[target], &[], &[condition]]);
    }

    /// Where control goes from a region that does nothing else.
    fn shortcut(&self, region: RegionId, end: Label) -> Option<Label> {
        let Some(&first) = self.function.regions[region].first() else { return Some(end) };
        let inst = &self.function.insts[first];
        match inst.op {
            _ if !inst.args.is_empty() => None,
            ir::Op::Exit(construct) => Some(self.constructs[&construct].end),
            ir::Op::Continue(construct) => Some(self.constructs[&construct].next),
            _ => None,
        }
    }

    fn branch(&mut self, condition: Value, [then, otherwise]: [RegionId; 2], end: Label) {
        let condition = self.held(condition).registers()[0];
        match (self.shortcut(then, end), self.shortcut(otherwise, end)) {
            (Some(first), Some(second)) if first == end => {
                self.jump_on(Op::JumpUnless, condition, second)
            }
            (Some(target), _) => {
                self.jump_on(Op::JumpIf, condition, target);
                self.region(otherwise);
            }
            (None, Some(target)) => {
                self.jump_on(Op::JumpUnless, condition, target);
                self.region(then);
            }
            (None, None) => {
                let second = self.draft.label();
                self.jump_on(Op::JumpUnless, condition, second);
                self.region(then);
                self.jump(end);
                self.draft.mark(second);
                self.region(otherwise);
            }
        }
    }

    fn switch(&mut self, selector: Value, switch: &Switch, end: Label) {
        let (selector, terms) = (self.held(selector).registers()[0], &self.writer.module.terms);
        let labels: Vec<_> = switch.cases.iter().map(|_| self.draft.label()).collect();
        for (case, &label) in switch.cases.iter().zip(&labels) {
            for &number in &case.values {
                let number = terms.as_integer(number).expect("a case is a number");
                let number = self.writer.uint(number as u32);
                let matches = self.word(Op::Equal, &[selector, number]);
                self.jump_on(Op::JumpIf, matches, label);
            }
        }
        self.region(switch.default);
        for (case, label) in switch.cases.iter().zip(labels) {
            self.jump(end);
            self.draft.mark(label);
            self.region(case.body);
        }
    }

    fn terminator(&mut self, inst: &Inst) {
        match inst.op {
            ir::Op::Exit(construct) => {
                let mut results = self.constructs[&construct].results.clone();
                if results.is_empty() {
                    results.extend(inst.args.iter().map(|&arg| self.room_for(self.type_of(arg))));
                }
                self.pass(&inst.args, &results);
                let construct = self.constructs.get_mut(&construct).expect("it encloses the exit");
                construct.results = results;
                let end = construct.end;
                self.jump(end);
            }
            ir::Op::Continue(construct) => {
                let Construct { next, ref params, .. } = self.constructs[&construct];
                self.carry(&inst.args, &params.clone());
                self.jump(next);
            }
            _ => {
                let result = self.signature.result.clone();
                self.pass(&inst.args, &[result]);
                self.emit(Op::Return, Type::U32, [&[], &[], &[]]);
            }
        }
    }

    fn pass(&mut self, args: &[Value], targets: &[Held]) {
        for (&arg, target) in args.iter().zip(targets) {
            self.assign(target, &self.held(arg).clone(), self.type_of(arg));
        }
    }

    /// Sets the parameters of a loop all at once: their next values may lie in other parameters.
    fn carry(&mut self, args: &[Value], params: &[Held]) {
        // They were made one after the other, and a register is made only once.
        let mut registers = params.iter().flat_map(|param| match param {
            Held::Registers(registers) => &registers[..],
            Held::Memory(_) => &[],
        });
        let first = registers.next().copied();
        let carried = first.map_or(0..0, |first| first..registers.last().unwrap_or(&first) + 1);

        let mut sources = Vec::with_capacity(args.len());
        for (&arg, param) in args.iter().zip(params) {
            let mut source = self.held(arg).clone();
            match &mut source {
                source if source == param => {}
                Held::Registers(sources) => {
                    for (source, &target) in sources.iter_mut().zip(param.registers()) {
                        if *source != target && carried.contains(source) {
                            *source = self.word(Op::Move, &[*source]);
                        }
                    }
                }
                Held::Memory(_) => source = self.copy_of(&source, self.type_of(arg)),
            }
            sources.push(source);
        }
        for ((&arg, param), source) in args.iter().zip(params).zip(&sources) {
            if source != param {
                self.assign(param, source, self.type_of(arg));
            }
        }
    }

    fn call(&mut self, id: FunctionId, inst: &Inst) -> Held {
        let callee = self.writer.callees[&id].clone();
        self.signature.temporaries = self.signature.temporaries.max(callee.temporaries);
        self.pass(&inst.args, &callee.params);
        self.emit(Op::Call, Type::U32, [&[callee.index], &[], &[]]);
        self.copy_of(&callee.result, inst.ty)
    }
}
