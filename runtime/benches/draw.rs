//! The time for recording and submitting a frame of draws, beside hand-written wgpu.
//!
//! ```sh
//! cargo bench -p inslang --bench draw
//! cargo bench -p inslang --bench draw --profile dev
//! ```

use std::time::{Duration, Instant};

use inslang::wgpu::{self, Color, TextureFormat};
use inslang::{Context, Draw, DrawRecorder, Error, RenderPipeline, Texture2d, UniformArray};

inslang::shader! {
    /// Its triangles cover no pixel, so that the device is soon idle again.
    mod flat {
        ConstantBuffer<float4> tint;

        [shader("vertex")] float4 place() : SV_Position { return 0; }
        [shader("fragment")] float4 shade() : SV_Target { return tint; }

        [shader("vertex")] float4 shift(uniform float4x4 model) : SV_Position { return model[3]; }
        [shader("fragment")] float4 paint(uniform float4 color) : SV_Target { return color; }
    }
}

/// `place` and `shade`, and `shift` and `paint` with all their values in one range of immediates.
const BY_HAND: &str = "
    @group(0) @binding(0) var<uniform> tint: vec4f;
    @vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn shade() -> @location(0) vec4f { return tint; }

    struct Values { model: mat4x4f, color: vec4f }
    var<immediate> values: Values;
    @vertex fn shift() -> @builtin(position) vec4f { return transpose(values.model)[3]; }
    @fragment fn paint() -> @location(0) vec4f { return values.color; }
";

const DRAWS: usize = 10_000;
/// The time for each comparison. A software driver takes far longer to run a frame than we to record it.
const DURATION: Duration = Duration::from_secs(15);
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

fn main() -> Result<(), Error> {
    let ctx = &Context::new()?;
    println!("{ctx:?}\n\n| {DRAWS} draws | inslang | wgpu by hand | Ratio |\n|---|---|---|---|");
    with_buffers(ctx)?;
    with_values(ctx)
}

fn with_buffers(ctx: &Context) -> Result<(), Error> {
    let builder = RenderPipeline::builder(ctx, flat::place::Shader, flat::shade::Shader);
    let pipeline = builder.color(FORMAT).build()?;
    let tints = UniformArray::new(ctx, &vec![[1.0; 4]; DRAWS])?;
    let ours = |pass: &mut DrawRecorder| {
        for tint in &tints {
            pipeline.draw(pass, &((), flat::shade::Bindings { tint }), (), Draw::vertices(0..3))?;
        }
        Ok(())
    };
    let group = |layout: &wgpu::BindGroupLayout, buffer: &wgpu::Buffer, offset| {
        let binding = wgpu::BufferBinding { buffer, offset, size: wgpu::BufferSize::new(16) };
        let resource = wgpu::BindingResource::Buffer(binding);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
        ctx.device().create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    };

    let (fixed, stride) = (uniform_layout(ctx, false), tints.stride());
    let raw = raw_pipeline(ctx, ["place", "shade"], &[Some(&fixed)], 0);
    let with_groups = |groups: Vec<wgpu::BindGroup>| {
        let raw = &raw;
        move |pass: &mut wgpu::RenderPass| {
            pass.set_pipeline(raw);
            for group in &groups {
                pass.set_bind_group(0, group, &[]);
                pass.draw(0..3, 0..1);
            }
        }
    };
    let groups = (0..DRAWS as u64).map(|index| group(&fixed, tints.raw(), index * stride));
    compare(ctx, "A slice each; by hand, a group each", ours, with_groups(groups.collect()))?;

    let dynamic = uniform_layout(ctx, true);
    let shared = group(&dynamic, tints.raw(), 0);
    let moving = raw_pipeline(ctx, ["place", "shade"], &[Some(&dynamic)], 0);
    compare(ctx, "A `UniformArray`; by hand, dynamic offsets", ours, |pass| {
        pass.set_pipeline(&moving);
        for index in 0..DRAWS as u32 {
            pass.set_bind_group(0, &shared, &[index * stride as u32]);
            pass.draw(0..3, 0..1);
        }
    })?;

    let own = (0..DRAWS).map(|_| ctx.uniform(&[1.0; 4])).collect::<Result<Vec<_>, _>>()?;
    let groups = Vec::from_iter(own.iter().map(|tint| group(&fixed, tint.raw(), 0)));
    let ours = |pass: &mut DrawRecorder| {
        for tint in &own {
            pipeline.draw(pass, &((), flat::shade::Bindings { tint }), (), Draw::vertices(0..3))?;
        }
        Ok(())
    };
    compare(ctx, "A buffer each; by hand, a group each", ours, with_groups(groups.clone()))?;

    let prepared = own.iter().map(|tint| pipeline.prepare(&((), flat::shade::Bindings { tint })));
    let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
    let ours = |pass: &mut DrawRecorder| {
        for bindings in &prepared {
            pipeline.draw(pass, bindings, (), Draw::vertices(0..3))?;
        }
        Ok(())
    };
    compare(ctx, "A buffer each, prepared; by hand, a group each", ours, with_groups(groups))
}

fn with_values(ctx: &Context) -> Result<(), Error> {
    let builder = RenderPipeline::builder(ctx, flat::shift::Shader, flat::paint::Shader);
    let pipeline = builder.color(FORMAT).build()?;
    let raw = raw_pipeline(ctx, ["shift", "paint"], &[], 80);
    let objects = (0..DRAWS).map(|index| [[index as f32, 0.0, 0.0, 0.0]; 5]);
    let objects = Vec::from_iter(objects);
    let typed = objects.iter().map(|&[a, b, c, d, color]| ([a, b, c, d].into(), color));
    let typed = Vec::from_iter(typed);
    let ours = |pass: &mut DrawRecorder| {
        for &(model, color) in &typed {
            let bindings = (flat::shift::Bindings { model }, flat::paint::Bindings { color });
            pipeline.draw(pass, &bindings, (), Draw::vertices(0..3))?;
        }
        Ok(())
    };
    compare(ctx, "`uniform` parameters in both stages; by hand, immediates", ours, |pass| {
        pass.set_pipeline(&raw);
        for values in &objects {
            pass.set_immediates(0, inslang::bytemuck::bytes_of(values));
            pass.draw(0..3, 0..1);
        }
    })
}

fn uniform_layout(ctx: &Context, has_dynamic_offset: bool) -> wgpu::BindGroupLayout {
    let (ty, min_binding_size) = (wgpu::BufferBindingType::Uniform, wgpu::BufferSize::new(16));
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size },
        count: None,
    };
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] };
    ctx.device().create_bind_group_layout(&descriptor)
}

fn raw_pipeline(
    ctx: &Context,
    [vertex, fragment]: [&str; 2],
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    immediate_size: u32,
) -> wgpu::RenderPipeline {
    let (device, source) = (ctx.device(), wgpu::ShaderSource::Wgsl(BY_HAND.into()));
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Makes the two frames in turns on an idle device, and prints the least time of each.
fn compare(
    ctx: &Context,
    name: &str,
    ours: impl Fn(&mut DrawRecorder) -> Result<(), Error>,
    by_hand: impl Fn(&mut wgpu::RenderPass),
) -> Result<(), Error> {
    let target = Texture2d::builder(ctx, [1, 1], FORMAT).zeroed()?;
    let mut least = [Duration::MAX; 2];
    let end = Instant::now() + DURATION;
    for turn in (0..2).cycle().take_while(|&turn| turn == 1 || Instant::now() < end) {
        let start = Instant::now();
        if turn == 0 {
            let mut batch = ctx.batch();
            ours(&mut batch.render_pass(&[target.cleared(Color::BLACK)], None))?;
            batch.submit()?;
        } else {
            let mut encoder = ctx.device().create_command_encoder(&Default::default());
            by_hand(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target.cleared(Color::BLACK))],
                ..Default::default()
            }));
            ctx.queue().submit([encoder.finish()]);
        }
        least[turn] = least[turn].min(start.elapsed());
        ctx.wait()?;
    }
    let [ours, by_hand] = least;
    println!("| {name} | {ours:.2?} | {by_hand:.2?} | {:.2} |", ours.div_duration_f64(by_hand));
    Ok(())
}
