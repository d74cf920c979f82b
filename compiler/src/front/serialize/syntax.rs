//! Declarations as bytes.

use super::codec::{codec_enum, codec_struct};
use super::{Codec, Damaged, Decoded, Reader, Writer};
use crate::base::RegisterClass;
use crate::base::{BinaryOp, Name, Scalar, UnaryOp};
use crate::front::syntax::Body;
use crate::front::syntax::ast::*;

codec_enum!(Scalar { 0 Bool, 1 I8, 2 U8, 3 I16, 4 U16, 5 I32, 6 U32, 7 I64, 8 U64, 9 F16, 10 F32, 11 F64 });
codec_enum!(UnaryOp { 0 Negate, 1 Not, 2 BitNot });
codec_enum!(BinaryOp {
    0 Add, 1 Subtract, 2 Multiply, 3 Divide, 4 Remainder, 5 ShiftLeft, 6 ShiftRight, 7 BitAnd, 8 BitOr,
    9 BitXor, 10 And, 11 Or, 12 Equal, 13 NotEqual, 14 Less, 15 LessEqual, 16 Greater, 17 GreaterEqual
});

codec_struct!(Ident { name, span });
codec_enum!(DeclKind {
    0 Variable(a), 1 Function(a), 2 Constructor(a), 3 Subscript(a), 4 Property(a), 5 Struct(a),
    6 Interface(a), 7 Extension { target, body }, 8 ConstantBlock(a), 9 Enum { bases, cases, is_class },
    10 EnumCase(a), 11 Alias { target, bases }, 12 AssociatedType { bounds },
    13 GlobalTypeParam { bounds }, 14 Namespace(a), 15 Using(a), 16 StaticAssert(a)
} else Self::Module | Self::Implementing | Self::Import(_) | Self::Include(_) | Self::Error);
codec_struct!(Variable { ty, init, bit_width });
codec_struct!(Function { params, result, throws, body });
codec_struct!(Accessed { params, ty, accessors });
codec_struct!(Accessor { kind, span, modifiers, param, param_type, body });
codec_enum!(AccessorKind { 0 Get, 1 Set, 2 Ref });
codec_struct!(Aggregate { bases, members });
codec_struct!(Generics { params, constraints });
codec_struct!(GenericParam { name, value_type, is_pack, default });
codec_enum!(Constraint {
    0 Conforms { subject, bound, optional }, 1 Equals(a, b), 2 NonEmpty(a), 3 Converts { to, from, implicit }
});
codec_struct!(Modifiers { keywords, attributes, semantic, register, pack_offset });
codec_enum!(Keyword {
    0 Static, 1 Const, 2 Constexpr, 3 Let, 4 Uniform, 5 Groupshared, 6 In, 7 Out, 8 InOut, 9 Ref, 10 ConstRef,
    11 Public, 12 Internal, 13 Private, 14 Extern, 15 Export, 16 Exported, 17 Inline, 18 Override, 19 Dyn,
    20 RowMajor, 21 ColumnMajor, 22 Unorm, 23 Snorm, 24 Precise, 25 Volatile, 26 Coherent, 27 NoDiff,
    28 NoInterpolation, 29 NoPerspective, 30 Linear, 31 Centroid, 32 Sample, 33 Stage(a), 34 Prefix, 35 Postfix
});

codec_struct!(Register { class, index, space, span });
codec_struct!(Expr { span, kind });
codec_enum!(ExprKind {
    0 Name(a), 1 GlobalName(a), 2 Integer(a, b), 3 Float(a, b), 4 Bool(a), 5 String(a), 6 None, 7 Member(a, b),
    8 Generic(a, b), 9 Call(a, b), 10 Index(a, b), 11 Plus(a), 12 Unary(a, b), 13 Binary(a, b, c),
    14 Assign(a, b, c), 15 Step { op, prefix, operand }, 16 Conditional(a, b, c), 17 Comma(a, b), 18 Tuple(a),
    19 Cast(a, b), 20 List(a), 21 Is(a, b), 22 As(a, b), 23 Measure(a, b), 24 Try(a), 25 Expand(a), 26 Each(a),
    27 FunctionType(a, b), 28 Modified(a, b), 29 Derivative { backward, function }, 30 PointerTo(a),
    31 Dereference(a), 32 AddressOf(a), 33 Null, 34 TargetCode(a, b), 35 Assembly(a, b)
} else Self::Lambda(..) | Self::Error);
codec_enum!(TargetCode { 0 Assembly, 1 MissingCase });
codec_enum!(Measure { 0 Size, 1 Align, 2 Count });

/// Most declarations have few of the optional parts, so one number says which follow.
impl Codec for Decl {
    fn write(&self, w: &mut Writer) {
        let Self { name, kind, modifiers, generics, doc } = self;
        let Modifiers { keywords, attributes, semantic, register, pack_offset } = modifiers;
        let has_others = !attributes.is_empty()
            || semantic.is_some()
            || register.is_some()
            || pack_offset.is_some();
        let has_generics = !generics.params.is_empty() || !generics.constraints.is_empty();
        let only_keywords = !keywords.is_empty() && !has_others;
        let present = [only_keywords, has_others, has_generics, doc.is_some()];
        w.number(
            present.iter().rev().fold(0, |bits, &is_present| bits << 1 | u64::from(is_present)),
        );
        name.write(w);
        if only_keywords {
            keywords.write(w);
        }
        if has_others {
            modifiers.write(w);
        }
        if has_generics {
            generics.write(w);
        }
        if let Some(doc) = doc {
            doc.write(w);
        }
        kind.write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let (present, name) = (r.number()?, Ident::read(r)?);
        let modifiers = match present & 3 {
            0 => Modifiers::default(),
            1 => Modifiers { keywords: Codec::read(r)?, ..Modifiers::default() },
            _ => Modifiers::read(r)?,
        };
        let generics = if present & 4 != 0 { Generics::read(r)? } else { Generics::default() };
        let doc = if present & 8 != 0 { Some(Codec::read(r)?) } else { None };
        let decl = Self { name, modifiers, generics, doc, kind: DeclKind::read(r)? };
        if decl.has_misplaced_generics() { Err(Damaged::default()) } else { Ok(decl) }
    }
}

impl Codec for Body {
    fn write(&self, w: &mut Writer) {
        w.sink.body(self).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        u32::read(r).map(Body::Compiled)
    }
}

/// The format keeps the name, so that a later release can resolve it to an attribute that it knows.
impl Codec for Attribute {
    fn write(&self, w: &mut Writer) {
        self.name.write(w);
        self.args.write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let (name, args) = Codec::read(r)?;
        Ok(Self::new(&r.source.session().names, name, args))
    }
}

impl Codec for StageKeyword {
    fn write(&self, w: &mut Writer) {
        w.sink.session().names.intern(self.name()).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let name = Name::read(r)?;
        Self::named(&r.source.session().names[name]).ok_or_else(Damaged::default)
    }
}

impl Codec for RegisterClass {
    fn write(&self, w: &mut Writer) {
        self.letter().write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        Self::from_letter(char::read(r)?).ok_or_else(Damaged::default)
    }
}
