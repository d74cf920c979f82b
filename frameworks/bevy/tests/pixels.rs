//! Runs the example without a window, and checks what Bevy draws.

#[path = "../../picture.rs"]
mod picture;

use std::f32::consts::TAU;
use std::sync::mpsc;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{AsBindGroup, PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::shader::ShaderRef;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_example::shaders::water::Look;
use bevy_example::{Buoy, PoolPlugin, Water};
use inslang_bevy::{ConstantBuffer, shader_ref};
use picture::Picture;

const SIZE: [u32; 2] = [640, 400];

/// The running example, whose clock stands still unless a test moves it.
struct Example {
    app: App,
    target: Handle<Image>,
}

impl Example {
    fn start(more: impl FnOnce(&mut App)) -> Self {
        let exit_condition = ExitCondition::DontExit;
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, PoolPlugin));
        more(&mut app);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.finish();
        app.cleanup();
        app.update();

        let world = app.world_mut();
        let image =
            Image::new_target_texture(SIZE[0], SIZE[1], TextureFormat::Rgba8UnormSrgb, None);
        let target = world.add_asset(image);
        let camera = world.query_filtered::<Entity, With<Camera>>().single(world).unwrap();
        world.entity_mut(camera).insert(RenderTarget::from(target.clone()));
        Self { app, target }
    }

    fn frame(&mut self) {
        self.app.update();
        assert_eq!(self.app.should_exit(), None, "Bevy has met an error");
        let device = self.app.world().resource::<RenderDevice>();
        device.poll(PollType::wait_indefinitely()).unwrap();
    }

    fn wait(&mut self, time: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(time));
        self.frame();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    fn picture(&mut self) -> Picture {
        // A change takes Bevy a few frames to prepare.
        (0..5).for_each(|_| self.frame());
        let (sender, receiver) = mpsc::channel();
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(
            move |captured: On<ScreenshotCaptured>| sender.send(captured.image.clone()).unwrap(),
        );
        for _ in 0..100 {
            self.frame();
            if let Ok(image) = receiver.try_recv() {
                return Picture { size: SIZE, rgba: image.data.unwrap() };
            }
        }
        panic!("Bevy has taken no screenshot")
    }

    fn set_look(&mut self, look: Look) {
        for (_, water) in self.app.world_mut().resource_mut::<Assets<Water>>().iter_mut() {
            *water.look = look;
        }
    }

    fn camera(&mut self) -> (Camera, GlobalTransform) {
        let world = self.app.world_mut();
        let (camera, pose) = world.query::<(&Camera, &GlobalTransform)>().single(world).unwrap();
        (camera.clone(), *pose)
    }

    fn pixel_of(&mut self, place: Vec3) -> [f32; 2] {
        let (camera, pose) = self.camera();
        camera.world_to_viewport(&pose, place).unwrap().into()
    }

    /// Compares a row of pixels, which passes in front of the buoys, with the waves' formula.
    fn assert_waves(&mut self, look: Look) {
        let (picture, (camera, pose)) = (self.picture(), self.camera());
        let world = self.app.world_mut();
        let seconds = world.resource::<Time>().elapsed_secs();
        let mut buoys = world.query::<(&Buoy, &Transform)>();
        for x in 240..400 {
            let pixel = vec2(x as f32, 225.0) + 0.5;
            let ray = camera.viewport_to_world(&pose, pixel).unwrap();
            let place = ray.get_point(-ray.origin.y / ray.direction.y);
            let rings = buoys.iter(world).map(|(buoy, transform)| {
                let away = place.distance(transform.translation);
                (TAU * (away / buoy.wavelength - seconds)).sin() / (2.0 + 2.0 * away)
            });
            let level = 0.5 + 0.5 * rings.sum::<f32>();
            let colour = Vec3::from(look.trough).lerp(look.crest.into(), level);
            picture.assert_shows(pixel.into(), srgb(colour));
        }
    }
}

fn srgb(linear: Vec3) -> [f32; 3] {
    Srgba::from(LinearRgba::from_vec3(linear)).to_f32_array_no_alpha()
}

#[test]
fn the_material_shows_what_the_kernel_makes() {
    let mut example = Example::start(|_| {});
    example.picture().save("bevy.png");

    let look = Look { trough: [0.9, 0.0, 0.1], glint: 0.0, ..default() };
    example.set_look(look);
    example.assert_waves(look);
    example.wait(Duration::from_millis(200));
    example.assert_waves(look);

    // With no buoy the water is a mirror, and shows the sun where it faces the camera.
    let world = example.app.world_mut();
    for buoy in Vec::from_iter(world.query_filtered::<Entity, With<Buoy>>().iter(world)) {
        world.despawn(buoy);
    }
    example.assert_waves(look);
    let to_sun = example.camera().1.translation() * vec3(-1.0, 1.0, -1.0);
    example.set_look(Look::new(Vec3::ZERO, Vec3::ZERO, to_sun, 0.5));
    let picture = example.picture();
    picture.assert_shows(example.pixel_of(Vec3::ZERO), srgb(Vec3::splat(0.5)));
    picture.assert_shows(example.pixel_of(vec3(1.8, 0.0, 1.8)), [0.0; 3]);
}

inslang::shader! {
    #[target(wgsl)]
    mod decal {
        use inslang_bevy::mesh_pipeline;

        struct Placement { float4x4 worldFromMesh; }
        [[vk::binding(0, MATERIAL)]] ConstantBuffer<Placement> placement;
        [[vk::binding(1, MATERIAL)]] Texture2D image;
        [[vk::binding(2, MATERIAL)]] SamplerState imageSampler;

        struct Corner { float4 clip : SV_Position; float2 uv; }

        [shader("vertex")]
        Corner place([[vk::location(0)]] float3 position, [[vk::location(2)]] float2 uv) {
            return { mul(view.clipFromWorld, mul(placement.worldFromMesh, float4(position, 1))), uv };
        }

        [shader("fragment")]
        float4 shade(Corner corner) : SV_Target { return image.Sample(imageSampler, corner.uv); }
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Decal {
    #[uniform(0)]
    placement: ConstantBuffer<decal::Placement>,
    #[texture(1)]
    #[sampler(2)]
    image: Handle<Image>,
}

impl Material for Decal {
    fn vertex_shader() -> ShaderRef {
        shader_ref(decal::place::Shader)
    }

    fn fragment_shader() -> ShaderRef {
        shader_ref(decal::shade::Shader)
    }
}

#[test]
fn a_second_material_has_a_vertex_shader_a_matrix_and_a_texture() {
    let mut example = Example::start(|app| _ = app.add_plugins(MaterialPlugin::<Decal>::default()));
    let (world, place) = (example.app.world_mut(), vec3(2.0, 1.0, 0.0));
    let image = world.add_asset(Image { data: Some(vec![0, 255, 0, 255]), ..default() });
    let placement = ConstantBuffer(decal::Placement::new(Mat4::from_translation(place)));
    let material = MeshMaterial3d(world.add_asset::<Decal>(Decal { placement, image }));
    let mesh = Mesh3d(world.add_asset(Rectangle::new(0.2, 0.2)));
    world.spawn((mesh, material));
    example.picture().assert_shows(example.pixel_of(place), [0.0, 1.0, 0.0]);
}
