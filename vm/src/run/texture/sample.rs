//! Filtering, by Vulkan's rules. Anisotropy is ignored.

use super::TextureView;
use crate::format::Dimension;

/// How a texture is filtered and wrapped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    /// What lies beyond the edge, along each axis.
    pub address: [AddressMode; 3],
    /// The filter within a level, where a texel is larger than a sample.
    pub magnify: Filter,
    /// The filter within a level, where a texel is smaller than a sample.
    pub minify: Filter,
    /// The filter between two levels.
    pub mipmap: Filter,
    /// The lowest and the highest level that the sampler uses.
    pub levels: [f32; 2],
    /// When a reference depth passes. Only comparing operations use this.
    pub comparison: Comparison,
    /// The color beyond the edge, for [`AddressMode::Border`].
    pub border: [f32; 4],
}

impl Default for Sampler {
    /// A sampler that filters linearly, and clamps.
    fn default() -> Self {
        Self {
            address: [AddressMode::Clamp; 3],
            magnify: Filter::Linear,
            minify: Filter::Linear,
            mipmap: Filter::Linear,
            levels: [0.0, 32.0],
            comparison: Comparison::default(),
            border: [0.0; 4],
        }
    }
}

/// What lies beyond the edge of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressMode {
    /// The texel at the edge.
    Clamp,
    /// The texture repeats.
    Repeat,
    /// The texture repeats, mirrored each time.
    Mirror,
    /// The sampler's border.
    Border,
}

/// How neighbours are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The nearest texel or level is taken.
    Nearest,
    /// The nearest texels or levels are blended.
    Linear,
}

/// When a reference depth passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// Whether a reference passes if it is less than the texel.
    pub less: bool,
    /// Whether a reference passes if it is equal to the texel.
    pub equal: bool,
    /// Whether a reference passes if it is greater than the texel.
    pub greater: bool,
}

/// One sample that is being taken.
pub struct Sampling<'a> {
    pub view: &'a TextureView<'a>,
    pub sampler: &'a Sampler,
    pub dimension: Dimension,
    pub at: [f32; 4],
    pub offset: [i32; 3],
    pub reference: Option<f32>,
}

impl Sampling<'_> {
    pub fn at_level(&self, level: f32) -> [f32; 4] {
        let Sampler { levels: [lowest, highest], magnify, minify, mipmap, .. } = *self.sampler;
        let level = level.max(lowest).min(highest);
        let filter = if level <= 0.0 { magnify } else { minify };
        let level = level.max(0.0).min((self.view.level_count() - 1) as f32);
        if mipmap == Filter::Nearest {
            return self.filter((level - 0.5).ceil() as u32, filter);
        }
        mix(level.fract(), |step| self.filter(level as u32 + step as u32, filter))
    }

    /// The level at which the longer gradient spans one texel.
    pub fn level_for(&self, gradients: [[f32; 3]; 2]) -> f32 {
        let size = self.view.size(0);
        let squared_length = |gradient: [f32; 3]| {
            let gradient =
                if self.is_cube() { on_face(self.direction(), gradient) } else { gradient };
            (0..3).map(|axis| (gradient[axis] * size[axis] as f32).powi(2)).sum::<f32>()
        };
        0.5 * squared_length(gradients[0]).max(squared_length(gradients[1])).log2()
    }

    pub fn gather(&self, channel: usize) -> [u32; 4] {
        let ([u, v, _], layer) = self.position(0);
        let (x, y) = ((u - 0.5).floor() as i64, (v - 0.5).floor() as i64);
        [(0, 1), (1, 1), (1, 0), (0, 0)]
            .map(|(dx, dy)| self.fetch([x + dx, y + dy, layer], 0)[channel])
    }

    fn is_cube(&self) -> bool {
        matches!(self.dimension, Dimension::Cube | Dimension::CubeArray)
    }

    fn direction(&self) -> [f32; 3] {
        [self.at[0], self.at[1], self.at[2]]
    }

    /// The coordinates in texels of a level, and the layer.
    fn position(&self, level: u32) -> ([f32; 3], i64) {
        let ([u, v, w, last], size) = (self.at, self.view.size(level));
        let choose = |layer: f32, count: u32| (layer as i64).clamp(0, count.max(1) as i64 - 1);
        let (at, layer) = match self.dimension {
            Dimension::D1 => ([u, 0.5, 0.0], 0),
            Dimension::D2 | Dimension::D3 => ([u, v, w], 0),
            Dimension::D2Array => ([u, v, 0.0], choose(w, size[2])),
            Dimension::Cube | Dimension::CubeArray => {
                let (face, [u, v]) = project(self.direction());
                ([u, v, 0.0], choose(last, size[2] / 6) * 6 + face as i64)
            }
        };
        // Far beyond this an `f32` has no fraction anyway, and a texel's number must not overflow.
        let scale = |axis: usize| {
            (at[axis] * size[axis] as f32 + self.offset[axis] as f32).clamp(-1e12, 1e12)
        };
        ([scale(0), scale(1), scale(2)], layer)
    }

    fn filter(&self, level: u32, filter: Filter) -> [f32; 4] {
        let (at, layer) = self.position(level);
        let [(x, right), (y, down), (z, back)] = at.map(|position| match filter {
            Filter::Nearest => (position.floor() as i64, 0.0),
            Filter::Linear => {
                ((position - 0.5).floor() as i64, (position - 0.5) - (position - 0.5).floor())
            }
        });
        let (z, back) = if self.dimension == Dimension::D3 { (z, back) } else { (layer, 0.0) };
        let texel = |at| self.fetch(at, level).map(f32::from_bits);
        mix(back, |dz| mix(down, |dy| mix(right, |dx| texel([x + dx, y + dy, z + dz]))))
    }

    /// A texel after wrapping, or the outcome of comparing with it.
    fn fetch(&self, at: [i64; 3], level: u32) -> [u32; 4] {
        let size = self.view.size(level);
        let wrap = |axis: usize| self.sampler.address[axis].wrap(at[axis], size[axis] as i64);
        let at = match self.dimension {
            _ if self.is_cube() => across_edge(at, size[0] as i64),
            Dimension::D3 => [wrap(0), wrap(1), wrap(2)],
            _ => [wrap(0), wrap(1), at[2]],
        };
        let index = self
            .view
            .index(at.map(|coordinate| u32::try_from(coordinate).unwrap_or(u32::MAX)), level);
        let texel =
            index.map_or(self.sampler.border.map(f32::to_bits), |index| self.view.image.get(index));
        let Some(reference) = self.reference else { return texel };
        let (depth, Comparison { less, equal, greater }) =
            (f32::from_bits(texel[0]), self.sampler.comparison);
        let passes = less && reference < depth
            || equal && reference == depth
            || greater && reference > depth;
        [f32::from(passes).to_bits(); 4]
    }
}

/// Blends side 0 with side 1, which is not fetched if it has no weight.
#[inline(always)]
fn mix(weight: f32, side: impl Fn(i64) -> [f32; 4]) -> [f32; 4] {
    let first = side(0);
    if weight > 0.0 {
        let second = side(1);
        return [0, 1, 2, 3]
            .map(|channel| first[channel] * (1.0 - weight) + second[channel] * weight);
    }
    first
}

impl AddressMode {
    #[inline]
    fn wrap(self, at: i64, len: i64) -> i64 {
        match self {
            _ if (0..len).contains(&at) => at,
            Self::Clamp => at.clamp(0, len - 1),
            Self::Repeat => at.rem_euclid(len),
            Self::Mirror => at.rem_euclid(2 * len).min((-1 - at).rem_euclid(2 * len)),
            Self::Border => at,
        }
    }
}

/// For each face of a cube, the axis and the sign of its u, of its v and of its normal.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

fn in_basis(face: usize, vector: [f32; 3]) -> [f32; 3] {
    FACES[face].map(|(axis, sign)| vector[axis] * sign)
}

/// The face that a direction meets, and the coordinates on it.
fn project(direction: [f32; 3]) -> (usize, [f32; 2]) {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let [u, v, distance] = in_basis(face, direction);
    (face, [u, v].map(|coordinate| 0.5 * coordinate / distance + 0.5))
}

/// How the coordinates on a face change with the direction.
fn on_face(direction: [f32; 3], gradient: [f32; 3]) -> [f32; 3] {
    let face = project(direction).0;
    let (at, change) = (in_basis(face, direction), in_basis(face, gradient));
    let along = |axis: usize| 0.5 * (change[axis] * at[2] - at[axis] * change[2]) / (at[2] * at[2]);
    [along(0), along(1), 0.0]
}

/// A texel beyond the edge of a face is the nearest one on the next face.
fn across_edge([x, y, layer]: [i64; 3], len: i64) -> [i64; 3] {
    if (0..len).contains(&x) && (0..len).contains(&y) {
        return [x, y, layer];
    }
    let [u, v] = [x, y].map(|texel| (2 * texel + 1 - len) as f32 / len as f32);
    let mut direction = [0.0; 3];
    for ((axis, sign), length) in FACES[layer as usize % 6].into_iter().zip([u, v, 1.0]) {
        direction[axis] = sign * length;
    }
    let (face, at) = project(direction);
    let [x, y] = at.map(|coordinate| ((coordinate * len as f32) as i64).clamp(0, len - 1));
    [x, y, layer / 6 * 6 + face as i64]
}
