//! What several examples share. One that draws is a [`Scene`], for a window or for a PNG.

mod picture;
mod progress;
mod window;

use std::env;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use inslang::wgpu::TextureFormat;
use inslang::{Context, ContextBuilder, Error, Texture2d};

pub use picture::Picture;
pub use progress::Progress;

/// The result of an example.
pub type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Of a picture, and of a window at first.
const SIZE: [u32; 2] = [640, 400];
/// The moment that a picture shows.
const SECONDS: f32 = 2.0;

/// Something to draw.
pub trait Scene: Sized {
    /// Prepares for targets of this size and format. A resized window makes a new scene.
    fn new(ctx: &Context, size: [u32; 2], format: TextureFormat) -> Result<Self, Error>;

    /// Submits the frame that belongs this long after the start.
    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error>;

    /// Asks for what a default context lacks.
    fn context(builder: ContextBuilder) -> ContextBuilder {
        builder
    }
}

/// Opens a window, or with the arguments `--output FILE`, writes one frame as a PNG.
pub fn show<S: Scene>(title: &str) -> Result {
    match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => window::open::<S>(title),
        [flag, path] if flag == "--output" => Picture::of::<S>(SIZE, SECONDS)?.save(path.as_ref()),
        _ => Err("expected no arguments, or `--output FILE.png`".into()),
    }
}

/// Saves rows of sRGB pixels, four bytes each.
pub fn save_png(path: impl AsRef<Path>, [width, height]: [u32; 2], rgba: &[u8]) -> Result {
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(&path)?), width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    writer.finish()?;
    println!("saved {}", path.as_ref().display());
    Ok(())
}
