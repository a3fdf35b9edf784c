//! `[LINKS]`: classic `Angle0 = follower, leader, scale, offset`, and `follower = formula`.

use super::document::{Document, Entry};
use super::keys::{Kind, NUM};
use super::{Reader, values};
use crate::diagnostic::{Checked, Severity, Span};
use crate::expression::{self, Straight, Term};
use crate::model::Link;

impl Reader<'_, '_> {
    pub(super) fn read_links(&mut self, document: &Document) {
        let Some(section) = document.single(Kind::Links) else { return };
        let (nums, entries): (Vec<Entry>, _) = section
            .unique_entries(&mut self.load.report)
            .into_iter()
            .partition(|entry| entry.key.eq_ignore_ascii_case(NUM));
        self.check_num(
            nums.first().map(|num| num.value),
            section.entries.len() + section.broken_lines - nums.len(),
            "link",
        );
        for entry in entries {
            let (word, number) = values::split_word(entry.key);
            let is_classic = word.eq_ignore_ascii_case("Angle") && number.parse::<u64>().is_ok();
            // A joint may be called `angle2` too.
            let is_classic = is_classic && !(self.names.knows(&entry.key) && values::items(entry.value).len() == 1);
            let link = self.take(if is_classic { self.classic_link(entry.value) } else { self.named_link(entry) });
            self.draft.links.extend(link);
        }
    }

    fn classic_link(&self, value: Span) -> Checked<Link> {
        let items = values::items(value);
        let [follower, leader, scale, offset] = items[..] else {
            return Err(values::miscount(
                value,
                "a classic link takes 4 values (follower, leader, scale, offset)",
                &items,
                4,
            ));
        };
        let [follower, leader] = [follower, leader].map(|joint| self.joint(&values::name(joint), joint));
        let (follower, variable) = (follower?, leader?);
        let line = Straight { variable, scale: self.params.evaluate(scale)?, offset: self.params.evaluate(offset)? };
        Ok(Link::new(follower, line.into(), value.place()))
    }

    fn named_link(&self, Entry { key, value }: Entry) -> Checked<Link> {
        let follower = self.joint(&values::name(key), key)?;
        let is_one_name = value.starts_with('"') && self.names.knows(&values::text(value));
        let text =
            if is_one_name { value.narrow(value.text.trim_end_matches([',', ' '])) } else { values::bare(value) };
        let formula = expression::parse(text, |name, written| match self.params.get(name, written) {
            Some(number) => number.map(|number| Some(Term::Number(number))),
            None if name.eq_ignore_ascii_case("pi") && self.names.moving_joint(name).is_none() => Ok(None),
            None => self.joint(name, written).map(|id| Some(Term::Variable(id))).map_err(|fault| {
                let is_unknown = fault.severity() == Severity::Error && !self.names.knows(name);
                if is_unknown { self.unknown_in_formula(name, written, text) } else { fault }
            }),
        })?;
        Ok(Link::new(follower, formula, value.place()))
    }

    fn unknown_in_formula(&self, name: &str, written: Span, formula: Span) -> crate::Diagnostic {
        let fault = self.params.unknown(name, written, "joint or param", self.names.joint_names());
        let is_meant =
            |joint: &&str| !expression::is_plain_name(joint) && joint.contains(name) && formula.contains(*joint);
        match self.names.joint_names().find(is_meant) {
            Some(joint) => fault.hint(format!("in a formula, write this name in quotes: {}", expression::quote(joint))),
            None => fault,
        }
    }
}
