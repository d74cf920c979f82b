//! One derivative for a large function that differentiated code calls from several places.
//!
//! Flattening would copy it at each call. Instead it is hidden as if it had a custom derivative, and
//! that derivative is made once. In reverse mode this runs the function again, so it must not touch
//! memory that shaders can write.

use super::replay::Accesses;
use super::signature::Signature;
use super::{Custom, Differentiator};
use crate::base::limits;
use crate::base::{Handle, Name};
use crate::ir::{
    Builder, FunctionId, Inlining, Intrinsic, Mode, Module, Op, Preference, StaticOp, Term, Ty,
    Value,
};

/// A function is flattened into its callers while the further copies have at most so many operations.
const MOST_REPEATED: usize = 150;
/// A smaller function costs less than passing its inputs and their derivatives does.
const LEAST_SIZE: usize = 32;

impl Differentiator<'_> {
    /// What differentiated code calls for a function whose derivative comes from its body.
    pub(super) fn view_or_shared(
        &mut self,
        function: FunctionId,
        signature: &Signature,
        mode: Mode,
    ) -> FunctionId {
        let view = self.view(function, mode);
        let further_calls =
            self.callers.get(function.index()).map_or(0, |&calls| calls.saturating_sub(1) as usize);
        if further_calls == 0 {
            return view;
        }
        let size = self.flattened_size(view);
        if size < LEAST_SIZE
            || size.saturating_mul(further_calls) <= MOST_REPEATED
            || !self.can_share(function, signature)
        {
            return view;
        }
        let guarded = self.guard(view, signature);
        let over_values = self.over_values(guarded, signature);
        let Some(derivative) = self.try_transform(over_values, mode) else { return view };

        let mut callees = self.module.call_order(&[view]).callees_first.into_iter();
        let is_source =
            callees.any(|id| self.customs.get(&id).is_some_and(|custom| custom.is_source));
        let primal = self.over_values(function, signature);
        let opaque = self.opaque(Custom { function, primal, is_source });
        let adapter = self.out_of_line(derivative, mode);
        self.adapters.insert((opaque, mode), adapter);
        self.over_params(opaque, signature, function)
    }

    /// About how many operations a view has once it is flattened.
    fn flattened_size(&mut self, id: FunctionId) -> usize {
        if let Some(&known) = self.sizes.get(&id) {
            return known;
        }
        // This stands for a function that is hidden, and for one in a cycle.
        self.sizes.insert(id, 1);
        let function = &self.module.functions[id];
        if function.inlining == Inlining::Never {
            return 1;
        }
        let is_counted = |op: &Op| {
            matches!(
                op,
                Op::Unary(_)
                    | Op::Binary(_)
                    | Op::Select
                    | Op::ElementAddress
                    | Op::If(..)
                    | Op::Loop(..)
            ) || matches!(op, Op::Intrinsic(intrinsic) if !matches!(intrinsic, Intrinsic::Autodiff(_)))
        };
        let mut size = function.insts.values().filter(|inst| is_counted(&inst.op)).count();
        for (callee, _) in function.calls() {
            size = size.saturating_add(self.flattened_size(callee));
        }
        self.sizes.insert(id, size);
        size
    }

    fn can_share(&mut self, function: FunctionId, signature: &Signature) -> bool {
        let (inputs, outputs) = self.tuples_of(signature);
        let (module, differentiable) = (&*self.module, &self.derivatives.differentiable);
        let is_costly = |term| match term {
            Term::Array(element, _) if module.holds_resource(element) => {
                module.carries_derivative(element)
            }
            Term::Array(element, len) => {
                len > limits::COPIED_ARRAY_LENGTH && module.carries_derivative(element)
            }
            Term::Pointer(..) => true,
            _ => false,
        };
        let suits = |ty| !module.contains(ty, &is_costly) && !module.holds_own_arithmetic(ty);
        // The hidden function runs as it is written, and knows neither substitutes nor tapes.
        let runs_as_written = |id: &FunctionId| {
            differentiable.get(id).is_none_or(|info| {
                info.substitute.is_none() && info.preference != Some(Preference::Store)
            })
        };
        module.functions[function].inlining == Inlining::Automatic
            && suits(inputs)
            && suits(outputs)
            && !module.holds_resource(outputs)
            && Accesses::new(module).is_repeatable(function)
            && module.call_order(&[function]).callees_first.iter().all(runs_as_written)
    }

    /// `None` if the derivative needs what only the callers know, such as the bound of a loop.
    fn try_transform(&mut self, function: FunctionId, mode: Mode) -> Option<FunctionId> {
        self.define_reachable(function);
        let (reports, wanted) = (self.session.reports.len(), self.wanted.len());
        let made = (self.guarded.clone(), self.adapters.clone());
        let derivative = self.transform(function, mode);
        let has_gap = self.module.functions[derivative]
            .uses(|intrinsic| intrinsic == StaticOp::Unavailable.into());
        if !has_gap && self.session.reports.len() == reports {
            return Some(derivative);
        }
        // What was made on the way is forgotten along with its reports, so that a real mistake is
        // found again. A derivative that got its body is not made again, so then the reports stay.
        if self.wanted.len() == wanted {
            self.session.reports.truncate(reports);
            (self.guarded, self.adapters) = made;
        }
        None
    }

    /// Calls a derivative through a function that need not be inlined. Tangents have the types of
    /// their primals, so those of the inputs go without the resources among them.
    fn out_of_line(&mut self, derivative: FunctionId, mode: Mode) -> FunctionId {
        let declared = &self.module.functions[derivative];
        let (name, inputs, result) = (declared.symbol.name, declared.params[0].ty, declared.result);
        let seeds = declared.params[1].ty;
        let mut parts = Vec::new();
        find_carriers(self.module, inputs, &mut Vec::new(), &mut parts);
        let packed = self.tuple(&Vec::from_iter(parts.iter().map(|part| part.ty)));

        let mut b = match mode {
            Mode::Forward => self.builder(name, &[inputs, packed], result),
            Mode::Reverse => self.builder(name, &[inputs, seeds], packed),
        };
        b.function.inlining = Inlining::Automatic;
        call_converting(&mut b, derivative, &parts);
        let inner = b.finish();
        let mut b = self.builder(name, &[inputs, seeds], result);
        call_converting(&mut b, inner, &parts);
        b.finish()
    }
}

/// A part of the inputs that has a derivative and no resource.
struct Carrier {
    fields: Vec<u32>,
    ty: Ty,
}

fn find_carriers(module: &Module, ty: Ty, path: &mut Vec<u32>, found: &mut Vec<Carrier>) {
    for (field, index) in module.fields(ty).iter().zip(0..) {
        if field.derivative.is_none() || !module.carries_derivative(field.ty) {
            continue;
        }
        path.push(index);
        if module.holds_resource(field.ty) {
            find_carriers(module, field.ty, path, found);
        } else {
            found.push(Carrier { fields: path.clone(), ty: field.ty });
        }
        path.pop();
    }
}

/// Makes the body of a function that differs from `callee` only in whether the derivatives of the
/// inputs are packed.
fn call_converting(b: &mut Builder, callee: FunctionId, parts: &[Carrier]) {
    let inputs = b.param(0);
    let whole = b.ty(inputs);
    let convert = |b: &mut Builder, value: Value, ty: Ty| {
        if b.ty(value) == ty {
            return value;
        }
        if ty != whole {
            let values =
                Vec::from_iter(parts.iter().map(|part| {
                    part.fields.iter().fold(value, |value, &field| b.field(value, field))
                }));
            return b.construct(ty, &values);
        }
        let variable = b.variable(Name::EMPTY, whole);
        for (part, index) in parts.iter().zip(0..) {
            let address = part
                .fields
                .iter()
                .fold(variable, |address, &field| b.field_address(address, field));
            let value = b.field(value, index);
            b.store(address, value);
        }
        b.load(variable)
    };
    let (seeds, ty) = (b.param(1), b.module.functions[callee].params[1].ty);
    let seeds = convert(b, seeds, ty);
    let (result, ty) = (b.call(callee, &[inputs, seeds]), b.function.result);
    let result = convert(b, result, ty);
    b.return_value(result);
}
