//! Recordings and streams, a camera that follows them, and workspaces.

use super::*;
use crate::import::{AngleUnit, RecordingReader};

impl Session {
    fn reader<'a>(mechanism: &'a crate::Mechanism, csv: &'a str) -> RecordingReader<'a> {
        RecordingReader::new(mechanism, "log.csv", csv.as_bytes(), Some(AngleUnit::Degrees)).unwrap()
    }

    fn save_recording(&mut self, csv: &str) {
        let mechanism = self.viewport().editor.mechanism.clone();
        self.send(Event::Recorded(Self::reader(&mechanism, csv).read_all().unwrap()));
        self.save(&self.text.clone());
    }

    fn stream(&mut self, csv: &str) {
        let mechanism = self.viewport().editor.mechanism.clone();
        let mut reader = Self::reader(&mechanism, csv);
        reader.catch_up().unwrap();
        self.send(Event::Recorded(reader.latest().unwrap()));
    }
}

#[test]
fn a_recording_plays_starts_again_scrubs_and_goes_on_through_a_save() {
    let mut session = Session::open(ARM);
    session.save_recording("time,base,tip\n0,0,0\n2,80,50\n");
    session.wait(0.5);
    session.assert_joint("base", 20.0, 1e-9);
    session.save_recording("time,base,tip\n0,0,0\n2,-40,50\n");
    session.assert_joint("base", -10.0, 1e-9);
    session.wait(0.7);
    session.wait(0.7);
    // Past its limit of 45, through a reload too.
    session.save(ARM);
    session.assert_joint("tip", 47.5, 1e-9);
    session.wait(0.2);
    session.assert_joint("base", -2.0, 1e-9);
    session.slide(Control::Timeline, 0.5);
    session.wait(0.5);
    session.assert_joint("base", -20.0, 0.1);
}

#[test]
fn a_motion_that_follows_a_recording_has_the_root_back() {
    let mut session = Session::open(&format!("{ARM}{WAVE}"));
    session.save_recording("time,root.x,base\n0,500,30\n1,600,30\n");
    let root = |session: &Session| session.viewport().editor.state.root().translation.x;
    assert_eq!(root(&session), 500.0);
    session.type_in("m");
    session.wait(1.0);
    session.assert_joint("base", 20.0, 1e-9);
    assert_eq!(root(&session), 0.0);
    session.type_in("m");
    assert_eq!((root(&session), session.joint("base")), (500.0, 30.0));
}

#[test]
fn a_linkage_keeps_its_assembly_as_a_recording_starts_again() {
    let mut session = Session::open(LINKAGE);
    session.save_recording("time,crank\n0,0\n1,400\n2,720\n");
    (0..9).for_each(|_| session.wait(0.25));
    session.assert_joint("crank", 100.0, 1e-6);
    session.assert_joint("rocker", rocker_angle(100.0, 4.0), 1e-6);
}

#[test]
fn a_stream_shows_its_newest_row_and_then_lets_the_window_sleep() {
    let mut session = Session::open(&format!("{ARM}{WAVE}"));
    session.stream("time,base\n0,10\n1,20\n2,30\n3,40\n");
    session.wait(1.0);
    session.assert_joint("base", 40.0, 0.0);
    assert!(!session.bench.is_moving() && session.find(Control::Timeline).is_none());
    session.save(ARM);
    session.assert_joint("base", 40.0, 0.0);
}

#[test]
fn a_camera_that_follows_keeps_the_root_on_one_pixel() {
    let mut session = Session::open(ARM);
    session.save_recording("time,root.x,root.z\n0,0,0\n2,9000,-4000\n");
    session.send(Event::KeyDown(Key::Shift));
    session.type_in("F");
    session.wait(0.5);
    let before = session.pixel(2250.0, 0.0, -1000.0);
    session.wait(1.0);
    assert!((session.pixel(6750.0, 0.0, -3000.0) - before).norm() < 1e-6 && session.shows_whole_model());
    assert!(session.camera().distance() < 1000.0);
}

#[test]
fn u_shows_the_chosen_parts_workspace_or_says_why_there_is_none() {
    let mut session = Session::open(ARM);
    session.type_in("u");
    assert!(session.notice().contains("no joint moves the pivot of base"));
    session.tap(&[Key::Down]);
    session.type_in("u");
    let is_in_ring = |point: &Point| (99.999..100_f64.hypot(45.001)).contains(&point.coords.norm());
    let points = &session.viewport().workspaces.points;
    assert!(points.len() > 100 && points.iter().all(is_in_ring));
    session.type_in("u");
    assert!(session.viewport().workspaces.points.is_empty());
}
