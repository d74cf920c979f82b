//! What the fuzz targets share.

mod findings;
mod text;

use std::io;
use std::path::Path;
use std::sync::Arc;

use inslang_compiler::{FileSystem, Optimization, Options, Profile, Source, Target, compile};

pub use findings::collecting;
pub use text::mutate_source;

/// The input, and the headers that the seeds include. No input can reach the disk.
struct Files(&'static str, Vec<u8>);

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(match path.to_str() {
            Some(name) if name == self.0 => self.1.clone(),
            Some("put.slangh") => include_bytes!("../../tests/cases/support/put.slangh").into(),
            Some("cover.slangh") => include_bytes!("../../tests/cases/support/cover.slangh").into(),
            _ => return Err(io::ErrorKind::NotFound.into()),
        })
    }
}

/// Compiles a file of this name to every target. Any answer will do but an internal error.
pub fn compile_file(name: &'static str, bytes: &[u8]) {
    let targets = vec![Target::Spirv, Target::Wgsl, Target::Bytecode];
    collecting(name, bytes, || {
        check(name, bytes, Options::default().with_targets(targets).with_mark_finite_loops(true))
    });
}

/// What [`compile_file`] is to the other profiles.
pub fn compile_for_vulkan(name: &'static str, bytes: &[u8]) {
    collecting(name, bytes, || {
        check(name, bytes, Options::default().with_profile(Profile::Vulkan))
    });
}

fn check(name: &'static str, bytes: &[u8], options: Options) {
    let is_odd = bytes.iter().fold(0, |all, byte| all ^ byte) % 2 == 1;
    let options = options
        .with_optimization(if is_odd { Optimization::None } else { Optimization::Full })
        .with_verify_ir(true);
    let compilation =
        compile(&Source::File(name.into()), &options, Arc::new(Files(name, bytes.into())));
    for diagnostic in &compilation.diagnostics {
        let text = diagnostic.to_string();
        assert!(!diagnostic.is(inslang_compiler::Code::Internal), "{text}");
    }
    for entry in compilation.module.iter().flat_map(|module| &module.entry_points) {
        if !entry.bytecode.is_empty() {
            inslang_vm::format::Module::decode(&entry.bytecode).unwrap();
        }
    }
}

/// Removes, copies, moves or replaces one of the items.
pub fn rearrange<T: Clone>(items: &mut Vec<T>, random: &mut fastrand::Rng) {
    if items.is_empty() {
        return;
    }
    let (at, other) = (random.usize(..items.len()), random.usize(..items.len()));
    match random.u8(..4) {
        0 => drop(items.remove(at)),
        1 => items.insert(at, items[other].clone()),
        2 => items.swap(at, other),
        _ => items[at] = items[other].clone(),
    }
}

/// Ends a custom mutator.
pub fn give(data: &mut [u8], max_size: usize, new: &[u8]) -> usize {
    let len = new.len().min(max_size);
    data[..len].copy_from_slice(&new[..len]);
    len
}
