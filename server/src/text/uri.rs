//! From URIs to paths, and back.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// A buffer that is no file, such as `untitled:1`, gets its URI as a path.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file:") else { return uri.as_str().into() };
    let decoded = percent_decode_str(rest).decode_utf8_lossy();
    // With a host, the URI stays `//host/share`, as Windows spells that.
    let local = decoded.strip_prefix("//").filter(|path| path.starts_with('/'));
    let path = local.unwrap_or(&decoded);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    canonical(Path::new(if has_drive { &path[1..] } else { path }))
}

pub fn from_path(path: &Path) -> Uri {
    let path = path.to_string_lossy();
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.into_owned() };
    let slashes = match path.as_bytes() {
        [b'/', b'/', ..] => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    let uri = format!("file:{slashes}{}", utf8_percent_encode(&path, ESCAPED));
    uri.parse().expect("all that a URI cannot hold is escaped")
}

/// One path for every way to name a file, also before the file is first saved.
pub fn canonical(path: &Path) -> PathBuf {
    if path.is_relative() {
        return path.into();
    }
    for existing in path.ancestors() {
        if let (Ok(mut real), Ok(rest)) =
            (dunce::canonicalize(existing), path.strip_prefix(existing))
        {
            real.extend(rest);
            return real;
        }
    }
    path.into()
}
