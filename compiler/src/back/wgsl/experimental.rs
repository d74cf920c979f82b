//! Ray-tracing pipelines and cooperative matrices, in wgpu's extensions.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Writer;
use super::expression::{Text, call};
use super::function::{Body, Signature};
use crate::base::BinaryOp;
use crate::base::diagnostic::Code;
use crate::ir::{
    AddressSpace, ExperimentalOp, Function, GlobalId, Inst, RayStorage, RayValue, Reach, Stage,
    Storage,
};

fn built_in_name(value: RayValue) -> &'static str {
    match value {
        RayValue::Index => "ray_invocation_id",
        RayValue::Dimensions => "num_ray_invocations",
        RayValue::WorldOrigin => "world_ray_origin",
        RayValue::WorldDirection => "world_ray_direction",
        RayValue::ObjectOrigin => "object_ray_origin",
        RayValue::ObjectDirection => "object_ray_direction",
        RayValue::Near => "ray_t_min",
        RayValue::Current => "ray_t_current_max",
        RayValue::InstanceIndex => "instance_index",
        RayValue::InstanceId => "instance_custom_data",
        RayValue::GeometryIndex => "geometry_index",
        RayValue::PrimitiveIndex => "primitive_index",
        RayValue::HitKind => "hit_kind",
        RayValue::ObjectToWorld => "object_to_world",
        RayValue::WorldToObject => "world_to_object",
    }
}

impl Writer<'_> {
    /// The attributes of a ray's shader, and the parameters that it copies into variables.
    pub(super) fn ray_signature(
        &mut self,
        stage: Stage,
        globals: &[GlobalId],
        reach: &Reach,
    ) -> Signature {
        let (module, mut signature, mut values) =
            (self.module, Signature::default(), BTreeMap::new());
        for function in reach.functions.iter().map(|&id| &module.functions[id]) {
            function.walk(Function::BODY, &mut |_, inst| {
                if inst.op.is(ExperimentalOp::RayValue) {
                    values.insert(RayValue::read_by(&module.terms, function, inst), inst.ty);
                }
            });
        }
        for (value, ty) in values {
            let (built_in, ty) = (built_in_name(value), self.ty(ty));
            let variable = self.ray_values.entry(value).or_insert_with(|| {
                let name = self.names.global(built_in);
                _ = writeln!(self.sections.globals, "var<private> {name}: {ty};");
                name
            });
            let param = self.names.global(&format!("given_{built_in}"));
            signature.params.push(format!("@builtin({built_in}) {param}: {ty}"));
            signature.prologue.push(format!("{variable} = {param}"));
        }
        let find = |storage| {
            globals.iter().find(|&&id| module.globals[id].storage == Storage::Ray(storage))
        };
        if let Some(id) = find(RayStorage::Attributes) {
            let (ty, param) = (self.ty(module.globals[*id].ty), self.names.global("barycentrics"));
            signature.params.push(format!("@builtin(hit_barycentrics) {param}: vec2f"));
            signature.prologue.push(format!("{} = {ty}({param})", self.globals[id]));
        }
        let attribute = match stage {
            Stage::RayGeneration => {
                return Signature { attributes: "@ray_generation\n".into(), ..signature };
            }
            Stage::AnyHit => "any_hit",
            Stage::ClosestHit => "closest_hit",
            _ => "miss",
        };
        let payload = match find(RayStorage::IncomingPayload) {
            Some(id) => self.globals[id].clone(),
            None => {
                let name = self.names.global("no_payload");
                _ = writeln!(self.sections.globals, "var<incoming_ray_payload> {name}: u32;");
                name
            }
        };
        Signature {
            attributes: format!("@{attribute} @incoming_payload({payload})\n"),
            ..signature
        }
    }
}

impl Body<'_, '_> {
    pub fn experimental(&mut self, op: ExperimentalOp, inst: &Inst) -> Text {
        let args = &inst.args[..];
        let operator = match op {
            ExperimentalOp::Trace => {
                // `RayDesc` has the flags, the mask, the range, the origin and the direction.
                let ray = call("RayDesc", [1, 2, 4, 6, 3, 5].map(|index| self.value(args[index])));
                return call("traceRay", [self.value(args[0]), ray, self.pointer(args[7])]);
            }
            ExperimentalOp::RayValue => {
                let value = RayValue::read_by(&self.writer.module.terms, self.function, inst);
                return Text::name(self.writer.ray_values[&value].clone());
            }
            ExperimentalOp::MatrixLoad | ExperimentalOp::MatrixStore => {
                return self.matrix_access(inst);
            }
            ExperimentalOp::MatrixMultiplyAdd => return call("coopMultiplyAdd", self.values(args)),
            ExperimentalOp::MatrixAdd => BinaryOp::Add,
            ExperimentalOp::MatrixSubtract => BinaryOp::Subtract,
            ExperimentalOp::MatrixScale => BinaryOp::Multiply,
        };
        let left = self.value(args[0]);
        left.binary(operator, self.value(args[1]))
    }

    fn matrix_access(&mut self, inst: &Inst) -> Text {
        let (terms, args) = (&self.writer.module.terms, &inst.args[..]);
        let suffix = if self.function.integer(terms, args[2]) == Some(0) { "" } else { "T" };
        let space = terms.address_space(self.type_of(args[0]));
        if !matches!(space, Some(AddressSpace::Storage | AddressSpace::Workgroup)) {
            let message =
                "a cooperative matrix lies in a structured buffer or in `groupshared` memory";
            self.writer.session.report_once(Code::Unsupported, inst.span, message.into());
        }
        let (first, stride) = (self.pointer(args[0]), self.value(args[1]));
        match args.get(3) {
            Some(&matrix) => {
                call(&format!("coopStore{suffix}"), [self.value(matrix), first, stride])
            }
            None => {
                call(&format!("coopLoad{suffix}<{}>", self.writer.ty(inst.ty)), [first, stride])
            }
        }
    }
}
