//! The compiler marks the loops that it should as finite, and never one that runs on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use inslang_compiler::reflect::EntryPoint;
use inslang_compiler::{Disk, Options, Source, Target, compile};
use inslang_vm::format::Slot;
use inslang_vm::run::{Bound, Dispatch, Program};

use super::optimizer::seeds;

fn compiled(stage: &str, body: &str, options: Options) -> EntryPoint {
    let text = format!("RWStructuredBuffer<uint> data;\n{stage} void main() {{ {body} }}");
    let source = Source::Text { path: "loops.slang".into(), text };
    let compiled = compile(&source, &options, Arc::new(Disk));
    let mut module =
        compiled.module.unwrap_or_else(|| panic!("{body}\n{:?}", compiled.diagnostics));
    module.entry_points.remove(0)
}

const COMPUTE: &str = "[shader(\"compute\")] [numthreads(1, 1, 1)]";

fn marked(stage: &str, body: &str) -> EntryPoint {
    let targets = vec![Target::Wgsl, Target::Bytecode];
    compiled(stage, body, Options::default().with_mark_finite_loops(true).with_targets(targets))
}

/// For each loop in turn, `f` if it is marked finite and `?` if not.
fn verdicts(entry: &EntryPoint) -> String {
    let loops = entry.wgsl.lines().filter(|line| line.contains("loop {"));
    loops.map(|line| if line.ends_with("// finite") { 'f' } else { '?' }).collect()
}

/// The variables that the loops of the table below use. `@` there is a statement with an effect.
const INPUTS: &str = "uint n = data[0], m = data[1]; int s = data[2];";

const LOOPS: &[(&str, &str)] = &[
    ("f", "for (uint i = 0; i < n; i++) @"),
    ("f", "for (int i = s; i < n; ++i) @"),
    ("f", "for (uint i = 0; data[i] > i; i = 1 + i) @"),
    ("f", "for (int i = s; i >= 0; i--) @"),
    ("f", "for (int i = s; i > -9; i += -3) @"),
    ("f", "for (int i = -300; i <= 300; i++) @"),
    ("f", "for (uint i = m; i < 512; i += 16) @"),
    ("f", "for (uint i = m; i < n / 2; i += 16) @"),
    ("f", "for (uint i = 0; i <= min(n, 99); i++) @"),
    ("f", "for (int i = 0; i <= clamp(s, 1, 99); i++) @"),
    ("f", "for (uint i = 0; i < 999; i += 1 + (data[i] & 3)) @"),
    ("f", "if (n > 999) return; for (uint i = 0; i <= n; i += 4) @"),
    ("f", "for (uint i = 0; i < n + 1; i++) @"),
    ("f", "for (uint i = m; i < min(n, 1 << 30); i += 16) @"),
    ("f", "for (uint i = 1; i < min(n, 1 << 30); i *= 2) @"),
    ("f", "for (uint i = m; i != n; i++) @"),
    ("f", "while (n--) @"),
    ("f", "while (s--) @"),
    ("f", "while (s-- > 0) @"),
    ("f", "do @ while (++m < n);"),
    ("f", "for (uint i = n; i > 0; i /= 2) @"),
    ("f", "for (uint i = n; i != 0; i >>= 1) @"),
    ("f", "for (uint i = 1; i < 99999; i *= 2) @"),
    ("f", "for (int i = 1; i < (s & 0xffff); i <<= 1) @"),
    ("f", "for (uint i = 0; i < n && data[i] != 0; i++) @"),
    ("f", "for (uint i = 0; data[i] != 0 && i < n; i++) @"),
    (
        "f",
        "for (uint i = 0; i < n; i++) { if (data[i] == 0) continue; if (data[i] == 1) break; @ }",
    ),
    ("f", "for (uint i = 0; i < 999; i++) { if (data[i] == 0) { @ i++; } }"),
    ("f", "for (uint i = 0;; i++) { @ if (i >= n || data[i] == 0) return; }"),
    ("f", "for (uint64_t i = 0; i < uint64_t(n); i += 7) @"),
    ("ff", "for (uint i = 0; i < n; i++) for (uint j = 0; j <= i; j++) @"),
    ("?f", "while (data[3] < 9) for (uint j = 0; j < n; j++) @"),
    ("f?", "for (uint i = 0; i < n; i++) while (data[3] < 9) @"),
    // Each of these runs for ever with some input.
    ("?", "while (true) @"),
    ("?", "for (uint i = 0; i <= n; i++) @"),
    ("?", "for (uint i = n; i >= 0; i--) @"),
    ("?", "for (uint i = m; i < n; i += 2) @"),
    ("?", "for (uint i = 0; i < 999; i += m) @"),
    ("?", "for (uint i = 0; i <= n - 1; i++) @"),
    ("?", "for (uint i = m; i != n; i += 2) @"),
    ("?", "for (uint i = m; i != data[3]; i++) @"),
    ("?", "for (uint i = 1; i < n; i *= 2) @"),
    ("?", "for (uint i = m; i < 99; i *= 2) @"),
    ("?", "for (int i = s; i != 0; i >>= 1) @"),
    ("?", "for (uint8_t i = 0; i < 256; i++) @"),
    ("?", "for (uint i = 0; uint64_t(i) < 0x100000000ull; i++) @"),
    ("?", "for (float x = 0; x < n; x++) @"),
    ("?", "for (uint i = 0; i < n || data[i] != 0; i++) @"),
    ("?", "for (uint i = 0; i < n; i++) { @ if (data[i] == 0) i--; }"),
    ("?", "for (uint i = 0; i < n;) { @ if (data[i] == 0) continue; i++; }"),
    ("?", "while (m < n) { @ m++; n = m + 1; if (n == 0) { m = 0; n = 1; } }"),
    // A counter may end the inner loop, after which its condition does not hold.
    ("??", "for (uint i = 0;; i++) while (true) { if (i < n) break; @ }"),
];

#[test]
fn common_loops_are_proved_and_endless_ones_are_not() {
    let mut wrong = Vec::new();
    for (expected, code) in LOOPS {
        let body = format!("{INPUTS} {}", code.replace('@', "data[3]++;"));
        let found = verdicts(&marked(COMPUTE, &body));
        if found != *expected {
            wrong.push(format!("`{found}` for {code}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_thread_may_go_on_after_discard() {
    let body = "uint n = data[0]; if (n > 99) discard;
        for (uint i = 0; i < n; i++) data[1]++;
        for (uint i = 0; i <= n; i++) data[1]++;
        for (uint i = 0;; i++) if (i >= n) discard;";
    assert_eq!(verdicts(&marked("[shader(\"fragment\")]", body)), "f??");
}

#[test]
fn the_mark_is_a_name_that_only_the_option_adds() {
    let body = "for (uint i = 0; i < data[0]; i++) data[1]++; while (data[2] < 9) data[2]++;";
    let plain = compiled(COMPUTE, body, Options::default()).spirv;
    let mut named = compiled(COMPUTE, body, Options::default().with_mark_finite_loops(true)).spirv;
    inslang_tests::validate::with_spirv_val(&named, "vulkan1.1").unwrap();
    let text = named.iter().position(|&word| word.to_le_bytes() == *b"fini").unwrap();
    named.drain(text - 2..text + 2);
    assert_eq!(named, plain);
}

/// A loop that is proved ends in far fewer iterations with the inputs below.
const PATIENCE: u32 = 400;

/// A loop whose counter goes from `data[0]` towards `data[1]`. It writes its count of iterations to
/// `data[2]`, and gives up after [`PATIENCE`]. That count is a float, so it proves nothing.
struct RandomLoop {
    text: String,
    rises: bool,
    /// Where the inputs lie, as the bits of the type that is compared.
    anchor: u32,
}

impl RandomLoop {
    fn new(random: &mut Rng) -> Self {
        let (is_signed, rises) = (random.bool(), random.bool());
        let (ty, other_ty) = if is_signed { ("int", "uint") } else { ("uint", "int") };
        // The counter mostly runs into the end of its type, and else over the other type's.
        let end = if rises { u32::MAX } else { 0 } ^ u32::from(is_signed) << 31;
        let anchor = if random.u8(..5) == 0 { end ^ 1 << 31 } else { end };
        let (on, back) = if rises { ("+", "-") } else { ("-", "+") };
        let (short, past) = if rises { ("<", ">") } else { (">", "<") };
        let near = format!("{ty}({anchor}u {back} {})", random.u32(..4));
        let tighter = if rises { "min" } else { "max" };
        let mut pick = |choices: &[&str]| random.choice(choices).unwrap().to_string();

        let limit =
            pick(&["n", "n", "NEAR", "TIGHTER(n, NEAR)", "TY(data[1])", "(flip ? n : NEAR)"]);
        let test = pick(&[
            "TY(i) SHORT LIMIT",
            "TY(i) SHORT LIMIT",
            "TY(i) SHORT= LIMIT",
            "LIMIT PAST TY(i)",
            "!(TY(i) PAST= LIMIT)",
            "!(TY(i) PAST LIMIT)",
            "TY(i) != n",
        ]);
        let test =
            pick(&["TEST", "TEST", "TEST && data[3] == 0", "data[3] == 0 && TEST", "TEST || flip"])
                .replace("TEST", &test);
        let step = pick(&[
            "i ONON",
            "i ONON",
            "i ON= 2",
            "i ON= 3",
            "i ON= flip ? 1 : 2",
            "i ON= data[1] & 1",
            "i ON= 1 + (data[1] & 2)",
            "i = i ON 2 BACK 1",
        ]);
        let extra = pick(&[
            "",
            "",
            "",
            "if (flip) continue;",
            "if (flip) { data[4]++; i ONON; }",
            "if (flip) i BACKBACK;",
        ]);
        let shape = pick(&[
            "for (; TEST; STEP) { COUNT EXTRA }",
            "while (TEST) { COUNT EXTRA STEP; }",
            "while (true) { COUNT if (!(TEST)) break; STEP; EXTRA }",
            "while (true) { COUNT if (TEST) { STEP; continue; } EXTRA break; }",
            // The first step could wrap, which would make a finite loop very long.
            "i BACK= 8; do { COUNT EXTRA STEP; } while (TEST);",
        ]);
        let counter_ty = pick(&[ty, ty, other_ty]);
        let count = format!(
            "data[2]++; flip = !flip || data[0] % 3 == 0; if (++trips >= {PATIENCE}) return;"
        );
        let mut text = format!(
            "{counter_ty} i = data[0]; TY n = data[1]; float trips = 0; bool flip = false; {shape}"
        );
        for (name, value) in [
            ("TEST", &*test),
            ("STEP", &step),
            ("EXTRA", &extra),
            ("LIMIT", &limit),
            ("COUNT", &count),
            ("NEAR", &near),
            ("TIGHTER", tighter),
            ("SHORT", short),
            ("PAST", past),
            ("ON", on),
            ("BACK", back),
            ("TY", ty),
        ] {
            text = text.replace(name, value);
        }
        Self { text, rises, anchor }
    }

    /// The most iterations, over all starts and limits near the anchor.
    fn longest_run(&self, bytecode: &[u8]) -> u32 {
        let program = Program::load(bytecode, "main").unwrap();
        let mut longest = 0;
        for (limit, start) in (0..5).flat_map(|limit| (limit..9).map(move |start| (limit, start))) {
            let before = |distance: u32| match self.rises {
                true => self.anchor.wrapping_sub(distance),
                false => self.anchor.wrapping_add(distance),
            };
            let data = [before(start), before(limit), 0, 0, 0].map(AtomicU32::new);
            let bindings = [(Slot { set: 0, binding: 0 }, Bound::Buffer(&data))];
            program.run(&Dispatch::new([1; 3]).with_bindings(&bindings), &mut |_| {}).unwrap();
            longest = longest.max(data[2].load(Relaxed));
        }
        longest
    }
}

#[test]
fn random_loops_that_are_proved_end_on_the_interpreter() {
    let (mut total, mut proved, mut runaways) = (0, 0, 0);
    for seed in seeds(300) {
        let random = RandomLoop::new(&mut Rng::with_seed(seed));
        let entry = marked(COMPUTE, &random.text);
        let (is_proved, runs_away) =
            (verdicts(&entry) == "f", random.longest_run(&entry.bytecode) == PATIENCE);
        assert!(!(is_proved && runs_away), "seed {seed}: {}", random.text);
        total += 1;
        proved += u32::from(is_proved);
        runaways += u32::from(runs_away);
    }
    println!("{proved} of {total} loops are proved, and {runaways} run away");
    assert!(proved > total / 8 && runaways > total / 8, "{proved} and {runaways} of {total}");
}
