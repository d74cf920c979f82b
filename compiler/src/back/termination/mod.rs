//! Proves that loops end, so that the runtime can spare them the counter that wgpu adds to each.
//!
//! The proof is by a ranking function: a [`Measure`] that every way to the next iteration brings
//! nearer to an end. It holds for all inputs, since it assumes nothing about memory, system values or
//! specialization constants. It also holds if any other loop is left early, as a counter would do.
//!
//! A wrong proof lets a driver assume that an endless loop is never reached, so all doubt means no.
//! The pass changes no code.

mod measure;
mod paths;
mod range;

use measure::Measure;
use paths::{Path, Paths};

use crate::base::{Map, Set};
use crate::ir::{Function, Module, Op, RegionId, Value};

/// Fills in [`Function::finite_loops`]. Counters must still be parameters of their loops.
pub(crate) fn find_finite_loops(module: &mut Module) {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if has_loops(function) {
            let paths = Paths::new(&module.terms, function);
            let (measures, finite) = Default::default();
            let mut prover = Prover { paths, measures, finite, discards: 0 };
            prover.region(Function::BODY, Path::START);
            module.functions[id].finite_loops = prover.finite;
        }
    }
}

fn has_loops(function: &Function) -> bool {
    // At opt-level 0, where the macro runs, a pattern is several times cheaper than an iterator.
    let mut insts = function.insts.as_slice();
    while let [inst, rest @ ..] = insts {
        if let Op::Loop(..) = inst.op {
            return true;
        }
        insts = rest;
    }
    false
}

struct Prover<'a> {
    paths: Paths<'a>,
    /// For each loop, the measures that all of its `Continue`s so far have in common.
    measures: Map<Value, Vec<Measure>>,
    finite: Set<Value>,
    /// How many `Discard`s have been seen. On some devices a thread goes on after one, to give its
    /// neighbours derivatives. So nothing is known about a construct that holds one.
    discards: u32,
}

impl Prover<'_> {
    /// Gives the path at the end of the region, or `None` if control never comes there.
    fn region(&mut self, region: RegionId, mut path: Path) -> Option<Path> {
        let function = self.paths.function;
        let (mut values, insts) = (function.regions[region].as_slice(), function.insts.as_slice());
        while let &[value, ref rest @ ..] = values {
            values = rest;
            match insts[value.0 as usize].op {
                // Nothing is learned from a loop, since a counter may be what ends it.
                Op::Loop(body, _) => self.prove(value, body, path),
                Op::If(..) | Op::Switch(_) | Op::Block(_) => path = self.construct(value, path)?,
                Op::Exit(construct) => {
                    self.paths.add_exit(construct, value, path);
                    return None;
                }
                Op::Continue(looped) => {
                    self.keep_common_measures(looped, value, path);
                    return None;
                }
                Op::Return | Op::Unreachable => return None,
                Op::Discard => {
                    self.discards += 1;
                    return None;
                }
                _ => {}
            }
        }
        Some(path)
    }

    /// Gives the path that all ways out of an `If`, a `Switch` or a `Block` have in common.
    fn construct(&mut self, construct: Value, path: Path) -> Option<Path> {
        let inst = &self.paths.function.insts[construct];
        let (mut ends, discards) = (Vec::new(), self.discards);
        if let Op::If(then, otherwise) = inst.op {
            for (arm, holds) in [(then, true), (otherwise, false)] {
                let start = self.paths.branch(path, inst.args[0], holds);
                ends.extend(self.region(arm, start));
            }
        } else {
            for inner in inst.op.regions() {
                ends.extend(self.region(inner, path));
            }
        }
        if self.discards == discards { self.paths.join(construct, path, ends) } else { Some(path) }
    }

    fn prove(&mut self, looped: Value, body: RegionId, path: Path) {
        let discards = self.discards;
        // A body that runs off its end starts again with nothing changed.
        if self.region(body, path).is_some() || self.discards != discards {
            return;
        }
        let is_finite = match self.measures.remove(&looped) {
            Some(measures) => {
                measures.iter().any(|measure| measure.has_fixed_end(self.paths.function, body))
            }
            None => true,
        };
        if is_finite {
            self.finite.insert(looped);
        }
    }

    fn keep_common_measures(&mut self, looped: Value, jump: Value, path: Path) {
        let earlier = self.measures.get(&looped);
        if earlier.is_some_and(Vec::is_empty) {
            return;
        }
        let mut measures = measure::at_jump(&self.paths, looped, jump, path);
        if let Some(earlier) = earlier {
            measures.retain(|measure| earlier.contains(measure));
        }
        self.measures.insert(looped, measures);
    }
}
