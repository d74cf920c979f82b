//! `#[fp_mode(precise)]`

use super::{Result, ctx};

inslang::shader! {
    #[fp_mode(precise)]
    mod rounding {
        RWStructuredBuffer<float> values;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { float big = values[0]; values[1] = (big + values[1]) - big; }
    }
}

#[test]
fn each_rounding_stays_also_in_a_variant() -> Result {
    let values = &ctx().buffer(&[1e8, 1.0])?;
    rounding::run::pipeline(ctx())?.dispatch_groups(&rounding::Bindings { values }, [1; 3])?;
    assert_eq!(values.read()?, [1e8, 0.0]);
    let program = rounding::variant().compile()?;
    assert_eq!(program.reflection().entry_points[0].spirv, rounding::run::SPIRV);
    Ok(())
}

inslang::shader! {
    mod zeros {
        [HostCallable] float plusZero(float x) { return x + 0.0; }
        [HostCallable] float minusZero(float x) { return x - 0.0; }
    }
}

#[test]
fn folding_keeps_the_sign_of_a_zero_right() {
    assert!(zeros::plus_zero(-0.0).is_sign_positive());
    assert!(zeros::minus_zero(-0.0).is_sign_negative());
}
