//! Functions, and the values in them.

mod atomics;
mod composites;
mod extended;
mod floats;
mod flow;
mod graph;
mod images;
mod integers;
mod memory;
mod operators;
mod views;
mod visibility;
mod waves;

pub(super) use operators::{Domain, binary_operator};
pub(super) use waves::{LaneSet, lane_mask};

use rspirv::spirv::{Op, Word};

use super::decode::Instruction;
use super::problem::{Result, blame, invalid, require, too_large, unsupported};
use super::types::Kind;
use super::{Item, Reader};
use crate::base::limits;
use crate::base::{BinaryOp, Map, Scalar};
use crate::ir::{
    self, Builder, Function, FunctionId, Module, Param, RegionId, Symbol, Term, Ty, Value,
};

/// Gives the function its signature, so that it can be called before it is read.
pub(super) fn declare_function(
    reader: &mut Reader,
    module: &mut Module,
    code: &[Instruction],
) -> Result<()> {
    let result = match reader.type_of(code[0].result_type)?.kind {
        Kind::Void => Ty::VOID,
        _ => reader.sized(code[0].result_type)?,
    };
    let mut params = Vec::new();
    for param in code.iter().filter(|instruction| instruction.op == Op::FunctionParameter) {
        let ty = blame(param, || match reader.type_of(param.result_type)? {
            pointer if pointer.kind == Kind::Pointer => Ok(pointer.ty),
            _ => reader.sized(param.result_type),
        })?;
        params.push(Param {
            flow: ir::Flow::InOut,
            ..Param::new(reader.inner_symbol(param, "param").name, ty)
        });
    }
    let function = Function::new(reader.inner_symbol(&code[0], "function"), params, result);
    reader.items.insert(code[0].result, Item::Function(module.functions.push(function)));
    Ok(())
}

pub(super) fn define_function<'a>(
    reader: &mut Reader<'a>,
    module: &mut Module,
    code: &'a [Instruction],
) -> Result<()> {
    let id = reader.function(code[0].result)?;
    let signature = module.functions[id].take_body();
    let graph = graph::Graph::of(reader, code)?;
    let mut body = Body::new(reader, module, signature);
    for (index, param) in
        code.iter().filter(|instruction| instruction.op == Op::FunctionParameter).enumerate()
    {
        let value = body.in_prologue(|body| body.builder.param(index));
        body.values.insert(param.result, value);
    }
    flow::translate(&mut body, &graph)?;
    module.functions[id] = body.finish();
    Ok(())
}

/// A function that returns the constant.
pub(super) fn initializer(
    reader: &mut Reader,
    module: &mut Module,
    symbol: Symbol,
    constant: Word,
    ty: Ty,
) -> Result<FunctionId> {
    reader.constant_item(constant)?;
    let mut body = Body::new(reader, module, Function::new(symbol, Vec::new(), ty));
    let value = body.value(constant)?;
    let value = body.expect(value, ty)?;
    body.builder.return_value(value);
    let function = body.finish();
    Ok(module.functions.push(function))
}

/// Finds the mistakes in each `OpSpecConstantOp`, also where nothing uses it.
pub(super) fn check_constants(
    reader: &mut Reader,
    module: &mut Module,
    declarations: &[Instruction],
) -> Result<()> {
    let symbol = reader.symbol("", crate::base::source::Span::NONE);
    let mut body = Body::new(reader, module, Function::new(symbol, Vec::new(), Ty::VOID));
    declarations
        .iter()
        .filter(|declared| declared.is_spec_constant_op)
        .try_for_each(|declared| body.instruction(declared))
}

/// Reads the instructions of one function.
struct Body<'r, 'a> {
    reader: &'r mut Reader<'a>,
    builder: Builder<'r>,
    values: Map<Word, Value>,
    views: Map<Word, views::View>,
    /// What all of the function can see: parameters, variables and computed constants.
    prologue: RegionId,
    /// Of constructs, or of constants that each need the next.
    depth: u32,
}

impl<'r, 'a> Body<'r, 'a> {
    fn new(reader: &'r mut Reader<'a>, module: &'r mut Module, function: Function) -> Self {
        let mut builder = Builder::new(module, function);
        let prologue = builder.new_region();
        Self { reader, builder, values: Map::default(), views: Map::default(), prologue, depth: 0 }
    }

    fn finish(mut self) -> Function {
        visibility::repair(&mut self.builder, self.prologue);
        self.builder.function
    }

    fn inside<T>(&mut self, region: RegionId, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.builder.region, region), self.builder.span);
        let result = build(self);
        (self.builder.region, self.builder.span) = outer;
        result
    }

    fn in_prologue<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.inside(self.prologue, build)
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return too_large(format!("it is nested more than {} deep", limits::NESTING));
        }
        Ok(())
    }

    /// Any instruction but those of control flow.
    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        self.builder.span = instruction.span;
        blame(instruction, || {
            if instruction.result == 0 {
                return self.statement(instruction);
            }
            let ty = self.reader.type_of(instruction.result_type)?.ty;
            if self.derive_view(instruction)? {
                return Ok(());
            }
            let value = self.expression(instruction, ty)?;
            if !self.builder.module.terms.is_assignable(self.ty(value), ty) {
                let (declared, found) = (self.show(ty), self.show(self.ty(value)));
                return invalid(format!(
                    "its result type is `{declared}`, but it gives a `{found}`"
                ));
            }
            let is_float = self.builder.module.terms.scalar_of(ty).is_some_and(Scalar::is_float);
            if is_float && self.reader.annotations.of(instruction.result).is_precise {
                self.builder.intrinsic(ir::AnnotationOp::Precise, &[value], Ty::VOID);
            }
            self.values.insert(instruction.result, value);
            Ok(())
        })
    }

    fn statement(&mut self, instruction: &Instruction) -> Result<()> {
        match instruction.op {
            Op::Store | Op::CopyMemory => self.store(instruction),
            Op::AtomicStore => self.atomic(instruction).map(drop),
            Op::ControlBarrier | Op::MemoryBarrier => self.barrier(instruction),
            Op::ImageWrite => self.write_texel(instruction),
            Op::DemoteToHelperInvocation => {
                let always = self.builder.bool(true);
                self.builder.if_else(
                    always,
                    |builder| _ = builder.emit(ir::Op::Discard, &[], Ty::VOID),
                    |_| {},
                );
                Ok(())
            }
            _ => unsupported(""),
        }
    }

    /// `ty` is the declared result type, with which the caller compares that of the value.
    fn expression(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        use Op::*;
        let is_between =
            |first: Op, last: Op| (first as u32..=last as u32).contains(&(instruction.op as u32));
        match instruction.op {
            Undef => Ok(self.builder.zero(self.reader.sized(instruction.result_type)?)),
            Variable => self.variable(instruction),
            Load => self.load(instruction, 0),
            AccessChain | InBoundsAccessChain => self.access_chain(instruction),
            ArrayLength => self.array_length(instruction),
            FunctionCall => self.call(instruction),
            ExtInst => self.extended(instruction, ty),
            CopyObject | ExpectKHR => self.operand(instruction, 0),
            IsHelperInvocationEXT => unsupported("wgpu cannot tell helper invocations apart"),
            ImageTexelPointer => unsupported("wgpu takes no atomics on images from SPIR-V"),
            CopyLogical | ConstantComposite | SpecConstantComposite => {
                self.composite(instruction, ty)
            }
            _ if is_between(VectorExtractDynamic, CompositeInsert) => {
                self.composite(instruction, ty)
            }
            _ if is_between(SampledImage, ImageQuerySamples) => self.image(instruction, ty),
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => self.atomic(instruction),
            _ if is_between(AtomicLoad, AtomicXor) => {
                self.atomic(instruction).map(|original| self.with_sign_of(original, ty))
            }
            _ if is_between(GroupNonUniformElect, GroupNonUniformQuadSwap) => {
                self.wave(instruction, ty)
            }
            _ => {
                let value = self.operator(instruction, ty)?;
                Ok(self.with_sign_of(value, ty))
            }
        }
    }

    fn call(&mut self, instruction: &Instruction) -> Result<Value> {
        let callee = self.reader.function(instruction.id(0)?)?;
        let params = self.builder.module.functions[callee].params.clone();
        require(
            params.len() + 1 == instruction.operands.len(),
            "it has the wrong number of arguments",
        )?;
        let args = (params.iter().zip(1..))
            .map(|(param, index)| self.exactly(instruction, index, param.ty));
        let args = args.collect::<Result<Vec<_>>>()?;
        Ok(self.builder.call(callee, &args))
    }

    fn value(&mut self, id: Word) -> Result<Value> {
        if let Some(&value) = self.values.get(&id) {
            return Ok(value);
        }
        const VIEW: &str = "it passes on a pointer into a buffer that has several variables";
        if self.views.contains_key(&id) {
            return unsupported(VIEW);
        }
        match self.reader.item(id)? {
            Item::Alias(_) => unsupported(VIEW),
            Item::Constant(constant) => Ok(self.builder.constant(constant)),
            Item::SpecializationConstant(global) => {
                let address = self.builder.global(global);
                Ok(self.builder.load(address))
            }
            Item::Computed => {
                let definition = self.reader.binary.definition(id)?;
                self.descend()?;
                self.in_prologue(|body| body.instruction(definition))?;
                self.depth -= 1;
                Ok(self.values[&id])
            }
            Item::Variable(global) => Ok(self.global(id, global, None)),
            Item::Type(_) | Item::Function(_) => invalid(format!("%{id} is not a value")),
        }
    }

    fn operand(&mut self, instruction: &Instruction, index: usize) -> Result<Value> {
        let value = self.value(instruction.id(index)?)?;
        require(self.ty(value) != Ty::VOID, "an operand has no value")?;
        Ok(value)
    }

    fn exactly(&mut self, instruction: &Instruction, index: usize, ty: Ty) -> Result<Value> {
        let value = self.operand(instruction, index)?;
        self.expect(value, ty)
    }

    /// An operand of this type, or of one that differs only in its signedness.
    fn like(&mut self, instruction: &Instruction, index: usize, ty: Ty) -> Result<Value> {
        let value = self.operand(instruction, index)?;
        let value = self.with_sign_of(value, ty);
        self.expect(value, ty)
    }

    /// A scalar or a vector, as the domain sees it.
    fn numbers(
        &mut self,
        instruction: &Instruction,
        index: usize,
        domain: Domain,
    ) -> Result<Value> {
        let value = self.operand(instruction, index)?;
        match self.shape(self.ty(value)).and_then(|(scalar, _)| domain.view(scalar)) {
            Some(scalar) => Ok(self.builder.convert(value, scalar)),
            None => invalid(format!("it cannot take a `{}`", self.show(self.ty(value)))),
        }
    }

    /// An integer of any type.
    fn index(&mut self, instruction: &Instruction, index: usize) -> Result<Value> {
        let value = self.numbers(instruction, index, Domain::Integer)?;
        require(self.len(value) == 1, "it needs a scalar, not a vector")?;
        Ok(value)
    }

    fn uint(&mut self, instruction: &Instruction, index: usize) -> Result<Value> {
        let value = self.index(instruction, index)?;
        Ok(self.builder.convert(value, Scalar::U32))
    }

    fn constant(&self, instruction: &Instruction, index: usize) -> Result<u32> {
        Ok(self.reader.integer(self.builder.module, instruction.id(index)?)? as u32)
    }

    fn expect(&self, value: Value, ty: Ty) -> Result<Value> {
        if self.builder.module.terms.is_assignable(self.ty(value), ty) {
            return Ok(value);
        }
        invalid(format!("it needs a `{}`, not a `{}`", self.show(ty), self.show(self.ty(value))))
    }

    /// In SPIR-V, the operation decides signedness, and the types mostly need not agree with it.
    fn with_sign_of(&mut self, value: Value, ty: Ty) -> Value {
        match (self.shape(self.ty(value)), self.shape(ty)) {
            (Some((from, _)), Some((to, _)))
                if from.is_integer() && to.is_integer() && from.size() == to.size() =>
            {
                self.builder.convert(value, to)
            }
            _ => value,
        }
    }

    fn ty(&self, value: Value) -> Ty {
        self.builder.ty(value)
    }

    fn term(&self, value: Value) -> Term {
        self.builder.module.terms[self.ty(value)]
    }

    /// Of a scalar or a vector.
    fn shape(&self, ty: Ty) -> Option<(Scalar, u32)> {
        match self.builder.module.terms[ty] {
            Term::Scalar(scalar) => Some((scalar, 1)),
            Term::Vector(scalar, len) => Some((scalar, len)),
            _ => None,
        }
    }

    fn shaped(&mut self, scalar: Scalar, len: u32) -> Ty {
        if len == 1 { Ty::scalar(scalar) } else { self.builder.module.terms.vector(scalar, len) }
    }

    /// Of a value that is known to be numeric.
    fn scalar(&self, value: Value) -> Scalar {
        self.builder.module.terms.scalar_of(self.ty(value)).expect("the value has been checked")
    }

    fn len(&self, value: Value) -> u32 {
        self.builder.module.terms.element_count(self.ty(value)).unwrap_or(1)
    }

    fn show(&self, ty: Ty) -> String {
        self.builder.module.display(&self.reader.session.names, ty)
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.builder.binary(op, left, right)
    }

    /// The operation with a number on the right.
    fn with(&mut self, op: BinaryOp, left: Value, right: f64) -> Value {
        let right = self.builder.number(self.ty(left), right);
        self.binary(op, left, right)
    }

    fn not(&mut self, value: Value) -> Value {
        self.builder.unary(crate::base::UnaryOp::Not, value)
    }

    /// An intrinsic whose result has the type of its first argument.
    fn apply(&mut self, intrinsic: impl Into<ir::Intrinsic>, args: &[Value]) -> Value {
        self.builder.intrinsic(intrinsic, args, self.ty(args[0]))
    }
}
