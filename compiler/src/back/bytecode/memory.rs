//! Steps to fields and elements, and loads and stores.
//!
//! A buffer has the natural layout of its storage type. Only scalars, vectors and matrices are
//! loaded from one or stored to one.

use inslang_vm::format::{Op, Preset, ResourceKind, Type};

use super::values::{Address, Held, type_of};
use super::{Body, Register, Writer};
use crate::base::Scalar;
use crate::ir::layout::Form;
use crate::ir::{GlobalId, Storage, Term, Ty, Value};

impl Writer<'_> {
    fn form(&mut self, ty: Ty) -> &Form {
        let laid = self.layouts.natural(self.module, ty);
        &self.layouts[laid].form
    }

    /// The bytes from one element, component or row to the next.
    pub fn stride(&mut self, ty: Ty, is_buffer: bool) -> u32 {
        match self.module.terms[ty] {
            Term::Vector(scalar, _) if is_buffer => scalar.size(),
            Term::Array(element, _) | Term::RuntimeArray(element) if !is_buffer => {
                4 * self.words(element)
            }
            Term::Vector(_, len) | Term::Matrix(_, len, _) if !is_buffer => {
                4 * self.words(ty) / len
            }
            _ => match *self.form(ty) {
                Form::Array { stride, .. } | Form::Matrix { stride, .. } => stride,
                _ => unreachable!("the type has elements"),
            },
        }
    }

    fn field_offset(&mut self, ty: Ty, index: usize, is_buffer: bool) -> u32 {
        if is_buffer && let Form::Struct(_, fields) = self.form(ty) {
            return fields[index].0;
        }
        self.module.fields(ty)[..index].iter().map(|field| 4 * self.words(field.ty)).sum()
    }
}

impl Body<'_, '_> {
    pub fn initialize(&mut self, id: GlobalId) {
        let module = self.writer.module;
        let global = &module.globals[id];
        if global.storage != Storage::Private {
            return;
        }
        let variable = self.writer.global(id);
        match module.initial_value(id).filter(|&constant| !module.terms.is_zero(constant)) {
            Some(constant) => {
                let value = self.writer.constant(constant, global.ty);
                self.assign(&variable, &value, global.ty);
            }
            None => self.clear(variable.address()),
        }
    }

    pub fn clear(&mut self, variable: Address) {
        self.emit(Op::Clear, Type::U32, [&[variable.resource], &[], &[]]);
    }

    /// The type of a value, or of what an address points to.
    pub fn contents(&self, value: Value) -> Ty {
        let ty = self.type_of(value);
        self.writer.module.terms.pointee(ty).unwrap_or(ty)
    }

    fn is_in_buffer(&self, value: Value) -> bool {
        matches!(self.held(value), Held::Memory(address) if self.writer.is_buffer(address.resource))
    }

    /// The part of type `ty` that starts at a byte of the whole.
    fn part_at(&mut self, whole: Value, offset: u32, ty: Ty) -> Held {
        let words = self.writer.words(ty) as usize;
        match self.held(whole) {
            Held::Registers(all) => Held::Registers(all[offset as usize / 4..][..words].to_vec()),
            Held::Memory(address) => Held::Memory(address.plus(offset)),
        }
    }

    /// Of a value or of an address.
    pub fn field(&mut self, whole: Value, index: u32, ty: Ty) -> Held {
        let (whole_ty, is_buffer) = (self.contents(whole), self.is_in_buffer(whole));
        let offset = self.writer.field_offset(whole_ty, index as usize, is_buffer);
        self.part_at(whole, offset, ty)
    }

    /// Of a value or of an address.
    pub fn element(&mut self, whole: Value, index: Value, ty: Ty) -> Held {
        let (terms, register) = (&self.writer.module.terms, self.held(index).registers()[0]);
        if let Held::Memory(array) = *self.held(whole)
            && let ResourceKind::Texture(..) | ResourceKind::Sampler(_) =
                self.writer.kernel.resources[array.resource as usize].kind
        {
            return Held::Memory(Address { base: register, ..array });
        }
        let whole_ty = self.contents(whole);
        let stride = self.writer.stride(whole_ty, self.is_in_buffer(whole));
        let known = self.function.constant(index).and_then(|constant| terms.as_integer(constant));
        let len = terms.element_count(whole_ty);
        if let (Some(known), Some(len)) = (known, len)
            && (0..len as i64).contains(&known)
        {
            return self.part_at(whole, known as u32 * stride, ty);
        }

        let array = match (self.held(whole).clone(), self.function.constant(whole)) {
            (Held::Memory(address), _) => address,
            (_, Some(constant)) => self.writer.table(constant),
            (value, None) => {
                let copy = self.writer.variable("", whole_ty);
                self.store(copy, whole_ty, value.registers());
                copy
            }
        };
        let op = if len.is_some() { Op::Index } else { Op::IndexTail };
        let inputs = [array.base, register, self.length(whole), self.writer.uint(stride)];
        let index_ty = if self.type_of(index) == Ty::INT { Type::I32 } else { Type::U32 };
        let base = self.draft.temporary();
        self.emit(op, index_ty, [&[array.resource], &[base], &inputs]);
        Held::Memory(Address { base, ..array })
    }

    pub fn length(&mut self, array: Value) -> Register {
        let ty = self.contents(array);
        if let Some(len) = self.writer.module.terms.element_count(ty) {
            return self.writer.uint(len);
        }
        let Address { resource, offset, .. } = self.held(array).address();
        let stride = self.writer.stride(ty, true);
        self.writer.preset(Preset::Length { resource, offset, stride })
    }

    pub fn load(&mut self, from: Address, ty: Ty, targets: &[Register]) {
        self.for_each_run(from, ty, targets, |this, from, targets, is_half| {
            if !is_half {
                let literals = [from.resource, from.offset];
                return this.emit(Op::Load, Type::U32, [&literals, targets, &[from.base]]);
            }
            let word = this.draft.temporary();
            this.emit(Op::Load, Type::U32, [&[from.resource, from.offset], &[word], &[from.base]]);
            let shift = this.shift_of_half(from);
            let bits = this.word(Op::ShiftRight, &[word, shift]);
            this.emit(Op::UnpackHalf, Type::U32, [&[], targets, &[bits]]);
        });
    }

    pub fn store(&mut self, to: Address, ty: Ty, sources: &[Register]) {
        self.for_each_run(to, ty, sources, |this, to, sources, is_half| {
            let literals = [to.resource, to.offset];
            if !is_half {
                let inputs = [&[to.base], sources].concat();
                return this.emit(Op::Store, Type::U32, [&literals, &[], &inputs]);
            }
            let (bits, shift) = (this.word(Op::PackHalf, sources), this.shift_of_half(to));
            let high = this.writer.uint(0xffff_0000);
            let kept = this.word(Op::ShiftRight, &[high, shift]);
            let added = this.word(Op::ShiftLeft, &[bits, shift]);
            this.emit(Op::StoreBits, Type::U32, [&literals, &[], &[to.base, kept, added]]);
        });
    }

    /// The number of its first bit in its word.
    fn shift_of_half(&mut self, at: Address) -> Register {
        let [offset, two, three] = [at.offset & 2, 2, 3].map(|number| self.writer.uint(number));
        let byte = self.word(Op::Xor, &[at.base, offset]);
        let byte = self.word(Op::And, &[byte, two]);
        self.word(Op::ShiftLeft, &[byte, three])
    }

    /// Visits the parts of a value that are consecutive words in memory, or else each `half`.
    fn for_each_run(
        &mut self,
        start: Address,
        ty: Ty,
        registers: &[Register],
        visit: fn(&mut Self, Address, &[Register], bool),
    ) {
        if !self.writer.is_buffer(start.resource) {
            return visit(self, start, registers, false);
        }
        let (scalar, columns, stride) = match self.writer.module.terms[ty] {
            Term::Scalar(scalar) => (scalar, 1, 0),
            Term::Vector(scalar, len) => (scalar, len, 0),
            Term::Matrix(scalar, _, columns) => (scalar, columns, self.writer.stride(ty, true)),
            other => unreachable!("{other:?} is not copied whole from a buffer"),
        };
        let rows = registers.chunks(columns as usize * type_of(scalar).words());
        for (row, index) in rows.zip(0..) {
            let start = start.plus(index * stride);
            if scalar != Scalar::F16 {
                visit(self, start, row, false);
                continue;
            }
            for (half, index) in row.chunks(1).zip(0..) {
                visit(self, start.plus(2 * index), half, true);
            }
        }
    }
}
