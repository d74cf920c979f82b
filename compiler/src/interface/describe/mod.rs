//! Fills in reflection from the module and its bindings.

mod declarations;
mod defaults;
mod interface;
mod referents;

pub(crate) use declarations::describe_declarations;
pub(crate) use interface::Interface;
pub(crate) use referents::describe_referents;
