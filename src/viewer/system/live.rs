//! The thread that reads a recording as it comes, from standard input or a pipe.

use super::EventSender;
use crate::diagnostic::{Checked, Diagnostic, Report};
use crate::import::RecordingReader;
use crate::kinematics::Mechanism;
use crate::viewer::{RecordingSource, event::Event};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A movement in degrees that starts from 0 is given so long to pass for one.
const GRACE: Duration = Duration::from_secs(1);

struct LiveFeed {
    events: EventSender,
    show: fn(&Report),
    /// The warnings, and the first error.
    report: Report,
}

/// The header is read against this version of the model.
pub fn start(source: RecordingSource, mechanism: Arc<Mechanism>, events: EventSender, show: fn(&Report)) {
    std::thread::spawn(move || {
        let mut feed = LiveFeed { events, show, report: Report::default() };
        match feed.run(&source, &mechanism) {
            Ok(()) => feed.events.send(Event::Notice("the input has ended".into())),
            Err(fault) => feed.note(fault.into(), None),
        }
    });
}

impl LiveFeed {
    fn run(&mut self, source: &RecordingSource, mechanism: &Mechanism) -> Checked<()> {
        let mut reader = RecordingReader::open(mechanism, &source.path, source.unit)?;
        let (mut doubted_since, mut shows_doubt) = (None, false);
        loop {
            let (goes_on, mut found) = (reader.catch_up(), reader.take_warnings());
            reader.latest().into_iter().for_each(|rows| self.events.send(Event::Recorded(rows)));
            match goes_on {
                Ok(true) => {}
                Ok(false) => {
                    self.note(found, None);
                    return reader.check_end();
                }
                // One garbled row is no reason to stop showing the rest.
                Err(fault) if !self.report.has_errors() => found.add(fault),
                Err(_) => {}
            }
            let doubt = reader.doubt().filter(|_| doubted_since.get_or_insert_with(Instant::now).elapsed() > GRACE);
            if std::mem::replace(&mut shows_doubt, doubt.is_some()) != doubt.is_some() || !found.is_empty() {
                self.note(found, doubt);
            }
        }
    }

    /// Shows what has been found. A `doubt` of the unit is an error only until the next call.
    fn note(&mut self, found: Report, doubt: Option<Diagnostic>) {
        self.report.absorb(found.clone());
        let [mut new, mut all] = [found, self.report.clone()];
        for report in [&mut new, &mut all] {
            doubt.iter().for_each(|doubt| report.add(doubt.clone()));
        }
        (self.show)(&new);
        self.events.send(Event::Streamed(all));
    }
}
