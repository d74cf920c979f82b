//! Just enough of an engine, on ash, to run shaders of the Vulkan profile.
//!
//! It is simple rather than fast. All memory is coherent, all images have the general layout, each
//! submission is waited for, and everything lives until its [`Gpu`] is cleared or dropped. The
//! `unsafe` blocks are calls to Vulkan, which the validation layer checks if it is installed.

mod device;
mod draw;
mod layout;
mod memory;
mod rays;

use std::fs::File;

pub use device::Gpu;
pub use draw::Draw;
pub use layout::{Descriptor, Layout};
pub use memory::{Buffer, Image};
pub use rays::{Group, Instance, Structure};

/// The result of anything here.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Saves rows of pixels as a PNG, if the program's arguments are `--output FILE`.
pub fn save_if_asked([width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Result {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let path = match &arguments[..] {
        [] => return Ok(()),
        [flag, path] if flag == "--output" => path,
        _ => return Err("expected no arguments, or `--output FILE.png`".into()),
    };
    let mut encoder = png::Encoder::new(File::create(path)?, width, height);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(pixels.as_flattened())?)
}
