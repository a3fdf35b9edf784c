//! The range and the step of each joint's and param's slider.

use crate::diagnostic::{number, significant};
use crate::geometry::round_step;
use crate::model::{DofId, JointKind, Model, Param, Range};

#[derive(Clone, Copy)]
pub struct JointSlider {
    /// The values that it covers: the joint's range, or a turn, or the model's size each way.
    pub range: Range,
    pub is_limited: bool,
    /// The turn after which an endless hinge comes back in at the other end.
    pub period: Option<f64>,
    /// Whether it reads from 0 to 360, with its turns beside that.
    pub counts_turns: bool,
    unit: &'static str,
}

impl JointSlider {
    pub fn of(model: &Model, id: DofId) -> Self {
        let (allowed, period) = (model.allowed_range(id), model.dofs[id].quantity.period());
        let (is_limited, half) = (allowed.is_bounded(), period.map_or(model.size, |period| period / 2.0));
        let counts_turns = !is_limited && model.joints[model.dofs[id].joint].kind == JointKind::Hinge;
        let low = if counts_turns { 0.0 } else { -half };
        let range = if is_limited { allowed } else { Range { low, high: low + 2.0 * half } };
        Self { range, is_limited, period: period.filter(|_| !is_limited), counts_turns, unit: model.unit_of(id) }
    }

    /// A value's position on the slider, wrapped if it is periodic.
    pub fn position(self, value: f64) -> f64 {
        self.period.map_or(value, |period| (value - self.range.low).rem_euclid(period) + self.range.low)
    }

    /// The length of its range.
    pub fn stroke(self) -> f64 {
        (self.range.high - self.range.low).max(1e-12)
    }

    /// How far a tap of a key moves the joint: 5° of a full turn, or 0.5 mm of 45.
    pub fn tap(self) -> f64 {
        round_step(self.stroke() / 60.0)
    }

    /// A value with its unit, to as many places as a fine step needs, or to two more if it is round there.
    pub fn show(self, value: f64) -> String {
        let usual = (1.0 - self.tap().log10()).ceil().clamp(0.0, 9.0) as usize;
        let rounded = |places: usize| (value * 10_f64.powi(places as i32)).round() / 10_f64.powi(places as i32);
        let places =
            (usual..usual + 3).find(|&places| (rounded(places) - value).abs() < 1e-9 * self.tap()).unwrap_or(usual);
        let value = rounded(places);
        let turns = self.period.filter(|_| self.counts_turns).map_or(0.0, |period| value.div_euclid(period));
        let beside = match turns {
            0.0 => String::new(),
            _ => format!(" {turns:+} turn{}", if turns.abs() == 1.0 { "" } else { "s" }),
        };
        format!("{:.places$}{}{beside}", value - turns * 360.0 + 0.0, self.unit)
    }
}

#[derive(Clone, Copy)]
pub struct ParamSlider {
    /// A tenth to twice the file's value, since few sizes can be zero.
    pub range: Range,
    written: f64,
    step: f64,
    is_count: bool,
}

impl ParamSlider {
    pub fn of(param: &Param) -> Self {
        let range = match param.written {
            0.0 => Range { low: -10.0, high: 10.0 },
            written if param.is_count => Range { low: 1.0, high: (written * 2.0).max(4.0) },
            written => Range { low: 0.1, high: 2.0 }.map(|factor| factor * written),
        };
        let step = if param.is_count { 1.0 } else { round_step((range.high - range.low) / 80.0) };
        Self { range, written: param.written, step, is_count: param.is_count }
    }

    /// The round value at a fraction of its range. Near the file's own value, it snaps to that.
    pub fn at_fraction(self, fraction: f64) -> f64 {
        let Range { low, high } = self.range;
        let value = low + (high - low) * fraction;
        if (value - self.written).abs() < (high - low) / 80.0 { self.written } else { self.round(value) }
    }

    /// The value a step up or down, or a `fraction` of one, within its range. A count always takes a whole step.
    pub fn stepped(self, value: f64, fraction: f64) -> f64 {
        let step = if self.is_count { fraction.signum() } else { self.step * fraction };
        let (low, high) = (self.range.low.min(value), self.range.high.max(value));
        significant((value + step).clamp(low, high), 12, 1e-9).parse().unwrap_or(value)
    }

    /// The nearest of its steps.
    pub fn round(self, value: f64) -> f64 {
        number((value / self.step).round() * self.step).parse().unwrap_or(value)
    }
}
