//! Deeply nested shaders, from a thread with as little stack as Windows gives a program.

use inslang::texture::D2;
use inslang::{Context, Draw, Program, RenderPipeline, Texture, wgpu};

use super::Result;

macro_rules! nested {
    ($($name:ident: $target:ident),*) => {
        inslang::shader! {$(
            #[target($target)]
            #[define(DEEP = limit)]
            mod $name {
                RWStructuredBuffer<int> cell;
                int deep(int limit) { return DEEP; }

                [shader("compute")] [numthreads(1, 1, 1)]
                void run() { cell[0] = deep(cell[0]); }

                [shader("vertex")]
                float4 cover(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

                [shader("fragment")]
                int fill(float4 at : SV_Position) : SV_Target { return deep(int(at.x) + 3); }
            }
        )*}
    };
}
nested!(spirv: spirv, wgsl: wgsl);

inslang::shader! {
    #[define(DEEP = limit)]
    mod mesh {
        int deep(int limit) { return DEEP; }

        struct Dot { float4 at : SV_Position; }
        [shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("point")]
        void place(uint group : SV_GroupID, OutputVertices<Dot, 1> dots, OutputIndices<uint, 1> points) {
            SetMeshOutputCounts(1, 1);
            dots[0] = { float4(deep(group), 0, 0, 1) };
            points[0] = 0;
        }
    }
}

/// A variant in which `deep` adds up the numbers below its limit, each in a block within the last.
/// Blocks past the source's own limit come from functions that are inlined.
fn nest(variant: inslang::Variant, depth: usize) -> Result<Program> {
    const PER_FUNCTION: usize = 500;
    // The first part ends the function that holds `DEEP`, and the last starts another.
    let mut text = String::from("from0(limit, 0); }");
    for start in (0..depth).step_by(PER_FUNCTION) {
        let end = depth.min(start + PER_FUNCTION);
        text += &format!("[ForceInline] int from{start}(int n, int sum) {{");
        text.extend((start..end).map(|level| format!("if (n > {level}) {{ sum += {level}; ")));
        text += &format!("sum = from{end}(n, sum); {} return sum; }}", "}".repeat(end - start));
    }
    text += &format!("int from{depth}(int n, int sum) {{ return sum");
    Ok(variant.define("DEEP", text).compile()?)
}

fn on_small_stack(work: impl FnOnce() -> Result + Send) -> Result {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, work);
        thread.unwrap().join().unwrap()
    })
}

macro_rules! compute_and_draw {
    ($module:ident, $depth:expr) => {
        on_small_stack(|| {
            let program = nest($module::variant(), $depth)?;
            for ctx in [Context::new()?, Context::cpu()?] {
                let cell = &ctx.buffer(&[5])?;
                let pipeline = $module::run::Pipeline::from_program(&ctx, &program, &())?;
                pipeline.dispatch_groups(&$module::Bindings { cell }, [1; 3])?;
                assert_eq!(cell.read()?, [10]);
            }

            let (ctx, format) = (&Context::new()?, wgpu::TextureFormat::R32Sint);
            let builder =
                RenderPipeline::builder(ctx, $module::cover::Shader, $module::fill::Shader);
            let pipeline = builder.program(&program).color(format).build()?;
            let (target, mut batch) =
                (Texture::<D2, i32>::builder(ctx, [1, 1], format).zeroed()?, ctx.batch());
            let mut pass = batch.render_pass(&[target.cleared(wgpu::Color::BLACK)], None);
            pipeline.draw(&mut pass, &(), (), Draw::vertices(0..3))?;
            drop(pass);
            batch.submit()?;
            assert_eq!(target.read::<i32>()?, [3]);
            Ok(())
        })
    };
}

#[test]
fn deep_spirv_computes_and_draws() -> Result {
    compute_and_draw!(spirv, 1500)
}

#[test]
fn deep_wgsl_computes_and_draws() -> Result {
    compute_and_draw!(wgsl, 120)
}

#[test]
#[ignore = "needs mesh shaders"]
fn a_deep_mesh_shader_makes_its_pipeline() -> Result {
    on_small_stack(|| {
        let (ctx, program) =
            (super::experimental::experimental_context()?, nest(mesh::variant(), 120)?);
        let builder = RenderPipeline::builder(&ctx, mesh::place::Shader, wgsl::fill::Shader);
        builder.program(&program).color(wgpu::TextureFormat::R32Sint).build().map(drop)
    })
}
