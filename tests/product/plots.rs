//! Sweeps of measures, as CSV and as plots.

use crate::convert::{folder_with, run};
use crate::{armini, outcome};
use std::fs;

const WHEEL: &str = "[MODEL]\nName=<A & B>\nUnit=cm\n[PARAMS]\nr=5\n[OBJECT wheel]\nAxis=Z\nSpeed=90\n[OBJECT pin]\nParent=wheel\nAt=r,0,0\nMass=2\n\
                     [MEASURES]\nacross=x(pin)\nup=y(pin)\ntorque=holding(wheel)\nsteep=up/across";

#[test]
fn columns_are_chosen_and_one_with_no_value_is_left_empty_with_a_warning() {
    let folder = folder_with(&[("w.ini", WHEEL)]);
    let (table, said) =
        run(folder.path(), &["pose", "w.ini", "--sweep", "wheel=0:90:1", "--columns", "UP,wheel,steep"]);
    assert_eq!(table, "up,wheel,steep\n0.0,0.0,0.0\n5.0,90.0,\n");
    assert!(said.contains("`steep` is not finite at wheel = 90"), "{said}");
    let (status, _, said) =
        outcome(armini(folder.path()).args(["pose", "w.ini", "--sweep", "time=0:1:1", "--columns", "torqe"]));
    assert!(status == 1 && said.contains("did you mean `torque`"), "{said}");
}

#[test]
fn a_plot_has_a_panel_for_each_unit_and_its_peaks_marked() {
    let folder = folder_with(&[("w.ini", WHEEL)]);
    run(folder.path(), &["plot", "w.ini", "-o", "w.svg", "--columns", "across,up,torque"]);
    let svg = fs::read_to_string(folder.path().join("w.svg")).unwrap();
    let texts: Vec<_> = svg.split("</text>").filter_map(|element| element.rsplit('>').next()).collect();
    for wanted in [
        "&lt;A &amp; B&gt;",
        "time (s)",
        "across, up (cm)",
        "across",
        "up",
        "torque (N·m)",
        "5 at 1 s",
        "-5 at 3 s",
        "-0.981 at 2 s",
    ] {
        assert!(texts.contains(&wanted), "{wanted} is not in {texts:?}");
    }
    assert_eq!([svg.matches("rotate(-90").count(), svg.matches("<polyline").count()], [2, 3]);
}

#[test]
fn a_curve_passes_through_its_pixels() {
    let series = |values: [f64; 2]| armini::Series { values: values.map(Some).into(), ..Default::default() };
    let image = armini::Plot::new("", &series([0.0, 1.0]), &[series([0.0, 1.0])], Some([800, 600])).unwrap().draw();
    let is_blue =
        |&(x, y): &(usize, usize)| matches!(image.pixels()[y * 800 + x].to_be_bytes(), [_, 0..100, _, 160..=255]);
    let rows = [250, 400, 550].map(|x| (0..600).map(|y| (x, y)).find(is_blue).unwrap().1);
    assert!(rows[0] > rows[1] + 30 && (rows[0] + rows[2]).abs_diff(2 * rows[1]) <= 2, "{rows:?}");
}

#[test]
fn a_plot_needs_something_to_draw_and_something_to_draw_it_over() {
    let folder = folder_with(&[]);
    let refusal =
        |more: &[&str]| outcome(armini(folder.path()).args(["plot", "robot-arm", "-o", "a.png"]).args(more)).2;
    assert!(refusal(&[]).contains("nothing to plot"));
    assert!(refusal(&["--measure", "h=y(wrist)"]).contains("give `--sweep base="));
    assert_eq!(refusal(&["--measure", "h=y(wrist)", "--sweep", "elbow=-40:0:9"]), "");
    assert!(fs::read(folder.path().join("a.png")).unwrap().starts_with(b"\x89PNG"));
}
