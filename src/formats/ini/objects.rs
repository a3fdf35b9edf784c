//! `[OBJECT]` sections: joints, parents and pivots.

use super::document::{Document, Fields, Section, given_twice};
use super::keys::{Kind, NUM};
use super::{Reader, values};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span, number};
use crate::geometry::{self, Frame, Point};
use crate::model::{Directory, Joint, JointKind, Object, Range, Tree, palette};

/// What an object's section says beyond the object itself. These are the draft's first objects, in the same order.
pub struct Written<'a> {
    pub fields: Fields<'a>,
    pub color: Color,
    pub two_sided: bool,
    /// Its pivot in model coordinates.
    offset: Option<Point>,
}

impl Reader<'_, '_> {
    pub(super) fn read_objects<'a>(&mut self, document: &Document<'a>) -> Checked<Vec<Written<'a>>> {
        let sections = document.all(Kind::Object);
        for section in sections.clone() {
            self.load.spent.add(1, 0.0, &section.header.place())?;
        }
        if let Some(fields) = document.single(Kind::Objects).map(|section| section.fields(&mut self.load.report)) {
            let num = fields.get(NUM).filter(|_| !self.lost_section);
            self.lost_section |= self.check_num(num, sections.clone().count(), "object") > 0;
        }
        let mut objects: Vec<_> = sections.map(|section| self.read_object(section)).collect();
        for (id, object) in objects.iter_mut().enumerate() {
            if let Some(value) = object.fields.get("Include") {
                let included = self.include(id, value);
                object.fields.is_damaged |= self.take(included).is_none();
            }
            self.damaged.extend(object.fields.is_damaged.then_some(id));
        }
        self.names = Directory::new(&self.draft.objects);
        for (id, object) in objects.iter_mut().enumerate() {
            if let Some(parent) = object.fields.get("Parent") {
                self.draft.objects[id].parent = self.take(self.object(parent));
                object.fields.is_damaged |= self.draft.objects[id].parent.is_none();
            }
        }
        Ok(objects)
    }

    fn read_object<'a>(&mut self, section: &Section<'a>) -> Written<'a> {
        let mut fields = section.fields(&mut self.load.report);
        let mut object = Object::new(section.name.clone(), section.header.place());
        object.desc = fields.get("Desc").map(values::text).filter(|desc| !desc.is_empty());
        self.read_joint(&mut object.joint, &mut fields);
        let (report, params) = (&mut self.load.report, &self.params);
        let [at, offset, turn] =
            ["At", "Offset", "Turn"].map(|key| fields.read(key, report, |value| params.vector(value, key)));
        if let (Some(at), Some(offset)) = (fields.entry("At"), fields.entry("Offset")) {
            let (first, second) =
                if at.key.range().start < offset.key.range().start { (at, offset) } else { (offset, at) };
            let hint = "keep either `At`, in the parent's frame, or `Offset`, in model coordinates";
            report.add(given_twice("the pivot, as `At` and `Offset`,", second.key, first.key).hint(hint));
        }
        object.mount = Frame::from_parts(at.unwrap_or_default().into(), geometry::turn(turn.unwrap_or_default()));
        let color =
            fields.read("Color", report, |value| params.color(value)).unwrap_or(palette(self.load.colors_taken));
        self.load.colors_taken += usize::from(!fields.shapes.is_empty() || fields.get("Planes").is_some());
        let sides = fields.read("Sides", report, |value| match params.number(value, "Sides")? {
            sides @ (1.0 | 2.0) => Ok(sides),
            sides => Err(value.error(format!("Sides is 1 or 2, found {}", number(sides)))),
        });
        self.draft.objects.push(object);
        Written { fields, color, two_sided: sides == Some(2.0), offset: offset.map(Point::from) }
    }

    fn read_joint(&mut self, joint: &mut Joint, fields: &mut Fields) {
        let (report, params) = (&mut self.load.report, &self.params);
        if let Some(name) = fields.get("Joint") {
            joint.name = values::name(name);
        }
        let axis = fields.read("Axis", report, |value| params.axis(value, &values::items(value)));
        let kind = fields.read("Type", report, |value| values::keyword(value, "joint type"));
        let limits = fields.read("Limits", report, |value: Span| {
            match params.numbers(value, "Limits takes 2 numbers (low, high)")? {
                [low, high] if low <= high => Ok(Range { low, high }),
                [low, high] => Err(value.error("the low limit is above the high one").hint(format!(
                    "write {}, {}",
                    number(high),
                    number(low)
                ))),
            }
        });
        let [start, speed] = ["Start", "Speed"]
            .map(|key| fields.read(key, report, |value| Ok((params.number(value, key)?, value.place()))));
        match (axis, kind) {
            (_, Some(JointKind::Fixed)) => {}
            (Some(axis), _) => {
                (joint.kind, joint.axis) = (kind.unwrap_or(JointKind::Hinge), axis);
                (joint.limits, joint.start, joint.speed) = (limits.unwrap_or(Range::ALL), start, speed);
            }
            (None, _) if fields.is_damaged => {}
            (None, _) => {
                let hint = "add `Axis = X`, `Y` or `Z`";
                if let Some(kind) = fields.get("Type") {
                    report.add(kind.error(format!("a {kind} needs an `Axis`")).hint(hint));
                    fields.is_damaged = true;
                } else if let Some(idle) = ["Speed", "Start", "Limits"].into_iter().find_map(|key| fields.entry(key)) {
                    report.add(
                        idle.key
                            .error(format!("`{}` does nothing here: with no `Axis` the object is fixed", idle.key))
                            .warning()
                            .hint(hint),
                    );
                }
            }
        }
    }

    /// Turns each `Offset` into a place in the parent's frame. Returns the frames at rest.
    pub(super) fn place_objects(&mut self, written: &[Written], tree: &Tree) -> Vec<Frame> {
        let mut rest = vec![Frame::identity(); self.draft.objects.len()];
        for &id in &tree.order {
            let object = &mut self.draft.objects[id];
            let parent = object.parent.map_or(Frame::identity(), |parent| rest[parent]);
            if let Some(offset) = written.get(id).and_then(|written| written.offset) {
                object.mount.translation = parent.inverse_transform_point(&offset).into();
            }
            rest[id] = parent * object.mount;
        }
        rest
    }
}
