//! One version of one file's text.

use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lsp_types::Position;

use crate::rust::{Body, Excerpt, Outline, Shader, package_folder};
use crate::text::{Encoding, Lines};

pub struct Document {
    /// It is canonical, so it tells files apart.
    pub path: PathBuf,
    pub text: String,
    lines: OnceLock<Lines>,
    outline: OnceLock<Outline>,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Arc<Self> {
        Arc::new(Self { path, text, lines: OnceLock::new(), outline: OnceLock::new() })
    }

    pub fn is_rust(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "rs")
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Where the paths of a `shader!` in this file start.
    pub fn crate_folder(&self) -> &Path {
        package_folder(&self.path).unwrap_or(self.folder())
    }

    /// The text, read as Rust.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.text, self.crate_folder()))
    }

    pub fn shaders(self: &Arc<Self>) -> impl Iterator<Item = ShaderRef> {
        // Most Rust files have none, and need not be lexed.
        let may_have_any = self.is_rust() && self.text.contains("shader");
        let count = if may_have_any { self.outline().shaders.len() } else { 0 };
        (0..count).map(|index| ShaderRef { document: self.clone(), index })
    }

    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        self.lines().offset(&self.text, position, encoding)
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }
}

/// A `shader!` module, with the Rust file that holds it.
#[derive(Clone)]
pub struct ShaderRef {
    pub document: Arc<Document>,
    pub index: usize,
}

impl Deref for ShaderRef {
    type Target = Shader;

    fn deref(&self) -> &Shader {
        &self.document.outline().shaders[self.index]
    }
}

impl ShaderRef {
    pub fn span(&self, range: &Range<usize>) -> Span {
        Span { document: self.document.clone(), range: range.clone() }
    }
}

/// A range of bytes in a document.
#[derive(Clone)]
pub struct Span {
    pub document: Arc<Document>,
    pub range: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        self.document.text.get(self.range.clone()).unwrap_or_default()
    }

    pub fn positions(&self, encoding: Encoding) -> lsp_types::Range {
        let Self { document, range } = self;
        let position = |offset| document.lines().position(&document.text, offset, encoding);
        lsp_types::Range::new(position(range.start), position(range.end))
    }

    /// The file's name and the line, for a message.
    pub fn describe(&self) -> String {
        let name = self.document.path.file_name().unwrap_or_default().display();
        format!("{name}:{}", self.positions(Encoding::Utf8).start.line + 1)
    }
}

/// Slang text as the compiler sees it: a whole document, or the body of an inline module.
#[derive(Clone)]
pub struct View {
    pub document: Arc<Document>,
    /// The index of the inline module in the document.
    shader: Option<usize>,
}

impl View {
    pub fn of_file(document: Arc<Document>) -> Self {
        Self { document, shader: None }
    }

    /// `None` if the module's source is a file.
    pub fn of_body(shader: &ShaderRef) -> Option<Self> {
        let view = Self { document: shader.document.clone(), shader: Some(shader.index) };
        if view.excerpt().is_some() { Some(view) } else { None }
    }

    pub fn shader(&self) -> Option<&Shader> {
        let index = self.shader?;
        Some(&self.document.outline().shaders[index])
    }

    fn excerpt(&self) -> Option<&Excerpt> {
        if let Body::Inline(excerpt) = &self.shader()?.body { Some(excerpt) } else { None }
    }

    pub fn text(&self) -> &str {
        self.excerpt().map_or(&self.document.text, |excerpt| &excerpt.text)
    }

    /// Where a range of the view's text lies in the document.
    pub fn span(&self, range: &Range<usize>) -> Span {
        let range = self.excerpt().map_or(range.clone(), |excerpt| excerpt.to_original(range));
        Span { document: self.document.clone(), range }
    }

    /// Where an offset in the document lies in the view's text.
    pub fn offset(&self, offset: usize) -> Option<usize> {
        self.excerpt().map_or(Some(offset), |excerpt| excerpt.to_excerpt(offset))
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        self.document.path == other.document.path && self.shader == other.shader
    }
}
