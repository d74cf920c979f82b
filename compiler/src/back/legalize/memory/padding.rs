//! Exact lengths for arrays that wgpu cannot bind as they are.
//!
//! wgpu binds whole words and at least one element, so a buffer can seem to have more elements than
//! the host gave it. The host says in a specialization constant how many bytes are only padding.
//! For an empty buffer it says more than there are.

use inslang_vm::format::log;

use crate::base::diagnostic::Code;
use crate::base::reflect::{self, PaddingConstant};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Handle, Map, Set};
use crate::interface::bind::{Bindings, Site};
use crate::interface::stage::Entry;
use crate::ir::{
    Builder, FIRST_RESERVED_ID, Global, GlobalId, Module, Op, PADDING_CONSTANT, Reach, SlotId,
    Storage, Symbol, Ty, Value,
};

pub(crate) struct Paddings {
    /// The ids of the constants that were there before.
    taken: Set<u32>,
    /// The log, which only some versions of an entry point have.
    log: Option<SlotId>,
    /// The global and the id of each buffer's constant.
    constants: Map<SlotId, (GlobalId, u32)>,
}

impl Paddings {
    pub(super) fn new(module: &Module, bindings: &Bindings) -> Self {
        let taken = module.globals.iter().filter_map(|(_, global)| match global.storage {
            Storage::SpecializationConstant { id } => id,
            _ => None,
        });
        let site = Site::Binding { set: log::SLOT.set, binding: log::SLOT.binding };
        let log = bindings.slots.handles().find(|&slot| bindings.slots[slot].site == site);
        Self { taken: taken.collect(), log, constants: Map::default() }
    }

    /// The bytes of padding after an array with this stride. An array of buffers has none.
    pub(super) fn bytes(
        &mut self,
        session: &mut Session,
        builder: &mut Builder,
        array: Value,
        stride: u32,
    ) -> Option<Value> {
        let root = builder.inst(builder.function.base_of(array));
        let &Op::Global(buffer, _) = &root.op else { return None };
        let Storage::Bound(slot, _) = builder.module.globals[buffer].storage else { return None };
        if builder.module.terms.element_type(builder.module.globals[buffer].ty).is_some() {
            let message = "wgpu binds whole words, so in an array of buffers only elements of 4 bytes or more can be counted";
            if stride < 4 {
                session.report_once(Code::Unsupported, builder.span, message.into());
            }
            return None;
        }
        if !self.constants.contains_key(&slot) {
            // The id depends on the buffer alone, so an entry point's stand-ins have the same.
            let mut free = (0..FIRST_RESERVED_ID).rev().filter(|id| !self.taken.contains(id));
            let rank = slot.index() - usize::from(self.log.is_some_and(|log| log < slot));
            let Some(id) = free.nth(rank) else {
                let message = "no id is left for the constant that makes this length exact";
                session.report(Code::LimitExceeded, builder.span, message);
                return None;
            };
            let name = session.names.intern(PADDING_CONSTANT);
            let symbol = Symbol { name, mangled: name, span: Span::NONE };
            let storage = Storage::SpecializationConstant { id: Some(id) };
            let global = builder.module.globals.push(Global::new(symbol, Ty::UINT, storage));
            self.constants.insert(slot, (global, id));
        }
        let address = builder.global(self.constants[&slot].0);
        Some(builder.load(address))
    }

    /// Adds the constants to the interface of each entry point that reads them.
    pub fn describe(
        &self,
        module: &Module,
        bindings: &Bindings,
        entries: &mut [Entry],
        reflection: &mut reflect::Module,
    ) {
        if self.constants.is_empty() {
            return;
        }
        for (index, reach) in Reach::of_entry_points(module).iter().enumerate() {
            for slot in reach.slots(module) {
                if let Some(&(global, id)) = self.constants.get(&slot)
                    && let Site::Binding { set, binding } = bindings.slots[slot].site
                    && reach.uses(global)
                {
                    // wgpu refuses a value for a constant that a later pass has dropped.
                    entries[index].declared.push(global);
                    let constant = PaddingConstant::new(set, binding, id);
                    reflection.entry_points[index].padding_constants.push(constant);
                }
            }
        }
    }
}
