//! A hash that is the same in every crate of a build.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

pub fn fingerprint(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
