//! The types of buffers, with the offsets and strides that legalization has stated on their fields.

use rspirv::spirv::{Decoration, StorageClass, Word};

use crate::back::spirv::{Writer, literal};
use crate::ir::{MatrixOrder, StructId, Term, Ty};

impl Writer<'_> {
    /// The type of a whole buffer, which no other type may contain.
    pub(super) fn stated_block(&mut self, ty: Ty, class: StorageClass) -> Word {
        let Term::Struct(source, _) = self.module.terms[ty] else {
            unreachable!("a buffer is a struct")
        };
        self.allow_narrow_scalars(ty, class);
        let id = self.stated_struct(source);
        self.decorate(id, Decoration::Block, None);
        id
    }

    fn stated_struct(&mut self, source: StructId) -> Word {
        let fields = &self.module.structs[source].fields;
        let members = Vec::from_iter(
            fields.iter().map(|field| self.stated_type(field.ty, &field.decorations.strides)),
        );
        let id = self.structure(source, &members);
        for (field, index) in fields.iter().zip(0..) {
            let stated = &field.decorations;
            self.decorate_member(id, index, Decoration::Offset, Some(stated.offset.unwrap_or(0)));
            if let Some(order) = stated.matrix_order {
                // Slang's rows are SPIR-V's columns.
                let order = match order {
                    MatrixOrder::RowMajor => Decoration::ColMajor,
                    MatrixOrder::ColumnMajor => Decoration::RowMajor,
                };
                self.decorate_member(id, index, order, None);
                self.decorate_member(
                    id,
                    index,
                    Decoration::MatrixStride,
                    stated.strides.last().copied(),
                );
            }
        }
        id
    }

    /// `strides` are those of the nested arrays, from the outermost.
    fn stated_type(&mut self, ty: Ty, strides: &[u32]) -> Word {
        let (element, len) = match self.module.terms[ty] {
            Term::Array(element, len) => (element, Some(len)),
            Term::RuntimeArray(element) => (element, None),
            Term::Struct(source, _) => {
                let id = self
                    .buffer_types
                    .get(&ty)
                    .copied()
                    .unwrap_or_else(|| self.stated_struct(source));
                self.buffer_types.insert(ty, id);
                return id;
            }
            _ => return self.ty(ty),
        };
        let element = self.stated_type(element, &strides[1..]);
        let id = self.array(element, len);
        self.decorate(id, Decoration::ArrayStride, Some(literal(strides[0])));
        id
    }
}
