//! The expressions of `#if` and `#elif`. As in slangc, all their values are `int`s.

use super::Preprocessor;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, Scalar, UnaryOp};
use crate::front::syntax::literal::{self, Number};
use crate::front::syntax::operator::{Infix, Precedence, infix};
use crate::front::syntax::token::{Kind, Token};

type Outcome<T> = Result<T, (Span, String)>;

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, line: &[Token], directive: Span) -> bool {
        self.evaluate(line, directive).unwrap_or_else(|(span, message)| {
            self.report(Code::InvalidDirective, span, message);
            false
        })
    }

    fn evaluate(&mut self, line: &[Token], directive: Span) -> Outcome<bool> {
        // Tests go before expansion, to keep their operands, and after it, since a macro may hold one.
        let tokens = self.replace_tests(line)?;
        let tokens = self.expand_list(&tokens, directive);
        let mut tokens = self.replace_tests(&tokens)?;
        let end = line.last().map_or(directive, |token| token.span).end;
        tokens.push(Token::new(Kind::End, Name::EMPTY, Span { start: end, end }));

        let mut evaluator = Evaluator { preprocessor: self, tokens: &tokens, at: 0, depth: 0 };
        let value = evaluator.binary(Precedence::Conditional, true)?;
        evaluator.expect(Kind::End, "an operator")?;
        Ok(value != 0)
    }

    /// Puts numbers in the place of `defined`, `__has_include` and `__has_feature`.
    fn replace_tests(&mut self, mut rest: &[Token]) -> Outcome<Vec<Token>> {
        let mut output = Vec::new();
        while let [token, after @ ..] = rest {
            rest = after;
            let test = self.session.names.shared(token.text);
            if !matches!(&*test, "defined" | "__has_include" | "__has_feature") {
                output.push(*token);
                continue;
            }
            let operand;
            (operand, rest) = match rest {
                [open, inner @ ..] if open.is(Kind::OpenParen) => {
                    let close = inner.iter().position(|token| token.is(Kind::CloseParen));
                    let close = close.ok_or((open.span, "this `(` is not closed".to_owned()))?;
                    (&inner[..close], &inner[close + 1..])
                }
                _ => rest.split_at(rest.len().min(1)),
            };
            let holds = match (&*test, operand, self.file_name(operand)) {
                ("__has_include", _, Some((path, []))) => {
                    self.spend(100, token.span);
                    self.session.has_include(&path, token.span)
                }
                ("__has_include", ..) => {
                    return Err((token.span, "expected a file name".to_owned()));
                }
                (test, [name], _) if name.is(Kind::Name) => {
                    self.note_use(*name);
                    test == "defined" && self.macro_named(name.text).is_some()
                }
                _ => return Err((token.span, format!("expected one name after `{test}`"))),
            };
            let text = self.session.names.intern(if holds { "1" } else { "0" });
            output.push(Token::new(Kind::Number, text, token.span));
        }
        Ok(output)
    }
}

struct Evaluator<'a, 's> {
    preprocessor: &'a mut Preprocessor<'s>,
    tokens: &'a [Token],
    at: usize,
    depth: u32,
}

impl Evaluator<'_, '_> {
    fn unexpected<T>(&self, wanted: &str) -> Outcome<T> {
        let token = self.tokens[self.at];
        let found = match token.kind {
            Kind::End => "the end of the line".to_owned(),
            _ => token.describe(&self.preprocessor.session.names),
        };
        Err((token.span, format!("expected {wanted} in the condition, found {found}")))
    }

    fn expect(&mut self, kind: Kind, wanted: &str) -> Outcome<()> {
        if !self.tokens[self.at].is(kind) {
            return self.unexpected(wanted);
        }
        self.at += 1;
        Ok(())
    }

    /// An operand that is not `is_used`, such as the second in `0 && x`, raises no complaint.
    fn binary(&mut self, least: Precedence, is_used: bool) -> Outcome<i64> {
        let span = self.tokens[self.at].span;
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err((span, format!("this condition is nested over {} deep", limits::NESTING)));
        }
        let mut left = self.operand(is_used)?;
        while let Some((operator, precedence, len)) = infix(self.tokens, self.at)
            && precedence as u8 >= least as u8
        {
            let span = self.tokens[self.at].span;
            self.at += len;
            left = match operator {
                Infix::Binary(op) => {
                    let is_decided =
                        matches!((op, left != 0), (BinaryOp::And, false) | (BinaryOp::Or, true));
                    let right = self.binary(precedence.tighter(), is_used && !is_decided)?;
                    match op.on_literals(Scalar::I32, left, right) {
                        Some(value) => value,
                        // As in C, `0 && 1 / 0` is no error.
                        None if !is_used => 0,
                        None => return Err((span, "division by zero in the condition".to_owned())),
                    }
                }
                Infix::Conditional => {
                    let then = self.binary(Precedence::Conditional, is_used && left != 0)?;
                    self.expect(Kind::Colon, "`:`")?;
                    let otherwise = self.binary(Precedence::Conditional, is_used && left == 0)?;
                    if left != 0 { then } else { otherwise }
                }
                _ => return Err((span, "this operator cannot stand in a condition".to_owned())),
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, is_used: bool) -> Outcome<i64> {
        let token = self.tokens[self.at];
        let text = self.preprocessor.session.names.shared(token.text);
        let invalid = |message| (token.span, message);
        let mut prefixed = |op: Option<UnaryOp>| {
            self.at += 1;
            let value = self.binary(Precedence::Prefix, is_used)?;
            Ok(op.map_or(value, |op| op.on_integer(Scalar::I32, value)))
        };
        let value = match token.kind {
            Kind::Plus => return prefixed(None),
            Kind::Minus => return prefixed(Some(UnaryOp::Negate)),
            Kind::Bang => return prefixed(Some(UnaryOp::Not)),
            Kind::Tilde => return prefixed(Some(UnaryOp::BitNot)),
            Kind::OpenParen => {
                self.at += 1;
                let value = self.binary(Precedence::Conditional, is_used)?;
                return self.expect(Kind::CloseParen, "`)`").map(|()| value);
            }
            Kind::Number => match literal::number(&text, false).map_err(invalid)? {
                (Number::Integer(value, _), _) => Scalar::I32.wrap(value as i64),
                (Number::Float(..), _) => return self.unexpected("an integer"),
            },
            Kind::Character => literal::character(&text).map_err(invalid)? as i64,
            Kind::Name => {
                let optional = &self.preprocessor.session.options.optional_macros;
                if is_used && !optional.iter().any(|name| *name == *text) {
                    let message = format!("`{text}` is not a macro, so it counts as 0");
                    self.preprocessor.report(Code::SuspiciousDirective, token.span, message);
                }
                0
            }
            _ => return self.unexpected("a value"),
        };
        self.at += 1;
        Ok(value)
    }
}
