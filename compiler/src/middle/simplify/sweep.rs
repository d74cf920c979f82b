//! Dead code elimination, by mark and sweep: copies what is live into a compact function.
//!
//! Effects and returns are live, and so is what they need. A live instruction makes its construct
//! live, and a live construct the jumps to it. A store to a variable is live if the variable is,
//! and an annotation if its operand is. A loop that may be waiting for another thread is live too.

use super::Program;
use super::evaluator::{NONE, PROLOGUE};
use crate::base::{Handle, Map};
use crate::ir::{BufferOp, Function, Inst, Intrinsic, IntrinsicClass, Op, RegionId, Value};

/// What the forward pass leaves.
pub(super) struct Draft {
    pub function: Function,
    pub followers: Map<Value, Vec<Value>>,
    pub aliases: Vec<(Value, Value)>,
}

/// What the sweep knows of one instruction.
#[derive(Clone, Copy)]
struct Node {
    is_live: bool,
    has_followers: bool,
    /// The construct around it.
    parent: Value,
    /// A list of the jumps to a construct, the stores to a variable, or the annotations of a value.
    first_dependent: Value,
    next_dependent: Value,
    alias: Value,
    /// Its handle in the new function.
    copy: Value,
}

struct Sweep<'a> {
    old: Function,
    followers: Map<Value, Vec<Value>>,
    program: &'a Program,
    nodes: Vec<Node>,
    pending: Vec<Value>,
    /// How many loops are around the region that is being surveyed.
    loop_depth: u32,
    /// By construct: the old indices of the results, and of the parameters, that are live.
    results: Map<Value, Vec<u32>>,
    params: Map<Value, Vec<u32>>,
}

pub(super) fn sweep(draft: Draft, program: &Program) -> Function {
    let Draft { function: mut new, followers, aliases } = draft;
    let mut old = new.take_body();
    let blank = Node {
        is_live: false,
        has_followers: false,
        parent: NONE,
        first_dependent: NONE,
        next_dependent: NONE,
        alias: NONE,
        copy: NONE,
    };
    let mut nodes = vec![blank; old.insts.len()];
    for (value, alias) in aliases {
        nodes[value.index()].alias = alias;
    }
    for value in followers.keys() {
        nodes[value.index()].has_followers = true;
    }
    // A follower in the prologue may use a constant that was made after its anchor.
    let prologue = std::mem::take(&mut old.regions[PROLOGUE]);
    let mut body = Vec::with_capacity(prologue.len() + old.regions[Function::BODY].len());
    for are_constants in [true, false] {
        body.extend(
            prologue.iter().filter(|&&value| old.constant(value).is_some() == are_constants),
        );
    }
    body.append(&mut old.regions[Function::BODY]);
    old.regions[Function::BODY] = body;
    let (results, params) = (Map::default(), Map::default());
    let mut sweep = Sweep {
        old,
        followers,
        program,
        nodes,
        pending: Vec::new(),
        loop_depth: 0,
        results,
        params,
    };
    sweep.survey(Function::BODY, NONE);
    let mut live = 0;
    while let Some(value) = sweep.pending.pop() {
        sweep.mark_needs(value);
        live += 1;
    }
    // Legalization adds some more.
    new.insts.reserve(live + live / 2);
    for indices in sweep.results.values_mut().chain(sweep.params.values_mut()) {
        indices.sort_unstable();
    }
    sweep.copy_region(Function::BODY, NONE, &mut new, Function::BODY);
    new
}

impl Sweep<'_> {
    #[inline(always)]
    fn node(&mut self, value: Value) -> &mut Node {
        &mut self.nodes.as_mut_slice()[value.index()]
    }

    #[inline(always)]
    fn resolve(&mut self, mut value: Value) -> Value {
        while self.node(value).alias.0 != NONE.0 {
            value = self.node(value).alias;
        }
        value
    }

    /// Puts followers in place, though after a run of results or loop parameters.
    fn place_followers(&mut self, values: Vec<Value>) -> Vec<Value> {
        let (mut placed, mut waiting) = (Vec::with_capacity(values.len()), Vec::new());
        for value in values {
            if !waiting.is_empty()
                && !matches!(self.old.insts[value].op, Op::Result(..) | Op::LoopParam(..))
            {
                placed.append(&mut waiting);
            }
            placed.push(value);
            if self.node(value).has_followers {
                waiting.extend(&self.followers[&value]);
            }
        }
        placed.append(&mut waiting);
        placed
    }

    /// Links each instruction to its parent and its dependents, and marks the roots.
    fn survey(&mut self, region: RegionId, parent: Value) {
        let mut values = std::mem::take(&mut self.old.regions[region]);
        if !self.followers.is_empty() {
            values = self.place_followers(values);
        }
        for &value in &values {
            self.node(value).parent = parent;
            let inst = &self.old.insts[value];
            match inst.op {
                Op::Exit(label) | Op::Continue(label) => self.add_dependent(label, value),
                Op::Store => match self.old.variable_of(inst.args[0]) {
                    Some(variable) => self.add_dependent(variable, value),
                    None => self.mark(value),
                },
                Op::Return | Op::Discard => self.mark(value),
                Op::Intrinsic(intrinsic) if intrinsic.class() == IntrinsicClass::Effect => {
                    self.mark(value)
                }
                Op::Intrinsic(intrinsic) if intrinsic.class() == IntrinsicClass::Annotation => {
                    let operand = self.resolve(inst.args[0]);
                    self.add_dependent(operand, value);
                }
                Op::Load | Op::Intrinsic(Intrinsic::Buffer(BufferOp::ByteLoad))
                    if self.loop_depth > 0 && self.may_be_awaited(inst.args[0]) =>
                {
                    self.mark(value);
                }
                Op::Call(id)
                    if self.program.summary(id).is_none_or(|callee| callee.writes.shared) =>
                {
                    self.mark(value);
                }
                // Without the construct before it, control would reach it.
                Op::Unreachable if values.len() > 1 => {
                    let before = values[values.len() - 2];
                    if let Op::Loop(..) = self.old.insts[before].op {
                        self.mark(before);
                    }
                }
                _ if inst.op.is_construct() => {
                    let is_loop = u32::from(matches!(inst.op, Op::Loop(..)));
                    self.loop_depth += is_loop;
                    for inner in inst.op.regions() {
                        self.survey(inner, value);
                    }
                    self.loop_depth -= is_loop;
                }
                _ => {}
            }
        }
        self.old.regions[region] = values;
    }

    /// Whether another thread may change what is at the address, without any barrier or atomic.
    fn may_be_awaited(&self, address: Value) -> bool {
        self.program.has_coherent_memory && self.old.variable_of(address).is_none()
    }

    fn add_dependent(&mut self, owner: Value, dependent: Value) {
        let first = std::mem::replace(&mut self.node(owner).first_dependent, dependent);
        self.node(dependent).next_dependent = first;
    }

    #[inline(always)]
    fn mark(&mut self, value: Value) {
        let value = self.resolve(value);
        if !self.node(value).is_live {
            self.node(value).is_live = true;
            self.pending.push(value);
        }
    }

    /// Marks all that a live instruction needs.
    fn mark_needs(&mut self, value: Value) {
        let Node { parent, first_dependent, .. } = *self.node(value);
        if parent.0 != NONE.0 {
            self.mark(parent);
        }
        let mut dependent = first_dependent;
        while dependent.0 != NONE.0 {
            self.mark(dependent);
            dependent = self.node(dependent).next_dependent;
        }
        match self.old.insts[value].op {
            Op::Exit(_) | Op::Continue(_) | Op::Loop(..) => {}
            Op::Result(construct, index) => {
                self.results.entry(construct).or_default().push(index);
                self.mark_passed(construct, Op::Exit(construct), index);
            }
            Op::LoopParam(construct, index) => {
                self.params.entry(construct).or_default().push(index);
                self.mark(self.old.insts[construct].args[index as usize]);
                self.mark_passed(construct, Op::Continue(construct), index);
            }
            _ => {
                let mut next = 0;
                while let Some(&arg) = self.old.insts[value].args.get(next) {
                    self.mark(arg);
                    next += 1;
                }
            }
        }
    }

    /// Marks one argument of each jump of a kind.
    fn mark_passed(&mut self, construct: Value, kind: Op, index: u32) {
        self.mark(construct);
        let mut jump = self.node(construct).first_dependent;
        while jump != NONE {
            if self.old.insts[jump].op == kind {
                self.mark(self.old.insts[jump].args[index as usize]);
            }
            jump = self.node(jump).next_dependent;
        }
    }

    fn copy_region(
        &mut self,
        region: RegionId,
        parent: Value,
        new: &mut Function,
        target: RegionId,
    ) {
        for value in std::mem::take(&mut self.old.regions[region]) {
            if !self.node(value).is_live && !matches!(self.old.insts[value].op, Op::Unreachable) {
                continue;
            }
            let old = &mut self.old.insts[value];
            let mut inst = Inst {
                op: std::mem::replace(&mut old.op, Op::Unreachable),
                args: std::mem::take(&mut old.args),
                ..*old
            };
            let inner = inst.op.regions();
            let kept = |live: &Map<Value, Vec<u32>>, label: &Value, args: &[Value]| {
                live.get(label).into_iter().flatten().map(|&at| args[at as usize]).collect()
            };
            let position = |live: &[u32], index: u32| live.partition_point(|&at| at < index) as u32;
            let is_in_loop =
                || matches!(new.insts[self.nodes[parent.index()].copy].op, Op::Loop(..));
            match &mut inst.op {
                Op::Exit(label) => {
                    inst.args = kept(&self.results, label, &inst.args);
                    if *label == parent && inst.args.is_empty() && !is_in_loop() {
                        continue;
                    }
                    *label = self.node(*label).copy;
                }
                Op::Continue(label) => {
                    inst.args = kept(&self.params, label, &inst.args);
                    if *label == parent && inst.args.is_empty() {
                        continue;
                    }
                    *label = self.node(*label).copy;
                }
                Op::Result(label, index) => {
                    *index = position(&self.results[label], *index);
                    *label = self.node(*label).copy;
                }
                Op::LoopParam(label, index) => {
                    *index = position(&self.params[label], *index);
                    *label = self.node(*label).copy;
                }
                Op::Loop(..) => inst.args = kept(&self.params, &value, &inst.args),
                _ => {}
            }
            for arg in &mut inst.args {
                let resolved = self.resolve(*arg);
                *arg = self.node(resolved).copy;
            }
            if inner.is_empty() {
                self.node(value).copy = new.append(target, inst);
                continue;
            }
            inst.op.for_each_region_mut(|region| *region = new.regions.push(Vec::new()));
            let targets = inst.op.regions();
            self.node(value).copy = new.append(target, inst);
            for (region, target) in inner.into_iter().zip(targets) {
                self.copy_region(region, value, new, target);
            }
        }
    }
}
