//! Variables, addresses, loads and stores.

use rspirv::spirv::{Op, StorageClass, Word};

use super::Body;
use crate::front::read_spirv::Item;
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require};
use crate::front::read_spirv::types::{Kind, storage_class};
use crate::ir::{self, AddressSpace, AnnotationOp, BufferOp, GlobalId, Resource, Term, Ty, Value};

impl Body<'_, '_> {
    pub(super) fn variable(&mut self, instruction: &Instruction) -> Result<Value> {
        require(
            storage_class(instruction)? == StorageClass::Function,
            "its storage class must be `Function`",
        )?;
        let ty = self.reader.sized(self.reader.binary.pointee(instruction.result_type)?)?;
        let name = self.reader.inner_symbol(instruction, "local").name;
        let variable = self.in_prologue(|body| body.builder.variable(name, ty));
        if instruction.operands.len() > 1 {
            let initial = self.exactly(instruction, 1, ty)?;
            self.builder.store(variable, initial);
        }
        Ok(variable)
    }

    /// The address of a variable outside the function. `member` is all that this use can reach.
    pub(super) fn global(&mut self, id: Word, global: GlobalId, member: Option<u32>) -> Value {
        self.reader.used.insert((id, member));
        let address = self.builder.global(global);
        self.enter_buffer(address)
    }

    /// Where the IR has the handle of a buffer, SPIR-V has its contents.
    fn enter_buffer(&mut self, address: Value) -> Value {
        let Term::Resource(Resource::Buffer { kind, mut contents, .. }) =
            self.builder.module.terms[self.builder.pointee(address)]
        else {
            return address;
        };
        let terms = &mut self.builder.module.terms;
        if let ir::BufferKind::Structured { .. } = kind {
            contents = terms.intern(Term::RuntimeArray(contents));
        }
        let (pointer, handle) =
            (terms.pointer(contents, AddressSpace::Generic), self.builder.load(address));
        self.builder.emit(ir::Op::Contents, &[handle], pointer)
    }

    /// The SPIR-V type to which an operand points.
    pub(super) fn pointee(&self, instruction: &Instruction, index: usize) -> Result<Word> {
        let binary = self.reader.binary;
        binary.pointee(binary.definition(instruction.id(index)?)?.result_type)
    }

    pub(super) fn access_chain(&mut self, instruction: &Instruction) -> Result<Value> {
        let (base, mut ty) = (instruction.id(0)?, self.pointee(instruction, 0)?);
        let binary = self.reader.binary;
        let mut address = match self.reader.items.get(&base) {
            Some(&Item::Variable(global)) if binary.definition(ty)?.op == Op::TypeStruct => {
                self.global(base, global, self.constant(instruction, 1).ok())
            }
            _ => self.value(base)?,
        };
        for at in 1..instruction.operands.len() {
            let whole = binary.definition(ty)?;
            (address, ty) = match whole.op {
                Op::TypeStruct => {
                    self.member_address(address, whole, self.constant(instruction, at)?)?
                }
                Op::TypeArray | Op::TypeRuntimeArray | Op::TypeMatrix | Op::TypeVector => {
                    let index = self.index(instruction, at)?;
                    let element = self.builder.element_address(address, index);
                    if self.reader.annotations.has_non_uniform
                        && self.constant(instruction, at).is_err()
                        && self.builder.module.holds_resource(self.builder.pointee(element))
                    {
                        self.builder.intrinsic(AnnotationOp::NonUniform, &[index], Ty::VOID);
                    }
                    (self.enter_buffer(element), whole.id(0)?)
                }
                _ => return invalid("it has too many indices"),
            };
        }
        require(
            binary.pointee(instruction.result_type)? == ty,
            "its indices lead to another type than its result's",
        )?;
        Ok(address)
    }

    /// With the SPIR-V type of the member.
    fn member_address(
        &mut self,
        address: Value,
        whole: &Instruction,
        member: u32,
    ) -> Result<(Value, Word)> {
        require(
            whole.op == Op::TypeStruct && (member as usize) < whole.operands.len(),
            "there is no such member",
        )?;
        let address = match self.reader.type_of(whole.result)?.kind {
            Kind::Elements => address,
            _ => self.builder.field_address(address, member),
        };
        Ok((address, whole.id(member as usize)?))
    }

    pub(super) fn array_length(&mut self, instruction: &Instruction) -> Result<Value> {
        if let Some(view) = self.view(instruction, 0)? {
            return self.length_of_view(view, instruction.literal(1)?);
        }
        let binary = self.reader.binary;
        let (whole, base) =
            (binary.definition(self.pointee(instruction, 0)?)?, self.operand(instruction, 0)?);
        let (array, ty) = self.member_address(base, whole, instruction.literal(1)?)?;
        require(
            binary.definition(ty)?.op == Op::TypeRuntimeArray,
            "the member is no array without a length",
        )?;
        Ok(self.builder.intrinsic(BufferOp::ArrayLength, &[array], Ty::UINT))
    }

    /// An operand that points to something which can be loaded.
    pub(super) fn address(&mut self, instruction: &Instruction, index: usize) -> Result<Value> {
        let ty = self.reader.sized(self.pointee(instruction, index)?)?;
        let pointer = self.builder.module.terms.pointer(ty, AddressSpace::Generic);
        self.exactly(instruction, index, pointer)
    }

    pub(super) fn load(&mut self, instruction: &Instruction, index: usize) -> Result<Value> {
        if let Some(view) = self.view(instruction, index)? {
            return self.load_view(view);
        }
        let address = self.address(instruction, index)?;
        Ok(self.builder.load(address))
    }

    pub(super) fn store(&mut self, instruction: &Instruction) -> Result<()> {
        let value = if instruction.op == Op::CopyMemory {
            self.load(instruction, 1)?
        } else {
            self.operand(instruction, 1)?
        };
        self.store_to(instruction, 0, value)
    }

    pub(super) fn store_to(
        &mut self,
        instruction: &Instruction,
        index: usize,
        value: Value,
    ) -> Result<()> {
        if let Some(view) = self.view(instruction, index)? {
            return self.store_view(view, value);
        }
        let address = self.address(instruction, index)?;
        let binary = self.reader.binary;
        let class = storage_class(
            binary.definition(binary.definition(instruction.id(index)?)?.result_type)?,
        )?;
        require(
            !matches!(class, StorageClass::Input | StorageClass::UniformConstant),
            "it writes to memory that is read-only",
        )?;
        let value = self.expect(value, self.builder.pointee(address))?;
        self.builder.store(address, value);
        Ok(())
    }
}
