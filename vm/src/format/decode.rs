//! Reads what `encode` writes.

use super::{
    Dimension, Kernel, LoadError, MAGIC, Module, Op, Place, Preset, Print, Resource, ResourceKind,
    Slot, System, Type, VERSION, WaveSizes, checksum,
};

type Result<T> = std::result::Result<T, LoadError>;

impl Module {
    /// Reads a file, and verifies each kernel.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(LoadError::NotBytecode)?);
        let version = reader.word()?;
        if !(1..=VERSION).contains(&version) {
            return Err(LoadError::Version(version));
        }
        if reader.word()? != checksum(reader.0) {
            return Err(damaged("its checksum is wrong"));
        }
        let kernels = reader.list(|reader| reader.kernel(version))?;
        if !reader.0.is_empty() {
            return Err(damaged("bytes follow its end"));
        }
        kernels.iter().try_for_each(Kernel::verify)?;
        Ok(Self { kernels })
    }
}

fn damaged(why: &str) -> LoadError {
    LoadError::Damaged(why.to_owned())
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("it ends early"))
    }

    fn word(&mut self) -> Result<u32> {
        Ok(self.bytes(4)?.iter().rev().fold(0, |word, &byte| word << 8 | byte as u32))
    }

    pub fn number(&mut self) -> Result<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.bytes(1)?[0];
            number |= (byte as u64 & 0x7f) << shift;
            if byte < 0x80 {
                return u32::try_from(number).map_err(|_| damaged("a number is too large"));
            }
        }
        Err(damaged("a number is too long"))
    }

    /// Each item takes a byte or more, so a false count cannot ask for much memory.
    fn repeat<T>(&mut self, count: u32, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }

    pub fn list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.number()?;
        self.repeat(count, read)
    }

    fn case<T: Copy>(&mut self, all: &[T]) -> Result<T> {
        all.get(self.number()? as usize).copied().ok_or_else(|| damaged("a code is unknown"))
    }

    pub fn print(&mut self) -> Result<Print> {
        let pattern = self.text()?;
        let arguments = self.list(|reader| reader.list(|reader| reader.case(Type::ALL)))?;
        Ok(Print { pattern, arguments })
    }

    pub fn text(&mut self) -> Result<String> {
        let len = self.number()? as usize;
        let text = str::from_utf8(self.bytes(len)?);
        text.map(str::to_owned).map_err(|_| damaged("a name is not UTF-8"))
    }

    fn wave_sizes(&mut self, version: u32) -> Result<Option<WaveSizes>> {
        // In version 1 the number of lanes is a constant like any other, and a ballot is one word.
        if version == 1 {
            return Ok(WaveSizes::new(32, 32, None));
        }
        let min = self.number()?;
        if min == 0 {
            return Ok(None);
        }
        let (max, preferred) = (self.number()?, self.number()?);
        let sizes = WaveSizes::new(min, max, if preferred == 0 { None } else { Some(preferred) });
        sizes.map(Some).ok_or_else(|| damaged("a wave size is invalid"))
    }

    fn kernel(&mut self, version: u32) -> Result<Kernel> {
        let mut kernel = Kernel {
            name: self.text()?,
            workgroup_size: [self.number()?, self.number()?, self.number()?],
            wave_sizes: self.wave_sizes(version)?,
            registers: self.number()?,
            presets: self.list(Self::preset)?,
            resources: self.list(|reader| {
                Ok(Resource {
                    name: reader.text()?,
                    stride: reader.number()?,
                    kind: reader.resource_kind()?,
                })
            })?,
            prints: self.list(Self::print)?,
            files: self.list(Self::text)?,
            places: self
                .list(|reader| Ok(Place { file: reader.number()?, line: reader.number()? }))?,
            functions: self.list(Self::number)?,
            code: Vec::new(),
            operands: Vec::new(),
        };
        for _ in 0..self.number()? {
            let (op, ty, place) = (self.case(Op::ALL)?, self.case(Type::ALL)?, self.number()?);
            let counts = [op.signature().literals.len() as u32, self.number()?, self.number()?];
            let [literals, outputs, inputs] = counts.map(|count| self.repeat(count, Self::number));
            kernel.push(op, ty, place, [&literals?, &outputs?, &inputs?]);
        }
        Ok(kernel)
    }

    fn preset(&mut self) -> Result<Preset> {
        Ok(match self.number()? {
            0 => Preset::Constant(self.number()?),
            1 => Preset::Specialization {
                id: self.number()?,
                ty: self.case(Type::ALL)?,
                default: self.number()?,
            },
            2 => Preset::Length {
                resource: self.number()?,
                offset: self.number()?,
                stride: self.number()?,
            },
            3 => Preset::System(self.case(System::ALL)?, self.case(&[0, 1, 2])?),
            4 => Preset::HighWord { id: self.number()?, default: self.number()? },
            _ => return Err(damaged("a preset is unknown")),
        })
    }

    fn slot(&mut self) -> Result<Slot> {
        Ok(Slot { set: self.number()?, binding: self.number()? })
    }

    fn resource_kind(&mut self) -> Result<ResourceKind> {
        Ok(match self.number()? {
            0 => ResourceKind::Private(self.number()?),
            1 => ResourceKind::Group(self.number()?),
            2 => ResourceKind::Table(self.list(Self::number)?),
            3 => ResourceKind::PushConstant,
            4 => ResourceKind::Buffer(self.slot()?),
            5 => ResourceKind::WritableBuffer(self.slot()?),
            6 => ResourceKind::Texture(self.slot()?, self.case(Dimension::ALL)?),
            7 => ResourceKind::Sampler(self.slot()?),
            _ => return Err(damaged("a kind of resource is unknown")),
        })
    }
}
