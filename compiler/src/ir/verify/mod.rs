//! The verifier. A module passes through four [`IrForm`]s, and each keeps the invariants of those
//! before it, except for the instructions and terms that it has lost.
//!
//! **Generic**, from lowering or from a binary module:
//! - An instruction stands in one region at most, and its arguments are visible there.
//! - `Exit`, `Continue` and `LoopParam` name an enclosing construct.
//! - A `Param` names a parameter, and a swizzle, a vector and a matrix have 1 to 4 lanes each way.
//! - An intrinsic and a type constructor have as many arguments as they take.
//! - No intrinsic is one that only legalization makes.
//!
//! Types are not compared in this form, since symbolic terms are equal only once they are
//! substituted. What specialization finds amiss in them, it reports itself.
//!
//! **Concrete**, after specialization:
//! - No term is symbolic, and no instruction is one that only generic code has.
//! - Types are made of types, and constants of constants of the right types.
//! - Arguments and results have the types that [`Op`](super::Op) describes, or that the intrinsic's
//!   signature does. No store or construct is an argument.
//! - Nothing follows a terminator in its region, and a `Result` follows its construct.
//! - Every jump passes the types that the construct's results or parameters have, and control only
//!   falls off the end of a region where there are none to pass.
//! - Derivatives fit their functions. So do entry points their declarations, until they are wrapped.
//! - A pointer has the address space of the memory that it leads into, or the generic one.
//!
//! **Simplified**, after inlining and folding:
//! - Every address is a variable, a global, the contents of a buffer or a pointee, or a part of one.
//!   So no function takes or gives a pointer, and no construct carries one.
//! - A pointer has the generic space only if it leads into a resource that is not resolved yet.
//! - A specialization constant is only loaded.
//!
//! **Legalized**, as the writers take it:
//! - No pointer has the generic space.
//! - No value is a handle, a string, or an `Atomic`. Only Vulkan keeps integers of 8 or 16 bits.
//! - No intrinsic is one that legalization replaces.
//!
//! With `Options::verify_ir`, which the tests set, the module is verified after every pass.
//! Otherwise only code from binary modules is, since a file with the right checksums can hold
//! anything: each function as it is decoded, and the whole once its types are known.

mod derivatives;
mod forms;
mod operations;
mod structure;
mod terms;
#[cfg(test)]
mod tests;

use std::mem;

use super::{Function, Module, Term, Terms, Value};
use crate::base::Names;
use crate::base::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IrForm {
    Generic,
    Concrete,
    Simplified,
    Legalized,
}

/// An error says which invariant does not hold.
type Checked<T = ()> = Result<T, &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// An instruction that breaks an invariant.
struct Fault {
    at: Value,
    reason: &'static str,
}

impl Module {
    /// Ends one of the main phases: dumps and verifies the module, as far as the options ask.
    pub fn checkpoint(&mut self, session: &mut Session, form: IrForm, pass: &str) {
        if session.options.dump_ir {
            session.ir_dump += &format!("### after {pass}\n{}\n", self.dump(&session.names));
        }
        self.verify_after(session, form, pass);
    }

    /// Panics if the options ask for verification, and the pass has left the module invalid.
    pub fn verify_after(&mut self, session: &Session, form: IrForm, pass: &str) {
        if session.options.verify_ir
            && !session.has_errors()
            && let Err(fault) = self.verify(&session.names, form)
        {
            panic!("the IR is invalid after {pass}: {fault}");
        }
    }

    /// Reports what binary modules have brought into a module that has just reached this form, and
    /// gives whether it is free of errors. Some faults show only in instances, and others only
    /// after inlining, before which an address may be on its way to a callee that uses it rightly.
    pub fn verify_imported(&mut self, session: &mut Session, form: IrForm) -> bool {
        if session.has_binary_modules && !session.has_errors() {
            let verdict = if form == IrForm::Concrete {
                terms::check_roots(self)
                    .map_err(String::from)
                    .and_then(|()| self.verify(&session.names, form))
            } else {
                forms::check_address_uses(self).map_err(String::from)
            };
            if let Err(fault) = verdict {
                session.report_inconsistency(fault.lines().next().unwrap_or_default());
                return false;
            }
        }
        true
    }

    /// Gives the first fault, followed by the text of its function.
    fn verify(&mut self, names: &Names, form: IrForm) -> Result<(), String> {
        terms::check_terms(self, form)?;
        if form == IrForm::Concrete {
            derivatives::check_derivatives(self)?;
        }
        if form >= IrForm::Simplified {
            forms::check_address_uses(self)?;
        }
        // Checking an instruction may intern terms, so the functions are borrowed apart.
        let functions = mem::take(&mut self.functions);
        let fault = functions.iter().find_map(|(id, function)| {
            let mut checker = operations::Checker { module: self, functions: &functions, function };
            let verdict = structure::check_function(function, form, &mut |inst| {
                if form >= IrForm::Concrete {
                    checker.check_types(inst)?;
                }
                forms::check_instruction(checker.module, function, inst, form)
            });
            Some((id, verdict.err()?))
        });
        self.functions = functions;
        let Some((id, Fault { at, reason })) = fault else { return Ok(()) };
        Err(format!("%{}: {reason}{}", at.0, self.dump_function(names, &self.functions[id])))
    }

    /// Checks a generic function that has just been decoded.
    pub fn verify_decoded(&self, function: &Function) -> Checked {
        let verdict = structure::check_function(function, IrForm::Generic, &mut |inst| {
            forms::check_instruction(self, function, inst, IrForm::Generic)
        });
        verdict.map_err(|fault| fault.reason)
    }
}

impl Terms {
    /// Checks a term that has just been decoded.
    pub fn verify_decoded(&self, term: Term) -> Checked {
        terms::check_shape(self, term)
    }
}
