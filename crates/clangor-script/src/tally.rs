//! Gathers the uses of one thing, so that a single diagnostic can stand for them all.

use std::hash::Hash;

use foldhash::HashMap;

/// Values grouped by key, with the groups in the order in which their keys were first seen.
pub struct Tally<K, V> {
    positions: HashMap<K, usize>,
    groups: Vec<Vec<V>>,
}

impl<K, V> Default for Tally<K, V> {
    fn default() -> Self {
        Self {
            positions: HashMap::default(),
            groups: Vec::new(),
        }
    }
}

impl<K: Eq + Hash, V> Tally<K, V> {
    /// Adds a value to its key's group.
    pub fn add(&mut self, key: K, value: V) {
        let position = *self.positions.entry(key).or_insert(self.groups.len());
        if position == self.groups.len() {
            self.groups.push(Vec::new());
        }
        self.groups[position].push(value);
    }

    /// The values under one key.
    pub fn get(&self, key: &K) -> &[V] {
        self.positions
            .get(key)
            .map_or(&[], |&position| &self.groups[position])
    }

    /// Every group. None is empty.
    pub fn groups(&self) -> impl Iterator<Item = &[V]> {
        self.groups.iter().map(Vec::as_slice)
    }
}
