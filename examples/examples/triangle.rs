//! A triangle: one vertex buffer, two entry points and one draw.

use inslang::wgpu::{Color, TextureFormat};
use inslang::{Buffer, Context, Draw, Error, RenderPipeline, Texture2d};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    mod triangle {
        struct Corner { float2 position; float3 color; }
        struct Fragment { float4 position : SV_Position; float3 color; }

        [shader("vertex")]
        Fragment place(Corner corner) {
            return { float4(corner.position, 0, 1), corner.color };
        }

        [shader("fragment")]
        float4 shade(Fragment fragment) : SV_Target {
            return float4(fragment.color, 1);
        }
    }
}

use triangle::{Corner, place, shade};

/// Red at the top, green at the left and blue at the right.
struct Triangle {
    ctx: Context,
    pipeline: RenderPipeline<place::Shader, shade::Shader>,
    corners: Buffer<Corner>,
}

impl Scene for Triangle {
    fn new(ctx: &Context, _: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let builder = RenderPipeline::builder(ctx, place::Shader, shade::Shader);
        let corners = ctx.buffer(&[
            Corner::new([0.0, 0.75], [1.0, 0.0, 0.0]),
            Corner::new([-0.5, -0.75], [0.0, 1.0, 0.0]),
            Corner::new([0.5, -0.75], [0.0, 0.0, 1.0]),
        ])?;
        Ok(Self { ctx: ctx.clone(), pipeline: builder.color(format).build()?, corners })
    }

    fn draw(&mut self, target: &Texture2d, _: f32) -> Result<(), Error> {
        let mut batch = self.ctx.batch();
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        self.pipeline.draw(&mut pass, &(), &self.corners, Draw::vertices(0..3))?;
        drop(pass);
        batch.submit()
    }
}

fn main() -> Result {
    show::<Triangle>("Triangle")
}

#[test]
fn blends_the_colours_of_its_corners() -> Result {
    let picture = inslang_examples::Picture::of::<Triangle>([64, 64], 0.0)?;
    for pixel in [[32, 12], [20, 52], [44, 52], [32, 36]] {
        let at = picture.centre_of(pixel);
        let red = (at.y + 0.75) / 1.5;
        picture.assert_shows(pixel, [red, (1.0 - red) / 2.0 - at.x, (1.0 - red) / 2.0 + at.x]);
    }
    picture.assert_shows([20, 12], [0.0; 3]);
    Ok(())
}
