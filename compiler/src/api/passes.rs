//! From a concrete module to SPIR-V and reflection.

use crate::back::bytecode;
use crate::back::legalize;
use crate::back::spirv;
use crate::back::wgsl;
use crate::base::options::{Optimization, Target};
use crate::base::reflect;
use crate::base::session::Session;
use crate::interface::Program;
use crate::interface::bind;
use crate::interface::stage;
use crate::ir::layout::Layouts;
use crate::ir::{IrForm, Module};
use crate::middle::simplify::{Effort, simplify};

pub(super) fn write_targets(
    session: &mut Session,
    module: Module,
    lap: &mut dyn FnMut(&'static str),
) -> Option<reflect::Module> {
    let mut program = lower(session, module, lap)?;
    legalize::simplify_operations(session, &mut program);
    program.module.verify_after(session, IrForm::Legalized, "expanding operations");
    lap("legalize");
    succeeded(session)?;
    if session.options.writes(Target::Bytecode) {
        bytecode::write(session, &mut program);
        lap("write bytecode");
    }
    legalize::for_shading_languages(&mut program);
    program.module.verify_after(session, IrForm::Legalized, "restructuring");
    lap("restructure");
    crate::back::features::describe_features(&session.options, &mut program);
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
    module.verify_after(session, IrForm::Concrete, "wrapping entry points");
    let mut bindings = bind::collect(session, &mut module, &mut layouts, &stages.entries);
    succeeded(session)?;
    legalize::introduce_handles(&mut module, &bindings);
    module.verify_after(session, IrForm::Concrete, "introducing handles");
    lap("bind");

    let effort = match session.options.optimization {
        Optimization::None => Effort::Required,
        Optimization::Full => Effort::Full,
    };
    simplify(session, &mut module, effort);

    crate::middle::differentiate::check_loop_bounds(session, &mut module);
    succeeded(session)?;
    let mut reflection =
        crate::interface::describe::describe_declarations(session, &mut module, &mut layouts);
    stages.add_prologues(session, &mut module);
    module.verify_after(session, IrForm::Simplified, "adding prologues");
    lap("simplify");
    succeeded(session)?;

    let mut entries = stages.entries;
    legalize::apply_annotations(&mut module, &mut entries, session.options.float_mode);
    module.verify_after(session, IrForm::Simplified, "applying annotations");
    legalize::resolve_handles(session, &mut module, &mut layouts, &mut bindings);
    module.verify_after(session, IrForm::Simplified, "resolving handles");
    succeeded(session)?;
    let reaches = crate::ir::Reach::of_entry_points(&module);
    stage::check_reach(session, &module, &mut layouts, &reaches);
    legalize::refuse_coherent_textures(session, &module, &bindings, &reaches);
    bind::check_conflicts(session, &module, &bindings, &reaches);
    succeeded(session)?;
    let interface = crate::interface::describe::Interface {
        bindings: &bindings,
        entries: &entries,
        reaches: &reaches,
    };
    interface.describe(session, &module, &mut layouts, &mut reflection);
    let paddings = legalize::lower_memory(session, &mut module, &mut layouts, &bindings);
    module.verify_after(session, IrForm::Simplified, "lowering memory");
    succeeded(session)?;
    paddings.describe(&module, &bindings, &mut entries, &mut reflection);
    Some(Program { module, bindings, entries, reflection })
}

fn succeeded(session: &Session) -> Option<()> {
    (!session.has_errors()).then_some(())
}
