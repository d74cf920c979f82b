//! Makes a test of each file in `cases/`, and names it by its path there.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use inslang_tests::case::Case;
use inslang_tests::check::check_fully;
use inslang_tests::{Outcome, case_files, cases_folder, foreign};
use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let (all, spirv) = (cases_folder(), cases_folder().join("spirv"));
    let mut trials = Vec::new();
    for path in case_files(&all, "slang") {
        // Not every GPU has ray queries and mesh shaders.
        let is_experimental = path.starts_with(all.join("experimental"));
        trials.push(trial(path, "", check_fully).with_ignored_flag(is_experimental));
    }
    for path in case_files(&spirv, "spvasm") {
        trials.push(trial(path, "", foreign::check_assembled));
    }
    for path in case_files(&spirv, "slang") {
        trials.push(trial(path, "::slangc", foreign::check_from_slangc).with_ignored_flag(true));
    }
    for path in case_files(&spirv, "glsl") {
        trials.push(trial(path, "::glslang", foreign::check_from_glslang).with_ignored_flag(true));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(path: PathBuf, suffix: &str, check: fn(&Case) -> Outcome) -> Trial {
    let name = format!("{}{suffix}", name_of(&path));
    Trial::test(name, move || Ok(check(&Case::read(&path)?)?))
}

fn name_of(path: &Path) -> String {
    path.strip_prefix(cases_folder()).unwrap().display().to_string().replace('\\', "/")
}
