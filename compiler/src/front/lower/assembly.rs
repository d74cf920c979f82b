//! `spirv_asm` and `[[vk::spirv_instruction]]`. The writer of SPIR-V assembles their text.

use super::emitter::Emitter;
use crate::base::Name;
use crate::front::check::{Call, DeclId, ExprKind};
use crate::front::syntax::ast::{self, AttributeKind};
use crate::ir::{self, Capability, Intrinsic, Op, Value, VulkanOp};

impl Emitter<'_, '_, '_> {
    /// The call has the text, and then the operands.
    pub(super) fn assembly(&mut self, call: &Call, ty: ir::Ty) -> Value {
        // The library's functions say what they need themselves.
        if !self.lowerer.checked.session().sources.is_library(self.lowerer.span) {
            let name = self.text(Name::EMPTY);
            self.emit(
                Op::Intrinsic(Intrinsic::Requires(Capability::InlineAssembly)),
                &[name],
                ir::Ty::VOID,
            );
        }
        let ExprKind::Text(text) = self.lowerer.checked.expr(call.args[0]).kind else {
            unreachable!("the checker passes the text first")
        };
        let words = self.lowerer.checked.text(text).split_whitespace();
        let addressed: Vec<usize> =
            words.filter_map(|word| word.strip_prefix('&')?.parse().ok()).collect();
        let (pending, mut args) = (self.write_backs.len(), Vec::new());
        for (number, &operand) in call.args.iter().enumerate() {
            args.push(if addressed.contains(&number) {
                self.address_of(operand)
            } else {
                self.value(operand)
            });
        }
        let result = self.emit(Op::Intrinsic(VulkanOp::Assembly.into()), &args, ty);
        self.write_back(pending);
        result
    }

    /// The body of a function that is marked `[[vk::spirv_instruction(opcode, set)]]`: that
    /// instruction, with the parameters as its operands. `None` for any other function.
    pub(super) fn spirv_instruction(&mut self, decl: DeclId, result: ir::Ty) -> Option<Value> {
        let attribute =
            self.lowerer.checked.decls().attribute(decl, AttributeKind::SpirvInstruction)?.clone();
        let opcode = self.lowerer.checked.host().unsigned_argument(&attribute, 0)?;
        let mut args = Vec::new();
        for (index, param) in self.function.params.clone().into_iter().enumerate() {
            args.push(self.emit(Op::Param(index as u32), &[], param.ty));
        }
        let operands = String::from_iter((1..=args.len()).map(|number| format!(" ${number}")));
        let mut head = "%unused : __void =".to_owned();
        if result != ir::Ty::VOID {
            args.push(self.zero(result));
            head = format!("result : $${} =", args.len());
        }
        let text = match attribute.args.get(1).map(|set| &set.kind) {
            Some(&ast::ExprKind::String(set)) => {
                args.push(self.text(set));
                format!(
                    "%set = OpExtInstImport \"{} ; {head} OpExtInst %set {opcode}{operands}",
                    args.len()
                )
            }
            _ if result == ir::Ty::VOID => format!("{opcode}{operands}"),
            _ => format!("{head} {opcode}{operands}"),
        };
        let text = self.lowerer.checked.intern(&text);
        args.insert(0, self.text(text));
        Some(self.emit(Op::Intrinsic(VulkanOp::Assembly.into()), &args, result))
    }
}
