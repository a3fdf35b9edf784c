//! Python's values, as far as xacro files use them.

use super::scope::ScopeId;
use crate::diagnostic::{Checked, Diagnostic};
use std::{cell::RefCell, fmt, rc::Rc};

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    /// A list or a tuple. Macros loop by popping items off one.
    List(Rc<RefCell<Vec<Value>>>),
    Dict(Rc<[(Value, Value)]>),
    /// The properties and macros of an include with `ns`.
    Namespace(ScopeId),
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
    /// What xacro takes a property's text for: a number or a truth, if it reads as one.
    pub fn literal(self) -> Self {
        let Self::Text(text) = &self else { return self };
        if let Some(inner) = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            return inner.into();
        }
        match text.trim() {
            "true" | "True" => Self::Bool(true),
            "false" | "False" => Self::Bool(false),
            word => Self::parse_number(word).unwrap_or(self.clone()),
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
            Self::Text(_) => "str",
            Self::List(_) => "list",
            Self::Dict(_) => "dict",
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.borrow().is_empty(),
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
        if let Self::Float(number) = *self { Some(number) } else { self.as_int().map(|number| number as f64) }
    }

    pub fn int(&self) -> Checked<i64> {
        self.as_int().ok_or_else(|| self.is_not("a whole number"))
    }

    pub fn float(&self) -> Checked<f64> {
        self.as_float().ok_or_else(|| self.is_not("a number"))
    }

    pub fn str(&self) -> Checked<&str> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.is_not("text")) }
    }

    /// What a `for` goes through.
    pub fn items(&self) -> Checked<Vec<Self>> {
        match self {
            Self::List(items) => Ok(items.borrow().clone()),
            Self::Dict(entries) => Ok(entries.iter().map(|(key, _)| key.clone()).collect()),
            Self::Text(text) => Ok(text.chars().map(|letter| letter.to_string().into()).collect()),
            _ => Err(self.is_not("a list")),
        }
    }

    /// A dictionary's entry. Of two with one key, the later counts.
    pub fn entry(&self, key: &Self) -> Option<Self> {
        let Self::Dict(entries) = self else { return None };
        entries.iter().rev().find(|(known, _)| known == key).map(|(_, value)| value.clone())
    }

    /// About how many bytes it would take if nothing in it were shared.
    pub fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.borrow().iter().map(Self::weight).sum(),
                Self::Dict(entries) => entries.iter().map(|(key, value)| key.weight() + value.weight()).sum(),
                _ => 0,
            }
    }

    pub fn is_not(&self, wanted: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` is not {wanted}", crate::formats::xml::excerpt(&self.quoted())))
    }

    /// As it is printed in a list.
    pub fn quoted(&self) -> String {
        if let Self::Text(text) = self { format!("'{text}'") } else { self.to_string() }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Dict(a), Self::Dict(b)) => a == b,
            (a, b) => a.as_float().is_some() && a.as_float() == b.as_float(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                write!(f, "[{}]", items.borrow().iter().map(Self::quoted).collect::<Vec<_>>().join(", "))
            }
            Self::Dict(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{}: {}", key.quoted(), value.quoted()));
                write!(f, "{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
            Self::Namespace(_) => f.write_str("a name space"),
        }
    }
}
