//! The stack that it takes to make a pipeline, and to drop one.
//!
//! naga and the driver recurse for each nested block, with frames of up to 50 KB in a debug build.
//! So they run on a thread of their own, and not on the caller's. Only the pages that are touched
//! cost memory.

use std::sync::Mutex;

use super::code::Code;
use super::platform::{self, SharedModule};
use super::spirv::{Instruction, OP_LABEL, OP_LOOP_MERGE, OP_SELECTION_MERGE, instructions};
use crate::sync::lock;

/// The bytes that suffice for all but nested blocks in SPIR-V. They cover the 127 nested blocks
/// that the compiler allows in WGSL, and the longest chains of calls and types that it allows.
pub(crate) const LEAST: usize = 64 << 20;

/// The bytes for each nested block, of which the compiler allows 4,096. A loop or a switch is up to
/// three levels for naga.
const PER_LEVEL: usize = 192 << 10;

/// The bytes that suffice for each of these stages.
pub(crate) fn needed<'a>(stages: impl IntoIterator<Item = &'a Code>) -> usize {
    let deepest = stages.into_iter().map(|code| nesting(&code.spirv)).max().unwrap_or(0);
    LEAST.saturating_add(deepest.saturating_mul(PER_LEVEL))
}

/// The modules whose trees are too deep to drop on the caller's stack.
///
/// wgpu drops a module with its last pipeline, on any thread. So the context holds on to it too,
/// and lets go on a thread of its own.
#[derive(Default)]
pub(crate) struct DeepModules(Mutex<Vec<SharedModule>>);

impl DeepModules {
    /// Dropping takes about 200 bytes for each level.
    const HARMLESS_NESTING: usize = 256;

    /// Keeps a module if it is deep. This also drops the modules that no pipeline needs any more,
    /// so it must run on a large stack.
    pub fn hold(&self, module: &wgpu::ShaderModule, code: &Code) {
        let mut modules = lock(&self.0);
        modules.retain(SharedModule::may_be_in_use);
        if nesting(&code.spirv) > Self::HARMLESS_NESTING {
            modules.push(SharedModule::new(module));
        }
    }
}

impl Drop for DeepModules {
    fn drop(&mut self) {
        let modules = std::mem::take(&mut *lock(&self.0));
        if !modules.is_empty() {
            _ = platform::with_stack(LEAST, move || {
                drop(modules);
                Ok(())
            });
        }
    }
}

/// The depth of the innermost block.
fn nesting(spirv: &[u32]) -> usize {
    let (mut deepest, mut open_merges) = (0, Vec::new());
    for Instruction { opcode, operands } in instructions(spirv) {
        match (opcode, &spirv[operands]) {
            (OP_LOOP_MERGE | OP_SELECTION_MERGE, &[merge, ..]) => open_merges.push(merge),
            (OP_LABEL, &[label]) => _ = open_merges.pop_if(|merge| *merge == label),
            _ => {}
        }
        deepest = deepest.max(open_merges.len());
    }
    deepest
}
