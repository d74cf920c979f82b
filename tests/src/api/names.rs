//! Slang's names in Rust, whatever they are.

use super::{Result, ctx};

inslang::shader! {
    mod scoped {
        struct Params { int plain; }
        namespace blur {
            struct Params { float radius; }
            static const int taps = 5;
            static const int unique = 1;
        }
        struct Lamp { struct Params { uint lumen; } enum Kind { Spot = 2 } Kind kind; }
        struct Wall { enum Kind { Brick = 3 } Kind kind; }
        static const int taps = 9;

        StructuredBuffer<Params> a;
        StructuredBuffer<blur.Params> b;
        StructuredBuffer<Lamp.Params> c;
        StructuredBuffer<Lamp> lamps;
        StructuredBuffer<Wall> walls;
    }

    mod taken {
        struct Option { int Some; int value; int f; int _1; int self; int gen; }
        // clippy objects to these in Rust.
        struct Many { int a, b, c, d, e, f, g, h; }
        StructuredBuffer<Many> many;
        static const float PI = 3.14159265;
        struct Shader { int arguments; }
        enum Ok { Ok, Err, Same = 0, Below = -1 }
        static const int _1 = 1;
        static const int BINDINGS = 2;
        static const float endless = 1.0 / 0.0;
        static const int lowest = -2147483647 - 1;
        static const String quoted = "\"{}\\\n";

        RWStructuredBuffer<Option> impl;
        StructuredBuffer<Shader> ctx;

        [shader("compute")] [numthreads(1, 1, 1)]
        void f32(uniform int crate) { impl[0].gen = impl[0].self + ctx[0].arguments + crate; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void str() {}

        [shader("compute")] [numthreads(1, 1, 1)]
        void core() {}
    }

    #[file = "shaders/letters.slang"]
    mod letters;
}

#[test]
fn scopes_tell_apart_what_has_one_name() {
    assert_eq!(scoped::Params::new(1).plain, 1);
    assert_eq!((scoped::BlurParams::new(2.0).radius, scoped::LampParams::new(3).lumen), (2.0, 3));
    assert_eq!((scoped::LampKind::SPOT.0, scoped::WallKind::BRICK.0), (2, 3));
    assert_eq!((scoped::TAPS, scoped::BLUR_TAPS, scoped::UNIQUE), (9, 5, 1));
}

#[test]
fn names_that_rust_or_the_generated_code_have_taken() -> Result {
    let options = ctx().buffer(&[taken::Option::new(1, 2, 3, 4, 5, 6)])?;
    let shaders = ctx().buffer(&[taken::Shader::new(20)])?;
    let bindings = taken::f32::Bindings { r#impl: &options, ctx: &shaders, crate_: 300 };
    taken::f32::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!(options.read()?, [taken::Option::new(1, 2, 3, 4, 5, 325)]);
    assert_eq!(
        (taken::ENDLESS, taken::LOWEST, taken::QUOTED),
        (f32::INFINITY, i32::MIN, "\"{}\\\n")
    );
    assert_eq!((taken::BINDINGS, taken::MODULE_BINDINGS.len(), taken::Ok::BELOW.0), (2, 3, -1));
    Ok(())
}

#[test]
fn letters_beyond_ascii() {
    let size = letters::Größe::new(1.0, 2.0);
    assert_eq!((size.höhe, size.mub2), (1.0, 2.0));
}

inslang::shader! {
    mod ordered {
        struct Step { MemoryOrder order; }
        struct Memory_Order { uint count; }
        RWStructuredBuffer<Atomic<uint>> counter;
        StructuredBuffer<Step> steps;
        StructuredBuffer<Memory_Order> orders;

        [shader("compute")] [numthreads(1, 1, 1)]
        void count() { counter[0].add(orders[0].count + uint(steps[0].order)); }
    }
}

#[test]
fn an_enum_of_the_standard_library_is_a_number_and_takes_no_name() {
    assert_eq!(ordered::Step::new(3).order, 3i32);
    assert_eq!(ordered::MemoryOrder::new(2).count, 2);
}

inslang::shader! {
    mod shown {
        [numthreads(1, 1, 1)] void run(uniform int type, uniform float2 maxAge) { assert(maxAge.x > type); }
        [numthreads(1, 1, 1)] void idle() {}
    }
}

#[test]
fn bindings_and_shaders_are_shown_as_a_derive_would() {
    let bindings = shown::Bindings { r#type: 1, max_age: [2.0, 3.0] };
    assert_eq!(format!("{bindings:?}"), "Bindings { type: 1, max_age: [2.0, 3.0] }");
    assert_eq!(
        format!("{:?}", (shown::idle::Shader, shown::idle::Bindings {})),
        "(Shader, Bindings)"
    );
}
