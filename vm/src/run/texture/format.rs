//! Texels as bytes.

use half::f16;
use inslang_types::{Channel, StorageFormat};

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

impl From<StorageFormat> for TexelFormat {
    fn from(format: StorageFormat) -> Self {
        let is_bgra = format == StorageFormat::Bgra8Unorm;
        Self { channel: format.channel(), bits: format.bits(), is_bgra }
    }
}

impl TexelFormat {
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
        for (index, bits) in self.bits.into_iter().enumerate().filter(|&(_, bits)| bits > 0) {
            texel[index] = decode_channel(self.kind_of(index), packed as u32 & ones(bits), bits);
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
        let channels = self.bits.into_iter().enumerate().filter(|&(_, bits)| bits > 0);
        channels.rev().fold(0, |packed, (index, bits)| {
            packed << bits
                | (encode_channel(self.kind_of(index), texel[index], bits) & ones(bits)) as u128
        })
    }
}

fn ones(bits: u8) -> u32 {
    u32::MAX >> (32 - bits)
}

/// The bits of the number that a shader reads from a channel of this width.
fn decode_channel(channel: Channel, raw: u32, bits: u8) -> u32 {
    let signed = ((raw << (32 - bits)) as i32) >> (32 - bits);
    let fraction = raw as f32 / ones(bits) as f32;
    let value = match channel {
        Channel::Uint => return raw,
        Channel::Sint => return signed as u32,
        Channel::Float if bits == 32 => return raw,
        Channel::Float => f16::from_bits((raw << 15u8.saturating_sub(bits)) as u16).to_f32(),
        Channel::Unorm => fraction,
        Channel::Srgb if fraction <= 0.04045 => fraction / 12.92,
        Channel::Srgb => ((fraction + 0.055) / 1.055).powf(2.4),
        Channel::Snorm => (signed as f32 / ones(bits - 1) as f32).max(-1.0),
    };
    value.to_bits()
}

/// The nearest value to a shader's number that a channel of this width can hold.
fn encode_channel(channel: Channel, word: u32, bits: u8) -> u32 {
    let value = f32::from_bits(word);
    let fraction =
        |value: f32| (value.clamp(0.0, 1.0) * ones(bits) as f32).round_ties_even() as u32;
    let most = ones(bits - 1) as i32;
    match channel {
        Channel::Uint => word.min(ones(bits)),
        Channel::Sint => (word as i32).clamp(-most - 1, most) as u32,
        Channel::Float if bits == 32 => word,
        Channel::Float if bits == 16 => f16::from_f32(value).to_bits() as u32,
        Channel::Float if value < 0.0 => 0,
        Channel::Float => f16::from_f32(value.abs()).to_bits() as u32 >> (15 - bits),
        Channel::Unorm => fraction(value),
        Channel::Srgb if value <= 0.003_130_8 => fraction(value * 12.92),
        Channel::Srgb => fraction(1.055 * value.powf(1.0 / 2.4) - 0.055),
        Channel::Snorm => (value.clamp(-1.0, 1.0) * most as f32).round_ties_even() as i32 as u32,
    }
}
