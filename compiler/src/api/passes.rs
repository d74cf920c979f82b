//! The list of passes of each profile, which take a concrete module to code and reflection.

use inslang_vm::format::log::Message;

use crate::back::profile::Profile;
use crate::back::{bytecode, capabilities, features, legalize, spirv, termination, wgsl};
use crate::base::options::{Optimization, Target};
use crate::base::reflect;
use crate::base::session::Session;
use crate::interface::stage::{self, Stages};
use crate::interface::{Program, bind, describe};
use crate::ir::layout::Layouts;
use crate::ir::{IrForm, Module, Reach};
use crate::middle::differentiate;
use crate::middle::simplify::{self, Effort};

/// One step from a concrete module towards code. None runs after one that has reported an error.
struct Pass {
    /// Its name in timings, and in the verifier's complaints.
    name: &'static str,
    run: fn(&mut Session, &mut Unit),
    /// The form in which it leaves the IR; `None` if it changes no code.
    leaves: Option<IrForm>,
}

/// A program on its way through the passes.
#[derive(Clone)]
pub(super) struct Unit {
    profile: Profile,
    program: Program,
    layouts: Layouts,
    /// It holds the entries until their prologues are added, and then gives them to the program.
    stages: Stages,
}

/// These depend neither on the targets nor on what is emulated, so stand-ins share their work.
fn early_passes(profile: Profile) -> &'static [Pass] {
    match profile {
        Profile::Wgpu | Profile::WebGpu | Profile::Interpreter => {
            &[BIND, SIMPLIFY, JUDGE_CAPABILITIES, FLATTEN_GROUP_ARRAYS, RESOLVE_HANDLES]
        }
        Profile::Vulkan => &[
            DECLARE_HEAPS,
            BIND,
            SIMPLIFY,
            JUDGE_CAPABILITIES,
            FLATTEN_GROUP_ARRAYS,
            RESOLVE_HANDLES,
        ],
    }
}

fn late_passes(profile: Profile) -> &'static [Pass] {
    match profile {
        Profile::Wgpu => &[
            LOWER_MEMORY,
            EXPAND_OPERATIONS,
            WRITE_BYTECODE,
            FIND_FINITE_LOOPS,
            RESTRUCTURE,
            WRITE_WGSL,
            WRITE_SPIRV,
        ],
        Profile::WebGpu => &[
            LOWER_MEMORY,
            EXPAND_OPERATIONS,
            WRITE_BYTECODE,
            RESTRUCTURE,
            WARN_OF_NATIVE_FEATURES,
            WRITE_WGSL,
            WRITE_SPIRV,
        ],
        Profile::Vulkan => {
            &[LAY_OUT_MEMORY, EXPAND_OPERATIONS, RESTRUCTURE_FOR_VULKAN, WRITE_SPIRV]
        }
        // Reflection lists the features that a device would need, which restructuring finds.
        Profile::Interpreter => &[LOWER_MEMORY, EXPAND_OPERATIONS, WRITE_BYTECODE, RESTRUCTURE],
    }
}

/// Runs the profile's passes, and tells `lap` the name of each as it ends. `None` after an error.
pub(super) fn run(
    session: &mut Session,
    module: Module,
    profile: Profile,
    lap: &mut dyn FnMut(&'static str),
) -> Option<reflect::Module> {
    Unit::prepare(session, module, profile, lap)?.finish(session, lap)
}

impl Unit {
    /// The first half of [`run`].
    pub fn prepare(
        session: &mut Session,
        module: Module,
        profile: Profile,
        lap: &mut dyn FnMut(&'static str),
    ) -> Option<Self> {
        let mut unit = Unit {
            profile,
            program: Program { module, ..Program::default() },
            layouts: Layouts::new(session.options.matrix_order),
            stages: Stages::default(),
        };
        unit.apply(session, early_passes(profile), lap)?;
        Some(unit)
    }

    /// The second half of [`run`].
    pub fn finish(
        mut self,
        session: &mut Session,
        lap: &mut dyn FnMut(&'static str),
    ) -> Option<reflect::Module> {
        self.apply(session, late_passes(self.profile), lap)?;
        Some(self.program.reflection)
    }

    pub fn module(&self) -> &Module {
        &self.program.module
    }

    fn apply(
        &mut self,
        session: &mut Session,
        passes: &[Pass],
        lap: &mut dyn FnMut(&'static str),
    ) -> Option<()> {
        for pass in passes {
            (pass.run)(session, self);
            if session.has_errors() {
                return None;
            }
            if let Some(form) = pass.leaves {
                self.program.module.verify_after(session, form, pass.name);
            }
            lap(pass.name);
        }
        Some(())
    }
}

/// Makes globals of the arrays that descriptor handles index, and of the variables that pointers lead to.
const DECLARE_HEAPS: Pass = Pass {
    name: "declare heaps",
    leaves: Some(IrForm::Concrete),
    run: |session, Unit { program: Program { module, .. }, .. }| {
        module.keeps_narrow_integers = true;
        bind::declare_heaps(session, module);
        legalize::vulkan::prepare_pointees(session, module);
    },
};

/// Gives the entry points their inputs and outputs, and the resources their numbers.
const BIND: Pass = Pass {
    name: "bind",
    leaves: Some(IrForm::Concrete),
    run: |session, Unit { profile, program: Program { module, bindings, .. }, layouts, stages }| {
        capabilities::apply_profile(session, module, *profile);
        bind::check_optionals(session, module);
        legalize::refuse_arrays_of_queries(session, module);
        *stages = stage::wrap_entry_points(session, module);
        module.verify_after(session, IrForm::Concrete, "wrapping entry points");
        *bindings = bind::collect(session, module, layouts, &stages.entries);
        if !session.has_errors() {
            legalize::introduce_handles(module, bindings);
        }
    },
};

/// Inlines and folds, and then adds what runs before an entry point's first statement.
const SIMPLIFY: Pass = Pass {
    name: "simplify",
    leaves: Some(IrForm::Simplified),
    run: |session, Unit { program, layouts, stages, .. }| {
        let effort = match session.options.optimization {
            Optimization::None => Effort::Required,
            Optimization::Full => Effort::Full,
        };
        let module = &mut program.module;
        simplify::simplify(session, module, effort);
        differentiate::check_loop_bounds(session, module);
        if session.has_errors() {
            return;
        }
        program.reflection = describe::describe_declarations(session, module, layouts);
        if session.options.add_logging_code {
            let messages = legalize::number_messages(session, module);
            program.reflection.messages = Message::encode_all(&messages);
        }
        stages.add_prologues(session, module);
        program.entries = std::mem::take(&mut stages.entries);
    },
};

const JUDGE_CAPABILITIES: Pass = Pass {
    name: "judge capabilities",
    leaves: Some(IrForm::Simplified),
    run: |session, unit| capabilities::judge(session, &mut unit.program.module, unit.profile),
};

const FLATTEN_GROUP_ARRAYS: Pass = Pass {
    name: "flatten group arrays",
    leaves: Some(IrForm::Simplified),
    run: |session, unit| {
        legalize::flatten_group_arrays(session, &mut unit.program.module, &mut unit.layouts)
    },
};

/// Makes each access to a resource name its binding.
const RESOLVE_HANDLES: Pass = Pass {
    name: "resolve handles",
    leaves: Some(IrForm::Simplified),
    run: |session, Unit { program: Program { module, bindings, entries, .. }, layouts, .. }| {
        if session.options.is_for_vulkan() {
            legalize::vulkan::mark_non_uniform_leaves(module, bindings);
        }
        legalize::apply_annotations(module, entries, &session.options);
        module.verify_after(session, IrForm::Simplified, "applying annotations");
        legalize::resolve_handles(session, module, layouts, bindings);
    },
};

/// Checks and describes what each entry point uses, and gives every byte its place.
const LOWER_MEMORY: Pass = Pass {
    name: "lower memory",
    leaves: Some(IrForm::Simplified),
    run: |session, Unit { program, layouts, .. }| {
        let Program { module, bindings, entries, reflection } = program;
        let reaches = Reach::of_entry_points(module);
        stage::check_reach(session, module, layouts, &reaches);
        legalize::refuse_coherent_textures(session, module, bindings, &reaches);
        stage::check_vulkan_stages(session, module, entries, &reaches);
        bind::check_conflicts(session, module, bindings, &reaches);
        if session.has_errors() {
            return;
        }
        let interface = describe::Interface { bindings, entries, reaches: &reaches };
        interface.describe(session, module, layouts, reflection);
        let paddings = legalize::lower_memory(session, module, layouts, bindings);
        if !session.has_errors() {
            paddings.describe(module, bindings, entries, reflection);
        }
    },
};

/// What [`LOWER_MEMORY`] is to wgpu. Each buffer keeps its shape.
const LAY_OUT_MEMORY: Pass = Pass {
    name: "lay out memory",
    leaves: Some(IrForm::Simplified),
    run: |session, Unit { program, layouts, .. }| {
        let Program { module, bindings, entries, reflection } = program;
        let reaches = Reach::of_entry_points(module);
        stage::check_reach(session, module, layouts, &reaches);
        stage::check_vulkan_stages(session, module, entries, &reaches);
        bind::check_conflicts(session, module, bindings, &reaches);
        if session.has_errors() {
            return;
        }
        describe::Interface { bindings, entries, reaches: &reaches }
            .describe(session, module, layouts, reflection);
        describe::describe_referents(session, module, layouts, reflection);
        legalize::vulkan::lay_out_memory(session, module, layouts, bindings);
    },
};

const EXPAND_OPERATIONS: Pass = Pass {
    name: "expand operations",
    leaves: Some(IrForm::Legalized),
    run: |session, unit| legalize::simplify_operations(session, &mut unit.program),
};

const WRITE_BYTECODE: Pass = Pass {
    name: "write bytecode",
    leaves: None,
    run: |session, unit| {
        if unit.profile == Profile::Interpreter || session.options.writes(Target::Bytecode) {
            bytecode::write(session, &mut unit.program);
        }
    },
};

const FIND_FINITE_LOOPS: Pass = Pass {
    name: "find finite loops",
    leaves: None,
    run: |session, unit| {
        if session.options.mark_finite_loops {
            termination::find_finite_loops(&mut unit.program.module);
        }
    },
};

/// Leaves only what SPIR-V and WGSL have, and finds the features of a device that this needs.
const RESTRUCTURE: Pass = Pass {
    name: "restructure",
    leaves: Some(IrForm::Legalized),
    run: |session, unit| {
        legalize::for_shading_languages(&mut unit.program);
        features::describe_features(&session.options, &mut unit.program);
    },
};

/// The writer finds the features that Vulkan needs.
const RESTRUCTURE_FOR_VULKAN: Pass = Pass {
    name: "restructure",
    leaves: Some(IrForm::Legalized),
    run: |_, unit| legalize::for_shading_languages(&mut unit.program),
};

const WARN_OF_NATIVE_FEATURES: Pass = Pass {
    name: "judge features",
    leaves: None,
    run: |session, Unit { program, profile, .. }| {
        capabilities::warn_of_native_features(
            session,
            &program.module,
            &program.reflection,
            *profile,
        );
    },
};

const WRITE_WGSL: Pass = Pass {
    name: "write WGSL",
    leaves: None,
    run: |session, unit| wgsl::write(session, &mut unit.program),
};

const WRITE_SPIRV: Pass = Pass {
    name: "write SPIR-V",
    leaves: None,
    run: |session, unit| {
        if session.options.writes(Target::Spirv) {
            spirv::write(session, &mut unit.program);
        }
    },
};
