//! Statements.

use std::rc::Rc;

use super::assembly::return_target_code;
use super::lookahead::Meaning;
use super::modifier::type_keyword;
use super::{Failed, Parsed, Parser};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, Scalar};
use crate::front::syntax::ast::*;
use crate::front::syntax::token::{Kind, Word};

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Stmt {
        let (start, span) = (self.at, self.token.span);
        let mut attributes = Vec::new();
        self.item_start = start;
        let kind = match self.nested(|parser| parser.statement_kind(&mut attributes)) {
            Ok(kind) => kind,
            Err(_) => {
                attributes.clear();
                let salvaged = self.nested(|parser| Ok(parser.recover_statement(start)));
                salvaged.unwrap_or(StmtKind::Error)
            }
        };
        Stmt { kind, span: self.span_from(span), attributes }
    }

    /// The body of a loop or a branch, which is a scope even without braces.
    fn branch(&mut self) -> Box<Stmt> {
        let mark = self.declared.enter();
        let body = Box::new(self.statement());
        self.declared.leave(mark);
        body
    }

    /// `{ statements }`
    fn block(&mut self) -> Parsed<Vec<Stmt>> {
        self.expect(Kind::OpenBrace)?;
        let (mark, mut statements) = (self.declared.enter(), Vec::new());
        while !matches!(self.token.kind, Kind::CloseBrace | Kind::End) {
            self.statement_into(&mut statements);
        }
        self.declared.leave(mark);
        self.expect(Kind::CloseBrace)?;
        Ok(statements)
    }

    /// A broken declaration still declares its name, so that it hides any outer one.
    fn statement_into(&mut self, statements: &mut Vec<Stmt>) {
        let statement = self.statement();
        if !self.broken_locals.is_empty() {
            let decls = std::mem::take(&mut self.broken_locals);
            statements.push(Stmt::new(StmtKind::Decls(decls), statement.span));
        }
        statements.push(statement);
    }

    fn statement_kind(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<StmtKind> {
        while self.token.is(Kind::OpenBracket) {
            self.attributes(attributes)?;
        }
        match self.token.kind {
            Kind::OpenBrace => return self.bracketed(Self::block).map(StmtKind::Block),
            Kind::Semicolon => return self.expect_semicolon().map(|()| StmtKind::Empty),
            Kind::Dollar if self.peek(1).is_word(Word::For) => {
                return self.compile_time_for(attributes);
            }
            Kind::CloseBrace => return self.expected("a statement"),
            _ => {}
        }
        let (token, next) = (self.token, self.peek(1));
        let is_keyword = token.word.starts_statement()
            || matches!(
                token.word,
                Word::Discard
                    | Word::Defer
                    | Word::Throw
                    | Word::TargetSwitch
                    | Word::IntrinsicAssembly
            ) && !matches!(next.kind, Kind::Equal | Kind::Dot);
        if !is_keyword {
            if token.is(Kind::Name) && next.is(Kind::Colon) {
                self.move_to(self.at + 2);
                let label = Ident { name: token.text, span: token.span };
                return Ok(match token.word {
                    Word::Default => StmtKind::Case(None),
                    _ => StmtKind::Labelled(label, Box::new(self.statement())),
                });
            }
            return self.simple_statement(attributes);
        }
        self.advance();
        let kind = match token.word {
            Word::If => return self.conditional(),
            Word::For => return self.for_loop(),
            Word::While => {
                let condition = Some(self.condition()?);
                return Ok(StmtKind::For {
                    init: None,
                    condition,
                    step: None,
                    body: self.branch(),
                });
            }
            Word::Do => return self.do_statement(),
            Word::Switch => return Ok(StmtKind::Switch(self.condition()?, self.block()?)),
            Word::TargetSwitch => return self.target_switch(token.span),
            Word::IntrinsicAssembly => self.intrinsic_assembly(token.span)?,
            Word::Case => {
                let value = self.expression()?;
                return self.expect(Kind::Colon).map(|()| StmtKind::Case(Some(value)));
            }
            Word::Defer => return Ok(StmtKind::Defer(self.branch())),
            Word::Break
                if self.token.is(Kind::Name)
                    && self.peek(1).is(Kind::Semicolon)
                    && !self.token.word.is_reserved() =>
            {
                StmtKind::Break(Some(self.name()?))
            }
            Word::Break => StmtKind::Break(None),
            Word::Continue => StmtKind::Continue,
            Word::Discard => StmtKind::Discard,
            Word::Return if matches!(self.token.kind, Kind::Semicolon | Kind::CloseBrace) => {
                StmtKind::Return(None)
            }
            Word::Return => StmtKind::Return(Some(self.expression()?)),
            Word::Throw => StmtKind::Throw(self.expression()?),
            _ => return self.fail(Code::Syntax, token.span, "this `else` follows no `if`"),
        };
        self.expect_semicolon().map(|()| kind)
    }

    /// A declaration or an expression, with its `;`.
    fn simple_statement(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<StmtKind> {
        let is_declaration = match self.token.word {
            Word::Other => self.is_typed_name(self.at),
            Word::Expand | Word::Each | Word::Try | Word::New | Word::SpirvAssembly => false,
            _ if type_keyword(&self.token).is_some() => self.is_typed_name(self.at + 1),
            Word::Extension | Word::Module | Word::Init | Word::Enum
                if !self.peek(1).is(Kind::Name) =>
            {
                false
            }
            _ => self.at_declaration_word() || self.at_keyword() || self.is_typed_name(self.at),
        };
        // Few declarations have a `.` so early, and the others need no second look.
        let has_dot = matches!(self.peek(1).kind, Kind::Dot);
        if !is_declaration || has_dot && self.is_dangling_access() {
            let (first, quiet_until) = (self.token, self.quiet_until);
            let expr = self.expression();
            let is_broken = expr.is_err() || !self.token.is(Kind::Semicolon);
            if is_broken
                && first.is(Kind::Name)
                && (matches!(first.word, Word::Let | Word::Var) || self.is_type(first.text))
            {
                self.lose_name();
            }
            // In `int ; = 0` the name is lost too.
            if first.is(Kind::Equal) {
                self.lose_name();
            }
            let expr = expr?;
            let has_mistake = self.quiet_until > quiet_until;
            if !has_mistake && self.eat(Kind::Semicolon) {
                return Ok(StmtKind::Expr(expr));
            }
            // It may be a misspelled statement, as in `whiel (x)`, and so may have done anything.
            self.expect_semicolon()?;
            self.distrust_item();
            let span = expr.span;
            let parts = [StmtKind::Expr(expr), StmtKind::Error];
            return Ok(StmtKind::Block(parts.map(|kind| Stmt::new(kind, span)).into()));
        }
        // It may be a misspelled `return x;`.
        let is_doubtful = self.token.is_word(Word::Other)
            && self.peek(2).is(Kind::Semicolon)
            && self.is_declared_here(self.peek(1).text)
            && !self.is_type(self.token.text);
        if is_doubtful {
            let found = self.token.describe(&self.scope.session().names);
            return self.fail(
                Code::Syntax,
                self.token.span,
                format!("expected a type or a keyword, found {found}"),
            );
        }
        let mut decls = Vec::new();
        match self.declaration(std::mem::take(attributes), &mut decls) {
            Ok(()) => Ok(StmtKind::Decls(decls)),
            Err(failed) => {
                self.broken_locals = decls;
                Err(failed)
            }
        }
    }

    /// `(expression)`
    fn condition(&mut self) -> Parsed<Expr> {
        self.expect(Kind::OpenParen)?;
        let condition = self.expression()?;
        self.expect(Kind::CloseParen).map(|()| condition)
    }

    fn conditional(&mut self) -> Parsed<StmtKind> {
        let mut binding = None;
        self.expect(Kind::OpenParen)?;
        if self.peek(1).is(Kind::Name) && self.eat_word(Word::Let) {
            binding = Some(self.name()?);
            self.expect(Kind::Equal)?;
        }
        let value = self.expression()?;
        self.expect(Kind::CloseParen)?;
        if self.token.is(Kind::Semicolon) {
            self.report(
                Code::EmptyStatement,
                self.token.span,
                "this `;` is the whole body of the `if`",
            );
        }
        let mark = self.declared.enter();
        if let Some(binding) = binding {
            self.declared.insert(binding.name, Meaning::VALUE);
        }
        let then = self.branch();
        self.declared.leave(mark);
        let otherwise = if self.eat_word(Word::Else) { Some(self.branch()) } else { None };
        Ok(match binding {
            Some(binding) => StmtKind::IfLet(binding, value, then, otherwise),
            None => StmtKind::If(value, then, otherwise),
        })
    }

    fn for_loop(&mut self) -> Parsed<StmtKind> {
        if self.token.is(Kind::Name) && self.is_typed_name(self.at) {
            self.overlook("`(`");
        } else {
            self.expect(Kind::OpenParen)?;
        }
        let (mark, start) = (self.declared.enter(), self.token.span);
        let mut init = None;
        if !self.eat(Kind::Semicolon) {
            let kind = self.simple_statement(&mut Vec::new());
            self.broken_locals.clear();
            init = Some(Box::new(Stmt::new(kind?, self.span_from(start))));
        }
        let Ok((condition, step)) = self.condition_and_step() else {
            self.broken_loop_start = init;
            return Err(Failed);
        };
        let body = self.branch();
        self.declared.leave(mark);
        Ok(StmtKind::For { init, condition, step, body })
    }

    /// The rest of a `for`'s header.
    fn condition_and_step(&mut self) -> Parsed<(Option<Expr>, Option<Expr>)> {
        let condition =
            if self.token.is(Kind::Semicolon) { None } else { Some(self.expression()?) };
        self.expect(Kind::Semicolon)?;
        let step = if self.token.is(Kind::CloseParen) { None } else { Some(self.expression()?) };
        self.expect(Kind::CloseParen)?;
        Ok((condition, step))
    }

    fn do_statement(&mut self) -> Parsed<StmtKind> {
        let body = self.branch();
        if self.eat_word(Word::While) {
            let condition = self.condition()?;
            return self.expect_semicolon().map(|()| StmtKind::DoWhile(body, condition));
        }
        if !self.token.is_word(Word::Catch) {
            return self.expected("`while` or `catch`");
        }
        let mut handlers = Vec::new();
        while self.eat_word(Word::Catch) {
            let (mark, mut error) = (self.declared.enter(), None);
            if self.eat(Kind::OpenParen) {
                let param = self.param()?;
                self.expect(Kind::CloseParen)?;
                self.declared.insert(param.name.name, Meaning::VALUE);
                if let DeclKind::Variable(Variable { ty: Some(ty), .. }) = param.kind {
                    error = Some((param.name, ty));
                }
            }
            handlers.push(Handler { error, body: *self.branch() });
            self.declared.leave(mark);
        }
        Ok(StmtKind::Catch(body, handlers))
    }

    /// `$for (i in Range(from, to))`, as a loop that must be unrolled.
    fn compile_time_for(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<StmtKind> {
        let span = self.advance().to(self.advance());
        self.expect(Kind::OpenParen)?;
        let name = self.name()?;
        let is_range = self.peek(1).text == Name::RANGE;
        if !self.token.is_word(Word::In) || !is_range || !self.peek(2).is(Kind::OpenParen) {
            return self.expected("`in Range(…)`");
        }
        self.move_to(self.at + 2);
        let mut bounds = self.arguments(Kind::CloseParen)?;
        self.expect(Kind::CloseParen)?;
        let (Some(end), start, true) = (bounds.pop(), bounds.pop(), bounds.is_empty()) else {
            return self.fail(
                Code::Syntax,
                self.span_from(span),
                "`Range` takes one or two bounds",
            );
        };

        let expr = |kind| Expr { kind, span };
        let counter = || Box::new(expr(ExprKind::Name(name.name)));
        let names = &mut self.session().names;
        let ty = Some(expr(ExprKind::Name(names.intern("int"))));
        attributes.push(Attribute::implied(names, AttributeKind::ForceUnroll, span));
        let init = Some(start.unwrap_or(expr(ExprKind::Integer(0, Scalar::I32))));
        let kind = DeclKind::Variable(Variable { ty, init, bit_width: None });
        let decl = Rc::new(Decl { name, kind, ..self.blank() });
        Ok(StmtKind::For {
            init: Some(Box::new(Stmt::new(StmtKind::Decls(vec![decl]), span))),
            condition: Some(expr(ExprKind::Binary(BinaryOp::Less, counter(), Box::new(end)))),
            step: Some(expr(ExprKind::Step {
                op: BinaryOp::Add,
                prefix: true,
                operand: counter(),
            })),
            body: self.branch(),
        })
    }

    /// Keeps the case for SPIR-V, or else the default, as a switch that `break` can leave.
    fn target_switch(&mut self, span: Span) -> Parsed<StmtKind> {
        self.expect(Kind::OpenBrace)?;
        let (mut spirv, mut default) = (None, None);
        while !matches!(self.token.kind, Kind::CloseBrace | Kind::End) {
            let name = self.peek(1).text;
            match self.token.word {
                Word::Case if self.scope.session().names.is_spirv_target(name) => {
                    spirv = spirv.or(Some(self.at));
                }
                Word::Default if self.peek(1).is(Kind::Colon) => default = Some(self.at),
                _ if self.token.is(Kind::OpenBrace) => {
                    self.skip_braces();
                    continue;
                }
                _ => {}
            }
            self.advance();
        }
        let end = self.at;
        let Some(start) = spirv.or(default) else {
            self.expect(Kind::CloseBrace)?;
            return Ok(return_target_code(TargetCode::MissingCase, span));
        };
        self.move_to(start);
        let label_len = |parser: &Self| match parser.token.word {
            Word::Case => 3,
            Word::Default if parser.peek(1).is(Kind::Colon) => 2,
            _ => 0,
        };
        while label_len(self) > 0 {
            self.move_to(self.at + label_len(self));
        }
        let mut statements = vec![Stmt::new(StmtKind::Case(None), span)];
        while self.at < end && label_len(self) == 0 {
            self.statement_into(&mut statements);
        }
        self.move_to(self.at.max(end + 1));
        Ok(StmtKind::Switch(Expr { kind: ExprKind::Integer(0, Scalar::I32), span }, statements))
    }
}
