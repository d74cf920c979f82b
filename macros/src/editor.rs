//! What differs when rust-analyzer, and not rustc, runs the macro.
//!
//! Its tokens have no lines, columns or file names, and its macro server lives long and expands a
//! module many times. But a span's `Debug` text shows a range of bytes within some item of some
//! file. That text is no stable interface, so it serves only for what an editor shows: if its form
//! changes, the macro goes on with less knowledge.

use std::ops::Range;
use std::sync::LazyLock;

use proc_macro2::Span;

/// Whether an editor has asked for this expansion, which is then never built.
pub fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| Offsets::of(Span::call_site()).is_some());
    *IS_EDITOR
}

/// Where rust-analyzer says that a token stands.
pub struct Offsets {
    /// Names the item that holds the token, and the expansion of a `macro_rules!` that gave it.
    pub anchor: String,
    /// The bytes from the start of that item.
    pub range: Range<usize>,
}

impl Offsets {
    /// Reads `SpanData { range: 4..9, anchor: … }`. It gives `None` under rustc.
    pub fn of(span: Span) -> Option<Self> {
        let text = format!("{:?}", span.unwrap());
        let (_, fields) = text.split_once("range: ")?;
        let (range, anchor) = fields.split_once(", anchor: ")?;
        let (start, end) = range.split_once("..")?;
        Some(Self { anchor: anchor.into(), range: start.parse().ok()?..end.parse().ok()? })
    }
}
