//! Rust's token trees as a flat list, and where each token stands.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};

use super::fragment;
use crate::editor::{Offsets, is_editor};

pub struct Token {
    pub kind: Kind,
    /// Empty for the ends of a `macro_rules!` fragment that needs no brackets.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Literal,
    Punct(Spacing),
    Open,
    Close,
    Doc,
}

/// A place in a Rust file. Both numbers count from 1, and the column counts characters.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A range of a Rust file.
#[derive(PartialEq)]
pub struct Place {
    pub file: String,
    pub start: Position,
    pub end: Position,
}

impl Place {
    /// `None` in an editor that gives tokens no positions.
    pub fn of(span: Span) -> Option<Self> {
        let position =
            |span: proc_macro::Span| Position { line: span.line(), column: span.column() };
        let span = span.unwrap();
        let (start, end) = (position(span), position(span.end()));
        if start == end {
            return None;
        }
        Some(Self { file: span.file(), start, end })
    }

    pub fn touches(&self, next: &Self) -> bool {
        self.end == next.start && self.file == next.file
    }

    pub fn precedes_on_line(&self, next: &Self) -> bool {
        self.end.line == next.start.line && self.end <= next.start && self.file == next.file
    }

    pub fn contains(&self, inner: &Self) -> bool {
        self.start <= inner.start && inner.end <= self.end && self.file == inner.file
    }
}

impl Token {
    pub fn place(&self) -> Option<Place> {
        Place::of(self.span)
    }

    /// Whether its place is where it was typed. A procedural macro gives tokens any place, and
    /// rustc moves a `$t:tt` that is used twice to that `$t`.
    pub fn is_as_typed(&self, place: &Place) -> bool {
        match self.span.source_text() {
            Some(typed) => typed == self.text,
            None => place.start.column + self.text.chars().count() == place.end.column,
        }
    }

    /// Whether the two were typed with nothing between them.
    pub fn touches(&self, next: &Self) -> bool {
        // Whole places take four times as many calls to rustc.
        if !is_editor() && self.span.unwrap().end().column() != next.span.unwrap().column() {
            return false;
        }
        let (Some(place), Some(next_place)) = (self.place(), next.place()) else {
            return self.gap(next) == Some(0);
        };
        place.touches(&next_place) && self.is_as_typed(&place) && next.is_as_typed(&next_place)
    }

    /// How many bytes lie between the two, in an editor that tells this and no [`Place`].
    pub fn gap(&self, next: &Self) -> Option<usize> {
        let (first, second) = (Offsets::of(self.span)?, Offsets::of(next.span)?);
        if first.anchor != second.anchor {
            return None;
        }
        second.range.start.checked_sub(first.range.end)
    }
}

/// How many tokens the first one takes, with all that it encloses.
pub fn tree_len(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        if depth <= 0 {
            return at + 1;
        }
    }
    tokens.len()
}

/// rustc counts from the start of the line for each position, so asking for all of those in a
/// generated line of many thousand tokens would take minutes.
#[derive(Default)]
pub struct LongLine {
    questions: usize,
    /// How many tokens follow the line, once that has been searched for.
    after: Option<usize>,
}

impl LongLine {
    const QUESTIONS: usize = 256;

    /// Whether the first token is known to be on the long line.
    pub fn holds(&self, rest: &[Token]) -> bool {
        self.after.is_some_and(|after| rest.len() > after)
    }

    /// Like [`holds`](Self::holds), for a caller who will otherwise ask for the token's position.
    pub fn spares_question(&mut self, rest: &[Token]) -> bool {
        if self.holds(rest) {
            return true;
        }
        self.questions += 1;
        if self.questions.is_multiple_of(Self::QUESTIONS) {
            let line = |token: &Token| (token.span.unwrap().line(), token.span.unwrap().file());
            let first = line(&rest[0]);
            self.after = Some(rest.len() - rest.partition_point(|token| line(token) == first));
        }
        false
    }
}

/// Lists the tokens without recursion, which deep brackets could take past rustc's stack.
pub fn flatten(body: TokenStream, module_doc: &mut Vec<String>) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    let mut open = vec![(body.into_iter(), None)];
    while let Some((trees, close)) = open.last_mut() {
        let (kind, text, span) = match trees.next() {
            None => {
                tokens.extend(close.take());
                open.pop();
                continue;
            }
            Some(TokenTree::Ident(word)) => {
                (Kind::Word, word.to_string().trim_start_matches("r#").into(), word.span())
            }
            Some(TokenTree::Literal(literal)) => {
                (Kind::Literal, literal.to_string(), literal.span())
            }
            Some(TokenTree::Punct(punct)) => {
                (Kind::Punct(punct.spacing()), punct.as_char().into(), punct.span())
            }
            Some(TokenTree::Group(group)) => {
                let marks = match &tokens[..] {
                    [.., hash] if hash.text == "#" => 1,
                    [.., hash, bang] if hash.text == "#" && bang.text == "!" => 2,
                    _ => 0,
                };
                if marks > 0
                    && let Some(doc) = doc_text(group.stream())
                {
                    tokens.truncate(tokens.len() - marks);
                    if marks == 2 {
                        module_doc.push(doc);
                        continue;
                    }
                    (Kind::Doc, doc_comment(&doc), group.span())
                } else {
                    let (opener, closer) = match group.delimiter() {
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None if !fragment::needs_brackets(group.stream()) => ("", ""),
                        Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                    };
                    let close =
                        Token { kind: Kind::Close, text: closer.into(), span: group.span_close() };
                    open.push((group.stream().into_iter(), Some(close)));
                    (Kind::Open, opener.into(), group.span_open())
                }
            }
        };
        tokens.push(Token { kind, text, span });
    }
    tokens
}

/// The text of `doc = "…"`.
fn doc_text(attribute: TokenStream) -> Option<String> {
    let mut trees = attribute.into_iter();
    match (trees.next()?, trees.next()) {
        (TokenTree::Group(meta), None) if meta.delimiter() == Delimiter::None => {
            doc_text(meta.stream())
        }
        (TokenTree::Ident(name), Some(TokenTree::Punct(_))) if name == "doc" => {
            syn::parse2::<syn::LitStr>(trees.collect()).ok().map(|text| text.value())
        }
        _ => None,
    }
}

fn doc_comment(doc: &str) -> String {
    if doc.contains('\n') && !doc.contains("*/") && !doc.starts_with('/') {
        return format!("/**{doc}*/");
    }
    // The space keeps a final backslash from continuing the comment over the code after it.
    format!("///{} ", doc.replace('\n', "\n///"))
}
