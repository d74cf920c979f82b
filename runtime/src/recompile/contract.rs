//! Whether new code still fits the Rust items that were generated for its module.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex};

use inslang_compiler::reflect::{self, Contract, Mismatch};

use super::{CompileError, Program, Recipe};
use crate::sync::lock;

/// A contract for each entry point of one module.
type Contracts = Arc<[Contract]>;

/// The contracts of each module that has been asked for them.
static CONTRACTS: Mutex<Vec<(&Recipe, Contracts)>> = Mutex::new(Vec::new());

/// Why a program cannot take the place of an entry point.
pub(crate) enum Misfit {
    Gone { entry_point: String },
    Changed(Mismatch),
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone { entry_point } => write!(f, "the entry point `{entry_point}` is gone"),
            Self::Changed(mismatch) => mismatch.fmt(f),
        }
    }
}

impl Recipe {
    /// What the generated Rust relies on in each entry point.
    ///
    /// The compiler's output depends only on its input, so compiling the embedded source once more
    /// gives the reflection that the macro saw. That keeps the contracts out of generated code.
    pub(crate) fn contracts(&'static self) -> Result<Contracts, CompileError> {
        let mut known = lock(&CONTRACTS);
        if let Some((_, contracts)) = known.iter().find(|(recipe, _)| *recipe == self) {
            return Ok(contracts.clone());
        }
        let module = self.compile(self.all_options(), None)?.module;
        let contracts: Contracts =
            module.entry_points.iter().map(|entry| module.contract(entry)).collect();
        known.push((self, contracts.clone()));
        Ok(contracts)
    }
}

impl Program {
    /// This program's version of the entry point that has the contract, if it keeps to that.
    pub(crate) fn fulfilling(&self, contract: &Contract) -> Result<&reflect::EntryPoint, Misfit> {
        let name = contract.entry_point();
        let entry = self.module.entry_points.iter().find(|entry| entry.declaration.name == name);
        let entry = entry.ok_or_else(|| Misfit::Gone { entry_point: name.into() })?;
        contract.check_replacement(&self.module.contract(entry)).map_err(Misfit::Changed)?;
        Ok(entry)
    }
}
