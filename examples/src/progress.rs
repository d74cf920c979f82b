//! The record of a training run, and its picture.

use crate::{Result, save_png};

/// The side of each picture on the sheet.
const TILE: usize = 128;
const MARGIN: usize = 40;
const PLOT_HEIGHT: usize = 200;

const PAPER: [u8; 4] = [255; 4];
const INK: [u8; 4] = [40, 40, 40, 255];
const GRID: [u8; 4] = [220, 220, 220, 255];
const CURVE: [u8; 4] = [200, 50, 30, 255];

/// Five rows of three pixels for each character, one octal digit a row.
const CHARACTERS: &str = "0123456789e-";
const GLYPHS: [u16; 12] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
    0o74647, 0o00700,
];

/// The loss of each step, and square pictures of some.
#[derive(Debug, Default)]
pub struct Progress {
    losses: Vec<f32>,
    /// With the number of steps before each.
    snapshots: Vec<(usize, Vec<[f32; 4]>)>,
    target: Vec<[f32; 4]>,
}

impl Progress {
    /// Notes the loss of the next step. Gives whether this one is worth a [`snapshot`](Self::snapshot).
    pub fn step(&mut self, loss: f32, steps: usize) -> bool {
        self.losses.push(loss);
        let done = self.losses.len();
        if done == 1 || done.is_multiple_of(steps.div_ceil(10)) {
            println!("step {done:4} of {steps}: loss {loss:.5}");
        }
        [1, steps / 25, steps / 5, steps].contains(&done)
    }

    /// Takes the pixels of the target, followed by those of the model.
    pub fn snapshot(&mut self, mut pictures: Vec<[f32; 4]>) {
        self.snapshots.push((self.losses.len(), pictures.split_off(pictures.len() / 2)));
        self.target = pictures;
    }

    /// The first loss over the last.
    pub fn improvement(&self) -> f32 {
        self.losses[0] / self.losses[self.losses.len() - 1]
    }

    /// Writes the snapshots and the target in a row, above the loss on a logarithmic scale.
    pub fn save(&self, path: &str) -> Result {
        let width = (self.snapshots.len() + 1) * (TILE + 8) - 8;
        let size = [width + 2 * MARGIN, TILE + PLOT_HEIGHT + 3 * MARGIN];
        let mut sheet = Sheet { width: size[0], pixels: vec![PAPER; size[0] * size[1]] };
        let left = |place: usize| MARGIN + place * (TILE + 8);
        for (place, (steps, picture)) in self.snapshots.iter().enumerate() {
            sheet.text([left(place), MARGIN - 14], &steps.to_string());
            sheet.tile([left(place), MARGIN], picture);
        }
        sheet.tile([left(self.snapshots.len()), MARGIN], &self.target);
        sheet.plot([MARGIN, TILE + 2 * MARGIN], width, &self.losses);
        save_png(path, size.map(|it| it as u32), sheet.pixels.as_flattened())
    }
}

struct Sheet {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Sheet {
    fn fill(&mut self, [x, y]: [usize; 2], [width, height]: [usize; 2], color: [u8; 4]) {
        for row in y..y + height {
            self.pixels[row * self.width + x..][..width].fill(color);
        }
    }

    fn text(&mut self, [x, y]: [usize; 2], text: &str) {
        for (place, glyph) in text.chars().filter_map(|it| CHARACTERS.find(it)).enumerate() {
            for dot in (0..15).filter(|dot| GLYPHS[glyph] >> (14 - dot) & 1 == 1) {
                self.fill([x + 8 * place + dot % 3 * 2, y + dot / 3 * 2], [2, 2], INK);
            }
        }
    }

    fn tile(&mut self, [x, y]: [usize; 2], picture: &[[f32; 4]]) {
        let side = picture.len().isqrt();
        let scale = TILE / side;
        for (at, color) in picture.iter().enumerate() {
            let corner = [x + at % side * scale, y + at / side * scale];
            self.fill(corner, [scale; 2], color.map(|it| (255.0 * it).round() as u8));
        }
    }

    fn plot(&mut self, [x, y]: [usize; 2], width: usize, losses: &[f32]) {
        let powers: Vec<f32> = losses.iter().map(|it| it.log10()).collect();
        let top = powers.iter().fold(f32::MIN, |most, &it| most.max(it)).ceil();
        let bottom = powers.iter().fold(f32::MAX, |least, &it| least.min(it)).floor();
        let row = |power: f32| y + ((top - power) / (top - bottom) * PLOT_HEIGHT as f32) as usize;
        for power in bottom as i32..=top as i32 {
            self.fill([x, row(power as f32)], [width, 1], GRID);
            self.text([x - 36, row(power as f32) - 5], &format!("1e{power}"));
        }
        let column = |step: usize| x + step * width / losses.len();
        for step in (0..=5).map(|fifth| fifth * losses.len() / 5) {
            self.fill([column(step), y], [1, PLOT_HEIGHT], GRID);
            self.text([column(step) - 4, y + PLOT_HEIGHT + 8], &step.to_string());
        }
        for (step, pair) in powers.windows(2).enumerate() {
            let [from, to] = [row(pair[0]), row(pair[1])];
            let size = [column(step + 1) - column(step) + 1, from.abs_diff(to) + 2];
            self.fill([column(step), from.min(to)], size, CURVE);
        }
    }
}
