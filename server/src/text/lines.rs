//! From byte offsets to the protocol's positions, and back.

use lsp_types::Position;

/// What the editor counts columns in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

/// Where the lines of one text start. Each method takes that same text.
pub struct Lines {
    starts: Vec<usize>,
    is_ascii: bool,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        // Editors do not count a byte-order mark.
        let mut starts = vec![text.len() - text.trim_start_matches('\u{feff}').len()];
        let bytes = text.as_bytes();
        for (at, &byte) in bytes.iter().enumerate() {
            if byte == b'\n' || byte == b'\r' && bytes.get(at + 1) != Some(&b'\n') {
                starts.push(at + 1);
            }
        }
        Self { starts, is_ascii: text.is_ascii() }
    }

    pub fn position(&self, text: &str, offset: usize, encoding: Encoding) -> Position {
        let offset = text.floor_char_boundary(offset).max(self.starts[0]);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = &text[self.starts[line]..offset];
        let counts_bytes = self.is_ascii || encoding == Encoding::Utf8;
        let column = if counts_bytes { before.len() } else { before.encode_utf16().count() };
        Position::new(line as u32, column as u32)
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, text: &str, position: Position, encoding: Encoding) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return text.len() };
        let (mut offset, mut column) = (start, 0);
        for character in text[start..].chars() {
            column += match encoding {
                Encoding::Utf8 => character.len_utf8(),
                Encoding::Utf16 => character.len_utf16(),
            };
            if column > position.character as usize || matches!(character, '\r' | '\n') {
                break;
            }
            offset += character.len_utf8();
        }
        offset
    }
}
