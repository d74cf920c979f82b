//! The Rust structs of generic instances that differ only in the order of their matrices.

use std::mem::offset_of;

inslang::shader! {
    mod holders {
        struct Holder<T> { T m; float after; }
        struct Both { Holder<row_major float2x3> rows; Holder<float2x3> columns; }
        StructuredBuffer<Both> both;
        RWStructuredBuffer<float> result;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { result[0] = both[0].rows.m[0][1] + both[0].columns.m[0][1]; }
    }
}

#[test]
fn each_order_has_its_own_struct() {
    use holders::Both;
    assert_eq!((offset_of!(Both, rows.after), offset_of!(Both, columns.after)), (32, 48 + 24));
    let both = Both::default();
    let _: inslang::RowMajor<f32, 2, 3, 1> = both.rows.m;
    let _: inslang::ColumnMajor<f32, 2, 3> = both.columns.m;
}
