//! Modules that are compiled once for each combination of their switches.

use std::collections::HashMap;

use inslang::wgpu::{AddressMode, Color, PrimitiveTopology, TextureFormat};
use inslang::{Draw, RenderPipeline, Sampler, Texture2d};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    mod scales {
        public enum Scale { Half, Whole, Double }
        public extern static const Scale SCALE = Scale.Whole;
        public float factor() { return SCALE == Scale.Half ? 0.5 : int(SCALE); }
    }

    #[permutations(SKINNED, extern TEXTURED, QUALITY { Low, High = 4 }, except(SKINNED = true, QUALITY = Low))]
    #[vertex_buffer(Skin { shift })]
    mod dots {
        extern static const bool TEXTURED;
        static const int LEVELS = QUALITY;
        static const int SAME = 3;

        struct Material { float level; Texture2D map; SamplerState nearest; }
        // This takes the first set, and so moves the block.
        #ifdef SKINNED
        ConstantBuffer<float> stretch;
        #endif
        ParameterBlock<Material> material;

        struct Vertex {
            float column;
            #if SKINNED
            float shift;
            #endif
        }

        [shader("vertex")]
        float4 place(Vertex vertex) : SV_Position {
            float column = vertex.column;
            #if SKINNED
            column += vertex.shift * stretch;
            #endif
            return float4((column + 0.5) / 4 - 1, 0, 0, 1);
        }

        [shader("fragment")]
        float shade() : SV_Target {
            float level = material.level + (QUALITY == QUALITY_HIGH ? 100 : 0);
            if (TEXTURED)
                level += material.map.SampleLevel(material.nearest, 0.5, 0).r;
            return level;
        }
    }

    #[permutations(extern SCALE: super::scales::Scale { Half, Double }, extern THREADS: uint { One = 1, Four = 4 }, BIASED)]
    mod fill {
        use super::scales;
        extern static const uint THREADS;
        [SpecializationConstant] const float base = 2;
        RWStructuredBuffer<float> out;
        #if BIASED
        uniform float bias;
        #else
        static const float bias = 0;
        #endif

        [shader("compute")] [numthreads(THREADS, 1, 1)]
        void run(uint id : SV_DispatchThreadID) { out[id] = base * factor() + bias; }
    }

    #[permutations(extern MODE: Mode { Opaque, Masked }, extern SKINNED)]
    mod linked {
        enum Mode { Opaque, Blended, Masked }
        extern static const Mode MODE;
        extern static const bool SKINNED;
        struct Skin { float2 shift; }

        [shader("vertex")]
        float4 place(float2 at, Conditional<Skin, SKINNED> skin) : SV_Position {
            if (let given = skin.get())
                at += given.shift;
            return float4(at, 0, 1);
        }
        [shader("fragment")] float shade() : SV_Target { return int(MODE); }
    }
}

use dots::{Permutation, Quality};

const FORMAT: TextureFormat = TextureFormat::R32Float;

fn pipeline(key: Permutation) -> Result<RenderPipeline<dots::place::Shader, dots::shade::Shader>> {
    let builder =
        RenderPipeline::builder(ctx(), dots::place::Shader(key), dots::shade::Shader(key));
    builder.topology(PrimitiveTopology::PointList).color(FORMAT).build()
}

fn material() -> Result<dots::material::Block> {
    let members = dots::material::Members {
        data: &ctx().uniform(&dots::Material::new(10.0))?,
        map: &Texture2d::builder(ctx(), [1, 1], TextureFormat::R8Unorm).data(&[255u8])?,
        nearest: &Sampler::nearest(ctx(), AddressMode::Repeat)?,
    };
    dots::material::Block::new(ctx(), &members)
}

#[test]
fn one_map_holds_all_pipelines_and_one_struct_binds_them() -> Result {
    let pipelines = Permutation::ALL.iter().map(|&key| Ok((key, pipeline(key)?)));
    let pipelines = pipelines.collect::<Result<HashMap<_, _>>>()?;
    let (material, stretch) = (&material()?, &ctx().uniform(&2.0)?);
    let skin = &ctx().buffer(&[dots::Skin::new(1.0)])?;
    let (target, mut batch) = (Texture2d::builder(ctx(), [8, 1], FORMAT).zeroed()?, ctx().batch());
    let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
    for (key, column) in Permutation::ALL.iter().zip([0.0, 1.0, 2.0, 1.0, 5.0, 4.0]) {
        let vertices = &ctx().buffer(&[dots::Vertex::new(column)])?;
        let bindings = dots::Bindings { material, stretch: key.skinned.then_some(stretch) };
        let buffers = (vertices, key.skinned.then_some(skin));
        pipelines[key].draw(&mut pass, &bindings, buffers, Draw::vertices(0..1))?;
    }
    drop(pass);
    batch.submit()?;
    assert_eq!(target.read::<f32>()?, [10.0, 11.0, 110.0, 110.0, 0.0, 111.0, 111.0, 0.0]);
    assert_eq!(dots::SAME, 3);
    Ok(())
}

#[test]
fn what_is_missing_is_named() -> Result {
    let key = Permutation { skinned: true, textured: false, quality: Quality::High };
    let (skinned, material) = (pipeline(key)?, &material()?);
    let (vertices, skin) = (&ctx().buffer_zeroed(1)?, &ctx().buffer_zeroed(1)?);
    let bindings = dots::Bindings { material, stretch: Some(&ctx().uniform(&2.0)?) };
    let (target, mut batch) = (Texture2d::builder(ctx(), [8, 1], FORMAT).zeroed()?, ctx().batch());
    let pass = &mut batch.render_pass(&[target.cleared(Color::BLACK)], None);
    let point = || Draw::vertices(0..1);

    let lacking = dots::Bindings { stretch: None, ..bindings };
    assert_fails(
        skinned.draw(pass, &lacking, (vertices, Some(skin)), point()),
        "binding `stretch` is `None`, but shader `place` uses it in the permutation \
         (SKINNED = true, TEXTURED = false, QUALITY = High)",
    );
    assert_fails(skinned.draw(pass, &bindings, (vertices, None), point()), "`Skin` is `None`");
    let prepared = pipeline(Permutation::default())?.prepare(&bindings)?;
    assert_fails(skinned.draw(pass, &prepared, (vertices, Some(skin)), point()), "are for the");
    assert_fails(pipeline(Permutation { quality: Quality::Low, ..key }), "leaves that out");
    Ok(())
}

#[test]
fn equal_code_is_stored_once() {
    let mut places =
        Vec::from_iter(dots::place::PERMUTATIONS.iter().map(|table| table.spirv.as_ptr()));
    places.sort();
    places.dedup();
    assert_eq!((dots::place::PERMUTATIONS.len(), places.len()), (6, 2));
}

#[test]
fn a_kernel_takes_its_workgroup_and_its_values_from_the_permutation() -> Result {
    let out = &ctx().buffer(&[0.0; 4])?;
    let small = fill::Permutation::default();
    let pipeline = fill::run::pipeline(ctx(), small)?;
    pipeline.dispatch_groups(&fill::Bindings { out, bias: None }, [1; 3])?;
    assert_eq!(out.read()?, [1.0, 0.0, 0.0, 0.0]);

    let large = *fill::Permutation::ALL.last().unwrap();
    assert_eq!((large.threads, large.biased), (fill::Threads::Four, true));
    let pipeline = fill::run::pipeline_with(ctx(), large, fill::Constants { base: 3.0 })?;
    pipeline.dispatch_groups(&fill::Bindings { out, bias: Some(0.5) }, [1; 3])?;
    assert_eq!(out.read()?, [6.5; 4]);
    let lacking = fill::Bindings { out, bias: None };
    assert_fails(pipeline.dispatch_groups(&lacking, [1; 3]), "`bias` is `None`");

    let program = fill::variant(large).unwrap().compile()?;
    let variant = fill::run::Pipeline::from_program(ctx(), &program, &Default::default())?;
    variant.dispatch_groups(&fill::Bindings { out, bias: Some(1.0) }, [1; 3])?;
    assert_eq!(out.read()?, [5.0; 4]);
    Ok(())
}

#[test]
fn link_time_switches_choose_inputs_and_take_the_shaders_enum() -> Result {
    let key = linked::Permutation { mode: linked::Mode::MASKED, skinned: true };
    let (place, shade) = (linked::place::Shader(key), linked::shade::Shader(key));
    let builder = RenderPipeline::builder(ctx(), place, shade).color(FORMAT);
    let pipeline = builder.topology(PrimitiveTopology::PointList).build()?;
    let at = &ctx().buffer(&[linked::PlaceInput::new([-0.5, 0.0])])?;
    let skin = ctx().buffer(&[[1.0f32, 0.0]])?.cast()?;
    let (target, mut batch) = (Texture2d::builder(ctx(), [2, 1], FORMAT).zeroed()?, ctx().batch());
    let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
    pipeline.draw(&mut pass, &(), (at, Some(&skin)), Draw::vertices(0..1))?;
    drop(pass);
    batch.submit()?;
    assert_eq!(target.read::<f32>()?, [0.0, 2.0]);
    assert_eq!(linked::Permutation { mode: linked::Mode::BLENDED, ..key }.index(), None);
    Ok(())
}
