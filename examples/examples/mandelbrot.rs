//! Draws the Mandelbrot set into `mandelbrot.png`, with a two-dimensional dispatch.

use inslang::Context;
use inslang_examples::{Result, save_png};

inslang::shader! {
    mod fractal {
        struct View {
            uint2 size;
            /// The complex number at the top left.
            float2 corner;
            float pixelWidth;
        }

        static const uint maxSteps = 200;

        ConstantBuffer<View> view;
        RWStructuredBuffer<uint> steps;
        RWStructuredBuffer<uint> pixels;

        uint stepsToEscape(float2 c) {
            float2 z = 0;
            uint count = 0;
            for (; count < maxSteps && dot(z, z) <= 4; count++)
                z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
            return count;
        }

        float3 shade(uint count) {
            if (count == maxSteps) return 0;
            float t = sqrt(float(count) / maxSteps);
            return saturate(2 * t) * (0.5 + 0.5 * cos(3.4 + 7 * t + float3(0, 0.6, 1.2)));
        }

        [shader("compute")] [numthreads(8, 8, 1)]
        void draw(uint3 id : SV_DispatchThreadID) {
            if (any(id.xy >= view.size)) return;
            uint at = id.y * view.size.x + id.x;
            steps[at] = stepsToEscape(view.corner + float2(id.xy) * view.pixelWidth);
            pixels[at] = packUnorm4x8(float4(shade(steps[at]), 1));
        }
    }
}

fn steps_on_cpu(view: &fractal::View, pixel: [u32; 2]) -> u32 {
    let [a, b] = [0, 1].map(|axis| view.corner[axis] + pixel[axis] as f32 * view.pixel_width);
    let orbit = std::iter::successors(Some((0.0, 0.0)), |(x, y)| {
        Some((x * x - y * y + a, 2.0 * x * y + b))
    });
    orbit.take(fractal::MAX_STEPS as usize).take_while(|(x, y)| x * x + y * y <= 4.0).count() as u32
}

/// The picture's RGBA bytes.
fn draw([width, height]: [u32; 2]) -> Result<Vec<u8>> {
    let ctx = Context::new()?;
    let pixel_width = 3.2 / width as f32;
    let view = fractal::View::new(
        [width, height],
        [-2.3, -0.5 * height as f32 * pixel_width],
        pixel_width,
    );
    let len = (width * height) as usize;
    let (steps, pixels) = (ctx.buffer_zeroed(len)?, ctx.buffer_zeroed(len)?);

    let bindings = fractal::Bindings { view: &ctx.uniform(&view)?, steps: &steps, pixels: &pixels };
    fractal::draw::pipeline(&ctx)?.dispatch_threads(&bindings, [width, height, 1])?;

    // Near the set's edge, a fused multiply-add is enough to change the count.
    let counts = steps.read()?.into_iter().zip(0..);
    let same = counts
        .filter(|&(count, at)| count == steps_on_cpu(&view, [at % width, at / width]))
        .count();
    println!("{same} of {len} pixels agree with the CPU");
    assert!(same > len * 99 / 100);
    Ok(pixels.cast()?.read()?)
}

fn main() -> Result {
    let size = [1024, 768];
    save_png("mandelbrot.png", size, &draw(size)?)
}

#[test]
fn the_inside_is_black() -> Result {
    let pixels = draw([100, 75])?;
    let at = |x: usize, y: usize| &pixels[4 * (100 * y + x)..][..4];
    assert_eq!(at(70, 37), [0, 0, 0, 255]);
    assert_ne!(at(90, 37), at(70, 37));
    Ok(())
}
