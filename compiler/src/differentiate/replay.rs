//! What reverse mode may compute again, and what it has to record.
//!
//! The backward pass runs each branch and each iteration forward once more just before it goes back
//! through it. Pure code gives the same values then, and so does code on variables of that region.
//! Code on memory from further out is left out: its writes have been done, and what it read comes
//! from a tape, unless nothing has changed that memory since.

use super::Context;
use crate::base::{Handle, Map};
use crate::ir::{
    Function, FunctionId, Inst, Intrinsic, IntrinsicClass, Module, Op, RegionId, Resource, Storage,
    Term, TextureClass, Value,
};

pub(super) struct Plan {
    /// By value, for what cannot simply run again: the depth of the region whose forward pass is
    /// the one that runs it. Buffers and globals belong to the function's body, at depth 0.
    pub homes: Vec<Option<u32>>,
    /// By construct: whether the backward pass has anything to do in it.
    pub has_activity: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Access {
    /// Of memory that shaders can write.
    reads: bool,
    writes: bool,
}

/// A read that needs a tape if its memory is written at `since` or later.
struct Read {
    value: Value,
    variable: Option<Value>,
    home: u32,
    since: u32,
}

struct Survey<'a> {
    module: &'a Module,
    context: &'a Context<'a>,
    plan: Plan,
    accesses: Map<FunctionId, Access>,
    /// By variable.
    depths: Map<Value, u32>,
    /// By variable, or `None` for shared memory: the position of the last write.
    last_writes: Map<Option<Value>, u32>,
    reads: Vec<Read>,
    /// The depth and position of each enclosing loop.
    loops: Vec<(u32, u32)>,
    position: u32,
}

impl Plan {
    pub fn of(module: &Module, context: &Context) -> Self {
        let count = context.source.insts.len();
        let mut survey = Survey {
            module,
            context,
            plan: Plan { homes: vec![None; count], has_activity: vec![false; count] },
            accesses: Map::default(),
            depths: Map::default(),
            last_writes: Map::default(),
            reads: Vec::new(),
            loops: Vec::new(),
            position: 0,
        };
        survey.region(Function::BODY, 0);
        let Survey { mut plan, reads, last_writes, .. } = survey;
        for read in reads {
            if last_writes.get(&read.variable).is_some_and(|&last| last >= read.since) {
                plan.homes[read.value.index()] = Some(read.home);
            }
        }
        plan.record_whole_loops(context.source, Function::BODY, 0);
        plan
    }

    /// A loop without derivatives needs no bound: its results are recorded, and not its reads.
    /// Gives whether the region has a home of depth 0, and the least of its other homes.
    fn record_whole_loops(
        &mut self,
        function: &Function,
        region: RegionId,
        depth: u32,
    ) -> (bool, u32) {
        let (mut has_outermost, mut least) = (false, u32::MAX);
        for &value in &function.regions[region] {
            let op = &function.insts[value].op;
            for inner in op.regions() {
                let inner = self.record_whole_loops(function, inner, depth + 1);
                let is_idle_loop = matches!(op, Op::Loop(..)) && !self.has_activity[value.index()];
                if is_idle_loop && inner.0 && inner.1 > depth {
                    self.homes[value.index()] = Some(0);
                }
                (has_outermost, least) = (has_outermost | inner.0, least.min(inner.1));
            }
            match self.homes[value.index()] {
                Some(0) => has_outermost = true,
                Some(home) => least = least.min(home),
                None => {}
            }
        }
        (has_outermost, least)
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
                || is_jump && inst.args.iter().any(|&it| activity.is_active(it));
            if !inst.op.is_construct() {
                self.instruction(value, inst, depth);
                continue;
            }
            let is_loop = matches!(inst.op, Op::Loop(..));
            self.loops.extend(is_loop.then_some((depth, self.position)));
            for inner in inst.op.regions() {
                self.plan.has_activity[value.index()] |= self.region(inner, depth + 1);
            }
            self.loops.truncate(self.loops.len() - is_loop as usize);
            has_activity |= self.plan.has_activity[value.index()];
        }
        has_activity
    }

    fn instruction(&mut self, value: Value, inst: &Inst, depth: u32) {
        let source = self.context.source;
        let variable = match inst.op {
            Op::Variable(_) => {
                self.depths.insert(value, depth);
                return;
            }
            Op::Load | Op::Store => source.variable_of(inst.args[0]),
            _ => None,
        };
        let (home, access) = match variable {
            Some(variable) => {
                (self.depths[&variable], Access { reads: true, writes: inst.op == Op::Store })
            }
            None => (0, self.access(source, inst)),
        };
        if access.writes {
            self.last_writes.insert(variable, self.position);
            self.plan.homes[value.index()] = Some(home);
        } else if access.reads {
            let outermost = self.loops.iter().find(|(depth, _)| *depth >= home);
            let since = outermost.map_or(self.position, |&(_, position)| position);
            self.reads.push(Read { value, variable, home, since });
        }
    }

    /// What an instruction does to buffers and globals.
    fn access(&mut self, function: &Function, inst: &Inst) -> Access {
        let is_mutable = |value: Value| match self.module.terms[function.insts[value].ty] {
            Term::Resource(Resource::Buffer { kind, .. }) => kind.is_writable(),
            Term::Resource(Resource::Texture { class, .. }) => class == TextureClass::ReadWrite,
            _ => false,
        };
        let points_to_mutable = |address: Value| {
            let base = &function.insts[function.base_of(address)];
            match base.op {
                Op::Global(id, _) => {
                    matches!(self.module.globals[id].storage, Storage::Private | Storage::Workgroup)
                }
                Op::Contents => is_mutable(base.args[0]),
                // What a parameter points to counts at the call.
                Op::Variable(_) | Op::Param(_) => false,
                _ => self.module.terms.pointee(base.ty).is_some(),
            }
        };
        let none = Access::default();
        match inst.op {
            Op::Load => Access { reads: points_to_mutable(inst.args[0]), ..none },
            Op::Store => Access { writes: points_to_mutable(inst.args[0]), ..none },
            Op::Intrinsic(Intrinsic::AtomicLoad) => Access { reads: true, writes: true },
            Op::Intrinsic(Intrinsic::StaticAssert | Intrinsic::Assert | Intrinsic::Print) => none,
            Op::Intrinsic(intrinsic) => match intrinsic.class() {
                IntrinsicClass::Effect => Access { reads: true, writes: true },
                IntrinsicClass::Observing => Access { reads: is_mutable(inst.args[0]), ..none },
                _ => none,
            },
            Op::Call(callee) => {
                let lends = inst.args.iter().any(|&arg| points_to_mutable(arg));
                let access = self.access_of(callee);
                Access { reads: access.reads || lends, writes: access.writes || lends }
            }
            _ => none,
        }
    }

    fn access_of(&mut self, id: FunctionId) -> Access {
        if let Some(&known) = self.accesses.get(&id) {
            return known;
        }
        self.accesses.insert(id, Access { reads: true, writes: true });
        let (function, mut all) = (&self.module.functions[id], Access::default());
        function.walk(Function::BODY, &mut |_, inst| {
            let access = self.access(function, inst);
            all = Access { reads: all.reads || access.reads, writes: all.writes || access.writes };
        });
        self.accesses.insert(id, all);
        all
    }
}
