//! What a module has decided about its parameter blocks, which its importers must keep to.

use super::{Access, SampleType, SamplerKind, Stages};

/// The binding types and visibilities that a module has chosen for the members of its parameter
/// blocks. Importers use the same, so that one bind group serves them all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockLayouts {
    pub(crate) members: Vec<MemberLayout>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MemberLayout {
    pub key: MemberKey,
    pub inferred: Inferred,
    pub visibility: Stages,
}

/// Identifies a member of a block in the module that declares it, and in each importer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MemberKey {
    /// The folder is left out, since a binary module has relative paths.
    pub file_name: String,
    pub line: u32,
    pub path: Vec<String>,
}

/// The part of a binding's kind that follows from its uses, and not from its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inferred {
    Nothing,
    SampleType(SampleType),
    Access(Access),
    Sampler(SamplerKind),
}

impl Inferred {
    /// Every value. The encoding is a position in this list.
    fn all() -> impl Iterator<Item = Self> {
        let [filterable, unfilterable] =
            [true, false].map(|filterable| SampleType::Float { filterable });
        let sample_types =
            [filterable, unfilterable, SampleType::Depth, SampleType::Sint, SampleType::Uint];
        std::iter::once(Self::Nothing)
            .chain(sample_types.map(Self::SampleType))
            .chain(Access::ALL.iter().copied().map(Self::Access))
            .chain(SamplerKind::ALL.iter().copied().map(Self::Sampler))
    }
}

impl BlockLayouts {
    /// Adds the layouts of another module.
    pub fn extend(&mut self, other: &Self) {
        self.members.extend_from_slice(&other.members);
    }

    /// The layouts as bytes, which only the same version of the compiler can decode.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for MemberLayout { key, inferred, visibility } in &self.members {
            let inferred = Inferred::all().position(|known| known == *inferred);
            let inferred = inferred.expect("the list has every value") as u32;
            for word in [inferred, visibility.vulkan(), key.line, key.path.len() as u32] {
                bytes.extend(word.to_le_bytes());
            }
            for text in std::iter::once(&key.file_name).chain(&key.path) {
                bytes.extend((text.len() as u32).to_le_bytes());
                bytes.extend(text.as_bytes());
            }
        }
        bytes
    }

    /// Reads what [`encode`](Self::encode) has written, or gives `None` for other bytes.
    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        let (input, mut members) = (&mut bytes, Vec::new());
        while !input.is_empty() {
            let inferred = Inferred::all().nth(read_word(input)? as usize)?;
            let visibility = Stages::from_vulkan(read_word(input)?);
            let (line, path_len) = (read_word(input)?, read_word(input)?);
            let file_name = read_text(input)?;
            let path = (0..path_len).map(|_| read_text(input)).collect::<Option<_>>()?;
            members.push(MemberLayout {
                key: MemberKey { file_name, line, path },
                inferred,
                visibility,
            });
        }
        Some(Self { members })
    }
}

fn read_word(input: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(input.split_off(..4)?.try_into().ok()?))
}

fn read_text(input: &mut &[u8]) -> Option<String> {
    let len = read_word(input)? as usize;
    String::from_utf8(input.split_off(..len)?.to_vec()).ok()
}
