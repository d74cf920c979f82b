//! Finds the memory that single accesses ask to be coherent or volatile.
//!
//! The Vulkan memory model says this on each load and store. The IR says it of a whole variable,
//! which promises no less.

use rspirv::dr::Operand;
use rspirv::spirv::{ImageOperands, MemoryAccess, Op, StorageClass, Word};

use super::Reader;
use super::decode::Instruction;
use super::types::storage_class;
use crate::base::Map;
use crate::base::limits;
use crate::ir::Coherence;

impl<'a> Reader<'a> {
    /// Comes after the decorations, and before the variables.
    pub fn find_coherent_accesses(&mut self) {
        let all = &self.binary.instructions;
        // For a pointer that is passed to a function, which may point into any variable of its class.
        let mut by_class: Map<StorageClass, Coherence> = Map::default();
        for instruction in all {
            let (coherence, accessed) = match instruction.op {
                Op::FunctionParameter => (
                    self.annotations.of(instruction.result).coherence,
                    [Some(instruction.result), None],
                ),
                Op::CopyMemory => (asked_by(instruction), [0, 1].map(|at| instruction.id(at).ok())),
                _ => (asked_by(instruction), [instruction.id(0).ok(), None]),
            };
            if coherence == Coherence::Ordinary {
                continue;
            }
            for id in accessed.into_iter().flatten() {
                let Some(origin) = self.origin(id) else { continue };
                if origin.op == Op::Variable {
                    self.annotations.strengthen(origin.result, coherence);
                } else if let Ok(ty) = self.binary.definition(origin.result_type) {
                    // What is no pointer is an image.
                    let class = storage_class(ty).unwrap_or(StorageClass::UniformConstant);
                    let strongest = by_class.entry(class).or_default();
                    *strongest = coherence.max(*strongest);
                }
            }
        }
        for variable in all.iter().filter(|instruction| instruction.op == Op::Variable) {
            if let Some(&coherence) =
                storage_class(variable).ok().and_then(|class| by_class.get(&class))
            {
                self.annotations.strengthen(variable.result, coherence);
            }
        }
    }

    /// The instruction from whose result a pointer or an image is derived.
    fn origin(&self, id: Word) -> Option<&'a Instruction> {
        let mut origin = self.binary.definition(id).ok()?;
        for _ in 0..limits::NESTING {
            if !matches!(
                origin.op,
                Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::Load
            ) {
                break;
            }
            let source = self.binary.definition(origin.id(0).ok()?).ok()?;
            // An image that is loaded from a local variable may be any.
            let class = self.binary.definition(source.result_type).and_then(storage_class);
            if origin.op == Op::Load && !matches!(class, Ok(StorageClass::UniformConstant)) {
                break;
            }
            origin = source;
        }
        Some(origin)
    }
}

/// What the memory operands or image operands of an instruction ask for. An access that makes a
/// write available or visible is always marked as not private too.
fn asked_by(instruction: &Instruction) -> Coherence {
    let asked = instruction.operands.iter().map(|operand| match *operand {
        Operand::MemoryAccess(mask) if mask.contains(MemoryAccess::VOLATILE) => Coherence::Volatile,
        Operand::MemoryAccess(mask) if mask.contains(MemoryAccess::NON_PRIVATE_POINTER) => {
            Coherence::Coherent
        }
        Operand::ImageOperands(mask) if mask.contains(ImageOperands::VOLATILE_TEXEL) => {
            Coherence::Volatile
        }
        Operand::ImageOperands(mask) if mask.contains(ImageOperands::NON_PRIVATE_TEXEL) => {
            Coherence::Coherent
        }
        _ => Coherence::Ordinary,
    });
    asked.max().unwrap_or_default()
}
