//! Steps of an N-body simulation. `Body` has padding on the GPU, which the Rust side never mentions.

use glam::{Vec3, vec3};
use inslang::{Context, Error};

inslang::shader! {
    mod gravity {
        struct Body { float3 position; float3 velocity; float mass; }

        /// Keeps the force finite where two bodies meet.
        static const float softening = 0.01;

        StructuredBuffer<Body> before;
        RWStructuredBuffer<Body> after;

        [shader("compute")] [numthreads(64, 1, 1)]
        void advance(uint3 id : SV_DispatchThreadID, uniform float dt) {
            uint count = before.getCount();
            if (id.x >= count) return;

            Body body = before[id.x];
            float3 pull = 0;
            for (uint other = 0; other < count; other++) {
                float3 offset = before[other].position - body.position;
                float inverse = rsqrt(dot(offset, offset) + softening);
                pull += before[other].mass * inverse * inverse * inverse * offset;
            }
            body.velocity += dt * pull;
            body.position += dt * body.velocity;
            after[id.x] = body;
        }
    }
}

use gravity::Body;

const BODIES: u32 = 300;
const STEPS: usize = 8;
const DT: f32 = 0.01;

/// A turning spiral.
fn galaxy() -> Vec<Body> {
    let body = |index| {
        let (angle, radius) = (index as f32 * 2.4, (index as f32 / BODIES as f32).sqrt());
        let position = vec3(radius * angle.cos(), radius * angle.sin(), 0.1 * (3.0 * angle).sin());
        Body::new(position, Vec3::Z.cross(position), 1.0 / BODIES as f32)
    };
    (0..BODIES).map(body).collect()
}

fn advance_on_cpu(bodies: &[Body]) -> Vec<Body> {
    let advance = |body: &Body| {
        let position = Vec3::from(body.position);
        let pulls = bodies.iter().map(|other| {
            let offset = Vec3::from(other.position) - position;
            other.mass * (offset.length_squared() + gravity::SOFTENING).powf(-1.5) * offset
        });
        let velocity = Vec3::from(body.velocity) + DT * pulls.sum::<Vec3>();
        Body::new(position + DT * velocity, velocity, body.mass)
    };
    bodies.iter().map(advance).collect()
}

fn main() -> Result<(), Error> {
    let ctx = Context::new()?;
    let mut expected = galaxy();
    let (mut before, mut after) = (ctx.buffer(&expected)?, ctx.buffer_zeroed(expected.len())?);

    let (advance, mut batch) = (gravity::advance::pipeline(&ctx)?, ctx.batch());
    for _ in 0..STEPS {
        let bindings = gravity::advance::Bindings { before: &before, after: &after, dt: DT };
        batch.dispatch_threads(&advance, &bindings, [BODIES, 1, 1])?;
        std::mem::swap(&mut before, &mut after);
        expected = advance_on_cpu(&expected);
    }
    batch.submit()?;

    let bodies = before.read()?;
    for (body, expected) in bodies.iter().zip(&expected) {
        let close = |a: [f32; 3], b: [f32; 3]| Vec3::from(a).abs_diff_eq(b.into(), 1e-4);
        let agree =
            close(body.position, expected.position) && close(body.velocity, expected.velocity);
        assert!(agree, "{body:?} differs from the CPU's {expected:?}");
    }
    println!(
        "{BODIES} bodies agree with the CPU after {STEPS} steps; the last is {:?}",
        bodies[bodies.len() - 1]
    );
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
