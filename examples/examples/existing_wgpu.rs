//! One pass added to a plain wgpu program. The program keeps its device, its WGSL, its textures and
//! its encoder; `Vignette` is all that is new.

use inslang::wgpu::{self, TextureFormat};
use inslang::{Context, Draw, Error, RenderPipeline, Texture2d};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    mod vignette {
        Texture2D image;
        uniform float strength;

        [shader("vertex")]
        float4 cover(uint corner : SV_VertexID) : SV_Position {
            return float4(float2(corner & 1, corner >> 1) * 4 - 1, 0, 1);
        }

        [shader("fragment")]
        float4 darken(float4 pixel : SV_Position) : SV_Target {
            float2 size;
            image.GetDimensions(size.x, size.y);
            let fromCentre = pixel.xy / size * 2 - 1;
            return float4(image[uint2(pixel.xy)].rgb * exp(-strength * dot(fromCentre, fromCentre)), 1);
        }
    }
}

use vignette::{cover, darken};

/// The new pass, which darkens an image towards its corners.
struct Vignette {
    pipeline: RenderPipeline<cover::Shader, darken::Shader>,
    image: Texture2d,
}

impl Vignette {
    fn new(program: &Program, format: TextureFormat) -> Result<Self, Error> {
        let ctx = Context::from_wgpu(program.device.clone(), program.queue.clone());
        let builder = RenderPipeline::builder(&ctx, cover::Shader, darken::Shader);
        let image = Texture2d::from_wgpu(&ctx, program.image.clone())?;
        Ok(Self { pipeline: builder.color(format).build()?, image })
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>, strength: f32) -> Result<(), Error> {
        let bindings = vignette::Bindings { image: &self.image, strength };
        self.pipeline.draw(pass, &bindings, (), Draw::vertices(0..3))
    }
}

/// The program as it was: it draws stripes to a texture.
struct Program {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    image: wgpu::Texture,
}

const STRIPES: &str = "
    @vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
    }
    @fragment fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
        return select(vec4f(1, 0.8, 0.4, 1), vec4f(0, 0.4, 0.6, 1), u32(pixel.x + pixel.y) / 32 % 2 == 1);
    }";

impl Program {
    fn new(device: wgpu::Device, queue: wgpu::Queue, [width, height]: [u32; 2]) -> Self {
        let image = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("stripes"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            #[cfg(not(feature = "wgpu-30"))]
            texture_binding_view_dimension: None,
        });
        let source = wgpu::ShaderSource::Wgsl(STRIPES.into());
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("stripes"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("cover"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("paint"),
                compilation_options: Default::default(),
                targets: &[Some(image.format().into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { device, queue, pipeline, image }
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = begin_pass(encoder, &self.image.create_view(&Default::default()));
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, 0..1);
    }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations::default();
    let color =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}

/// The program and its new pass.
struct Extended(Program, Vignette);

impl Scene for Extended {
    fn new(ctx: &Context, size: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let program = Program::new(ctx.device().clone(), ctx.queue().clone(), size);
        let vignette = Vignette::new(&program, format)?;
        Ok(Self(program, vignette))
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        let Self(program, vignette) = self;
        let mut encoder = program.device.create_command_encoder(&Default::default());
        program.record(&mut encoder);
        vignette.record(&mut begin_pass(&mut encoder, target.raw_view()), 1.5 + seconds.sin())?;
        program.queue.submit([encoder.finish()]);
        Ok(())
    }
}

fn main() -> Result {
    show::<Extended>("A pass added to a wgpu program")
}

#[test]
fn darkens_the_stripes_towards_the_corners() -> Result {
    let picture = inslang_examples::Picture::of::<Extended>([64, 48], 0.0)?;
    let (light, dark) = ([1.0, 0.8, 0.4], [0.0, 0.4, 0.6]);
    for (pixel, stripe) in [([0, 0], light), ([32, 24], dark), ([60, 20], light), ([63, 47], dark)]
    {
        let share = (-1.5 * picture.centre_of(pixel).length_squared()).exp();
        picture.assert_shows(pixel, stripe.map(|channel| channel * share));
    }
    Ok(())
}
