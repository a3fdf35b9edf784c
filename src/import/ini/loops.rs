//! `[LOOP]`.

use super::document::{Document, Section, given_twice};
use super::keys::Kind;
use super::resolver::Resolver;
use super::{text, values};
use crate::diagnostic::{Checked, Diagnostic, Report, Span};
use crate::geometry::Point;
use crate::model::{Attachment, Draft, Loop, PlacedOutline};
use std::sync::Arc;

pub fn read(document: &Document, resolver: &Resolver, draft: &Draft, report: &mut Report) -> Vec<Loop> {
    document.all(Kind::Loop).filter_map(|section| closed_loop(section, resolver, draft, report)).collect()
}

fn closed_loop(section: &Section, resolver: &Resolver, draft: &Draft, report: &mut Report) -> Option<Loop> {
    if report.is_full() {
        return None;
    }
    let fields = section.fields(report);
    let end = |key: &str| {
        let or_cam = if key == "To" { ", or `On = object` to follow a cam" } else { "" };
        let missing = || {
            section
                .header
                .error(format!("this loop has no `{key}`"))
                .hint(format!("add `{key} = object, x, y, z`{or_cam}"))
        };
        let written = fields.get(key).ok_or_else(|| if fields.is_damaged { Diagnostic::echo() } else { missing() });
        written.and_then(|value| attachment(resolver, value, key))
    };
    let pin = report.take(end("Pin"));
    let other = match (fields.entry("To"), fields.entry("On")) {
        (Some(to), Some(on)) => Err(given_twice("what `Pin` is held to, as `To` and `On`,", on.key, to.key)),
        (None, Some(on)) => cam(resolver, draft, on.value, report.error_count() > 0),
        (_, None) => end("To").map(|to| (to, Vec::new())),
    };
    let other = report.take(other);
    let length =
        fields.get("Length").and_then(|value| report.take(resolver.params.number_within(value, "Length", 0.0..=1e15)));
    let written =
        fields.get("Free").map(|value| text::names(value, |name| resolver.names.knows(name))).unwrap_or_default();
    let free = written
        .into_iter()
        .flat_map(|joint| {
            let ids = (!report.is_full()).then(|| report.take(resolver.dofs(&text::name(joint), joint))).flatten();
            let mut ids = Vec::from_iter(ids.into_iter().flatten());
            if ids.len() > 1 {
                // A ball that is locked about one axis is a universal joint.
                ids.retain(|&id| draft.dofs[id].limits.low < draft.dofs[id].limits.high);
            }
            ids.into_iter().map(move |id| (id, joint.location()))
        })
        .collect();
    let (name, location) = (section.name.clone(), section.header.location());
    let (to, cam) = other?;
    Some(Loop {
        name,
        ends: [pin?, to],
        cam,
        length: length.unwrap_or(0.0),
        free,
        stiffnesses: Vec::new(),
        included: false,
        location,
    })
}

fn attachment(resolver: &Resolver, value: Span, key: &str) -> Checked<Attachment> {
    let items = text::items(value);
    let names_object = items
        .first()
        .is_some_and(|&first| resolver.names.knows(&text::name(first)) && resolver.params.evaluate(first).is_err());
    match items.len() {
        3 if !names_object => Ok(Attachment { object: None, point: resolver.params.point(&items)? }),
        4 => Ok(Attachment { object: Some(resolver.object(items[0])?), point: resolver.params.point(&items[1..])? }),
        1 if names_object && key == "To" => Err(value
            .error("To takes 4 values (object, x, y, z), or a fixed point's 3")
            .hint(format!("write `To = {value}, 0, 0, 0` for its pivot, or `On = {value}` to follow its outline"))),
        _ => Err(values::miscount(
            value,
            &format!("{key} takes 4 values (object, x, y, z), or a fixed point's 3"),
            &items,
            4,
        )),
    }
}

/// The object that `On` names, and the copies of its first `Curve` or `Prism`, which an earlier error may have lost.
fn cam(
    resolver: &Resolver,
    draft: &Draft,
    value: Span,
    may_be_lost: bool,
) -> Checked<(Attachment, Vec<PlacedOutline>)> {
    let id = resolver.object(value)?;
    let parts = draft.geoms.iter().filter(|geom| geom.object == Some(id)).filter_map(|geom| geom.shape.rigid());
    let mut copies: Vec<_> = parts.flat_map(|part| part.outlines()).collect();
    let Some(first) = copies.first().map(|copy| copy.outline.clone()) else {
        let fault = value.error(format!("`{}` has no `Curve` or `Prism` to follow", draft.objects[id].name));
        return Err(if may_be_lost {
            Diagnostic::echo()
        } else {
            fault.hint("`On` takes the outline of the first of those")
        });
    };
    copies.retain(|copy| Arc::ptr_eq(&copy.outline, &first));
    Ok((Attachment { object: Some(id), point: Point::origin() }, copies))
}
