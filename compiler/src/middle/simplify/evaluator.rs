//! The forward pass: its state, its walk, and how it emits values.
//!
//! The macro runs this at opt-level 0, where each generic call is a real one. That is why the hottest
//! code here indexes through `as_slice`, and compares handles by their numbers.

use super::Program;
use super::call::InlinedCall;
use super::control::Label;
use super::memory::{Cell, Change, Root};
use super::summary::Summary;
use super::sweep::{Draft, sweep};
use super::tables::{Contents, Tables};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Handle, Map};
use crate::ir::{
    Builder, Function, FunctionId, GlobalId, Inst, Intrinsic, IntrinsicClass, Module, Op, Operands,
    RegionId, Term, Ty, Value,
};

/// Stands for a missing value, in tables where an `Option` would double the size.
pub(super) const NONE: Value = Value(u32::MAX);
/// Stands before the body, and holds what is the same throughout the function.
pub(super) const PROLOGUE: RegionId = RegionId(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// A simpler function.
    Code,
    /// The value that the function returns. Every call and loop is run, and failing is no error.
    Constant,
}

pub(super) struct Outcome {
    pub function: Function,
    /// Another pass would fold more.
    pub learned_late: bool,
    pub has_variables: bool,
}

impl Outcome {
    pub fn returned_constant(&self) -> Option<Ty> {
        let function = &self.function;
        match *function.regions[Function::BODY] {
            [constant, last] if function.insts[last].op == Op::Return => {
                function.constant(constant)
            }
            _ => None,
        }
    }
}

pub(super) struct Evaluator<'a> {
    pub session: &'a mut Session,
    pub tables: &'a mut Tables,
    pub program: &'a Program,
    pub goal: Goal,
    /// If the function is a shared copy, its original.
    pub original: Option<FunctionId>,
    /// Only its fields are used: instructions are added through [`Self::append`].
    pub b: Builder<'a>,
    /// By new value.
    pub facts: Vec<Facts>,
    /// By new region: whether it encloses the current one.
    pub is_open: Vec<bool>,
    pub labels: Vec<Label>,
    pub cells: Vec<Cell>,
    /// The changes to cells that the open labels may have to undo.
    pub trail: Vec<Change>,
    /// Changes whenever shared memory may.
    pub shared_version: u32,
    /// The number of the call that is being inlined, from 1, and how many there have been.
    pub current_call: u32,
    pub inlined_calls: u32,
    pub globals: Map<GlobalId, Value>,
    /// Instructions that are to stand right after an earlier one.
    pub followers: Map<Value, Vec<Value>>,
    /// The load of one part of what another load reads.
    pub narrowed: Map<(Value, u32), Value>,
    /// The variable that holds a copy of an array value.
    pub spilled: Map<Value, Value>,
    /// Loop parameters that turned out to be always one value.
    pub aliases: Vec<(Value, Value)>,
    /// The calls that are being inlined, outermost first.
    pub inlining: Vec<InlinedCall>,
    pub learned_late: bool,
    step_limit: usize,
    pub failed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub region: RegionId,
    /// The instruction that it stands after and shares its region with; mostly itself.
    pub anchor: Value,
    /// A list of the instructions whose newest operand it is, for finding equal ones.
    first_user: Value,
    next_user: Value,
    /// For an address, where it points; for a load, where it read.
    pub root: Root,
    /// For a load, the version of the memory that it read.
    pub version: u32,
}

/// A source function that is being walked.
pub(super) struct Frame<'a> {
    pub source: &'a Function,
    pub summary: &'a Summary,
    pub args: Operands,
    /// By source value. For an open construct, the index of its label.
    pub values: Vec<Value>,
    /// By source construct.
    pub results: Map<Value, Operands>,
    pub loop_params: Map<Value, Operands>,
    /// `None` for the outermost function.
    pub return_label: Option<usize>,
    /// Replaces the spans of library code.
    pub call_span: Option<Span>,
}

impl<'a> Frame<'a> {
    pub fn new(source: &'a Function, summary: &'a Summary, args: Operands) -> Self {
        Self {
            source,
            summary,
            args,
            values: vec![NONE; source.insts.len()],
            results: Map::default(),
            loop_params: Map::default(),
            return_label: None,
            call_span: None,
        }
    }

    #[inline(always)]
    pub fn value(&self, source: Value) -> Value {
        self.values.as_slice()[source.index()]
    }

    #[inline(always)]
    pub fn arg(&self, inst: &Inst, index: usize) -> Value {
        self.value(inst.args[index])
    }

    pub fn args(&self, inst: &Inst) -> Operands {
        let mut args = Operands::new(&inst.args);
        for arg in &mut args {
            *arg = self.value(*arg);
        }
        args
    }
}

pub(super) fn evaluate(
    session: &mut Session,
    module: &mut Module,
    tables: &mut Tables,
    program: &Program,
    source: &Function,
    summary: &Summary,
    goal: Goal,
) -> Outcome {
    let mut function = Function::new(source.symbol, source.params.clone(), source.result);
    function.inlining = source.inlining;
    // Inlining makes a function grow, and growing in steps takes longer than all the pushes.
    let room = 2 * source.insts.len() + 32;
    function.regions.push(Vec::with_capacity(room / 4));
    function.regions[Function::BODY].reserve(room / 4);
    function.insts.reserve(room);
    tables.serial += 1;
    let step_limit = match goal {
        Goal::Code => limits::INSTRUCTIONS,
        Goal::Constant => limits::INSTRUCTIONS.min(tables.steps + limits::CONSTANT_STEPS),
    };
    let mut evaluator = Evaluator {
        session,
        tables,
        program,
        goal,
        original: summary.original,
        b: Builder::new(module, function),
        facts: Vec::with_capacity(room),
        is_open: vec![true; 2],
        labels: Vec::new(),
        cells: Vec::new(),
        trail: Vec::new(),
        shared_version: 0,
        current_call: 0,
        inlined_calls: 0,
        globals: Map::default(),
        followers: Map::default(),
        narrowed: Map::default(),
        spilled: Map::default(),
        aliases: Vec::new(),
        inlining: Vec::new(),
        learned_late: false,
        step_limit,
        failed: false,
    };
    evaluator.run(source, summary);
    assert!(evaluator.labels.is_empty(), "every label that was opened has been closed");
    let Evaluator { mut b, followers, aliases, learned_late, failed, .. } = evaluator;
    if failed {
        b.function.take_body();
        b.emit(Op::Unreachable, &[], Ty::VOID);
        return Outcome { function: b.function, learned_late: false, has_variables: false };
    }
    let function = sweep(Draft { function: b.function, followers, aliases }, program);
    let has_variables = function.insts.values().any(|inst| matches!(inst.op, Op::Variable(_)));
    Outcome { function, learned_late, has_variables }
}

impl Evaluator<'_> {
    fn run(&mut self, source: &Function, summary: &Summary) {
        if let Some(constant) = summary.constant {
            let constant = self.constant(constant, source.result);
            self.append(Op::Return, &[constant], Ty::VOID);
            return;
        }
        let params = source.params.iter().zip(0..);
        let args = params.map(|(param, index)| self.hoist(Op::Param(index), &[], param.ty));
        let mut frame = Frame::new(source, summary, args.collect());
        if summary.uses_promoted_globals {
            self.declare_promoted_globals();
        }
        self.region(&mut frame, Function::BODY);
    }

    /// Gives whether control can reach the end. If not, a terminator has been emitted.
    pub fn region(&mut self, frame: &mut Frame, region: RegionId) -> bool {
        let values = frame.source.regions[region].as_slice();
        self.spend(values.len() + 1);
        let mut next = 0;
        while next < values.len() && !self.failed {
            let value = values[next];
            next += 1;
            let inst = &frame.source.insts[value];
            self.b.span = match frame.call_span {
                Some(span) => span,
                None => inst.span,
            };
            let result = if inst.op.is_construct() {
                match self.construct_of_control(frame, value, inst) {
                    Some(results) if results.is_empty() => continue,
                    Some(results) => drop(frame.results.insert(value, results)),
                    None => return false,
                }
                continue;
            } else if inst.op.is_terminator() {
                self.terminator(frame, inst);
                return false;
            } else if let Op::Call(callee) = inst.op {
                let Some(result) = self.call(callee, frame.args(inst), inst.ty) else {
                    return false;
                };
                result
            } else {
                self.operation(frame, value, inst)
            };
            frame.values.as_mut_slice()[value.index()] = result;
        }
        !self.failed
    }

    fn operation(&mut self, frame: &Frame, value: Value, inst: &Inst) -> Value {
        let ty = inst.ty;
        match inst.op {
            Op::Constant(constant) => self.constant(constant, ty),
            Op::Load => self.load(frame.arg(inst, 0), ty),
            Op::Store => {
                self.store(frame.arg(inst, 0), frame.arg(inst, 1));
                NONE
            }
            Op::Param(index) => frame.args[index as usize],
            Op::Variable(name) => {
                let pointee = self.b.module.terms.pointee(ty).expect("a variable is an address");
                let elements = self.contents(pointee).elements;
                self.variable(name, pointee, frame.summary.is_promotable(value, elements))
            }
            Op::Global(id, _) => self.global(id),
            Op::Contents => self.buffer_contents(frame.arg(inst, 0), ty),
            Op::FieldAddress(index) => self.field_address(frame.arg(inst, 0), index, ty),
            Op::ElementAddress => self.element_address(frame.arg(inst, 0), frame.arg(inst, 1), ty),
            Op::Construct => self.construct(ty, frame.args(inst)),
            Op::Splat => self.splat(ty, frame.arg(inst, 0)),
            Op::Field(index) => self.part(frame.arg(inst, 0), index),
            Op::Element => self.element(frame.arg(inst, 0), frame.arg(inst, 1)),
            Op::Swizzle { lanes, len } => self.swizzle(frame.arg(inst, 0), lanes, len, ty),
            Op::Unary(op) => self.unary(op, frame.arg(inst, 0)),
            Op::Binary(op) => self.binary(op, frame.arg(inst, 0), frame.arg(inst, 1), ty),
            Op::Convert => self.convert(frame.arg(inst, 0), ty),
            Op::Select => self.select(frame.arg(inst, 0), frame.arg(inst, 1), frame.arg(inst, 2)),
            Op::Intrinsic(annotation) if annotation.class() == IntrinsicClass::Annotation => {
                self.annotate(annotation, frame.arg(inst, 0));
                self.void()
            }
            Op::Intrinsic(intrinsic) => {
                if intrinsic.capability().is_some() {
                    self.record_inlined_calls(frame.source, inst.span);
                }
                let result = self.intrinsic(intrinsic, frame.args(inst), ty);
                if intrinsic.gives_nothing() { self.void() } else { result }
            }
            Op::LoopParam(label, index) => frame.loop_params[&label][index as usize],
            Op::Result(label, index) => frame.results[&label][index as usize],
            ref op => unreachable!("`{op:?}` in a concrete module"),
        }
    }

    /// A value that is only put together may vanish while its parts live on, so they are annotated.
    fn annotate(&mut self, annotation: Intrinsic, value: Value) {
        self.spend(1);
        match self.b.inst(value).op {
            _ if self.failed || self.b.module.terms.pointee(self.b.ty(value)).is_some() => {}
            Op::Constant(_) => {}
            Op::Construct | Op::Splat | Op::Swizzle { .. } => {
                for part in self.b.inst(value).args.clone() {
                    self.annotate(annotation, part);
                }
            }
            _ => _ = self.append(Op::Intrinsic(annotation), &[value], Ty::VOID),
        }
    }

    /// Counts work against the limit.
    pub fn spend(&mut self, steps: usize) {
        self.tables.steps += steps;
        if self.tables.steps > self.step_limit && !self.failed {
            let message = format!(
                "inlining and unrolling give more than {} instructions",
                limits::INSTRUCTIONS
            );
            if !self.session.reports.iter().any(|report| report.code == Code::LimitExceeded) {
                self.fail(Code::LimitExceeded, message);
            }
            self.failed = true;
        }
    }

    pub fn report(&mut self, code: Code, message: String) {
        match self.goal {
            Goal::Code => _ = self.session.report_once(code, self.b.span, message),
            Goal::Constant => self.failed = true,
        }
    }

    /// Reports an error after which the function cannot be finished.
    pub fn fail(&mut self, code: Code, message: String) {
        if !self.failed {
            self.report(code, message);
        }
        self.failed = true;
    }

    #[inline(always)]
    pub fn facts(&self, value: Value) -> &Facts {
        &self.facts.as_slice()[value.index()]
    }

    #[inline(always)]
    pub fn term_of_type(&self, value: Value) -> Term {
        self.b.module.terms[self.b.ty(value)]
    }

    #[inline(always)]
    pub fn contents(&mut self, ty: Ty) -> Contents {
        self.tables.contents(self.b.module, ty)
    }

    #[inline(always)]
    pub fn region_of(&self, value: Value) -> RegionId {
        self.facts(self.facts(value).anchor).region
    }

    #[inline(always)]
    pub fn is_visible(&self, value: Value) -> bool {
        self.is_open.as_slice()[self.region_of(value).index()]
    }

    /// Makes an instruction that stands in no region's list.
    pub fn create(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        let args = Operands::new(args);
        let value = self.b.function.insts.push(Inst { op, args, ty, span: self.b.span });
        self.facts.push(Facts {
            region: self.b.region,
            anchor: value,
            first_user: NONE,
            next_user: NONE,
            root: Root::Shared,
            version: 0,
        });
        value
    }

    pub fn append(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        let value = self.create(op, args, ty);
        self.b.function.regions[self.b.region].push(value);
        value
    }

    /// Emits an instruction in the prologue, where its operands must stand too.
    pub fn hoist(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        debug_assert!(args.iter().all(|&arg| self.region_of(arg) == PROLOGUE));
        let region = std::mem::replace(&mut self.b.region, PROLOGUE);
        let value = self.append(op, args, ty);
        self.b.region = region;
        value
    }

    /// Puts an instruction after an earlier one, and after those that were put there before.
    pub fn insert_after(&mut self, earlier: Value, op: Op, args: &[Value], ty: Ty) -> Value {
        let anchor = self.facts(earlier).anchor;
        let value = self.create(op, args, ty);
        self.b.function.insts[value].span = self.b.inst(earlier).span;
        self.facts[value.index()].anchor = anchor;
        self.followers.entry(anchor).or_default().push(value);
        value
    }

    pub fn constant(&mut self, constant: Ty, ty: Ty) -> Value {
        let (known, serial) = (&mut self.tables.constants, self.tables.serial);
        if constant.index() >= known.len() {
            known.resize(self.b.module.terms.len() + 64, (0, NONE));
        }
        let (known_in, value) = known.as_slice()[constant.index()];
        if known_in == serial {
            return value;
        }
        let term = self.b.module.terms[constant];
        let value = match term {
            Term::Zero(_) if self.b.module.terms.zero(ty) != constant => self.zero(ty),
            _ => self.hoist(Op::Constant(constant), &[], ty),
        };
        self.tables.constants[constant.index()] = (serial, value);
        value
    }

    pub fn zero(&mut self, ty: Ty) -> Value {
        let zero = self.b.module.terms.zero(ty);
        self.constant(zero, ty)
    }

    pub fn uint(&mut self, value: u32) -> Value {
        let constant = self.b.module.terms.integer(crate::base::Scalar::U32, value as i64);
        self.constant(constant, Ty::UINT)
    }

    #[inline(always)]
    pub fn as_constant(&self, value: Value) -> Option<Ty> {
        self.b.function.constant(value)
    }

    pub fn as_integer(&self, value: Value) -> Option<i64> {
        self.b.module.terms.as_integer(self.as_constant(value)?)
    }

    /// Emits an instruction that depends on its operands alone, unless an equal one is visible.
    pub fn pure(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.reuse_or_emit(op, args, ty, 0, true)
    }

    /// Whether this is the address of plain data at an index that is not known. A condition may keep
    /// that in range, and checked mode judges it where it stands.
    fn may_be_guarded(&mut self, op: &Op, args: &[Value], ty: Ty) -> bool {
        let (Op::ElementAddress, Some(element)) = (op, self.b.module.terms.pointee(ty)) else {
            return false;
        };
        self.as_constant(args[1]).is_none() && !self.contents(element).opaque
    }

    /// Handles and addresses that never change go to the prologue, if they may: there they are
    /// visible wherever control flow takes them.
    pub fn reuse_or_emit(
        &mut self,
        op: Op,
        args: &[Value],
        ty: Ty,
        version: u32,
        may_hoist: bool,
    ) -> Value {
        let (mut newest, mut is_invariant) = (0, may_hoist);
        for &arg in args {
            newest = if arg.0 > newest { arg.0 } else { newest };
            is_invariant &= self.region_of(arg).0 == PROLOGUE.0;
        }
        let hoists = is_invariant
            && (matches!(self.b.module.terms[ty], Term::Pointer(..)) || self.contents(ty).opaque)
            && !self.may_be_guarded(&op, args, ty);
        let first = if args.is_empty() { NONE } else { self.facts(Value(newest)).first_user };
        let (mut user, mut tries) = (first, 0);
        while user.0 != NONE.0 && (hoists || tries < limits::SEARCHED_USERS) {
            let inst = self.b.inst(user);
            if inst.ty.0 == ty.0
                && inst.op == op
                && *inst.args == *args
                && self.facts(user).version == version
                && self.is_visible(user)
            {
                return user;
            }
            (user, tries) = (self.facts(user).next_user, tries + 1);
        }
        let value = if hoists { self.hoist(op, args, ty) } else { self.append(op, args, ty) };
        let facts = self.facts.as_mut_slice();
        (facts[value.index()].next_user, facts[value.index()].version) = (first, version);
        if !args.is_empty() {
            facts[newest as usize].first_user = value;
        }
        value
    }
}
