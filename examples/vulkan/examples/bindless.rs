//! A scene with no vertex buffers and no bindings of its own. One push constant points to it; its
//! objects point to their meshes and materials; and the materials hold handles of textures.

use ash::vk;
use inslang::vulkan::{DevicePtr, Handle, Pipeline, pipeline};
use vulkan_host::{Descriptor, Draw, Gpu, Image, Layout, Result};

inslang::shader! {
    #[target(vulkan)]
    mod scene {
        struct Vertex { float2 position; float2 uv; }
        struct Material { Texture2D.Handle texture; float3 tint; }

        /// An object lies in the space of its parent, if it has one.
        struct Object {
            float2 offset;
            float scale;
            Object* parent;
            Vertex* mesh;
            Material* material;
        }

        struct Varyings {
            float4 position : SV_Position;
            float2 uv : UV;
            nointerpolation uint object : OBJECT;
        }

        struct Scene { Object* objects; SamplerState.Handle sampler; }
        [[vk::push_constant]] Scene scene;

        [shader("vertex")]
        Varyings place(uint id : SV_VertexID, uint instance : SV_InstanceID) {
            Object* object = scene.objects + instance;
            Vertex vertex = object->mesh[id];
            for (; object != nullptr; object = object->parent)
                vertex.position = vertex.position * object->scale + object->offset;
            return { float4(vertex.position, 0.5 - 0.01 * instance, 1), vertex.uv, instance };
        }

        [shader("fragment")]
        float4 shade(Varyings input) : SV_Target {
            Material* material = scene.objects[input.object].material;
            Texture2D texture = nonuniform(material->texture);
            return texture.Sample(scene.sampler, input.uv) * float4(material->tint, 1);
        }
    }
}

const PIPELINE: Pipeline = pipeline![scene::place, scene::shade];
const SIZE: [u32; 2] = [256, 256];
const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

fn main() -> Result {
    vulkan_host::save_if_asked(SIZE, &run()?)
}

/// Draws the scene, and checks its pixels.
pub fn run() -> Result<Vec<[u8; 4]>> {
    let gpu = Gpu::new(PIPELINE.features())?;
    let mut layout = Layout::new(&gpu, PIPELINE)?;
    let image = |size, format, usage| {
        gpu.image(Image::flat(size, format, usage), vk::ImageViewType::TYPE_2D)
    };

    // Each texture goes into the heap, and its index there is its handle.
    let (white, grey) = ([255u8; 4], [100, 100, 100, 255]);
    let mut textures = Vec::new();
    for (index, texels) in (0..).zip([[white, grey, grey, white], [grey, grey, white, white]]) {
        let texture = image([2, 2], FORMAT, vk::ImageUsageFlags::SAMPLED)?;
        gpu.fill(&texture, &texels)?;
        let descriptor = Descriptor::Image(texture.view, vk::Sampler::null());
        layout.bind(&scene::bindings::SAMPLED_IMAGE_HEAP, index, descriptor);
        textures.push(Handle::new(index));
    }
    let sampler = Descriptor::Image(vk::ImageView::null(), gpu.sampler(vk::Filter::NEAREST, None)?);
    layout.bind(&scene::bindings::SAMPLER_HEAP, 0, sampler);

    let mesh = |corners: [[f32; 2]; 4]| {
        let vertex = |[x, y]: [f32; 2]| scene::Vertex::new([x, y], [0.5 + 0.5 * x, 0.5 - 0.5 * y]);
        gpu.buffer(&[0, 1, 2, 0, 2, 3].map(|index| vertex(corners[index]))).map(|buffer| buffer.ptr)
    };
    let square = mesh([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])?;
    let diamond = mesh([[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]])?;
    let materials = gpu.buffer(&[
        scene::Material::new(textures[0], [0.2, 0.4, 1.0]),
        scene::Material::new(textures[1], [1.0, 0.8, 0.0]),
        scene::Material::new(textures[0], [1.0, 0.0, 0.2]),
    ])?;

    // The objects point into their own buffer, so it is made before they are.
    let objects = gpu.buffer(&[scene::Object::default(); 3])?;
    let (first, material) = (objects.ptr, materials.ptr);
    objects.write(&[
        scene::Object::new([0.0, 0.0], 0.8, DevicePtr::NULL, square, material),
        scene::Object::new([0.5, 0.5], 0.5, first, diamond, material.offset(1)),
        scene::Object::new([-2.0, -2.0], 0.5, first.offset(1), square, material.offset(2)),
    ]);
    layout.push(&[scene::Scene::new(first, Handle::new(0))]);

    let target = image(SIZE, FORMAT, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
    let depth = image(SIZE, vk::Format::D32_SFLOAT, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?;
    // SAFETY: every pointer and handle comes from what has been made above.
    unsafe { layout.draw(&Draw { instances: 0..3, ..Draw::new(&[Some(target)], depth, 6) }) }?;

    let pixels: Vec<[u8; 4]> = gpu.read(&target, vk::ImageAspectFlags::COLOR)?;
    let at =
        |x: f32, y: f32| pixels[(128.0 - 128.0 * y) as usize * 256 + (128.0 + 128.0 * x) as usize];
    assert_eq!(at(0.9, 0.9), [0; 4], "outside the scene");
    assert_eq!(at(-0.5, 0.5), [51, 102, 255, 255], "a light square of the board");
    assert_eq!(at(0.75, 0.75), [20, 40, 100, 255], "a dark one, beside the diamond");
    assert_eq!(at(0.4, 0.3), [255, 204, 0, 255], "the diamond, on the board");
    assert_eq!(at(-0.5, -0.3), [255, 0, 51, 255], "the small square, placed by both");
    Ok(pixels)
}
