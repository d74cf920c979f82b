//! The least sizes that the host may give to buffers.

use crate::ir::layout::{Form, LaidId, Layouts};

/// The size that covers a uniform buffer, however legalization pads it.
pub(super) fn uniform_size(layouts: &Layouts, contents: LaidId) -> u64 {
    u64::from(layouts[contents].footprint.size).next_multiple_of(16)
}

/// The size of a structured or byte-address buffer of one element.
pub(super) fn structured_size(layouts: &Layouts, array: LaidId) -> u64 {
    end_of_first_element(layouts, array).unwrap_or(0).next_multiple_of(4)
}

/// The size of a storage buffer that holds one value, with one element in any runtime-sized array.
pub(super) fn whole_size(layouts: &Layouts, contents: LaidId) -> u64 {
    let footprint = layouts[contents].footprint;
    let end = end_of_first_element(layouts, contents).unwrap_or(footprint.size.into());
    end.next_multiple_of(footprint.alignment.max(4).into())
}

/// Where the first element of the runtime-sized array that ends a type ends, if there is one.
fn end_of_first_element(layouts: &Layouts, laid: LaidId) -> Option<u64> {
    match &layouts[laid].form {
        Form::Array { len: None, stride, .. } => Some(u64::from(*stride)),
        Form::Struct(_, fields) => {
            let stored = fields.iter().filter(|&&(_, field)| !layouts.is_empty(field));
            let &(offset, last) = stored.max_by_key(|&&(offset, _)| offset)?;
            Some(u64::from(offset) + end_of_first_element(layouts, last)?)
        }
        _ => None,
    }
}
