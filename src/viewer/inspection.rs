//! Checks for clashes, which are made off the drawing thread so that input never waits for them.

use crate::analysis::clash::{Checker, Course};
use crate::diagnostic::{Checked, Report};
use crate::kinematics::{Mechanism, Playback, State};
use crate::scene::ClashMarks;
use std::sync::{Arc, OnceLock, Weak};

/// Whoever asks for a check holds one of these for as long as the answer is wanted.
pub type Ticket = Arc<()>;

/// A mechanism, and its checker once a thread has made it.
pub struct Subject {
    mechanism: Arc<Mechanism>,
    checker: OnceLock<Checked<Checker>>,
}

impl Subject {
    pub fn new(mechanism: &Arc<Mechanism>) -> Arc<Self> {
        Arc::new(Self { mechanism: mechanism.clone(), checker: OnceLock::new() })
    }
}

pub struct Inspection {
    pub subject: Arc<Subject>,
    pub ticket: Weak<()>,
    pub state: State,
    /// What plays, and for how many seconds. Without it, only the pose is checked.
    pub cycle: Option<(Playback, f64)>,
}

pub struct Verdict {
    pub ticket: Weak<()>,
    pub found: Found,
}

pub enum Found {
    Pose(ClashMarks),
    /// Where the clashes lie, as fractions of the cycle.
    Cycle(Checked<Vec<[f64; 2]>>),
}

impl Inspection {
    /// There is no verdict once it is no longer wanted.
    pub fn run(self) -> Option<Verdict> {
        let Self { subject, ticket, state, cycle } = self;
        let (mechanism, is_wanted) = (&subject.mechanism, || ticket.strong_count() > 0);
        let make = || Checker::new(mechanism, 0.0).map_err(Report::first);
        let found = match (is_wanted().then(|| subject.checker.get_or_init(make))?, cycle) {
            (Ok(checker), None) => Found::Pose(ClashMarks::find(checker, mechanism, &state)),
            (Err(fault), None) => Found::Pose(ClashMarks::failed(fault.message())),
            (Ok(checker), Some((playback, seconds))) => {
                let start = playback.time - playback.time.rem_euclid(seconds);
                let mut course = Course::of_time(mechanism, state, playback, [start, start + seconds], 1);
                course.is_wanted = &is_wanted;
                let fractions = |span: [f64; 2]| span.map(|time| (time - start) / seconds);
                Found::Cycle(checker.spans(&course).map(|spans| spans.into_iter().map(fractions).collect()))
            }
            (Err(fault), Some(_)) => Found::Cycle(Err(fault.clone())),
        };
        is_wanted().then(|| Verdict { ticket: ticket.clone(), found })
    }
}
