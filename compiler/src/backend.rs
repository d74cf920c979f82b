//! From a concrete module to SPIR-V and reflection.

use crate::ir::{Module, Op, Ty, Value};
use crate::layout::Layouts;
use crate::options::{Optimization, Options, Target};
use crate::reflect::{EntryPoint, Feature};
use crate::session::Session;
use crate::simplify::{Effort, simplify};
use crate::{bind, bytecode, callable, legalize, reflect, spirv, stage, wgsl};

/// A module in the form that any target can take: see [`legalize`].
pub(crate) struct Program {
    pub module: Module,
    pub bindings: bind::Bindings,
    pub entries: Vec<stage::Entry>,
    /// Complete but for what only the target knows.
    pub reflection: reflect::Module,
}

/// `lap` is told the name of each phase as it ends.
pub(crate) fn generate(
    session: &mut Session,
    module: Module,
    lap: &mut dyn FnMut(&'static str),
) -> Option<reflect::Module> {
    let for_rust = (!module.callables.is_empty()).then(|| module.clone());
    let may_need_stand_ins = has_float_atomics(&module) || module.has_coherent_memory();
    let spare = may_need_stand_ins.then(|| module.clone());
    let mut reflection = write_targets(session, module, lap)?;
    if let Some(spare) = spare {
        add_float_atomics_stand_ins(session, &spare, &mut reflection);
        add_coherence_stand_ins(session, &spare, &mut reflection);
        lap("write stand-ins");
    }
    if let Some(module) = for_rust {
        reflection.callables = callable::compile(session, module)?;
        lap("write callable functions");
    }
    Some(reflection)
}

fn has_float_atomics(module: &Module) -> bool {
    module.functions.iter().any(|(_, function)| {
        function.insts.iter().any(|(_, inst)| {
            let is_float = |&value: &Value| function.insts[value].ty == Ty::FLOAT;
            matches!(inst.op, Op::Intrinsic(it) if it.is_atomic())
                && (inst.ty == Ty::FLOAT || inst.args.iter().any(is_float))
        })
    })
}

fn add_float_atomics_stand_ins(
    session: &mut Session,
    module: &Module,
    reflection: &mut reflect::Module,
) {
    let needs_one = |entry: &EntryPoint| {
        !entry.spirv.is_empty() && entry.features.contains(&Feature::ShaderFloat32Atomics)
    };
    if !reflection.entry_points.iter().any(needs_one) {
        return;
    }
    let targets = vec![Target::Spirv];
    let options = Options { emulate_float_atomics: true, targets, ..session.options.clone() };
    let emulated = compile_again(session, module, options);
    for (entry, emulated) in reflection.entry_points.iter_mut().zip(emulated) {
        if needs_one(entry) {
            entry.spirv_without_float_atomics = emulated.spirv;
        }
    }
}

/// The interpreter gets the atomic accesses too: they tell checked mode that there is no race.
fn add_coherence_stand_ins(
    session: &mut Session,
    module: &Module,
    reflection: &mut reflect::Module,
) {
    let needs_one = |entry: &EntryPoint| entry.features.contains(&Feature::CoherentMemory);
    if !reflection.entry_points.iter().any(needs_one) {
        return;
    }
    let options =
        Options { emulate_coherence: true, emulate_float_atomics: true, ..session.options.clone() };
    let emulated = compile_again(session, module, options);
    for (entry, emulated) in reflection.entry_points.iter_mut().zip(emulated) {
        if needs_one(entry) {
            entry.spirv_without_coherence = emulated.spirv;
            entry.kernel = emulated.kernel;
        }
    }
}

/// What this reports is either known already, or only means that there are no stand-ins.
fn compile_again(session: &mut Session, module: &Module, options: Options) -> Vec<EntryPoint> {
    let reports = session.reports.len();
    let options = std::mem::replace(&mut session.options, Options { dump_ir: false, ..options });
    let reflection = write_targets(session, module.clone(), &mut |_| {});
    session.options = options;
    session.reports.truncate(reports);
    reflection.map(|reflection| reflection.entry_points).unwrap_or_default()
}

fn write_targets(
    session: &mut Session,
    module: Module,
    lap: &mut dyn FnMut(&'static str),
) -> Option<reflect::Module> {
    let mut program = lower(session, module, lap)?;
    legalize::simplify_operations(session, &mut program);
    lap("legalize");
    succeeded(session)?;
    if session.options.writes(Target::Bytecode) {
        bytecode::write(session, &mut program);
        lap("write bytecode");
    }
    legalize::for_shading_languages(&mut program);
    lap("restructure");
    reflect::describe_features(&session.options, &mut program);
    wgsl::write(session, &mut program);
    lap("write WGSL");
    if session.options.writes(Target::Spirv) {
        spirv::write(session, &mut program);
        lap("write SPIR-V");
    }
    Some(program.reflection)
}

/// Gives every resource its binding and every byte its place.
pub(crate) fn lower(
    session: &mut Session,
    mut module: Module,
    lap: &mut dyn FnMut(&'static str),
) -> Option<Program> {
    let mut layouts = Layouts::new(session.options.matrix_order);
    bind::check_optionals(session, &module);
    legalize::refuse_arrays_of_queries(session, &module);
    let mut stages = stage::wrap_entry_points(session, &mut module);
    let mut bindings = bind::collect(session, &mut module, &mut layouts, &stages.entries);
    succeeded(session)?;
    legalize::introduce_handles(&mut module, &bindings);
    lap("bind");

    let effort = match session.options.optimization {
        Optimization::None => Effort::Required,
        Optimization::Full => Effort::Full,
    };
    simplify(session, &mut module, effort);
    module.check_imported_addresses(session);
    crate::differentiate::check_loop_bounds(session, &mut module);
    succeeded(session)?;
    let mut reflection = reflect::describe_declarations(session, &mut module, &mut layouts);
    stages.add_prologues(session, &mut module);
    lap("simplify");
    succeeded(session)?;

    let mut entries = stages.entries;
    legalize::apply_annotations(&mut module, &mut entries, session.options.float_mode);
    legalize::resolve_handles(session, &mut module, &mut layouts, &mut bindings);
    succeeded(session)?;
    let reaches = legalize::Reach::of_entry_points(&module);
    stage::check_reach(session, &module, &mut layouts, &reaches);
    legalize::refuse_coherent_textures(session, &module, &bindings, &reaches);
    bind::check_conflicts(session, &module, &bindings, &reaches);
    succeeded(session)?;
    let interface =
        reflect::Interface { bindings: &bindings, entries: &entries, reaches: &reaches };
    interface.describe(session, &module, &mut layouts, &mut reflection);
    legalize::lower_memory(session, &mut module, &mut layouts, &bindings);
    succeeded(session)?;
    Some(Program { module, bindings, entries, reflection })
}

fn succeeded(session: &Session) -> Option<()> {
    (!session.has_errors()).then_some(())
}
