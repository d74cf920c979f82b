//! Code as an array in a C header, for `-source-embed-style`.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Style {
    /// A string for text, words for SPIR-V, and bytes for other code.
    Natural,
    /// Integers of this many bytes.
    Numbers(usize),
}

impl Style {
    pub fn named(name: &str) -> Result<Option<Self>, String> {
        Ok(Some(match name {
            "none" => return Ok(None),
            "default" | "text" => Self::Natural,
            "binary-text" | "u8" => Self::Numbers(1),
            "u16" => Self::Numbers(2),
            "u32" => Self::Numbers(4),
            "u64" => Self::Numbers(8),
            _ => return Err(format!("unknown style `{name}`; see `inslangc --help`")),
        }))
    }

    /// `unit` is the size of the code's words, and `None` for text.
    pub fn embed(self, name: &str, code: &[u8], unit: Option<usize>) -> Vec<u8> {
        let array = match (self, unit) {
            (Self::Numbers(size), _) | (Self::Natural, Some(size)) => numbers(name, code, size),
            (Self::Natural, None) => string(name, code),
        };
        format!("{array}const size_t {name}_sizeInBytes = {};\n\n", code.len()).into_bytes()
    }
}

fn numbers(name: &str, code: &[u8], size: usize) -> String {
    let ty = if size == 1 { "unsigned char".to_owned() } else { format!("uint{}_t", 8 * size) };
    let mut text = format!("const {ty} {name}[] = \n{{\n");
    for line in code.chunks(if size == 1 { 16 } else { 32 }) {
        text += "    ";
        for bytes in line.chunks(size) {
            let number = bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
            text += &format!("0x{number:0digits$x}, ", digits = 2 * size);
        }
        text += "\n";
    }
    text + "};\n\n"
}

fn string(name: &str, code: &[u8]) -> String {
    let mut text = format!("const char {name}[] = \n");
    for line in code.split_inclusive(|&byte| byte == b'\n') {
        text += "    \"";
        for &byte in line {
            // C's hexadecimal escapes have no end, and `?` could begin a trigraph.
            match byte {
                b'\n' => text += "\\n",
                b'"' | b'\\' | b'?' => text.extend(['\\', char::from(byte)]),
                b' '..=b'~' => text.push(char::from(byte)),
                _ => text += &format!("\\{byte:03o}"),
            }
        }
        text += "\"\n";
    }
    text + ";\n"
}

/// As in slangc, the name of a header gets the ending `.h` unless it has one like it.
pub fn header_path(path: &Path) -> PathBuf {
    let is_header = path.extension().is_some_and(|ending| ending == "h" || ending == "hpp");
    if is_header || path == Path::new("-") { path.into() } else { path.with_added_extension("h") }
}
