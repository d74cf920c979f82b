//! The library's declarations whose meaning the compiler supplies.

use super::DeclId;
use crate::front::check::{Database, NumericClass, ScalarSet};
use crate::front::syntax::ast::AttributeKind;
use crate::ir::{BufferKind, Intrinsic, LayoutRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Vector,
    Matrix,
    Array,
    Tuple,
    Like,
    ScalarOf,
    String,
    Optional,
    Atomic,
    CooperativeMatrix,
    Buffer(BufferKind),
    Layout(LayoutRule),
    Opaque(Opaque),

    /// An interface that a set of numeric types meets, with no witness.
    Class(NumericClass),
    /// An ordinary interface that only these among the scalars meet.
    Elements(ScalarSet),
    /// The interface of all enums.
    EnumType,
}

/// A resource that is no buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opaque {
    Texture,
    Sampler { comparison: bool },
    AccelerationStructure,
}

/// The operation that a function marked `[__intrinsic]` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Select,
    Splat,
    Equal,
    Less,
    /// `getCount()` of an array, a vector or a matrix.
    ElementCount,
    Intrinsic(Intrinsic),
}

impl Primitive {
    fn named(name: &str) -> Self {
        match name {
            "select" => Self::Select,
            "splat" => Self::Splat,
            "equal" => Self::Equal,
            "less" => Self::Less,
            "element_count" => Self::ElementCount,
            _ => Self::Intrinsic(Intrinsic::named(name).expect("the library names an intrinsic")),
        }
    }
}

macro_rules! library_items {
    ($($item:ident $name:literal,)*) => {
        /// The ordinary declarations of the library that the compiler refers to or recognizes,
        /// like rustc's lang items. All overloads of a function are one item.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum LibraryItem {
            $($item,)*
        }

        impl LibraryItem {
            fn named(name: &str) -> Option<Self> {
                // Comparing the lengths first saves most of the calls at opt-level 0.
                let len = name.len();
                $(if len == const { $name.len() } && name == $name {
                    return Some(Self::$item);
                })*
                None
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$item => $name,)*
                }
            }
        }
    };
}

library_items! {
    String "String",
    ConstantBuffer "ConstantBuffer",
    Conditional "Conditional",
    FunctionInterface "IFunc",
    ScalarLayout "ScalarDataLayout",
    LayoutInterface "IBufferDataLayout",
    Convertible "__IConvertible",
    ImplicitlyConvertible "__IImplicitlyConvertible",
    Floats "__Floats",
    Differentiable "IDifferentiable",
    DifferentiablePointer "IDifferentiablePtrType",
    DifferentialPair "DifferentialPair",
    DifferentialPointerPair "DifferentialPtrPair",
    DifferentialZero "dzero",
    DifferentialAdd "dadd",
    Detach "detach",
    Pointer "Ptr",
    NullPointer "NullPtr",
    Memory "__Memory",
    HandleNumber "__handle_number",
    HandleWords "__handle_words",
    Reference "Ref",
    ConstBufferPointer "ConstBufferPointer",
    DescriptorHandle "DescriptorHandle",
    HeapDescriptor "__HeapDescriptor",
    HeapResource "__heap_resource",
    DescriptorFromHandle "getDescriptorFromHandle",
    DynamicResource "__DynamicResource",
    AliasedResource "__aliased_resource",
    BufferPointer "BufferPointer",
    InputPatch "InputPatch",
    OutputPatch "OutputPatch",
    PointStream "PointStream",
    LineStream "LineStream",
    TriangleStream "TriangleStream",
    TextureBuffer "TextureBuffer",
    RayQuery "RayQuery",
    OpaqueDescriptor "IOpaqueDescriptor",
    GeneralTexture "_Texture",
    Shape1D "__Shape1D",
    Shape2D "__Shape2D",
    Shape3D "__Shape3D",
    ShapeCube "__ShapeCube",
    ShapeBuffer "__ShapeBuffer",
    ImageField "__image",
    TexelsField "__texels",
    AttachmentField "__attachment",
    ElementsField "elements",
    CounterField "counter",
    CellsField "__cells",
    Shape2Field "__shape2",
    Shape3Field "__shape3",
    SamplerField "sampler",
    AddressOf "__getAddress",
    PointerTo "__pointer_to",
    Assembly "__assembly",
    SpirvAssembly "__spirv_assembly",
    MissingTargetCase "__missing_target_case",
    As "__as",
    Assert "assert",
    Refuse "__refuse",
    Min "min",
    Max "max",
    Abs "abs",
}

/// Records what a declaration of the library means to the compiler.
pub(super) fn recognize(db: &mut Database, decl: DeclId) {
    let (names, decl) = (&db.session.names, &mut db.decls[decl]);
    decl.item = LibraryItem::named(&names[decl.name]);
    for attribute in &decl.syntax.modifiers.attributes {
        let Some(argument) = attribute.text() else { continue };
        let text = &names[argument];
        let class = |any_shape| NumericClass { scalars: ScalarSet::parse(text), any_shape };
        match attribute.kind {
            AttributeKind::Builtin => decl.builtin = Some(builtin_named(text)),
            AttributeKind::Scalars => decl.builtin = Some(Builtin::Class(class(false))),
            AttributeKind::Shapes => decl.builtin = Some(Builtin::Class(class(true))),
            AttributeKind::Elements => {
                decl.builtin = Some(Builtin::Elements(ScalarSet::parse(text)))
            }
            AttributeKind::Intrinsic => decl.primitive = Some(Primitive::named(text)),
            _ => {}
        }
    }
}

fn builtin_named(name: &str) -> Builtin {
    match name {
        "vector" => Builtin::Vector,
        "matrix" => Builtin::Matrix,
        "array" => Builtin::Array,
        "tuple" => Builtin::Tuple,
        "like" => Builtin::Like,
        "scalar_of" => Builtin::ScalarOf,
        "string" => Builtin::String,
        "optional" => Builtin::Optional,
        "atomic" => Builtin::Atomic,
        "cooperative_matrix" => Builtin::CooperativeMatrix,
        "enum_type" => Builtin::EnumType,
        "constant_buffer" => Builtin::Buffer(BufferKind::Constant),
        "parameter_block" => Builtin::Buffer(BufferKind::ParameterBlock),
        "storage_buffer" => Builtin::Buffer(BufferKind::Storage { writable: true }),
        "structured_buffer" => Builtin::Buffer(BufferKind::Structured { writable: false }),
        "rw_structured_buffer" => Builtin::Buffer(BufferKind::Structured { writable: true }),
        "byte_buffer" => Builtin::Buffer(BufferKind::ByteAddress { writable: false }),
        "rw_byte_buffer" => Builtin::Buffer(BufferKind::ByteAddress { writable: true }),
        "default_layout" => Builtin::Layout(LayoutRule::Default),
        "std140" => Builtin::Layout(LayoutRule::Std140),
        "std430" => Builtin::Layout(LayoutRule::Std430),
        "scalar_layout" => Builtin::Layout(LayoutRule::Scalar),
        "c_layout" => Builtin::Layout(LayoutRule::C),
        "texture" => Builtin::Opaque(Opaque::Texture),
        "sampler" => Builtin::Opaque(Opaque::Sampler { comparison: false }),
        "comparison_sampler" => Builtin::Opaque(Opaque::Sampler { comparison: true }),
        "acceleration_structure" => Builtin::Opaque(Opaque::AccelerationStructure),
        _ => unreachable!("the library names the unknown built-in `{name}`"),
    }
}
