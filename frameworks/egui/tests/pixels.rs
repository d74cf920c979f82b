//! Runs the example without a window, and checks what it paints.

#[path = "../../picture.rs"]
mod picture;

use std::fs;
use std::time::Duration;

use eframe::egui::accesskit::Role;
use eframe::egui::{Rect, vec2};
use eframe::egui_wgpu::RendererOptions;
use egui_example::FlowerApp;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};
use picture::Picture;

const NIGHT: [f32; 3] = [0.05, 0.06, 0.12];
const POLLEN: [f32; 3] = [1.0, 0.85, 0.3];

/// The running example, whose state is the flower's rectangle.
struct Example(Harness<'static, Rect>);

impl Example {
    fn start() -> Self {
        let state = create_render_state(default_wgpu_setup(), RendererOptions::default());
        let mut app = FlowerApp::new(&state).unwrap();
        let builder = Harness::builder().with_size([640.0, 400.0]);
        let builder = builder.renderer(WgpuTestRenderer::from_render_state(state));
        Self(builder.build_ui_state(move |ui, canvas| *canvas = app.show(ui), Rect::NOTHING))
    }

    fn slide(&mut self, name: &str, value: f64) {
        self.0.get_by_role_and_label(Role::Slider, name).set_value_accesskit(value);
        self.0.step();
    }

    fn picture(&mut self) -> Picture {
        self.0.run_steps(2);
        let image = self.0.render().unwrap();
        Picture { size: image.dimensions().into(), rgba: image.into_raw() }
    }

    /// Where a point of the shader's plane is on the screen.
    fn point(&self, x: f32, y: f32) -> [f32; 2] {
        let canvas = self.0.state();
        (canvas.center() + vec2(x, -y) * canvas.size().min_elem() / 2.0).into()
    }
}

#[test]
fn the_flower_fills_its_panel_and_no_more() {
    let mut example = Example::start();
    let (picture, canvas) = (example.picture(), *example.0.state());
    picture.save("egui.png");
    picture.assert_shows(example.point(0.0, 0.0), POLLEN);
    for corner in [canvas.shrink(1.0).min, canvas.shrink(1.0).max] {
        picture.assert_shows(corner.into(), NIGHT);
    }
    let panel = example.0.ctx.global_style().visuals.panel_fill;
    let [red, green, blue, _] = panel.to_normalized_gamma_f32();
    for corner in [canvas.expand(3.0).min, canvas.expand(3.0).max] {
        picture.assert_shows(corner.into(), [red, green, blue]);
    }
}

#[test]
fn sliders_set_floats_and_integers_within_their_ranges() {
    let mut example = Example::start();
    for (name, value) in [("twist", 0.0), ("hue", 0.0), ("radius", 7.0), ("petals", 4.0)] {
        example.slide(name, value);
    }
    // The radius stops at 1. Four petals point along the axes, and six have a notch at the top.
    let (right, top) = (example.point(0.9, 0.0), example.point(0.0, 0.9));
    let red = [1.0, 0.4, 0.4].map(|channel| channel * (0.4 + 0.6 * 0.9));
    let four = example.picture();
    four.assert_shows(right, red);
    four.assert_shows(top, red);

    example.slide("petals", 6.0);
    let six = example.picture();
    six.assert_shows(right, red);
    six.assert_shows(top, NIGHT);
}

/// Puts the shader's text back, also when the test fails.
struct Original(String);

const SHADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/flower.slang");

impl Drop for Original {
    fn drop(&mut self) {
        fs::write(SHADER, &self.0).unwrap();
    }
}

#[test]
#[ignore = "it edits the example's shader for a moment, so it must run alone"]
fn the_panel_follows_an_edit() {
    let mut example = Example::start();
    example.picture().assert_shows(example.point(0.0, 0.0), POLLEN);

    let original = Original(fs::read_to_string(SHADER).unwrap());
    fs::write(SHADER, original.0.replace("float3(1, 0.85, 0.3)", "float3(0, 1, 0)")).unwrap();
    for _ in 0..600 {
        if !example.picture().shows(example.point(0.0, 0.0), POLLEN) {
            break;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    example.picture().assert_shows(example.point(0.0, 0.0), [0.0, 1.0, 0.0]);
}
