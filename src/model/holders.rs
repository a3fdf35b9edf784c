//! What may be picked up, and by what.

use super::Model;
use super::ids::ObjectId;
use super::poses::Setting;
use super::tree::dependency_order;
use crate::diagnostic::{Checked, Report, list};

pub fn check(model: &Model, report: &mut Report) {
    if !model.objects.iter().any(|object| object.is_portable) {
        return;
    }
    for closed in &model.loops {
        if let Some(&id) = model.chains(&closed.ends).concat().iter().find(|&&id| model.objects[id].is_portable) {
            let (object, name) = (&model.objects[id].name, &closed.name);
            let fault =
                closed.location.error(format!("the loop `{name}` ties `{object}` down, but a pose picks it up"));
            report.add(fault.hint("take the loop out, or its `holder`"));
        }
    }
    let keys = model.motions.iter().flat_map(|motion| &motion.keys).filter(|key| key.poses.len() > 1);
    let overlays = keys.map(|key| model.overlay(key.poses.iter().copied()));
    let mut settings = model.poses.iter().map(|pose| pose.setting.clone()).chain(overlays);
    report.take(settings.try_for_each(|setting| check_no_ring(model, &setting)));
}

/// Fails if something would hold what carries it.
fn check_no_ring(model: &Model, Setting { holds, .. }: &Setting) -> Checked<()> {
    let held: Vec<ObjectId> = holds.keys().copied().collect();
    let under = |at: usize| model.ancestors(Some(holds[&held[at]].holder)).find_map(|id| held.binary_search(&id).ok());
    let rings = dependency_order(held.len(), under).1;
    let Some(ring) = rings.first() else { return Ok(()) };
    let hold = &holds[&held[ring[0]]];
    let (holder, names) =
        (&model.objects[hold.holder].name, list(ring.iter().map(|&at| model.objects[held[at]].name.as_str())));
    let message = match ring.len() {
        1 => format!("`{holder}` cannot hold {names}, which carries it"),
        _ => format!("{names} would hold one another, in a ring"),
    };
    Err(hold.location.error(message))
}
