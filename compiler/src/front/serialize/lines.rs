//! The optional chunk of source locations, which declarations and code share.
//!
//! The text is not stored. On loading, each file becomes a source of blank lines of the right
//! lengths, so that a location in it is a span like any other.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::codec::{Damaged, Decoded};
use super::container::{Table, TableWriter, read_number, read_u32, write_number};
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::{LineMark, Origin, SourceFile, SourceId, Sources, Span};

/// The first record lists the files; one for each unit and item follows.
pub(super) fn write<'a>(
    sources: &Sources,
    main: SourceId,
    records: impl Iterator<Item = &'a [Span]>,
) -> TableWriter {
    let mut locator = Locator { sources, files: Vec::new(), current: None };
    let mut encoded = Vec::new();
    for mut spans in records {
        let (mut bytes, mut previous) = (Vec::new(), 0);
        while let [span, ..] = spans {
            let run = skip_run(*span, &mut spans);
            let (start, length) = locator.locate(*span).unwrap_or((0, 0));
            // The step is zigzag-encoded, so that a small negative one stays short.
            let step = start - std::mem::replace(&mut previous, start);
            write_number(&mut bytes, run);
            write_number(&mut bytes, (step << 1 ^ step >> 63) as u64);
            write_number(&mut bytes, length);
        }
        encoded.push(bytes);
    }
    let folder = sources[main].path.parent().unwrap_or(Path::new(""));
    let mut list = Vec::new();
    for file in locator.files.into_iter().map(|source| &sources[source]) {
        write_path(&mut list, Some(&file.path), folder);
        let ends = file.line_starts()[1..].iter().copied().chain([file.text.len() as u32]);
        write_number(&mut list, file.line_starts().len() as u64);
        for (end, start) in ends.zip(file.line_starts()) {
            write_number(&mut list, (end - start).into());
        }
        write_number(&mut list, file.line_marks.len() as u64);
        for mark in &file.line_marks {
            for number in [mark.from, mark.number] {
                write_number(&mut list, number.into());
            }
            let path = mark.path.as_deref();
            write_path(
                &mut list,
                path,
                if path.is_some_and(Path::is_relative) { Path::new("") } else { folder },
            );
        }
    }
    [&list].into_iter().chain(&encoded).map(Vec::as_slice).collect()
}

/// Skips the copies of `span` that start a list, and counts them. At opt-level 0, where the macro
/// runs, `chunk_by` takes several times as long.
fn skip_run(span: Span, spans: &mut &[Span]) -> u64 {
    let mut count = 0;
    while let [next, rest @ ..] = *spans
        && next.start == span.start
        && next.end == span.end
    {
        (*spans, count) = (rest, count + 1);
    }
    count
}

/// Turns spans into the offsets of the format, which count through all files with a gap of one
/// before each. An offset is the start of a line plus a column in characters; 0 is nowhere.
struct Locator<'s> {
    sources: &'s Sources,
    /// The files, in the order in which spans first reach them.
    files: Vec<SourceId>,
    current: Option<Current<'s>>,
}

/// The file of the last span, which most likely holds the next one too.
#[derive(Clone, Copy)]
struct Current<'s> {
    file: &'s SourceFile,
    offset: i64,
    is_ascii: bool,
}

impl<'s> Locator<'s> {
    /// The offset of a span, and the number of its characters on its first line.
    fn locate(&mut self, span: Span) -> Option<(i64, u64)> {
        let Current { file, offset, is_ascii } = match self.current {
            Some(current) if current.file.holds(span) => current,
            _ => self.enter(span)?,
        };
        if !is_ascii {
            let line_start = file.line_starts()[file.line_index(span.start) as usize];
            let column = self.sources.position(span)?.column;
            let first_line = self.sources.text(span).lines().next().unwrap_or_default();
            return Some((
                offset + i64::from(line_start + column),
                first_line.chars().count() as u64,
            ));
        }
        // Every instruction comes here, and at opt-level 0, where the macro runs, iterators are slow.
        let (bytes, start) = (file.text.as_bytes(), (span.start - file.base) as usize);
        let (mut end, limit) =
            (start, bytes.len().min(span.end.saturating_sub(file.base) as usize));
        while end < limit && bytes[end] != b'\n' {
            end += 1;
        }
        if start < end && end < limit && bytes[end - 1] == b'\r' {
            end -= 1;
        }
        Some((offset + start as i64 + 1, (end - start) as u64))
    }

    /// Makes the file of a span the current one. The library's files are not stored.
    fn enter(&mut self, span: Span) -> Option<Current<'s>> {
        let source = self.sources.source_of(span)?;
        let file = &self.sources[source];
        if file.origin == Origin::Library {
            return None;
        }
        if !self.files.contains(&source) {
            self.files.push(source);
        }
        let earlier = self.files.iter().take_while(|&&known| known != source);
        let offset = earlier.map(|&known| self.sources[known].text.len() as i64 + 1).sum();
        self.current = Some(Current { file, offset, is_ascii: file.is_ascii() });
        self.current
    }
}

/// Writes a path relative to the module's folder, or else just the file's name, so that nothing of
/// the machine shows in it.
fn write_path(bytes: &mut Vec<u8>, path: Option<&Path>, folder: &Path) {
    let relative = path.map(|path| match path.strip_prefix(folder) {
        Ok(inside) if inside.is_relative() => inside,
        _ => Path::new(path.file_name().unwrap_or_default()),
    });
    let parts: Vec<_> = relative.into_iter().flatten().map(|part| part.to_string_lossy()).collect();
    let text = parts.join("/");
    write_number(bytes, text.len() as u64);
    bytes.extend(text.as_bytes());
}

fn read_path(bytes: &mut &[u8]) -> Decoded<Option<PathBuf>> {
    let length = read_u32(bytes)? as usize;
    let text = bytes
        .split_off(..length)
        .and_then(|text| str::from_utf8(text).ok())
        .ok_or_else(Damaged::default)?;
    Ok(if text.is_empty() { None } else { Some(text.into()) })
}

pub(super) struct Lines {
    table: Table,
    /// What its offsets are in the compilation's.
    offsets: Range<u32>,
}

impl Lines {
    pub fn read(session: &mut Session, file: &[u8], range: Range<usize>) -> Decoded<Self> {
        let table = Table::read(file, range)?;
        let (mut list, start) = (table.get(file, 0)?, session.sources.end());
        while !list.is_empty() {
            let (path, mut text) = (read_path(&mut list)?.unwrap_or_default(), Vec::new());
            for left in (0..read_u32(&mut list)?).rev() {
                let end = text.len() + read_u32(&mut list)? as usize;
                if end + session.sources.end() as usize > limits::SOURCE_BYTES {
                    return Err(Damaged::new("its source files are too large"));
                }
                text.resize(end, b' ');
                if let (1.., Some(last)) = (left, text.last_mut()) {
                    *last = b'\n';
                }
            }
            let source = session.sources.add(
                path,
                Origin::Module,
                str::from_utf8(&text).unwrap_or_default().into(),
            );
            for _ in 0..read_u32(&mut list)? {
                let mark = LineMark {
                    from: read_u32(&mut list)?,
                    number: read_u32(&mut list)?,
                    path: read_path(&mut list)?,
                };
                session.sources[source].line_marks.push(mark);
            }
        }
        Ok(Self { table, offsets: start..session.sources.end() })
    }

    pub fn spans<'a>(&self, file: &'a [u8], record: u32) -> Decoded<SpanReader<'a>> {
        let bytes = self.table.get(file, record + 1)?;
        Ok(SpanReader {
            bytes,
            offsets: self.offsets.clone(),
            offset: 0,
            span: Span::NONE,
            left: 0,
        })
    }
}

pub(super) struct SpanReader<'a> {
    bytes: &'a [u8],
    offsets: Range<u32>,
    offset: i64,
    span: Span,
    /// How many more times `span` is given.
    left: u32,
}

impl SpanReader<'_> {
    pub fn next(&mut self) -> Decoded<Span> {
        if self.left == 0 {
            self.left = read_u32(&mut self.bytes)?.max(1);
            let (step, length) = (read_number(&mut self.bytes)?, read_u32(&mut self.bytes)?);
            self.offset = self.offset.wrapping_add((step >> 1) as i64 ^ -((step & 1) as i64));
            let start = u32::try_from(self.offset)
                .ok()
                .and_then(|offset| offset.checked_add(self.offsets.start));
            self.span = match start.filter(|&start| start <= self.offsets.end) {
                _ if self.offset == 0 => Span::NONE,
                Some(start) => {
                    Span { start, end: start.saturating_add(length).min(self.offsets.end) }
                }
                None => return Err(Damaged::default()),
            };
        }
        self.left -= 1;
        Ok(self.span)
    }
}
