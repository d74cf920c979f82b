//! Clocks, and a folder to work in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// What a process and its children have used.
#[derive(Clone, Copy)]
pub struct Usage {
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub peak_mb: f64,
}

pub fn run(command: &mut Command) -> Usage {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).spawn();
    let done =
        child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")).wait4().unwrap();
    let wall_ms = 1e3 * start.elapsed().as_secs_f64();
    assert!(done.status.success(), "{command:?} fails");
    let cpu_ms = 1e3 * (done.rusage.utime + done.rusage.stime).as_secs_f64();
    Usage { wall_ms, cpu_ms, peak_mb: done.rusage.maxrss as f64 / 1e6 }
}

/// The run that other work has disturbed least.
pub fn fastest(runs: usize, command: &mut Command) -> Usage {
    (0..runs).map(|_| run(command)).min_by(|a, b| a.wall_ms.total_cmp(&b.wall_ms)).unwrap()
}

pub fn count_instructions(command: &Command) -> u64 {
    let counts = scratch("cachegrind.out");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--quiet", "--tool=cachegrind", "--cache-sim=no"]).stderr(Stdio::null());
    valgrind.arg(format!("--cachegrind-out-file={}", counts.display()));
    run(valgrind.arg(command.get_program()).args(command.get_args()));
    let counts = fs::read_to_string(counts).unwrap();
    counts.rsplit_once("summary:").unwrap().1.trim().parse().unwrap()
}

pub fn fastest_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        1e3 * start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

/// Prints a row of numbers for each shader, and then the median of each column.
pub fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = (String, [f64; N])>) {
    let print = |name: &str, row: [f64; N]| {
        println!("{name:28}{}", row.map(|figure| format!("{figure:14.2}")).concat())
    };
    println!("{:28}{}", "", heads.map(|head| format!("{head:>14}")).concat());
    let rows: Vec<_> = rows.inspect(|(name, row)| print(name, *row)).collect();
    print("median", std::array::from_fn(|column| median(rows.iter().map(|row| row.1[column]))));
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn scratch(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed").join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    path
}

pub fn write(path: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch(path);
    fs::write(&path, text).unwrap();
    path
}
