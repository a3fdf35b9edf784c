//! Each mistake gets one error, on its line, that names its cause.

use crate::seeded;
use armini::{Loader, Picture, PictureOptions, Posing, Severity, samples};
use proptest::prelude::*;
use std::path::Path;

const TRIANGLE: &str = "[POINTS]\n0=0,0,0\n1=0,1,0\n2=1,0,0\n";
const HINGES: &str = "[OBJECT a]\nAxis=Z\n[OBJECT b]\nAxis=Z\n";

/// The line of each error, and all that is said.
fn errors(text: &str) -> (Vec<usize>, String) {
    let report = Loader::default().load_text("model.ini", text).report;
    let errors = report.diagnostics().into_iter().filter(|fault| fault.severity() == Severity::Error);
    (errors.map(|fault| fault.place().map_or(0, |place| place.line())).collect(), report.to_string())
}

#[test]
fn one_mistake_is_one_error() {
    let cases = [
        ("", "[OBJECT a]\nBox = 1, 2", 2, "Box takes 3 sizes, found 2"),
        ("", "[OBJECT a]\nBox = 1 2 3", 2, "not by spaces"),
        ("", "[OBJECT a]\nBox = 1,5, 2,5, 3", 2, "decimal"),
        ("", "[OBJECT a]\nBox = 1, 0, 1", 2, "more than 0"),
        ("", "[OBJECT a]\nBox = 1, 1/0, 1", 2, "finite"),
        ("", "[OBJECT a]\nBox = 1, 2cm, 1", 2, "no unit"),
        ("", "[OBJECT a]\nBox = 1,1,1 | mvoe 1,0,0", 2, "`move`"),
        ("", "[OBJECT a]\nBox = 1,1,1 | around Z, 2.5", 2, "whole number"),
        ("", "[OBJECT a]\nCilinder = 1, 2", 2, "`Cylinder`"),
        ("", "[OBJECT a]\nPrism = 1, 0,0, 1,1, 1,0, 0,1", 2, "crosses itself"),
        ("", "[OBJECT a]\nColor = stealblue", 2, "`steelblue`"),
        ("", "[OBJECT a]\nColor = bad", 2, "not a colour"),
        ("", "[OBJECT a]\nColor = 0.5, 0.2, 1", 2, "0 to 255"),
        ("", "[OBJECT a]\nAxis = 0,0,0\nSpeed = 3", 2, "zero"),
        ("", "[OBJECT a]\nType = slide", 2, "needs an `Axis`"),
        ("", "[OBJECT a]\nAt = 1,1,1\nOffset = 1,1,1", 3, "first given here"),
        ("", "[OBJECT a]\nAxis = Z\naxis = Y", 3, "twice"),
        ("", "[OBJECT a]\nAxis = Z\nLimits = 5, 1", 3, "write 1, 5"),
        ("", "[OBJECT a]\nAxis = Z\nLimits = 1, 5\nStart = 9", 4, "1 to 5"),
        ("", "[OBJECT a]\nDesc = caf\u{fffd}", 2, "UTF-8"),
        ("", "[OBJECT a\nAxis = Z\n[OBJECT b]\nParent = a", 1, "closing `]`"),
        ("", "[OBJCET a]\nAxis = Z\n[OBJECT b]\nParent = a", 1, "`OBJECT`"),
        ("", "[OBJECT a]\nAxis Z\n[OBJECT b]\nAxis = Z\n[LINKS]\nb = a\n[POSE p]\na = 1", 2, "Axis = Z"),
        ("", "[OBJECT a]\nInclude = absent.ini\n[OBJECT b]\nParent = a.foot", 2, "absent.ini"),
        ("", "[PARAMS]\nx = y\ny = x\nz = x\n[OBJECT a]\nSphere = z", 2, "ring"),
        ("", "[PARAMS]\nx = 1 +\n[OBJECT a]\nSphere = x\nAt = x, x, x", 2, "missing"),
        ("", "[PARAMS]\niron = #566173\n[OBJECT a]\nSphere = iron", 4, "is a colour"),
        ("", "[PARAMS]\niron = #566173\nx = iron * 2", 3, "is a colour"),
        ("", "[PARAMS]\niron = #56617\n[OBJECT a]\nColor = iron", 2, "not a colour"),
        ("", "[PARAMS]\niron = #566173\n[OBJECT a]\nColor = irn", 4, "`iron`"),
        ("", "[VIEW]\nEye = 1,2,3\nFrom = Z", 3, "no effect"),
        ("", "OBJECT base]\nBox = 2,2,2\n[OBJECT a]\nParent = base", 1, "write [OBJECT base]"),
        (HINGES, "OBJECT c\nAxis = Z\n[LINKS]\nc = a", 5, "write [OBJECT c]"),
        ("", "[OBJECT a]\nSphere = 1 move 0,1,0", 2, "`|` before `move`"),
        ("", "[OBJECT a]\nAt = (1, 2, 3)", 2, "no brackets"),
        ("", "[PARAMS]\nlenght = 1\n[OBJECT a]\nSphere = length\nAt = length, 0, 0", 5, "`lenght`"),
        ("", "[MODEL]\nFov = 40", 2, "[VIEW]"),
        (TRIANGLE, "3 1,1,0\n[PLANES]\n0=0,1,3\n1=1,2,3\n[OBJECT0]\nPoints=0-3", 5, "no `=`"),
        (TRIANGLE, "3=1,1\n[PLANES]\n0=0,1,3,2", 5, "found 2"),
        (TRIANGLE, "3=1,1,0\n[PLANES]\n0=0,1,2,3", 7, "crosses itself"),
        (TRIANGLE, "[OBJECT0]\nPoints=2-0", 6, "0-2"),
        (TRIANGLE, "[OBJECT0]\nPoints=0-9", 6, "no point 9"),
        (HINGES, "[OBJECT A]\nAxis=X", 5, "twice"),
        (HINGES, "[PARAMS]\na = 1", 6, "name of a joint"),
        (HINGES, "[LINKS]\nb = 3", 6, "at least one joint"),
        (HINGES, "[LINKS]\nb = a\nAngle0 = b, a, 2, 0", 7, "two links"),
        (HINGES, "[LINKS]\nb = sin(a)\na = b", 6, "ring"),
        (HINGES, "[LINKS]\nb = 1 / a", 6, "finite"),
        (HINGES, "Speed = 1\n[LINKS]\nb = a", 5, "follows"),
        (HINGES, "[OBJECT x-y]\nAxis=Z\n[LINKS]\nb = x-y", 8, "\"x-y\""),
        (HINGES, "[LINKS]\nb = a\n[POSE p]\nb = 1", 8, "follows"),
        (HINGES, "[POSE lifted]\na = 1\n[MOTION m]\n0 = lfited", 8, "`lifted`"),
        (HINGES, "[LOOP l]\nPin = a, 1,0,0\nFree = a", 5, "no `To`"),
        (HINGES, "[LOOP l]\nPin = a, 1,0,0\nTo = 4,0,0\nFree = a", 5, "a gap of 3 m"),
        (HINGES, "[LOOP l]\nPin = a, 1,0,0\nTo = b, 0,1,0\nFree = a, b", 8, "`a` and `b` undetermined"),
    ];
    for (before, text, line, cause) in cases {
        let (lines, said) = errors(&format!("{before}{text}"));
        assert!(lines == [line] && said.contains(cause) && said.contains('^'), "{text}\n\n{said}");
    }
}

#[test]
fn all_mistakes_come_in_one_run_in_the_files_order() {
    let text = "[LINKS]\nb = a\nb2 = a\n[OBJECT a]\nAxis=Z\nLimits=0,1\nStart=2\nBox=1\n[OBJECT b]\nAxis=Z\nColour=red\n[POINTS]\n0=1,2\nwhat";
    assert_eq!(errors(text).0, [3, 7, 8, 11, 13, 14]);
}

#[test]
fn only_the_first_twenty_are_shown() {
    let text: String = (0..500_000).map(|id| format!("{id}=1,2\n")).collect();
    let said = errors(&format!("[POINTS]\n{text}")).1;
    assert_eq!(said.matches("error:").count(), 20);
    assert!(said.contains("model.ini:21:") && !said.contains("model.ini:22:") && said.ends_with("not shown"));
}

#[test]
fn an_error_in_an_included_file_names_both_lines_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("leg.ini"), "[PARAMS]\nn=1\n[OBJECT a]\nBox=1").unwrap();
    let text = "[OBJECT l]\nInclude=leg.ini\n[OBJECT r]\nInclude=leg.ini | n=2";
    let said = Loader::default().load_text(folder.path().join("body.ini"), text).report.to_string();
    assert!(said.matches("error:").count() == 1 && said.contains("leg.ini:4") && said.contains("body.ini:2"), "{said}");
}

/// Text gives either a model that can be posed and drawn, or an error.
fn assert_model_or_error(name: &str, text: &str, draws: bool) {
    // As in the window, one loader takes edit after edit, and so does not make the same cuts again.
    thread_local!(static LOADER: std::cell::Cell<Loader> = Default::default());
    let mut loader = LOADER.take();
    let loaded = loader.load_text(Path::new(env!("CARGO_MANIFEST_DIR")).join("models").join(name), text);
    LOADER.set(loader);
    assert!(loaded.mechanism.is_some() != loaded.report.to_string().starts_with("error:"), "{text}");
    if let Some(mechanism) = loaded.mechanism.filter(|_| draws) {
        let state =
            mechanism.pose(&Posing { time: Some(0.7), ..Posing::default() }).unwrap_or_else(|_| mechanism.start());
        if let Ok(mut picture) =
            Picture::new(&mechanism, &state, &PictureOptions { size: [24, 16], ..PictureOptions::default() })
        {
            assert_eq!(picture.draw(&state).pixels().len(), 24 * 16);
        }
    }
}

fn sample(name: &str) -> &'static str {
    samples::text(name).unwrap()
}

#[test]
fn every_prefix_of_a_sample_gives_a_model_or_an_error() {
    use rayon::prelude::*;
    for (name, text) in samples::names().map(|name| (name, sample(name))) {
        // A cut within a comment is the same as one at its start.
        let is_in_code =
            |&end: &usize| text.is_char_boundary(end) && !text[..end].rsplit('\n').next().unwrap().contains(';');
        (0..text.len())
            .into_par_iter()
            .filter(is_in_code)
            .for_each(|end| assert_model_or_error(name, &text[..end], false));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_edit_of_a_sample_gives_a_model_or_an_error(
        name in prop::sample::select(samples::names().collect::<Vec<_>>()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, r#"[-0-9,.=|;#()\[\]"*/^a-zé \n]{0,3}|1e30|1e-30|0"#), 1..4),
    ) {
        let code = sample(name).lines().filter_map(|line| line.split(';').next()).collect::<Vec<_>>().join("\n");
        let mut characters: Vec<_> = code.chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(characters.len());
            characters.splice(start..(start + removed).min(characters.len()), inserted.chars());
        }
        assert_model_or_error(name, &String::from_iter(characters), true);
    }
}
