//! The memory of a texture.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::TexelFormat;
use crate::run::Error;

/// The texels of a texture, with all its levels. They are kept as shaders read them.
#[derive(Debug)]
pub struct Image {
    format: TexelFormat,
    is_volume: bool,
    levels: Vec<Level>,
    texels: Vec<[AtomicU32; 4]>,
}

#[derive(Debug)]
struct Level {
    /// An index into [`Image::texels`].
    first_texel: usize,
    size: [u32; 3],
}

/// Some levels and layers of an [`Image`].
#[derive(Clone, Debug)]
pub struct TextureView<'a> {
    pub(super) image: &'a Image,
    levels: Range<u32>,
    layers: Range<u32>,
}

impl Image {
    /// An image whose bytes are all zero. The third extent of a volume shrinks with each level;
    /// that of any other image counts layers.
    pub fn new(
        format: TexelFormat,
        size: [u32; 3],
        is_volume: bool,
        levels: u32,
    ) -> Result<Self, Error> {
        let refused =
            || Error::Invalid(format!("cannot make an image of {size:?} with {levels} levels"));
        if !format.is_valid()
            || size.iter().any(|extent| !(1..=1 << 16).contains(extent))
            || !(1..=17).contains(&levels)
        {
            return Err(refused());
        }
        let mut count = 0u64;
        let levels = (0..levels).map(|level| {
            let [width, height, depth] = size.map(|extent| (extent >> level).max(1));
            let (first, size) = (count, [width, height, if is_volume { depth } else { size[2] }]);
            count += size.iter().map(|&extent| extent as u64).product::<u64>();
            Level { first_texel: first as usize, size }
        });
        let (levels, mut texels, zero) = (levels.collect(), Vec::new(), format.decode(0));
        let count = usize::try_from(count).map_err(|_| refused())?;
        texels.try_reserve_exact(count).map_err(|_| refused())?;
        texels.resize_with(count, || zero.map(AtomicU32::new));
        Ok(Self { format, is_volume, levels, texels })
    }

    /// A view, or `None` if the image lacks some of it. A volume has one layer.
    pub fn view(&self, levels: Range<u32>, layers: Range<u32>) -> Option<TextureView<'_>> {
        let layer_count = if self.is_volume { 1 } else { self.levels[0].size[2] };
        let fits = |range: &Range<u32>, count| !range.is_empty() && range.end <= count;
        if !fits(&levels, self.levels.len() as u32) || !fits(&layers, layer_count) {
            return None;
        }
        Some(TextureView { image: self, levels, layers })
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> [u32; 4] {
        let [r, g, b, a] = &self.texels[index];
        [r.load(Relaxed), g.load(Relaxed), b.load(Relaxed), a.load(Relaxed)]
    }

    /// Stores the nearest texel that the format has.
    pub(super) fn set(&self, index: usize, texel: [u32; 4]) {
        self.set_packed(index, self.format.encode(texel));
    }

    fn set_packed(&self, index: usize, packed: u128) {
        for (word, bits) in self.texels[index].iter().zip(self.format.decode(packed)) {
            word.store(bits, Relaxed);
        }
    }
}

impl TextureView<'_> {
    /// The bytes of the view's first level, row by row, each padded to at least `stride`.
    pub fn read(&self, stride: usize) -> Vec<u8> {
        let (format, width, mut bytes) = (self.image.format, self.size(0)[0] as usize, Vec::new());
        for row in self.first_level().step_by(width) {
            let end = bytes.len() + stride;
            for index in row..row + width {
                bytes.extend(&format.encode(self.image.get(index)).to_le_bytes()[..format.size()]);
            }
            bytes.resize(end.max(bytes.len()), 0);
        }
        bytes
    }

    /// Replaces the first level with rows that have no padding, as far as there are bytes.
    pub fn write(&self, bytes: &[u8]) {
        for (index, texel) in self.first_level().zip(bytes.chunks_exact(self.image.format.size())) {
            let packed = texel.iter().rev().fold(0, |packed, &byte| packed << 8 | byte as u128);
            self.image.set_packed(index, packed);
        }
    }

    /// Fills each level after the first from the one before it, layer by layer.
    pub fn generate_mipmaps(&self) {
        for level in 1..self.level_count() {
            let [width, height, layers, _] = self.size(level);
            for (z, y) in (0..layers).flat_map(|z| (0..height).map(move |y| (z, y))) {
                for x in 0..width {
                    let texel = self.mean_under([x, y, z], level).map(f32::to_bits);
                    if let Some(index) = self.index([x, y, z], level) {
                        self.image.set(index, texel);
                    }
                }
            }
        }
    }

    /// The mean of the area that a texel covers in the level before, which for an odd size cuts
    /// through texels.
    fn mean_under(&self, [x, y, z]: [u32; 3], level: u32) -> [f32; 4] {
        let (before, after) = (self.size(level - 1), self.size(level));
        let shares = |at: u32, axis: usize| {
            let scale = before[axis] as f32 / after[axis] as f32;
            let (low, high) = (at as f32 * scale, (at + 1) as f32 * scale);
            let share =
                move |source: u32| (high.min((source + 1) as f32) - low.max(source as f32)) / scale;
            (2 * at..2 * at + 3)
                .map(move |source| (source, share(source)))
                .filter(|&(_, share)| share > 0.0)
        };
        let mut sum = [0.0; 4];
        for (y, height) in shares(y, 1) {
            for (x, width) in shares(x, 0) {
                let texel =
                    self.index([x, y, z], level - 1).map_or([0; 4], |index| self.image.get(index));
                sum = [0, 1, 2, 3]
                    .map(|channel| sum[channel] + f32::from_bits(texel[channel]) * width * height);
            }
        }
        sum
    }

    fn first_level(&self) -> Range<usize> {
        let (first, size) = (self.index([0; 3], 0).unwrap_or(0), self.size(0));
        first..first + size[..3].iter().map(|&extent| extent as usize).product::<usize>()
    }

    pub(super) fn level_count(&self) -> u32 {
        self.levels.end - self.levels.start
    }

    /// The width, height and depth or layers of a level or else the last, and the number of levels.
    #[inline]
    pub(super) fn size(&self, level: u32) -> [u32; 4] {
        let level = self.levels.start + level.min(self.level_count() - 1);
        let [width, height, depth] = self.image.levels[level as usize].size;
        let depth = if self.image.is_volume { depth } else { self.layers.end - self.layers.start };
        [width, height, depth, self.level_count()]
    }

    #[inline]
    pub(super) fn index(&self, [x, y, z]: [u32; 3], level: u32) -> Option<usize> {
        let [width, height, depth, levels] = self.size(level);
        if x >= width || y >= height || z >= depth || level >= levels {
            return None;
        }
        let first = self.image.levels[(self.levels.start + level) as usize].first_texel;
        let row = (self.layers.start + z) as usize * height as usize + y as usize;
        Some(first + row * width as usize + x as usize)
    }
}
