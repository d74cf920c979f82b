//! A parameter block that one module declares and others use.

use inslang::table::{BindingKind, SampleType, Stages};
use inslang::wgpu::{AddressMode, CompareFunction, TextureFormat};
use inslang::{ComparisonSampler, DepthTexture2d, Sampler, Texture2d};

use super::{Result, ctx};

inslang::shader! {
    mod world {
        struct Scene {
            float gain;
            Texture2D<float> shadow;
            SamplerComparisonState nearer;
            Texture2D<float> heights;
            SamplerState smooth;
        }
        ParameterBlock<Scene> scene;

        [shader("compute")] [numthreads(1, 1, 1)]
        void compare(RWStructuredBuffer<float> result) {
            result[0] = scene.gain * scene.shadow.SampleCmpLevelZero(scene.nearer, 0.5, 0.25);
        }
    }

    mod fetching {
        use super::world;
        RWStructuredBuffer<float> result;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { result[1] = scene.gain + scene.shadow.Load(0) + scene.heights.Load(0); }
    }
}

#[test]
fn one_group_serves_both_modules() -> Result {
    let members = world::scene::Members {
        data: &ctx().uniform(&world::Scene::new(3.0))?,
        shadow: &DepthTexture2d::builder(ctx(), [1, 1], TextureFormat::Depth32Float).zeroed()?,
        nearer: &ComparisonSampler::linear(ctx(), CompareFunction::Greater)?,
        heights: &Texture2d::builder(ctx(), [1, 1], TextureFormat::R8Unorm).data(&[255u8])?,
        smooth: &Sampler::linear(ctx(), AddressMode::Repeat)?,
    };
    let (scene, result) =
        (&fetching::scene::Block::new(ctx(), &members)?, &ctx().buffer_zeroed(2)?);
    let bindings = world::compare::Bindings { scene, result };
    world::compare::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    fetching::run::pipeline(ctx())?
        .dispatch_groups(&fetching::Bindings { scene, result }, [1; 3])?;
    assert_eq!(result.read()?, [3.0, 4.0]);
    Ok(())
}

#[test]
fn members_that_their_module_does_not_use_have_defaults() {
    let [_, shadow, _, heights, _] = fetching::scene::BINDINGS else { panic!("expected five") };
    let sample_types = [shadow, heights].map(|binding| match binding.kind {
        BindingKind::Texture { sample_type, .. } => Some(sample_type),
        _ => None,
    });
    assert_eq!(sample_types, [SampleType::Depth, SampleType::Float { filterable: true }].map(Some));
    assert_eq!(shadow.visibility, Stages::COMPUTE);
    assert_eq!(heights.visibility, Stages::COMPUTE.union(Stages::VERTEX).union(Stages::FRAGMENT));
}

#[test]
fn a_variant_of_an_importer_keeps_the_layout() -> Result {
    let program = fetching::variant().compile()?;
    let variant = fetching::run::Pipeline::from_program(ctx(), &program, &())?;
    assert_eq!(variant.workgroup_size(), [1; 3]);
    Ok(())
}
