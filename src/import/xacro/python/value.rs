//! Python's values, as far as xacro files use them.

use crate::diagnostic::{Checked, Diagnostic};
use indexmap::IndexMap;
use std::{cell::RefCell, fmt, rc::Rc};

/// The most that one repeat, join or range may make, so that it is refused before it is built.
const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    /// Text that serves as a number too: `1e-3` in YAML, which Python reads as text though a number is meant.
    Numeral(Rc<str>),
    /// Macros loop by popping items off one.
    List(Rc<RefCell<Vec<Value>>>),
    Tuple(Rc<[Value]>),
    /// Keys and values, by [`Value::hash_key`].
    Dict(Rc<IndexMap<String, (Value, Value)>>),
    /// The scope of an include with `ns`.
    Namespace(usize),
}

pub fn check_size(count: usize, each: usize) -> Checked<()> {
    if count.saturating_mul(each) > MOST_BYTES { Err(Diagnostic::error("the result is too large")) } else { Ok(()) }
}

/// The fault of calling a function or a method that is not there.
pub fn unknown(kind: &str, name: &str, arguments: &[Value]) -> Diagnostic {
    let values = crate::diagnostic::count(arguments.len(), "such value");
    Diagnostic::error(format!("there is no {kind} `{name}` that takes {values}"))
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(Rc::new(RefCell::new(items.into_iter().collect())))
    }
}

impl Value {
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(items.into_iter().collect())
    }

    /// A key that is given twice keeps its first position and takes its last value.
    pub fn dict(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::Dict(Rc::new(entries.into_iter().map(|entry| (entry.0.hash_key(), entry)).collect()))
    }

    /// A whole number as an `Int`, if it fits one.
    pub fn whole(number: f64) -> Self {
        if number.abs() < 2.0_f64.powi(63) { Self::Int(number as i64) } else { Self::Float(number) }
    }

    /// What xacro takes a property's text for: a number or a truth if it reads as one, or what is inside its quotes.
    pub fn literal(self) -> Self {
        let Some(text) = self.as_str() else { return self };
        if let Some(inner) = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            return inner.into();
        }
        match text {
            "true" | "True" => Self::Bool(true),
            "false" | "False" => Self::Bool(false),
            _ => Self::parse_number(text.trim()).unwrap_or(self),
        }
    }

    pub fn parse_number(word: &str) -> Option<Self> {
        word.parse().map(Self::Int).or_else(|_| word.parse().map(Self::Float)).ok()
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None | Self::Namespace(_) => "object",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Text(_) | Self::Numeral(_) => "str",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Dict(_) => "dict",
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.borrow().is_empty(),
            Self::Tuple(items) => !items.is_empty(),
            Self::Dict(entries) => !entries.is_empty(),
            number => number.as_float() != Some(0.0),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Float(number) => Some(*number),
            Self::Numeral(text) => text.parse().ok(),
            _ => self.as_int().map(|number| number as f64),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Numeral(text) = self { Some(text) } else { None }
    }

    pub fn int(&self) -> Checked<i64> {
        self.as_int().ok_or_else(|| self.is_not("a whole number"))
    }

    pub fn float(&self) -> Checked<f64> {
        self.as_float().ok_or_else(|| self.is_not("a number"))
    }

    pub fn str(&self) -> Checked<&str> {
        self.as_str().ok_or_else(|| self.is_not("text"))
    }

    /// What a `for` goes through.
    pub fn items(&self) -> Checked<Vec<Self>> {
        match self {
            Self::List(items) => Ok(items.borrow().clone()),
            Self::Tuple(items) => Ok(items.to_vec()),
            Self::Dict(entries) => Ok(entries.values().map(|(key, _)| key.clone()).collect()),
            Self::Text(text) | Self::Numeral(text) => {
                Ok(text.chars().map(|letter| letter.to_string().into()).collect())
            }
            _ => Err(self.is_not("a list")),
        }
    }

    /// The same kind of sequence as this, with other items.
    pub fn with_items(&self, items: impl Iterator<Item = Self>) -> Self {
        match self {
            Self::List(_) => items.collect(),
            Self::Tuple(_) => Self::tuple(items),
            _ => items.map(|letter| letter.to_string()).collect::<String>().into(),
        }
    }

    /// A dictionary's value for a key.
    pub fn entry(&self, key: &Self) -> Option<Self> {
        let Self::Dict(entries) = self else { return None };
        entries.get(&key.hash_key()).map(|(_, value)| value.clone())
    }

    /// The same for keys that are equal, as `1`, `1.0` and `True` are.
    fn hash_key(&self) -> String {
        match *self {
            Self::Bool(truth) => u8::from(truth).to_string(),
            Self::Float(number) if number.fract() == 0.0 => Self::whole(number).to_string(),
            _ => self.repr(),
        }
    }

    /// About how many bytes it would take if nothing in it were shared.
    pub fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) | Self::Numeral(text) => text.len(),
                Self::Tuple(items) => items.iter().map(Self::weight).sum(),
                Self::List(items) => items.borrow().iter().map(Self::weight).sum(),
                Self::Dict(entries) => entries.values().map(|(key, value)| 2 * key.weight() + value.weight()).sum(),
                _ => 0,
            }
    }

    pub fn is_not(&self, wanted: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` is not {wanted}", crate::import::xml::excerpt(&self.repr())))
    }

    /// As it is printed in a list.
    pub fn repr(&self) -> String {
        let Some(text) = self.as_str() else { return self.to_string() };
        let text = text.replace('\\', r"\\").replace('\n', r"\n").replace('\t', r"\t");
        if text.contains('\'') && !text.contains('"') {
            format!("\"{text}\"")
        } else {
            format!("'{}'", text.replace('\'', r"\'"))
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Text(a) | Self::Numeral(a), Self::Text(b) | Self::Numeral(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Tuple(a), Self::Tuple(b)) => a == b,
            (Self::Dict(a), Self::Dict(b)) => a == b,
            (a, b) => a.as_float().is_some() && a.as_float() == b.as_float(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let listed = |items: &[Self]| items.iter().map(Self::repr).collect::<Vec<_>>().join(", ");
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => f.write_str(&pad_exponent(format!("{number:?}").to_lowercase())),
            Self::Text(text) | Self::Numeral(text) => f.write_str(text),
            Self::List(items) => write!(f, "[{}]", listed(&items.borrow())),
            Self::Tuple(items) => write!(f, "({}{})", listed(items), if items.len() == 1 { "," } else { "" }),
            Self::Dict(entries) => {
                let entries = entries.values().map(|(key, value)| format!("{}: {}", key.repr(), value.repr()));
                write!(f, "{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
            Self::Namespace(_) => f.write_str("a name space"),
        }
    }
}

/// Rust writes `1e-5`, and Python `1e-05`.
pub fn pad_exponent(number: String) -> String {
    match number.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => number,
    }
}
