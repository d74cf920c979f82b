//! Atomics and barriers. wgpu's atomics are all relaxed and have the widest scope, so one that
//! orders other accesses gets fences around it.

use rspirv::spirv::{MemorySemantics, Op, Scope};

use super::Body;
use super::operators::Domain::{self, Float, Integer, Signed, Unsigned};
use crate::base::{BinaryOp, Scalar};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, unsupported};
use crate::ir::{AtomicOp, Barrier, MathOp, Ty, Value};

impl Body<'_, '_> {
    pub(super) fn atomic(&mut self, instruction: &Instruction) -> Result<Value> {
        let mut semantics = self.constant(instruction, 2)?;
        if instruction.op == Op::AtomicCompareExchange {
            semantics |= self.constant(instruction, 3)?;
        }
        let semantics = MemorySemantics::from_bits_truncate(semantics);
        let both = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        if semantics.intersects(both | MemorySemantics::RELEASE) {
            self.builder.intrinsic(Barrier::AllFence, &[], Ty::VOID);
        }
        let result = self.relaxed_atomic(instruction)?;
        if semantics.intersects(both | MemorySemantics::ACQUIRE) {
            self.builder.intrinsic(Barrier::AllFence, &[], Ty::VOID);
        }
        Ok(result)
    }

    fn relaxed_atomic(&mut self, instruction: &Instruction) -> Result<Value> {
        // With the operands that hold the values, in the IR's order.
        let (intrinsic, domain, operands): (_, _, &[usize]) = match instruction.op {
            Op::AtomicLoad => (AtomicOp::Load, Domain::Any, &[]),
            Op::AtomicStore => (AtomicOp::Store, Domain::Any, &[3]),
            Op::AtomicExchange => (AtomicOp::Exchange, Domain::Any, &[3]),
            Op::AtomicCompareExchange => (AtomicOp::CompareExchange, Integer, &[5, 4]),
            Op::AtomicIIncrement => (AtomicOp::Add, Integer, &[]),
            Op::AtomicIDecrement => (AtomicOp::Subtract, Integer, &[]),
            Op::AtomicIAdd => (AtomicOp::Add, Integer, &[3]),
            Op::AtomicFAddEXT => (AtomicOp::Add, Float, &[3]),
            Op::AtomicISub => (AtomicOp::Subtract, Integer, &[3]),
            Op::AtomicSMin => (AtomicOp::Min, Signed, &[3]),
            Op::AtomicUMin => (AtomicOp::Min, Unsigned, &[3]),
            Op::AtomicFMinEXT => (AtomicOp::Min, Float, &[3]),
            Op::AtomicSMax => (AtomicOp::Max, Signed, &[3]),
            Op::AtomicUMax => (AtomicOp::Max, Unsigned, &[3]),
            Op::AtomicFMaxEXT => (AtomicOp::Max, Float, &[3]),
            Op::AtomicAnd => (AtomicOp::And, Integer, &[3]),
            Op::AtomicOr => (AtomicOp::Or, Integer, &[3]),
            Op::AtomicXor => (AtomicOp::Xor, Integer, &[3]),
            _ => return unsupported(""),
        };
        let address = match self.view(instruction, 0)? {
            Some(view) => self.word_of_view(view)?,
            None => self.address(instruction, 0)?,
        };
        let ty = self.builder.pointee(address);
        let Some(view) =
            self.shape(ty).filter(|&(_, len)| len == 1).and_then(|(scalar, _)| domain.view(scalar))
        else {
            return invalid(format!("it cannot work on a `{}`", self.show(ty)));
        };
        let mut args = vec![address];
        for &index in operands {
            args.push(self.like(instruction, index, ty)?);
        }
        if matches!(instruction.op, Op::AtomicIIncrement | Op::AtomicIDecrement) {
            args.push(self.builder.number(ty, 1.0));
        }
        if Ty::scalar(view) != ty {
            return Ok(self.exchange_extreme(
                if intrinsic == AtomicOp::Min { MathOp::Min } else { MathOp::Max },
                address,
                args[1],
                view,
            ));
        }
        Ok(self.builder.intrinsic(
            intrinsic,
            &args,
            if intrinsic == AtomicOp::Store { Ty::VOID } else { ty },
        ))
    }

    /// An atomic minimum or maximum that reads the memory with the other signedness.
    fn exchange_extreme(
        &mut self,
        extreme: MathOp,
        address: Value,
        operand: Value,
        view: Scalar,
    ) -> Value {
        let (ty, scalar) = (self.ty(operand), self.scalar(operand));
        let first = self.builder.intrinsic(AtomicOp::Load, &[address], ty);
        let seen = self.builder.spill(first);
        self.builder.repeat(|builder, label| {
            let expected = builder.load(seen);
            let both = [expected, operand].map(|value| builder.convert(value, view));
            let wanted = builder.intrinsic(extreme, &both, Ty::scalar(view));
            let wanted = builder.convert(wanted, scalar);
            let found =
                builder.intrinsic(AtomicOp::CompareExchange, &[address, expected, wanted], ty);
            let is_done = builder.binary(BinaryOp::Equal, found, expected);
            builder.if_else(is_done, |builder| builder.exit(label, &[]), |_| {});
            builder.store(seen, found);
        });
        self.builder.load(seen)
    }

    pub(super) fn barrier(&mut self, instruction: &Instruction) -> Result<()> {
        let waits = instruction.op == Op::ControlBarrier;
        let scope = Scope::from_u32(self.constant(instruction, 0)?);
        let is_in_wave = waits && scope == Some(Scope::Subgroup);
        if !is_in_wave && matches!(scope, Some(Scope::Subgroup | Scope::Invocation)) {
            return unsupported(
                "the only barrier for less than a workgroup is one that waits for a wave",
            );
        }
        let semantics =
            MemorySemantics::from_bits_truncate(self.constant(instruction, 1 + waits as usize)?);
        let orders_device =
            semantics.intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY);
        let (barrier, fence) =
            match (orders_device, semantics.contains(MemorySemantics::WORKGROUP_MEMORY)) {
                (false, _) if is_in_wave => (Barrier::GroupInWave, Barrier::GroupFence),
                (true, _) if is_in_wave => (Barrier::AllInWave, Barrier::AllFence),
                (false, _) => (Barrier::Group, Barrier::GroupFence),
                (true, false) => (Barrier::Device, Barrier::DeviceFence),
                (true, true) => (Barrier::All, Barrier::AllFence),
            };
        self.builder.intrinsic(if waits { barrier } else { fence }, &[], Ty::VOID);
        Ok(())
    }
}
