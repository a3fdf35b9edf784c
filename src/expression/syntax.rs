//! A formula as it is written, in postfix order.

use super::Function::{self, *};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaf {
    Number(f64),
    Variable(usize),
    /// One of the arguments of the function that is being defined.
    Argument(usize),
}

/// What a name before a bracket stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    BuiltIn(Function),
    Table {
        eased: bool,
    },
    /// One of the model's own.
    Defined {
        index: usize,
        arity: usize,
    },
}

pub const BUILT_IN: [(&str, Callee); 22] = [
    ("sin", Callee::BuiltIn(Sin)),
    ("cos", Callee::BuiltIn(Cos)),
    ("tan", Callee::BuiltIn(Tan)),
    ("asin", Callee::BuiltIn(Asin)),
    ("acos", Callee::BuiltIn(Acos)),
    ("atan", Callee::BuiltIn(Atan)),
    ("atan2", Callee::BuiltIn(Atan2)),
    ("sqrt", Callee::BuiltIn(Sqrt)),
    ("abs", Callee::BuiltIn(Abs)),
    ("floor", Callee::BuiltIn(Floor)),
    ("min", Callee::BuiltIn(Min)),
    ("max", Callee::BuiltIn(Max)),
    ("mod", Callee::BuiltIn(Mod)),
    ("round", Callee::BuiltIn(Round)),
    ("sign", Callee::BuiltIn(Sign)),
    ("clamp", Callee::BuiltIn(Clamp)),
    ("exp", Callee::BuiltIn(Exp)),
    ("ln", Callee::BuiltIn(Ln)),
    ("hypot", Callee::BuiltIn(Hypot)),
    ("if", Callee::BuiltIn(If)),
    ("table", Callee::Table { eased: false }),
    ("ease", Callee::Table { eased: true }),
];

impl Callee {
    pub fn built_in(name: &str) -> Option<Self> {
        BUILT_IN.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|(_, callee)| callee)
    }

    /// How many values it takes, or the fewest if it takes more.
    pub fn arity(self) -> usize {
        match self {
            Self::BuiltIn(function) => function.arity(),
            Self::Table { .. } => 3,
            Self::Defined { arity, .. } => arity,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Push(Leaf),
    /// With this many arguments.
    Call(Callee, usize),
    /// These come before the two branches of an `if`.
    Then,
    Else,
}

#[derive(Clone, Debug)]
pub struct Postfix(pub(super) Vec<Operation>);

impl Postfix {
    /// A function of one argument, called on the variable 0.
    pub fn of_variable(callee: Callee) -> Self {
        Self(vec![Operation::Push(Leaf::Variable(0)), Operation::Call(callee, 1)])
    }

    /// Each use of a variable.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0
            .iter()
            .filter_map(|step| if let Operation::Push(Leaf::Variable(index)) = *step { Some(index) } else { None })
    }

    /// Each call to one of the model's functions.
    pub fn calls(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|step| match *step {
            Operation::Call(Callee::Defined { index, .. }, _) => Some(index),
            _ => None,
        })
    }

    /// About how many terms it gives, without those of the functions that it calls.
    pub fn size(&self) -> usize {
        let size =
            |step: &Operation| if let Operation::Call(Callee::Table { .. }, given) = step { 8 * given } else { 1 };
        self.0.iter().map(size).sum()
    }

    /// Puts numbers in place of its variables.
    pub fn fill_in(&mut self, values: &[f64]) {
        for step in &mut self.0 {
            if let Operation::Push(Leaf::Variable(index)) = *step {
                *step = Operation::Push(Leaf::Number(values[index]));
            }
        }
    }
}
