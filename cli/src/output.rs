//! Writing the output files, all or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Writes each file beside its place and then renames it, so that a failure leaves nothing partial.
/// The path `-` is standard output.
pub fn write_all(outputs: &[(&Path, Vec<u8>)]) -> Result<(), String> {
    let mut staged = Vec::new();
    let outcome = write_staged(outputs, &mut staged);
    if outcome.is_err() {
        staged.iter().for_each(|(temporary, _)| drop(fs::remove_file(temporary)));
    }
    outcome.map_err(|(path, error)| format!("cannot write `{}`: {error}", path.display()))
}

fn write_staged<'a>(
    outputs: &[(&'a Path, Vec<u8>)],
    staged: &mut Vec<(PathBuf, &'a Path)>,
) -> Result<(), (&'a Path, io::Error)> {
    let mut direct = Vec::new();
    for (index, &(path, ref bytes)) in outputs.iter().enumerate() {
        if path == Path::new("-")
            || fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file())
        {
            // A device, a pipe or a link must be written through, and not replaced.
            direct.push((path, bytes));
        } else if staged.iter().any(|(_, target)| *target == path) {
            return Err((path, io::Error::other("two outputs have this name")));
        } else {
            let temporary =
                path.with_added_extension(format!("{}-{index}.tmp", std::process::id()));
            fs::write(&staged.push_mut((temporary, path)).0, bytes)
                .map_err(|error| (path, error))?;
        }
    }
    for (path, bytes) in direct {
        let written = if path == Path::new("-") {
            io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
        } else {
            fs::write(path, bytes)
        };
        written.map_err(|error| (path, error))?;
    }
    staged.iter().try_for_each(|(from, to)| fs::rename(from, to).map_err(|error| (*to, error)))
}

pub fn is_one_of(path: &Path, files: &[PathBuf]) -> bool {
    path.canonicalize().is_ok_and(|path| {
        files.iter().flat_map(|file| file.canonicalize()).any(|file| file == path)
    })
}

/// `target: sources`, as Make and Ninja read it.
pub fn make_rule(target: &Path, sources: &[PathBuf]) -> Result<Vec<u8>, String> {
    let mut rule = escape(target)?;
    rule.push(b':');
    for source in sources {
        rule.push(b' ');
        rule.extend(escape(&std::path::absolute(source).unwrap_or_else(|_| source.clone()))?);
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escape(path: &Path) -> Result<Vec<u8>, String> {
    let mut escaped = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' | b'=' | b';' | b'|' => {
                return Err(format!("a depfile cannot hold the path {path:?}"));
            }
            b' ' | b'\t' | b'#' | b':' | b'[' | b']' => {
                // Backslashes stand for themselves, except just before an escaped character.
                let before = escaped.iter().rev().take_while(|&&byte| byte == b'\\').count();
                escaped.resize(escaped.len() + before + 1, b'\\');
            }
            b'$' => escaped.push(b'$'),
            _ => {}
        }
        escaped.push(byte);
    }
    Ok(escaped)
}
