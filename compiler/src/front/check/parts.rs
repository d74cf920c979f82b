//! The direct parts of a type or of an expression, listed without an allocation.

use std::ops::Deref;
use std::rc::Rc;

/// A list that does not borrow its table, so that a walk over it can add to the table.
pub(crate) enum Parts<T> {
    None,
    One([T; 1]),
    Two([T; 2]),
    Three([T; 3]),
    Shared(Rc<[T]>),
}

impl<T> Deref for Parts<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::None => &[],
            Self::One(parts) => parts,
            Self::Two(parts) => parts,
            Self::Three(parts) => parts,
            Self::Shared(parts) => parts,
        }
    }
}

impl<T: Copy> IntoIterator for Parts<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(self) -> IntoIter<T> {
        IntoIter { parts: self, next: 0 }
    }
}

pub(crate) struct IntoIter<T> {
    parts: Parts<T>,
    next: usize,
}

impl<T: Copy> Iterator for IntoIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let parts: &[T] = &self.parts;
        if self.next == parts.len() {
            return None;
        }
        self.next += 1;
        Some(parts[self.next - 1])
    }
}
