//! Text to an expression, by recursive descent. Each fault points at the word that is wrong.

use super::Function;
use super::syntax::{Callee, Leaf, Operation, Postfix};
use super::token::{Token, split_token, unquote};
use crate::diagnostic::{Checked, Diagnostic, Span, count};
use crate::limits::EXPRESSION_DEPTH;

/// Says what names stand for.
pub trait Namespace {
    /// For `pi` it may answer `None`, to mean the constant.
    fn value(&self, name: &str, written: Span) -> Checked<Option<Leaf>>;

    fn function(&self, name: &str, written: Span) -> Checked<Callee>;

    /// Whether a function takes names, and not only numbers. A call to it goes to `read` unparsed.
    fn takes_names(&self, _function: &str) -> bool {
        false
    }

    fn read(&self, function: Span, _arguments: &[Span]) -> Checked<Leaf> {
        Err(function.error(format!("there is no function `{function}`")))
    }
}

pub fn parse(text: Span, scope: &dyn Namespace) -> Checked<Postfix> {
    let (token, span, rest) = split_token(text);
    let mut parser = Parser { token, span, rest, steps: Vec::new(), depth: 0, scope };
    parser.comparison()?;
    if parser.token == Token::End { Ok(Postfix(parser.steps)) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    token: Token,
    span: Span<'a>,
    rest: Span<'a>,
    steps: Vec<Operation>,
    depth: usize,
    scope: &'a dyn Namespace,
}

impl<'a> Parser<'a> {
    fn apply(&mut self, function: Function) {
        self.steps.push(Operation::Call(Callee::BuiltIn(function), function.arity()));
    }

    /// Moves on, and returns the span that it leaves.
    fn advance(&mut self) -> Span<'a> {
        let left = self.span;
        (self.token, self.span, self.rest) = split_token(self.rest);
        left
    }

    fn accept(&mut self, symbol: char) -> bool {
        let found = self.token == Token::Symbol(symbol);
        if found {
            self.advance();
        }
        found
    }

    fn comparison(&mut self) -> Checked<()> {
        self.sum()?;
        let Token::Comparison(function) = self.token else { return Ok(()) };
        self.advance();
        self.sum()?;
        self.apply(function);
        if let Token::Comparison(_) = self.token {
            let fault = self.span.error("one comparison cannot follow another");
            return Err(fault.hint("to test both, multiply them: `(0 < a) * (a < 90)`"));
        }
        Ok(())
    }

    fn sum(&mut self) -> Checked<()> {
        self.chain([('+', Function::Add), ('-', Function::Subtract)], Self::product)
    }

    fn product(&mut self) -> Checked<()> {
        self.chain([('*', Function::Multiply), ('/', Function::Divide)], Self::signed)
    }

    fn chain(&mut self, operators: [(char, Function); 2], operand: fn(&mut Self) -> Checked<()>) -> Checked<()> {
        operand(self)?;
        while let Some((_, function)) = operators.into_iter().find(|&(symbol, _)| self.accept(symbol)) {
            operand(self)?;
            self.apply(function);
        }
        Ok(())
    }

    /// A sign binds less tightly than `^`, which groups to the right.
    fn signed(&mut self) -> Checked<()> {
        if self.depth > EXPRESSION_DEPTH.most {
            return Err(self.span.error(format!("this expression is nested deeper than {EXPRESSION_DEPTH}")));
        }
        self.depth += 1;
        if self.accept('-') {
            self.signed()?;
            self.apply(Function::Negate);
        } else if self.accept('+') {
            self.signed()?;
        } else {
            self.atom()?;
            if self.accept('^') {
                self.signed()?;
                self.apply(Function::Power);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Checked<()> {
        let token = self.token;
        let span = self.advance();
        match token {
            Token::Number(number) if number.is_finite() => self.steps.push(Operation::Push(Leaf::Number(number))),
            Token::Number(_) => return Err(span.error(format!("`{span}` is not a finite number"))),
            Token::Name if self.token == Token::Symbol('(') && self.scope.takes_names(&unquote(&span)) => {
                let arguments = self.unparsed_arguments()?;
                self.steps.push(Operation::Push(self.scope.read(span, &arguments)?));
            }
            Token::Name if self.token == Token::Symbol('(') => self.call(span)?,
            Token::Name => {
                let leaf = self.scope.value(&unquote(&span), span).map_err(|unknown| misread_number(span, unknown))?;
                self.steps.push(Operation::Push(leaf.unwrap_or(Leaf::Number(std::f64::consts::PI))));
            }
            Token::Symbol('(') => {
                self.comparison()?;
                self.close(span)?;
            }
            Token::End => return Err(span.error("a number is missing here")),
            Token::Symbol('"') => return Err(span.error("this quote is not closed")),
            Token::Symbol('*') => {
                return Err(span.error("expected a number, found `*`").hint("a power is written with `^`"));
            }
            Token::Symbol(_) | Token::Comparison(_) => {
                return Err(span.error(format!("expected a number, found `{span}`")));
            }
        }
        Ok(())
    }

    fn call(&mut self, name: Span<'a>) -> Checked<()> {
        let callee = self.scope.function(&unquote(&name), name)?;
        let open = self.advance();
        let mut given = 0;
        let is_bare = callee.arity() == 0 && self.token == Token::Symbol(')');
        while !is_bare && (given == 0 || self.accept(',')) {
            if callee == Callee::BuiltIn(Function::If) && given > 0 {
                self.steps.push(if given == 1 { Operation::Then } else { Operation::Else });
            }
            self.comparison()?;
            given += 1;
        }
        self.close(open)?;
        let miscount = |wanted: &str| Err(name.error(format!("`{name}` takes {wanted}, found {given}")));
        match callee {
            Callee::BuiltIn(function @ (Function::Min | Function::Max)) if given > 2 => {
                (1..given).for_each(|_| self.apply(function));
            }
            Callee::Table { .. } if given >= 3 && given % 2 == 1 => self.steps.push(Operation::Call(callee, given)),
            Callee::Table { .. } => return miscount("a value and then pairs of x,y (an odd count from 3 up)"),
            _ if given == callee.arity() => self.steps.push(Operation::Call(callee, given)),
            _ => return miscount(&count(callee.arity(), "value")),
        }
        Ok(())
    }

    /// The text of each argument, from an opening bracket to past its closing one.
    fn unparsed_arguments(&mut self) -> Checked<Vec<Span<'a>>> {
        let (mut from, open) = (self.rest, self.advance());
        let (mut arguments, mut depth) = (Vec::new(), 0);
        loop {
            let (token, after, span) = (self.token, self.rest, self.advance());
            match (token, depth) {
                (Token::End, _) => return Err(open.error("this bracket is not closed")),
                (Token::Symbol(end @ (',' | ')')), 0) => {
                    arguments.push(from.slice(..span.range().start - from.range().start).trimmed());
                    from = after;
                    if end == ')' {
                        return Ok(arguments);
                    }
                }
                (Token::Symbol('('), _) => depth += 1,
                (Token::Symbol(')'), _) => depth -= 1,
                _ => {}
            }
        }
    }

    fn close(&mut self, open: Span<'a>) -> Checked<()> {
        match self.token {
            Token::End => Err(open.error("this bracket is not closed")),
            Token::Symbol(')') => {
                self.advance();
                Ok(())
            }
            _ => Err(self.unexpected()),
        }
    }

    /// The fault of a token that follows a whole value.
    fn unexpected(&self) -> Diagnostic {
        let span = self.span;
        let stray = span.error(format!("unexpected `{span}`"));
        match self.token {
            Token::Number(_) => span.error("numbers are separated by commas, not by spaces"),
            Token::Symbol(',') => stray.hint("numbers take a decimal point, not a decimal comma"),
            Token::Symbol('#') => stray.hint("a comment starts at `;`, or at a `#` with a space on each side"),
            Token::Symbol('=' | '!') => stray.hint("the comparisons are `<`, `<=`, `>` and `>=`"),
            Token::Symbol('%') => stray.hint("a remainder is written `mod(a, b)`"),
            Token::Symbol('°') => stray.hint("angles are in degrees already: leave the unit out"),
            Token::Symbol('(') | Token::Name => {
                stray.hint("put a `,`, a `|` or an operator such as `*` before it; numbers take no unit")
            }
            _ => stray,
        }
    }
}

/// A better fault for an unknown name that was meant as a number.
fn misread_number(word: Span, unknown: Diagnostic) -> Diagnostic {
    if word.parse::<f64>().is_ok() {
        word.error(format!("`{word}` is not a finite number"))
    } else if word.starts_with(|c: char| c.is_ascii_digit()) {
        word.error(format!("`{word}` is not a number"))
            .hint("write it with one decimal point and no unit; a product needs `*`")
    } else {
        unknown
    }
}
