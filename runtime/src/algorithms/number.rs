//! The element types of the ready-made algorithms.

use super::shaders::spans::Order;
use super::shaders::sums;

/// `u32`, `i32` or `f32`. Floats are ordered as by [`f32::total_cmp`].
pub trait Number: sums::Element + Ordered {}

impl Number for u32 {}
impl Number for i32 {}
impl Number for f32 {}

const SIGN: u32 = 1 << 31;

/// What the algorithms know of a [`Number`]. No other crate can name it.
pub trait Ordered: bytemuck::Pod {
    /// The fields of the type's `Order`.
    const FLIPS: [u32; 2];
    const IS_FLOAT: bool = false;

    fn to_f64(self) -> f64;

    /// The least value of the type that is not below `bound`.
    fn ceiling(bound: f64) -> Self;
}

impl Ordered for u32 {
    const FLIPS: [u32; 2] = [0, 0];

    fn to_f64(self) -> f64 {
        self.into()
    }

    fn ceiling(bound: f64) -> Self {
        bound.ceil() as u32
    }
}

impl Ordered for i32 {
    const FLIPS: [u32; 2] = [SIGN, SIGN];

    fn to_f64(self) -> f64 {
        self.into()
    }

    fn ceiling(bound: f64) -> Self {
        bound.ceil() as i32
    }
}

impl Ordered for f32 {
    const FLIPS: [u32; 2] = [SIGN, u32::MAX];
    const IS_FLOAT: bool = true;

    fn to_f64(self) -> f64 {
        self.into()
    }

    fn ceiling(bound: f64) -> Self {
        let nearest = bound as f32;
        if f64::from(nearest) < bound { nearest.next_up() } else { nearest }
    }
}

impl Order {
    pub(super) fn ascending<T: Number>() -> Self {
        let [if_clear, if_set] = T::FLIPS;
        Self::new(if_clear, if_set)
    }

    pub(super) fn reversed(self) -> Self {
        Self::new(!self.if_clear, !self.if_set)
    }

    /// What the shader's `key` gives.
    pub(super) fn key(self, bits: u32) -> u32 {
        bits ^ if bits & SIGN == 0 { self.if_clear } else { self.if_set }
    }
}
