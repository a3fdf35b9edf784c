//! Text to a formula, by recursive descent. Each fault points at the word that is wrong.

use super::token::{Token, split_token, unquote};
use super::{Formula, Function, Term};
use crate::diagnostic::{Checked, Diagnostic, Span, count};
use crate::limits::EXPRESSION_DEPTH;

/// Reads a formula. `resolve` says what a name stands for; for `pi` it may answer `None`, to mean the constant.
pub fn parse<'a>(text: Span<'a>, resolve: impl FnMut(&str, Span<'a>) -> Checked<Option<Term>>) -> Checked<Formula> {
    let (token, span, rest) = split_token(text);
    let mut parser = Parser { token, span, rest, terms: Vec::new(), depth: 0, resolve };
    parser.sum()?;
    if parser.token == Token::End { Ok(Formula(parser.terms)) } else { Err(parser.unexpected()) }
}

struct Parser<'a, R> {
    token: Token,
    span: Span<'a>,
    rest: Span<'a>,
    terms: Vec<Term>,
    depth: usize,
    resolve: R,
}

impl<'a, R: FnMut(&str, Span<'a>) -> Checked<Option<Term>>> Parser<'a, R> {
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
            self.terms.push(Term::Apply(function));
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
            self.terms.push(Term::Apply(Function::Negate));
        } else if self.accept('+') {
            self.signed()?;
        } else {
            self.atom()?;
            if self.accept('^') {
                self.signed()?;
                self.terms.push(Term::Apply(Function::Power));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Checked<()> {
        let token = self.token;
        let span = self.advance();
        match token {
            Token::Number(number) if number.is_finite() => self.terms.push(Term::Number(number)),
            Token::Number(_) => return Err(span.error(format!("`{span}` is not a finite number"))),
            Token::Name if self.token == Token::Symbol('(') => self.call(span)?,
            Token::Name => {
                let term = (self.resolve)(&unquote(&span), span).map_err(|unknown| misread_number(span, unknown))?;
                self.terms.push(term.unwrap_or(Term::Number(std::f64::consts::PI)));
            }
            Token::Symbol('(') => {
                self.sum()?;
                self.close(span)?;
            }
            Token::End => return Err(span.error("a number is missing here")),
            Token::Symbol('"') => return Err(span.error("this quote is not closed")),
            Token::Symbol('*') => {
                return Err(span.error("expected a number, found `*`").hint("a power is written with `^`"));
            }
            Token::Symbol(_) => return Err(span.error(format!("expected a number, found `{span}`"))),
        }
        Ok(())
    }

    fn call(&mut self, name: Span<'a>) -> Checked<()> {
        let Some((_, function)) = Function::NAMED.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known))
        else {
            let known = Function::NAMED.iter().map(|&(known, _)| known);
            return Err(name.error(format!("there is no function `{name}`")).suggest(&name, known));
        };
        let open = self.advance();
        let mut given = 0;
        while given == 0 || self.accept(',') {
            self.sum()?;
            given += 1;
        }
        self.close(open)?;
        let takes_more = matches!(function, Function::Min | Function::Max);
        if given < function.arity() || (given > function.arity() && !takes_more) {
            return Err(name.error(format!("`{name}` takes {}, found {given}", count(function.arity(), "value"))));
        }
        self.terms.extend(std::iter::repeat_n(Term::Apply(function), given + 1 - function.arity()));
        Ok(())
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
