//! Parses the Python expressions that stand in `${}`.

use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::limits::{EXPRESSION_DEPTH, PYTHON_TERMS};

/// Longer ones come first.
const SYMBOLS: [&str; 23] = [
    "**", "//", "==", "!=", "<=", ">=", "+", "-", "*", "/", "%", "<", ">", "(", ")", "[", "]", "{", "}", ",", ".", ":",
    "=",
];

type Inner<'a> = Box<Expression<'a>>;

pub enum Expression<'a> {
    Constant(Value),
    Name(&'a str),
    List(Vec<Self>),
    Tuple(Vec<Self>),
    Dict(Vec<(Self, Self)>),
    /// `+` or `-` before a number.
    Signed(&'a str, Inner<'a>),
    Not(Inner<'a>),
    /// Arithmetic, `and` or `or`.
    Binary(&'a str, Inner<'a>, Inner<'a>),
    /// `a < b <= c`.
    Compare(Inner<'a>, Vec<(&'a str, Self)>),
    Choice {
        condition: Inner<'a>,
        then: Inner<'a>,
        otherwise: Inner<'a>,
    },
    Member(Inner<'a>, &'a str),
    Index(Inner<'a>, Inner<'a>),
    /// A list, and the start, end and step, each of which may be `None`.
    Slice(Inner<'a>, Box<[Self; 3]>),
    Call(Inner<'a>, Vec<(Passing<'a>, Self)>),
    /// `item for names in source if filter`.
    Each {
        item: Inner<'a>,
        names: Vec<&'a str>,
        source: Inner<'a>,
        filter: Option<Inner<'a>>,
    },
}

/// How a call passes an argument.
pub enum Passing<'a> {
    Positional,
    Keyword(&'a str),
    /// `*list`.
    Items,
    /// `**dictionary`.
    Entries,
}

use Expression::*;

struct PythonParser<'a> {
    /// Last first.
    tokens: Vec<&'a str>,
    nesting: usize,
}

pub fn parse(text: &str) -> Checked<Expression<'_>> {
    PythonParser { tokens: tokens(text)?, nesting: 0 }.tuple("")
}

fn tokens(text: &str) -> Checked<Vec<&str>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_number = rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
        let mut previous = ' ';
        let mut until = |is_end: &dyn Fn(char, char) -> bool| {
            rest.find(|c| is_end(std::mem::replace(&mut previous, c), c)).unwrap_or(rest.len())
        };
        let length = if is_number {
            let is_part = |before, c: char| {
                c.is_alphanumeric() || "._".contains(c) || ("eE".contains(before) && "+-".contains(c))
            };
            until(&|before, c| !is_part(before, c))
        } else if first.is_alphabetic() || first == '_' {
            until(&|_, c| !c.is_alphanumeric() && c != '_')
        } else if first == '\'' || first == '"' {
            let mut is_escaped = false;
            let is_end = |c| {
                let was_escaped = is_escaped;
                is_escaped = c == '\\' && !was_escaped;
                c == first && !was_escaped
            };
            rest[1..].find(is_end).ok_or(Diagnostic::error("a quote is never closed"))? + 2
        } else {
            SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)).map_or(first.len_utf8(), |symbol| symbol.len())
        };
        if tokens.len() == PYTHON_TERMS.most {
            return Err(Diagnostic::error(format!("it is longer than {PYTHON_TERMS}")));
        }
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens.reverse();
    Ok(tokens)
}

fn number(token: &str) -> Option<Value> {
    let digits = token.replace('_', "").to_lowercase();
    let in_base = |(prefix, radix)| i64::from_str_radix(digits.strip_prefix(prefix)?, radix).ok();
    [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(in_base).map(Value::Int).or(Value::parse_number(&digits))
}

fn unescape(quoted: &str) -> String {
    let unescape =
        |piece: &str| piece.replace(r"\'", "'").replace("\\\"", "\"").replace(r"\n", "\n").replace(r"\t", "\t");
    quoted.split(r"\\").map(unescape).collect::<Vec<_>>().join(r"\")
}

impl<'a> PythonParser<'a> {
    /// The next token, or nothing at the end.
    fn peek(&self) -> &'a str {
        self.tokens.last().copied().unwrap_or_default()
    }

    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        wanted.contains(&self.peek()).then(|| self.tokens.pop().unwrap_or_default())
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.take(&[wanted]).is_some()
    }

    fn expect(&mut self, wanted: &str) -> Checked<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Diagnostic {
        match self.peek() {
            "" => Diagnostic::error("it ends too soon"),
            "^" => Diagnostic::error("`^` is not expected here").hint("a power is written `**`"),
            token => Diagnostic::error(format!("`{token}` is not expected here")),
        }
    }

    fn name(&mut self) -> Checked<&'a str> {
        let is_name = self.peek().starts_with(|c: char| c.is_alphabetic() || c == '_');
        self.tokens.pop_if(|_| is_name).ok_or_else(|| self.unexpected())
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Checked<Expression<'a>>) -> Checked<Inner<'a>> {
        if self.nesting == EXPRESSION_DEPTH.most {
            return Err(Diagnostic::error(format!("it is nested deeper than {EXPRESSION_DEPTH}")));
        }
        self.nesting += 1;
        let inner = rule(self);
        self.nesting -= 1;
        inner.map(Box::new)
    }

    /// Items with commas between them, up to a closing token.
    fn items<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            if self.peek() != closer {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    /// One expression, or a tuple if there are commas.
    fn tuple(&mut self, closer: &str) -> Checked<Expression<'a>> {
        if closer == ")" && self.eat(closer) {
            return Ok(Tuple(Vec::new()));
        }
        let first = self.item()?;
        if self.eat(",") {
            return Ok(Tuple([first].into_iter().chain(self.items(closer, Self::item)?).collect()));
        }
        self.expect(closer).map(|()| first)
    }

    fn item(&mut self) -> Checked<Expression<'a>> {
        let item = self.nested(Self::choice)?;
        if !self.eat("for") {
            return Ok(*item);
        }
        let names = self.items("in", Self::name)?;
        let source = self.nested(Self::either)?;
        let filter = self.eat("if").then(|| self.nested(Self::either)).transpose()?;
        Ok(Each { item, names, source, filter })
    }

    fn choice(&mut self) -> Checked<Expression<'a>> {
        let then = self.either()?;
        if !self.eat("if") {
            return Ok(then);
        }
        let condition = self.either()?.into();
        self.expect("else")?;
        Ok(Choice { condition, then: then.into(), otherwise: self.nested(Self::choice)? })
    }

    fn chain(
        &mut self,
        operators: &[&str],
        operand: fn(&mut Self) -> Checked<Expression<'a>>,
    ) -> Checked<Expression<'a>> {
        let mut left = operand(self)?;
        while let Some(operator) = self.take(operators) {
            left = Binary(operator, left.into(), operand(self)?.into());
        }
        Ok(left)
    }

    fn either(&mut self) -> Checked<Expression<'a>> {
        self.chain(&["or"], |this| this.chain(&["and"], Self::comparison))
    }

    fn comparison(&mut self) -> Checked<Expression<'a>> {
        if self.eat("not") {
            return self.nested(Self::comparison).map(Not);
        }
        let (first, mut others) = (self.sum()?, Vec::new());
        while let Some(operator) = self.take(&["==", "!=", "<", "<=", ">", ">=", "in", "not", "is"]) {
            let operator = match operator {
                "not" => self.expect("in").map(|()| "not in")?,
                "is" if self.eat("not") => "is not",
                _ => operator,
            };
            others.push((operator, self.sum()?));
        }
        Ok(if others.is_empty() { first } else { Compare(first.into(), others) })
    }

    fn sum(&mut self) -> Checked<Expression<'a>> {
        self.chain(&["+", "-"], |this| this.chain(&["*", "/", "//", "%"], Self::signed))
    }

    fn signed(&mut self) -> Checked<Expression<'a>> {
        if let Some(sign) = self.take(&["+", "-"]) {
            return Ok(Signed(sign, self.nested(Self::signed)?));
        }
        let mut base = self.atom()?;
        while let Some(opener) = self.take(&[".", "(", "["]) {
            base = match opener {
                "." => Member(base.into(), self.name()?),
                "(" => Call(base.into(), self.items(")", Self::argument)?),
                _ => self.subscript(base.into())?,
            };
        }
        Ok(if self.eat("**") { Binary("**", base.into(), self.nested(Self::signed)?) } else { base })
    }

    fn argument(&mut self) -> Checked<(Passing<'a>, Expression<'a>)> {
        Ok(match (self.take(&["*", "**"]), self.item()?) {
            (Some("*"), list) => (Passing::Items, list),
            (Some(_), dictionary) => (Passing::Entries, dictionary),
            (None, Name(name)) if self.eat("=") => (Passing::Keyword(name), self.item()?),
            (None, argument) => (Passing::Positional, argument),
        })
    }

    fn subscript(&mut self, base: Inner<'a>) -> Checked<Expression<'a>> {
        let bound =
            |this: &mut Self| if [":", "]"].contains(&this.peek()) { Ok(Constant(Value::None)) } else { this.item() };
        let first = bound(self)?;
        let subscript = if self.eat(":") {
            let end = bound(self)?;
            self.eat(":");
            Slice(base, [first, end, bound(self)?].into())
        } else {
            Index(base, first.into())
        };
        self.expect("]").map(|()| subscript)
    }

    fn atom(&mut self) -> Checked<Expression<'a>> {
        let token = self.peek();
        let constant = match token {
            _ if self.eat("(") => return self.tuple(")"),
            _ if self.eat("[") => {
                let mut items = self.items("]", Self::item)?;
                return Ok(if let [Each { .. }] = items[..] { items.remove(0) } else { List(items) });
            }
            _ if self.eat("{") => {
                return self
                    .items("}", |this| Ok((this.item()?, this.expect(":").and_then(|()| this.item())?)))
                    .map(Dict);
            }
            "True" | "False" => Value::Bool(token == "True"),
            "None" => Value::None,
            _ if token.starts_with(['\'', '"']) => unescape(&token[1..token.len() - 1]).into(),
            _ if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                number(token).ok_or_else(|| self.unexpected())?
            }
            _ => return self.name().map(Name),
        };
        self.tokens.pop();
        Ok(Constant(constant))
    }
}
