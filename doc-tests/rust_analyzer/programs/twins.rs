//! Modules of one name and text stay apart, and one that arrives by two ways stays one.

use inslang::Buffer;

macro_rules! with_counter {
    ($alias:ident) => {
        inslang::shader! {
            pub mod counter {
                static uint count = 0;
                public struct Tick { public uint count; }
            }
            pub mod user { use super::counter; public typedef Tick $alias; }
        }
    };
}

mod east {
    with_counter!(EastTick);
    inslang::shader! { pub mod other { use super::counter; public typedef Tick OtherTick; } }
}

mod west {
    with_counter!(WestTick);
}

inslang::shader! {
    #[import(east = east_user, other = east_other, west = west_user)]
    mod both {
        import east;
        import other;
        import west;
        RWStructuredBuffer<EastTick> eastern;
        RWStructuredBuffer<OtherTick> diamond;
        RWStructuredBuffer<WestTick> western;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { eastern[0] = diamond[0]; western[0].count = 1; }
    }
}

use east::{other as east_other, user as east_user};
use west::user as west_user;

#[allow(dead_code)]
fn bind(
    eastern: &Buffer<east::counter::Tick>,
    diamond: &Buffer<east::counter::Tick>,
    western: &Buffer<west::counter::Tick>,
) {
    let _ = both::Bindings { eastern, diamond, western };
}

pub fn main() {
    use std::any::TypeId;
    assert_ne!(TypeId::of::<east::counter::Tick>(), TypeId::of::<west::counter::Tick>());
}
