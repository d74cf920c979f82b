//! The generic IR as bytes.

use super::codec::{codec_enum, codec_struct};
use super::{Codec, Damaged, Decoded, Entity, Reader, Writer};
use crate::base::source::Span;
use crate::base::{Handle, Name, Scalar};
use crate::ir::*;

/// A function's body, or something that a body declares.
pub(crate) enum Item {
    Function(Box<Function>),
    Struct(Symbol, Vec<Field>),
    Enum(Symbol, Scalar),
    Global(Symbol, (Ty, bool)),
    Table(Symbol, (Ty, Vec<(Key, Ty)>)),
}
codec_enum!(Item { 0 Function(a), 1 Struct(a, b), 2 Enum(a, b), 3 Global(a, b), 4 Table(a, b) });

/// The key of an entry of a witness table.
pub(crate) struct Key(pub Name);

macro_rules! codec_entity {
    ($($ty:ty => $variant:ident),*) => {$(
        impl Codec for $ty {
            fn write(&self, w: &mut Writer) {
                w.sink.link(Entity::$variant(*self)).write(w);
            }

            fn read(r: &mut Reader) -> Decoded<Self> {
                if let Entity::$variant(id) = entity(r)? { Ok(id) } else { Err(Damaged::default()) }
            }
        }
    )*};
}
codec_entity!(FunctionId => Function, StructId => Struct, EnumId => Enum, GlobalId => Global, TableId => Table);

fn entity(r: &mut Reader) -> Decoded<Entity> {
    let at = u32::read(r)?;
    r.source.link(at)
}

impl Codec for Key {
    fn write(&self, w: &mut Writer) {
        w.sink.link(Entity::Key(self.0)).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        if let Entity::Key(name) = entity(r)? { Ok(Key(name)) } else { Err(Damaged::default()) }
    }
}

impl Codec for Ty {
    fn write(&self, w: &mut Writer) {
        w.sink.term(*self).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let at = u32::read(r)?;
        r.source.term(at)
    }
}

impl Codec for List {
    fn write(&self, w: &mut Writer) {
        w.sink.module().terms[*self].to_vec().write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let all = Vec::read(r)?;
        Ok(r.source.module()?.terms.list(&all))
    }
}

/// Items are found by number, so they keep only the name that messages show.
impl Codec for Symbol {
    fn write(&self, w: &mut Writer) {
        (self.name, self.span).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        Codec::read(r).map(|(name, span)| Symbol { name, mangled: name, span })
    }
}

impl Codec for Field {
    fn write(&self, w: &mut Writer) {
        ((self.name, self.span), (self.ty, self.derivative)).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        Codec::read(r).map(|((name, span), (ty, derivative))| Field {
            derivative,
            ..Field::new(name, span, ty)
        })
    }
}

impl Codec for Intrinsic {
    fn write(&self, w: &mut Writer) {
        w.sink.session().names.intern(self.name()).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let name = Name::read(r)?;
        let name = &r.source.session().names[name];
        Intrinsic::named(name)
            .ok_or_else(|| Damaged(format!("it uses `{name}`, which this compiler does not know")))
    }
}

/// A [`Term`] as a file holds it, with links in the place of names.
pub(crate) enum Stored {
    Plain(Term),
    Float(Scalar, f64),
    Lookup(Ty, (Key, List)),
    Existential(Interface, (List, Option<u32>)),
}
codec_enum!(Stored { 0 Plain(a), 1 Float(a, b), 2 Lookup(a, b), 3 Existential(a, b) });

pub(crate) struct Interface(Name);

impl Codec for Interface {
    fn write(&self, w: &mut Writer) {
        w.sink.link(Entity::Interface(self.0)).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        if let Entity::Interface(name) = entity(r)? {
            Ok(Interface(name))
        } else {
            Err(Damaged::default())
        }
    }
}

impl From<Term> for Stored {
    fn from(term: Term) -> Self {
        match term {
            Term::Number(scalar, bits) if scalar.is_float() => {
                Self::Float(scalar, f64::from_bits(bits))
            }
            Term::Symbolic(Symbolic::Lookup { witness, key, args }) => {
                Self::Lookup(witness, (Key(key), args))
            }
            Term::Symbolic(Symbolic::Existential { interface, args, payload_size }) => {
                Self::Existential(Interface(interface), (args, payload_size))
            }
            term => Self::Plain(term),
        }
    }
}

impl From<Stored> for Term {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Plain(term) => term,
            Stored::Float(scalar, value) => Term::Number(scalar, value.to_bits()),
            Stored::Lookup(witness, (Key(key), args)) => {
                Term::Symbolic(Symbolic::Lookup { witness, key, args })
            }
            Stored::Existential(Interface(interface), (args, payload_size)) => {
                Term::Symbolic(Symbolic::Existential { interface, args, payload_size })
            }
        }
    }
}

codec_enum!(Term {
    0 Void, 1 Scalar(a), 2 Vector(a, b), 3 Matrix(a, b, c), 4 Array(a, b), 5 RuntimeArray(a), 6 Struct(a, b),
    7 Pointer(a, b), 8 Atomic(a), 9 Resource(a), 10 String, 11 Number(a, b), 12 Composite(a, b), 13 Zero(a),
    14 Text(a), 15 Layout(a), 16 Symbolic(a)
} else Self::CooperativeMatrix(_));
codec_enum!(Symbolic {
    0 Param(a), 1 Apply(a, b), 2 Enum(a), 3 Function(a, b), 4 Table(a, b), 5 Absent, 6 Pack(a),
    7 Expand { pattern, over }, 8 Each(a), 9 Opened { slot, existential }, 10 OpenedWitness(a), 11 FunctionType,
    12 Derivative { mode, function, pairs }, 13 Ordered(a, b)
} else Self::Lookup { .. } | Self::Existential { .. });
codec_enum!(TypeConstructor {
    0 Vector, 1 Matrix, 2 Array, 3 WithScalar, 4 ScalarOf, 5 Unary(a), 6 Binary(a), 7 Convert(a), 8 Select,
    9 SizeOf, 10 AlignOf, 11 CountOf, 12 Concat, 13 SameType, 14 IsPresent, 15 Texture, 16 Pick(a), 17 CooperativeMatrix
});
codec_enum!(MatrixOrder { 0 ColumnMajor, 1 RowMajor });
codec_enum!(PackPart { 0 First, 1 Last, 2 TrimFirst, 3 TrimLast });
codec_enum!(Resource {
    0 Buffer { kind, contents, layout }, 1 Texture { shape, class, element }, 2 Sampler { comparison },
    3 AccelerationStructure
} else Self::Bound | Self::RayQuery);
codec_enum!(BufferKind { 0 Constant, 1 ParameterBlock, 2 Structured { writable }, 3 ByteAddress { writable }, 4 Storage { writable } });
codec_enum!(TextureShape { 0 D1, 1 D1Array, 2 D2, 3 D2Array, 4 D2Multisampled, 5 D3, 6 Cube, 7 CubeArray, 8 D2MultisampledArray });
codec_enum!(TextureClass { 0 Sampled, 1 Depth, 2 ReadWrite, 3 WriteOnly });
codec_enum!(LayoutRule { 0 Default, 1 Std140, 2 Std430, 3 Scalar, 4 C });
codec_enum!(Mode { 0 Forward, 1 Reverse });
codec_enum!(Flow { 0 In, 1 Out, 2 InOut, 3 Uniform });
codec_enum!(Inlining { 0 Automatic, 1 Always, 2 Never } else Self::Dispatcher);
codec_enum!(Unrolling { 0 None, 1 Preferred, 2 Forced(a), 3 Bounded(a) });
codec_struct!(Param { name, ty, is_constexpr, flow });
codec_struct!(Differentiable<Ty> { pairs, forward, backward, substitute, is_derived, preference });
codec_enum!(Preference { 0 Store, 1 Recompute });
codec_struct!(Switch { cases, default });
codec_struct!(Case { values, body });

// Lowering makes no results and no loop parameters. The commonest have the short tags.
codec_enum!(Op {
    0 Load, 1 Store, 2 Constant(a), 3 Binary(a), 4 Variable(a), 5 FieldAddress(a), 6 Param(a), 7 Splat,
    8 Global(a, b), 9 Contents, 10 ElementAddress, 11 Construct, 12 Field(a), 13 Element, 14 Swizzle { lanes, len },
    15 Unary(a), 16 Convert, 17 Select, 18 Intrinsic(a), 19 GenericCall(a), 20 If(a, b), 21 Switch(a),
    22 Loop(a, b), 23 Block(a), 24 Exit(a), 25 Return, 26 Discard, 27 Unreachable, 28 Wrap(a), 29 Open { slot },
    30 CallValue, 31 Expand { over, body }, 32 Each, 33 Concat, 34 Pick(a)
} else Self::Call(_) | Self::LoopParam(..) | Self::Result(..) | Self::Continue(_));

/// Lowering leaves it to later passes to infer address spaces, so they take no bytes.
impl Codec for AddressSpace {
    fn write(&self, _: &mut Writer) {
        assert_eq!(*self, AddressSpace::Generic, "a module cannot store an address space");
    }

    fn read(_: &mut Reader) -> Decoded<Self> {
        Ok(AddressSpace::Generic)
    }
}

/// A construct's regions follow it in order, so their handles take no bytes.
impl Codec for RegionId {
    fn write(&self, _: &mut Writer) {}

    fn read(_: &mut Reader) -> Decoded<Self> {
        Ok(Function::BODY)
    }
}

/// The only value inside an operation is the label of an exit, which is stored as a distance back.
impl Codec for Value {
    fn write(&self, w: &mut Writer) {
        self.0.write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        u32::read(r).map(Value)
    }
}

impl Codec for [u8; 4] {
    fn write(&self, w: &mut Writer) {
        self.iter().rev().fold(0u8, |bits, lane| bits << 2 | lane).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        u8::read(r).map(|bits| [0, 2, 4, 6].map(|shift| bits >> shift & 3))
    }
}

/// How many arguments an operation takes, or `None` if the file has a count before them.
fn arity(op: &Op) -> Option<usize> {
    use Op::*;
    match op {
        Construct | Intrinsic(_) | GenericCall(_) | Return | CallValue | Concat => None,
        Contents
        | FieldAddress(_)
        | Load
        | Splat
        | Field(_)
        | Swizzle { .. }
        | Unary(_)
        | Convert => Some(1),
        If(..) | Switch(_) | Wrap(_) | Open { .. } | Each | Pick(_) => Some(1),
        ElementAddress | Store | Element | Binary(_) => Some(2),
        Select => Some(3),
        _ => Some(0),
    }
}

/// The type of an instruction where it takes no bytes.
fn implied_type(terms: &Terms, function: &Function, op: &Op, args: &[Value]) -> Option<Ty> {
    let first = args.first().map(|&arg| function.insts[arg].ty);
    match *op {
        Op::Store | Op::If(..) | Op::Switch(_) | Op::Loop(..) | Op::Block(_) => Some(Ty::VOID),
        _ if op.is_terminator() => Some(Ty::VOID),
        Op::Param(at) => function.params.get(at as usize).map(|param| param.ty),
        Op::Load => terms.pointee(first?),
        Op::Unary(_) => first,
        Op::Binary(op) if !op.is_comparison() => first,
        _ => None,
    }
}

impl Codec for Function {
    fn write(&self, w: &mut Writer) {
        ((self.symbol, self.params.clone()), (self.result, (self.inlining, self.differentiable)))
            .write(w);
        write_region(self, Function::BODY, &mut vec![0; self.insts.len()], &mut 0, w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let ((symbol, params), (result, (inlining, differentiable))) = Codec::read(r)?;
        let mut function =
            Function { inlining, differentiable, ..Function::new(symbol, params, result) };
        read_region(&mut function, Function::BODY, r)?;
        r.source.module()?.verify_decoded(&function).map_err(Damaged::invalid)?;
        Ok(function)
    }
}

/// Values are numbered in the order of writing, and named by their distance from the user.
fn write_region(
    function: &Function,
    region: RegionId,
    numbers: &mut [u32],
    next: &mut u32,
    w: &mut Writer,
) {
    w.number(function.regions[region].len() as u64);
    for &value in &function.regions[region] {
        let Inst { op, args, ty, span } = &function.insts[value];
        match *op {
            Op::Exit(label) => Op::Exit(Value(*next - numbers[label.index()])).write(w),
            _ => op.write(w),
        }
        if arity(op).is_none() {
            w.number(args.len() as u64);
        }
        for arg in args.iter() {
            (*next - numbers[arg.index()]).write(w);
        }
        if implied_type(&w.sink.module().terms, function, op, args).is_none() {
            ty.write(w);
        }
        span.write(w);
        numbers[value.index()] = *next;
        *next += 1;
        for inner in op.regions() {
            write_region(function, inner, numbers, next, w);
        }
    }
}

fn read_region(function: &mut Function, region: RegionId, r: &mut Reader) -> Decoded<()> {
    for _ in 0..r.length()? {
        let next = function.insts.len();
        let earlier = |distance: u32| match next.checked_sub(distance as usize) {
            Some(at) if at < next => Ok(Value::new(at)),
            _ => Err(Damaged::default()),
        };
        let mut op = Op::read(r)?;
        if let Op::Exit(label) = &mut op {
            *label = earlier(label.0)?;
        }
        let mut args = Operands::Empty;
        for _ in 0..arity(&op).map_or_else(|| r.length(), Ok)? {
            args.push(earlier(u32::read(r)?)?);
        }
        let ty = implied_type(&r.source.module()?.terms, function, &op, &args)
            .map_or_else(|| Ty::read(r), Ok)?;
        op.for_each_region_mut(|inner| *inner = function.regions.push(Vec::new()));
        let regions = op.regions();
        function.append(region, Inst { op, args, ty, span: Span::read(r)? });
        for inner in regions {
            r.nested(|r| read_region(function, inner, r))?;
        }
    }
    Ok(())
}
