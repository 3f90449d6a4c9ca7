//! A script's variables, with what each branch of a conditional may leave in them.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::text::Text;

/// More values than this for one variable are not followed.
const MAX_ALTERNATIVES: usize = 32;

#[derive(Clone, Debug)]
pub enum Binding {
    /// Set to something that cannot be known.
    Unknown,
    Scalar(Rc<Text>),
    Array(Rc<Array>),
    /// One of these, depending on a branch. A `None` is a variable left unset.
    Either(Rc<[Option<Binding>]>),
}

#[derive(Clone, Debug, Default)]
pub struct Array {
    pub values: Vec<Text>,
    /// Each value's key, in an associative array.
    pub keys: Vec<Text>,
    positions: HashMap<String, usize>,
}

impl Array {
    pub fn of(values: Vec<Text>) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn insert(&mut self, key: Text, value: Text) {
        match self.positions.get(key.as_str()) {
            Some(&position) => self.values[position] = value,
            None => {
                self.positions.insert(key.to_string(), self.values.len());
                self.keys.push(key);
                self.values.push(value);
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Text> {
        let position = if self.keys.is_empty() { key.parse().ok()? } else { *self.positions.get(key)? };
        self.values.get(position)
    }

    pub fn weight(&self) -> usize {
        self.values.iter().chain(&self.keys).map(Text::weight).sum()
    }
}

impl Binding {
    pub fn scalar(text: Text) -> Self {
        Self::Scalar(Rc::new(text))
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, Self::Unknown) => true,
            (Self::Scalar(a), Self::Scalar(b)) => Rc::ptr_eq(a, b),
            (Self::Array(a), Self::Array(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// What a variable holds after one of several branches has run.
    fn merge(outcomes: Vec<Option<Self>>) -> Self {
        let mut distinct: Vec<Option<Self>> = Vec::new();
        for outcome in outcomes {
            let flattened = match outcome {
                Some(Self::Either(inner)) => inner.to_vec(),
                other => vec![other],
            };
            for binding in flattened {
                let same = |seen: &Option<Self>| match (seen, &binding) {
                    (Some(a), Some(b)) => a.is(b),
                    (a, b) => a.is_none() && b.is_none(),
                };
                if !distinct.iter().any(same) {
                    distinct.push(binding);
                }
            }
            if distinct.len() > MAX_ALTERNATIVES {
                return Self::Unknown;
            }
        }
        match &distinct[..] {
            [Some(only)] => only.clone(),
            _ => Self::Either(distinct.into()),
        }
    }
}

/// What a branch left in the variables that it set.
pub type Changes = BTreeMap<String, Option<Binding>>;

#[derive(Default)]
pub struct Variables {
    current: HashMap<String, Binding>,
    /// For each open branch, the earlier values of the variables that it has set.
    journals: Vec<Changes>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.current.get(name)
    }

    /// Sets or unsets a variable, and returns what it held.
    pub fn replace(&mut self, name: &str, binding: Option<Binding>) -> Option<Binding> {
        let earlier = self.swap(name, binding);
        if let Some(journal) = self.journals.last_mut() {
            journal.entry(name.to_owned()).or_insert_with(|| earlier.clone());
        }
        earlier
    }

    pub fn set(&mut self, name: &str, binding: Binding) {
        self.replace(name, Some(binding));
    }

    fn swap(&mut self, name: &str, binding: Option<Binding>) -> Option<Binding> {
        match binding {
            Some(binding) => self.current.insert(name.to_owned(), binding),
            None => self.current.remove(name),
        }
    }

    pub fn open_branch(&mut self) {
        self.journals.push(Changes::new());
    }

    /// Undoes the branch, and returns what it had done.
    pub fn close_branch(&mut self) -> Changes {
        let mut journal = self.journals.pop().unwrap_or_default();
        for (name, binding) in &mut journal {
            *binding = self.swap(name, binding.take());
        }
        journal
    }

    pub fn merge(&mut self, branches: Vec<Changes>) {
        let count = branches.len();
        let mut outcomes: BTreeMap<String, Vec<Option<Binding>>> = BTreeMap::new();
        for (name, binding) in branches.into_iter().flatten() {
            outcomes.entry(name).or_default().push(binding);
        }
        for (name, mut outcomes) in outcomes {
            if outcomes.len() < count {
                outcomes.insert(0, self.get(&name).cloned());
            }
            self.set(&name, Binding::merge(outcomes));
        }
    }
}
