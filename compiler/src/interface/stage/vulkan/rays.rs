//! The data that the stages of a ray-tracing pipeline pass to each other.

use super::{Parameters, Purpose};
use crate::base::diagnostic::Code;
use crate::interface::stage::wrap::Wrapper;
use crate::ir::{
    EntryParam, Field, Flow, List, RayStorage, Stage, Storage, Struct, Symbol, SystemValue, Term,
    Ty, Value,
};

impl Wrapper<'_> {
    /// As in slangc, what a stage may write is its payload, and what a hit only reads is its attributes.
    pub(super) fn purpose_in_ray_stage(&self, param: &EntryParam, ty: Ty) -> Purpose {
        let is =
            |wanted| param.decorations.semantic.is_some_and(|own| own.system_value == Some(wanted));
        let is_payload = param.flow != Flow::In || is(SystemValue::RayPayload);
        let storage = match self.source.stage {
            _ if !is_payload
                && !is(SystemValue::IntersectionAttributes)
                && self.has_system_value(ty, &param.decorations) =>
            {
                return Purpose::Plain(param.flow);
            }
            Stage::RayGeneration if param.flow == Flow::In => return Purpose::Uniform,
            Stage::AnyHit | Stage::ClosestHit if !is_payload => RayStorage::Attributes,
            Stage::AnyHit | Stage::ClosestHit | Stage::Miss => RayStorage::IncomingPayload,
            Stage::Callable => RayStorage::IncomingCallable,
            _ => return Purpose::Plain(param.flow),
        };
        Purpose::RayData(storage)
    }

    /// Makes each such parameter stand for its variable itself, since a shader may end in the middle
    /// of a call. A stage has one variable of each kind, so several parameters are its fields.
    pub(super) fn connect_ray_data(&mut self, parameters: &Parameters, places: &mut [Value]) {
        use RayStorage::{Attributes, IncomingCallable, IncomingPayload};
        let source = self.source;
        let params = self.builder.module.functions[source.function].params.clone();
        for storage in [IncomingPayload, IncomingCallable, Attributes] {
            let chosen = (0..params.len())
                .filter(|&index| parameters.purposes[index] == Purpose::RayData(storage));
            let chosen = Vec::from_iter(chosen);
            let Some(&first) = chosen.first() else { continue };
            let mut ty = parameters.types[first];
            let module = &mut *self.builder.module;
            if chosen.len() > 1 {
                let field = |&index: &usize| {
                    Field::new(
                        params[index].name,
                        source.params[index].span,
                        parameters.types[index],
                    )
                };
                let name =
                    self.session.names.intern(&format!("{}Data", &self.session.names[source.name]));
                let symbol = Symbol { name, mangled: name, span: source.span };
                let id = module.structs.push(Struct {
                    fields: chosen.iter().map(field).collect(),
                    ..Struct::new(symbol)
                });
                ty = module.terms.intern(Term::Struct(id, List::EMPTY));
            }
            if !module.is_plain_data(ty) {
                let message = "only plain data passes between stages";
                self.session.report(Code::InvalidVarying, source.params[first].span, message);
            }
            let name = self.session.names.shared(params[first].name);
            let id = self.declare(&name, ty, Storage::Ray(storage));
            let whole = self.builder.global(id);
            for (&index, field) in chosen.iter().zip(0..) {
                places[index] =
                    if chosen.len() > 1 { self.builder.field_address(whole, field) } else { whole };
            }
        }
    }
}
