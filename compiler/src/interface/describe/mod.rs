//! Fills in reflection from the module and its bindings.

mod declarations;
mod defaults;
mod interface;

pub(crate) use declarations::describe_declarations;
pub(crate) use interface::Interface;
