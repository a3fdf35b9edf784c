//! `[MODEL]`, `[VIEW]`, and the `Num` of the sections that count their entries.

use super::document::Document;
use super::keys::Kind;
use super::params::Params;
use super::{text, values};
use crate::appearance::Keyword;
use crate::diagnostic::{Report, Span, count};
use crate::geometry::Point;
use crate::model::{Draft, View};

/// Which way a plane's points run, as seen from outside.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Winding {
    #[default]
    Clockwise,
    CounterClockwise,
}

impl Keyword for Winding {
    const WORDS: &[(&str, Self)] = &[("cw", Self::Clockwise), ("ccw", Self::CounterClockwise)];
}

/// Returns the winding, which only the reader needs.
pub fn read(document: &Document, params: &Params, draft: &mut Draft, report: &mut Report) -> Winding {
    let mut winding = Winding::default();
    if let Some(mut fields) = document.single(Kind::Model).map(|section| section.fields(report)) {
        if let Some(name) = fields.get("Name").map(text::free).filter(|name| !name.is_empty()) {
            draft.name = name;
        }
        draft.up = fields.read("Up", report, |value| values::keyword(value, "up axis")).unwrap_or_default();
        draft.unit = fields.read("Unit", report, |value| values::keyword(value, "unit")).unwrap_or_default();
        winding = fields.read("Winding", report, |value| values::keyword(value, "winding")).unwrap_or_default();
        [draft.density, draft.gravity] = ["Density", "Gravity"]
            .map(|key| fields.read(key, report, |value| params.number_within(value, key, 0.0..=1e15)));
    }
    if let Some(mut fields) = document.single(Kind::View).map(|section| section.fields(report)) {
        let [eye, target] =
            ["Eye", "Target"].map(|key| fields.read(key, report, |value| params.vector(value, key)).map(Point::from));
        let ground = fields.read("Ground", report, |value| params.ground(value));
        draft.view = View {
            eye,
            target,
            from: fields.read("From", report, |value| params.axis(value, &text::items(value))).map(|from| *from),
            ground: ground.flatten(),
            has_ground: ground.map(|height| height.is_some()),
            fov: fields.read("Fov", report, |value| params.number_within(value, "Fov", View::FOV)),
            projection: fields.read("Projection", report, |value| values::keyword(value, "projection")),
            style: fields.read("Style", report, |value| values::keyword(value, "style")),
            background: fields.read("Background", report, |value| params.background(value)),
            shading: fields.read("Shading", report, |value| params.number_within(value, "Shading", 0.0..=1.0)),
        };
        if let Some((from, eye)) = fields.entry("From").zip(fields.entry("Eye")) {
            let fault =
                from.key.error("`From` has no effect beside `Eye`").also(&eye.key.location(), "this fixes the camera");
            report.add(fault.hint("keep `From` to have the model framed, or `Eye` to stand at one point"));
        }
        if let Some(written) = fields.get("Eye").filter(|_| eye.is_some() && eye == target) {
            report.add(written.error("`Eye` and `Target` are the same point, so there is no direction to look in"));
        }
    }
    winding
}

/// Compares a `Num` with the entries found. Returns how many are missing.
pub fn check_num(num: Option<Span>, found: usize, noun: &str, params: &Params, report: &mut Report) -> usize {
    let Some((num, stated)) = num.and_then(|num| Some((num, report.take(params.whole(text::bare(num), "Num", 0.0))?)))
    else {
        return 0;
    };
    let fault = num.error(format!("Num is {stated}, but the file has {}", count(found, noun)));
    if stated > found as f64 {
        report.add(fault.hint("the file may be cut short; if it is whole, correct `Num` or leave it out"));
    } else if stated < found as f64 {
        report.add(fault.warning().hint(format!("all of them are loaded; write Num={found}, or leave it out")));
    }
    (stated as usize).saturating_sub(found)
}
