//! The clashes on show, and the checks that are still to be answered.

use crate::diagnostic::Checked;
use crate::kinematics::{Mechanism, State};
use crate::scene::ClashMarks;
use crate::viewer::editor::PoseEditor;
use crate::viewer::inspection::{Found, Inspection, Subject, Ticket, Verdict};
use std::sync::Arc;

pub struct ClashWatch {
    subject: Arc<Subject>,
    /// Those of the last pose that was checked.
    pub marks: ClashMarks,
    /// Where the clashes lie, as fractions of the cycle, once that is known.
    pub spans: Option<Vec<[f64; 2]>>,
    asked: Option<State>,
    /// One pose is checked at a time, and those that pass meanwhile never are.
    pose: Option<Ticket>,
    cycle: Option<Ticket>,
}

impl ClashWatch {
    pub fn new(mechanism: &Arc<Mechanism>) -> Self {
        let subject = Subject::new(mechanism);
        Self { subject, marks: ClashMarks::default(), spans: None, asked: None, pose: None, cycle: None }
    }

    /// Drops what is known of the cycle, and ends any check of it.
    pub fn forget_cycle(&mut self) {
        (self.spans, self.cycle) = (None, None);
    }

    /// The same for the pose too.
    pub fn forget(&mut self) {
        (self.marks, self.asked, self.pose) = Default::default();
        self.forget_cycle();
    }

    /// The checks that are now due.
    pub fn due(&mut self, editor: &PoseEditor) -> Vec<Inspection> {
        let ask = |held: &mut Option<Ticket>, cycle| {
            let ticket = Arc::downgrade(held.insert(Ticket::default()));
            Inspection { subject: self.subject.clone(), ticket, state: editor.state.clone(), cycle }
        };
        let mut due = Vec::new();
        if self.pose.is_none() && !self.asked.as_ref().is_some_and(|asked| asked.stands_as(&editor.state)) {
            self.asked = Some(editor.state.clone());
            due.push(ask(&mut self.pose, None));
        }
        if let Some(seconds) = editor.mechanism.cycle(&editor.playback).filter(|_| self.cycle.is_none()) {
            due.push(ask(&mut self.cycle, Some((editor.playback.clone(), seconds))));
        }
        due
    }

    /// Fails with why the cycle could not be checked.
    pub fn take(&mut self, Verdict { ticket, found }: Verdict) -> Checked<()> {
        match found {
            _ if ticket.strong_count() == 0 => {}
            Found::Pose(marks) => (self.marks, self.pose) = (marks, None),
            Found::Cycle(spans) => self.spans = Some(spans?),
        }
        Ok(())
    }
}
