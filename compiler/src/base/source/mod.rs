//! Source text, and places in it.

mod files;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use files::{Disk, FileSystem, normalize};

use crate::base::{Arena, Map, handle};

/// The module to compile.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A file: SPIR-V if its name ends in `.spv`, a binary module if in `.inslang-module`, and
    /// otherwise Slang.
    File(PathBuf),
    /// Text in memory.
    Text {
        /// The file that diagnostics name. Includes and imports are looked for beside it.
        path: PathBuf,
        /// The Slang source.
        text: String,
    },
}

impl Source {
    pub(crate) fn spirv_path(&self) -> Option<&Path> {
        let Self::File(path) = self else { return None };
        if path.extension()?.eq_ignore_ascii_case("spv") { Some(path) } else { None }
    }
}

/// A range of bytes. All sources of a compilation share one space of offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No place in any source.
    pub const NONE: Span = Span { start: 0, end: 0 };

    /// Whether `other` starts inside this span.
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.start < self.end
    }

    /// From the start of `self` to the end of `last`.
    #[inline(always)]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: if last.end > self.end { last.end } else { self.end } }
    }
}

handle!(SourceId);

/// Characters are counted ahead in stretches of this many bytes, so that a column is found quickly.
const STRETCH: usize = 4096;

/// Where a source's text came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The text or file that was passed to [`compile`](crate::compile).
    Root,
    /// A file that was included or imported.
    File,
    /// The text of one of the [`Options`](crate::Options).
    Option,
    /// A file that a binary module was made from. Its text is not known.
    Module,
    /// The standard library.
    Library,
}

/// One text of a compilation: a file, an option, or a declaration of the library.
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub origin: Origin,
    pub text: Rc<str>,
    /// The offset of the first byte in the shared space.
    pub base: u32,
    /// The `#line` directives, in the order of the text.
    pub line_marks: Vec<LineMark>,
    line_starts: OnceCell<Vec<u32>>,
    /// The number of characters before each multiple of [`STRETCH`] bytes.
    char_counts: OnceCell<Vec<usize>>,
}

/// The effect of a `#line` directive.
pub(crate) struct LineMark {
    /// The first line that it applies to, counted from 0 in the real text.
    pub from: u32,
    /// The number that this line gets.
    pub number: u32,
    pub path: Option<PathBuf>,
}

/// A place as people count it, after `#line`.
pub(crate) struct Position<'a> {
    pub source: SourceId,
    pub path: &'a Path,
    /// Whether `#line` gave the path.
    pub is_renamed: bool,
    /// The line, counted from 1.
    pub line: u32,
    /// The column, counted from 1 in characters.
    pub column: u32,
    /// The whole line, without its ending.
    pub line_text: &'a str,
}

impl SourceFile {
    /// The byte at which each line starts. A line ends in `\n`, `\r\n` or `\r`.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let (bytes, mut at) = (self.text.as_bytes(), 0);
            let mut starts = Vec::with_capacity(bytes.len() / 16 + 1);
            starts.push(0);
            while at < bytes.len() {
                at += 1;
                match bytes[at - 1] {
                    b'\r' if at < bytes.len() && bytes[at] == b'\n' => {}
                    b'\r' | b'\n' => starts.push(at as u32),
                    _ => {}
                }
            }
            starts
        })
    }

    /// Whether the span starts in this file, or at its end.
    pub fn holds(&self, span: Span) -> bool {
        self.base <= span.start && span.start - self.base <= self.text.len() as u32
    }

    /// Whether each character is one byte.
    pub fn is_ascii(&self) -> bool {
        self.chars_before(self.text.len()) == self.text.len()
    }

    fn chars_between(&self, start: usize, end: usize) -> usize {
        if end - start < STRETCH {
            return self.text[start..end].chars().count();
        }
        self.chars_before(end) - self.chars_before(start)
    }

    /// The number of characters before a byte. It takes the same time in a line of any length.
    fn chars_before(&self, at: usize) -> usize {
        let start = |stretch: usize| self.text.floor_char_boundary(stretch * STRETCH);
        let counts = self.char_counts.get_or_init(|| {
            let mut counts = vec![0];
            for stretch in 0..self.text.len() / STRETCH {
                counts.push(
                    counts[stretch] + self.text[start(stretch)..start(stretch + 1)].chars().count(),
                );
            }
            counts
        });
        counts[at / STRETCH] + self.text[start(at / STRETCH)..at].chars().count()
    }

    /// The line of an offset in the shared space, counted from 0 in the real text.
    pub fn line_index(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset - self.base) as u32 - 1
    }
}

/// All texts of a compilation, laid end to end so that a [`Span`] needs no file.
#[derive(Default)]
pub(crate) struct Sources {
    files: Arena<SourceId, SourceFile>,
    end: u32,
    /// The source of each file that has been loaded, by the file system's identity of it.
    pub loaded: Map<PathBuf, SourceId>,
    /// Every file that was read, in order.
    pub read: Vec<PathBuf>,
}

impl Sources {
    pub fn add(&mut self, path: PathBuf, origin: Origin, text: Rc<str>) -> SourceId {
        // The gap keeps the end of one source apart from the next one, and both from `Span::NONE`.
        let base = self.end + 1;
        self.end = base + text.len() as u32;
        self.files.push(SourceFile {
            path,
            origin,
            text,
            base,
            line_marks: Vec::new(),
            line_starts: OnceCell::new(),
            char_counts: OnceCell::new(),
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = SourceId> {
        self.files.handles()
    }

    /// The last offset that is taken.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// The source in which the span starts. The binary search is written out for opt-level 0.
    pub fn source_of(&self, span: Span) -> Option<SourceId> {
        let (mut low, mut high) = (0, self.files.len() as u32);
        while low < high {
            let middle = (low + high) / 2;
            if self.files[SourceId(middle)].base <= span.start {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low.checked_sub(1).map(SourceId)
    }

    /// Whether the span lies in the embedded standard library, where no error should point.
    pub fn is_library(&self, span: Span) -> bool {
        self.source_of(span).is_none_or(|source| self[source].origin == Origin::Library)
    }

    /// The text of a span, as far as it lies in the source where it starts.
    pub fn text(&self, span: Span) -> &str {
        let Some(source) = self.source_of(span) else { return "" };
        let file = &self[source];
        let end = file.text.floor_char_boundary((span.end.max(span.start) - file.base) as usize);
        file.text.get((span.start - file.base) as usize..end).unwrap_or("")
    }

    /// The width of the white space at the start of the span's line, with a tab as four.
    pub fn indentation(&self, span: Span) -> u32 {
        let Some(source) = self.source_of(span) else { return 0 };
        let file = &self[source];
        let start = file.line_starts()[file.line_index(span.start) as usize] as usize;
        let widths = file.text.as_bytes()[start..].iter().map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(4),
            _ => None,
        });
        widths.sum()
    }

    /// Where the span starts.
    pub fn position(&self, span: Span) -> Option<Position<'_>> {
        let source = self.source_of(span)?;
        let file = &self[source];
        let index = file.line_index(span.start);
        let start = file.line_starts()[index as usize] as usize;
        let end = file.line_starts().get(index as usize + 1).map_or(file.text.len(), |&at| at as _);
        let at = file.text.floor_char_boundary((span.start - file.base) as usize);
        let marks = &file.line_marks[..file.line_marks.partition_point(|mark| mark.from <= index)];
        let (line, path) = match marks.last() {
            Some(mark) => (mark.number.saturating_add(index - mark.from), mark.path.as_deref()),
            None => (index + 1, None),
        };
        // A byte-order mark takes no column.
        let start =
            if start == 0 && at >= 3 && file.text.starts_with('\u{feff}') { 3 } else { start };
        Some(Position {
            source,
            path: path.unwrap_or(&file.path),
            is_renamed: path.is_some(),
            line,
            column: 1 + file.chars_between(start, at) as u32,
            line_text: if file.origin == Origin::Module {
                ""
            } else {
                without_line_ending(&file.text[start..end])
            },
        })
    }
}

impl std::ops::Index<SourceId> for Sources {
    type Output = SourceFile;

    fn index(&self, source: SourceId) -> &SourceFile {
        &self.files[source]
    }
}

impl std::ops::IndexMut<SourceId> for Sources {
    fn index_mut(&mut self, source: SourceId) -> &mut SourceFile {
        &mut self.files[source]
    }
}

fn without_line_ending(line: &str) -> &str {
    match line.as_bytes() {
        [text @ .., b'\r', b'\n'] | [text @ .., b'\r' | b'\n'] => &line[..text.len()],
        _ => line,
    }
}
