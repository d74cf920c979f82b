//! The macro and the runtime in a user's crate.

use std::fs;
use std::process::Command;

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
        Self::new(
            name,
            &format!("[dependencies]\ninslang.path = {:?}", repository().join("runtime")),
        )
    }

    fn cargo(&self, verb: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([verb, "--quiet"]).current_dir(scratch(self.0)).env_remove("CARGO_TARGET_DIR");
        cargo
    }

    fn set_source(&self, text: &str) {
        write(&format!("{}/src/lib.rs", self.0), text);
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

/// `id` keeps copies of one shader from being equal.
fn module(shader: &Shader, id: usize) -> String {
    let (path, folder) = (&shader.path, include_dir());
    format!(
        "inslang::shader! {{ #[file = {path:?}] #[include_dir = {folder:?}] #[define(ID = {id})] #[allow_warnings] pub mod m{id}; }}\n"
    )
}

/// rustc's own time for expanding a crate that is one module, less that for an empty `shader!`.
pub fn expansion() {
    let user = Crate::with_inslang("checked");
    let expand_ms = |source: &dyn Fn(usize) -> String| {
        let time = |id| {
            user.set_source(&source(id));
            let mut cargo = user.cargo("rustc");
            // The flag is unstable; the variable allows it for this crate alone.
            cargo
                .args(["--profile=check", "--", "-Ztime-passes", "-Ztime-passes-format=json"])
                .env("RUSTC_BOOTSTRAP", "user");
            let output = cargo.output().unwrap();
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
        (0..3).map(time).fold(f64::INFINITY, f64::min)
    };
    let empty = expand_ms(&|_| "inslang::shader! {}".into());
    let rows = shaders().into_iter().map(|shader| {
        let (ours, theirs) = (
            expand_ms(&|id| module(&shader, id)) - empty,
            fastest(2, &mut shader.slangc()).wall_ms,
        );
        (shader.label(), [ours, theirs, theirs / ours])
    });
    table(["macro ms", "slangc ms", "times faster"], rows);
}

pub fn check_after_edit() {
    let (user, shaders) = (Crate::with_inslang("checked"), shaders());
    let modules: String =
        shaders.iter().cycle().zip(0..100).map(|(shader, id)| module(shader, id)).collect();
    for (what, modules) in [("no shaders", ""), ("100 shaders", &modules)] {
        let times = [0, 1, 2, 3].map(|edit| {
            user.set_source(&format!("{modules}pub const EDIT: u8 = {edit};"));
            run(&mut user.cargo("check")).wall_ms / 1e3
        });
        println!(
            "{what}: {:.2} s at first, {:.2} s after an edit",
            times[0],
            times[1].min(times[2]).min(times[3])
        );
    }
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
