//! Formulas. Text is parsed to an [`Postfix`], which may call a model's own functions, and that is expanded to a
//! [`Formula`], which stands alone. Both are flat lists, so that a long one needs no recursion to work out or to drop.

mod builder;
mod enclosure;
mod expand;
mod function;
mod parse;
mod syntax;
mod token;

pub use enclosure::Enclosure;
pub use expand::expand;
pub use function::Function;
pub use parse::{Namespace, parse};
pub use syntax::{BUILT_IN, Callee, Leaf, Postfix};
pub use token::{is_plain_name, quote, quoted_length, unquote};

use builder::{Builder, Slot};
use function::truth;

/// Arithmetic on numbers and numbered variables. Its value is that of its last term.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(Vec<Term>);

/// One step of a formula. It names earlier terms by their places, so a value that is used twice is worked out once.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Term {
    Number(f64),
    Variable(usize),
    /// Places past its arity repeat the first.
    Apply(Function, [u32; 3]),
    /// Goes on at `end` if the test comes out as `when`, past a branch that is not taken.
    Skip {
        test: u32,
        when: bool,
        end: u32,
    },
}

/// `variable × scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine<V = usize> {
    pub variable: V,
    pub scale: f64,
    pub offset: f64,
}

impl<V: Copy> Affine<V> {
    /// The same function of another variable.
    pub fn of<W>(self, variable: W) -> Affine<W> {
        Affine { variable, scale: self.scale, offset: self.offset }
    }

    pub fn identity(variable: V) -> Self {
        Self { variable, scale: 1.0, offset: 0.0 }
    }

    pub fn apply(self, value: f64) -> f64 {
        value * self.scale + self.offset
    }

    /// The variable's value that gives `result`.
    pub fn solve(self, result: f64) -> f64 {
        (result - self.offset) / self.scale
    }

    /// This line with `inner` in place of its variable.
    pub fn after(self, inner: Self) -> Self {
        Self { variable: inner.variable, scale: self.scale * inner.scale, offset: self.apply(inner.offset) }
    }
}

impl<V: Into<usize>> From<Affine<V>> for Formula {
    fn from(line: Affine<V>) -> Self {
        Self(vec![Term::Variable(line.variable.into())]).scaled(line.scale, line.offset)
    }
}

impl Formula {
    /// The polynomial of a line that has these coefficients, from the constant up.
    pub fn polynomial(coefficients: &[f64], line: Affine) -> Self {
        let mut builder = Builder::default();
        let variable = builder.variable(0);
        let mut downward = coefficients.iter().rev().skip_while(|&&coefficient| coefficient == 0.0);
        let mut sum = Slot::Constant(downward.next().copied().unwrap_or(0.0));
        for &coefficient in downward {
            let product = builder.apply(Function::Multiply, &[sum, variable]);
            sum = builder.apply(Function::Add, &[product, Slot::Constant(coefficient)]);
        }
        builder.finish(sum).substitute(|_| line)
    }

    /// Works out each term in any kind of number. Those that are skipped are not a number.
    pub fn work_out<T: Copy>(
        &self,
        number: impl Fn(f64) -> T,
        variable: impl Fn(usize) -> T,
        apply: impl Fn(Function, [T; 3]) -> T,
        truth: impl Fn(&T) -> Option<bool>,
    ) -> Vec<T> {
        let mut results = Vec::with_capacity(self.0.len());
        while let Some(&term) = self.0.get(results.len()) {
            match term {
                Term::Number(value) => results.push(number(value)),
                Term::Variable(index) => results.push(variable(index)),
                Term::Apply(function, places) => results.push(apply(function, places.map(|at| results[at as usize]))),
                Term::Skip { test, when, end } => {
                    let skips = truth(&results[test as usize]) == Some(when);
                    results.resize(if skips { end as usize } else { results.len() + 1 }, number(f64::NAN));
                }
            }
        }
        results
    }

    fn values(&self, variable: impl Fn(usize) -> f64) -> Vec<f64> {
        self.work_out(|number| number, variable, Function::value, |&test| truth(test))
    }

    fn last(&self) -> usize {
        self.0.len() - 1
    }

    pub fn evaluate(&self, values: &[f64]) -> f64 {
        self.values(|index| values[index])[self.last()]
    }

    /// Bounds on its value, while its variables keep within theirs.
    pub fn enclose(&self, variables: &[Enclosure]) -> Enclosure {
        let still = |number| Enclosure::moving(number, number);
        self.work_out(still, |index| variables[index], Enclosure::apply, Enclosure::truth)[self.last()]
    }

    /// How fast it changes with each use of a variable, by reverse-mode differentiation: one pass for all of them.
    pub fn gradient(&self, values: &[f64]) -> Vec<(usize, f64)> {
        self.with_gradient(|index| values[index]).1
    }

    /// Its value, and the same.
    pub fn with_gradient(&self, variable: impl Fn(usize) -> f64) -> (f64, Vec<(usize, f64)>) {
        let values = self.values(variable);
        // `None` where the result does not depend on a term, which may then have no slope of its own.
        let mut adjoints = vec![None; self.0.len()];
        adjoints[self.last()] = Some(1.0);
        for (place, &term) in self.0.iter().enumerate().rev() {
            let (Term::Apply(function, places), Some(adjoint)) = (term, adjoints[place]) else { continue };
            let slopes = function.slopes(places.map(|at| values[at as usize]));
            for (at, slope) in places.into_iter().zip(slopes).take(function.arity()) {
                if slope != 0.0 || !function.selects() {
                    *adjoints[at as usize].get_or_insert(0.0) += adjoint * slope;
                }
            }
        }
        let variable = |(term, adjoint): (&Term, Option<f64>)| Some((term.variable()?, adjoint.unwrap_or(0.0)));
        (values[self.last()], self.0.iter().zip(adjoints).filter_map(variable).collect())
    }

    /// The variable that is all there is to it.
    pub fn lone_variable(&self) -> Option<usize> {
        if let [term] = &self.0[..] { term.variable() } else { None }
    }

    pub fn term_count(&self) -> usize {
        self.0.len()
    }

    /// Its variables, each once.
    pub fn variables(&self) -> Vec<usize> {
        let mut variables: Vec<_> = self.0.iter().filter_map(Term::variable).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// The same formula as an affine function of one variable, if it is one.
    pub fn affine(&self) -> Option<Affine> {
        let [variable] = self.variables()[..] else { return None };
        // A line is its scale and its offset.
        let decided = |line: &Option<(f64, f64)>| line.filter(|line| line.0 == 0.0).and_then(|line| truth(line.1));
        let apply = |function, [a, b, c]: [Option<(f64, f64)>; 3]| {
            if function == Function::If {
                return if decided(&a)? { b } else { c };
            }
            let ((a_scale, a), (b_scale, b), (c_scale, c)) = (a?, b?, c?);
            let scale = match function {
                _ if [a_scale, b_scale, c_scale] == [0.0; 3] => 0.0,
                Function::Negate => -a_scale,
                Function::Add => a_scale + b_scale,
                Function::Subtract => a_scale - b_scale,
                Function::Multiply if a_scale == 0.0 || b_scale == 0.0 => a_scale * b + b_scale * a,
                Function::Divide if b_scale == 0.0 => a_scale / b,
                _ => return None,
            };
            Some((scale, function.value([a, b, c])))
        };
        let (scale, offset) =
            self.work_out(|number| Some((0.0, number)), |_| Some((1.0, 0.0)), apply, decided)[self.last()]?;
        (scale.is_finite() && offset.is_finite()).then_some(Affine { variable, scale, offset })
    }

    /// `self × scale + offset`.
    pub fn scaled(mut self, scale: f64, offset: f64) -> Self {
        for (function, number, neutral) in [(Function::Multiply, scale, 1.0), (Function::Add, offset, 0.0)] {
            if number != neutral {
                let last = self.last() as u32;
                self.0.extend([Term::Number(number), Term::Apply(function, [last, last + 1, last])]);
            }
        }
        self
    }

    /// The formula with a line in place of each variable.
    pub fn substitute(&self, line_for: impl Fn(usize) -> Affine) -> Self {
        let mut new = Self(Vec::with_capacity(self.0.len()));
        // Where the value of each old term now is.
        let mut moved: Vec<u32> = Vec::with_capacity(self.0.len());
        for &term in &self.0 {
            match term {
                Term::Variable(variable) => {
                    let Affine { variable, scale, offset } = line_for(variable);
                    new.0.push(Term::Variable(variable));
                    new = new.scaled(scale, offset);
                }
                Term::Apply(function, places) => new.0.push(Term::Apply(function, places.map(|at| moved[at as usize]))),
                Term::Number(_) | Term::Skip { .. } => new.0.push(term),
            }
            moved.push(new.last() as u32);
        }
        for term in &mut new.0 {
            if let Term::Skip { test, end, .. } = term {
                (*test, *end) = (moved[*test as usize], moved[*end as usize - 1] + 1);
            }
        }
        new
    }
}

impl Term {
    fn variable(&self) -> Option<usize> {
        if let Self::Variable(variable) = *self { Some(variable) } else { None }
    }
}

#[cfg(test)]
mod tests;
