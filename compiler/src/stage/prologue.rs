//! What a thread does before its entry point: it notes facts about itself that any function may
//! ask for, and runs the initializers of `static` variables.

use super::wrap::{load_global, workgroup_size};
use super::{Stages, add_global};
use crate::base::{BinaryOp, Map, Scalar, Set};
use crate::diagnostic::Code;
use crate::ir::{
    Builder, BuiltIn, EntryPoint, Extent, Function, FunctionId, GlobalId, Intrinsic, Module, Op,
    Rewritten, Stage, Storage, Ty, Value, rewrite,
};
use crate::legalize::{Reach, Summaries};
use crate::session::Session;

/// The most threads along one axis that any device has.
const MAX_EXTENT: i64 = 1024;

impl Stages {
    /// Returns whether the module must be simplified again, to bring resources to their uses.
    pub fn add_prologues(&mut self, session: &mut Session, module: &mut Module) -> bool {
        let running = take_running_initializers(session, module);
        let mut summaries = Summaries::new(module);
        summaries.add_initializers(&running);
        let mut facts: Map<Intrinsic, GlobalId> = Map::default();
        let mut live = Set::default();
        let mut has_resources = false;
        for index in 0..module.entry_points.len() {
            let entry = module.entry_points[index].clone();
            let reach = summaries.reach(entry.function);
            self.settle_workgroup(session, module, index, &reach);

            let function = module.functions[entry.function].take_body();
            let mut builder = Builder::new(module, function);
            let body = std::mem::take(&mut builder.function.regions[Function::BODY]);
            for &(fact, span) in reach.intrinsics.iter().filter(|it| is_fact(it.0)) {
                builder.span = span;
                let value = self.compute_fact(session, &mut builder, &entry, fact);
                let ty = builder.ty(value);
                let id = *facts.entry(fact).or_insert_with(|| {
                    add_global(
                        builder.module,
                        session.names.intern(fact.name()),
                        ty,
                        Storage::Private,
                    )
                });
                let address = builder.global(id);
                builder.store(address, value);
            }
            for id in initialization_order(builder.module, &summaries, &running, &reach) {
                builder.span = builder.module.globals[id].symbol.span;
                let value = builder.call(running[&id], &[]);
                let address = builder.global(id);
                builder.store(address, value);
                has_resources |= builder.module.holds_resource(builder.ty(value));
            }
            builder.function.regions[Function::BODY].extend(body);
            module.functions[entry.function] = builder.function;
            live.extend(reach.functions);
        }

        live.extend(module.globals.iter().filter_map(|(_, global)| global.initializer));
        for id in module.functions.handles() {
            if !live.contains(&id) {
                module.functions[id].take_body();
            } else if !facts.is_empty() {
                read_facts(module, id, &facts);
            }
        }
        has_resources
    }

    fn settle_workgroup(
        &mut self,
        session: &mut Session,
        module: &Module,
        index: usize,
        reach: &Reach,
    ) {
        let (source, entry) = (&module.entry_points[index], &mut self.entries[index]);
        if source.stage != Stage::Compute {
            return;
        }
        entry.base = entry.base.filter(|base| base.iter().any(|id| reach.uses(*id)));
        entry.declared.extend(entry.base.iter().flatten());
        entry.size = source.workgroup_size.map(|extent| {
            let number = match extent {
                Extent::Fixed(number) => Some(number),
                Extent::SpecializationConstant(id) => {
                    entry.declared.push(id);
                    module.initial_value(id)
                }
            };
            match number.and_then(|number| module.terms.as_integer(number)) {
                Some(len @ 1..=MAX_EXTENT) => len as u32,
                _ => {
                    let message =
                        format!("a workgroup has 1 to {MAX_EXTENT} threads along each axis");
                    session.report(Code::InvalidEntryPoint, source.span, message);
                    1
                }
            }
        });
    }

    fn compute_fact(
        &mut self,
        session: &mut Session,
        builder: &mut Builder,
        entry: &EntryPoint,
        fact: Intrinsic,
    ) -> Value {
        let is_allowed = match fact {
            Intrinsic::WaveLaneIndex | Intrinsic::WaveLaneCount => entry.stage != Stage::Vertex,
            _ => entry.stage == Stage::Compute,
        };
        if !is_allowed {
            super::check::wrong_stage(
                session,
                entry,
                builder.span,
                "ask about its workgroup or wave",
            );
        }
        let is_one = |extent: &Extent| match *extent {
            Extent::Fixed(number) => builder.module.terms.as_integer(number) == Some(1),
            Extent::SpecializationConstant(_) => false,
        };
        // wgpu has the indices of lanes and waves only in workgroups of one dimension.
        let is_linear =
            entry.stage != Stage::Compute || entry.workgroup_size[1..].iter().all(is_one);
        let mut read = |builder: &mut Builder, built_in| {
            let id = self.built_in_input(session, builder.module, built_in, entry.stage);
            load_global(builder, id)
        };
        match fact {
            Intrinsic::WorkgroupSize => workgroup_size(builder, entry),
            Intrinsic::WorkgroupCount => read(builder, BuiltIn::GroupCount),
            Intrinsic::WaveLaneCount => read(builder, BuiltIn::LaneCount),
            Intrinsic::WaveCount => read(builder, BuiltIn::WaveCount),
            Intrinsic::WaveLaneIndex if is_linear => read(builder, BuiltIn::LaneIndex),
            Intrinsic::WaveIndex if is_linear => read(builder, BuiltIn::WaveIndex),
            Intrinsic::WaveLaneIndex => {
                let one = builder.uint(1);
                builder.intrinsic(Intrinsic::WavePrefixSum, &[one], Ty::UINT)
            }
            _ => {
                let thread = read(builder, BuiltIn::GroupIndex);
                let lanes = read(builder, BuiltIn::LaneCount);
                builder.binary(BinaryOp::Divide, thread, lanes)
            }
        }
    }
}

fn is_fact(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(
        intrinsic,
        WorkgroupSize | WorkgroupCount | WaveLaneIndex | WaveLaneCount | WaveIndex | WaveCount
    )
}

fn read_facts(module: &mut Module, id: FunctionId, facts: &Map<Intrinsic, GlobalId>) {
    rewrite(module, id, |builder, value| match builder.inst(value).op {
        Op::Intrinsic(fact) if is_fact(fact) => {
            Rewritten::Replace(load_global(builder, facts[&fact]))
        }
        _ => Rewritten::Keep,
    });
}

/// Leaves only the initializers that are finite constants, which the target can set itself.
fn take_running_initializers(
    session: &mut Session,
    module: &mut Module,
) -> Map<GlobalId, FunctionId> {
    let mut running = Map::default();
    for id in module.globals.handles() {
        let is_constant = module.initial_value(id).is_some_and(|it| module.terms.is_finite(it));
        let global = &mut module.globals[id];
        let Some(initializer) = global.initializer.filter(|_| !is_constant) else { continue };
        global.initializer = None;
        if let Storage::SpecializationConstant { .. } = global.storage {
            let scalar = module.terms.scalar_of(global.ty).unwrap_or(Scalar::I32).name();
            let message =
                format!("the default must be a finite `{scalar}` that is known while compiling");
            session.report(Code::InvalidSpecializationConstant, global.symbol.span, message);
        } else if global.storage == Storage::Private {
            running.insert(id, initializer);
        }
    }
    running
}

/// In the order of declaration, except that each comes after those that it reads.
fn initialization_order(
    module: &Module,
    summaries: &Summaries,
    running: &Map<GlobalId, FunctionId>,
    reach: &Reach,
) -> Vec<GlobalId> {
    let mut globals: Vec<_> =
        reach.globals.iter().map(|it| it.0).filter(|it| running.contains_key(it)).collect();
    globals.sort_by_key(|&id| module.globals[id].symbol.span);
    let (mut order, mut seen) = (Vec::new(), Set::default());
    for id in globals {
        summaries.visit_initializers(id, &mut seen, &mut order);
    }
    order
}
