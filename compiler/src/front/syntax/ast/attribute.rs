//! Attributes. The name of each is resolved once, where it is parsed or decoded.

use super::{Expr, ExprKind, Ident};
use crate::base::source::Span;
use crate::base::{Name, Names};

/// `[name(args)]` or `[[vk::name(args)]]`. Scopes join with `_`: `vk::binding` is `vk_binding`.
/// `layout(binding = 1, set = 2)` and `layout(push_constant)` become their `vk_` attributes.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    /// The name as it is written, for messages and binary modules.
    pub name: Ident,
    pub kind: AttributeKind,
    pub args: Vec<Expr>,
}

impl Attribute {
    pub fn new(names: &Names, name: Ident, args: Vec<Expr>) -> Self {
        Self { name, kind: AttributeKind::named(&names[name.name]), args }
    }

    /// An attribute without arguments that some other syntax stands for.
    pub fn implied(names: &mut Names, kind: AttributeKind, span: Span) -> Self {
        let name = Ident { name: names.intern(kind.spellings()[0]), span };
        Self { name, kind, args: Vec::new() }
    }

    /// The first attribute of this kind in a list.
    pub fn find(all: &[Self], kind: AttributeKind) -> Option<&Self> {
        // Most lists are empty, and at opt-level 0, where the macro runs, an iterator is costly.
        if all.is_empty() {
            return None;
        }
        all.iter().find(|attribute| attribute.kind == kind)
    }

    /// The first argument, if that is a string literal.
    pub fn text(&self) -> Option<Name> {
        match self.args.first()?.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }
}

macro_rules! attribute_kinds {
    ($($kind:ident $($spelling:literal)+,)*) => {
        /// The attributes that the compiler knows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum AttributeKind {
            $($kind,)*
            /// Any other name, which a struct marked `[__AttributeUsage]` may declare.
            User,
        }

        impl AttributeKind {
            pub const KNOWN: &[Self] = &[$(Self::$kind,)*];

            /// The names of attributes ignore case.
            fn named(name: &str) -> Self {
                // Comparing the lengths first saves most of the calls at opt-level 0.
                let len = name.len();
                $($(if len == const { $spelling.len() } && name.eq_ignore_ascii_case($spelling) {
                    return Self::$kind;
                })+)*
                Self::User
            }

            pub fn spellings(self) -> &'static [&'static str] {
                match self {
                    $(Self::$kind => &[$($spelling),+],)*
                    Self::User => &[],
                }
            }
        }
    };
}

attribute_kinds! {
    Shader "shader",
    NumThreads "numthreads",
    HostCallable "HostCallable",
    Mutating "mutating",
    NonMutating "nonmutating",
    ConstRef "constref",
    Ref "__ref",
    ForceInline "ForceInline",
    UnsafeForceInlineEarly "__unsafeForceInlineEarly",
    NoInline "noinline",
    NoDiscard "NoDiscard",
    OverloadRank "OverloadRank",
    ImplicitConversion "__implicit_conversion",
    EarlyDepthStencil "earlydepthstencil",
    OutputTopology "outputtopology",
    WaveSize "WaveSize",
    MaximallyReconverges "MaximallyReconverges",
    DerivativeGroupQuad "DerivativeGroupQuad",
    DerivativeGroupLinear "DerivativeGroupLinear",
    SpirvInstruction "vk_spirv_instruction",
    NoSideEffect "NoSideEffect",
    ReadNone "__readNone",
    Differentiable "Differentiable",
    ForwardDifferentiable "ForwardDifferentiable",
    BackwardDifferentiable "BackwardDifferentiable",
    MaybeDifferentiable "MaybeDifferentiable",
    NoDiffThis "NoDiffThis",
    TreatAsDifferentiable "TreatAsDifferentiable",
    ForwardDerivative "ForwardDerivative",
    BackwardDerivative "BackwardDerivative",
    ForwardDerivativeOf "ForwardDerivativeOf",
    BackwardDerivativeOf "BackwardDerivativeOf",
    PrimalSubstitute "PrimalSubstitute",
    PrimalSubstituteOf "PrimalSubstituteOf",
    PreferRecompute "PreferRecompute",
    PreferCheckpoint "PreferCheckpoint",
    DerivativeMember "DerivativeMember",
    Unroll "unroll",
    ForceUnroll "ForceUnroll",
    MaxIters "MaxIters",
    Loop "loop",
    FastOpt "fastopt",
    AllowUavCondition "allow_uav_condition",
    Branch "branch",
    Flatten "flatten",
    ForceCase "forcecase",
    Call "call",
    Flags "Flags",
    UnscopedEnum "UnscopedEnum",
    AnyValueSize "anyValueSize",
    Sealed "sealed",
    Open "open",
    Specialize "Specialize",
    AttributeUsage "__AttributeUsage",
    Binding "vk_binding" "gl_binding",
    PushConstant "vk_push_constant" "push_constant",
    Offset "vk_offset",
    ConstantId "vk_constant_id",
    VkSpecializationConstant "vk_specialization_constant",
    SpecializationConstant "SpecializationConstant",
    Location "vk_location",
    BlendSource "vk_index",
    BuiltInVarying "vk_builtin",
    CombinedImageSampler "vk_combinedImageSampler",
    InputAttachmentIndex "vk_input_attachment_index",
    RootSignature "RootSignature",
    Format "vk_image_format" "format",
    Deprecated "deprecated",
    Require "require",
    ShaderRecord "vk_shader_record" "shader_record",
    CounterBinding "vk_counter_binding",
    QuadDerivatives "QuadDerivatives",
    RequireFullQuads "RequireFullQuads",
    MaxVertexCount "maxvertexcount",
    Instance "instance",
    Domain "domain",
    Partitioning "partitioning",
    OutputControlPoints "outputcontrolpoints",
    PatchConstantFunc "patchconstantfunc",
    MaxTessFactor "maxtessfactor",
    RayPayload "raypayload",
    TargetIntrinsic "__target_intrinsic",
    IntrinsicOp "__intrinsic_op",
    SpecializedForTarget "__specialized_for_target",
    HostTarget "CudaKernel" "CudaDevice" "CudaDeviceExport" "CudaHost" "AutoPyBindCUDA" "PyExport"
        "TorchEntryPoint" "DllImport" "DllExport" "__requiresNVAPI",

    // The standard library uses these to ask for meanings that the compiler supplies.
    Builtin "__builtin",
    Intrinsic "__intrinsic",
    Requires "__requires",
    PerPrimitive "__per_primitive",
    Supplied "__supplied",
    Underived "__underived",
    Scalars "__scalars",
    Shapes "__shapes",
    Elements "__elements",
    Structural "__structural",
    MeshOutput "__mesh_output",
    Texel "__texel",
    Indirect "__indirect",
    RayData "__ray_data",
}

impl AttributeKind {
    pub fn marks_specialization_constant(self) -> bool {
        matches!(
            self,
            Self::ConstantId | Self::SpecializationConstant | Self::VkSpecializationConstant
        )
    }
}
