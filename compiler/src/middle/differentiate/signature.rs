//! The signatures of Slang's derivatives.

use crate::ir::{AddressSpace, Flow, Function, FunctionId, List, Mode, Module, Param, Ty};

/// The parameters of a function, and then its result as one more that flows out.
#[derive(Clone)]
pub(super) struct Signature {
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Of the value, also where the parameter is its address.
    pub ty: Ty,
    pub is_address: bool,
    pub is_input: bool,
    pub is_output: bool,
    pub pair: Option<Pair>,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub ty: Ty,
    pub differential: Ty,
}

/// What a backward derivative takes for one slot.
#[derive(Clone, Copy)]
pub(super) enum Backward {
    Nothing,
    /// The parameter as it is.
    Unchanged,
    /// The value that an `inout` parameter starts with.
    Value,
    /// The adjoint of an output.
    Adjoint(Pair),
    /// The address of the primal with its adjoint.
    PairAddress(Pair),
}

impl Pair {
    pub fn of(module: &Module, ty: Ty) -> Option<Self> {
        module.fields(ty).last().map(|field| Self { ty, differential: field.ty })
    }
}

impl Slot {
    pub fn backward(&self) -> Backward {
        match self.pair {
            Some(pair) if self.is_input => Backward::PairAddress(pair),
            Some(pair) => Backward::Adjoint(pair),
            None if !self.is_input => Backward::Nothing,
            None if self.is_output => Backward::Value,
            None => Backward::Unchanged,
        }
    }

    /// Its type in a struct of outputs, where what is none holds a place all the same.
    pub fn output_type(&self) -> Ty {
        if self.is_output { self.ty } else { Ty::UINT }
    }
}

impl Signature {
    /// Slots beyond `pairs` carry no derivative.
    pub fn of(module: &Module, function: FunctionId, pairs: List) -> Self {
        let function = &module.functions[function];
        let mut slots = Vec::new();
        for param in &function.params {
            let pointee = module.terms.pointee(param.ty);
            slots.push(Slot {
                ty: pointee.unwrap_or(param.ty),
                is_address: pointee.is_some(),
                is_input: param.flow != Flow::Out,
                is_output: matches!(param.flow, Flow::Out | Flow::InOut),
                pair: None,
            });
        }
        let (ty, is_output) = (function.result, function.result != Ty::VOID);
        slots.push(Slot { ty, is_address: false, is_input: false, is_output, pair: None });
        for (slot, &ty) in slots.iter_mut().zip(module.terms[pairs].iter()) {
            slot.pair = Pair::of(module, ty);
        }
        Self { slots }
    }

    pub fn params(&self) -> &[Slot] {
        &self.slots[..self.slots.len() - 1]
    }

    pub fn result(&self) -> Slot {
        self.slots[self.slots.len() - 1]
    }

    pub fn input_types(&self) -> Vec<Ty> {
        self.params().iter().map(|slot| slot.ty).collect()
    }

    pub fn output_types(&self) -> Vec<Ty> {
        self.slots.iter().map(Slot::output_type).collect()
    }

    /// Whether `custom` can be called as a derivative of `original`.
    pub fn fits_derivative(
        &self,
        module: &mut Module,
        original: FunctionId,
        mode: Mode,
        custom: FunctionId,
    ) -> bool {
        let expected = self.derivative(module, original, mode);
        module.functions[custom].has_signature_of(&expected)
    }

    /// The declaration of a derivative of `original`.
    pub fn derivative(&self, module: &mut Module, original: FunctionId, mode: Mode) -> Function {
        let (terms, original) = (&mut module.terms, &module.functions[original]);
        let mut params = Vec::new();
        if mode == Mode::Forward {
            for (slot, &param) in self.slots.iter().zip(&original.params) {
                let ty = slot.pair.map_or(slot.ty, |pair| pair.ty);
                params.push(Param {
                    ty: if slot.is_address { terms.pointer(ty, AddressSpace::Generic) } else { ty },
                    ..param
                });
            }
            let result = self.result().pair.map_or(original.result, |pair| pair.ty);
            return Function::new(original.symbol, params, result);
        }
        for (index, slot) in self.slots.iter().enumerate() {
            let name = original.params.get(index).map_or(original.symbol.name, |param| param.name);
            params.push(match slot.backward() {
                Backward::Nothing => continue,
                Backward::Unchanged => original.params[index],
                Backward::Value => Param::new(name, slot.ty),
                Backward::Adjoint(pair) => Param::new(name, pair.differential),
                Backward::PairAddress(pair) => Param {
                    flow: Flow::InOut,
                    ..Param::new(name, terms.pointer(pair.ty, AddressSpace::Generic))
                },
            });
        }
        Function::new(original.symbol, params, Ty::VOID)
    }
}
