//! Texels as bytes.

use half::f16;

/// An uncompressed format: up to four channels of one kind, packed from the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelFormat {
    /// What the channels hold.
    pub channel: Channel,
    /// The width of each channel, at most 32; 0 for those that it lacks.
    pub bits: [u8; 4],
    /// Whether blue comes first, and red third.
    pub is_bgra: bool,
}

/// What the channels of a [`TexelFormat`] hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A fraction from 0 to 1.
    Unorm,
    /// The same, with sRGB's curve on all but alpha.
    Srgb,
    /// A fraction from -1 to 1.
    Snorm,
    /// An unsigned integer.
    Uint,
    /// A signed integer.
    Sint,
    /// A float of 32 or 16 bits, or an unsigned one of 11 or 10.
    Float,
}

impl TexelFormat {
    /// The format that wgpu calls so, such as `Rgba8UnormSrgb`. `None` for those that are compressed,
    /// planar or share an exponent, or have a stencil or 64-bit channels.
    pub fn named(name: &str) -> Option<Self> {
        let kinds = [
            ("UnormSrgb", Channel::Srgb),
            ("Unorm", Channel::Unorm),
            ("Snorm", Channel::Snorm),
            ("Uint", Channel::Uint),
            ("Sint", Channel::Sint),
            ("Float", Channel::Float),
            ("Ufloat", Channel::Float),
            ("24Plus", Channel::Float),
        ];
        let (layout, channel) = kinds
            .into_iter()
            .find_map(|(end, channel)| Some((name.strip_suffix(end)?, channel)))?;
        let bits = match layout {
            "Rgb10a2" => [10, 10, 10, 2],
            "Rg11b10" => [11, 11, 10, 0],
            "Depth" => [32, 0, 0, 0],
            _ => {
                let (channels, width) = layout.split_at(layout.find(['1', '3', '8'])?);
                let width = width.parse().ok()?;
                match channels {
                    "R" | "Depth" => [width, 0, 0, 0],
                    "Rg" => [width, width, 0, 0],
                    "Rgba" | "Bgra" => [width; 4],
                    _ => return None,
                }
            }
        };
        Some(Self { channel, bits, is_bgra: layout == "Bgra8" }).filter(|it| it.is_valid())
    }

    /// The bytes of a texel.
    pub fn size(self) -> usize {
        self.bits.iter().map(|&bits| bits as usize).sum::<usize>() / 8
    }

    pub(super) fn is_valid(self) -> bool {
        let is_float_width = |bits: &u8| [0, 10, 11, 16, 32].contains(bits);
        self.bits.iter().all(|&bits| bits <= 32 && bits != 1)
            && self.bits.iter().sum::<u8>() as usize == self.size().max(1) * 8
            && (self.channel != Channel::Float || self.bits.iter().all(is_float_width))
    }

    fn kind_of(self, index: usize) -> Channel {
        if self.channel == Channel::Srgb && index == 3 { Channel::Unorm } else { self.channel }
    }

    /// The bits of the four numbers that a shader reads.
    pub(super) fn decode(self, mut packed: u128) -> [u32; 4] {
        let is_integer = matches!(self.channel, Channel::Uint | Channel::Sint);
        let mut texel = [0, 0, 0, if is_integer { 1 } else { 1f32.to_bits() }];
        for (index, bits) in self.bits.into_iter().enumerate().filter(|it| it.1 > 0) {
            texel[index] = self.kind_of(index).decode(packed as u32 & ones(bits), bits);
            packed >>= bits;
        }
        if self.is_bgra {
            texel.swap(0, 2);
        }
        texel
    }

    pub(super) fn encode(self, mut texel: [u32; 4]) -> u128 {
        if self.is_bgra {
            texel.swap(0, 2);
        }
        let channels = self.bits.into_iter().enumerate().filter(|it| it.1 > 0);
        channels.rev().fold(0, |packed, (index, bits)| {
            packed << bits | (self.kind_of(index).encode(texel[index], bits) & ones(bits)) as u128
        })
    }
}

fn ones(bits: u8) -> u32 {
    u32::MAX >> (32 - bits)
}

impl Channel {
    fn decode(self, raw: u32, bits: u8) -> u32 {
        let signed = ((raw << (32 - bits)) as i32) >> (32 - bits);
        let fraction = raw as f32 / ones(bits) as f32;
        let value = match self {
            Self::Uint => return raw,
            Self::Sint => return signed as u32,
            Self::Float if bits == 32 => return raw,
            Self::Float => f16::from_bits((raw << 15u8.saturating_sub(bits)) as u16).to_f32(),
            Self::Unorm => fraction,
            Self::Srgb if fraction <= 0.04045 => fraction / 12.92,
            Self::Srgb => ((fraction + 0.055) / 1.055).powf(2.4),
            Self::Snorm => (signed as f32 / ones(bits - 1) as f32).max(-1.0),
        };
        value.to_bits()
    }

    fn encode(self, word: u32, bits: u8) -> u32 {
        let value = f32::from_bits(word);
        let fraction = |it: f32| (it.clamp(0.0, 1.0) * ones(bits) as f32).round_ties_even() as u32;
        let most = ones(bits - 1) as i32;
        match self {
            Self::Uint => word.min(ones(bits)),
            Self::Sint => (word as i32).clamp(-most - 1, most) as u32,
            Self::Float if bits == 32 => word,
            Self::Float if bits == 16 => f16::from_f32(value).to_bits() as u32,
            Self::Float if value < 0.0 => 0,
            Self::Float => f16::from_f32(value.abs()).to_bits() as u32 >> (15 - bits),
            Self::Unorm => fraction(value),
            Self::Srgb if value <= 0.003_130_8 => fraction(value * 12.92),
            Self::Srgb => fraction(1.055 * value.powf(1.0 / 2.4) - 0.055),
            Self::Snorm => (value.clamp(-1.0, 1.0) * most as f32).round_ties_even() as i32 as u32,
        }
    }
}
