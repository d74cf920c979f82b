//! Places in buffers, and loads and stores of whole values, a part at a time.

use super::storage::{Space, Storages};
use super::words::Words;
use crate::base::{Name, Scalar};
use crate::ir::layout::{Form, LaidId};
use crate::ir::{Builder, GeometryOp, Term, Ty, Value};

/// A longer array is copied by a loop.
const MAX_UNROLLED: u32 = 8;

/// What an address into a buffer becomes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub laid: LaidId,
    pub space: Space,
    pub at: At,
    /// The place is this row of a column-major matrix, and `laid` is that matrix's transpose.
    pub row: Option<Index>,
}

#[derive(Clone, Copy)]
pub(super) enum At {
    /// The address of a storage type.
    Typed(Value),
    Words(Words),
    /// It takes no bytes.
    Nowhere,
}

#[derive(Clone, Copy)]
pub(super) enum Index {
    Known(u32),
    Dynamic(Value),
}

impl Index {
    pub fn of(builder: &Builder, value: Value) -> Self {
        let known = builder
            .function
            .constant(value)
            .and_then(|constant| builder.module.terms.as_integer(constant));
        known.map_or(Index::Dynamic(value), |known| Index::Known(known as u32))
    }

    fn value(self, builder: &mut Builder) -> Value {
        match self {
            Index::Known(known) => builder.uint(known),
            Index::Dynamic(value) => value,
        }
    }
}

impl Storages<'_> {
    /// The type that the program sees.
    pub fn type_of(&self, builder: &mut Builder, place: Place) -> Ty {
        match (place.row, &self.layouts[place.laid].form) {
            (Some(_), &Form::Matrix { scalar, rows, .. }) => {
                builder.module.terms.vector(scalar, rows)
            }
            _ => self.layouts[place.laid].ty,
        }
    }

    /// A field, an element or a row.
    pub fn part(&mut self, builder: &mut Builder, place: Place, mut index: Index) -> Place {
        if let Some(row) = place.row {
            let column = self.part(builder, Place { row: None, ..place }, index);
            return self.part(builder, column, row);
        }
        if let Some(laid) = self.layouts.transposed(builder.module, place.laid) {
            return Place { laid, row: Some(index), ..place };
        }
        let count = builder.module.part_count(self.layouts[place.laid].ty);
        if let (Index::Known(known), Some(count @ 1..)) = (&mut index, count) {
            *known = (*known).min(count - 1);
        }
        let (offset, laid) = match index {
            Index::Known(index) => self.layouts.part(builder.module, place.laid, index),
            Index::Dynamic(_) => self.layouts.part(builder.module, place.laid, 1),
        };
        let at = match (place.at, index) {
            _ if count == Some(0) || self.layouts.is_empty(laid) => At::Nowhere,
            (At::Nowhere, _) => At::Nowhere,
            (At::Typed(address), _) => At::Typed(self.typed_part(builder, address, index)),
            (At::Words(words), Index::Known(_)) => At::Words(words.plus(offset)),
            (At::Words(words), Index::Dynamic(index)) => {
                At::Words(words.indexed(builder, index, offset))
            }
        };
        Place { laid, at, ..place }
    }

    fn typed_part(&self, builder: &mut Builder, address: Value, index: Index) -> Value {
        let storage = builder.pointee(address);
        match (builder.module.terms[storage], index) {
            (Term::Scalar(_), _) => address,
            (Term::Struct(..), Index::Known(index)) => {
                builder.field_address(address, self.members[&storage][index as usize])
            }
            _ => {
                let index = index.value(builder);
                let element = builder.element_address(address, index);
                if self.padded.contains(&builder.pointee(element)) {
                    builder.field_address(element, 0)
                } else {
                    element
                }
            }
        }
    }

    /// The address, if one instruction can access the whole place.
    fn direct(builder: &Builder, place: Place) -> Option<Value> {
        let (At::Typed(address), None) = (place.at, place.row) else { return None };
        builder.module.terms.scalar_of(builder.pointee(address)).map(|_| address)
    }

    fn transposed(&mut self, builder: &mut Builder, place: Place) -> Option<Place> {
        Some(Place { laid: self.layouts.transposed(builder.module, place.laid)?, ..place })
    }

    fn is_looped(builder: &Builder, place: Place, ty: Ty) -> bool {
        place.space != Space::PushConstant
            && matches!(builder.module.terms[ty], Term::Array(_, len) if len > MAX_UNROLLED)
    }

    pub fn load(&mut self, builder: &mut Builder, place: Place) -> Value {
        let ty = self.type_of(builder, place);
        if let At::Nowhere = place.at {
            return builder.zero(ty);
        }
        if let Some(transposed) = self.transposed(builder, place) {
            let columns = self.load(builder, transposed);
            return builder.intrinsic(GeometryOp::Transpose, &[columns], ty);
        }
        if let Some(address) = Self::direct(builder, place) {
            let mut value = builder.load(address);
            if builder.module.terms.scalar_of(ty) == Some(Scalar::Bool) {
                value = builder.convert(value, Scalar::Bool);
            }
            let is_single = matches!(builder.module.terms[ty], Term::Vector(_, 1));
            return if is_single { builder.construct(ty, &[value]) } else { value };
        }
        if let (At::Words(words), &Form::Scalar(scalar)) =
            (place.at, &self.layouts[place.laid].form)
        {
            return words.load(builder, scalar);
        }
        let count = builder.module.part_count(ty).expect("only sized values are loaded");
        if Self::is_looped(builder, place, ty) {
            let (copy, count) = (builder.variable(Name::EMPTY, ty), builder.uint(count));
            builder.for_each_index(count, |builder, index| {
                let element = self.part(builder, place, Index::Dynamic(index));
                let element = self.load(builder, element);
                let address = builder.element_address(copy, index);
                builder.store(address, element);
            });
            return builder.load(copy);
        }
        let parts: Vec<_> = (0..count)
            .map(|index| {
                let part = self.part(builder, place, Index::Known(index));
                self.load(builder, part)
            })
            .collect();
        builder.construct(ty, &parts)
    }

    pub fn store(&mut self, builder: &mut Builder, place: Place, mut value: Value) {
        let ty = self.type_of(builder, place);
        if let At::Nowhere = place.at {
            return;
        }
        if let Some(transposed) = self.transposed(builder, place) {
            let columns = builder.intrinsic(
                GeometryOp::Transpose,
                &[value],
                self.layouts[transposed.laid].ty,
            );
            return self.store(builder, transposed, columns);
        }
        if let Some(address) = Self::direct(builder, place) {
            if let Term::Vector(_, 1) = builder.module.terms[ty] {
                value = builder.part(value, 0);
            }
            if builder.module.terms.scalar_of(ty) == Some(Scalar::Bool) {
                value = builder.convert(value, Scalar::U32);
            }
            return builder.store(address, value);
        }
        if let (At::Words(words), &Form::Scalar(scalar)) =
            (place.at, &self.layouts[place.laid].form)
        {
            return words.store(builder, value, scalar);
        }
        let count = builder.module.part_count(ty).expect("only sized values are stored");
        if Self::is_looped(builder, place, ty) {
            let count = builder.uint(count);
            return builder.for_each_index(count, |builder, index| {
                let target = self.part(builder, place, Index::Dynamic(index));
                let element = builder.element(value, index);
                self.store(builder, target, element);
            });
        }
        for index in 0..count {
            let target = self.part(builder, place, Index::Known(index));
            let part = builder.part(value, index);
            self.store(builder, target, part);
        }
    }
}
