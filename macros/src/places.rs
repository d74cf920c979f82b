//! Keeps the folder in which a crate was built out of its bytecode.

use std::path::Path;

use inslang_compiler::reflect::Module;

use crate::input::in_crate;

pub fn make_relative(module: &mut Module) {
    let root = in_crate("");
    let entries = module.entry_points.iter_mut().filter_map(|entry| entry.kernel.as_mut());
    let kernels = entries.chain(module.callables.iter_mut().map(|it| &mut it.kernel));
    for file in kernels.flat_map(|kernel| &mut kernel.files) {
        if let Ok(relative) = Path::new(file).strip_prefix(&root) {
            *file = relative.to_string_lossy().into_owned();
        }
    }
}
