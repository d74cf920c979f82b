//! What keeps a module apart from others of the same name and text, when one shader imports both.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use inslang_compiler::Provenance;

use crate::input::ModuleInput;
use crate::link::fingerprint;

/// Call it once for each expansion of a module. No absolute path enters the module's identity.
pub fn provenance(input: &ModuleInput) -> Provenance {
    let package = variables(["CARGO_PKG_NAME", "CARGO_PKG_VERSION"]);
    let main_key = match input.inline() {
        Some(inline) => {
            let file = input.name.span().unwrap().file();
            let file = Path::new(&file).file_name().unwrap_or_default().to_string_lossy();
            let place = format!("{} {file}", variables(["CARGO_CRATE_NAME", "CARGO_BIN_NAME"]));
            let module = fingerprint(&(&package, &place, input.name.to_string(), inline.text()));
            format!("{place} {}", count_earlier(module))
        }
        None => String::new(),
    };
    Provenance::new(package, main_key)
}

fn variables(names: [&str; 2]) -> String {
    names.map(|name| env::var(name).unwrap_or_default()).join(" ")
}

/// How many equal modules came before this one. A macro cannot learn its Rust path, and a line would
/// not tell two uses of a `macro_rules!` wrapper apart, but rustc always expands in the same order.
fn count_earlier(module: u64) -> u32 {
    static SEEN: Mutex<BTreeMap<u64, u32>> = Mutex::new(BTreeMap::new());
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    *seen.entry(module).and_modify(|count| *count += 1).or_default()
}
