//! Makes the braces of a file pair up, since bodies are found by counting them.
//!
//! Where they do not, there is one error, and indentation says where a brace is missing or stray.
//! That is a guess, so the top-level declaration around it counts as damaged: it is parsed and
//! checked like any other, but its errors are not shown.

mod guess;

use std::ops::Range;

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Name, limits};
use crate::front::syntax::token::{Kind, Token, Word};
use guess::{Edit, Guess, Layout};

/// Inserts and removes braces until they pair up. Gives the text in which that was a guess.
pub(super) fn balance(session: &mut Session, tokens: &mut Vec<Token>) -> Vec<Span> {
    let mut damaged = Vec::new();
    while let Some(unpaired) = first_unpaired(tokens) {
        if damaged.len() == limits::BRACE_REPAIRS {
            session.lose_context();
            balance_blindly(tokens);
            break;
        }
        let layout = Layout::new(&session.sources, tokens);
        let guess = layout.guess(unpaired);
        // A string without an end, which is reported, may have swallowed the brace.
        if damaged.is_empty() && !tokens.iter().any(|token| token.is(Kind::Invalid)) {
            report(session, tokens, unpaired, &guess);
        }
        let around = layout.top_level_around(&guess);
        damaged.push(note_damage(session, tokens, around));
        match guess.edit {
            Edit::Remove(at) => remove(tokens, at),
            Edit::Insert(kind, at) => {
                let end = tokens[at.saturating_sub(1)].span.end;
                tokens.insert(at, Token::new(kind, Name::EMPTY, Span { start: end, end }));
            }
        }
    }
    damaged
}

/// The index of the first `}` that closes nothing, or of the end if a `{` is still open there.
fn first_unpaired(tokens: &[Token]) -> Option<usize> {
    // Every file passes through here, and at opt-level 0, where the macro runs, an iterator is slow.
    let (mut at, mut depth) = (0, 0);
    loop {
        match tokens[at].kind {
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace if depth > 0 => depth -= 1,
            Kind::End if depth == 0 => return None,
            Kind::CloseBrace | Kind::End => return Some(at),
            _ => {}
        }
        at += 1;
    }
}

fn report(session: &mut Session, tokens: &[Token], unpaired: usize, guess: &Guess) {
    let (message, advice) = match (tokens[unpaired].kind, guess.edit) {
        (Kind::End, Edit::Insert(..)) => (
            "expected `}`, found the end of the text",
            "by its indentation, this `{` lacks its `}`",
        ),
        (Kind::End, Edit::Remove(_)) => {
            ("expected `}`, found the end of the text", "this `{` is not closed")
        }
        _ => ("this `}` closes nothing", "by its indentation, this `}` lacks its `{`"),
    };
    let report = session.report(Code::Syntax, tokens[unpaired].span, message);
    if guess.brace != unpaired {
        report.related(tokens[guess.brace].span, advice);
    }
}

fn note_damage(session: &mut Session, tokens: &[Token], around: Range<usize>) -> Span {
    let (tokens, damage) = (&tokens[around], &mut session.damage);
    let names = tokens.iter().filter(|token| token.is(Kind::Name));
    damage.names.extend(names.map(|token| token.text));
    damage.to_declarations |= !is_function(tokens);
    let (first, last) = (tokens[0].span, tokens[tokens.len() - 1].span);
    // A brace that is inserted after the last token lies in it too.
    let place = Span { start: first.start, end: first.to(last).end + 1 };
    damage.places.push(place);
    place
}

/// Whether the text starts as a function does, so that nothing in it matters outside.
fn is_function(tokens: &[Token]) -> bool {
    let mut header = tokens.iter().take_while(|token| !token.is(Kind::OpenBrace));
    !header.clone().any(|token| has_members(token.word))
        && header.any(|token| token.is(Kind::OpenParen))
}

/// Whether the word starts a declaration with members in braces.
fn has_members(word: Word) -> bool {
    use Word::*;
    matches!(word, Struct | Class | Interface | Extension | Enum | Cbuffer | Namespace | Property)
}

fn remove(tokens: &mut Vec<Token>, at: usize) {
    let removed = tokens.remove(at);
    tokens[at].flags |= removed.flags & Token::STARTS_LINE;
}

/// Drops each `}` that closes nothing, and closes at the end what is still open.
fn balance_blindly(tokens: &mut Vec<Token>) {
    let mut depth = 0;
    tokens.retain(|token| {
        match token.kind {
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace if depth == 0 => return false,
            Kind::CloseBrace => depth -= 1,
            _ => {}
        }
        true
    });
    let end = tokens.len() - 1;
    let close = Token::new(Kind::CloseBrace, Name::EMPTY, tokens[end].span);
    tokens.splice(end..end, std::iter::repeat_n(close, depth));
}
