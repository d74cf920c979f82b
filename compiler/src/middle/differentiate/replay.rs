//! What reverse mode may compute again, and what it has to record.
//!
//! The backward pass runs each branch and each iteration forward once more just before it goes back
//! through it. Pure code gives the same values then, and so does code on variables of that region.
//! Code on memory from further out is left out: its writes have been done, and what it read comes
//! from a tape, unless nothing has changed that memory since.
//!
//! `[PreferCheckpoint]` puts all numbers of a function on tapes, where its loops allow that.
//! `[PreferRecompute]` promises that the buffers and textures that it reads stay as they are.
//! It is not believed of one that the function being differentiated goes on to write.

use super::Context;
use super::induction::LoopFacts;
use crate::base::limits;
use crate::base::{Handle, Map};
use crate::ir::{
    AtomicOp, AutodiffOp, Flow, Function, FunctionId, GlobalId, Inst, Intrinsic, IntrinsicClass,
    Module, Op, Preference, RegionId, Resource, StaticOp, Storage, Term, TextureClass, Ty, Value,
};

pub(super) struct Plan {
    /// By value, for what cannot simply run again: the depth of the region that owns it, whose
    /// forward pass is the one that runs it. Buffers and globals belong to the function's body, at
    /// depth 0.
    pub owner_depths: Vec<Option<u32>>,
    /// By construct: whether the backward pass has anything to do in it.
    pub has_activity: Vec<bool>,
}

/// The most that some code does to memory that shaders can write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    None,
    ReadsResources,
    ReadsVariables,
    Writes,
}

/// The depths of the regions that own the instructions of some code.
struct Owners {
    /// Whether the function's body is among them.
    has_outermost: bool,
    /// The least of the others.
    least: u32,
}

struct EnclosingLoop {
    depth: u32,
    position: u32,
    /// The length of a tape for it and the loops around; `None` if that would be too long.
    entries: Option<u32>,
}

/// A read that needs a tape if its memory is written at `since` or later.
struct Read {
    value: Value,
    variable: Option<Value>,
    owner_depth: u32,
    since: u32,
}

/// Where a resource comes from. Resources of one origin count as the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Global(GlobalId),
    Param,
}

impl Origin {
    /// Of the resource or address that is the instruction's first argument.
    fn of(function: &Function, inst: &Inst) -> Option<Self> {
        let first = &function.insts[*inst.args.first()?];
        match first.op {
            Op::Global(id, _) => Some(Self::Global(id)),
            Op::Param(_) => Some(Self::Param),
            Op::Load
            | Op::Contents
            | Op::Field(_)
            | Op::FieldAddress(_)
            | Op::Element
            | Op::ElementAddress => Self::of(function, first),
            _ => None,
        }
    }
}

struct Survey<'a> {
    module: &'a Module,
    context: &'a Context<'a>,
    plan: Plan,
    accesses: Accesses<'a>,
    /// By variable.
    depths: Map<Value, u32>,
    /// By variable, or `None` for shared memory: the position of the last write.
    last_writes: Map<Option<Value>, u32>,
    reads: Vec<Read>,
    /// The reads that `[PreferRecompute]` covers, with what they read.
    promised_reads: Vec<(Read, Origin)>,
    /// The position of the last write to each resource.
    resource_writes: Map<Origin, u32>,
    facts: &'a Map<Value, LoopFacts>,
    loops: Vec<EnclosingLoop>,
    /// Of the enclosing calls that have one.
    preferences: Vec<Preference>,
    position: u32,
}

impl Plan {
    pub fn of(module: &Module, context: &Context, facts: &Map<Value, LoopFacts>) -> Self {
        let count = context.source.insts.len();
        let mut survey = Survey {
            module,
            context,
            plan: Plan { owner_depths: vec![None; count], has_activity: vec![false; count] },
            accesses: Accesses::new(module),
            depths: Map::default(),
            last_writes: Map::default(),
            reads: Vec::new(),
            promised_reads: Vec::new(),
            resource_writes: Map::default(),
            facts,
            loops: Vec::new(),
            preferences: Vec::new(),
            position: 0,
        };
        survey.region(Function::BODY, 0);
        if context
            .customs
            .values()
            .any(|&custom| survey.accesses.access_of(custom) == Access::Writes)
        {
            survey.last_writes.insert(None, u32::MAX);
        }
        let Survey { mut plan, mut reads, last_writes, promised_reads, resource_writes, .. } =
            survey;
        for (read, origin) in promised_reads {
            if resource_writes.get(&origin).is_some_and(|&last| last >= read.since) {
                reads.push(read);
            }
        }
        for read in reads {
            if last_writes.get(&read.variable).is_some_and(|&last| last >= read.since) {
                plan.owner_depths[read.value.index()].get_or_insert(read.owner_depth);
            }
        }
        plan.record_whole_loops(context.source, Function::BODY, 0);
        plan
    }

    /// A loop without derivatives needs no bound: its results are recorded, and not its reads.
    /// Gives the owners of what is in the region.
    fn record_whole_loops(&mut self, function: &Function, region: RegionId, depth: u32) -> Owners {
        let (mut has_outermost, mut least) = (false, u32::MAX);
        for &value in &function.regions[region] {
            let op = &function.insts[value].op;
            for inner in op.regions() {
                let inner = self.record_whole_loops(function, inner, depth + 1);
                let is_idle_loop = matches!(op, Op::Loop(..)) && !self.has_activity[value.index()];
                if is_idle_loop && inner.has_outermost && inner.least > depth {
                    self.owner_depths[value.index()] = Some(0);
                }
                (has_outermost, least) =
                    (has_outermost | inner.has_outermost, least.min(inner.least));
            }
            match self.owner_depths[value.index()] {
                Some(0) => has_outermost = true,
                Some(owner_depth) => least = least.min(owner_depth),
                None => {}
            }
        }
        Owners { has_outermost, least }
    }
}

impl Survey<'_> {
    /// Gives whether anything in it is active.
    fn region(&mut self, region: RegionId, depth: u32) -> bool {
        let (source, activity) = (self.context.source, &self.context.activity);
        let mut has_activity = false;
        for &value in &source.regions[region] {
            let inst = &source.insts[value];
            self.position += 1;
            let is_jump = matches!(inst.op, Op::Exit(_) | Op::Continue(_));
            has_activity |= activity.is_active(value)
                || is_jump && inst.args.iter().any(|&arg| activity.is_active(arg));
            if !inst.op.is_construct() {
                self.instruction(value, inst, depth);
                continue;
            }
            let is_loop = matches!(inst.op, Op::Loop(..));
            if is_loop {
                let entries = self.tape_entries().zip(self.facts[&value].starts);
                let entries = entries.and_then(|(outer, starts)| outer.checked_mul(starts));
                let entries = entries.filter(|&entries| entries <= limits::TAPE_ENTRIES);
                self.loops.push(EnclosingLoop { depth, position: self.position, entries });
            }
            for inner in inst.op.regions() {
                self.plan.has_activity[value.index()] |= self.region(inner, depth + 1);
            }
            self.loops.truncate(self.loops.len() - is_loop as usize);
            has_activity |= self.plan.has_activity[value.index()];
        }
        has_activity
    }

    fn tape_entries(&self) -> Option<u32> {
        self.loops.last().map_or(Some(1), |innermost| innermost.entries)
    }

    fn instruction(&mut self, value: Value, inst: &Inst, depth: u32) {
        let source = self.context.source;
        let variable = match inst.op {
            Op::Variable(_) => {
                self.depths.insert(value, depth);
                return;
            }
            Op::Intrinsic(Intrinsic::Autodiff(AutodiffOp::PreferStore)) => {
                return self.preferences.push(Preference::Store);
            }
            Op::Intrinsic(Intrinsic::Autodiff(AutodiffOp::PreferRecompute)) => {
                return self.preferences.push(Preference::Recompute);
            }
            Op::Intrinsic(Intrinsic::Autodiff(AutodiffOp::EndPreference)) => {
                self.preferences.pop();
                return;
            }
            Op::Load | Op::Store => source.variable_of(inst.args[0]),
            _ => None,
        };
        let (owner_depth, access) = match variable {
            Some(variable) if inst.op == Op::Store => (self.depths[&variable], Access::Writes),
            Some(variable) => (self.depths[&variable], Access::ReadsVariables),
            None => (0, self.accesses.access(source, inst)),
        };
        let preference = self.preferences.last().copied();
        if preference == Some(Preference::Store) && self.is_worth_storing(inst) {
            self.plan.owner_depths[value.index()] = Some(0);
        }
        match access {
            Access::None => {}
            Access::ReadsResources | Access::ReadsVariables => {
                let outermost = self.loops.iter().find(|enclosing| enclosing.depth >= owner_depth);
                let since = outermost.map_or(self.position, |enclosing| enclosing.position);
                let read = Read { value, variable, owner_depth, since };
                if access == Access::ReadsResources && preference == Some(Preference::Recompute) {
                    self.promised_reads
                        .extend(Origin::of(source, inst).map(|origin| (read, origin)));
                } else {
                    self.reads.push(read);
                }
            }
            Access::Writes => {
                self.last_writes.insert(variable, self.position);
                if let Some(origin) = Origin::of(source, inst) {
                    self.resource_writes.insert(origin, self.position);
                }
                self.plan.owner_depths[value.index()] = Some(owner_depth);
            }
        }
    }

    fn is_worth_storing(&self, inst: &Inst) -> bool {
        let is_computed = match inst.op {
            Op::Call(_) => inst.ty != Ty::VOID && self.module.is_plain_data(inst.ty),
            Op::Binary(_) | Op::Intrinsic(_) | Op::Load => {
                self.module.terms.scalar_of(inst.ty).is_some()
            }
            _ => false,
        };
        is_computed && self.tape_entries().is_some()
    }
}

/// Finds out what code does to memory that shaders can write.
pub(super) struct Accesses<'a> {
    module: &'a Module,
    known: Map<FunctionId, Access>,
}

impl<'a> Accesses<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, known: Map::default() }
    }

    /// Whether a later call with the same arguments does and gives the same.
    pub fn is_repeatable(&mut self, id: FunctionId) -> bool {
        self.access_of(id) == Access::None
    }

    /// What an instruction does to buffers and globals.
    fn access(&mut self, function: &Function, inst: &Inst) -> Access {
        let reading = |resource: Value| match self.module.terms[function.insts[resource].ty] {
            Term::Resource(Resource::Buffer { kind, .. }) if kind.is_writable() => {
                Access::ReadsResources
            }
            Term::Resource(Resource::Texture { class: TextureClass::ReadWrite, .. }) => {
                Access::ReadsResources
            }
            _ => Access::None,
        };
        let loading = |address: Value| {
            let base = &function.insts[function.base_of(address)];
            match base.op {
                Op::Global(id, _) => match self.module.globals[id].storage {
                    Storage::Private | Storage::Workgroup => Access::ReadsVariables,
                    _ => Access::None,
                },
                Op::Contents => reading(base.args[0]),
                // What a parameter points to counts at the call.
                Op::Variable(_) | Op::Param(_) => Access::None,
                _ if self.module.terms.pointee(base.ty).is_some() => Access::ReadsVariables,
                _ => Access::None,
            }
        };
        match inst.op {
            Op::Load => loading(inst.args[0]),
            Op::Store if loading(inst.args[0]) != Access::None => Access::Writes,
            Op::Intrinsic(Intrinsic::Atomic(AtomicOp::Load)) => Access::Writes,
            Op::Intrinsic(
                Intrinsic::Static(StaticOp::Assert) | Intrinsic::Requires(_) | Intrinsic::Debug(_),
            ) => Access::None,
            Op::Intrinsic(intrinsic) => match intrinsic.class() {
                IntrinsicClass::Effect => Access::Writes,
                // Other lanes may be elsewhere when it would run again.
                _ if intrinsic.is_wave_operation() => Access::Writes,
                IntrinsicClass::Observing => {
                    inst.args.first().map_or(Access::None, |&resource| reading(resource))
                }
                _ => Access::None,
            },
            Op::Call(callee) => {
                let lent = inst.args.iter().zip(&self.module.functions[callee].params);
                let lent = lent.map(|(&arg, param)| match loading(arg) {
                    access if access == Access::None || param.flow == Flow::In => access,
                    _ => Access::Writes,
                });
                lent.max().unwrap_or(Access::None).max(self.access_of(callee))
            }
            _ => Access::None,
        }
    }

    fn access_of(&mut self, id: FunctionId) -> Access {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        self.known.insert(id, Access::Writes);
        let function = &self.module.functions[id];
        // A derivative that has no body yet may do anything.
        let mut most = if function.insts.len() == 0 { Access::Writes } else { Access::None };
        function.walk(Function::BODY, &mut |_, inst| most = most.max(self.access(function, inst)));
        self.known.insert(id, most);
        most
    }
}
