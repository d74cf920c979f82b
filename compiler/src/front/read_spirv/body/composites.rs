//! Making composites, and taking them apart.

use rspirv::spirv::Op;

use super::Body;
use crate::base::Name;
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require};
use crate::ir::{Builder, Module, Term, Ty, Value};

/// The component of an `OpVectorShuffle` that may be anything.
const UNDEFINED_LANE: u32 = u32::MAX;

impl Body<'_, '_> {
    pub(super) fn composite(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        self.reader.sized(instruction.result_type)?;
        if matches!(
            instruction.op,
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite
        ) {
            return self.construct(instruction, ty);
        }
        let first = self.operand(instruction, 0)?;
        match instruction.op {
            Op::CompositeExtract => {
                let indices = self.indices(instruction, 1, self.ty(first))?;
                Ok(indices.into_iter().fold(first, |whole, index| self.builder.part(whole, index)))
            }
            Op::CompositeInsert => {
                let whole = self.exactly(instruction, 1, ty)?;
                let (indices, copy) =
                    (self.indices(instruction, 2, ty)?, self.builder.spill(whole));
                let part = indices
                    .into_iter()
                    .fold(copy, |address, index| self.builder.part_address(address, index));
                self.builder.store(part, self.expect(first, self.builder.pointee(part))?);
                Ok(self.builder.load(copy))
            }
            Op::CopyLogical => {
                require(
                    match_logically(self.builder.module, self.ty(first), ty),
                    "its two types differ in more than their layouts",
                )?;
                Ok(copy_logically(&mut self.builder, first, ty))
            }
            _ => self.lanes(instruction, first, ty),
        }
    }

    fn construct(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        let mut parts = Vec::new();
        for index in 0..instruction.operands.len() {
            let part = self.operand(instruction, index)?;
            match self.builder.module.terms[ty] {
                Term::Vector(..) => parts.extend(self.builder.components(part)),
                _ => parts.push(part),
            }
        }
        self.assemble(ty, &parts)
    }

    pub(super) fn assemble(&mut self, ty: Ty, parts: &[Value]) -> Result<Value> {
        require(
            self.builder.module.part_count(ty) == Some(parts.len() as u32),
            "its result type has another number of parts",
        )?;
        for (&part, index) in parts.iter().zip(0..) {
            let wanted = self.builder.module.part_type(ty, index);
            self.expect(part, wanted)?;
        }
        Ok(self.builder.construct(ty, parts))
    }

    /// The literal operands from `first` on, which lead into the type.
    fn indices(&mut self, instruction: &Instruction, first: usize, mut ty: Ty) -> Result<Vec<u32>> {
        let step = |at| {
            let index = instruction.literal(at)?;
            require(
                self.builder.module.part_count(ty).is_some_and(|count| index < count),
                "an index is out of range",
            )?;
            ty = self.builder.module.part_type(ty, index);
            Ok(index)
        };
        (first..instruction.operands.len()).map(step).collect()
    }

    fn lanes(&mut self, instruction: &Instruction, vector: Value, ty: Ty) -> Result<Value> {
        let Term::Vector(scalar, _) = self.term(vector) else {
            return invalid("it needs a vector");
        };
        match instruction.op {
            Op::VectorExtractDynamic => {
                let index = self.index(instruction, 1)?;
                Ok(self.builder.element(vector, index))
            }
            Op::VectorInsertDynamic => {
                let (lane, index) = (
                    self.exactly(instruction, 1, Ty::scalar(scalar))?,
                    self.index(instruction, 2)?,
                );
                let copy = self.builder.spill(vector);
                let address = self.builder.element_address(copy, index);
                self.builder.store(address, lane);
                Ok(self.builder.load(copy))
            }
            _ => {
                let second = self.operand(instruction, 1)?;
                require(matches!(self.term(second), Term::Vector(..)), "it needs two vectors")?;
                let (split, mut lanes) = (self.len(vector), Vec::new());
                for at in 2..instruction.operands.len() {
                    lanes.push(match instruction.literal(at)? {
                        UNDEFINED_LANE => self.builder.zero(Ty::scalar(scalar)),
                        lane if lane < split => self.builder.part(vector, lane),
                        lane if lane - split < self.len(second) => {
                            self.builder.part(second, lane - split)
                        }
                        _ => return invalid("a component is out of range"),
                    });
                }
                self.assemble(ty, &lanes)
            }
        }
    }
}

fn match_logically(module: &Module, from: Ty, to: Ty) -> bool {
    match (module.terms[from], module.terms[to]) {
        _ if from == to => true,
        (Term::Array(from, left), Term::Array(to, right)) => {
            left == right && match_logically(module, from, to)
        }
        (Term::Struct(..), Term::Struct(..)) => {
            let (from, to) = (module.fields(from), module.fields(to));
            from.len() == to.len()
                && from.iter().zip(to).all(|(from, to)| match_logically(module, from.ty, to.ty))
        }
        _ => false,
    }
}

fn copy_logically(builder: &mut Builder, value: Value, ty: Ty) -> Value {
    match builder.module.terms[ty] {
        _ if builder.ty(value) == ty => value,
        Term::Array(element, len) => {
            let (copy, len) = (builder.variable(Name::EMPTY, ty), builder.uint(len));
            builder.for_each_index(len, |builder, index| {
                let (part, address) =
                    (builder.element(value, index), builder.element_address(copy, index));
                let part = copy_logically(builder, part, element);
                builder.store(address, part);
            });
            builder.load(copy)
        }
        _ => {
            let mut parts = builder.parts(value);
            for (part, index) in parts.iter_mut().zip(0..) {
                let wanted = builder.module.part_type(ty, index);
                *part = copy_logically(builder, *part, wanted);
            }
            builder.construct(ty, &parts)
        }
    }
}
