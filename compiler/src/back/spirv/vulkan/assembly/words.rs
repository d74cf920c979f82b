//! The names that assembly gives to the cases of SPIR-V's enums and to the bits of its masks.

use rspirv::grammar::OperandKind;
use rspirv::spirv::{self, Word};

/// Lists the kinds that have names, so that [`value_of`] and [`KINDS`] agree.
macro_rules! kinds {
    (enums: $($case:ident)*; masks: $($mask:ident)*;) => {
        const KINDS: &[OperandKind] = &[$(OperandKind::$case,)* $(OperandKind::$mask,)*];

        fn value_of(kind: OperandKind, name: &str) -> Option<Word> {
            match kind {
                $(OperandKind::$case => {
                    let name = name.strip_prefix(stringify!($case)).filter(|rest| !rest.is_empty()).into_iter().chain([name]);
                    name.into_iter().find_map(|name| name.parse::<spirv::$case>().ok()).map(|case| case as Word)
                })*
                $(OperandKind::$mask => {
                    let name = name.strip_prefix(stringify!($mask)).unwrap_or(name);
                    let name = name.strip_suffix("Mask").unwrap_or(name);
                    let mut bits = spirv::$mask::all().iter_names();
                    let found = bits.find(|(own, _)| is_spelled_alike(own, name));
                    found.map(|(_, bit)| bit.bits()).or(matches!(name, "None" | "Relaxed").then_some(0))
                })*
                _ => None,
            }
        }
    };
}

// Where the grammar names no kind, the first of these that has the name decides.
kinds! {
    enums: BuiltIn FPRoundingMode Scope Capability Decoration ExecutionMode StorageClass Dim
        ImageFormat GroupOperation PackedVectorFormat CooperativeMatrixLayout CooperativeMatrixUse
        RayQueryIntersection FPEncoding AccessQualifier;
    masks: MemorySemantics MemoryAccess ImageOperands FPFastMathMode SelectionControl LoopControl
        RayFlags CooperativeMatrixOperands;
}

/// rspirv writes `NON_PRIVATE_POINTER` for `NonPrivatePointer`.
fn is_spelled_alike(constant: &str, name: &str) -> bool {
    let letters = constant.bytes().filter(|&byte| byte != b'_');
    letters.eq(name.bytes().map(|byte| byte.to_ascii_uppercase()))
}

/// The value of a name, where the grammar expects an operand of this kind, or of any.
pub(super) fn named(kind: Option<OperandKind>, name: &str) -> Option<Word> {
    match kind {
        Some(OperandKind::IdScope) => value_of(OperandKind::Scope, name),
        Some(OperandKind::IdMemorySemantics) => value_of(OperandKind::MemorySemantics, name),
        Some(kind) if KINDS.contains(&kind) => value_of(kind, name),
        _ => KINDS.iter().find_map(|&kind| value_of(kind, name)),
    }
}
