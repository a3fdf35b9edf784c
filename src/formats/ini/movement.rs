//! `[POSE]`, `[MOTION]` and `[LOOP]`.

use super::document::{Document, Entry, Section, given_twice};
use super::keys::{EASE, Kind, SHADING};
use super::{Reader, values};
use crate::diagnostic::{Checked, Diagnostic, Span, number};
use crate::model::{Attachment, Key, Loop, Motion, Names, Pose};

impl Reader<'_, '_> {
    pub(super) fn read_movement(&mut self, document: &Document) {
        self.draft.poses = document.all(Kind::Pose).map(|section| self.pose(section)).collect();
        self.draft.poses.insert(0, Pose::start());
        let mut poses = Names::of(self.draft.poses.iter().map(|pose| pose.name.as_str()));
        self.draft.motions =
            document.all(Kind::Motion).filter_map(|section| self.motion(section, &mut poses)).collect();
        for section in document.all(Kind::Loop) {
            let closed = self.closed_loop(section);
            self.draft.loops.extend(closed);
        }
    }

    fn pose(&mut self, section: &Section) -> Pose {
        let mut pose = Pose { name: section.name.clone(), values: Vec::new(), shading: None, included: false };
        if pose.name.eq_ignore_ascii_case(&Pose::start().name) {
            self.load.report.add(
                section
                    .header
                    .error("`start` is the pose that the joints' `Start` values give")
                    .hint("choose another name"),
            );
        }
        for Entry { key, value } in section.unique_entries(&mut self.load.report) {
            if key.eq_ignore_ascii_case(SHADING) {
                pose.shading = self.take(self.params.number_within(value, SHADING, 0.0..=1.0));
            } else if let (Some(id), Some(number)) =
                (self.take(self.joint(&values::name(key), key)), self.take(self.params.number(value, "a joint")))
            {
                pose.values.push((id, number, value.place()));
            }
        }
        pose
    }

    fn motion(&mut self, section: &Section, poses: &mut Names) -> Option<Motion> {
        let mut motion = Motion { name: section.name.clone(), keys: Vec::new(), ease: Default::default() };
        let errors = self.load.report.error_count();
        let mut keys = Vec::new();
        for entry in section.unique_entries(&mut self.load.report) {
            if entry.key.eq_ignore_ascii_case(EASE) {
                motion.ease = self.take(values::keyword(entry.value, "ease")).unwrap_or_default();
            } else if !self.load.report.is_full() {
                let key = self.key(entry, poses);
                keys.extend(self.take(key).map(|key| (key, entry.key)));
            }
        }
        keys.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
        for pair in keys.windows(2).filter(|pair| pair[0].0.time == pair[1].0.time) {
            self.load.report.add(given_twice(&format!("the time {}", number(pair[0].0.time)), pair[1].1, pair[0].1));
        }
        if keys.is_empty() && self.load.report.error_count() == errors && section.broken_lines == 0 {
            self.load.report.add(
                section
                    .header
                    .error("this motion has no keys")
                    .hint("add lines of `seconds = pose`, such as `0 = start`"),
            );
        }
        motion.keys = keys.into_iter().map(|(key, _)| key).collect();
        (!motion.keys.is_empty()).then_some(motion)
    }

    fn key(&mut self, Entry { key, value }: Entry, poses: &mut Names) -> Checked<Key> {
        let time = self
            .params
            .number(key, "a time")
            .map_err(|fault| fault.hint("a motion holds lines of `seconds = pose`, and `Ease`"))?;
        if time < 0.0 {
            return Err(key.error("a motion's times start from 0"));
        }
        let is_pose = |name: &str| poses.get(name).is_some() || self.draft.included_pose(&self.names, name).is_some();
        let written = values::names(value, is_pose);
        let mut poses = written.into_iter().map(|name| self.find_pose(name, poses)).collect::<Checked<Vec<_>>>()?;
        // A pose that is named again hides all that it set before.
        let mut seen = foldhash::HashSet::default();
        poses.reverse();
        poses.retain(|&pose| seen.insert(pose));
        poses.reverse();
        if poses.is_empty() { Err(key.error("this key names no pose")) } else { Ok(Key { time, poses }) }
    }

    /// An included model's pose is added to the draft's, and to `poses`, when it is first named.
    fn find_pose(&mut self, written: Span, poses: &mut Names) -> Checked<usize> {
        let name = values::name(written);
        if let Some(index) = poses.get(&name) {
            return Ok(index);
        }
        let Some(included) = self.draft.included_pose(&self.names, &name) else {
            let may_be_lost = self.lost_section || (written.contains('.') && !self.damaged.is_empty());
            return Err(if may_be_lost {
                Diagnostic::echo()
            } else {
                self.draft.unknown_pose(&name).at(&written.place())
            });
        };
        poses.add(&included.name, self.draft.poses.len());
        self.draft.poses.push(included);
        Ok(self.draft.poses.len() - 1)
    }

    fn closed_loop(&mut self, section: &Section) -> Option<Loop> {
        let fields = section.fields(&mut self.load.report);
        let ends = ["Pin", "To"].map(|key| {
            let missing = || {
                section.header.error(format!("this loop has no `{key}`")).hint(format!("add `{key} = object, x, y, z`"))
            };
            let written = fields.get(key).ok_or_else(|| if fields.is_damaged { Diagnostic::echo() } else { missing() });
            self.take(written.and_then(|value| self.attachment(value, key)))
        });
        let length =
            fields.get("Length").and_then(|value| self.take(self.params.number_within(value, "Length", 0.0..=1e15)));
        let written =
            fields.get("Free").map(|value| values::names(value, |name| self.names.knows(name))).unwrap_or_default();
        let free = written
            .into_iter()
            .filter_map(|joint| Some((self.take(self.joint(&values::name(joint), joint))?, joint.place())))
            .collect();
        let (name, place) = (section.name.clone(), section.header.place());
        Some(Loop { name, ends: [ends[0]?, ends[1]?], length: length.unwrap_or(0.0), free, included: false, place })
    }

    fn attachment(&self, value: Span, key: &str) -> Checked<Attachment> {
        let items = values::items(value);
        let names_object = items
            .first()
            .is_some_and(|&first| self.names.knows(&values::name(first)) && self.params.evaluate(first).is_err());
        match items.len() {
            3 if !names_object => Ok(Attachment { object: None, point: self.point(&items)? }),
            4 => Ok(Attachment { object: Some(self.object(items[0])?), point: self.point(&items[1..])? }),
            _ => Err(values::miscount(
                value,
                &format!("{key} takes 4 values (object, x, y, z), or a fixed point's 3"),
                &items,
                4,
            )),
        }
    }
}
