//! Formulas. They are kept in postfix order, so that a long one needs no recursion to work out or to drop.

mod enclosure;
mod function;
mod parse;
mod token;

pub use enclosure::Enclosure;
pub use function::Function;
pub use parse::parse;
pub use token::{is_plain_name, quote, quoted_length, unquote};

/// Arithmetic on numbers and numbered variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(Vec<Term>);

/// One step of a formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Number(f64),
    Variable(usize),
    Apply(Function),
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
    /// Works it out in any kind of number: `leaf` makes one from a term, and `apply` combines one or two.
    pub fn fold<T: Clone>(&self, mut leaf: impl FnMut(Term) -> T, mut apply: impl FnMut(Function, T, T) -> T) -> T {
        const WELL_FORMED: &str = "the parser gives each function its arguments";
        let mut stack: Vec<T> = Vec::with_capacity(8);
        for &term in &self.0 {
            let result = match term {
                Term::Apply(function) => {
                    let last = stack.pop().expect(WELL_FORMED);
                    let first = if function.arity() == 2 { stack.pop().expect(WELL_FORMED) } else { last.clone() };
                    apply(function, first, last)
                }
                _ => leaf(term),
            };
            stack.push(result);
        }
        stack.pop().expect(WELL_FORMED)
    }

    pub fn evaluate(&self, values: &[f64]) -> f64 {
        self.fold(|term| term.value(values), Function::value)
    }

    /// Bounds on its value, while its variables keep within theirs.
    pub fn enclose(&self, variables: &[Enclosure]) -> Enclosure {
        let leaf = |term| match term {
            Term::Variable(variable) => variables[variable],
            _ => Enclosure::moving(term.value(&[]), term.value(&[])),
        };
        self.fold(leaf, Enclosure::apply)
    }

    /// How fast it changes with each use of a variable, by reverse-mode differentiation: one pass for all of them.
    pub fn gradient(&self, values: &[f64]) -> Vec<(usize, f64)> {
        // For each term, the term that takes it as an argument, and that one's slope along it.
        let mut uses = vec![(self.0.len(), 1.0); self.0.len()];
        let place = std::cell::Cell::new(0);
        let next = || place.replace(place.get() + 1);
        self.fold(
            |term| (next(), term.value(values)),
            |function, (first, a), (last, b)| {
                let (place, [by_a, by_b]) = (next(), function.slopes(a, b));
                uses[last] = (place, by_b);
                uses[first] = (place, by_a);
                (place, function.value(a, b))
            },
        );
        let mut slopes = vec![1.0; self.0.len() + 1];
        for (place, &(user, slope)) in uses.iter().enumerate().rev() {
            slopes[place] = slopes[user] * slope;
        }
        let variable =
            |(term, slope)| if let &Term::Variable(variable) = term { Some((variable, slope)) } else { None };
        self.0.iter().zip(slopes).filter_map(variable).collect()
    }

    pub fn term_count(&self) -> usize {
        self.0.len()
    }

    /// Its variables, each once.
    pub fn variables(&self) -> Vec<usize> {
        let variable = |term: &Term| if let Term::Variable(variable) = *term { Some(variable) } else { None };
        let mut variables: Vec<_> = self.0.iter().filter_map(variable).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// The same formula as an affine function of one variable, if it is one.
    pub fn affine(&self) -> Option<Affine> {
        let [variable] = self.variables()[..] else { return None };
        let leaf = |term| Some(if let Term::Number(number) = term { (0.0, number) } else { (1.0, 0.0) });
        let apply = |function, a: Option<(f64, f64)>, b: Option<(f64, f64)>| {
            let ((a_scale, a), (b_scale, b)) = (a?, b?);
            let scale = match function {
                _ if a_scale == 0.0 && b_scale == 0.0 => 0.0,
                Function::Negate => -a_scale,
                Function::Add => a_scale + b_scale,
                Function::Subtract => a_scale - b_scale,
                Function::Multiply if a_scale == 0.0 || b_scale == 0.0 => a_scale * b + b_scale * a,
                Function::Divide if b_scale == 0.0 => a_scale / b,
                _ => return None,
            };
            Some((scale, function.value(a, b)))
        };
        let (scale, offset) = self.fold(leaf, apply)?;
        (scale.is_finite() && offset.is_finite()).then_some(Affine { variable, scale, offset })
    }

    /// `self × scale + offset`.
    pub fn scaled(mut self, scale: f64, offset: f64) -> Self {
        if scale != 1.0 {
            self.0.extend([Term::Number(scale), Term::Apply(Function::Multiply)]);
        }
        if offset != 0.0 {
            self.0.extend([Term::Number(offset), Term::Apply(Function::Add)]);
        }
        self
    }

    /// The formula with a line in place of each variable.
    pub fn substitute(&self, line_for: impl Fn(usize) -> Affine) -> Self {
        let mut terms = Vec::with_capacity(self.0.len());
        for &term in &self.0 {
            match term {
                Term::Variable(variable) => terms.extend(Self::from(line_for(variable)).0),
                _ => terms.push(term),
            }
        }
        Self(terms)
    }
}

impl Term {
    fn value(self, values: &[f64]) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Variable(variable) => values[variable],
            Self::Apply(_) => f64::NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Checked, Source};

    fn formula(text: &str) -> Checked<Formula> {
        let source = Source::new("test", text.to_owned(), None);
        parse(source.span(), |name, span| match name {
            "x" => Ok(Some(Term::Variable(0))),
            "a-b" => Ok(Some(Term::Variable(1))),
            "pi" => Ok(None),
            _ => Err(span.error("unknown")),
        })
    }

    #[test]
    fn follows_the_rules_of_arithmetic() {
        let cases = [
            ("1/2", 0.5),
            ("-2^2", -4.0),
            ("2^3^2", 512.0),
            ("2^-1", 0.5),
            ("1 - 2 - 3", -4.0),
            ("2 * (3 + 4) - -1", 15.0),
            ("1e-1 + .5 + 1.E1", 10.6),
            ("−3", -3.0),
            ("SIN(30) + cos(60) + tan(45)", 2.0),
            ("atan2(1, -1) + asin(1) + acos(0) + atan(1)", 360.0),
            ("min(3, 1, 2) + max(1, 5) + abs(-1) + floor(-0.5) + sqrt(9)", 9.0),
            ("pi", std::f64::consts::PI),
            ("x * \"a-b\"", 6.0),
        ];
        for (text, expected) in cases {
            let value = formula(text).unwrap().evaluate(&[2.0, 3.0]);
            assert!((value - expected).abs() < 1e-12, "{text} gave {value}");
        }
    }

    #[test]
    fn names_each_fault() {
        let deep = "(".repeat(65) + "1" + &")".repeat(65);
        let cases = [
            ("1 2", "commas"),
            ("(1", "not closed"),
            ("1 +", "missing"),
            ("sine(1)", "`sin`"),
            ("atan2(1)", "2 values"),
            ("90deg", "unit"),
            ("1e999", "finite"),
            (&deep, "64"),
        ];
        for (text, expected) in cases {
            let message = formula(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text} gave {message}");
        }
    }

    #[test]
    fn a_long_sum_is_not_deep() {
        assert_eq!(formula(&vec!["1"; 200_000].join("+")).unwrap().evaluate(&[]), 200_000.0);
    }

    #[test]
    fn finds_straight_lines() {
        let line = formula("5 - (x + 2) * sqrt(9) / 2").unwrap().affine();
        assert_eq!(line, Some(Affine { variable: 0, scale: -1.5, offset: 2.0 }));
        for nonlinear in ["x * x", "1 / x", "sin(x)", "x + \"a-b\"", "3"] {
            assert_eq!(formula(nonlinear).unwrap().affine(), None, "{nonlinear}");
        }
    }

    #[test]
    fn slopes_match_finite_differences() {
        let texts = ["sin(x)*cos(x)/tan(x)", "asin(x)+acos(x/2)+atan(x)", "atan2(x,2)-atan2(1,x)", "x^3+2^x+sqrt(x)"];
        for text in texts.into_iter().chain(["abs(-x)+min(x,1)+max(2*x,0)+floor(x)"]) {
            let formula = formula(text).unwrap();
            let expected = (formula.evaluate(&[0.4 + 1e-6]) - formula.evaluate(&[0.4 - 1e-6])) / 2e-6;
            let slope: f64 = formula.gradient(&[0.4]).iter().map(|(_, slope)| slope).sum();
            assert!((slope - expected).abs() < 1e-5, "{text}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn an_enclosure_holds_every_value_on_the_way(from in -3.0..3.0_f64, to in -3.0..3.0_f64, other in -2.0..2.0_f64) {
            let texts = [
                "sin(200*x)", "cos(99*x)*x", "tan(40*x)", "asin(x/3)-acos(x/2)", "atan(x)/x", "atan2(x,\"a-b\")", "atan2(\"a-b\",x)",
                "sqrt(x)", "abs(x)-x", "x-floor(x)", "min(x,\"a-b\")", "max(2*x,1)-x", "x^2", "x^3", "x^-2", "2^x", "x^\"a-b\"", "-x/3",
            ];
            for formula in texts.map(|text| formula(text).unwrap()) {
                let [low, high] = formula.enclose(&[Enclosure::moving(from, to), Enclosure::moving(other, 1.0)]).bounds();
                for t in (0..=50).map(|step| f64::from(step) / 50.0) {
                    let value = formula.evaluate(&[from + (to - from) * t, other + (1.0 - other) * t]);
                    let slack = 1e-9 * value.abs().max(1.0);
                    proptest::prop_assert!(low.is_nan() || (low - slack..=high + slack).contains(&value), "{formula:?}");
                }
            }
        }
    }

    #[test]
    fn an_enclosure_is_tight_where_terms_cancel() {
        let bounds = |text| formula(text).unwrap().enclose(&[Enclosure::moving(1.0, 5.0)]).bounds();
        assert_eq!(
            [bounds("abs(x) - x"), bounds("max(0, 2 * x) - x"), bounds("sin(30 * x)")],
            [[0.0; 2], [1.0, 5.0], [0.5, 1.0]]
        );
    }
}
