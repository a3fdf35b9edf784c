//! The joints in the panel's order, and the range and step of each joint's and param's slider.

use crate::model::{Drive, JointKind, Model, ObjectId, Param, Range};

pub struct Outline {
    /// Every joint that moves, parents first, with how many such joints carry it.
    pub rows: Vec<(ObjectId, usize)>,
    /// Those that the user may move.
    pub drivable: Vec<ObjectId>,
    /// For each object, the nearest joint that moves it, which may be its own.
    pub movers: Vec<Option<ObjectId>>,
    /// How many characters the longest of the joints' names has.
    pub longest_name: usize,
}

impl Outline {
    pub fn new(model: &Model) -> Self {
        let (mut movers, mut depths) = (vec![None; model.objects.len()], vec![0; model.objects.len()]);
        for &id in &model.tree.order {
            let above: Option<ObjectId> = model.objects[id].parent.and_then(|parent| movers[parent]);
            depths[id] = above.map_or(0, |above| depths[above] + 1);
            movers[id] = if model.joint(id).moves() { Some(id) } else { above };
        }
        let drivable = model.movable().filter(|&id| model.is_drivable(id)).collect();
        let longest_name = model.movable().map(|id| model.objects[id].joint_label().chars().count()).max().unwrap_or(0);
        Self { rows: model.movable().map(|id| (id, depths[id])).collect(), drivable, movers, longest_name }
    }
}

impl Model {
    /// The values that a joint can take, as far as limits go.
    pub(in crate::viewer) fn reach_of(&self, id: ObjectId) -> Range {
        match self.drives[id] {
            Drive::Ring(line) => self.ranges[line.variable].map(|value| line.apply(value)),
            _ => self.ranges[id],
        }
    }

    /// The values that a joint's slider covers: its range, or a turn, or the model's size each way.
    pub(in crate::viewer) fn slider_range(&self, id: ObjectId) -> Range {
        let range = self.reach_of(id);
        let half = if self.joint(id).kind == JointKind::Hinge { 180.0 } else { self.size };
        if range.is_bounded() { range } else { Range { low: -half, high: half } }
    }

    /// Whether a joint goes round and round, and so comes back in at its slider's other end.
    pub(in crate::viewer) fn wraps(&self, id: ObjectId) -> bool {
        self.joint(id).kind == JointKind::Hinge && !self.reach_of(id).is_bounded()
    }

    /// Where on its slider a value lies.
    pub(in crate::viewer) fn on_slider(&self, id: ObjectId, value: f64) -> f64 {
        if self.wraps(id) { (value + 180.0).rem_euclid(360.0) - 180.0 } else { value }
    }

    /// A value with its unit, to as many places as a fine step needs.
    pub(in crate::viewer) fn show_value(&self, id: ObjectId, value: f64) -> String {
        let places = (1.0 - self.tap(id).log10()).ceil().clamp(0.0, 9.0) as usize;
        let value = if value.abs() < 0.5 / 10_f64.powi(places as i32) { 0.0 } else { value };
        format!("{value:.places$}{}", self.joint_unit(id))
    }

    /// The length of its slider's range.
    pub(in crate::viewer) fn stroke(&self, id: ObjectId) -> f64 {
        let range = self.slider_range(id);
        (range.high - range.low).max(1e-12)
    }

    /// How far a tap of a key moves a joint: 5° of a full turn, or 0.5 mm of 45.
    pub(in crate::viewer) fn tap(&self, id: ObjectId) -> f64 {
        round_step(self.stroke(id) / 60.0)
    }
}

impl Param {
    /// The values that its slider covers: a tenth to twice the file's value. Few sizes can be zero.
    pub(in crate::viewer) fn slider_range(&self) -> Range {
        match self.written {
            0.0 => Range { low: -10.0, high: 10.0 },
            written if self.is_count => Range { low: 1.0, high: (written * 2.0).max(4.0) },
            written => Range { low: 0.1, high: 2.0 }.map(|share| share * written),
        }
    }

    /// The round value at a fraction of that range. Near the file's own value, it snaps to that.
    pub(in crate::viewer) fn at_share(&self, share: f64) -> f64 {
        let Range { low, high } = self.slider_range();
        let value = low + (high - low) * share;
        if (value - self.written).abs() < (high - low) / 80.0 { self.written } else { self.round(value) }
    }

    /// The nearest of its slider's steps.
    pub(in crate::viewer) fn round(&self, value: f64) -> f64 {
        let Range { low, high } = self.slider_range();
        let step = if self.is_count { 1.0 } else { round_step((high - low) / 80.0) };
        crate::diagnostic::number((value / step).round() * step).parse().unwrap_or(value)
    }
}

/// The greatest of 1, 2 or 5 times a power of ten that is no more than `most`.
fn round_step(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&step| step <= most * (1.0 + 1e-9)).unwrap_or(power)
}
