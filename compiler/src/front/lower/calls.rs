//! Calls. A function that throws takes two more addresses: of a flag, and of its error.

use super::emitter::Emitter;
use super::places::{Access, Place};
use super::{Code, Lowerer};
use crate::base::{BinaryOp, Name};
use crate::front::check::{
    Call, DeclId, DeclRef, Kind, LibraryItem, Mode, ModuleId, Primitive, Ty, Type,
};
use crate::front::syntax::ast::{AttributeKind, Keyword};
use crate::ir::{self, Intrinsic, Op, Symbolic, Value};

impl Lowerer<'_, '_> {
    pub(super) fn function_term(&mut self, code: Code, target: DeclRef) -> ir::Ty {
        let (function, args) = (self.function_id(code), self.arguments(target));
        self.symbolic(Symbolic::Function(function, args))
    }

    /// The user's `export` that takes the place of the library's `getDescriptorFromHandle`.
    fn exported_in_place_of(&mut self, own: DeclId) -> Option<DeclId> {
        let modules =
            self.checked.modules().handles().filter(|&module| module != ModuleId::LIBRARY);
        let all = Vec::from_iter(modules.flat_map(|module| self.checked.host().top_level(module)));
        let decls = self.checked.decls();
        all.into_iter().find(|&decl| {
            let other = &decls[decl];
            (other.name, other.kind, other.param_count()) == (decls[own].name, Kind::Function, 1)
                && other.has(Keyword::Export)
                && other.has_body()
        })
    }

    pub(super) fn callee(&mut self, mut target: DeclRef, is_default: bool) -> ir::Ty {
        if self.checked.decls()[target.decl].item == Some(LibraryItem::DescriptorFromHandle) {
            target.decl = self.exported_in_place_of(target.decl).unwrap_or(target.decl);
        }
        if let Some(derivative) = self.derivative_term(target) {
            return derivative;
        }
        if !is_default
            && self.checked.decls().requirement_of(target.decl).is_some()
            && !self.checked.decls().is_synthesized(target.decl)
        {
            return self.requirement(target);
        }
        let definition = self.checked.definition(target.decl).unwrap_or(target.decl);
        self.function_term(Code::Body(definition), target)
    }

    /// For the receiver and each parameter: its mode, and whether its address is passed. What holds
    /// an atomic or has no size cannot be copied.
    pub(super) fn passing(&mut self, function: DeclId) -> Vec<(Mode, bool)> {
        let signature = self.checked.signature(function);
        let is_exact = self.checked.decls().is_synthesized(function)
            || self.checked.decls().requirement_of(function).is_some();
        let all = signature
            .receiver
            .iter()
            .map(|receiver| (receiver.mode, receiver.ty))
            .chain(signature.params.iter().map(|param| (param.mode, param.ty)));

        all.map(|(mode, ty)| {
            let can_hold =
                matches!(self.checked.types()[ty], Type::Named(_) | Type::Array(..)) && !is_exact;
            (mode, mode != Mode::In || can_hold && self.checked.is_pinned(ty))
        })
        .collect()
    }
}

impl Emitter<'_, '_, '_> {
    pub(super) fn call(&mut self, call: &Call, ty: ir::Ty) -> Value {
        let decl = call.callee.decl;
        if self.lowerer.checked.decls()[decl].item == Some(LibraryItem::SpirvAssembly) {
            return self.assembly(call, ty);
        }
        if let Some(count) = self.element_count(call) {
            return count;
        }
        let pending = self.write_backs.len();
        let (mut args, mut precise_outputs) = (Vec::new(), Vec::new());
        for (&arg, (mode, by_address)) in call.args.iter().zip(self.lowerer.passing(decl)) {
            args.push(match mode {
                _ if !by_address => self.value(arg),
                Mode::In | Mode::ConstRef => {
                    let place = self.place(arg, Access::Read);
                    self.readable_address(&place)
                }
                Mode::Ref if self.lowerer.checked.decls()[decl].module == ModuleId::LIBRARY => {
                    let place = self.place(arg, Access::Write);
                    self.texel_address(&place).unwrap_or_else(|| self.address(place))
                }
                _ => self.address_of(arg),
            });
            if let Some(message) = self.lowerer.checked.derivatives().loss_at(arg) {
                let passed = args.last_mut().expect("the argument has been passed");
                let value = if by_address { self.load(*passed) } else { *passed };
                let (message, ty) = (self.text(message), self.type_of(arg));
                let underived = Op::Intrinsic(ir::AutodiffOp::Underived.into());
                let checked = self.emit(underived, &[value, message], ty);
                // The check lasts only as long as something uses its result.
                if by_address {
                    self.store(*passed, checked);
                } else {
                    *passed = checked;
                }
            }
            if matches!(mode, Mode::Out | Mode::InOut) && self.is_precise(arg) {
                precise_outputs.extend(args.last().copied());
            }
        }
        let failure = self.lowerer.checked.signature(decl).throws.map(|error| {
            let error = self.lowerer.checked.subst(error, call.callee.args);
            let error = self.term(error);
            [ir::Ty::BOOL, error].map(|ty| self.variable(Name::EMPTY, ty))
        });
        args.extend(failure.iter().flatten());
        let op = self.operation(call.callee, call.is_default);
        let ty = match op {
            Op::Intrinsic(
                Intrinsic::Buffer(ir::BufferOp::ByteLoad | ir::BufferOp::ByteStore)
                | Intrinsic::Cast(ir::CastOp::Reinterpret)
                | Intrinsic::Generic(ir::GenericOp::DynamicObject),
            ) => self.restore_orders(call.callee, &mut args),
            _ => ty,
        };
        let result = self.emit(op, &args, ty);
        for address in precise_outputs {
            let value = self.load(address);
            self.mark_precise(value);
        }
        self.write_back(pending);
        if let Some([flag, error]) = failure {
            let has_failed = self.load(flag);
            let (failed, _) = self.branch(has_failed);
            self.inside(failed, |this| {
                let error = this.load(error);
                this.throw(error, call.handler);
            });
        }
        result
    }

    /// The bytes of a matrix depend on its order, which an intrinsic can learn only from its types.
    /// Puts that on the last argument, and gives the type of the result with it.
    fn restore_orders(&mut self, callee: DeclRef, args: &mut [Value]) -> ir::Ty {
        let signature = self.lowerer.checked.signature(callee.decl);
        if let (Some(param), Some(value)) = (signature.params.last(), args.last_mut()) {
            let ty = self.lowerer.checked.subst_ordered(param.ty, callee.args);
            if self.lowerer.checked.types().order(ty).is_some() {
                let ty = self.term(ty);
                *value = self.emit(Op::Convert, &[*value], ty);
            }
        }
        let result = self.lowerer.checked.subst_ordered(signature.result, callee.args);
        self.term(result)
    }

    /// The library takes a `__ref` for an atomic, which a copy of a texel cannot serve.
    fn texel_address(&mut self, place: &Place) -> Option<Value> {
        let Place::Accessed { target, receiver: Some(texture), indices, ty } = place else {
            return None;
        };
        let checked = &self.lowerer.checked;
        let is_own = checked.decls()[target.decl].module == ModuleId::LIBRARY;
        if !is_own || !checked.decls().has_attribute(target.decl, AttributeKind::Texel) {
            return None;
        }
        let (args, pointer) = (vec![self.read(texture), indices[0]], self.pointer(*ty));
        Some(self.emit(Op::Intrinsic(ir::BufferOp::TexelAddress.into()), &args, pointer))
    }

    fn readable_address(&mut self, place: &Place) -> Value {
        if let Place::Address(address) = *place {
            return address;
        }
        let value = self.read(place);
        self.variable_with(Name::EMPTY, value)
    }

    pub(super) fn call_accessor(
        &mut self,
        accessor: DeclRef,
        receiver: Option<&Place>,
        mut args: Vec<Value>,
        ty: ir::Ty,
    ) -> Value {
        let pending = self.write_backs.len();
        if let Some(receiver) = receiver {
            let this = match self.lowerer.passing(accessor.decl)[0] {
                (_, false) => self.read(receiver),
                (Mode::In | Mode::ConstRef, true) => self.readable_address(receiver),
                _ => self.address(receiver.clone()),
            };
            args.insert(0, this);
        }
        let op = self.operation(accessor, false);
        let result = self.emit(op, &args, ty);
        self.write_back(pending);
        result
    }

    fn operation(&mut self, callee: DeclRef, is_default: bool) -> Op {
        match self.lowerer.checked.decls()[callee.decl].primitive {
            None => Op::GenericCall(self.lowerer.callee(callee, is_default)),
            Some(Primitive::Select) => Op::Select,
            Some(Primitive::Splat) => Op::Splat,
            Some(Primitive::Equal) => Op::Binary(BinaryOp::Equal),
            Some(Primitive::Less) => Op::Binary(BinaryOp::Less),
            Some(Primitive::Intrinsic(intrinsic)) => Op::Intrinsic(intrinsic),
            Some(Primitive::ElementCount) => unreachable!("counting elements takes no call"),
        }
    }

    /// `getCount()` of an array, which must not copy the array to count it.
    fn element_count(&mut self, call: &Call) -> Option<Value> {
        if self.lowerer.checked.decls()[call.callee.decl].primitive != Some(Primitive::ElementCount)
        {
            return None;
        }
        let array = call.args[0];
        let (_, len) = self.lowerer.checked.elements_of(self.lowerer.checked.ty(array))?;
        let place = self.place(array, Access::Read);
        if len != Ty::UNSIZED && !self.lowerer.is_specialized(len) {
            return Some(self.term_value(len, Ty::INT));
        }
        let address = self.readable_address(&place);
        let count =
            self.emit(Op::Intrinsic(ir::BufferOp::ArrayLength.into()), &[address], ir::Ty::UINT);
        Some(self.emit(Op::Convert, &[count], ir::Ty::INT))
    }
}
