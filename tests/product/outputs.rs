//! No command loses someone's work, or changes more of a file than its contents.

use crate::convert::{folder_with, pose, run};
use crate::{armini, outcome};
use std::{fs, path::Path};

const CONE: &str = "[OBJECT base]\nCone = 1, 0, 1";
const ROBOT: &str =
    r#"<robot name="r"><link name="a"><visual><geometry><box size="1 2 3"/></geometry></visual></link></robot>"#;

/// Every file and folder below a folder, with what it holds.
fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut all = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        all.push((path.display().to_string(), fs::read(&path).unwrap_or_default()));
        all.extend(path.is_dir().then(|| contents(&path)).into_iter().flatten());
    }
    all.sort();
    all
}

/// The command fails with this status and these words, and changes nothing.
#[track_caller]
fn assert_refused(folder: &Path, arguments: &[&str], status: i32, words: &str) {
    let before = contents(folder);
    let (found, _, said) = outcome(armini(folder).args(arguments));
    assert!(found == status && said.contains(words), "{arguments:?}: {said}");
    assert!(contents(folder) == before, "{arguments:?}");
}

#[test]
fn a_model_written_by_hand_is_replaced_only_by_force() {
    let folder = folder_with(&[("robot.urdf", ROBOT), ("mine.ini", CONE)]);
    let folder = folder.path();
    run(folder, &["convert", "robot.urdf", "robot.ini"]);
    assert_refused(folder, &["convert", "robot.ini", "robot.urdf"], 1, "--force");
    assert_refused(folder, &["convert", "mine.ini", "robot.urdf"], 1, "--force");
    assert_refused(folder, &["convert", "robot.urdf", "mine.ini"], 1, "--force");
    assert_refused(folder, &["convert", "robot.urdf", "robot.urdf", "--force"], 1, "never replaced");
    run(folder, &["convert", "robot.ini", "robot.urdf", "--force"]);
    assert_ne!(fs::read_to_string(folder.join("robot.urdf")).unwrap(), ROBOT);
}

#[test]
fn an_export_is_replaced_until_it_or_a_side_file_is_edited() {
    for (input, output, edited) in [
        ("a.ini", "b.urdf", "b.urdf"),
        ("a.ini", "b.urdf", "b_meshes/base.stl"),
        ("a.ini", "b.obj", "b.mtl"),
        ("a.urdf", "b.ini", "b.ini"),
    ] {
        let folder = folder_with(&[("a.ini", "[OBJECT base]\nCone = 2, 0, 2\nColor = red"), ("a.urdf", ROBOT)]);
        let folder = folder.path();
        run(folder, &["convert", input, output]);
        fs::write(folder.join("a.ini"), CONE).unwrap();
        run(folder, &["convert", input, output]);
        let written = fs::read(folder.join(edited)).unwrap();
        fs::write(folder.join(edited), [&written[..written.len() - 1], b" "].concat()).unwrap();
        assert_refused(folder, &["convert", input, output], 1, edited);
        run(folder, &["convert", input, output, "--force"]);
        assert_eq!(fs::read(folder.join(edited)).unwrap(), written);
    }
}

#[test]
fn no_two_outputs_share_a_side_file() {
    let long = "n".repeat(120);
    let stems = ["arm.v1", "arm_v1", "arm v1", "arm+v1", "con", "con_", &format!("{long}1"), &format!("{long}2")];
    let folder = folder_with(&[("a.ini", "[PARAMS]\nn = 1\n[OBJECT base]\nCone = 1, 0, n")]);
    let folder = folder.path();
    for (size, stem) in (1..).zip(stems) {
        for extension in ["urdf", "obj"] {
            run(folder, &["convert", "a.ini", &format!("{stem}.{extension}"), &format!("n:={size}")]);
        }
    }
    // The model, and for each stem a URDF file, its folder and mesh, and an OBJ and an MTL file.
    assert_eq!(contents(folder).len(), 1 + 5 * stems.len());
    for (size, stem) in (1..).zip(stems) {
        let bounds = &pose(folder, &format!("{stem}.urdf"), &[])["bounds"];
        crate::assert_near(bounds[1][2].as_f64().unwrap() - bounds[0][2].as_f64().unwrap(), size.into(), 1e-6);
    }
}

#[test]
fn ini_under_another_name_is_not_converted_to_ini() {
    let folder = folder_with(&[("x.cfg", "[OBJECT a]\nAxis = Z\nSpeed = 9\nBox = 1, 1, 1"), ("y.xml", ROBOT)]);
    assert_refused(folder.path(), &["convert", "x.cfg", "x.ini"], 2, "INI already");
    run(folder.path(), &["convert", "y.xml", "y.ini"]);
}

#[test]
fn new_writes_only_under_a_name_that_is_read_as_ini() {
    let folder = folder_with(&[]);
    for name in ["x.urdf", "x.URDF", "x.urdf.xacro", "x.stl", "x.obj", "x.dae", "x.gltf", "sub/x.glb"] {
        assert_refused(folder.path(), &["new", name], 2, "writes INI");
    }
    run(folder.path(), &["new", "sub/x.cfg"]);
    run(folder.path(), &["check", "sub/x.cfg"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use std::{os::unix::fs::PermissionsExt, process::Command, time::Duration};

    #[test]
    fn a_replaced_file_keeps_its_mode_and_a_protected_one_stays() {
        let folder = folder_with(&[("a.ini", CONE)]);
        let folder = folder.path();
        let (render, convert) =
            (["render", "a.ini", "--size=8x8", "-ob.png"], ["convert", "a.ini", "b.urdf", "--force"]);
        for (command, file) in [(render, "b.png"), (convert, "b.urdf"), (convert, "b_meshes/base.stl")] {
            let set_mode = |mode| fs::set_permissions(folder.join(file), fs::Permissions::from_mode(mode)).unwrap();
            run(folder, &command);
            set_mode(0o444);
            assert_refused(folder, &command, 1, "write-protected");
            set_mode(0o670);
            run(folder, &command);
            assert_eq!(folder.join(file).metadata().unwrap().permissions().mode() & 0o777, 0o670);
        }
    }

    #[test]
    fn an_ignored_signal_stays_ignored_while_another_still_tidies_up() {
        for (signal, frames, status, files) in [("HUP", 200, 0, 1), ("INT", 200, 0, 1), ("TERM", 100_000, 130, 0)] {
            let folder = folder_with(&[]);
            let script = format!(
                "trap '' HUP INT; exec \"$0\" render crane -o a.gif --size 16x16 --style flat --frames {frames}"
            );
            let mut command = Command::new("sh");
            let mut child =
                command.args(["-c", &script, env!("CARGO_BIN_EXE_armini")]).current_dir(&folder).spawn().unwrap();
            while contents(folder.path()).is_empty() {
                assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
                std::thread::sleep(Duration::from_millis(1));
            }
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
            assert_eq!(
                (child.wait().unwrap().code(), contents(folder.path()).len()),
                (Some(status), files),
                "{signal}"
            );
        }
    }
}
