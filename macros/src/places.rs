//! Gives the instructions of kernels the places that the user knows.

use inslang_compiler::reflect::Module;
use inslang_vm::format::Kernel;

use crate::input::inline::InlineSource;
use crate::input::{ModuleInput, in_crate};

/// Inline source gets the lines of its Rust file, and the crate's own files get relative paths.
pub fn relocate(module: &mut Module, input: &ModuleInput) {
    let root = in_crate("");
    for kernel in module.entry_points.iter_mut().filter_map(|entry| entry.kernel.as_mut()) {
        let path = input.inline_path();
        let file = kernel.files.iter().position(|file| path == *file);
        if let (Some(file), Some(inline)) = (file, input.inline()) {
            relocate_inline(kernel, file, inline);
        }
        for file in &mut kernel.files {
            if let Ok(relative) = std::path::Path::new(file).strip_prefix(&root) {
                *file = relative.to_string_lossy().into_owned();
            }
        }
    }
}

fn relocate_inline(kernel: &mut Kernel, file: usize, inline: &InlineSource) {
    let text = inline.text();
    let lines: Vec<_> = text.split('\n').collect();
    let mut rust_file = None;
    for place in kernel.places.iter_mut().filter(|place| place.file as usize == file) {
        let Some(line) = lines.get((place.line as usize).wrapping_sub(1)) else { continue };
        let column = place.column as usize - 1;
        let within = match line.is_ascii() {
            true => column,
            false => line.char_indices().nth(column).map_or(0, |it| it.0),
        };
        let offset = line.as_ptr().addr() - text.as_ptr().addr() + within;
        if let Some((span, _)) = inline.spans(&(offset..offset)) {
            let span = span.unwrap();
            (place.line, place.column) = (span.line() as u32, span.column() as u32);
            rust_file.get_or_insert_with(|| span.file());
        }
    }
    kernel.files[file] = rust_file.unwrap_or_default();
}
