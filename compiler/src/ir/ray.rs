//! What a ray query tells of a hit.

use super::{Function, Inst, Terms};

/// The fields of the library's `__Hit`, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HitField {
    /// A `COMMITTED_` or a `CANDIDATE_` value, which are also SPIR-V's.
    Kind,
    Distance,
    InstanceId,
    InstanceIndex,
    HitGroup,
    GeometryIndex,
    PrimitiveIndex,
    Barycentrics,
    IsFrontFace,
    ObjectToWorld,
    WorldToObject,
    /// The library's struct lacks this and the next, which only Vulkan tells.
    Corners,
    IsBoxOpaque,
}

impl HitField {
    /// What a `RayOp::Hit` reads, and whether that is of the committed hit and not of the candidate.
    pub fn read_by(terms: &Terms, function: &Function, inst: &Inst) -> (Self, bool) {
        use HitField::*;
        let [is_committed, field] = [1, 2].map(|index| {
            function.integer(terms, inst.args[index]).expect("the library passes constants")
                as usize
        });
        let fields = [
            Kind,
            Distance,
            InstanceId,
            InstanceIndex,
            HitGroup,
            GeometryIndex,
            PrimitiveIndex,
            Barycentrics,
            IsFrontFace,
            ObjectToWorld,
            WorldToObject,
            Corners,
            IsBoxOpaque,
        ];
        (fields[field], is_committed != 0)
    }
}

/// The system values of a ray's shaders, in the order of the library's `__RayValue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RayValue {
    Index,
    Dimensions,
    WorldOrigin,
    WorldDirection,
    ObjectOrigin,
    ObjectDirection,
    Near,
    Current,
    InstanceIndex,
    InstanceId,
    GeometryIndex,
    PrimitiveIndex,
    HitKind,
    ObjectToWorld,
    WorldToObject,
}

impl RayValue {
    /// The value that an [`ExperimentalOp::RayValue`](super::ExperimentalOp::RayValue) gives.
    pub fn read_by(terms: &Terms, function: &Function, inst: &Inst) -> Self {
        use RayValue::*;
        let index = function.integer(terms, inst.args[0]).expect("the library passes a constant");
        [
            Index,
            Dimensions,
            WorldOrigin,
            WorldDirection,
            ObjectOrigin,
            ObjectDirection,
            Near,
            Current,
            InstanceIndex,
            InstanceId,
            GeometryIndex,
            PrimitiveIndex,
            HitKind,
            ObjectToWorld,
            WorldToObject,
        ][index as usize]
    }
}
