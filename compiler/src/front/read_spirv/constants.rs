//! Constants and specialization constants.

use rspirv::spirv::{Op, Word};

use super::body::{self, Domain};
use super::decode::Instruction;
use super::problem::{Result, invalid, require, unsupported};
use super::{Item, Reader};
use crate::base::{Scalar, UnaryOp};
use crate::ir::{
    BASE_CONSTANTS, Builder, Function, Global, Module, PADDING_CONSTANT, Storage, Term, Ty,
    number_from_memory,
};

impl Reader<'_> {
    /// wgpu cannot specialize the length of an array, so what one depends on keeps its default.
    pub fn find_fixed_constants(&mut self, declarations: &[Instruction]) {
        for instruction in declarations.iter().rev() {
            if instruction.op == Op::TypeArray {
                self.fixed.extend(instruction.id(1).ok());
            } else if self.fixed.contains(&instruction.result) {
                self.fixed
                    .extend(instruction.operands.iter().filter_map(|operand| operand.id_ref_any()));
            }
        }
    }

    /// The value of an integer that is known while compiling.
    pub fn integer(&self, module: &Module, id: Word) -> Result<i64> {
        if let Some(&Item::Constant(constant)) = self.items.get(&id)
            && let Some(value) = module.terms.as_integer(constant)
        {
            return Ok(value);
        }
        invalid(format!("%{id} is not a constant integer"))
    }

    pub fn constant(&mut self, module: &mut Module, instruction: &Instruction) -> Result<Item> {
        use Op::*;
        let value = match instruction.op {
            Undef | ConstantNull => module.terms.zero(self.sized(instruction.result_type)?),
            ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => {
                require(
                    self.sized(instruction.result_type)? == Ty::BOOL,
                    "its result type must be `OpTypeBool`",
                )?;
                module.terms.integer(
                    Scalar::Bool,
                    matches!(instruction.op, ConstantTrue | SpecConstantTrue) as i64,
                )
            }
            Constant | SpecConstant => match module.terms[self.sized(instruction.result_type)?] {
                Term::Scalar(scalar) if scalar != Scalar::Bool => module
                    .terms
                    .intern(Term::Number(scalar, number_from_memory(scalar, instruction.bits(0)?))),
                _ => return invalid("its result type must be `OpTypeInt` or `OpTypeFloat`"),
            },
            ConstantComposite | SpecConstantComposite => {
                return self.composite(module, instruction);
            }
            _ => return unsupported(""),
        };
        match self.annotations.of(instruction.result).spec_id {
            Some(id)
                if matches!(
                    instruction.op,
                    SpecConstant | SpecConstantTrue | SpecConstantFalse
                ) =>
            {
                Ok(self.specialization_constant(module, instruction, id, value))
            }
            _ => Ok(Item::Constant(value)),
        }
    }

    fn specialization_constant(
        &mut self,
        module: &mut Module,
        instruction: &Instruction,
        id: u32,
        default: Ty,
    ) -> Item {
        let name = self.annotations.of(instruction.result).name;
        // In our own output. The back end adds these again.
        if BASE_CONSTANTS.contains(&(name, id)) || name == PADDING_CONSTANT {
            return Item::Constant(default);
        }
        let name = self.constant_names.unique(name, || format!("constant{id}"));
        // The host gets no such constant, so that setting it is an error.
        if self.fixed.contains(&instruction.result) {
            return Item::Constant(default);
        }
        let (symbol, ty) =
            (self.symbol(&name, instruction.span), module.terms.type_of_constant(default));
        let mut builder = Builder::new(module, Function::new(symbol, Vec::new(), ty));
        let value = builder.constant(default);
        builder.return_value(value);
        let initializer = Some(builder.finish());
        let global = Global::new(symbol, ty, Storage::SpecializationConstant { id: Some(id) });
        Item::SpecializationConstant(module.globals.push(Global { initializer, ..global }))
    }

    fn composite(&mut self, module: &mut Module, instruction: &Instruction) -> Result<Item> {
        let (ty, count) = (self.sized(instruction.result_type)?, instruction.operands.len());
        require(
            module.part_count(ty) == Some(count as u32),
            "it needs a constant for each part of its result type",
        )?;
        let mut parts = Vec::new();
        for index in 0..count {
            let id = instruction.id(index)?;
            let item = self.constant_item(id)?;
            let found = self.sized(self.binary.definition(id)?.result_type)?;
            require(
                found == module.part_type(ty, index as u32),
                "a part does not fit its result type",
            )?;
            if let Item::Constant(part) = item {
                parts.push(part);
            }
        }
        Ok(if parts.len() == count {
            Item::Constant(module.terms.composite(ty, &parts))
        } else {
            Item::Computed
        })
    }

    pub fn constant_item(&self, id: Word) -> Result<Item> {
        match self.item(id)? {
            item @ (Item::Constant(_) | Item::SpecializationConstant(_) | Item::Computed) => {
                Ok(item)
            }
            _ => invalid(format!("%{id} is not a constant")),
        }
    }

    pub fn constant_operation(
        &mut self,
        module: &mut Module,
        instruction: &Instruction,
    ) -> Result<Item> {
        let ty = self.sized(instruction.result_type)?;
        for id in instruction.operands.iter().filter_map(|operand| operand.id_ref_any()) {
            self.constant_item(id)?;
        }
        if !self.fixed.contains(&instruction.result) {
            return Ok(Item::Computed);
        }
        match self.fold(module, instruction, ty) {
            Some(constant) => Ok(Item::Constant(constant)),
            None => unsupported(
                "the length of an array needs it, and it is no operation on integers that has a result",
            ),
        }
    }

    /// Its types are checked later, with those of the operations that are not folded.
    fn fold(&self, module: &mut Module, instruction: &Instruction, ty: Ty) -> Option<Ty> {
        let operand = |index: usize| match self.items.get(&instruction.id(index).ok()?)? {
            &Item::Constant(constant) => Some(constant),
            _ => None,
        };
        let mut first = operand(0)?;
        if instruction.op == Op::CompositeExtract {
            for at in 1..instruction.operands.len() {
                let (index, whole) =
                    (instruction.literal(at).ok()?, module.terms.type_of_constant(first));
                if index >= module.part_count(whole)? {
                    return None;
                }
                first = module.constant_part(first, index);
            }
            return if module.terms.type_of_constant(first) == ty { Some(first) } else { None };
        }
        let terms = &mut module.terms;
        let (Term::Scalar(result), Term::Number(scalar, _)) = (terms[ty], terms[first]) else {
            return None;
        };
        let read = |index, domain: Domain| {
            Some(domain.view(scalar)?.wrap(terms.as_integer(operand(index)?)?))
        };
        let unary = |op: UnaryOp| Some(op.on_integer(scalar, terms.as_integer(first)?));
        let value = match instruction.op {
            Op::Select => terms.as_integer(operand(if terms.is_zero(first) { 2 } else { 1 })?)?,
            Op::SConvert => read(0, Domain::Signed)?,
            Op::UConvert => read(0, Domain::Unsigned)?,
            Op::SNegate => unary(UnaryOp::Negate)?,
            Op::Not => unary(UnaryOp::BitNot)?,
            Op::LogicalNot => unary(UnaryOp::Not)?,
            Op::SMod => {
                let (left, right) = (read(0, Domain::Signed)?, read(1, Domain::Signed)?);
                let rest = left.checked_rem(right)?;
                if rest != 0 && (rest < 0) != (right < 0) { rest + right } else { rest }
            }
            op => {
                let (op, domain) = body::binary_operator(op)?;
                op.on_integers(domain.view(scalar)?, read(0, domain)?, read(1, domain)?)?
            }
        };
        if result.is_float() { None } else { Some(terms.integer(result, value)) }
    }
}
