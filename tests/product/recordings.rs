//! Recordings: how they are read, what they measure, and batches and streams of them.

use crate::convert::{folder_with, pose, run};
use crate::{armini, assert_near, model, outcome, seeded};
use armini::{AngleUnit, Checker, Diagnostic, Mechanism, Meter, Posing, RecordingReader, State};
use proptest::prelude::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

const ARM: &str = "[OBJECT upper]\nAxis = Z\nLimits = -120, 120\nRod = 0.1, 0,0,0, 2,0,0\n\
                   [OBJECT fore]\nParent = upper\nAt = 2, 0, 0\nAxis = Z\n[OBJECT tip]\nParent = fore\nAt = 1, 0, 0\n";
/// 3 kg on a rod of 2 m.
const PENDULUM: &str = "[MODEL]\nUnit = m\nGravity = 10\n[OBJECT rod]\nAxis = Z\n[OBJECT bob]\nParent = rod\nAt = 2, 0, 0\nMass = 3\n\
                        [MEASURES]\nspeed = rate(rod)\ntorque = effort(rod)\nrise = rate(y(bob))\n";

fn read(mechanism: &Mechanism, csv: impl Read) -> Result<Posing, Diagnostic> {
    let recording = RecordingReader::new(mechanism, "log.csv", csv, None)?.read_all()?;
    Ok(Posing { recording: Some(recording), ..Posing::default() })
}

fn at(mechanism: &Mechanism, csv: &str, time: f64) -> State {
    mechanism.pose(&Posing { time: Some(time), ..read(mechanism, csv.as_bytes()).unwrap() }).unwrap()
}

fn rows(mechanism: &Mechanism, csv: impl Read) -> Vec<Vec<f64>> {
    let row = |(at, state): (f64, State)| [at].into_iter().chain(mechanism.values(&state).map(|own| own.1)).collect();
    mechanism.play_rows(&read(mechanism, csv).unwrap()).unwrap().map(Result::unwrap).map(row).collect()
}

fn table(printed: &str) -> Vec<Vec<f64>> {
    printed.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

/// Hands over a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut into[..self.1])
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_table_reads_the_same_however_it_is_saved(
        values in prop::collection::vec(prop::array::uniform2(8.0..99.0_f64), 1..6),
        (delimiter, mark) in prop::sample::select(&[(",", "."), (", ", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ",")][..]),
        end in prop::sample::select(&["\n", "\r\n", "\r", "\n\n", "\n# pause, 3\n"][..]),
        title in prop::sample::select(&["", "\u{feff}", "sep=;\n", "\"Run 7, upper\n", "Time,12:30\n\n", "# fore, in degrees\n", "# "][..]),
        (quote, is_wide, piece) in (prop::sample::select(&["", "\""][..]), any::<bool>(), 1..9_usize),
    ) {
        let line = |cells: [String; 4]| cells.map(|cell| format!("{quote}{cell}{quote}")).join(delimiter) + end;
        let mut text = title.to_owned() + &line(["FORE", "état", "Time", "upper"].map(String::from));
        for (row, [upper, fore]) in values.iter().enumerate() {
            let number = |value: &f64| value.to_string().replace('.', mark);
            text += &line([number(fore), "ok".into(), format!("1700000000{mark}00{row}"), number(upper)]);
        }
        let wide = Vec::from_iter([0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes));
        let found = rows(&model(ARM), Trickle(if is_wide { &wide } else { text.as_bytes() }, piece));
        let expected = values.iter().zip(0..).map(|(&[upper, fore], row)| vec![f64::from(row) / 1000.0, upper, fore]);
        prop_assert_eq!(found, Vec::from_iter(expected));
    }

    #[test]
    fn no_text_breaks_the_reader(text in "(time|upper|root.q[xyzw]|[-,;\t\n\r\"#é .e0-9]|\u{feff}){0,40}", has_header: bool) {
        let (arm, text) = (model(ARM), if has_header { format!("time,upper,root.rz\n{text}") } else { text });
        match read(&arm, text.as_bytes()) {
            Ok(posing) => prop_assert!(arm.play_rows(&posing).unwrap().all(|row| row.is_ok())),
            Err(fault) => prop_assert!(fault.to_string().contains("log.csv")),
        }
    }
}

#[test]
fn each_fault_names_its_line_and_its_cause() {
    let long = format!("upper\n{}", "1".repeat(17 << 20));
    for (csv, line, words) in [
        ("time,upper\n0,10\n\n1,nan", Some(4), "`nan` is not a number"),
        ("time,upper\n0,10\n#N/A,20", Some(3), "`#N/A` is not a number"),
        ("time,upper\ns,deg\n0,10", Some(2), "`s` is not a number"),
        ("time,upper\r\n5,10\r\n4.5,20", Some(3), "goes back, by 0.5 s"),
        ("time,upper\n0,10,5", Some(2), "only 2 columns"),
        ("time;upper\n0,5;10\n1;1.200", Some(3), "another decimal mark"),
        ("upper,note\n10,\"a\nb\"\n1e99,c", Some(4), "limit of 1e15"),
        ("upper,note\n10,\"a\n20,b", Some(2), "never closed"),
        ("upper,note\n10,\"a\n20,b\n30,\"c\n", Some(2), "never closed"),
        ("time,upper\n0,10\n###,20", Some(3), "`###` is not a number"),
        ("time;upper\n0;10\n#NV;20", Some(3), "`#NV` is not a number"),
        ("time,upper\n0,10\n\"1,000\",20", Some(3), "may group thousands"),
        ("time,fore,note\n0,10,a\ntime,upper,fore\n1,10,20", Some(3), "`time` is not a number"),
        ("upper,UPPER\n10,20", Some(1), "two columns for `upper`"),
        ("root.qx,root.qw\n0,1", Some(1), "needs all of"),
        ("root.qx,root.qy,root.qz,root.qw\n0,0,0,0", Some(2), "no rotation"),
        ("A title\ntime,uper\n0,10", Some(2), "`upper` for `uper`"),
        ("time upper\n0 10", Some(1), "commas, tabs or semicolons"),
        ("time,upper\n", None, "no rows"),
        ("upper,fore\n1.5,900", None, "`--radians` if they are, or else `--degrees`"),
        (&long, None, "line 2 is longer than the limit of 16 MiB"),
    ] {
        let fault = read(&model(ARM), csv.as_bytes()).unwrap_err();
        assert!(fault.summary().contains(words) && fault.location().map(|at| at.line()) == line, "{fault}");
    }
}

#[test]
fn the_header_is_found_below_titles_that_name_joints() {
    for csv in [
        "Joint,fore\nRate,100\ntime,upper,fore\n0,10,20",
        "# joints, upper, fore, time\nupper,x,fore\n10,3,20",
        "# upper\nupper,fore\n10,20\nupper,fore\n",
        "Joint,fore\n# upper,fore\n10,20",
        "upper,,\ntime,upper,fore\n0,10,20",
    ] {
        assert_eq!(
            Vec::from_iter(rows(&model(ARM), csv.as_bytes()).iter().map(|row| &row[1..])),
            [[10.0, 20.0]],
            "{csv}"
        );
    }
}

#[test]
fn an_angle_that_wraps_goes_on_but_a_quick_rotor_is_as_written() {
    let angles = |values: &[i32]| {
        let log: String = values.iter().zip(0..).map(|(value, row)| format!("0.{row},{value}\n")).collect();
        Vec::from_iter(rows(&model(ARM), format!("time,fore\n{log}").as_bytes()).iter().map(|row| row[2] as i32))
    };
    assert_eq!(angles(&[170, 179, -172, -163, 178]), [170, 179, 188, 197, 178]);
    assert_eq!(angles(&[10, 355, 340, 5]), [10, -5, -20, 5]);
    assert_eq!(angles(&[0, 359, 0, 358]), [0, -1, 0, -2]);
    assert_eq!(angles(&[0, 330, 660, 330, 0]), [0, 330, 660, 330, 0]);
}

#[test]
fn held_cells_and_rows_that_share_a_time_leave_the_rates_alone() {
    // The rod speeds up by 200°/s².
    let row = |at: usize| format!("{},{}\n", at as f64 / 100.0, (at * at) as f64 / 100.0);
    let twice: String = (0..60).map(|at| row(at).repeat(1 + at % 3)).collect();
    let sparse: String =
        (0..60).map(|at| if at % 4 == 0 { row(at) } else { format!("{},\n", at as f64 / 100.0) }).collect();
    for log in [twice, sparse] {
        let folder = folder_with(&[("a.ini", PENDULUM), ("log.csv", &format!("time,rod\n{log}"))]);
        let columns = "--columns=time,rod,speed,torque";
        for row in table(&run(folder.path(), &["pose", "a.ini", "--play=log.csv", columns]).0) {
            assert_near(row[2], 200.0 * row[0], 1e-4);
            assert_near(row[3], 12.0 * 200_f64.to_radians() + 60.0 * row[1].to_radians().cos(), 1e-2);
        }
    }
}

#[test]
fn a_jump_has_no_speed_and_a_coarse_clock_gives_the_mean() {
    let speeds = |log: &str| {
        let folder = folder_with(&[("a.ini", PENDULUM), ("log.csv", &format!("time,rod\n{log}"))]);
        table(&run(folder.path(), &["pose", "a.ini", "--play=log.csv", "--columns=speed"]).0).concat()
    };
    assert_eq!(speeds("0,10\n0.1,10\n0.2,10\n0.2,50\n0.3,50\n0.4,50"), [0.0; 6]);
    let coarse = speeds(&String::from_iter((0..30).map(|row| format!("0.{},{row}\n", row / 3))));
    coarse.into_iter().for_each(|speed| assert_near(speed, 30.0, 1e-6));
}

#[test]
fn what_is_left_out_stays_and_what_passes_a_limit_takes_its_followers_along() {
    let geared = model(&format!(
        "{ARM}[OBJECT gear]\nAxis = Z\nLimits = -50, 50\n[OBJECT fan]\nAxis = Z\nSpeed = 90\n[LINKS]\ngear = upper / 2"
    ));
    let state = at(&geared, "time,upper,gear\n0,0,7\n1,140,7", 5.0);
    assert_eq!(["upper", "gear", "fan"].map(|joint| geared.value(&state, joint).unwrap()), [140.0, 70.0, 0.0]);
}

#[test]
fn angles_run_straight_and_a_quaternion_turns_the_short_way() {
    let (arm, half) = (model(ARM), 0.5_f64.sqrt());
    let heading = |csv: &str| at(&arm, csv, 0.5).root().rotation.euler_angles().2.to_degrees();
    assert_near(heading("time,root.rz\n0,0\n1,270"), 135.0, 1e-9);
    assert_near(
        heading(&format!("time,root.qx,root.qy,root.qz,root.qw\n0,0,0,0,1\n1,0,0,{half},-{half}")),
        -45.0,
        1e-9,
    );
    // A free joint called `root` takes the columns itself.
    let body = model("[OBJECT root]\nType = free\nSphere = 1");
    let state = at(&body, &format!("root.x,root.qx,root.qy,root.qz,root.qw\n4,{half},0,0,{half}"), 0.0);
    assert_eq!((body.value(&state, "root.x").unwrap(), state.root_values()), (4.0, [0.0; 6]));
    assert_near(body.value(&state, "root.rx").unwrap(), 90.0, 1e-9);
}

#[test]
fn the_root_moves_what_belongs_to_no_object_and_reach_allows_for_it() {
    let arm = model(ARM);
    let mut state = at(&arm, "root.x,root.rz\n10,90", 0.0);
    arm.reach(&mut state, "tip", [9.0, 2.0, 0.0].into()).unwrap();
    assert!((arm.frame(&state, "tip").unwrap().translation.vector - armini::Vector::new(9.0, 2.0, 0.0)).norm() < 1e-5);
    let plate = model("[POINTS]\n1=0,0,0\n2=1,0,0\n3=0,1,0\n[PLANES]\n1=1,2,3");
    assert_eq!(plate.bounds(&at(&plate, "root.z\n5", 0.0)).low.z, 5.0);
}

#[test]
fn close_rows_give_the_effort_of_the_smooth_movement_and_far_ones_that_of_straight_lines() {
    let (pendulum, angle) = (model(PENDULUM), |time: f64| 0.8 * (3.0 * time).sin());
    // The rows are unevenly spaced.
    let times = (0..=400).map(|row| f64::from(row) * 0.005 + f64::from(row % 2) * 1e-5);
    let log: String = times.map(|time| format!("{time},{}\n", angle(time).to_degrees())).collect();
    let measured = |csv: &str, time| {
        Vec::from_iter(Meter::new(&pendulum).read(&at(&pendulum, csv, time)).into_iter().map(Result::unwrap))
    };
    for time in [0.5, 0.7321, 1.9] {
        let (found, speed) = (measured(&format!("time,rod\n{log}"), time), 2.4 * (3.0 * time).cos());
        assert_near(found[0], speed.to_degrees(), 0.02);
        assert_near(found[1], 12.0 * -9.0 * angle(time) + 60.0 * angle(time).cos(), 0.02);
        assert_near(found[2], 2.0 * angle(time).cos() * speed, 1e-3);
    }
    for (time, speed, degrees) in [(0.0, 40.0, 0.0_f64), (0.5, 40.0, 20.0), (2.0, 30.0, 70.0), (9.0, 0.0, 100.0)] {
        let found = measured("time,rod\n0,0\n1,40\n3,100", time);
        assert_near(found[0], speed, 1e-6);
        assert_near(found[1], 60.0 * degrees.to_radians().cos(), 1e-5);
    }
    assert_eq!(measured("rod\n0\n40", 0.0)[0], 0.0);
}

#[test]
fn a_root_that_accelerates_loads_the_joints() {
    let pendulum = model(PENDULUM);
    let measured = |header: &str, cells: &dyn Fn(f64) -> String| {
        let log: String =
            (0..=20).map(|row| f64::from(row) / 100.0).map(|time| format!("{time},{}\n", cells(time))).collect();
        let reader = RecordingReader::new(
            &pendulum,
            "log",
            std::io::Cursor::new(format!("time,{header}\n{log}")),
            Some(AngleUnit::Radians),
        );
        let posing =
            Posing { recording: Some(reader.unwrap().read_all().unwrap()), time: Some(0.1), ..Posing::default() };
        Vec::from_iter(Meter::new(&pendulum).read(&pendulum.pose(&posing).unwrap()).into_iter().map(Result::unwrap))
    };
    // A lift that rises at 5 m/s² makes the weight half as much again.
    let lifted = measured("root.y", &|time| (2.5 * time * time).to_string());
    assert_near(lifted[1], 90.0, 1e-5);
    assert_near(lifted[2], 0.5, 1e-6);
    // Turning the root up at 4 rad/s² takes that times m·r² more.
    let turned = 60.0 * 0.02_f64.cos() + 48.0;
    assert_near(measured("root.rz", &|time| (2.0 * time * time).to_string())[1], turned, 1e-5);
    let quaternion = |time: f64| format!("0,0,{},{}", (time * time).sin(), (time * time).cos());
    assert_near(measured("root.qx,root.qy,root.qz,root.qw", &quaternion)[1], turned, 1e-5);
}

#[test]
fn what_a_sweep_prints_plays_back_with_no_warning() {
    for (sample, sweep) in [("strandbeest", "crank=0:360:24"), ("hooke", "time=0:3:12"), ("gripper", "time=0:4:16")] {
        let folder = folder_with(&[]);
        let printed = run(folder.path(), &["pose", sample, "--sweep", sweep]).0;
        std::fs::write(folder.path().join("log.csv"), &printed).unwrap();
        let joints = Vec::from_iter(armini::load(sample).unwrap().joints().map(String::from)).join(",");
        let (played, said) = run(folder.path(), &["pose", sample, "--play=log.csv", "--columns", &joints]);
        let swept = run(folder.path(), &["pose", sample, "--sweep", sweep, "--columns", &joints]).0;
        assert_eq!((said.as_str(), played.lines().count()), ("", swept.lines().count()));
        table(&played)
            .concat()
            .iter()
            .zip(table(&swept).concat())
            .for_each(|(&found, wanted)| assert_near(found, wanted, 1e-5));
    }
}

#[test]
fn a_file_that_is_streamed_gives_the_rates_of_one_that_is_read_whole() {
    let log: String = (0..3000).map(|row| format!("{},{}\n", f64::from(row) / 100.0, (row * row) % 89)).collect();
    let folder = folder_with(&[("a.ini", PENDULUM), ("log.csv", &format!("time,rod\n{log}"))]);
    let streamed = table(&run(folder.path(), &["pose", "a.ini", "--play=log.csv", "--columns=torque"]).0);
    for row in [0, 1, 2047, 2048, 2999] {
        let whole = pose(folder.path(), "a.ini", &["--play=log.csv", &format!("--time={row}/100")]);
        assert_near(streamed[row][0], whole["measures"]["torque"].as_f64().unwrap(), 1e-3);
    }
}

#[test]
fn a_batch_prints_the_rows_before_a_fault_but_none_in_a_doubtful_unit() {
    let folder = folder_with(&[("a.ini", ARM), ("bad.csv", "upper\n90\n0\nx\n"), ("small.csv", "upper\n1\n2\n")]);
    let print =
        |log| outcome(armini(folder.path()).args(["pose", "a.ini", "--play", log, "--columns=row,TIP.y,fore.rz"]));
    let (status, printed, said) = print("bad.csv");
    assert!(status == 1 && said.contains("bad.csv:4:") && printed.starts_with("row,tip.y,fore.rz\n"), "{said}");
    table(&printed)
        .concat()
        .iter()
        .zip([1.0, 3.0, 90.0, 2.0, 0.0, 0.0])
        .for_each(|(&found, wanted)| assert_near(found, wanted, 1e-9));
    let (status, printed, said) = print("small.csv");
    assert!(status == 1 && printed.is_empty() && said.contains("--radians"), "{said}");
}

#[test]
fn a_stream_is_answered_row_by_row() {
    let folder = folder_with(&[("a.ini", ARM)]);
    let mut command = armini(folder.path());
    command.args(["pose", "a.ini", "--play", "-", "--radians", "--columns=tip.x"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |text: &str| input.write_all(text.as_bytes()).map(|()| answers.next().unwrap().unwrap()).unwrap();
    assert_eq!(ask("upper,fore,volts\r\n"), "tip.x");
    for angle in [0.3_f64, -1.0, 2.0] {
        assert_near(
            ask(&format!("{angle},{angle},12\r\n\r\n")).parse().unwrap(),
            2.0 * angle.cos() + (2.0 * angle).cos(),
            1e-12,
        );
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn clashes_are_found_between_timed_rows_but_only_at_those_of_a_batch() {
    let text = "[OBJECT cart]\nType = slide\nAxis = X\nBox = 2, 2, 2\n[OBJECT post]\nAt = 10, 0, 0\nBox = 1, 9, 1";
    let cart = model(text);
    let (checker, posing) = (Checker::new(&cart, 0.0).unwrap(), |csv: &str| read(&cart, csv.as_bytes()).unwrap());
    let found = checker.play(&posing("time,cart,root.rz\n0,0,0\n1,0,500\n1.02,20,500\n9,20,0"), [0.0, 9.0], 1).unwrap();
    let [clash] = &found.clashes[..] else { panic!("{found:?}") };
    clash.span.unwrap().into_iter().zip([1.0085, 1.0115]).for_each(|(found, wanted)| assert_near(found, wanted, 1e-6));
    let spans = checker.rows(&posing("cart\n0\n20\n10\n11\n0\n9")).unwrap().clashes.into_iter().map(|clash| clash.span);
    assert_eq!(Vec::from_iter(spans), [Some([3.0, 4.0]), Some([6.0, 6.0])]);
    let closest = checker.rows(&posing("cart\n0\n13\n20")).unwrap().closest.unwrap();
    assert_eq!(closest.at, Some(2.0));
    assert_near(closest.gap, 1.5, 1e-9);
}

#[test]
fn a_plot_runs_over_the_recording() {
    let folder =
        folder_with(&[("a.ini", PENDULUM), ("log.csv", "time,rod\n0,-30\n7,60\n"), ("batch.csv", "rod\n60\n0\n")]);
    for (log, across) in [("log.csv", "time"), ("batch.csv", "row")] {
        run(folder.path(), &["plot", "a.ini", "-o", "a.svg", "--play", log, "--columns=torque"]);
        let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        assert!([across, "torque", "30", "60"].iter().all(|word| svg.contains(word)), "{svg}");
    }
}
