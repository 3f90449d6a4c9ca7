//! A map that can try each branch of a conditional, and then hold what any of them may leave.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

/// What a branch left under the keys that it set. `None` is a key that it removed.
pub type Changes<K, V> = BTreeMap<K, Option<V>>;

pub struct Branching<K, V> {
    current: HashMap<K, V>,
    /// For each open branch, the earlier values of the keys that it has set.
    journals: Vec<Changes<K, V>>,
}

impl<K, V> Default for Branching<K, V> {
    fn default() -> Self {
        Self { current: HashMap::new(), journals: Vec::new() }
    }
}

impl<K: Clone + Hash + Ord, V: Clone> Branching<K, V> {
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.current.get(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.current.keys()
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.current.into_values()
    }

    /// Sets or removes a key, and returns what it held.
    pub fn replace(&mut self, key: impl Into<K>, value: Option<V>) -> Option<V> {
        let key = key.into();
        let earlier = self.swap(&key, value);
        if let Some(journal) = self.journals.last_mut() {
            journal.entry(key).or_insert_with(|| earlier.clone());
        }
        earlier
    }

    pub fn set(&mut self, key: impl Into<K>, value: V) {
        self.replace(key, Some(value));
    }

    fn swap(&mut self, key: &K, value: Option<V>) -> Option<V> {
        match value {
            Some(value) => self.current.insert(key.clone(), value),
            None => self.current.remove(key),
        }
    }

    pub fn open_branch(&mut self) {
        self.journals.push(Changes::new());
    }

    /// Undoes the branch, and returns what it had done.
    pub fn close_branch(&mut self) -> Changes<K, V> {
        let mut journal = self.journals.pop().unwrap_or_default();
        for (key, value) in &mut journal {
            *value = self.swap(key, value.take());
        }
        journal
    }

    /// Sets each key that a branch changed to what `combine` makes of its value before and its outcomes.
    pub fn merge(
        &mut self,
        branches: Vec<Changes<K, V>>,
        combine: impl Fn(Option<&V>, Vec<Option<V>>) -> Option<V>,
    ) {
        let count = branches.len();
        let mut outcomes: BTreeMap<K, Vec<Option<V>>> = BTreeMap::new();
        for (key, value) in branches.into_iter().flatten() {
            outcomes.entry(key).or_default().push(value);
        }
        for (key, mut outcomes) in outcomes {
            if outcomes.len() < count {
                outcomes.insert(0, self.get(&key).cloned());
            }
            let combined = combine(self.get(&key), outcomes);
            self.replace(key, combined);
        }
    }
}
