//! A list that allocates only when it is long.

use std::ops::{Deref, DerefMut};

/// Nearly every instruction has at most four operands, so this keeps that many inline.
///
/// There is a case for each length, and not one array with a count, because the macro runs the
/// compiler at opt-level 0. There, slicing an array costs several calls, and a `match` costs none.
#[derive(Clone, Debug, Default)]
pub(crate) enum ShortList<T> {
    #[default]
    Empty,
    One([T; 1]),
    Two([T; 2]),
    Three([T; 3]),
    Four([T; 4]),
    Heap(Vec<T>),
}

impl<T: Copy> ShortList<T> {
    #[inline(always)]
    pub fn new(items: &[T]) -> Self {
        match *items {
            [] => Self::Empty,
            [a] => Self::One([a]),
            [a, b] => Self::Two([a, b]),
            [a, b, c] => Self::Three([a, b, c]),
            [a, b, c, d] => Self::Four([a, b, c, d]),
            _ => Self::Heap(items.to_vec()),
        }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        match *self {
            Self::Empty => *self = Self::One([item]),
            Self::One([a]) => *self = Self::Two([a, item]),
            Self::Two([a, b]) => *self = Self::Three([a, b, item]),
            Self::Three([a, b, c]) => *self = Self::Four([a, b, c, item]),
            Self::Four(ref first) => {
                let mut items = Vec::with_capacity(16);
                items.extend_from_slice(first);
                items.push(item);
                *self = Self::Heap(items);
            }
            Self::Heap(ref mut items) => items.push(item),
        }
    }
}

impl<T> Deref for ShortList<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Empty => &[],
            Self::One(items) => items,
            Self::Two(items) => items,
            Self::Three(items) => items,
            Self::Four(items) => items,
            Self::Heap(items) => items.as_slice(),
        }
    }
}

impl<T> DerefMut for ShortList<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Empty => &mut [],
            Self::One(items) => items,
            Self::Two(items) => items,
            Self::Three(items) => items,
            Self::Four(items) => items,
            Self::Heap(items) => items.as_mut_slice(),
        }
    }
}

impl<T: Copy> Extend<T> for ShortList<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T: Copy> FromIterator<T> for ShortList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::Empty;
        list.extend(items);
        list
    }
}

impl<'a, T> IntoIterator for &'a ShortList<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut ShortList<T> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: Copy> IntoIterator for ShortList<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    #[inline(always)]
    fn into_iter(self) -> IntoIter<T> {
        IntoIter { list: self, next: 0 }
    }
}

pub(crate) struct IntoIter<T> {
    list: ShortList<T>,
    next: usize,
}

impl<T: Copy> Iterator for IntoIter<T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let items = &*self.list;
        if self.next == items.len() {
            return None;
        }
        self.next += 1;
        Some(items[self.next - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::ShortList;

    #[test]
    fn every_length_keeps_its_items_in_order() {
        for len in 0..20 {
            let items: Vec<u32> = (0..len).collect();
            let pushed: ShortList<u32> = items.iter().copied().collect();
            assert_eq!(*pushed, *items);
            assert_eq!(ShortList::new(&items).into_iter().collect::<Vec<_>>(), items);
        }
    }
}
