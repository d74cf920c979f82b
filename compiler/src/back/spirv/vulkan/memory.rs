//! Pointers, atomics and barriers, and the operands of loads and stores.

use rspirv::spirv::{Capability, MemoryAccess, MemorySemantics, Op, Scope, StorageClass, Word};

use crate::back::spirv::function::Body;
use crate::back::spirv::operators::by_kind;
use crate::base::reflect::VulkanFeature;
use crate::base::{Scalar, ShortList};
use crate::ir::{AddressSpace, AtomicOp, Barrier, Coherence, Inst, Value};

/// Where an atomic lies. A device has features for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    Buffer,
    Shared,
    Image,
}

impl Body<'_, '_> {
    pub(super) fn physical_pointer(&mut self, inst: &Inst) -> Word {
        let class = StorageClass::PhysicalStorageBuffer;
        let pointee = self.writer.module.terms.pointee(inst.ty).expect("the result is an address");
        self.writer.capability(Capability::PhysicalStorageBufferAddresses);
        self.writer.allow_narrow_scalars(pointee, class);
        let (pointee, bits) = (self.writer.ty(pointee), self.value(inst.args[0]));
        let ty = self.writer.pointer(class, pointee);
        self.apply(Op::ConvertUToPtr, ty, &[bits])
    }

    /// Adds the memory operands of a load from the address, or of a store to it.
    pub fn add_memory_operands(
        &mut self,
        address: Value,
        is_store: bool,
        operands: &mut ShortList<Word>,
    ) {
        let space = self.address_space(address);
        let (mut mask, mut extra) = (MemoryAccess::NONE, Vec::new());
        if space == AddressSpace::Physical {
            mask |= MemoryAccess::ALIGNED;
            extra.push(self.known(&self.function.insts[address], 1));
        }
        let coherence = match (space, &self.function.insts[self.function.base_of(address)].op) {
            (AddressSpace::Physical, _) => Coherence::Ordinary,
            (AddressSpace::Workgroup, &crate::ir::Op::Global(id, _)) => {
                let (module, global) = (self.writer.module, &self.writer.module.globals[id]);
                global.decorations.coherence.max(module.coherence_inside(global.ty))
            }
            (AddressSpace::Storage, _) if self.writer.vulkan.has_memory_model => {
                let bindings = self.writer.bindings;
                let slot = bindings.slot_at(self.writer.module, self.function, address);
                bindings.leaves[slot.leaf].decorations.coherence
            }
            _ => return,
        };
        mask.set(MemoryAccess::VOLATILE, coherence == Coherence::Volatile);
        if self.writer.vulkan.has_memory_model {
            mask |= MemoryAccess::NON_PRIVATE_POINTER;
            if coherence != Coherence::Ordinary {
                mask |= if is_store {
                    MemoryAccess::MAKE_POINTER_AVAILABLE
                } else {
                    MemoryAccess::MAKE_POINTER_VISIBLE
                };
                extra.push(self.writer.uint(Scope::Device as u32));
            }
        }
        if !mask.is_empty() {
            for word in [mask.bits()].into_iter().chain(extra) {
                operands.push(word);
            }
        }
    }

    pub fn vulkan_atomic(&mut self, op: AtomicOp, inst: &Inst) -> Word {
        let (scalar, _) = self.shape_of(self.pointee(inst.args[0]));
        let is_shared = self.address_space(inst.args[0]) == AddressSpace::Workgroup;
        let (pointer, memory) =
            (self.address(inst.args[0]), if is_shared { Memory::Shared } else { Memory::Buffer });
        self.atomic_at(op, pointer, memory, scalar, &inst.args[1..])
    }

    pub(super) fn atomic_at(
        &mut self,
        op: AtomicOp,
        pointer: Word,
        memory: Memory,
        scalar: Scalar,
        operands: &[Value],
    ) -> Word {
        self.allow_atomic(op, memory, scalar);
        let scope = if memory == Memory::Shared { Scope::Workgroup } else { Scope::Device };
        let (relaxed, ty) = (self.writer.uint(0), self.writer.shape(scalar, 1));
        let mut args = vec![pointer, self.writer.uint(scope as u32), relaxed];
        args.extend(self.values(operands).iter().rev());
        let instruction = match op {
            AtomicOp::Store => {
                self.statement(Op::AtomicStore, &args);
                return 0;
            }
            AtomicOp::Load => Op::AtomicLoad,
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::CompareExchange => {
                args.insert(3, relaxed);
                Op::AtomicCompareExchange
            }
            AtomicOp::Subtract if scalar.is_float() => {
                args[3] = self.apply(Op::FNegate, ty, &[args[3]]);
                Op::AtomicFAddEXT
            }
            AtomicOp::Subtract => Op::AtomicISub,
            AtomicOp::Add => by_kind(scalar, Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd),
            AtomicOp::Min => by_kind(scalar, Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin),
            AtomicOp::Max => by_kind(scalar, Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax),
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
        };
        self.apply(instruction, ty, &args)
    }

    /// Declares the capability and the feature of an atomic that is not on 32-bit integers.
    fn allow_atomic(&mut self, op: AtomicOp, memory: Memory, scalar: Scalar) {
        use {Capability::*, VulkanFeature::*};
        // Each list has the feature for exchanges, for sums, and for the least and the greatest.
        let features = match (scalar, memory) {
            (Scalar::I64 | Scalar::U64, _) => {
                self.writer.capability(Int64Atomics);
                return self.writer.need(match memory {
                    Memory::Buffer => ShaderBufferInt64Atomics,
                    Memory::Shared => ShaderSharedInt64Atomics,
                    Memory::Image => ShaderImageInt64Atomics,
                });
            }
            (Scalar::F32, Memory::Image) => [
                ShaderImageFloat32Atomics,
                ShaderImageFloat32AtomicAdd,
                ShaderImageFloat32AtomicMinMax,
            ],
            (Scalar::F16, Memory::Buffer) => [
                ShaderBufferFloat16Atomics,
                ShaderBufferFloat16AtomicAdd,
                ShaderBufferFloat16AtomicMinMax,
            ],
            (Scalar::F32, Memory::Buffer) => [
                ShaderBufferFloat32Atomics,
                ShaderBufferFloat32AtomicAdd,
                ShaderBufferFloat32AtomicMinMax,
            ],
            (Scalar::F64, Memory::Buffer) => [
                ShaderBufferFloat64Atomics,
                ShaderBufferFloat64AtomicAdd,
                ShaderBufferFloat64AtomicMinMax,
            ],
            (Scalar::F16, Memory::Shared) => [
                ShaderSharedFloat16Atomics,
                ShaderSharedFloat16AtomicAdd,
                ShaderSharedFloat16AtomicMinMax,
            ],
            (Scalar::F32, Memory::Shared) => [
                ShaderSharedFloat32Atomics,
                ShaderSharedFloat32AtomicAdd,
                ShaderSharedFloat32AtomicMinMax,
            ],
            (Scalar::F64, Memory::Shared) => [
                ShaderSharedFloat64Atomics,
                ShaderSharedFloat64AtomicAdd,
                ShaderSharedFloat64AtomicMinMax,
            ],
            _ => return,
        };
        let (feature, [half, float, double]) = match op {
            AtomicOp::Add | AtomicOp::Subtract => {
                // The capability for halves is from another extension, but the instruction is not.
                self.writer.extension("SPV_EXT_shader_atomic_float_add");
                (features[1], [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT])
            }
            AtomicOp::Min | AtomicOp::Max => (
                features[2],
                [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT],
            ),
            _ => return self.writer.need(features[0]),
        };
        self.writer.need(feature);
        self.writer.capability(match scalar {
            Scalar::F16 => half,
            Scalar::F32 => float,
            _ => double,
        });
    }

    pub fn vulkan_barrier(&mut self, barrier: Barrier) -> Word {
        use Barrier::*;
        let of_device = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        let (scope, memory) = match barrier {
            Group | GroupFence | GroupInWave => {
                (Scope::Workgroup, MemorySemantics::WORKGROUP_MEMORY)
            }
            Device | DeviceFence => (Scope::Device, of_device),
            All | AllFence | AllInWave => {
                (Scope::Device, of_device | MemorySemantics::WORKGROUP_MEMORY)
            }
        };
        let mut semantics = memory | MemorySemantics::ACQUIRE_RELEASE;
        if self.writer.vulkan.has_memory_model {
            semantics |= MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
        }
        let mut order = [scope as u32, semantics.bits()];
        // The threads of a hull shader share only their outputs, which the barrier itself orders.
        if self.writer.stage == crate::ir::Stage::Hull && scope == Scope::Workgroup {
            order = [Scope::Invocation as u32, 0];
        }
        let [scope, semantics] = order.map(|number| self.writer.uint(number));
        let waiting = match barrier {
            GroupFence | DeviceFence | AllFence => {
                self.statement(Op::MemoryBarrier, &[scope, semantics]);
                return 0;
            }
            GroupInWave | AllInWave => Scope::Subgroup,
            Group | Device | All => Scope::Workgroup,
        };
        let waiting = self.writer.uint(waiting as u32);
        self.statement(Op::ControlBarrier, &[waiting, scope, semantics]);
        0
    }
}
