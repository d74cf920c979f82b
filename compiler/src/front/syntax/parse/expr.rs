//! Expressions.

use std::rc::Rc;

use super::lookahead::Meaning;
use super::modifier::type_keyword;
use super::{Failed, Parsed, Parser};
use crate::base::diagnostic::Code;
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::front::syntax::ast::{Expr, ExprKind, Ident, Measure, Stmt, StmtKind};
use crate::front::syntax::literal::{self, Number};
use crate::front::syntax::operator::{Infix, Precedence, infix};
use crate::front::syntax::token::{Kind, Word};

/// From this version on, `(a, b)` is a tuple.
const TUPLE_VERSION: u32 = 2026;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.binary(Precedence::Comma)
    }

    /// An expression that a comma ends.
    pub(super) fn argument(&mut self) -> Parsed<Expr> {
        self.binary(Precedence::Assignment)
    }

    pub(super) fn binary(&mut self, least: Precedence) -> Parsed<Expr> {
        self.nested(|parser| parser.operators(least))
    }

    fn operators(&mut self, least: Precedence) -> Parsed<Expr> {
        let start = self.token.span;
        let mut left = self.prefixed()?;
        while let Some((operator, precedence, len)) = infix(self.tokens, self.at)
            && precedence as u8 >= least as u8
            && !(self.in_generic_args && self.token.is(Kind::Greater))
        {
            let is_star = self.token.is(Kind::Star);
            self.move_to(self.at + len);
            if !self.deepen() {
                return Err(Failed);
            }
            let first = Box::new(left);
            let kind = match operator {
                _ if is_star && self.in_generic_args && self.ends_pointer_argument() => {
                    ExprKind::PointerTo(first)
                }
                Infix::Binary(op) => {
                    ExprKind::Binary(op, first, Box::new(self.binary(precedence.tighter())?))
                }
                Infix::Assign(op) => ExprKind::Assign(op, first, Box::new(self.argument()?)),
                Infix::Comma => ExprKind::Comma(first, Box::new(self.argument()?)),
                Infix::Is => ExprKind::Is(first, Box::new(self.simple_type()?)),
                Infix::As => ExprKind::As(first, Box::new(self.simple_type()?)),
                Infix::Conditional => {
                    let then = self.expression()?;
                    self.expect(Kind::Colon)?;
                    ExprKind::Conditional(first, Box::new(then), Box::new(self.argument()?))
                }
            };
            left = Expr { kind, span: self.span_from(start) };
        }
        Ok(left)
    }

    /// Passes a prefix operator and parses its operand.
    fn operand(&mut self) -> Parsed<Box<Expr>> {
        self.advance();
        self.binary(Precedence::Prefix).map(Box::new)
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.token.span;
        let first = self.token.kind;
        let kind = match first {
            Kind::Name if self.token.is_word(Word::Other) => return self.suffixed(),
            Kind::Name if self.is_prefix_word() => match self.token.word {
                Word::Try => ExprKind::Try(self.operand()?),
                Word::Each => ExprKind::Each(self.operand()?),
                Word::New if self.peek(1).is(Kind::Name) => {
                    return self.operand().map(|call| *call);
                }
                Word::Expand => {
                    self.advance();
                    ExprKind::Expand(Box::new(self.argument()?))
                }
                _ => match type_keyword(&self.token) {
                    Some(keyword) => ExprKind::Modified(keyword, self.operand()?),
                    None => return self.suffixed(),
                },
            },
            Kind::Plus => ExprKind::Plus(self.operand()?),
            Kind::Minus => ExprKind::Unary(UnaryOp::Negate, self.negated_operand()?),
            Kind::Bang => ExprKind::Unary(UnaryOp::Not, self.operand()?),
            Kind::Tilde => ExprKind::Unary(UnaryOp::BitNot, self.operand()?),
            Kind::PlusPlus => {
                ExprKind::Step { op: BinaryOp::Add, prefix: true, operand: self.operand()? }
            }
            Kind::MinusMinus => {
                ExprKind::Step { op: BinaryOp::Subtract, prefix: true, operand: self.operand()? }
            }
            Kind::Star => ExprKind::Dereference(self.operand()?),
            Kind::Amp => ExprKind::AddressOf(self.operand()?),
            Kind::OpenParen if self.starts_lambda() => self.lambda()?,
            Kind::OpenParen if self.starts_cast() => {
                self.advance();
                let ty = self.bracketed(Self::ty)?;
                if !self.token.is(Kind::CloseParen) {
                    return self.expected("`)`");
                }
                ExprKind::Cast(Box::new(ty), self.operand()?)
            }
            _ => return self.suffixed(),
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    /// `-2147483648` is an `int`, though the number alone is not.
    fn negated_operand(&mut self) -> Parsed<Box<Expr>> {
        if !self.peek(1).is(Kind::Number)
            || matches!(self.peek(2).kind, Kind::Dot | Kind::OpenBracket)
        {
            return self.operand();
        }
        self.advance();
        let span = self.token.span;
        Ok(Box::new(Expr { kind: self.number(true), span }))
    }

    /// Parses inside brackets, where `>` is an operator again.
    #[inline(always)]
    pub(super) fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.in_generic_args;
        self.in_generic_args = false;
        let part = parse(self);
        self.in_generic_args = outer;
        part
    }

    /// The expressions between the current token and `close`.
    pub(super) fn arguments(&mut self, close: Kind) -> Parsed<Vec<Expr>> {
        self.advance();
        self.bracketed(|parser| {
            let mut args = Vec::new();
            let mut goes_on = !parser.eat(close);
            while goes_on {
                args.push(parser.argument()?);
                goes_on = parser.list_continues(close)?;
            }
            Ok(args)
        })
    }

    pub(super) fn suffixed(&mut self) -> Parsed<Expr> {
        let start = self.token.span;
        let mut expr = self.primary()?;
        loop {
            let next = self.token.kind;
            let kind = match next {
                Kind::OpenParen => {
                    ExprKind::Call(Box::new(expr), self.arguments(Kind::CloseParen)?)
                }
                Kind::OpenBracket => {
                    ExprKind::Index(Box::new(expr), self.arguments(Kind::CloseBracket)?)
                }
                Kind::Dot | Kind::Scope => {
                    self.advance();
                    ExprKind::Member(Box::new(expr), self.member_name()?)
                }
                Kind::Arrow => {
                    self.advance();
                    let pointee =
                        Expr { span: expr.span, kind: ExprKind::Dereference(Box::new(expr)) };
                    ExprKind::Member(Box::new(pointee), self.name()?)
                }
                Kind::PlusPlus | Kind::MinusMinus => {
                    let op = if self.token.is(Kind::PlusPlus) {
                        BinaryOp::Add
                    } else {
                        BinaryOp::Subtract
                    };
                    self.advance();
                    ExprKind::Step { op, prefix: false, operand: Box::new(expr) }
                }
                Kind::Less if self.takes_generic_args(&expr) => {
                    ExprKind::Generic(Box::new(expr), self.generic_args()?)
                }
                _ => return Ok(expr),
            };
            if !self.deepen() {
                return Err(Failed);
            }
            expr = Expr { kind, span: self.span_from(start) };
        }
    }

    fn takes_generic_args(&mut self, expr: &Expr) -> bool {
        match expr.kind {
            _ if self.tokens[self.at - 1].is(Kind::CloseParen) => false,
            ExprKind::Name(name) | ExprKind::GlobalName(name) => {
                self.starts_generic_args(name, false)
            }
            ExprKind::Member(_, member) => self.starts_generic_args(member.name, true),
            _ => false,
        }
    }

    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let token = self.token;
        let kind = match token.kind {
            Kind::Name if token.is_word(Word::Other) => {
                return Ok(Expr { kind: ExprKind::Name(token.text), span: self.advance() });
            }
            Kind::Name => self.word()?,
            Kind::Number => self.number(false),
            Kind::String => self.string(),
            Kind::Character => {
                self.advance();
                match literal::character(&self.session().names[token.text]) {
                    Ok(code) => ExprKind::Integer(code as u64, Scalar::U32),
                    Err(message) => self.invalid_literal(message),
                }
            }
            Kind::Scope => {
                self.advance();
                ExprKind::GlobalName(self.name_or_operator()?.name)
            }
            Kind::OpenBrace => ExprKind::List(self.arguments(Kind::CloseBrace)?),
            Kind::OpenParen if self.shared.version >= Some(TUPLE_VERSION) => {
                let mut items = self.arguments(Kind::CloseParen)?;
                match items.len() {
                    1 => return Ok(items.remove(0)),
                    _ => ExprKind::Tuple(items),
                }
            }
            Kind::OpenParen => {
                self.advance();
                let inner = self.bracketed(Self::expression)?;
                return self.expect(Kind::CloseParen).map(|()| inner);
            }
            _ => return self.expected("an expression"),
        };
        Ok(Expr { kind, span: self.span_from(token.span) })
    }

    /// An operand that starts with one of the parser's words.
    fn word(&mut self) -> Parsed<ExprKind> {
        let token = self.token;
        let is_call = self.peek(1).is(Kind::OpenParen);
        let mut measure = |measure| {
            self.advance();
            // No expression ends in `*`, so this is the type of a pointer.
            if self.group_end(self.at).is_some_and(|end| self.tokens[end - 2].is(Kind::Star)) {
                self.advance();
                let pointer = self.bracketed(Self::ty)?;
                self.expect(Kind::CloseParen)?;
                return Ok(ExprKind::Measure(measure, vec![pointer]));
            }
            Ok(ExprKind::Measure(measure, self.arguments(Kind::CloseParen)?))
        };
        let kind = match token.word {
            Word::SizeOf if is_call => return measure(Measure::Size),
            Word::AlignOf if is_call => return measure(Measure::Align),
            Word::CountOf if is_call => return measure(Measure::Count),
            Word::Forward | Word::Backward if is_call => {
                self.move_to(self.at + 2);
                let function = Box::new(self.bracketed(Self::expression)?);
                self.expect(Kind::CloseParen)?;
                return Ok(ExprKind::Derivative {
                    backward: token.is_word(Word::Backward),
                    function,
                });
            }
            Word::FunctionType if is_call => return self.function_type(),
            Word::Operator => return Ok(ExprKind::Name(self.name_or_operator()?.name)),
            Word::SpirvAssembly if self.peek(1).is(Kind::OpenBrace) => {
                return self.spirv_assembly();
            }
            Word::True => ExprKind::Bool(true),
            Word::False => ExprKind::Bool(false),
            Word::None if !self.is_declared_here(token.text) => ExprKind::None,
            Word::Null => ExprKind::Null,
            word if word.is_reserved() => return self.expected("an expression"),
            _ => ExprKind::Name(token.text),
        };
        self.advance();
        Ok(kind)
    }

    pub(super) fn number(&mut self, is_negated: bool) -> ExprKind {
        let (text, span) = (self.token.text, self.advance());
        match literal::number(&self.session().names[text], is_negated) {
            Ok((number, warning)) => {
                if let Some(warning) = warning {
                    self.report(Code::LiteralRange, span, warning);
                }
                match number {
                    Number::Integer(value, scalar) => ExprKind::Integer(value, scalar),
                    Number::Float(value, scalar) => ExprKind::Float(value, scalar),
                }
            }
            Err(message) => self.invalid_literal(message),
        }
    }

    pub(super) fn string(&mut self) -> ExprKind {
        let mut text = String::new();
        while self.token.is(Kind::String) {
            let piece = literal::unquote(&self.scope.session().names[self.token.text]);
            self.advance();
            match piece {
                Ok(piece) if text.len() < crate::base::limits::SOURCE_BYTES => text += &piece,
                Ok(_) => return self.invalid_literal("this string is too long".to_owned()),
                Err(message) => return self.invalid_literal(message),
            }
        }
        ExprKind::String(self.session().names.intern(&text))
    }

    /// Reports the token that was just passed.
    fn invalid_literal(&mut self, message: String) -> ExprKind {
        self.report(Code::InvalidLiteral, self.tokens[self.at - 1].span, message);
        ExprKind::Error
    }

    /// A name, where `operator +` counts as one.
    pub(super) fn name_or_operator(&mut self) -> Parsed<Ident> {
        if !self.token.is_word(Word::Operator) {
            return self.name();
        }
        let start = self.advance();
        let len = match (self.token.kind, infix(self.tokens, self.at)) {
            (Kind::OpenParen, _) if self.peek(1).is(Kind::CloseParen) => 2,
            (Kind::Question, _) => 1 + self.peek(1).is(Kind::Colon) as usize,
            (Kind::Bang | Kind::Tilde | Kind::PlusPlus | Kind::MinusMinus, _) => 1,
            (Kind::OpenBracket, _) => {
                return self.fail(
                    Code::Syntax,
                    start,
                    "there is no `operator[]`; declare a `__subscript`",
                );
            }
            (kind, Some((_, _, len))) if kind != Kind::Name => len,
            _ => return self.expected("an operator"),
        };
        let mut text = "operator".to_owned();
        text.extend(
            self.tokens[self.at..self.at + len].iter().filter_map(|token| token.kind.symbol()),
        );
        self.move_to(self.at + len);
        Ok(Ident { name: self.session().names.intern(&text), span: self.span_from(start) })
    }

    fn lambda(&mut self) -> Parsed<ExprKind> {
        let params = self.bracketed(Self::params)?;
        self.expect(Kind::FatArrow)?;
        let mark = self.declared.enter();
        for param in &params {
            self.declared.insert(param.name.name, Meaning::VALUE);
        }
        let body = match self.token.kind {
            Kind::OpenBrace => Ok(self.statement()),
            _ => self.argument().map(|value| {
                let span = value.span;
                Stmt::new(StmtKind::Return(Some(value)), span)
            }),
        };
        self.declared.leave(mark);
        Ok(ExprKind::Lambda(params, Rc::new(body?)))
    }
}
