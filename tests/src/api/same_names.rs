//! Types of one name, in several namespaces or libraries.

use std::any::TypeId;

use super::{Result, ctx};

inslang::shader! {
    mod lights {
        namespace Sun { public struct Params { public int v; }; } namespace Lamp { public struct Params { public int v; }; }
        public extension Sun::Params { public static int tag() { return 11; } }
        public extension Lamp::Params { public static int tag() { return 22; } }
        public int first() { return Sun.Params.tag(); }
        public int second() { return Lamp.Params.tag(); }
    }

    mod scene {
        use super::lights;
        RWStructuredBuffer<Sun::Params> sun;
        RWStructuredBuffer<Lamp::Params> lamp;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { sun[0].v = first(); lamp[0].v = second(); }
    }

    #[import(east = crate::api::same_names::east::common, west = crate::api::same_names::west::common)]
    mod both {
        import east;
        import west;
        RWStructuredBuffer<EastParams> eastern;
        RWStructuredBuffer<WestParams> western;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { eastern[0].v = 1; western[0].v = 2; }
    }
}

mod east {
    inslang::shader! {
        pub mod common { public struct Params { public int v; } public typedef Params EastParams; }
    }
}

mod west {
    inslang::shader! {
        pub mod common { public struct Params { public int v; } public typedef Params WestParams; }
    }
}

#[test]
fn namespaces_keep_their_types_and_functions_through_use() -> Result {
    assert_ne!(TypeId::of::<lights::SunParams>(), TypeId::of::<lights::LampParams>());
    let sun = &ctx().buffer(&[lights::SunParams::new(0)])?;
    let lamp = &ctx().buffer(&[lights::LampParams::new(0)])?;
    scene::run::pipeline(ctx())?.dispatch_groups(&scene::Bindings { sun, lamp }, [1; 3])?;
    assert_eq!((sun.read()?[0].v, lamp.read()?[0].v), (11, 22));
    Ok(())
}

#[test]
fn libraries_of_one_name_keep_their_types() -> Result {
    let eastern = &ctx().buffer(&[east::common::Params::new(0)])?;
    let western = &ctx().buffer(&[west::common::Params::new(0)])?;
    both::run::pipeline(ctx())?.dispatch_groups(&both::Bindings { eastern, western }, [1; 3])?;
    assert_eq!((eastern.read()?[0].v, western.read()?[0].v), (1, 2));
    Ok(())
}

/// Each use makes a `counter` with the same name, text and span.
macro_rules! with_counter {
    ($next:ident) => {
        inslang::shader! {
            pub mod counter {
                static uint count = 0;
                public uint next() { return ++count; }
            }
            pub mod user { use super::counter; public uint $next() { return next(); } }
            pub mod other_user { use super::counter; public uint again() { return next(); } }
        }
    };
}

mod sun {
    with_counter!(sunNext);
}

mod lamp {
    with_counter!(lampNext);
}

inslang::shader! {
    mod twins {
        use crate::api::same_names::sun::{user, other_user};
        use crate::api::same_names::lamp::user;
        RWStructuredBuffer<uint> counts;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { counts[0] = sunNext(); counts[1] = lampNext(); counts[2] = again(); }
    }
}

#[test]
fn equal_modules_stay_two_and_a_diamond_stays_one() -> Result {
    let counts = &ctx().buffer(&[0; 3])?;
    twins::run::pipeline(ctx())?.dispatch_groups(&twins::Bindings { counts }, [1; 3])?;
    assert_eq!(counts.read()?, [1, 1, 2]);
    let program = twins::variant().compile()?;
    assert_eq!(program.reflection().entry_points[0].spirv, twins::run::SPIRV);
    Ok(())
}
