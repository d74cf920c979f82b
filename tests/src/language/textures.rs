//! Every texture type with every method: each loads in wgpu and converts with naga's writers, or is
//! refused for the reason that the table below gives.

use std::path::Path;

use inslang_compiler::Optimization;
use inslang_tests::case::Case;
use inslang_tests::check;

/// The end of a type's name, its coordinates with the layer, and those without.
const SHAPES: [(&str, u32, u32); 7] = [
    ("1D", 1, 1),
    ("1DArray", 2, 1),
    ("2D", 2, 2),
    ("2DArray", 3, 2),
    ("3D", 3, 3),
    ("Cube", 3, 3),
    ("CubeArray", 4, 3),
];

struct Texture {
    ty: String,
    shape: &'static str,
    coordinates: u32,
    axes: u32,
}

/// A statement that sets `r` from the texture `t`, and the code of its error if it has one.
type Use = (String, Option<&'static str>);

const INVALID: &str = "E0609";

fn shaped(scalar: &str, len: u32, of: &str) -> String {
    if len == 1 { format!("{scalar}({of})") } else { format!("{scalar}{len}({of})") }
}

impl Texture {
    fn dimensions(&self, has_levels: bool) -> Vec<Use> {
        let count = (self.coordinates - self.shape.starts_with("Cube") as u32) as usize;
        let outputs = ["a", "b", "c"][..count].join(", ");
        let mut uses = vec![
            (format!("uint a, b, c; t.GetDimensions({outputs}); r = a"), None),
            (
                format!(
                    "float a, b, c; t.GetDimensions({outputs}); r = {}",
                    ["a", "b", "c"][count - 1]
                ),
                None,
            ),
        ];
        if has_levels {
            uses.push((
                format!("uint a, b, c, n; t.GetDimensions(1, {outputs}, n); r = a + n"),
                None,
            ));
        }
        uses
    }

    fn sampled(&self) -> Vec<Use> {
        let is_depth = self.ty.contains("Depth") || self.ty.contains("Shadow");
        let (is_integer, is_cube) = (self.ty.contains("int"), self.shape.starts_with("Cube"));
        let is_flat = !self.shape.starts_with("1D") && self.shape != "3D";
        let cannot_sample = is_integer || self.ty.contains("Shadow");
        let cannot_compare = is_integer || self.shape == "3D";
        let (at, step) =
            (shaped("float", self.coordinates, "p.x"), shaped("float", self.axes, "p.y"));
        let (offset, moving) = (shaped("int", self.axes, "-1"), shaped("int", self.axes, "p.z"));
        let mut uses = self.dimensions(true);
        for (method, args, is_refused) in [
            ("Sample", "", cannot_sample),
            ("SampleBias", ", p.z", cannot_sample || is_depth),
            ("SampleLevel", ", p.z", cannot_sample),
            ("SampleGrad", &format!(", {step}, {step}"), cannot_sample || is_depth),
            ("SampleCmp", ", p.z", cannot_compare),
            ("SampleCmpLevelZero", ", p.z", cannot_compare),
            ("SampleCmpLevel", ", p.z, 1.0", true),
            ("Gather", "", self.ty.contains("Shadow") || !is_flat),
            ("GatherBlue", "", self.ty.contains("Shadow") || !is_flat),
            ("GatherCmp", ", p.z", cannot_compare || !is_flat),
        ] {
            let sampler = if self.ty.starts_with("Sampler") {
                ""
            } else if method.contains("Cmp") {
                "comparison, "
            } else {
                "plain, "
            };
            let call = |extra: &str| format!("r = float4(t.{method}({sampler}{at}{args}{extra}))");
            uses.push((call(""), if is_refused { Some(INVALID) } else { None }));
            if is_refused {
                continue;
            }
            uses.push((call(&format!(", {offset}")), if is_cube { Some(INVALID) } else { None }));
            if !is_cube {
                uses.push((
                    call(&format!(", {moving}")),
                    if method.starts_with("Gather") { None } else { Some("E0305") },
                ));
            }
        }
        let texel = shaped("uint", self.coordinates, "p.x");
        let with_level = shaped("int", (self.coordinates + 1).min(4), "p.x");
        for load in [
            format!(".Load({with_level})"),
            format!(".Load({with_level}, {offset})"),
            format!("[{texel}]"),
            format!(".mips[1][{texel}]"),
        ] {
            uses.push((format!("r = float4(t{load})"), if is_cube { Some(INVALID) } else { None }));
        }
        uses
    }

    fn storage(&self) -> Vec<Use> {
        let (at, signed) =
            (shaped("uint", self.coordinates, "p.x"), shaped("int", self.coordinates, "p.x"));
        let mut uses = vec![format!("t[{at}] = 1"), format!("t.Store({at}, 1)")];
        if self.ty.starts_with("RW") {
            uses.extend([
                format!("r = t[{at}]"),
                format!("r = t.Load({signed})"),
                format!("t[{at}] += 1"),
            ]);
        }
        uses.into_iter().map(|statement| (statement, None)).chain(self.dimensions(false)).collect()
    }
}

fn check(ty: &str, uses: Vec<Use>) -> Vec<String> {
    let skip = if ty.contains("Array") {
        "//@ skip naga: it cannot count layers"
    } else if ty.starts_with("Depth") {
        "//@ skip naga: it misreads some ways to sample depths"
    } else {
        ""
    };
    let source = |statements: &[&str], comment: &str| {
        let statements: String = statements
            .iter()
            .map(|statement| format!("{{ {statement}; sum += r; }} {comment}\n"))
            .collect();
        format!(
            "{ty} t; SamplerState plain; SamplerComparisonState comparison; //@ valid {skip}
            [shader(\"vertex\")] float4 place() : SV_Position {{ return 0; }}
            [shader(\"fragment\")] float4 shade(float4 p : SV_Position) : SV_Target
            {{ float4 r = 0, sum = 0;\n{statements} return sum; }}"
        )
    };
    // A comparison changes the type of the binding, so those uses get a shader of their own.
    let accepted = [true, false].map(|compares| {
        let alike = uses
            .iter()
            .filter(|(statement, error)| error.is_none() && statement.contains("Cmp") == compares);
        source(&Vec::from_iter(alike.map(|(statement, _)| statement.as_str())), "")
    });
    let refused = uses
        .iter()
        .filter_map(|(statement, code)| Some(source(&[statement], &format!("//~ {}", (*code)?))));
    let failures = accepted.into_iter().chain(refused).filter_map(|text| {
        let case = Case::parse(Path::new("generated.slang"), text).unwrap();
        check::check(&case, Optimization::Full).err().map(|why| format!("{}\n{why}", case.text))
    });
    failures.collect()
}

#[test]
fn every_type_with_every_method() {
    let mut failures = Vec::new();
    for (shape, coordinates, axes) in SHAPES {
        let mut patterns =
            vec!["Texture*", "Texture*<float>", "Texture*<uint4>", "Texture*<int>", "Sampler*"];
        if shape.starts_with("2D") || shape.starts_with("Cube") {
            patterns.extend(["DepthTexture*", "Sampler*Shadow"]);
        }
        if !shape.starts_with("Cube") {
            patterns.extend([
                "RWTexture*<float>",
                "RWTexture*<uint>",
                "RWTexture*<float4>",
                "WTexture*<int4>",
            ]);
        }
        for pattern in patterns {
            let texture = Texture { ty: pattern.replace('*', shape), shape, coordinates, axes };
            let uses = if pattern.contains('W') { texture.storage() } else { texture.sampled() };
            failures.extend(check(&texture.ty, uses));
        }
    }
    for ty in ["Texture2DMS<float4>", "Texture2DMS<uint, 4>", "DepthTexture2DMS"] {
        let uses = [
            "r = t.Load(int2(p.xy), 1)",
            "r = t.Load(int2(p.xy), 1, int2(1, 0))",
            "r = t[uint2(p.xy)]",
            "uint a, b, n; t.GetDimensions(a, b, n); r = a + b + n",
        ];
        failures.extend(check(ty, uses.map(|statement| (statement.to_owned(), None)).into()));
    }
    assert!(failures.is_empty(), "{}\n{} shaders fail", failures.join("\n\n"), failures.len());
}
