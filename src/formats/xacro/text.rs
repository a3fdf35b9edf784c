//! `${expression}` and `$(command)` in an attribute's text.

use super::scope::ScopeId;
use super::{Expander, Value, python};
use crate::diagnostic::{Checked, Diagnostic, Place, Severity};
use crate::formats::{files, xml};

impl Expander<'_, '_> {
    /// A text that is one expression and nothing else keeps that expression's type.
    pub(super) fn substitute(&mut self, text: &str, scope: ScopeId, place: &Place) -> Checked<Value> {
        self.spend(text.len()).map_err(|fault| fault.at(place))?;
        let (mut joined, mut rest) = (String::new(), text);
        while let Some(dollar) = rest.find('$') {
            let after = rest[dollar..].trim_start_matches('$');
            let (bracket, is_bracket) = (rest.len() - after.len(), after.starts_with(['{', '(']));
            if !is_bracket || bracket > dollar + 1 {
                // `$${` is a plain `${`.
                joined.push_str(&rest[..bracket - usize::from(is_bracket)]);
                rest = after;
                continue;
            }
            let unclosed = || place.error(format!("`${}` is never closed", xml::excerpt(after)));
            let written = &rest[dollar..=bracket + closing(after).ok_or_else(unclosed)?];
            let value =
                self.deeper(|this| this.bracketed(written, scope, place)).map_err(|fault| match fault.place() {
                    None if fault.severity() != Severity::Echo => {
                        place.error(format!("cannot expand `{}`: {}", xml::excerpt(written), fault.summary()))
                    }
                    _ => fault,
                })?;
            if written.len() == text.len() {
                return Ok(value);
            }
            joined.push_str(&rest[..dollar]);
            joined.push_str(&self.text(&value)?);
            rest = &rest[dollar + written.len()..];
        }
        Ok((joined + rest).into())
    }

    /// A value as Python prints it.
    pub(super) fn text(&mut self, value: &Value) -> Checked<String> {
        self.spend(value.weight())?;
        Ok(value.to_string())
    }

    fn bracketed(&mut self, written: &str, scope: ScopeId, place: &Place) -> Checked<Value> {
        let inside = self.substitute(&written[2..written.len() - 1], scope, place)?;
        let inside = self.text(&inside)?;
        if written.starts_with("${") {
            return self.evaluate(&python::parse(&inside)?, scope, place);
        }
        let (command, rest) = inside.trim().split_once(char::is_whitespace).unwrap_or((inside.trim(), ""));
        let (rest, variable) = (rest.trim(), |name: &str| std::env::var(name).ok());
        Ok(match command {
            // It is looked for only if a file in it is needed, so a simulator's packages need not be there.
            "find" | "find-pkg-share" => format!("package://{rest}"),
            "arg" => self.argument(rest)?,
            "env" => variable(rest).ok_or_else(|| Diagnostic::error(format!("`{rest}` is not set")))?,
            "optenv" => {
                let (name, default) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                variable(name).unwrap_or_else(|| default.trim().into())
            }
            "dirname" => files::identity(&files::beside(place.path(), ".")).display().to_string(),
            "cwd" => files::identity(".".as_ref()).display().to_string(),
            "eval" => return self.evaluate(&python::parse(rest)?, scope, place),
            _ => {
                let known = ["find", "arg", "env", "optenv", "dirname", "cwd", "eval"].into_iter();
                return Err(Diagnostic::error(format!("there is no command `{command}`")).suggest(command, known));
            }
        }
        .into())
    }

    pub(super) fn argument(&mut self, name: &str) -> Checked<String> {
        self.note_argument(name)?;
        let missing =
            || Diagnostic::error(format!("`{name}` has no value")).hint(format!("give `--param {name}=VALUE`"));
        self.arguments.get(name).cloned().ok_or_else(missing)
    }
}

/// Where the bracket that a text starts with is closed.
fn closing(text: &str) -> Option<usize> {
    let (open, close) = if text.starts_with('{') { ('{', '}') } else { ('(', ')') };
    let mut depth = 0;
    text.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })
}
