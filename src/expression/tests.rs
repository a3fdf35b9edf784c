use super::*;
use crate::diagnostic::{Checked, Source, Span};

/// The variables `x` and `a-b`.
struct TwoVariables;

impl Namespace for TwoVariables {
    fn value(&self, name: &str, written: Span) -> Checked<Option<Leaf>> {
        match name {
            "x" => Ok(Some(Leaf::Variable(0))),
            "a-b" => Ok(Some(Leaf::Variable(1))),
            "pi" => Ok(None),
            _ => Err(written.error("unknown")),
        }
    }

    fn function(&self, name: &str, written: Span) -> Checked<Callee> {
        Callee::built_in(name).ok_or_else(|| written.error("unknown"))
    }
}

fn formula(text: &str) -> Checked<Formula> {
    let source = Source::new("test", text.to_owned(), None);
    expand(&parse(source.span(), &TwoVariables)?, |_| unreachable!("there are no functions"))
}

/// Formulas that use each function that selects, jumps or has corners.
const PIECEWISE: [&str; 16] = [
    "mod(7*x, 2)",
    "mod(5, x)",
    "mod(x, -0.3)",
    "round(3*x)*x",
    "sign(x)*x",
    "clamp(x, -1, 1)",
    "clamp(0.1, x, 2*x)",
    "clamp(9, -5, x)",
    "exp(x) + ln(x)",
    "hypot(x, 2*x - 1)",
    "(x < 1) * x + (x >= 2*x)",
    "if(x > 0, sqrt(x), ln(-x))",
    "if(x <= 0, sqrt(-x), x^2)",
    "table(x, -2,1, 0,5, 0,3, 1,-1)",
    "ease(x, -1,0, 1,8, 2,8, 3,0)",
    "table(0.3, 0,x, x + 4,2)",
];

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
        ("mod(-110, 360) + mod(110, -360) + mod(7, 7)", 0.0),
        ("round(2.5) - round(-2.5) + round(0.49)", 6.0),
        ("sign(-3) + 10 * sign(0) + 100 * sign(0.1)", 99.0),
        ("clamp(5, 1, 2) + clamp(-5, 1, 2) + clamp(1.5, 1, 2)", 4.5),
        ("ln(exp(2)) + hypot(3, 4)", 7.0),
        ("1 + 1 < 3 - 1", 0.0),
        ("(x <= 2) + 2 * (x > 2) + 4 * (x >= 2) + 8 * (x < 2)", 5.0),
        ("if(x > 3, sqrt(-x), 7) + if(x, 1, 1/0) + if(0, ln(0), 2)", 10.0),
        ("table(x, 0,0, 8,4) + table(x, 3,10, 4,20) + table(x, 0,1, 1,100) + table(x, 5,1000)", 1111.0),
        ("table(x, 0,0, 2,1, 2,5, 3,9) + table(1, 0,0, x,x * 4)", 9.0),
        ("ease(x, 0,0, 8,32)", 5.0),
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
        ("0 < x < 1", "one comparison"),
        ("x == 1", "`<=`"),
        ("if(1, 2)", "3 values"),
        ("clamp(x, 2, 1)", "above"),
        ("table(x, 0,1, 2)", "pairs"),
        ("table(x, 0,1, 2,3, 1,4)", "1 comes after 2"),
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
    for nonlinear in ["x * x", "1 / x", "sin(x)", "x + \"a-b\"", "3", "if(x, x, 1)", "clamp(1, 0, x)", "x < 1"] {
        assert_eq!(formula(nonlinear).unwrap().affine(), None, "{nonlinear}");
    }
}

#[test]
fn slopes_match_finite_differences() {
    let texts = ["sin(x)*cos(x)/tan(x)", "asin(x)+acos(x/2)+atan(x)", "atan2(x,2)-atan2(1,x)", "x^3+2^x+sqrt(x)"];
    for text in texts.into_iter().chain(["abs(-x)+min(x,1)+max(2*x,0)+floor(x)"]).chain(PIECEWISE) {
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
        for formula in texts.into_iter().chain(PIECEWISE).map(|text| formula(text).unwrap()) {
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

#[test]
fn a_value_that_is_not_a_number_is_never_hidden() {
    for text in
        ["min(1, N)", "sign(N)", "N < 1", "clamp(1, 0, N)", "if(N, 1, 1)", "table(N, 0,1, 1,1)", "table(1, x,0, 0,0)"]
    {
        assert!(formula(&text.replace('N', "sqrt(-x)")).unwrap().evaluate(&[1.0]).is_nan(), "{text}");
    }
}

#[test]
fn a_substituted_formula_takes_the_same_branches() {
    for text in PIECEWISE {
        let old = formula(text).unwrap();
        let new = old.substitute(|_| Affine { variable: 1, scale: 2.0, offset: -1.0 });
        for y in [-0.75, 0.25, 0.75, 1.25, 3.0] {
            let [old, new] = [old.evaluate(&[2.0 * y - 1.0]), new.evaluate(&[0.0, y])];
            assert!(old == new || (old.is_nan() && new.is_nan()), "{text} at {y}");
        }
    }
}

#[test]
fn a_long_table_finds_its_segment_and_stays_within_its_points() {
    let points: Vec<_> = (0..1000).map(|x| format!("{x},{}", x * x)).collect();
    let squares = formula(&format!("table(x, {})", points.join(", "))).unwrap();
    assert_eq!((squares.evaluate(&[700.5]), squares.gradient(&[700.5])), (490_700.5, vec![(0, 1401.0)]));
    assert_eq!(squares.enclose(&[Enclosure::moving(-5.0, 2000.0)]).bounds(), [0.0, 998_001.0]);
}
