//! Checks that braces pair up. Where they do not, no guess at the structure is safe from a flood of
//! false errors, so there is one error and the compilation stops.

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::front::syntax::token::{Kind, Token};

pub(super) fn are_balanced(session: &mut Session, tokens: &[Token]) -> bool {
    let (mut at, mut depth) = (0, 0);
    loop {
        match tokens[at].kind {
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace if depth > 0 => depth -= 1,
            Kind::End if depth == 0 => return true,
            Kind::CloseBrace | Kind::End => break,
            _ => {}
        }
        at += 1;
    }
    // A string without an end, which is reported, may have swallowed the brace.
    if !tokens.iter().any(|token| token.is(Kind::Invalid)) {
        report(session, &tokens[..at], tokens[at]);
    }
    session.halt();
    false
}

fn report(session: &mut Session, before: &[Token], last: Token) {
    // Each open brace, with the first token of its line.
    let (mut open, mut line) = (Vec::<(Span, Span)>::new(), Span::NONE);
    let indent = |span| session.sources.position(span).map(|at| at.column);
    let mut misaligned = None;
    for token in before {
        if token.has(Token::STARTS_LINE) {
            line = token.span;
        }
        if token.is(Kind::OpenBrace) {
            open.push((token.span, line));
        } else if token.is(Kind::CloseBrace)
            && let Some((brace, its_line)) = open.pop()
            && misaligned.is_none()
            && token.has(Token::STARTS_LINE)
            && indent(its_line) != indent(token.span)
        {
            misaligned = Some((brace, token.span));
        }
    }
    match open.last() {
        Some(&(unclosed, _)) => {
            let report =
                session.report(Code::Syntax, last.span, "expected `}`, found the end of the text");
            match misaligned {
                Some((brace, _)) => {
                    report.related(brace, "by its indentation, this `{` lacks its `}`")
                }
                None => report.related(unclosed, "this `{` is not closed"),
            };
        }
        None => {
            let report = session.report(Code::Syntax, last.span, "this `}` closes nothing");
            if let Some((_, brace)) = misaligned {
                report.related(brace, "by its indentation, this `}` lacks its `{`");
            }
        }
    }
}
