//! Random structs, sent from Rust to a shader and back. `SEED=2` gives others.

use std::fmt::Write;

use super::outside::{Crate, errors};

/// A field of a random struct: its Slang declaration, and each scalar's path in both languages.
struct Field {
    declaration: String,
    scalars: Vec<(String, String, &'static str)>,
}

/// Under scalar layout only the first four, since Rust pads the end of a struct of mixed sizes.
const SCALARS: [&str; 9] =
    ["float", "int", "uint", "bool", "half", "double", "int64_t", "uint16_t", "uint8_t"];

fn random_field(
    random: &mut fastrand::Rng,
    scalars: &[&'static str],
    name: &str,
    structs: &[Vec<Field>],
) -> Field {
    let scalar = scalars[random.usize(..scalars.len())];
    let (rows, columns) = (random.usize(2..=4), random.usize(2..=4));
    let same = |path: String, scalar| (path.clone(), path, scalar);
    let (ty, inner): (_, Vec<_>) = match random.usize(..if structs.is_empty() { 5 } else { 7 }) {
        0 | 1 => (scalar.into(), vec![same(String::new(), scalar)]),
        2 | 3 => (
            format!("{scalar}{rows}"),
            (0..rows).map(|at| same(format!("[{at}]"), scalar)).collect(),
        ),
        4 => {
            let order = if random.bool() { "ByRows" } else { "ByColumns" };
            let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            let cells =
                cells.map(|(r, c)| (format!("[{r}][{c}]"), format!("[({r}, {c})]"), "float"));
            (format!("{order}<{rows}, {columns}>"), cells.collect())
        }
        _ => {
            let index = random.usize(..structs.len().min(3));
            (
                format!("S{index}"),
                structs[index].iter().flat_map(|field| field.scalars.clone()).collect(),
            )
        }
    };
    let is_array = random.usize(..3) == 0 && inner.len() < 20;
    let len = if is_array { Some(random.usize(1..=3)) } else { None };
    let elements =
        len.map_or(vec![String::new()], |len| (0..len).map(|at| format!("[{at}]")).collect());
    let scalars = elements.iter().flat_map(|element| {
        let path = move |rest| format!(".{name}{element}{rest}");
        inner.iter().map(move |(slang, rust, scalar)| (path(slang), path(rust), *scalar))
    });
    let brackets = len.map_or(String::new(), |len| format!("[{len}]"));
    Field { declaration: format!("{ty} {name}{brackets};"), scalars: scalars.collect() }
}

/// A module and a function that send `S{index}` through a uniform and a storage buffer. The shader
/// adds the two scalar by scalar, by name, so each offset must be right in both directions.
fn round_trip(
    program: &mut String,
    name: &str,
    options: &str,
    structs: &[Vec<Field>],
) -> std::fmt::Result {
    let index = structs.len() - 1;
    let (mut slang, mut set, mut check) = (String::new(), String::new(), String::new());
    for (at, (path, rust, scalar)) in
        structs[index].iter().flat_map(|field| &field.scalars).enumerate()
    {
        let value = |number: usize| match *scalar {
            "bool" => format!("gpu::Bool::new({})", number.is_multiple_of(3)),
            "half" => format!("gpu::half::f16::from_f32({number}.0)"),
            "float" | "double" => format!("{number}.0"),
            "uint8_t" => (number % 256).to_string(),
            _ => number.to_string(),
        };
        let (operator, sum) = match *scalar {
            "bool" => ("||", value(at * (at + 1))),
            _ => ("+", value(2 * at + 1)),
        };
        writeln!(slang, "c[1]{path} = a{path} {operator} b[1]{path};")?;
        writeln!(set, "a{rust} = {}; b{rust} = {};", value(at), value(at + 1))?;
        writeln!(check, "assert_eq!(c{rust}, {sum}, \"{name}{rust}\");")?;
    }
    let declarations = structs.iter().enumerate().map(|(index, fields)| {
        let fields: Vec<_> = fields.iter().map(|field| &*field.declaration).collect();
        format!("struct S{index} {{ {} }}\n", fields.join(" "))
    });
    let declarations: String = declarations.collect();
    write!(
        program,
        "gpu::shader! {{ {options} mod {name} {{
            typealias ByRows<let R : int, let C : int> = row_major matrix<float, R, C>;
            typealias ByColumns<let R : int, let C : int> = column_major matrix<float, R, C>;
            {declarations}
            ConstantBuffer<S{index}> a; StructuredBuffer<S{index}> b; RWStructuredBuffer<S{index}> c;
            [shader(\"compute\")] [numthreads(1, 1, 1)] void run() {{ {slang} }}
        }} }}
        fn {name}(ctx: &gpu::Context) -> Result<(), gpu::Error> {{
            let (uniform, stored) = (gpu::Uniform::builder(ctx).zeroed()?, ctx.buffer_zeroed(2)?);
            let sums = ctx.buffer_zeroed(2)?;
            let bindings = {name}::Bindings {{ a: &uniform, b: &stored, c: &sums }};
            let (mut a, mut b) = (uniform.read()?, stored.read()?[1]);
            {set}
            uniform.write(&a)?;
            stored.write(&[Default::default(), b])?;
            {name}::run::pipeline(ctx)?.dispatch_groups(&bindings, [1, 1, 1])?;
            let c = sums.read()?[1];
            {check}
            assert_eq!(a, {name}::S{index}::from(a).into());
            Ok(())
        }}\n"
    )
}

#[test]
fn random_structs_survive_the_round_trip() -> super::Result {
    needs!(SHADER_F16, SHADER_F64, SHADER_INT64);
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, mut calls) = (fastrand::Rng::with_seed(seed), String::new());
    let mut program =
        "//! A user's crate.\n#![forbid(unsafe_code)]\n#![deny(warnings, missing_docs)]\n"
            .to_owned();
    for (layout, scalars, count) in
        [("column_major", &SCALARS[..], 14), ("scalar", &SCALARS[..4], 6)]
    {
        let mut structs = Vec::new();
        for index in 0..count {
            let fields = (0..random.usize(1..=5))
                .map(|at| random_field(&mut random, scalars, &format!("f{at}"), &structs));
            structs.push(fields.collect());
            round_trip(
                &mut program,
                &format!("{layout}{index}"),
                &format!("#[layout({layout})]"),
                &structs,
            )
            .unwrap();
            calls += &format!("{layout}{index}(&ctx)?;");
        }
    }
    program += &format!(
        "fn main() -> Result<(), gpu::Error> {{ let ctx = gpu::Context::new()?; {calls} Ok(()) }}"
    );

    let user = Crate::new("round-trip");
    user.write("main.rs", &program);
    let built = user.build("link");
    assert!(built.status.success(), "{}", errors(&built));
    let ran = user.run(&[("INSLANG_BACKEND", "gpu")]);
    assert!(ran.status.success(), "{}", errors(&ran));

    // A process of its own is also the place to try the environment.
    for variable in ["INSLANG_BACKEND", "WGPU_ADAPTER_NAME"] {
        let message = errors(&user.run(&[(variable, "abacus")]));
        assert!(message.contains(&format!("{variable} is `abacus`")), "{message}");
    }
    Ok(())
}
