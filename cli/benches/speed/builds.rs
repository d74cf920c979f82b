//! The macro and the runtime in a user's crate.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::corpus::{Shader, include_dir, shaders};
use crate::measure::{Usage, fastest, repository, run, scratch, table, write};

/// A crate with one dependency, and cargo's default profiles.
struct Crate(&'static str);

impl Crate {
    fn new(name: &'static str, dependency: &str) -> Self {
        let head = "[workspace]\n[package]\nname = 'user'\nedition = '2024'";
        write(&format!("{name}/Cargo.toml"), format!("{head}\n{dependency}"));
        write(&format!("{name}/Cargo.lock"), fs::read(repository().join("Cargo.lock")).unwrap());
        write(&format!("{name}/src/lib.rs"), "");
        Self(name)
    }

    fn with_inslang(name: &'static str) -> Self {
        Self::with_checkout(name, repository())
    }

    fn with_checkout(name: &'static str, root: &Path) -> Self {
        Self::new(name, &format!("[dependencies]\ninslang.path = {:?}", root.join("runtime")))
    }

    /// With the checkout of inslang that `INSLANG_BASELINE` names.
    fn baseline() -> Option<Self> {
        env::var_os("INSLANG_BASELINE").map(|root| Self::with_checkout("baseline", root.as_ref()))
    }

    fn cargo(&self, verb: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([verb, "--quiet"]).current_dir(scratch(self.0)).env_remove("CARGO_TARGET_DIR");
        cargo
    }

    fn set_source(&self, text: &str) {
        write(&format!("{}/src/lib.rs", self.0), text);
    }

    /// Checks the crate with some unstable flags, which the variable allows for this crate alone.
    fn rustc(&self, flags: &[&str]) -> Command {
        let mut cargo = self.cargo("rustc");
        cargo.args(["--profile=check", "--"]).args(flags).env("RUSTC_BOOTSTRAP", "user");
        cargo
    }

    /// The CPU time of cargo, and of a rustc that stops once it has resolved all names.
    fn expansion_cpu_ms(&self, source: &str) -> f64 {
        self.set_source(source);
        run(&mut self.rustc(&["-Zno-analysis"])).cpu_ms
    }

    /// The least milliseconds that rustc takes to expand one of some distinct sources.
    fn time_expansion(&self, source: &dyn Fn(usize) -> String) -> f64 {
        let time = |id| {
            self.set_source(&source(id));
            let output =
                self.rustc(&["-Ztime-passes", "-Ztime-passes-format=json"]).output().unwrap();
            let log = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.success(), "{log}");
            let passes = log.lines().filter_map(|line| {
                serde_json::from_str::<serde_json::Value>(line.strip_prefix("time: ")?).ok()
            });
            let seconds = passes
                .filter(|pass| pass["pass"] == "expand_crate")
                .find_map(|pass| pass["time"].as_f64());
            1e3 * seconds.expect("rustc times the expansion")
        };
        (0..5).map(time).fold(f64::INFINITY, f64::min)
    }

    /// The least CPU seconds of a check after an edit to the last line of Rust, and after one that
    /// adds a line to every shader.
    fn time_edits(&self, texts: &[String], form: Form) -> [f64; 2] {
        let check = |rust_edit: usize, shader_edit: usize| {
            let mut source = String::new();
            for (id, text) in texts.iter().cycle().take(100).enumerate() {
                let text = format!("// {id}\n{}{text}", "// An edit.\n".repeat(shader_edit));
                let module = match form {
                    Form::Inline => format!("pub mod m{id} {{\n{text}}}"),
                    Form::Files => {
                        write(&format!("{}/m{id}.slang", self.0), text);
                        format!("#[file = \"m{id}.slang\"] pub mod m{id};")
                    }
                };
                let options = format!("#[include_dir = {:?}] #[allow_warnings]", include_dir());
                source += &format!("inslang::shader! {{ {options} {module} }}\n");
            }
            self.set_source(&format!("{source}pub const EDIT: usize = {rust_edit};"));
            run(&mut self.cargo("check")).cpu_ms / 1e3
        };
        check(0, 0);
        let times = [[1, 2, 3].map(|edit| check(edit, 0)), [1, 2, 3].map(|edit| check(3, edit))];
        times.map(|times| times.into_iter().fold(f64::INFINITY, f64::min))
    }

    fn build_cold(&self) -> Usage {
        run(&mut self.cargo("fetch"));
        run(&mut self.cargo("clean"));
        // A crate from a registry is never built incrementally, but ours come from a path.
        let usage = run(self.cargo("build").env("CARGO_INCREMENTAL", "0"));
        run(&mut self.cargo("clean"));
        usage
    }
}

const NO_MODULE: &str = "inslang::shader! {}";

/// `index` names the module, and `id` keeps an earlier expansion from being used again.
fn module(shader: &Shader, index: usize, id: usize) -> String {
    let (path, folder) = (&shader.path, include_dir());
    format!(
        "inslang::shader! {{ #[file = {path:?}] #[include_dir = {folder:?}] #[define(ID = {id})] #[allow_warnings] pub mod m{index}; }}\n"
    )
}

/// rustc's own time for expanding a crate that is one module, less that for an empty `shader!`.
pub fn expansion() {
    let (ours, shaders) = (Crate::with_inslang("checked"), shaders());
    let rows = shaders.iter().map(|shader| {
        let macro_ms = ours.time_expansion(&|id| module(shader, 0, id))
            - ours.time_expansion(&|_| NO_MODULE.into());
        let slangc_ms = fastest(2, &mut shader.slangc()).wall_ms;
        (shader.label(), [macro_ms, slangc_ms, slangc_ms / macro_ms])
    });
    table(["macro ms", "slangc ms", "times faster"], rows);

    // A baseline may use several threads, so this compares CPU time.
    let Some(baseline) = Crate::baseline() else { return };
    // The first run builds its dependencies.
    baseline.expansion_cpu_ms(NO_MODULE);
    let rounds = (0..15).map(|id| {
        let all = shaders.iter().enumerate().map(|(index, shader)| module(shader, index, id));
        let all = String::from_iter(all);
        let [ours, theirs] = [&ours, &baseline]
            .map(|user| user.expansion_cpu_ms(&all) - user.expansion_cpu_ms(NO_MODULE));
        (format!("all in one crate, round {id}"), [ours, theirs, ours / theirs])
    });
    table(["CPU ms", "baseline", "ratio"], rounds);
}

/// Where the text of a shader stands.
#[derive(Clone, Copy, Debug)]
enum Form {
    Inline,
    Files,
}

/// CPU seconds of `cargo check` for a crate with 100 shaders of 50 to 150 lines.
pub fn check_after_edit() {
    let mut shaders = shaders();
    shaders.retain(|shader| (50..=150).contains(&shader.lines));
    let texts =
        Vec::from_iter(shaders.iter().map(|shader| fs::read_to_string(&shader.path).unwrap()));
    let (ours, baseline) = (Crate::with_inslang("checked"), Crate::baseline());
    for form in [Form::Inline, Form::Files] {
        let times = ours.time_edits(&texts, form);
        let theirs = baseline.as_ref().map(|baseline| baseline.time_edits(&texts, form));
        for (at, edit) in ["the Rust", "all shaders"].into_iter().enumerate() {
            print!("{form:?}, after an edit to {edit}: {:.2} s", times[at]);
            match theirs {
                Some(theirs) => println!(
                    ", baseline {:.2} s, {:.2} times faster",
                    theirs[at],
                    theirs[at] / times[at]
                ),
                None => println!(),
            }
        }
    }
    ours.set_source("");
    run(&mut ours.cargo("check"));
    ours.set_source("pub const EDIT: u8 = 0;");
    println!("No shaders: {:.2} s", run(&mut ours.cargo("check")).cpu_ms / 1e3);
}

/// CPU seconds. A proc macro and a build dependency are built under the same profile.
pub fn cold() {
    let seconds = |user: Crate| user.build_cold().cpu_ms / 1e3;
    let macros = format!(
        "[dependencies]\ninslang-macros = {{ path = {:?}, features = ['cpu'] }}",
        repository().join("macros")
    );
    let peer = Crate::new("peer", "[build-dependencies]\nwgsl_to_wgpu = '*'");
    write("peer/build.rs", "fn main() {}");
    let (macros, peer) = (seconds(Crate::new("macros", &macros)), seconds(peer));
    println!("the macro {macros:.1} s, wgsl_to_wgpu {peer:.1} s: ratio {:.2}", macros / peer);

    let wgpu = seconds(Crate::new("wgpu", "[dependencies]\nwgpu = '31'"));
    let runtime = seconds(Crate::with_inslang("runtime")) - macros;
    println!(
        "the runtime without the macro {runtime:.1} s, wgpu {wgpu:.1} s: ratio {:.2}",
        runtime / wgpu
    );
}
