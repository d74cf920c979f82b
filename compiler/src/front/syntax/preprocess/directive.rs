//! The lines that start with `#`.

use super::{OpenFile, Preprocessor};
use crate::base::Handle;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::options::LanguageVersion;
use crate::base::source::{LineMark, Span};
use crate::front::syntax::literal::unquote;
use crate::front::syntax::token::{Kind, Token};

/// An open `#if`.
pub(super) struct Conditional {
    span: Span,
    has_taken_branch: bool,
    has_else: bool,
}

impl Preprocessor<'_> {
    /// Runs the directive whose `#` is the file's next token.
    pub(super) fn directive(&mut self) {
        let tokens = self.file.tokens.clone();
        let start = self.file.at;
        self.file.at += 1;
        while !tokens[self.file.at].has(Token::STARTS_LINE) {
            self.file.at += 1;
        }
        let [name, line @ ..] = &tokens[start + 1..self.file.at] else { return };
        let span = tokens[start].span.to(name.span);
        let name_text = self.session.names.shared(name.text);
        match &*name_text {
            "define" => self.define(line, span),
            "undef" => {
                if let Some(name) = self.lone_macro_name(line, span)
                    && let Some(definition) = self.macros.get_mut(name.text.index())
                {
                    *definition = None;
                }
            }
            "if" | "ifdef" | "ifndef" => {
                let holds = match &*name_text {
                    "if" => self.condition(line, span),
                    test => self.lone_macro_name(line, span).is_some_and(|name| {
                        self.macro_named(name.text).is_some() == (test == "ifdef")
                    }),
                };
                self.file.conditions.push(Conditional {
                    span,
                    has_taken_branch: holds,
                    has_else: false,
                });
                if !holds {
                    self.skip_branch();
                }
            }
            "elif" | "else" | "endif" => self.next_branch(&name_text, line, span),
            "include" => self.include(line, span),
            "error" | "warning" => {
                let code = if &*name_text == "error" {
                    Code::ErrorDirective
                } else {
                    Code::WarningDirective
                };
                let message = format!("#{name_text} {}", self.spell(line));
                self.report(code, span, message.trim_end());
            }
            "line" => self.line_mark(line, span),
            "pragma" => self.pragma(line, span),
            "language" | "lang" => self.language(line, span),
            "version" => self.glsl_version = Some(span),
            // It asks a GLSL compiler for features, which Slang needs no asking for.
            "extension" => {}
            _ => {
                let message =
                    format!("unknown directive `#{}`", name.spelling(&self.session.names));
                self.report(Code::InvalidDirective, span, message);
                // It may be a misspelling of one that the rest of the file depends on.
                self.lose_context();
            }
        }
    }

    pub(super) fn macro_name(&mut self, line: &[Token], directive: Span) -> Option<Token> {
        let name = line.first().copied().filter(|name| name.is(Kind::Name));
        if name.is_none() {
            let span = line.first().map_or(directive, |token| token.span);
            self.give_up_on(Code::InvalidDirective, span, "expected the name of a macro");
        }
        name
    }

    fn lone_macro_name(&mut self, line: &[Token], directive: Span) -> Option<Token> {
        let name = self.macro_name(line, directive)?;
        self.expect_end_of_line(&line[1..]);
        self.note_use(name);
        Some(name)
    }

    pub(super) fn expect_end_of_line(&mut self, rest: &[Token]) {
        if let Some(extra) = rest.first() {
            let found = extra.describe(&self.session.names);
            let message = format!("expected the end of the directive, found {found}");
            self.report(Code::InvalidDirective, extra.span, message);
        }
    }

    fn next_branch(&mut self, name: &str, line: &[Token], span: Span) {
        let Some(mut open) = self.file.conditions.pop() else {
            return self.stop_with(
                Code::InvalidDirective,
                span,
                format!("`#{name}` without `#if`"),
            );
        };
        if name != "elif" {
            self.expect_end_of_line(line);
        }
        if name == "endif" {
            return;
        }
        if open.has_else {
            self.report(Code::InvalidDirective, span, format!("`#{name}` after `#else`"))
                .related(open.span, "the conditional starts here");
        }
        open.has_else |= name == "else";
        let is_taken = !open.has_taken_branch && (name == "else" || self.condition(line, span));
        open.has_taken_branch |= is_taken;
        self.file.conditions.push(open);
        if !is_taken {
            self.skip_branch();
        }
    }

    /// Moves to the `#elif`, `#else` or `#endif` that ends this branch.
    fn skip_branch(&mut self) {
        let (tokens, mut at, mut depth) = (self.file.tokens.as_slice(), self.file.at, 0);
        while !tokens[at].is(Kind::End) {
            if tokens[at].is(Kind::Hash)
                && tokens[at].has(Token::STARTS_LINE)
                && !tokens[at + 1].has(Token::STARTS_LINE)
            {
                match &self.session.names[tokens[at + 1].text] {
                    "if" | "ifdef" | "ifndef" => depth += 1,
                    "elif" | "else" | "endif" if depth == 0 => break,
                    "endif" => depth -= 1,
                    _ => {}
                }
            }
            at += 1;
        }
        if self.session.is_analyzing && at > self.file.at {
            self.session
                .preprocessed
                .skipped
                .push(tokens[self.file.at].span.to(tokens[at - 1].span));
        }
        self.file.at = at;
    }

    pub(super) fn close_conditionals(&mut self) {
        if let Some(open) = self.file.conditions.pop() {
            self.give_up_on(Code::InvalidDirective, open.span, "this conditional has no `#endif`");
        }
    }

    /// The path in `"path"` or `<path>` at the start of `tokens`, and the tokens after it.
    pub(super) fn file_name<'t>(&self, tokens: &'t [Token]) -> Option<(String, &'t [Token])> {
        let (first, rest) = tokens.split_first()?;
        if first.is(Kind::String) {
            // A backslash here separates folders, and is no escape.
            return Some((self.session.names[first.text].trim_matches('"').to_owned(), rest));
        }
        let close = rest.iter().position(|token| token.is(Kind::Greater))?;
        if !first.is(Kind::Less) {
            return None;
        }
        Some((self.spell(&rest[..close]), &rest[close + 1..]))
    }

    fn include(&mut self, line: &[Token], directive: Span) {
        let span = match line {
            [first, .., last] | [first @ last] => first.span.to(last.span),
            [] => directive,
        };
        let line = match line.first() {
            Some(first) if first.is(Kind::Name) => self.expand_list(line, span),
            _ => line.to_vec(),
        };
        let Some((path, rest)) = self.file_name(&line) else {
            return self.give_up_on(
                Code::InvalidDirective,
                span,
                "expected `\"file\"` or `<file>`",
            );
        };
        self.expect_end_of_line(rest);
        // Searching for the file takes as long as many tokens.
        self.spend(100, span);
        let Some(source) = self.session.load_include(&path, span) else {
            return self.lose_context();
        };
        self.session.note_include(span, source);
        if self.once.contains(&source) {
            return;
        }
        if self.includers.len() >= limits::INCLUDE_DEPTH as usize {
            let message = if self.includers.iter().any(|open| open.source == source) {
                format!("`{path}` includes itself without end; add `#pragma once` to it")
            } else {
                format!("includes are nested over {} deep", limits::INCLUDE_DEPTH)
            };
            return self.stop_with(Code::LimitExceeded, span, message);
        }
        self.end_muted_range(span.end);
        let file =
            OpenFile { source, tokens: self.tokens_of(source), at: 0, conditions: Vec::new() };
        self.includers.push(std::mem::replace(&mut self.file, file));
    }

    fn line_mark(&mut self, line: &[Token], span: Span) {
        let line = self.expand_list(line, span);
        let session = &mut *self.session;
        let file = &mut session.sources[self.file.source];
        let from = file.line_index(span.start) + 1;
        let text = |token: &Token| &session.names[token.text];
        let mark = match line.as_slice() {
            [] => Some((from + 1, None)),
            [word] if text(word) == "default" => Some((from + 1, None)),
            // The second number is GLSL's, and names one of the strings that a driver is given.
            [number] | [number, Token { kind: Kind::Number, .. }] => {
                let path = file.line_marks.last().and_then(|mark| mark.path.clone());
                text(number).parse().ok().map(|number| (number, path))
            }
            [number, path] if path.is(Kind::String) => {
                let path =
                    unquote(text(path)).unwrap_or_else(|_| text(path).trim_matches('"').into());
                text(number).parse().ok().map(|number| (number, Some(path.into())))
            }
            _ => None,
        };
        match mark {
            // A file that is included again already has its marks.
            Some(_) if file.line_marks.last().is_some_and(|mark| mark.from >= from) => {}
            Some((number, path)) => file.line_marks.push(LineMark { from, number, path }),
            None => {
                let message = "expected a line number and perhaps a file name, or `default`";
                self.report(Code::InvalidDirective, span, message);
            }
        }
    }

    fn language(&mut self, line: &[Token], span: Span) {
        let text = self.spell(line);
        let version = LanguageVersion::named(text.strip_prefix("slang ").unwrap_or(&text));
        if version.is_none() {
            self.report(Code::InvalidDirective, span, format!("unknown language version `{text}`"))
                .note("the versions are `slang 2018`, `slang 2025` and `slang 2026`");
        }
        self.version = version.unwrap_or(LanguageVersion::Slang2026).stated_year();
    }
}
