//! The values of specialization constants.

use std::ops::Range;

use bytemuck::Pod;

/// Values for specialization constants, from a module's `Constants::specialization`. The default
/// leaves each constant as the shader has it.
#[derive(Clone, Debug, Default)]
pub struct Specialization {
    places: Vec<(u32, Range<usize>)>,
    pub(super) bytes: Vec<u8>,
    #[cfg(feature = "ash")]
    pub(super) entries: Vec<ash::vk::SpecializationMapEntry>,
}

impl Specialization {
    /// Sets the constant with this `SpecId` to a value of its type. A `bool` is a `u32` of 0 or 1.
    pub fn with<T: Pod>(mut self, id: u32, value: T) -> Self {
        let (offset, size) = (self.bytes.len(), size_of::<T>());
        self.bytes.extend(bytemuck::bytes_of(&value));
        self.places.retain(|&(known, _)| known != id);
        self.places.push((id, offset..offset + size));
        #[cfg(feature = "ash")]
        {
            self.entries.retain(|entry| entry.constant_id != id);
            self.entries.push(ash::vk::SpecializationMapEntry {
                constant_id: id,
                offset: offset as u32,
                size,
            });
        }
        self
    }

    /// The `SpecId` and the bytes of each constant that is set.
    pub fn values(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.places.iter().map(|(id, place)| (*id, &self.bytes[place.clone()]))
    }
}
