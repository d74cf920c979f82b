//! A hash map and a hash set, with the part of the standard ones' interface that the compiler uses.
//!
//! The macro runs the compiler at opt-level 0, where each lookup in a `HashMap` makes dozens of
//! calls. This map keeps its entries in one list, and resolves collisions by chaining.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::ops::Index;

use super::hash::WordHasher;

#[derive(Clone, Debug)]
pub(crate) struct Map<K, V> {
    nodes: Vec<Node<K, V>>,
    /// The first node of each chain. There is a power of two of them, or none in a small map.
    chains: Vec<Link>,
    /// The first node of a small map's one chain.
    only_chain: Link,
}

#[derive(Clone, Debug)]
struct Node<K, V> {
    key: K,
    value: V,
    hash: u32,
    next: Link,
}

/// One more than the index of a node, so that a list of [`END`]s is zeroed memory.
type Link = u32;
const END: Link = 0;

/// The most entries that a map holds in one chain. Most maps never have more.
const SMALL: usize = 8;

#[inline(always)]
fn hash_of<Q: Hash + ?Sized>(key: &Q) -> u32 {
    let mut hasher = WordHasher::default();
    key.hash(&mut hasher);
    hasher.finish() as u32
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self { nodes: Vec::new(), chains: Vec::new(), only_chain: END }
    }
}

impl<K, V> Map<K, V> {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.chains.clear();
        self.only_chain = END;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.nodes.iter().map(|node| (&node.key, &node.value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> + Clone {
        self.nodes.iter().map(|node| &node.key)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.nodes.iter().map(|node| &node.value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.nodes.iter_mut().map(|node| &mut node.value)
    }

    #[inline(always)]
    fn chain_mut(&mut self, hash: u32) -> &mut Link {
        let chains = self.chains.as_mut_slice();
        match chains.len() {
            0 => &mut self.only_chain,
            len => &mut chains[hash as usize & (len - 1)],
        }
    }

    /// Adds a key that the map does not have.
    fn add(&mut self, key: K, value: V, hash: u32) -> &mut V {
        let index = self.nodes.len();
        if self.nodes.capacity() == 0 {
            self.nodes = Vec::with_capacity(SMALL);
        } else if index >= SMALL && index >= self.chains.len() {
            self.rebuild_chains();
        }
        let chain = self.chain_mut(hash);
        let next = *chain;
        *chain = index as Link + 1;
        &mut self.nodes.push_mut(Node { key, value, hash, next }).value
    }

    /// Makes enough chains for the map to grow by a multiple.
    fn rebuild_chains(&mut self) {
        let len = self.nodes.len();
        self.chains = vec![END; (4 * len).next_power_of_two()];
        self.nodes.reserve(3 * len);
        let (chains, nodes) = (self.chains.as_mut_slice(), self.nodes.as_mut_slice());
        let mut index = 0;
        while index < len {
            let chain = nodes[index].hash as usize & (chains.len() - 1);
            nodes[index].next = chains[chain];
            index += 1;
            chains[chain] = index as Link;
        }
    }

    /// The link that leads to a node.
    fn link_to(&mut self, index: usize) -> &mut Link {
        let (hash, target) = (self.nodes[index].hash, index as Link + 1);
        let mut link = *self.chain_mut(hash);
        if link == target {
            return self.chain_mut(hash);
        }
        while self.nodes[link as usize - 1].next != target {
            link = self.nodes[link as usize - 1].next;
        }
        &mut self.nodes[link as usize - 1].next
    }
}

impl<K: Eq + Hash, V> Map<K, V> {
    /// The index of the key's node.
    fn find<Q: Eq + ?Sized>(&self, key: &Q, hash: u32) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let (chains, nodes) = (self.chains.as_slice(), self.nodes.as_slice());
        let mut link = match chains.len() {
            0 => self.only_chain,
            len => chains[hash as usize & (len - 1)],
        };
        while link != END {
            let node = &nodes[link as usize - 1];
            if node.hash == hash && *node.key.borrow() == *key {
                return Some(link as usize - 1);
            }
            link = node.next;
        }
        None
    }

    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let index = self.find(key, hash_of(key))?;
        Some(&self.nodes.as_slice()[index].value)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let index = self.find(key, hash_of(key))?;
        Some(&mut self.nodes.as_mut_slice()[index].value)
    }

    pub fn contains_key<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key, hash_of(key)).is_some()
    }

    /// Gives the value that the key had before.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let hash = hash_of(&key);
        if let Some(index) = self.find(&key, hash) {
            return Some(std::mem::replace(&mut self.nodes[index].value, value));
        }
        self.add(key, value, hash);
        None
    }

    /// The last node takes the place of the removed one.
    pub fn remove(&mut self, key: &K) -> Option<V> {
        let (index, last) = (self.find(key, hash_of(key))?, self.nodes.len() - 1);
        *self.link_to(index) = self.nodes[index].next;
        if index != last {
            *self.link_to(last) = index as Link + 1;
        }
        Some(self.nodes.swap_remove(index).value)
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { map: self, key }
    }
}

/// The place of a key, which may have no value yet.
pub(crate) struct Entry<'a, K, V> {
    map: &'a mut Map<K, V>,
    key: K,
}

impl<'a, K: Eq + Hash, V> Entry<'a, K, V> {
    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        let Self { map, key } = self;
        let hash = hash_of(&key);
        match map.find(&key, hash) {
            Some(index) => &mut map.nodes.as_mut_slice()[index].value,
            None => map.add(key, make(), hash),
        }
    }

    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with(|| value)
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }
}

impl<K: Eq + Hash, V> Index<&K> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the map has the key")
    }
}

impl<K: Eq + Hash, V> Extend<(K, V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Eq + Hash, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        map.extend(entries);
        map
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Set<K>(Map<K, ()>);

impl<K> Default for Set<K> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<K: Eq + Hash> Set<K> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &K> + Clone {
        self.0.keys()
    }

    pub fn contains<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.contains_key(key)
    }

    /// Returns whether the key is new.
    pub fn insert(&mut self, key: K) -> bool {
        self.0.insert(key, ()).is_none()
    }
}

impl<K: Eq + Hash> Extend<K> for Set<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            self.insert(key);
        }
    }
}

impl<K: Eq + Hash> FromIterator<K> for Set<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut set = Self::default();
        set.extend(keys);
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::Map;

    #[test]
    fn it_agrees_with_a_tree_through_insertions_and_removals() {
        for keys in [3, 9, 40, 1000] {
            let (mut map, mut tree, mut state) = (Map::default(), BTreeMap::new(), 1u64);
            for step in 0..5000 {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                let key = (state >> 33) % keys;
                match state >> 61 {
                    0..=3 => assert_eq!(map.insert(key, step), tree.insert(key, step)),
                    4..=5 => assert_eq!(map.remove(&key), tree.remove(&key)),
                    _ => assert_eq!(map.get(&key), tree.get(&key)),
                }
                if step == 3000 {
                    map.clear();
                    tree.clear();
                }
            }
            assert_eq!(map.iter().collect::<BTreeMap<_, _>>(), tree.iter().collect());
        }
    }
}
