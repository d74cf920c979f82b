//! WGSL takes a barrier only where it can prove that all threads of the group come together, and
//! no directive turns that off. Its proof trusts nothing that is read from writable memory.
//!
//! Where a barrier depends on such a value, the threads agree on it through
//! `workgroupUniformLoad`. Where it depends on the thread itself, there is a warning.
//!
//! WGSL has no fence either, so one is written as a barrier. Slang lets any thread pass a fence
//! alone, and as a barrier that would pair up with another thread's real one, so it is an error.

use crate::base::diagnostic::Code;
use crate::base::reflect::BindingKind;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Handle, Map, Set};
use crate::interface::bind::Bindings;
use crate::ir::{
    AtomicOp, BufferOp, BuiltIn, Coherence, Function, FunctionId, GlobalId, Inst, Intrinsic,
    IntrinsicClass, Module, Op, Port, RegionId, Storage, Value,
};

#[derive(Default)]
pub(super) struct Uniformity {
    agreed: Set<(FunctionId, Value)>,
}

impl Uniformity {
    /// Callees come before their callers. `in_groups` has those functions that a group of several
    /// threads may run.
    pub fn analyze(
        session: &mut Session,
        module: &Module,
        bindings: &Bindings,
        functions: &[FunctionId],
        in_groups: &Set<FunctionId>,
    ) -> Self {
        let mut levels = Levels {
            module,
            bindings,
            values: Map::default(),
            shared: Map::default(),
            has_changed: true,
        };
        while std::mem::take(&mut levels.has_changed) {
            functions.iter().for_each(|&id| levels.function(id));
        }
        let (mut agreed, mut waiting, mut fencing) =
            (Set::default(), Set::default(), Set::default());
        for &id in functions {
            let function = &module.functions[id];
            let before_fences = deciders(function, id, Intrinsic::is_fence, &mut fencing);
            for construct in deciders(function, id, Intrinsic::is_barrier, &mut waiting) {
                let inst = &function.insts[construct];
                let mut level = levels.values[&id][inst.args[0].index()];
                if !in_groups.contains(&id) {
                    level = level.min(Level::Shared);
                }
                match level {
                    Level::Proven => {}
                    Level::Changing | Level::Varying if before_fences.contains(&construct) => {
                        report_divergent_fence(session, inst.span);
                    }
                    Level::Shared | Level::Changing => _ = agreed.insert((id, construct)),
                    Level::Varying => {
                        _ = session.report_once(
                            Code::DivergentBarrier,
                            inst.span,
                            "this may differ between threads, and decides whether they reach a \
                         barrier; browsers refuse that"
                                .to_owned(),
                        )
                    }
                }
            }
        }
        Self { agreed }
    }

    pub fn needs_agreement(&self, function: FunctionId, construct: Value) -> bool {
        self.agreed.contains(&(function, construct))
    }
}

fn report_divergent_fence(session: &mut Session, span: Span) {
    let message = "this may differ between threads, and decides whether they reach a fence or an \
        atomic with a `MemoryOrder`; in WGSL that waits for the whole group";
    if let Some(report) = session.report_once(Code::Unsupported, span, message.into()) {
        report.note("move the fence to where every thread of the group passes it");
        report.note("this entry point is WGSL because that was asked for, or wgpu needs it");
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// WGSL knows that all threads have the same value.
    #[default]
    Proven,
    /// They have, unless they race; but WGSL does not know.
    Shared,
    /// They read one place, which others may change meanwhile without a race. The threads must still
    /// agree on whether they reach a barrier, but not a fence.
    Changing,
    Varying,
}

/// What passes between functions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Channel {
    Global(GlobalId),
    Param(FunctionId, u32),
    /// The control at the calls of the function.
    Entry(FunctionId),
    Result(FunctionId),
}

struct Levels<'a> {
    module: &'a Module,
    bindings: &'a Bindings,
    /// For an address, that of its indices and of what is stored there. For a loop, that of the
    /// control with which it repeats.
    values: Map<FunctionId, Vec<Level>>,
    shared: Map<Channel, Level>,
    has_changed: bool,
}

/// The jumps out of a region: where they go, with `None` for a return, and under what control.
type Jumps = Vec<(Option<Value>, Level)>;

impl Levels<'_> {
    fn function(&mut self, id: FunctionId) {
        let len = self.module.functions[id].insts.len();
        let mut values = self.values.remove(&id).unwrap_or_else(|| vec![Level::Proven; len]);
        self.region(id, &mut values, Function::BODY, Level::Proven, &mut Vec::new());
        self.values.insert(id, values);
    }

    fn get(&self, channel: Channel) -> Level {
        self.shared.get(&channel).copied().unwrap_or_default()
    }

    fn send(&mut self, channel: Channel, level: Level) {
        if level > self.get(channel) {
            self.shared.insert(channel, level);
            self.has_changed = true;
        }
    }

    fn raise(&mut self, known: &mut Level, level: Level) {
        self.has_changed |= level > *known;
        *known = level.max(*known);
    }

    fn region(
        &mut self,
        id: FunctionId,
        values: &mut [Level],
        region: RegionId,
        mut control: Level,
        jumps: &mut Jumps,
    ) {
        let function = &self.module.functions[id];
        for &value in &function.regions[region] {
            let inst = &function.insts[value];
            let args = inst.args.iter().map(|arg| values[arg.index()]).max().unwrap_or_default();
            let level = args.max(control);
            match inst.op {
                Op::Store => {
                    let base = function.base_of(inst.args[0]);
                    match function.insts[base].op {
                        Op::Global(global, _) => self
                            .send(Channel::Global(global), level.max(self.get(Channel::Entry(id)))),
                        _ => self.raise(&mut values[base.index()], level),
                    }
                }
                Op::Exit(target) | Op::Continue(target) => jumps.push((Some(target), control)),
                Op::Return | Op::Unreachable => {
                    self.send(Channel::Result(id), level);
                    jumps.push((None, control));
                }
                Op::Call(callee) => {
                    for (arg, index) in inst.args.iter().zip(0..) {
                        self.send(Channel::Param(callee, index), values[arg.index()]);
                    }
                    self.send(Channel::Entry(callee), control.max(self.get(Channel::Entry(id))));
                    let result = level.max(self.get(Channel::Result(callee)));
                    self.raise(&mut values[value.index()], result);
                }
                ref op if op.is_construct() => {
                    let (inside, mut inner) = (level.max(values[value.index()]), Jumps::new());
                    for region in op.regions() {
                        self.region(id, values, region, inside, &mut inner);
                    }
                    for (target, level) in inner {
                        if let Op::Loop(..) = op {
                            self.raise(&mut values[value.index()], level);
                        }
                        if target != Some(value) {
                            control = control.max(level);
                            jumps.push((target, level));
                        }
                    }
                }
                _ => {
                    let level = level.max(self.source(id, function, inst));
                    self.raise(&mut values[value.index()], level);
                }
            }
        }
    }

    /// What an instruction adds to the levels of its arguments.
    fn source(&self, id: FunctionId, function: &Function, inst: &Inst) -> Level {
        match inst.op {
            Op::Param(index) => self.get(Channel::Param(id, index)),
            Op::Load => match function.insts[function.base_of(inst.args[0])].op {
                Op::Global(global, _) => self.global(global),
                _ => Level::Proven,
            },
            // A table lies in a private variable.
            Op::Element if function.constant(inst.args[0]).is_some() => Level::Shared,
            Op::Intrinsic(Intrinsic::Buffer(BufferOp::ArrayLength)) => Level::Proven,
            Op::Intrinsic(Intrinsic::Atomic(AtomicOp::Load)) => Level::Changing,
            Op::Intrinsic(intrinsic) if intrinsic.is_texture_access() => Level::Shared,
            Op::Intrinsic(intrinsic) => match intrinsic.class() {
                IntrinsicClass::Observing | IntrinsicClass::Effect => Level::Varying,
                _ => Level::Proven,
            },
            _ => Level::Proven,
        }
    }

    fn global(&self, id: GlobalId) -> Level {
        use BuiltIn::*;
        match self.module.globals[id].storage {
            Storage::Input(Port::BuiltIn(GroupId | GroupCount)) => Level::Proven,
            Storage::Input(Port::BuiltIn(LaneCount | WaveCount)) => Level::Shared,
            Storage::Input(_) | Storage::Output(_) => Level::Varying,
            Storage::Private => self.get(Channel::Global(id)).max(Level::Shared),
            Storage::Bound(slot, _) => {
                let slot = &self.bindings.slots[slot];
                match (&slot.kind, self.bindings.leaves[slot.leaf].decorations.coherence) {
                    (BindingKind::Storage { writable: true, .. }, Coherence::Ordinary) => {
                        Level::Shared
                    }
                    (BindingKind::Storage { writable: true, .. }, _) => Level::Changing,
                    _ => Level::Proven,
                }
            }
            Storage::SpecializationConstant { .. } => Level::Proven,
            _ => Level::Shared,
        }
    }
}

/// The `If`s and `Switch`es that decide whether a thread reaches a barrier for which `is_sought`
/// holds. Adds the function to `waiting` if it has one.
fn deciders(
    function: &Function,
    id: FunctionId,
    is_sought: fn(Intrinsic) -> bool,
    waiting: &mut Set<FunctionId>,
) -> Vec<Value> {
    let mut search = Search {
        function,
        is_sought,
        waiting,
        barriers: 0,
        extents: Map::default(),
        open: Vec::new(),
        jumps: Vec::new(),
        found: Vec::new(),
    };
    search.region(Function::BODY);
    let Search { barriers, extents, jumps, mut found, .. } = search;
    for Jump { target, barriers_before, passed } in jumps {
        // It skips the barriers that follow it in its target, and all those of a loop that it cuts.
        let end = target.map_or(barriers, |label| extents[&label].1);
        let loops = passed
            .iter()
            .chain(&target)
            .filter(|&&passed| matches!(function.insts[passed].op, Op::Loop(..)));
        let start = loops.map(|construct| extents[construct].0).fold(barriers_before, u32::min);
        if start < end {
            found.extend(passed);
        }
    }
    if barriers > 0 {
        waiting.insert(id);
    }
    found.retain(|&branch| !function.insts[branch].args.is_empty());
    found.sort();
    found.dedup();
    found
}

struct Jump {
    target: Option<Value>,
    barriers_before: u32,
    /// The constructs that it leaves on the way.
    passed: Vec<Value>,
}

struct Search<'a> {
    function: &'a Function,
    is_sought: fn(Intrinsic) -> bool,
    waiting: &'a Set<FunctionId>,
    barriers: u32,
    /// How many barriers come before the start and the end of each construct.
    extents: Map<Value, (u32, u32)>,
    open: Vec<Value>,
    jumps: Vec<Jump>,
    found: Vec<Value>,
}

impl Search<'_> {
    fn region(&mut self, region: RegionId) {
        for &value in &self.function.regions[region] {
            match self.function.insts[value].op {
                Op::Intrinsic(intrinsic) if (self.is_sought)(intrinsic) => self.barriers += 1,
                Op::Call(callee) if self.waiting.contains(&callee) => self.barriers += 1,
                Op::Exit(target) | Op::Continue(target) => self.jump(Some(target)),
                Op::Return | Op::Unreachable => self.jump(None),
                ref op if op.is_construct() => {
                    let start = self.barriers;
                    self.open.push(value);
                    op.regions().into_iter().for_each(|inner| self.region(inner));
                    self.open.pop();
                    self.extents.insert(value, (start, self.barriers));
                    if self.barriers > start {
                        self.found.push(value);
                    }
                }
                _ => {}
            }
        }
    }

    fn jump(&mut self, target: Option<Value>) {
        let passed = self
            .open
            .iter()
            .rev()
            .copied()
            .take_while(|&construct| Some(construct) != target)
            .collect();
        self.jumps.push(Jump { target, barriers_before: self.barriers, passed });
    }
}
