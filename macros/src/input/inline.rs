//! Rust tokens back to Slang text, and ranges of that text back to spans.
//!
//! Tokens keep neither spaces nor line ends. Their positions are asked for only within directives
//! and once for each statement, since that is slow, and some editors have none to give.

use std::ops::Range;

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};

pub struct InlineSource {
    text: String,
    /// In ascending order.
    spans: Vec<(Range<usize>, Span)>,
    doc: Vec<String>,
    is_guessed: bool,
    /// The line of the Rust file that the end of the text stands for, if it follows them.
    line: Option<usize>,
}

struct Token {
    kind: Kind,
    text: String,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    Literal,
    Punct(Spacing),
    Open,
    Close,
    Doc,
}

/// rustc counts from the start of the line for each position, so asking for all of those in a
/// generated line of many thousand tokens would take minutes.
#[derive(Default)]
struct LongLine {
    questions: usize,
    /// How many tokens follow the line, once that has been searched for.
    after: Option<usize>,
}

impl LongLine {
    const QUESTIONS: usize = 256;

    /// Whether the first token is on the same line as the last one that was asked about.
    fn is_known_to_hold(&mut self, rest: &[Token]) -> bool {
        if self.after.is_some_and(|after| rest.len() > after) {
            return true;
        }
        self.questions += 1;
        if self.questions.is_multiple_of(Self::QUESTIONS) {
            let line = |token: &Token| token.span.unwrap().line();
            self.after = Some(rest.len() - rest.partition_point(|it| line(it) == line(&rest[0])));
        }
        false
    }
}

impl InlineSource {
    /// The body of a module. Each statement has the file and line that it has in Rust, for importers
    /// and for errors at run time, which have no spans.
    pub fn module(body: TokenStream, name: Span) -> Self {
        let (file, line) = (name.unwrap().file().replace('\\', "/"), name.unwrap().line().max(1));
        Self::new(body, format!("#line {line} {file:?}\n"), Some(line))
    }

    /// A part of an option, on one line.
    pub fn fragment(tokens: TokenStream) -> String {
        Self::new(tokens, String::new(), None).text.replace('\n', " ").trim().to_owned()
    }

    fn new(body: TokenStream, text: String, line: Option<usize>) -> Self {
        let mut source = Self { text, spans: Vec::new(), doc: Vec::new(), is_guessed: false, line };
        let tokens = flatten(body, &mut source.doc);
        let (mut rest, mut starts_statement) = (&tokens[..], true);
        let mut long_line = LongLine::default();
        while let Some(first) = rest.first() {
            let is_directive =
                matches!(rest, [_, name, ..] if first.text == "#" && name.kind == Kind::Word);
            if (starts_statement || is_directive) && !long_line.is_known_to_hold(rest) {
                let before = source.line;
                source.move_to(first.span.unwrap());
                if source.line != before {
                    long_line = LongLine::default();
                }
            }
            let taken =
                if is_directive { source.write_directive(rest) } else { source.write_code(rest) };
            starts_statement = is_directive
                || first.kind == Kind::Doc
                || matches!(&*first.text, ";" | "{" | "}" | "]" | ")");
            rest = &rest[taken..];
        }
        source
    }

    fn move_to(&mut self, span: proc_macro::Span) {
        let Some(line) = self.line else { return };
        (line..span.line()).for_each(|_| self.end_line());
        if self.text.ends_with('\n') {
            self.text += &" ".repeat(span.column().saturating_sub(1));
        }
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.line = self.line.map(|line| line + 1);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The `//!` comments.
    pub fn doc(&self) -> &[String] {
        &self.doc
    }

    /// Whether the end of a directive had to be guessed, so that errors may not be the user's.
    pub fn is_guessed(&self) -> bool {
        self.is_guessed
    }

    /// The first and last token of a range. An empty range belongs to the token that it touches.
    pub fn spans(&self, range: &Range<usize>) -> Option<(Span, Span)> {
        let at = |offset| self.spans.partition_point(|(token, _)| token.start <= offset).max(1) - 1;
        let (first, last) = (at(range.start), at(range.start.max(range.end.saturating_sub(1))));
        Some((self.spans.get(first)?.1, self.spans.get(last)?.1))
    }

    fn write(&mut self, text: &str, span: Span) {
        self.spans.push((self.text.len()..self.text.len() + text.len(), span));
        self.text.push_str(text);
    }

    /// Writes the first Slang token, and tells how many Rust tokens it took.
    fn write_code(&mut self, tokens: &[Token]) -> usize {
        let (taken, first) = (number_len(tokens).unwrap_or(1), &tokens[0]);
        if first.text == "__LINE__" {
            self.write(&first.span.unwrap().line().to_string(), first.span);
        } else {
            tokens[..taken].iter().for_each(|token| self.write(&token.text, token.span));
        }
        match first.kind {
            Kind::Punct(Spacing::Joint) if taken == 1 => {}
            Kind::Doc => {
                self.line = self.line.map(|line| line + first.text.matches('\n').count());
                self.end_line();
            }
            _ => self.text.push(' '),
        }
        taken
    }

    /// Writes a directive on a line of its own, and tells how many tokens it took.
    fn write_directive(&mut self, tokens: &[Token]) -> usize {
        let position = |span: proc_macro::Span| (span.line(), span.column());
        let start = |token: &Token| position(token.span.unwrap());
        let end = |token: &Token| position(token.span.unwrap().end());

        if !self.text.trim_end_matches(' ').ends_with('\n') {
            self.end_line();
        }
        let len = if start(&tokens[1]) == end(&tokens[1]) {
            self.is_guessed = true;
            guess_directive_len(tokens)
        } else {
            // Brackets that are still open continue the line, since Rust has no backslash for that.
            let mut long_line = LongLine::default();
            extent(tokens, |at| {
                long_line.is_known_to_hold(&tokens[at..])
                    || start(&tokens[at]).0 == end(&tokens[at - 1]).0
            })
        };
        for (at, token) in tokens[..len].iter().enumerate().filter(|(_, it)| it.kind != Kind::Doc) {
            self.write(&token.text, token.span);
            let is_glued = tokens[..len].get(at + 1).is_some_and(|next| {
                // Rust 2024 reserves `##`, so pasting is written `# #`.
                let pastes = token.text == "#" && next.text == "#";
                let is_joint = token.kind == Kind::Punct(Spacing::Joint);
                let has_params = self.is_guessed && at == 2 && next.text == "(";
                pastes
                    || is_joint
                    || has_params
                    || (!self.is_guessed && at < LongLine::QUESTIONS && end(token) == start(next))
            });
            if !is_glued {
                self.text.push(' ');
            }
        }
        self.end_line();
        len
    }
}

/// How many tokens a directive has: all in brackets, and outside them as long as `continues` says.
fn extent(tokens: &[Token], mut continues: impl FnMut(usize) -> bool) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(2) {
        if depth == 0 && (matches!(token.kind, Kind::Close | Kind::Doc) || !continues(at)) {
            return at;
        }
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
    }
    tokens.len()
}

/// Without positions, takes a directive to end where an operand follows an operand.
fn guess_directive_len(tokens: &[Token]) -> usize {
    let mut operands = match &*tokens[1].text {
        "else" | "endif" => 0,
        "define" => 2,
        _ => 1,
    };
    extent(tokens, |at| {
        let is_operator = |token: &Token| matches!(token.kind, Kind::Punct(_)) && token.text != "#";
        let token = &tokens[at];
        if token.text == "#" || token.text == "[" {
            return false;
        }
        if is_operator(token)
            || token.text == "(" && at == 3
            || at > 2 && is_operator(&tokens[at - 1])
        {
            operands -= i32::from(at == 2);
            return true;
        }
        operands -= 1;
        operands >= 0
    })
}

/// How many tokens rustc has cut the number at the start into: `.5`, `1.f` or `1.e-3`.
fn number_len(tokens: &[Token]) -> Option<usize> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |token: &Token| token.text.starts_with(|first: char| first.is_ascii_digit());
    let is_suffix =
        |text: &str| matches!(&*text.to_lowercase(), "" | "f" | "h" | "l" | "hf" | "lf");
    match tokens {
        [dot, fraction, ..] if dot.text == "." && is_number(fraction) => Some(2),
        [whole, dot, word, rest @ ..] if dot.text == "." && is_digits(&whole.text) => {
            match (word.text.strip_prefix(['e', 'E']), rest) {
                (Some(""), [sign, exponent, ..]) => {
                    (matches!(&*sign.text, "+" | "-") && is_number(exponent)).then_some(5)
                }
                (Some(exponent), _) => {
                    is_suffix(exponent.trim_start_matches(|it: char| it.is_ascii_digit()))
                        .then_some(3)
                }
                (None, _) => is_suffix(&word.text).then_some(3),
            }
        }
        _ => None,
    }
}

/// Lists the tokens without recursion, which deep brackets could take past rustc's stack.
fn flatten(body: TokenStream, module_doc: &mut Vec<String>) -> Vec<Token> {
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
                if let Some(doc) = (marks > 0).then(|| doc_text(group.stream())).flatten() {
                    tokens.truncate(tokens.len() - marks);
                    if marks == 2 {
                        module_doc.push(doc);
                        continue;
                    }
                    let is_block = doc.contains('\n') && !doc.contains("*/");
                    let text = match is_block {
                        true => format!("/**{doc}*/"),
                        false => format!("///{} ", doc.replace('\n', "\n///")),
                    };
                    (Kind::Doc, text, group.span())
                } else {
                    let (opener, closer) = match group.delimiter() {
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None if !is_operation(group.stream()) => {
                            open.push((group.stream().into_iter(), None));
                            continue;
                        }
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

/// Whether another macro's `$e:expr` needs brackets to keep its precedence.
fn is_operation(fragment: TokenStream) -> bool {
    let (mut has_operator, mut angles) = (false, 0);
    for tree in fragment {
        let TokenTree::Punct(punct) = tree else { continue };
        has_operator |= "+-*/%&|^=!".contains(punct.as_char());
        angles += i32::from(punct.as_char() == '<') - i32::from(punct.as_char() == '>');
    }
    has_operator || angles != 0
}

/// The text of `doc = "…"`.
fn doc_text(attribute: TokenStream) -> Option<String> {
    let mut trees = attribute.into_iter();
    match (trees.next()?, trees.next()?) {
        (TokenTree::Ident(name), TokenTree::Punct(_)) if name == "doc" => {
            syn::parse2::<syn::LitStr>(trees.collect()).ok().map(|text| text.value())
        }
        _ => None,
    }
}
