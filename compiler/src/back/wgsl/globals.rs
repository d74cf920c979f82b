//! Global variables, bindings and overrides.

use std::fmt::Write;

use super::Writer;
use crate::back::legalize::declared_coherence;
use crate::base::reflect::{BindingKind, Count};
use crate::interface::bind::{Site, Slot};
use crate::ir::{Coherence, GlobalId, Storage, Ty};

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
            Storage::Workgroup => format!("var<workgroup> {name}: {}", self.contents(id)),
            Storage::Payload => format!("var<task_payload> {name}: {}", self.ty(global.ty)),
            Storage::Bound(slot, _) => self.binding(&self.bindings.slots[slot], &name),
            other => unreachable!("no global is a {other:?} after legalization"),
        };
        _ = writeln!(self.sections.globals, "{line};");
        self.globals.insert(id, name);
    }

    /// SPIR-V wants a buffer to be a struct. Where that only wraps an array, this is the array.
    pub(super) fn unwrapped(&self, id: GlobalId) -> Option<Ty> {
        let global = &self.module.globals[id];
        let (Storage::Bound(slot, _), [only]) = (global.storage, self.module.fields(global.ty))
        else {
            return None;
        };
        let is_wrapper = matches!(self.bindings.slots[slot].kind, BindingKind::Storage { .. })
            && &self.session.names[only.name] == "data";
        if is_wrapper { Some(only.ty) } else { None }
    }

    fn contents(&mut self, id: GlobalId) -> String {
        let atomics = self.atomics.get(&id).cloned();
        match self.unwrapped(id) {
            Some(ty) => self.with_atomics(ty, atomics.as_ref().and_then(|whole| whole.part(0))),
            None => self.with_atomics(self.module.globals[id].ty, atomics.as_ref()),
        }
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
