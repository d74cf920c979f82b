//! Globals: memories, textures and samplers, and the values that are set before a thread starts.

use inslang_vm::format::{self, Preset, Resource, ResourceKind, System};

use super::Writer;
use super::values::{Address, Held, type_of};

use crate::base::reflect::BindingKind;
use crate::interface::bind::{Site, Slot};
use crate::ir::{BuiltIn, GlobalId, Port, Storage, Term, Ty};

impl Writer<'_> {
    pub fn resource(&mut self, name: &str, stride: u32, kind: ResourceKind) -> u32 {
        self.kernel.resources.push(Resource { name: name.to_owned(), stride, kind });
        self.kernel.resources.len() as u32 - 1
    }

    pub fn global(&mut self, id: GlobalId) -> Held {
        if let Some(known) = self.globals.get(&id) {
            return known.clone();
        }
        let held = self.declare(id);
        self.globals.insert(id, held.clone());
        held
    }

    fn declare(&mut self, id: GlobalId) -> Held {
        let (global, session) = (&self.module.globals[id], self.session);
        let kind = match global.storage {
            Storage::SpecializationConstant { id: Some(number) } => {
                let mut default = Vec::new();
                self.module
                    .initial_value(id)
                    .inspect(|&constant| self.flatten(constant, &mut default));
                let scalar = self.module.terms.scalar_of(global.ty).expect("it has been checked");
                let (ty, word) =
                    (type_of(scalar), |index| default.get(index).copied().unwrap_or(0));
                let words = [
                    Preset::Specialization { id: number, ty, default: word(0) },
                    Preset::HighWord { id: number, default: word(1) },
                ];
                return Held::Registers(
                    words[..ty.words()].iter().map(|&word| self.preset(word)).collect(),
                );
            }
            Storage::Input(Port::BuiltIn(built_in)) => return self.input(built_in, global.ty),
            Storage::Private => ResourceKind::Private(self.words(global.ty)),
            Storage::Workgroup => ResourceKind::Group(self.words(global.ty)),
            Storage::Bound(slot, _) => binding(&self.bindings.slots[slot]),
            other => unreachable!("a compute shader has no global of {other:?}"),
        };
        let name = &session.names[global.symbol.name];
        let resource = self.resource(name, 0, kind);

        // A buffer's array is the only field of its struct.
        let contents = if let [only] = self.module.fields(global.ty) { only.ty } else { global.ty };
        if let Term::Array(..) | Term::RuntimeArray(_) = self.module.terms[contents] {
            let stride = self.stride(contents, self.is_buffer(resource));
            self.kernel.resources[resource as usize].stride = stride;
        }
        Held::Memory(Address::of(resource))
    }

    fn input(&mut self, built_in: BuiltIn, ty: Ty) -> Held {
        let value = match built_in {
            BuiltIn::LaneCount => System::LaneCount,
            BuiltIn::DispatchThreadId => System::DispatchThreadId,
            BuiltIn::GroupId => System::GroupId,
            BuiltIn::GroupThreadId => System::GroupThreadId,
            BuiltIn::GroupIndex => System::GroupIndex,
            BuiltIn::GroupCount => System::GroupCount,
            BuiltIn::LaneIndex => System::LaneIndex,
            BuiltIn::WaveIndex => System::WaveIndex,
            BuiltIn::WaveCount => System::WaveCount,
            other => unreachable!("a compute shader has no {other:?}"),
        };
        let axes = 0..self.words(ty) as u8;
        Held::Registers(axes.map(|axis| self.preset(Preset::System(value, axis))).collect())
    }

    /// Whether the host lays the memory out.
    pub fn is_buffer(&self, resource: u32) -> bool {
        use ResourceKind::*;
        let kind = &self.kernel.resources[resource as usize].kind;
        matches!(kind, PushConstant | Buffer(_) | WritableBuffer(_))
    }
}

fn binding(slot: &Slot) -> ResourceKind {
    let Site::Binding { set, binding } = slot.site else { return ResourceKind::PushConstant };
    let at = format::Slot { set, binding };
    let dimension = match slot.kind {
        BindingKind::Storage { writable: true, .. } => return ResourceKind::WritableBuffer(at),
        BindingKind::Sampler(_) => return ResourceKind::Sampler(at),
        BindingKind::Texture { dimension, .. } | BindingKind::StorageTexture { dimension, .. } => {
            dimension
        }
        _ => return ResourceKind::Buffer(at),
    };

    ResourceKind::Texture(at, dimension)
}
