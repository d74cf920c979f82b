//! Derivatives on the host, and the training library on devices with and without float atomics.

use inslang::{Context, wgpu};

use super::{Result, ctx};

inslang::shader! {
    mod springs {
        struct Spring : IDifferentiable { uint turns; float3 end; float stiffness; }

        StructuredBuffer<Spring> springs;
        RWStructuredBuffer<Spring.Differential> slopes;

        [Differentiable]
        float energy(Spring it) { return it.turns * it.stiffness * dot(it.end, it.end); }

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {
            var pair = diffPair(springs[0]);
            bwd_diff(energy)(pair, 1.0);
            slopes[0] = pair.d;
        }
    }

    mod mean {
        import inslang.training;

        GradientBuffer<float2> guess;
        RWStructuredBuffer<Moments<float2>> moments;

        [Differentiable]
        float error(no_diff float2 sample) {
            let difference = guess.load(0) - sample;
            return dot(difference, difference);
        }

        [shader("compute")] [numthreads(64, 1, 1)]
        void backward(uint id : SV_DispatchThreadID) { bwd_diff(error)(float2(id % 5, -1), 1.0); }

        [shader("compute")] [numthreads(1, 1, 1)]
        void update() { Adam adam = { 0.1 }; adam.step(guess, moments, 0); }
    }
}

#[test]
fn a_differential_is_a_struct_on_the_host() -> Result {
    let springs = ctx().buffer(&[springs::Spring::new(2, [1.0, 2.0, 3.0], 0.5)])?;
    let slopes = ctx().buffer_zeroed(1)?;
    let bindings = springs::Bindings { springs: &springs, slopes: &slopes };
    springs::run::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!(slopes.read()?, [springs::SpringDifferential::new([2.0, 4.0, 6.0], 28.0)]);
    Ok(())
}

#[test]
fn gradients_add_up_with_and_without_float_atomics() -> Result {
    assert_eq!(mean::backward::FEATURES, wgpu::Features::SHADER_FLOAT32_ATOMIC);
    for ctx in [ctx(), &Context::builder().features(wgpu::Features::empty()).build()?] {
        let (values, gradients) = (ctx.buffer_zeroed(1)?, ctx.buffer_zeroed(1)?);
        let moments = &ctx.buffer_zeroed(1)?;
        let all = mean::Bindings { guess_values: &values, guess_gradients: &gradients, moments };
        let (backward, update) = (mean::backward::pipeline(ctx)?, mean::update::pipeline(ctx)?);

        backward.dispatch_threads(&all, [640, 1, 1])?;
        assert_eq!(gradients.cast::<f32>()?.read()?, [-2560.0, 1280.0]);
        update.dispatch_groups(&all, [1; 3])?;
        let mut batch = ctx.batch();
        for _ in 0..150 {
            batch.dispatch_threads(&backward, &all, [320, 1, 1])?;
            batch.dispatch_groups(&update, &all, [1; 3])?;
        }
        batch.submit()?;
        let [x, y] = values.read()?[0];
        assert!((x - 2.0).abs() < 0.01 && (y + 1.0).abs() < 0.01, "{x} {y}");
    }
    Ok(())
}
