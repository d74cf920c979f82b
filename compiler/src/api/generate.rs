//! All the code of a concrete module: its targets, the stand-ins for devices that lack a feature,
//! and the functions that Rust calls.

use super::{callable, passes};
use crate::back::profile::Profile;
use crate::base::options::{self, Options, Target};
use crate::base::reflect::{self, EntryPoint, Feature};
use crate::base::session::Session;
use crate::ir::{Intrinsic, Module, Op, Ty, Value};

/// `lap` is told the name of each phase as it ends.
pub(crate) fn generate(
    session: &mut Session,
    module: Module,
    lap: &mut dyn FnMut(&'static str),
) -> Option<reflect::Module> {
    let for_rust = if module.callables.is_empty() { None } else { Some(module.clone()) };
    let may_need_stand_ins = !session.options.is_for_vulkan()
        && (has_float_atomics(&module) || module.has_coherent_memory());
    let spare = if may_need_stand_ins { Some(module.clone()) } else { None };
    let mut reflection = passes::run(session, module, Profile::of(&session.options), lap)?;
    if let Some(spare) = spare {
        add_float_atomics_stand_ins(session, &spare, &mut reflection);
        add_coherence_stand_ins(session, &spare, &mut reflection);
        lap("write stand-ins");
    }
    if let Some(module) = for_rust {
        // The interpreter runs these, whatever the entry points are for.
        let profile = session.options.profile;
        if session.options.is_for_vulkan() {
            session.options.profile = options::Profile::Wgpu;
        }
        let callables = callable::compile(session, module);
        session.options.profile = profile;
        reflection.callables = callables?;
        lap("write callable functions");
    }
    Some(reflection)
}

fn has_float_atomics(module: &Module) -> bool {
    module.functions.iter().any(|(_, function)| {
        function.insts.iter().any(|(_, inst)| {
            let is_float = |&value: &Value| function.insts[value].ty == Ty::FLOAT;
            matches!(inst.op, Op::Intrinsic(Intrinsic::Atomic(_)))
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
            entry.bytecode = emulated.bytecode;
        }
    }
}

/// What this reports is either known already, or only means that there are no stand-ins.
fn compile_again(session: &mut Session, module: &Module, options: Options) -> Vec<EntryPoint> {
    let reports = session.reports.len();
    let options = std::mem::replace(&mut session.options, Options { dump_ir: false, ..options });
    let reflection =
        passes::run(session, module.clone(), Profile::of(&session.options), &mut |_| {});
    session.options = options;
    session.reports.truncate(reports);
    reflection.map(|reflection| reflection.entry_points).unwrap_or_default()
}
