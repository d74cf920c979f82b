//! Conversions between Slang's signatures and structs of inputs and outputs.

use super::Differentiator;
use super::arithmetic::{tangent_variable, zero_tangent};
use super::signature::{Backward, Pair, Signature, Slot};
use super::tangent::{detach, from_differential, to_differential};
use crate::base::Name;
use crate::ir::{Builder, Function, FunctionId, Mode, Ty, Value, WantedDerivative};

fn make_pair(b: &mut Builder, pair: Pair, primal: Value, tangent: Value) -> Value {
    if is_pack(b, pair.ty, b.ty(primal)) {
        let parts = b.parts(primal).into_iter().zip(b.parts(tangent)).zip(0..);
        let pairs = parts.map(|((primal, tangent), at)| {
            let ty = b.module.part_type(pair.ty, at);
            make_pair(b, Pair::of(b.module, ty).expect("a pack holds pairs"), primal, tangent)
        });
        let pairs: Vec<Value> = pairs.collect();
        return b.construct(pair.ty, &pairs);
    }
    let differential = to_differential(b, primal, tangent, pair.differential);
    b.construct(pair.ty, &[primal, differential])
}

/// What a forward derivative has for a slot.
fn join(b: &mut Builder, slot: Slot, primal: Value, tangent: Value) -> Value {
    slot.pair.map_or(primal, |pair| make_pair(b, pair, primal, tangent))
}

/// The inverse of [`join`].
fn split(b: &mut Builder, slot: Slot, value: Value) -> (Value, Value) {
    if slot.pair.is_none() {
        return (value, zero_tangent(b, slot.ty));
    }
    split_pair(b, value, slot.ty)
}

fn split_pair(b: &mut Builder, pair: Value, ty: Ty) -> (Value, Value) {
    if is_pack(b, b.ty(pair), ty) {
        let halves = b.parts(pair).into_iter().zip(0..).map(|(pair, at)| {
            let ty = b.module.part_type(ty, at);
            split_pair(b, pair, ty)
        });
        let (primals, tangents): (Vec<_>, Vec<_>) = halves.unzip();
        return (b.construct(ty, &primals), b.construct(ty, &tangents));
    }
    let (primal, differential) = (b.field(pair, 0), b.field(pair, 1));
    (primal, from_differential(b, differential, ty))
}

/// A variadic parameter has a pack of pairs, and not a pair of packs.
fn is_pack(b: &Builder, pair: Ty, primal: Ty) -> bool {
    b.module.fields(pair)[0].ty != primal
}

/// Calls a function with values. Gives what it leaves in each address and then its result, with a
/// `uint` in the place of what is no output.
fn call_with_values(
    b: &mut Builder,
    signature: &Signature,
    callee: FunctionId,
    values: &[Value],
) -> Vec<Value> {
    let slots = signature.params().iter().zip(values);
    let mut args: Vec<Value> =
        slots.map(|(slot, &value)| if slot.is_address { b.spill(value) } else { value }).collect();
    args.push(b.call(callee, &args));
    let outputs = signature.slots.iter().zip(args).map(|(slot, arg)| {
        if !slot.is_output {
            b.uint(0)
        } else if slot.is_address {
            b.load(arg)
        } else {
            arg
        }
    });
    outputs.collect()
}

/// The values of the function's own parameters.
fn read_params(b: &mut Builder, signature: &Signature) -> Vec<Value> {
    let slots = signature.params().iter().enumerate();
    let values = slots.map(|(index, slot)| {
        let param = b.param(index);
        if slot.is_address { b.load(param) } else { param }
    });
    values.collect()
}

/// Stores each output through its parameter, and returns the last.
fn write_outputs(b: &mut Builder, signature: &Signature, outputs: &[Value]) {
    for (index, slot) in signature.params().iter().enumerate() {
        if slot.is_output {
            let address = b.param(index);
            b.store(address, outputs[index]);
        }
    }
    b.return_value(outputs[outputs.len() - 1]);
}

impl Differentiator<'_> {
    /// The function, from a struct of inputs to one of outputs.
    pub(super) fn over_values(
        &mut self,
        function: FunctionId,
        signature: &Signature,
    ) -> FunctionId {
        let (inputs, outputs) = self.tuples_of(signature);
        let mut b = self.builder(self.module.functions[function].symbol.name, &[inputs], outputs);
        let values = b.param(0);
        let values = b.parts(values);
        let results = call_with_values(&mut b, signature, function, &values);
        let results = b.construct(outputs, &results);
        b.return_value(results);
        b.finish()
    }

    /// The inverse of [`Self::over_values`], with the declaration of `like`.
    pub(super) fn over_params(
        &mut self,
        function: FunctionId,
        signature: &Signature,
        like: FunctionId,
    ) -> FunctionId {
        let (inputs, _) = self.tuples_of(signature);
        let mut b = self.builder_like(like);
        let values = read_params(&mut b, signature);
        let values = b.construct(inputs, &values);
        let outputs = b.call(function, &[values]);
        let outputs = b.parts(outputs);
        write_outputs(&mut b, signature, &outputs);
        b.finish()
    }

    pub(super) fn builder_like(&mut self, like: FunctionId) -> Builder<'_> {
        let like = &self.module.functions[like];
        let (name, params, result) = (like.symbol.name, like.params.clone(), like.result);
        let mut b = self.builder(name, &[], result);
        b.function.params = params;
        b
    }

    pub(super) fn derivative_body(&mut self, wanted: WantedDerivative) -> Function {
        let WantedDerivative { target, mode, function, pairs } = wanted;
        let declaration = self.module.functions[target].clone();
        let custom = self.custom_derivative(function, mode);
        if let Some(custom) =
            custom.filter(|&custom| self.module.functions[custom].has_signature_of(&declaration))
        {
            let mut b = Builder::new(self.module, declaration);
            let args = b.params();
            let result = b.call(custom, &args);
            b.return_value(result);
            return b.function;
        }
        let signature = Signature::of(self.module, function, pairs);
        let (inputs, outputs) = self.tuples_of(&signature);
        let guarded = self.guarded(function, mode);
        let guarded = self.guard(guarded, &signature);
        let primal = self.over_values(guarded, &signature);
        let derivative = self.transform(primal, mode);
        let mut b = Builder::new(self.module, declaration);
        match mode {
            Mode::Forward => enter_forward(&mut b, &signature, inputs, derivative),
            Mode::Reverse => enter_reverse(&mut b, &signature, [inputs, outputs], derivative),
        }
        b.function
    }

    /// The custom derivative of an opaque function, with the signature that `transform` gives.
    pub(super) fn adapter(&mut self, opaque: FunctionId, mode: Mode) -> FunctionId {
        if let Some(&known) = self.adapters.get(&(opaque, mode)) {
            return known;
        }
        let function = self.customs[&opaque].function;
        let signature =
            Signature::of(self.module, function, self.derivatives.differentiable[&function].pairs);
        let (inputs, outputs) = self.tuples_of(&signature);
        let (second, result) = match mode {
            Mode::Forward => (inputs, self.tuple(&[outputs, outputs])),
            Mode::Reverse => (outputs, inputs),
        };
        let name = self.module.functions[function].symbol.name;
        let b = self.builder(name, &[inputs, second], result);
        let declaration = b.function.clone();
        let adapter = b.finish();
        self.adapters.insert((opaque, mode), adapter);
        self.module.functions[adapter] = match self.custom_derivative(function, mode) {
            None => self.transposed_adapter(opaque, declaration),
            Some(custom) if !signature.fits_derivative(self.module, function, mode, custom) => {
                self.session.report_inconsistency("a custom derivative has the wrong signature");
                let mut b = Builder::new(self.module, declaration);
                let nothing = b.zero(result);
                b.return_value(nothing);
                b.function
            }
            Some(custom) => {
                let mut b = Builder::new(self.module, declaration);
                match mode {
                    Mode::Forward => leave_forward(&mut b, &signature, outputs, custom),
                    Mode::Reverse => leave_reverse(&mut b, &signature, custom),
                }
                b.function
            }
        };
        adapter
    }

    /// A custom forward derivative is linear in its tangents, so that differentiating it in reverse
    /// by those gives its transpose.
    fn transposed_adapter(&mut self, opaque: FunctionId, declaration: Function) -> Function {
        let [inputs, outputs] = [0, 1].map(|index| declaration.params[index].ty);
        let forward = self.adapter(opaque, Mode::Forward);
        let forward = self.guarded(forward, Mode::Reverse);
        let both = self.tuple(&[inputs, inputs]);
        let mut b = self.builder(declaration.symbol.name, &[both], outputs);
        let param = b.param(0);
        let (primals, tangents) = (b.field(param, 0), b.field(param, 1));
        let primals = detach(&mut b, primals);
        let results = b.call(forward, &[primals, tangents]);
        let results = b.field(results, 1);
        b.return_value(results);
        let linear = b.finish();
        let transposed = self.transform(linear, Mode::Reverse);

        let mut b = Builder::new(self.module, declaration);
        let point = [b.param(0), zero_tangent(&mut b, inputs)];
        let args = [b.construct(both, &point), b.param(1)];
        let adjoints = b.call(transposed, &args);
        let adjoints = b.field(adjoints, 1);
        b.return_value(adjoints);
        b.function
    }
}

fn enter_forward(b: &mut Builder, signature: &Signature, inputs: Ty, derivative: FunctionId) {
    let values = read_params(b, signature).into_iter().zip(&signature.slots);
    let (primals, tangents): (Vec<_>, Vec<_>) =
        values.map(|(value, &slot)| split(b, slot, value)).unzip();
    let args = [b.construct(inputs, &primals), b.construct(inputs, &tangents)];
    let results = b.call(derivative, &args);
    let [primals, tangents] = [0, 1].map(|half| {
        let half = b.field(results, half);
        b.parts(half)
    });
    let outputs = signature.slots.iter().enumerate().map(|(at, &slot)| {
        if slot.is_output { join(b, slot, primals[at], tangents[at]) } else { primals[at] }
    });
    let outputs: Vec<Value> = outputs.collect();
    write_outputs(b, signature, &outputs);
}

fn leave_forward(b: &mut Builder, signature: &Signature, outputs: Ty, custom: FunctionId) {
    let [primals, tangents] = [0, 1].map(|index| {
        let param = b.param(index);
        b.parts(param)
    });
    let slots = signature.params().iter().enumerate();
    let values: Vec<Value> =
        slots.map(|(at, &slot)| join(b, slot, primals[at], tangents[at])).collect();
    let results = call_with_values(b, signature, custom, &values).into_iter().zip(&signature.slots);
    let results =
        results.map(
            |(result, &slot)| {
                if slot.is_output { split(b, slot, result) } else { (result, result) }
            },
        );
    let (primals, tangents): (Vec<_>, Vec<_>) = results.unzip();
    let halves = [b.construct(outputs, &primals), b.construct(outputs, &tangents)];
    let result = b.construct(b.function.result, &halves);
    b.return_value(result);
}

fn enter_reverse(
    b: &mut Builder,
    signature: &Signature,
    [inputs, outputs]: [Ty; 2],
    derivative: FunctionId,
) {
    let (primals, seeds) = (b.variable(Name::EMPTY, inputs), tangent_variable(b, outputs));
    let mut pairs = Vec::new();
    let taken = signature
        .slots
        .iter()
        .zip(0..)
        .filter(|(slot, _)| !matches!(slot.backward(), Backward::Nothing));
    for (param, (slot, at)) in taken.enumerate() {
        let param = b.param(param);
        let (primal, seed) = match slot.backward() {
            Backward::Unchanged if slot.is_address => (Some(b.load(param)), None),
            Backward::Adjoint(_) => (None, Some(from_differential(b, param, slot.ty))),
            Backward::PairAddress(pair) => {
                let value = b.load(param);
                let (primal, seed) = split(b, *slot, value);
                pairs.push((param, pair, primal, at));
                (Some(primal), if slot.is_output { Some(seed) } else { None })
            }
            _ => (Some(param), None),
        };
        for (variable, value) in [(primals, primal), (seeds, seed)] {
            if let Some(value) = value {
                let address = b.field_address(variable, at);
                b.store(address, value);
            }
        }
    }
    let args = [b.load(primals), b.load(seeds)];
    let adjoints = b.call(derivative, &args);
    for (address, pair, primal, at) in pairs {
        let adjoint = b.field(adjoints, at);
        let value = make_pair(b, pair, primal, adjoint);
        b.store(address, value);
    }
}

fn leave_reverse(b: &mut Builder, signature: &Signature, custom: FunctionId) {
    let (primals, seeds) = (b.param(0), b.param(1));
    let (mut args, mut pairs) = (Vec::new(), Vec::new());
    for (slot, at) in signature.slots.iter().zip(0..) {
        let primal = if slot.is_input { b.field(primals, at) } else { b.zero(slot.ty) };
        let seed = if slot.is_output { b.field(seeds, at) } else { zero_tangent(b, slot.ty) };
        args.push(match slot.backward() {
            Backward::Nothing => continue,
            Backward::Unchanged if slot.is_address => b.spill(primal),
            Backward::Unchanged | Backward::Value => primal,
            Backward::Adjoint(pair) => to_differential(b, primal, seed, pair.differential),
            Backward::PairAddress(pair) => {
                let value = make_pair(b, pair, primal, seed);
                let address = b.spill(value);
                pairs.push((address, *slot, at));
                address
            }
        });
    }
    b.call(custom, &args);
    let adjoints = tangent_variable(b, b.function.result);
    for (address, slot, at) in pairs {
        let value = b.load(address);
        let (_, adjoint) = split(b, slot, value);
        let address = b.field_address(adjoints, at);
        b.store(address, adjoint);
    }
    let adjoints = b.load(adjoints);
    b.return_value(adjoints);
}
