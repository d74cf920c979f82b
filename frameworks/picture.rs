//! What the tests of both examples do with a rendered frame.

use std::fs::File;
use std::path::Path;

/// Rows of sRGB pixels with alpha, from the top.
pub struct Picture {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

impl Picture {
    /// The colour of the pixel that holds this point, with channels from 0 to 1.
    pub fn at(&self, [x, y]: [f32; 2]) -> [f32; 3] {
        let start = 4 * (y as usize * self.size[0] as usize + x as usize);
        [0, 1, 2].map(|channel| f32::from(self.rgba[start + channel]) / 255.0)
    }

    pub fn shows(&self, point: [f32; 2], colour: [f32; 3]) -> bool {
        self.at(point).iter().zip(colour).all(|(found, wanted)| (found - wanted).abs() < 0.02)
    }

    #[track_caller]
    pub fn assert_shows(&self, point: [f32; 2], colour: [f32; 3]) {
        assert!(self.shows(point, colour), "{point:?} is {:?}, not {colour:?}", self.at(point));
    }

    /// Writes a PNG into the folder `tmp` of the target folder.
    pub fn save(&self, name: &str) {
        let file = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)).unwrap();
        let mut encoder = png::Encoder::new(file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&self.rgba).unwrap();
    }
}
