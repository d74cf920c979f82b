//! Where a directive ends, in an editor whose tokens have no lines.
//!
//! Such an editor may still tell how many bytes lie between two tokens. A line end is followed by
//! indentation, so tokens at most one byte apart share a line. At every other gap, the directive
//! goes on if its grammar asks for more, or if what follows does not read as code.

use proc_macro2::Spacing;

use super::directive::{Extent, NAMES};
use super::tokens::{Kind, Token, tree_len};

/// Words that start a statement which may go on over several lines.
const CONTROL: [&str; 5] = ["else", "for", "if", "switch", "while"];

/// Words that start a declaration, and seldom the value of a macro.
const DECLARATIONS: [&str; 12] = [
    "cbuffer",
    "const",
    "enum",
    "extension",
    "groupshared",
    "import",
    "interface",
    "namespace",
    "public",
    "static",
    "struct",
    "void",
];

/// The directive at the start of `tokens`. `indent` is the gap before its `#`.
pub fn guess(tokens: &[Token], indent: Option<usize>, is_between_statements: bool) -> Extent {
    let has_parameters = match tokens {
        [_, _, name, open, ..] if open.text == "(" => match name.gap(open) {
            Some(gap) => gap == 0,
            None => is_parameter_list(&tokens[3..]),
        },
        _ => false,
    };
    let directive = Directive { tokens, indent, has_parameters, is_between_statements };
    let mut len = 2;
    while len < tokens.len() && directive.takes(len) {
        len += tree_len(&tokens[len..]);
    }
    Extent { len, has_parameters }
}

struct Directive<'a> {
    /// From the `#` to the end of the module.
    tokens: &'a [Token],
    indent: Option<usize>,
    has_parameters: bool,
    /// Whether the code after the directive cannot go on with an expression from before it.
    is_between_statements: bool,
}

/// What lies between two tokens.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    SameLine,
    /// A line end and indentation, or several spaces, in this many bytes.
    Wide(usize),
    /// The tokens come from different macros, or the code is not indented.
    Unknown,
}

impl Directive<'_> {
    fn gap_before(&self, at: usize) -> Gap {
        let is_indented = self.indent.is_none_or(|indent| indent > 2);
        match self.tokens[at - 1].gap(&self.tokens[at]) {
            Some(0) => Gap::SameLine,
            Some(1) if is_indented => Gap::SameLine,
            Some(1) | None => Gap::Unknown,
            Some(bytes) => Gap::Wide(bytes),
        }
    }

    /// Whether the gap before this index could hold a line end and the directive's own indentation.
    fn is_as_wide_as_indent(&self, at: usize) -> bool {
        matches!(self.gap_before(at), Gap::Wide(bytes) if self.indent.is_none_or(|indent| bytes >= indent))
    }

    /// Whether the token at this index belongs to the directive, as all before it do.
    fn takes(&self, at: usize) -> bool {
        let (tokens, gap) = (self.tokens, self.gap_before(at));
        if ends_every_line(&tokens[at..]) {
            return false;
        }
        if gap == Gap::SameLine {
            return true;
        }
        let value = if self.has_parameters { 3 + tree_len(&tokens[3..]) } else { 3 };
        match &*tokens[1].text {
            "else" | "endif" => false,
            _ if at == 2 => true,
            "ifdef" | "ifndef" | "undef" => false,
            "include" => tokens[2].text == "<" && tokens[at - 1].text != ">",
            "define" if at < value => true,
            "define" if at == value => self.starts_value(at),
            "define" | "if" | "elif" => self.continues_expression(at),
            _ => {
                gap == Gap::Unknown && (tokens[at].kind == Kind::Literal || tokens[at].text == "(")
            }
        }
    }

    fn continues_expression(&self, at: usize) -> bool {
        let (last, next, gap) = (&self.tokens[at - 1], &self.tokens[at], self.gap_before(at));
        let is_infix = |token: &Token| {
            matches!(token.kind, Kind::Punct(_)) && !matches!(&*token.text, ";" | "#" | "!" | "~")
        };
        // The value of a macro may be a generic type, or end in `++`.
        let ends_value = self.tokens[1].text == "define"
            && (last.text == ">" || is_step(&self.tokens[at - 2..]));
        if is_infix(last) && !ends_value || matches!(&*last.text, "!" | "~" | "defined") {
            return true;
        }
        let is_unequal = next.text == "!" && next.kind == Kind::Punct(Spacing::Joint);
        let is_operator = (is_infix(next) || is_unequal) && !is_step(&self.tokens[at..]);
        match gap {
            Gap::Wide(_) if !self.is_as_wide_as_indent(at) => is_operator,
            // The gap may hold a comment.
            Gap::Wide(_) => is_operator && self.is_between_statements && !self.may_start_code(at),
            Gap::SameLine | Gap::Unknown => is_operator || next.text == "(",
        }
    }

    /// Whether the operator at this index reads as in `*p = 1;`, or as in a list's `-1` or `, 2`.
    fn may_start_code(&self, at: usize) -> bool {
        let touches_next =
            at + 1 < self.tokens.len() && self.tokens[at].gap(&self.tokens[at + 1]) == Some(0);
        match &*self.tokens[at].text {
            "+" | "-" | "*" | "." | ":" => touches_next,
            text => text == ",",
        }
    }

    /// Whether a macro's value starts at this index, and not the code after a macro without one.
    fn starts_value(&self, start: usize) -> bool {
        let (tokens, first) = (self.tokens, &self.tokens[start]);
        let starts_code = |at: usize| {
            let text = &*tokens[at].text;
            let is_in_doubt = self.gap_before(at) == Gap::Unknown;
            CONTROL.contains(&text) || text == "[" || is_in_doubt && DECLARATIONS.contains(&text)
        };
        if starts_code(start) {
            return false;
        }
        // Reads on to the next gap that is likely a line end.
        let (mut end, mut is_code) = (start, false);
        loop {
            is_code |= matches!(&*tokens[end].text, ";" | "{");
            end += tree_len(&tokens[end..]);
            let Some(next) = tokens.get(end) else { break };
            let is_near = tokens[end - 1].gap(next).is_some_and(|gap| gap <= 1);
            let is_in_doubt = self.gap_before(end) == Gap::Unknown;
            if !is_near
                || ends_every_line(&tokens[end..])
                || is_in_doubt && (is_code || starts_code(end))
            {
                is_code |= next.text == "{";
                break;
            }
        }
        let is_parameter = |token: &Token| {
            token.kind == Kind::Word && tokens[3..start].iter().any(|name| name.text == token.text)
        };
        match first.kind {
            _ if !self.is_as_wide_as_indent(start)
                && tokens[start..end].iter().any(is_parameter) =>
            {
                true
            }
            Kind::Word => !is_code,
            _ => first.text != "{" && !is_step(&tokens[start..]),
        }
    }
}

/// Whether the tokens start with what no directive holds.
fn ends_every_line(tokens: &[Token]) -> bool {
    match tokens {
        [hash, name, ..] if hash.text == "#" => {
            NAMES.contains(&&*name.text)
                || matches!(&*name.text, "pragma" | "error" | "warning" | "language")
        }
        _ => matches!(tokens[0].kind, Kind::Close | Kind::Doc),
    }
}

/// Whether the brackets at the start hold only names.
fn is_parameter_list(tokens: &[Token]) -> bool {
    let inside = &tokens[1..tree_len(tokens) - 1];
    inside.iter().all(|token| token.kind == Kind::Word || matches!(&*token.text, "," | "."))
}

fn is_step(tokens: &[Token]) -> bool {
    matches!(tokens, [first, second, ..] if first.text == second.text && matches!(&*first.text, "+" | "-"))
}
