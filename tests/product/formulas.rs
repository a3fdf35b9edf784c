//! A model's own functions, the shapes that they draw, continued lines, and formulas on the command line.

use crate::{armini, assert_fault, assert_near, model, outcome};
use armini::Loader;
use std::fmt::Write;

fn size(text: &str) -> [f64; 3] {
    let mechanism = model(text);
    mechanism.bounds(&mechanism.start()).extent().into()
}

#[test]
fn functions_use_params_and_one_another_in_any_order() {
    let text = "[PARAMS]\nwide = F(2, 10)\nf(a, k) = g(a) * k + first(a, k * 2)\ng(k) = k + a\na = 3\nfirst(p, q) = p\n\
                one() = 1\n[OBJECT o]\nBox = wide, g(g(0)), one()";
    assert_eq!(size(text), [52.0, 6.0, 1.0]);
}

#[test]
fn a_models_own_names_win() {
    let text = "[PARAMS]\nround(x) = 7\nif(a) = a + 1\ntable = 2\nlift(a) = table(a, 0,0, 10,table) + round(a) + if(1)\n\
                [OBJECT mod]\nAxis = Z\nStart = 5\n[OBJECT lift]\nAxis = Z\n[LINKS]\nlift = lift(mod) + mod(mod, 3)";
    let mechanism = model(text);
    assert_eq!(mechanism.value(&mechanism.start(), "lift").unwrap(), 1.0 + 7.0 + 2.0 + 2.0);
}

#[test]
fn a_straight_line_through_a_function_can_be_driven_from_either_end() {
    let text = "[PARAMS]\non = 1\nflip(x) = if(on, -2 * x, x^2)\n[OBJECT a]\nAxis = Z\n[OBJECT b]\nAxis = Z\n\
                [LINKS]\nb = flip(a)\na = flip(b) / 4";
    let mechanism = model(text);
    let mut state = mechanism.start();
    mechanism.set(&mut state, "b", 10.0).unwrap();
    assert_eq!(mechanism.value(&state, "a").unwrap(), -5.0);
}

#[test]
fn a_narrow_peak_in_a_table_stops_its_leader_at_the_followers_limit() {
    for (function, rise) in [("table", 0.25), ("ease", 0.5 - 10_f64.to_radians().sin())] {
        let text = "[OBJECT a]\nAxis = Z\n[OBJECT b]\nAxis = Z\nLimits = 0, 1\n[LINKS]\nb = ";
        let mechanism = model(&format!("{text}{function}(mod(a, 360), 200,0, 200.01,4, 200.02,0)"));
        let mut state = mechanism.start();
        assert!(mechanism.set(&mut state, "a", 720.0).is_err());
        assert_near(mechanism.value(&state, "a").unwrap(), 200.0 + 0.01 * rise, 1e-8);
    }
}

#[test]
fn each_fault_of_a_function_is_told_once() {
    let faults = [
        ("f(a) = g(a)\ng(a) = h(a)\nh(a) = f(a)", 2, "`f` calls itself, through `g` and `h`"),
        ("p = f(1)\nf(a) = p", 3, "`f` calls itself, through `p`"),
        ("f(a, A) = a", 2, "twice"),
        ("f(a) = a\nF(b) = b", 3, "twice"),
        ("f(1) = 2", 2, "cannot name an argument"),
        ("f(a = 2", 2, "`)`"),
        ("f(a) = b", 2, "no param `b`"),
        ("f(a) = sine(a)", 2, "`sin`"),
        ("f(a) = a * c\nc = red", 2, "colour"),
        ("f(a, b) = a", 4, "takes 2 values, found 1"),
        ("f(a) = a\np = f", 3, "is a function"),
        ("f(a) = table(0, a,0, 0,1)", 4, "left to right"),
        ("f(a) = ln(a - 1)", 4, "finite"),
    ];
    for (params, line, words) in faults {
        assert_fault(&format!("[PARAMS]\n{params}\n[OBJECT o]\nSphere = f(1)"), line, words);
    }
}

#[test]
fn calls_cost_only_what_they_write_out() {
    let tower = |levels: usize, body: &str| {
        let mut text = "[PARAMS]\nf0(x) = x + 1\n".to_owned();
        (1..=levels).for_each(|level| {
            writeln!(text, "f{level}(x) = {}", body.replace('F', &format!("f{}", level - 1))).unwrap()
        });
        text + &format!("[OBJECT o]\nBox = f{levels}(0), 1, 1\n")
    };
    assert_eq!(size(&tower(10, "F(F(x))"))[0], 1024.0);
    assert_eq!(size(&tower(20_000, "F(x + x - x) + 1"))[0], 20_001.0);
    assert_fault(&tower(2000, "F(F(x))"), 2004, "1 million terms");
    // Each of these calls writes out 786,429 terms.
    assert_fault(&(tower(17, "F(F(x))") + &"Sphere = f17(0)\n".repeat(40)), 46, "20 million terms");
}

#[test]
fn a_curve_keeps_the_corners_that_lie_between_its_steps() {
    let text = "[PARAMS]\nx(a) = table(a, 0,0, 33.3,7, 201.7,0)\ny(a) = table(a, 33.3,0, 201.7,5, 360,0)\n[OBJECT o]\nCurve = 1, x, y";
    let [x, y, _] = size(text);
    assert_near(x, 7.0, 2e-3);
    assert_near(y, 5.0, 2e-3);
    assert_eq!(size("[OBJECT o]\nCurve = 1, cos, sin"), [2.0, 2.0, 1.0]);
}

#[test]
fn a_shape_that_cannot_be_drawn_says_why() {
    let faults = [
        ("cos(a)", "Curve = 1, r", "negative radius at 92°"),
        ("1 / (a - 10)^2", "Curve = 1, r", "no finite value at 10°"),
        ("sin(2 * a)", "Curve = 1, r, sin", "crosses itself"),
        ("(1 + 2 * cos(a)) * cos(a)\ns(a) = (1 + 2 * cos(a)) * sin(a)", "Curve = 1, r, s", "crosses itself"),
        ("cos(2 * a)\ns(a) = sin(2 * a)", "Curve = 1, r, s", "crosses itself"),
        ("0", "Curve = 1, r", "no area"),
        ("2 + sin(9000 * a)", "Curve = 1, r", "20,000 corners"),
        ("1", "Curve = 1, r(a)", "name of a function"),
        ("1", "Curve = 1, hypot", "must take 1 value"),
        ("1", "Bar = 1, 1, 0,0", "2 or more pairs"),
        ("1", "Bar = 1e-9, 1, 0,0, 1,0", "too thin"),
        ("1", "Belt = 1, 1, 0,0,1, 5,0", "x,y,radius"),
        ("1", "Belt = 1, 1, 0,0,-1", "radius"),
        ("1", "Rack = 1, 1e9, 1", "20 million triangles"),
        ("1", &format!("Bar = 1, 1{}", ", 0,0".repeat(1001)), "1,000 points"),
    ];
    for (function, shape, words) in faults {
        assert_fault(&format!("[OBJECT o]\n{shape}\n[PARAMS]\nr(a) = {function}"), 2, words);
    }
}

#[test]
fn a_value_runs_on_over_comments_and_blank_lines() {
    let text = "[OBJECT o]\nDesc = long,\n   label\nBox = 1,  ; a, b | c\n\n ; 9,\n if(1 <= 2, 2,  # é\n 0), 3,\n | scale 2,\n 1, 1 ; x\n\
                | along 10, 0, 0, 2\nColor = red,\nAt = 0,0,0,\n[POINTS]\n0 = 0, ; x\n 5, 0\n1 = 1,0,0,\n2 = 0,0,0\n[PLANES]\n0 = 0, ; first\n 1, 2";
    assert_eq!(size(text), [12.0, 6.0, 3.0]);
    assert!(model(text).frame(&model(text).start(), "long, label").is_ok());
    let leg = concat!(env!("CARGO_MANIFEST_DIR"), "/models/parts/clock-wheel.ini");
    let wheel = format!("[MODEL]\nUnit = cm\n[OBJECT o]\nInclude = \"{leg}\"\n | teeth = 18\n | module = 1");
    assert_near(size(&wheel)[0], 20.0, 0.01);
}

#[test]
fn a_formula_runs_on_however_it_is_broken() {
    for lines in ["max(1, 2)\n | + 3", "\n | 2 + ; two\n | 3", "2 +\n 3", "max(\n 1,\n 5\n)"] {
        assert_eq!(size(&format!("[PARAMS]\nn = {lines}\n[OBJECT o]\nBox = n, 1, 1 |\n scale 2")), [10.0, 2.0, 2.0]);
    }
}

#[test]
fn a_fault_in_a_continued_value_has_its_own_line() {
    assert_fault("[OBJECT o]\nDesc = arm,\nAxis Z", 3, "no `=`");
    assert_fault("[OBJECT o]\nBox = 1, ; wide\n  two,\n  3", 3, "`two`");
    assert_fault("[OBJECT o]\nBox = 1, 2, 3\n  | mvoe 1, 0, 0", 3, "`move`");
    assert_fault("[OBJECT o]\nBox = 1, 2, 3\n  4, 5", 3, "end that with a comma");
    assert_fault("[OBJECT o]\n| move 1, 0, 0", 2, "no value");
    assert_fault("[OBJECT o]\nBox 1, 2, 3\n| move 1, 0, 0", 2, "no `=`");
}

#[test]
fn a_param_given_from_outside_reaches_the_functions_that_use_it() {
    let text = "[PARAMS]\nn = 3\nf(a) = a * n\n[OBJECT o]\nBox = 1,1,1 | along 2,0,0, f(2)";
    let options = armini::LoadOptions { params: vec![("n".into(), "min(4, 8/4)".into())], ..Default::default() };
    let mechanism = Loader::new(options).load_text("a.ini", text).into_result().unwrap();
    assert_eq!(mechanism.triangle_count(), 4 * 12);
}

#[test]
fn radians_are_only_for_angles() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ini"), "[OBJECT a]\nAxis = Z\n[OBJECT s]\nType = slide\nAxis = X").unwrap();
    let pose = |arguments: &[&str]| outcome(armini(folder.path()).args(["pose", "a.ini"]).args(arguments));
    assert_eq!(pose(&["--sweep", "a=-pi/2 rad:max(1, 90):1", "--set", "s=1/4"]).1, "a,s\n-90.0,0.25\n90.0,0.25\n");
    for wrong in [["--set", "s=1rad"], ["--sweep", "s=0:1rad:2"], ["--time", "1rad"], ["--reach", "s=1rad,0,0"]] {
        let (status, _, said) = pose(&wrong);
        assert!(status != 0 && said.contains("only for angles"), "{said}");
    }
}
