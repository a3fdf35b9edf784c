//! Works out `${expression}` and `$(command)`.

use super::arguments::Defaults;
use super::context::Context;
use super::python::builtins::{self, CallArguments};
use super::python::syntax::Expression::{self, *};
use super::python::syntax::{self, Passing};
use super::python::{math, operators, value::Value};
use super::scope::{Binding, GLOBAL, ScopeId};
use super::text::{self, TextPiece};
use super::yaml;
use crate::diagnostic::{Checked, Diagnostic, Location, Severity};
use crate::import::xml;
use crate::paths;

/// Their members are the built-in names, which need no prefix either.
const MODULES: [&str; 3] = ["math", "python", "xacro"];
/// The functions that are given the name of a function or a type, which is not a value here.
const BY_NAME: [&str; 3] = ["map", "filter", "isinstance"];
const COMMANDS: [&str; 7] = ["find", "arg", "env", "optenv", "dirname", "cwd", "eval"];

/// Evaluates the text at one place.
pub struct Evaluator<'e, 'a, 'l> {
    context: &'e mut Context<'a, 'l>,
    scope: ScopeId,
    location: &'e Location,
    /// In `$(eval)`, a name is first of all an argument.
    is_in_eval: bool,
    /// What the values so far were built from.
    pub defaults: Defaults,
}

impl<'e, 'a, 'l> Evaluator<'e, 'a, 'l> {
    pub fn new(context: &'e mut Context<'a, 'l>, scope: ScopeId, location: &'e Location) -> Self {
        Self { context, scope, location, is_in_eval: false, defaults: Defaults::default() }
    }

    /// A text that is one expression and nothing else keeps that expression's type.
    pub fn substitute(&mut self, text: &str) -> Checked<Value> {
        self.context.budget.spend(text.len()).map_err(|fault| fault.at(self.location))?;
        let (mut joined, mut rest) = (String::new(), text);
        while !rest.is_empty() {
            let (piece, after) = text::first_piece(rest).map_err(|fault| fault.at(self.location))?;
            match piece {
                TextPiece::Plain(plain) => joined += plain,
                TextPiece::Bracketed(written) => {
                    let value =
                        self.deeper(|this| this.bracketed(written)).map_err(|fault| self.quote(written, fault))?;
                    if written.len() == text.len() {
                        return Ok(value);
                    }
                    joined += &self.print(&value)?;
                }
            }
            rest = after;
        }
        Ok(joined.into())
    }

    pub fn text(&mut self, text: &str) -> Checked<String> {
        let value = self.substitute(text)?;
        self.print(&value)
    }

    /// What a property or a macro's parameter holds if it is given this text.
    pub fn bind(mut self, text: &str) -> Checked<Binding> {
        Ok(Binding::Value(self.substitute(text)?.literal(), self.defaults))
    }

    /// The value of a property, as `scope` sees it.
    pub fn property(&mut self, name: &str, scope: ScopeId) -> Checked<Value> {
        match self.context.scopes.look_up(name, "property", scope, |scope| &scope.properties)? {
            Binding::Value(value, defaults) => {
                self.defaults.extend(&defaults);
                Ok(value)
            }
            Binding::Unevaluated(text, location) => {
                let owner = self.context.scopes.owner(name, scope).unwrap_or(scope);
                self.context.scopes[owner].properties.insert(name.into(), Binding::BeingEvaluated);
                let bound = self.deeper(|this| Evaluator::new(this.context, owner, &location).bind(&text));
                let kept = bound.clone().unwrap_or(Binding::Unevaluated(text, location));
                self.context.scopes[owner].properties.insert(name.into(), kept);
                bound.and_then(|_| self.property(name, owner))
            }
            Binding::BeingEvaluated => Err(Diagnostic::error(format!("`{name}` is defined by way of itself"))),
            Binding::Failed => Err(Diagnostic::echo()),
        }
    }

    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.context.budget.descend()?;
        let result = step(self);
        self.context.budget.ascend();
        result
    }

    fn print(&mut self, value: &Value) -> Checked<String> {
        self.context.budget.spend(value.weight())?;
        Ok(value.to_string())
    }

    /// Gives a fault that has no location this one, and quotes the text that caused it.
    fn quote(&self, written: &str, fault: Diagnostic) -> Diagnostic {
        if fault.location().is_some() || fault.severity() == Severity::Echo {
            return fault;
        }
        self.location.error(format!("cannot expand `{}`: {}", xml::excerpt(written), fault.summary()))
    }

    fn has_property(&self, name: &str) -> bool {
        self.context.scopes.owner(name, self.scope).is_some()
    }

    fn bracketed(&mut self, written: &str) -> Checked<Value> {
        let inside = self.text(&written[2..written.len() - 1])?;
        if written.starts_with("${") {
            return self.evaluate(&syntax::parse(&inside)?);
        }
        let (command, rest) = first_word(&inside);
        self.command(command, rest).map(Value::from)
    }

    fn command(&mut self, command: &str, rest: &str) -> Checked<String> {
        Ok(match command {
            "find" | "find-pkg-share" => self.context.find(rest, self.location)?,
            "arg" => {
                let (value, defaults) = self.context.arguments.get(rest)?;
                self.defaults.extend(defaults);
                value.clone()
            }
            "env" => self.context.variable(rest).ok_or_else(|| Diagnostic::error(format!("`{rest}` is not set")))?,
            "optenv" => {
                let (name, default) = first_word(rest);
                self.context.variable(name).unwrap_or_else(|| Vec::from_iter(default.split_whitespace()).join(" "))
            }
            "dirname" => self.context.identity(&paths::beside(self.location.path(), ".")).display().to_string(),
            "cwd" => self.context.identity(".".as_ref()).display().to_string(),
            "eval" => {
                let expression = syntax::parse(rest)?;
                let was_in_eval = std::mem::replace(&mut self.is_in_eval, true);
                let value = self.evaluate(&expression);
                self.is_in_eval = was_in_eval;
                self.print(&value?)?
            }
            _ => {
                let fault = Diagnostic::error(format!("there is no command `{command}`"));
                return Err(fault.suggest(command, COMMANDS.into_iter()));
            }
        })
    }

    fn evaluate(&mut self, expression: &Expression) -> Checked<Value> {
        let value = self.deeper(|this| this.work_out(expression))?;
        // A lookup makes nothing new.
        if !matches!(expression, Name(_) | Member(..) | Index(..)) {
            self.context.budget.spend(value.weight())?;
        }
        Ok(value)
    }

    fn work_out(&mut self, expression: &Expression) -> Checked<Value> {
        let mut value = |inner: &Expression| self.evaluate(inner);
        Ok(match expression {
            Constant(constant) => constant.clone(),
            List(items) => items.iter().map(value).collect::<Checked<_>>()?,
            Tuple(items) => Value::Tuple(items.iter().map(value).collect::<Checked<_>>()?),
            Dict(entries) => {
                let entries = entries.iter().map(|(key, item)| Ok((value(key)?, value(item)?)));
                Value::dict(entries.collect::<Checked<Vec<_>>>()?)
            }
            Not(inner) => Value::Bool(!value(inner)?.is_true()),
            Signed(sign, inner) => operators::signed(sign, &value(inner)?)?,
            Binary(operator @ ("and" | "or"), left, right) => match value(left)? {
                left if left.is_true() == (*operator == "or") => left,
                _ => value(right)?,
            },
            Binary(operator, left, right) => operators::arithmetic(operator, &value(left)?, &value(right)?)?,
            Compare(first, others) => Value::Bool(self.compare(first, others)?),
            Choice { condition, then, otherwise } => {
                let chosen = if value(condition)?.is_true() { then } else { otherwise };
                value(chosen)?
            }
            Index(owner, key) => operators::index(&value(owner)?, &value(key)?)?,
            Slice(owner, bounds) => {
                operators::slice(&value(owner)?, [value(&bounds[0])?, value(&bounds[1])?, value(&bounds[2])?])?
            }
            Name(name) => self.name(name)?,
            Member(owner, name) if self.is_module(owner) => {
                math::constant(name).ok_or_else(|| Diagnostic::error(format!("there is no constant `{name}`")))?
            }
            Member(owner, name) => match self.evaluate(owner)? {
                Value::Namespace(inner) => self.property(name, inner)?,
                owner => operators::index(&owner, &(*name).into())?,
            },
            Call(function, arguments) => self.call(function, arguments)?,
            Each { item, names, source, filter } => {
                let (entries, outer) = (self.evaluate(source)?.items()?, self.scope);
                self.scope = self.context.open_scope(outer, false)?;
                let results = self.comprehension(item, names, entries, filter.as_deref());
                self.context.scopes.close(std::mem::replace(&mut self.scope, outer));
                results?
            }
        })
    }

    fn name(&mut self, name: &str) -> Checked<Value> {
        match math::constant(name) {
            Some(constant) if !self.has_property(name) => Ok(constant),
            _ if self.is_in_eval && ["true", "false"].contains(&name) => Ok(Value::Bool(name == "true")),
            None if self.is_in_eval && (self.context.arguments.has(name) || !self.has_property(name)) => {
                self.command("arg", name).map(typed_argument)
            }
            _ => self.property(name, self.scope),
        }
    }

    fn compare(&mut self, first: &Expression, others: &[(&str, Expression)]) -> Checked<bool> {
        let mut left = self.evaluate(first)?;
        for (operator, right) in others {
            let right = self.evaluate(right)?;
            self.context.budget.spend(right.weight() / 8)?;
            if !operators::compare(operator, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    /// Binds `names` to each entry in turn, in the current scope.
    fn comprehension(
        &mut self,
        item: &Expression,
        names: &[&str],
        entries: Vec<Value>,
        filter: Option<&Expression>,
    ) -> Checked<Value> {
        let mut results = Vec::new();
        for entry in entries {
            let parts = if names.len() == 1 { vec![entry] } else { entry.items()? };
            let bound = names.iter().zip(parts).map(|(name, part)| (name.to_string(), part.into()));
            self.context.scopes[self.scope].properties = bound.collect();
            if filter.map_or(Ok(true), |filter| self.evaluate(filter).map(|kept| kept.is_true()))? {
                let result = self.evaluate(item)?;
                self.context.budget.spend(result.weight())?;
                results.push(result);
            }
        }
        Ok(results.into_iter().collect())
    }

    fn is_module(&self, expression: &Expression) -> bool {
        matches!(expression, Name(name) if MODULES.contains(name) && !self.has_property(name))
    }

    /// `name` or `module.name`.
    fn builtin_name<'t>(&self, expression: &Expression<'t>) -> Option<&'t str> {
        match expression {
            Name(name) => Some(name),
            Member(owner, name) if self.is_module(owner) => Some(name),
            _ => None,
        }
    }

    fn call(&mut self, function: &Expression, written: &[(Passing, Expression)]) -> Checked<Value> {
        match (self.builtin_name(function), function, written) {
            (Some(name), _, [(_, first), (_, second)]) if BY_NAME.contains(&name) => {
                self.call_with_name(name, first, second)
            }
            (Some(name), ..) => {
                let arguments = self.arguments(written)?.in_order(name)?;
                self.call_function(name, &arguments)
            }
            (_, Member(owner, name), _) => {
                let owner = self.evaluate(owner)?;
                self.context.budget.spend(owner.as_str().map_or(0, str::len) / 8)?;
                self.arguments(written)?.call_method(&owner, name)
            }
            _ => Err(Diagnostic::error("only a function or a method can be called")),
        }
    }

    fn arguments(&mut self, written: &[(Passing, Expression)]) -> Checked<CallArguments> {
        let mut arguments = CallArguments::default();
        for (passing, expression) in written {
            let value = self.evaluate(expression)?;
            self.context.budget.spend(value.weight() / 8)?;
            match (passing, value) {
                (Passing::Positional, value) => arguments.positional.push(value),
                (Passing::Keyword(name), value) => arguments.keywords.push(((*name).into(), value)),
                (Passing::Items, list) => arguments.positional.extend(list.items()?),
                (Passing::Entries, Value::Dict(entries)) => arguments.keywords.extend(entries.values().cloned()),
                (Passing::Entries, other) => return Err(other.is_not("a dictionary")),
            }
        }
        Ok(arguments)
    }

    /// `map(function, list)`, `filter(function, list)` or `isinstance(value, type)`.
    fn call_with_name(&mut self, name: &str, first: &Expression, second: &Expression) -> Checked<Value> {
        let unnamed = || Diagnostic::error(format!("`{name}` takes the name of a built-in function or type"));
        if name == "isinstance" {
            let kind = self.evaluate(first)?.type_name();
            let wanted = if let Tuple(wanted) = second { wanted } else { std::slice::from_ref(second) };
            let wanted: Option<Vec<_>> = wanted.iter().map(|kind| self.builtin_name(kind)).collect();
            let is_wanted = |wanted| wanted == kind || (wanted, kind) == ("int", "bool");
            return Ok(Value::Bool(wanted.ok_or_else(unnamed)?.into_iter().any(is_wanted)));
        }
        let function = if let Constant(Value::None) = first { Some("bool") } else { self.builtin_name(first) };
        let (function, mut results) = (function.ok_or_else(unnamed)?, Vec::new());
        for item in self.evaluate(second)?.items()? {
            let result = self.call_function(function, std::slice::from_ref(&item))?;
            self.context.budget.spend(result.weight())?;
            results.extend(if name == "map" { Some(result) } else { result.is_true().then_some(item) });
        }
        Ok(results.into_iter().collect())
    }

    /// The functions of xacro itself, and then Python's.
    fn call_function(&mut self, name: &str, arguments: &[Value]) -> Checked<Value> {
        let words = || arguments.iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
        match (name, arguments) {
            ("load_yaml", [address]) => self.load_yaml(address.str()?),
            ("abs_filename", [address]) => Ok(self.absolute(address.str()?).into()),
            ("arg", [_]) if self.is_in_eval => self.command(name, &words()).map(typed_argument),
            ("arg", [_]) => self.command(name, &words()).map(Value::from),
            ("find" | "env" | "optenv" | "dirname", _) if self.is_in_eval => {
                self.command(name, &words()).map(Into::into)
            }
            ("dotify", _) => builtins::function("dict", arguments),
            ("tokenize", [text, options @ ..]) => {
                let separators = options.first().and_then(Value::as_str).unwrap_or(",; ");
                let is_kept = |word: &&str| !word.is_empty() || options.get(1).is_some_and(|skips| !skips.is_true());
                Ok(text.str()?.split(|c| separators.contains(c)).filter(is_kept).map(Into::into).collect())
            }
            ("message" | "print_location", _) => Ok("".into()),
            ("warning" | "error", _) => {
                self.context.load.report.add(self.location.error(words()).warning());
                Ok("".into())
            }
            ("fatal", _) => Err(self.context.budget.halt(self.location.error(words()))),
            _ => builtins::function(name, arguments),
        }
    }

    /// The file need not exist.
    fn absolute(&mut self, address: &str) -> String {
        match self.context.locate(address, self.location) {
            Ok(path) => self.context.identity(&path).display().to_string(),
            Err(_) if address.contains("://") => address.to_owned(),
            Err(_) => {
                paths::beside(&self.context.identity(self.context.files.current()), address).display().to_string()
            }
        }
    }

    fn load_yaml(&mut self, address: &str) -> Checked<Value> {
        let path = self.context.locate(address, self.location).map_err(|fault| self.defaults.blame(fault))?;
        let source = self.context.load.files.source(&path, Some(self.location))?;
        self.context.budget.spend(source.text.len())?;
        yaml::read(source.span(), &mut Evaluator::new(self.context, GLOBAL, self.location))
    }
}

impl yaml::Host for Evaluator<'_, '_, '_> {
    fn quantity(&mut self, expression: &str) -> Checked<f64> {
        self.evaluate(&syntax::parse(expression)?)?.float()
    }

    fn spend(&mut self, bytes: usize) -> Checked<()> {
        self.context.budget.spend(bytes)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

/// An argument as `$(eval)` sees it. A number with no point must be whole.
fn typed_argument(text: String) -> Value {
    match (Value::parse_number(text.trim()), text.to_lowercase().as_str()) {
        (Some(number), _) if text.contains('.') || number.as_int().is_some() => number,
        (_, truth @ ("true" | "false")) => Value::Bool(truth == "true"),
        _ => text.into(),
    }
}
