//! Generic parameters and `where` clauses.

use super::{Parsed, Parser};
use crate::base::diagnostic::Code;
use crate::front::syntax::ast::{Constraint, Expr, ExprKind, GenericParam, Generics};
use crate::front::syntax::operator::Precedence;
use crate::front::syntax::token::{Kind, Word};

impl Parser<'_> {
    /// `<…>`, if it stands here.
    pub(super) fn generic_params(&mut self, generics: &mut Generics) -> Parsed<()> {
        let mut goes_on = self.eat(Kind::Less) && !self.eat(Kind::Greater);
        while goes_on {
            self.generic_param(generics)?;
            goes_on = self.list_continues(Kind::Greater)?;
        }
        Ok(())
    }

    fn eat_before_name(&mut self, word: Word) -> bool {
        self.peek(1).is(Kind::Name) && self.eat_word(word)
    }

    fn generic_param(&mut self, generics: &mut Generics) -> Parsed<()> {
        let is_let = self.eat_before_name(Word::Let);
        let is_pack = self.eat_before_name(Word::Each);
        let is_typename = self.eat_before_name(Word::Typename);
        let is_typed = !is_let && !is_typename && self.is_typed_name(self.at);
        let mut value_type = if is_typed { Some(self.ty()?) } else { None };
        let name = self.name()?;
        if !is_typed && self.eat(Kind::Colon) {
            let ty = self.ty()?;
            if is_let {
                value_type = Some(ty);
            } else {
                let subject = Expr { kind: ExprKind::Name(name.name), span: name.span };
                generics.constraints.push(Constraint::Conforms {
                    subject,
                    bound: ty,
                    optional: false,
                });
            }
        } else if is_let {
            if !matches!(self.token.kind, Kind::Comma | Kind::Greater | Kind::Equal) {
                return self.expected("`:`");
            }
            let message = "a generic value parameter needs a type, as in `let N : int`";
            self.report(Code::Syntax, name.span, message);
            value_type = Some(Expr { kind: ExprKind::Error, span: name.span });
        }
        let default = if self.eat(Kind::Equal) { Some(self.generic_arg()?) } else { None };
        generics.params.push(GenericParam { name, value_type, is_pack, default });
        Ok(())
    }

    pub(super) fn where_clauses(&mut self, generics: &mut Generics) -> Parsed<()> {
        while self.eat_word(Word::Where) {
            self.constraint(&mut generics.constraints)?;
        }
        Ok(())
    }

    pub(super) fn constraint(&mut self, constraints: &mut Vec<Constraint>) -> Parsed<()> {
        let optional = self.eat_before_name(Word::Optional);
        if self.peek(1).is(Kind::OpenParen) {
            if self.eat_word(Word::NonEmpty) {
                constraints.push(Constraint::NonEmpty(self.simple_type()?));
                return Ok(());
            }
            if self.token.is_word(Word::CountOf) {
                let count = self.binary(Precedence::Shift)?;
                self.expect(Kind::EqualEqual)?;
                constraints.push(Constraint::Equals(count, self.binary(Precedence::Shift)?));
                return Ok(());
            }
        }
        let subject = self.ty()?;
        if self.eat(Kind::Colon) {
            for bound in self.types()? {
                constraints.push(Constraint::Conforms {
                    subject: subject.clone(),
                    bound,
                    optional,
                });
            }
        } else if self.eat(Kind::EqualEqual) {
            if self.token.is_word(Word::CountOf) {
                return self.fail(
                    Code::Syntax,
                    self.token.span,
                    "write `countof(…)` on the left of `==`",
                );
            }
            constraints.push(Constraint::Equals(subject, self.ty()?));
        } else if self.eat(Kind::OpenParen) {
            let from = self.ty()?;
            self.expect(Kind::CloseParen)?;
            let implicit = self.eat_word(Word::Implicit);
            constraints.push(Constraint::Converts { to: subject, from, implicit });
        } else {
            return self.expected("`:`, `==` or `(`");
        }
        Ok(())
    }
}
