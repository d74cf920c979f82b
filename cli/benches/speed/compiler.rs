//! The compiler on the corpus.

use inslang_compiler::Target;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::corpus::shaders;
use crate::measure::{count_instructions, fastest, fastest_ms, median, table};

/// With `--profile dev`, this is what the macro takes.
pub fn phases() {
    let mut totals = Vec::<(&str, f64)>::new();
    for shader in shaders() {
        let runs: Vec<_> = (0..5).map(|_| shader.compile(Target::Spirv).timings).collect();
        totals.resize(runs[0].len(), ("", 0.0));
        let mut all = 0.0;
        for (at, total) in totals.iter_mut().enumerate() {
            let ms = median(runs.iter().map(|run| 1e3 * run[at].1.as_secs_f64()));
            (*total, all) = ((runs[0][at].0, total.1 + ms), all + ms);
        }
        println!("{:28}{all:10.2} ms", shader.label());
    }
    totals.iter().for_each(|(phase, ms)| println!("{phase:28}{ms:10.2} ms for all shaders"));
}

/// Unlike times, these counts repeat to a thousandth on a busy machine. It needs Valgrind.
pub fn instructions() {
    const CHOSEN: [&str; 5] = ["saxpy", "path_tracer", "pbr", "radix_sort", "engine"];
    for shader in shaders() {
        if CHOSEN.iter().any(|name| shader.path.file_stem().unwrap() == *name) {
            let millions = count_instructions(&shader.inslangc()) as f64 / 1e6;
            println!("{:28}{millions:10.2} million", shader.label());
        }
    }
}

pub fn command() {
    let rows = shaders().into_iter().map(|shader| {
        let (ours, theirs) =
            (fastest(15, &mut shader.inslangc()), fastest(2, &mut shader.slangc()));
        let (faster, smaller) = (theirs.wall_ms / ours.wall_ms, theirs.peak_mb / ours.peak_mb);
        (
            shader.label(),
            [ours.wall_ms, theirs.wall_ms, faster, ours.peak_mb, theirs.peak_mb, smaller],
        )
    });
    table(
        ["inslangc ms", "slangc ms", "times faster", "inslangc MB", "slangc MB", "times smaller"],
        rows,
    );
}

/// naga gets the WGSL that we write, in which generics are already resolved and dead code is gone.
pub fn beside_naga() {
    let rows = shaders().into_iter().map(|shader| {
        let wgsl = shader.compile(Target::Wgsl).module.unwrap().wgsl;
        let (ours, theirs) =
            (fastest_ms(25, || shader.compile(Target::Spirv)), fastest_ms(25, || naga(&wgsl)));
        (shader.label(), [ours, theirs, ours / theirs])
    });
    table(["inslang ms", "naga ms", "ratio"], rows);
}

fn naga(wgsl: &str) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let defaults = naga::back::PipelineConstants::default();
    let (module, info) =
        naga::back::pipeline_constants::process_overrides(&module, &info, None, &defaults).unwrap();
    let options = naga::back::spv::Options { lang_version: (1, 3), ..Default::default() };
    naga::back::spv::write_vec(&module, &info, &options, None).unwrap()
}
