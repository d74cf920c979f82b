//! The preprocessor: includes files, skips conditional text and expands macros.

mod condition;
mod directive;
mod expand;
mod pragma;

use std::rc::Rc;

use super::lexer::{invalid_token_message, lex};
use super::token::{Kind, Token};
use crate::base::diagnostic::{Code, Report};
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::{Origin, SourceId, Span};
use crate::base::{Map, Name, Set};
use expand::{Expansion, Macro};

/// What the parser reads.
#[derive(Debug, Default)]
pub(super) struct Tokens {
    /// Ends with [`Kind::End`].
    pub list: Vec<Token>,
    /// The year of `#language`.
    pub version: Option<u32>,
    /// The place of a `#version` line.
    pub glsl_version: Option<Span>,
    /// The text in which the parser has guessed at a missing or stray brace.
    pub repaired: Vec<Span>,
}

const PREDEFINED: [(&str, &str); 3] =
    [("__INSLANG__", "1"), ("__SLANG_COMPILER__", "1"), ("__HLSL_VERSION", "2018")];

/// Gives the tokens of a file. After an error that makes the rest senseless, the result is `None`
/// and the session is halted.
pub(super) fn preprocess(session: &mut Session, source: SourceId) -> Option<Tokens> {
    let version = session.options.language_version.and_then(|version| version.stated_year());
    let mut preprocessor = Preprocessor {
        session,
        file: OpenFile { source, tokens: Rc::default(), at: 0, conditions: Vec::new() },
        includers: Vec::new(),
        lexed: Map::default(),
        once: Set::default(),
        macros: Vec::new(),
        expansions: Vec::new(),
        depth: 0,
        budget: limits::TOKENS,
        has_stopped: false,
        version,
        glsl_version: None,
        muting: pragma::Muting::default(),
    };
    // First, so that these names get small numbers, and each file's `macros` stays short.
    preprocessor.predefine();
    preprocessor.file.tokens = preprocessor.tokens_of(source);
    let list = preprocessor.run();
    if preprocessor.has_stopped {
        return None;
    }
    let Preprocessor { version, glsl_version, .. } = preprocessor;
    Some(Tokens { list, version, glsl_version, repaired: Vec::new() })
}

struct Preprocessor<'a> {
    session: &'a mut Session,
    file: OpenFile,
    includers: Vec<OpenFile>,
    lexed: Map<SourceId, Rc<Vec<Token>>>,
    /// The files with `#pragma once`.
    once: Set<SourceId>,
    /// The macro of each name, by the index of the name.
    macros: Vec<Option<Rc<Macro>>>,
    /// The expansions in progress, which are read before the file, the last one first.
    expansions: Vec<Expansion>,
    /// How deep macro arguments, or the parentheses of a condition, are nested here.
    depth: u32,
    /// What is left of [`limits::TOKENS`].
    budget: usize,
    has_stopped: bool,
    version: Option<u32>,
    glsl_version: Option<Span>,
    muting: pragma::Muting,
}

struct OpenFile {
    source: SourceId,
    tokens: Rc<Vec<Token>>,
    at: usize,
    conditions: Vec<directive::Conditional>,
}

impl Preprocessor<'_> {
    fn run(&mut self) -> Vec<Token> {
        let mut output = Vec::with_capacity(self.file.tokens.len());
        let mut last_invalid = Span::NONE;
        loop {
            self.copy_plain_tokens(&mut output);
            let token = self.next_expanded();
            output.push(token);
            match token.kind {
                Kind::End => return output,
                // A token without text stands for a mistake that is already reported.
                Kind::Invalid if token.text != Name::EMPTY => {
                    if last_invalid.end != token.span.start {
                        let message = invalid_token_message(&self.session.names[token.text]);
                        self.report(Code::Syntax, token.span, message);
                    }
                    last_invalid = token.span;
                }
                _ => {}
            }
        }
    }

    /// The common case: a run of the file's tokens that need nothing done.
    fn copy_plain_tokens(&mut self, output: &mut Vec<Token>) {
        if !self.expansions.is_empty() {
            return;
        }
        let (tokens, macros) = (self.file.tokens.as_slice(), self.macros.as_slice());
        let mut end = self.file.at;
        loop {
            let name = tokens[end].text.0 as usize;
            match tokens[end].kind {
                Kind::Hash | Kind::End | Kind::Invalid => break,
                Kind::Name if name < macros.len() && macros[name].is_some() => break,
                _ => end += 1,
            }
        }
        output.extend_from_slice(&tokens[self.file.at..end]);
        self.file.at = end;
    }

    /// The next token of the files, after any directives.
    fn next_in_file(&mut self) -> Token {
        loop {
            let token = self.file.tokens[self.file.at];
            if self.has_stopped {
                return Token::new(Kind::End, Name::EMPTY, token.span);
            }
            match token.kind {
                Kind::Hash if token.has(Token::STARTS_LINE) => self.directive(),
                Kind::End => {
                    self.close_conditionals();
                    self.end_muted_range(token.span.end);
                    let Some(includer) = self.includers.pop() else { return token };
                    self.file = includer;
                    self.muting.since = self.file.tokens[self.file.at].span.start;
                }
                _ => {
                    self.file.at += 1;
                    return token;
                }
            }
        }
    }

    fn tokens_of(&mut self, source: SourceId) -> Rc<Vec<Token>> {
        let file = &self.session.sources[source];
        let (text, base) = (file.text.clone(), file.base);
        let tokens =
            self.lexed.entry(source).or_insert_with(|| lex(self.session, &text, base).into());
        let tokens = tokens.clone();
        self.muting.since = base;
        self.spend(tokens.len(), tokens[0].span);
        tokens
    }

    fn predefine(&mut self) {
        self.define_position_macros();
        let (slang, hlsl) =
            if self.session.is_hlsl(self.file.source) { ("0", "1") } else { ("1", "0") };
        for (name, value) in
            PREDEFINED.into_iter().chain([("__SLANG__", slang), ("__HLSL__", hlsl)])
        {
            let value = Token::new(Kind::Number, self.session.names.intern(value), Span::NONE);
            let name = Token::new(Kind::Name, self.session.names.intern(name), Span::NONE);
            self.define(&[name, value], Span::NONE);
        }
        for (name, value) in self.session.options.defines.clone() {
            let text = format!("{name} {value}");
            let source =
                self.session.sources.add("<define>".into(), Origin::Option, (*text).into());
            let base = self.session.sources[source].base;
            let tokens = lex(self.session, &text, base);
            self.define(&tokens[..tokens.len() - 1], tokens[0].span);
        }
    }

    /// Counts work against the limit on tokens.
    fn spend(&mut self, tokens: usize, span: Span) {
        self.budget = self.budget.saturating_sub(tokens);
        if self.budget == 0 {
            let limit = limits::TOKENS;
            let message =
                format!("with its includes and macros, this file has over {limit} tokens");
            self.stop_with(Code::LimitExceeded, span, message);
        }
    }

    fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Report {
        if self.session.is_flooded() {
            self.stop();
        }
        self.session.report(code, span, message)
    }

    fn stop_with(&mut self, code: Code, span: Span, message: impl Into<String>) {
        if !self.has_stopped {
            self.session.report(code, span, message);
            self.stop();
        }
    }

    /// Reports a directive or a macro call without which the rest of the file may not mean what it should.
    fn give_up_on(&mut self, code: Code, span: Span, message: &str) {
        if !self.has_stopped {
            self.session.report(code, span, message);
            self.lose_context();
        }
    }

    fn lose_context(&mut self) {
        self.session.lose_context();
        self.has_stopped |= self.session.is_flooded();
    }

    fn stop(&mut self) {
        self.has_stopped = true;
        self.session.halt();
    }
}
