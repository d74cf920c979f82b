//! Defining and expanding macros, by the rules of C.

use std::cell::Cell;
use std::rc::Rc;

use super::Preprocessor;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::{MacroDefinition, MacroUse};
use crate::base::source::Span;
use crate::base::{Handle, Map, Name};
use crate::front::syntax::lexer::lex;
use crate::front::syntax::literal::quote;
use crate::front::syntax::token::{Kind, Token};

pub(super) struct Macro {
    span: Span,
    form: Form,
    body: Vec<Piece>,
    /// Its expansion is being read, so its name is not expanded again.
    is_busy: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Object,
    /// If it is variadic, the last parameter takes the remaining arguments.
    Function {
        params: usize,
        is_variadic: bool,
    },
    Line,
    File,
    /// Its definition has an error, so its uses raise none.
    Broken,
}

#[derive(Clone, Copy)]
struct Piece {
    token: Token,
    param: Option<usize>,
    /// Set after a `#`, which makes a string of the argument.
    is_quoted: bool,
    /// Set after a `##`, which joins this piece to the one before.
    is_pasted: bool,
}

pub(super) struct Expansion {
    tokens: Vec<Token>,
    at: usize,
    /// `None` for a list that is expanded on its own, where reading stops at the end.
    of: Option<Rc<Macro>>,
}

impl Preprocessor<'_> {
    pub(super) fn macro_named(&self, name: Name) -> Option<&Rc<Macro>> {
        self.macros.get(name.index())?.as_ref()
    }

    /// Notes for an analysis which macro a name means, if any.
    pub(super) fn note_use(&mut self, name: Token) {
        if self.session.is_analyzing
            && let Some(definition) = self.macro_named(name.text).map(|named| named.span)
        {
            let used = MacroUse { name: name.text, span: name.span, definition };
            self.session.preprocessed.uses.push(used);
        }
    }

    pub(super) fn define_position_macros(&mut self) {
        for (name, form) in [("__LINE__", Form::Line), ("__FILE__", Form::File)] {
            let name = self.session.names.intern(name);
            self.insert_macro(name, Span::NONE, form, Vec::new());
        }
    }

    /// `line` is what follows `#define`.
    pub(super) fn define(&mut self, line: &[Token], directive: Span) {
        let Some(name) = self.macro_name(line, directive) else { return };
        let (form, body) = self.definition(name, &line[1..]).unwrap_or_else(|(span, message)| {
            self.report(Code::InvalidMacro, span, message);
            (Form::Broken, Vec::new())
        });
        let key =
            |piece: &Piece| (piece.token.kind, piece.token.text, piece.is_quoted, piece.is_pasted);
        if let Some(old) = self.macro_named(name.text).cloned()
            && (old.form != form || !old.body.iter().map(key).eq(body.iter().map(key)))
        {
            let message = format!("macro `{}` is defined again", &self.session.names[name.text]);
            self.report(Code::SuspiciousDirective, name.span, message)
                .related(old.span, "this definition is replaced");
        }
        self.insert_macro(name.text, name.span, form, body);
        if self.session.is_analyzing && name.span != Span::NONE {
            self.session.preprocessed.definitions.push(MacroDefinition {
                name: name.text,
                span: name.span,
                line: name.span.to(line[line.len() - 1].span),
                main_file: self.includers.first().unwrap_or(&self.file).source,
            });
        }
    }

    fn insert_macro(&mut self, name: Name, span: Span, form: Form, body: Vec<Piece>) {
        if self.macros.len() <= name.index() {
            self.macros.resize(name.index() + 1, None);
        }
        self.macros[name.index()] =
            Some(Rc::new(Macro { span, form, body, is_busy: false.into() }));
    }

    fn definition(
        &mut self,
        name: Token,
        mut rest: &[Token],
    ) -> Result<(Form, Vec<Piece>), (Span, &'static str)> {
        let (mut form, mut params) = (Form::Object, Map::default());
        // With a space before it, the `(` starts the body.
        if rest
            .first()
            .is_some_and(|open| open.is(Kind::OpenParen) && !open.has(Token::AFTER_SPACE))
        {
            let close = rest.iter().position(|token| token.is(Kind::CloseParen));
            let unclosed = (name.span, "the parameters of this macro have no closing `)`");
            let list = &rest[1..close.ok_or(unclosed)?];
            rest = &rest[list.len() + 2..];
            let mut is_variadic = false;
            for param in list.split(|token| token.is(Kind::Comma)) {
                // Splitting `()` gives one empty part, which is no parameter.
                if list.is_empty() {
                    break;
                }
                let span = param.first().unwrap_or(&name).span;
                if is_variadic {
                    return Err((span, "no parameter can follow `...`"));
                }
                let param_name = match param {
                    [Token { kind: Kind::Ellipsis, .. }] => {
                        self.session.names.intern("__VA_ARGS__")
                    }
                    [Token { kind: Kind::Name, text, .. }]
                    | [Token { kind: Kind::Name, text, .. }, Token { kind: Kind::Ellipsis, .. }] => {
                        *text
                    }
                    _ => return Err((span, "expected the name of a parameter, then `,` or `)`")),
                };
                is_variadic = param[param.len() - 1].is(Kind::Ellipsis);
                if params.insert(param_name, params.len()).is_some() {
                    return Err((span, "two parameters of this macro have the same name"));
                }
            }
            form = Form::Function { params: params.len(), is_variadic };
        }

        let (mut body, mut is_quoted, mut is_pasted) = (Vec::new(), false, false);
        for (index, &token) in rest.iter().enumerate() {
            let param = if token.is(Kind::Name) { params.get(&token.text).copied() } else { None };
            let is_last = index + 1 == rest.len();
            match token.kind {
                // `# #` is how Rust's lexer lets `##` through.
                Kind::Hash if is_quoted && !is_last && !body.is_empty() => {
                    (is_quoted, is_pasted) = (false, true);
                }
                Kind::Hash
                    if form == Form::Object
                        && !rest.get(index + 1).is_some_and(|next| next.is(Kind::Hash)) =>
                {
                    body.push(Piece { token, param, is_quoted: false, is_pasted: false });
                }
                Kind::Hash if !is_last && !is_quoted => is_quoted = true,
                _ if token.is(Kind::Hash) || is_quoted && param.is_none() => {
                    return Err((token.span, "a parameter of the macro must follow `#`"));
                }
                Kind::HashHash if is_last || body.is_empty() => {
                    return Err((token.span, "`##` needs a token on each side"));
                }
                Kind::HashHash => is_pasted = true,
                _ => {
                    body.push(Piece { token, param, is_quoted, is_pasted });
                    (is_quoted, is_pasted) = (false, false);
                }
            }
        }
        Ok((form, body))
    }

    /// Leaves the expansions that have been read, and gives the one to read from.
    fn current_expansion(&mut self) -> Option<&mut Expansion> {
        while let Some(top) = self.expansions.last()
            && top.at == top.tokens.len()
            && let Some(finished) = &top.of
        {
            finished.is_busy.set(false);
            self.expansions.pop();
        }
        self.expansions.last_mut()
    }

    fn next_unexpanded(&mut self) -> Token {
        let has_stopped = self.has_stopped;
        let Some(top) = self.current_expansion() else { return self.next_in_file() };
        if top.at == top.tokens.len() || has_stopped {
            return Token::new(Kind::End, Name::EMPTY, Span::NONE);
        }
        let mut token = top.tokens[top.at];
        top.at += 1;
        if token.is(Kind::Name)
            && self.macro_named(token.text).is_some_and(|named| named.is_busy.get())
        {
            token.flags |= Token::UNEXPANDABLE;
        }
        token
    }

    fn next_is_open_paren(&mut self) -> bool {
        match self.current_expansion() {
            Some(top) => top.tokens.get(top.at).is_some_and(|token| token.is(Kind::OpenParen)),
            None => self.file.tokens[self.file.at].is(Kind::OpenParen),
        }
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let name = self.next_unexpanded();
            if !name.is(Kind::Name) || name.has(Token::UNEXPANDABLE) {
                return name;
            }
            let Some(definition) = self.macro_named(name.text).cloned() else { return name };
            if self.session.is_analyzing
                && (definition.form == Form::Object || self.next_is_open_paren())
            {
                self.note_use(name);
            }
            let invalid = Token { kind: Kind::Invalid, text: Name::EMPTY, ..name };
            let (args, span) = match definition.form {
                Form::Object => (Vec::new(), name.span),
                Form::Function { .. } if !self.next_is_open_paren() => return name,
                Form::Function { params, is_variadic } => {
                    match self.arguments(name, definition.span, params, is_variadic) {
                        Some(call) => call,
                        None => return invalid,
                    }
                }
                Form::Line | Form::File => return self.position_token(name, definition.form),
                Form::Broken => return invalid,
            };
            let mut tokens = self.substitute(&definition, &args, span);
            if let Some(first) = tokens.first_mut() {
                const PLACE: u8 = Token::STARTS_LINE | Token::AFTER_SPACE | Token::AFTER_DOC;
                first.flags = first.flags & !PLACE | name.flags & PLACE;
            }
            definition.is_busy.set(true);
            self.expansions.push(Expansion { tokens, at: 0, of: Some(definition) });
        }
    }

    /// Expands a macro's argument or the rest of a directive.
    pub(super) fn expand_list(&mut self, tokens: &[Token], span: Span) -> Vec<Token> {
        self.spend(tokens.len(), span);
        if self.depth >= limits::MACRO_DEPTH {
            let message = format!("macro calls are nested over {} deep", limits::MACRO_DEPTH);
            self.stop_with(Code::LimitExceeded, span, message);
        }
        let below = self.expansions.len();
        self.expansions.push(Expansion { tokens: tokens.to_vec(), at: 0, of: None });
        self.depth += 1;
        let mut output = Vec::new();
        loop {
            let token = self.next_expanded();
            if token.is(Kind::End) {
                break;
            }
            output.push(token);
        }
        self.depth -= 1;
        self.expansions.truncate(below);
        output
    }

    fn position_token(&mut self, name: Token, form: Form) -> Token {
        let position = self.session.sources.position(name.span);
        let (kind, text) = match (form, position) {
            (Form::File, Some(at)) => (Kind::String, quote(&at.path.to_string_lossy())),
            (_, at) => (Kind::Number, at.map_or(0, |at| at.line).to_string()),
        };
        // Finding the position reads the line.
        self.spend(64, name.span);
        Token { kind, text: self.session.names.intern(&text), ..name }
    }

    /// Has the text after an unclosed `MACRO(` read again, since it is the rest of the file.
    fn put_back(&mut self, name: Token, args: &[Vec<Token>]) {
        let tokens = args.join(&Token::new(Kind::Comma, Name::EMPTY, name.span));
        self.spend(tokens.len(), name.span);
        if !self.has_stopped
            && let Some(definition) = self.macro_named(name.text).cloned()
        {
            self.expansions.push(Expansion { tokens, at: 0, of: Some(definition) });
        }
    }

    /// The arguments of a call, and the span of the whole call.
    fn arguments(
        &mut self,
        name: Token,
        definition: Span,
        params: usize,
        is_variadic: bool,
    ) -> Option<(Vec<Vec<Token>>, Span)> {
        self.next_unexpanded();
        let (mut args, mut arg, mut depth) = (Vec::new(), Vec::new(), 0);
        let close = loop {
            let token = self.next_unexpanded();
            match token.kind {
                Kind::End => {
                    let name_text = &self.session.names[name.text];
                    let message =
                        format!("the arguments of macro `{name_text}` have no closing `)`");
                    self.give_up_on(Code::InvalidMacro, name.span, &message);
                    args.push(arg);
                    self.put_back(name, &args);
                    return None;
                }
                Kind::CloseParen if depth == 0 => break token,
                Kind::Comma if depth == 0 && !(is_variadic && args.len() + 1 == params) => {
                    args.push(std::mem::take(&mut arg));
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            arg.push(token);
        };
        if params > 0 || !args.is_empty() || !arg.is_empty() {
            args.push(arg);
        }
        if is_variadic && args.len() + 1 == params {
            args.push(Vec::new());
        }
        let span = name.span.to(close.span);
        if args.len() != params {
            let (at_least, wanted) =
                if is_variadic { ("at least ", params - 1) } else { ("", params) };
            let (name, plural) =
                (&self.session.names[name.text], if wanted == 1 { "" } else { "s" });
            let given = args.len();
            let message =
                format!("macro `{name}` takes {at_least}{wanted} argument{plural}, not {given}");
            self.report(Code::InvalidMacro, span, message)
                .related(definition, "it is defined here");
            return None;
        }
        Some((args, span))
    }

    fn substitute(&mut self, definition: &Macro, args: &[Vec<Token>], span: Span) -> Vec<Token> {
        let body = definition.body.as_slice();
        self.spend(body.len() + 8, span);
        let mut expanded = vec![None; args.len()];
        let mut output: Vec<Token> = Vec::with_capacity(body.len());
        // Whether the piece before gave a token for `##` to extend.
        let mut has_left = false;
        for (index, piece) in body.iter().enumerate() {
            let start = output.len();
            let is_operand =
                piece.is_pasted || body.get(index + 1).is_some_and(|next| next.is_pasted);
            match piece.param {
                _ if self.has_stopped => break,
                None => output.push(Token { span, ..piece.token }),
                Some(param) if piece.is_quoted => output.push(self.stringify(&args[param], span)),
                Some(param) if is_operand => output.extend_from_slice(&args[param]),
                Some(param) => output.extend_from_slice(
                    expanded[param].get_or_insert_with(|| self.expand_list(&args[param], span)),
                ),
            }
            let is_empty = output.len() == start;
            if piece.param.is_some() && !is_empty {
                self.spend(output.len() - start, span);
                let space = piece.token.flags & Token::AFTER_SPACE;
                output[start].flags = output[start].flags & !Token::AFTER_SPACE | space;
            }
            if piece.is_pasted && has_left && !is_empty {
                let pasted = self.paste(output[start - 1], output[start], span);
                output.splice(start - 1..=start, pasted);
            }
            has_left = !is_empty || piece.is_pasted && has_left;
        }
        output
    }

    /// The text of some tokens, with one space where they had any.
    pub(super) fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.has(Token::AFTER_SPACE) && !text.is_empty() {
                text.push(' ');
            }
            text += token.spelling(&self.session.names);
            if text.len() > limits::TOKENS {
                break;
            }
        }
        text
    }

    fn stringify(&mut self, tokens: &[Token], span: Span) -> Token {
        let text = quote(&self.spell(tokens));
        self.spend(text.len(), span);
        Token::new(Kind::String, self.session.names.intern(&text), span)
    }

    /// The tokens that the joined text makes, which is usually one.
    fn paste(&mut self, left: Token, right: Token, span: Span) -> Vec<Token> {
        let names = &self.session.names;
        let text = [left.spelling(names), right.spelling(names)].concat();
        self.spend(text.len() + 8, span);
        if matches!(left.kind, Kind::Slash | Kind::Invalid) && !right.is(Kind::Equal)
            || right.is(Kind::Invalid)
        {
            return vec![left, right];
        }
        let mut tokens = lex(self.session, &text, 0);
        tokens.pop();
        for token in &mut tokens {
            token.flags &= !Token::STARTS_LINE;
            token.span = span;
        }
        tokens[0].flags |= left.flags & Token::AFTER_SPACE;
        tokens
    }
}
