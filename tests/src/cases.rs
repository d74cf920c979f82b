//! Makes a test of each file in `cases/`, and names it by its path there.

use std::path::Path;
use std::process::ExitCode;

use inslang_tests::case::Case;
use inslang_tests::check::check_fully;
use inslang_tests::{Outcome, case_files, cases_folder, foreign, stored};
use libtest_mimic::{Arguments, Trial};

type Check = fn(&Case) -> Outcome;

fn main() -> ExitCode {
    let files = |folder, extension| case_files(&cases_folder().join(folder), extension);
    let mut trials = Vec::new();
    for path in files("", "slang") {
        trials.push(trial(name_of(&path), &path, check_fully));
    }
    for path in files("spirv", "spvasm") {
        trials.push(trial(name_of(&path), &path, foreign::check_assembled));
    }
    let compilers: [(_, _, Check); 2] = [
        ("slang", "slangc", foreign::check_from_slangc),
        ("glsl", "glslang", foreign::check_from_glslang),
    ];
    for (extension, compiler, check) in compilers {
        for path in files("spirv", extension) {
            let name = format!("{}::{compiler}", name_of(&path));
            trials.push(trial(name, &path, check).with_ignored_flag(true));
        }
    }
    let formats: [(_, Check); 2] =
        [("inslang-module", stored::check_binary_module), ("bytecode", stored::check_bytecode)];
    for (extension, check) in formats {
        for path in files("version_1", extension) {
            trials.push(trial(name_of(&path), &path.with_extension("slang"), check));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: String, case: &Path, check: Check) -> Trial {
    // Not every GPU has ray queries and mesh shaders.
    let (is_experimental, case) = (name.contains("experimental/"), case.to_owned());
    Trial::test(name, move || Ok(check(&Case::read(&case)?)?)).with_ignored_flag(is_experimental)
}

fn name_of(path: &Path) -> String {
    path.strip_prefix(cases_folder()).unwrap().display().to_string().replace('\\', "/")
}
