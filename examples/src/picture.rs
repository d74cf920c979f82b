//! A scene without a window.

use std::path::Path;

use glam::{UVec2, Vec2, Vec3, vec2};
use inslang::wgpu::TextureFormat;
use inslang::{Context, Texture2d};

use crate::{Result, Scene, save_png};

/// One frame, in sRGB.
#[derive(Debug)]
pub struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Draws a new scene at one moment.
    pub fn of<S: Scene>(size: [u32; 2], seconds: f32) -> Result<Self> {
        let (ctx, format) =
            (S::context(Context::builder()).build()?, TextureFormat::Rgba8UnormSrgb);
        let target = Texture2d::builder(&ctx, size, format).zeroed()?;
        S::new(&ctx, size, format)?.draw(&target, seconds)?;
        Ok(Self { size, pixels: target.read()? })
    }

    /// The pixel that holds a point of clip space, counted from the top left.
    pub fn pixel_at(&self, clip: Vec2) -> [u32; 2] {
        ((clip * vec2(0.5, -0.5) + 0.5) * UVec2::from(self.size).as_vec2()).as_uvec2().into()
    }

    /// The centre of a pixel in clip space.
    pub fn centre_of(&self, pixel: [u32; 2]) -> Vec2 {
        let share = (UVec2::from(pixel).as_vec2() + 0.5) / UVec2::from(self.size).as_vec2();
        (share - 0.5) * vec2(2.0, -2.0)
    }

    /// Panics unless a pixel has this linear colour, to within 2 of its 255 steps.
    #[track_caller]
    pub fn assert_shows(&self, [x, y]: [u32; 2], linear: impl Into<Vec3>) {
        assert!(x < self.size[0] && y < self.size[1], "({x}, {y}) is outside the picture");
        let encode =
            |level: f32| (12.92 * level).min(1.055 * level.max(0.0031308).powf(1.0 / 2.4) - 0.055);
        let expected =
            linear.into().map(|channel| (255.0 * encode(channel.clamp(0.0, 1.0))).round());
        let [r, g, b, _] = self.pixels[(y * self.size[0] + x) as usize].map(f32::from);
        let found = Vec3::new(r, g, b);
        assert!(found.abs_diff_eq(expected, 2.0), "({x}, {y}) is {found}, not {expected}");
    }

    /// Writes a PNG, which is opaque, as a window is.
    pub fn save(&self, path: &Path) -> Result {
        let bytes: Vec<_> = self.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b, 255]).collect();
        save_png(path, self.size, &bytes)
    }
}
