//! The numbers in an element's text.

use crate::diagnostic::{Checked, Diagnostic, Location, Span};
use crate::import::xml::{self, Element};

/// Some exporters write a decimal comma, as their user's locale does.
pub fn real(word: &str) -> Checked<f64> {
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => xml::number(&word.replace(',', ".")).or_else(|_| xml::number(word)),
    }
}

pub fn reals(file: Span, element: &Element) -> Checked<Vec<f64>> {
    let number = |word| real(word).map_err(|fault| fault.at(&place_of(word, element, file)));
    element.text.split_whitespace().map(number).collect()
}

fn index(word: &str) -> Checked<usize> {
    let index = word.trim().parse::<u32>().map(|index| index as usize);
    index.map_err(|_| Diagnostic::error(format!("`{}` is not a whole number", xml::excerpt(word))))
}

pub fn indices(file: Span, element: &Element) -> Checked<Vec<usize>> {
    let number = |word| index(word).map_err(|fault| fault.at(&place_of(word, element, file)));
    element.text.split_ascii_whitespace().map(number).collect()
}

/// An attribute that is a whole number.
pub fn whole(element: &Element, attribute: &str, usual: usize) -> Checked<usize> {
    let written = element.attribute(attribute);
    written.map_or(Ok(usual), |written| index(&written.value).map_err(|fault| fault.at(&written.location)))
}

/// The location of a word in an element's text. The tree keeps no locations for text, so it is searched for.
fn place_of(word: &str, element: &Element, file: Span) -> Location {
    let line: usize = file.split_inclusive('\n').take(element.location.line() - 1).map(str::len).sum();
    let mut words = file.text[line..].split(|c: char| c.is_ascii_whitespace() || c == '<' || c == '>');
    words
        .find(|written| *written == word)
        .map_or_else(|| element.location.clone(), |found| file.narrow(found).location())
}
