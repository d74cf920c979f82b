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
