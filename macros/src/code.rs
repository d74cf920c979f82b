//! Rust source as text, and [`code!`], which writes it from a template as `quote!` would.
//!
//! The macro runs at opt-level 0, where `quote!` makes several calls for each token, and a call to
//! rustc for each group. Text is several times cheaper, and rustc reads all of it in one call. It
//! has no spans, so the user's own tokens never become [`Code`].

use std::fmt::{Display, Write};
use std::ops::Range;
use std::sync::OnceLock;

use proc_macro2::{Ident, Literal, TokenStream};

/// A piece of Rust source. It ends with a space, so pieces can be joined.
#[derive(Clone, Default, PartialEq)]
pub struct Code(String);

impl Code {
    /// One token, as `value` displays it.
    pub fn token(value: impl Display) -> Self {
        Self(format!("{value} "))
    }

    pub fn push(&mut self, other: Self) {
        self.0.push_str(&other.0);
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The tokens, with the span of the macro's call.
    pub fn tokenize(&self) -> TokenStream {
        // proc-macro2 would first read it with a lexer of its own, which is slower than compiling.
        self.0.parse::<proc_macro::TokenStream>().expect("the generated text is Rust").into()
    }
}

impl Extend<Code> for Code {
    fn extend<I: IntoIterator<Item = Code>>(&mut self, pieces: I) {
        for piece in pieces {
            self.push(piece);
        }
    }
}

impl FromIterator<Code> for Code {
    fn from_iter<I: IntoIterator<Item = Code>>(pieces: I) -> Self {
        let mut whole = Self::default();
        whole.extend(pieces);
        whole
    }
}

/// What a template can hold. Strings and numbers become literals.
pub trait ToCode {
    /// Appends whole tokens, and a space.
    fn write(&self, text: &mut String);
}

impl ToCode for Code {
    fn write(&self, text: &mut String) {
        text.push_str(&self.0);
    }
}

impl<T: ToCode + ?Sized> ToCode for &T {
    fn write(&self, text: &mut String) {
        T::write(self, text);
    }
}

impl<T: ToCode> ToCode for Option<T> {
    fn write(&self, text: &mut String) {
        if let Some(value) = self {
            value.write(text);
        }
    }
}

macro_rules! write_by_format {
    ($($ty:ty: $format:literal,)*) => {$(
        impl ToCode for $ty {
            fn write(&self, text: &mut String) {
                _ = write!(text, $format, self);
            }
        }
    )*};
}

write_by_format! {
    Ident: "{} ", Literal: "{} ", bool: "{} ",
    str: "{:?} ", String: "{:?} ",
    u8: "{}u8 ", u32: "{}u32 ", u64: "{}u64 ", usize: "{}usize ", f64: "{:?}f64 ",
}

/// Writes [`Code`]. `#name` inserts a variable. `#(…)*` and `#(…),*` repeat for each item of the
/// iterators and lists that they name, and do not nest.
macro_rules! code {
    ($($token:tt)*) => {{
        static TEMPLATE: $crate::code::Template =
            $crate::code::Template::new(stringify!($($token)*));
        let holes = &mut Vec::new();
        $crate::code::find_holes!(holes once $($token)*);
        TEMPLATE.fill(holes)
    }};
}

/// Adds each variable of a template to a list, in order. It pairs each token with the one before
/// it, since taking one token at a time would reach the limit on recursion.
macro_rules! find_holes {
    (@pair $holes:ident once # $name:ident) => {
        $holes.push($crate::code::Hole::One(&$name));
    };
    (@pair $holes:ident repeated # $name:ident) => {{
        #[allow(unused_imports)]
        use $crate::code::{RepeatIterator, RepeatList, RepeatOne};
        $holes.push($name.repeated());
    }};
    (@pair $holes:ident once # ($($inner:tt)*)) => {
        $crate::code::find_holes!($holes repeated $($inner)*);
    };
    (@pair $holes:ident $mode:ident $before:tt ($($inner:tt)*)) => {
        $crate::code::find_holes!($holes $mode $($inner)*);
    };
    (@pair $holes:ident $mode:ident $before:tt [$($inner:tt)*]) => {
        $crate::code::find_holes!($holes $mode $($inner)*);
    };
    (@pair $holes:ident $mode:ident $before:tt {$($inner:tt)*}) => {
        $crate::code::find_holes!($holes $mode $($inner)*);
    };
    (@pair $holes:ident $mode:ident $before:tt $token:tt) => {};
    (@pairs $holes:ident $mode:ident ($($before:tt)*) ($($token:tt)*)) => {
        $($crate::code::find_holes!(@pair $holes $mode $before $token);)*
    };
    ($holes:ident $mode:ident $($token:tt)*) => {
        $crate::code::find_holes!(@pairs $holes $mode (; $($token)*) ($($token)* ;));
    };
}

pub(crate) use {code, find_holes};

/// The value of a variable in a template.
pub enum Hole<'a> {
    One(&'a dyn ToCode),
    /// A piece for each round of a repetition.
    Many(Vec<String>),
}

/// In a repetition, a variable's type decides which of these three traits supplies `repeated`.
pub trait RepeatIterator: Iterator<Item: ToCode> + Sized {
    fn repeated<'a>(self) -> Hole<'a> {
        let mut pieces = Vec::new();
        for item in self {
            item.write(pieces.push_mut(String::new()));
        }
        Hole::Many(pieces)
    }
}

impl<I: Iterator<Item: ToCode>> RepeatIterator for I {}

pub trait RepeatList {
    fn repeated(&self) -> Hole<'_>;
}

impl<T: ToCode> RepeatList for [T] {
    fn repeated(&self) -> Hole<'_> {
        self.iter().repeated()
    }
}

pub trait RepeatOne: ToCode + Sized {
    fn repeated(&self) -> Hole<'_> {
        Hole::One(self)
    }
}

impl<T: ToCode> RepeatOne for T {}

/// The text of a [`code!`], which is cut into pieces when it is first used.
pub struct Template {
    text: &'static str,
    pieces: OnceLock<Vec<Piece>>,
}

enum Piece {
    /// It ends with a space.
    Text(String),
    /// The index of a hole.
    Hole(usize),
    Repetition {
        inside: Vec<Piece>,
        separator: &'static str,
        holes: Range<usize>,
    },
}

impl Template {
    pub const fn new(text: &'static str) -> Self {
        Self { text, pieces: OnceLock::new() }
    }

    /// Puts the holes, in order, in the text.
    pub fn fill(&self, holes: &[Hole]) -> Code {
        let mut text = String::with_capacity(2 * self.text.len() + 32);
        if holes.is_empty() {
            text.push_str(self.text);
            text.push_str(SPACE);
        } else {
            write_round(&mut text, self.pieces.get_or_init(|| cut(self.text, &mut 0)), holes, 0);
        }
        Code(text)
    }
}

/// At opt-level 0, a `char` is dearer to push than a `str`.
const SPACE: &str = " ";

/// Writes a template, or one round of the inside of a repetition.
fn write_round(text: &mut String, mut pieces: &[Piece], holes: &[Hole], round: usize) {
    while let [piece, rest @ ..] = pieces {
        pieces = rest;
        match piece {
            Piece::Text(piece) => text.push_str(piece),
            Piece::Hole(index) => match &holes[*index] {
                Hole::One(value) => value.write(text),
                Hole::Many(values) => text.push_str(&values[round]),
            },
            Piece::Repetition { inside, separator, holes: own } => {
                for round in 0..count_rounds(&holes[own.clone()]) {
                    if round > 0 {
                        text.push_str(separator);
                        text.push_str(SPACE);
                    }
                    write_round(text, inside, holes, round);
                }
            }
        }
    }
}

fn count_rounds(holes: &[Hole]) -> usize {
    let mut rounds = None;
    for hole in holes {
        if let Hole::Many(values) = hole {
            let expected = *rounds.get_or_insert(values.len());
            assert_eq!(values.len(), expected, "the lists of a repetition are equally long");
        }
    }
    rounds.expect("a repetition names a list")
}

/// Cuts a template at its marks. `holes` counts those that came before.
fn cut(mut template: &'static str, holes: &mut usize) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((before, marked)) = split_at_mark(template) {
        push_text(&mut pieces, before);
        if marked.as_bytes()[0] != b'(' {
            pieces.push(Piece::Hole(*holes));
            (template, *holes) = (skip_name(marked), *holes + 1);
            continue;
        }
        let (close, first_hole) = (closing_parenthesis(marked), *holes);
        let inside = cut(&marked[1..close], holes);
        let (separator, rest) =
            marked[close + 1..].split_once('*').expect("a repetition ends in `*`");
        pieces.push(Piece::Repetition { inside, separator, holes: first_hole..*holes });
        template = rest;
    }
    push_text(&mut pieces, template);
    pieces
}

fn push_text(pieces: &mut Vec<Piece>, text: &str) {
    if !matches!(text.as_bytes(), [] | [b' ']) {
        let mut piece = String::with_capacity(text.len() + 1);
        piece.push_str(text);
        piece.push_str(SPACE);
        pieces.push(Piece::Text(piece));
    }
}

/// The text before the next `#` that marks a variable or a repetition, and the text after it.
fn split_at_mark(template: &str) -> Option<(&str, &str)> {
    let (bytes, len, mut at, mut in_string) = (template.as_bytes(), template.len(), 0, false);
    while at < len {
        match bytes[at] {
            b'"' => in_string = !in_string,
            b'#' if !in_string => {
                // `stringify!` may put space between any two tokens.
                let mut next = at + 1;
                while matches!(bytes[next], b' ' | b'\n') {
                    next += 1;
                }
                if matches!(bytes[next], b'a'..=b'z' | b'(') {
                    return Some((&template[..at], &template[next..]));
                }
            }
            _ => {}
        }
        at += 1;
    }
    None
}

fn skip_name(template: &str) -> &str {
    let (bytes, mut at) = (template.as_bytes(), 0);
    while at < bytes.len() && matches!(bytes[at], b'a'..=b'z' | b'0'..=b'9' | b'_') {
        at += 1;
    }
    &template[at..]
}

/// The index of the `)` that closes the `(` at the start.
fn closing_parenthesis(template: &str) -> usize {
    let (bytes, mut at, mut depth) = (template.as_bytes(), 0, 0);
    loop {
        match bytes[at] {
            b'(' => depth += 1,
            b')' if depth == 1 => return at,
            b')' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
