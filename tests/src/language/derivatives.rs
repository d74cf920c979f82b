//! Both modes of differentiation agree with finite differences on random programs.

use super::optimizer::{check_text, join, seeds};
use super::program::{INPUTS, LENT, Numbers, Program};

const MAIN: &str = r#"
#include "put.slangh"
StructuredBuffer<float> x;
StructuredBuffer<float> d;

void put(Pair.Differential pair) { put(float2(pair.x, pair.y)); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    for (uint k = 0; k < uint(x[10]); k++)
    {
        Bag bag = { x[1], { x[2], x[3], x[4] }, { x[5], x[6] } };
        Bag.Differential dBag = { d[1], { d[2], d[3], d[4] }, { d[5], d[6] } };
        Pair pair = { x[8], x[9] };
        Pair.Differential dPair = { d[8], d[9] };

        var given = diffPair(x[0], d[0]);
        var copied = diffPair(bag, dBag);
        var lent = diffPair(x[7], d[7]);
        var lentPair = diffPair(pair, dPair);
        state = 1;
        put(fwd_diff(top)(k, given, copied, lent, lentPair).d);
        put(lent.d);
        put(lentPair.d);

        lent = diffPair(x[7], d[7]);
        lentPair = diffPair(pair, dPair);
        state = 1;
        bwd_diff(top)(k, given, copied, lent, lentPair, 1.0);
        put(float2(given.d, copied.d.first));
        put(float3(copied.d.items[0], copied.d.items[1], copied.d.items[2]));
        put(copied.d.pair);
        put(lent.d);
        put(lentPair.d);
    }
}
"#;

/// By input: the derivatives of the result and of the `inout` parameters.
fn jacobian(program: &Program, k: u32, inputs: [f64; INPUTS]) -> [[f64; 4]; INPUTS] {
    const STEP: f64 = 1e-6;
    std::array::from_fn(|input| {
        let [above, below] = [STEP, -STEP].map(|step| {
            let mut slots = inputs;
            slots[input] += step;
            [program.run(k, &mut slots), slots[7], slots[8], slots[9]]
        });
        std::array::from_fn(|output| (above[output] - below[output]) / (2.0 * STEP))
    })
}

fn dot<'a>(a: impl IntoIterator<Item = f64>, b: impl IntoIterator<Item = &'a f64>) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn random_programs_have_their_finite_differences() {
    for seed in seeds(6) {
        let mut program = Program::random(seed, Numbers::Floats);
        let [x, d] =
            [(); 2].map(|()| [(); INPUTS].map(|()| program.below(256) as f64 / 128.0 - 1.0));
        let mut text = format!("{}{MAIN}", program.text);
        text += &format!("//< x: {}4.0\n//< d: {}\n", join(x), join(d));
        let adjoints = [&[1.0], &d[LENT]].concat();
        for k in 0..4 {
            let jacobian = jacobian(&program, k, x);
            let forward = (0..4).map(|output| dot(jacobian.map(|row| row[output]), &d));
            let reverse = jacobian.map(|row| dot(row, &adjoints));
            let numbers: String = forward.chain(reverse).map(|it| format!(" {it:.7}")).collect();
            text += &format!("//={numbers}\n");
        }
        check_text(&format!("floats_{seed}"), text);
    }
}
