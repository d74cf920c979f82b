//! A path tracer on a ray-tracing pipeline. The floor is made of triangles, the spheres have an
//! intersection shader, and each material is a shader record.

use ash::vk;
use inslang::vulkan::{Pipeline, pipeline};
use vulkan_host::{Descriptor, Gpu, Group, Image, Instance, Layout, Result};

inslang::shader! {
    #[target(vulkan)]
    mod tracer {
        [SpecializationConstant] const int SAMPLES = 4;

        RaytracingAccelerationStructure scene;
        [format("rgba8")] RWTexture2D<float4> picture;

        struct Material { float3 color; float roughness; }
        [[vk::shader_record]] ConstantBuffer<Material> material;

        /// A path so far, and where it goes on.
        struct Path {
            float3 origin;
            float3 direction;
            float3 weight;
            uint seed;
            bool hasEscaped;
        }

        struct Surface { float3 normal; }

        float random(inout uint seed) {
            seed = seed * 747796405u + 2891336453u;
            let word = (seed >> (seed >> 28) + 4 ^ seed) * 277803737u;
            return (word >> 22 ^ word) / 4294967296.0;
        }

        void bounce(inout Path path, float3 normal) {
            let z = 2 * random(path.seed) - 1;
            let angle = 6.2831853 * random(path.seed);
            let scattered = normalize(normal + 0.999 * float3(sqrt(1 - z * z) * float2(cos(angle), sin(angle)), z));
            path.origin = WorldRayOrigin() + RayTCurrent() * WorldRayDirection();
            path.direction = normalize(lerp(reflect(WorldRayDirection(), normal), scattered, material.roughness));
            path.weight *= material.color;
        }

        [shader("raygeneration")]
        void generate() {
            let pixel = DispatchRaysIndex().xy;
            let size = float2(DispatchRaysDimensions().xy);
            float3 sum = 0;
            Path path = { 0, 0, 0, pixel.x * 1973 + pixel.y * 9277, false };
            for (int sample = 0; sample < SAMPLES; sample++) {
                let at = (pixel + float2(random(path.seed), random(path.seed)) - size / 2) / size.y;
                path = { float3(0, 1, -6), normalize(float3(at.x, -at.y, 1.2)), 1, path.seed, false };
                for (int depth = 0; depth < 6 && !path.hasEscaped; depth++)
                    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, RayDesc(path.origin, 0.001, path.direction, 100), path);
                sum += path.hasEscaped ? path.weight : 0;
            }
            picture[pixel] = float4(sqrt(sum / SAMPLES), 1);
        }

        [shader("miss")]
        void sky(inout Path path, uniform float3 light) {
            path.weight *= light;
            path.hasEscaped = true;
        }

        [shader("closesthit")]
        void ground(inout Path path, BuiltInTriangleIntersectionAttributes attributes) {
            bounce(path, float3(0, 1, 0));
        }

        /// A sphere of radius 1 around the origin of its instance.
        [shader("intersection")]
        void sphere() {
            let origin = ObjectRayOrigin();
            let direction = ObjectRayDirection();
            let along = dot(origin, direction);
            let square = along * along - dot(origin, origin) + 1;
            if (square > 0) {
                let t = -along - sqrt(square);
                ReportHit(t, 0, Surface(origin + t * direction));
            }
        }

        [shader("closesthit")]
        void ball(inout Path path, Surface surface) { bounce(path, surface.normal); }
    }
}

// The build fails here if a shader takes a payload or attributes that no other gives.
const PIPELINE: Pipeline =
    pipeline![tracer::generate, tracer::sky, tracer::ground, tracer::sphere, tracer::ball];
const SIZE: [u32; 2] = [192, 120];
const SKY: [f32; 3] = [0.64, 0.81, 1.0];

fn main() -> Result {
    vulkan_host::save_if_asked(SIZE, &run(64)?)
}

/// Traces so many paths for each pixel, and checks the pixels whose colour is known.
pub fn run(samples: i32) -> Result<Vec<[u8; 4]>> {
    let gpu = Gpu::new(PIPELINE.features())?;
    let mut layout = Layout::new(&gpu, PIPELINE)?;
    layout.specialization = tracer::Constants { samples }.specialization();

    let ground =
        gpu.triangles(&[[[-60.0, 0.0, -20.0], [60.0, 0.0, -20.0], [0.0, 0.0, 40.0]]], true)?;
    let sphere = gpu.boxes(&[[[-1.0; 3], [1.0; 3]]])?;
    let placed = [(ground, [0.0; 3]), (sphere, [-1.3, 1.0, 0.0]), (sphere, [1.3, 1.0, 0.0])];
    let instances = (0..).zip(placed).map(|(hit_group, (shape, offset))| Instance {
        shape,
        offset,
        custom_data: 0,
        mask: 0xff,
        hit_group,
    });
    let scene = gpu.scene(&Vec::from_iter(instances))?;
    layout.bind(&tracer::bindings::SCENE, 0, Descriptor::Scene(scene.raw));

    let info = Image::flat(SIZE, vk::Format::R8G8B8A8_UNORM, vk::ImageUsageFlags::STORAGE);
    let picture = gpu.image(info, vk::ImageViewType::TYPE_2D)?;
    layout.bind(
        &tracer::bindings::PICTURE,
        0,
        Descriptor::Image(picture.view, vk::Sampler::null()),
    );

    let (gold, red) = ([1.0, 0.64, 0.25], [0.8, 0.0, 0.0]);
    let ball = [&tracer::ball::ENTRY_POINT, &tracer::sphere::ENTRY_POINT];
    let groups = [
        Group::new(&[&tracer::generate::ENTRY_POINT], ()),
        Group::new(&[&tracer::sky::ENTRY_POINT], tracer::sky::ShaderRecord::new(SKY)),
        Group::new(&[&tracer::ground::ENTRY_POINT], tracer::Material::new([0.6; 3], 1.0)),
        Group::new(&ball, tracer::Material::new(gold, 0.0)),
        Group::new(&ball, tracer::Material::new(red, 1.0)),
    ];
    // SAFETY: each instance has its hit group, and only ray generation traces.
    unsafe { layout.trace(&groups, 1, [SIZE[0], SIZE[1], 1]) }?;

    let pixels: Vec<[u8; 4]> = gpu.read(&picture, vk::ImageAspectFlags::COLOR)?;
    let at = |x: usize, y: usize| pixels[y * SIZE[0] as usize + x];
    let shows = |pixel: [u8; 4], filter: [f32; 3]| {
        (0..3).all(|i| (255.0 * (SKY[i] * filter[i]).sqrt() - f32::from(pixel[i])).abs() <= 1.0)
    };
    assert!(shows(at(96, 5), [1.0; 3]), "the sky");
    assert!(shows(at(62, 45), gold), "the sky in the golden mirror");
    assert!(matches!(at(127, 50), [100..=255, 0, 0, 255]), "the red sphere");
    let green = |x: usize, y| (0..8).map(|step| u32::from(at(x + step, y)[1])).sum::<u32>();
    assert!(green(123, 85) < green(4, 115) * 3 / 4, "the shadow under it");
    Ok(pixels)
}
