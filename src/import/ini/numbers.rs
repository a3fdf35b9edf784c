//! Numbers, vectors and colours, any of which may use params.

use super::params::Params;
use super::text::{bare, items, radians, split};
use super::values::miscount;
use crate::appearance::{Background, Color, Keyword};
use crate::diagnostic::{Checked, Source, Span, number};
use crate::geometry::{Point, Vector};

impl Params {
    /// Exactly `N` numbers.
    pub fn numbers<const N: usize>(&self, value: Span, form: &str) -> Checked<[f64; N]> {
        self.numbers_among(value, &items(value), form)
    }

    /// The same, where the items are split already.
    pub fn numbers_among<const N: usize>(&self, value: Span, items: &[Span], form: &str) -> Checked<[f64; N]> {
        if items.len() != N {
            return Err(miscount(value, form, items, N));
        }
        let mut numbers = [0.0; N];
        for (number, &item) in numbers.iter_mut().zip(items) {
            *number = self.evaluate(item)?;
        }
        Ok(numbers)
    }

    /// One number, the value of `key`.
    pub fn number(&self, value: Span, key: &str) -> Checked<f64> {
        self.numbers(value, &format!("{key} takes 1 number")).map(|[number]| number)
    }

    /// One number within a range.
    pub fn number_within(&self, value: Span, key: &str, range: std::ops::RangeInclusive<f64>) -> Checked<f64> {
        let found = self.number(value, key)?;
        let (low, high) = (number(*range.start()), number(*range.end()));
        if range.contains(&found) {
            Ok(found)
        } else {
            Err(value.error(format!("{key} runs from {low} to {high}, found {}", number(found))))
        }
    }

    pub fn vector(&self, value: Span, key: &str) -> Checked<Vector> {
        self.numbers::<3>(value, &format!("{key} takes 3 numbers (x, y, z)")).map(Vector::from)
    }

    /// Three items as a point.
    pub fn point(&self, items: &[Span]) -> Checked<Point> {
        Ok(self.numbers_among::<3>(items[0], items, "a point takes 3 numbers")?.into())
    }

    /// One factor or three, none of them zero.
    pub fn scale(&self, value: Span) -> Checked<Vector> {
        let factors = match &items(value)[..] {
            [factor] => Vector::repeat(self.evaluate(*factor)?),
            items => self.numbers_among::<3>(value, items, "scale takes 1 factor or 3")?.into(),
        };
        if factors.amin() > 0.0 { Ok(factors) } else { Err(value.error("a scale of 0 leaves nothing to draw")) }
    }

    /// A length that is more than zero.
    pub fn positive(&self, item: Span, what: &str) -> Checked<f64> {
        let found = self.evaluate(item)?;
        if found > 0.0 {
            Ok(found)
        } else {
            Err(item.error(format!("{what} must be more than 0, found {}", number(found))))
        }
    }

    /// A whole number. It stays an `f64`, so that a huge one can be checked against the limits.
    pub fn whole(&self, item: Span, what: &str, least: f64) -> Checked<f64> {
        self.note_count(item);
        let found = self.evaluate(item)?;
        if (found - found.round()).abs() < 1e-9 && found.round() >= least {
            return Ok(found.round());
        }
        Err(item.error(format!("{what} must be a whole number from {least} up, found {}", number(found))))
    }

    /// A direction: `0`, `1`, `2`, a signed `X`, `Y` or `Z`, or three numbers.
    pub fn axis(&self, value: Span, items: &[Span]) -> Checked<nalgebra::Unit<Vector>> {
        const FORMS: &str = "an axis is X, Y, Z, -X…, or 0, 1, 2, or a direction x, y, z";
        let direction = if let [word] = items {
            let (sign, letter) =
                word.strip_prefix(['-', '−']).map_or((1.0, word.trim_start_matches('+')), |letter| (-1.0, letter));
            let by_number = || {
                self.evaluate(*word)
                    .ok()
                    .filter(|index| [0.0, 1.0, 2.0].contains(index) && sign > 0.0)
                    .map(|index| (index as usize, 1.0))
            };
            let by_letter = ["x", "y", "z"]
                .iter()
                .position(|known| known.eq_ignore_ascii_case(letter.trim()))
                .map(|index| (index, sign));
            let (index, sign) = by_letter
                .or_else(by_number)
                .ok_or_else(|| word.error(format!("`{word}` is not an axis")).hint(FORMS))?;
            Vector::ith(index, sign)
        } else {
            Vector::from(self.numbers_among::<3>(value, items, "a direction takes 3 numbers")?)
        };
        let longest = direction.amax();
        if longest == 0.0 {
            Err(value.error("an axis cannot be zero").hint(FORMS))
        } else {
            Ok(nalgebra::Unit::new_normalize(direction / longest))
        }
    }

    /// A height, or `none`. A param may have that name.
    pub fn ground(&self, value: Span) -> Checked<Option<f64>> {
        let height = self.number_within(value, "Ground", -1e15..=1e15).map(Some);
        height.or_else(|fault| if value.eq_ignore_ascii_case("none") { Ok(None) } else { Err(fault) })
    }

    /// A CSS name, `#rrggbb`, or `r,g,b` from 0 to 255.
    pub fn color(&self, value: Span) -> Checked<Color> {
        let items = items(value);
        if let [word] = items[..] {
            return self.color_word(word);
        }
        let channels: [f64; 3] = self.numbers_among(value, &items, "a colour takes 3 numbers (r, g, b)")?;
        let looks_fractional =
            channels.iter().all(|&channel| channel <= 1.0) && channels.iter().any(|channel| channel.fract() != 0.0);
        if looks_fractional || channels.iter().any(|channel| !(0.0..=255.0).contains(channel)) {
            return Err(value.error("red, green and blue each run from 0 to 255"));
        }
        Ok(Color(channels.map(|channel| channel.round() as u8)))
    }

    pub fn background(&self, value: Span) -> Checked<Background> {
        Background::from_word(&bare(value)).map_or_else(|| self.color(value).map(Background::Solid), Ok)
    }
}

/// A background as a file writes it: `dark`, `light`, `transparent` or a colour.
pub fn parse_background(text: &str) -> Checked<Background> {
    Params::default().background(Source::new("background", text.to_owned(), None).span())
}

/// The height of the ground, or `none`.
pub fn parse_ground(text: &str) -> Checked<Option<f64>> {
    Params::default().ground(Source::new("ground", text.to_owned(), None).span().trimmed())
}

/// An axis, or a direction `x,y,z`.
pub fn parse_axis(text: &str) -> Checked<Vector> {
    let source = Source::new("axis", text.to_owned(), None);
    Params::default().axis(source.span(), &split(source.span(), b',')).map(|axis| *axis)
}

/// A number as the command line takes it: a formula, which may end in `rad` to turn radians into degrees.
pub fn parse_number(text: &str) -> Checked<f64> {
    Params::typed(Source::new("value", text.to_owned(), None).span().trimmed())
}

/// The same in the window, where it may use the params and joints that are `named`.
pub fn parse_formula(text: &str, named: &dyn Fn(&str) -> Option<f64>) -> Checked<f64> {
    let hint = "a formula may use the params and the joints";
    Params::typed_with(Source::new("value", text.to_owned(), None).span().trimmed(), named, hint)
}

/// Such numbers, with commas between them.
pub fn parse_numbers(text: &str) -> Checked<Vec<f64>> {
    split(Source::new("value", text.to_owned(), None).span(), b',').into_iter().map(Params::typed).collect()
}

/// Whether any of those numbers ends in `rad`.
pub fn is_in_radians(text: &str) -> bool {
    text.split(',').any(|number| radians(number).is_some())
}
