//! `[POSE]` and `[MOTION]`.

use super::document::{Document, Entry, Section, given_twice};
use super::keys::{EASE, HOLDER, Kind, SHADING};
use super::resolver::Resolver;
use super::{text, values};
use crate::diagnostic::{Checked, Diagnostic, Report, Span, number};
use crate::model::{Draft, DraftPose, Hold, Keyframe, Motion, Names};
use std::collections::BTreeMap;

pub fn read(document: &Document, resolver: &Resolver, draft: &mut Draft, report: &mut Report) {
    let sections = document.all(Kind::Pose);
    draft.poses = [DraftPose::start()]
        .into_iter()
        .chain(sections.clone().map(|section| pose(section, resolver, report)))
        .collect();
    for pose in &draft.poses {
        if let DraftPose::Written { holds, .. } = pose {
            holds.keys().for_each(|&id| draft.objects[id].is_portable = true);
        }
    }
    let mut poses = Names::of([DraftPose::START].into_iter().chain(sections.map(|section| section.name.as_str())));
    let mut find_poses = |value: Span| find_poses(value, resolver, &mut poses, draft);
    let motions = document.all(Kind::Motion).filter_map(|section| motion(section, resolver, &mut find_poses, report));
    draft.motions = motions.collect();
}

fn pose(section: &Section, resolver: &Resolver, report: &mut Report) -> DraftPose {
    if section.name.eq_ignore_ascii_case(DraftPose::START) {
        let fault = section.header.error("`start` is the pose that the joints' `Start` values give");
        report.add(fault.hint("choose another name"));
    }
    let (mut values, mut holds, mut shading) = (Vec::new(), BTreeMap::new(), None);
    for Entry { key, value } in section.unique_entries(report) {
        if report.is_full() {
            break;
        } else if key.eq_ignore_ascii_case(SHADING) {
            shading = report.take(resolver.params.number_within(value, SHADING, 0.0..=1.0));
        } else if let Some(held) = held_name(resolver, key) {
            let (held, holder) = (report.take(resolver.named_object(&held, key)), report.take(resolver.object(value)));
            holds.extend(held.zip(holder.map(|holder| Hold { holder, location: value.location() })));
        } else if let (Some(id), Some(number)) =
            (report.take(resolver.dof(&text::name(key), key)), report.take(resolver.params.number(value, "a joint")))
        {
            values.push((id, number, value.location()));
        }
    }
    DraftPose::Written { name: section.name.clone(), values, holds, shading }
}

/// The object in a key such as `crate.holder`, unless the whole key names something.
fn held_name(resolver: &Resolver, key: Span) -> Option<String> {
    let (object, word) = key.rsplit_once('.').filter(|_| !resolver.names.knows(&text::name(key)))?;
    word.trim().eq_ignore_ascii_case(HOLDER).then(|| text::name(key.narrow(object).trimmed()))
}

fn motion(
    section: &Section,
    resolver: &Resolver,
    find_poses: &mut impl FnMut(Span) -> Checked<Vec<usize>>,
    report: &mut Report,
) -> Option<Motion> {
    let mut motion = Motion { name: section.name.clone(), keys: Vec::new(), ease: Default::default() };
    let errors = report.error_count();
    let mut keys = Vec::new();
    for entry in section.unique_entries(report) {
        if entry.key.eq_ignore_ascii_case(EASE) {
            motion.ease = report.take(values::keyword(entry.value, "ease")).unwrap_or_default();
        } else if !report.is_full() {
            let key = time(resolver, entry.key).and_then(|time| keyframe(entry.key, time, find_poses(entry.value)?));
            keys.extend(report.take(key).map(|key| (key, entry.key)));
        }
    }
    keys.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
    for pair in keys.windows(2).filter(|pair| pair[0].0.time == pair[1].0.time) {
        report.add(given_twice(&format!("the time {}", number(pair[0].0.time)), pair[1].1, pair[0].1));
    }
    if keys.is_empty() && report.error_count() == errors && section.broken_lines == 0 {
        report.add(
            section.header.error("this motion has no keys").hint("add lines of `seconds = pose`, such as `0 = start`"),
        );
    }
    motion.keys = keys.into_iter().map(|(key, _)| key).collect();
    (!motion.keys.is_empty()).then_some(motion)
}

fn time(resolver: &Resolver, key: Span) -> Checked<f64> {
    let hint = "a motion holds lines of `seconds = pose`, and `Ease`";
    let time = resolver.params.number(key, "a time").map_err(|fault| fault.hint(hint))?;
    if time < 0.0 { Err(key.error("a motion's times start from 0")) } else { Ok(time) }
}

fn keyframe(key: Span, time: f64, mut poses: Vec<usize>) -> Checked<Keyframe> {
    // A pose that is named again hides all that it set before.
    let mut seen = foldhash::HashSet::default();
    poses.reverse();
    poses.retain(|&pose| seen.insert(pose));
    poses.reverse();
    if poses.is_empty() { Err(key.error("this key names no pose")) } else { Ok(Keyframe { time, poses }) }
}

/// The indices of a list of poses. An included model's is added to the draft's, and to `known`, when first named.
fn find_poses(value: Span, resolver: &Resolver, known: &mut Names, draft: &mut Draft) -> Checked<Vec<usize>> {
    let included = |name: &str| draft.includes.pose(&resolver.names, name);
    let written = text::names(value, |name| known.get(name).is_some() || included(name).is_some());
    let find = |written: Span| {
        let name = text::name(written);
        if let Some(index) = known.get(&name) {
            return Ok(index);
        }
        let may_be_lost = resolver.lost_section || (written.contains('.') && !resolver.damaged.is_empty());
        let pose = included(&name).ok_or_else(|| {
            if may_be_lost {
                Diagnostic::echo()
            } else {
                draft.includes.unknown_pose(&name, known.iter()).at(&written.location())
            }
        })?;
        known.add(&pose.name, draft.poses.len());
        draft.poses.push(DraftPose::Included(pose));
        Ok(draft.poses.len() - 1)
    };
    written.into_iter().map(find).collect()
}
