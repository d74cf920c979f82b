//! The operators that stand between two operands, and how tightly they bind.

use super::token::{Kind, Token, Word};
use crate::base::BinaryOp;

#[derive(Clone, Copy)]
pub(super) enum Infix {
    Comma,
    Assign(Option<BinaryOp>),
    Conditional,
    Binary(BinaryOp),
    Is,
    As,
}

#[derive(Clone, Copy)]
pub(super) enum Precedence {
    Comma,
    Assignment,
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Prefix,
}

impl Precedence {
    pub fn tighter(self) -> Precedence {
        use Precedence::*;
        match self {
            Comma => Assignment,
            Assignment => Conditional,
            Conditional => Or,
            Or => And,
            And => BitOr,
            BitOr => BitXor,
            BitXor => BitAnd,
            BitAnd => Equality,
            Equality => Relation,
            Relation => Shift,
            Shift => Sum,
            Sum => Product,
            Product | Prefix => Prefix,
        }
    }
}

/// The operator that starts at `at`, and its number of tokens.
pub(super) fn infix(tokens: &[Token], at: usize) -> Option<(Infix, Precedence, usize)> {
    use {BinaryOp as Op, Infix::Binary, Precedence as P};
    let assign = |op, len| Some((Infix::Assign(op), P::Assignment, len));
    let (op, precedence) = match tokens[at].kind {
        Kind::Comma => (Infix::Comma, P::Comma),
        Kind::Question => (Infix::Conditional, P::Conditional),
        Kind::BarBar => (Binary(Op::Or), P::Or),
        Kind::AmpAmp => (Binary(Op::And), P::And),
        Kind::Bar => (Binary(Op::BitOr), P::BitOr),
        Kind::Caret => (Binary(Op::BitXor), P::BitXor),
        Kind::Amp => (Binary(Op::BitAnd), P::BitAnd),
        Kind::EqualEqual => (Binary(Op::Equal), P::Equality),
        Kind::BangEqual => (Binary(Op::NotEqual), P::Equality),
        Kind::Less => (Binary(Op::Less), P::Relation),
        Kind::LessEqual => (Binary(Op::LessEqual), P::Relation),
        Kind::ShiftLeft => (Binary(Op::ShiftLeft), P::Shift),
        Kind::Plus => (Binary(Op::Add), P::Sum),
        Kind::Minus => (Binary(Op::Subtract), P::Sum),
        Kind::Star => (Binary(Op::Multiply), P::Product),
        Kind::Slash => (Binary(Op::Divide), P::Product),
        Kind::Percent => (Binary(Op::Remainder), P::Product),
        Kind::Name if tokens[at].is_word(Word::Is) => (Infix::Is, P::Relation),
        Kind::Name if tokens[at].is_word(Word::As) => (Infix::As, P::Relation),
        Kind::Equal => return assign(None, 1),
        Kind::PlusEqual => return assign(Some(Op::Add), 1),
        Kind::MinusEqual => return assign(Some(Op::Subtract), 1),
        Kind::StarEqual => return assign(Some(Op::Multiply), 1),
        Kind::SlashEqual => return assign(Some(Op::Divide), 1),
        Kind::PercentEqual => return assign(Some(Op::Remainder), 1),
        Kind::AmpEqual => return assign(Some(Op::BitAnd), 1),
        Kind::BarEqual => return assign(Some(Op::BitOr), 1),
        Kind::CaretEqual => return assign(Some(Op::BitXor), 1),
        Kind::ShiftLeftEqual => return assign(Some(Op::ShiftLeft), 1),
        Kind::Greater => {
            let joins = |at: usize, next| tokens[at].has(Token::JOINT) && tokens[at + 1].is(next);
            if joins(at, Kind::Equal) {
                return Some((Binary(Op::GreaterEqual), P::Relation, 2));
            } else if !joins(at, Kind::Greater) {
                (Binary(Op::Greater), P::Relation)
            } else if joins(at + 1, Kind::Equal) {
                return assign(Some(Op::ShiftRight), 3);
            } else {
                return Some((Binary(Op::ShiftRight), P::Shift, 2));
            }
        }
        _ => return None,
    };
    Some((op, precedence, 1))
}
