//! Writes a file: the magic, the version, a checksum of the rest, and then LEB128 numbers.

use super::{
    Kernel, MAGIC, Module, Preset, Print, ResourceKind, Slot, VERSION, WaveSize, checksum,
};

impl Module {
    /// The bytes of the file.
    pub fn encode(&self) -> Vec<u8> {
        encode(&self.kernels)
    }
}

impl Kernel {
    /// The bytes of a file that holds just this kernel.
    pub fn encode(&self) -> Vec<u8> {
        encode(std::slice::from_ref(self))
    }
}

fn encode(kernels: &[Kernel]) -> Vec<u8> {
    let mut body = Writer(Vec::new());
    body.list(kernels, Writer::kernel);
    [&MAGIC[..], &VERSION.to_le_bytes(), &checksum(&body.0).to_le_bytes(), &body.0].concat()
}

pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    #[inline(always)]
    pub fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn numbers(&mut self, numbers: &[u32]) {
        let mut at = 0;
        while at < numbers.len() {
            self.number(numbers[at]);
            at += 1;
        }
    }

    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.number(items.len() as u32);
        for item in items {
            write(self, item);
        }
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.0.extend_from_slice(text.as_bytes());
    }

    pub fn print(&mut self, print: &Print) {
        self.text(&print.pattern);
        self.list(&print.arguments, |out, types| out.list(types, |out, &ty| out.number(ty as u32)));
    }

    fn kernel(&mut self, kernel: &Kernel) {
        self.text(&kernel.name);
        self.numbers(&kernel.workgroup_size);
        match kernel.wave_sizes {
            None => self.number(0),
            Some(sizes) => {
                let preferred = sizes.preferred().map_or(0, WaveSize::lanes);
                self.numbers(&[sizes.min().lanes(), sizes.max().lanes(), preferred]);
            }
        }
        self.number(kernel.registers);
        self.list(&kernel.presets, Self::preset);
        self.list(&kernel.resources, |out, resource| {
            out.text(&resource.name);
            out.number(resource.stride);
            out.resource_kind(&resource.kind);
        });
        self.list(&kernel.prints, Self::print);
        self.list(&kernel.files, |out, file| out.text(file));
        self.list(&kernel.places, |out, place| out.numbers(&[place.file, place.line]));
        self.list(&kernel.functions, |out, &start| out.number(start));
        self.list(&kernel.code, |out, instruction| {
            out.numbers(&[
                instruction.op as u32,
                instruction.ty as u32,
                instruction.place,
                instruction.outputs,
                instruction.inputs,
            ]);
            let end =
                instruction.start + instruction.literals + instruction.outputs + instruction.inputs;
            out.numbers(&kernel.operands[instruction.start as usize..end as usize]);
        });
    }

    fn preset(&mut self, preset: &Preset) {
        match *preset {
            Preset::Constant(bits) => self.numbers(&[0, bits]),
            Preset::Specialization { id, ty, default } => {
                self.numbers(&[1, id, ty as u32, default])
            }
            Preset::Length { resource, offset, stride } => {
                self.numbers(&[2, resource, offset, stride])
            }
            Preset::HighWord { id, default } => self.numbers(&[4, id, default]),
            Preset::System(value, axis) => self.numbers(&[3, value as u32, axis as u32]),
        }
    }

    fn resource_kind(&mut self, kind: &ResourceKind) {
        match *kind {
            ResourceKind::Private(words) => self.numbers(&[0, words]),
            ResourceKind::Group(words) => self.numbers(&[1, words]),
            ResourceKind::Table(ref words) => {
                self.numbers(&[2, words.len() as u32]);
                self.numbers(words);
            }
            ResourceKind::PushConstant => self.number(3),
            ResourceKind::Buffer(Slot { set, binding }) => self.numbers(&[4, set, binding]),
            ResourceKind::WritableBuffer(Slot { set, binding }) => self.numbers(&[5, set, binding]),
            ResourceKind::Texture(Slot { set, binding }, dimension) => {
                self.numbers(&[6, set, binding, dimension as u32])
            }
            ResourceKind::Sampler(Slot { set, binding }) => self.numbers(&[7, set, binding]),
        }
    }
}
