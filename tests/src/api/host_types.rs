//! The generated structs, enums and constants.

use std::mem::offset_of;

use inslang::half::f16;
use inslang::{Bool, Padded, TailBuffer};

use super::{Result, ctx};

inslang::shader! {
    #[derive(Eq, Hash, Clone)]
    mod hashed {
        struct Key { uint id; uint3 cell; bool live; }
        RWStructuredBuffer<Key> keys;
    }

    mod types {
        enum Blend { Replace, AddAlpha = 4 }
        [Flags] enum Sides : uint { Top, Left }
        struct Span { float from; float to; }
        struct Style {
            bool bold;
            Span span;
            bool3 mirror;
            float stops[40];
            float2x2 skew;
            float3 corners[2];
            Blend blends[2];
            half opacity;
        }
        struct Names { uint fn; uint super; uint _pad0; float3 MVPScale; }
        struct Pair<T> { T first; T second; }

        static const uint maxLights = 2 * 4;
        static const float3 UP = float3(0, 1, 0);
        static const Span unit = { 0, 1 };
        static const float2x2 TURN = float2x2(1, 2, 3, 4);

        ConstantBuffer<Style> style;
        RWStructuredBuffer<Style> styles;
        RWStructuredBuffer<float3> loop;
        StructuredBuffer<Names> names;
        StructuredBuffer<Pair<int>> pairs;

        [shader("compute")] [numthreads(1, 1, 1)]
        void copyStyle() {
            styles[0] = style;
            loop[1] = float3(mul(style.skew, float2(1, 10)), style.mirror.z ? style.stops[39] : 0);
        }
    }

    mod lanes {
        struct Wheel { float3 hub; float spin; float3 spokes[2]; float3x3 frame; uint worn; }
        RWStructuredBuffer<Wheel> wheels;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {
            Wheel it = wheels[1];
            wheels[0].hub = float3(it.spin, it.spokes[1].y, wheels[1].frame[0][2]);
        }
    }

    mod matrices {
        struct Both { float4x4 plain; row_major float4x4 flipped; float3x3 small; float2x3 oblong; }
        ConstantBuffer<Both> both;
        RWStructuredBuffer<float4> products;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {
            float4 v = float4(1, 2, 3, 4);
            products[0] = mul(both.plain, v);
            products[1] = mul(both.flipped, v);
            products[2] = float4(mul(both.small, v.xyz), 0);
            products[3] = float4(mul(both.oblong, v.xyz), 0, 0);
        }
    }

    mod short {
        struct Ramp { float3 first; float rest[]; }
        GLSLShaderStorageBuffer<Ramp> ramp;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { ramp.rest[0] += ramp.first.z; }
    }

    mod queue {
        struct Queue { uint total; uint items[]; }
        GLSLShaderStorageBuffer<Queue> queue;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { queue.total += queue.items[0]; queue.items[1] = 9; }
    }

    mod sliders {
        [__AttributeUsage(_AttributeTargets.Var)]
        struct RangeAttribute { float min; float max; }
        [__AttributeUsage(_AttributeTargets.Function)]
        struct TitleAttribute { String text; }
        struct Look { [Range(0, 1)] float gain; float fixed; [Range(-2, 2)] float bias; }
        struct Shape { [Range(0, 1)] float size; [Range(3, 9)] int sides; [Range(0, 1)] float3 tint; }
        ConstantBuffer<Look> look;
        ConstantBuffer<Shape> shape;

        [Title("Grade")] [shader("compute")] [numthreads(1, 1, 1)]
        void run() {}
    }

    #[conformance(Square: IShape = 3, Skewed: IShape = 5, Point: IShape)]
    mod shapes {
        interface IShape { float area(); }
        struct Square : IShape { float edge; float area() { return edge * edge; } }
        struct Point : IShape { float area() { return -1; } }
        struct Skewed : IShape {
            half scale;
            row_major float2x2 sides;
            float area() { return scale * (sides[0][1] + 10 * sides[1][0]); }
        }
        ConstantBuffer<Skewed> extra;
        RWStructuredBuffer<IShape> shapes;
        RWStructuredBuffer<float> areas;

        [shader("compute")] [numthreads(3, 1, 1)]
        void run(uint id : SV_GroupIndex) {
            areas[id] = shapes[id].area();
            if (id == 0) shapes[id] = extra;
        }
    }
}

#[test]
fn one_struct_under_two_layouts() -> Result {
    needs!(SHADER_F16);
    use types::{Blend, Span, Style, StyleStd140};
    assert_eq!((offset_of!(Style, span), offset_of!(StyleStd140, span)), (4, 16));
    let mut style = StyleStd140 {
        bold: Bool::TRUE,
        span: Span::new(1.0, 2.0).into(),
        mirror: [false, false, true].into(),
        skew: [[1.0, 2.0], [3.0, 4.0]].into(),
        corners: [[1.0; 3], [2.0; 3]].into(),
        blends: [Blend::REPLACE.0, Blend::ADD_ALPHA.0].into(),
        opacity: f16::from_f32(0.25),
        ..Default::default()
    };
    style.stops[39] = 7.0;

    let (styles, points) = (ctx().buffer_zeroed(1)?, ctx().buffer(&[Padded::new([5.0; 3]); 2])?);
    let bindings =
        types::Bindings { style: &ctx().uniform(&style)?, styles: &styles, r#loop: &points };
    types::copy_style::pipeline(ctx())?.dispatch_groups(&bindings, [1, 1, 1])?;
    let copied = styles.read()?[0];
    assert_eq!((copied, StyleStd140::from(copied)), (Style::from(style), style));
    assert_eq!((copied.stops[39], copied.blends[1]), (7.0, Blend::ADD_ALPHA));
    assert_eq!(points.read()?, [[5.0; 3], [31.0, 42.0, 7.0]]);
    Ok(())
}

#[test]
fn three_components_leave_a_lane_that_only_a_scalar_fills() -> Result {
    use lanes::Wheel;
    let offsets = [offset_of!(Wheel, spin), offset_of!(Wheel, spokes), offset_of!(Wheel, frame)];
    assert_eq!((offsets, offset_of!(Wheel, worn), size_of::<Wheel>()), ([12, 16, 48], 96, 112));
    let words: [f32; 28] = std::array::from_fn(|at| at as f32);
    let wheels = ctx().buffer(&[Wheel::default(), bytemuck::cast(words)])?;
    lanes::run::pipeline(ctx())?.dispatch_groups(&lanes::Bindings { wheels: &wheels }, [1; 3])?;
    assert_eq!(wheels.read()?[0], Wheel { hub: [3.0, 9.0, 20.0], ..Default::default() });
    Ok(())
}

#[test]
fn names_follow_rust() {
    let names = types::Names::new(1, 2, 3, [4.0; 3]);
    assert_eq!((names.r#fn, names.super_, names._pad0, names.mvp_scale), (1, 2, 3, [4.0; 3]));
    let expected = "Names { fn: 1, super_: 2, _pad0: 3, mvp_scale: [4.0, 4.0, 4.0] }";
    assert_eq!(format!("{names:?}"), expected);
    assert_eq!(types::PairInt::new(1, 2).second, 2);
}

#[test]
fn padding_takes_no_part_in_comparison() {
    let key = hashed::Key::new(1, [2, 3, 4], true);
    let noisy = bytemuck::cast([1u32, 99, 99, 99, 2, 3, 4, 7]);
    assert!(std::collections::HashSet::from([key]).contains::<hashed::Key>(&noisy));
}

#[test]
fn constants_and_enums() {
    use types::{Blend, Sides};
    assert_eq!((types::MAX_LIGHTS, types::UP, types::UNIT.to), (8, [0.0, 1.0, 0.0], 1.0));
    assert_eq!(types::TURN.rows(), [[1.0, 2.0], [3.0, 4.0]]);
    assert_eq!(format!("{:?}", [Blend(4), Blend(5)]), "[Blend::ADD_ALPHA, Blend(5)]");
    assert!((Sides::TOP | Sides::LEFT).contains(Sides(2)));
}

#[test]
fn glam_and_mint_matrices_keep_their_meaning() -> Result {
    let large = glam::Mat4::from_cols_array(&std::array::from_fn(|at| at as f32));
    let (small, v) = (glam::Mat3::from_mat4(large), glam::vec4(1.0, 2.0, 3.0, 4.0));
    let oblong = mint::RowMatrix2x3::from([[1.0f32, 0.0, 2.0], [0.0, 5.0, 0.0]]);
    let both = ctx().uniform(&matrices::Both::new(large, large, small, oblong))?;
    let products = ctx().buffer_zeroed(4)?;
    let bindings = matrices::Bindings { both: &both, products: &products };
    matrices::run::pipeline(ctx())?.dispatch_groups(&bindings, [1, 1, 1])?;
    let last = glam::vec4(7.0, 10.0, 0.0, 0.0);
    let expected = [large * v, large * v, (small * v.truncate()).extend(0.0), last];
    assert_eq!(products.read()?, expected.map(|product| product.to_array()));
    Ok(())
}

#[test]
fn the_glam_of_bevy_converts_too() {
    let columns = std::array::from_fn(|at| at as f32);
    let (older, newer) =
        (glam033::Mat4::from_cols_array(&columns), glam::Mat4::from_cols_array(&columns));
    let matrix = inslang::RowMajor::<f32, 4, 4, 0>::from(older);
    assert_eq!((matrix, glam033::Mat4::from(matrix)), (newer.into(), older));
    assert_eq!(inslang::Padded::from(glam033::vec3(1.0, 2.0, 3.0)).value, [1.0, 2.0, 3.0]);
}

#[test]
fn a_struct_with_a_tail() -> Result {
    let queue = TailBuffer::new(ctx(), &queue::Queue::new(0), &[5, 6])?;
    queue.write_header(&queue::Queue::new(10))?;
    queue::run::pipeline(ctx())?.dispatch_groups(&queue::Bindings { queue: &queue }, [1, 1, 1])?;
    assert_eq!((queue.read_header()?.total, queue.tail().read()?), (15, vec![5, 9]));
    Ok(())
}

#[test]
fn a_tail_may_end_in_the_padding_of_its_header() -> Result {
    let ramp = &TailBuffer::new(ctx(), &short::Ramp::new([1.0, 2.0, 3.0]), &[4.0])?;
    short::run::pipeline(ctx())?.dispatch_groups(&short::Bindings { ramp }, [1, 1, 1])?;
    assert_eq!(ramp.tail().read()?, [7.0]);
    Ok(())
}

#[test]
fn user_attributes_are_constants() {
    assert_eq!(sliders::Look::GAIN_RANGE, sliders::RangeAttribute { min: 0.0, max: 1.0 });
    let rows = sliders::Look::RANGE_FIELDS
        .iter()
        .map(|field| (field.name, field.offset, field.attribute.min));
    assert_eq!(rows.collect::<Vec<_>>(), [("gain", 0, 0.0), ("bias", 8, -2.0)]);
    assert_eq!(sliders::run::TITLE.text, "Grade");
}

#[test]
fn an_annotated_field_is_lent_only_as_its_own_type() {
    let [size, sides, tint] = sliders::Shape::RANGE_FIELDS else { panic!("three fields") };
    let mut shape = sliders::Shape::default();
    *size.get_mut::<f32>(&mut shape).unwrap() = 0.5;
    *sides.get_mut::<i32>(&mut shape).unwrap() = 7;
    *tint.get_mut::<[f32; 3]>(&mut shape).unwrap() = [1.0, 2.0, 3.0];
    assert_eq!(shape, sliders::Shape::new(0.5, 7, [1.0, 2.0, 3.0]));
    assert_eq!(sides.get_mut::<f32>(&mut shape), None);
    assert_eq!(size.get_mut::<f32>(&mut sliders::Look::default()), None);
}

#[test]
fn interface_values_convert_from_and_to_their_types() -> Result {
    needs!(SHADER_F16);
    use shapes::{IShape, Point, SkewedStd140, Square};
    let skewed = SkewedStd140::new(f16::from_f32(2.0), [[1.0, 2.0], [3.0, 4.0]]);
    let shapes =
        ctx().buffer::<IShape>(&[Square::new(3.0).into(), skewed.into(), Point::new().into()])?;
    let (extra, areas) = (ctx().uniform(&skewed)?, ctx().buffer_zeroed(3)?);
    let bindings = shapes::Bindings { extra: &extra, shapes: &shapes, areas: &areas };
    shapes::run::pipeline(ctx())?.dispatch_groups(&bindings, [1, 1, 1])?;
    assert_eq!(areas.read()?, [9.0, 64.0, -1.0]);
    let written = shapes.read()?[0];
    assert_eq!((written.id, written.try_into()), (5, Ok(skewed)));
    assert_eq!(Square::try_from(written), Err(written));
    Ok(())
}
