//! Ray queries in a fragment shader: a floor of triangles, balls that the shader finds in their
//! boxes, and a second ray for shadows.

use glam::camera::rh::proj::directx::perspective;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec3, vec3};
use inslang::wgpu::{Color, ExperimentalFeatures, TextureFormat};
use inslang::{
    AccelerationStructure, Context, ContextBuilder, Draw, Error, Geometry, RenderPipeline,
    Texture2d,
};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    mod rays {
        static const float3 SUN = float3(0.6, 0.8, 0);
        static const float3 SKY = float3(0.35, 0.55, 0.9);
        static const float AMBIENT = 0.2;
        /// Of the floor, and then of each ball.
        static const float3 COLORS[4] = {
            float3(0.7, 0.7, 0.7), float3(0.9, 0.1, 0.1), float3(0.1, 0.8, 0.2), float3(0.9, 0.7, 0.1),
        };

        RaytracingAccelerationStructure scene;
        uniform float4x4 clipToWorld;

        /// Where a ray enters the ball of radius 1 around the origin; negative if it misses.
        float enterBall(float3 origin, float3 direction) {
            let a = dot(direction, direction);
            let b = dot(origin, direction);
            let square = b * b - a * (dot(origin, origin) - 1);
            return square < 0 ? -1 : (-b - sqrt(square)) / a;
        }

        /// Opaque triangles need no help, so every candidate is a box.
        bool trace<let FLAGS : uint>(inout RayQuery<FLAGS> query, float3 origin, float3 direction) {
            query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, { origin, 0.01, direction, 100 });
            while (query.Proceed()) {
                let t = enterBall(query.CandidateObjectRayOrigin(), query.CandidateObjectRayDirection());
                if (t > query.RayTMin() && t < query.CommittedRayT())
                    query.CommitProceduralPrimitiveHit(t);
            }
            return query.CommittedStatus() != COMMITTED_NOTHING;
        }

        float3 unproject(float2 clip, float depth) {
            let world = mul(clipToWorld, float4(clip, depth, 1));
            return world.xyz / world.w;
        }

        struct Pixel { float4 position : SV_Position; float2 clip; }

        [shader("vertex")]
        Pixel cover(uint corner : SV_VertexID) {
            let clip = float2(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1);
            return { float4(clip, 0, 1), clip };
        }

        [shader("fragment")]
        float4 shade(Pixel pixel) : SV_Target {
            let origin = unproject(pixel.clip, 0);
            let direction = normalize(unproject(pixel.clip, 1) - origin);
            RayQuery<RAY_FLAG_NONE> view;
            if (!trace(view, origin, direction))
                return float4(SKY, 1);

            let t = view.CommittedRayT();
            var normal = float3(0, 1, 0);
            if (view.CommittedStatus() == COMMITTED_PROCEDURAL_PRIMITIVE_HIT)
                normal = view.CommittedObjectRayOrigin() + t * view.CommittedObjectRayDirection();

            RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> shadow;
            let light = trace(shadow, origin + t * direction, SUN) ? 0 : max(dot(normal, SUN), 0);
            return float4(COLORS[view.CommittedInstanceID()] * (AMBIENT + light), 1);
        }
    }
}

use rays::{cover, shade};

/// Each has a radius of 1.
const BALLS: [Vec3; 3] = [vec3(-2.5, 1.0, -2.0), vec3(0.5, 2.0, 0.0), vec3(3.0, 1.0, 1.5)];

fn world_to_clip([width, height]: [u32; 2], seconds: f32) -> Mat4 {
    let eye = glam::Quat::from_rotation_y(-0.2 * seconds) * vec3(0.0, 5.0, 10.0);
    perspective(0.7, width as f32 / height as f32, 1.0, 50.0) * look_at_mat4(eye, Vec3::Y, Vec3::Y)
}

struct Balls {
    ctx: Context,
    size: [u32; 2],
    pipeline: RenderPipeline<cover::Shader, shade::Shader>,
    scene: AccelerationStructure,
}

impl Scene for Balls {
    fn context(builder: ContextBuilder) -> ContextBuilder {
        // SAFETY: we accept that wgpu's experimental code may have faults.
        builder.experimental(unsafe { ExperimentalFeatures::enabled() })
    }

    fn new(ctx: &Context, size: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let corners = [[-6.0, 0.0, -6.0], [6.0, 0.0, -6.0], [-6.0, 0.0, 6.0], [6.0, 0.0, 6.0]];
        let floor = Geometry::triangles(&corners, &[[0, 1, 2], [3, 2, 1]]).build(ctx)?;
        let ball = Geometry::boxes(&[[[-1.0; 3], [1.0; 3]]]).build(ctx)?;

        let place = |geometry, Vec3 { x, y, z }| {
            let rows = [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z];
            AccelerationStructure::instance(geometry, rows)
        };
        let mut instances = vec![place(&floor, Vec3::ZERO)];
        for (centre, color) in BALLS.into_iter().zip(1..) {
            instances.push_mut(place(&ball, centre)).custom_data = color;
        }
        let scene = AccelerationStructure::new(ctx, instances)?;
        let pipeline =
            RenderPipeline::builder(ctx, cover::Shader, shade::Shader).color(format).build()?;
        Ok(Self { ctx: ctx.clone(), size, pipeline, scene })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        let clip_to_world = world_to_clip(self.size, seconds).inverse().into();
        let bindings = rays::Bindings { scene: &self.scene, clip_to_world };
        let mut batch = self.ctx.batch();
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        self.pipeline.draw(&mut pass, &bindings, (), Draw::vertices(0..3))?;
        drop(pass);
        batch.submit()
    }
}

fn main() -> Result {
    show::<Balls>("Ray queries")
}

#[test]
#[ignore = "needs ray queries"]
fn lights_the_balls_and_casts_their_shadows() -> Result {
    let size = [640, 400];
    let (picture, camera) =
        (inslang_examples::Picture::of::<Balls>(size, 0.0)?, world_to_clip(size, 0.0));
    let pixel = |point: Vec3| picture.pixel_at(camera.project_point3(point).truncate());
    let (sun, colors) = (Vec3::from(rays::SUN), rays::COLORS.map(Vec3::from));

    picture.assert_shows([320, 2], rays::SKY);
    picture.assert_shows(pixel(vec3(0.0, 0.0, 3.0)), colors[0] * (rays::AMBIENT + sun.y));
    // The ball that floats, as the sun projects it to the floor.
    picture.assert_shows(pixel(BALLS[1] - sun * BALLS[1].y / sun.y), colors[0] * rays::AMBIENT);
    for (centre, color) in BALLS.into_iter().zip(&colors[1..]) {
        picture.assert_shows(pixel(centre + vec3(-0.6, 0.0, 0.8)), color * rays::AMBIENT);
        // The normal where the ray through this pixel's centre enters the ball.
        let lit = pixel(centre + vec3(0.0, 0.8, 0.6));
        let [near, far] = [0.0, 1.0]
            .map(|depth| camera.inverse().project_point3(picture.centre_of(lit).extend(depth)));
        let direction = (far - near).normalize();
        let closest = (near - centre).reject_from(direction);
        let normal = closest - direction * (1.0 - closest.length_squared()).sqrt();
        picture.assert_shows(lit, color * (rays::AMBIENT + normal.dot(sun)));
    }
    Ok(())
}
