//! What the renderer draws: meshes, materials and objects, which a game would load from files.

use std::array;
use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use inslang::wgpu::{AddressMode, TextureFormat};
use inslang::{Buffer, Context, Error, Sampler, Texture2d, Uniform, UniformArray};

use crate::lit::{JOINTS, Object, Permutation, Pose, Skin, Vertex, material};

/// How many plants and stones stand around the clearing.
const SCATTERED: usize = 4000;
/// How many ways of swaying the skinned objects share.
const POSES: usize = 16;

pub const GROUND: Vec3 = vec3(0.15, 0.2, 0.05);
pub const RUST: Vec3 = vec3(0.6, 0.17, 0.05);
/// The middle of the foot of a screen with round holes, and its width and height.
pub const SCREEN: (Vec3, Vec2) = (vec3(-2.2, 0.0, 0.0), vec2(2.6, 2.6));
/// The foot of a large stalk, and its height.
pub const STALK: (Vec3, f32) = (vec3(2.4, 0.0, 0.5), 3.2);

pub struct Garden {
    pub kinds: Vec<Kind>,
    poses: UniformArray<Pose>,
}

/// All objects that have one mesh and one material.
pub struct Kind {
    pub mesh: Mesh,
    pub material: material::Block,
    has_holes: bool,
    objects: UniformArray<Object>,
}

impl Kind {
    pub fn permutation(&self) -> Permutation {
        Permutation { skinned: self.mesh.skin.is_some(), cutout: self.has_holes }
    }

    /// `paint` gives the grey of each place in the texture, or `None` for a hole.
    fn new(
        ctx: &Context,
        mesh: Mesh,
        paint: impl Fn(Vec2) -> Option<f32>,
        objects: &[Object],
    ) -> Result<Self, Error> {
        let greys = grid(128).map(|(x, y)| paint((vec2(x.into(), y.into()) + 0.5) / 128.0));
        let texel = |grey: Option<f32>| {
            let level = (255.0 * grey.unwrap_or(1.0)) as u8;
            [level, level, level, if grey.is_some() { 255 } else { 0 }]
        };
        let texels = Vec::from_iter(greys.map(texel));
        let albedo = Texture2d::builder(ctx, [128, 128], TextureFormat::Rgba8Unorm);
        let members = material::Members {
            albedo: &albedo.mipmapped().data(&texels)?,
            smooth: &Sampler::linear(ctx, AddressMode::ClampToEdge)?,
        };
        Ok(Self {
            mesh,
            material: material::Block::new(ctx, &members)?,
            has_holes: texels.iter().any(|texel| texel[3] == 0),
            objects: UniformArray::new(ctx, objects)?,
        })
    }
}

impl Garden {
    pub fn new(ctx: &Context) -> Result<Self, Error> {
        let object = |at, size, tint| {
            Object::new(Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, at), tint)
        };
        let ground = [object(Vec3::ZERO, Vec3::splat(200.0), GROUND)];
        let screen = [object(SCREEN.0, SCREEN.1.extend(1.0), RUST)];
        let [mut stones, mut firs, mut reeds, ferns] = scatter();
        stones.push(object(vec3(0.4, 0.3, -1.8), Vec3::splat(1.8), vec3(0.5, 0.5, 0.55)));
        reeds.insert(0, object(STALK.0, Vec3::splat(STALK.1), vec3(0.8, 0.12, 0.1)));
        firs.retain(|fir| fir.world_from_model.w_axis.z < -5.0);

        let floor = |uv: Vec2| vec3(uv.x - 0.5, 0.0, uv.y - 0.5);
        let card = |uv: Vec2| vec3(uv.x - 0.5, uv.y, 0.0);
        let ball = |uv: Vec2| around(uv.x, 0.5 * (uv.y * PI).sin(), -0.4 * (uv.y * PI).cos());
        let cone = |uv: Vec2| around(uv.x, 0.3 * (1.0 - uv.y), uv.y);
        let stalk = |uv: Vec2| around(uv.x, 0.06 * (1.0 - uv.y.powi(4)), uv.y);

        let stripes = |uv: Vec2| Some(if (8.0 * uv.y).fract() < 0.5 { 1.0 } else { 0.6 });
        let holes = |uv: Vec2| (((3.0 * uv).fract() - 0.5).length() > 0.36).then_some(1.0);
        let frond = |uv: Vec2| {
            let side = (uv.x - 0.5).abs();
            let is_leaf = (6.0 * (uv.y - side)).rem_euclid(1.0) < 0.6 || side < 0.03;
            (is_leaf && side < 0.45 * (uv.y * PI).sin()).then_some(0.6 + 0.4 * uv.y)
        };
        let kinds = vec![
            Kind::new(ctx, Mesh::new(ctx, 12, ball)?, |_| Some(1.0), &stones)?,
            Kind::new(ctx, Mesh::new(ctx, 6, cone)?, stripes, &firs)?,
            Kind::new(ctx, Mesh::new(ctx, 1, floor)?, |_| Some(1.0), &ground)?,
            Kind::new(ctx, Mesh::new(ctx, 1, card)?, holes, &screen)?,
            Kind::new(ctx, Mesh::skinned(ctx, 9, stalk)?, stripes, &reeds)?,
            Kind::new(ctx, Mesh::skinned(ctx, 3, card)?, frond, &ferns)?,
        ];
        Ok(Self { kinds, poses: UniformArray::new(ctx, &[Pose::default(); POSES])? })
    }

    /// Each object of a kind, with its pose if it is skinned.
    pub fn objects_of<'a>(
        &'a self,
        kind: &'a Kind,
    ) -> impl Iterator<Item = (&'a Uniform<Object>, Option<&'a Uniform<Pose>>)> {
        let poses = self.poses.iter().cycle().map(|pose| kind.mesh.skin.as_ref().and(Some(pose)));
        kind.objects.iter().zip(poses)
    }

    pub fn sway(&self, seconds: f32) -> Result<(), Error> {
        self.poses.write(&array::from_fn::<_, POSES, _>(|index| pose(index, seconds)))
    }
}

/// A chain of joints up the Y axis, each of which leans a little further.
pub fn pose(index: usize, seconds: f32) -> Pose {
    let (lean, mut parent) = (0.3 * (seconds + index as f32).sin(), Mat4::IDENTITY);
    Pose::new(array::from_fn(|joint| {
        if joint > 0 {
            let pivot = Mat4::from_translation(Vec3::Y * (joint as f32 - 0.5) / LAST_JOINT);
            parent *= pivot * Mat4::from_rotation_z(lean) * pivot.inverse();
        }
        parent
    }))
}

const LAST_JOINT: f32 = (JOINTS - 1) as f32;

/// Stones, firs, reeds and ferns, on the spiral of a sunflower's seeds.
fn scatter() -> [Vec<Object>; 4] {
    let mut kinds = [const { Vec::new() }; 4];
    for index in 0..SCATTERED {
        let chance = |salt: f32| (index as f32 * salt).sin().mul_add(437.585, 500.0).fract();
        let (kind, size, tint) = match chance(1.3) {
            ..0.1 => (0, 0.7, vec3(0.42, 0.4, 0.38)),
            ..0.17 => (1, 3.6, vec3(0.06, 0.24, 0.1)),
            ..0.45 => (2, 1.1, vec3(0.8, 0.45, 0.08)),
            _ => (3, 1.0, vec3(0.08, 0.32, 0.04)),
        };
        let radius = (30.0 + 0.3 * index as f32).sqrt();
        let transform = Mat4::from_scale_rotation_translation(
            Vec3::splat(size * (0.6 + 0.6 * chance(2.9))),
            Quat::from_rotation_y(TAU * chance(4.7)),
            around(0.381_966 * index as f32, radius, 0.0),
        );
        kinds[kind].push(Object::new(transform, tint * (0.7 + 0.6 * chance(7.1))));
    }
    kinds
}

/// A point so many turns around the Y axis.
fn around(turns: f32, radius: f32, height: f32) -> Vec3 {
    vec3(radius * (turns * TAU).cos(), height, radius * (turns * TAU).sin())
}

fn grid(len: u16) -> impl Iterator<Item = (u16, u16)> {
    (0..len).flat_map(move |row| (0..len).map(move |column| (column, row)))
}

pub struct Mesh {
    vertices: Buffer<Vertex>,
    skin: Option<Buffer<Skin>>,
    pub indices: Buffer<u16>,
}

impl Mesh {
    pub fn buffers(&self) -> (&Buffer<Vertex>, Option<&Buffer<Skin>>) {
        (&self.vertices, self.skin.as_ref())
    }

    /// A grid of `n` by `n` squares, which `surface` bends.
    fn new(ctx: &Context, n: u16, surface: impl Fn(Vec2) -> Vec3) -> Result<Self, Error> {
        let vertex = |(u, v): (u16, u16)| {
            let uv = vec2(u.into(), v.into()) / f32::from(n);
            // A pole has no normal, so it takes that of a point nearby.
            let near = uv.clamp(Vec2::splat(0.02), Vec2::splat(0.98));
            let slope = |step: Vec2| surface(near + 0.01 * step) - surface(near - 0.01 * step);
            Vertex::new(surface(uv), slope(Vec2::Y).cross(slope(Vec2::X)).normalize(), uv)
        };
        let square = |(u, v)| [0, n + 1, 1, 1, n + 1, n + 2].map(|corner| v * (n + 1) + u + corner);
        Ok(Self {
            vertices: ctx.buffer(&Vec::from_iter(grid(n + 1).map(vertex)))?,
            skin: None,
            indices: ctx.buffer(&Vec::from_iter(grid(n).flat_map(square)))?,
        })
    }

    /// Such a grid, in which each row follows the two joints that are nearest to it.
    fn skinned(ctx: &Context, n: u16, surface: impl Fn(Vec2) -> Vec3) -> Result<Self, Error> {
        let skin = |(_, row): (u16, u16)| {
            let place = LAST_JOINT * f32::from(row) / f32::from(n);
            let share = (255.0 * place.fract()) as u8;
            Skin::new([place as u8, place.ceil() as u8, 0, 0], [255 - share, share, 0, 0])
        };
        let skin = ctx.buffer(&Vec::from_iter(grid(n + 1).map(skin)))?;
        Ok(Self { skin: Some(skin), ..Self::new(ctx, n, surface)? })
    }
}
