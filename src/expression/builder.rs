//! Lays out a formula's terms, and works out at once whatever is constant.

use super::function::truth;
use super::{Formula, Function, Term};

/// Where a value is to be had.
#[derive(Clone, Copy)]
pub enum Slot {
    Constant(f64),
    /// The place of a term.
    Term(u32),
}

#[derive(Default)]
pub struct Builder {
    terms: Vec<Term>,
    /// The branches that are open, outermost first.
    branches: Vec<Branch>,
}

struct Branch {
    /// The place of the term that skips it, unless its test is constant.
    skip: Option<usize>,
    is_never_taken: bool,
}

impl Builder {
    pub fn variable(&mut self, index: usize) -> Slot {
        Slot::Term(self.push(Term::Variable(index)))
    }

    pub fn apply(&mut self, function: Function, arguments: &[Slot]) -> Slot {
        let padded = [0, 1, 2].map(|at| *arguments.get(at).unwrap_or(&arguments[0]));
        if let [Slot::Constant(a), Slot::Constant(b), Slot::Constant(c)] = padded {
            return Slot::Constant(function.value([a, b, c]));
        }
        let mut places = [self.place(arguments[0]); 3];
        places[1..].iter_mut().zip(&arguments[1..]).for_each(|(place, &argument)| *place = self.place(argument));
        Slot::Term(self.push(Term::Apply(function, places)))
    }

    pub fn begin_then(&mut self, test: Slot) {
        self.open(test, false);
    }

    pub fn begin_else(&mut self, test: Slot) {
        self.close();
        self.open(test, true);
    }

    pub fn end_if(&mut self, test: Slot, then: Slot, otherwise: Slot) -> Slot {
        self.close();
        self.apply(Function::If, &[test, then, otherwise])
    }

    /// Whether what is being built lies in a branch that is never taken, so that its faults do not count.
    pub fn is_skipped(&self) -> bool {
        self.branches.last().is_some_and(|branch| branch.is_never_taken)
    }

    pub fn finish(mut self, result: Slot) -> Formula {
        // A function may give back an argument that was not the last.
        if self.place(result) as usize + 1 < self.terms.len() {
            self.apply(Function::Multiply, &[result, Slot::Constant(1.0)]);
        }
        Formula(self.terms)
    }

    /// Opens a branch that is skipped if the test comes out as `when`.
    fn open(&mut self, test: Slot, when: bool) {
        let (skip, is_ruled_out) = match test {
            Slot::Constant(test) => (None, truth(test) == Some(when)),
            Slot::Term(test) => (Some(self.push(Term::Skip { test, when, end: 0 }) as usize), false),
        };
        self.branches.push(Branch { skip, is_never_taken: is_ruled_out || self.is_skipped() });
    }

    fn close(&mut self) {
        let next = self.terms.len() as u32;
        if let Some(Term::Skip { end, .. }) =
            self.branches.pop().and_then(|branch| branch.skip).map(|at| &mut self.terms[at])
        {
            *end = next;
        }
    }

    fn place(&mut self, operand: Slot) -> u32 {
        match operand {
            Slot::Constant(number) => self.push(Term::Number(number)),
            Slot::Term(place) => place,
        }
    }

    fn push(&mut self, term: Term) -> u32 {
        self.terms.push(term);
        self.terms.len() as u32 - 1
    }
}
