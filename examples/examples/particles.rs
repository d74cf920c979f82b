//! A fountain. A compute shader moves the particles, and one instanced draw reads the same buffer.

use inslang::wgpu::{self, Color, TextureFormat};
use inslang::{Buffer, Context, Draw, Error, RenderPipeline, Texture2d};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    mod fountain {
        struct Particle { float2 position; float2 velocity; float age; }

        /// The seconds that one dispatch simulates.
        static const float STEP = 1.0 / 64;
        static const float LIFETIME = 2.5;
        static const float GRAVITY = 2;
        static const float FLOOR = -0.8;
        static const float RADIUS = 0.02;

        /// Even steps through the unit square, which never repeat.
        float2 scatter(uint index) { return frac(index * float2(0.7548777, 0.5698403)); }

        [shader("compute")] [numthreads(64, 1, 1)]
        void advance(uint index : SV_DispatchThreadID, RWStructuredBuffer<Particle> particles) {
            if (index >= particles.getCount())
                return;
            var it = particles[index];
            if (it.age >= LIFETIME) {
                let spread = scatter(index);
                let angle = (spread.x - 0.5) * 0.7;
                it = { { 0, FLOOR }, float2(sin(angle), cos(angle)) * (1.9 + 0.6 * spread.y), 0 };
            }
            it.age += STEP;
            it.velocity.y -= GRAVITY * STEP;
            it.position += it.velocity * STEP;
            if (it.position.y < FLOOR) {
                it.position.y = FLOOR;
                it.velocity.y *= -0.4;
            }
            particles[index] = it;
        }

        struct Spark { float4 clip : SV_Position; float2 offset; nointerpolation float3 color; }

        [shader("vertex")]
        Spark expand(uint corner : SV_VertexID, uint index : SV_InstanceID,
                     StructuredBuffer<Particle> particles, uniform float aspect) {
            let particle = particles[index];
            let offset = float2(corner & 1, corner >> 1) * 2 - 1;
            let at = (particle.position + offset * RADIUS) / float2(aspect, 1);
            let color = lerp(float3(0.9, 0.35, 0.05), float3(0.05, 0.2, 0.9), particle.age / LIFETIME);
            return { float4(at, 0, 1), offset, color };
        }

        [shader("fragment")]
        float4 glow(Spark spark) : SV_Target {
            return float4(spark.color * saturate(1 - dot(spark.offset, spark.offset)), 1);
        }
    }
}

use fountain::{LIFETIME, Particle, STEP, advance, expand, glow};

/// `COUNT` sparks.
struct Fountain<const COUNT: u32> {
    ctx: Context,
    drawing: RenderPipeline<expand::Shader, glow::Shader>,
    particles: Buffer<Particle>,
    steps: u32,
}

impl<const COUNT: u32> Scene for Fountain<COUNT> {
    fn new(ctx: &Context, _: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let drawing = RenderPipeline::builder(ctx, expand::Shader, glow::Shader)
            .color(format)
            .blend(wgpu::BlendState::ADDITIVE)
            .topology(wgpu::PrimitiveTopology::TriangleStrip)
            .build()?;
        // Each waits out of sight until its life ends, and is then launched.
        let age = |index| LIFETIME * (1.0 - index as f32 / COUNT as f32);
        let waiting = |index| Particle::new([100.0, 0.0], [0.0; 2], age(index));
        let particles = ctx.buffer(&(0..COUNT).map(waiting).collect::<Vec<_>>())?;
        Ok(Self { ctx: ctx.clone(), drawing, particles, steps: 0 })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        let (particles, mut batch) = (&self.particles, self.ctx.batch());
        let (advance, due) = (advance::pipeline(&self.ctx)?, (seconds / STEP) as u32);
        // A scene that starts late need not catch up with more than one life.
        for _ in 0..(due - self.steps).min((LIFETIME / STEP) as u32) {
            batch.dispatch_threads(&advance, &advance::Bindings { particles }, [COUNT, 1, 1])?;
        }
        self.steps = due;

        let [width, height] = target.size();
        let bindings = (expand::Bindings { particles, aspect: width as f32 / height as f32 }, ());
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        self.drawing.draw(&mut pass, &bindings, (), Draw::vertices(0..4).instances(0..COUNT))?;
        drop(pass);
        batch.submit()
    }
}

fn main() -> Result {
    show::<Fountain<2000>>("Particles")
}

#[test]
fn sparks_fly_on_parabolas() -> Result {
    use fountain::{FLOOR, GRAVITY, RADIUS};
    use glam::{Vec2, vec2, vec3};

    let picture = inslang_examples::Picture::of::<Fountain<4>>([400, 400], 1.0)?;
    // The second spark starts after a quarter of a life.
    for (spread, age) in [(Vec2::ZERO, 1.0), (vec2(0.7548777, 0.5698403), 1.0 - LIFETIME / 4.0)] {
        let velocity = Vec2::from_angle((0.5 - spread.x) * 0.7).perp() * (1.9 + 0.6 * spread.y);
        let at = velocity * age + vec2(0.0, FLOOR - GRAVITY * age * (age + STEP) / 2.0);
        let color = vec3(0.9, 0.35, 0.05).lerp(vec3(0.05, 0.2, 0.9), age / LIFETIME);
        let [x, y] = picture.pixel_at(at);
        for pixel in [[x, y], [x + 2, y], [x, y - 2], [x - 6, y]] {
            let offset = (picture.centre_of(pixel) - at) / RADIUS;
            picture.assert_shows(pixel, color * (1.0 - offset.length_squared()).max(0.0));
        }
    }
    Ok(())
}
