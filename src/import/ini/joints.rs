//! An object's joint: its `Type` and `Axis`, its dynamics, and the `Limits`, `Start` and `Speed` of its values.

use super::document::Fields;
use super::keys::DYNAMICS;
use super::params::Params;
use super::{text, values};
use crate::diagnostic::{Checked, Report, Span, count, number};
use crate::geometry::Vector;
use crate::model::{Draft, Dynamics, JointKind, ObjectId, Range};

pub fn read(object: ObjectId, fields: &mut Fields, params: &Params, draft: &mut Draft, report: &mut Report) {
    let axis = fields.read("Axis", report, |value| params.axis(value, &text::items(value)));
    let written = fields.read("Type", report, |value| values::keyword(value, "joint type"));
    let meant = written.unwrap_or(JointKind::Hinge);
    let names: Vec<_> = meant.values().iter().map(|(suffix, _)| suffix.trim_start_matches('.')).collect();
    // With a `Type` that is misspelt, nothing tells how many numbers are right.
    let is_known = written.is_some() || fields.get("Type").is_none();
    let limits =
        fields.read("Limits", report, |value| if is_known { limits(params, value, &names) } else { Ok(Vec::new()) });
    let [start, speed] = ["Start", "Speed"].map(|key| {
        let numbers = |value| if is_known { one_each(params, value, key, &names) } else { Ok(Vec::new()) };
        fields.read(key, report, |value| Ok((numbers(value)?, value.location())))
    });
    let name = fields.get("Joint").map_or_else(|| draft.objects[object].name.clone(), text::name);
    let kind = if axis.is_none() && meant.needs_axis() { JointKind::Fixed } else { meant };
    let [max_effort, max_speed, damping, friction] = DYNAMICS.map(|key| {
        fields.read(key, report, |value| match params.number(value, key)? {
            ..0.0 => Err(value.error(format!("{key} cannot be negative"))),
            amount => Ok(amount),
        })
    });
    let (joint, first) = (draft.joints.next_key(), draft.dofs.len());
    draft.add_joint(object, name, kind, axis.unwrap_or(Vector::x_axis()));
    if kind != JointKind::Fixed {
        draft.joints[joint].dynamics = Dynamics { max_effort, max_speed, damping, friction };
    }
    for (nth, dof) in draft.dofs.raw[first..].iter_mut().enumerate() {
        [dof.start, dof.speed] = [&start, &speed]
            .map(|given| given.as_ref().and_then(|(numbers, location)| Some((*numbers.get(nth)?, location.clone()))));
        dof.speed.take_if(|(speed, _)| *speed == 0.0 && names.len() > 1);
        dof.limits = limits.as_ref().and_then(|limits| limits.get(nth).copied()).unwrap_or(Range::ALL);
    }
    if kind != meant && !fields.is_damaged {
        explain_missing_axis(fields, report);
    }
}

fn explain_missing_axis(fields: &mut Fields, report: &mut Report) {
    let hint = "add `Axis = X`, `Y` or `Z`";
    if let Some(kind) = fields.get("Type") {
        report.add(kind.error(format!("a {kind} needs an `Axis`")).hint(hint));
        fields.is_damaged = true;
    } else if let Some(idle) =
        ["Speed", "Start", "Limits"].into_iter().chain(DYNAMICS).find_map(|key| fields.entry(key))
    {
        let message = format!("`{}` does nothing here: with no `Axis` the object is fixed", idle.key);
        report.add(idle.key.error(message).warning().hint(hint));
    }
}

/// A number for each of a joint's values.
fn one_each(params: &Params, value: Span, key: &str, names: &[&str]) -> Checked<Vec<f64>> {
    if names.len() < 2 {
        return Ok(vec![params.number(value, key)?]);
    }
    exactly(
        params,
        value,
        names.len(),
        &format!("{key} takes {} here ({})", count(names.len(), "number"), names.join(", ")),
    )
}

/// A range for each of a joint's values. A ball may have one for all three.
fn limits(params: &Params, value: Span, names: &[&str]) -> Checked<Vec<Range>> {
    let is_ball = names.first() == Some(&"rx");
    let numbers = if names.len() < 2 || (is_ball && text::items(value).len() == 2) {
        params.numbers::<2>(value, "Limits takes 2 numbers (low, high)")?.repeat(names.len().max(1))
    } else {
        let form =
            format!("Limits takes {} numbers here (low, high for each of {})", 2 * names.len(), names.join(", "));
        exactly(params, value, 2 * names.len(), &form)?
    };
    let range = |&[low, high]: &[f64; 2]| {
        let swapped = || format!("write {}, {}", number(high), number(low));
        if low <= high {
            Ok(Range { low, high })
        } else {
            Err(value.error("the low limit is above the high one").hint(swapped()))
        }
    };
    numbers.as_chunks().0.iter().map(range).collect()
}

fn exactly(params: &Params, value: Span, wanted: usize, form: &str) -> Checked<Vec<f64>> {
    let items = text::items(value);
    if items.len() != wanted {
        return Err(values::miscount(value, form, &items, wanted));
    }
    items.into_iter().map(|item| params.evaluate(item)).collect()
}
