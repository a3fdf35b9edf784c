use crate::appearance::Color;
use crate::import::testing::{Folder, damaged};
use crate::model::{Up, palette};
use base64::{Engine, prelude::BASE64_STANDARD};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::sync::Arc;

const RED: Color = Color::hex(0xff0000);
/// A right triangle with sides of 1 along X and 2 along Y.
const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0];

const TEXT_STL: &str = "SOLID vertex\nFACET NORMAL nan nan nan\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1 0 0\nVERTEX 0 2 0\n\
                        ENDLOOP\nENDFACET\nENDSOLID\nsolid\nfacet normal 0 0 1\nouter loop\nvertex 1 0 0\n\
                        vertex 1 2 -0\nvertex -0 2 0\nendloop\nendfacet\nendsolid\n";

/// An L of area 3, whose fan from the first corner would cover more.
const OBJ: &str = "mtllib paint.mtl\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0 # last\nv 9 9 9\n\
                   l 1 7\nusemtl red\nf 1/1 2//1 3/1/1 \\\n 4 -3 -2\n";

const COLLADA: &str = r##"<COLLADA><asset><unit meter="0.5"/></asset>
<library_effects><effect id="e"><phong><diffuse><color>1 0 0 1</color></diffuse></phong></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>0 0 0 1 0 0 0 2 0</float_array><accessor stride="3"/></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_nodes><node id="shared"><instance_geometry url="#g"/></node></library_nodes>
<library_visual_scenes><visual_scene id="scene">
<node><instance_geometry url="#g"><instance_material symbol="s" target="#m"/></instance_geometry></node>
<node><translate>0 0 4</translate><rotate>0 0 1 90</rotate><scale>3 3 3</scale><instance_node url="#shared"/></node>
</visual_scene></library_visual_scenes></COLLADA>"##;

fn corner_bytes() -> Vec<u8> {
    CORNERS.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn binary_stl(stated: u32) -> Vec<u8> {
    [format!("{:80}", "solid").as_bytes(), &stated.to_le_bytes(), &[0; 12], &corner_bytes(), &[0; 2]].concat()
}

fn gltf() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [0, 0, 3], "children": [1]}, {"scale": [2, 2, 2], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "mode": 1}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.21586, 0, 1]}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": format!("data:;base64,{}", BASE64_STANDARD.encode(corner_bytes()))}],
    })
}

fn one_of_each() -> Vec<(&'static str, Vec<u8>)> {
    let gltf = gltf().to_string();
    let texts = [("a.stl", TEXT_STL), ("a.obj", OBJ), ("a.dae", COLLADA), ("a.gltf", &gltf)];
    texts.into_iter().map(|(name, text)| (name, text.into())).chain([("a.stl", binary_stl(1))]).collect()
}

#[test]
fn text_stl_is_welded_across_its_solids() {
    let square = Folder::with(&[("a.STL", TEXT_STL)]).model("a.STL");
    let mesh = square.model.geoms[0].shape.mesh();
    assert_eq!((mesh.positions.len(), mesh.triangles.len()), (4, 2));
}

#[test]
fn obj_keeps_concave_faces_and_drops_unused_points() {
    let shape = Folder::with(&[("a.obj", OBJ), ("paint.mtl", "newmtl red\nKd 1 0 0")]).model("a.obj");
    let areas = shape.model.geoms[0].shape.mesh().corners().map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0);
    assert_eq!((areas.sum::<f64>(), shape.colors()), (3.0, vec![RED]));
    shape.assert_bounds([0.0; 3], [2.0, 2.0, 0.0]);
}

#[test]
fn a_mesh_is_two_sided_unless_it_paints_its_own_backs() {
    let pyramid = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nusemtl red\n";
    for (faces, two_sided) in [("f 1 2 4\nf 2 3 4\nf 3 1 4\n", true), ("f 2 3 1\n", false)] {
        let files = [("a.obj", &*format!("{pyramid}{faces}")), ("a.mtl", "newmtl red\nKd 1 0 0")];
        assert_eq!(Folder::with(&files).model("a.obj").model.geoms[0].material.two_sided, two_sided);
    }
}

#[test]
fn a_texture_on_faces_with_no_coordinates_is_its_mean_colour() {
    let mut folder =
        Folder::with(&[("a.obj", OBJ), ("paint.mtl", "newmtl red\nKd 1 0 0\nmap_Kd C:\\art\\my skin.png")]);
    assert_eq!(folder.model("a.obj").colors(), [RED]);
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, 3, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&[0, 100, 0, 255, 0, 200, 50, 255, 0, 150, 25, 0]).unwrap();
    folder.write("my skin.png", image);
    for (library, color) in [
        ("newmtl red\nmap_Kd C:\\art\\my skin.png", [0, 150, 25]),
        ("NEWMTL red\nkd 1 0.5 0.2\nMAP_KD -o -1 2 -clamp on -mm 0 1 -s 2 my skin.png", [0, 75, 5]),
    ] {
        folder.write("paint.mtl", library);
        assert_eq!(folder.model("a.obj").colors(), [Color(color)]);
    }
}

#[test]
fn the_first_library_to_define_a_material_wins() {
    let obj = format!("mtllib first.mtl\n{OBJ}");
    let files = [("a.obj", &*obj), ("first.mtl", "newmtl red\nKd 1 0 0"), ("paint.mtl", "newmtl red\nKd 0 0 1")];
    assert_eq!(Folder::with(&files).model("a.obj").colors(), [RED]);
}

#[test]
fn a_backslash_continues_an_obj_line_with_no_space_before_it() {
    let obj = "v\\\n 0 0 0\nv 3\\\n 0 0\nv 0 2 0\nf 1 2\\\n 3\n";
    Folder::with(&[("a.obj", obj)]).model("a.obj").assert_bounds([0.0; 3], [3.0, 2.0, 0.0]);
}

/// One geometry of the triangle [`CORNERS`] in one node, with some text replaced.
fn collada(changes: &[(&str, &str)]) -> Folder {
    let (start, end) = (COLLADA.find("<node><translate>").unwrap(), COLLADA.find("</visual_scene>").unwrap());
    let plain = [&COLLADA[..start], &COLLADA[end..]].concat().replace("0.5", "1");
    Folder::with(&[("a.dae", &changes.iter().fold(plain, |text, (old, new)| text.replace(old, new)))])
}

#[test]
fn collada_nodes_look_at_and_skew() {
    for (step, low, high) in [
        // Facing +X with Z up, the node's X is -Y and its Y is Z.
        ("<lookat>5 0 0 6 0 0 0 0 1</lookat>", [5.0, -1.0, 0.0], [5.0, 0.0, 2.0]),
        ("<skew>45 0 1 0 1 0 0</skew>", [0.0; 3], [2.0, 2.0, 0.0]),
        // The diagonal stands upright, so each x loses y.
        ("<skew>-45 1 1 0 3 0 0</skew>", [-2.0, 0.0, 0.0], [1.0, 2.0, 0.0]),
        ("<translate>0,5 0 0</translate>", [0.5, 0.0, 0.0], [1.5, 2.0, 0.0]),
    ] {
        collada(&[("<node>", &format!("<node>{step}"))]).model("a.dae").assert_bounds(low, high);
    }
    collada(&[("<node>", "<node><skew>90 0 1 0 1 0 0</skew>")]).refuses("a.dae", &["<skew>"]);
}

#[test]
fn collada_skips_the_numbers_of_unnamed_params() {
    let params = r#"stride="4"><param name="X"/><param/><param name="Y"/><param name="Z"/></accessor>"#;
    let mut folder = collada(&[("0 0 0 1 0 0 0 2 0", "0 9 0 0 1,5 9 0 0 0 9 2 0"), (r#"stride="3"/>"#, params)]);
    folder.model("a.dae").assert_bounds([0.0; 3], [1.5, 2.0, 0.0]);
}

#[test]
fn collada_geometries_may_reuse_the_ids_of_their_sources() {
    let geometry = &COLLADA[COLLADA.find("<geometry").unwrap()..COLLADA.find("</library_geometries>").unwrap()];
    let second = geometry.replace("\"g\"", "\"h\"").replace("0 2 0", "0 0 7") + "</library_geometries>";
    let changes = [("</library_geometries>", &*second), ("<node>", r##"<node><instance_geometry url="#h"/>"##)];
    collada(&changes).model("a.dae").assert_bounds([0.0; 3], [1.0, 2.0, 7.0]);
}

#[test]
fn a_collada_colour_may_be_a_param_that_the_material_sets() {
    let declared = [
        ("<color>1 0 0 1</color>", r#"<param ref="c"/>"#),
        ("<phong>", r#"<newparam sid="c"><float4>1 0 0 1</float4></newparam><phong>"#),
        (r##""#e"/>"##, r##""#e"><setparam ref="c"><float3>0 0 1,0</float3></setparam></instance_effect>"##),
    ];
    assert_eq!(collada(&declared[..2]).model("a.dae").colors(), [RED]);
    assert_eq!(collada(&declared).model("a.dae").colors(), [Color::hex(0xff)]);
}

#[test]
fn collada_opacity_follows_its_mode_unless_that_would_hide_all() {
    for (mode, rgba, amount, opacity) in [
        ("A_ONE", "0 0 0 0.5", 0.5, 0.25),
        ("RGB_ZERO", "1 1 1 1", 0.25, 0.75),
        ("A_ONE", "1 1 1 1", 0.0, 1.0),
        ("RGB_ZERO", "1 1 1 1", 1.0, 1.0),
    ] {
        let written = format!(
            "<transparent opaque='{mode}'><color>{rgba}</color></transparent>\
             <transparency><float>{amount}</float></transparency></phong>"
        );
        let found = collada(&[("</phong>", &written)]).model("a.dae").model.geoms[0].material.opacity;
        assert!((found - opacity).abs() < 1e-4, "{written}: {found}");
    }
}

#[test]
fn gltf_alpha_counts_as_its_mode_says() {
    for (mode, alpha, opacity) in
        [("OPAQUE", 0.25, 1.0), ("BLEND", 0.25, 0.25), ("MASK", 0.25, 0.0), ("MASK", 0.5, 1.0)]
    {
        let mut file = gltf();
        file["materials"][0] =
            json!({"alphaMode": mode, "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, alpha]}});
        assert_eq!(holding(&file).model("a.gltf").model.geoms[0].material.opacity, opacity, "{mode}");
    }
}

#[test]
fn a_collada_polygon_keeps_its_holes_and_its_winding() {
    let points = ("0 0 0 1 0 0 0 2 0", "0 0 0 0 6 0 0 6 4 0 0 4  0 1 1 0 2 1 0 1 3  0 3 1 0 3 3 0 5 1");
    let polygon = ("<p>0 1 2</p>", "<ph><p>0 1 2 3</p><h>4 5 6</h><h>7 8 9</h></ph>");
    for (node, facing) in [("<node>", 1.0), ("<node><scale>-1 1 1</scale>", -1.0)] {
        let plate = collada(&[points, polygon, ("triangles", "polygons"), ("<node>", node)]).model("a.dae");
        let mesh = plate.model.geoms[0].shape.mesh();
        let areas: Vec<_> = mesh.corners().map(|[a, b, c]| (b - a).cross(&(c - a)).x / 2.0 * facing).collect();
        assert!(areas.iter().all(|&area| area >= 0.0));
        assert_eq!(areas.iter().sum::<f64>(), 24.0 - 1.0 - 2.0);
    }
}

#[test]
fn a_bad_collada_number_is_marked_on_its_own_line() {
    collada(&[("0 2 0", "\n\n0 –2 0")]).refuses("a.dae", &["a.dae:7", "`–2`"]);
}

/// Adds an accessor of floats, and returns its index.
fn add_floats(file: &mut Value, kind: &str, count: usize, numbers: &[f32]) -> usize {
    let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let at = file["accessors"].as_array().unwrap().len();
    let mut push = |list: &str, item| file[list].as_array_mut().unwrap().push(item);
    push("buffers", json!({"uri": format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes))}));
    push("bufferViews", json!({"buffer": at, "byteLength": bytes.len()}));
    push("accessors", json!({"bufferView": at, "componentType": 5126, "count": count, "type": kind}));
    at
}

fn holding(file: &Value) -> Folder {
    Folder::with(&[("a.gltf", &file.to_string())])
}

#[test]
fn gltf_takes_the_nodes_morph_weights_or_else_the_meshs() {
    let mut file = gltf();
    let target = add_floats(&mut file, "VEC3", 3, &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    file["accessors"].as_array_mut().unwrap().push(json!({"componentType": 5126, "count": 3, "type": "VEC3"}));
    file["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": target}, {"POSITION": target + 1}]);
    file["meshes"][0]["weights"] = json!([0.5, 1]);
    holding(&file).model("a.gltf").assert_bounds([0.0, 0.0, 3.0], [6.0, 4.0, 3.0]);
    file["nodes"][1]["weights"] = json!([1, 0]);
    holding(&file).model("a.gltf").assert_bounds([0.0, 0.0, 3.0], [10.0, 4.0, 3.0]);
}

#[test]
fn a_gltf_skin_is_placed_by_its_joints_and_not_by_its_node() {
    let mut file = gltf();
    let joints = add_floats(&mut file, "VEC4", 3, &[0.0, 1.0, 0.0, 0.0].repeat(3));
    let weights = add_floats(&mut file, "VEC4", 3, &[1.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    file["meshes"][0]["primitives"][0]["attributes"] = json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file["nodes"].as_array_mut().unwrap().extend([json!({"children": [3]}), json!({"translation": [8, 0, 0]})]);
    file["nodes"][1]["skin"] = json!(0);
    file["skins"] = json!([{"joints": [2, 3]}]);
    holding(&file).model("a.gltf").assert_bounds([0.0; 3], [5.0, 2.0, 0.0]);
    let back = |x: f32| nalgebra::Matrix4::new_translation(&nalgebra::Vector3::new(-x, 0.0, 0.0));
    let matrices = add_floats(&mut file, "MAT4", 2, &[back(0.0).as_slice(), back(8.0).as_slice()].concat());
    file["skins"][0]["inverseBindMatrices"] = json!(matrices);
    holding(&file).model("a.gltf").assert_bounds([0.0; 3], [1.0, 2.0, 0.0]);
}

#[test]
fn a_gltf_extension_is_refused_only_if_it_is_required_and_matters() {
    let mut file = gltf();
    file["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_texture_transform", "KHR_lights_punctual"]);
    assert_eq!(holding(&file).warnings("a.gltf"), "");
    file["nodes"][1]["extensions"] = json!({"EXT_mesh_gpu_instancing": {}});
    holding(&file).warns("a.gltf", &["EXT_mesh_gpu_instancing"]);
    file["extensionsRequired"] = json!(["KHR_materials_unlit", "ACME_voxels"]);
    holding(&file).refuses("a.gltf", &["requires the extension ACME_voxels"]);
}

#[test]
fn collada_places_each_instance_with_its_own_material() {
    let pair = Folder::with(&[("a.dae", COLLADA)]).model("a.dae");
    pair.assert_bounds([-3.0, 0.0, 0.0], [0.5, 1.5, 2.0]);
    assert!(pair.colors().contains(&RED) && pair.colors().contains(&palette(0)));
}

#[test]
fn gltf_is_turned_upright_and_put_in_the_models_unit() {
    let ini = "[MODEL]\nUp = Z\nUnit = cm\n[OBJECT a]\nMesh = a.gltf";
    let mut folder = Folder::with(&[("a.gltf", &gltf().to_string()), ("a.ini", ini)]);
    folder.model("a.ini").assert_bounds([0.0, -300.0, 0.0], [200.0, -300.0, 400.0]);
    assert_eq!(folder.model("a.ini").colors(), [Color([255, 128, 0])]);
    folder.loader.options.gltf_up = Up::Z;
    folder.model("a.ini").assert_bounds([0.0, 0.0, 300.0], [200.0, 400.0, 300.0]);
}

#[test]
fn a_color_step_beats_a_meshs_own_colour_which_beats_its_objects() {
    let ini = "[OBJECT a]\nColor = blue\nMesh = a.obj\nMesh = a.obj | color lime\nMesh = a.stl | mirror X";
    let files = [("a.ini", ini), ("a.obj", OBJ), ("paint.mtl", "newmtl red\nKd 1 0 0"), ("a.stl", TEXT_STL)];
    assert_eq!(Folder::with(&files).model("a.ini").colors(), [0xff0000, 0x00ff00, 0xff, 0xff].map(Color::hex));
}

#[test]
fn a_reload_reads_only_what_changed() {
    let ini = "[OBJECT a]\nMesh = a.stl\nMesh = a.obj\nMesh = ./a.stl";
    let mut folder = Folder::with(&[("a.ini", ini), ("a.obj", OBJ), ("a.stl", TEXT_STL)]);
    let first = folder.load("a.ini");
    assert!(first.files.contains_key(&folder.path("paint.mtl")), "a missing file must be watched");
    folder.write("a.ini", "[OBJ");
    folder.refuses("a.ini", &["header"]);
    folder.write("a.ini", ini);
    folder.write("paint.mtl", "newmtl red\nKd 1 0 0");
    let (before, after) = (&first.mechanism.unwrap().model.geoms, &folder.model("a.ini").model.geoms);
    assert!(
        Arc::ptr_eq(before[0].shape.mesh(), after[0].shape.mesh())
            && Arc::ptr_eq(after[0].shape.mesh(), after[2].shape.mesh())
    );
    assert_eq!(after[1].material.color, RED);
}

#[test]
fn the_rest_is_drawn_without_a_corrupt_mesh() {
    let loaded = Folder::with(&[("a.ini", "[OBJECT a]\nBox = 1, 1, 1\nMesh = a.stl"), ("a.stl", "")]).load("a.ini");
    assert!(loaded.report.has_errors());
    assert_eq!(loaded.mechanism.unwrap().model.triangle_count(), 12);
}

#[test]
fn corrupt_meshes_are_named_with_the_cause() {
    let changed = |pointer: &str, value: Value| {
        let mut file = gltf();
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string().into_bytes()
    };
    let cases: [(&str, Vec<u8>, &str); 11] = [
        ("a.stl", binary_stl(u32::MAX), "cut short"),
        ("a.stl", TEXT_STL[..TEXT_STL.len() - 9].into(), "cut short"),
        ("a.stl", TEXT_STL.replace("1 2 -0", "1 2,5 0").into(), "a.stl:14"),
        ("a.stl", b"version https://git-lfs.github.com/spec/v1".into(), "git lfs pull"),
        ("a.obj", OBJ.replace("-3", "-8").into(), "no vertex `-8`"),
        ("a.dae", COLLADA.replace("0 1 2", "0 1 3").into(), "no vertex 3"),
        ("a.dae", COLLADA.replace(r#""shared">"#, r##""shared"><instance_node url="#shared"/>"##).into(), "ring"),
        ("a.gltf", changed("/nodes/0/children", json!([0, 1])), "ring"),
        ("a.gltf", changed("/accessors/0/count", json!(u64::MAX)), "cut short"),
        ("a.gltf", changed("/nodes/1/mesh", json!(7)), "no entry 7"),
        ("a.glb", "[".repeat(100_000).into(), "JSON"),
    ];
    let mut folder = Folder::with(&[]);
    for (name, bytes, cause) in cases {
        folder.write(name, bytes);
        folder.refuses(name, &[name, cause]);
    }
}

#[test]
fn every_prefix_gives_a_mesh_or_a_reason() {
    let mut folder = Folder::with(&[]);
    for (name, bytes) in one_of_each() {
        (0..bytes.len()).for_each(|length| folder.survives(name, &bytes[..length]));
    }
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn any_damage_gives_a_mesh_or_a_reason(
        (name, bytes) in prop::sample::select(one_of_each()).prop_flat_map(|(name, bytes)| (Just(name), damaged(bytes)))
    ) {
        Folder::with(&[]).survives(name, &bytes);
    }
}
