//! The values of `--show`: some words, and `workspace=OBJECT`.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::ffi::OsStr;

pub const WORKSPACE: &str = "workspace=";

#[derive(Clone)]
pub struct ShowParser(PossibleValuesParser);

impl ShowParser {
    pub fn new(words: &[&'static str]) -> Self {
        Self(PossibleValuesParser::new(words.iter().copied().chain(["workspace=OBJECT"])))
    }
}

impl TypedValueParser for ShowParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let workspace = value.to_str().filter(|value| value.starts_with(WORKSPACE));
        workspace.map_or_else(|| self.0.parse_ref(command, arg, value), |value| Ok(value.into()))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
