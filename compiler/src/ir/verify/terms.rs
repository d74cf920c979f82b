//! The invariants of terms, and of the declarations that stand outside of functions.

use super::{Checked, IrForm, require};
use crate::base::Handle;
use crate::ir::{Module, Resource, Symbolic, Term, Terms, Ty};

const MALFORMED: &str = "a type or a constant is malformed";

/// What holds for a term in every form.
pub(super) fn check_shape(terms: &Terms, term: Term) -> Checked {
    let lanes = 1..=4;
    let is_valid = match term {
        Term::Vector(_, len) => lanes.contains(&len),
        Term::Matrix(_, rows, columns) => lanes.contains(&rows) && lanes.contains(&columns),
        Term::Symbolic(Symbolic::Apply(constructor, operands)) => {
            constructor.arity().is_none_or(|arity| arity == terms[operands].len())
        }
        _ => true,
    };
    require(is_valid, MALFORMED)
}

pub(super) fn check_terms(module: &mut Module, form: IrForm) -> Checked {
    for index in 0..module.terms.len() {
        let term = module.terms[Ty::new(index)];
        check_shape(&module.terms, term)?;
        // A term stays interned when its struct changes, so only the first forms can judge them all.
        if form == IrForm::Concrete {
            require(!matches!(term, Term::Symbolic(_)), "a symbolic term remains")?;
            require(has_valid_operands(module, term), MALFORMED)?;
        }
    }
    if form == IrForm::Generic {
        return Ok(());
    }
    let fields =
        module.structs.values().flat_map(|declared| &declared.fields).map(|field| field.ty);
    let globals = module.globals.values().map(|global| global.ty);
    let signatures = module
        .functions
        .values()
        .flat_map(|function| function.params.iter().map(|param| param.ty).chain([function.result]));
    require(fields.chain(globals).chain(signatures).all(|ty| is_type(&module.terms, ty)), MALFORMED)
}

pub(super) fn is_type(terms: &Terms, ty: Ty) -> bool {
    !matches!(
        terms[ty],
        Term::Number(..) | Term::Composite(..) | Term::Zero(_) | Term::Text(_) | Term::Layout(_)
    )
}

fn has_valid_operands(module: &mut Module, term: Term) -> bool {
    match term {
        Term::Array(ty, _)
        | Term::RuntimeArray(ty)
        | Term::Pointer(ty, _)
        | Term::Atomic(ty)
        | Term::Zero(ty)
        | Term::Resource(
            Resource::Buffer { contents: ty, .. } | Resource::Texture { element: ty, .. },
        ) => is_type(&module.terms, ty),
        Term::Number(scalar, bits) => scalar.is_float() || scalar.wrap(bits as i64) as u64 == bits,
        Term::Composite(ty, parts) => {
            let parts = module.terms[parts].clone();
            module.part_count(ty) == Some(parts.len() as u32)
                && parts.iter().zip(0..).all(|(&part, index)| {
                    module.terms.type_of_constant(part) == module.part_type(ty, index)
                })
        }
        _ => true,
    }
}

/// The functions that no instruction calls must have the signatures that they are used with.
pub(super) fn check_roots(module: &Module) -> Checked {
    const MISFIT: &str = "a body does not fit its declaration";
    let functions = &module.functions;
    for entry in module.entry_points.iter().chain(&module.callables) {
        require(entry.params.len() == functions[entry.function].params.len(), MISFIT)?;
    }
    for constant in &module.constants {
        require(functions[constant.value].params.is_empty(), MISFIT)?;
    }
    for global in module.globals.values() {
        if let Some(id) = global.initializer {
            require(functions[id].params.is_empty() && functions[id].result == global.ty, MISFIT)?;
        }
    }
    Ok(())
}
