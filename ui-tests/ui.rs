//! Compares rustc's output for each file in `cases/` with the `.stderr` file beside it.
//!
//! After a deliberate change, run with `TRYBUILD=overwrite` and read the difference.

#[test]
fn diagnostics() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
