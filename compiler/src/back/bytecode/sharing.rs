//! The intrinsics that concern other threads or the host: atomics, barriers, waves and debugging.

use inslang_vm::format::{Op, Print, Type};

use super::Body;
use super::values::{Held, type_of};
use crate::base::{Handle, Name};
use crate::ir::{AtomicOp, Barrier, DebugOp, Inst, Ty, WaveOp};

impl Body<'_, '_> {
    pub fn barrier(&mut self, barrier: Barrier) -> Held {
        match barrier {
            Barrier::Group => self.emit(Op::GroupBarrier, Type::U32, [&[], &[], &[]]),
            Barrier::Device | Barrier::All => {
                self.emit(Op::DeviceBarrier, Type::U32, [&[], &[], &[]])
            }
            Barrier::GroupInWave | Barrier::AllInWave => {
                self.emit(Op::WaveBarrier, Type::U32, [&[], &[], &[]])
            }
            // A workgroup's accesses happen in order anyway.
            Barrier::GroupFence | Barrier::DeviceFence | Barrier::AllFence => {}
        }
        Held::NOTHING
    }

    pub fn store_bits(&mut self, inst: &Inst) -> Held {
        let at = self.held(inst.args[0]).address();
        let [kept, added] = [1, 2].map(|index| self.held(inst.args[index]).registers()[0]);
        let operands = [&[at.resource, at.offset][..], &[], &[at.base, kept, added]];
        self.emit(Op::StoreBits, Type::U32, operands);
        Held::NOTHING
    }

    pub fn debug(&mut self, op: DebugOp, inst: &Inst) -> Held {
        match op {
            DebugOp::Assert => {
                let condition = self.held(inst.args[0]).registers()[0];
                self.emit(Op::Assert, Type::U32, [&[], &[], &[condition]]);
            }
            DebugOp::CheckIterations => self.check_iterations(inst),
            DebugOp::PrintValues => self.print(inst),
            DebugOp::Message => unreachable!("only code for a GPU has a log"),
            DebugOp::Print => unreachable!("legalization has unpacked the values"),
        }
        Held::NOTHING
    }

    /// Indexes an array with the attribute's name by the last iteration, which checked mode reports
    /// if it is out of range.
    fn check_iterations(&mut self, inst: &Inst) {
        let bound = self.function.constant(inst.args[1]);
        let Some(bound) = bound.and_then(|constant| self.writer.module.terms.as_integer(constant))
        else {
            return;
        };
        let array = self.writer.variable(&format!("[MaxIters({bound})]"), Ty::UINT);
        let (count, one) = (self.held(inst.args[0]).registers()[0], self.writer.uint(1));
        let count = self.word(Op::Max, &[count, one]);
        let last = self.word(Op::Subtract, &[count, one]);
        let inputs = [array.base, last, self.writer.uint(bound.max(1) as u32), self.writer.uint(0)];
        let address = self.draft.temporary();
        self.emit(Op::Index, Type::U32, [&[array.resource], &[address], &inputs]);
        // An address that nothing uses would be removed.
        self.emit(Op::Store, Type::U32, [&[array.resource, 0], &[], &[address, last]]);
    }

    pub fn atomic(&mut self, intrinsic: AtomicOp, inst: &Inst) -> Held {
        let op = match intrinsic {
            AtomicOp::Load => Op::AtomicLoad,
            AtomicOp::Store => Op::AtomicStore,
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::CompareExchange => Op::AtomicCompareExchange,
            AtomicOp::Add => Op::AtomicAdd,
            AtomicOp::Subtract => Op::AtomicSubtract,
            AtomicOp::Min => Op::AtomicMin,
            AtomicOp::Max => Op::AtomicMax,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
        };
        let (at, ty) = (self.held(inst.args[0]).address(), self.contents(inst.args[0]));
        let ty = type_of(self.writer.module.terms.scalar_of(ty).expect("an atomic is a scalar"));
        let (mut inputs, before) = (vec![at.base], self.new_number(ty));
        inst.args[1..].iter().for_each(|&arg| inputs.extend(self.held(arg).registers()));
        self.emit(op, ty, [&[at.resource, at.offset], before.registers(), &inputs]);
        Held::Registers(before.registers().to_vec())
    }

    pub fn wave(&mut self, op: WaveOp, inst: &Inst) -> Held {
        match op {
            WaveOp::Ballot => {
                let condition = self.held(inst.args[0]).registers()[0];
                let ballot = [(); 4].map(|()| self.draft.temporary());
                self.emit(Op::WaveBallot, Type::U32, [&[], &ballot, &[condition]]);
                Held::Registers(ballot.to_vec())
            }
            WaveOp::Any | WaveOp::Or => self.on_each(Op::WaveOr, inst),
            WaveOp::All | WaveOp::And => self.on_each(Op::WaveAnd, inst),
            WaveOp::Sum => self.on_each(Op::WaveSum, inst),
            WaveOp::Product => self.on_each(Op::WaveProduct, inst),
            WaveOp::Min => self.on_each(Op::WaveMin, inst),
            WaveOp::Max => self.on_each(Op::WaveMax, inst),
            WaveOp::Xor => self.on_each(Op::WaveXor, inst),
            WaveOp::PrefixSum => self.on_each(Op::WavePrefixSum, inst),
            WaveOp::PrefixProduct => self.on_each(Op::WavePrefixProduct, inst),
            WaveOp::ReadFirst => self.componentwise(inst, &|this, args| {
                this.by_words(args[0], &|this, word| {
                    this.word(Op::WaveReadFirst, &[args[0].words[word]])
                })
            }),
            WaveOp::ReadLane => self.componentwise(inst, &|this, args| {
                this.by_words(args[0], &|this, word| {
                    this.word(Op::WaveReadLane, &[args[0].words[word], args[1].words[0]])
                })
            }),
        }
    }

    fn print(&mut self, inst: &Inst) {
        let pattern = self.function.constant(inst.args[0]);
        let pattern = pattern.and_then(|constant| self.writer.module.terms.as_integer(constant));
        let pattern = Name::new(pattern.expect("legalization has numbered the pattern") as usize);
        let (mut arguments, mut inputs) = (Vec::new(), Vec::new());
        for &arg in &inst.args[1..] {
            arguments.push(self.numbers(arg).iter().map(|number| number.ty).collect());
            inputs.extend(self.held(arg).registers());
        }
        let prints = &mut self.writer.kernel.prints;
        prints.push(Print { pattern: self.writer.session.names[pattern].to_owned(), arguments });
        let index = prints.len() as u32 - 1;
        self.emit(Op::Print, Type::U32, [&[index], &[], &inputs]);
    }
}
