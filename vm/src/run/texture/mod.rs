//! Textures: their memory, and the instructions that use them.

mod format;
mod image;
mod sample;

pub use format::TexelFormat;
pub use image::{Image, TextureView};
pub use sample::{AddressMode, Comparison, Filter, Sampler};

use super::FaultKind;
use super::check::Touch;
use super::group::{Group, Outcome, Wave};
use super::lanes::lanes_of;
use super::memory::Space;
use crate::format::{Dimension, Op, ResourceKind, Type};
use sample::Sampling;

impl<'a> Group<'a> {
    pub fn texture(&mut self, wave: &mut Wave, op: Op) -> Outcome {
        let [literals, outputs, inputs] = self.operands(wave);
        let resource = &self.plan.program.kernel.resources[literals[0] as usize];
        let (Space::Textures(views), &ResourceKind::Texture(_, dimension)) =
            (self.spaces[literals[0] as usize], &resource.kind)
        else {
            unreachable!("the kernel has been verified")
        };
        for lane in lanes_of(wave.control.active) {
            let mut args = [0; 15];
            for (arg, &register) in args.iter_mut().zip(inputs) {
                *arg = wave.registers[register as usize].lane(lane);
            }
            let view = self.element(wave, lane, views, 0)?;
            let [r, g, b, a] = match op {
                Op::TextureInfo => {
                    wave.registers[outputs[4] as usize].lanes_mut().0[lane] = 1;
                    let [width, height, layers, levels] = view.size(args[1]);
                    let faces = if dimension == Dimension::CubeArray { 6 } else { 1 };
                    [width, height, layers / faces, levels]
                }
                Op::TexelLoad | Op::TexelStore => self.texel(wave, lane, view, &args, op)?,
                _ => {
                    let Space::Samplers(samplers) = self.spaces[literals[1] as usize] else {
                        unreachable!("the kernel has been verified")
                    };
                    sample(view, self.element(wave, lane, samplers, 1)?, dimension, &args, op)
                }
            };
            for (&register, bits) in outputs.iter().zip([r, g, b, a]) {
                wave.registers[register as usize].lanes_mut().0[lane] = bits;
            }
        }
        Ok(())
    }

    /// The texture (operand 0) or the sampler (operand 1) that a lane chooses from a binding.
    fn element<T>(
        &self,
        wave: &Wave,
        lane: usize,
        all: &'a [T],
        operand: usize,
    ) -> Result<&'a T, Box<super::Fault>> {
        let [literals, _, inputs] = self.operands(wave);
        self.check_index(
            wave,
            lane,
            literals[operand],
            (Type::I32, inputs[operand]),
            all.len() as u32,
        )?;
        let index = wave.registers[inputs[operand] as usize].lane(lane) as usize;
        Ok(&all[index.min(all.len() - 1)])
    }

    /// Outside the texture a load gives zero, and a store does nothing.
    fn texel(
        &mut self,
        wave: &Wave,
        lane: usize,
        view: &TextureView,
        args: &[u32; 15],
        op: Op,
    ) -> Result<[u32; 4], Box<super::Fault>> {
        let [element, x, y, z, r, g, b, a, ..] = *args;
        let (resource, level) =
            (self.operands(wave)[0][0], if op == Op::TexelLoad { r } else { 0 });
        let Some(index) = view.index([x, y, z], level) else {
            if self.checker.is_some() {
                let (name, at) =
                    (self.name_of(resource), [x, y, z, level].map(|coordinate| coordinate as i32));
                self.fail(
                    wave,
                    lane,
                    FaultKind::TexelOutOfRange { name, at, size: view.size(level) },
                )?;
            }
            return Ok([0; 4]);
        };
        if self.checker.is_some() {
            // A cell for each channel, so that writes of one color are told from those of two.
            for (channel, value) in (0..).zip([r, g, b, a]) {
                let touch = if op == Op::TexelLoad {
                    Touch::Read
                } else {
                    Touch::Write { value, bits: !0 }
                };
                let cell = (resource, (element as u64) << 40 | (index as u64) << 2 | channel);
                self.check_cell(wave, lane, cell, touch, &|| format!("[{x}, {y}, {z}]"))?;
            }
        }
        if op == Op::TexelStore {
            view.image.set(index, [r, g, b, a]);
        }
        Ok(view.image.get(index))
    }
}

fn sample(
    view: &TextureView,
    sampler: &Sampler,
    dimension: Dimension,
    args: &[u32; 15],
    op: Op,
) -> [u32; 4] {
    let float = |index: usize| f32::from_bits(args[index]);
    let sampling = Sampling {
        view,
        sampler,
        dimension,
        at: [2, 3, 4, 5].map(float),
        offset: [6, 7, 8].map(|index| args[index] as i32),
        reference: if let Op::SampleCompare | Op::GatherCompare = op {
            Some(float(9))
        } else {
            None
        },
    };
    let level = match op {
        Op::Gather => return sampling.gather(args[9] as usize % 4),
        Op::GatherCompare => return sampling.gather(0),
        Op::SampleCompare => 0.0,
        Op::SampleGradient => sampling.level_for([[9, 10, 11].map(float), [12, 13, 14].map(float)]),
        _ => float(9),
    };
    sampling.at_level(level).map(f32::to_bits)
}
