//! Making and changing the functions of a concrete module.

use std::mem;

use super::{
    AddressSpace, CastOp, Function, FunctionId, GlobalId, Inst, Intrinsic, List, Module, Op,
    Operands, RegionId, Term, Ty, Value,
};
use crate::base::source::Span;
use crate::base::{BinaryOp, Handle, Name, Scalar, UnaryOp};

/// Appends instructions to one region of a function, and works out their types.
pub(crate) struct Builder<'m> {
    pub module: &'m mut Module,
    pub function: Function,
    pub region: RegionId,
    /// Given to new instructions.
    pub span: Span,
}

/// What becomes of an instruction in [`rewrite`].
pub(crate) enum Rewritten {
    /// It stays, after whatever was built. It may have been changed in place.
    Keep,
    /// It goes, and its users get this value.
    Replace(Value),
    /// It goes; nothing that stays may use it.
    Remove,
}

/// Visits a function's instructions in order, a construct before its regions. The arguments of each
/// have already been replaced, and the builder inserts before it. Values keep their handles, and
/// what the builder adds is not visited. The parts of a replaced address follow it into its space.
pub(crate) fn rewrite(
    module: &mut Module,
    id: FunctionId,
    mut visit: impl FnMut(&mut Builder, Value) -> Rewritten,
) {
    let function = module.functions[id].take_body();
    let mut replacements = vec![None; function.insts.len()];
    let mut builder = Builder::new(module, function);
    builder.rewrite_region(Function::BODY, &mut replacements, &mut visit);
    let function = builder.function;
    module.functions[id] = function;
}

impl<'m> Builder<'m> {
    /// Starts at the end of the function's body.
    pub fn new(module: &'m mut Module, function: Function) -> Self {
        let span = function.symbol.span;
        Self { module, function, region: Function::BODY, span }
    }

    /// Adds the function to the module.
    pub fn finish(self) -> FunctionId {
        self.module.functions.push(self.function)
    }

    fn rewrite_region(
        &mut self,
        region: RegionId,
        replacements: &mut [Option<Value>],
        visit: &mut impl FnMut(&mut Builder, Value) -> Rewritten,
    ) {
        let values = mem::take(&mut self.function.regions[region]);
        self.function.regions[region].reserve(values.len() + values.len() / 2);
        // At opt-level 0, where the macro runs, a pattern is several times cheaper than an iterator.
        let mut values = values.as_slice();
        while let &[value, ref rest @ ..] = values {
            values = rest;
            let inst = &mut self.function.insts[value];
            let mut args = &mut *inst.args;
            while let [arg, rest @ ..] = args {
                if let Some(new) = replacements[arg.index()] {
                    *arg = new;
                }
                args = rest;
            }
            self.span = inst.span;
            if let Op::FieldAddress(_) | Op::ElementAddress = inst.op {
                let (ty, base) = (inst.ty, inst.args[0]);
                self.function.insts[value].ty = self.module.terms.in_space_of(ty, self.ty(base));
            }
            self.region = region;
            match visit(self, value) {
                Rewritten::Keep => {
                    self.function.regions[region].push(value);
                    if self.inst(value).op.is_construct() {
                        for inner in self.inst(value).op.regions() {
                            self.rewrite_region(inner, replacements, visit);
                        }
                    }
                }
                Rewritten::Replace(new) => replacements[value.index()] = Some(new),
                Rewritten::Remove => {}
            }
        }
    }

    #[inline(always)]
    pub fn inst(&self, value: Value) -> &Inst {
        &self.function.insts[value]
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> Ty {
        self.function.insts[value].ty
    }

    /// The type that an address points to.
    pub fn pointee(&self, address: Value) -> Ty {
        self.module.terms.pointee(self.ty(address)).expect("the value is an address")
    }

    pub fn address_space(&self, address: Value) -> AddressSpace {
        self.module.terms.address_space(self.ty(address)).expect("the value is an address")
    }

    pub fn emit(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        let args = Operands::new(args);
        self.function.append(self.region, Inst { op, args, ty, span: self.span })
    }

    pub fn param(&mut self, index: usize) -> Value {
        self.emit(Op::Param(index as u32), &[], self.function.params[index].ty)
    }

    /// All parameters of the function, in order.
    pub fn params(&mut self) -> Operands {
        (0..self.function.params.len()).map(|index| self.param(index)).collect()
    }

    pub fn constant(&mut self, constant: Ty) -> Value {
        let ty = self.module.terms.type_of_constant(constant);
        self.emit(Op::Constant(constant), &[], ty)
    }

    pub fn integer(&mut self, scalar: Scalar, value: i64) -> Value {
        let constant = self.module.terms.integer(scalar, value);
        self.constant(constant)
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.integer(Scalar::U32, value as i64)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.integer(Scalar::Bool, value as i64)
    }

    pub fn zero(&mut self, ty: Ty) -> Value {
        let constant = self.module.terms.zero(ty);
        self.emit(Op::Constant(constant), &[], ty)
    }

    /// A scalar, vector or matrix that is filled with the number.
    pub fn number(&mut self, ty: Ty, value: f64) -> Value {
        let scalar = self.module.terms.scalar_of(ty).expect("the type is numeric");
        let constant = if scalar.is_float() {
            self.module.terms.float(scalar, value)
        } else {
            self.module.terms.integer(scalar, value as i64)
        };
        let element = self.constant(constant);
        self.splat(ty, element)
    }

    pub fn variable(&mut self, name: Name, ty: Ty) -> Value {
        let pointer = self.module.terms.pointer(ty, AddressSpace::Function);
        self.emit(Op::Variable(name), &[], pointer)
    }

    /// The address of a new variable that holds the value.
    pub fn spill(&mut self, value: Value) -> Value {
        let address = self.variable(Name::EMPTY, self.ty(value));
        self.store(address, value);
        address
    }

    pub fn global(&mut self, id: GlobalId) -> Value {
        let global = &self.module.globals[id];
        let pointer = self.module.terms.pointer(global.ty, global.storage.address_space());
        self.emit(Op::Global(id, List::EMPTY), &[], pointer)
    }

    pub fn load(&mut self, address: Value) -> Value {
        self.emit(Op::Load, &[address], self.pointee(address))
    }

    pub fn store(&mut self, address: Value, value: Value) {
        self.emit(Op::Store, &[address, value], Ty::VOID);
    }

    pub fn field_address(&mut self, address: Value, index: u32) -> Value {
        let field = self.module.part_type(self.pointee(address), index);
        let pointer = self.module.terms.pointer(field, self.address_space(address));
        self.emit(Op::FieldAddress(index), &[address], pointer)
    }

    pub fn element_address(&mut self, address: Value, index: Value) -> Value {
        let element = self.module.part_type(self.pointee(address), 0);
        let pointer = self.module.terms.pointer(element, self.address_space(address));
        self.emit(Op::ElementAddress, &[address, index], pointer)
    }

    /// The address of a field, or of an element or row at a constant index.
    pub fn part_address(&mut self, address: Value, index: u32) -> Value {
        if let Term::Struct(..) = self.module.terms[self.pointee(address)] {
            return self.field_address(address, index);
        }
        let index = self.uint(index);
        self.element_address(address, index)
    }

    pub fn field(&mut self, value: Value, index: u32) -> Value {
        let field = self.module.part_type(self.ty(value), index);
        self.emit(Op::Field(index), &[value], field)
    }

    pub fn element(&mut self, value: Value, index: Value) -> Value {
        let element = self.module.part_type(self.ty(value), 0);
        self.emit(Op::Element, &[value, index], element)
    }

    /// A field, or an element or row at a constant index.
    pub fn part(&mut self, value: Value, index: u32) -> Value {
        if let Term::Struct(..) = self.module.terms[self.ty(value)] {
            return self.field(value, index);
        }
        let index = self.uint(index);
        self.element(value, index)
    }

    /// All fields, elements or rows.
    pub fn parts(&mut self, value: Value) -> Operands {
        let count = self.module.part_count(self.ty(value)).expect("the type has parts");
        (0..count).map(|index| self.part(value, index)).collect()
    }

    /// The components of a vector, or a scalar by itself.
    pub fn components(&mut self, value: Value) -> Vec<Value> {
        match self.module.terms[self.ty(value)] {
            Term::Vector(..) => self.parts(value).to_vec(),
            _ => vec![value],
        }
    }

    /// Converts a scalar or a vector to another, dropping components or adding zeros.
    pub fn resize(&mut self, value: Value, ty: Ty) -> Value {
        let Some(scalar) = self.module.terms.scalar_of(ty) else { return value };
        let value = self.convert(value, scalar);
        if self.ty(value) == ty {
            return value;
        }
        let mut parts = self.components(value);
        let Some(len) = self.module.terms.element_count(ty) else { return parts[0] };
        parts.resize(len as usize, self.zero(Ty::scalar(scalar)));
        self.construct(ty, &parts)
    }

    pub fn construct(&mut self, ty: Ty, parts: &[Value]) -> Value {
        self.emit(Op::Construct, parts, ty)
    }

    pub fn splat(&mut self, ty: Ty, element: Value) -> Value {
        if self.ty(element) == ty { element } else { self.emit(Op::Splat, &[element], ty) }
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        self.emit(Op::Unary(op), &[operand], self.ty(operand))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let mut ty = self.ty(left);
        if op.is_comparison() {
            ty = self.module.terms.with_scalar(ty, Scalar::Bool);
        }
        self.emit(Op::Binary(op), &[left, right], ty)
    }

    /// The same shape with another scalar type.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let ty = self.module.terms.with_scalar(self.ty(value), scalar);
        if ty == self.ty(value) { value } else { self.emit(Op::Convert, &[value], ty) }
    }

    pub fn bit_cast(&mut self, value: Value, ty: Ty) -> Value {
        if ty == self.ty(value) { value } else { self.intrinsic(CastOp::BitCast, &[value], ty) }
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(Op::Select, &[condition, then, otherwise], self.ty(then))
    }

    pub fn intrinsic(&mut self, intrinsic: impl Into<Intrinsic>, args: &[Value], ty: Ty) -> Value {
        self.emit(Op::Intrinsic(intrinsic.into()), args, ty)
    }

    pub fn call(&mut self, callee: FunctionId, args: &[Value]) -> Value {
        self.emit(Op::Call(callee), args, self.module.functions[callee].result)
    }

    /// Returns the value, unless the function's result is void.
    pub fn return_value(&mut self, value: Value) {
        let args: &[Value] = if self.function.result == Ty::VOID { &[] } else { &[value] };
        self.emit(Op::Return, args, Ty::VOID);
    }

    pub fn exit(&mut self, construct: Value, results: &[Value]) {
        self.emit(Op::Exit(construct), results, Ty::VOID);
    }

    pub fn new_region(&mut self) -> RegionId {
        self.function.regions.push(Vec::new())
    }

    /// Builds in another region, then comes back.
    pub fn inside<T>(&mut self, region: RegionId, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.region, region);
        let result = build(self);
        self.region = outer;
        result
    }

    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (then_region, else_region) = (self.new_region(), self.new_region());
        self.emit(Op::If(then_region, else_region), &[condition], Ty::VOID);
        self.inside(then_region, then);
        self.inside(else_region, otherwise);
    }

    /// A loop without parameters. The body gets its label.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self, Value)) {
        let region = self.new_region();
        let label = self.emit(Op::Loop(region, super::Unrolling::None), &[], Ty::VOID);
        self.inside(region, |builder| body(builder, label));
    }

    /// A loop whose body gets each `uint` below `count`. The counter is a variable.
    pub fn for_each_index(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) {
        let counter = self.variable(Name::EMPTY, Ty::UINT);
        self.repeat(|builder, label| {
            let index = builder.load(counter);
            let done = builder.binary(BinaryOp::GreaterEqual, index, count);
            builder.if_else(done, |builder| builder.exit(label, &[]), |_| {});
            body(builder, index);
            let one = builder.uint(1);
            let next = builder.binary(BinaryOp::Add, index, one);
            builder.store(counter, next);
        });
    }
}
