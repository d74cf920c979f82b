//! Safe code cannot make the runtime believe that its own SPIR-V is the compiler's.
#![forbid(unsafe_code)]

use inslang::table::EntryPoint;

inslang::shader! {
    mod honest {
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {}
    }
}

const OTHER: EntryPoint = honest::run::ENTRY_POINT.with_spirv(&[0x0723_0203], "main");

fn by_the_method() -> EntryPoint {
    OTHER.vouched()
}

fn by_the_field() -> EntryPoint {
    let mut table = OTHER;
    table.vouched = honest::run::ENTRY_POINT.vouched;
    table
}

fn main() {
    by_the_method();
    by_the_field();
}
