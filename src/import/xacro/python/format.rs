//! Formats values as `'%05.2f' % x` and `'{:05.2f}'.format(x)` do.

use super::value::{Value, check_size, pad_exponent};
use crate::diagnostic::{Checked, Diagnostic};
use crate::limits::FORMAT_WIDTH;

/// How to write one value.
#[derive(Default)]
struct Spec {
    fill: Option<char>,
    /// `<`, `>`, `^`, or `=` to pad between the sign and the digits.
    align: Option<char>,
    /// What stands before a number that is not negative: `+` or a space.
    plus: Option<char>,
    /// `#`: keep the point and trailing zeros, or write the base.
    is_alternate: bool,
    width: usize,
    precision: Option<usize>,
    kind: Option<char>,
}

/// `'%s_%02d' % (name, number)`, or `'%(name)s' % dictionary`.
pub fn percent(pattern: &str, given: &Value) -> Checked<String> {
    let mut values = if let Value::Tuple(items) = given { items.to_vec() } else { vec![given.clone()] }.into_iter();
    // Python takes a list as one value. Where more are wanted, its items are meant.
    if let Value::List(items) = given
        && pattern.replace("%%", "").matches('%').count() > 1
    {
        values = items.borrow().clone().into_iter();
    }
    let mut next = || values.next().ok_or_else(|| Diagnostic::error("there are too few values after `%`"));
    let (mut text, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        rest = after;
        if take(&mut rest, "%").is_some() {
            text.push('%');
            continue;
        }
        let mut named = None;
        if let Some((key, after)) = rest.strip_prefix('(').and_then(|inner| inner.split_once(')')) {
            (named, rest) = (Some(entry(given, key)?), after);
        }
        let spec = Spec::after_percent(&mut rest, &mut next)?;
        text += &spec.write(&named.map_or_else(&mut next, Ok)?)?;
        check_size(text.len(), 1)?;
    }
    Ok(text + rest)
}

/// `'{}_{side}_{:.2f}'.format(…)`. `keywords` is a dictionary.
pub fn braces(pattern: &str, values: &[Value], keywords: &Value) -> Checked<String> {
    let (mut text, mut rest, mut counted) = (String::new(), pattern, 0..);
    while let Some(at) = rest.find(['{', '}']) {
        let brace = &rest[at..=at];
        text += &rest[..at];
        rest = &rest[at + 1..];
        if let Some(doubled) = take(&mut rest, brace) {
            text.push(doubled);
            continue;
        }
        let field = rest.split_once('}').filter(|_| brace == "{");
        let (field, after) = field.ok_or_else(|| Diagnostic::error(format!("a `{brace}` has no partner")))?;
        let (name, spec) = field.split_once(':').unwrap_or((field, ""));
        let value = match if name.is_empty() { counted.next() } else { name.parse().ok() } {
            Some(at) => values.get(at).cloned().ok_or_else(|| Diagnostic::error("`format` has too few values"))?,
            None => entry(keywords, name)?,
        };
        text += &Spec::after_colon(spec, &value)?.write(&value)?;
        check_size(text.len(), 1)?;
        rest = after;
    }
    Ok(text + rest)
}

fn entry(dictionary: &Value, key: &str) -> Checked<Value> {
    dictionary.entry(&key.into()).ok_or_else(|| Diagnostic::error(format!("there is no value for `{key}`")))
}

/// Takes the first character, if it is one of these.
fn take(rest: &mut &str, wanted: &str) -> Option<char> {
    let first = rest.chars().next().filter(|&first| wanted.contains(first))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

fn take_number(rest: &mut &str) -> usize {
    let digits = std::iter::from_fn(|| take(rest, "0123456789")?.to_digit(10));
    digits.fold(0, |number: usize, digit| number.saturating_mul(10).saturating_add(digit as usize))
}

impl Spec {
    /// A `*` for the width or the precision takes the `next` value.
    fn after_percent(rest: &mut &str, next: &mut impl FnMut() -> Checked<Value>) -> Checked<Self> {
        let flags: String = std::iter::from_fn(|| take(rest, "#0- +")).collect();
        let mut number = |rest: &mut &str| match take(rest, "*") {
            Some(_) => Ok(next()?.int()?.unsigned_abs() as usize),
            None => Ok(take_number(rest)),
        };
        let width = number(rest)?;
        let precision = take(rest, ".").map(|_| number(rest)).transpose()?;
        take(rest, "hlL");
        let kind = take(rest, "srdiuoxXeEfFgGc");
        let kind =
            kind.ok_or_else(|| Diagnostic::error("a `%` format ends in one of s, r, c, d, i, o, x, e, f and g"))?;
        let (fill, align) = match kind {
            _ if flags.contains('-') => (None, Some('<')),
            _ if flags.contains('0') && !"src".contains(kind) => (Some('0'), Some('=')),
            _ => (None, Some('>')),
        };
        let plus = "+ ".chars().find(|&sign| flags.contains(sign));
        Ok(Self { fill, align, plus, is_alternate: flags.contains('#'), width, precision, kind: Some(kind) })
    }

    fn after_colon(written: &str, value: &Value) -> Checked<Self> {
        let (mut spec, rest) = (Self::default(), &mut { written });
        if written.chars().nth(1).is_some_and(|align| "<>^=".contains(align)) {
            spec.fill = take(rest, written);
        }
        spec.align = take(rest, "<>^=");
        spec.plus = take(rest, "+- ").filter(|&sign| sign != '-');
        spec.is_alternate = take(rest, "#").is_some();
        let is_number = value.as_float().is_some();
        if take(rest, "0").is_some() {
            (spec.fill, spec.align) = (spec.fill.or(Some('0')), spec.align.or(is_number.then_some('=')));
        }
        spec.align = spec.align.or(Some(if is_number { '>' } else { '<' }));
        spec.width = take_number(rest);
        spec.precision = take(rest, ".").map(|_| take_number(rest));
        spec.kind = take(rest, "sdboxXeEfFgGc%");
        if rest.is_empty() { Ok(spec) } else { Err(Diagnostic::error(format!("`{written}` is not a known format"))) }
    }

    fn write(&self, value: &Value) -> Checked<String> {
        if self.width.max(self.precision.unwrap_or(0)) > FORMAT_WIDTH.most {
            return Err(Diagnostic::error(format!("a format is wider than {FORMAT_WIDTH}")));
        }
        let cut = |text: String| text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        let (prefix, body) = match (self.kind, value) {
            (None, Value::Int(_) | Value::Float(_)) => self.number(value)?,
            (Some('c'), &Value::Int(code)) => {
                let letter = code.try_into().ok().and_then(char::from_u32);
                (String::new(), letter.ok_or_else(|| value.is_not("a character"))?.to_string())
            }
            (None | Some('s' | 'c'), _) => (String::new(), cut(value.to_string())),
            (Some('r'), _) => (String::new(), cut(value.repr())),
            _ => self.number(value)?,
        };
        let padding = self.width.saturating_sub(prefix.len() + body.chars().count());
        let fill = |count| self.fill.unwrap_or(' ').to_string().repeat(count);
        Ok(match self.align {
            Some('<') => [prefix, body, fill(padding)].concat(),
            Some('=') => [prefix, fill(padding), body].concat(),
            Some('^') => [fill(padding / 2), prefix, body, fill(padding.div_ceil(2))].concat(),
            _ => [fill(padding), prefix, body].concat(),
        })
    }

    /// The sign and base, and the digits.
    fn number(&self, value: &Value) -> Checked<(String, String)> {
        let (number, places) = (value.float()?, self.precision.unwrap_or(6));
        let kind = self.kind.map(|kind| kind.to_ascii_lowercase());
        let (size, mut is_negative, mut base) = (number.abs(), number.is_sign_negative(), String::new());
        let digits = match kind {
            Some(kind @ ('b' | 'o' | 'x')) => {
                base.extend(['0', kind].into_iter().filter(|_| self.is_alternate));
                let size = value.int()?.unsigned_abs();
                match kind {
                    'b' => format!("{size:b}"),
                    'o' => format!("{size:o}"),
                    _ => format!("{size:x}"),
                }
            }
            _ if !size.is_finite() => Value::Float(size).to_string(),
            Some('d' | 'i' | 'u') => {
                is_negative = number <= -1.0;
                let digits =
                    value.as_int().map_or(format!("{:.0}", size.trunc()), |int| int.unsigned_abs().to_string());
                format!("{digits:0>least$}", least = self.precision.unwrap_or(0))
            }
            Some('e') => pad_exponent(format!("{size:.places$e}")),
            Some('f') => format!("{size:.places$}{}", if self.is_alternate && places == 0 { "." } else { "" }),
            Some('%') => format!("{:.places$}%", size * 100.0),
            None if self.precision.is_none() => value.to_string().trim_start_matches('-').to_owned(),
            _ => self.general(size, places.max(1)),
        };
        let cased = |text: String| if kind == self.kind { text } else { text.to_uppercase() };
        let sign = if is_negative { Some('-') } else { self.plus };
        Ok((cased(String::from_iter(sign) + &base), cased(digits)))
    }

    /// `g`: so many significant digits, with an exponent only if the number is large or small.
    fn general(&self, size: f64, digits: usize) -> String {
        let scientific = format!("{size:.*e}", digits - 1);
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let places = digits as i32 - 1 - exponent.parse().unwrap_or(0);
        let trim = |number: &str| match number.contains('.') && !self.is_alternate {
            true => number.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => number.to_owned(),
        };
        // With no kind, a plain number keeps a digit after its point.
        let least_places = i32::from(self.kind.is_none());
        if !(least_places..digits as i32 + 4).contains(&places) {
            return pad_exponent(format!("{}e{exponent}", trim(mantissa)));
        }
        let plain = trim(&format!("{size:.*}", places as usize));
        if least_places == 1 && !plain.contains('.') { plain + ".0" } else { plain }
    }
}
