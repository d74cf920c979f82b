//! Types. Those in buffers have offsets and strides, which no other may have.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::{Writer, ids, literal, short};
use crate::base::{Handle, Scalar};
use crate::ir::layout::{Form, LaidId};
use crate::ir::{Resource, StructId, Term, Ty};

impl Writer<'_> {
    /// A scalar, or a vector if `len` is above one.
    pub(super) fn shape(&mut self, scalar: Scalar, len: u32) -> Word {
        let known = self.shapes[scalar as usize][len as usize - 1];
        if known != 0 {
            return known;
        }
        let id = if len > 1 {
            let component = self.shape(scalar, 1);
            self.plain_type(Op::TypeVector, &[Operand::IdRef(component), literal(len)])
        } else {
            self.scalar(scalar)
        };
        self.shapes[scalar as usize][len as usize - 1] = id;
        id
    }

    /// A module has each such type once, and under the Vulkan profile assembly may declare it too.
    fn plain_type(&mut self, op: Op, operands: &[Operand]) -> Word {
        if self.is_for_vulkan {
            self.declare_once(op, None, operands)
        } else {
            self.declare(op, None, operands)
        }
    }

    fn scalar(&mut self, scalar: Scalar) -> Word {
        match scalar {
            Scalar::F16 => self.capability(Capability::Float16),
            Scalar::F64 => self.capability(Capability::Float64),
            Scalar::I64 | Scalar::U64 => self.capability(Capability::Int64),
            Scalar::I16 | Scalar::U16 => self.capability(Capability::Int16),
            Scalar::I8 | Scalar::U8 => self.capability(Capability::Int8),
            _ => {}
        }
        let width = literal(8 * scalar.size());
        match scalar {
            Scalar::Bool => self.plain_type(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.plain_type(Op::TypeFloat, &[width]),
            _ => self.plain_type(Op::TypeInt, &[width, literal(scalar.is_signed_integer() as u32)]),
        }
    }

    #[inline(always)]
    pub(super) fn ty(&mut self, ty: Ty) -> Word {
        if self.terms[ty.index()] == 0 {
            self.terms[ty.index()] = self.declare_type(ty);
        }
        self.terms[ty.index()]
    }

    fn declare_type(&mut self, ty: Ty) -> Word {
        let module = self.module;
        match module.terms[ty] {
            Term::Void => self.plain_type(Op::TypeVoid, &[]),
            Term::Scalar(scalar) => self.shape(scalar, 1),
            Term::Vector(scalar, len) => self.shape(scalar, len),
            Term::Matrix(scalar, rows, columns) => {
                let row = self.shape(scalar, columns);
                self.plain_type(Op::TypeMatrix, &[Operand::IdRef(row), literal(rows)])
            }
            Term::Array(element, len) => {
                let element = self.ty(element);
                self.array(element, Some(len))
            }
            Term::Struct(id, _) => {
                let members: Vec<_> =
                    module.structs[id].fields.iter().map(|field| self.ty(field.ty)).collect();
                self.structure(id, &members)
            }
            Term::Resource(Resource::RayQuery) => self.ray_type(Op::TypeRayQueryKHR),
            Term::CooperativeMatrix(matrix) => self.cooperative_matrix(matrix),
            other => unreachable!("{other:?} is no type of a value after legalization"),
        }
    }

    pub(super) fn array(&mut self, element: Word, len: Option<u32>) -> Word {
        match len.map(|len| self.uint(len)) {
            Some(len) => self.declare(Op::TypeArray, None, &ids(&[element, len])),
            None => self.declare(Op::TypeRuntimeArray, None, &ids(&[element])),
        }
    }

    pub(super) fn structure(&mut self, id: StructId, members: &[Word]) -> Word {
        let (source, names) = (&self.module.structs[id], &self.session.names);
        let word = self.declare(Op::TypeStruct, None, &ids(members));
        self.name(word, &names[source.symbol.name]);
        for (field, index) in source.fields.iter().zip(0..) {
            let operands = [Operand::IdRef(word), literal(index), short(&names[field.name]).into()];
            self.out.names.statement(Op::MemberName, &operands);
        }
        word
    }

    pub(super) fn pointer(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.declare_once(Op::TypePointer, None, &[class.into(), Operand::IdRef(pointee)])
    }

    /// The type of a whole buffer, which no other type may contain.
    pub(super) fn block(&mut self, ty: Ty, class: StorageClass) -> Word {
        let is_half = |term| matches!(term, Term::Scalar(scalar) | Term::Vector(scalar, _) | Term::Matrix(scalar, ..) if scalar == Scalar::F16);
        if self.module.contains(ty, &is_half) {
            self.capability(match class {
                StorageClass::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StorageBuffer16BitAccess,
            });
        }
        let laid = self.layouts.natural(self.module, ty);
        let id = self.declare_buffer_type(laid);
        self.decorate(id, Decoration::Block, None);
        id
    }

    fn buffer_type(&mut self, laid: LaidId) -> Word {
        let ty = self.layouts[laid].ty;
        if let Some(&known) = self.buffer_types.get(&ty) {
            return known;
        }
        let id = self.declare_buffer_type(laid);
        self.buffer_types.insert(ty, id);
        id
    }

    fn declare_buffer_type(&mut self, laid: LaidId) -> Word {
        match self.layouts[laid].form.clone() {
            Form::Array { element, len, stride } => {
                let element = self.buffer_type(element);
                let id = self.array(element, len);
                self.decorate(id, Decoration::ArrayStride, Some(literal(stride)));
                id
            }
            Form::Struct(id, fields) => {
                let members: Vec<_> =
                    fields.iter().map(|field| self.buffer_type(field.1)).collect();
                let id = self.structure(id, &members);
                for ((offset, mut laid), index) in fields.into_iter().zip(0..) {
                    self.decorate_member(id, index, Decoration::Offset, Some(offset));
                    while let Form::Array { element, .. } = self.layouts[laid].form {
                        laid = element;
                    }
                    if let Form::Matrix { stride, .. } = self.layouts[laid].form {
                        self.decorate_member(id, index, Decoration::ColMajor, None);
                        self.decorate_member(id, index, Decoration::MatrixStride, Some(stride));
                    }
                }
                id
            }
            _ => self.ty(self.layouts[laid].ty),
        }
    }

    pub(super) fn decorate_member(
        &mut self,
        id: Word,
        index: u32,
        decoration: Decoration,
        value: Option<u32>,
    ) {
        let operands = [id, index, decoration as Word, value.unwrap_or(0)];
        let count = if value.is_some() { 4 } else { 3 };
        self.out.annotations.add(Op::MemberDecorate, None, None, &operands[..count]);
    }
}
