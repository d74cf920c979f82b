//! What a thread does before its entry point: it notes facts about itself that any function may
//! ask for, and runs the initializers of `static` variables.

use super::identity::thread_identity;
use super::wrap::{load_global, workgroup_size};
use super::{Stages, add_global};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::{BinaryOp, Map, Set};
use crate::ir::{
    Builder, BuiltIn, EntryPoint, Extent, Function, FunctionId, Global, GlobalId, Intrinsic,
    Module, Op, Reach, Rewritten, Stage, Storage, Summaries, ThreadQuery, Ty, Value, WaveOp,
    rewrite,
};

/// Simplification turns a `static` that holds a resource into a local variable, so it must see such
/// a module's initializers run.
pub(super) fn initialize_early(module: &mut Module) {
    let is_static = |global: &Global| global.storage == Storage::Private;
    if module
        .globals
        .iter()
        .any(|(_, global)| is_static(global) && module.holds_resource(global.ty))
    {
        run_initializers(module, |module, id| is_static(&module.globals[id]));
    }
}

impl Stages {
    /// Also empties the functions that no entry point needs.
    pub fn add_prologues(&mut self, session: &mut Session, module: &mut Module) {
        self.connect_meshes(session, module);
        super::corners::read_corners(session, module);
        super::vulkan::interpolate_inputs(session, module);
        check_defaults(session, module);
        run_initializers(module, |module, id| !is_constant(module, id));
        let mut facts: Map<ThreadQuery, GlobalId> = Map::default();
        let mut live = Set::default();
        for (index, reach) in Reach::of_entry_points(module).into_iter().enumerate() {
            let entry = module.entry_points[index].clone();
            self.settle_workgroup(session, module, index, &reach);
            prepend(module, entry.function, |builder| {
                for &(intrinsic, span) in &reach.intrinsics {
                    let Intrinsic::Thread(fact) = intrinsic else { continue };
                    builder.span = span;
                    let value = self.compute_fact(session, builder, (index, &entry), fact);
                    let (name, ty) = (session.names.intern(fact.name()), builder.ty(value));
                    let id = facts
                        .entry(fact)
                        .or_insert_with(|| add_global(builder.module, name, ty, Storage::Private));
                    let address = builder.global(*id);
                    builder.store(address, value);
                }
            });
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
    }

    fn settle_workgroup(
        &mut self,
        session: &mut Session,
        module: &Module,
        index: usize,
        reach: &Reach,
    ) {
        let (source, entry) = (&module.entry_points[index], &mut self.entries[index]);
        if !source.stage.has_workgroups() {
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
                Some(len @ 1..=limits::WORKGROUP_EXTENT) => len as u32,
                // The host must set such a constant.
                None | Some(0)
                    if matches!(extent, Extent::SpecializationConstant(_))
                        && session.options.is_for_vulkan() =>
                {
                    0
                }
                _ => {
                    let message = format!(
                        "a workgroup has 1 to {} threads along each axis",
                        limits::WORKGROUP_EXTENT
                    );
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
        (index, entry): (usize, &EntryPoint),
        fact: ThreadQuery,
    ) -> Value {
        let is_allowed = match fact {
            ThreadQuery::LaneIndex | ThreadQuery::LaneCount => {
                entry.stage != Stage::Vertex || session.options.is_for_vulkan()
            }
            // Only `DispatchMesh` asks, which has an error of its own.
            ThreadQuery::ThreadIndex => true,
            ThreadQuery::Identity => true,
            _ => entry.stage.has_workgroups(),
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
        let is_linear = session.options.is_for_vulkan()
            || !entry.stage.has_workgroups()
            || entry.workgroup_size[1..].iter().all(is_one);
        let base = self.entries[index].base;
        let mut read = |builder: &mut Builder, built_in| {
            let id = self.built_in_input(session, builder.module, built_in, entry.stage);
            load_global(builder, id)
        };
        match fact {
            ThreadQuery::Identity => thread_identity(builder, entry, base, read),
            ThreadQuery::WorkgroupSize => workgroup_size(builder, entry),
            ThreadQuery::WorkgroupCount => read(builder, BuiltIn::GroupCount),
            ThreadQuery::ThreadIndex => read(builder, BuiltIn::GroupIndex),
            ThreadQuery::LaneCount => read(builder, BuiltIn::LaneCount),
            ThreadQuery::WaveCount => read(builder, BuiltIn::WaveCount),
            ThreadQuery::LaneIndex if is_linear => read(builder, BuiltIn::LaneIndex),
            ThreadQuery::WaveIndex if is_linear => read(builder, BuiltIn::WaveIndex),
            ThreadQuery::LaneIndex => {
                let one = builder.uint(1);
                builder.intrinsic(WaveOp::PrefixSum, &[one], Ty::UINT)
            }
            ThreadQuery::WaveIndex => {
                let thread = read(builder, BuiltIn::GroupIndex);
                let lanes = read(builder, BuiltIn::LaneCount);
                builder.binary(BinaryOp::Divide, thread, lanes)
            }
        }
    }
}

fn read_facts(module: &mut Module, id: FunctionId, facts: &Map<ThreadQuery, GlobalId>) {
    rewrite(module, id, |builder, value| match builder.inst(value).op {
        Op::Intrinsic(Intrinsic::Thread(fact)) => {
            Rewritten::Replace(load_global(builder, facts[&fact]))
        }
        _ => Rewritten::Keep,
    });
}

fn prepend(module: &mut Module, id: FunctionId, build: impl FnOnce(&mut Builder)) {
    let function = module.functions[id].take_body();
    let mut builder = Builder::new(module, function);
    let body = std::mem::take(&mut builder.function.regions[Function::BODY]);
    build(&mut builder);
    builder.function.regions[Function::BODY].extend(body);
    module.functions[id] = builder.function;
}

/// Whether the target can set the global itself.
fn is_constant(module: &Module, id: GlobalId) -> bool {
    module.initial_value(id).is_some_and(|value| module.terms.is_finite(value))
}

fn check_defaults(session: &mut Session, module: &Module) {
    for (id, global) in module.globals.iter().filter(|(_, global)| global.initializer.is_some()) {
        if matches!(global.storage, Storage::SpecializationConstant { .. })
            && !is_constant(module, id)
        {
            let message = "the default must be a finite number that is known while compiling";
            session.report(Code::InvalidSpecializationConstant, global.symbol.span, message);
        }
    }
}

/// Takes the chosen initializers from their globals, and has each entry point call those that it
/// needs: in the order of declaration, except that each comes after those that it reads.
fn run_initializers(module: &mut Module, is_chosen: impl Fn(&Module, GlobalId) -> bool) {
    let mut running = Map::default();
    for id in module.globals.handles() {
        if module.globals[id].storage == Storage::Private && is_chosen(module, id) {
            running.extend(module.globals[id].initializer.take().map(|function| (id, function)));
        }
    }
    if running.is_empty() {
        return;
    }
    let mut summaries = Summaries::new(module);
    summaries.add_initializers(&running);
    for index in 0..module.entry_points.len() {
        let function = module.entry_points[index].function;
        let mut globals = summaries.reach(function).globals;
        globals.sort_by_key(|&(id, _)| module.globals[id].symbol.span);
        let (mut order, mut seen) = (Vec::new(), Set::default());
        for (id, _) in globals {
            summaries.visit_initializers(id, &mut seen, &mut order);
        }
        prepend(module, function, |builder| {
            for id in order {
                builder.span = builder.module.globals[id].symbol.span;
                let (value, address) = (builder.call(running[&id], &[]), builder.global(id));
                builder.store(address, value);
            }
        });
    }
}
