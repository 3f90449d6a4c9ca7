//! An argument that takes any text, and offers some values to shell completions.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use cronvoy_core::schedule::zone::names;

/// A wrong value is left for the command to judge, which says what was meant rather than listing them all.
#[derive(Clone)]
pub struct Suggesting(pub fn() -> Vec<&'static str>);

pub const ZONES: Suggesting = Suggesting(|| names::all().collect());

impl TypedValueParser for Suggesting {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0().into_iter().map(PossibleValue::new)))
    }
}
