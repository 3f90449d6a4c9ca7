//! A script's variables, with what each branch of a conditional may leave in them.

use std::collections::HashMap;
use std::rc::Rc;

use crate::text::{Place, Traced};

/// More values than this for one variable are not followed.
const MAX_ALTERNATIVES: usize = 32;

#[derive(Clone, Debug)]
pub enum Binding {
    /// Set to something that cannot be known.
    Unknown,
    Scalar(Rc<Traced>),
    Array(Rc<Array>),
    /// One of these, depending on a branch. A `None` is a variable left unset.
    Either(Rc<[Option<Binding>]>),
}

#[derive(Clone, Debug, Default)]
pub struct Array {
    pub values: Vec<Traced>,
    /// Each value's key, in an associative array.
    pub keys: Vec<Traced>,
    positions: HashMap<String, usize>,
}

impl Array {
    pub fn of(values: Vec<Traced>) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn insert(&mut self, key: Traced, value: Traced) {
        match self.positions.get(key.as_str()) {
            Some(&position) => self.values[position] = value,
            None => {
                self.positions.insert(key.to_string(), self.values.len());
                self.keys.push(key);
                self.values.push(value);
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Traced> {
        let position = if self.keys.is_empty() { key.parse().ok()? } else { *self.positions.get(key)? };
        self.values.get(position)
    }

    pub fn weight(&self) -> usize {
        self.values.iter().chain(&self.keys).map(Traced::weight).sum()
    }
}

impl Binding {
    pub fn scalar(text: Traced) -> Self {
        Self::Scalar(Rc::new(text))
    }

    /// Notes on each text that it may be that this is what a use of a name gave.
    pub fn through(&self, name: &Place) -> Self {
        match self {
            Self::Scalar(text) => Self::scalar((**text).clone().through(name)),
            Self::Either(all) => {
                Self::Either(all.iter().map(|one| Some(one.as_ref()?.through(name))).collect())
            }
            other => other.clone(),
        }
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
    pub fn merge(outcomes: Vec<Option<Self>>) -> Self {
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
