//! Types, where the grammar leaves no doubt that one stands.

use super::modifier::type_keyword;
use super::{Failed, Parsed, Parser};
use crate::base::BinaryOp;
use crate::base::diagnostic::Code;
use crate::front::syntax::ast::{Expr, ExprKind};
use crate::front::syntax::operator::Precedence;
use crate::front::syntax::token::{Kind, Token, Word};

impl Parser<'_> {
    /// Parses a type, which may be a pointer `T*` or a conjunction `IA & IB`.
    pub(super) fn ty(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let mut ty = parser.simple_type()?;
            loop {
                let start = ty.span;
                let kind = if parser.eat(Kind::Star) {
                    ExprKind::PointerTo(Box::new(ty))
                } else if parser.eat(Kind::Amp) {
                    ExprKind::Binary(
                        BinaryOp::BitAnd,
                        Box::new(ty),
                        Box::new(parser.simple_type()?),
                    )
                } else {
                    return Ok(ty);
                };
                ty = Expr { kind, span: parser.span_from(start) };
                if !parser.deepen() {
                    return Err(Failed);
                }
            }
        })
    }

    /// Types with commas between them.
    pub(super) fn types(&mut self) -> Parsed<Vec<Expr>> {
        let mut types = vec![self.ty()?];
        while self.eat(Kind::Comma) {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    pub(super) fn simple_type(&mut self) -> Parsed<Expr> {
        let start = self.token.span;
        let mut ty = Expr { kind: self.type_head()?, span: self.span_from(start) };
        loop {
            let kind = match self.token.kind {
                Kind::Less => ExprKind::Generic(Box::new(ty), self.generic_args()?),
                Kind::OpenBracket => {
                    ExprKind::Index(Box::new(ty), self.arguments(Kind::CloseBracket)?)
                }
                Kind::Dot | Kind::Scope => {
                    self.advance();
                    ExprKind::Member(Box::new(ty), self.name()?)
                }
                _ => return Ok(ty),
            };
            if !self.deepen() {
                return Err(Failed);
            }
            ty = Expr { kind, span: self.span_from(start) };
        }
    }

    fn type_head(&mut self) -> Parsed<ExprKind> {
        let token = self.token;
        match token.kind {
            Kind::Name if token.is_word(Word::Other) => {}
            Kind::Name => {
                let is_prefix =
                    matches!(self.peek(1).kind, Kind::Name | Kind::OpenParen | Kind::Scope);
                match (token.word, type_keyword(&token)) {
                    (word, _) if word.is_reserved() => return self.expected("a type"),
                    _ if !is_prefix => {}
                    (Word::Expand, _) => return self.type_operand().map(ExprKind::Expand),
                    (Word::Each, _) => return self.type_operand().map(ExprKind::Each),
                    (_, Some(keyword)) => {
                        return Ok(ExprKind::Modified(keyword, self.type_operand()?));
                    }
                    (Word::PackPart, _) if self.peek(1).is(Kind::OpenParen) => {
                        let callee =
                            Expr { kind: ExprKind::Name(token.text), span: self.advance() };
                        return Ok(ExprKind::Call(
                            Box::new(callee),
                            self.arguments(Kind::CloseParen)?,
                        ));
                    }
                    (Word::FunctionType, _) => return self.nested(Self::function_type),
                    (Word::Unsigned, _) => {
                        return self.fail(
                            Code::Syntax,
                            token.span,
                            "there is no `unsigned`; write `uint`",
                        );
                    }
                    _ => {}
                }
            }
            Kind::Scope => {
                self.advance();
                return Ok(ExprKind::GlobalName(self.name()?.name));
            }
            Kind::OpenParen => {
                self.advance();
                let mut items =
                    if self.token.is(Kind::CloseParen) { Vec::new() } else { self.types()? };
                self.expect(Kind::CloseParen)?;
                return Ok(if items.len() == 1 {
                    items.remove(0).kind
                } else {
                    ExprKind::Tuple(items)
                });
            }
            _ => return self.expected("a type"),
        }
        self.advance();
        Ok(ExprKind::Name(token.text))
    }

    /// Passes a prefix such as `each`, and parses the type after it.
    fn type_operand(&mut self) -> Parsed<Box<Expr>> {
        self.advance();
        self.nested(Self::simple_type).map(Box::new)
    }

    pub(super) fn function_type(&mut self) -> Parsed<ExprKind> {
        self.advance();
        self.expect(Kind::OpenParen)?;
        let params = if self.token.is(Kind::CloseParen) { Vec::new() } else { self.types()? };
        self.expect(Kind::CloseParen)?;
        self.expect(Kind::Arrow)?;
        Ok(ExprKind::FunctionType(params, Box::new(self.ty()?)))
    }

    /// `<…>`
    pub(super) fn generic_args(&mut self) -> Parsed<Vec<Expr>> {
        self.advance();
        let mut args = Vec::new();
        let mut goes_on = !self.eat(Kind::Greater);
        while goes_on {
            args.push(self.generic_arg()?);
            goes_on = self.list_continues(Kind::Greater)?;
        }
        Ok(args)
    }

    /// A type or a constant, up to a `,` or `>`.
    pub(super) fn generic_arg(&mut self) -> Parsed<Expr> {
        let outer = std::mem::replace(&mut self.in_generic_args, true);
        let arg = self.binary(Precedence::Conditional);
        self.in_generic_args = outer;
        arg
    }

    /// Applies the `[2][3]` after a declared name to its type.
    pub(super) fn array_suffixes(&mut self, element: Expr) -> Parsed<Expr> {
        // On a new line, it is the next declaration's attribute, after a missing `;`.
        let is_attribute = self.token.has(Token::STARTS_LINE)
            && self.group_end(self.at).is_some_and(|end| {
                self.tokens[end].is(Kind::Name)
                    || self.tokens[end].is(Kind::OpenBracket)
                        && self.token_at(end + 2).is(Kind::OpenParen)
            });
        if !self.token.is(Kind::OpenBracket) || is_attribute {
            return Ok(element);
        }
        let start = element.span;
        let lengths = self.arguments(Kind::CloseBracket)?;
        let span = self.span_from(start);
        let element = self.nested(|parser| parser.array_suffixes(element))?;
        Ok(Expr { kind: ExprKind::Index(Box::new(element), lengths), span })
    }
}
