//! Carries the differentials of pointers through one body: whatever moves a pointer is repeated on
//! its *shadow*, from the pairs that come in to those that go out.

use super::pointers::Pointers;
use super::signature::Pair;
use crate::base::source::Span;
use crate::base::{Map, Name, Set};
use crate::ir::{
    AddressSpace, Builder, Flow, Function, FunctionId, Inst, Module, Op, Rewritten, Term, Ty,
    Value, rewrite,
};

pub(super) struct Shadows<'a> {
    own: &'a Pointers,
    /// By callee: its copy, and the pointers of that.
    callees: &'a Map<FunctionId, (FunctionId, Pointers)>,
    /// By pointer type.
    differentials: &'a Map<Ty, Ty>,
    made: Map<Value, Value>,
}

fn pair_at(pointers: &Pointers, at: usize) -> Option<Pair> {
    pointers.get(at).copied().flatten()
}

/// What lies behind an address and inside arrays.
fn element(module: &Module, ty: Ty) -> Ty {
    match module.terms[module.terms.pointee(ty).unwrap_or(ty)] {
        Term::Array(inner, _) => element(module, inner),
        _ => module.terms.pointee(ty).unwrap_or(ty),
    }
}

impl<'a> Shadows<'a> {
    pub fn new(
        own: &'a Pointers,
        callees: &'a Map<FunctionId, (FunctionId, Pointers)>,
        differentials: &'a Map<Ty, Ty>,
    ) -> Self {
        Self { own, callees, differentials, made: Map::default() }
    }

    /// The function has its new signature and its old body. Gives the place of a pointer that
    /// lacks a shadow, if there is one.
    pub fn add_to(mut self, module: &mut Module, id: FunctionId) -> Option<Span> {
        let (needed, missing) = self.find_needed(module, &module.functions[id]);
        let is_needed = |value| missing.is_none() && needed.contains(&value);
        rewrite(module, id, |b, value| self.instruction(b, value, is_needed(value)));
        missing
    }

    fn find_needed(&self, module: &Module, function: &Function) -> (Set<Value>, Option<Span>) {
        // Each with the place that asks for it.
        let mut pending: Vec<(Value, Span)> = Vec::new();
        for value in function.values_in(Function::BODY) {
            let Inst { op, args, span, .. } = &function.insts[value];
            match *op {
                Op::Param(at) => {
                    pending.extend(pair_at(self.own, at as usize).map(|_| (value, *span)))
                }
                Op::Return if pair_at(self.own, function.params.len()).is_some() => {
                    pending.push((args[0], *span))
                }
                Op::Call(callee) if let Some((_, pointers)) = self.callees.get(&callee) => {
                    let passed = args.iter().zip(pointers).filter(|(_, pointer)| pointer.is_some());
                    pending.extend(passed.map(|(&arg, _)| (arg, *span)));
                }
                _ => {}
            }
        }
        let (mut needed, mut missing) = (Set::default(), None);
        while let Some((value, asker)) = pending.pop() {
            if needed.insert(value) {
                match self.sources(module, function, value) {
                    Some(sources) => {
                        pending.extend(sources.into_iter().map(|source| (source, asker)))
                    }
                    None => missing = Some(asker),
                }
            }
        }
        (needed, missing)
    }

    /// The instructions whose shadows make that of a value; `None` if it can have none.
    fn sources(&self, module: &Module, function: &Function, value: Value) -> Option<Vec<Value>> {
        let Inst { op, args, ty, .. } = &function.insts[value];
        Some(match *op {
            Op::Param(at) if pair_at(self.own, at as usize).is_none() => return None,
            Op::Param(_) | Op::Variable(_) => self.stores_to(module, function, value)?,
            Op::Load | Op::Element | Op::ElementAddress => vec![args[0]],
            Op::Field(_) | Op::FieldAddress(_) => {
                let [whole, part] = [function.insts[args[0]].ty, *ty].map(|ty| element(module, ty));
                // Only then does the shadow have the same field.
                let is_alike = self
                    .differentials
                    .get(&whole)
                    .is_none_or(|&differential| differential == whole)
                    && self.differentials.get(&part) == Some(&part);
                if !is_alike {
                    return None;
                }
                vec![args[0]]
            }
            Op::Select => args[1..].to_vec(),
            Op::Store => args.to_vec(),
            Op::Construct | Op::Splat if matches!(module.terms[*ty], Term::Array(..)) => {
                args.to_vec()
            }
            Op::Call(callee) => {
                pair_at(&self.callees.get(&callee)?.1, args.len())?;
                Vec::new()
            }
            _ => return None,
        })
    }

    /// `None` if a call changes the variable and not its shadow.
    fn stores_to(&self, module: &Module, function: &Function, holder: Value) -> Option<Vec<Value>> {
        let is_inside = |address| {
            let base = function.base_of(address);
            let op = &function.insts[base].op;
            base == holder || matches!(op, Op::Param(_)) && *op == function.insts[holder].op
        };
        let mut stores = Vec::new();
        for value in function.values_in(Function::BODY) {
            let Inst { op, args, .. } = &function.insts[value];
            match *op {
                Op::Store if is_inside(args[0]) => stores.push(value),
                Op::Call(callee) => {
                    for (at, param) in module.functions[callee].params.iter().enumerate() {
                        if param.flow != Flow::In && is_inside(args[at]) {
                            pair_at(&self.callees.get(&callee)?.1, at)?;
                        }
                    }
                }
                _ => {}
            }
        }
        Some(stores)
    }

    fn shadow_type(&self, module: &mut Module, ty: Ty) -> Ty {
        if let Some(pointee) = module.terms.pointee(ty) {
            let pointee = self.shadow_type(module, pointee);
            return module.terms.pointer(pointee, AddressSpace::Generic);
        }
        match module.terms[ty] {
            Term::Array(element, len) => {
                let element = self.shadow_type(module, element);
                module.terms.intern(Term::Array(element, len))
            }
            _ => self.differentials.get(&ty).copied().unwrap_or(ty),
        }
    }

    /// One that is missing has been reported, and only has to have the right type.
    fn shadow(&self, b: &mut Builder, value: Value) -> Value {
        self.made.get(&value).copied().unwrap_or_else(|| {
            let ty = self.shadow_type(b.module, b.ty(value));
            match b.module.terms.pointee(ty) {
                Some(pointee) => b.variable(Name::EMPTY, pointee),
                None => b.zero(ty),
            }
        })
    }

    /// Takes a pair or its address, and gives the primal.
    fn unpack(&mut self, b: &mut Builder, pair: Value) -> Rewritten {
        let is_address = b.module.terms.pointee(b.ty(pair)).is_some();
        let [primal, shadow] =
            [0, 1].map(|at| if is_address { b.field_address(pair, at) } else { b.field(pair, at) });
        self.made.insert(primal, shadow);
        Rewritten::Replace(primal)
    }

    fn instruction(&mut self, b: &mut Builder, value: Value, is_needed: bool) -> Rewritten {
        let Inst { op, mut args, ty, .. } = b.inst(value).clone();
        let moved = match op {
            Op::Param(at) if pair_at(self.own, at as usize).is_some() => {
                let pair = b.param(at as usize);
                return self.unpack(b, pair);
            }
            Op::Return if let Some(pair) = pair_at(self.own, b.function.params.len()) => {
                let halves = [args[0], self.shadow(b, args[0])];
                b.function.insts[value].args[0] = b.construct(pair.ty, &halves);
                return Rewritten::Keep;
            }
            Op::Call(callee) if self.callees.contains_key(&callee) => {
                return self.call(b, callee, args.to_vec());
            }
            _ if !is_needed => return Rewritten::Keep,
            Op::Load | Op::Element | Op::ElementAddress | Op::Field(_) | Op::FieldAddress(_) => {
                0..1
            }
            Op::Select => 1..3,
            Op::Variable(_) | Op::Store | Op::Construct | Op::Splat => 0..args.len(),
            _ => return Rewritten::Keep,
        };
        for at in moved {
            args[at] = self.shadow(b, args[at]);
        }
        let ty = self.shadow_type(b.module, ty);
        let shadow = b.emit(op, &args, ty);
        self.made.insert(value, shadow);
        Rewritten::Keep
    }

    fn call(&mut self, b: &mut Builder, callee: FunctionId, mut args: Vec<Value>) -> Rewritten {
        let (copy, pointers) = &self.callees[&callee];
        let mut write_backs = Vec::new();
        for (at, (arg, pair)) in args.iter_mut().zip(pointers).enumerate() {
            let Some(pair) = pair else { continue };
            let halves = [*arg, self.shadow(b, *arg)];
            if b.module.terms.pointee(b.ty(*arg)).is_none() {
                *arg = b.construct(pair.ty, &halves);
                continue;
            }
            let values = halves.map(|half| b.load(half));
            let both = b.construct(pair.ty, &values);
            *arg = b.spill(both);
            if b.module.functions[*copy].params[at].flow != Flow::In {
                write_backs.push((*arg, halves));
            }
        }
        let result = b.call(*copy, &args);
        for (address, halves) in write_backs {
            let both = b.load(address);
            for (half, value) in halves.into_iter().zip(b.parts(both)) {
                b.store(half, value);
            }
        }
        match pair_at(pointers, args.len()) {
            Some(_) => self.unpack(b, result),
            None => Rewritten::Replace(result),
        }
    }
}
