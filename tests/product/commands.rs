//! The command line: what it prints, what it writes, and how it fails.

use crate::{armini, assert_near, outcome};
use armini::samples;
use std::{fs, io::Read, path::Path, process::Stdio};

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn new_copies_each_sample_whole_and_never_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| outcome(armini(folder.path()).args(arguments));
    for name in samples::names() {
        let copy = format!("copies/{name}.ini");
        assert_eq!(run(&["new", &copy, "--from", name]).0, 0);
        assert_eq!(run(&["pose", &copy, "--json"]), run(&["pose", name, "--json"]));
    }
    assert_eq!(run(&["new", "mine.ini"]).0, 0);
    assert_ne!(run(&["pose", "mine.ini", "--time", "1"]), run(&["pose", "mine.ini"]), "the starter moves");
    fs::write(folder.path().join("mine.ini"), "my work").unwrap();
    assert_eq!(run(&["new", "mine.ini"]).0, 1);
    assert_eq!(fs::read_to_string(folder.path().join("mine.ini")).unwrap(), "my work");
}

#[test]
fn a_wrong_value_is_status_1_and_wrong_usage_is_2() {
    let folder = tempfile::tempdir().unwrap();
    let cases: [(&[&str], i32, &str); 10] = [
        (&["chek", "crane"], 2, "`check`"),
        (&["pose", "crane", "--set", "bom=1"], 1, "`boom`"),
        (&["pose", "crane", "--set", "boom=-999"], 1, "limits"),
        (&["pose", "crane", "--param", "x=1"], 1, "no param `x`"),
        (&["pose", "crne"], 1, "`crane`"),
        (&["render", "cube", "-o", "a.png", "--eye", "-1,2,3", "--target", "-1,2,3"], 1, "same point"),
        (&["render", "cube", "-o", "absent/a.png"], 1, "cannot write"),
        (&["pose", "crane", "--set", "boom=1,5"], 2, "decimal point"),
        (&["render", "cube", "-o", "a.jpg"], 2, ".png"),
        (&["render", "cube", "-o", "a.png", "--background", "blak"], 2, "`black`"),
    ];
    for (arguments, expected, cause) in cases {
        let (status, printed, said) = outcome(armini(folder.path()).args(arguments));
        assert!(
            status == expected && printed.is_empty() && said.starts_with("error:") && said.contains(cause),
            "{arguments:?}: {said}"
        );
    }
    assert!(names_in(folder.path()).is_empty());
}

#[test]
fn a_sweep_is_csv_whose_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.ini"),
        "[OBJECT \"=x,y\"]\nAxis=Z\nTrace=2,0,0\n[OBJECT b]\nAxis=Z\n[LINKS]\n\"=x,y\"=b*3",
    )
    .unwrap();
    let printed = outcome(armini(folder.path()).args(["pose", "a.ini", "--sweep", "b=-30:30:2"])).1;
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines[0], r#"b,"'=x,y","'=x,y.x","'=x,y.y","'=x,y.z""#);
    let cells =
        lines[1..].iter().flat_map(|line| line.split(',')).map(|cell| cell.parse().unwrap()).collect::<Vec<f64>>();
    let expected = [[-30.0, -90.0, 0.0, -2.0, 0.0], [0.0, 0.0, 2.0, 0.0, 0.0], [30.0, 90.0, 0.0, 2.0, 0.0]].concat();
    assert_eq!(cells.len(), expected.len());
    cells.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected, 1e-12));
}

#[test]
fn raw_frames_are_bgr_and_follow_the_flat_formula() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ini"), "[OBJECT a]\nColor=200,100,40\nBox=1,1,1").unwrap();
    let options =
        "render a.ini -o - --size 9x9 --eye 0,0,9 --target 0,0,0 --style flat --background blue --frames 4 --turntable";
    let frames = armini(folder.path()).args(options.split(' ')).output().unwrap().stdout;
    assert_eq!(frames.len(), 4 * 9 * 9 * 4);
    for frame in frames.chunks(9 * 9 * 4) {
        assert_eq!(frame[..3], [255, 0, 0]);
        let lit = 0.5 + 0.5 / 14_f64.sqrt();
        frame[40 * 4..]
            .iter()
            .zip([40.0, 100.0, 200.0])
            .for_each(|(&found, color)| assert_near(found.into(), color * lit, 1.0));
    }
}

#[test]
fn each_mark_is_drawn_in_its_own_colour_where_it_belongs() {
    let folder = tempfile::tempdir().unwrap();
    let triangle = "[POINTS]\n0=0,0,0\n1=6,0,0\n2=0,6,0\n[PLANES]\n0=0,2,1\n[OBJECT a]\nPlanes=0\nColor=90,90,90";
    fs::write(folder.path().join("a.ini"), triangle).unwrap();
    // The colours of the pixels within 8 of a point of the plane z = 0, which has 10 pixels to a unit.
    let around = |show: Option<&str>, eye: f64, [x, y]: [f64; 2]| {
        let options = format!(
            "render a.ini -o - --size 200x200 --fov 90 --eye 0,0,{eye} --target 0,0,0 --style flat --background black --frames 1"
        );
        let marks = show.into_iter().flat_map(|mark| ["--show", mark]);
        let frame = armini(folder.path()).args(options.split(' ')).args(marks).output().unwrap().stdout;
        let (x, y) = ((100.0 + x * eye) as usize, (100.0 - y * 10.0) as usize);
        let pixels = (y - 8..y + 8).flat_map(|y| (x - 8..x + 8).map(move |x| 4 * (y * 200 + x)));
        pixels.map(|at| [frame[at + 2], frame[at + 1], frame[at]].map(i32::from)).collect::<Vec<_>>()
    };
    type IsColour = fn([i32; 3]) -> bool;
    let marks: [(&str, f64, [f64; 2], IsColour); 5] = [
        ("points", 10.0, [6.0, 0.0], |[red, green, blue]| red > 240 && green > 200 && blue < 120),
        ("planes", 10.0, [2.0, 2.0], |[red, green, blue]| green.min(blue) > red + 50),
        ("frames", 10.0, [3.0, 0.0], |[red, green, blue]| red > green.max(blue) + 100),
        ("frames", 10.0, [0.0, 3.0], |[red, green, blue]| green > red.max(blue) + 60),
        ("back-faces", -10.0, [2.0, 2.0], |[red, green, _]| red > green + 60),
    ];
    for (mark, eye, point, is_colour) in marks {
        assert!(around(Some(mark), eye, point).into_iter().any(is_colour), "{mark} is not at {point:?}");
        assert!(!around(None, eye, point).into_iter().any(is_colour), "{mark} is drawn unasked");
        assert!(!around(Some(mark), eye, [-5.0, -5.0]).into_iter().any(is_colour), "{mark} is off the model");
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.png"), "[OBJECT a]").unwrap();
    let (status, _, said) = outcome(armini(folder.path()).args(["render", "a.png", "-o", "./a.png"]));
    assert!(status == 1 && fs::read(folder.path().join("a.png")).unwrap() == b"[OBJECT a]", "{said}");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for arguments in ["render cube -o - --frames 900", "pose crane --sweep boom=40:41:900000"] {
        let mut child = armini(Path::new("."))
            .args(arguments.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn colour_is_for_those_who_want_it() {
    let said = |variables: &[&str]| {
        outcome(
            armini(Path::new("."))
                .args(["check", "absent"])
                .env_remove("NO_COLOR")
                .envs(variables.iter().map(|name| (name, "1"))),
        )
        .2
    };
    assert!(said(&["CLICOLOR_FORCE"]).contains('\x1b'));
    assert!(!said(&["CLICOLOR_FORCE", "NO_COLOR"]).contains('\x1b'));
}

#[test]
fn the_reference_and_the_manual_hold_every_option() {
    let run = |arguments: &[&str]| outcome(armini(Path::new(".")).args(arguments)).1;
    let reference = include_str!("../../docs/commands.md");
    for command in [&[][..], &["new"], &["check"], &["pose"], &["render"], &["convert"], &["man"]] {
        let help = run(&[command, &["--help"]].concat());
        assert!(help.contains("Example"), "{command:?}");
        for option in help.split([' ', '\n']).filter(|word| word.starts_with("--")) {
            assert!(reference.contains(option), "{option} is not in docs/commands.md");
        }
    }
    assert!(run(&["man"]).contains(".TH armini") && run(&["completions", "bash"]).contains("--turntable"));
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use std::process::Command;

    #[test]
    fn with_no_display_it_points_to_render() {
        let (status, _, said) =
            outcome(armini(Path::new(".")).env_remove("DISPLAY").env("WAYLAND_DISPLAY", "/dev/null"));
        assert!(status == 1 && said.contains("armini render"), "{said}");
    }

    #[test]
    fn including_a_pipe_is_an_error_and_not_a_wait() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.ini"), "[OBJECT a]\nInclude=pipe").unwrap();
        let script = "mkfifo pipe && exec timeout 60 \"$0\" check a.ini";
        let (status, _, said) =
            outcome(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_armini")]).current_dir(folder.path()));
        assert!(status == 1 && said.contains("not a regular file") && said.contains("a.ini:2"), "{said}");
    }

    #[test]
    fn a_full_disk_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.png"), "old").unwrap();
        // A limit on file size fails a write just as a full disk does.
        let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" render crane -o a.png";
        let (status, _, said) =
            outcome(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_armini")]).current_dir(folder.path()));
        assert!(status == 1 && said.contains("cannot write a.png"), "{said}");
        assert_eq!(
            (names_in(folder.path()), fs::read(folder.path().join("a.png")).unwrap()),
            (vec!["a.png".into()], b"old".into())
        );
    }

    #[test]
    fn an_interrupt_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let mut child = armini(folder.path())
            .args(["render", "crane", "-o", "a.gif", "--frames", "100000", "--turntable"])
            .spawn()
            .unwrap();
        while names_in(folder.path()).is_empty() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(names_in(folder.path()).is_empty());
    }
}

#[test]
fn a_pasted_character_is_named_in_an_option_and_in_a_suggested_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ini"), "[OBJECT arm\u{200b}]\nBox=1,1,1\n[OBJECT b]\nParent=arm").unwrap();
    for (words, code) in [
        (["crane", "--set", "boom=—5"], "U+2014"),
        (["crane", "--time", "1\u{200b}"], "U+200B"),
        (["crane", "—set", "boom=5"], "U+2014"),
        (["a.ini", "--time", "1"], "U+200B"),
    ] {
        let said = outcome(armini(folder.path()).arg("pose").args(words)).2;
        assert!(said.contains(code), "{said}");
    }
}

#[test]
fn every_instruction_set_draws_the_same_and_an_unknown_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |cap: &str, style: &str| {
        let options = ["render", "excavator", "-o", "-", "--size", "200x150", "--style", style];
        armini(folder.path()).env("ARMINI_SIMD", cap).args(options).output().unwrap()
    };
    for style in ["studio", "flat", "wire", "xray"] {
        let expected = draw("", style).stdout;
        assert_eq!(expected.len(), 200 * 150 * 4);
        for cap in ["sse2", "sse4.2", "avx2", "avx512", "neon"] {
            // SSE has no fused multiply-add, so it rounds differently.
            let (found, (level, bytes)) =
                (draw(cap, style).stdout, if cap.starts_with("sse") { (3, 150) } else { (0, 0) });
            let differing = found.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > level).count();
            assert!(found.len() == expected.len() && differing <= bytes, "{style} differs with {cap}: {differing}");
        }
    }
    let refused = draw("avx3", "flat");
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("ARMINI_SIMD is `avx3`"));
}
