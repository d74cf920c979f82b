#![allow(unused)]
// A mistake in a body is one error. The module's items stay, and so do those of its importers.

inslang::shader! {
    mod compute {
        struct Params { float gain; }
        struct Source { StructuredBuffer<float> samples; StructuredBuffer<float> spare; }
        struct Scene { Texture2D<float4> sky; }
        ConstantBuffer<Params> params;
        cbuffer Frame { float time; }
        uniform float bias;
        Source source;
        ParameterBlock<Scene> scene;
        [[vk::push_constant]] ConstantBuffer<Params> push;
        RWStructuredBuffer<float> out;
        RWStructuredBuffer<float> other;
        RWStructuredBuffer<float> unused;
        #define BIAS bias

        float sample(uint at) { return source.samples[att] + scene.sky[uint2(0)].x + BIAS; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { if (sample(0) > 0) out[0] = params.gain * push.gain * time; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void half_typed(RWStructuredBuffer<int> counts, uniform int step) { counts[0] = step + ; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void sound() { other[0] = 1; }
    }

    mod kinds_of_bodies {
        Texture2D<float4> image;
        RWStructuredBuffer<float> out;
        struct Counter {
            int count;
            __init(int start) { count = strat; }
            property int next { get { return cuont + 1; } set { count = newValue; } }
        }
        Texture2D<float4> pick() { return imgae; }
        float unfinished() {}
        [Differentiable] float square(float x) {
            #define TWO 2
            return x * y;
        }

        [shader("compute")] [numthreads(TWO, 1, 1)]
        void run() {
            let slope = fwd_diff(square)(diffPair(1.0, 1.0)).d;
            out[0] = Counter(1).next + slope + unfinished() + pick()[uint2(0)].x;
        }
    }

    mod later_phase {
        RWStructuredBuffer<int> out;
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { static_assert(false, "not yet"); out[0] = 1; }
    }

    mod learning {
        import inslang.training;
        GradientBuffer<float> weights;
        [Differentiable] float predict(float x) { return weights.load(0) * z; }
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { var x = diffPair(1.0); bwd_diff(predict)(x, 1); }
    }

    mod library {
        public struct Light { public float power; }
        public StructuredBuffer<float> table;
        public float falloff(Light light) { return table[0] * light.pwoer; }
    }

    mod importer {
        use super::library;
        RWStructuredBuffer<Light> lights;
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { lights[0].power = falloff(lights[0]); }
    }
}

// rustc forgives an unknown name behind a path into a module with an error, but not behind a glob.
use compute::*;
use importer::run as importing;
use kinds_of_bodies::{Counter, run as kinds};

fn bindings(all: Bindings, light: library::Light) {
    let run::Bindings { params: _, frame: _, bias: _, source_samples: _, scene: _, push: _, out: _ } = todo!();
    let half_typed::Bindings { counts: _, step: _ } = todo!();
    let sound::Bindings { other: _ } = todo!();
    let kinds::Bindings { image: _, out: _ } = todo!();
    let later_phase::run::Bindings { out: _ } = todo!();
    let learning::run::Bindings { weights_values: _, weights_gradients: _ } = todo!();
    let importing::Bindings { table: _, lights: _ } = todo!();
    let _: (Params, Counter, importer::Light) = (all.push, Counter::new(1), light);
}

fn main() {
    // This shows that rustc has come as far as the types.
    let _: bool = Params::new(1.0).gain;
}
