//! The semantics of a stage's inputs and outputs, and the system values among them.

use crate::base::source::Span;
use crate::base::{Name, Names};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Semantic {
    /// As the user wrote it, with any index.
    pub text: Name,
    pub span: Span,
    /// `None` for a semantic of the user's own, and for one that starts with `SV_` and is unknown.
    pub system_value: Option<SystemValue>,
}

impl Semantic {
    pub fn written(names: &Names, text: Name, span: Span) -> Self {
        let (name, _) = split_semantic(&names[text]);
        let is_named = |known: &SystemValue| known.name().eq_ignore_ascii_case(name);
        let system_value =
            if is_reserved(name) { SystemValue::ALL.iter().copied().find(is_named) } else { None };
        Self { text, span, system_value }
    }

    pub fn of_system(names: &mut Names, value: SystemValue, span: Span) -> Self {
        Self { text: names.intern(value.name()), span, system_value: Some(value) }
    }

    /// What `[[vk::builtin("name")]]` stands for. Most built-ins have the name of their system value.
    pub fn of_built_in(names: &mut Names, name: Name, span: Span) -> Self {
        match &names[name] {
            "BaseVertex" => Self::of_system(names, SystemValue::StartVertexLocation, span),
            "BaseInstance" => Self::of_system(names, SystemValue::StartInstanceLocation, span),
            other => {
                let text = format!("SV_{other}");
                let text = names.intern(&text);
                Self::written(names, text, span)
            }
        }
    }

    /// Whether it is a system value, or an error since it looks like one.
    pub fn is_reserved(self, names: &Names) -> bool {
        is_reserved(&names[self.text])
    }
}

fn is_reserved(name: &str) -> bool {
    name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
}

/// Splits `TEXCOORD3` into its name and its index.
pub(crate) fn split_semantic(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, semantic[name.len()..].parse().unwrap_or(0))
}

macro_rules! system_values {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum SystemValue {
            $($variant,)*
        }

        impl SystemValue {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

system_values! {
    DispatchThreadId "SV_DispatchThreadID",
    GroupId "SV_GroupID",
    GroupThreadId "SV_GroupThreadID",
    GroupIndex "SV_GroupIndex",
    WaveLaneIndex "SV_WaveLaneIndex",
    WaveLaneCount "SV_WaveLaneCount",
    VertexId "SV_VertexID",
    VulkanVertexId "SV_VulkanVertexID",
    InstanceId "SV_InstanceID",
    VulkanInstanceId "SV_VulkanInstanceID",
    ViewId "SV_ViewID",
    Position "SV_Position",
    ClipDistance "SV_ClipDistance",
    PointSize "SV_PointSize",
    IsFrontFace "SV_IsFrontFace",
    PrimitiveId "SV_PrimitiveID",
    SampleIndex "SV_SampleIndex",
    Barycentrics "SV_Barycentrics",
    CullPrimitive "SV_CullPrimitive",
    ShadingRate "SV_ShadingRate",
    RenderTargetArrayIndex "SV_RenderTargetArrayIndex",
    Target "SV_Target",
    Depth "SV_Depth",
    DepthGreaterEqual "SV_DepthGreaterEqual",
    DepthLessEqual "SV_DepthLessEqual",
    CullDistance "SV_CullDistance",
    Coverage "SV_Coverage",
    InnerCoverage "SV_InnerCoverage",
    StencilRef "SV_StencilRef",
    PointCoord "SV_PointCoord",
    ViewportArrayIndex "SV_ViewportArrayIndex",
    StartVertexLocation "SV_StartVertexLocation",
    StartInstanceLocation "SV_StartInstanceLocation",
    DrawIndex "SV_DrawIndex",
    VulkanSamplePosition "SV_VulkanSamplePosition",
    FragSize "SV_FragSize",
    FragInvocationCount "SV_FragInvocationCount",
    GsInstanceId "SV_GSInstanceID",
    TessFactor "SV_TessFactor",
    InsideTessFactor "SV_InsideTessFactor",
    DomainLocation "SV_DomainLocation",
    OutputControlPointId "SV_OutputControlPointID",
    DeviceIndex "SV_DeviceIndex",
    RayPayload "SV_RayPayload",
    IntersectionAttributes "SV_IntersectionAttributes",
}
