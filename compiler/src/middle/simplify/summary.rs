//! What is known of a function before it is walked: its size, and what it and its loops write.

use super::tables::{SMALL_ARRAY, Tables};
use super::{Effort, Program};
use crate::base::session::Session;
use crate::base::{Handle, Map};
use crate::ir::{
    AutodiffOp, BufferOp, Function, FunctionId, GlobalId, HandleOp, Inlining, Inst, Intrinsic,
    IntrinsicClass, Module, Op, RegionId, StaticOp, Term, Ty, Value,
};

/// A function of at most this size costs about what its call does.
const SMALL: usize = 24;
/// Up to this size, a function is inlined wherever that promises more than saving the call. The
/// bound keeps growth linear.
pub(super) const MODERATE: usize = 2000;

/// Above this size, the calls that pass the same resources share a copy of the function.
const SHARED_WITH_RESOURCES: usize = 32;
/// The same for a function that only takes addresses or constants. Its copy costs more, since
/// variables go in and out by value.
const SHARED_WITHOUT_RESOURCES: usize = 128;

pub(super) struct Summary {
    /// Its operations, with those of the callees that are inlined.
    pub size: usize,
    /// It has no meaning, or no legal signature, outside its callers.
    pub must_inline: bool,
    /// It is large, and only its arguments need it inlined, so calls with the same may share a copy.
    may_be_shared: bool,
    /// For such a copy, the function that is inlined into it.
    pub original: Option<FunctionId>,
    /// Inlining can spare a dispatch, or the copy of an array.
    gains_from_inlining: bool,
    /// It, or a callee, needs a constant that only its caller can give.
    needs_constants: bool,
    pub is_library: bool,
    uses_globals: bool,
    pub uses_promoted_globals: bool,
    pub writes: Writes,
    pub loops: Map<Value, Writes>,
    /// By value: whether a variable is indexed by something that may not be a constant.
    pub is_indexed: Vec<bool>,
    /// What it always returns.
    pub constant: Option<Ty>,
}

#[derive(Clone, Default)]
pub(super) struct Writes {
    /// The written places that are declared outside the function or loop.
    pub places: Vec<Place>,
    /// Whether it writes to buffers or globals, or has any other effect.
    pub shared: bool,
}

/// A variable, or a field in it. It stands for all that lies inside.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub base: Base,
    fields: [u32; 4],
    len: u8,
    /// The address is somewhere inside, so that no more fields can be added.
    is_vague: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Base {
    /// With the number of loops around its declaration.
    Variable(Value, u32),
    Param(u32),
    Promoted(GlobalId),
    /// What a call returns: a place in any of its arguments, or a shared one.
    Returned(Value),
    Shared,
}

impl Place {
    const fn new(base: Base) -> Self {
        Self { base, fields: [0; 4], len: 0, is_vague: false }
    }

    pub fn fields(&self) -> &[u32] {
        &self.fields[..self.len as usize]
    }

    fn field(mut self, index: u32) -> Self {
        self.is_vague |= self.len as usize == self.fields.len();
        if !self.is_vague {
            self.fields[self.len as usize] = index;
            self.len += 1;
        }
        self
    }
}

impl Program {
    /// `None` while the function is being summarized, and for a copy that has only just been made.
    pub(super) fn summary(&self, id: FunctionId) -> Option<&Summary> {
        self.summaries.get(id.index())?.as_ref()
    }

    /// Whether calls of the function go to copies of it, where their arguments allow that.
    pub(super) fn shares(&self, id: FunctionId, summary: &Summary) -> bool {
        summary.may_be_shared && self.callers[id.index()] > 1
    }

    /// Whether a function is inlined whatever its arguments.
    pub(super) fn inlines(&self, id: FunctionId, summary: &Summary) -> bool {
        if summary.original.is_some() {
            return false;
        }
        summary.must_inline
            || summary.gains_from_inlining && summary.size <= MODERATE
            || self.effort == Effort::Full
                && (summary.size <= SMALL || self.callers[id.index()] == 1)
    }
}

impl Summary {
    pub fn of(
        function: &Function,
        session: &Session,
        module: &Module,
        tables: &mut Tables,
        program: &Program,
    ) -> Self {
        let mut summary = Summary {
            size: 0,
            must_inline: function.inlining == Inlining::Always,
            may_be_shared: false,
            original: None,
            gains_from_inlining: function.is_dispatcher(),
            needs_constants: function.params.iter().any(|param| param.is_constexpr),
            is_library: session.sources.is_library(function.symbol.span),
            uses_globals: false,
            uses_promoted_globals: false,
            writes: Writes::default(),
            loops: Map::default(),
            is_indexed: vec![false; function.insts.len()],
            constant: None,
        };
        let mut least_shared_size = SHARED_WITHOUT_RESOURCES;
        for ty in function.params.iter().map(|param| param.ty).chain([function.result]) {
            let contents = tables.contents(module, ty);
            if contents.opaque {
                least_shared_size = SHARED_WITH_RESOURCES;
            }
            summary.must_inline |= contents.opaque || module.terms.pointee(ty).is_some();
            summary.gains_from_inlining |= contents.array || contents.interface_value;
        }
        let places = vec![Place::new(Base::Shared); function.insts.len()];
        let mut walk = Walk { function, module, tables, program, summary, places, depth: 0 };
        walk.region(Function::BODY);
        let mut summary = walk.summary;
        summary.writes.places.sort_unstable();
        summary.writes.places.dedup();
        summary.needs_constants &= summary.is_library || !function.params.is_empty();
        summary.must_inline |= summary.needs_constants || summary.uses_promoted_globals;
        summary.may_be_shared = summary.must_inline
            && summary.size > least_shared_size
            && function.inlining == Inlining::Automatic
            && !(summary.is_library || summary.uses_promoted_globals || program.has_cycles)
            && !tables.contents(module, function.result).opaque
            && module.terms.pointee(function.result).is_none();
        if function.inlining == Inlining::Never {
            (summary.must_inline, summary.gains_from_inlining) = (false, false);
            summary.writes.shared = true;
        }
        summary
    }

    /// Marks the function as the copy of another. Its arguments are settled, so it is only called.
    pub fn make_copy_of(&mut self, original: FunctionId) {
        self.original = Some(original);
        (self.must_inline, self.may_be_shared, self.needs_constants) = (false, false, false);
    }

    pub fn may_be_constant(&self, function: &Function) -> bool {
        function.params.is_empty() && function.result != Ty::VOID && self.is_pure()
    }

    /// Whether it only computes with its arguments.
    pub fn is_pure(&self) -> bool {
        !self.uses_globals && !self.writes.shared
    }

    /// Whether an array variable is small, and only indexed by constants.
    pub fn is_promotable(&self, variable: Value, elements: u32) -> bool {
        elements <= SMALL_ARRAY && !self.is_indexed[variable.index()]
    }

    pub fn can_promote_any(
        &self,
        function: &Function,
        module: &Module,
        tables: &mut Tables,
    ) -> bool {
        function.insts.iter().any(|(value, inst)| {
            matches!(inst.op, Op::Variable(_))
                && module.terms.pointee(inst.ty).is_some_and(|ty| {
                    let contents = tables.contents(module, ty);
                    contents.array && self.is_promotable(value, contents.elements)
                })
        })
    }
}

struct Walk<'a> {
    function: &'a Function,
    module: &'a Module,
    tables: &'a mut Tables,
    program: &'a Program,
    /// Its `writes` are those of the innermost loop.
    summary: Summary,
    /// By address.
    places: Vec<Place>,
    /// How many loops enclose the current instruction.
    depth: u32,
}

impl Walk<'_> {
    fn region(&mut self, region: RegionId) {
        for &value in &self.function.regions[region] {
            let inst = &self.function.insts[value];
            let base = match inst.op {
                Op::Load if self.program.has_coherent_memory => {
                    let is_local = matches!(self.place(inst.args[0]).base, Base::Variable(..));
                    self.summary.writes.shared |= !is_local && self.summary.uses_globals;
                    continue;
                }
                Op::Constant(_) | Op::Load | Op::Field(_) | Op::Return | Op::Exit(_) => continue,
                Op::Variable(_) => Base::Variable(value, self.depth),
                Op::Param(index) => Base::Param(index),
                Op::Global(id, _) => {
                    let is_promoted = self.tables.is_promoted(self.module, id);
                    self.summary.uses_globals = true;
                    self.summary.uses_promoted_globals |= is_promoted;
                    if is_promoted { Base::Promoted(id) } else { Base::Shared }
                }
                Op::FieldAddress(index) => {
                    self.places[value.index()] = self.place(inst.args[0]).field(index);
                    continue;
                }
                Op::Store => {
                    self.write(self.place(inst.args[0]));
                    continue;
                }
                _ => {
                    self.operation(value, inst);
                    continue;
                }
            };
            self.places.as_mut_slice()[value.index()] = Place::new(base);
        }
    }

    #[inline(always)]
    fn place(&self, address: Value) -> Place {
        self.places.as_slice()[address.index()]
    }

    fn is_address(&self, value: Value) -> bool {
        self.module.terms.pointee(self.function.insts[value].ty).is_some()
    }

    fn operation(&mut self, value: Value, inst: &Inst) {
        self.summary.size = self.summary.size.saturating_add(1);
        match inst.op {
            Op::ElementAddress => {
                let terms = &self.module.terms;
                let container = terms.pointee(self.function.insts[inst.args[0]].ty);
                if self.function.constant(inst.args[1]).is_none()
                    && container.is_some_and(|ty| matches!(terms[ty], Term::Array(..)))
                {
                    self.mark_indexed(inst.args[0]);
                }
                self.places[value.index()] = Place { is_vague: true, ..self.place(inst.args[0]) };
            }
            Op::Call(callee) => self.call(value, inst, callee),
            Op::Intrinsic(Intrinsic::Autodiff(AutodiffOp::Detach)) if self.is_address(value) => {
                self.places[value.index()] = self.place(inst.args[0]);
                self.write(self.place(value));
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(inst, intrinsic),
            Op::Discard => self.summary.writes.shared = true,
            Op::Loop(body, _) => {
                let outer = std::mem::take(&mut self.summary.writes);
                self.depth += 1;
                self.region(body);
                self.depth -= 1;
                let mut inner = std::mem::replace(&mut self.summary.writes, outer);
                inner.places.sort_unstable();
                inner.places.dedup();
                self.summary.writes.shared |= inner.shared;
                for &place in &inner.places {
                    self.write(place);
                }
                self.summary.loops.insert(value, inner);
            }
            Op::If(..) | Op::Switch(_) | Op::Block(_) => {
                for region in inst.op.regions() {
                    self.region(region);
                }
            }
            _ => {}
        }
    }

    fn intrinsic(&mut self, inst: &Inst, intrinsic: Intrinsic) {
        match intrinsic {
            Intrinsic::Static(StaticOp::Assert) => {
                let may_fail = self.function.integer(&self.module.terms, inst.args[0]) != Some(1);
                self.summary.needs_constants |= may_fail;
                self.summary.writes.shared |= may_fail;
            }
            // Whether it is reached must not depend on how much is inlined by choice.
            Intrinsic::Requires(_) => {
                self.summary.needs_constants = true;
                self.summary.writes.shared = true;
            }
            Intrinsic::Static(StaticOp::Unavailable) => {
                self.summary.must_inline |= self.summary.is_library
            }
            // The library's calls give these their constants, and errors their places.
            Intrinsic::Vulkan(_) | Intrinsic::Experimental(_) => {
                self.summary.must_inline |= self.summary.is_library;
                self.summary.uses_globals = true;
                if intrinsic.class() == IntrinsicClass::Effect {
                    self.summary.writes.shared = true;
                    self.write_addresses(&inst.args);
                }
            }
            Intrinsic::Buffer(BufferOp::ByteLoad) => {
                self.summary.writes.shared |= self.program.has_coherent_memory
            }
            // Only the entry point knows which input a value comes from.
            Intrinsic::Input(_) => self.summary.uses_promoted_globals = true,
            Intrinsic::Handle(HandleOp::New) => self.summary.uses_globals = true,
            _ if intrinsic.class() == IntrinsicClass::Effect => {
                // The outputs of a mesh belong to the entry point, as promoted globals do.
                self.summary.uses_promoted_globals |= matches!(intrinsic, Intrinsic::Mesh(_));
                self.summary.writes.shared = true;
                self.write_addresses(&inst.args);
            }
            _ => {}
        }
    }

    fn call(&mut self, value: Value, inst: &Inst, id: FunctionId) {
        self.places[value.index()] = Place::new(Base::Returned(value));
        for &arg in &inst.args {
            if self.is_address(arg) {
                self.mark_indexed(arg);
            }
        }
        let Some(callee) = self.program.summary(id) else {
            self.summary.writes.shared = true;
            return self.write_addresses(&inst.args);
        };
        if callee.constant.is_some() {
            return;
        }
        if self.program.inlines(id, callee) && !self.program.shares(id, callee) {
            self.summary.size = self.summary.size.saturating_add(callee.size);
        }
        let is_constant = |&arg: &Value| self.function.constant(arg).is_some();
        self.summary.needs_constants |= callee.needs_constants
            && (self.summary.is_library || !inst.args.iter().all(is_constant));
        self.summary.uses_globals |= callee.uses_globals;
        self.summary.uses_promoted_globals |= callee.uses_promoted_globals;
        self.summary.writes.shared |= callee.writes.shared;
        for &written in &callee.writes.places {
            let Base::Param(index) = written.base else {
                self.write(written);
                continue;
            };
            let arg = self.place(inst.args[index as usize]);
            self.write(written.fields().iter().fold(arg, |place, &field| place.field(field)));
        }
    }

    fn mark_indexed(&mut self, address: Value) {
        if let Base::Variable(variable, _) = self.place(address).base {
            self.summary.is_indexed[variable.index()] = true;
        }
    }

    fn write_addresses(&mut self, args: &[Value]) {
        for &arg in args {
            if self.is_address(arg) {
                self.write(Place { is_vague: true, ..self.place(arg) });
            }
        }
    }

    fn write(&mut self, place: Place) {
        match place.base {
            Base::Variable(_, depth) if depth >= self.depth => {}
            Base::Shared => self.summary.writes.shared = true,
            Base::Returned(call) => {
                self.summary.writes.shared = true;
                self.write_addresses(&self.function.insts[call].args);
            }
            _ => self.summary.writes.places.push(place),
        }
    }
}
