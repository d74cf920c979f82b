//! A pool in Bevy. A Slang kernel makes waves around Bevy's buoys, and a Slang material shows them.

pub mod shaders;

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::render::storage::ShaderBuffer;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy::shader::ShaderRef;
use inslang_bevy::{ConstantBuffer, Gpu, InslangPlugin, shader_ref};
use shaders::{grid, water, waves};

/// The whole example.
pub struct PoolPlugin;

impl Plugin for PoolPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((InslangPlugin, MaterialPlugin::<Water>::default()))
            .add_systems(Startup, (spawn_pool, spawn_scenery))
            .add_systems(Update, drift);
        app.sub_app_mut(RenderApp)
            .add_systems(ExtractSchedule, extract_waves)
            .add_systems(Render, make_waves.in_set(RenderSystems::PrepareResources));
    }
}

/// The material, whose numbers are those of the shader's `[[vk::binding]]`s.
#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub struct Water {
    /// The colours and the sun.
    #[uniform(0)]
    pub look: ConstantBuffer<water::Look>,
    #[storage(1, read_only)]
    heights: Handle<ShaderBuffer>,
}

impl Material for Water {
    fn fragment_shader() -> ShaderRef {
        shader_ref(water::shade::Shader)
    }
}

/// Something that makes waves.
#[derive(Component)]
pub struct Buoy {
    /// The distance between two crests, in metres.
    pub wavelength: f32,
}

/// The buffer that the kernel writes and the material reads. It never leaves the GPU.
#[derive(Resource)]
struct Heights(Handle<ShaderBuffer>);

/// What the render world needs to know of one frame.
#[derive(Resource)]
struct Waves {
    heights: Handle<ShaderBuffer>,
    sources: Vec<waves::Source>,
    seconds: f32,
}

fn extract_waves(
    mut commands: Commands,
    heights: Extract<Res<Heights>>,
    buoys: Extract<Query<(&Buoy, &GlobalTransform)>>,
    time: Extract<Res<Time>>,
) {
    let sources = buoys
        .iter()
        .map(|(buoy, transform)| waves::Source::new(transform.translation().xz(), buoy.wavelength));
    commands.insert_resource(Waves {
        heights: heights.0.clone(),
        sources: sources.collect(),
        seconds: time.elapsed_secs_wrapped(),
    });
}

/// The dispatch is submitted at once, and so runs before the frame that Bevy is about to record.
fn make_waves(gpu: Gpu, frame: Res<Waves>) -> Result {
    let Some(heights) = &gpu.buffer(&frame.heights) else { return Ok(()) };
    // wgpu cannot bind an empty buffer.
    if frame.sources.is_empty() {
        return Ok(heights.clear()?);
    }
    let sources = &gpu.context().buffer(&frame.sources)?;
    let bindings = waves::Bindings { sources, heights, seconds: frame.seconds };
    let threads = [grid::CELLS, grid::CELLS, 1];
    Ok(waves::ripple::pipeline(gpu.context())?.dispatch_threads(&bindings, threads)?)
}

fn spawn_pool(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut materials: ResMut<Assets<Water>>,
) {
    let cells = vec![0.0f32; grid::CELLS.pow(2) as usize];
    let heights = buffers.add(ShaderBuffer::new(cells, RenderAssetUsages::RENDER_WORLD));
    commands.insert_resource(Heights(heights.clone()));
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::default().mesh().size(grid::WIDTH, grid::WIDTH))),
        MeshMaterial3d(materials.add(Water { look: default(), heights })),
    ));
}

/// Spawns all that is Bevy's own: the buoys, the rim, the light and the camera.
fn spawn_scenery(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (place, wavelength, colour) in [
        (vec3(-1.0, 0.0, 0.4), 0.45, Color::srgb(0.9, 0.2, 0.1)),
        (vec3(0.9, 0.0, -0.6), 0.3, Color::srgb(1.0, 0.8, 0.1)),
    ] {
        commands.spawn((
            Buoy { wavelength },
            Mesh3d(meshes.add(Sphere::new(0.16))),
            MeshMaterial3d(materials.add(colour)),
            Transform::from_translation(place),
        ));
    }
    commands.spawn((
        Mesh3d(meshes.add(Cuboid::new(grid::WIDTH + 0.4, 0.3, grid::WIDTH + 0.4))),
        MeshMaterial3d(materials.add(Color::srgb(0.8, 0.75, 0.65))),
        Transform::from_xyz(0.0, -0.16, 0.0),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 2500.0, ..default() },
        Transform::from_xyz(-1.0, 2.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Camera3d::default(),
        // Bevy's default needs the feature `tonemapping_luts`.
        Tonemapping::Linear,
        Transform::from_xyz(1.5, 3.8, 5.0).looking_at(vec3(0.0, -0.5, 0.0), Vec3::Y),
    ));
}

fn drift(time: Res<Time>, mut buoys: Query<&mut Transform, With<Buoy>>) {
    for mut transform in &mut buoys {
        transform.rotate_around(Vec3::ZERO, Quat::from_rotation_y(0.2 * time.delta_secs()));
    }
}
