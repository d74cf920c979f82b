//! Rust tokens back to Slang text, and ranges of that text back to spans.
//!
//! The text must mean what the user typed, also after a `macro_rules!` has mixed the tokens of its
//! body with those of its call. Where the tokens leave a doubt, that is an error.
//!
//! Tokens keep neither spaces nor line ends. Their positions are asked for only where those can
//! matter, since that is slow, and some editors have none to give.

mod directive;
mod fragment;
mod guess;
mod joining;
mod template;
mod tokens;

use std::ops::Range;

use proc_macro2::{Span, TokenStream};

use crate::editor::Offsets;
use directive::Extent;
use tokens::{Kind, LongLine, Place, Token};

#[derive(Default)]
pub struct InlineSource {
    text: String,
    /// The range and the span of each token of the text, in ascending order.
    spans: Vec<(Range<usize>, Span)>,
    doc: Vec<String>,
}

impl InlineSource {
    /// The body of a module. Each statement has the file and line that it has in Rust, for
    /// importers and for errors at run time, which have no spans.
    pub fn module(body: TokenStream, name: Span, braces: Span) -> syn::Result<Self> {
        let mut source = Self::default();
        let tokens = tokens::flatten(body, &mut source.doc);
        // Under a wrapper, the code stands either between its braces or in the call, as the name
        // does.
        let code = tokens.iter().find(|token| token.text == ";").and_then(Token::place);
        let start = match (Place::of(braces), code) {
            (Some(body), Some(code)) if body.contains(&code) => braces,
            _ => name,
        };
        let line = start.unwrap().line().max(1);
        source.text = line_directive(line, start);
        let mut writer = Writer::new(source, line);
        writer.write_module(&tokens, braces)?;
        Ok(writer.source)
    }

    /// A part of an option, on one line.
    pub fn fragment(tokens: TokenStream) -> syn::Result<String> {
        let mut tokens = tokens::flatten(tokens, &mut Vec::new());
        tokens.retain(|token| token.kind != Kind::Doc);
        let (mut writer, mut rest) = (Writer::new(Self::default(), 0), &tokens[..]);
        while !rest.is_empty() {
            rest = &rest[writer.write_code(rest)?..];
        }
        Ok(writer.source.text.trim().to_owned())
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The `//!` comments.
    pub fn doc(&self) -> &[String] {
        &self.doc
    }

    /// The first and last token of a range. An empty range belongs to the token that it touches.
    pub fn spans(&self, range: &Range<usize>) -> Option<(Span, Span)> {
        let at = |offset| self.spans.partition_point(|(token, _)| token.start <= offset).max(1) - 1;
        let (first, last) = (at(range.start), at(range.start.max(range.end.saturating_sub(1))));
        Some((self.spans.get(first)?.1, self.spans.get(last)?.1))
    }
}

struct Writer {
    source: InlineSource,
    /// The line of the Rust file that the end of the text stands for.
    line: usize,
    long_line: LongLine,
    /// Whether a preprocessor macro may see any space or line, through `#x` or `__LINE__`.
    keeps_layout: bool,
}

impl Writer {
    fn new(source: InlineSource, line: usize) -> Self {
        Self { source, line, long_line: LongLine::default(), keeps_layout: false }
    }

    fn write_module(&mut self, tokens: &[Token], braces: Span) -> syn::Result<()> {
        let (mut at, mut starts_statement) = (0, true);
        let (mut open_brackets, mut last_code) = (Vec::new(), "{");
        while let rest @ [first, ..] = &tokens[at..] {
            let is_directive =
                matches!(rest, [_, name, ..] if first.text == "#" && name.kind == Kind::Word);
            let needs_line =
                starts_statement || is_directive || self.keeps_layout || first.text == "__LINE__";
            if needs_line && !self.long_line.spares_question(rest) {
                self.move_to(first.span.unwrap());
            }
            match first.kind {
                Kind::Open => open_brackets.push(at),
                Kind::Close => _ = open_brackets.pop(),
                _ => {}
            }
            at += if is_directive {
                let enclosing = || match open_brackets.last() {
                    Some(&open) => bracketed_place(&tokens[open..]),
                    None => Place::of(braces),
                };
                let indent = || match tokens[..at].last() {
                    Some(last) => last.gap(first),
                    None => Offsets::of(first.span)?
                        .range
                        .start
                        .checked_sub(Offsets::of(braces)?.range.start + 1),
                };
                let extent = match rest[1].place() {
                    Some(_) => directive::measure(rest, enclosing())?,
                    None => guess::guess(rest, indent(), matches!(last_code, ";" | "{" | "}")),
                };
                self.write_directive(rest, &extent)?;
                extent.len
            } else if first.text == "__LINE__" && first.span.unwrap().line() != self.line {
                self.write(&format!("{} ", first.span.unwrap().line()), first.span);
                1
            } else {
                self.write_code(rest)?
            };
            if !is_directive && first.kind != Kind::Doc {
                last_code = &first.text;
            }
            starts_statement = is_directive
                || first.kind == Kind::Doc
                || matches!(&*first.text, ";" | "{" | "}" | "]" | ")");
        }
        Ok(())
    }

    fn move_to(&mut self, span: proc_macro::Span) {
        for _ in self.line..span.line() {
            self.end_line();
        }
        if self.source.text.ends_with('\n') {
            self.source.text += &" ".repeat(span.column().saturating_sub(1));
        }
    }

    fn end_line(&mut self) {
        self.source.text.push('\n');
        self.line += 1;
        self.long_line = LongLine::default();
    }

    fn write(&mut self, text: &str, span: Span) {
        let InlineSource { text: written, spans, .. } = &mut self.source;
        spans.push((written.len()..written.len() + text.len(), span));
        written.push_str(text);
    }

    /// Writes the first Slang token, and tells how many Rust tokens it took.
    fn write_code(&mut self, tokens: &[Token]) -> syn::Result<usize> {
        let first = &tokens[0];
        if first.text.is_empty() {
            return Ok(1);
        }
        if first.kind == Kind::Doc {
            self.write(&first.text, first.span);
            self.line += first.text.matches('\n').count();
            self.end_line();
            return Ok(1);
        }
        let is_on_long_line = self.long_line.holds(tokens);
        let taken = self.write_token(tokens);
        let is_joined = match &tokens[taken - 1..] {
            [last, next, ..] if self.keeps_layout && !is_on_long_line && last.touches(next) => true,
            [last, next, ..] if taken == 1 => {
                joining::is_one_operator(last, next, is_on_long_line)?
            }
            _ => false,
        };
        if !is_joined {
            self.source.text.push(' ');
        }
        Ok(taken)
    }

    fn write_token(&mut self, tokens: &[Token]) -> usize {
        let taken = joining::number_len(tokens);
        for token in &tokens[..taken] {
            self.write(&token.text, token.span);
        }
        taken
    }

    /// Writes a directive on a line of its own.
    fn write_directive(&mut self, tokens: &[Token], extent: &Extent) -> syn::Result<()> {
        /// Past so many tokens, positions cost more than the spaces of a directive are worth.
        const SPACED_TOKENS: usize = 256;

        if !self.source.text.trim_end_matches(' ').ends_with('\n') {
            self.end_line();
        }
        let line = &tokens[..extent.len];
        // The lines to go back to are those of the Rust file, not those of this text.
        if let [hash, name, value @ ..] = line
            && name.text == "line"
            && value.iter().all(|word| word.text == "default")
        {
            self.line += 1;
            self.write(&line_directive(self.line, hash.span), hash.span);
            return Ok(());
        }
        let shows_layout = |token: &Token| matches!(&*token.text, "#" | "__LINE__" | "include");
        self.keeps_layout |= line[1..].iter().any(shows_layout);

        let mut at = 0;
        while let rest @ [first, ..] = &line[at..] {
            if first.kind == Kind::Doc || first.text.is_empty() {
                at += 1;
                continue;
            }
            at += self.write_token(rest);
            let [last, next, ..] = &line[at - 1..] else { break };
            let is_long = at > SPACED_TOKENS;
            // Rust 2024 reserves `##`, so pasting is written `# #`.
            let is_joined = (last.text == "#" && next.text == "#")
                || (at == 3 && extent.has_parameters)
                || (!is_long && last.touches(next))
                || joining::is_one_operator(last, next, is_long)?;
            if !is_joined {
                self.source.text.push(' ');
            }
        }
        self.end_line();
        Ok(())
    }
}

/// From the bracket at the start to the one that closes it.
fn bracketed_place(tokens: &[Token]) -> Option<Place> {
    let close = tokens[tokens::tree_len(tokens) - 1].place()?;
    Some(Place { end: close.end, ..tokens[0].place()? })
}

/// Gives the next line this number, in the file of the span.
fn line_directive(line: usize, span: Span) -> String {
    match span.unwrap().file() {
        // Some editors name no files.
        file if file.is_empty() => format!("#line {line}\n"),
        file => format!("#line {line} {:?}\n", file.replace('\\', "/")),
    }
}
