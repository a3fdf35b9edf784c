//! Textures and transparency, from each kind of file to pixels, and through the exports.

use crate::{armini, assert_fault, outcome};
use std::fs;
use tempfile::TempDir;

const SIDE: usize = 100;
/// From -Y in a Z-up model: 2 units each way from the origin, with each face at half its colour.
const FRONT: &str = "--eye=0,-2,0 --target=0,0,0 --projection orthographic --fov 90";
const UNLIT: &str = "-o - --frames 1 --size 100x100 --style flat --shading 0 --aa off --background black";
const QUAD: &str = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
                    f 1/1 2/2 3/3 4/4\nf 2/1 1/1 5/1\n";
const QUARTERS: [[u8; 3]; 4] = [[200, 0, 0], [0, 200, 0], [0, 0, 200], [200, 200, 0]];

fn png(size: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size, size);
    encoder.set_color(png::ColorType::Rgba);
    let pixels = Vec::from_iter((0..size * size).flat_map(|at| pixel(at % size, at / size)));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

/// These files, with `quad.obj`, and the [`QUARTERS`] in `four.png`. In `holed.png` the last is transparent.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, last) in [("four.png", 255), ("holed.png", 0)] {
        let pixel = |x: u32, y: u32| {
            let (quarter, [red, green, blue]) = (x / 16 + y / 16 * 2, QUARTERS[(x / 16 + y / 16 * 2) as usize]);
            [red, green, blue, if quarter == 3 { last } else { 255 }]
        };
        fs::write(folder.path().join(name), png(32, pixel)).unwrap();
    }
    [("quad.obj", QUAD)]
        .iter()
        .chain(files)
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The colours half a unit from the middle, in the order of [`QUARTERS`], doubled.
fn quarters(folder: &TempDir, model: &str) -> [[f64; 3]; 4] {
    let output =
        armini(folder.path()).args(["render", model]).args([UNLIT, FRONT].join(" ").split(' ')).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{model}");
    [[37, 37], [62, 37], [37, 62], [62, 62]]
        .map(|[x, y]| [2, 1, 0].map(|channel| f64::from(output.stdout[(y * SIDE + x) * 4 + channel]) * 2.0))
}

/// Asserts which of the [`QUARTERS`] each place shows, and how strongly. A fifth is black.
#[track_caller]
fn assert_shows(folder: &TempDir, model: &str, order: [usize; 4], strength: f64) {
    let wanted = order.map(|at| QUARTERS.get(at).unwrap_or(&[0; 3]).map(|channel| f64::from(channel) * strength));
    let found = quarters(folder, model);
    let is_near = found.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, b)| (a - b).abs() <= 4.0);
    assert!(is_near, "{model} shows {found:?}, not {wanted:?}");
}

/// The same for the model, and for each export of it.
#[track_caller]
fn assert_kept(folder: &TempDir, model: &str, formats: &[&str], order: [usize; 4], strength: f64) {
    assert_shows(folder, model, order, strength);
    for format in formats {
        let out = format!("out.{format}");
        // The second time, it replaces its own files.
        for _ in 0..2 {
            let (status, _, said) = outcome(armini(folder.path()).args(["convert", model, &out]));
            assert!(status == 0 && !said.contains("texture") && !said.contains("transparency"), "{out}: {said}");
        }
        fs::write(folder.path().join("upright.ini"), format!("[MODEL]\nUp = Z\n[OBJECT a]\nMesh = {out}")).unwrap();
        assert_shows(folder, if matches!(*format, "obj" | "glb") { "upright.ini" } else { &out }, order, strength);
    }
}

const ALL: &[&str] = &["urdf", "xml", "ini", "glb", "obj"];
const IN_ORDER: [usize; 4] = [0, 1, 2, 3];

fn urdf(geometry: &str, material: &str) -> String {
    format!(
        "<robot name='r'><link name='a'><visual><geometry>{geometry}</geometry>\
         <material name='m'>{material}</material></visual></link></robot>"
    )
}

#[test]
fn a_urdf_texture_and_its_alpha_are_drawn_and_exported() {
    let material = "<color rgba='0 0 1 0.4'/><texture filename='four.png'/>";
    for geometry in ["<box size='2 2 2'/>", "<sphere radius='1.5'/>", "<cylinder radius='1' length='2'/>"] {
        let folder = folder(&[("a.urdf", &urdf(geometry, material))]);
        assert_kept(&folder, "a.urdf", &["urdf", "ini", "glb"], IN_ORDER, 0.4);
    }
    let folder = folder(&[("a.urdf", &urdf("<box size='2 2 2'/>", material))]);
    assert_kept(&folder, "a.urdf", &["xml", "obj"], IN_ORDER, 0.4);
    assert_kept(&folder, "a.urdf", &["ini"], IN_ORDER, 0.4);
    fs::rename(folder.path().join("out.ini"), folder.path().join("b.ini")).unwrap();
    assert_kept(&folder, "b.ini", &["urdf"], IN_ORDER, 0.4);
    assert!(fs::read_to_string(folder.path().join("out.urdf")).unwrap().contains("<box"));
}

#[test]
fn a_texture_lies_on_a_mesh_by_its_coordinates_even_when_mirrored() {
    let robot = urdf("<mesh filename='quad.obj' scale='-1 1 1'/>", "<texture filename='four.png'/>");
    assert_kept(&folder(&[("a.urdf", &robot)]), "a.urdf", ALL, [1, 0, 3, 2], 1.0);
}

#[test]
fn ini_steps_tint_a_texture_whose_alpha_shows_through() {
    let flat = QUAD.replace("f 2/1 1/1 5/1\n", "");
    let model =
        "[MODEL]\nUp = Z\n[OBJECT a]\nColor = red\nOpacity = 0.5\nMesh = flat.obj | texture holed.png | color #808080";
    let folder = folder(&[("a.ini", model), ("flat.obj", &flat)]);
    assert_kept(&folder, "a.ini", &["urdf", "xml", "glb", "obj"], [0, 1, 2, 4], 0.25);
    assert_fault("[OBJECT a]\nBox = 1,1,1 | opacity 50", 2, "opacity");
    assert_fault("[OBJECT a]\nBox = 1,1,1 | texture", 2, "PNG or JPEG");
}

#[test]
fn a_cut_solid_keeps_its_texture_and_opacity() {
    let model = "[MODEL]\nUp = Z\n[OBJECT a]\nBox = 2,2,2 | texture four.png | opacity 0.5\nBox = 0.2,3,0.2 | cut";
    assert_shows(&folder(&[("a.ini", model)]), "a.ini", IN_ORDER, 0.5);
}

#[test]
fn mtl_options_and_opacities_are_heeded() {
    let obj = format!("mtllib a.mtl\nusemtl m\n{}", QUAD.replace("f 2/1 1/1 5/1\n", ""));
    for (entry, order, strength) in [
        ("Kd 0 0 0\nTr 1\nmap_Kd holed.png", IN_ORDER, 1.0),
        ("Tr 0.75\nmap_Kd -o 0.5 0 four.png", [1, 0, 3, 2], 0.25),
        ("d 0.5\nTr 0.1\nmap_Kd -s 0.5 1 four.png", [0, 0, 2, 2], 0.5),
        ("map_Kd holed.png\nmap_d holed.png", [0, 1, 2, 4], 1.0),
    ] {
        let robot = urdf("<mesh filename='a.obj'/>", "<color rgba='1 1 1 0'/>");
        let folder = folder(&[("a.urdf", &robot), ("a.obj", &obj), ("a.mtl", &format!("newmtl m\n{entry}"))]);
        assert_kept(&folder, "a.urdf", &["ini"], order, strength);
    }
}

/// The orders are those in MuJoCo's own pictures.
#[test]
fn mjcf_textures_lie_as_in_mujoco() {
    let mesh = "type='mesh' mesh='quad'";
    for (texture, material, geom, order, formats) in [
        ("type='2d'", "", mesh, IN_ORDER, ALL),
        ("type='2d' hflip='true'", "", mesh, [1, 0, 3, 2], &["glb"]),
        ("type='2d'", "texrepeat='0.5 1'", mesh, [0, 0, 2, 2], &[]),
        ("type='2d'", "", "type='box' size='1 1 1' euler='0 0 180'", [1, 0, 3, 2], &["xml"]),
        ("", "", "type='box' size='1 1 1'", IN_ORDER, &["urdf"]),
        ("", "", "size='1.5'", IN_ORDER, &[]),
        ("gridsize='2 2' gridlayout='RLDU'", "", "type='cylinder' size='1.5 1'", [2; 4], &[]),
    ] {
        let model = format!(
            "<mujoco><asset><mesh file='quad.obj'/><texture file='four.png' {texture}/>\
             <material name='m' texture='four' {material}/></asset>\
             <worldbody><body><geom material='m' {geom}/></body></worldbody></mujoco>"
        );
        assert_kept(&folder(&[("a.xml", &model)]), "a.xml", formats, order, 1.0);
    }
}

#[test]
fn a_built_in_texture_is_drawn_and_its_loss_is_named() {
    let model = "<mujoco><asset><material name='m' texture='t'/>\
        <texture name='t' type='2d' builtin='checker' width='64' height='64' rgb1='.784 0 0' rgb2='0 .784 0'/></asset>\
        <worldbody><body><geom type='box' size='1 1 1' material='m'/></body></worldbody></mujoco>";
    let folder = folder(&[("a.xml", model)]);
    assert_kept(&folder, "a.xml", &["glb"], [0, 1, 1, 0], 1.0);
    for out in ["out.ini", "out.stl"] {
        assert!(outcome(armini(folder.path()).args(["convert", "a.xml", out])).2.contains("textures"), "{out}");
    }
}

#[test]
fn an_image_that_cannot_be_drawn_is_a_warning_with_its_cause() {
    let folder = folder(&[("a.ini", "[OBJECT a]\nBox = 1,1,1 | texture a.png")]);
    let whole = fs::read(folder.path().join("four.png")).unwrap();
    let mut damaged = whole.clone();
    damaged[50] ^= 1;
    let mut wide = Vec::new();
    png::Encoder::new(&mut wide, 8193, 1).write_header().unwrap().write_image_data(&[0; 8193]).unwrap();
    for (bytes, cause) in [
        (&whole[..whole.len() - 20], "cut short"),
        (&damaged, "damaged"),
        (&wide, "limit of 8,192 pixels a side"),
        (b"GIF89a", "only PNG and JPEG"),
    ] {
        fs::write(folder.path().join("a.png"), bytes).unwrap();
        let (status, _, said) =
            outcome(armini(folder.path()).args(["render", "a.ini", "-o", "out.png", "--size=20x20"]));
        assert!(status == 0 && said.contains("a.ini:2") && said.contains(cause), "{said}");
    }
}
