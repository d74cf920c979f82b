//! The record of a training run, and its picture.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;

use crate::{Result, save_png};

/// The side of each picture on the sheet, in pixels.
const TILE: u32 = 128;
/// The side of the square that a picture has with its caption.
const CELL: u32 = TILE + 32;
const PLOT_HEIGHT: u32 = 280;
const FONT: (&str, u32) = ("sans-serif", 16);

type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;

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
        // The font comes with the program, so that no machine needs one installed.
        register_font(FONT.0, FontStyle::Normal, epaint_default_fonts::HACK_REGULAR)
            .or(Err("the font is damaged"))?;
        let (width, height) = ((self.snapshots.len() as u32 + 1) * CELL, CELL + PLOT_HEIGHT);
        let mut rgb = vec![0; (3 * width * height) as usize];
        self.draw(&BitMapBackend::with_buffer(&mut rgb, (width, height)).into_drawing_area())?;
        let rgba: Vec<u8> = rgb.chunks(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect();
        save_png(path, [width, height], &rgba)
    }

    fn draw(&self, sheet: &Area) -> Result {
        sheet.fill(&WHITE)?;
        let (pictures, plot) = sheet.split_vertically(CELL);
        let cells = pictures.split_evenly((1, self.snapshots.len() + 1));
        for (cell, (steps, picture)) in cells.iter().zip(&self.snapshots) {
            draw_picture(cell, &format!("step {steps}"), picture)?;
        }
        draw_picture(&cells[self.snapshots.len()], "target", &self.target)?;
        draw_losses(&plot, &self.losses)
    }
}

fn draw_picture(cell: &Area, caption: &str, pixels: &[[f32; 4]]) -> Result {
    let margin = (CELL - TILE) / 2;
    cell.draw_text(caption, &FONT.into_text_style(cell), (margin as i32, 10))?;
    let side = pixels.len().isqrt();
    let tile = cell.margin(2 * margin, 0, margin, margin);
    for (square, pixel) in tile.split_evenly((side, side)).iter().zip(pixels) {
        let [red, green, blue, _] = pixel.map(|channel| (255.0 * channel).round() as u8);
        square.fill(&RGBColor(red, green, blue))?;
    }
    Ok(())
}

fn draw_losses(area: &Area, losses: &[f32]) -> Result {
    let least = losses.iter().copied().fold(f32::MAX, f32::min);
    let most = losses.iter().copied().fold(f32::MIN, f32::max);
    let mut chart = ChartBuilder::on(area)
        .margin(20)
        .x_label_area_size(44)
        .y_label_area_size(70)
        .build_cartesian_2d(0..losses.len(), (least..most).log_scale())?;
    chart
        .configure_mesh()
        .x_desc("step")
        .y_desc("loss")
        .x_labels(6)
        .y_label_formatter(&|loss| format!("{loss:.0e}"))
        .label_style(FONT)
        .light_line_style(TRANSPARENT)
        .draw()?;
    chart.draw_series(LineSeries::new(losses.iter().copied().enumerate(), RED.stroke_width(2)))?;
    Ok(())
}
