//! Each way in which a shader takes its parameters.

use inslang::table::{BindingKind, Stages};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    mod values {
        struct Push { float3 offset; }
        uniform float gain;
        uniform bool enabled;
        cbuffer Tuning { float bias; }
        [[vk::push_constant]] ConstantBuffer<Push> push;
        RWStructuredBuffer<float> sums;

        [shader("compute")] [numthreads(1, 1, 1)]
        void globals() { if (enabled) sums[0] = sums[0] * gain + push.offset.z + bias; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void add(uniform uint at, uniform float amount) { sums[at] += amount; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void count(uniform uint at, uniform int amount, RWStructuredBuffer<int> counts) {
            counts[at] += amount;
        }
    }

    mod bulky {
        RWStructuredBuffer<float> last;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run(uniform float4 table[17]) { last[0] = table[16].w; }
    }

    mod blocks {
        struct Material { float weight; StructuredBuffer<float> table; StructuredBuffer<int> spare; }
        RWStructuredBuffer<float> sums;
        ParameterBlock<Material> material;

        [shader("compute")] [numthreads(1, 1, 1)]
        void weigh() { sums[0] = material.weight; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void look() { sums[1] = material.table[0]; }
    }

    mod streams {
        struct Source { ByteAddressBuffer bytes; }
        Source source;
        AppendStructuredBuffer<uint> found;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { found.Append(source.bytes.Load(4)); }
    }

    #[specialize(twice = scale<Double, 1>, eightfold = scale<Double, 3>)]
    mod generic {
        interface IStep { static int apply(int x); }
        struct Double : IStep { static int apply(int x) { return 2 * x; } }
        RWStructuredBuffer<int> number;

        [shader("compute")] [numthreads(1, 1, 1)]
        void scale<S : IStep, let N : int>() {
            for (int i = 0; i < N; i++) number[0] = S.apply(number[0]);
        }
    }

    #[type_arguments(int2)]
    mod parameterized {
        type_param T : IArithmetic;
        RWStructuredBuffer<T> items;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { items[0] = items[0] + items[1]; }
    }
}

#[test]
fn plain_values_are_fields_and_change_between_dispatches() -> Result {
    let (sums, counts) = (ctx().buffer(&[1.0, 0.0])?, ctx().buffer(&[0, 0])?);
    let all = values::Bindings {
        gain: 2.0,
        enabled: true,
        tuning: &ctx().uniform(&values::Tuning::new(0.5))?,
        push: values::Push::new([0.0, 0.0, 3.0]),
        sums: &sums,
        counts: &counts,
        at: 1,
        add_amount: 0.25,
        count_amount: -4,
    };
    let (globals, mut batch) = (values::globals::pipeline(ctx())?, ctx().batch());
    batch.dispatch_groups(&globals, &all, [1; 3])?;
    batch.dispatch_groups(&globals, &values::Bindings { gain: 10.0, ..all }, [1; 3])?;
    batch.dispatch_groups(&values::add::pipeline(ctx())?, &all, [1; 3])?;
    batch.dispatch_groups(&values::count::pipeline(ctx())?, &all, [1; 3])?;
    let own = values::add::Bindings { sums: &sums, at: 1, amount: 8.0 };
    batch.dispatch_groups(&values::add::pipeline(ctx())?, &own, [1; 3])?;
    batch.submit()?;
    assert_eq!((sums.read()?, counts.read()?), (vec![58.5, 8.25], vec![0, -4]));
    Ok(())
}

#[test]
fn parameters_too_large_for_a_push_constant_go_into_a_buffer() -> Result {
    let (last, table) = (&ctx().buffer(&[0.0])?, std::array::from_fn(|at| [at as f32; 4]));
    bulky::run::pipeline(ctx())?.dispatch_groups(&bulky::Bindings { last, table }, [1; 3])?;
    assert_eq!((last.read()?, bulky::run::ENTRY_POINT.push_constants), (vec![16.0], None));
    Ok(())
}

#[test]
fn one_block_serves_every_entry_point() -> Result {
    let (data, table) = (ctx().uniform(&blocks::Material::new(1.0))?, ctx().buffer(&[6.0])?);
    let members =
        blocks::material::Members { data: &data, table: &table, spare: &ctx().buffer(&[0])? };
    let (material, sums) =
        (blocks::material::Block::new(ctx(), &members)?, ctx().buffer_zeroed(2)?);
    data.write(&blocks::Material::new(5.0))?;

    let (all, look) =
        (blocks::Bindings { sums: &sums, material: &material }, blocks::look::pipeline(ctx())?);
    blocks::weigh::pipeline(ctx())?.dispatch_groups(&all, [1; 3])?;
    look.dispatch_groups(&all, [1; 3])?;
    assert_eq!((sums.read()?, blocks::material::GROUP), (vec![5.0, 6.0], 1));
    let aliased = blocks::Bindings { sums: &table, ..all };
    assert_fails(look.dispatch_groups(&aliased, [1; 3]), "`material.table` reads");
    Ok(())
}

#[test]
fn nested_resources_and_counters() -> Result {
    let (found, counter) = (ctx().buffer_zeroed(2)?, ctx().buffer(&[1])?);
    let bytes = ctx().buffer(&[0u8, 0, 0, 0, 1, 2, 0, 0])?.cast()?;
    let bindings =
        streams::Bindings { source_bytes: &bytes, found: &found, found_counter: &counter };
    streams::run::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!((found.read()?, counter.read()?), (vec![0, 513], vec![2]));
    Ok(())
}

#[test]
fn instances_of_generic_shaders() -> Result {
    let (number, items) = (ctx().buffer(&[1])?, ctx().buffer(&[[1, 2], [30, 40]])?);
    generic::twice::pipeline(ctx())?
        .dispatch_groups(&generic::Bindings { number: &number }, [1; 3])?;
    generic::eightfold::pipeline(ctx())?
        .dispatch_groups(&generic::Bindings { number: &number }, [1; 3])?;
    let bindings = parameterized::Bindings { items: &items };
    parameterized::run::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!((number.read()?[0], items.read()?[0]), (16, [31, 42]));
    Ok(())
}

#[test]
fn the_tables_describe_the_layout() {
    let entry = values::globals::ENTRY_POINT;
    let rows: Vec<_> = entry
        .bindings
        .iter()
        .map(|binding| (binding.set, binding.binding, binding.kind.vulkan()))
        .collect();
    assert_eq!(rows, [(0, 0, 6), (0, 1, 6), (0, 2, 7)]);
    assert_eq!(entry.bindings[2].kind, BindingKind::Storage { min_size: 4, writable: true });
    assert_eq!((entry.bindings[2].visibility, entry.spirv[0]), (Stages::COMPUTE, 0x0723_0203));
    assert_eq!(entry.push_constants.map(|range| range.size), Some(16));
    assert_eq!(values::globals::LIMITS.max_immediate_size, 16);
}
