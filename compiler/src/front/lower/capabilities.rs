//! Marks the code that needs a capability. Whether a target has it is for its profile to say.

use super::Lowerer;
use super::emitter::{Emitter, flow_of};
use crate::base::Name;
use crate::front::check::{DeclId, Kind, ModuleId};
use crate::front::syntax::ast::{Attribute, AttributeKind, ExprKind};
use crate::ir::{self, Capability, Intrinsic, Op, Term};

impl Lowerer<'_, '_> {
    /// What running a function needs, or using a global variable.
    pub(super) fn capability_of(&self, decl: DeclId) -> Option<Capability> {
        let decls = self.checked.decls();
        let has_body = decls[decl].has_body();
        if decls[decl].module == ModuleId::LIBRARY {
            if !decls[decl].kind.has_signature() {
                return None;
            }
            // To make a value needs nothing, unless the constructor itself says so.
            let depth =
                if has_body && decls[decl].kind == Kind::Constructor { 1 } else { usize::MAX };
            let mut scopes = decls.ancestors(decl).take(depth);
            let marker =
                scopes.find_map(|scope| decls.attribute(scope, AttributeKind::Requires))?;
            let capability = Capability::spelled(self.checked.text(marker.text()?));
            return Some(capability.expect("the library names a capability"));
        }
        let attributes = &decls[decl].syntax.modifiers.attributes;
        attributes.iter().find_map(|attribute| match attribute.kind {
            AttributeKind::TargetIntrinsic if has_body && self.is_for_other_target(attribute) => {
                None
            }
            AttributeKind::IntrinsicOp if self.checked.decls()[decl].has_checked_body() => None,
            AttributeKind::TargetIntrinsic | AttributeKind::IntrinsicOp => {
                Some(Capability::TargetIntrinsics)
            }
            AttributeKind::SpirvInstruction => Some(Capability::InlineAssembly),
            AttributeKind::QuadDerivatives | AttributeKind::RequireFullQuads => {
                Some(Capability::QuadControl)
            }
            AttributeKind::ShaderRecord => Some(Capability::ShaderRecords),
            AttributeKind::CounterBinding => Some(Capability::CounterBindings),
            _ => None,
        })
    }

    fn is_for_other_target(&self, attribute: &Attribute) -> bool {
        match attribute.args.first().map(|target| &target.kind) {
            Some(&ExprKind::Name(target)) => !self.checked.names().is_spirv_target(target),
            _ => false,
        }
    }

    /// The name by which the user knows a declaration. For a subscript or an operator it is that
    /// of the struct, and for a helper of the library it is empty.
    fn public_name(&self, decl: DeclId) -> Name {
        let decls = self.checked.decls();
        let is_known = |&scope: &DeclId| {
            let name = self.checked.name(scope);
            matches!(decls[scope].kind, Kind::Function | Kind::Struct | Kind::Variable(_))
                && !name.starts_with("__")
                && !self.checked.names().is_operator(decls[scope].name)
        };
        decls.ancestors(decl).find(is_known).map_or(Name::EMPTY, |scope| decls[scope].name)
    }
}

impl Emitter<'_, '_, '_> {
    /// A string constant.
    pub(super) fn text(&mut self, text: Name) -> ir::Value {
        let terms = &mut self.lowerer.module.terms;
        let (text, string) = (terms.intern(Term::Text(text)), terms.intern(Term::String));
        self.emit(Op::Constant(text), &[], string)
    }

    /// Marks this place if the function or the global variable needs a capability.
    pub(super) fn require_capability_of(&mut self, decl: DeclId) {
        let Some(capability) = self.lowerer.capability_of(decl) else { return };
        let name = self.text(self.lowerer.public_name(decl));
        self.emit(Op::Intrinsic(Intrinsic::Requires(capability)), &[name], ir::Ty::VOID);
    }

    /// Makes a function that has a capability in place of a body. Unless it is an instruction of SPIR-V,
    /// its result is zero, which no program can observe: to reach the function is an error.
    pub(super) fn function_without_body(&mut self, decl: DeclId) {
        let signature = self.lowerer.checked.signature(decl);
        let receiver = signature.receiver.iter().map(|receiver| receiver.ty);
        let types = receiver.chain(signature.params.iter().map(|param| param.ty));
        for (ty, (mode, by_address)) in types.zip(self.lowerer.passing(decl)) {
            let ty = self.term(ty);
            let ty = if by_address { self.pointer(ty) } else { ty };
            let param = ir::Param { flow: flow_of(mode), ..ir::Param::new(Name::EMPTY, ty) };
            self.function.params.push(param);
        }
        self.finish_signature(decl);
        self.require_capability_of(decl);
        let result = self.term(signature.result);
        if let Some(value) = self.spirv_instruction(decl, result) {
            let returned: &[_] = if result == ir::Ty::VOID { &[] } else { &[value] };
            self.emit(Op::Return, returned, ir::Ty::VOID);
        } else if self.returns_place {
            let place = self.variable(Name::EMPTY, result);
            self.emit(Op::Return, &[place], ir::Ty::VOID);
        } else if result != ir::Ty::VOID {
            let zero = self.zero(result);
            self.emit(Op::Return, &[zero], ir::Ty::VOID);
        }
    }
}
