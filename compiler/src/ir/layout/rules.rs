//! The arithmetic of the layouts, which knows no type system.

use crate::base::Scalar;
use crate::base::reflect::Layout;

/// The room that a value takes. Sizes saturate at `u32::MAX`, which users treat as too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub size: u32,
    pub alignment: u32,
}

pub(crate) fn round_up(value: u32, multiple: u32) -> u32 {
    value.checked_next_multiple_of(multiple).unwrap_or(u32::MAX)
}

impl Footprint {
    /// A struct before its first field.
    pub const EMPTY: Footprint = Footprint { size: 0, alignment: 1 };

    pub fn scalar(scalar: Scalar) -> Self {
        Self { size: scalar.size(), alignment: scalar.size() }
    }

    pub fn vector(layout: Layout, scalar: Scalar, len: u32) -> Self {
        let lanes = match layout {
            Layout::Std140 | Layout::Std430 => len.next_power_of_two(),
            Layout::Scalar | Layout::C | Layout::Direct3d => 1,
        };
        Self { size: scalar.size() * len, alignment: scalar.size() * lanes }
    }

    /// Bytes between the elements of an array of this.
    pub fn stride(self, layout: Layout) -> u32 {
        round_up(self.size, self.aggregate_alignment(layout))
    }

    /// An array of this. A matrix is an array of its contiguous vectors.
    pub fn array(self, layout: Layout, len: u32) -> Self {
        let size = self.array_size(layout, len, self.stride(layout));
        Self { size, alignment: self.aggregate_alignment(layout) }
    }

    pub fn array_size(self, layout: Layout, len: u32, stride: u32) -> u32 {
        match (layout, len) {
            (Layout::Scalar | Layout::Direct3d, 1..) => {
                stride.saturating_mul(len - 1).saturating_add(self.size)
            }
            _ => stride.saturating_mul(len),
        }
    }

    /// Adds a field to a struct, and gives its offset.
    pub fn push(&mut self, field: Footprint) -> u32 {
        let offset = round_up(self.size, field.alignment);
        self.place(offset, field);
        offset
    }

    /// Like [`push`](Self::push), with Direct3D's rule against crossing a multiple of 16.
    pub fn push_under(&mut self, layout: Layout, mut field: Footprint) -> u32 {
        let start = round_up(self.size, field.alignment) % 16;
        if layout == Layout::Direct3d && start.saturating_add(field.size) > 16 {
            field.alignment = 16;
        }
        self.push(field)
    }

    /// Adds a field at a given offset.
    pub fn place(&mut self, offset: u32, field: Footprint) {
        self.size = self.size.max(offset.saturating_add(field.size));
        self.alignment = self.alignment.max(field.alignment);
    }

    /// Ends a struct.
    pub fn finish(self, layout: Layout) -> Self {
        let alignment = self.aggregate_alignment(layout);
        match layout {
            Layout::Scalar => self,
            Layout::Direct3d => Self { alignment, ..self },
            _ => Self { size: round_up(self.size, alignment), alignment },
        }
    }

    fn aggregate_alignment(self, layout: Layout) -> u32 {
        if matches!(layout, Layout::Std140 | Layout::Direct3d) {
            self.alignment.max(16)
        } else {
            self.alignment
        }
    }
}
