//! All the code of a concrete module: its targets, the stand-ins for devices that lack a feature,
//! the versions that log, and the functions that Rust calls.

use inslang_vm::format::log;

use super::callable;
use super::passes::{self, Unit};
use crate::back::legalize;
use crate::back::profile::Profile;
use crate::base::options::{self, Options, Target};
use crate::base::reflect::{self, EntryPoint, Feature, LoggingCode};
use crate::base::session::Session;
use crate::ir::{Intrinsic, Module, Op, Ty, Value};

/// `lap` is told the name of each phase as it ends.
pub(crate) fn generate(
    session: &mut Session,
    mut module: Module,
    lap: &mut dyn FnMut(&'static str),
) -> Option<reflect::Module> {
    let for_rust =
        if module.callables.is_empty() { None } else { Some(callable::extract(&mut module)) };
    let needs_log = session.options.add_logging_code
        && !session.options.is_for_vulkan()
        && module.functions.values().any(legalize::needs_log);
    let for_log = if needs_log { Some(module.clone()) } else { None };
    let unit = Unit::prepare(session, module, Profile::of(&session.options), lap)?;
    let for_stand_ins =
        if may_need_stand_ins(&session.options, unit.module()) { Some(unit.clone()) } else { None };
    let mut reflection = unit.finish(session, lap)?;
    if let Some(unit) = for_stand_ins {
        add_float_atomics_stand_ins(session, &unit, &mut reflection);
        add_coherence_stand_ins(session, unit, &mut reflection);
        lap("write stand-ins");
    }
    if let Some(module) = for_log {
        add_logging_code(session, module, &mut reflection);
        lap("write logging code");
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

fn may_need_stand_ins(options: &Options, module: &Module) -> bool {
    if options.is_for_vulkan() {
        return false;
    }
    if options.adds_alternatives() {
        has_float_atomics(module) || module.has_coherent_memory()
    } else {
        options.writes(Target::Bytecode) && module.has_coherent_memory()
    }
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
    unit: &Unit,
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
    let emulated =
        compile_again(session, options, |session| unit.clone().finish(session, &mut |_| {}))
            .entry_points;
    for (entry, emulated) in reflection.entry_points.iter_mut().zip(emulated) {
        if needs_one(entry) {
            entry.spirv_without_float_atomics = emulated.spirv;
        }
    }
}

/// The interpreter gets the atomic accesses too: they tell checked mode that there is no race.
fn add_coherence_stand_ins(session: &mut Session, unit: Unit, reflection: &mut reflect::Module) {
    let needs_one = |entry: &EntryPoint| entry.features.contains(&Feature::CoherentMemory);
    if !reflection.entry_points.iter().any(needs_one) {
        return;
    }
    let options =
        Options { emulate_coherence: true, emulate_float_atomics: true, ..session.options.clone() };
    let emulated =
        compile_again(session, options, |session| unit.finish(session, &mut |_| {})).entry_points;
    for (entry, emulated) in reflection.entry_points.iter_mut().zip(emulated) {
        if needs_one(entry) {
            entry.spirv_without_coherence = emulated.spirv;
            entry.bytecode = emulated.bytecode;
        }
    }
}

/// There is one version with a log, so it does without every feature that has a stand-in.
fn add_logging_code(session: &mut Session, mut module: Module, reflection: &mut reflect::Module) {
    let mut options =
        Options { emulate_coherence: true, emulate_float_atomics: true, ..session.options.clone() };
    options.targets.retain(|&target| target != Target::Bytecode);
    legalize::write_to_log(session, &mut module);
    let profile = Profile::of(&options);
    let logging = compile_again(session, options, |session| {
        passes::run(session, module, profile, &mut |_| {})
    });
    let is_log = |&index: &usize| logging.bindings[index].set == log::SLOT.set;
    for (entry, own) in reflection.entry_points.iter_mut().zip(&logging.entry_points) {
        if own.bindings.iter().any(is_log) {
            debug_assert_eq!(entry.padding_constants, own.padding_constants);
            entry.logging = Some(LoggingCode {
                spirv: own.spirv.clone(),
                wgsl: own.wgsl.clone(),
                features: own
                    .features
                    .iter()
                    .copied()
                    .filter(|feature| !entry.features.contains(feature))
                    .collect(),
                messages: logging.messages.clone(),
            });
        }
    }
}

/// What this reports is either known already, or only means that there are no stand-ins.
fn compile_again(
    session: &mut Session,
    options: Options,
    run: impl FnOnce(&mut Session) -> Option<reflect::Module>,
) -> reflect::Module {
    let reports = session.reports.len();
    let options = std::mem::replace(&mut session.options, Options { dump_ir: false, ..options });
    let reflection = run(session);
    session.options = options;
    session.reports.truncate(reports);
    reflection.unwrap_or_default()
}
