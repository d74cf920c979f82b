//! Functions and their instructions.

use super::{Differentiable, Flow, GlobalId, Intrinsic, List, ShortList, Symbol, Terms, Ty};
use crate::base::source::Span;
use crate::base::{Arena, BinaryOp, Name, Set, UnaryOp, handle};

handle! {
    /// An instruction, and its result. A construct's value is also its label.
    Value
}
handle!(RegionId);

pub(crate) type Operands = ShortList<Value>;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub symbol: Symbol,
    /// `out`, `inout` and by-reference parameters are pointers in the generic address space.
    pub params: Vec<Param>,
    pub result: Ty,
    pub inlining: Inlining,
    /// Only in a generic module.
    pub differentiable: Option<Differentiable<Ty>>,
    pub insts: Arena<Value, Inst>,
    /// A value is visible after its instruction, in its region and in those nested there. Control
    /// that reaches the end of a region goes on after the construct, with no results; at the end of
    /// a loop's body it starts the next iteration, and at the end of the function it returns.
    pub regions: Arena<RegionId, Vec<Value>>,
    /// The loops that are proved to end. Only the back end fills it in.
    pub finite_loops: Set<Value>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Param {
    pub name: Name,
    pub ty: Ty,
    /// Every call must pass a value that folds to a constant.
    pub is_constexpr: bool,
    /// For a pointer: `In` if it is only read, `Out` if it is only written.
    pub flow: Flow,
}

impl Param {
    pub fn new(name: Name, ty: Ty) -> Self {
        Self { name, ty, is_constexpr: false, flow: Flow::In }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inlining {
    /// The simplifier decides.
    Automatic,
    Always,
    /// It switches on tags, which its callers may know.
    Dispatcher,
    /// It stands for a function with a custom derivative, and its calls all stay.
    Never,
}

impl Function {
    pub const BODY: RegionId = RegionId(0);

    pub fn new(symbol: Symbol, params: Vec<Param>, result: Ty) -> Self {
        let mut regions = Arena::default();
        regions.push(Vec::new());
        Self {
            symbol,
            params,
            result,
            inlining: Inlining::Automatic,
            differentiable: None,
            insts: Arena::default(),
            regions,
            finite_loops: Set::default(),
        }
    }

    /// Adds an instruction at the end of a region.
    pub fn append(&mut self, region: RegionId, inst: Inst) -> Value {
        // Growing in steps that double took more time than all the pushes. Most functions are tiny,
        // and the first size is the largest that glibc serves from its fast cache.
        match self.insts.len() {
            len if len < self.insts.capacity() => {}
            0 => self.insts.reserve(14),
            len @ ..256 => self.insts.reserve(3 * len),
            _ => {}
        }
        let (value, values) = (self.insts.push(inst), &mut self.regions[region]);
        if values.capacity() == 0 {
            values.reserve(24);
        }
        values.push(value);
        value
    }

    /// Moves the function out, and leaves its signature with an empty body.
    pub fn take_body(&mut self) -> Function {
        let mut signature = Function::new(self.symbol, self.params.clone(), self.result);
        signature.inlining = self.inlining;
        std::mem::replace(self, signature)
    }

    /// The instructions that stand in a region or inside it, in order, a construct before its
    /// regions. `insts` may also hold some that were removed.
    pub fn values_in(&self, region: RegionId) -> Vec<Value> {
        let mut values =
            Vec::with_capacity(if region == Self::BODY { self.insts.len() } else { 0 });
        self.walk(region, &mut |value, _| values.push(value));
        values
    }

    /// Visits what [`Self::values_in`] gives.
    pub fn walk(&self, region: RegionId, visit: &mut impl FnMut(Value, &Inst)) {
        // At opt-level 0, where the macro runs, a pattern is several times cheaper than an iterator.
        let (mut values, insts) = (self.regions[region].as_slice(), self.insts.as_slice());
        while let [value, rest @ ..] = values {
            values = rest;
            let inst = &insts[value.0 as usize];
            visit(*value, inst);
            if inst.op.is_construct() {
                for inner in inst.op.regions() {
                    self.walk(inner, visit);
                }
            }
        }
    }

    /// Whether the function may have such an intrinsic. One that was removed can still count.
    pub fn uses(&self, test: impl Fn(Intrinsic) -> bool) -> bool {
        self.insts
            .values()
            .any(|inst| matches!(inst.op, Op::Intrinsic(intrinsic) if test(intrinsic)))
    }

    /// The instruction that an address is derived from.
    pub fn base_of(&self, mut address: Value) -> Value {
        while let Op::FieldAddress(_) | Op::ElementAddress = self.insts[address].op {
            address = self.insts[address].args[0];
        }
        address
    }

    /// The local variable that an address leads into.
    pub fn variable_of(&self, address: Value) -> Option<Value> {
        let base = self.base_of(address);
        if let Op::Variable(_) = self.insts[base].op { Some(base) } else { None }
    }

    pub fn has_signature_of(&self, other: &Function) -> bool {
        let type_of = |param: &Param| param.ty;
        self.result == other.result
            && self.params.iter().map(type_of).eq(other.params.iter().map(type_of))
    }

    pub fn is_dispatcher(&self) -> bool {
        self.inlining == Inlining::Dispatcher
    }

    /// The result of a function that does nothing but return a constant.
    pub fn returned_constant(&self) -> Option<Ty> {
        let (&last, before) = self.regions[Self::BODY].split_last()?;
        let last = &self.insts[last];
        if last.op != Op::Return || before.iter().any(|&value| self.constant(value).is_none()) {
            return None;
        }
        self.constant(*last.args.first()?)
    }

    /// The value of a `Constant` instruction that is an integer or a bool.
    pub fn integer(&self, terms: &Terms, value: Value) -> Option<i64> {
        terms.as_integer(self.constant(value)?)
    }

    /// The term of a `Constant` instruction.
    #[inline(always)]
    pub fn constant(&self, value: Value) -> Option<Ty> {
        match self.insts[value].op {
            Op::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Inst {
    pub op: Op,
    /// Every value that the instruction reads.
    pub args: Operands,
    pub ty: Ty,
    pub span: Span,
}

/// What an instruction does. The comment on each case lists its arguments in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Param(u32),
    Constant(Ty),

    /// The address of a local variable, which holds zero each time that this is executed.
    Variable(Name),
    /// The address of a global, with its generic arguments.
    Global(GlobalId, List),
    /// `[buffer]`: the address of what it holds, which for a structured buffer is a runtime array
    /// of its elements, and for a byte-address buffer one of `uint`.
    Contents,
    /// `[address]`
    FieldAddress(u32),
    /// `[address, index]`: in an array, a vector, or the rows of a matrix. The index has any
    /// integer type, and one that is out of range is clamped.
    ElementAddress,
    /// `[address]`
    Load,
    /// `[address, value]`
    Store,

    /// `[fields, elements or rows]`. A vector may also be made of shorter vectors.
    Construct,
    /// `[element]`: an array, a vector or a matrix that is filled with it. Only a scalar fills a
    /// matrix, and a scalar fills itself.
    Splat,
    /// `[struct]`
    Field(u32),
    /// `[array, vector or matrix, index]`
    Element,
    /// `[vector]`: the first `len` lanes make a vector.
    Swizzle {
        lanes: [u8; 4],
        len: u8,
    },

    /// `[operand]`: componentwise on scalars, vectors and matrices.
    Unary(UnaryOp),
    /// `[left, right]`: componentwise and not short-circuiting. Both have one type, though the
    /// right side of a shift may have any integer type of the same shape, and counts modulo the
    /// width of the left. Bit operators take bools too.
    Binary(BinaryOp),
    /// `[operand]`: to another scalar type, or the same, in the same shape.
    Convert,
    /// `[condition, then, else]`: the condition is a bool, or bools in the operands' shape.
    Select,
    Intrinsic(Intrinsic),
    /// `[arguments]`: a function term, or a lookup that gives one. In a concrete module this is
    /// `Op::Call`.
    GenericCall(Ty),
    Call(super::FunctionId),

    /// `[condition]`
    If(RegionId, RegionId),
    /// `[selector]`: an integer. No case falls through.
    Switch(Box<Switch>),
    /// `[first values of the loop's parameters]`: runs until an `Exit`.
    Loop(RegionId, Unrolling),
    Block(RegionId),
    /// A value that the loop carries from one iteration to the next.
    LoopParam(Value, u32),
    /// A value that the exits of a construct give it.
    Result(Value, u32),
    /// `[results]`: goes on after an enclosing construct, however far out.
    Exit(Value),
    /// `[next values of the parameters]`: starts the next iteration of an enclosing loop.
    Continue(Value),
    /// `[value]`, or nothing.
    Return,
    Discard,
    Unreachable,

    /// `[value]`: makes an interface value from one whose type has this witness.
    Wrap(Ty),
    /// `[interface value, or its address]`: the same value or address, with the opened type of `slot`.
    Open {
        slot: u32,
    },
    /// `[function value, arguments]`
    CallValue,
    /// Runs the region for each element of the pack term `over`. The result is the pack of the values
    /// that the last instruction of the region has, or void.
    Expand {
        over: Ty,
        body: RegionId,
    },
    /// `[pack]`: its element at the index of the nearest enclosing `Expand`.
    Each,
    /// `[pack]`
    Pick(super::PackPart),
    /// `[packs]`: joined into one.
    Concat,
}

impl Op {
    /// Whether it is this intrinsic.
    #[inline(always)]
    pub fn is(&self, intrinsic: impl Into<Intrinsic>) -> bool {
        matches!(*self, Op::Intrinsic(own) if own == intrinsic.into())
    }

    /// Whether it has regions.
    #[inline(always)]
    pub fn is_construct(&self) -> bool {
        matches!(self, Op::If(..) | Op::Switch(_) | Op::Loop(..) | Op::Block(_) | Op::Expand { .. })
    }

    /// Whether control never goes on to a next instruction.
    #[inline(always)]
    pub fn is_terminator(&self) -> bool {
        matches!(self, Op::Exit(_) | Op::Continue(_) | Op::Return | Op::Discard | Op::Unreachable)
    }

    pub fn for_each_region_mut(&mut self, mut visit: impl FnMut(&mut RegionId)) {
        match self {
            Op::If(then, otherwise) => {
                visit(then);
                visit(otherwise);
            }
            Op::Switch(switch) => {
                for case in &mut switch.cases {
                    visit(&mut case.body);
                }
                visit(&mut switch.default);
            }
            Op::Loop(body, _) | Op::Block(body) | Op::Expand { body, .. } => visit(body),
            _ => {}
        }
    }

    /// A switch's default comes last.
    pub fn regions(&self) -> ShortList<RegionId> {
        match self {
            Op::If(then, otherwise) => ShortList::Two([*then, *otherwise]),
            Op::Switch(switch) => {
                switch.cases.iter().map(|case| case.body).chain([switch.default]).collect()
            }
            Op::Loop(body, _) | Op::Block(body) | Op::Expand { body, .. } => {
                ShortList::One([*body])
            }
            _ => ShortList::Empty,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Switch {
    pub cases: Vec<Case>,
    pub default: RegionId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Case {
    /// Numbers of the selector's type.
    pub values: Vec<Ty>,
    pub body: RegionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unrolling {
    None,
    /// `[unroll]`: where the trip count is a constant.
    Preferred,
    /// `[ForceUnroll]`, with its bound on the trip count if it has one. Failing is an error.
    Forced(Option<u32>),
    /// `[MaxIters]`, with a number: not unrolled.
    Bounded(Ty),
}
