//! A shader in a panel of egui, with sliders from its `[Range]` attributes. The panel follows edits
//! to `shaders/flower.slang`.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Slider};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use inslang::{Context, Draw, RenderPipeline, wgpu};

inslang::shader! {
    #[file = "shaders/flower.slang"]
    mod flower;
}

type Pipeline = RenderPipeline<flower::cover::Shader, flower::paint::Shader>;

/// The whole application.
pub struct FlowerApp {
    pipeline: Arc<Pipeline>,
    look: flower::Look,
}

impl FlowerApp {
    /// Builds the pipeline on egui's device.
    pub fn new(state: &RenderState) -> Result<Self, inslang::Error> {
        let ctx = Context::from_wgpu(state.device.clone(), state.queue.clone());
        let builder = Pipeline::builder(&ctx, flower::cover::Shader, flower::paint::Shader);
        let pipeline = Arc::new(builder.color(state.target_format).build()?);
        Ok(Self { pipeline, look: flower::Look::default() })
    }

    /// Shows the sliders and the flower, and returns the flower's rectangle.
    pub fn show(&mut self, ui: &mut egui::Ui) -> egui::Rect {
        // egui paints only after input, and would not notice an edit of the shader.
        ui.ctx().request_repaint_after(Duration::from_millis(200));
        egui::Panel::left("sliders").show(ui, |ui| {
            ui.heading("flower.slang");
            sliders(ui, &mut self.look);
        });
        egui::CentralPanel::default_margins().show(ui, |ui| self.canvas(ui)).inner
    }

    fn canvas(&self, ui: &mut egui::Ui) -> egui::Rect {
        let (rect, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
        let bindings = flower::Bindings { size: rect.size().into(), look: self.look };
        let painting = Painting { pipeline: self.pipeline.clone(), bindings };
        ui.painter().add(Callback::new_paint_callback(rect, painting));
        rect
    }
}

impl eframe::App for FlowerApp {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

fn sliders(ui: &mut egui::Ui, look: &mut flower::Look) {
    for field in flower::Look::RANGE_FIELDS {
        let flower::RangeAttribute { min, max } = field.attribute;
        if let Some(value) = field.get_mut::<f32>(look) {
            ui.add(Slider::new(value, min..=max).text(field.name));
        } else if let Some(value) = field.get_mut::<i32>(look) {
            ui.add(Slider::new(value, min as i32..=max as i32).text(field.name));
        } else {
            ui.label(format!("{} is neither a float nor an int", field.name));
        }
    }
}

/// One draw within egui's pass. It carries its own values, so a frame can hold any number of them.
struct Painting {
    pipeline: Arc<Pipeline>,
    bindings: flower::Bindings,
}

impl CallbackTrait for Painting {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        if let Err(error) = self.pipeline.draw(pass, &self.bindings, (), Draw::vertices(0..3)) {
            eprintln!("error: {error}");
        }
    }
}
