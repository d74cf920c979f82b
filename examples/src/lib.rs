//! What several examples share.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

/// The result of an example.
pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Saves rows of sRGB pixels, four bytes each.
pub fn save_png(path: impl AsRef<Path>, [width, height]: [u32; 2], rgba: &[u8]) -> Result {
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(&path)?), width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    writer.finish()?;
    println!("saved {}", path.as_ref().display());
    Ok(())
}
