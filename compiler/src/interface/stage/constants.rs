//! The ids and defaults of specialization constants.

use super::add_global;
use crate::base::Map;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{BASE_CONSTANTS, FIRST_RESERVED_ID, GlobalId, Module, Storage, Term, Ty};

pub(super) fn base_constants(session: &mut Session, module: &mut Module) -> [GlobalId; 3] {
    BASE_CONSTANTS.map(|(name, id)| {
        let name = session.names.intern(name);
        let storage = Storage::SpecializationConstant { id: Some(id) };
        add_global(module, name, Ty::UINT, storage)
    })
}

/// Gives each constant without an id the lowest that is free.
pub(super) fn assign_ids(session: &mut Session, module: &mut Module) {
    let mut taken = Map::default();
    let mut automatic = Vec::new();
    for (handle, global) in module.globals.iter() {
        let Storage::SpecializationConstant { id } = global.storage else { continue };
        let span = global.symbol.span;
        let code = Code::InvalidSpecializationConstant;
        if !matches!(module.terms[global.ty], Term::Scalar(_)) {
            session.report(code, span, "a specialization constant is a scalar");
        }
        match id {
            None => automatic.push((span, handle)),
            Some(FIRST_RESERVED_ID..) if !session.options.is_for_vulkan() => {
                session.report(code, span, format!("the id must be below {FIRST_RESERVED_ID}"));
            }
            Some(id) => {
                if let Some(other) = taken.insert(id, span) {
                    let report = session.report(code, span, format!("the id {id} is used twice"));
                    report.related(other, "the first use");
                }
            }
        }
    }
    automatic.sort();
    let free = (0..).filter(|id| !taken.contains_key(id));
    for ((_, handle), id) in automatic.into_iter().zip(free) {
        module.globals[handle].storage = Storage::SpecializationConstant { id: Some(id) };
    }
}

/// Whether the host can set a constant of this type. wgpu passes each value as a `double`.
pub(crate) fn can_be_specialized(session: &Session, module: &Module, ty: Ty) -> bool {
    session.options.is_for_vulkan()
        || matches!(module.terms[ty], Term::Scalar(scalar) if scalar.is_float() || scalar.size() == 4)
}
