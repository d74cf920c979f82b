//! Runs one kernel of a bytecode file, and prints its buffers.
//!
//! It reads a job from standard input, and writes one JSON array of words for each buffer. Without
//! an `entry` the file is only loaded, `"checked": true` turns on checked mode, and
//! `"wave_size"` chooses the threads of a wave.
//!
//! ```json
//! { "module": "double.bc", "entry": "main", "groups": [1, 1, 1],
//!   "buffers": [{ "set": 0, "binding": 0, "words": [1, 2, 3, 4] }] }
//! ```

use std::error::Error;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU32, Ordering};

use inslang_vm::format::{Module, Slot, WaveSize};
use inslang_vm::run::{Bound, Checks, Dispatch, Program};
use serde_json::{Value, from_value};

fn main() -> ExitCode {
    run().map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<(), Box<dyn Error>> {
    let job: Value = serde_json::from_reader(std::io::stdin().lock())?;
    let path = job["module"].as_str().ok_or("the job has no `module`")?;
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read `{path}`: {error}"))?;
    let Some(entry) = job["entry"].as_str() else {
        Module::decode(&bytes)?;
        return Ok(());
    };

    let mut buffers = Vec::new();
    for buffer in job["buffers"].as_array().into_iter().flatten() {
        let (set, binding) =
            (from_value(buffer["set"].clone())?, from_value(buffer["binding"].clone())?);
        let words: Vec<u32> = from_value(buffer["words"].clone())?;
        buffers
            .push((Slot { set, binding }, Vec::from_iter(words.into_iter().map(AtomicU32::new))));
    }
    let bindings =
        Vec::from_iter(buffers.iter().map(|(slot, words)| (*slot, Bound::Buffer(words))));
    let checks = if job["checked"] == true { Some(Checks::default()) } else { None };
    let dispatch = Dispatch::new(from_value(job["groups"].clone())?)
        .with_bindings(&bindings)
        .with_checks(checks);
    let program = Program::load(&bytes, entry)?;
    let print = &mut |text: &str| eprint!("{text}");
    match from_value(job["wave_size"].clone())? {
        Some(lanes) => {
            let size =
                WaveSize::new(lanes).ok_or("`wave_size` is no power of two from 4 to 128")?;
            program.run_with_wave_size(size, &dispatch, print)?;
        }
        None => program.run(&dispatch, print)?,
    }

    let read =
        |words: &[AtomicU32]| Vec::from_iter(words.iter().map(|word| word.load(Ordering::Relaxed)));
    println!("{}", Value::from_iter(buffers.iter().map(|(_, words)| read(words))));
    Ok(())
}
