//! Every kind of generated name, and a library whose types an importer shares.

inslang::shader! {
    pub mod lighting {
        public enum Kind { Point, Spot }
        public struct Light { public float3 colour; public float maxPower; }
        public struct Sky { public float3 tint; public Texture2D<float4> clouds; }
        public ParameterBlock<Sky> sky;
        public float falloff(Light light) { return light.maxPower * sky.tint.x; }
    }

    pub mod scene {
        use super::lighting;
        static const int maxLamps = 8;
        [SpecializationConstant] const int quality = 1;
        struct Lamp { Light light; Kind type; }
        RWStructuredBuffer<Lamp> lamps;
        RWStructuredBuffer<int> unused;

        [HostCallable] int twice(int x) { return 2 * x; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void dimAll(uniform float scale) {
            lamps[0].light.maxPower = falloff(lamps[0].light) * scale * twice(quality);
        }
    }

    #[import(lamps = super::lighting)]
    pub mod clash {
        import lamps;
        struct light { int own; }
        struct Holder { light own; Light imported; }
    }

    #[cfg_attr(not(any()), file = "shaders/blur.slang", define(TAPS = 5))]
    #[cfg_attr(any(), define(TAPS = nothing))]
    pub mod blur;
}

#[allow(dead_code)]
fn bindings<'a>(
    buffer: &'a inslang::Buffer<scene::Lamp>,
    sky: &'a lighting::sky::Block,
) -> (scene::Bindings<'a>, scene::dim_all::Bindings<'a>) {
    (
        scene::Bindings { lamps: buffer, sky, scale: 1.0 },
        scene::dim_all::Bindings { lamps: buffer, sky, scale: 1.0 },
    )
}

#[allow(dead_code)]
fn has_pipeline(context: &inslang::Context) -> bool {
    scene::dim_all::pipeline(context).is_ok()
}

pub fn main() {
    let light: scene::Light = lighting::Light::new([1.0; 3], 8.0);
    let lamp = scene::Lamp::new(light, lighting::Kind::SPOT);
    let power = lamp.light.max_power;
    let kind = lamp.r#type;
    assert_eq!((power, kind), (8.0, lighting::Kind::SPOT));

    let holder = clash::Holder::new(clash::Light::new(1), light);
    let constants = scene::Constants::default();
    let numbers = [scene::MAX_LAMPS, scene::twice(2), constants.quality, holder.own.own];
    assert_eq!(numbers, [8, 4, 1, 1]);
    let size = scene::dim_all::WORKGROUP_SIZE;
    let group = lighting::sky::GROUP;
    let radius = blur::RADIUS;
    assert_eq!((size, group, radius), ([1; 3], 0, 2));
}
