//! The viewer's logic, driven with events and a clock of the test's own.

use super::*;
use crate::canvas::{Pixel, Rect};
use crate::geometry::Point;
use crate::import::{LoadOptions, Loaded, Loader};
use crate::kinematics::Posing;
use crate::model::Param;
use crate::viewer::event::{Button, Key};
use crate::viewer::keys::Action;
use crate::viewer::trials::load_saved;
use crate::viewer::ui::{Control, measurement};
use crate::{Projection, Style};
use proptest::prelude::*;

const ARM: &str = "[MODEL]\nUnit=mm\n[PARAMS]\nlong=100\nfins=3\n[OBJECT base]\nAxis=Z\nBox=long,10,10 | move 50,0,0\nBox=4,4,4 | around Z, fins\n\
                   [OBJECT tip]\nParent=base\nAt=100,0,0\nType=slide\nAxis=Y\nLimits=0,45\nBox=10,40,10 | move 0,20,0\nTrace=0,0,0\n";
const WAVE: &str = "[POSE up]\nbase=80\n[MOTION wave]\nEase=linear\n0=start\n4=up\n8=start\n";
const FOUR_BAR: &str = include_str!("../../../tests/cases/loops/cannot-close/model.ini");

struct Session {
    bench: Workbench,
    image: Image,
    /// The file as last saved, and the trials that it is loaded with.
    text: String,
    trials: Vec<Param>,
    loads: usize,
}

fn load(text: &str, trials: &[Param]) -> Loaded {
    let params = trials.iter().map(|trial| (trial.name.clone(), trial.value.to_string())).collect();
    Loader::new(LoadOptions { params, ..LoadOptions::default() }).load_text("model.ini", text)
}

fn scene(loaded: &Loaded) -> Option<Arc<Scene>> {
    loaded.mechanism.clone().map(|mechanism| Arc::new(Scene::new(mechanism, None)))
}

/// A crank of 1 and a rocker of 3, on pivots 4 apart. It closes at the start with a rod of up to 6, and the crank
/// goes right round with one of 2 to 6.
const LINKAGE: &str = "[PARAMS]\nrod=4\n[OBJECT crank]\nAxis=Z\nRod=0.1,0,0,0,1,0,0\n\
                       [OBJECT coupler]\nParent=crank\nAt=1,0,0\nAxis=Z\nStart=48\nRod=0.1,0,0,0,rod,0,0\n\
                       [OBJECT rocker]\nAt=4,0,0\nAxis=Z\nStart=96\nRod=0.1,0,0,0,3,0,0\n\
                       [LOOP ring]\nPin=coupler,rod,0,0\nTo=rocker,3,0,0\nFree=coupler,rocker\n";
const ROBOT_ARM: &str = include_str!("../../../models/robot-arm.ini");
const CRANE: &str = include_str!("../../../models/crane.ini");

/// The angle of that rocker with its knee above the pivots, by the law of cosines.
fn rocker_angle(crank: f64, rod: f64) -> f64 {
    let (x, y) = (4.0 - crank.to_radians().cos(), crank.to_radians().sin());
    let across = x.hypot(y);
    180.0 - (y.atan2(x) + ((across * across + 9.0 - rod * rod) / (6.0 * across)).acos()).to_degrees()
}

impl Session {
    fn open(text: &str) -> Self {
        let settings =
            Settings { picture: PictureOptions { size: [800, 600], ..Default::default() }, ..Default::default() };
        let mut session = Self {
            bench: Workbench::new(settings),
            image: Image::default(),
            text: String::new(),
            trials: Vec::new(),
            loads: 0,
        };
        session.save(text);
        session
    }

    /// Sends an event, and answers each request for a load as the loading thread would.
    fn send(&mut self, event: Event) {
        self.bench.handle(self.bench.now, event);
        while let Some(Request::Try(trials)) = self.bench.requests.pop_if(|request| matches!(request, Request::Try(_)))
        {
            let loaded = load(&self.text, &trials);
            self.loads += 1;
            if loaded.mechanism.is_some() {
                self.trials = trials;
            }
            self.bench.handle(self.bench.now, Event::Tried(scene(&loaded), loaded.report));
        }
        self.bench.draw(&mut self.image);
    }

    fn save(&mut self, text: &str) {
        self.text = text.into();
        let loaded = load_saved(&mut self.trials, |trials| {
            self.loads += 1;
            load(text, trials)
        });
        self.send(Event::Loaded(scene(&loaded), loaded.report));
    }

    /// Holds a key for some seconds at 60 frames a second, and calls `check` on each frame.
    fn hold(&mut self, key: Key, seconds: f64, mut check: impl FnMut(&Self)) {
        self.send(Event::KeyDown(key));
        for _ in 0..(seconds * 60.0) as usize {
            self.wait(1.0 / 60.0);
            check(self);
        }
        self.send(Event::KeyUp(key));
    }

    fn camera(&self) -> crate::render::Camera {
        self.viewport().camera.current
    }

    /// Whether each corner of the model's meshes is in the space that the controls leave.
    fn shows_whole_model(&self) -> bool {
        let (model, frames, lens) =
            (self.viewport().editor.model(), self.viewport().editor.frames(), self.viewport().lens());
        let space = self.bench.layout().space;
        model.posed_geoms(&frames).all(|posed| {
            let (mesh, transform) = (posed.mesh(), posed.transform());
            let mut corners = mesh.positions.iter().map(|corner| transform.transform_point(corner));
            corners.all(|corner| lens.project(&corner).is_some_and(|pixel| space.contains(pixel)))
        })
    }

    fn joint(&self, joint: &str) -> f64 {
        let editor = &self.viewport().editor;
        editor.mechanism.value(&editor.state, joint).unwrap()
    }

    /// The params of the model on show.
    fn params(&self) -> Vec<f64> {
        self.viewport().editor.model().params.iter().map(|param| param.value).collect()
    }

    fn notice(&self) -> &str {
        self.bench.controls.notice.as_deref().unwrap_or_default()
    }

    fn has_quit(&self) -> bool {
        self.bench.requests.iter().any(|request| matches!(request, Request::Quit(_)))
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

    fn begin_drag(&mut self, from: Pixel, to: Pixel, button: Button) {
        for event in [Event::Pointer(from), Event::ButtonDown(button), Event::Pointer(to)] {
            self.send(event);
        }
    }

    fn drag(&mut self, from: Pixel, to: Pixel, button: Button) {
        self.begin_drag(from, to, button);
        self.send(Event::ButtonUp(button));
    }

    fn click(&mut self, at: Pixel) {
        self.drag(at, at, Button::Left);
    }

    /// Clicks a fraction of the way along a control.
    fn slide(&mut self, control: Control, fraction: f64) {
        let rect = self.find(control).unwrap();
        self.click(Pixel::new(rect.left + rect.width() * fraction, rect.centre().y));
    }

    fn find(&self, control: Control) -> Option<Rect> {
        self.bench.ui.hotspots.iter().find(|(_, other)| *other == control).map(|(rect, _)| *rect)
    }

    fn viewport(&self) -> &Viewport {
        self.bench.viewport.as_ref().unwrap()
    }

    fn pixel(&self, x: f64, y: f64, z: f64) -> Pixel {
        self.viewport().lens().project(&Point::new(x, y, z)).unwrap()
    }

    #[track_caller]
    fn assert_joint(&self, joint: &str, expected: f64, tolerance: f64) {
        let found = self.joint(joint);
        assert!((found - expected).abs() <= tolerance, "{joint} is {found}, not {expected}");
    }
}

#[test]
fn on_a_slow_machine_a_large_picture_is_coarse_while_it_moves_and_sharp_soon_after() {
    for (size, is_slow, is_coarse) in
        [([1400, 1200], true, true), ([1400, 1200], false, false), ([1400, 1080], true, false)]
    {
        let mut session = Session::open(ROBOT_ARM);
        session.bench.is_slow = is_slow;
        session.send(Event::Resized(size));
        session.send(Event::Pointer(Pixel::new(900.0, 100.0)));
        session.wait(1.0);
        for _ in 0..2 {
            session.wait(1.0 / 60.0);
            session.send(Event::Wheel(0.1));
        }
        let is_doubled =
            |image: &Image| image.pixels()[600 * 1400..][600..1200].chunks(2).all(|pair| pair[0] == pair[1]);
        assert_eq!(is_doubled(&session.image), is_coarse);
        assert_eq!(session.bench.wakes_at().is_some_and(|time| time < session.bench.now + 0.05), is_coarse);
        session.wait(0.05);
        assert_eq!(session.bench.is_stale, is_coarse);
        session.bench.draw(&mut session.image);
        assert!(!is_doubled(&session.image) && session.bench.wakes_at().is_none());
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
    let camera = session.camera();
    session.save("[OBJECT first]\nAxis=X\nSphere=9");
    session.save(&format!("[OBJECT first]\nAxis=X\n{ARM}"));
    session.tap(&[Key::Right]);
    session.assert_joint("base", 5.0, 0.0);
    session.assert_joint("tip", 1.0, 0.0);
    assert_eq!(session.camera(), camera);
}

#[test]
fn an_edited_start_or_view_takes_effect() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Right, Key::Down, Key::Right]);
    session.type_in("so");
    session.save(&format!("{ARM}Start=30\n[VIEW]\nStyle=xray\nEye=0,0,500"));
    session.assert_joint("base", 5.0, 0.0);
    session.assert_joint("tip", 30.0, 0.0);
    let (viewport, options) = (session.viewport(), &session.bench.options);
    assert_eq!(
        (viewport.render_settings(options).style, session.camera().projection, session.camera().eye.z),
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
    assert!(session.find(Control::Problems).is_some() && session.find(Control::Slider(1.into())).is_some());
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
fn a_jam_names_its_loop_and_a_reload_keeps_the_crank_where_it_was() {
    let mut session = Session::open(FOUR_BAR);
    session.slide(Control::Slider(0.into()), 0.9);
    let jam = ((16.0 + 36.0 - 6.3_f64.powi(2)) / 48.0).acos().to_degrees();
    session.assert_joint("crank", jam, 1e-4);
    assert!(session.bench.controls.notice.as_ref().unwrap().contains("loop ring"));
    session.tap(&[Key::Left]);
    session.save(&FOUR_BAR.replace("rocker, 3.3", "rocker, 3.5"));
    session.assert_joint("crank", jam - 5.0, 1e-4);
    let editor = &session.viewport().editor;
    let knee = editor.mechanism.frame(&editor.state, "knee").unwrap() * Point::origin();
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
    session.slide(Control::Slider(0.into()), 0.75);
    session.slide(Control::Slider(1.into()), 0.4);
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
    assert_eq!(
        (session.bench.pointer.hover.object, session.bench.status().state_of(Action::Choose)),
        (Some(1.into()), "tip".into())
    );
    session.wait(1.0);
    session.drag(session.pixel(100.0, 30.0, 5.0), session.pixel(90.0, 42.0, 5.0), Button::Left);
    session.assert_joint("tip", 12.0, 0.05);
    assert!((session.viewport().editor.trails[0].last().unwrap() - Point::new(100.0, 12.0, 0.0)).norm() < 0.05);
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
    assert!((session.camera().target - Point::new(80.0, 0.0, 5.0)).norm() < 0.01);
}

#[test]
fn a_measurement_snaps_to_corners() {
    let mut session = Session::open("[OBJECT a]\nBox=3,4,12");
    session.type_in("d");
    session.click(session.pixel(-1.48, -1.98, 6.0));
    session.click(session.pixel(1.5, 1.98, -5.97));
    assert_eq!(measurement(session.viewport()).unwrap(), "13 m  (x 3  y 4  z -12)");
}

#[test]
fn params_are_tried_at_round_values_and_counts_stay_whole() {
    let mut session = Session::open(ARM);
    session.slide(Control::Param(0), 0.51);
    session.slide(Control::Param(1), 0.75);
    assert_eq!((session.params(), session.loads), (vec![106.0, 5.0], 3));
    session.save(&format!("{ARM}Color=red"));
    assert_eq!((session.params(), session.loads), (vec![106.0, 5.0], 4));
    session.save(&ARM.replace("long=100", "long=90"));
    assert_eq!(session.params(), [90.0, 5.0]);
    session.save(&ARM.replace("fins=3", "").replace("fins", "3"));
    assert!(session.params() == [100.0] && session.bench.controls.problems.text.is_empty());
}

#[test]
fn a_param_stops_at_the_last_value_that_works_and_says_why() {
    // The rod reaches 3 + 3.03 at most, and its slider runs from 0.4 to 8 in steps of 0.05.
    let mut session = Session::open(&LINKAGE.replace("rocker,3,", "rocker,3.03,"));
    let track = session.find(Control::Param(0)).unwrap();
    let along = |fraction: f64| Pixel::new(track.left + track.width() * fraction, track.centre().y);
    session.begin_drag(along(0.5), along(0.9), Button::Left);
    assert_eq!(session.params(), [6.0]);
    assert!(session.notice().starts_with("rod stops at 6. At 6.05, the loop ring cannot"), "{}", session.notice());
    assert!(session.bench.controls.problems.text.is_empty() && !session.bench.title().contains("error"));
    let loads = session.loads;
    session.send(Event::Pointer(along(1.0)));
    assert_eq!((session.params(), session.loads), (vec![6.0], loads));
    session.send(Event::Pointer(along(4.6 / 7.6)));
    session.send(Event::ButtonUp(Button::Left));
    assert_eq!(session.params(), [5.0]);
    session.type_in("z");
    assert_eq!(session.params(), [4.0]);
}

#[test]
fn a_trial_that_a_save_makes_impossible_ends_and_the_file_is_not_blamed() {
    let mut session = Session::open(LINKAGE);
    session.slide(Control::Param(0), 5.1 / 7.6);
    session.save(&LINKAGE.replace("rocker,3,", "rocker,2,"));
    assert!(session.params() == [4.0] && session.bench.controls.problems.text.is_empty());
    assert!(session.notice().contains("rod at 5.5"), "{}", session.notice());
}

#[test]
fn undo_and_redo_cover_params_and_reset() {
    let mut session = Session::open(ARM);
    session.slide(Control::Param(0), 0.51);
    session.tap(&[Key::Right]);
    session.slide(Control::Param(1), 0.75);
    let steps =
        [('r', 100, 3, 0), ('z', 106, 5, 5), ('z', 106, 3, 5), ('z', 106, 3, 0), ('z', 100, 3, 0), ('y', 106, 3, 0)];
    for (key, long, fins, base) in steps {
        session.type_in(&key.to_string());
        assert_eq!((session.params(), session.joint("base")), (vec![long.into(), fins.into()], base.into()));
    }
}

#[test]
fn undoing_a_param_frees_the_joint_that_it_jammed() {
    let mut session = Session::open(&LINKAGE.replace("crank]", "crank]\nSpeed=170"));
    session.wait(1.0);
    session.type_in(" ");
    session.slide(Control::Param(0), 1.1 / 7.6);
    // A rod of 1.5 and the rocker span 4.5.
    session.assert_joint("crank", ((17.0 - 4.5_f64.powi(2)) / 8.0).acos().to_degrees(), 1e-3);
    session.type_in("z");
    session.assert_joint("crank", 170.0, 1e-9);
    session.assert_joint("rocker", rocker_angle(170.0, 4.0), 1e-6);
}

#[test]
fn escape_closes_the_box_of_errors_or_warnings_before_it_quits() {
    let warned = format!("Axis=Z\n{ARM}");
    for (text, is_error) in [(ARM.replace("Limits", "Limist"), true), (warned, false)] {
        let mut session = Session::open(ARM);
        session.tap(&[Key::Right]);
        session.save(&text);
        let problems = &session.bench.controls.problems;
        assert!(problems.is_showing() && problems.has_errors == is_error, "{}", problems.text);
        session.tap(&[Key::Escape]);
        let reminder = session.find(Control::Problems).unwrap();
        assert!(!session.has_quit() && session.bench.layout().footer.contains(reminder.centre()));
        session.click(reminder.centre());
        assert!(session.bench.layout().space.overlaps(session.find(Control::Problems).unwrap()));
        session.tap(&[Key::Escape]);
        assert!(!session.has_quit() && session.joint("base") == 5.0);
        session.save(&text);
        assert_eq!(session.bench.controls.problems.is_showing(), is_error);
        session.save(ARM);
        session.tap(&[Key::Escape]);
        assert!(session.has_quit());
    }
}

#[test]
fn the_camera_keeps_a_driven_model_in_view_never_comes_nearer_and_then_sleeps() {
    for text in [ROBOT_ARM, CRANE] {
        let mut session = Session::open(text);
        let opening = session.camera().distance();
        let mut distance = opening;
        for key in [Key::Left, Key::Right, Key::Left].repeat(3).chunks(3).flat_map(|keys| [keys, &[Key::Down]].concat())
        {
            session.hold(key, if key == Key::Down { 0.0 } else { 3.0 }, |session| {
                assert!(session.shows_whole_model() && session.camera().distance() >= distance * (1.0 - 1e-12));
                distance = session.camera().distance();
            });
            session.wait(0.5);
            assert!(!session.bench.is_moving());
        }
        assert!(distance > opening * 1.05 && distance < opening * 3.0, "{opening} to {distance}");
        session.type_in("r");
        session.wait(0.5);
        session.bench.draw(&mut session.image);
        session.wait(0.5);
        assert!(!session.bench.is_stale && session.camera().distance() >= distance * (1.0 - 1e-12));
    }
}

#[test]
fn the_camera_eases_after_a_jump_unless_the_user_or_the_file_has_placed_it() {
    let text = format!("{ARM}[POSE up]\nbase=120");
    let mut session = Session::open(&text);
    let opening = session.camera();
    session.type_in("p");
    assert!(session.camera() == opening && !session.shows_whole_model());
    session.wait(0.1);
    let on_the_way = session.camera().distance();
    session.wait(0.4);
    assert!(opening.distance() < on_the_way && on_the_way < session.camera().distance());
    assert!(session.shows_whole_model() && !session.bench.is_moving());

    let (mut zoomed, placed) = (Session::open(&text), Session::open(&format!("{text}\n[VIEW]\nEye=50,0,90")));
    zoomed.send(Event::Wheel(1.0));
    for mut session in [zoomed, placed] {
        let camera = session.camera();
        session.type_in("p");
        session.wait(0.5);
        assert_eq!(session.camera(), camera);
    }
}

#[test]
fn the_camera_waits_until_a_dragged_part_is_let_go() {
    let mut session = Session::open(ARM);
    let camera = session.camera();
    let [from, to] = [session.pixel(80.0, 0.0, 5.0), session.pixel(10.0, 50.0, 5.0)];
    session.begin_drag(from, to, Button::Left);
    session.wait(0.5);
    assert!(session.camera() == camera && !session.shows_whole_model());
    session.send(Event::ButtonUp(Button::Left));
    session.wait(0.5);
    assert!(session.shows_whole_model());
}

#[test]
fn only_a_save_that_changes_the_geometry_moves_the_camera_or_the_ground() {
    let mut session = Session::open(ARM);
    session.hold(Key::Left, 1.5, |_| ());
    session.wait(0.5);
    let (camera, stage) = (session.camera(), session.viewport().envelope.stage.bounds);
    session.save(&format!("{ARM}Color=red"));
    session.wait(0.5);
    assert_eq!((session.camera(), session.viewport().envelope.stage.bounds), (camera, stage));
    session.save(&ARM.replace("long=100", "long=2000"));
    session.wait(0.5);
    assert!(session.shows_whole_model());
    session.save(ARM);
    session.wait(0.5);
    assert!(session.shows_whole_model() && session.camera().distance() < camera.distance() * 1.5);
}

#[test]
fn a_linkage_that_jammed_comes_back_in_the_assembly_that_pose_gives_with_its_ground() {
    let text = LINKAGE.replace("crank]", "crank]\nSpeed=60");
    for (seconds, rod) in [(1, "rod=1.5"), (4, "rod=1.5"), (8, "rod=0.9"), (4, "rod=1.9")] {
        let mut session = Session::open(&text);
        let stage = session.viewport().envelope.stage.bounds;
        (0..seconds).for_each(|_| session.wait(1.0));
        session.save(&text.replace("rod=4", rod));
        (0..70).for_each(|_| session.wait(0.1));
        assert!(!session.viewport().editor.is_playing());
        session.save(&text);
        let (editor, crank) = (&session.viewport().editor, session.joint("crank"));
        let posed = editor.mechanism.pose(&Posing { set: vec![("crank".into(), crank)], ..Posing::default() }).unwrap();
        session.assert_joint("coupler", editor.mechanism.value(&posed, "coupler").unwrap(), 1e-6);
        session.assert_joint("rocker", rocker_angle(crank, 4.0), 1e-6);
        assert_eq!(session.viewport().envelope.stage.bounds, stage);
    }
}

#[test]
fn a_save_after_thousands_of_turns_keeps_the_crank_and_its_assembly() {
    let text = LINKAGE.replace("crank]", "crank]\nSpeed=60");
    let mut session = Session::open(&text);
    let crank = 5000.0 * 360.0 + 100.0;
    let editor = &mut session.bench.viewport.as_mut().unwrap().editor;
    for part in 1..=10 {
        editor.mechanism.set(&mut editor.state, "crank", crank * f64::from(part) / 10.0).unwrap();
    }
    session.save(&text.replace("rod=4", "rod=4.5"));
    session.assert_joint("crank", crank, 0.0);
    session.assert_joint("rocker", rocker_angle(100.0, 4.5), 1e-5);
}

#[test]
fn the_printed_sections_give_the_same_pose_and_view() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Left, Key::Down, Key::Right]);
    session.type_in("3v");
    let Some(Request::Print(sections)) = session.bench.requests.pop() else { panic!("nothing was printed") };
    let mut pasted = Session::open(&format!("{ARM}{sections}"));
    pasted.type_in("p");
    assert_eq!([0, 1].map(|id| pasted.viewport().editor.state.value(id.into())), [-5.0, 0.5]);
    assert!((pasted.pixel(100.0, 0.0, 9.0) - session.pixel(100.0, 0.0, 9.0)).norm() < 0.5);
}

#[test]
fn the_panel_scrolls_to_the_chosen_joint_and_paints_only_what_shows() {
    let text: String = (0..500).map(|id| format!("[OBJECT j{id}]\nAxis=Z\n")).collect();
    let mut session = Session::open(&text);
    session.tap(&[Key::Up]);
    assert!(session.find(Control::Slider(499.into())).is_some() && session.find(Control::Slider(480.into())).is_none());
    session.send(Event::Pointer(Pixel::new(100.0, 300.0)));
    session.send(Event::Wheel(6.0));
    assert!(session.find(Control::Slider(480.into())).is_some());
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
        let models = [&format!("{ARM}{WAVE}"), FOUR_BAR, LINKAGE, "[OBJECT a]", "broken", "[OBJECT tip]\nAxis=Z\nLimits=3,3\nSpeed=1\nSphere=1e-4"];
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
            let viewport = session.viewport();
            prop_assert!(viewport.editor.model().dofs_in_order().all(|id| viewport.editor.model().dofs[id].limits.holds(viewport.editor.state.value(id))));
            prop_assert!(session.camera().distance().is_normal() && session.image.size() == session.bench.options.size);
        }
    }
}

#[test]
fn a_drag_turns_a_ball_and_slides_a_free_joint_to_the_pointer() {
    for (kind, to) in [("ball", Point::new(4.0, 3.0, 0.0)), ("free", Point::new(2.0, 1.0, 0.0))] {
        let mut session =
            Session::open(&format!("[VIEW]\nEye=0,0,40\nTarget=0,0,0\n[OBJECT rod]\nType={kind}\nBox=12,0.4,0.001"));
        session.drag(session.pixel(5.0, 0.0, 0.0), session.pixel(to.x, to.y, to.z), Button::Left);
        assert!((session.viewport().editor.frames().raw[0] * Point::new(5.0, 0.0, 0.0) - to).norm() < 0.01, "{kind}");
        session.assert_joint("rod.rz", if kind == "ball" { 0.75_f64.atan().to_degrees() } else { 0.0 }, 0.1);
    }
}

#[test]
fn what_is_picked_up_is_where_the_motion_has_it_after_a_scrub_or_a_save() {
    let text = "[OBJECT hook]\nType=slide\nAxis=X\n[OBJECT crate]\nBox=1,1,1\n[POSE held]\ncrate.holder=hook\n[POSE far]\nhook=8\n\
                [MOTION carry]\nEase=linear\n0=start\n1=held\n3=held,far\n4=start\n";
    let mut session = Session::open(text);
    let assert_at =
        |session: &Session, x: f64| assert!((session.viewport().editor.frames().raw[1].translation.x - x).abs() < 1e-6);
    for (fraction, x) in [(0.9, 8.0), (0.5, 4.0), (0.1, 0.0), (0.875, 8.0)] {
        session.slide(Control::Timeline, fraction);
        assert_at(&session, x);
    }
    session.save(&text.replace("hook=8", "hook=6"));
    assert_at(&session, 6.0);
}

#[test]
fn a_measure_is_shown_live_with_its_curve_over_the_cycle_or_the_chosen_joint() {
    for (speed, angle_at) in [("Speed=90", 90.0), ("Limits=0,120", 30.0)] {
        let mut session = Session::open(&format!(
            "[OBJECT arm]\nAxis=Z\n{speed}\nMass=2\nBox=2,0.1,0.1 | move 1,0,0\n[MEASURES]\ntorque=holding(arm)"
        ));
        session.wait(0.5);
        session.tap(&[Key::Right]);
        let (gauges, torque) = (&session.viewport().gauges, |angle: f64| 19.62 * angle.to_radians().cos());
        assert!(session.joint("arm") > 0.0 && (gauges.values[0].unwrap() - torque(session.joint("arm"))).abs() < 1e-9);
        let (_, quarter) = gauges.curves.iter().find(|(at, _)| *at == 0.25).unwrap();
        // The key has put the wheel 5° ahead of its clock.
        let ahead = if angle_at == 90.0 { 5.0 } else { 0.0 };
        assert!((quarter[0].unwrap() - torque(angle_at + ahead)).abs() < 1e-6, "{quarter:?}");
        assert!(session.bench.layout().space.right < 800.0);
    }
}

#[test]
fn clashes_show_once_they_are_checked_and_late_answers_are_dropped() {
    let text = |post: f64| {
        format!(
            "[OBJECT cart]\nType=slide\nAxis=X\nLimits=0,8\nSpeed=1\nBox=2,2,2\n[OBJECT post]\nAt={post},0,0\nBox=2,4,1"
        )
    };
    let mut session = Session::open(&text(1.0));
    let due = |session: &mut Session| {
        session.bench.request_inspections();
        let run = |request| if let Request::Inspect(due) = request { due.run() } else { None };
        Vec::from_iter(std::mem::take(&mut session.bench.requests).into_iter().filter_map(run))
    };
    let has_red = |session: &Session| {
        session.image.pixels().iter().map(|pixel| pixel.to_le_bytes()).any(|[b, g, r, _]| r > 150 && g < 60 && b < 60)
    };
    assert!(due(&mut session).is_empty());
    session.send(Event::KeyDown(Key::Typed('x')));
    let verdicts = due(&mut session);
    assert!(!has_red(&session) && due(&mut session).is_empty());
    verdicts.into_iter().for_each(|verdict| session.send(Event::Inspected(verdict)));
    assert!(has_red(&session));
    // They overlap for the first and the last 3 of 16 seconds.
    let spans = session.viewport().clashes.spans.clone().unwrap();
    assert_eq!(Vec::from_iter(spans.as_flattened().iter().map(|at| (at * 16e3).round())), [0.0, 3e3, 13e3, 16e3]);

    session.save(&text(0.5));
    let late = due(&mut session);
    session.save(&text(20.0));
    due(&mut session).into_iter().chain(late).for_each(|verdict| session.send(Event::Inspected(verdict)));
    assert!(!has_red(&session) && session.viewport().clashes.spans == Some(Vec::new()));
}
