//! What keeps a module apart from others of the same name and text, when one shader imports both.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use inslang_compiler::Provenance;

use crate::editor::{Offsets, is_editor};
use crate::fingerprint::fingerprint;
use crate::input::ModuleInput;

/// Call it once for each expansion of a module. No absolute path enters the module's identity.
pub fn provenance(input: &ModuleInput) -> Provenance {
    let package = variables(["CARGO_PKG_NAME", "CARGO_PKG_VERSION"]);
    let main_key = match input.inline() {
        Some(inline) => {
            let file = input.name.span().unwrap().file();
            let file = Path::new(&file).file_name().unwrap_or_default().to_string_lossy();
            let place = format!("{} {file}", variables(["CARGO_CRATE_NAME", "CARGO_BIN_NAME"]));
            let module = fingerprint(&(&package, &place, input.name.to_string(), inline.text()));
            format!("{place} {}", twin_number(input, module))
        }
        None => String::new(),
    };
    Provenance::new(package, main_key)
}

fn variables(names: [&str; 2]) -> String {
    names.map(|name| env::var(name).unwrap_or_default()).join(" ")
}

/// A number that tells a module from the others in its crate that have the fingerprint `module`.
///
/// A macro cannot learn its Rust path, and a line would not tell two uses of a `macro_rules!` wrapper
/// apart. rustc expands each module once and always in the same order, so there it is the count of
/// equal ones before it. An editor does neither, so there it comes from the place of the call.
pub fn twin_number(input: &ModuleInput, module: u64) -> u64 {
    static SEEN: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());
    if is_editor()
        && let Some(Offsets { anchor, .. }) = Offsets::of(input.name.span())
    {
        return fingerprint(&(anchor, input.name.to_string()));
    }
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    *seen.entry(module).and_modify(|count| *count += 1).or_default()
}
