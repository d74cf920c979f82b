//! Ray queries, in wgpu's extension.

use super::expression::{Text, call};
use super::function::Body;
use crate::base::BinaryOp;
use crate::ir::{HitField, Inst, RayOp};

impl Body<'_, '_> {
    pub fn ray_query(&mut self, intrinsic: RayOp, inst: &Inst) -> Text {
        let args = &inst.args[..];
        let function = match intrinsic {
            RayOp::Initialize => {
                // `RayDesc` has the flags, the mask, the range, the origin and the direction.
                let ray = call("RayDesc", [2, 3, 5, 7, 4, 6].map(|index| self.value(args[index])));
                return call(
                    "rayQueryInitialize",
                    [self.pointer(args[1]), self.value(args[0]), ray],
                );
            }
            RayOp::Hit => return self.hit(inst),
            RayOp::Proceed => "rayQueryProceed",
            RayOp::Confirm => "rayQueryConfirmIntersection",
            RayOp::Generate => "rayQueryGenerateIntersection",
            RayOp::Terminate => "rayQueryTerminate",
            RayOp::Start => unreachable!("each query has a variable after legalization"),
        };
        call(function, [self.pointer(args[0])].into_iter().chain(self.values(&args[1..])))
    }

    fn hit(&mut self, inst: &Inst) -> Text {
        let (field, is_committed) =
            HitField::read_by(&self.writer.module.terms, self.function, inst);
        let function = if is_committed {
            "rayQueryGetCommittedIntersection"
        } else {
            "rayQueryGetCandidateIntersection"
        };
        let value = call(function, [self.pointer(inst.args[0])]).member(match field {
            HitField::Corners | HitField::IsBoxOpaque => {
                unreachable!("only Vulkan has the capabilities for it")
            }
            HitField::Kind => "kind",
            HitField::Distance => "t",
            HitField::InstanceId => "instance_custom_data",
            HitField::InstanceIndex => "instance_index",
            HitField::HitGroup => "sbt_record_offset",
            HitField::GeometryIndex => "geometry_index",
            HitField::PrimitiveIndex => "primitive_index",
            HitField::Barycentrics => "barycentrics",
            HitField::IsFrontFace => "front_face",
            HitField::ObjectToWorld => "object_to_world",
            HitField::WorldToObject => "world_to_object",
        });
        if field == HitField::Kind && !is_committed {
            let is_box =
                value.binary(BinaryOp::Equal, Text::name("RAY_QUERY_INTERSECTION_AABB".into()));
            return call("u32", [is_box]);
        }
        value
    }
}
