//! Source text, and places in it.

/// A range of bytes. All sources of a compilation share one space of offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No place in any source.
    pub const NONE: Span = Span { start: 0, end: 0 };

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: self.end.max(last.end) }
    }
}

#[derive(Default)]
pub(crate) struct Sources {}

impl Sources {
    /// Whether the span lies in the embedded standard library, where no error should point.
    pub fn is_library(&self, span: Span) -> bool {
        span == Span::NONE
    }
}
