use super::*;
use crate::gpu::code::Code;
use crate::gpu::{ComputePipeline, Context, Error};
use crate::table::EntryPoint;

crate::shader! {
    #[target(spirv, wgsl)]
    mod loops {
        RWStructuredBuffer<uint> counts;

        [shader("compute")] [numthreads(1, 1, 1)]
        void finite() {
            for (uint i = 0; i < counts[0]; i++)
                counts[1]++;
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void endless() {
            for (uint i = 0; i < counts[0]; i++)
                counts[1]++;
            while (counts[0] != 0)
                counts[2]++;
            for (uint i = 1; i != counts[0] + 1; i += 2)
                counts[3]++;
        }
    }
}

#[test]
fn only_loops_without_the_mark_get_a_counter() -> Result<(), Error> {
    let (ctx, table) = (&Context::new()?, &loops::endless::ENTRY_POINT);
    if ctx.is_cpu() {
        return Ok(());
    }
    let source = wgpu::ShaderSource::SpirV(with_counters(table.spirv, 5).unwrap().into());
    let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
    let raw = ctx.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(loops::endless::pipeline(ctx)?.raw_layout()),
        module: &ctx.device().create_shader_module(descriptor),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let counts = &ctx.buffer(&[9, 0, 0, 0])?;
    ComputePipeline::<loops::endless::Shader>::from_wgpu(ctx, raw)?
        .dispatch_groups(&loops::Bindings { counts }, [1; 3])?;
    assert_eq!(counts.read()?, [9, 9, 5, 5]);
    Ok(())
}

#[test]
fn a_module_whose_loops_all_end_stays_as_it_is() {
    let spirv = loops::finite::SPIRV;
    assert_eq!(bound_in_spirv(spirv).as_deref(), Some(spirv));
    assert!(all_end_in_wgsl(loops::finite::WGSL));
    assert!(!all_end_in_wgsl(loops::endless::WGSL));
}

#[test]
fn other_code_in_a_table_is_not_believed() {
    let is_believed = |change: fn(&mut EntryPoint)| {
        let table = Box::leak(Box::new(loops::finite::ENTRY_POINT));
        change(table);
        Code::of(table).is_from_compiler
    };
    assert!(is_believed(|_| {}));
    assert!(!is_believed(|table| table.spirv = loops::endless::SPIRV));
    assert!(!is_believed(|table| table.wgsl = "loop { // finite"));
    assert!(!is_believed(|table| table.wgsl = ""));
    assert!(!is_believed(|table| table.spirv_without_float_atomics = Some(table.spirv)));
    assert!(!is_believed(|table| table.spirv_without_coherence = Some(table.spirv)));
    assert!(!is_believed(|table| *table = table.with_logging(table.spirv, "", &[], &[])));
    assert!(!is_believed(|table| {
        *table = EntryPoint::new(table.name, table.stage, table.bindings)
            .with_spirv(table.spirv, table.spirv_name);
    }));
}
