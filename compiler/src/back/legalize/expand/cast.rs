//! `bit_cast` and `reinterpret` between any plain data, through words under scalar layout.

use super::Expander;
use crate::back::legalize::bits::{from_word, from_words, to_word, to_words, with_uint};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::Layout;
use crate::base::{BinaryOp, Scalar};
use crate::ir::layout::{Form, LaidId, Layouts};
use crate::ir::{MatrixOrder, Term, Ty, Value};

/// The bytes of a value. A word that nothing was put in is zero.
struct Bytes {
    layouts: Layouts,
    words: Vec<Option<Value>>,
    /// As in slangc, `bit_cast` takes a matrix by rows whatever its order, unlike `reinterpret`.
    is_by_rows: bool,
}

impl Expander<'_, '_> {
    pub(super) fn cast(&mut self, value: Value, ty: Ty, is_exact: bool) -> Option<Value> {
        let (from, module) = (self.builder.ty(value), &mut *self.builder.module);
        if from == ty {
            return Some(value);
        }
        if let (Term::Scalar(a), Term::Scalar(b)) | (Term::Vector(a, _), Term::Vector(b, _)) =
            (module.terms[from], module.terms[ty])
            && module.terms.with_scalar(from, b) == ty
            && a.size() == b.size()
        {
            if a.is_integer() && b.is_integer() {
                return Some(self.builder.convert(value, b));
            }
            if a.size() >= 4 && a != Scalar::Bool && b != Scalar::Bool {
                return if is_exact { None } else { Some(self.builder.bit_cast(value, ty)) };
            }
        }

        let mut layouts = Layouts::new(self.session.options.matrix_order);
        let [source, target] =
            [from, ty].map(|side| layouts.lay_out(module, side, Layout::Scalar, None));
        let [have, want] = [source, target].map(|laid| layouts[laid].footprint);
        let is_same_size =
            have.size == want.size || have.stride(Layout::C) == want.stride(Layout::C);
        let show = |ty| module.display(&self.session.names, ty);
        let is_plain = module.is_plain_data(from) && module.is_plain_data(ty);
        let message = if ty == Ty::VOID || is_exact && !is_plain {
            format!(
                "only plain data has bits, so a `{}` cannot become a `{}`",
                show(from),
                show(ty)
            )
        } else if is_exact && !is_same_size {
            format!(
                "a `{}` has {} bytes, but a `{}` has {}",
                show(from),
                have.size,
                show(ty),
                want.size
            )
        } else if have.size.max(want.size) > limits::REINTERPRETED_BYTES {
            format!(
                "a value of more than {} bytes cannot be reinterpreted",
                limits::REINTERPRETED_BYTES
            )
        } else {
            let words = vec![None; have.size.max(want.size).div_ceil(4) as usize];
            let mut bytes = Bytes { layouts, words, is_by_rows: is_exact };
            self.pack(&mut bytes, source, 0, value);
            return Some(self.unpack(&mut bytes, target, 0));
        };
        self.session.report(Code::BitCastSize, self.builder.span, message);
        None
    }

    /// Swaps the rows and the columns of a matrix, a scalar at a time.
    fn transposed(&mut self, matrix: Value, ty: Ty) -> Value {
        let rows = self.builder.parts(matrix);
        let column_ty = self.builder.module.part_type(ty, 0);
        let count = self.builder.module.part_count(ty).unwrap_or(0);
        let columns = (0..count).map(|column| {
            let scalars = Vec::from_iter(rows.iter().map(|&row| self.part(row, column)));
            self.builder.construct(column_ty, &scalars)
        });
        let columns = Vec::from_iter(columns);
        self.builder.construct(ty, &columns)
    }

    /// For a matrix that goes by columns, its transpose, which has the same bytes and goes by rows.
    fn by_columns(&mut self, bytes: &mut Bytes, laid: LaidId) -> Option<LaidId> {
        if bytes.is_by_rows { None } else { bytes.layouts.transposed(self.builder.module, laid) }
    }

    /// The offset and the type of each part. Those of a matrix are its rows.
    fn places(&mut self, bytes: &mut Bytes, mut laid: LaidId) -> Vec<(u32, LaidId)> {
        let (module, ty) = (&mut *self.builder.module, bytes.layouts[laid].ty);
        if let Form::Matrix { .. } = bytes.layouts[laid].form {
            laid = bytes.layouts.lay_out(module, ty, Layout::Scalar, Some(MatrixOrder::RowMajor));
        }
        let count = module.part_count(ty).unwrap_or(0);
        (0..count).map(|index| bytes.layouts.part(module, laid, index)).collect()
    }

    fn pack(&mut self, bytes: &mut Bytes, laid: LaidId, offset: u32, value: Value) {
        if let Some(transpose) = self.by_columns(bytes, laid) {
            let value = self.transposed(value, bytes.layouts[transpose].ty);
            return self.pack(bytes, transpose, offset, value);
        }
        let Form::Scalar(scalar) = bytes.layouts[laid].form else {
            for ((start, laid), index) in self.places(bytes, laid).into_iter().zip(0..) {
                let part = self.part(value, index);
                self.pack(bytes, laid, offset + start, part);
            }
            return;
        };
        let (builder, index) = (&mut *self.builder, offset as usize / 4);
        if scalar.size() == 8 {
            return bytes.words[index..][..2].copy_from_slice(&to_words(builder, value).map(Some));
        }
        let bits = to_word(builder, value, scalar);
        let bits = with_uint(builder, BinaryOp::ShiftLeft, bits, offset % 4 * 8);
        let word =
            bytes.words[index].map_or(bits, |word| builder.binary(BinaryOp::BitOr, word, bits));
        bytes.words[index] = Some(word);
    }

    fn unpack(&mut self, bytes: &mut Bytes, laid: LaidId, offset: u32) -> Value {
        let ty = bytes.layouts[laid].ty;
        if let Some(transpose) = self.by_columns(bytes, laid) {
            let value = self.unpack(bytes, transpose, offset);
            return self.transposed(value, ty);
        }
        let Form::Scalar(scalar) = bytes.layouts[laid].form else {
            if bytes.layouts[laid].footprint.size == 0 {
                return self.builder.zero(ty);
            }
            let places = self.places(bytes, laid).into_iter();
            let parts: Vec<_> =
                places.map(|(start, laid)| self.unpack(bytes, laid, offset + start)).collect();
            return self.builder.construct(ty, &parts);
        };
        let builder = &mut *self.builder;
        let mut word = |index| {
            bytes.words[offset as usize / 4 + index as usize].unwrap_or_else(|| builder.uint(0))
        };
        if scalar.size() == 8 {
            let words = [word(0u32), word(1)];
            return from_words(builder, words, scalar);
        }
        let word = word(0);
        let word = with_uint(builder, BinaryOp::ShiftRight, word, offset % 4 * 8);
        from_word(builder, word, scalar)
    }
}
