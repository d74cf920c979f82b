//! WGSL takes a barrier only where it can prove that all threads of the group come together, and
//! no directive turns that off. Its proof trusts nothing that is read from writable memory.
//!
//! Where a barrier depends on such a value, the threads agree on it through
//! `workgroupUniformLoad`. Where it depends on the thread itself, there is a warning.

use crate::base::diagnostic::Code;
use crate::base::reflect::BindingKind;
use crate::base::session::Session;
use crate::base::{Handle, Map, Set};
use crate::interface::bind::Bindings;
use crate::ir::{
    AtomicOp, BufferOp, BuiltIn, Function, FunctionId, GlobalId, Inst, Intrinsic, IntrinsicClass,
    Module, Op, Port, RegionId, Storage, Value,
};

#[derive(Default)]
pub(super) struct Uniformity {
    agreed: Set<(FunctionId, Value)>,
}

impl Uniformity {
    /// Callees come before their callers.
    pub fn analyze(
        session: &mut Session,
        module: &Module,
        bindings: &Bindings,
        functions: &[FunctionId],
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
        let (mut agreed, mut waiting) = (Set::default(), Set::default());
        for &id in functions {
            let function = &module.functions[id];
            for construct in deciders(function, id, &mut waiting) {
                let inst = &function.insts[construct];
                match levels.values[&id][inst.args[0].index()] {
                    Level::Proven => {}
                    Level::Shared => _ = agreed.insert((id, construct)),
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

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// WGSL knows that all threads have the same value.
    #[default]
    Proven,
    /// They have, unless they race; but WGSL does not know.
    Shared,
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
            Op::Intrinsic(intrinsic)
                if intrinsic == Intrinsic::Atomic(AtomicOp::Load)
                    || intrinsic.is_texture_access() =>
            {
                Level::Shared
            }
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
            Storage::Bound(slot, _) => match self.bindings.slots[slot].kind {
                BindingKind::Storage { writable: true, .. } => Level::Shared,
                _ => Level::Proven,
            },
            Storage::SpecializationConstant { .. } => Level::Proven,
            _ => Level::Shared,
        }
    }
}

/// The `If`s and `Switch`es that decide whether a thread reaches a barrier. Adds the function to
/// `waiting` if it has one.
fn deciders(function: &Function, id: FunctionId, waiting: &mut Set<FunctionId>) -> Vec<Value> {
    let mut search = Search {
        function,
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
                Op::Intrinsic(intrinsic) if intrinsic.is_barrier() => self.barriers += 1,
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
