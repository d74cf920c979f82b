//! The texture intrinsics, in the forms that legalization leaves.

use inslang_vm::format::{Op, Type};

use super::values::Held;
use super::{Body, ZERO};
use crate::ir::{Inst, SampleOp, TexelOp, TextureOp, TextureQuery};

impl Body<'_, '_> {
    pub fn texture(&mut self, intrinsic: TextureOp, inst: &Inst) -> Held {
        // The registers that each argument after the texture and the sampler is padded to.
        let (op, widths): (_, &[usize]) = match intrinsic {
            TextureOp::Extended(_) => unreachable!("only Vulkan has the capabilities for it"),
            TextureOp::Query(_) => (Op::TextureInfo, &[1]),
            TextureOp::Texel(TexelOp::Load) => (Op::TexelLoad, &[3, 1]),
            TextureOp::Texel(TexelOp::Store) => (Op::TexelStore, &[3, 4]),
            TextureOp::Sample(SampleOp::Level) => (Op::SampleLevel, &[4, 3, 1]),
            TextureOp::Sample(SampleOp::Gradient) => (Op::SampleGradient, &[4, 3, 3, 3]),
            TextureOp::Sample(SampleOp::CompareLevel) => (Op::SampleCompare, &[4, 3, 1]),
            TextureOp::Sample(SampleOp::Gather) => (Op::Gather, &[4, 3, 1]),
            TextureOp::Sample(SampleOp::GatherCompare) => (Op::GatherCompare, &[4, 3, 1]),
            TextureOp::Sample(SampleOp::Implicit | SampleOp::Bias | SampleOp::Compare)
            | TextureOp::Atomic(_) => {
                unreachable!("the stage or the profile rules out `{}`", intrinsic.name())
            }
        };
        let (handles, args) = inst.args.split_at(intrinsic.handle_count());
        let (literals, mut inputs): (Vec<_>, Vec<_>) = handles
            .iter()
            .map(|&handle| self.held(handle).address())
            .map(|address| (address.resource, address.base))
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
            TextureOp::Query(query) => match query {
                TextureQuery::Size => 0,
                TextureQuery::Layers => 2,
                TextureQuery::Levels => 3,
                TextureQuery::Samples => 4,
            },
            _ => 0,
        };
        Held::Registers(outputs[first..][..self.writer.words(inst.ty) as usize].to_vec())
    }
}
