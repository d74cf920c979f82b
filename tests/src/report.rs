//! Runs the tests, examples and benchmarks that `scripts/pack-gpu-tests` has packed beside it, and
//! writes `report.md`. It needs only a driver.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// The runtime's tests that need the repository or rustc.
const NOT_PORTABLE: [&str; 8] = [
    "api::inline_cases",
    "api::outside",
    "api::recompile",
    "api::round_trip",
    "api::same_names",
    "a_wrapper_can_come_from",
    "only_comments_may_hold",
    "the_compute_tests_pass_here_too",
];

/// How many lines of a failure the report shows. The log has them all.
const SHOWN_LINES: usize = 6;

fn main() -> Result<ExitCode> {
    let root = env::current_exe()?.parent().ok_or("the program has no folder")?.to_owned();
    let mut report =
        Report { root, table: String::new(), failures: String::new(), log: Vec::new() };
    let mut text = describe_device()?;

    let skipped = NOT_PORTABLE.iter().flat_map(|name| ["--skip", name]);
    report.test("Runtime", "all", &Vec::from_iter(["api::"].into_iter().chain(skipped)))?;
    // The SPIR-V cases need an assembler.
    report.test("Language", "cases", &["--skip", ".spvasm"])?;
    let mut examples = Vec::new();
    for entry in fs::read_dir(report.root.join("programs/examples"))? {
        examples.extend(entry?.path().file_stem().map(|name| name.to_string_lossy().into_owned()));
    }
    examples.sort();
    for name in examples {
        report.test(&format!("Example `{name}`"), &format!("examples/{name}"), &[])?;
    }
    let benchmark = report.run("Benchmark", "dispatch", &[])?;

    write!(text, "\n| Tests | Result |\n|---|---|\n{}", report.table)?;
    write!(text, "\n## Benchmark\n\n{benchmark}{}", report.failures)?;
    let path = report.root.join("report.md");
    fs::write(&path, &text)?;
    fs::write(report.root.join("log.txt"), &report.log)?;
    println!("\n{text}\nThis is in {}, beside the whole log.", path.display());
    Ok(if report.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn describe_device() -> Result<String> {
    let ctx = inslang::Context::new()?;
    if ctx.is_cpu() {
        return Err("no graphics adapter was found; install your GPU's driver".into());
    }
    let (info, version) = (ctx.device().adapter_info(), env!("CARGO_PKG_VERSION"));
    let features = Vec::from_iter(ctx.device().features().iter_names().map(|(name, _)| name));
    Ok(format!(
        "# inslang {version} on {}\n\n{:?}, {:?}, driver {} {}, {} on {}.\n\nFeatures: {}\n",
        info.name,
        info.device_type,
        info.backend,
        info.driver,
        info.driver_info,
        env::consts::OS,
        env::consts::ARCH,
        features.join(", "),
    ))
}

struct Report {
    root: PathBuf,
    /// A row for each test program.
    table: String,
    failures: String,
    log: Vec<u8>,
}

impl Report {
    fn test(&mut self, title: &str, program: &str, arguments: &[&str]) -> Result {
        let output = self.run(title, program, arguments)?;
        let summary = output.lines().rev().find_map(|line| line.strip_prefix("test result: "));
        // After the counts of passed, failed and ignored tests, nothing is of interest.
        let counts = summary.map(|line| Vec::from_iter(line.split("; ").take(3)).join(", "));
        Ok(writeln!(self.table, "| {title} | {} |", counts.as_deref().unwrap_or("crashed"))?)
    }

    /// Runs a packed program, notes its failures, and gives what it has printed.
    fn run(&mut self, title: &str, program: &str, arguments: &[&str]) -> Result<String> {
        eprintln!("{title}");
        let path = Path::new("programs").join(program).with_extension(env::consts::EXE_EXTENSION);
        let output = Command::new(self.root.join(path))
            .args(arguments)
            .current_dir(&self.root)
            .env("INSLANG_CASES", self.root.join("cases"))
            .envs([("INSLANG_OWN_GPU", "1"), ("INSLANG_BACKEND", "gpu")])
            .envs([("SPIRV_VAL", "none"), ("RUST_BACKTRACE", "0")])
            .output()?;
        self.log
            .extend([format!("== {title}\n").as_bytes(), &output.stdout, &output.stderr].concat());

        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            write!(self.failures, "\n## {title}: {}\n\n```text\n", output.status)?;
            // The test harness starts the output of each failed test with this mark.
            for failure in printed.split("\n---- ").skip(1).chain([&*errors]) {
                for line in failure.lines().filter(|line| !line.is_empty()).take(SHOWN_LINES) {
                    writeln!(self.failures, "{line}")?;
                }
            }
            self.failures.push_str("```\n");
        }
        Ok(printed)
    }
}
