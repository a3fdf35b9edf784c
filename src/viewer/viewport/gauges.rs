//! The measures on show: their values now, and their curves over the cycle or, if there is none, along the chosen joint.

use crate::analysis::{Meter, Undefined};
use crate::kinematics::{Mechanism, Sampler, State};
use crate::model::DofId;
use crate::viewer::editor::PoseEditor;
use crate::viewer::slider::JointSlider;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// More would not fit the window.
const MOST: usize = 48;
const STEPS: [usize; 2] = [8, 96];
/// The curves get fewer steps rather than take longer than the first, and are left out rather than pass the second.
const BUDGETS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];

pub struct Gauges {
    pub meter: Meter,
    pub values: Vec<Result<f64, Undefined>>,
    /// At fractions of the way across, in order, the measures' values.
    pub curves: Vec<(f64, Vec<Option<f64>>)>,
    /// What the curves run along, unless they are out of date.
    pub across: Option<Across>,
    read: Option<State>,
    /// The least that one reading has taken.
    cost: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Across {
    /// Of so many seconds.
    Cycle(f64),
    Joint(DofId),
}

impl Across {
    /// Where the present state is, as a fraction of the way.
    pub fn cursor(self, editor: &PoseEditor) -> f64 {
        match self {
            Self::Cycle(seconds) => (editor.playback.time / seconds).rem_euclid(1.0),
            Self::Joint(id) => {
                let slider = JointSlider::of(editor.model(), id);
                (slider.position(editor.state.value(id)) - slider.range.low) / slider.stroke()
            }
        }
    }
}

impl Gauges {
    pub fn new(mechanism: &Arc<Mechanism>) -> Self {
        Self {
            meter: Meter::new(mechanism),
            values: Vec::new(),
            curves: Vec::new(),
            across: None,
            read: None,
            cost: Duration::MAX,
        }
    }

    pub fn update(&mut self, editor: &PoseEditor) {
        let shown = 0..self.meter.measures().len().min(MOST);
        if shown.is_empty() {
            return;
        }
        if self.read.as_ref() != Some(&editor.state) {
            let began = Instant::now();
            (self.values, self.read) = (self.meter.read_some(&editor.state, shown.clone()), Some(editor.state.clone()));
            self.cost = self.cost.min(began.elapsed());
        }
        let model = editor.model();
        let leader = editor.chosen.and_then(|id| model.driver(id).ok()).map(|line| Across::Joint(line.variable));
        let wanted = editor.mechanism.cycle(&editor.playback).map(Across::Cycle).or(leader);
        if std::mem::replace(&mut self.across, wanted) != wanted {
            let [steps, most] = BUDGETS.map(|budget| budget.div_duration_f64(self.cost) as usize);
            // Moving a large model takes time too.
            let most = most.min(200_000 / (model.objects.len() + 40 * model.loops.len() + 1));
            let steps = steps.min(most).clamp(STEPS[0], STEPS[1]);
            let states =
                wanted.filter(|_| steps <= most).map(|across| states(editor, across, steps)).unwrap_or_default();
            let read = |(at, state): &(f64, State)| {
                (*at, self.meter.read_some(state, shown.clone()).into_iter().map(Result::ok).collect())
            };
            self.curves = states.par_iter().map(read).collect();
        }
    }
}

/// The states at even fractions of the way, as far as the mechanism goes to either side of where it is.
fn states(editor: &PoseEditor, across: Across, steps: usize) -> Vec<(f64, State)> {
    let (start, length) = match across {
        Across::Cycle(seconds) => (Sampler::in_time(editor.state.clone(), editor.playback.clone()), seconds),
        Across::Joint(id) => {
            (Sampler::along_dof(editor.state.clone(), id), JointSlider::of(editor.model(), id).stroke())
        }
    };
    let (cursor, now) = (across.cursor(editor), start.position());
    // The ends are just inside, so that both are in this cycle.
    let fractions = (0..=steps).map(|step| (step as f64 / steps as f64).clamp(1e-9, 1.0 - 1e-9));
    let (mut before, after): (Vec<_>, Vec<_>) = fractions.partition(|&fraction| fraction < cursor);
    before.reverse();
    let [mut before, after] = [before, after].map(|fractions| {
        let mut sampler = start.clone();
        let reach = |fraction: f64| {
            sampler
                .seek(&editor.mechanism, now + (fraction - cursor) * length)
                .ok()
                .map(|()| (fraction, sampler.state.clone()))
        };
        Vec::from_iter(fractions.into_iter().map_while(reach))
    });
    before.reverse();
    before.extend(after);
    before
}
