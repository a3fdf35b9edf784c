//! What shapes weigh, and where.

use crate::convert::{folder_with, pose, run};
use crate::{assert_near, model, said, seeded};
use armini::{Meter, Posing};
use proptest::prelude::*;
use std::f64::consts::PI;

/// The mass of some shapes at a density of 1, their centre's Y, and their moment of inertia about Y.
fn weigh(shapes: &str) -> [f64; 3] {
    // The motion begins at 6 radians a second each second.
    let text = format!(
        "[MODEL]\nGravity=0\n[OBJECT a]\nAxis=Y\nDensity=1\n{shapes}\n[POSE far]\na=180/pi\n[MOTION m]\n0=start\n1=far\n[MEASURES]\ninertia=effort(a)/6"
    );
    let mechanism = model(&text);
    let state = mechanism.pose(&Posing { time: Some(0.0), ..Posing::default() }).unwrap();
    let (mass, centre) = mechanism.centre_of_mass(&state).unwrap();
    [mass, centre.unwrap().y, Meter::new(&mechanism).read(&state)[0].unwrap()]
}

#[test]
fn round_shapes_weigh_as_their_exact_forms() {
    for (shapes, expected) in [
        ("Cylinder=2,3", [12.0 * PI, 0.0, 24.0 * PI]),
        ("Rod=0.1,0,0,0,0,9,0", [0.09 * PI, 4.5, 0.00045 * PI]),
        ("Sphere=3 | move 0,1,0", [36.0 * PI, 1.0, 36.0 * PI * 3.6]),
        ("Cone=3,0,4 | scale -1,1,1", [12.0 * PI, -1.0, 12.0 * PI * 2.7]),
        ("Lathe=10,0,10,1\nCylinder=9.9,5 | cut", [1.99 * PI, 0.5, 1.99 * PI * 198.01 / 2.0]),
        ("Sphere=1\nBox=4,2,4 | move 0,-1,0 | cut\nSphere=0.5 | move 0,0.5,0", [PI / 1.5, 0.375, PI / 1.5 * 0.4]),
    ] {
        let found = weigh(shapes);
        (0..3).for_each(|nth| assert_near(found[nth], expected[nth], 2e-3 * expected[nth].abs() + 1e-9));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The boxes lie on a grid, so many faces are flush, and the cells that they fill can be counted.
    #[test]
    fn overlaps_count_once(boxes in prop::collection::vec(prop::array::uniform3((0..4, 1..4)), 1..6)) {
        let line = |[x, y, z]: &[(i32, i32); 3]| format!("Box={},{},{} | move {}+{0}/2,{}+{1}/2,{}+{2}/2\n", x.1, y.1, z.1, x.0, y.0, z.0);
        let cells = (0..343).map(|cell| [cell % 7, cell / 7 % 7, cell / 49]);
        let filled = cells.filter(|cell| boxes.iter().any(|spans| spans.iter().zip(cell).all(|(&(from, long), at)| (from..from + long).contains(at))));
        let centres: Vec<_> = filled.map(|cell| cell.map(|at| f64::from(at) + 0.5)).collect();
        let (mass, height) = (centres.len() as f64, centres.iter().map(|at| at[1]).sum::<f64>());
        let inertia = centres.iter().map(|[x, _, z]| x * x + z * z + 1.0 / 6.0).sum();
        let found = weigh(&boxes.iter().map(line).collect::<String>());
        found.into_iter().zip([mass, height / mass, inertia]).for_each(|(found, expected)| assert_near(found, expected, 1e-5 * expected));
    }
}

#[test]
fn open_faces_take_a_mass_but_no_density() {
    let sheet = |weight: &str| {
        format!(
            "[POINTS]\n0=0,0,0\n1=3,0,0\n2=0,6,0\n[PLANES]\n0=0,1,2\n[OBJECT a]\nPlanes=0\n{weight}\n[MEASURES]\nm=mass(a)"
        )
    };
    let mechanism = model(&sheet("Mass=2"));
    assert_eq!(mechanism.centre_of_mass(&mechanism.start()).unwrap(), (2.0, Some([1.0, 2.0, 0.0].into())));
    assert!(said(&sheet("Density=2")).contains("its faces do not close"));
}

#[test]
fn masses_come_through_urdf_and_through_an_include_in_another_unit() {
    let arm = "[MODEL]\nUp=Z\nUnit=cm\n[OBJECT a]\nAxis=X\nSpeed=200\n[OBJECT b]\nParent=a\nAxis=Z\nMass=3\nBox=10,20,40 | turn 30,40,0 | move 5,10,0";
    let outer =
        |file: &str| format!("[MODEL]\nUp=Z\nUnit=mm\n[OBJECT spin]\nAxis=X\nSpeed=200\nInclude={file} | scale -1,1,1");
    let folder = folder_with(&[("arm.ini", arm), ("outer.ini", &outer("arm.urdf"))]);
    run(folder.path(), &["convert", "arm.ini", "arm.urdf"]);
    let first = pose(folder.path(), "arm.ini", &["--measure=t=effort(b)"]);
    let again = pose(folder.path(), "outer.ini", &["--measure=t=effort(spin.b)"]);
    assert_eq!(again["mass"], 3.0);
    (0..3).for_each(|axis| assert_near(again["com"][axis].as_f64().unwrap(), [-50.0, 100.0, 0.0][axis], 1e-9));
    let torque = first["measures"]["t"].as_f64().unwrap();
    assert!(torque.abs() > 0.01);
    assert_near(again["measures"]["t"].as_f64().unwrap(), torque, 1e-7);
}

#[test]
fn nothing_in_an_inertial_stops_a_robot_from_opening() {
    let link = |name: &str, inertial: &str| format!(r#"<link name="{name}"><inertial>{inertial}</inertial></link>"#);
    let joint =
        |name: &str| format!(r#"<joint name="{name}" type="fixed"><parent link="a"/><child link="{name}"/></joint>"#);
    let links = link("a", r#"<mass value="2"/><origin xyz="1 2"/><inertia ixx="x"/>"#)
        + &link("b", "")
        + &link("c", r#"<mass value="NaN"/>"#);
    let folder = folder_with(&[("r.urdf", &format!(r#"<robot name="r">{links}{}{}</robot>"#, joint("b"), joint("c")))]);
    assert_eq!(pose(folder.path(), "r.urdf", &[])["mass"], 2.0);
}
