//! Opens the example in a window.

use egui_example::FlowerApp;

fn main() -> eframe::Result {
    eframe::run_native(
        "inslang in egui",
        eframe::NativeOptions::default(),
        Box::new(|creation| {
            let state = creation.wgpu_render_state.as_ref().ok_or("eframe must run on wgpu")?;
            Ok(Box::new(FlowerApp::new(state)?))
        }),
    )
}
