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
    /// `spirv_asm {…}`. Each piece of Slang in it becomes an operand, and leaves its number among the
    /// words. `back/spirv/vulkan/assembly` lists the forms of those.
    pub(super) fn spirv_assembly(&mut self) -> Parsed<ExprKind> {
        self.advance();
        self.expect(Kind::OpenBrace)?;
        let (mut text, mut operands) = (String::new(), Vec::new());
        while !matches!(self.token.kind, Kind::CloseBrace | Kind::End) {
            let (mut word, operand) = self.assembly_word()?;
            if let Some(operand) = operand {
                operands.push(operand);
                word += &operands.len().to_string();
            }
            if word != "|" && !text.ends_with(['|', '%', '-']) {
                text.push(' ');
            }
            text += &word;
        }
        self.expect(Kind::CloseBrace)?;
        Ok(ExprKind::Assembly(self.session().names.intern(&text), operands))
    }

    /// The start of a word, and the operand whose number ends it.
    fn assembly_word(&mut self) -> Parsed<(String, Option<Expr>)> {
        let token = *self.peek(0);
        let spelling = token.spelling(&self.session().names).to_owned();
        if token.is(Kind::String) {
            return Ok(("\"".into(), Some(self.primary()?)));
        }
        self.advance();
        Ok(match (token.kind, &*spelling) {
            (Kind::Dollar, _) if self.eat(Kind::Dollar) => ("$$".into(), Some(self.ty()?)),
            (Kind::Dollar | Kind::Amp | Kind::Bang, _) => (spelling, Some(self.suffixed()?)),
            (Kind::Name, "__imageType") if self.token.is(Kind::OpenParen) => {
                ("?".into(), Some(self.primary()?))
            }
            (Kind::Name, "__sampledImageType") if self.token.is(Kind::OpenParen) => {
                ("^".into(), Some(self.primary()?))
            }
            (Kind::Name, "builtin" | "__sampledType") if self.eat(Kind::OpenParen) => {
                let mut word = "~".to_owned();
                if spelling == "builtin" {
                    let name = self.name()?.name;
                    word = format!("builtin:{}:", &self.session().names[name]);
                    self.expect(Kind::Colon)?;
                }
                let ty = self.ty()?;
                self.expect(Kind::CloseParen)?;
                (word, Some(ty))
            }
            _ => (spelling, None),
        })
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
