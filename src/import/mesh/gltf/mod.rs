//! glTF and GLB: the scene's triangles, at rest, with their base colours.

mod buffers;
mod deform;
mod extensions;

use super::weld::{Corner, Faces, Topology, check_nodes, check_triangles};
use super::{MeshReading, corrupt, product, texture};
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::geometry::{Rotation, Transform, Vector};
use crate::limits::CORNER_MOVES;
use buffers::GltfDocument;
use deform::Vertices;
use extensions::INSTANCING;
use foldhash::HashMap;
use serde_json::Value;

pub fn read(reading: &mut MeshReading, bytes: &[u8]) -> Checked<()> {
    let document = GltfDocument::open(reading, bytes)?;
    let mut nodes = walk(&document, scene_roots(&document)?)?;
    nodes.retain(|(_, node, _)| node.get("mesh").is_some());
    if nodes.iter().any(|(_, node, _)| node["extensions"].get(INSTANCING).is_some()) {
        let path = reading.path.display();
        reading.warnings.push(format!("{path} uses {INSTANCING}, which is not read, so copies of a mesh are missing"));
    }
    let skins = skins(&document, nodes.iter().filter_map(|(_, node, _)| node.get("skin")))?;
    let mut placed = Vec::new();
    let (mut triangles, mut moves) = (0_usize, 0_usize);
    for (_, node, transform) in nodes {
        let mesh = document.item("meshes", &node["mesh"])?;
        let joints = node["skin"].as_u64().and_then(|skin| skins.get(&skin)).map_or(&[][..], Vec::as_slice);
        for primitive in items(&mesh["primitives"]) {
            let Some((topology, corners)) = layout(&document, primitive)? else { continue };
            triangles = triangles.saturating_add(topology.triangle_count(corners));
            check_triangles(triangles)?;
            let vertices = Vertices::of(&document, primitive, node.get("weights").unwrap_or(&mesh["weights"]), joints)?;
            // Opening a list costs about as much as moving this many corners.
            moves = moves.saturating_add(vertices.steps().saturating_mul(corners.max(200)));
            if moves > CORNER_MOVES.most {
                return Err(corrupt(format!("its morph targets and skins pass {CORNER_MOVES}")));
            }
            let transform = if vertices.is_skinned() { Transform::identity() } else { transform };
            placed.push((primitive, vertices, topology, transform));
            check_nodes(placed.len())?;
        }
    }
    let (mut colors, mut images) = (HashMap::default(), HashMap::default());
    for (primitive, vertices, topology, transform) in placed {
        let color = match primitive["material"].as_u64() {
            Some(index) => {
                let material = document.item("materials", &primitive["material"])?;
                *colors.entry(index).or_insert_with(|| base_color(&document, material, &mut images, reading))
            }
            None => None,
        };
        let mut faces = Faces::default();
        faces.add(topology, &corners(&document, primitive, &vertices, color.unwrap_or([1.0; 3]))?)?;
        reading.welder.color = color.map(Color::from_linear);
        reading.welder.placed(&faces, &transform)?;
    }
    Ok(())
}

/// The addresses of its buffers and images, but for those that are embedded.
pub fn named_files(bytes: &[u8]) -> Vec<String> {
    let json = buffers::parse(bytes).unwrap_or_default().0;
    let uris = ["buffers", "images"].into_iter().flat_map(|list| items(&json[list])).map(|item| &item["uri"]);
    uris.filter_map(Value::as_str).filter(|uri| !uri.starts_with("data:")).map(Into::into).collect()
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

/// The nodes that the scene starts from.
fn scene_roots(document: &GltfDocument) -> Checked<Vec<Value>> {
    let json = &document.json;
    let scene = json.get("scene").map_or(Ok(&json["scenes"][0]), |index| document.item("scenes", index))?;
    Ok(if scene.is_null() { all_roots(json) } else { items(&scene["nodes"]).to_vec() })
}

/// The nodes that have no parent.
fn all_roots(json: &Value) -> Vec<Value> {
    let children = items(&json["nodes"]).iter().flat_map(|node| items(&node["children"]));
    let children: foldhash::HashSet<_> = children.filter_map(Value::as_u64).collect();
    (0..items(&json["nodes"]).len() as u64).filter(|index| !children.contains(index)).map(Value::from).collect()
}

/// Each node from these roots down: its index, itself, and where it lies.
fn walk<'a>(document: &'a GltfDocument, roots: Vec<Value>) -> Checked<Vec<(u64, &'a Value, Transform)>> {
    let mut pending: Vec<_> = roots.iter().map(|root| (root, Transform::identity())).collect();
    let (mut nodes, mut visited) = (Vec::new(), 0);
    while let Some((index, outer)) = pending.pop() {
        let node = document.item("nodes", index)?;
        let transform = outer * local_transform(node)?;
        nodes.push((index.as_u64().unwrap_or_default(), node, transform));
        visited += items(&node["children"]).len();
        check_nodes(visited)?;
        pending.extend(items(&node["children"]).iter().rev().map(|child| (child, transform)));
    }
    Ok(nodes)
}

/// The joint matrices of each skin that is used. Its joints need not be in the scene.
fn skins<'a>(document: &GltfDocument, used: impl Iterator<Item = &'a Value>) -> Checked<HashMap<u64, Vec<Transform>>> {
    let used: std::collections::BTreeSet<_> = used.filter_map(Value::as_u64).collect();
    let roots = if used.is_empty() { Vec::new() } else { all_roots(&document.json) };
    let nodes = walk(document, roots)?.into_iter().map(|(index, _, transform)| (index, transform)).collect();
    let matrices = |index: u64| deform::joint_matrices(document, document.item("skins", &index.into())?, &nodes);
    used.into_iter().map(|index| Ok((index, matrices(index)?))).collect()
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
fn layout(document: &GltfDocument, primitive: &Value) -> Checked<Option<(Topology, usize)>> {
    let topology = match primitive["mode"].as_u64().unwrap_or(4) {
        4 => Topology::Triangles,
        5 => Topology::Strip,
        6 => Topology::Fan,
        _ => return Ok(None),
    };
    let Some(positions) = primitive["attributes"].get("POSITION") else { return Ok(None) };
    Ok(Some((topology, document.accessor(primitive.get("indices").unwrap_or(positions))?.count)))
}

fn corners(document: &GltfDocument, primitive: &Value, vertices: &Vertices, tint: [f64; 3]) -> Checked<Vec<Corner>> {
    let accessor = |index: Option<&Value>| index.map(|index| document.accessor(index)).transpose();
    let (indices, colors) = (accessor(primitive.get("indices"))?, accessor(primitive["attributes"].get("COLOR_0"))?);
    let corner = |at: usize| {
        let index = indices.as_ref().map_or(Ok(at), |indices| indices.get(at).map(|[index]| index as usize))?;
        let color = colors.as_ref().map(|colors| colors.get(index)).transpose()?;
        let color = color.map(|color| Color::from_linear(product(color, tint)));
        Ok(Corner { at: vertices.get(index)?, color })
    };
    (0..indices.as_ref().unwrap_or(&vertices.positions).count).map(corner).collect()
}

/// In linear light. A material whose only colour is a texture that cannot be read has none.
fn base_color(
    document: &GltfDocument,
    material: &Value,
    images: &mut HashMap<Option<u64>, Option<Color>>,
    reading: &mut MeshReading,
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
    // An image in another format, such as WebP, is named by an extension.
    let mut extensions = texture["extensions"].as_object().into_iter().flat_map(|all| all.values());
    let source = texture.get("source").or_else(|| extensions.find_map(|extension| extension.get("source")));
    let average = images.entry(source.and_then(Value::as_u64)).or_insert_with(|| {
        let image = document.item("images", source?).ok()?;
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
