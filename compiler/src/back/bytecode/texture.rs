//! The texture rows, in the forms that legalization leaves.

use inslang_vm::format::{Op, Type};

use super::values::Held;
use super::{Body, ZERO};
use crate::ir::{Inst, Intrinsic};

use Intrinsic::*;

impl Body<'_, '_> {
    pub fn texture(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Held {
        // The registers that each argument after the texture and the sampler is padded to.
        let (op, widths): (_, &[usize]) = match intrinsic {
            TextureSize | TextureLevels | TextureLayers | TextureSamples => (Op::TextureInfo, &[1]),
            TexelLoad => (Op::TexelLoad, &[3, 1]),
            TexelStore => (Op::TexelStore, &[3, 4]),
            SampleLevel => (Op::SampleLevel, &[4, 3, 1]),
            SampleGradient => (Op::SampleGradient, &[4, 3, 3, 3]),
            SampleCompareLevel => (Op::SampleCompare, &[4, 3, 1]),
            Gather => (Op::Gather, &[4, 3, 1]),
            GatherCompare => (Op::GatherCompare, &[4, 3, 1]),
            _ => return self.lacks(format!("`{}`", intrinsic.name()), inst.ty),
        };
        let handles = if intrinsic.is_between(Sample, GatherCompare) { 2 } else { 1 };
        let (handles, args) = inst.args.split_at(handles);
        let (literals, mut inputs): (Vec<_>, Vec<_>) = handles
            .iter()
            .map(|&it| self.held(it).address())
            .map(|it| (it.resource, it.base))
            .unzip();
        for (index, width) in widths.iter().enumerate() {
            let end = inputs.len() + width;
            args.get(index).inspect(|&&arg| inputs.extend(self.held(arg).registers()));
            inputs.resize(end, ZERO);
        }
        let outputs = self.draft.temporaries(match op {
            Op::TextureInfo => 5,
            Op::TexelStore => 0,
            _ => 4,
        });
        self.emit(op, Type::U32, [&literals, &outputs, &inputs]);
        let first = match intrinsic {
            TextureLayers => 2,
            TextureLevels => 3,
            TextureSamples => 4,
            _ => 0,
        };
        Held::Registers(outputs[first..][..self.writer.words(inst.ty) as usize].to_vec())
    }
}
