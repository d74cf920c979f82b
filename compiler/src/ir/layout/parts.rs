//! Steps from a type that is laid out to its parts.

use super::{Form, LaidId, Layouts};
use crate::ir::{MatrixOrder, Module, Term, Ty};

impl Layouts {
    /// The type and the stride of the elements of an array or a vector, or of the contiguous vectors
    /// of a matrix.
    pub fn element(&mut self, module: &mut Module, laid: LaidId) -> (LaidId, u32) {
        let (ty, stride) = match self[laid].form {
            Form::Array { element, stride, .. } => return (element, stride),
            Form::Vector(scalar, _) => (Ty::scalar(scalar), scalar.size()),
            Form::Matrix { scalar, rows, columns, order, stride } => {
                let len = if order == MatrixOrder::RowMajor { columns } else { rows };
                (module.terms.vector(scalar, len), stride)
            }
            _ => unreachable!("the type has elements"),
        };
        (self.lay_out(module, ty, self[laid].layout, None), stride)
    }

    /// For a column-major matrix, the row-major one that has the same bytes: its transpose.
    pub fn transposed(&mut self, module: &mut Module, laid: LaidId) -> Option<LaidId> {
        let Form::Matrix { scalar, rows, columns, order: MatrixOrder::ColumnMajor, stride } =
            self[laid].form
        else {
            return None;
        };
        let ty = module.terms.intern(Term::Matrix(scalar, columns, rows));
        let natural = self.lay_out(module, ty, self[laid].layout, Some(MatrixOrder::RowMajor));
        Some(self.with_strides(natural, &[stride]))
    }

    /// The offset and the type of a field, an element or a contiguous vector.
    pub fn part(&mut self, module: &mut Module, laid: LaidId, index: u32) -> (u32, LaidId) {
        if let Form::Struct(_, fields) = &self[laid].form {
            return fields[index as usize];
        }
        let (element, stride) = self.element(module, laid);
        (index.wrapping_mul(stride), element)
    }

    /// The layout of a variable of the type: std430, with each row of a matrix contiguous.
    pub fn natural(&mut self, module: &Module, ty: Ty) -> LaidId {
        self.lay_out(module, ty, crate::base::reflect::Layout::Std430, Some(MatrixOrder::RowMajor))
    }
}
