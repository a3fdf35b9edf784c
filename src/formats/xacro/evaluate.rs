//! Works an expression out.

use super::python::Expression::{self, *};
use super::scope::{Binding, ScopeId};
use super::{Expander, Value, builtins, operators};
use crate::diagnostic::{Checked, Diagnostic, Place};

/// Their members are the built-in names, which need no prefix either.
const MODULES: [&str; 3] = ["math", "python", "xacro"];
/// The functions that are given the name of a function or a type, which is not a value here.
const BY_NAME: [&str; 2] = ["map", "isinstance"];

impl Expander<'_, '_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, scope: ScopeId, place: &Place) -> Checked<Value> {
        let value = self.deeper(|this| this.work_out(expression, scope, place))?;
        // A lookup makes nothing new.
        if !matches!(expression, Name(_) | Member(..) | Index(..)) {
            self.spend(value.weight())?;
        }
        Ok(value)
    }

    fn work_out(&mut self, expression: &Expression, scope: ScopeId, place: &Place) -> Checked<Value> {
        let mut value = |inner: &Expression| self.evaluate(inner, scope, place);
        Ok(match expression {
            Constant(constant) => constant.clone(),
            List(items) => items.iter().map(value).collect::<Checked<_>>()?,
            Dict(entries) => {
                Value::Dict(entries.iter().map(|(key, item)| Ok((value(key)?, value(item)?))).collect::<Checked<_>>()?)
            }
            Not(inner) => Value::Bool(!value(inner)?.is_true()),
            Binary(operator @ ("and" | "or"), left, right) => match value(left)? {
                left if left.is_true() == (*operator == "or") => left,
                _ => value(right)?,
            },
            Binary(operator, left, right) => operators::arithmetic(operator, &value(left)?, &value(right)?)?,
            Compare(first, others) => {
                let mut left = value(first)?;
                for (operator, right) in others {
                    let right = self.evaluate(right, scope, place)?;
                    self.spend(right.weight() / 8)?;
                    if !operators::compare(operator, &left, &right)? {
                        return Ok(Value::Bool(false));
                    }
                    left = right;
                }
                Value::Bool(true)
            }
            Choice { condition, then, otherwise } => {
                let chosen = if value(condition)?.is_true() { then } else { otherwise };
                value(chosen)?
            }
            Index(owner, key) => operators::index(&value(owner)?, &value(key)?)?,
            Slice(owner, bounds) => {
                operators::slice(&value(owner)?, [value(&bounds[0])?, value(&bounds[1])?, value(&bounds[2])?])?
            }
            Name(name) => match builtins::constant(name).filter(|_| self.owner(name, scope).is_none()) {
                Some(constant) => constant,
                None => self.property(name, scope)?,
            },
            Member(owner, name) if self.is_module(owner, scope) => {
                builtins::constant(name).ok_or_else(|| Diagnostic::error(format!("there is no constant `{name}`")))?
            }
            Member(owner, name) => match self.evaluate(owner, scope, place)? {
                Value::Namespace(inner) => self.property(name, inner)?,
                owner => operators::index(&owner, &(*name).into())?,
            },
            Call(function, arguments)
                if self.builtin_name(function, scope).is_some_and(|name| BY_NAME.contains(&name)) =>
            {
                self.call_with_name(function, arguments, scope, place)?
            }
            Call(function, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.evaluate(argument, scope, place))
                    .collect::<Checked<Vec<_>>>()?;
                self.spend(arguments.iter().map(Value::weight).sum::<usize>() / 8)?;
                match (self.builtin_name(function, scope), &**function) {
                    (Some(name), _) => self.call_function(name, &arguments, place)?,
                    (_, Member(owner, name)) => {
                        builtins::method(&self.evaluate(owner, scope, place)?, name, &arguments)?
                    }
                    _ => return Err(Diagnostic::error("only a function or a method can be called")),
                }
            }
            Each { item, names, source, filter } => {
                let (entries, inner) = (self.evaluate(source, scope, place)?.items()?, self.open_scope(scope, false)?);
                let mut results = Vec::new();
                for entry in entries {
                    let parts = if names.len() == 1 { vec![entry] } else { entry.items()? };
                    let bound = names.iter().zip(parts).map(|(name, part)| (name.to_string(), Binding::Value(part)));
                    self.scopes[inner].properties = bound.collect();
                    if filter
                        .as_ref()
                        .map_or(Ok(true), |filter| self.evaluate(filter, inner, place).map(|kept| kept.is_true()))?
                    {
                        results.push(self.evaluate(item, inner, place)?);
                        self.spend(results[results.len() - 1].weight())?;
                    }
                }
                results.into_iter().collect()
            }
        })
    }

    fn is_module(&self, expression: &Expression, scope: ScopeId) -> bool {
        matches!(expression, Name(name) if MODULES.contains(name) && self.owner(name, scope).is_none())
    }

    /// `name` or `module.name`.
    fn builtin_name<'e>(&self, expression: &Expression<'e>, scope: ScopeId) -> Option<&'e str> {
        match expression {
            Name(name) => Some(name),
            Member(owner, name) if self.is_module(owner, scope) => Some(name),
            _ => None,
        }
    }

    /// `map(function, list)` or `isinstance(value, type)`.
    fn call_with_name(
        &mut self,
        called: &Expression,
        arguments: &[Expression],
        scope: ScopeId,
        place: &Place,
    ) -> Checked<Value> {
        let names: Vec<_> = [called].into_iter().chain(arguments).map(|part| self.builtin_name(part, scope)).collect();
        match names[..] {
            [Some("map"), Some(function), _] => {
                let items = self.evaluate(&arguments[1], scope, place)?.items()?;
                items.into_iter().map(|item| self.call_function(function, &[item], place)).collect()
            }
            [Some("isinstance"), _, Some(kind)] => {
                Ok(Value::Bool(self.evaluate(&arguments[0], scope, place)?.type_name() == kind))
            }
            _ => Err(Diagnostic::error(
                "`map` takes a function's name and a list, and `isinstance` a value and a type's name",
            )),
        }
    }

    /// The functions of xacro itself, and then Python's.
    fn call_function(&mut self, name: &str, arguments: &[Value], place: &Place) -> Checked<Value> {
        let message = || arguments.iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
        match (name, arguments) {
            ("load_yaml", [address]) => self.load_yaml(address.str()?, place),
            ("abs_filename", [address]) => {
                let path = self.load.locate(address.str()?, place.path(), place)?;
                Ok(crate::formats::files::identity(&path).display().to_string().into())
            }
            ("arg", [name]) => self.argument(name.str()?).map(Value::from),
            ("dotify", [entries]) => Ok(entries.clone()),
            ("message" | "print_location", _) => Ok("".into()),
            ("warning" | "error", _) => {
                self.load.report.add(place.error(message()).warning());
                Ok("".into())
            }
            ("fatal", _) => Err(place.error(message())),
            _ => builtins::function(name, arguments),
        }
    }
}
