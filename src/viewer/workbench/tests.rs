//! The viewer's logic, driven with events and a clock of the test's own.

use super::*;
use crate::canvas::{Pixel, Rect};
use crate::formats::{LoadOptions, Loader};
use crate::geometry::Point;
use crate::viewer::event::{Button, Key};
use crate::viewer::keys::Action;
use crate::viewer::ui::Control;
use crate::{Projection, Style};
use proptest::prelude::*;

const ARM: &str = "[MODEL]\nUnit=mm\n[PARAMS]\nlong=100\nfins=3\n[OBJECT base]\nAxis=Z\nBox=long,10,10 | move 50,0,0\nBox=4,4,4 | around Z, fins\n\
                   [OBJECT tip]\nParent=base\nAt=100,0,0\nType=slide\nAxis=Y\nLimits=0,45\nBox=10,40,10 | move 0,20,0\nTrace=0,0,0\n";
const WAVE: &str = "[POSE up]\nbase=80\n[MOTION wave]\nEase=linear\n0=start\n4=up\n8=start\n";
const FOUR_BAR: &str = include_str!("../../../tests/cases/loops/cannot-close/model.ini");

struct Session {
    bench: Workbench,
    image: Image,
}

impl Session {
    fn open(text: &str) -> Self {
        let settings =
            Settings { picture: PictureOptions { size: [800, 600], ..Default::default() }, ..Default::default() };
        let mut session = Self { bench: Workbench::new(settings), image: Image::default() };
        session.save(text);
        session
    }

    fn send(&mut self, event: Event) {
        self.bench.handle(self.bench.now, event);
        self.bench.draw(&mut self.image);
    }

    fn save(&mut self, text: &str) {
        let loaded = Loader::new(LoadOptions::default()).load_text("model.ini", text);
        self.send(Event::Loaded(
            loaded.mechanism.map(|mechanism| Arc::new(Scene::new(mechanism, None))),
            loaded.report,
        ));
    }

    fn wait(&mut self, seconds: f64) {
        self.bench.tick(self.bench.now + seconds);
    }

    fn tap(&mut self, keys: &[Key]) {
        keys.iter().flat_map(|&key| [Event::KeyDown(key), Event::KeyUp(key)]).for_each(|event| self.send(event));
    }

    fn type_in(&mut self, text: &str) {
        text.chars().for_each(|character| self.send(Event::KeyDown(Key::Typed(character))));
    }

    fn drag(&mut self, from: Pixel, to: Pixel, button: Button) {
        [Event::Pointer(from), Event::ButtonDown(button), Event::Pointer(to), Event::ButtonUp(button)]
            .into_iter()
            .for_each(|event| self.send(event));
    }

    fn click(&mut self, at: Pixel) {
        self.drag(at, at, Button::Left);
    }

    /// Clicks a share of the way along a control.
    fn slide(&mut self, control: Control, share: f64) {
        let rect = self.find(control).unwrap();
        self.click(Pixel::new(rect.left + rect.width() * share, rect.centre().y));
    }

    fn find(&self, control: Control) -> Option<Rect> {
        self.bench.ui.hotspots.iter().find(|(_, other)| *other == control).map(|(rect, _)| *rect)
    }

    fn stand(&self) -> &Stand {
        self.bench.stand.as_ref().unwrap()
    }

    fn pixel(&self, x: f64, y: f64, z: f64) -> Pixel {
        self.stand().lens().project(&Point::new(x, y, z)).unwrap()
    }

    #[track_caller]
    fn assert_joint(&self, joint: &str, expected: f64, tolerance: f64) {
        let rig = &self.stand().rig;
        let found = rig.mechanism.value(&rig.state, joint).unwrap();
        assert!((found - expected).abs() <= tolerance, "{joint} is {found}, not {expected}");
    }
}

#[test]
fn a_tap_is_one_step_that_suits_the_range() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Right, Key::Right, Key::Down, Key::Left, Key::Right]);
    session.send(Event::KeyDown(Key::Shift));
    session.tap(&[Key::Right]);
    session.assert_joint("base", 10.0, 0.0);
    session.assert_joint("tip", 0.55, 1e-12);
}

#[test]
fn a_held_key_moves_by_the_clock_however_late_its_events_are_read() {
    let mut session = Session::open(ARM);
    for (time, event) in
        [(1.0, Event::KeyDown(Key::Right)), (1.5, Event::KeyDown(Key::Right)), (1.92, Event::FocusLost)]
    {
        session.bench.handle(time, event);
    }
    session.wait(9.0);
    // One step, and then 0.7 s past the delay at 360° in 3.5 s.
    session.assert_joint("base", 5.0 + 72.0, 1e-9);
}

#[test]
fn nothing_is_drawn_while_nothing_happens() {
    let mut session = Session::open(ARM);
    session.wait(5.0);
    session.bench.handle(5.0, Event::Pointer(Pixel::new(790.0, 5.0)));
    assert!(!session.bench.is_stale && !session.bench.is_moving() && session.bench.wakes_at().is_none());
}

#[test]
fn the_pose_the_choice_and_the_camera_survive_as_joints_come_and_go() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Right, Key::Down, Key::Right]);
    session.drag(Pixel::new(700.0, 20.0), Pixel::new(600.0, 60.0), Button::Left);
    let camera = session.stand().camera;
    session.save("[OBJECT first]\nAxis=X\nSphere=9");
    session.save(&format!("[OBJECT first]\nAxis=X\n{ARM}"));
    session.tap(&[Key::Right]);
    session.assert_joint("base", 5.0, 0.0);
    session.assert_joint("tip", 1.0, 0.0);
    assert_eq!(session.stand().camera, camera);
}

#[test]
fn an_edited_start_or_view_takes_effect() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Right, Key::Down, Key::Right]);
    session.type_in("so");
    session.save(&format!("{ARM}Start=30\n[VIEW]\nStyle=xray\nEye=0,0,500"));
    session.assert_joint("base", 5.0, 0.0);
    session.assert_joint("tip", 30.0, 0.0);
    let (stand, options) = (session.stand(), &session.bench.options);
    assert_eq!(
        (stand.look(options).style, stand.camera.projection, stand.camera.eye.z),
        (Style::Xray, Projection::Orthographic, 500.0)
    );
}

#[test]
fn a_broken_save_keeps_the_model_and_shows_the_whole_error_until_it_is_mended() {
    let mut session = Session::open(ARM);
    let sound = session.image.clone();
    session.save(&ARM.replace("Limits", "Limist"));
    let text = &session.bench.controls.problems.text;
    assert!(["model.ini:15", "Limist=0,45", "^^^^^^", "`Limits`"].iter().all(|piece| text.contains(piece)), "{text}");
    assert!(session.find(Control::Problems).is_some() && session.find(Control::Slider(1)).is_some());
    session.save(ARM);
    assert!(session.image == sound);
}

#[test]
fn a_motion_plays_pauses_scrubs_and_is_not_restarted_by_a_reload() {
    let text = format!("{ARM}{WAVE}");
    let mut session = Session::open(&text);
    session.wait(1.0);
    session.save(&text.replace("base=80", "base=40"));
    session.wait(1.0);
    session.assert_joint("base", 20.0, 1e-9);
    session.type_in(" ");
    session.wait(1.0);
    session.assert_joint("base", 20.0, 1e-9);
    session.slide(Control::Timeline, 0.625);
    session.assert_joint("base", 30.0, 1e-9);
    session.type_in("p");
    session.wait(1.0);
    session.assert_joint("base", 40.0, 0.0);
    session.save(&text);
    session.assert_joint("base", 80.0, 0.0);
}

#[test]
fn a_joint_with_speed_runs_on_from_where_it_is_put_and_through_a_reload() {
    let text = "[OBJECT fan]\nAxis=Z\nSpeed=10\nBox=1,1,1";
    let mut session = Session::open(text);
    session.tap(&[Key::Right]);
    session.wait(1.0);
    session.save(&text.replace("10", "20"));
    session.wait(1.0);
    session.assert_joint("fan", 35.0, 1e-9);
}

#[test]
fn a_jam_names_its_loop_and_a_reload_solves_from_where_it_was() {
    let mut session = Session::open(FOUR_BAR);
    session.slide(Control::Slider(0), 0.9);
    let jam = ((16.0 + 36.0 - 6.3_f64.powi(2)) / 48.0).acos().to_degrees();
    session.assert_joint("crank", jam, 1e-4);
    assert!(session.bench.controls.notice.as_ref().unwrap().contains("loop ring"));
    session.tap(&[Key::Left]);
    session.save(&FOUR_BAR.replace("rocker, 3.3", "rocker, 3.5"));
    session.assert_joint("crank", jam - 5.0, 1e-4);
    let rig = &session.stand().rig;
    let knee = rig.mechanism.frame(&rig.state, "knee").unwrap() * Point::origin();
    assert!(((knee - Point::new(6.0, 0.0, 0.0)).norm() - 3.5).abs() < 1e-8 && knee.y > 2.0);
}

#[test]
fn a_parallelogram_that_is_saved_while_flat_stays_one() {
    let text = "[OBJECT a]\nAxis=Z\n[OBJECT b]\nParent=a\nAt=0,2,0\nAxis=Z\n[OBJECT c]\nAt=5,0,0\nAxis=Z\n[LOOP l]\nPin=b,5,0,0\nTo=c,0,2,0\nFree=b,c";
    for (key, sign) in [(Key::Right, 1.0), (Key::Left, -1.0)] {
        let mut session = Session::open(text);
        session.tap(&[key; 18]);
        session.save(text);
        session.tap(&[key; 3]);
        session.assert_joint("c", 105.0 * sign, 1e-6);
    }
    // Nor does it cross when the pose on show is edited.
    let mut session = Session::open(&format!("{text}\n[POSE p]\na=60"));
    session.type_in("p");
    session.save(&format!("{text}\n[POSE p]\na=-60"));
    session.assert_joint("c", -60.0, 1e-6);
}

#[test]
fn undo_goes_back_a_gesture_at_a_time_even_over_a_reload() {
    let mut session = Session::open(ARM);
    session.slide(Control::Slider(0), 0.75);
    session.slide(Control::Slider(1), 0.4);
    session.type_in("r");
    session.save(&format!("[OBJECT first]\n{ARM}"));
    for (keys, base, tip) in [("z", 90.0, 18.0), ("z", 90.0, 0.0), ("zz", 0.0, 0.0), ("y", 90.0, 0.0)] {
        session.type_in(keys);
        session.assert_joint("base", base, 1e-9);
        session.assert_joint("tip", tip, 1e-9);
    }
}

#[test]
fn pointing_names_a_part_a_click_chooses_it_and_drags_move_it() {
    let mut session = Session::open(ARM);
    session.type_in("1o");
    session.click(session.pixel(100.0, 30.0, 5.0));
    assert_eq!((session.bench.pointer.hovered, session.bench.state_of(Action::Choose)), (Some(1), "tip".into()));
    session.wait(1.0);
    session.drag(session.pixel(100.0, 30.0, 5.0), session.pixel(90.0, 42.0, 5.0), Button::Left);
    session.assert_joint("tip", 12.0, 0.05);
    assert!((session.stand().rig.trails[0].last().unwrap() - Point::new(100.0, 12.0, 0.0)).norm() < 0.05);
    session.drag(session.pixel(80.0, 0.0, 5.0), session.pixel(30.0, 30.0, 5.0), Button::Left);
    session.assert_joint("base", 45.0, 0.3);
    session.type_in("r");
    session.send(Event::KeyDown(Key::Control));
    session.drag(session.pixel(100.0, 30.0, 5.0), session.pixel(116.0, 0.0, 5.0), Button::Left);
    let out = (116_f64.powi(2) - 100_f64.powi(2)).sqrt();
    session.assert_joint("tip", out - 30.0, 0.05);
    session.assert_joint("base", -out.atan2(100.0).to_degrees(), 0.05);
}

#[test]
fn zoom_and_pan_keep_a_point_under_the_pointer_and_a_double_click_centres_it() {
    let mut session = Session::open(ARM);
    let at = session.pixel(80.0, 0.0, 5.0);
    session.send(Event::Pointer(at));
    session.send(Event::Wheel(3.0));
    assert!((session.pixel(80.0, 0.0, 5.0) - at).norm() < 0.01);
    let to = Pixel::new(400.0, 100.0);
    session.drag(at, to, Button::Right);
    assert!((session.pixel(80.0, 0.0, 5.0) - to).norm() < 0.01);
    session.click(to);
    session.click(to);
    assert!((session.stand().camera.target - Point::new(80.0, 0.0, 5.0)).norm() < 0.01);
}

#[test]
fn a_measurement_snaps_to_corners() {
    let mut session = Session::open("[OBJECT a]\nBox=3,4,12");
    session.type_in("d");
    session.click(session.pixel(-1.48, -1.98, 6.0));
    session.click(session.pixel(1.5, 1.98, -5.97));
    assert_eq!(session.stand().measurement().unwrap(), "13 m  (x 3  y 4  z -12)");
}

#[test]
fn params_are_tried_at_round_values_and_counts_stay_whole() {
    let mut session = Session::open(ARM);
    session.slide(Control::Param(0), 0.51);
    session.slide(Control::Param(1), 0.75);
    let Some(Request::Try(trials)) = session.bench.requests.pop() else { panic!("nothing was tried") };
    assert_eq!(
        trials.iter().map(|trial| (&*trial.name, trial.value)).collect::<Vec<_>>(),
        [("long", 106.0), ("fins", 5.0)]
    );
    session.save(&ARM.replace("long=100", "long=90"));
    assert_eq!(session.bench.trials, trials[1..]);
}

#[test]
fn the_printed_sections_give_the_same_pose_and_view() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Left, Key::Down, Key::Right]);
    session.type_in("3v");
    let Some(Request::Print(sections)) = session.bench.requests.pop() else { panic!("nothing was printed") };
    let mut pasted = Session::open(&format!("{ARM}{sections}"));
    pasted.type_in("p");
    assert_eq!(pasted.stand().rig.state.values, [-5.0, 0.5]);
    assert!((pasted.pixel(100.0, 0.0, 9.0) - session.pixel(100.0, 0.0, 9.0)).norm() < 0.5);
}

#[test]
fn the_panel_scrolls_to_the_chosen_joint_and_paints_only_what_shows() {
    let text: String = (0..500).map(|id| format!("[OBJECT j{id}]\nAxis=Z\n")).collect();
    let mut session = Session::open(&text);
    session.tap(&[Key::Up]);
    assert!(session.find(Control::Slider(499)).is_some() && session.find(Control::Slider(480)).is_none());
    session.send(Event::Pointer(Pixel::new(100.0, 300.0)));
    session.send(Event::Wheel(6.0));
    assert!(session.find(Control::Slider(480)).is_some());
    session.tap(&[Key::Tab]);
    assert_eq!(session.bench.layout().space.left, 0.0);
}

fn any_event() -> impl Strategy<Value = (u8, usize, [f64; 2])> {
    (0..9_u8, 0..1000_usize, prop::array::uniform2(-20.0..420.0))
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn no_run_of_events_breaks_it(events in prop::collection::vec(any_event(), 120)) {
        let models = [&format!("{ARM}{WAVE}"), FOUR_BAR, "[OBJECT a]", "broken", "[OBJECT tip]\nAxis=Z\nLimits=3,3\nSpeed=1\nSphere=1e-4"];
        let keys = [Key::Up, Key::Down, Key::Left, Key::Right, Key::Tab, Key::Escape, Key::Shift, Key::Control];
        let buttons = [Button::Left, Button::Left, Button::Middle, Button::Right];
        let mut session = Session::open(models[0]);
        session.send(Event::Resized([400, 400]));
        for (kind, pick, [x, y]) in events {
            session.wait(0.05);
            match kind {
                0 => session.save(models[pick % models.len()]),
                1 => session.send(if pick % 3 == 0 { Event::KeyUp(keys[pick % 8]) } else { Event::KeyDown(keys[pick % 8]) }),
                2 => session.type_in(&" pmrzyf0123osbinawdcv+-h"[pick % 24..][..1]),
                3 => session.send(Event::ButtonDown(buttons[pick % 4])),
                4 => session.send(Event::ButtonUp(buttons[pick % 4])),
                5 => session.send(Event::Wheel(x / 20.0 - 10.0)),
                6 if pick % 4 == 0 => session.send(Event::Resized([x, y].map(|side| side.max(1.0) as usize))),
                _ => session.send(Event::Pointer(Pixel::new(x, y))),
            }
            let stand = session.stand();
            prop_assert!(stand.rig.model().movable().all(|id| stand.rig.model().joint(id).limits.holds(stand.rig.state.values[id])));
            prop_assert!(stand.camera.distance().is_normal() && session.image.size() == session.bench.options.size);
        }
    }
}
