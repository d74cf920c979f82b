//! Global variables, bindings and overrides.

use std::fmt::Write;

use super::Writer;
use super::types::shape_name;
use crate::back::legalize::declared_coherence;
use crate::base::reflect::{BindingKind, Count};
use crate::base::{Scalar, UnaryOp};
use crate::interface::bind::{Site, Slot};
use crate::ir::{
    Coherence, GlobalId, Length, RayStorage, SpecializedSize, Storage, StructTag, Term, Ty,
};

impl Writer<'_> {
    /// Declares a global, unless it is an input or an output, or has been declared.
    pub(super) fn declare_global(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        if matches!(global.storage, Storage::Input(_) | Storage::Output(_))
            || self.globals.contains_key(&id)
        {
            return;
        }
        let name = self.names.global(&self.session.names[global.symbol.name]);
        let initial = self.module.initial_value(id).map(|constant| self.constant(constant));
        let initial = initial.map_or(String::new(), |value| format!(" = {value}"));
        let line = match global.storage {
            Storage::SpecializationConstant { id } => {
                let (id, ty) = (id.expect("ids have been assigned"), self.ty(global.ty));
                let initial = if initial.is_empty() { format!(" = {ty}()") } else { initial };
                format!("@id({id}) override {name}: {ty}{initial}")
            }
            Storage::Private => format!("var<private> {name}: {}{initial}", self.ty(global.ty)),
            Storage::Workgroup if let Some(size) = &global.specialized_size => {
                format!("var<workgroup> {name}: {}", self.specialized_array(id, size))
            }
            Storage::Workgroup => format!("var<workgroup> {name}: {}", self.contents(id)),
            Storage::Payload => format!("var<task_payload> {name}: {}", self.ty(global.ty)),
            Storage::Ray(storage) => {
                let space = match storage {
                    RayStorage::Payload => "ray_payload",
                    RayStorage::IncomingPayload => "incoming_ray_payload",
                    // The entry point copies the attributes here, and the profile has no callable shaders.
                    _ => "private",
                };
                format!("var<{space}> {name}: {}", self.ty(global.ty))
            }
            Storage::Bound(slot, _) => self.binding(&self.bindings.slots[slot], &name),
            other => unreachable!("no global is a {other:?} after legalization"),
        };
        let section = match global.storage {
            Storage::SpecializationConstant { .. } => &mut self.sections.overrides,
            _ => &mut self.sections.globals,
        };
        _ = writeln!(section, "{line};");
        self.globals.insert(id, name);
    }

    /// SPIR-V wants a buffer to be a struct. Where that only wraps an array, this is the array.
    pub(super) fn unwrapped(&self, id: GlobalId) -> Option<Ty> {
        let global = &self.module.globals[id];
        let may_be_array = match global.storage {
            Storage::Bound(slot, _) => {
                matches!(self.bindings.slots[slot].kind, BindingKind::Storage { .. })
            }
            _ => global.specialized_size.is_some(),
        };
        match self.module.fields(global.ty) {
            [only] if may_be_array && self.module.has_tag(global.ty, StructTag::BufferWrapper) => {
                Some(only.ty)
            }
            _ => None,
        }
    }

    /// The type of a global, or that of one element if it is an array of buffers.
    fn contents(&mut self, id: GlobalId) -> String {
        let atomics = self.atomics.get(&id).cloned();
        let (whole, first) =
            (&self.module.globals[id], atomics.as_ref().and_then(|whole| whole.part(0)));
        match (self.unwrapped(id), whole.storage, self.module.terms[whole.ty]) {
            (Some(ty), ..)
            | (_, Storage::Bound(..), Term::Array(ty, _) | Term::RuntimeArray(ty)) => {
                self.with_atomics(ty, first)
            }
            _ => self.with_atomics(whole.ty, atomics.as_ref()),
        }
    }

    /// The type of a `groupshared` array whose length is an override expression.
    fn specialized_array(&mut self, id: GlobalId, size: &SpecializedSize) -> String {
        let mut atomics = self.atomics.get(&id).and_then(|whole| whole.part(0)).cloned();
        let mut ty = self.module.globals[id].ty;
        if let Some(array) = self.unwrapped(id) {
            (ty, atomics) = (array, atomics.and_then(|array| array.part(0).cloned()));
        }
        let Term::Array(element, len) = self.module.terms[ty] else {
            unreachable!("it has been flattened")
        };
        let (element, length) =
            (self.with_atomics(element, atomics.as_ref()), self.length(&size.dimensions[0]));
        match len / size.capacity {
            1 => format!("array<{element}, {length}>"),
            words => format!("array<{element}, {words} * {length}>"),
        }
    }

    /// An override expression of the type `i32`.
    fn length(&mut self, length: &Length) -> String {
        let mut operand = |scalar: Scalar, length: &Length| {
            format!("{}({})", shape_name(scalar, 1), self.length(length))
        };
        let text = match length {
            &Length::Number(number) => {
                return format!(
                    "i32({})",
                    self.module.terms.as_integer(number).unwrap_or(0) as i32
                );
            }
            &Length::Constant(id) => {
                self.declare_global(id);
                self.globals[&id].clone()
            }
            Length::Unary(UnaryOp::Negate, _, value) => format!("-{}", operand(Scalar::I32, value)),
            Length::Unary(_, Scalar::Bool, value) => format!("!{}", operand(Scalar::Bool, value)),
            Length::Unary(op, scalar, value) => {
                format!("{}{}", op.symbol(), operand(*scalar, value))
            }
            Length::Binary(op, scalar, both) => {
                let right = if op.is_shift() { Scalar::U32 } else { *scalar };
                format!(
                    "({} {} {})",
                    operand(*scalar, &both[0]),
                    op.symbol(),
                    operand(right, &both[1])
                )
            }
            Length::Select(all) => {
                let [then, otherwise] = [1, 2].map(|index| operand(Scalar::I32, &all[index]));
                format!("select({otherwise}, {then}, {})", operand(Scalar::Bool, &all[0]))
            }
        };
        format!("i32({text})")
    }

    fn binding(&mut self, slot: &Slot, name: &str) -> String {
        let Site::Binding { set, binding } = slot.site else {
            return format!("var<immediate> {name}: {}", self.contents(slot.global));
        };
        let (space, ty) = match slot.kind {
            BindingKind::Uniform { .. } => ("<uniform>", self.contents(slot.global)),
            BindingKind::Storage { writable: false, .. } => {
                ("<storage>", self.contents(slot.global))
            }
            BindingKind::Storage { .. } => ("<storage, read_write>", self.contents(slot.global)),
            kind => ("", super::textures::handle_type(kind)),
        };
        let ty = match slot.count {
            Count::One => ty,
            Count::Fixed(len) => format!("binding_array<{ty}, {len}>"),
            Count::Unbounded => format!("binding_array<{ty}>"),
        };
        let coherence = match declared_coherence(&self.session.options, self.bindings, slot) {
            Coherence::Ordinary => "",
            Coherence::Coherent => "@coherent ",
            Coherence::Volatile => "@coherent @volatile ",
        };
        format!("@group({set}) @binding({binding}) {coherence}var{space} {name}: {ty}")
    }
}
