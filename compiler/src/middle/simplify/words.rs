//! Bit casts of structs and arrays whose scalars all have four bytes, done scalar by scalar.

use super::evaluator::Evaluator;
use super::tables::SMALL_ARRAY;
use crate::base::Scalar;
use crate::ir::{CastOp, Operands, Term, Ty, Value};

impl Evaluator<'_> {
    /// Differentiation has to see the cast whole, to report it.
    pub fn has_same_words(&self, from: Ty, to: Ty) -> bool {
        let is_aggregate =
            |ty| matches!(self.b.module.terms[ty], Term::Struct(..) | Term::Array(..));
        (is_aggregate(from) || is_aggregate(to))
            && !self.tables.is_flattening
            && self.word_count(from).is_some_and(|count| self.word_count(to) == Some(count))
    }

    /// `None` if the type is long, or has anything else.
    fn word_count(&self, ty: Ty) -> Option<u32> {
        let is_word = |scalar| matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32);
        let count = match self.b.module.terms[ty] {
            Term::Scalar(scalar) if is_word(scalar) => 1,
            Term::Vector(scalar, len) if is_word(scalar) => len,
            Term::Array(element, len @ 1..) => self.word_count(element)?.checked_mul(len)?,
            Term::Struct(..) => {
                let fields = self.b.module.fields(ty).iter();
                fields.map(|field| self.word_count(field.ty)).sum::<Option<u32>>()?
            }
            _ => return None,
        };
        if (1..=SMALL_ARRAY).contains(&count) { Some(count) } else { None }
    }

    pub fn recast_words(&mut self, value: Value, ty: Ty) -> Value {
        let mut words = Vec::new();
        self.push_words(value, &mut words);
        self.assemble(ty, &mut words.into_iter())
    }

    fn push_words(&mut self, value: Value, words: &mut Vec<Value>) {
        match self.term_of_type(value) {
            Term::Scalar(_) => words.push(value),
            _ => {
                for part in self.parts(value) {
                    self.push_words(part, words);
                }
            }
        }
    }

    fn assemble(&mut self, ty: Ty, words: &mut std::vec::IntoIter<Value>) -> Value {
        let Some(count) = self.b.module.part_count(ty) else {
            let word = words.next().expect("the types have as many words");
            return self.intrinsic(CastOp::BitCast.into(), Operands::One([word]), ty);
        };
        let parts = (0..count).map(|index| {
            let part = self.b.module.part_type(ty, index);
            self.assemble(part, words)
        });
        let parts = parts.collect();
        self.construct(ty, parts)
    }
}
