//! Bloom: bright light is blurred down a chain of mips and summed on the way back up. Each pass
//! samples a view of one mip and draws to a view of the next.

use inslang::wgpu::{self, AddressMode, Color, TextureFormat};
use inslang::{Batch, Context, Draw, Error, FragmentShader, RenderPipeline, Sampler, Texture2d};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    mod post {
        /// The light of the lamps, which stand evenly on a circle.
        static const float3 LAMPS[3] = { { 24, 3, 1 }, { 2, 16, 4 }, { 2, 5, 30 } };
        /// In heights of the target.
        static const float ORBIT = 0.28;
        static const float LAMP_RADIUS = 0.04;
        /// The share of the blurred light in the result.
        static const float STRENGTH = 0.25;

        Texture2D<float3> source;
        SamplerState smooth;

        struct Pixel { float4 position : SV_Position; float2 uv; }

        /// One triangle that covers the target.
        [shader("vertex")]
        Pixel cover(uint corner : SV_VertexID) {
            let uv = float2(corner & 1, corner >> 1) * 2;
            return { float4(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv };
        }

        [shader("fragment")]
        float3 lamps(Pixel pixel, uniform float2 size, uniform float turn) : SV_Target {
            let at = (pixel.position.xy - size / 2) / size.y;
            float3 light = 0;
            for (int i = 0; i < 3; i++) {
                let angle = turn + radians(120.0 * i);
                let gap = distance(at, ORBIT * float2(cos(angle), sin(angle))) - LAMP_RADIUS;
                light += LAMPS[i] * saturate(-gap * size.y);
            }
            return light;
        }

        /// A tent of nine samples, whose weights add up to 1.
        [shader("fragment")]
        float3 blur(Pixel pixel) : SV_Target {
            float3 sum = 0;
            [ForceUnroll] for (int y = -1; y <= 1; y++)
                [ForceUnroll] for (int x = -1; x <= 1; x++)
                    sum += source.Sample(smooth, pixel.uv, int2(x, y)) * (2 - abs(x)) * (2 - abs(y));
            return sum / 16;
        }

        [shader("fragment")]
        float3 compose(Pixel pixel, Texture2D<float3> glow, uniform float mips) : SV_Target {
            let sharp = source.Sample(smooth, pixel.uv);
            let light = lerp(sharp, glow.Sample(smooth, pixel.uv) / mips, STRENGTH);
            return light / (1 + light);
        }
    }
}

use post::{blur, compose, cover, lamps};

const HDR: TextureFormat = TextureFormat::Rgba16Float;
/// The most images that the chain has, with the sharp one.
const MIPS: u32 = 6;

type Pass<F> = RenderPipeline<cover::Shader, F>;

/// Three lamps that circle.
struct Bloom {
    ctx: Context,
    lamps: Pass<lamps::Shader>,
    shrink: Pass<blur::Shader>,
    grow: Pass<blur::Shader>,
    compose: Pass<compose::Shader>,
    smooth: Sampler,
    /// The sharp image, and then a view of each mip of the blurred one.
    mips: Vec<Texture2d>,
}

fn fill<F: FragmentShader<cover::Shader>>(
    batch: &mut Batch,
    target: wgpu::RenderPassColorAttachment<'_>,
    pipeline: &Pass<F>,
    bindings: impl inslang::Bind<F>,
) -> Result<(), Error> {
    pipeline.draw(
        &mut batch.render_pass(&[target], None),
        &((), bindings),
        (),
        Draw::vertices(0..3),
    )
}

impl Scene for Bloom {
    fn new(ctx: &Context, size: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let image = |size: [u32; 2]| Texture2d::builder(ctx, size.map(|side| side.max(1)), HDR);
        // The sharp image is a texture of its own, since OpenGL cannot sample two mips' views at once.
        let (sharp, chain) =
            (image(size).zeroed(), image(size.map(|side| side / 2)).mipmapped().zeroed()?);
        let blurred = (0..chain.mip_count().min(MIPS - 1)).map(|level| chain.mip(level));
        let blur = || Pass::builder(ctx, cover::Shader, blur::Shader).color(HDR);
        Ok(Self {
            ctx: ctx.clone(),
            lamps: Pass::builder(ctx, cover::Shader, lamps::Shader).color(HDR).build()?,
            shrink: blur().build()?,
            grow: blur().blend(wgpu::BlendState::ADDITIVE).build()?,
            compose: Pass::builder(ctx, cover::Shader, compose::Shader).color(format).build()?,
            smooth: Sampler::linear(ctx, AddressMode::ClampToEdge)?,
            mips: [sharp].into_iter().chain(blurred).collect::<Result<_, _>>()?,
        })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        let (mips, smooth, mut batch) = (&self.mips, &self.smooth, self.ctx.batch());
        let (sharp, blurred) = (&mips[0], &mips[1..]);
        let scene =
            lamps::Bindings { size: sharp.size().map(|side| side as f32), turn: seconds / 4.0 };
        fill(&mut batch, sharp.cleared(Color::BLACK), &self.lamps, scene)?;
        for [source, smaller] in mips.array_windows() {
            let bindings = blur::Bindings { source, smooth };
            fill(&mut batch, smaller.cleared(Color::BLACK), &self.shrink, bindings)?;
        }
        for [larger, source] in blurred.array_windows().rev() {
            fill(&mut batch, larger.preserved(), &self.grow, blur::Bindings { source, smooth })?;
        }
        let (glow, mips) = (&blurred[0], blurred.len() as f32);
        let bindings = compose::Bindings { source: sharp, glow, smooth, mips };
        fill(&mut batch, target.cleared(Color::BLACK), &self.compose, bindings)?;
        batch.submit()
    }
}

fn main() -> Result {
    show::<Bloom>("Bloom")
}

#[test]
fn agrees_with_the_same_filters_on_the_host() -> Result {
    use glam::{Vec2, Vec3, vec2};

    type Image = Vec<Vec<Vec3>>;
    fn image(edge: usize, color: impl Fn(Vec2) -> Vec3) -> Image {
        let uv = |x, y| (vec2(x as f32, y as f32) + 0.5) / edge as f32;
        (0..edge).map(|y| (0..edge).map(|x| color(uv(x, y))).collect()).collect()
    }
    fn sample(image: &Image, uv: Vec2) -> Vec3 {
        let last = image.len() - 1;
        let at = (uv * image.len() as f32 - 0.5).max(Vec2::ZERO);
        let texel = |x, y| image[last.min(at.y as usize + y)][last.min(at.x as usize + x)];
        let row = |y| texel(0, y).lerp(texel(1, y), at.x.fract());
        row(0).lerp(row(1), at.y.fract())
    }
    fn tent(image: &Image, uv: Vec2) -> Vec3 {
        let steps = [-1.0, 0.0, 0.0, 1.0].map(|step| step / image.len() as f32);
        steps.iter().flat_map(|&y| steps.map(|x| sample(image, uv + vec2(x, y)) / 16.0)).sum()
    }

    let sharp = image(64, |uv| {
        let lamp = |(index, light): (usize, [f32; 3])| {
            let centre = 0.5 + post::ORBIT * Vec2::from_angle((120.0 * index as f32).to_radians());
            Vec3::from(light) * ((post::LAMP_RADIUS - uv.distance(centre)) * 64.0).clamp(0.0, 1.0)
        };
        post::LAMPS.into_iter().enumerate().map(lamp).sum()
    });
    let mut mips = vec![sharp];
    for level in 1..MIPS as usize {
        mips.push(image(64 >> level, |uv| tent(&mips[level - 1], uv)));
    }
    for level in (1..mips.len() - 1).rev() {
        mips[level] =
            image(64 >> level, |uv| sample(&mips[level], uv) + tent(&mips[level + 1], uv));
    }
    let glow = |uv| sample(&mips[1], uv) / (MIPS - 1) as f32;
    let expected = image(64, |uv| sample(&mips[0], uv).lerp(glow(uv), post::STRENGTH));

    let picture = inslang_examples::Picture::of::<Bloom>([64, 64], 0.0)?;
    for (row, y) in expected.iter().zip(0..) {
        for (light, x) in row.iter().zip(0..) {
            picture.assert_shows([x, y], light / (1.0 + light));
        }
    }
    Ok(())
}
