//! `armini convert`: what goes out comes back the same.

use crate::{armini, assert_near, outcome};
use armini::{Bounds, samples};
use nalgebra::{Matrix4, Point3, Quaternion, UnitQuaternion, Vector3, Vector4};
use serde_json::Value;
use std::{collections::HashMap, fs, path::Path};

const ODD: &str = r#"<robot name="a &lt;b&gt; ; c">
<link name="../../Up; &quot;x&quot; # y | z"><visual><geometry><mesh filename="a|b.obj" scale="1 -2 1"/></geometry></visual></link>
<link name="007"><visual><origin rpy="0.1 1.5707963267948966 0.3"/><geometry><cylinder radius="1" length="4"/></geometry></visual></link>
<link name="tip"/><link name="TIP"/><link name="${x}]"/>
<joint name="pi" type="revolute"><parent link="../../Up; &quot;x&quot; # y | z"/><child link="007"/>
  <origin xyz="1 2 3" rpy="1 -1.5707963 2"/><axis xyz="0 3 4"/><limit lower="0.2" upper="1"/></joint>
<joint name="Num" type="prismatic"><parent link="007"/><child link="tip"/><mimic joint="pi" multiplier="-2" offset="-1"/></joint>
<joint name="a=b" type="continuous"><parent link="007"/><child link="TIP"/><mimic joint="Num"/></joint>
<joint name="tip" type="fixed"><parent link="tip"/><child link="${x}]"/></joint>
</robot>"#;

pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Standard output and standard error of a command that must succeed.
#[track_caller]
pub fn run(folder: &Path, arguments: &[&str]) -> (String, String) {
    let (status, out, errors) = outcome(armini(folder).args(arguments));
    assert_eq!(status, 0, "{arguments:?}: {errors}");
    (out, errors)
}

pub fn pose(folder: &Path, model: &str, more: &[&str]) -> Value {
    serde_json::from_str(&run(folder, &[&["pose", model, "--json"], more].concat()).0).unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        _ => vec![value.as_f64().unwrap()],
    }
}

#[track_caller]
fn assert_all_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(found, expected)| assert_near(*found, *expected, tolerance));
}

/// Both have the same joints, frames and bounds.
#[track_caller]
fn assert_same(found: &Value, expected: &Value) {
    for list in ["joints", "frames"] {
        assert_eq!(found[list].as_object().unwrap().len(), expected[list].as_object().unwrap().len());
        for (name, value) in expected[list].as_object().unwrap() {
            assert_all_near(&numbers(&found[list][name]), &numbers(value), 1e-7);
        }
    }
    assert_all_near(&numbers(&found["bounds"]), &numbers(&expected["bounds"]), size(expected) * 1e-5);
}

fn size(pose: &Value) -> f64 {
    numbers(&pose["bounds"]).into_iter().map(f64::abs).fold(0.0, f64::max)
}

/// From a sample's coordinates to metres, and whether it is Z-up.
fn unit_and_up(sample: &str) -> (f64, bool) {
    let text = samples::text(sample).unwrap().replace(' ', "");
    let units = [("\nUnit=mm", 0.001), ("\nUnit=cm", 0.01), ("\nUnit=in", 0.0254)];
    (units.iter().find(|(line, _)| text.contains(line)).map_or(1.0, |unit| unit.1), text.contains("\nUp=Z"))
}

fn quarter_turn(sign: f64) -> Matrix4<f64> {
    Matrix4::from_axis_angle(&Vector3::x_axis(), sign * std::f64::consts::FRAC_PI_2)
}

/// An object's frame in metres, in a world that is turned.
fn frame(pose: &Value, object: &str, metres: f64, turn: Matrix4<f64>) -> Matrix4<f64> {
    let mut frame = Matrix4::from_row_slice(&numbers(&pose["frames"][object]));
    frame.fixed_view_mut::<3, 1>(0, 3).scale_mut(metres);
    turn * frame
}

/// The least and the greatest coordinates, in a world that is scaled and turned by right angles.
fn bounds(pose: &Value, change: Matrix4<f64>) -> Vec<f64> {
    let corners = numbers(&pose["bounds"]);
    let Bounds { low, high } = Bounds::of(corners.chunks(3).map(|at| change.transform_point(&Point3::from_slice(at))));
    low.iter().chain(high.iter()).copied().collect()
}

/// The signed volume within a binary STL file, which is negative if it is inside out.
fn stl_volume(path: &Path) -> f64 {
    let bytes = fs::read(path).unwrap();
    let tetrahedron = |record: &[u8]| {
        let floats = record[12..48].as_chunks().0.iter().map(|float| f64::from(f32::from_le_bytes(*float)));
        nalgebra::Matrix3::from_iterator(floats).determinant() / 6.0
    };
    bytes[84..].chunks(50).map(tetrahedron).sum()
}

/// The signed volume of any model.
fn volume(folder: &Path, model: &str) -> f64 {
    run(folder, &["convert", model, "volume.stl"]);
    stl_volume(&folder.join("volume.stl"))
}

#[test]
fn every_sample_goes_to_urdf_and_on_to_ini() {
    for sample in samples::names() {
        let folder = folder_with(&[]);
        let (folder, (metres, is_z_up)) = (folder.path(), unit_and_up(sample));
        let stretches = run(folder, &["convert", sample, "a.urdf", "--lossy"]).1.contains("makes it rigid");
        let (robot, original) = (urdf_rs::read_file(folder.join("a.urdf")).unwrap(), pose(folder, sample, &[]));
        let set =
            |joint: &urdf_rs::Joint| {
                let values: &[_] = match joint.joint_type {
                    urdf_rs::JointType::Fixed => &[],
                    urdf_rs::JointType::Prismatic => &[("", metres)],
                    urdf_rs::JointType::Floating => {
                        &[(".x", metres), (".y", metres), (".z", metres), (".rx", 1.0), (".ry", 1.0), (".rz", 1.0)]
                    }
                    _ => &[("", 1.0)],
                };
                let named = values.iter().map(|(suffix, factor)| (format!("{}{suffix}", joint.name), factor));
                Vec::from_iter(named.map(|(name, factor)| {
                    format!("--set={name}={}", original["joints"][&name].as_f64().unwrap() * factor)
                }))
            };
        let sets: Vec<_> = robot.joints.iter().filter(|joint| joint.mimic.is_none()).flat_map(set).collect();
        let sets: Vec<_> = sets.iter().map(String::as_str).collect();
        let exported = pose(folder, "a.urdf", &sets);
        let turn = quarter_turn(if is_z_up { 0.0 } else { 1.0 });
        for object in original["frames"].as_object().unwrap().keys() {
            let expected = frame(&original, object, metres, turn);
            assert_all_near(&numbers(&exported["frames"][object]), expected.transpose().as_slice(), 1e-7);
        }
        if !stretches {
            let expected = bounds(&original, turn * Matrix4::new_scaling(metres));
            assert_all_near(&numbers(&exported["bounds"]), &expected, size(&exported) * 0.005);
        }
        run(folder, &["convert", "a.urdf", "b.ini"]);
        assert_same(&pose(folder, "b.ini", &sets), &exported);
    }
}

#[test]
fn every_sample_is_baked_as_it_is_posed() {
    for sample in samples::names() {
        let folder = folder_with(&[]);
        let (folder, (metres, is_z_up)) = (folder.path(), unit_and_up(sample));
        let original = pose(folder, sample, &["--time=0.7"]);
        let to_gltf = quarter_turn(if is_z_up { -1.0 } else { 0.0 }) * Matrix4::new_scaling(metres);
        for (file, change) in [("a.stl", Matrix4::identity()), ("a.obj", Matrix4::identity()), ("a.glb", to_gltf)] {
            run(folder, &["convert", sample, file, "--time=0.7"]);
            let baked = pose(folder, file, &[]);
            assert_eq!(baked["triangles"], original["triangles"], "{sample} as {file}");
            assert_all_near(&numbers(&baked["bounds"]), &bounds(&original, change), size(&baked) * 1e-5);
            let expected = stl_volume(&folder.join("a.stl")) * change.determinant();
            assert_near(volume(folder, file), expected, expected.abs() * 1e-4 + size(&baked).powi(3) * 1e-7);
        }
    }
}

#[test]
fn no_export_is_mirrored_or_inside_out() {
    // A wedge of 3 * 2 / 2 * 1, and a mirror image of it that is twice as long.
    let wedge = "Prism = 1, 0,0, 3,0, 0,2";
    let text = format!("[OBJECT a]\n{wedge} | move 1, 2, 3\n[OBJECT b]\n{wedge} | scale -2, 1, 1 | move -1, 0, 1");
    let folder = folder_with(&[("a.ini", &text)]);
    let (folder, y_up, z_up) = (folder.path(), [-7.0, 0.0, 0.5, 4.0, 4.0, 3.5], [-7.0, -3.5, 0.0, 4.0, -0.5, 4.0]);
    for (file, expected) in [("b.stl", y_up), ("b.obj", y_up), ("b.glb", y_up), ("b.urdf", z_up)] {
        run(folder, &["convert", "a.ini", file]);
        assert_all_near(&numbers(&pose(folder, file, &[])["bounds"]), &expected, 1e-6);
        assert_near(volume(folder, file), 3.0 + 6.0, 1e-5);
    }
}

#[test]
fn a_small_part_far_from_the_origin_keeps_its_size_and_place() {
    let mesh = "v 500000.01 4200000.02 30\nv 500000.11 4200000.02 30\nv 500000.01 4200000.12 30.1\nf 1 2 3\n";
    let (prism, place) = ("Prism = 0.1, 0,0, 0.1,0, 0,0.1", "500000.01, 4200000.02, 30.05");
    let [moved, mounted, sliding] = [
        format!("[OBJECT a]\n{prism} | move {place}"),
        format!("[OBJECT a]\nAt = {place}\n{prism}"),
        format!("[OBJECT a]\nAt = {place}\nType = slide\nAxis = Y\nLimits = 0, 0.1\nSpeed = 0.1\n{prism}"),
    ];
    let folder = folder_with(&[("a.obj", mesh), ("b.ini", &moved), ("c.ini", &mounted), ("d.ini", &sliding)]);
    let folder = folder.path();
    let y_up = [500000.01, 4200000.02, 30.0, 500000.11, 4200000.12, 30.1];
    let z_up = [500000.01, -30.1, 4200000.02, 500000.11, -30.0, 4200000.12];
    for model in ["a.obj", "b.ini", "c.ini", "d.ini"] {
        for (file, expected) in [("z.obj", y_up), ("z.glb", y_up), ("z.urdf", z_up)] {
            run(folder, &["convert", model, file]);
            assert_all_near(&numbers(&pose(folder, file, &[])["bounds"]), &expected, 1e-6);
        }
        let (status, _, said) = outcome(armini(folder).args(["convert", model, "z.stl"]));
        assert!(status == 1 && said.contains("from the origin") && !folder.join("z.stl").exists(), "{said}");
    }
    let (json, floats) = glb(&folder.join("z.glb"));
    let [from, to] = [0.0, 0.25].map(|time| played(&json, &floats, time)["a"][(1, 3)]);
    assert_all_near(&[from, to], &[4200000.02, 4200000.045], 1e-6);
}

/// The JSON of a GLB file, and a reader of its accessors of floats.
fn glb(path: &Path) -> (Value, impl Fn(&Value) -> Vec<f64> + use<>) {
    let bytes = fs::read(path).unwrap();
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let json: Value = serde_json::from_slice(&bytes[20..end]).unwrap();
    (json.clone(), move |accessor: &Value| {
        let view = &json["bufferViews"][index(&json["accessors"][index(accessor)]["bufferView"])];
        let stored = &bytes[end + 8 + index(&view["byteOffset"])..][..index(&view["byteLength"])];
        stored.as_chunks().0.iter().map(|float| f32::from_le_bytes(*float).into()).collect()
    })
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// Each node's frame in the world, as a player shows it so many seconds into the first animation.
fn played(json: &Value, floats: &impl Fn(&Value) -> Vec<f64>, time: f64) -> HashMap<String, Matrix4<f64>> {
    let turn = |xyzw: &[f64]| UnitQuaternion::new_normalize(Quaternion::from_vector(Vector4::from_row_slice(xyzw)));
    let (animation, mut nodes) = (&json["animations"][0], json["nodes"].as_array().unwrap().clone());
    for channel in animation["channels"].as_array().unwrap() {
        let (sampler, target) = (&animation["samplers"][index(&channel["sampler"])], &channel["target"]);
        let (times, values) = (floats(&sampler["input"]), floats(&sampler["output"]));
        assert!(times.is_sorted_by(|early, late| early < late));
        let (after, width) = (times.partition_point(|&at| at <= time), values.len() / times.len());
        let share = (time - times[after - 1]) / (times[after] - times[after - 1]);
        let [from, to] = [after - 1, after].map(|at| &values[at * width..][..width]);
        nodes[index(&target["node"])][target["path"].as_str().unwrap()] = match width {
            4 => turn(from).slerp(&turn(to), share).coords.as_slice().into(),
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect(),
        };
    }
    let (mut frames, mut pending) =
        (HashMap::new(), vec![(index(&json["scenes"][0]["nodes"][0]), Matrix4::identity())]);
    while let Some((node, outer)) = pending.pop() {
        let node = &nodes[node];
        let shift = Matrix4::new_translation(&Vector3::from_vec(numbers(&node["translation"])));
        let world: Matrix4<f64> = outer * shift * turn(&numbers(&node["rotation"])).to_homogeneous();
        frames.insert(node["name"].as_str().unwrap().to_owned(), world);
        pending.extend(node["children"].as_array().into_iter().flatten().map(|child| (index(child), world)));
    }
    frames
}

#[test]
fn animations_put_every_object_where_the_motion_does() {
    let mut animations = 0;
    for sample in samples::names() {
        let folder = folder_with(&[]);
        let (folder, (metres, is_z_up)) = (folder.path(), unit_and_up(sample));
        run(folder, &["convert", sample, "a.glb"]);
        let (json, floats) = glb(&folder.join("a.glb"));
        let Some(samplers) = json["animations"][0]["samplers"].as_array() else { continue };
        let times = samplers.iter().map(|sampler| floats(&sampler["input"])).max_by_key(Vec::len).unwrap();
        let time = times[times.len() / 3];
        let (found, expected) = (played(&json, &floats, time), pose(folder, sample, &[&format!("--time={time}")]));
        for name in expected["frames"].as_object().unwrap().keys() {
            let wanted = frame(&expected, name, metres, quarter_turn(if is_z_up { -1.0 } else { 0.0 }));
            assert_all_near(found[name].as_slice(), wanted.as_slice(), 1e-4 * (size(&expected) * metres).max(1.0));
        }
        animations += 1;
    }
    assert!(animations > 3);
}

#[test]
fn a_recording_is_an_animation_with_its_root_and_its_jumps() {
    let model = "[MODEL]\nUp = Z\nUnit = cm\n[OBJECT arm]\nAt = 100, 0, 0\nAxis = Z\nBox = 1, 1, 1";
    let log = "time,arm,root.y,root.rz\n0,0,0,0\n1,400,200,270\n1,0,200,270\n2,50,200,270";
    let folder = folder_with(&[("a.ini", model), ("log.csv", log), ("batch.csv", "arm\n10\n20\n30")]);
    run(folder.path(), &["convert", "a.ini", "a.glb", "--play", "log.csv", "--time", "0.3"]);
    let (json, floats) = glb(&folder.path().join("a.glb"));
    assert_eq!(json["animations"][0]["name"], "log");
    for (time, arm, shift, turn) in [(0.5, 200.0, 1.0, 135.0), (0.99, 396.0, 1.98, 267.3), (1.5, 25.0, 2.0, 270.0)] {
        let about_z = |degrees: f64| Matrix4::from_axis_angle(&Vector3::z_axis(), degrees.to_radians());
        let along = |x: f64, y: f64| Matrix4::new_translation(&Vector3::new(x, y, 0.0));
        let wanted = quarter_turn(-1.0) * along(0.0, shift) * about_z(turn) * along(1.0, 0.0) * about_z(arm);
        assert_all_near(played(&json, &floats, time)["arm"].as_slice(), wanted.as_slice(), 1e-4);
    }
    run(folder.path(), &["convert", "a.ini", "b.glb", "--play", "batch.csv"]);
    let (json, floats) = glb(&folder.path().join("b.glb"));
    let sampler = &json["animations"][0]["samplers"][0];
    assert_eq!(sampler["interpolation"], "STEP");
    assert_all_near(&floats(&sampler["input"]), &[0.0, 0.04, 0.08, 0.12], 1e-6);
}

/// A fan of this speed and an arm that moves evenly between keys.
fn fan_and_arm(speed: f64, keys: &str) -> tempfile::TempDir {
    let text = format!(
        "[OBJECT fan]\nAxis = Z\nSpeed = {speed}\nBox = 1, 1, 1\n[OBJECT gear]\nAxis = Z\n[OBJECT arm]\nAxis = Z\n\
         [LINKS]\ngear = -1.5 * fan\n[POSE up]\narm = 60\n[MOTION wave]\nEase = linear\n{keys}"
    );
    folder_with(&[("a.ini", &text)])
}

#[track_caller]
fn assert_turned(frame: Matrix4<f64>, degrees: f64) {
    let expected = Matrix4::from_axis_angle(&Vector3::z_axis(), degrees.to_radians());
    assert_all_near(frame.as_slice(), expected.as_slice(), 1e-4);
}

#[test]
fn a_fast_hinge_in_a_long_motion_turns_the_right_way_and_a_slow_one_takes_few_samples() {
    let folder = fan_and_arm(9000.0, "0 = start\n600 = up");
    run(folder.path(), &["convert", "a.ini", "a.glb"]);
    let (json, floats) = glb(&folder.path().join("a.glb"));
    for time in [0.003, 17.017, 300.011, 599.996] {
        let frames = played(&json, &floats, time);
        [("fan", 9000.0), ("gear", -13500.0), ("arm", 0.1)]
            .iter()
            .for_each(|(name, speed)| assert_turned(frames[*name], speed * time));
    }
    assert_eq!(floats(&json["animations"][0]["samplers"][2]["input"]), [0.0, 600.0]);
}

#[test]
fn a_motion_of_many_keys_or_a_very_late_one_is_played_or_refused() {
    let many: String = (0..5000).map(|key| format!("{key} = {}\n", ["start", "up"][key % 2])).collect();
    for (keys, time, angle) in [(&many[..], 4321.25, 45.0), ("0 = start\n1 = up\n1e7 = start", 5e6, 30.0)] {
        let folder = fan_and_arm(0.0, keys);
        run(folder.path(), &["convert", "a.ini", "a.glb"]);
        let (json, floats) = glb(&folder.path().join("a.glb"));
        assert_turned(played(&json, &floats, time)["arm"], angle);
    }
    for (speed, keys, words) in
        [(90.0, "1e7 = up", "limit of 500,000"), (0.0, "1e7 = up\n10000000.1 = start", "too coarse")]
    {
        let (status, _, said) = outcome(armini(fan_and_arm(speed, keys).path()).args(["convert", "a.ini", "a.glb"]));
        assert!(status == 1 && said.contains(words), "{said}");
    }
}

#[test]
fn odd_names_stay_text_and_steer_no_file() {
    let folder = folder_with(&[("odd.urdf", ODD), ("a|b.obj", "v 0 0 0\nv 9 0 0\nv 0 9 9\nf 1 2 3\n")]);
    let folder = folder.path();
    fs::create_dir(folder.join("out")).unwrap();
    run(folder, &["convert", "odd.urdf", "out/a.ini"]);
    run(folder, &["convert", "out/a.ini", "out/b.urdf"]);
    for file in ["out/a.ini", "out/b.urdf"] {
        assert_same(&pose(folder, file, &["--set=pi=40"]), &pose(folder, "odd.urdf", &["--set=pi=40"]));
    }
    let robot = urdf_rs::read_file(folder.join("out/b.urdf")).unwrap();
    assert_eq!(
        (robot.name.as_str(), robot.joints.iter().filter(|joint| joint.name == "tip").count()),
        ("a <b> ; c", 1)
    );
    assert_eq!((robot.joints[0].limit.lower, robot.joints[0].limit.upper), (0.2, 1.0));
    assert!(matches!(robot.links[1].visual[0].geometry, urdf_rs::Geometry::Cylinder { radius: 1.0, length: 4.0 }));

    fs::write(folder.join("out/c.ini"), "[OBJECT \"../../up\"]\nCone = 1, 0, 1").unwrap();
    run(folder, &["convert", "out/c.ini", "out/c.urdf", "--mesh-prefix=package://kit"]);
    assert!(fs::read_to_string(folder.join("out/c.urdf")).unwrap().contains("package://kit/c_meshes/______up.stl"));
    assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
}

#[test]
fn urdf_is_refused_what_it_cannot_move() {
    let text = "[OBJECT a]\nAxis = Z\nRope = 0.1, 0,0,0, b, 1,0,0\n[OBJECT b]\nAxis = Z\n[OBJECT c]\nAxis = Z\n\
                [LINKS]\nc = a + b\n[OBJECT d]\nAxis = X\nType = slide\n[LOOP stay]\nPin = d, 0,0,0\nTo = 1,0,0\nFree = d";
    let folder = folder_with(&[("a.ini", text)]);
    let (status, _, errors) = outcome(armini(folder.path()).args(["convert", "a.ini", "a.urdf"]));
    assert_eq!((status, fs::read_dir(folder.path()).unwrap().count()), (1, 1));
    let warnings = run(folder.path(), &["convert", "a.ini", "a.urdf", "--lossy"]).1;
    for words in ["the loop `stay`", "`c` follows `a` and `b`", "the rope between `a` and `b`"] {
        assert!(errors.contains(words) && warnings.contains(words), "{words}");
    }
}

#[test]
fn what_is_not_carried_is_listed() {
    let folder = folder_with(&[(
        "a.urdf",
        r#"<robot><link name="a"><visual><geometry><box size="1 1 1"/></geometry></visual>
        <inertial/><collision/></link><gazebo/></robot>"#,
    )]);
    assert!(
        run(folder.path(), &["convert", "a.urdf", "a.obj"])
            .1
            .contains("Gazebo settings, collision shapes, mass and inertia")
    );
}

#[test]
fn what_is_not_carried_is_listed_however_many_other_warnings_there_are() {
    let folder = tempfile::tempdir().unwrap();
    let ropes: String = (0..150).map(|x| format!("Rope=0.1,{x},0,0,base,0,1,0\n")).collect();
    fs::write(folder.path().join("a.ini"), format!("[OBJECT base]\n[OBJECT arm]\nAxis=Z\nSpeed=5\n{ropes}")).unwrap();
    let said = outcome(armini(folder.path()).args(["convert", "a.ini", "a.urdf", "--lossy"])).2;
    assert!(said.contains("not carried over: speeds"), "{said}");
}

#[test]
fn no_input_is_replaced_and_a_failure_leaves_nothing() {
    let (mesh, paint) = ("mtllib b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "newmtl own\n");
    let folder = folder_with(&[("a.ini", "[OBJECT a]\nMesh = a.obj"), ("a.obj", mesh), ("b.mtl", paint)]);
    fs::create_dir(folder.path().join("taken.urdf")).unwrap();
    for output in ["a.obj", "b.obj", "taken.urdf", "absent/a.glb"] {
        assert_eq!(outcome(armini(folder.path()).args(["convert", "a.ini", output])).0, 1, "{output}");
    }
    assert_eq!(outcome(armini(folder.path()).args(["convert", "a.ini", "a.step"])).0, 2);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    assert_eq!(["a.obj", "b.mtl"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap()), [mesh, paint]);
}

#[test]
fn mjcf_keeps_the_loops_links_and_poses_of_a_model() {
    let crank = "[MODEL]\nUnit=cm\n[OBJECT crank]\nAxis=Z\nStart=90\nBox=1,1,1\n[OBJECT piston]\nType=slide\nAxis=X\nStart=4\n\
                 [OBJECT dial]\nAxis=Y\n[LINKS]\ndial = 2 * piston + 1\n[POSE back]\ncrank=180\n\
                 [LOOP rod]\nPin=crank,3,0,0\nTo=piston,0,0,0\nLength=5\nFree=piston";
    let folder = folder_with(&[("a.ini", crank)]);
    run(folder.path(), &["convert", "a.ini", "a.xml"]);
    let back = armini::load(folder.path().join("a.xml")).unwrap();
    for (pose, piston) in [("start", 4.0), ("back", 2.0)] {
        let state = back.pose(&armini::Posing { pose: Some(pose.into()), ..Default::default() }).unwrap();
        crate::assert_near(back.value(&state, "piston").unwrap(), piston / 100.0, 1e-9);
        crate::assert_near(back.value(&state, "dial").unwrap(), 2.0 * piston + 1.0, 1e-7);
    }
}
