//! Passes that bring a concrete module into the forms that targets have.
//!
//! Every target needs the first three:
//!
//! 1. [`introduce_handles`], before simplification: no code mentions a `Storage::Parameter` any
//!    more, and a resource is a pair of numbers.
//! 2. [`resolve_handles`]: each access names the global of one binding.
//! 3. [`lower_memory`]: the type of such a global has the wanted offsets under WGSL's own layout,
//!    and only scalars, vectors and matrices are loaded from it or stored to it.
//!
//! [`simplify_operations`] then leaves what the interpreter takes, and [`for_shading_languages`]
//! what SPIR-V and WGSL have.

mod annotations;
mod bits;
mod coherence;
mod expand;
mod flow;
mod group_arrays;
mod handles;
mod interpreted;
mod log;
mod memory;
mod ray_queries;
mod resolve;
mod retype;
mod sweep;
mod texel_atomics;
mod trace;
pub(crate) mod vulkan;

pub(crate) use annotations::apply_annotations;
pub(crate) use coherence::{declared_coherence, refuse_coherent_textures};
pub(crate) use group_arrays::flatten_group_arrays;
pub(crate) use handles::introduce_handles;
pub(crate) use log::{needs_log, number_messages, write_to_log};
pub(crate) use memory::lower_memory;
pub(crate) use ray_queries::refuse_arrays_of_queries;
pub(crate) use resolve::resolve_handles;

use crate::base::session::Session;
use crate::interface::Program;
use crate::ir::{Function, Module, Op, Storage};

/// Leaves only the operations and types that WGSL has, and the interpreter's own intrinsics.
pub(crate) fn simplify_operations(session: &mut Session, program: &mut Program) {
    let module = &mut program.module;
    debug_assert!(!mentions_parameters(module), "handles have been introduced");
    for id in module.functions.handles() {
        expand::expand_operations(session, module, &program.bindings, id);
        sweep::remove_unused(&mut module.functions[id]);
    }
    retype::replace_missing_types(session, module);
}

/// Removes the interpreter's intrinsics, and leaves only the jumps that WGSL has.
pub(crate) fn for_shading_languages(program: &mut Program) {
    interpreted::remove_intrinsics(program);
    for id in program.module.functions.handles() {
        flow::restructure(&mut program.module, id);
    }
}

/// What the writers of SPIR-V and WGSL rely on, beside the legalized form of the IR.
pub(crate) fn assert_fit_for_shading_languages(program: &Program) {
    program.assert_described();
    debug_assert!(
        !program.module.functions.values().any(interpreted::has_interpreter_intrinsics),
        "the interpreter's intrinsics have been removed"
    );
}

/// Whether any code names a shader parameter, and not a handle or a binding in its place.
fn mentions_parameters(module: &Module) -> bool {
    let mut found = false;
    for function in module.functions.values() {
        function.walk(Function::BODY, &mut |_, inst| {
            if let Op::Global(id, _) = inst.op {
                found |= module.globals[id].storage == Storage::Parameter;
            }
        });
    }
    found
}
