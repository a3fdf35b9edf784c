//! Each stated limit is refused by name, in little memory; just below it, input loads.

use crate::{assert_near, model, outcome};
use std::{fmt::Write, fs, path::Path, process::Command};

/// Runs armini, with its memory capped at 1 GB where the system can do that.
fn capped(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    if !cfg!(target_os = "linux") {
        return outcome(crate::armini(folder).args(arguments));
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 1000000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_armini")]).args(arguments);
    // Each thread reserves addresses that it never uses.
    outcome(shell.current_dir(folder).env("RAYON_NUM_THREADS", "2"))
}

#[track_caller]
fn assert_refused(folder: &Path, arguments: &[&str], limit: &str) {
    let (status, _, said) = capped(folder, arguments);
    assert!(status == 1 && said.contains(limit) && said.matches("error:").count() == 1, "{status}: {said}");
}

fn chain(objects: usize) -> String {
    let mut text = "[OBJECT0]\nType=slide\nAxis=X\n".to_owned();
    (1..objects).for_each(|id| writeln!(text, "[OBJECT{id}]\nParent={}\nType=slide\nAxis=X", id - 1).unwrap());
    text.push_str("[LINKS]\n");
    (1..objects).rev().for_each(|id| writeln!(text, "Angle{id}={id},{},1,0", id - 1).unwrap());
    text
}

#[test]
fn one_file_is_refused_at_each_limit() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("[OBJECT a]\nBox=1,1,1 | along 1,0,0,1e6 | along 0,1,0,1e300".to_owned(), "20 million triangles"),
        ("[OBJECT a]\nGear=1,1e9,1".to_owned(), "20 million triangles"),
        (chain(100_001), "100,000 objects"),
        (format!("[OBJECT a]\nSphere={}1{}", "(".repeat(100_000), ")".repeat(100_000)), "64"),
        ("[OBJECT a]\nBox=1e200,1,1".to_owned(), "1e15"),
    ];
    for (text, limit) in files {
        fs::write(folder.path().join("a.ini"), text).unwrap();
        assert_refused(folder.path(), &["check", "a.ini"], limit);
    }
    fs::File::create(folder.path().join("huge.ini")).unwrap().set_len((512 << 20) + 1).unwrap();
    assert_refused(folder.path(), &["check", "huge.ini"], "512 MiB");
    assert_refused(folder.path(), &["render", "cube", "-o", "a.png", "--size", "16385x2"], "16,384");
    let four_bar = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/loops/four-bar/model.ini");
    assert_refused(folder.path(), &["pose", four_bar, "--set", "crank=360001"], "1,000 turns");
}

#[test]
fn includes_are_refused_when_too_deep_or_too_many() {
    let folder = tempfile::tempdir().unwrap();
    let write = |copies: usize, levels: usize| {
        for level in 0..levels {
            let text: String =
                (0..copies).map(|copy| format!("[OBJECT o{copy}]\nInclude={}.ini\n", level + 1)).collect();
            fs::write(folder.path().join(format!("{level}.ini")), text).unwrap();
        }
        fs::write(folder.path().join(format!("{levels}.ini")), "[OBJECT end]").unwrap();
    };
    write(1, 16);
    assert_eq!(capped(folder.path(), &["check", "0.ini"]).0, 0);
    write(1, 17);
    assert_refused(folder.path(), &["check", "0.ini"], "limit of 16");
    write(10, 15);
    assert_refused(folder.path(), &["check", "0.ini"], "100,000 objects");
}

#[test]
fn a_chain_as_long_as_the_limit_is_posed() {
    let chain = model(&chain(100_000));
    let mut state = chain.start();
    chain.set(&mut state, "0", 0.5).unwrap();
    assert_near(chain.frame(&state, "99999").unwrap().translation.x, 50_000.0, 1e-6);
}

#[test]
fn thousands_of_loops_on_one_chain_of_links_take_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    let engine = |id| {
        format!(
            "[OBJECT c{id}]\nAxis=Z\n[OBJECT p{id}]\nType=slide\nAxis=X\nStart=4\n[LOOP l{id}]\nPin=c{id},1,0,0\nTo=p{id},0,0,0\nLength=3\nFree=p{id}\n"
        )
    };
    let engines: String = (0..5000).map(engine).collect();
    let links: String = (1..5000).map(|id| format!("c{id}=c{}\n", id - 1)).collect();
    for first in ["2*motor", "motor^2/45"] {
        fs::write(
            folder.path().join("a.ini"),
            format!("{engines}[OBJECT motor]\nAxis=Z\n[LINKS]\nc0={first}\n{links}"),
        )
        .unwrap();
        let printed = capped(folder.path(), &["pose", "a.ini", "--json", "--set", "motor=90"]).1;
        let printed: serde_json::Value = serde_json::from_str(&printed).unwrap();
        assert_near(printed["joints"]["p4999"].as_f64().unwrap(), 2.0, 1e-8);
    }
}

#[test]
fn a_file_that_is_included_many_times_shares_its_poses() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    let poses: String = (0..2000).map(|id| format!("[POSE p{id}]\ncart={id}\n")).collect();
    write("part.ini", format!("[MODEL]\nUnit=cm\n[OBJECT cart]\nType=slide\nAxis=X\n{poses}"));
    let includes: String = (0..10_000).map(|id| format!("[OBJECT o{id}]\nInclude=part.ini\n")).collect();
    write("many.ini", includes.clone() + "[POSE o5.p5]\no5.cart=-1\n[MOTION m]\n0=start\n2=o7.p1000");
    write("outer.ini", "[OBJECT all]\nInclude=many.ini | scale 2".into());
    let value = |arguments: &[&str], joint: &str| {
        let (_, printed, said) = capped(folder.path(), &[&["pose", "--json"], arguments].concat());
        serde_json::from_str::<serde_json::Value>(&printed).expect(&said)["joints"][joint].as_f64().unwrap()
    };
    assert_near(value(&["many.ini", "--time", "1"], "o7.cart"), 5.0, 1e-9);
    assert_near(value(&["outer.ini", "--pose", "ALL.o9999.p1999"], "all.o9999.cart"), 39.98, 1e-9);
    assert_near(value(&["outer.ini", "--pose", "all.o5.p5"], "all.o5.cart"), -2.0, 1e-9);
    // What cannot be shared is refused before it fills the memory.
    write("part.ini", format!("[OBJECT a]\nAxis=Z\n[OBJECT b]\nAxis=Z\n[LINKS]\nb=a{}", "+a".repeat(50_000)));
    write("many.ini", includes);
    assert_refused(folder.path(), &["check", "many.ini"], "50 million terms");
}

#[test]
fn a_key_that_names_one_pose_many_times_lays_it_once() {
    let joints: String = (0..20_000).map(|id| format!("[OBJECT j{id}]\nAxis=Z\n")).collect();
    let pose: String = (0..20_000).map(|id| format!("j{id}=40\n")).collect();
    let key = ["all", "one"].repeat(100_000).join(",");
    let many = model(&format!("{joints}[POSE all]\n{pose}[POSE one]\nj0=10\n[MOTION m]\n0=start\n2={key}"));
    let state = many.pose(&armini::Posing { time: Some(1.0), ..Default::default() }).unwrap();
    assert_eq!(["j0", "j1"].map(|joint| many.value(&state, joint).unwrap()), [5.0, 20.0]);
}

#[test]
fn a_deep_classic_hierarchy_is_inferred_without_spelling_out_its_ranges() {
    let points: String = (0..50_000).map(|id| format!("{id}=0,0,0\n")).collect();
    let objects: String =
        (0..50_000).map(|id| format!("[OBJECT{id}]\nType=slide\nAxis=Y\nStart=2\nPoints={id}-49999\n")).collect();
    let chain = model(&format!("[POINTS]\n{points}{objects}"));
    assert_eq!(chain.frame(&chain.start(), "49999").unwrap().translation.y, 100_000.0);
}
