//! An element together with its default classes.

use crate::diagnostic::{Checked, Diagnostic, Location, count};
use crate::import::xml::{self, Attribute, Element};

pub struct Styled<'a> {
    /// The element itself, and then what each class gives it, from its own to the outermost.
    layers: Vec<&'a Element>,
}

impl<'a> Styled<'a> {
    pub fn new(element: &'a Element, classes: impl IntoIterator<Item = &'a Element>) -> Self {
        Self { layers: std::iter::once(element).chain(classes).collect() }
    }

    /// For a kind of element that has no classes.
    pub fn plain(element: &'a Element) -> Self {
        Self::new(element, [])
    }

    pub fn own(&self) -> &'a Element {
        self.layers[0]
    }

    /// The attribute that wins among several spellings of one thing.
    pub fn any_of(&self, names: &[&str]) -> Option<&'a Attribute> {
        self.layers
            .iter()
            .flat_map(|layer| &layer.attributes)
            .find(|attribute| names.contains(&attribute.name.as_str()))
    }

    pub fn attribute(&self, name: &str) -> Option<&'a Attribute> {
        self.any_of(&[name])
    }

    pub fn numbers<const N: usize>(&self, name: &str) -> Checked<Option<[f64; N]>> {
        self.attribute(name).map(Attribute::numbers).transpose()
    }

    pub fn number(&self, name: &str, usual: f64) -> Checked<f64> {
        Ok(self.numbers(name)?.map_or(usual, |[number]| number))
    }

    /// Up to `N` numbers. Those that are left out are the class's, or else the `usual` ones.
    pub fn leading<const N: usize>(&self, name: &str, mut usual: [f64; N]) -> Checked<[f64; N]> {
        for Attribute { value, location, .. } in self.layers.iter().rev().filter_map(|layer| layer.attribute(name)) {
            let given = xml::numbers(value, location)?;
            let too_many = || location.error(format!("`{name}` takes at most {}", count(N, "number")));
            usual.get_mut(..given.len()).ok_or_else(too_many)?.copy_from_slice(&given);
        }
        Ok(usual)
    }

    /// One of these words. The first is the default.
    pub fn word(&self, name: &str, words: &[&'static str]) -> Checked<&'static str> {
        let Some(Attribute { value, location, .. }) = self.attribute(name) else { return Ok(words[0]) };
        let found = words.iter().copied().find(|&word| word == value.trim());
        found.ok_or_else(|| unknown(&format!("`{name}` called"), value, location, words.iter().copied()))
    }
}

pub fn unknown<'a>(kind: &str, name: &str, location: &Location, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let mut known: Vec<_> = known.collect();
    known.sort_unstable();
    location.error(format!("there is no {kind} `{}`", xml::excerpt(name))).suggest(name, known.into_iter())
}
