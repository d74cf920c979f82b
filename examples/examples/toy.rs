//! A shader toy. With `--features hot-reload`, the window follows edits to `shaders/toy.slang`.

use inslang::wgpu::{Color, TextureFormat};
use inslang::{Context, Draw, Error, RenderPipeline, Texture2d, Uniform};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    #[file = "shaders/toy.slang"]
    #[import(colour = shader_library::colour, noise = shader_library::noise)]
    mod toy;
}

struct Toy {
    ctx: Context,
    pipeline: RenderPipeline<toy::cover::Shader, toy::shade::Shader>,
    frame: Uniform<toy::Frame>,
    aspect: f32,
}

impl Scene for Toy {
    fn new(ctx: &Context, [width, height]: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let builder = RenderPipeline::builder(ctx, toy::cover::Shader, toy::shade::Shader);
        let (pipeline, frame) =
            (builder.color(format).build()?, ctx.uniform(&toy::Frame::default())?);
        Ok(Self { ctx: ctx.clone(), pipeline, frame, aspect: width as f32 / height as f32 })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        self.frame.write(&toy::Frame::new(seconds, self.aspect))?;
        let mut batch = self.ctx.batch();
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        self.pipeline.draw(
            &mut pass,
            &toy::Bindings { frame: &self.frame },
            (),
            Draw::vertices(0..3),
        )?;
        drop(pass);
        batch.submit()
    }
}

fn main() -> Result {
    if cfg!(feature = "hot-reload") {
        println!("edit examples/shaders/toy.slang, and save it")
    } else {
        println!("run this with `--features hot-reload` to edit the shader while it runs")
    }
    show::<Toy>("Shader toy")
}

#[test]
fn the_middle_has_the_palettes_own_colour() -> Result {
    let ramp = [0.25f32, 0.35, 0.45].map(|turns| 0.5 + 0.5 * (std::f32::consts::TAU * turns).cos());
    let picture = inslang_examples::Picture::of::<Toy>([33, 33], 1.0)?;
    picture.assert_shows([16, 16], ramp.map(|channel| channel.powf(2.2)));
    Ok(())
}
