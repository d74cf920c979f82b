//! naga reads only literal lengths from SPIR-V. So an array that specialization constants size has
//! its default length there, and those constants cannot be set.

use crate::base::Set;
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::ir::{GlobalId, Length, Module, Term};

/// Gives each such array its default length, and returns the constants that this fixes.
pub(super) fn fix_lengths(session: &mut Session, module: &mut Module) -> Set<GlobalId> {
    let mut fixed = Set::default();
    for id in module.globals.handles() {
        let Some(mut size) = module.globals[id].specialized_size.take() else { continue };
        let (ty, symbol) = (module.globals[id].ty, module.globals[id].symbol);
        let wrapper =
            if let Term::Struct(wrapper, _) = module.terms[ty] { Some(wrapper) } else { None };
        let array = match wrapper {
            Some(wrapper) => &mut module.structs[wrapper].fields[0].ty,
            None => &mut module.globals[id].ty,
        };
        let Term::Array(element, len) = module.terms[*array] else {
            unreachable!("it has been flattened")
        };
        *array = module.terms.array(element, len / size.capacity * size.default);
        size.dimensions[0].for_each_leaf(&mut |leaf| {
            if let Length::Constant(constant) = *leaf {
                fixed.insert(constant);
            }
        });
        if !session.options.adds_alternatives() {
            let message = format!(
                "in SPIR-V, the specialization constants that size `{}` keep their defaults",
                &session.names[symbol.name]
            );
            session
                .report(Code::FixedConstant, symbol.span, message)
                .note("wgpu can set them in WGSL: choose `-target wgsl`");
        }
    }
    fixed
}
