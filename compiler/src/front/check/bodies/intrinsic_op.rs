//! Bodies for functions that are declared as `__intrinsic_op(name)`, where `name` is an instruction of
//! slangc's IR. Those that are an operator or a conversion of the language mean that here too.

use super::{BodyContext, exprs, synthesized};
use crate::base::source::Span;
use crate::base::{BinaryOp, UnaryOp};
use crate::front::check::{Body, Database, DeclId, ExprId, Ty};
use crate::front::syntax::ast::{AttributeKind, ExprKind};

#[derive(Clone, Copy)]
enum Instruction {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Select,
    /// It makes a value of the result's type from the arguments.
    Construct,
}

fn instruction_named(name: &str) -> Option<Instruction> {
    use BinaryOp::*;
    use Instruction::{Binary, Construct, Select, Unary};
    Some(match name {
        "neg" => Unary(UnaryOp::Negate),
        "not" => Unary(UnaryOp::Not),
        "bitnot" => Unary(UnaryOp::BitNot),
        "add" => Binary(Add),
        "sub" => Binary(Subtract),
        "mul" => Binary(Multiply),
        "div" => Binary(Divide),
        "irem" | "frem" => Binary(Remainder),
        "shl" => Binary(ShiftLeft),
        "shr" => Binary(ShiftRight),
        "and" => Binary(BitAnd),
        "or" => Binary(BitOr),
        "xor" => Binary(BitXor),
        "logicalAnd" => Binary(And),
        "logicalOr" => Binary(Or),
        "cmpEQ" => Binary(Equal),
        "cmpNE" => Binary(NotEqual),
        "cmpLT" => Binary(Less),
        "cmpLE" => Binary(LessEqual),
        "cmpGT" => Binary(Greater),
        "cmpGE" => Binary(GreaterEqual),
        "select" => Select,
        "intCast" | "floatCast" | "castIntToFloat" | "castFloatToInt" | "makeVector"
        | "makeMatrix" | "makeArray" | "makeStruct" => Construct,
        _ => return None,
    })
}

/// `None` if the function names no instruction that we have, or its types do not suit the one that it
/// names. To reach such a function is an error.
pub(super) fn instruction_body(db: &mut Database, function: DeclId) -> Option<Body> {
    let attribute = db.decls.attribute(function, AttributeKind::IntrinsicOp)?;
    let ExprKind::Name(name) = attribute.args.first()?.kind else { return None };
    let instruction = instruction_named(db.text(name))?;
    let (result, span) = (db.signature(function).result, db.decls[function].span);
    let mut is_applied = false;
    let (body, errors) = db.attempt(|db| {
        synthesized::synthesized_body(db, function, |cx, receiver, args| {
            let operands: Vec<ExprId> = receiver.into_iter().chain(args.iter().copied()).collect();
            let value = apply(cx, instruction, &operands, result, span);
            is_applied = value.is_some();
            value.unwrap_or_else(|| cx.error_value(span))
        })
    });
    if is_applied && errors.is_empty() { Some(body) } else { None }
}

/// Only the built-in operators count, since the function may itself be declared as an operator.
fn apply(
    cx: &mut BodyContext,
    instruction: Instruction,
    operands: &[ExprId],
    result: Ty,
    span: Span,
) -> Option<ExprId> {
    match (instruction, operands) {
        (Instruction::Unary(op), &[operand]) => exprs::builtin_unary(cx, Some(op), operand, span),
        (Instruction::Binary(op), &[left, right]) => {
            exprs::builtin_binary(cx, op, left, right, span)
        }
        (Instruction::Select, &[condition, then, otherwise]) => {
            Some(exprs::conditional(cx, condition, then, otherwise, span))
        }
        (Instruction::Construct, _) => Some(exprs::construct(cx, result, operands, span)),
        _ => None,
    }
}
