//! Runs the Vulkan profile through ash, under the validation layer: the cases in `vulkan/`, whose
//! README describes them, the language cases once more, and the examples.

#[path = "../../../examples/vulkan/examples/bindless.rs"]
#[expect(dead_code, reason = "its `main`")]
mod bindless;
mod generated;
#[path = "../../../examples/vulkan/examples/ray_pipeline.rs"]
#[expect(dead_code, reason = "its `main`")]
mod ray_pipeline;
mod resources;
mod run;
mod tables;
#[path = "../../../examples/vulkan/examples/terrain.rs"]
#[expect(dead_code, reason = "its `main`")]
mod terrain;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use inslang_compiler::reflect::Module;
use inslang_compiler::{Optimization, Profile, Target};
use inslang_tests::case::{Case, Skip};
use inslang_tests::check::compare_diagnostics;
use inslang_tests::{case_files, cases_folder, reflection, validate};
use libtest_mimic::{Arguments, Trial};
use vulkan_host::Result;

type Program = fn() -> Result;

fn main() -> ExitCode {
    // Were the layer on the path of all tests, wgpu would use it too, and be much slower.
    let layers = std::env::var_os("INSLANG_VULKAN_LAYERS");
    if let Some(layers) = &layers {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("VK_ADD_LAYER_PATH", layers) };
    }
    let mut trials = Vec::new();
    let mut add = |name: String, test: Box<dyn FnOnce() -> Result + Send>| {
        trials.push(Trial::test(name, || Ok(test()?)).with_ignored_flag(layers.is_none()));
    };
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let name_of = |path: &Path| path.strip_prefix(&root).unwrap().display().to_string();
    for path in case_files(&root.join("vulkan"), "slang") {
        add(name_of(&path), Box::new(move || check_own_case(&path)));
    }
    for path in case_files(&cases_folder(), "slang") {
        let case = Case::read(&path).unwrap();
        if case.runs() && !case.skips(Skip::Vulkan) {
            add(name_of(&path), Box::new(move || check_language_case(case)));
        }
    }
    let programs: [(&str, Program); 6] = [
        ("examples/bindless", || bindless::run().map(drop)),
        ("examples/ray_pipeline", || ray_pipeline::run(8).map(drop)),
        ("examples/terrain", || terrain::run().map(drop)),
        ("generated/values", generated::values_reach_the_shader),
        ("generated/tables", generated::tables_describe_the_module),
        ("generated/pipelines", generated::pipelines_are_checked),
    ];
    for (name, program) in programs {
        add(
            name.into(),
            Box::new(move || {
                let _turn = run::DEVICES.lock();
                program()
            }),
        );
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn for_vulkan(mut case: Case) -> Case {
    (case.options.profile, case.options.targets) = (Profile::Vulkan, vec![Target::Spirv]);
    case
}

fn check_own_case(path: &Path) -> Result {
    let text = std::fs::read_to_string(path)?;
    let mut case = for_vulkan(Case::parse(path, run::with_addresses(&text, |_| 0))?);
    if let Some(version) = run::setting(&text, "spirv") {
        case.options.spirv_minor_version = Some(version[0] as u8);
    }
    for optimization in [Optimization::Full, Optimization::None] {
        let compilation = case.compile(&case.text, optimization);
        compare_diagnostics(&case.diagnostics, compilation.diagnostics)?;
        let Some(module) = compilation.module else { return Ok(()) };
        reflection::compare(&case.reflected, &module)?;
        check_module(&case, &text, &module, None)
            .map_err(|why| format!("with {optimization:?}: {why}"))?;
    }
    if run::setting(&text, "no-binary-module").is_some() {
        return Ok(());
    }
    let code = |module: Module| Vec::from_iter(module.entry_points.into_iter().map(|e| e.spirv));
    let direct = case.compile(&case.text, Optimization::Full).module.map(code);
    if direct != Some(code(case.compile_through_binary_module(&case.text)?)) {
        return Err("as a binary module, it gives other SPIR-V".into());
    }
    Ok(())
}

/// A case that runs in wgpu must give the same values here.
fn check_language_case(mut case: Case) -> Result {
    case.options.targets = vec![Target::Spirv];
    let in_wgpu = case.compile(&case.text, Optimization::None).module;
    let case = for_vulkan(case);
    let compilation = case.compile(&case.text, Optimization::Full);
    let Some(module) = compilation.module else {
        return Err(
            String::from_iter(compilation.diagnostics.iter().map(ToString::to_string)).into()
        );
    };
    check_module(&case, &case.text, &module, in_wgpu.as_ref())
}

fn check_module(case: &Case, text: &str, module: &Module, in_wgpu: Option<&Module>) -> Result {
    if case.runs() && !case.has_rare_features {
        return run::check(case, text, module, in_wgpu);
    }
    for entry in &module.entry_points {
        validate::with_flags(
            &entry.spirv,
            &["--target-env", "vulkan1.3", "--scalar-block-layout"],
        )?;
    }
    Ok(())
}
