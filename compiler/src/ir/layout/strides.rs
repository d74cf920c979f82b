//! Strides that SPIR-V gives, in the place of those that the layout would.

use super::{Footprint, Form, Laid, LaidId, Layouts};
use crate::base::reflect::Layout;
use crate::ir::{Decorations, MatrixOrder, Module, Ty};

impl Layouts {
    /// Lays out the type of a field or a buffer, as its decorations ask.
    pub fn lay_out_declared(
        &mut self,
        module: &Module,
        ty: Ty,
        layout: Layout,
        decorations: &Decorations,
    ) -> LaidId {
        let laid = self.lay_out(module, ty, layout, decorations.matrix_order);
        self.with_strides(laid, &decorations.strides)
    }

    /// The strides are those of nested arrays, from the outermost, and then that of a matrix.
    pub(super) fn with_strides(&mut self, laid: LaidId, strides: &[u32]) -> LaidId {
        let Some((&wanted, inner)) = strides.split_first() else { return laid };
        let key = (laid, strides.to_vec());
        if let Some(&known) = self.strided.get(&key) {
            return known;
        }
        let Laid { ty, layout, footprint, mut form } = self[laid].clone();
        let (part, count, stride) = match &mut form {
            Form::Array { element, len, stride } => {
                *element = self.with_strides(*element, inner);
                (self[*element].footprint, len.unwrap_or(0), stride)
            }
            Form::Matrix { stride, .. } if *stride == wanted => return laid,
            &mut Form::Matrix { scalar, rows, columns, order, ref mut stride } => {
                let (count, len) =
                    if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                (Footprint::vector(layout, scalar, len), count, stride)
            }
            _ => return laid,
        };
        *stride = wanted;
        let footprint = Footprint { size: part.array_size(layout, count, wanted), ..footprint };
        let strided = self.laid.push(Laid { ty, layout, footprint, form });
        self.strided.insert(key, strided);
        strided
    }
}
