//! `spirv_asm` blocks. Only their Slang operands are checked here, and their instructions when they are
//! assembled.

use super::{calls, places, written};
use crate::base::Name;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::{ExprId, ExprKind, LibraryItem, Ty, names};
use crate::front::syntax::ast;

/// A call of the library's marker, with the text and then the operands. A type is passed as its zero.
pub(super) fn block(
    cx: &mut BodyContext,
    text: Name,
    operands: &[ast::Expr],
    span: Span,
) -> ExprId {
    let string = names::library_type(cx.db, LibraryItem::String, &[]);
    let mut args = vec![cx.push(ExprKind::Text(text), string, span)];
    let (text, mut result) = (cx.db.text(text).to_owned(), Ty::VOID);
    let words = Vec::from_iter(text.split_whitespace());
    for (at, word) in words.iter().enumerate() {
        let is_type =
            word.starts_with("$$") || word.starts_with('~') || word.starts_with("builtin:");
        if !is_type && !word.starts_with(['$', '&', '!', '"', '?', '^']) {
            continue;
        }
        let Some(operand) = operands.get(args.len() - 1) else { break };
        let value = if is_type {
            let ty = written::written_type(cx, operand);
            if words.get(at + 1) == Some(&"result") || words[..at].ends_with(&["result", ":"]) {
                result = ty;
            }
            cx.push(ExprKind::Zero, ty, operand.span)
        } else {
            cx.value(operand)
        };
        if word.starts_with('&') {
            places::assume_written(cx.db, &[value]);
        }
        args.push(value);
    }
    let call = calls::call_library(cx, LibraryItem::SpirvAssembly, &[result], &args[..1], span);
    if let ExprKind::Call(call) = &mut cx.db.exprs[call].kind {
        call.args = args.into();
    }
    call
}
