//! Places in memory that has a layout, and the steps, loads and stores on them.
//!
//! Only scalars, vectors and real matrices are loaded and stored. Anything larger goes part by part.

use super::storage::{Floats, block_around, is_real_matrix, scalar_or_vector, stored_scalar};
use crate::back::legalize::bits::{from_words, to_words, with_uint};
use crate::base::{BinaryOp, Map, Name, Scalar};
use crate::interface::bind::{Bindings, array_of};
use crate::ir::layout::{Form, LaidId, Layouts};
use crate::ir::{
    AddressSpace, Builder, Decorations, GlobalId, MatrixOrder, SlotId, Term, TexelOp, Ty, Value,
    VulkanOp,
};

/// A longer array is copied by a loop.
const MAX_UNROLLED: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub laid: LaidId,
    pub at: At,
    /// The place is this row of `laid`, a matrix whose columns lie apart as vectors.
    pub row: Option<Index>,
    pub is_writable: bool,
}

#[derive(Clone, Copy)]
pub(super) enum At {
    /// It takes no bytes.
    Nowhere,
    /// An address in a global that has a storage type.
    Typed(Value, Floats),
    /// `known` bytes after `base`, a `uint64_t` that is a multiple of `alignment`.
    Physical { base: Value, known: u32, alignment: u32 },
    /// `known` bytes after `base`, a `uint`, in a byte-address buffer.
    Bytes { buffer: Buffer, base: Option<Value>, known: u32 },
    /// In a texel buffer: all of it, a texel, or a component of that.
    Texels { image: Value, texel: Option<Value>, component: Option<Value> },
}

/// A binding, or one element of it.
#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub slot: SlotId,
    pub element: Option<Value>,
}

#[derive(Clone, Copy)]
pub(super) enum Index {
    Known(u32),
    Dynamic(Value),
}

impl Index {
    pub fn of(builder: &Builder, value: Value) -> Self {
        let known = builder.function.integer(&builder.module.terms, value);
        // So that a multiple of it by any stride of a buffer does not wrap.
        let small = known.and_then(|known| u16::try_from(known).ok());
        small.map_or(Self::Dynamic(value), |known| Self::Known(known.into()))
    }

    pub fn value(self, builder: &mut Builder) -> Value {
        match self {
            Self::Known(index) => builder.uint(index),
            Self::Dynamic(index) => index,
        }
    }
}

pub(super) struct Places<'a> {
    pub layouts: &'a mut Layouts,
    pub bindings: &'a Bindings,
    /// The globals that show a byte-address buffer as an array of one scalar type.
    pub views: Map<(SlotId, Scalar), GlobalId>,
}

impl At {
    /// Moves by a multiple of a stride. In a type, that is to the element with this index.
    pub fn step(self, builder: &mut Builder, index: Index, stride: u32) -> Self {
        let mut scaled = |scalar| {
            let index = index.value(builder);
            let (index, stride) =
                (builder.convert(index, scalar), builder.integer(scalar, stride.into()));
            builder.binary(BinaryOp::Multiply, index, stride)
        };
        match (self, index) {
            (Self::Nowhere, _) => self,
            (Self::Typed(address, floats), _) => {
                let index = index.value(builder);
                Self::Typed(builder.element_address(address, index), floats)
            }
            (Self::Texels { image, texel: None, .. }, _) => {
                Self::Texels { image, texel: Some(index.value(builder)), component: None }
            }
            (Self::Texels { image, texel, .. }, _) => {
                Self::Texels { image, texel, component: Some(index.value(builder)) }
            }
            (_, Index::Known(index))
                if let Some(bytes @ ..0x1_0000) = index.checked_mul(stride) =>
            {
                self.plus(bytes)
            }
            (Self::Physical { base, known, alignment }, _) => {
                let bytes = scaled(Scalar::U64);
                let base = builder.binary(BinaryOp::Add, base, bytes);
                Self::Physical { base, known, alignment: common_alignment(alignment, stride) }
            }
            (Self::Bytes { buffer, base, known }, _) => {
                let bytes = scaled(Scalar::U32);
                let base = base.map_or(bytes, |base| builder.binary(BinaryOp::Add, base, bytes));
                Self::Bytes { buffer, base: Some(base), known }
            }
        }
    }

    fn plus(mut self, bytes: u32) -> Self {
        if let Self::Physical { known, .. } | Self::Bytes { known, .. } = &mut self {
            *known = known.wrapping_add(bytes);
        }
        self
    }

    /// The `uint64_t` of a physical place.
    pub fn physical_address(self, builder: &mut Builder) -> Option<Value> {
        let Self::Physical { base, known, .. } = self else { return None };
        if known == 0 {
            return Some(base);
        }
        let known = builder.integer(Scalar::U64, known.into());
        Some(builder.binary(BinaryOp::Add, base, known))
    }

    fn floats(self) -> Floats {
        if let Self::Typed(_, floats) = self { floats } else { Floats::AsThemselves }
    }
}

/// The greatest power of two that divides both.
fn common_alignment(alignment: u32, offset: u32) -> u32 {
    1 << (alignment | offset).trailing_zeros()
}

impl Places<'_> {
    pub fn type_of(&self, builder: &mut Builder, place: Place) -> Ty {
        let ty = self.layouts[place.laid].ty;
        match builder.module.terms[ty] {
            Term::Atomic(inner) => inner,
            _ if place.row.is_some() => builder.module.part_type(ty, 0),
            _ => ty,
        }
    }

    /// A field, an element, a row or a component.
    pub fn part(&mut self, builder: &mut Builder, place: Place, index: Index) -> Place {
        let form = &self.layouts[place.laid].form;
        let (laid, at) = match (form, place.at, place.row) {
            (Form::Struct(_, fields), at, _) => {
                let Index::Known(index) = index else { unreachable!("a field has a number") };
                let (before, (offset, laid)) = (&fields[..index as usize], fields[index as usize]);
                let is_indirect = builder.module.is_indirect(self.layouts[place.laid].ty);
                let at = match at {
                    At::Typed(..) if self.layouts.is_empty(laid) => At::Nowhere,
                    At::Typed(address, floats) if !is_indirect => {
                        let members = before.iter().filter(|field| !self.layouts.is_empty(field.1));
                        At::Typed(builder.field_address(address, members.count() as u32), floats)
                    }
                    _ => at.plus(offset),
                };
                (laid, at)
            }
            (&Form::Matrix { scalar, columns, .. }, At::Typed(_, floats), _)
                if is_real_matrix(form, floats) =>
            {
                let row = builder.module.terms.vector(scalar, columns);
                (self.layouts.natural(builder.module, row), place.at.step(builder, index, 0))
            }
            (Form::Matrix { order: MatrixOrder::ColumnMajor, .. }, _, None) => {
                return Place { row: Some(index), ..place };
            }
            (Form::Vector(_, 1), at, _) => (self.layouts.element(builder.module, place.laid).0, at),
            (_, at, row) => {
                let (laid, stride) = self.layouts.element(builder.module, place.laid);
                let element =
                    Place { laid, at: at.step(builder, index, stride), row: None, ..place };
                return row.map_or(element, |row| self.part(builder, element, row));
            }
        };
        Place { laid, at, row: None, ..place }
    }

    /// The address of a place that SPIR-V can load at once.
    pub fn leaf_address(&mut self, builder: &mut Builder, place: Place) -> Option<Value> {
        let form = &self.layouts[place.laid].form;
        match (form, place.at) {
            (_, At::Typed(address, floats)) if is_real_matrix(form, floats) => Some(address),
            (Form::Scalar(_) | Form::Vector(..), At::Typed(address, _)) => Some(address),
            (&Form::Scalar(scalar), At::Physical { .. } | At::Bytes { .. }) => {
                Some(self.address_as(builder, place.at, scalar, 1))
            }
            (&Form::Vector(scalar, len), At::Physical { .. }) => {
                Some(self.address_as(builder, place.at, scalar, len))
            }
            _ => None,
        }
    }

    /// The address of a scalar or a vector at a place in memory that has no type of its own.
    pub fn address_as(&mut self, builder: &mut Builder, at: At, scalar: Scalar, len: u32) -> Value {
        let scalar = stored_scalar(scalar, Floats::AsThemselves);
        match at {
            At::Physical { known, alignment, .. } => {
                let ty = scalar_or_vector(builder.module, scalar, len);
                let pointer = builder.module.terms.pointer(ty, AddressSpace::Physical);
                let address = at.physical_address(builder).expect("the place is physical");
                let alignment = builder.uint(common_alignment(alignment, known).max(scalar.size()));
                builder.intrinsic(VulkanOp::Physical, &[address, alignment], pointer)
            }
            At::Bytes { buffer, base, known } => {
                let index = match base {
                    None => builder.uint(known / scalar.size()),
                    Some(base) => {
                        let offset = with_uint(builder, BinaryOp::Add, base, known);
                        with_uint(builder, BinaryOp::ShiftRight, offset, scalar.size().ilog2())
                    }
                };
                let array = self.view(builder, buffer, scalar);
                builder.element_address(array, index)
            }
            At::Nowhere | At::Typed(..) | At::Texels { .. } => unreachable!("the place has a type"),
        }
    }

    /// The address of a byte-address buffer's contents, as an array of this scalar.
    pub fn view(&mut self, builder: &mut Builder, buffer: Buffer, scalar: Scalar) -> Value {
        let (slot, module) = (&self.bindings.slots[buffer.slot], &mut *builder.module);
        let id = *self.views.entry((buffer.slot, scalar)).or_insert_with(|| {
            let mut global = module.globals[slot.global].clone();
            let array = module.terms.intern(Term::RuntimeArray(Ty::scalar(scalar)));
            let decorations =
                Decorations { strides: vec![scalar.size()], ..Decorations::default() };
            let block = block_around(module, global.symbol, (array, decorations));
            global.ty = array_of(module, block, slot.count);
            module.globals.push(global)
        });
        let mut address = builder.global(id);
        if let Some(element) = buffer.element {
            address = builder.element_address(address, element);
        }
        builder.field_address(address, 0)
    }

    /// A scalar of eight bytes in a byte-address buffer need only be aligned to four.
    fn word_pair(&mut self, builder: &mut Builder, place: Place) -> Option<[Value; 2]> {
        let (Form::Scalar(scalar), At::Bytes { .. }) = (&self.layouts[place.laid].form, place.at)
        else {
            return None;
        };
        if scalar.size() != 8 {
            return None;
        }
        Some([0, 4].map(|offset| self.address_as(builder, place.at.plus(offset), Scalar::U32, 1)))
    }

    pub fn load(&mut self, builder: &mut Builder, place: Place) -> Value {
        let ty = self.type_of(builder, place);
        if self.layouts.is_empty(place.laid) || matches!(place.at, At::Nowhere) {
            return builder.zero(ty);
        }
        if let At::Texels { image, texel: Some(texel), component } = place.at {
            let whole = self.load_texel(builder, image, texel);
            return component.map_or(whole, |component| builder.element(whole, component));
        }
        if let Some(words) = self.word_pair(builder, place) {
            let words = words.map(|word| builder.load(word));
            let scalar = builder.module.terms.scalar_of(ty).expect("it is a scalar");
            return from_words(builder, words, scalar);
        }
        if let Some(address) = self.leaf_address(builder, place) {
            let stored = builder.load(address);
            return recast(builder, stored, ty, place.at.floats());
        }
        let count = builder.module.part_count(ty).expect("the type has a size");
        if matches!(builder.module.terms[ty], Term::Array(..)) && count > MAX_UNROLLED {
            let (copy, count) = (builder.variable(Name::EMPTY, ty), builder.uint(count));
            builder.for_each_index(count, |builder, index| {
                let element = self.part(builder, place, Index::Dynamic(index));
                let (value, address) =
                    (self.load(builder, element), builder.element_address(copy, index));
                builder.store(address, value);
            });
            return builder.load(copy);
        }
        let parts = Vec::from_iter((0..count).map(|index| {
            let part = self.part(builder, place, Index::Known(index));
            self.load(builder, part)
        }));
        builder.construct(ty, &parts)
    }

    pub fn store(&mut self, builder: &mut Builder, place: Place, value: Value) {
        if self.layouts.is_empty(place.laid) || matches!(place.at, At::Nowhere) {
            return;
        }
        if let At::Texels { image, texel: Some(texel), component } = place.at {
            let mut whole = value;
            if let Some(component) = component {
                let before = self.load_texel(builder, image, texel);
                let copy = builder.spill(before);
                let address = builder.element_address(copy, component);
                builder.store(address, value);
                whole = builder.load(copy);
            }
            builder.intrinsic(TexelOp::Store, &[image, texel, whole], Ty::VOID);
            return;
        }
        let ty = builder.ty(value);
        if let Some(addresses) = self.word_pair(builder, place) {
            for (address, word) in addresses.into_iter().zip(to_words(builder, value)) {
                builder.store(address, word);
            }
        } else if let Some(address) = self.leaf_address(builder, place) {
            let stored = recast(builder, value, builder.pointee(address), place.at.floats());
            builder.store(address, stored);
        } else if let Term::Array(_, count @ MAX_UNROLLED..) = builder.module.terms[ty] {
            let (copy, count) = (builder.spill(value), builder.uint(count));
            builder.for_each_index(count, |builder, index| {
                let address = builder.element_address(copy, index);
                let (element, part) =
                    (self.part(builder, place, Index::Dynamic(index)), builder.load(address));
                self.store(builder, element, part);
            });
        } else {
            for index in 0..builder.module.part_count(ty).expect("the type has a size") {
                let (part, value) =
                    (self.part(builder, place, Index::Known(index)), builder.part(value, index));
                self.store(builder, part, value);
            }
        }
    }

    fn load_texel(&mut self, builder: &mut Builder, image: Value, texel: Value) -> Value {
        let slot = self.bindings.slot_at(builder.module, &builder.function, image);
        let contents = self.layouts[slot.contents.expect("a texel buffer has contents")].ty;
        let (ty, level) = (builder.module.part_type(contents, 0), builder.uint(0));
        builder.intrinsic(TexelOp::Load, &[image, texel, level], ty)
    }
}

/// Converts between a value and its form in memory, in either direction.
fn recast(builder: &mut Builder, mut value: Value, ty: Ty, floats: Floats) -> Value {
    if builder.ty(value) == ty {
        return value;
    }
    if let Term::Vector(_, 1) = builder.module.terms[builder.ty(value)] {
        value = builder.part(value, 0);
    }
    let terms = &mut builder.module.terms;
    let from = builder.function.insts[value].ty;
    let [source, target] =
        [from, ty].map(|side| terms.scalar_of(side).expect("a leaf has numbers"));
    let converted = if floats == Floats::AsBits && source.is_float() != target.is_float() {
        let bits = terms.with_scalar(from, target);
        builder.bit_cast(value, bits)
    } else {
        builder.convert(value, target)
    };
    builder.splat(ty, converted)
}
