//! The program as differentiation sees it: with a `Detach` wherever derivatives stop, and with an
//! opaque call wherever a custom derivative takes over.

use super::signature::{Signature, Slot};
use super::tangent::{detach, holds_all_of};
use super::{Custom, Differentiator};
use crate::base::Map;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::ir::{
    AutodiffOp, Builder, FunctionId, Inlining, List, Mode, Op, Preference, Rewritten, Ty, Value,
    rewrite,
};

impl Differentiator<'_> {
    pub(super) fn custom_derivative(&self, function: FunctionId, mode: Mode) -> Option<FunctionId> {
        let info = self.derivatives.differentiable.get(&function)?;
        if mode == Mode::Forward { info.forward } else { info.backward }
    }

    /// What differentiated code calls in place of a function. It has the same signature.
    pub(super) fn guarded(&mut self, function: FunctionId, mode: Mode) -> FunctionId {
        if let Some(&known) = self.guarded.get(&(function, mode)) {
            return known;
        }
        if self.wanted.contains_key(&function) {
            self.define(function);
        }
        // Declared first, since dispatchers can make cycles that only folding breaks.
        let declared = self.builder_like(function).finish();
        self.guarded.insert((function, mode), declared);
        let made = match self.derivatives.differentiable.get(&function) {
            _ if self.unpaired.contains(&function) => self.refuse_pointers(function),
            None => self.view(function, mode),
            Some(info) if info.pairs == List::EMPTY => {
                self.guard(function, &Signature::of(self.module, function, List::EMPTY))
            }
            Some(info) => {
                let signature = Signature::of(self.module, function, info.pairs);
                // As in slangc, a body that may be differentiated comes before a transposed rule.
                let is_custom = self.custom_derivative(function, mode).is_some()
                    || info.forward.is_some() && !info.is_derived;
                let inner = match info.substitute {
                    Some(substitute) if self.custom_derivative(function, mode).is_none() => {
                        self.guarded(substitute, mode)
                    }
                    substitute if is_custom => self.hide(function, substitute, &signature, mode),
                    _ if info.is_derived => self.view_or_shared(function, &signature, mode),
                    _ => self.without_forward_derivative(function, &signature),
                };
                self.guard(inner, &signature)
            }
        };
        let preference =
            self.derivatives.differentiable.get(&function).and_then(|info| info.preference);
        let made = match preference {
            Some(preference) if mode == Mode::Reverse => self.enclose(made, preference),
            _ => made,
        };
        self.module.functions[declared] = self.module.functions[made].take_body();
        declared
    }

    fn refuse_pointers(&mut self, function: FunctionId) -> FunctionId {
        let symbol = self.module.functions[function].symbol;
        let message = format!(
            "`{}` has a differentiable pointer, so a custom derivative that calls it cannot be \
             differentiated or transposed",
            &self.session.names[symbol.name]
        );
        self.session.report_once(Code::Unsupported, symbol.span, message);
        self.guard(function, &Signature::of(self.module, function, List::EMPTY))
    }

    /// As in Slang, forward mode gets nothing from a function with only a backward derivative.
    fn without_forward_derivative(&mut self, function: FunctionId, own: &Signature) -> FunctionId {
        let carries = |slot: &Slot| slot.pair.is_some();
        if own.params().iter().any(|slot| slot.is_input && carries(slot)) {
            let symbol = self.module.functions[function].symbol;
            let message = format!(
                "`{}` only has a backward derivative, so `fwd_diff` takes it as constant; \
                 give it a `[ForwardDerivative]`, or mark it `[Differentiable]`",
                &self.session.names[symbol.name]
            );
            self.session.report_once(Code::NoForwardDerivative, symbol.span, message);
        }
        self.guard(function, &Signature::of(self.module, function, List::EMPTY))
    }

    /// Calls `inner` between the marks that `replay` reads.
    fn enclose(&mut self, inner: FunctionId, preference: Preference) -> FunctionId {
        let mut b = self.wrapper(inner);
        let args = b.params();
        let start = match preference {
            Preference::Store => AutodiffOp::PreferStore,
            Preference::Recompute => AutodiffOp::PreferRecompute,
        };
        b.intrinsic(start, &[], Ty::VOID);
        let result = b.call(inner, &args);
        b.intrinsic(AutodiffOp::EndPreference, &[], Ty::VOID);
        b.return_value(result);
        b.finish()
    }

    /// Starts a function that stands between a call and its callee, and that errors never point to.
    fn wrapper(&mut self, inner: FunctionId) -> Builder<'_> {
        let mut b = self.builder_like(inner);
        for param in &mut b.function.params {
            param.is_constexpr = false;
        }
        b.function.symbol.span = Span::NONE;
        b
    }

    /// Calls `inner`, and stops the derivatives of the slots that have no pair.
    pub(super) fn guard(&mut self, inner: FunctionId, signature: &Signature) -> FunctionId {
        let mut b = self.wrapper(inner);
        let mut args = Vec::new();
        for (index, slot) in signature.params().iter().enumerate() {
            let param = b.param(index);
            args.push(if slot.pair.is_none() { detach(&mut b, param) } else { param });
        }
        let result = b.call(inner, &args);
        for (slot, &arg) in signature.params().iter().zip(&args) {
            if slot.is_output && slot.pair.is_none() {
                detach(&mut b, arg);
            }
        }
        let is_address = b.module.terms.pointee(b.ty(result)).is_some();
        let stops = signature.result().pair.is_none() && !is_address;
        let result = if stops { detach(&mut b, result) } else { result };
        b.return_value(result);
        b.finish()
    }

    /// Calls the function through one that flattening leaves alone.
    fn hide(
        &mut self,
        function: FunctionId,
        substitute: Option<FunctionId>,
        signature: &Signature,
        mode: Mode,
    ) -> FunctionId {
        self.check_representable(function, signature);
        let primal = self.over_values(substitute.unwrap_or(function), signature);
        let is_source = self.custom_derivative(function, mode).is_some();
        let opaque = self.opaque(Custom { function, primal, is_source });
        self.over_params(opaque, signature, function)
    }

    /// A copy of the primal that flattening leaves alone.
    pub(super) fn opaque(&mut self, custom: Custom) -> FunctionId {
        let mut opaque = self.module.functions[custom.primal].clone();
        opaque.inlining = Inlining::Never;
        let opaque = self.module.functions.push(opaque);
        self.customs.insert(opaque, custom);
        opaque
    }

    /// A tangent has the type of its primal, so only the fields of that can hold one.
    fn check_representable(&mut self, function: FunctionId, signature: &Signature) {
        for slot in &signature.slots {
            let pair = slot.pair.filter(|pair| self.module.fields(pair.ty)[0].ty == slot.ty);
            if pair.is_some_and(|pair| !holds_all_of(self.module, slot.ty, pair.differential)) {
                let symbol = self.module.functions[function].symbol;
                let message = format!(
                    "the custom derivative of `{}` passes a `Differential` with numbers that belong \
                     to no field of its type; give that type a differentiable field for each",
                    &self.session.names[symbol.name]
                );
                self.session.report_once(Code::Unsupported, symbol.span, message);
            }
        }
    }

    /// A copy of the function that calls guarded functions, and detaches `no_diff` fields.
    pub(super) fn view(&mut self, function: FunctionId, mode: Mode) -> FunctionId {
        let mut copy = self.module.functions[function].clone();
        copy.inlining = Inlining::Always;
        let mut callees = Map::default();
        for (callee, _) in copy.calls() {
            callees.insert(callee, self.guarded(callee, mode));
        }
        let copy = self.module.functions.push(copy);
        rewrite(self.module, copy, |b, value| {
            let inst = b.inst(value).clone();
            let is_detached = match inst.op {
                Op::Field(index) => {
                    b.module.fields(b.ty(inst.args[0]))[index as usize].derivative.is_none()
                }
                Op::Load => is_in_no_diff_field(b, inst.args[0]),
                Op::Call(callee) => {
                    b.function.insts[value].op = Op::Call(callees[&callee]);
                    for &arg in &inst.args {
                        if is_in_no_diff_field(b, arg) {
                            detach(b, arg);
                        }
                    }
                    false
                }
                _ => false,
            };
            if !is_detached {
                return Rewritten::Keep;
            }
            let read = b.emit(inst.op, &inst.args, inst.ty);
            Rewritten::Replace(detach(b, read))
        });
        copy
    }
}

fn is_in_no_diff_field(b: &Builder, mut address: Value) -> bool {
    loop {
        let inst = b.inst(address);
        match inst.op {
            Op::FieldAddress(index)
                if b.module.fields(b.pointee(inst.args[0]))[index as usize]
                    .derivative
                    .is_none() =>
            {
                return true;
            }
            Op::FieldAddress(_) | Op::ElementAddress => address = inst.args[0],
            _ => return false,
        }
    }
}
