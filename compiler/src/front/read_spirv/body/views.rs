//! Pointers into a buffer that several variables share. Each is an offset in bytes.

use rspirv::spirv::{Op, Word};

use super::Body;
use crate::base::limits;
use crate::base::{BinaryOp, Scalar};
use crate::front::read_spirv::Item;
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, require, too_large, unsupported};
use crate::ir::{self, AddressSpace, BufferOp, GlobalId, MathOp, MatrixOrder, Term, Ty, Value};

#[derive(Clone, Copy)]
pub(super) struct View {
    buffer: GlobalId,
    offset: Value,
    /// The SPIR-V type that it points to.
    ty: Word,
    /// Inside a matrix, or an array of them: its `MatrixStride`, and whether it is `RowMajor`.
    matrix: Option<(u32, bool)>,
}

#[derive(Clone, Copy)]
enum Index {
    Known(u32),
    Dynamic(Value),
}

impl Body<'_, '_> {
    /// The operand, if it is such a pointer.
    pub(super) fn view(&mut self, instruction: &Instruction, index: usize) -> Result<Option<View>> {
        let id = instruction.id(index)?;
        let Some(&Item::Alias(buffer)) = self.reader.items.get(&id) else {
            return Ok(self.views.get(&id).copied());
        };
        let ty = self.pointee(instruction, index)?;
        Ok(Some(View { buffer, offset: self.builder.uint(0), ty, matrix: None }))
    }

    /// Gives whether the instruction makes one view from another.
    pub(super) fn derive_view(&mut self, instruction: &Instruction) -> Result<bool> {
        if !matches!(instruction.op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject) {
            return Ok(false);
        }
        let Some(mut view) = self.view(instruction, 0)? else { return Ok(false) };
        for at in 1..instruction.operands.len() {
            let index = match self.constant(instruction, at) {
                Ok(known) => Index::Known(known),
                Err(_) => Index::Dynamic(self.uint(instruction, at)?),
            };
            view = self.part_of_view(view, index)?;
        }
        let declared = self.reader.binary.pointee(instruction.result_type)?;
        require(declared == view.ty, "its indices lead to another type than its result's")?;
        self.views.insert(instruction.result, view);
        Ok(true)
    }

    fn part_of_view(&mut self, view: View, index: Index) -> Result<View> {
        let (whole, annotations) =
            (self.reader.binary.definition(view.ty)?, &self.reader.annotations);
        let scalar = self.builder.module.terms.scalar_of(self.reader.type_of(view.ty)?.ty);
        let stride = match (whole.op, index, view.matrix) {
            (Op::TypeStruct, Index::Known(member), _) => {
                let own = annotations.of_member(view.ty, member);
                require((member as usize) < whole.operands.len(), "there is no such member")?;
                let is_row_major = own.matrix_order == Some(MatrixOrder::ColumnMajor);
                let holds_matrix =
                    self.reader.innermost(whole.id(member as usize)?)?.op == Op::TypeMatrix;
                let matrix = if holds_matrix {
                    own.matrix_stride.map(|stride| (stride, is_row_major))
                } else {
                    None
                };
                let offset = self.with(BinaryOp::Add, view.offset, own.offset.unwrap_or(0).into());
                return Ok(View { offset, ty: whole.id(member as usize)?, matrix, ..view });
            }
            (Op::TypeArray | Op::TypeRuntimeArray, ..) => annotations.of(view.ty).array_stride,
            (Op::TypeMatrix, _, Some((stride, false)))
            | (Op::TypeVector, _, Some((stride, true))) => Some(stride),
            (Op::TypeMatrix | Op::TypeVector, ..) => scalar.map(Scalar::size),
            _ => None,
        };
        let Some(stride) = stride else { return invalid("an index does not fit its type") };
        let step = match index {
            Index::Known(known) => self.builder.uint(known.wrapping_mul(stride)),
            Index::Dynamic(index) => self.with(BinaryOp::Multiply, index, stride.into()),
        };
        Ok(View { offset: self.binary(BinaryOp::Add, view.offset, step), ty: whole.id(0)?, ..view })
    }

    /// The type of what it points to, and the number of its parts.
    fn copied(&self, view: View) -> Result<(Ty, Option<u32>)> {
        let ty = self.reader.sized(view.ty)?;
        if self.reader.type_of(view.ty)?.scalars > limits::ALIASED_SCALARS {
            return too_large(format!(
                "it copies more than {} numbers of a buffer that has several variables",
                limits::ALIASED_SCALARS
            ));
        }
        Ok((ty, self.builder.module.part_count(ty)))
    }

    fn handle(&mut self, view: View) -> Value {
        let address = self.builder.global(view.buffer);
        self.builder.load(address)
    }

    pub(super) fn load_view(&mut self, view: View) -> Result<Value> {
        let (ty, count) = self.copied(view)?;
        let Some(count) = count else {
            let handle = self.handle(view);
            return Ok(self.builder.intrinsic(BufferOp::ByteLoad, &[handle, view.offset], ty));
        };
        let mut parts = Vec::new();
        for index in 0..count {
            let part = self.part_of_view(view, Index::Known(index))?;
            parts.push(self.load_view(part)?);
        }
        Ok(self.builder.construct(ty, &parts))
    }

    pub(super) fn store_view(&mut self, view: View, value: Value) -> Result<()> {
        let (ty, count) = self.copied(view)?;
        self.expect(value, ty)?;
        let Some(count) = count else {
            let handle = self.handle(view);
            self.builder.intrinsic(BufferOp::ByteStore, &[handle, view.offset, value], Ty::VOID);
            return Ok(());
        };
        (0..count).try_for_each(|index| {
            let (target, part) =
                (self.part_of_view(view, Index::Known(index))?, self.builder.part(value, index));
            self.store_view(target, part)
        })
    }

    fn words(&mut self, view: View) -> Value {
        let terms = &mut self.builder.module.terms;
        let words = terms.intern(Term::RuntimeArray(Ty::UINT));
        let (pointer, handle) = (terms.pointer(words, AddressSpace::Generic), self.handle(view));
        self.builder.emit(ir::Op::Contents, &[handle], pointer)
    }

    /// The address of a `uint`, for an atomic.
    pub(super) fn word_of_view(&mut self, view: View) -> Result<Value> {
        if !matches!(self.reader.sized(view.ty)?, Ty::INT | Ty::UINT) {
            return unsupported(
                "in a buffer that has several variables, atomics are on 32-bit integers",
            );
        }
        let (words, index) = (self.words(view), self.with(BinaryOp::Divide, view.offset, 4.0));
        Ok(self.builder.element_address(words, index))
    }

    pub(super) fn length_of_view(&mut self, block: View, member: u32) -> Result<Value> {
        let array = self.part_of_view(block, Index::Known(member))?;
        let is_open = self.reader.binary.definition(array.ty)?.op == Op::TypeRuntimeArray;
        let (Some(stride), true) = (self.reader.annotations.of(array.ty).array_stride, is_open)
        else {
            return invalid("the member is no array without a length");
        };
        let words = self.words(array);
        let count = self.builder.intrinsic(BufferOp::ArrayLength, &[words], Ty::UINT);
        let size = self.with(BinaryOp::Multiply, count, 4.0);
        let size = self.apply(MathOp::Max, &[size, array.offset]);
        let size = self.binary(BinaryOp::Subtract, size, array.offset);
        Ok(self.with(BinaryOp::Divide, size, stride.into()))
    }
}
