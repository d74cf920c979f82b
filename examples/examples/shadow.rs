//! Textured, lit meshes with a shadow map: parameter blocks that two pipelines share, indexed
//! draws, mipmaps, a pass that only writes depth, and multisampling.

use std::f32::consts::TAU;

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec3, vec3};
use inslang::wgpu::{self, AddressMode, Color, CompareFunction, TextureFormat};
use inslang::{
    Buffer, ComparisonSampler, Context, DepthTexture2d, Draw, Error, NoFragment, RenderPipeline,
    Sampler, Texture2d,
};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    mod lit {
        struct View { float4x4 cameraFromWorld; float4x4 sunFromWorld; float3 toSun; }
        struct Material { Texture2D albedo; SamplerState smooth; }
        struct Shadows { DepthTexture2D map; SamplerComparisonState nearer; }

        ParameterBlock<View> view;
        ParameterBlock<Material> material;
        ParameterBlock<Shadows> shadows;

        /// The share of the light that does not come from the sun.
        static const float AMBIENT = 0.2;

        struct Vertex { float3 position; float3 normal; float2 uv; }
        struct Fragment { float4 clip : SV_Position; float3 world; float3 normal; float2 uv; }

        [shader("vertex")]
        float4 cast(Vertex vertex, uniform float4x4 model) : SV_Position {
            return mul(view.sunFromWorld, mul(model, float4(vertex.position, 1)));
        }

        [shader("vertex")]
        Fragment place(Vertex vertex, uniform float4x4 model) {
            let world = mul(model, float4(vertex.position, 1));
            let normal = mul((float3x3)model, vertex.normal);
            return { mul(view.cameraFromWorld, world), world.xyz, normal, vertex.uv };
        }

        float sunlight(float3 world) {
            let at = mul(view.sunFromWorld, float4(world, 1));
            let uv = at.xy * float2(0.5, -0.5) + 0.5;
            float sum = 0;
            [ForceUnroll] for (int i = 0; i < 9; i++)
                sum += shadows.map.SampleCmpLevelZero(shadows.nearer, uv, at.z, int2(i % 3, i / 3) - 1);
            return sum / 9;
        }

        [shader("fragment")]
        float4 shade(Fragment input) : SV_Target {
            let direct = saturate(dot(normalize(input.normal), view.toSun)) * sunlight(input.world);
            let albedo = material.albedo.Sample(material.smooth, input.uv).rgb;
            return float4(albedo * lerp(direct, 1, AMBIENT), 1);
        }
    }
}

use lit::{Vertex, cast, material, place, shade, shadows, view};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
/// The direction of the sun, of length 1.
const TO_SUN: Vec3 = vec3(-0.48, 0.8, 0.36);
/// Where the ring's centre floats.
const RING_CENTRE: Vec3 = vec3(0.0, 1.5, 0.0);
/// The two colours of the floor, and those of the ring, in sRGB.
const PAINTS: [[[u8; 4]; 2]; 2] =
    [[[230, 230, 220, 255], [150, 165, 180, 255]], [[240, 110, 40, 255], [250, 220, 150, 255]]];

/// From the world to clip space.
fn camera([width, height]: [u32; 2]) -> Mat4 {
    perspective(0.7, width as f32 / height as f32, 0.1, 50.0)
        * look_at_mat4(vec3(0.0, 4.0, 6.5), vec3(0.0, 0.7, 0.0), Vec3::Y)
}

struct Mesh {
    vertices: Buffer<Vertex>,
    indices: Buffer<u16>,
    material: material::Block,
}

impl Mesh {
    /// A grid of `n` by `n` squares, which `surface` bends, painted with checks.
    fn new(
        ctx: &Context,
        n: u16,
        paints: [[u8; 4]; 2],
        surface: impl Fn(f32, f32) -> Vertex,
    ) -> Result<Self, Error> {
        let grid = |len| (0..len).flat_map(move |row| (0..len).map(move |column| (column, row)));
        let share = |step| f32::from(step) / f32::from(n);
        let vertices: Vec<_> = grid(n + 1).map(|(u, v)| surface(share(u), share(v))).collect();
        let square = |(u, v)| [0, n + 1, 1, 1, n + 1, n + 2].map(|corner| v * (n + 1) + u + corner);
        let indices: Vec<u16> = grid(n).flat_map(square).collect();

        let texels: Vec<_> = grid(64).map(|(x, y)| paints[usize::from(x / 32 != y / 32)]).collect();
        let albedo = Texture2d::builder(ctx, [64, 64], TextureFormat::Rgba8UnormSrgb);
        let members = material::Members {
            albedo: &albedo.mipmapped().data(&texels)?,
            smooth: &Sampler::linear(ctx, AddressMode::Repeat)?,
        };
        let material = material::Block::new(ctx, &members)?;
        Ok(Self { vertices: ctx.buffer(&vertices)?, indices: ctx.buffer(&indices)?, material })
    }
}

fn floor(u: f32, v: f32) -> Vertex {
    Vertex::new([8.0 * u - 4.0, 0.0, 8.0 * v - 4.0], Vec3::Y, [4.0 * u, 4.0 * v])
}

fn ring(u: f32, v: f32) -> Vertex {
    let outward = vec3((u * TAU).cos(), 0.0, (u * TAU).sin());
    let normal = outward * (v * TAU).cos() + Vec3::Y * (v * TAU).sin();
    Vertex::new(outward + 0.35 * normal, normal, [8.0 * u, 3.0 * v])
}

/// A ring that turns above a floor.
struct Shadow {
    ctx: Context,
    casting: RenderPipeline<cast::Shader, NoFragment>,
    shading: RenderPipeline<place::Shader, shade::Shader>,
    meshes: [Mesh; 2],
    view: view::Block,
    shadows: shadows::Block,
    map: DepthTexture2d,
    samples: Texture2d,
    depth: DepthTexture2d,
}

impl Scene for Shadow {
    fn new(ctx: &Context, size: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let casting = RenderPipeline::builder(ctx, cast::Shader, NoFragment)
            .depth(DEPTH)
            // Keeps a surface from shadowing itself.
            .depth_bias(wgpu::DepthBiasState { constant: 2, slope_scale: 3.0, clamp: 0.0 })
            .build()?;
        let shading = RenderPipeline::builder(ctx, place::Shader, shade::Shader)
            .color(format)
            .depth(DEPTH)
            .samples(SAMPLES)
            .cull(wgpu::Face::Back)
            .build()?;

        let sun = orthographic(-6.0, 6.0, -6.0, 6.0, 0.0, 20.0)
            * look_at_mat4(10.0 * TO_SUN, Vec3::ZERO, Vec3::Y);
        let data = &ctx.uniform(&lit::View::new(camera(size), sun, TO_SUN))?;
        let map = DepthTexture2d::builder(ctx, [1024, 1024], DEPTH).zeroed()?;
        let nearer = &ComparisonSampler::linear(ctx, CompareFunction::LessEqual)?;
        Ok(Self {
            ctx: ctx.clone(),
            casting,
            shading,
            meshes: [Mesh::new(ctx, 1, PAINTS[0], floor)?, Mesh::new(ctx, 48, PAINTS[1], ring)?],
            view: view::Block::new(ctx, &view::Members { data })?,
            shadows: shadows::Block::new(ctx, &shadows::Members { map: &map, nearer })?,
            map,
            samples: Texture2d::builder(ctx, size, format).samples(SAMPLES).zeroed()?,
            depth: DepthTexture2d::builder(ctx, size, DEPTH).samples(SAMPLES).zeroed()?,
        })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        let turn = Mat4::from_translation(RING_CENTRE) * Mat4::from_rotation_x(0.25 * seconds);
        let objects = self.meshes.iter().zip([Mat4::IDENTITY, turn]);
        let (view, shadows, mut batch) = (&self.view, &self.shadows, self.ctx.batch());

        let mut pass = batch.render_pass(&[], Some(self.map.cleared(1.0)));
        for (Mesh { vertices, indices, .. }, model) in objects.clone() {
            let bindings = cast::Bindings { view, model: model.into() };
            self.casting.draw(&mut pass, &bindings, vertices, Draw::indexed(indices))?;
        }
        drop(pass);

        let sky = self.samples.cleared(Color { r: 0.25, g: 0.4, b: 0.65, a: 1.0 });
        let mut pass = batch.render_pass(&[target.resolving(sky)], Some(self.depth.cleared(1.0)));
        for (Mesh { vertices, indices, material }, model) in objects {
            let bindings = lit::Bindings { view, material, shadows, model: model.into() };
            self.shading.draw(&mut pass, &bindings, vertices, Draw::indexed(indices))?;
        }
        drop(pass);
        batch.submit()
    }
}

fn main() -> Result {
    show::<Shadow>("Shadow")
}

#[test]
fn the_ring_shades_the_floor_but_for_its_hole() -> Result {
    let size = [320, 200];
    let picture = inslang_examples::Picture::of::<Shadow>(size, 0.0)?;
    let check = |at: Vec3, [r, g, b, _]: [u8; 4], direct: f32| {
        let albedo = Vec3::from([r, g, b].map(f32::from))
            .map(|channel| ((channel + 14.025) / 269.025).powf(2.4));
        let pixel = picture.pixel_at(camera(size).project_point3(at).truncate());
        picture.assert_shows(pixel, albedo * (direct + (1.0 - direct) * lit::AMBIENT));
    };
    let on_floor = |at: Vec3, direct| {
        check(at, PAINTS[0][(at.x.floor() + at.z.floor()).rem_euclid(2.0) as usize], direct);
    };
    let shadow_of = |at: Vec3| at - TO_SUN * at.y / TO_SUN.y;
    on_floor(vec3(-1.5, 0.0, 1.5), TO_SUN.y);
    on_floor(vec3(-0.5, 0.0, 1.5), TO_SUN.y);
    on_floor(shadow_of(RING_CENTRE + vec3(-0.2, 0.0, 0.2)), TO_SUN.y);
    on_floor(shadow_of(RING_CENTRE + vec3(0.6, 0.0, 0.95)), 0.0);
    on_floor(shadow_of(RING_CENTRE + vec3(-0.45, 0.0, 0.95)), 0.0);

    let sunny = ring(0.405, 0.11);
    check(RING_CENTRE + Vec3::from(sunny.position), PAINTS[1][0], TO_SUN.dot(sunny.normal.into()));
    Ok(())
}
