//! From the spans of a compilation to places in files.

use std::path::PathBuf;

use crate::base::Map;
use crate::base::analysis::{File, FileId, Place};
use crate::base::source::{Origin, SourceId, Sources, Span};
use crate::front::check::names;

/// Where the text of a source starts in a file. The library is parsed a declaration at a time, so
/// many sources share one of its files.
#[derive(Clone, Copy)]
struct Start {
    file: FileId,
    offset: usize,
}

#[derive(Default)]
pub(super) struct Files {
    starts: Map<SourceId, Start>,
    library: Map<PathBuf, FileId>,
}

impl Files {
    /// Lists the user's files, with or without declarations, since an editor asks about them all.
    pub fn new(sources: &Sources, listed: &mut Vec<File>) -> Self {
        let mut files = Self::default();
        for source in sources.ids().filter(|&source| is_users(sources[source].origin)) {
            files.start(sources, source, listed);
        }
        files
    }

    /// Whether the span lies in a file that the user wrote.
    pub fn is_source(&self, sources: &Sources, span: Span) -> bool {
        sources.source_of(span).is_some_and(|source| is_users(sources[source].origin))
    }

    pub fn place(
        &mut self,
        sources: &Sources,
        span: Span,
        listed: &mut Vec<File>,
    ) -> Option<Place> {
        let source = sources.source_of(span)?;
        let Start { file, offset } = self.start(sources, source, listed);
        let start = offset + (span.start - sources[source].base) as usize;
        Some(Place { file, range: start..start + sources.text(span).len() })
    }

    fn start(&mut self, sources: &Sources, source: SourceId, listed: &mut Vec<File>) -> Start {
        if let Some(&start) = self.starts.get(&source) {
            return start;
        }
        let (path, origin) = (&sources[source].path, sources[source].origin);
        let text = &*sources[source].text;
        let mut add = |text| {
            listed.push(File { path: path.clone(), origin, text });
            FileId(listed.len() as u32 - 1)
        };
        let start = if origin == Origin::Library {
            let whole = || add(names::library_text(&path.to_string_lossy()));
            let file @ FileId(at) = *self.library.entry(path.clone()).or_insert_with(whole);
            let offset = listed[at as usize].text.find(text).expect("a file holds its chunks");
            Start { file, offset }
        } else {
            Start { file: add(text.to_owned()), offset: 0 }
        };
        *self.starts.entry(source).or_insert(start)
    }
}

fn is_users(origin: Origin) -> bool {
    matches!(origin, Origin::Root | Origin::File)
}
