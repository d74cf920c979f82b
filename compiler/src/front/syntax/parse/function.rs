//! Declarations of functions, constructors, subscripts and properties.

use std::rc::Rc;

use super::decl::Decls;
use super::{Parsed, Parser};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::front::syntax::ast::*;
use crate::front::syntax::token::{Kind, Word};
use crate::front::syntax::{Body, Unparsed};

impl Parser<'_> {
    /// Parses a function in C's form, from after its result type.
    pub(super) fn function(&mut self, result: Expr, decl: &mut Decl) -> Parsed<()> {
        decl.name = match self.parenthesized_name() {
            Some(name) => name,
            None => self.name_or_operator()?,
        };
        let (params, throws) = self.signature(decl)?;
        let body = self.function_tail(decl)?;
        decl.kind = DeclKind::Function(Function { params, result: Some(result), throws, body });
        Ok(())
    }

    /// Parses a function from after its `func`.
    pub(super) fn modern_function(&mut self, decl: &mut Decl) -> Parsed<()> {
        decl.name = self.name_or_operator()?;
        let (params, throws) = self.signature(decl)?;
        let result = if self.eat(Kind::Arrow) { Some(self.ty()?) } else { None };
        let body = self.function_tail(decl)?;
        decl.kind = DeclKind::Function(Function { params, result, throws, body });
        Ok(())
    }

    pub(super) fn constructor(&mut self, decl: &mut Decl) -> Parsed<()> {
        decl.name.name = Name::INIT;
        let (params, throws) = self.signature(decl)?;
        let body = self.function_tail(decl)?;
        decl.kind = DeclKind::Constructor(Function { params, result: None, throws, body });
        Ok(())
    }

    /// `<T>(params) throws E`
    fn signature(&mut self, decl: &mut Decl) -> Parsed<(Decls, Option<Expr>)> {
        self.generic_params(&mut decl.generics)?;
        let params = self.params()?;
        let throws = if self.eat_word(Word::Throws) { Some(self.ty()?) } else { None };
        Ok((params, throws))
    }

    fn function_tail(&mut self, decl: &mut Decl) -> Parsed<Option<Body>> {
        if let Some(width) = self.semantics(&mut decl.modifiers)? {
            return self.fail(Code::Syntax, width.span, "expected a semantic, found a number");
        }
        if self.token.is_word(Word::Const) {
            let message =
                "a method is not marked `const`: it changes nothing unless it is `[mutating]`";
            return self.fail(Code::Syntax, self.token.span, message);
        }
        self.where_clauses(&mut decl.generics)?;
        self.optional_body()
    }

    /// Skips a body, which is parsed when the names around it are known.
    fn optional_body(&mut self) -> Parsed<Option<Body>> {
        if self.token.is(Kind::Semicolon) {
            let semicolon = self.advance();
            if !self.token.is(Kind::OpenBrace) {
                return Ok(None);
            }
            if self.at >= self.quiet_until {
                self.report(Code::Syntax, semicolon, "remove this `;` before the function's body");
            }
        }
        if !self.token.is(Kind::OpenBrace) && !self.skip_stray_paren(Kind::OpenBrace, "`{` or `;`")
        {
            return self.expected("`{` or `;`");
        }
        let (start, span) = (self.at, self.token.span);
        self.skip_braces();
        Ok(Some(Body::Unparsed(Unparsed {
            span: self.span_from(span),
            tokens: self.shared.clone(),
            start,
        })))
    }

    /// Moves from a `{` to after its `}`.
    pub(super) fn skip_braces(&mut self) {
        let (tokens, mut at, mut depth) = (self.tokens, self.at, 0);
        loop {
            match tokens[at].kind {
                Kind::OpenBrace => depth += 1,
                Kind::CloseBrace if depth > 1 => depth -= 1,
                Kind::CloseBrace | Kind::End => return self.move_to(at + 1),
                _ => {}
            }
            at += 1;
        }
    }

    pub(super) fn params(&mut self) -> Parsed<Decls> {
        if self.lacks_open_paren(self.at) {
            self.overlook("`(`");
        } else {
            self.expect(Kind::OpenParen)?;
        }
        let mut params = Vec::new();
        if self.peek(1).is(Kind::CloseParen) && self.token.text == Name::VOID {
            self.advance();
        }
        let mut goes_on = !self.eat(Kind::CloseParen);
        while goes_on {
            let start = self.at;
            let Ok(mut param) = self.param() else {
                return self.recover_params(start).map(|()| params);
            };
            goes_on = match self.list_continues(Kind::CloseParen) {
                Ok(goes_on) => goes_on,
                Err(_) => self.recover_params(start).map(|()| false)?,
            };
            if param.doc.is_none() {
                param.doc = self.doc_after();
            }
            params.push(Rc::new(param));
        }
        Ok(params)
    }

    /// `type name`, `name : type`, or only a type.
    pub(super) fn param(&mut self) -> Parsed<Decl> {
        let (mut param, start) = (self.blank(), self.at);
        self.modifiers(&mut param.modifiers)?;
        param.doc = self.doc_before(start);
        if self.token.is(Kind::Name) && self.peek(1).is(Kind::Colon) {
            param.name = self.name()?;
            self.advance();
            self.modifiers(&mut param.modifiers)?;
            let ty = self.ty()?;
            self.finish_variable(Some(ty), &mut param)?;
        } else {
            let ty = self.ty()?;
            while self.peek(1).is(Kind::Name) && self.at_keyword() {
                self.keyword(&mut param.modifiers);
            }
            if matches!(self.token.kind, Kind::Comma | Kind::CloseParen | Kind::Equal) {
                param.name.span = ty.span;
                self.finish_variable(Some(ty), &mut param)?;
            } else {
                self.variable(ty, &mut param)?;
            }
        }
        Ok(param)
    }

    pub(super) fn subscript(&mut self, decl: &mut Decl) -> Parsed<()> {
        decl.name.name = Name::SUBSCRIPT;
        self.generic_params(&mut decl.generics)?;
        let params = self.params()?;
        if !self.eat(Kind::Arrow) {
            let message = "a subscript needs the type of its element, as in `-> float`";
            return self.fail(Code::Syntax, self.span_from(decl.name.span), message);
        }
        let ty = self.ty()?;
        self.where_clauses(&mut decl.generics)?;
        decl.kind = DeclKind::Subscript(Accessed { params, ty, accessors: self.accessors()? });
        Ok(())
    }

    pub(super) fn property(&mut self, decl: &mut Decl) -> Parsed<()> {
        let ty = if self.peek(1).is(Kind::Colon) {
            decl.name = self.variable_name()?;
            self.advance();
            self.ty()?
        } else {
            let ty = self.ty()?;
            decl.name = self.variable_name()?;
            self.array_suffixes(ty)?
        };
        decl.kind =
            DeclKind::Property(Accessed { params: Vec::new(), ty, accessors: self.accessors()? });
        Ok(())
    }

    fn accessors(&mut self) -> Parsed<Vec<Accessor>> {
        let mut accessors = Vec::new();
        if !self.eat(Kind::Semicolon) {
            self.expect(Kind::OpenBrace)?;
            while !self.eat(Kind::CloseBrace) {
                accessors.push(self.accessor()?);
                self.eat(Kind::Semicolon);
            }
        }
        Ok(accessors)
    }

    fn accessor(&mut self) -> Parsed<Accessor> {
        let mut modifiers = Modifiers::default();
        self.modifiers(&mut modifiers)?;
        let kind = match self.token.word {
            Word::Get => AccessorKind::Get,
            Word::Set => AccessorKind::Set,
            Word::RefAccessor => AccessorKind::Ref,
            _ => return self.expected("`get` or `set`"),
        };
        let span = self.advance();
        let mut params = Vec::new();
        let mut goes_on = self.eat(Kind::OpenParen) && !self.eat(Kind::CloseParen);
        while goes_on {
            params.push(match self.peek(1).kind {
                Kind::Comma | Kind::CloseParen => (self.name()?, None),
                _ => match self.param()? {
                    Decl { name, kind: DeclKind::Variable(variable), .. } => (name, variable.ty),
                    other => (other.name, None),
                },
            });
            goes_on = self.list_continues(Kind::CloseParen)?;
        }
        let (allowed, rule) = match kind {
            AccessorKind::Set => (1, "`set` has at most one parameter"),
            _ => (0, "only `set` has a parameter"),
        };
        if let Some((extra, _)) = params.get(allowed) {
            self.report(Code::InvalidDeclaration, extra.span, rule);
        }
        let (param, param_type) = params.into_iter().take(allowed).next().unzip();
        let body = self.optional_body()?;
        Ok(Accessor { kind, span, modifiers, param, param_type: param_type.flatten(), body })
    }
}
