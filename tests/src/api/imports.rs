//! Modules that use one another.

use inslang::shader;

use super::{Result, ctx};

// Importers come first, since the order must not matter.
shader! {
    mod shade {
        use super::{warm, reexported::cool};

        ConstantBuffer<Light> sun;
        RWStructuredBuffer<Light> lights;
        RWStructuredBuffer<Pair<float>> pairs;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {
            lights[0] = warmer(cooler(sun));
            lights[0].kind = Kind.Spot;
            pairs[0] = { falloff(sun, 2), camera.zoom };
        }
    }

    #[file = "shaders/uses_rust.slang"]
    #[import(lights = lighting)]
    mod from_file;

    /// Has entry points, and marks nothing `public`.
    mod simulation {
        struct Particle { float3 at; float mass; }
        RWStructuredBuffer<Particle> particles;
        float weight(Particle it) { return 10 * it.mass; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void grow() { particles[0].mass += 1; }
    }

    mod scales {
        use self::simulation;
        use crate::api::imports::sized::*;
        export static const int COUNT = 2;
        RWStructuredBuffer<Readings> readings;

        [shader("compute")] [numthreads(1, 1, 1)]
        void weigh() { readings[0].all[COUNT - 1] = weight(particles[0]) + Offset(1).by; }
    }
}

shader! {
    pub mod warm {
        pub use crate::api::imports::lighting;
        public Light warmer(Light it) { it.colour.r += 1; return it; }
    }

    pub mod cool {
        use super::lighting;
        public Light cooler(Light it) { it.colour.b += 2; return it; }
    }

    pub mod lighting {
        public enum Kind : uint { Point, Spot }
        public struct Light {
            public float3 colour;
            public float power;
            public float cone[2];
            public Kind kind;
        }
        public struct Pair<T> { public T first; public T second; }
        public struct Camera { public float zoom; }
        public ParameterBlock<Camera> camera;

        public float falloff(Light it, float distance) { return it.power / (distance * distance); }
    }

    pub mod sized {
        extern static const int COUNT;
        struct Readings { float all[COUNT]; }
        struct Offset { float by; }
    }
}

mod reexported {
    pub use super::cool;
}

#[test]
fn a_library_has_the_same_types_in_every_importer() -> Result {
    let light = lighting::Light::new([1.0, 1.0, 1.0], 8.0, [0.5, 0.25], lighting::Kind::POINT);
    let sun = ctx().uniform(&lighting::LightStd140::from(light))?;
    let lights = ctx().buffer(&[lighting::Light::default()])?;
    let pairs = ctx().buffer_zeroed(1)?;
    let zoom = ctx().uniform(&lighting::Camera::new(3.0).into())?;
    let camera = shade::camera::Block::new(ctx(), &shade::camera::Members { data: &zoom })?;

    let bindings =
        shade::run::Bindings { sun: &sun, lights: &lights, pairs: &pairs, camera: &camera };
    shade::run::pipeline(ctx())?.dispatch_groups(&bindings, [1, 1, 1])?;
    from_file::dim::pipeline(ctx())?
        .dispatch_groups(&from_file::Bindings { all: &lights }, [1, 1, 1])?;

    let expected = shade::Light::new([2.0, 1.0, 3.0], 2.0, [0.5, 0.25], lighting::Kind::SPOT);
    assert_eq!(lights.read()?, [expected]);
    assert_eq!(pairs.read()?, [shade::PairFloat::new(2.0, 3.0)]);
    Ok(())
}

#[test]
fn any_module_can_be_imported_and_have_its_externs_supplied() -> Result {
    let particles = ctx().buffer(&[simulation::Particle::new([0.0; 3], 1.0)])?;
    let readings = ctx().buffer(&[scales::Readings::new([sized::Offset::new(7.0).by; 2])])?;
    simulation::grow::pipeline(ctx())?
        .dispatch_groups(&simulation::Bindings { particles: &particles }, [1, 1, 1])?;
    let bindings = scales::Bindings { particles: &particles, readings: &readings };
    scales::weigh::pipeline(ctx())?.dispatch_groups(&bindings, [1, 1, 1])?;
    assert_eq!(readings.read()?[0].all, [7.0, 21.0]);
    Ok(())
}

#[test]
fn equal_public_modules_can_stand_in_a_function() {
    shader! { pub mod first { static const int N = 1; } }
    {
        shader! { pub mod first { static const int N = 1; } }
        assert_eq!(first::N, 1);
    }
    assert_eq!(first::N, 1);
}
