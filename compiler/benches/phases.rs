//! The median time of each phase, for the shaders beside this file or those given as arguments.
//!
//! ```sh
//! cargo bench -p inslang-compiler                 # as in the command
//! cargo bench -p inslang-compiler --profile dev   # at opt-level 0, as in the macro
//! ```

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use inslang_compiler::{Disk, Options, Source, compile};

const RUNS: usize = 51;

fn main() {
    let given = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    let mut shaders: Vec<PathBuf> = given.map(PathBuf::from).collect();
    if shaders.is_empty() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches");
        shaders.extend(["saxpy.slang", "particles.slang"].map(|name| folder.join(name)));
    }
    shaders.into_iter().for_each(measure);
}

fn measure(path: PathBuf) {
    let text = std::fs::read_to_string(&path).expect("the shader can be read");
    println!("\n{} ({} lines)", path.file_name().unwrap().display(), text.lines().count());
    let source = Source::Text { path, text };
    let runs: Vec<_> = (0..RUNS).map(|_| run(&source)).collect();
    for (index, (phase, _)) in runs[0].iter().enumerate() {
        let mut times: Vec<_> = runs.iter().map(|run| run[index].1).collect();
        times.sort();
        println!("{:9.3} ms  {phase}", times[RUNS / 2].as_secs_f64() * 1e3);
    }
}

fn run(source: &Source) -> Vec<(&'static str, Duration)> {
    let start = Instant::now();
    let mut compilation = compile(source, &Options::default(), Arc::new(Disk));
    compilation.timings.push(("all, with starting the thread and freeing", start.elapsed()));
    assert!(compilation.module.is_some(), "{}", compilation.diagnostics[0]);
    compilation.timings
}
