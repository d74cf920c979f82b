//! What `#[target(vulkan)]` generates.

use std::ffi::c_void;

use ash::vk;
use inslang::vulkan::descriptor::{
    AccelerationStructure, Cube, SampledImage, StorageBuffer, UniformBuffer,
};
use inslang::vulkan::{
    DevicePtr, EntryPoint, Feature, Handle, Pipeline, SetLayout, Stage, Stages, pipeline,
};
use vulkan_host::{Descriptor, Gpu, Layout, Result};

inslang::shader! {
    #[target(vulkan)]
    pub mod shapes {
        public struct Link { public float weight; public Link* next; }
    }

    #[target(vulkan, spirv_1_6, bindless_set = 2)]
    mod values {
        use super::shapes;

        [SpecializationConstant] const uint THREADS = 1;
        [SpecializationConstant] const bool NEGATES = false;
        [SpecializationConstant] const double SCALE = 1;

        struct Light { float a; float3 color; }
        struct GlobalUniforms { float bias; }
        struct Everything {
            void* anything;
            Light* packed;
            LayoutPtr<Light, Std430DataLayout> padded;
            Optional<float3**> twice;
            ConstantBuffer<GlobalUniforms>.Handle constants;
            RWStructuredBuffer<float>.Handle output;
            TextureCube.Handle sky;
            RaytracingAccelerationStructure.Handle scene;
        }

        uniform uint count;
        uniform Link* first;

        [HostCallable] float twice(float x) { return 2 * x; }

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void gather(uint id : SV_DispatchThreadID, uniform Everything* all) {
            let sums = float[](all.packed[1].color.y, all.padded[1].color.y, (*all.twice.value)[1].z,
                first.next.weight + count, twice(all.constants.bias));
            all.output[id] = float(SCALE) * (NEGATES ? -sums[id] : sums[id]);
        }
    }

    #[target(vulkan)]
    #[array_len(textures = 5)]
    #[instance_buffer(Placement { offset })]
    mod drawing {
        struct Material { float gain; Sampler2D albedo; Texture2D unused; }
        ParameterBlock<Material> material;
        [[vk::binding(0)]] Texture2D textures[];
        [[vk::binding(1)]] Texture2D paired;
        [[vk::binding(1)]] SamplerState sampler;

        [shader("vertex")]
        float4 place(float2 at, float2 offset, uniform float scale, out half2 uv : UV) : SV_Position {
            uv = half2(at);
            return float4(scale * at + offset, 0, 1);
        }

        [shader("fragment")]
        float4 shade(float2 uv : UV, uniform float3 tint) : SV_Target {
            return material.albedo.Sample(uv) * textures[1].Sample(sampler, uv) * paired.Sample(sampler, uv) * tint.x;
        }
    }
}

pub fn values_reach_the_shader() -> Result {
    let pipeline = pipeline![values::gather];
    let gpu = Gpu::new(pipeline.features())?;
    let mut layout = Layout::new(&gpu, pipeline)?;
    layout.specialization =
        values::Constants { threads: 5, negates: true, scale: 10.0 }.specialization();

    let lights = [values::Light::new(0.0, [0.0; 3]), values::Light::new(0.0, [0.0, 1.0, 0.0])];
    let (constants, output) = (
        gpu.buffer(&[values::GlobalUniforms { bias: 3.0, ..Default::default() }])?,
        gpu.buffer(&[0.0f32; 5])?,
    );
    layout.bind(&values::bindings::UNIFORM_BUFFER_HEAP, 3, Descriptor::Buffer(constants.raw));
    layout.bind(&values::bindings::STORAGE_BUFFER_HEAP, 4, Descriptor::Buffer(output.raw));
    let all = values::Everything::new(
        DevicePtr::<c_void>::NULL,
        gpu.buffer(&lights.map(values::LightScalar::from))?.ptr,
        gpu.buffer(&lights)?.ptr,
        gpu.buffer(&[gpu.buffer(&[[0.0; 3], [0.0, 0.0, 2.0f32]])?.ptr])?.ptr,
        Handle::<UniformBuffer<values::GlobalUniforms>>::new(3),
        Handle::<StorageBuffer<f32>>::new(4),
        Handle::<SampledImage<Cube>>::default(),
        Handle::<AccelerationStructure>::at(0),
    );
    layout.push(&[values::gather::PushConstants::new(gpu.buffer(&[all])?.ptr)]);

    // The struct is the library's own, and points to itself.
    let last = gpu.buffer(&[shapes::Link::new(0.5, DevicePtr::NULL)])?;
    let first = gpu.buffer(&[values::Link::new(0.0, last.ptr)])?;
    let globals = gpu.buffer(&[values::LooseGlobalUniforms::new(4, first.ptr)])?;
    layout.bind(&values::bindings::GLOBAL_UNIFORMS, 0, Descriptor::Buffer(globals.raw));

    // SAFETY: all that the shader follows has been made above.
    unsafe { layout.dispatch([1; 3]) }?;
    assert_eq!(output.read(), [-10.0, -10.0, -20.0, -45.0, -60.0]);
    assert_eq!(values::twice(2.0), 4.0);
    Ok(())
}

pub fn tables_describe_the_module() -> Result {
    use vk::DescriptorType as Type;
    let describe = |set: &SetLayout| {
        Vec::from_iter(
            set.bindings.iter().map(|it| (it.binding, it.descriptor_type, it.descriptor_count)),
        )
    };
    let gather = values::gather::ENTRY_POINT;
    assert_eq!(
        (gather.stage, gather.spirv[1], gather.push_constant_size),
        (Stage::Compute, 0x0001_0600, 8)
    );
    assert!(gather.features.contains(&Feature::MutableDescriptorType));
    assert_eq!(gather.extensions(), [c"VK_EXT_mutable_descriptor_type"]);
    let sets = SetLayout::of(values::BINDINGS, 100);
    let heap = vec![(2, Type::MUTABLE_EXT, 100)];
    assert_eq!(
        Vec::from_iter(sets.iter().map(describe)),
        [vec![(0, Type::UNIFORM_BUFFER, 1)], vec![], heap]
    );

    let pipeline = pipeline![drawing::place, drawing::shade];
    let sets = pipeline.set_layouts(100);
    assert_eq!(
        describe(&sets[0]),
        [(0, Type::SAMPLED_IMAGE, 5), (1, Type::COMBINED_IMAGE_SAMPLER, 1)]
    );
    let block = [
        (0, Type::UNIFORM_BUFFER, 1),
        (1, Type::COMBINED_IMAGE_SAMPLER, 1),
        (2, Type::SAMPLED_IMAGE, 1),
    ];
    assert_eq!(describe(&sets[1]), block);
    assert_eq!(drawing::bindings::PAIRED.stages, Stages::FRAGMENT);
    let range = pipeline.push_constant_range().ok_or("no range")?;
    assert_eq!(
        (range.stage_flags, range.size),
        (vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT, 16)
    );
    let input = drawing::place::ENTRY_POINT.vertex_input();
    let buffers =
        Vec::from_iter(input.bindings.iter().map(|buffer| (buffer.stride, buffer.input_rate)));
    assert_eq!(buffers, [(8, vk::VertexInputRate::VERTEX), (8, vk::VertexInputRate::INSTANCE)]);
    assert_eq!(
        (input.attributes[1].binding, input.attributes[1].format),
        (1, vk::Format::R32G32_SFLOAT)
    );
    Ok(())
}

inslang::shader! {
    #[target(vulkan)]
    mod misfits {
        [shader("vertex")]
        float4 place(out float2 uv : UV, out float3 tint : COLOR) : SV_Position { uv = 0; tint = 0; return 0; }
        [shader("fragment")]
        float4 swapped(float2 tint : COLOR) : SV_Target { return tint.x; }
        [shader("fragment")]
        float4 wider(float4 uv : UV) : SV_Target { return uv; }

        struct Hit { float3 color; uint depth; }
        struct Shadow { bool isLit; }
        RaytracingAccelerationStructure scene;

        [shader("raygeneration")]
        void generate() { Hit hit = {}; TraceRay(scene, 0, 1, 0, 0, 0, {}, hit); }
        [shader("miss")]
        void sky(inout Shadow shadow) {}

        [shader("callable")]
        void paint(inout float4 given) { given = 1; }

        struct Point { float2 uv : UV; }
        struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }
        Factors factors() { return {}; }

        [shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("factors")]
        Point divide(InputPatch<Point, 3> patch) { return patch[0]; }
        [shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("point")]
        [outputcontrolpoints(3)] [patchconstantfunc("factors")]
        Point scatter(InputPatch<Point, 3> patch) { return patch[0]; }
        [shader("domain")] [domain("tri")]
        Point three(OutputPatch<Point, 3> patch) { return patch[2]; }
        [shader("domain")] [domain("tri")]
        Point four(OutputPatch<Point, 4> patch) { return patch[3]; }
        [shader("domain")] [domain("quad")]
        Point square(OutputPatch<Point, 3> patch) { return patch[2]; }
        [shader("geometry")] [maxvertexcount(1)]
        void ends(line Point given[2], inout PointStream<Point> stream) { stream.Append(given[1]); }
        [shader("geometry")] [maxvertexcount(1)]
        void dots(point Point given[1], inout PointStream<Point> stream) { stream.Append(given[0]); }
    }
}

/// `pipeline!` makes the same call during the build.
pub fn pipelines_are_checked() -> Result {
    use misfits::*;
    let _ = pipeline![place, scatter, three, dots];
    let refusals: [(&'static [&EntryPoint], &str); 11] = [
        (
            &[&place::ENTRY_POINT, &divide::ENTRY_POINT, &square::ENTRY_POINT],
            r#"`divide` has the domain "tri", but `square` has the domain "quad""#,
        ),
        (
            &[&place::ENTRY_POINT, &divide::ENTRY_POINT, &four::ENTRY_POINT],
            "`four` takes more control points",
        ),
        (
            &[&place::ENTRY_POINT, &divide::ENTRY_POINT, &three::ENTRY_POINT, &ends::ENTRY_POINT],
            "`ends` must take a `triangle`",
        ),
        (
            &[&place::ENTRY_POINT, &scatter::ENTRY_POINT, &three::ENTRY_POINT, &ends::ENTRY_POINT],
            "`ends` must take a `point`",
        ),
        (&[&place::ENTRY_POINT, &swapped::ENTRY_POINT], "that semantic at another location"),
        (&[&place::ENTRY_POINT, &wider::ENTRY_POINT], "another type at its location"),
        (&[&wider::ENTRY_POINT], "`wider` needs a vertex shader"),
        (&[&place::ENTRY_POINT, &place::ENTRY_POINT], "not the only vertex shader"),
        (&[&place::ENTRY_POINT, &sky::ENTRY_POINT], "no pipeline has the stages of both"),
        (
            &[&generate::ENTRY_POINT, &sky::ENTRY_POINT],
            "`Shadow` (1 bool), which no `TraceRay` gives",
        ),
        (&[&generate::ENTRY_POINT, &paint::ENTRY_POINT], "which no `CallShader` gives"),
    ];
    for (entry_points, reason) in refusals {
        let panic = std::panic::catch_unwind(|| Pipeline::new(entry_points)).expect_err(reason);
        let message = panic.downcast_ref::<String>().ok_or("the panic has no message")?;
        assert!(message.contains(reason), "{message}");
    }
    Ok(())
}
