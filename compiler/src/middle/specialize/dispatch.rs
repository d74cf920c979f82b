//! Dispatchers: functions that do one operation on opened types, by a switch on each tag.

use std::mem;

use super::body::Frame;
use super::existential::{Candidate, PAYLOAD};
use super::request::Site;
use super::substitute::{Opening, Scope};
use super::{Specializer, helper_function};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::{Map, Name, Scalar};
use crate::ir::{
    BufferOp, Case, CastOp, FunctionId, GenericOp, Inlining, Intrinsic, Op, Operands, ShortList,
    Switch, Symbolic, Term, Ty, Value,
};

/// An instruction without its arguments. All its terms are closed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub op: Op,
    pub params: Vec<Ty>,
    pub result: Ty,
}

#[derive(Default)]
pub(super) struct Dispatchers {
    all: Vec<Dispatcher>,
    /// By operation, with slots numbered in order of appearance.
    ids: Map<Operation, FunctionId>,
}

/// Takes a tag for each opened type, then the operation's arguments.
#[derive(Clone)]
struct Dispatcher {
    operation: Operation,
    opened: Vec<Ty>,
    function: FunctionId,
    site: Site,
    /// How many candidates there were when its body was built.
    built_for: Option<usize>,
}

impl Specializer<'_> {
    pub(super) fn perform_or_dispatch(
        &mut self,
        frame: &mut Frame,
        operation: Operation,
        args: Operands,
    ) -> Value {
        let opened = self.opened_types(&operation);
        if opened.is_empty() || self.failed {
            return self.perform_closed(operation, args);
        }
        let mut values = Vec::new();
        for &opened in &opened {
            let Term::Symbolic(Symbolic::Opened { slot, .. }) = self.generic.terms[opened] else {
                unreachable!("the type is opened");
            };
            let variable = self.tag_variable(frame, slot);
            values.push(self.b.load(variable));
        }
        if matches!(operation.op, Op::Wrap(_)) && operation.params == opened {
            let interface = self.interface_of_opened(opened[0]);
            if self.interfaces[interface].existential == operation.result {
                let payload = self.b.field(args[0], PAYLOAD);
                return self.interface_value(interface, values[0], payload);
            }
        }
        if self.generic.terms.pointee(operation.result).is_some() {
            let message = "a reference cannot come out of an interface value; use `get` and `set`";
            self.error(Code::Unsupported, message.into());
        }
        values.extend(args);
        let dispatcher = self.dispatcher(&operation, &opened);
        self.b.call(dispatcher, &values)
    }

    fn perform_closed(&mut self, operation: Operation, args: Operands) -> Value {
        let ty = self.concretize(operation.result);
        match operation.op {
            _ if self.failed => self.b.zero(ty),
            Op::Wrap(_) if operation.params[0] == operation.result => args[0],
            Op::Wrap(witness) => self.wrap(args[0], operation.params[0], witness, operation.result),
            Op::Intrinsic(Intrinsic::Generic(GenericOp::DynamicObject)) => {
                self.dynamic_object(&args, operation.result)
            }
            op => self.perform(op, args, ty),
        }
    }

    fn dynamic_object(&mut self, args: &[Value], existential: Ty) -> Value {
        if !matches!(self.generic.terms[existential], Term::Symbolic(Symbolic::Existential { .. }))
        {
            let message = format!("`{}` is not an interface", self.show(existential));
            self.error(Code::InvalidDynamicType, message);
            return args[0];
        }
        let interface = self.interface(existential);
        let payload = self.interfaces[interface].payload;
        let payload = match args.get(1) {
            Some(&data) => self.fill_payload(payload, data),
            None => self.b.zero(self.payloads.type_of(payload)),
        };
        self.interface_value(interface, args[0], payload)
    }

    /// The opened types that an operation has to know; none if it works on representations.
    fn opened_types(&mut self, operation: &Operation) -> Vec<Ty> {
        let mut opened = Vec::new();
        let aggregate = match operation.op {
            Op::Param(_) | Op::Variable(_) | Op::Load | Op::Store | Op::Return => return opened,
            Op::Select if operation.params[0] == Ty::BOOL => return opened,
            Op::Construct | Op::Splat => Some(operation.result),
            Op::Field(_) | Op::Element => Some(operation.params[0]),
            Op::FieldAddress(_)
            | Op::ElementAddress
            | Op::Intrinsic(Intrinsic::Buffer(BufferOp::ArrayLength)) => {
                self.generic.terms.pointee(operation.params[0])
            }
            Op::Constant(term) | Op::GenericCall(term) | Op::Wrap(term) => {
                self.collect_opened(term, &mut opened);
                None
            }
            Op::Global(_, args) => {
                for &arg in self.generic.terms[args].clone().iter() {
                    self.collect_opened(arg, &mut opened);
                }
                None
            }
            _ => None,
        };
        let has_parts = |term| {
            matches!(term, Term::Struct(..) | Term::Array(..) | Term::Symbolic(Symbolic::Pack(_)))
        };
        if !aggregate.is_some_and(|ty| has_parts(self.generic.terms[ty])) {
            for &ty in operation.params.iter().chain([&operation.result]) {
                self.collect_opened(ty, &mut opened);
            }
        }
        opened
    }

    fn substitute_operation(&mut self, operation: &Operation, scope: &Scope) -> Operation {
        let op = match operation.op {
            Op::Constant(term) => Op::Constant(self.substitute(term, scope)),
            Op::GenericCall(term) => Op::GenericCall(self.substitute(term, scope)),
            Op::Wrap(term) => Op::Wrap(self.substitute(term, scope)),
            Op::Global(id, args) => Op::Global(id, self.substitute_list(args, scope)),
            ref op => op.clone(),
        };
        let params = operation.params.iter().map(|&ty| self.substitute(ty, scope)).collect();
        Operation { op, params, result: self.substitute(operation.result, scope) }
    }

    fn dispatcher(&mut self, operation: &Operation, opened: &[Ty]) -> FunctionId {
        let moves: Vec<Opening> =
            opened.iter().zip(0..).map(|(&ty, slot)| self.move_to_slot(ty, slot)).collect();
        let scope = self.scope_of_openings(&moves);
        let operation = self.substitute_operation(operation, &scope);
        if let Some(&known) = self.dispatchers.ids.get(&operation) {
            return known;
        }
        let mut params = vec![Ty::UINT; opened.len()];
        params.extend(operation.params.iter().map(|&ty| self.concretize(ty)));
        let result = self.concretize(operation.result);
        let mut function = helper_function(self.session.names.intern("dispatch"), &params, result);
        function.inlining = Inlining::Dispatcher;
        let function = self.b.module.functions.push(function);
        self.dispatchers.ids.insert(operation.clone(), function);
        let opened = moves.iter().map(|opening| opening.subject).collect();
        let site = self.site;
        self.dispatchers.all.push(Dispatcher {
            operation,
            opened,
            function,
            site,
            built_for: None,
        });
        function
    }

    /// Builds each dispatcher that lacks a case, and gives whether there was one.
    pub(super) fn build_stale_dispatchers(&mut self) -> bool {
        self.list_conformances();
        let mut built = false;
        for index in 0..self.dispatchers.all.len() {
            let dispatcher = self.dispatchers.all[index].clone();
            let mut candidates = Vec::new();
            for &opened in &dispatcher.opened {
                let interface = self.interface_of_opened(opened);
                candidates.push(self.interfaces[interface].candidates.clone());
            }
            let count = candidates.iter().map(Vec::len).sum();
            if dispatcher.built_for == Some(count) || self.failed {
                continue;
            }
            built = true;
            self.dispatchers.all[index].built_for = Some(count);
            self.site = dispatcher.site;
            let cases = candidates
                .iter()
                .fold(1usize, |cases, choices| cases.saturating_mul(choices.len()));
            if cases > limits::DISPATCH_CASES {
                self.stop(format!(
                    "the interface values here can hold {cases} combinations of types, and the \
                     limit is {}",
                    limits::DISPATCH_CASES
                ));
                break;
            }
            self.define(dispatcher.function, |this| {
                let params = this.b.params();
                this.build_switch(&dispatcher, &params, &candidates, &mut Vec::new());
            });
        }
        built
    }

    /// Switches on the first tag that `case` has not decided. As in slangc, an unknown tag takes
    /// the last candidate.
    fn build_switch(
        &mut self,
        dispatcher: &Dispatcher,
        params: &[Value],
        candidates: &[Vec<Candidate>],
        case: &mut Vec<Opening>,
    ) {
        let level = case.len();
        let Some(&opened) = dispatcher.opened.get(level) else {
            return self.build_case(&dispatcher.operation, &params[level..], case);
        };
        let regions = match candidates[level].split_last() {
            None => {
                let interface = self.interface_of_opened(opened);
                let name = self.show(self.interfaces[interface].existential);
                let message = format!("no type is ever stored in a value of `{name}`");
                let nothing =
                    self.fail_if_reached(Code::NoConformingType, &message, self.b.function.result);
                return self.b.return_value(nothing);
            }
            Some((_, [])) => ShortList::One([self.b.region]),
            Some((_, others)) => {
                let cases = others.iter().map(|candidate| Case {
                    values: vec![self.b.module.terms.integer(Scalar::U32, candidate.tag as i64)],
                    body: self.b.new_region(),
                });
                let cases = cases.collect();
                let op = Op::Switch(Box::new(Switch { cases, default: self.b.new_region() }));
                let regions = op.regions();
                self.b.emit(op, &[params[level]], Ty::VOID);
                self.b.emit(Op::Unreachable, &[], Ty::VOID);
                regions
            }
        };
        for (&Candidate { subject, witness, .. }, region) in candidates[level].iter().zip(regions) {
            let outer = mem::replace(&mut self.b.region, region);
            case.push(Opening { opened, subject, witness });
            self.build_switch(dispatcher, params, candidates, case);
            case.pop();
            self.b.region = outer;
        }
    }

    fn build_case(&mut self, operation: &Operation, params: &[Value], case: &[Opening]) {
        let scope = self.scope_of_openings(case);
        let actual = self.substitute_operation(operation, &scope);
        let mut args = Operands::new(params);
        let mut write_backs = Vec::new();
        for (index, arg) in args.iter_mut().enumerate() {
            let (dependent, actual) = (operation.params[index], actual.params[index]);
            let terms = &self.generic.terms;
            match terms.pointee(dependent).zip(terms.pointee(actual)) {
                Some((dependent, actual)) if dependent != actual => {
                    let value = self.b.load(*arg);
                    let value = self.narrow(value, dependent, actual);
                    let copy = self.b.variable(Name::EMPTY, self.b.ty(value));
                    self.b.store(copy, value);
                    write_backs.push((mem::replace(arg, copy), copy, dependent, actual));
                }
                Some(_) => {}
                None => *arg = self.narrow(*arg, dependent, actual),
            }
        }
        let actual_result = actual.result;
        let result = self.perform_in_case(actual, args);
        for (address, copy, dependent, actual) in write_backs {
            let value = self.b.load(copy);
            let value = self.widen(value, dependent, actual, case);
            if case.iter().any(|opening| opening.opened == dependent) {
                // The tag cannot change, and a loop that does not store it still knows it.
                let address = self.b.field_address(address, PAYLOAD);
                let payload = self.b.field(value, PAYLOAD);
                self.b.store(address, payload);
            } else {
                self.b.store(address, value);
            }
        }
        let result = self.widen(result, operation.result, actual_result, case);
        self.b.return_value(result);
    }

    fn perform_in_case(&mut self, operation: Operation, args: Operands) -> Value {
        if operation.op.is(CastOp::Reinterpret) {
            // `as` tests the type first, so it never takes a case that has no bytes to give.
            let (from, to) = (self.b.ty(args[0]), self.concretize(operation.result));
            if from != to && !(self.b.module.is_plain_data(from) && self.b.module.is_plain_data(to))
            {
                return self.b.zero(to);
            }
        }
        self.perform_closed(operation, args)
    }
}
