//! Code and modifiers for one target. The parser keeps only what the checker needs of them.

use super::{Parsed, Parser};
use crate::base::Scalar;
use crate::base::source::Span;
use crate::front::syntax::ast::{
    Attribute, AttributeKind, Expr, ExprKind, Modifiers, StmtKind, TargetCode,
};
use crate::front::syntax::token::Kind;

/// A statement that leaves the function with a value that the target's code gives.
pub(super) fn return_target_code(code: TargetCode, span: Span) -> StmtKind {
    StmtKind::Return(Some(Expr { kind: ExprKind::TargetCode(code, None), span }))
}

impl Parser<'_> {
    /// `spirv_asm {…}`. Its type is that of the instruction whose id is `result`, which is written
    /// as `result : $$T = Op…` or as `Op… $$T result`.
    pub(super) fn spirv_assembly(&mut self) -> Parsed<ExprKind> {
        let span = self.advance();
        let start = self.at;
        self.skip_braces();
        let end = self.at;
        let ty = match (start..end).find(|&at| self.is_assembly_result(at)) {
            None => Some(Expr { kind: ExprKind::Name(self.session().names.intern("void")), span }),
            Some(result) => self.type_of_assembly_result(start, result)?,
        };
        self.move_to(end);
        Ok(ExprKind::TargetCode(TargetCode::Assembly, ty.map(Box::new)))
    }

    /// `$result` and `%result` are a variable and an id that only have the same name.
    fn is_assembly_result(&mut self, at: usize) -> bool {
        let token = self.tokens[at];
        token.is(Kind::Name)
            && &self.session().names[token.text] == "result"
            && (!matches!(self.tokens[at - 1].kind, Kind::Dollar | Kind::Percent | Kind::Amp))
    }

    /// `None` if the instruction does not name a Slang type.
    fn type_of_assembly_result(&mut self, start: usize, result: usize) -> Parsed<Option<Expr>> {
        let tokens = self.tokens;
        let starts_type =
            |&at: &usize| tokens[at].is(Kind::Dollar) && tokens[at + 1].is(Kind::Dollar);
        let marker = if tokens[result + 1].is(Kind::Colon) {
            Some(result + 2).filter(starts_type)
        } else {
            (start..result)
                .rev()
                .take_while(|&at| !tokens[at].is(Kind::Semicolon))
                .find(starts_type)
        };
        let Some(marker) = marker else { return Ok(None) };
        self.move_to(marker + 2);
        self.ty().map(Some)
    }

    /// After `__intrinsic_asm`: its text and its arguments, up to the `;`.
    pub(super) fn intrinsic_assembly(&mut self, span: Span) -> Parsed<StmtKind> {
        self.expression()?;
        Ok(return_target_code(TargetCode::Assembly, span))
    }

    /// `__specialized_for_target(target)`. The function for SPIR-V outranks the general one, and that
    /// outranks those for other targets.
    pub(super) fn specialized_for_target(&mut self, modifiers: &mut Modifiers) -> Parsed<()> {
        let marker = self.target_intrinsic()?;
        let span = marker.name.span;
        let is_ours = match marker.args[..] {
            [Expr { kind: ExprKind::Name(target), .. }] => {
                self.session().names.is_spirv_target(target)
            }
            _ => false,
        };
        let mut rank =
            Attribute::implied(&mut self.session().names, AttributeKind::OverloadRank, span);
        let value: i64 = if is_ours { 1 } else { -1 };
        rank.args.push(Expr { kind: ExprKind::Integer(value as u64, Scalar::I32), span });
        modifiers.attributes.extend([marker, rank]);
        Ok(())
    }

    /// A modifier such as `__target_intrinsic(target, …)`, as an attribute. It keeps its first
    /// argument if that is a name; the others need not be expressions.
    pub(super) fn target_intrinsic(&mut self) -> Parsed<Attribute> {
        let (name, mut args) = (self.name()?, Vec::new());
        if self.token.is(Kind::OpenParen) {
            let first = *self.peek(1);
            let Some(end) = self.group_end(self.at) else { return self.expected("`(…)`") };
            if first.is(Kind::Name) {
                args.push(Expr { kind: ExprKind::Name(first.text), span: first.span });
            }
            self.move_to(end);
        }
        Ok(Attribute::new(&self.session().names, name, args))
    }
}
