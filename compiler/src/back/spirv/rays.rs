//! Ray queries, for Vulkan. naga reads none of this.

use rspirv::spirv::{Capability, Op, Word};

use super::Writer;
use super::function::Body;
use crate::ir::{HitField, Inst, RayOp};

impl Writer<'_> {
    /// The type of a query, or of an acceleration structure.
    pub(super) fn ray_type(&mut self, op: Op) -> Word {
        self.capability(Capability::RayQueryKHR);
        // For the flags that skip triangles or boxes. Every device with ray queries has it.
        self.capability(Capability::RayTraversalPrimitiveCullingKHR);
        self.extension("SPV_KHR_ray_query");
        self.declare_once(op, None, &[])
    }
}

impl Body<'_, '_> {
    pub fn ray_query(&mut self, intrinsic: RayOp, inst: &Inst) -> Word {
        let (query, rest) = match intrinsic {
            RayOp::Initialize => (inst.args[1], &inst.args[2..]),
            _ => (inst.args[0], &inst.args[1..]),
        };
        let mut args = vec![self.address(query)];
        let op = match intrinsic {
            RayOp::Hit => return self.hit(args[0], inst),
            RayOp::Proceed => {
                let ty = self.writer.ty(inst.ty);
                return self.apply(Op::RayQueryProceedKHR, ty, &args);
            }
            RayOp::Initialize => {
                args.push(if self.writer.is_for_vulkan {
                    self.descriptor(inst.args[0])
                } else {
                    self.handle(inst.args[0]).0
                });
                Op::RayQueryInitializeKHR
            }
            RayOp::Confirm => Op::RayQueryConfirmIntersectionKHR,
            RayOp::Generate => Op::RayQueryGenerateIntersectionKHR,
            RayOp::Terminate => Op::RayQueryTerminateKHR,
            RayOp::Start => unreachable!("each query has a variable after legalization"),
        };
        args.extend(self.values(rest));
        self.statement(op, &args);
        0
    }

    fn hit(&mut self, query: Word, inst: &Inst) -> Word {
        let (field, is_committed) =
            HitField::read_by(&self.writer.module.terms, self.function, inst);
        let op = match field {
            HitField::Kind => Op::RayQueryGetIntersectionTypeKHR,
            HitField::Distance => Op::RayQueryGetIntersectionTKHR,
            HitField::InstanceId => Op::RayQueryGetIntersectionInstanceCustomIndexKHR,
            HitField::InstanceIndex => Op::RayQueryGetIntersectionInstanceIdKHR,
            HitField::HitGroup => {
                Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
            }
            HitField::GeometryIndex => Op::RayQueryGetIntersectionGeometryIndexKHR,
            HitField::PrimitiveIndex => Op::RayQueryGetIntersectionPrimitiveIndexKHR,
            HitField::Barycentrics => Op::RayQueryGetIntersectionBarycentricsKHR,
            HitField::IsFrontFace => Op::RayQueryGetIntersectionFrontFaceKHR,
            HitField::ObjectToWorld => Op::RayQueryGetIntersectionObjectToWorldKHR,
            HitField::WorldToObject => Op::RayQueryGetIntersectionWorldToObjectKHR,
            HitField::Corners => {
                self.writer.capability(Capability::RayQueryPositionFetchKHR);
                Op::RayQueryGetIntersectionTriangleVertexPositionsKHR
            }
            HitField::IsBoxOpaque => {
                let ty = self.writer.ty(inst.ty);
                return self.apply(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, ty, &[query]);
            }
        };
        let (ty, which) = (self.writer.ty(inst.ty), self.writer.uint(is_committed.into()));
        self.apply(op, ty, &[query, which])
    }
}
