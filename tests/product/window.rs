//! The real window, on an X server of its own. These need Xvfb, xdotool, xclip, xwd and setxkbmap:
//! `cargo test -- --ignored` runs them.
#![cfg(target_os = "linux")]

use crate::{armini, assert_near};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, ChildStdout, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

/// Seen from the front at 100 pixels to the unit, so that tests can tell where things are.
const MODEL: &str = "[VIEW]\nEye=0,0,3\nTarget=0,0,0\nFov=90\nProjection=orthographic\nStyle=flat\nShading=0\nBackground=black\n\
                     [OBJECT a]\nAxis=Z\nBox=2,0.3,0.1 | move 1,0,0\n[OBJECT b]\nParent=a\nAt=2,0,0\nAxis=Z\nLimits=-90,90\nBox=0.3,1,0.1 | move 0,0.5,0\n\
                     [OBJECT lamp]\nAt=-2,-2,0\nBox=1,1,1\nColor=red\n";
/// The middle of what an 800×600 window's panel and footer leave.
const ORIGIN: [i32; 2] = [542, 285];
/// The colour of the lamp's pixels: half its own, with no shading.
const RED: [u8; 3] = [128, 0, 0];
const BLUE: [u8; 3] = [0, 0, 128];

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = Command::new("sh").args(["-c", &format!("kill {} 2>/dev/null", self.0.id())]).status();
        let _ = self.0.wait();
    }
}

struct Window {
    viewer: Running,
    printed: BufReader<ChildStdout>,
    id: String,
    display: String,
    folder: tempfile::TempDir,
    _server: Running,
}

#[track_caller]
fn wait_for(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(30), "never saw {what}");
        sleep(Duration::from_millis(20));
    }
}

impl Window {
    /// Opens `model.ini`, which is a symlink to `real/model.ini` if it is `linked`.
    fn open(text: &str, linked: bool) -> Self {
        Self::open_with(text, linked, &[])
    }

    /// The same with more arguments. `log.csv` holds `a` at 30.
    fn open_with(text: &str, linked: bool, arguments: &[&str]) -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1000x800x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Running(server.expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let folder = tempfile::tempdir().unwrap();
        if linked {
            fs::create_dir(folder.path().join("real")).unwrap();
            std::os::unix::fs::symlink("real/model.ini", folder.path().join("model.ini")).unwrap();
        }
        fs::write(folder.path().join("model.ini"), text).unwrap();
        fs::write(folder.path().join("log.csv"), "time,a\n0,30\n9,30\n").unwrap();
        let mut command = armini(folder.path());
        command.args(["model.ini", "--size", "800x600"]).env("DISPLAY", &display).env("XMODIFIERS", "@im=absent");
        let mut viewer = Running(
            command
                .args(arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(fs::File::create(folder.path().join("said")).unwrap())
                .spawn()
                .unwrap(),
        );
        let printed = BufReader::new(viewer.0.stdout.take().unwrap());
        let mut window = Self { viewer, printed, id: String::new(), display, folder, _server: server };
        window.id = window.xdotool("search --sync --onlyvisible --name armini");
        window.xdotool(&format!("windowmove {0} 0 0 windowfocus --sync {0}", window.id));
        wait_for("a picture", || window.pixel([2, 300]) != [0; 3]);
        window
    }

    fn run(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(program)
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("the X tools are installed");
        assert!(output.status.success(), "{program} {arguments}: {output:?}");
        output.stdout
    }

    fn xdotool(&self, arguments: &str) -> String {
        String::from_utf8(self.run("xdotool", arguments)).unwrap().trim().to_owned()
    }

    fn drag(&self, [x, y]: [i32; 2], to: [i32; 2], button: u8) {
        let halfway = format!("{} {}", (x + to[0]) / 2, (y + to[1]) / 2);
        self.xdotool(&format!("mousemove {x} {y} sleep 0.2 mousedown {button} sleep 0.2 mousemove {halfway} sleep 0.1 mousemove {} {} sleep 0.2 mouseup {button} sleep 0.2", to[0], to[1]));
    }

    /// Red, green and blue, from a screenshot.
    fn pixel(&self, [x, y]: [i32; 2]) -> [u8; 3] {
        let dump = self.run("xwd", "-root -silent");
        let at = dump.len() - 1000 * 800 * 4 + (y * 1000 + x) as usize * 4;
        [dump[at + 2], dump[at + 1], dump[at]]
    }

    #[track_caller]
    fn wait_for_lamp(&self, color: [u8; 3]) {
        wait_for("the lamp's colour", || {
            self.pixel(at(-2.0, -1.7)).iter().zip(color).all(|(found, expected)| found.abs_diff(expected) <= 1)
        });
    }

    /// Presses the key that prints the pose and the view, and returns the lines.
    fn sections(&mut self) -> Vec<String> {
        self.xdotool("key v");
        (&mut self.printed).lines().map(Result::unwrap).take_while(|line| !line.starts_with("Background")).collect()
    }

    /// The value on one of those lines.
    fn value(&mut self, key: &str) -> String {
        self.sections().iter().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = ")).unwrap().to_owned()
    }

    fn joint(&mut self, name: &str) -> f64 {
        self.value(name).parse().unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn shows_error(&self) -> bool {
        self.xdotool(&format!("getwindowname {}", self.id)).contains("(error)")
    }
}

/// The pixel of a point of the model.
fn at(x: f64, y: f64) -> [i32; 2] {
    [ORIGIN[0] + (x * 100.0) as i32, ORIGIN[1] - (y * 100.0) as i32]
}

#[test]
#[ignore = "needs Xvfb"]
fn typing_finding_the_menu_and_the_clipboard_work_and_no_tap_is_lost() {
    let mut window = Window::open(MODEL, false);
    window.xdotool("key Return");
    window.xdotool("type sqrt(9)*12.55");
    window.xdotool("key BackSpace Return slash b Return Return minus 7 KP_Enter");
    assert_eq!((window.joint("a"), window.joint("b")), (37.5, -7.0));
    wait_for("the copy", || window.run("xclip", "-o -selection clipboard").starts_with(b"[POSE pose2]\na = 37.5\n"));
    // The menu's second row is the style, of which there are five. Each tap is over at once.
    window.xdotool("key e sleep 1");
    let (rows, bottom) = (18, 600 - 30 - 16);
    window.xdotool(&format!("mousemove 100 {} click --repeat 11 --delay 40 1 sleep 1", bottom - 23 * (rows - 1) + 12));
    assert_eq!(window.value("Style"), "wire");
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_drive_the_joints_and_quit() {
    let mut window = Window::open(MODEL, false);
    window.xdotool("key --delay 0 Right Right Right Left Down Left shift+Left");
    assert_eq!((window.joint("a"), window.joint("b")), (10.0, -2.2));
    window.xdotool("keydown Right sleep 2.5 keyup Right");
    assert_eq!(window.joint("b"), 90.0);
    window.xdotool("key ctrl+z");
    assert_eq!(window.joint("b"), -2.2);
    // On an AZERTY keyboard these two keys are labelled Z and A, and the next one types `é` under its 2.
    window.run("setxkbmap", "fr");
    window.xdotool("key 25 24 11");
    assert_eq!(window.joint("b"), -2.0);
    assert_ne!(window.value("Eye"), "0, 0, 3");
    window.xdotool("key c key c key q");
    assert!(window.viewer.0.wait().unwrap().success());
    assert!(
        ["model-1.png", "model-2.png"].iter().all(|name| fs::read(window.path(name)).unwrap().starts_with(b"\x89PNG"))
    );
    assert_eq!(fs::read_to_string(window.path("model.ini")).unwrap(), MODEL);
}

#[test]
#[ignore = "needs Xvfb"]
fn each_kind_of_save_shows_and_keeps_the_pose() {
    let blue = MODEL.replace("red", "blue");
    for linked in [false, true] {
        let mut window = Window::open(MODEL, linked);
        let (file, spare) = (window.path(if linked { "real/model.ini" } else { "model.ini" }), window.path("spare"));
        window.xdotool("key Right");
        window.wait_for_lamp(RED);
        fs::write(&file, &blue).unwrap();
        window.wait_for_lamp(BLUE);
        for (text, color) in [(MODEL, RED), (&blue, BLUE)] {
            fs::write(&spare, text).unwrap();
            fs::rename(&spare, &file).unwrap();
            window.wait_for_lamp(color);
        }
        fs::remove_file(&file).unwrap();
        sleep(Duration::from_millis(20));
        fs::write(&file, format!("{MODEL}[OBJECT more]\nInclude=more.ini")).unwrap();
        fs::write(window.path("more.ini"), "[OBJECT cover]\nAt=-2,-2,1\nBox=1,1,0.1\nColor=lime").unwrap();
        window.wait_for_lamp([0, 128, 0]);
        fs::write(window.path("more.ini"), "[OBJECT cover]").unwrap();
        window.wait_for_lamp(RED);
        assert_eq!(window.joint("a"), 5.0);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_broken_save_shows_its_error_over_the_last_good_model_but_a_slow_one_does_not() {
    let mut window = Window::open("[OBJECT a]\nAxsi=Z", false);
    wait_for("the error at launch", || window.shows_error());
    fs::write(window.path("model.ini"), MODEL).unwrap();
    window.wait_for_lamp(RED);
    let mut file = fs::File::create(window.path("model.ini")).unwrap();
    for piece in MODEL.replace("red", "blue").as_bytes().chunks(61) {
        sleep(Duration::from_millis(30));
        file.write_all(piece).unwrap();
    }
    window.wait_for_lamp(BLUE);
    assert_eq!(fs::read_to_string(window.path("said")).unwrap().matches("error:").count(), 1);

    fs::write(window.path("model.ini"), MODEL.replace("red", "rde")).unwrap();
    wait_for("the error", || window.shows_error());
    window.wait_for_lamp(BLUE);
    window.xdotool("key Left");
    assert_eq!(window.joint("a"), -5.0);
    fs::write(window.path("model.ini"), MODEL).unwrap();
    wait_for("the error go", || !window.shows_error());
}

#[test]
#[ignore = "needs Xvfb"]
fn the_mouse_slides_picks_drags_and_steers() {
    let mut window = Window::open(MODEL, false);
    // The second row's slider, past its end.
    window.drag([150, 132], [283, 132], 1);
    assert_eq!(window.joint("b"), 90.0);
    window.xdotool("key r");
    window.drag(at(1.0, 0.0), at(1.0, 0.0), 1);
    window.xdotool("key Left");
    assert_eq!((window.joint("a"), window.joint("b")), (-5.0, 0.0));
    window.xdotool("key r");
    window.drag(at(1.5, 0.0), at(1.0, -1.0), 1);
    assert_near(window.joint("a"), -45.0, 1.0);
    window.xdotool("key r keydown ctrl");
    // With arms of 2 and 0.9, a point 2.9 away needs them in line.
    window.drag(at(2.0, 0.9), at(0.0, -2.95), 1);
    window.xdotool("keyup ctrl");
    assert_near(window.joint("a"), -90.0, 2.0);
    assert_near(window.joint("b"), -90.0, 2.0);
    window.drag(at(-1.0, -1.0), at(-2.0, -1.0), 3);
    assert_eq!(window.value("Eye"), "1, 0, 3");
    window.xdotool("click 4 sleep 0.2");
    assert!(window.value("Eye").ends_with("2.6087"), "3 / 1.15");
    window.xdotool(&format!("windowsize {} 1000 800", window.id));
    wait_for("the footer move", || window.pixel([990, 797]) == window.pixel([2, 400]));
}

#[test]
#[ignore = "needs Xvfb"]
fn escape_closes_the_errors_and_only_then_quits() {
    let mut window = Window::open(MODEL, false);
    window.xdotool("key Right");
    fs::write(window.path("model.ini"), MODEL.replace("red", "rde")).unwrap();
    wait_for("the box", || window.pixel([320, 18]) != [0; 3]);
    window.xdotool("key Escape");
    wait_for("the box close", || window.pixel([320, 18]) == [0; 3]);
    assert_eq!(window.joint("a"), 5.0);
    window.xdotool("key Escape");
    assert!(window.viewer.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb"]
fn the_camera_backs_away_from_a_moving_part_and_a_new_colour_leaves_it_there() {
    let text = "[VIEW]\nFrom=0,0,1\nStyle=flat\nShading=0\nBackground=black\n[OBJECT post]\nBox=1,1,0.1\nColor=red\n\
                [OBJECT lift]\nType=slide\nAxis=Y\nLimits=0,9\nBox=0.5,1,0.1\nColor=white\n";
    let mut window = Window::open(text, false);
    window.xdotool("keydown Right");
    wait_for("the lift at the top", || window.joint("lift") == 9.0);
    window.xdotool("keyup Right sleep 0.5");
    // The model is now 10 high, and takes 86% of 570 pixels, so each end's middle is 220 from the centre.
    let [top, bottom] = [-220, 220].map(|down| [ORIGIN[0] + 6, ORIGIN[1] + down]);
    wait_for("both ends", || window.pixel(top) != [0; 3] && window.pixel(bottom)[0] > 100);
    let eye = window.value("Eye");
    fs::write(window.path("model.ini"), text.replace("red", "blue")).unwrap();
    wait_for("the new colour", || window.pixel(bottom)[2] > 100);
    window.xdotool("sleep 0.5");
    assert_eq!(window.value("Eye"), eye);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_param_stops_where_its_loop_still_closes_and_can_be_undone() {
    // The rod reaches from 1 to at most 4 + 3.03, and its slider's steps are 0.05.
    let text = "[PARAMS]\nrod=4\n[OBJECT coupler]\nAt=1,0,0\nAxis=Z\nStart=48\nRod=0.1,0,0,0,rod,0,0\n\
                [OBJECT rocker]\nAt=4,0,0\nAxis=Z\nStart=96\n[LOOP ring]\nPin=coupler,rod,0,0\nTo=rocker,3.03,0,0\nFree=coupler,rocker\n";
    let mut window = Window::open(text, false);
    let is_tried_at_6 = |window: &mut Window| window.sections().iter().any(|line| line == "rod = 6");
    // The param's slider, past its end.
    window.drag([150, 132], [283, 132], 1);
    wait_for("the slider stop", || is_tried_at_6(&mut window));
    assert!(!window.shows_error() && !fs::read_to_string(window.path("said")).unwrap().contains("error"));
    for (key, is_tried) in [("r", false), ("z", true), ("z", false)] {
        window.xdotool(&format!("key {key}"));
        wait_for("the param change", || is_tried_at_6(&mut window) == is_tried);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_thousand_saves_leave_it_alive_with_flat_memory() {
    let mut window = Window::open(MODEL, false);
    let mut kilobytes = Vec::new();
    for (saves, text, color) in [(200, MODEL.replace("red", "blue"), BLUE), (1000, MODEL.to_owned(), RED)] {
        for save in 0..saves {
            let extra = if save % 3 == 0 {
                "broken".to_owned()
            } else {
                format!("[OBJECT o{save}]\nAxis=Z\nAt=0,-2,0\nGear=0.01,{},0.1", 100 + save % 50)
            };
            fs::write(window.path("model.ini"), format!("{}{extra}", MODEL.replace("red", "white"))).unwrap();
            sleep(Duration::from_millis(10));
        }
        fs::write(window.path("model.ini"), text).unwrap();
        window.wait_for_lamp(color);
        let status = fs::read_to_string(format!("/proc/{}/status", window.viewer.0.id())).unwrap();
        kilobytes
            .push(status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap());
    }
    assert!(kilobytes[1] < kilobytes[0] + 12_000, "{kilobytes:?}");
    assert_eq!(window.joint("a"), 0.0);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stream_shows_its_newest_row_and_the_window_outlasts_it() {
    let mut window = Window::open_with(MODEL, false, &["--play", "-"]);
    let mut input = window.viewer.0.stdin.take().unwrap();
    input.write_all(b"a,b,root.y\n40,20,0\n").unwrap();
    wait_for("the first row", || window.joint("a") == 40.0);
    // A window that drew each row would take more than half an hour over these.
    for row in 0..200_000 {
        writeln!(input, "{},{},0", row % 360, row % 80).unwrap();
    }
    input.write_all(b"1O,0,0\n-75,100,1\n").unwrap();
    drop(input);
    wait_for("the last row", || window.joint("a") == -75.0);
    wait_for("the bad row", || window.shows_error());
    window.xdotool("key Escape");
    wait_for("the lamp to rise with the root", || window.pixel(at(-2.0, -0.7))[0].abs_diff(RED[0]) <= 1);
    assert_eq!(window.joint("b"), 100.0);
    let said = fs::read_to_string(window.path("said")).unwrap();
    assert!(said.contains("stdin:200003:") && said.contains("`b` is 100°, past its limits"), "{said}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_recording_is_read_again_at_each_save() {
    let mut window = Window::open_with(MODEL, false, &["--play", "log.csv"]);
    assert_eq!(window.joint("a"), 30.0);
    fs::write(window.path("log.csv"), "time,a\n0,x\n").unwrap();
    wait_for("the error", || window.shows_error());
    assert_eq!(window.joint("a"), 30.0);
    fs::write(window.path("log.csv"), "time,b\n0,-50\n9,-50\n").unwrap();
    wait_for("the new rows", || !window.shows_error() && window.joint("b") == -50.0);
    assert_eq!(window.joint("a"), 0.0);
}
