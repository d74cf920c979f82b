//! Declarations of variables, in C's form and with `let` or `var`.

use super::decl::Decls;
use super::{Parsed, Parser};
use crate::base::diagnostic::Code;
use crate::front::syntax::ast::*;
use crate::front::syntax::token::{Kind, Word};

impl Parser<'_> {
    pub(super) fn initializer(&mut self) -> Parsed<Option<Expr>> {
        if self.eat(Kind::Equal) { self.argument().map(Some) } else { Ok(None) }
    }

    /// What follows the type in C's form: a function, or variables.
    pub(super) fn declarators(
        &mut self,
        ty: Expr,
        decl: &mut Decl,
        decls: &mut Decls,
    ) -> Parsed<()> {
        while self.peek(1).is(Kind::Name) && self.at_keyword() {
            self.keyword(&mut decl.modifiers);
        }
        let is_function = self.token.is_word(Word::Operator)
            || matches!(self.peek(1).kind, Kind::OpenParen | Kind::Less)
            || self.at_parenthesized_name() && self.peek(3).is(Kind::OpenParen)
            || self.lacks_open_paren(self.at + 1);
        if is_function {
            return self.function(ty, decl);
        }
        if !self.declares_several() {
            self.variable(ty, decl)?;
            return self.expect_semicolon();
        }
        let shared = decl.clone();
        loop {
            self.variable(ty.clone(), decl)?;
            if !self.eat(Kind::Comma) {
                return self.expect_semicolon();
            }
            self.add(std::mem::replace(decl, shared.clone()), decls);
        }
    }

    /// Whether a comma may follow the first declarator. Most have none, and need no copies.
    fn declares_several(&self) -> bool {
        let (mut at, mut groups) = (self.at, 0);
        loop {
            match self.tokens[at].kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => groups += 1,
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace if groups > 0 => {
                    groups -= 1
                }
                Kind::Comma if groups == 0 => return true,
                // It lies in the body of a lambda.
                Kind::Semicolon if groups > 0 => return true,
                Kind::Semicolon | Kind::CloseBrace | Kind::End => return false,
                _ => {}
            }
            at += 1;
        }
    }

    /// `name[2] : semantic = value`
    pub(super) fn variable(&mut self, ty: Expr, decl: &mut Decl) -> Parsed<()> {
        decl.name = self.variable_name()?;
        let ty = self.array_suffixes(ty)?;
        self.finish_variable(Some(ty), decl)
    }

    /// `name : type : semantic = value`
    pub(super) fn modern_variable(&mut self, decl: &mut Decl) -> Parsed<()> {
        decl.name = self.variable_name()?;
        let ty = if self.eat(Kind::Colon) { Some(self.ty()?) } else { None };
        self.finish_variable(ty, decl)
    }

    pub(super) fn variable_name(&mut self) -> Parsed<Ident> {
        if self.token.is_word(Word::Operator) {
            return self.fail(
                Code::Syntax,
                self.token.span,
                "only a function can be named `operator`",
            );
        }
        match self.parenthesized_name() {
            Some(name) => Ok(name),
            None => self.name(),
        }
    }

    fn at_parenthesized_name(&self) -> bool {
        self.token.is(Kind::OpenParen)
            && self.peek(1).is_word(Word::Other)
            && self.peek(1).is(Kind::Name)
            && self.peek(2).is(Kind::CloseParen)
    }

    /// `(name)`, which C allows in a declaration so that no macro of that name expands.
    pub(super) fn parenthesized_name(&mut self) -> Option<Ident> {
        if !self.at_parenthesized_name() {
            return None;
        }
        let token = self.peek(1);
        self.move_to(self.at + 3);
        Some(Ident { name: token.text, span: token.span })
    }

    pub(super) fn finish_variable(&mut self, ty: Option<Expr>, decl: &mut Decl) -> Parsed<()> {
        let bit_width = self.semantics(&mut decl.modifiers)?;
        let span = self.token.span;
        let (init, outcome) = match self.initializer() {
            Ok(init) => (init, Ok(())),
            Err(failed) => (Some(Expr { kind: ExprKind::Error, span }), Err(failed)),
        };
        decl.kind = DeclKind::Variable(Variable { ty, init, bit_width });
        outcome
    }
}
