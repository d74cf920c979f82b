//! The rows that concern other threads or the host: atomics, barriers, votes and debugging.

use inslang_vm::format::{Op, Print, Type};

use super::Body;
use super::values::{Held, type_of};
use crate::base::{Handle, Name};
use crate::ir::{Inst, Intrinsic, Ty};

use Intrinsic::*;

impl Body<'_, '_> {
    pub fn shared(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Held {
        match intrinsic {
            _ if intrinsic.is_atomic() => return self.atomic(intrinsic, inst),
            WaveBallot | WaveAny | WaveAll => return self.vote(intrinsic, inst),
            GroupBarrier => self.emit(Op::GroupBarrier, Type::U32, [&[], &[], &[]]),
            DeviceBarrier | AllBarrier => self.emit(Op::DeviceBarrier, Type::U32, [&[], &[], &[]]),
            // A workgroup's accesses happen in order anyway.
            GroupFence | DeviceFence | AllFence => {}
            Intrinsic::Print => self.print(inst),
            StoreBits => {
                let at = self.held(inst.args[0]).address();
                let [kept, added] = [1, 2].map(|it| self.held(inst.args[it]).registers()[0]);
                let operands = [&[at.resource, at.offset][..], &[], &[at.base, kept, added]];
                self.emit(Op::StoreBits, Type::U32, operands);
            }
            Assert => {
                let condition = self.held(inst.args[0]).registers()[0];
                self.emit(Op::Assert, Type::U32, [&[], &[], &[condition]]);
            }
            CheckIterations => self.check_iterations(inst),
            _ => return self.lacks(format!("`{}`", intrinsic.name()), inst.ty),
        }
        Held::NOTHING
    }

    /// Indexes an array with the attribute's name by the last iteration, which checked mode reports
    /// if it is out of range.
    fn check_iterations(&mut self, inst: &Inst) {
        let bound = self.function.constant(inst.args[1]);
        let Some(bound) = bound.and_then(|it| self.writer.module.terms.as_integer(it)) else {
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

    fn atomic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Held {
        let op = match intrinsic {
            AtomicLoad => Op::AtomicLoad,
            AtomicStore => Op::AtomicStore,
            AtomicExchange => Op::AtomicExchange,
            AtomicCompareExchange => Op::AtomicCompareExchange,
            AtomicAdd => Op::AtomicAdd,
            AtomicSubtract => Op::AtomicSubtract,
            AtomicMin => Op::AtomicMin,
            AtomicMax => Op::AtomicMax,
            AtomicAnd => Op::AtomicAnd,
            AtomicOr => Op::AtomicOr,
            _ => Op::AtomicXor,
        };
        let (at, ty) = (self.held(inst.args[0]).address(), self.contents(inst.args[0]));
        let ty = type_of(self.writer.module.terms.scalar_of(ty).expect("an atomic is a scalar"));
        let (mut inputs, before) = (vec![at.base], self.new_number(ty));
        inst.args[1..].iter().for_each(|&arg| inputs.extend(self.held(arg).registers()));
        self.emit(op, ty, [&[at.resource, at.offset], before.registers(), &inputs]);
        Held::Registers(before.registers().to_vec())
    }

    fn vote(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Held {
        let choice = self.held(inst.args[0]).registers()[0];
        Held::Registers(match intrinsic {
            WaveAny => vec![self.word(Op::WaveOr, &[choice])],
            WaveAll => vec![self.word(Op::WaveAnd, &[choice])],
            _ => {
                let ballot = [(); 4].map(|()| self.draft.temporary());
                self.emit(Op::WaveBallot, Type::U32, [&[], &ballot, &[choice]]);
                ballot.to_vec()
            }
        })
    }

    fn print(&mut self, inst: &Inst) {
        let pattern = self.function.constant(inst.args[0]);
        let pattern = pattern.and_then(|it| self.writer.module.terms.as_integer(it));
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
