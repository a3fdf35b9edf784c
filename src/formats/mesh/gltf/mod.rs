//! glTF and GLB: the scene's triangles, at rest, with their base colours.

mod buffers;

use super::weld::{Corner, Faces, Topology, check_nodes, check_triangles};
use super::{Reading, corrupt, texture};
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::geometry::{Point, Rotation, Transform, Vector};
use buffers::Document;
use foldhash::HashMap;
use serde_json::Value;

/// Extensions without which the geometry cannot be read.
const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub fn read(reading: &mut Reading, bytes: &[u8]) -> Checked<()> {
    let document = Document::open(reading, bytes)?;
    let mut required = items(&document.json["extensionsRequired"]).iter().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| COMPRESSIONS.contains(name)) {
        return Err(corrupt(format!("it is compressed with {name}")).hint("export it again without compression"));
    }
    let mut placed = Vec::new();
    let mut triangles = 0_usize;
    for (mesh, transform) in instances(&document)? {
        for primitive in items(&mesh["primitives"]) {
            let Some((topology, corners)) = layout(&document, primitive)? else { continue };
            triangles = triangles.saturating_add(topology.triangle_count(corners));
            check_triangles(triangles)?;
            placed.push((primitive, topology, transform));
            check_nodes(placed.len())?;
        }
    }
    let (mut colors, mut images) = (HashMap::default(), HashMap::default());
    for (primitive, topology, transform) in placed {
        let color = match primitive["material"].as_u64() {
            Some(index) => {
                let material = document.item("materials", &primitive["material"])?;
                *colors.entry(index).or_insert_with(|| base_color(&document, material, &mut images, reading))
            }
            None => None,
        };
        let mut faces = Faces::default();
        faces.add(topology, &corners(&document, primitive, color.unwrap_or([1.0; 3]))?)?;
        reading.welder.color = color.map(Color::from_linear);
        reading.welder.placed(&faces, &transform)?;
    }
    Ok(())
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The first `N` numbers of a list, if there is one.
fn numbers<const N: usize>(list: &Value) -> Checked<Option<[f64; N]>> {
    let numbers: Vec<_> = items(list).iter().take(N).map_while(Value::as_f64).collect();
    let wrong = |_| corrupt(format!("one of its lists does not hold the {N} numbers that it should"));
    if list.is_null() { Ok(None) } else { numbers.try_into().map(Some).map_err(wrong) }
}

/// Each use of a mesh in the scene, and where it lies.
fn instances<'a>(document: &'a Document) -> Checked<Vec<(&'a Value, Transform)>> {
    let json = &document.json;
    let scene = json.get("scene").map_or(Ok(&json["scenes"][0]), |index| document.item("scenes", index))?;
    let mut pending = Vec::new();
    for root in items(&scene["nodes"]) {
        pending.push((document.item("nodes", root)?, Transform::identity()));
    }
    if scene.is_null() {
        let children = items(&json["nodes"]).iter().flat_map(|node| items(&node["children"]));
        let children: foldhash::HashSet<_> = children.filter_map(Value::as_u64).collect();
        let roots = items(&json["nodes"]).iter().zip(0..).filter(|(_, index)| !children.contains(index));
        pending.extend(roots.map(|(node, _)| (node, Transform::identity())));
    }
    let (mut instances, mut visited) = (Vec::new(), 0);
    while let Some((node, outer)) = pending.pop() {
        let transform = outer * local_transform(node)?;
        if let Some(mesh) = node.get("mesh") {
            instances.push((document.item("meshes", mesh)?, transform));
        }
        for child in items(&node["children"]).iter().rev() {
            visited += 1;
            check_nodes(visited)?;
            pending.push((document.item("nodes", child)?, transform));
        }
    }
    Ok(instances)
}

fn local_transform(node: &Value) -> Checked<Transform> {
    if let Some(columns) = numbers::<16>(&node["matrix"])? {
        return Ok(Transform::from_column_slice(&columns));
    }
    let turn = numbers::<4>(&node["rotation"])?.and_then(|xyzw| Rotation::try_new(xyzw.into(), 0.0));
    Ok(Transform::new_translation(&Vector::from(numbers(&node["translation"])?.unwrap_or([0.0; 3])))
        * turn.unwrap_or_default().to_homogeneous()
        * Transform::new_nonuniform_scaling(&Vector::from(numbers(&node["scale"])?.unwrap_or([1.0; 3]))))
}

/// How a primitive's corners make faces and how many there are, unless it is points or lines.
fn layout(document: &Document, primitive: &Value) -> Checked<Option<(Topology, usize)>> {
    let topology = match primitive["mode"].as_u64().unwrap_or(4) {
        4 => Topology::Triangles,
        5 => Topology::Strip,
        6 => Topology::Fan,
        _ => return Ok(None),
    };
    let Some(positions) = primitive["attributes"].get("POSITION") else { return Ok(None) };
    Ok(Some((topology, document.accessor(primitive.get("indices").unwrap_or(positions))?.count)))
}

fn corners(document: &Document, primitive: &Value, tint: [f64; 3]) -> Checked<Vec<Corner>> {
    let accessor = |index: Option<&Value>| index.map(|index| document.accessor(index)).transpose();
    let positions = document.accessor(&primitive["attributes"]["POSITION"])?;
    let (indices, colors) = (accessor(primitive.get("indices"))?, accessor(primitive["attributes"].get("COLOR_0"))?);
    let corner = |at: usize| {
        let index = indices.as_ref().map_or(Ok(at), |indices| indices.get(at).map(|[index]| index as usize))?;
        let color = colors.as_ref().map(|colors| colors.get(index)).transpose()?;
        let color = color.map(|color| Color::from_linear(product(color, tint)));
        Ok(Corner { at: Point::from(positions.get::<3>(index)?), color })
    };
    (0..indices.as_ref().unwrap_or(&positions).count).map(corner).collect()
}

fn product(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    std::array::from_fn(|channel| a[channel] * b[channel])
}

/// In linear light. A material whose only colour is a texture that cannot be read has none.
fn base_color(
    document: &Document,
    material: &Value,
    images: &mut HashMap<Option<u64>, Option<Color>>,
    reading: &mut Reading,
) -> Option<[f64; 3]> {
    let (factor, texture) = match material["extensions"].get("KHR_materials_pbrSpecularGlossiness") {
        Some(glossy) => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
        None => {
            let metallic = &material["pbrMetallicRoughness"];
            (&metallic["baseColorFactor"], &metallic["baseColorTexture"])
        }
    };
    let factor = numbers(factor).ok()?.unwrap_or([1.0; 3]);
    let Ok(texture) = document.item("textures", &texture["index"]) else { return Some(factor) };
    let average = images.entry(texture["source"].as_u64()).or_insert_with(|| {
        let image = document.item("images", &texture["source"]).ok()?;
        let bytes = match image["uri"].as_str() {
            Some(uri) if !uri.starts_with("data:") => return reading.texture(uri),
            Some(uri) => buffers::embedded(uri).ok()?.into(),
            None => std::borrow::Cow::Borrowed(document.view(&image["bufferView"]).ok()?),
        };
        let warning = |error| format!("cannot read a texture in {}: {error}", reading.path.display());
        texture::average(&bytes).map_err(warning).map_err(|warning| reading.warnings.push(warning)).ok()
    });
    average.map(|average| product(factor, average.linear())).or((factor != [1.0; 3]).then_some(factor))
}
