//! Values as bytes. Every number is a variable-length integer, and every enum a fixed tag.
//!
//! Most numbers in a record are below 8, so there a digit is half a byte.

use std::rc::Rc;

use super::lines::SpanReader;
use super::{BinaryModule, Hash, Output, Record};
use crate::base::Name;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::ir::{EnumId, FunctionId, GlobalId, Module, StructId, TableId, Ty};

/// Why a file cannot be loaded.
pub(crate) struct Damaged(pub String);

pub(crate) type Decoded<T> = Result<T, Damaged>;

impl Damaged {
    pub fn new(reason: &str) -> Self {
        Self(reason.into())
    }

    /// For code that decodes, but that the verifier refuses.
    pub fn invalid(fault: &str) -> Self {
        Self(format!("it is damaged ({fault})"))
    }
}

impl Default for Damaged {
    fn default() -> Self {
        Self::new("it is damaged")
    }
}

/// A handle of the IR. A file holds a link in its place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Entity {
    Function(FunctionId),
    Struct(StructId),
    Enum(EnumId),
    Global(GlobalId),
    Table(TableId),
    Interface(Name),
    /// A key of a witness table.
    Key(Name),
}

/// Gives numbers to the things that records refer to, while they are written.
pub(crate) trait Sink {
    fn output(&mut self) -> &mut Output;
    fn session(&mut self) -> &mut Session;
    fn module(&self) -> &Module;
    fn term(&mut self, term: Ty) -> u32;
    fn link(&mut self, entity: Entity) -> u32;
    /// The item that holds the IR of a function's body.
    fn body(&mut self, body: &crate::front::syntax::Body) -> u32;
}

/// Finds what records refer to.
pub(crate) trait Source {
    fn session(&mut self) -> &mut Session;

    fn module(&mut self) -> Decoded<&mut Module> {
        Err(Damaged::default())
    }

    fn term(&mut self, _: u32) -> Decoded<Ty> {
        Err(Damaged::default())
    }

    fn link(&mut self, _: u32) -> Decoded<Entity> {
        Err(Damaged::default())
    }
}

/// A [`Source`] for records that refer to names alone, and hold no IR.
pub(crate) struct Names<'s>(pub &'s mut Session);

impl Source for Names<'_> {
    fn session(&mut self) -> &mut Session {
        self.0
    }
}

pub(crate) struct Writer<'a> {
    pub sink: &'a mut dyn Sink,
    record: Record,
    /// The low half of the next byte, while that waits for its high half.
    low: Option<u8>,
}

impl Writer<'_> {
    pub fn encode(sink: &mut dyn Sink, value: &impl Codec) -> Record {
        let mut writer = Writer { sink, record: Record::default(), low: None };
        value.write(&mut writer);
        if let Some(low) = writer.low {
            writer.record.bytes.push(low);
        }
        writer.record
    }

    pub fn number(&mut self, mut number: u64) {
        while number >= 8 {
            self.digit(number as u8 & 7 | 8);
            number >>= 3;
        }
        self.digit(number as u8);
    }

    fn digit(&mut self, digit: u8) {
        self.low = match self.low {
            Some(low) => {
                self.record.bytes.push(low | digit << 4);
                None
            }
            None => Some(digit),
        };
    }
}

pub(crate) struct Reader<'a> {
    pub source: &'a mut dyn Source,
    module: &'a BinaryModule,
    bytes: &'a [u8],
    /// The position, counted in halves of bytes.
    at: usize,
    spans: Option<SpanReader<'a>>,
    depth: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        module: &'a BinaryModule,
        bytes: &'a [u8],
        spans: Option<SpanReader<'a>>,
        source: &'a mut dyn Source,
    ) -> Self {
        Self { source, module, bytes, at: 0, spans, depth: 0 }
    }

    pub(super) fn whole<T: Codec>(mut self) -> Decoded<T> {
        let value = T::read(&mut self)?;
        if self.digits_left() <= 1 { Ok(value) } else { Err(Damaged::default()) }
    }

    /// The version of the file's format.
    pub fn version(&self) -> u32 {
        self.module.version
    }

    pub fn number(&mut self) -> Decoded<u64> {
        let (mut number, mut shift) = (0, 0);
        while shift < 64 {
            let digit = self.digit()?;
            number |= (digit as u64 & 7) << shift;
            if digit < 8 {
                return Ok(number);
            }
            shift += 3;
        }
        Err(Damaged::default())
    }

    fn digit(&mut self) -> Decoded<u8> {
        if self.digits_left() == 0 {
            return Err(Damaged::default());
        }
        let digit = self.bytes[self.at / 2] >> (self.at % 2 * 4) & 15;
        self.at += 1;
        Ok(digit)
    }

    fn digits_left(&self) -> usize {
        2 * self.bytes.len() - self.at
    }

    /// Reads something that can hold its own kind.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Decoded<T>) -> Decoded<T> {
        if self.depth > 4 * limits::NESTING {
            return Err(Damaged::default());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// The length of a list, which is checked since each element takes at least a digit.
    pub fn length(&mut self) -> Decoded<usize> {
        let length = u32::read(self)? as usize;
        if length <= self.digits_left() { Ok(length) } else { Err(Damaged::default()) }
    }
}

pub(crate) trait Codec: Sized {
    fn write(&self, w: &mut Writer);
    fn read(r: &mut Reader) -> Decoded<Self>;
}

/// The fields in the order given, which must name them all.
macro_rules! codec_struct {
    ($name:path { $($field:ident),* }) => {
        impl $crate::front::serialize::Codec for $name {
            fn write(&self, w: &mut $crate::front::serialize::Writer) {
                let Self { $($field),* } = self;
                $($field.write(w);)*
            }

            fn read(r: &mut $crate::front::serialize::Reader) -> $crate::front::serialize::Decoded<Self> {
                Ok(Self { $($field: $crate::front::serialize::Codec::read(r)?),* })
            }
        }
    };
}

/// A tag, then the fields. A tag keeps its meaning for ever. After `else` come the variants that
/// never stand in a file.
macro_rules! codec_enum {
    ($name:path {
        $($tag:literal $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),*
    } $(else $absent:pat)?) => {
        impl $crate::front::serialize::Codec for $name {
            fn write(&self, w: &mut $crate::front::serialize::Writer) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        w.number($tag);
                        $($($item.write(w);)*)?
                        $($($field.write(w);)*)?
                    })*
                    $($absent => $crate::front::serialize::codec::refuse(w),)?
                }
            }

            fn read(r: &mut $crate::front::serialize::Reader) -> $crate::front::serialize::Decoded<Self> {
                match r.number()? {
                    $($tag => {
                        $($(let $item = $crate::front::serialize::Codec::read(r)?;)*)?
                        $($(let $field = $crate::front::serialize::Codec::read(r)?;)*)?
                        Ok(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    _ => Err(Default::default()),
                }
            }
        }
    };
}
pub(super) use {codec_enum, codec_struct};

pub(super) fn refuse(w: &mut Writer) {
    let span = w.record.spans.last().copied().unwrap_or(Span::NONE);
    w.sink.session().report(
        crate::base::diagnostic::Code::Unsupported,
        span,
        "a binary module cannot hold this outside a function",
    );
}

macro_rules! codec_unsigned {
    ($($ty:ty),*) => {$(
        impl Codec for $ty {
            fn write(&self, w: &mut Writer) {
                w.number((*self).into());
            }

            fn read(r: &mut Reader) -> Decoded<Self> {
                r.number()?.try_into().map_err(|_| Damaged::default())
            }
        }
    )*};
}
codec_unsigned!(u8, u32, u64);

impl Codec for bool {
    fn write(&self, w: &mut Writer) {
        w.number((*self).into());
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        Ok(r.number()? != 0)
    }
}

impl Codec for char {
    fn write(&self, w: &mut Writer) {
        w.number((*self).into());
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        char::from_u32(u32::read(r)?).ok_or_else(Damaged::default)
    }
}

/// The bits are reversed, since the low bits of most literals are zero.
impl Codec for f64 {
    fn write(&self, w: &mut Writer) {
        w.number(self.to_bits().reverse_bits());
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        Ok(f64::from_bits(r.number()?.reverse_bits()))
    }
}

impl Codec for Hash {
    fn write(&self, w: &mut Writer) {
        for at in (0..8).rev() {
            w.digit((self.0 >> (4 * at)) as u8 & 15);
        }
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        (0..8).try_fold(Hash(0), |Hash(high), _| Ok(Hash(high << 4 | u32::from(r.digit()?))))
    }
}

impl Codec for Name {
    fn write(&self, w: &mut Writer) {
        w.sink.output().string(*self).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let at = u32::read(r)?;
        r.module.name(r.source.session(), at)
    }
}

/// Locations go to their own chunk. Without it, all lie at the import.
impl Codec for Span {
    fn write(&self, w: &mut Writer) {
        w.record.spans.push(*self);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        r.spans.as_mut().map_or(Ok(r.module.span), SpanReader::next)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn write(&self, w: &mut Writer) {
        self.is_some().write(w);
        if let Some(value) = self {
            value.write(w);
        }
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        Ok(if bool::read(r)? { Some(T::read(r)?) } else { None })
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn write(&self, w: &mut Writer) {
        w.number(self.len() as u64);
        for value in self.iter() {
            value.write(w);
        }
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let (length, mut all) = (r.length()?, Vec::new());
        while all.len() < length {
            all.push(r.nested(T::read)?);
        }
        Ok(all)
    }
}

macro_rules! codec_pointer {
    ($($pointer:ident),*) => {$(
        impl<T: Codec> Codec for $pointer<T> {
            fn write(&self, w: &mut Writer) {
                T::write(self, w);
            }

            fn read(r: &mut Reader) -> Decoded<Self> {
                r.nested(T::read).map($pointer::new)
            }
        }
    )*};
}
codec_pointer!(Box, Rc);

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn write(&self, w: &mut Writer) {
        let (first, second) = self;
        first.write(w);
        second.write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        Ok((A::read(r)?, B::read(r)?))
    }
}
