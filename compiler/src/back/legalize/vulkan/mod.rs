//! The passes that only the Vulkan profile has. They keep the interface as it is declared.

mod memory;
mod non_uniform;
mod operands;
mod texels;
mod variables;

pub(crate) use memory::lay_out_memory;
pub(crate) use non_uniform::mark_non_uniform_leaves;
pub(super) use operands::{expand_text_operands, name_assembly_resources};
use texels::texel_update;
pub(super) use texels::update_texels_in_place;
pub(crate) use variables::prepare_pointees;
