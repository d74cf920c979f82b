//! The paths of imports, and options under `#[cfg_attr]`. Each `PAIR` has the right type only if the
//! module has got the right `N`.

inslang::shader! {
    pub mod lib { public struct L { public float p; } public static const int N = 2; }
    pub mod outer { public static const int N = 2; }

    pub mod user { use super::lib; static const int pair[N] = { 1, 1 }; }

    #[import(lib = super::lib)]
    pub mod attributed { import lib; static const int pair[N] = { 1, 2 }; }

    /// The conditions are Rust's.
    #[cfg_attr(true, import(lib = super::lib), allow(dead_code), cfg_attr(true, define(FIRST = 5)))]
    #[cfg_attr(false, define(FIRST = nothing), file = "nowhere.slang")]
    #[cfg_attr(all(true, not(false)), derive(Eq))]
    #[cfg_attr(true, allow(unused))]
    pub mod conditional {
        import lib;
        struct Key { int id; }
        static const int pair[N] = { FIRST, 0 };
    }
}

// With no other module of that name in the same `shader!`, the path starts outside the importer.
mod inner {
    inslang::shader! {
        #[import(lib = super::lib)]
        pub mod user { import lib; static const int pair[N] = { 1, 3 }; }

        #[import(lib = super::outer)]
        pub mod outer { import lib; static const int pair[N] = { 1, 4 }; }
    }
}

fn is_eq(_: impl Eq) {}

pub fn main() {
    let through_use = user::PAIR;
    let through_attribute = attributed::PAIR;
    let from_outside = inner::user::PAIR;
    let namesake = inner::outer::PAIR;
    let conditional = conditional::PAIR;
    let all = [through_use, through_attribute, from_outside, namesake, conditional];
    assert_eq!(all, [[1, 1], [1, 2], [1, 3], [1, 4], [5, 0]]);
    is_eq(conditional::Key::new(1));
}
