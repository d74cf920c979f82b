//! `#pragma`.

use super::Preprocessor;
use crate::base::diagnostic::{Code, WarningLevel, WarningRange};
use crate::base::source::Span;
use crate::front::syntax::token::{Kind, Token};

/// The state of `#pragma warning`.
#[derive(Default)]
pub(super) struct Muting {
    codes: Vec<(Code, WarningLevel)>,
    pushed: Vec<Vec<(Code, WarningLevel)>>,
    /// The offset in the current file from which `codes` holds.
    pub since: u32,
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, line: &[Token], directive: Span) {
        let Some((name, rest)) = line.split_first() else { return };
        let span = directive.to(line[line.len() - 1].span);
        let args = match rest {
            [open, args @ .., close] if open.is(Kind::OpenParen) && close.is(Kind::CloseParen) => {
                Some(args)
            }
            _ => None,
        };
        match &*self.session.names.shared(name.text) {
            "once" => {
                self.once.insert(self.file.source);
            }
            "pack_matrix" => {
                self.report(
                    Code::SuspiciousDirective,
                    span,
                    "`pack_matrix` is ignored, as in slangc",
                )
                .note(
                    "write `row_major` on the declarations, or set the order of the whole module",
                );
            }
            "warning" => {
                self.end_muted_range(span.start);
                if args.and_then(|args| self.warning_pragma(args, span)).is_none() {
                    let message =
                        "expected `warning(push)`, `warning(pop)`, or `warning(disable : codes)`";
                    self.report(Code::InvalidDirective, span, message);
                }
            }
            other => {
                self.report(
                    Code::SuspiciousDirective,
                    span,
                    format!("unknown pragma `{other}` is ignored"),
                );
            }
        }
    }

    fn warning_pragma(&mut self, args: &[Token], span: Span) -> Option<()> {
        for clause in args.split(|token| token.is(Kind::Semicolon)) {
            let (verb, rest) = clause.split_first()?;
            let names = &self.session.names;
            let codes: Vec<Code> =
                rest.iter().filter_map(|token| Code::warning(&names[token.text])).collect();
            let has_colon = rest.first().is_some_and(|token| token.is(Kind::Colon));
            let muting = &mut self.muting;
            match (&names[verb.text], has_colon) {
                ("push", false) => muting.pushed.push(muting.codes.clone()),
                ("pop", false) => muting.codes = muting.pushed.pop().unwrap_or_default(),
                (verb @ ("disable" | "default" | "once" | "error"), true) => {
                    let level = match verb {
                        "disable" => Some(WarningLevel::Off),
                        "error" => Some(WarningLevel::Error),
                        _ => None,
                    };
                    for code in codes {
                        muting.codes.retain(|&(muted, _)| muted != code);
                        muting.codes.extend(level.map(|level| (code, level)));
                    }
                }
                ("suppress", true) => {
                    let next = &self.file.tokens[self.file.at..];
                    let line = next[1.min(next.len())..]
                        .iter()
                        .take_while(|token| !token.has(Token::STARTS_LINE));
                    let line = span.to(line.last().unwrap_or(&next[0]).span);
                    let levels = codes.into_iter().map(|code| WarningRange {
                        code,
                        level: WarningLevel::Off,
                        span: line,
                    });
                    self.session.warning_levels.extend(levels);
                }
                _ => return None,
            }
        }
        Some(())
    }

    /// Records which warnings were off or errors in the text that was read since the last call.
    pub(super) fn end_muted_range(&mut self, end: u32) {
        let span = Span { start: self.muting.since, end };
        let levels =
            self.muting.codes.iter().map(|&(code, level)| WarningRange { code, level, span });
        self.session.warning_levels.extend(levels);
        self.muting.since = end;
    }
}
