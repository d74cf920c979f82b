//! `Default` gives what `S s = {};` gives in the shader.

use std::marker::PhantomData;

use inslang::bytemuck::{Zeroable, bytes_of};
use inslang::shader;

use super::{Result, ctx};

shader! {
    mod parts {
        public struct Lens { public float zoom = 1.5; public float2 shift; }
        public struct Counted<T, let N : int> { public T item; public int count = N; }
        public struct Hidden { public int v; __init() { v = 9; } }
    }

    #[conformance(Disc: IShape)]
    mod all {
        use super::parts;
        enum Mode { Off, Slow, Fast }
        interface IShape { float area(); }
        struct Disc : IShape { float radius = 2; float area() { return radius; } }
        struct Base { int id = -3; }
        struct Bits { uint low : 4; uint high : 4; __init() { low = 1; high = 2; } }
        struct Wide { Lens lenses[1000]; float last = 4; }
        struct Built { Lens lenses[100]; float last; __init() { last = 6; } }
        struct Everything : Base {
            bool on = true;
            float3 axis = normalize(float3(0, 3, 4));
            Mode mode = Mode.Fast;
            half small = 0.5;
            uint8_t tiny = 200;
            float2x3 columns = float2x3(1, 2, 3, 4, 5, 6);
            row_major float2x3 rows = float2x3(1, 2, 3, 4, 5, 6);
            float weights[3] = { 1, 2 };
            Lens lenses[2];
            Lens chosen = { 3, float2(1, 1) };
            Counted<Lens, 7> counted;
            Bits bits;
            int twice = 2 * id;
        }
        struct Plain { float before; Lens lens; }
        struct Material { Texture2D albedo; float gain = 2; Plain plain; }
        struct Queue { uint capacity = 8; float items[]; }
        struct Corner { float3 at; float4 tint = 1; float2x2 turn = float2x2(1, 2, 3, 4); }

        uniform float exposure;
        struct Dependent { float gain = exposure; }
        static int serial = 0;
        public struct Busy { public int id = serial++; public float seen = material.albedo.Load(int3(0)).x + wide[0].last; }
        struct Holder { IShape shape = Disc(3); }
        StructuredBuffer<Holder> holders;
        struct Around { Dependent inner; }

        RWStructuredBuffer<Everything> stored;
        ConstantBuffer<Everything> current;
        ParameterBlock<Material> material;
        GLSLShaderStorageBuffer<Queue> queue;
        StructuredBuffer<Wide> wide;
        StructuredBuffer<Built> built;
        StructuredBuffer<IShape> shapes;
        StructuredBuffer<Around> around;
        StructuredBuffer<Hidden> hidden;

        [shader("compute")] [numthreads(1, 1, 1)]
        void reset() { Everything value = {}; stored[0] = value; }

        [shader("vertex")]
        float4 place(Corner corner) : SV_Position { return float4(corner.at, 1); }
    }
}

#[test]
fn default_has_the_bytes_that_the_shader_stores() -> Result {
    needs!(SHADER_F16);
    let stored = &ctx().buffer_zeroed(1)?;
    all::reset::pipeline(ctx())?.dispatch_groups(&all::reset::Bindings { stored }, [1; 3])?;
    let value = all::Everything::default();
    assert_eq!(bytes_of(&stored.read()?[0]), bytes_of(&value));
    assert_eq!((value.base.id, value.twice, value.mode), (-3, -6, all::Mode::FAST));
    assert_eq!((value.columns[(0, 2)], value.rows[(1, 0)]), (3.0, 4.0));
    assert_eq!((value.counted.count, value.bits.low_high), (7, 0x21));
    assert_eq!(all::EverythingStd140::default(), value.into());
    assert_eq!(all::Everything::zeroed().base.id, 0);
    Ok(())
}

#[test]
fn every_kind_of_struct_has_its_initializers() {
    let (lens, material) = (parts::Lens::default(), all::Material::default());
    assert_eq!((lens.zoom, material.gain, material.plain.lens.zoom), (1.5, 2.0, 1.5));
    assert_eq!((all::Queue::default().capacity, all::Disc::default().radius), (8, 2.0));
    let wide = all::Wide::default();
    assert_eq!((wide.lenses[999], wide.last), (lens, 4.0));
    let built = all::Built::default();
    assert_eq!((built.lenses[99], built.last), (lens, 6.0));
    let hidden: parts::Hidden = all::Hidden::default();
    assert_eq!(hidden.v, 9);
    assert_eq!(all::Holder::default().shape, all::Disc::new(3.0).into());
    let corner = all::Corner::default();
    assert_eq!(
        (corner.at, corner.tint, corner.turn),
        ([0.0; 3], [1.0; 4], [[1.0, 3.0], [2.0, 4.0]])
    );
}

/// An inherent constant wins over a trait's, where its bound holds.
struct Probe<T>(PhantomData<T>);

impl<T: Default> Probe<T> {
    const HAS_DEFAULT: bool = true;
}

trait Otherwise {
    const HAS_DEFAULT: bool = false;
}

impl<T> Otherwise for Probe<T> {}

#[test]
fn an_initializer_that_is_no_constant_leaves_no_default() {
    let found = [
        Probe::<all::Plain>::HAS_DEFAULT,
        Probe::<all::Dependent>::HAS_DEFAULT,
        Probe::<all::Around>::HAS_DEFAULT,
        Probe::<all::Busy>::HAS_DEFAULT,
    ];
    assert_eq!(found, [true, false, false, false]);
}

inslang::shader! {
    mod packed {
        struct Bits { uint low : 3 = 5; uint high : 4 = 9; }
        RWStructuredBuffer<Bits> all;
    }
}

#[test]
fn bit_fields_have_their_defaults() {
    assert_eq!(packed::Bits::default().low_high, 5 | 9 << 3);
}
