//! Both modes of differentiation agree with finite differences, on random programs and on the library.

use inslang_compiler::{Optimization, Target};
use inslang_tests::case::Case;
use inslang_tests::check::check;
use inslang_tests::{cases_folder, cpu, gpu};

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
    for seed in seeds(12) {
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
            let numbers: String =
                forward.chain(reverse).map(|number| format!(" {number:.7}")).collect();
            text += &format!("//={numbers}\n");
        }
        check_text(&format!("floats_{seed}"), text);
    }
}

/// Expressions in the `float3`s `a`, `b` and `c`, whose components lie between 0.15 and 0.85.
const EXPRESSIONS: &str = "
    abs(a - b); fabs(a - b); min(a, b); max(a, b); fmin(a, b); fmax(a, b); fdim(a, b); min3(a, b, c);
    max3(a, b, c); median3(a, b, c); fmin3(a, b, c); fmax3(a, b, c); fmedian3(a, b, c);
    clamp(a, b, b + c); saturate(2 * a); mad(a, b, c); fma(a, b, c); lerp(a, b, c); step(a, b) * c;
    smoothstep(-b, c + 1, a); sign(a - b) * c; floor(3 * a) + b; ceil(3 * a) + b; trunc(3 * a) + b;
    round(3 * a) + b; rint(3 * a) + b; frac(3 * a); fract(3 * a); fmod(3 * a, b + 0.5); modf(3 * a, b) + b;
    rcp(a); divide(a, b); sqrt(a); rsqrt(a); pow(a, b); powr(a, b); exp(a); exp2(a); exp10(a); log(a);
    log2(a); log10(a); sin(a); cos(a); tan(a); (sincos(a, b, c), b * c); sinpi(a); cospi(a); tanpi(a / 3);
    asin(a); acos(a); atan(a); atan2(a, b); sinh(a); cosh(a); tanh(a); asinh(a); acosh(a + 1); atanh(a);
    degrees(a); radians(a); copysign(a, b - c); ldexp(a, b); dot(a, b); cross(a, b); length(a);
    distance(a, b + 1); normalize(a); reflect(a, b); refract(normalize(a), -normalize(b), c.x);
    faceforward(a, b - 0.5, c); dst(a.xyzx, b.xyzx).yzw; lit(a.x, b.x, c.x).yzw; select(a > b, a * a, c);
    mul(float3x2(a, b), c.xy); mul(c.yz, float2x3(a, b)); mul(transpose(float2x3(a, b)), float2x3(c, a))[1];
    determinant(float2x2(a, b.x)); determinant(float3x3(a, b, c));
    determinant(float4x4(a, b, c, a * b, b * c, a.x)); a.zzx * float3(b.yx, 2) / -c; (float2x3(a, b) * float2x3(c, c))[1]";

/// They give no floats, or the checker refuses to differentiate them, or `half` is too coarse.
const UNTESTED: &str = "any all and or isnan isinf isfinite frexp nextafter dot2add";

const POINTS: usize = 16;

/// For one expression at one point: the forward and the reverse derivative along a direction, and the
/// differences on both sides.
const MEASURE: &str = r#"
StructuredBuffer<float4> random;
RWStructuredBuffer<float4> result;

[shader("compute")] [numthreads(16, 1, 1)]
void main(uint point : SV_GroupIndex, uint k : SV_GroupID)
{
    let x = float3x3(random[6 * point].xyz, random[6 * point + 1].xyz, random[6 * point + 2].xyz);
    let d = float3x3(random[6 * point + 3].xyz, random[6 * point + 4].xyz, random[6 * point + 5].xyz) - 0.5;
    float3 values;
    for (int i = 0; i < 3; i++)
        values[i] = f(k, x + d * (i - 1) / 64);
    var pair = diffPair(x, d);
    let forward = fwd_diff(f)(k, pair).d;
    bwd_diff(f)(k, pair, 1.0);
    let reverse = dot(float3(1), mul(pair.d * d, float3(1)));
    result[16 * k + point] = float4(forward, reverse, (values.yz - values.xy) * 64);
}
"#;

#[test]
fn the_library_has_its_finite_differences() {
    let expressions: Vec<&str> = EXPRESSIONS.split(';').map(str::trim).collect();
    let cases = expressions
        .iter()
        .zip(0..)
        .map(|(expression, k)| format!("case {k}: y = {expression}; break;\n"));
    let function = format!(
        "[Differentiable] float f(uint k, float3x3 x)\n{{\nfloat3 a = x[0], b = x[1], c = x[2], y = 0;\n\
         switch (k) {{\n{}}}\nreturn dot(y, float3(1, -2, 3));\n}}",
        cases.collect::<String>()
    );
    for seed in seeds(1) {
        let mut random = fastrand::Rng::with_seed(seed);
        let numbers = join((0..24 * POINTS).map(|_| 0.15 + 0.7 * random.f32()));
        let (count, floats) = (expressions.len(), 4 * POINTS * expressions.len());
        let text = format!(
            "{function}{MEASURE}//< random: {numbers}\n//= {floats}*_\n//@ groups {count} 1 1"
        );
        let case = Case::parse("library.slang".as_ref(), text).unwrap();
        let compiled = case.compile(&case.text, Optimization::Full);
        let module = compiled.module.unwrap_or_else(|| panic!("{}", compiled.diagnostics[0]));
        let bytes = &gpu::run(&module, &case, Target::Spirv).unwrap()["result"];
        let results: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(bytes);
        for (expression, points) in expressions.iter().zip(results.chunks(POINTS)) {
            // Where the two sides differ much, a kink or a jump lies between them.
            let smooth = points
                .iter()
                .filter(|point| (point[2] - point[3]).abs() < 0.02 * (0.5 + point[2].abs()));
            assert!(smooth.clone().any(|point| point[2].abs() > 0.005), "{expression}: {points:?}");
            for &[forward, reverse, below, above] in smooth {
                let (expected, size) = ((below + above) / 2.0, 0.2 + below.abs());
                let is_close = (forward - expected).abs()
                    < 0.01 * size + (above - below).abs() / 2.0
                    && (forward - reverse).abs() < 1e-4 * size;
                assert!(is_close, "{expression}: {forward} and {reverse}, not {expected}");
            }
        }
    }
}

#[test]
fn each_function_on_floats_has_an_expression() {
    for file in ["maths", "floats", "geometry"] {
        let path = cases_folder().join(format!("../../compiler/library/{file}.slang"));
        let text = std::fs::read_to_string(path).unwrap();
        for line in text.lines().filter(|line| !line.starts_with([' ', '/'])) {
            let declaration = line.rsplit_once("] ").map_or(line, |(_, rest)| rest);
            let Some((head, _)) = declaration.split_once('(') else { continue };
            let name = head.split("<T :").next().unwrap().rsplit(' ').next().unwrap();
            let is_tested = EXPRESSIONS.split([' ', '(']).any(|word| word == name);
            assert!(is_tested || name.starts_with("__") || UNTESTED.contains(name), "{name}");
        }
    }
}

#[test]
fn preferences_decide_what_is_stored() {
    let mut case = Case::read(&cases_folder().join("autodiff/preferences.slang")).unwrap();
    case.options.dump_ir = true;
    // The weights are stored unless they are promised to stay, and `exp` only where that is asked for.
    for (preference, tapes) in [("", 1), ("[PreferRecompute]", 0), ("[PreferCheckpoint]", 2)] {
        case.options.defines = vec![("PREFERENCE".into(), preference.into())];
        check(&case, Optimization::Full).unwrap();
        let ir = super::optimizer::after_simplification(&case, Optimization::Full);
        assert_eq!(ir.matches("variable").count(), tapes, "{ir}");
    }
}

#[test]
fn checked_mode_names_the_bound_that_a_loop_outruns() {
    let mut case = Case::read(&cases_folder().join("autodiff/overrun.slang")).unwrap();
    let module = case.compile(&case.text, Optimization::Full).module.unwrap();
    case.is_checked = true;
    let fault = cpu::run(&module, &case).err().unwrap();
    assert!(fault.contains("`[MaxIters(4)]`") && fault.contains("overrun.slang:10"), "{fault}");
}
