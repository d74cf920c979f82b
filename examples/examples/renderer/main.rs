//! A renderer to copy from: thousands of objects, materials in parameter blocks, permutations for
//! skinned and for alpha-tested surfaces, a shadow pass, multisampling and a post pass. It prints
//! the time of each pass.

mod garden;
#[cfg(test)]
mod pixels;

use std::collections::HashMap;

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec3, vec3};
use inslang::wgpu::{self, Color, CompareFunction, Features, TextureFormat};
use inslang::{
    Batch, ComparisonSampler, Context, DepthTexture2d, Draw, Error, RenderPipeline, Texture2d,
};
use inslang_examples::{Result, Scene, show};

use garden::Garden;
use lit::{Permutation, cut, place, shade, shadows, view};

inslang::shader! {
    #[file = "shaders/renderer.slang"]
    #[permutations(SKINNED, extern CUTOUT)]
    #[vertex_buffer(Skin { joints: Uint8x4, weights: Unorm8x4, .. })]
    #[fields(glam)]
    mod lit;

    mod post {
        Texture2D scene;

        [shader("vertex")]
        float4 cover(uint id : SV_VertexID) : SV_Position {
            return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
        }

        /// Brings light of any strength into the range of a screen, as film does.
        [shader("fragment")]
        float4 develop(float4 pixel : SV_Position) : SV_Target {
            return float4(1 - exp(-scene[uint2(pixel.xy)].rgb), 1);
        }
    }
}

const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
const EYE: Vec3 = vec3(0.0, 4.5, 11.0);
/// The direction of the sun, of length 1.
const TO_SUN: Vec3 = vec3(-0.6, 0.64, -0.48);

/// From the world to clip space.
fn camera([width, height]: [u32; 2]) -> Mat4 {
    perspective(0.7, width as f32 / height as f32, 0.5, 100.0)
        * look_at_mat4(EYE, vec3(0.0, 1.3, 0.0), Vec3::Y)
}

/// The pipelines of one permutation.
struct Pipelines {
    casting: RenderPipeline<place::Shader, cut::Shader>,
    shading: RenderPipeline<place::Shader, shade::Shader>,
}

impl Pipelines {
    fn new(ctx: &Context, key: Permutation) -> Result<Self, Error> {
        let casting = RenderPipeline::builder(ctx, place::Shader(key), cut::Shader(key))
            .depth(DEPTH)
            // Keeps a surface from shadowing itself.
            .depth_bias(wgpu::DepthBiasState { constant: 2, slope_scale: 3.0, clamp: 0.0 })
            .build()?;
        let shading = RenderPipeline::builder(ctx, place::Shader(key), shade::Shader(key))
            .color(LIGHT)
            .depth(DEPTH)
            .samples(SAMPLES);
        let shading = if key.cutout { shading } else { shading.cull(wgpu::Face::Back) };
        Ok(Self { casting, shading: shading.build()? })
    }
}

struct Renderer {
    ctx: Context,
    garden: Garden,
    pipelines: HashMap<Permutation, Pipelines>,
    developing: RenderPipeline<post::cover::Shader, post::develop::Shader>,
    view: view::Block,
    shadows: shadows::Block,
    shadow_map: DepthTexture2d,
    samples: Texture2d,
    depth: DepthTexture2d,
    light: Texture2d,
    /// When the times of the passes are next printed.
    next_report: f32,
}

impl Renderer {
    fn cast_shadows(&self, batch: &mut Batch) -> Result<(), Error> {
        let mut pass = batch.label("shadows").render_pass(&[], Some(self.shadow_map.cleared(1.0)));
        for kind in &self.garden.kinds {
            let (pipeline, mesh) = (&self.pipelines[&kind.permutation()].casting, &kind.mesh);
            for (object, pose) in self.garden.objects_of(kind) {
                let bindings = (
                    place::Bindings { object, pose, view: &self.view, is_for_sun: true },
                    cut::Bindings { material: Some(&kind.material) },
                );
                pipeline.draw(
                    &mut pass,
                    &bindings,
                    mesh.buffers(),
                    Draw::indexed(&mesh.indices),
                )?;
            }
        }
        Ok(())
    }

    /// The objects come sorted by kind, so most draws only move the offset of `object`.
    fn shade(&self, batch: &mut Batch) -> Result<(), Error> {
        let [r, g, b] = lit::SKY.map(f64::from);
        let colors = [self.light.resolving(self.samples.cleared(Color { r, g, b, a: 1.0 }))];
        let mut pass = batch.label("shading").render_pass(&colors, Some(self.depth.cleared(1.0)));
        let (view, shadows) = (&self.view, &self.shadows);
        for kind in &self.garden.kinds {
            let (pipeline, mesh) = (&self.pipelines[&kind.permutation()].shading, &kind.mesh);
            for (object, pose) in self.garden.objects_of(kind) {
                let material = &kind.material;
                let bindings =
                    lit::Bindings { object, pose, view, material, shadows, is_for_sun: false };
                pipeline.draw(
                    &mut pass,
                    &bindings,
                    mesh.buffers(),
                    Draw::indexed(&mesh.indices),
                )?;
            }
        }
        Ok(())
    }

    fn develop(&self, batch: &mut Batch, target: &Texture2d) -> Result<(), Error> {
        let mut pass = batch.label("post").render_pass(&[target.cleared(Color::BLACK)], None);
        let bindings = post::Bindings { scene: &self.light };
        self.developing.draw(&mut pass, &bindings, (), Draw::vertices(0..3))
    }
}

impl Scene for Renderer {
    fn new(ctx: &Context, size: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let pipelines = Permutation::ALL.iter().map(|&key| Ok((key, Pipelines::new(ctx, key)?)));
        let developing = RenderPipeline::builder(ctx, post::cover::Shader, post::develop::Shader);

        let centre = vec3(0.0, 0.0, -12.0);
        let sun = orthographic(-28.0, 28.0, -20.0, 20.0, 0.0, 100.0)
            * look_at_mat4(centre + 50.0 * TO_SUN, centre, Vec3::Y);
        let data = &ctx.uniform(&lit::View::new(camera(size), sun, TO_SUN, EYE))?;
        let map = DepthTexture2d::builder(ctx, [2048, 2048], DEPTH).zeroed()?;
        let nearer = &ComparisonSampler::linear(ctx, CompareFunction::LessEqual)?;
        Ok(Self {
            ctx: ctx.clone(),
            garden: Garden::new(ctx)?,
            pipelines: pipelines.collect::<Result<_, Error>>()?,
            developing: developing.color(format).build()?,
            view: view::Block::new(ctx, &view::Members { data })?,
            shadows: shadows::Block::new(ctx, &shadows::Members { map: &map, nearer })?,
            shadow_map: map,
            samples: Texture2d::builder(ctx, size, LIGHT).samples(SAMPLES).zeroed()?,
            depth: DepthTexture2d::builder(ctx, size, DEPTH).samples(SAMPLES).zeroed()?,
            light: Texture2d::builder(ctx, size, LIGHT).zeroed()?,
            next_report: 0.0,
        })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        self.garden.sway(seconds)?;
        let mut batch = self.ctx.batch();
        // Reading the times waits for the device, so only one frame in a second is timed.
        let can_time = self.ctx.device().features().contains(Features::TIMESTAMP_QUERY);
        let timer =
            if can_time && seconds >= self.next_report { Some(batch.timer()?) } else { None };

        self.cast_shadows(&mut batch)?;
        self.shade(&mut batch)?;
        self.develop(&mut batch, target)?;
        batch.submit()?;

        if let Some(timer) = timer {
            self.next_report = seconds + 1.0;
            let times = timer.read()?.into_iter();
            let times = times.map(|pass| format!("{} {:.1?}", pass.label, pass.duration));
            println!("{}", Vec::from_iter(times).join(", "));
        }
        Ok(())
    }
}

fn main() -> Result {
    show::<Renderer>("Renderer")
}
