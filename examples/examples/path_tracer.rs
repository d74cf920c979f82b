//! A path tracer whose materials are an interface. It saves `path_tracer.png`.
//!
//! `cargo run --example path_tracer -- WIDTH SAMPLES`

use inslang::Context;
use inslang_examples::{Result, save_png};

inslang::shader! {
    #[file = "shaders/path_tracer.slang"]
    #[conformance(Matte: IMaterial, Tiles: IMaterial, Metal: IMaterial, Glass: IMaterial, Lamp: IMaterial)]
    mod tracer;
}

use tracer::{Glass, Lamp, Matte, Metal, Scene, Sphere, Tiles};

/// Few enough that no dispatch runs long, which drivers take for a hang.
const SAMPLES_PER_PASS: u32 = 4;

fn spheres() -> Vec<Sphere> {
    let tiles = Tiles::new(Matte::new([0.75, 0.75, 0.72]), Matte::new([0.2, 0.22, 0.26]));
    vec![
        Sphere::new([0.0, -200.0, 0.0], 200.0, tiles),
        Sphere::new([-2.2, 1.0, 0.0], 1.0, Matte::new([0.8, 0.15, 0.1])),
        Sphere::new([0.0, 1.0, 0.6], 1.0, Glass::new(1.5)),
        Sphere::new([2.2, 1.0, 0.0], 1.0, Metal::new([0.9, 0.7, 0.35], 0.05)),
        Sphere::new([-1.2, 0.35, 2.0], 0.35, Metal::new([0.8, 0.85, 0.9], 0.3)),
        Sphere::new([1.3, 0.35, 2.2], 0.35, Matte::new([0.1, 0.35, 0.8])),
        Sphere::new([-7.0, 12.0, 5.0], 5.0, Lamp::new([5.5, 5.0, 4.2])),
    ]
}

/// The picture's RGBA bytes.
fn render(scene: &Scene, spheres: &[Sphere], samples: u32) -> Result<Vec<u8>> {
    let ctx = Context::new()?;
    let [width, height] = scene.size;
    let len = (width * height) as usize;
    let bindings = tracer::Bindings {
        scene: &ctx.uniform(scene)?,
        spheres: &ctx.buffer(spheres)?,
        sums: &ctx.buffer_zeroed(len)?,
        pixels: &ctx.buffer_zeroed(len)?,
        samples: SAMPLES_PER_PASS,
    };

    let (trace, passes) = (tracer::trace::pipeline(&ctx)?, samples.div_ceil(SAMPLES_PER_PASS));
    for pass in 1..=passes {
        trace.dispatch_threads(&bindings, [width, height, 1])?;
        ctx.wait()?;
        let bar = "#".repeat((40 * pass / passes) as usize);
        eprint!("\r[{bar:40}] {} samples a pixel", pass * SAMPLES_PER_PASS);
    }
    eprintln!();
    tracer::develop::pipeline(&ctx)?.dispatch_threads(&bindings, [width * height, 1, 1])?;
    Ok(bindings.pixels.cast()?.read()?)
}

fn main() -> Result {
    let argument = |at, default| std::env::args().nth(at).map_or(Ok(default), |text| text.parse());
    let (width, samples) = (argument(1, 640u32)?, argument(2, 256)?);
    let scene = Scene {
        size: [width, width / 2],
        eye: [0.6, 2.2, 9.0],
        target: [0.0, 0.8, 0.0],
        horizon: [0.62, 0.66, 0.72],
        zenith: [0.15, 0.27, 0.55],
        ..Default::default()
    };
    save_png("path_tracer.png", scene.size, &render(&scene, &spheres(), samples)?)
}

/// Under an even sky, a lone sphere shows the sky's light times its own colour.
#[test]
fn each_material_under_an_even_sky() -> Result {
    let sky = [0.5f32; 3];
    let scene = Scene::new([4, 4], [0.0, 0.0, 2.0], [0.0; 3], sky, sky);
    let color = [0.2, 0.4, 0.8];
    let materials: [(tracer::IMaterial, _); 4] = [
        (Matte::new(color).into(), [0.1, 0.2, 0.4]),
        (Metal::new(color, 0.0).into(), [0.1, 0.2, 0.4]),
        (Glass::new(1.5).into(), sky),
        (Lamp::new(color).into(), color),
    ];
    for (material, expected) in materials {
        let pixels = render(&scene, &[Sphere::new([0.0; 3], 1.0, material)], 8)?;
        for (byte, linear) in pixels.into_iter().zip(expected) {
            assert!((f32::from(byte) - 255.0 * linear.powf(1.0 / 2.2)).abs() < 1.0, "{material:?}");
        }
    }
    Ok(())
}
