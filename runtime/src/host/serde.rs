//! Host types in serde, as their values without padding.
//!
//! serde lacks arrays of more than 32 elements, and `half` would give the bits of a number. So a
//! generated struct names a form for such a field, with [`As`].

use core::fmt;
use core::marker::PhantomData;

use half::f16;
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Bool, BoolVector, ColumnMajor, Lanes, Padded, PaddedArray, RowMajor, Scalar};

/// A form in which a `T` can be serialized.
pub trait Write<T> {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>;
}

/// A form from which a `T` can be deserialized.
pub trait Read<T> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>;
}

/// What `#[serde(with)]` takes for a field of the form `F`.
pub struct As<F>(PhantomData<F>);

impl<F> As<F> {
    /// Writes a field.
    pub fn serialize<T, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>
    where
        F: Write<T>,
    {
        F::write(value, serializer)
    }

    /// Reads a field.
    pub fn deserialize<'de, T, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>
    where
        F: Read<T>,
    {
        F::read(deserializer)
    }
}

/// The form that a type has of its own.
pub enum Plain {}

impl<T: Serialize> Write<T> for Plain {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        value.serialize(serializer)
    }
}

impl<T: DeserializeOwned> Read<T> for Plain {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::deserialize(deserializer)
    }
}

/// A `half` as an `f32`.
pub enum Widened {}

impl Write<f16> for Widened {
    fn write<S: Serializer>(value: &f16, serializer: S) -> Result<S::Ok, S::Error> {
        value.to_f32().serialize(serializer)
    }
}

impl Read<f16> for Widened {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f16, D::Error> {
        f32::deserialize(deserializer).map(f16::from_f32)
    }
}

/// An array of any length as a tuple, as serde has short ones, with each element in the form `F`.
pub struct Each<F>(PhantomData<F>);

impl<T, F: Write<T>, const N: usize> Write<[T; N]> for Each<F> {
    fn write<S: Serializer>(array: &[T; N], serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        for element in array {
            tuple.serialize_element(&InForm::<_, F>(element, PhantomData))?;
        }
        tuple.end()
    }
}

impl<T, F: Read<T>, const N: usize> Read<[T; N]> for Each<F> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[T; N], D::Error> {
        deserializer.deserialize_tuple(N, ArrayVisitor::<T, F, N>(PhantomData))
    }
}

struct ArrayVisitor<T, F, const N: usize>(PhantomData<(T, F)>);

impl<'de, T, F: Read<T>, const N: usize> Visitor<'de> for ArrayVisitor<T, F, N> {
    type Value = [T; N];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of length {N}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<[T; N], A::Error> {
        let mut elements = Vec::with_capacity(N);
        while elements.len() < N
            && let Some(InForm::<T, F>(element, _)) = sequence.next_element()?
        {
            elements.push(element);
        }
        elements.try_into().map_err(|short: Vec<T>| de::Error::invalid_length(short.len(), &self))
    }
}

struct InForm<T, F>(T, PhantomData<F>);

impl<T, F: Write<T>> Serialize for InForm<&T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        F::write(self.0, serializer)
    }
}

impl<'de, T, F: Read<T>> Deserialize<'de> for InForm<T, F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        F::read(deserializer).map(|value| Self(value, PhantomData))
    }
}

/// A scalar, or arrays of them, whose form follows from the type.
pub trait Numbers: Sized {
    /// The form.
    type Form: Write<Self> + Read<Self>;
}

macro_rules! plain_numbers {
    ($($scalar:ty),*) => {$(
        impl Numbers for $scalar {
            type Form = Plain;
        }
    )*};
}
plain_numbers!(Bool, u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);

impl Numbers for f16 {
    type Form = Widened;
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    type Form = Each<T::Form>;
}

impl<const N: usize> Numbers for BoolVector<N> {
    type Form = Plain;
}

/// Serializes a type as the [`Numbers`] that the first closure gives, and the second takes.
macro_rules! as_numbers {
    ([$($generics:tt)*] $ty:ty as $numbers:ty: $give:expr, $take:expr) => {
        impl<$($generics)*> Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let give: fn(&Self) -> $numbers = $give;
                <$numbers as Numbers>::Form::write(&give(self), serializer)
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$numbers as Numbers>::Form::read(deserializer).map($take)
            }
        }
    };
}

impl Numbers for bool {
    type Form = Plain;
}

as_numbers!([] Bool as bool: |value| value.get(), Self::new);
as_numbers!([const N: usize] BoolVector<N> as [Bool; N]: |vector| vector.0, Self);
as_numbers! {
    [T: Lanes + Numbers, const PAD: usize] Padded<T, PAD> as T: |padded| padded.value, Self::new
}
as_numbers! {
    [T: Lanes + Numbers, const N: usize, const PAD: usize]
    PaddedArray<T, N, PAD> as [T; N]: Self::to_array, Self::new
}
as_numbers! {
    [T: Scalar + Numbers, const R: usize, const C: usize, const PAD: usize]
    ColumnMajor<T, R, C, PAD> as [[T; R]; C]: Self::columns, Self::from_columns
}
as_numbers! {
    [T: Scalar + Numbers, const R: usize, const C: usize, const PAD: usize]
    RowMajor<T, R, C, PAD> as [[T; C]; R]: Self::rows, Self::from_rows
}
