//! Terrain from 16 flat patches. The hull shader cuts those near the camera more finely, the domain
//! shader raises them, and the geometry shader gives each triangle its normal and its outline.

use ash::vk;
use inslang::vulkan::{Pipeline, pipeline};
use vulkan_host::{Descriptor, Draw, Gpu, Image, Layout, Result};

inslang::shader! {
    #[target(vulkan)]
    mod terrain {
        /// Into how many parts the nearest edges are cut.
        uniform float detail;
        uniform float3 sun;
        RWStructuredBuffer<Atomic<uint>> triangles;

        struct Corner { float2 ground : GROUND; }
        struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; }
        struct Raised { float3 place : PLACE; }

        struct Varyings {
            float4 position : SV_Position;
            nointerpolation float3 normal : NORMAL;
            float3 weights : WEIGHTS;
            float height : HEIGHT;
        }

        [shader("vertex")]
        Corner pass(Corner corner) { return corner; }

        /// It depends only on the edge, so two patches agree on it and leave no crack.
        float parts(Corner a, Corner b) { return a.ground.y + b.ground.y < 0 ? detail : detail / 2; }

        Factors measure(InputPatch<Corner, 4> patch) {
            let inside = parts(patch[0], patch[3]);
            return {
                { parts(patch[0], patch[2]), parts(patch[0], patch[1]), parts(patch[1], patch[3]), parts(patch[2], patch[3]) },
                { inside, inside }
            };
        }

        [shader("hull")] [domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(4)] [patchconstantfunc("measure")]
        Corner cut(InputPatch<Corner, 4> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

        [shader("domain")] [domain("quad")]
        Raised raise(Factors factors, float2 uv : SV_DomainLocation, const OutputPatch<Corner, 4> patch) {
            let at = lerp(lerp(patch[0].ground, patch[1].ground, uv.x), lerp(patch[2].ground, patch[3].ground, uv.x), uv.y);
            let peak = 0.9 * exp(-5 * dot(at, at)) + 0.1 * sin(7 * at.x) * cos(5 * at.y);
            return { float3(at.x, max(peak, 0.02), at.y) };
        }

        [shader("geometry")] [maxvertexcount(3)]
        void facet(triangle Raised corners[3], inout TriangleStream<Varyings> stream) {
            triangles[0].increment();
            let normal = normalize(cross(corners[1].place - corners[0].place, corners[2].place - corners[0].place));
            for (int i = 0; i < 3; i++) {
                let place = corners[i].place;
                let distance = 2.4 + place.z - 0.4 * place.y;
                let position = float4(1.3 * place.x, 2 * place.y + 1.1 * place.z - 0.1, distance - 1, distance);
                stream.Append({ position, normal * sign(normal.y), float3(i == 0, i == 1, i == 2), place.y });
            }
        }

        [shader("fragment")]
        float4 shade(Varyings input) : SV_Target {
            let color = input.height < 0.021 ? float3(0.2, 0.4, 0.8) : input.height < 0.6 ? float3(0.3, 0.6, 0.2) : 1;
            let steps = input.weights / fwidth(input.weights);
            let outline = min(steps.x, min(steps.y, steps.z)) < 0.5 ? 0.8 : 1;
            return float4(color * outline * (0.5 + 0.5 * saturate(dot(input.normal, sun))), 1);
        }
    }
}

// The build fails here if a stage takes what the one before it does not give.
const PIPELINE: Pipeline =
    pipeline![terrain::pass, terrain::cut, terrain::raise, terrain::facet, terrain::shade];
const SIZE: [u32; 2] = [640, 400];

fn main() -> Result {
    vulkan_host::save_if_asked(SIZE, &run()?)
}

/// Draws the terrain, and checks its triangles and its pixels.
pub fn run() -> Result<Vec<[u8; 4]>> {
    let gpu = Gpu::new(PIPELINE.features())?;
    let layout = Layout::new(&gpu, PIPELINE)?;
    let uniforms = gpu.buffer(&[terrain::GlobalUniforms::new(8.0, [-0.6, 0.8, 0.0])])?;
    layout.bind(&terrain::bindings::GLOBAL_UNIFORMS, 0, Descriptor::Buffer(uniforms.raw));
    let triangles = gpu.buffer(&[0u32])?;
    layout.bind(&terrain::bindings::TRIANGLES, 0, Descriptor::Buffer(triangles.raw));

    let corners = Vec::from_iter((0..64).map(|index| {
        let (patch, corner) = (index / 4, index % 4);
        let steps = [patch % 4 + corner % 2, patch / 4 + corner / 2];
        terrain::Corner::new(steps.map(|step| step as f32 / 2.0 - 1.0))
    }));
    let image =
        |format, usage| gpu.image(Image::flat(SIZE, format, usage), vk::ImageViewType::TYPE_2D);
    let target = image(vk::Format::R8G8B8A8_UNORM, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
    let depth = image(vk::Format::D32_SFLOAT, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?;
    let (buffers, colors) = ([gpu.buffer(&corners)?.raw], [Some(target)]);
    // SAFETY: both bindings are bound, and the shaders have no pointers.
    unsafe {
        layout.draw(&Draw { buffers: &buffers, patch_size: 4, ..Draw::new(&colors, depth, 64) })
    }?;

    // The near patches have 8 by 8 squares and the far ones 4 by 4. Four near ones share a coarse edge.
    assert_eq!(triangles.read(), [8 * 128 + 8 * 32 - 4 * 4]);
    let pixels: Vec<[u8; 4]> = gpu.read(&target, vk::ImageAspectFlags::COLOR)?;
    let at = |x: usize, y: usize| pixels[y * SIZE[0] as usize + x];
    assert_eq!(at(20, 20), [0; 4], "the sky");
    assert!(
        matches!(at(320, 70), [r @ 100..=255, g, b, 255] if r == g && g == b),
        "snow on the peak"
    );
    assert!(matches!(at(320, 220), [r, g, b, 255] if g > r && r > b), "grass below it");
    let has_water = pixels.contains(&[46, 92, 184, 255]);
    assert!(has_water, "level water, lit from above");
    Ok(pixels)
}
