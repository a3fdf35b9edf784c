//! glTF and GLB: the scene's triangles, at rest, with their materials.

mod buffers;
mod deform;
mod extensions;
mod materials;

use super::weld::{Corner, Faces, Topology, check_nodes, check_triangles};
use super::{MeshReading, corrupt, product};
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::geometry::{Rotation, Transform, Vector};
use crate::limits::CORNER_MOVES;
use buffers::GltfDocument;
use deform::Vertices;
use extensions::INSTANCING;
use foldhash::HashMap;
use materials::GltfMaterial;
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
    let (mut materials, mut images, plain) = (HashMap::default(), HashMap::default(), GltfMaterial::default());
    for (primitive, vertices, topology, transform) in placed {
        let material = match primitive["material"].as_u64() {
            Some(index) => {
                let written = document.item("materials", &primitive["material"])?;
                materials.entry(index).or_insert_with(|| materials::read(&document, written, &mut images, reading))
            }
            None => &plain,
        };
        let mut faces = Faces::default();
        faces.add(topology, &corners(&document, primitive, &vertices, material, reading.welder.keeps_uvs)?)?;
        reading.welder.material = material.own.clone();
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

fn corners(
    document: &GltfDocument,
    primitive: &Value,
    vertices: &Vertices,
    material: &GltfMaterial,
    keeps_uvs: bool,
) -> Checked<Vec<Corner>> {
    let accessor = |index: Option<&Value>| index.map(|index| document.accessor(index)).transpose();
    let (indices, colors) = (accessor(primitive.get("indices"))?, accessor(primitive["attributes"].get("COLOR_0"))?);
    let uvs = primitive["attributes"].get(format!("TEXCOORD_{}", material.uv_set));
    let uvs = accessor(uvs.filter(|_| keeps_uvs || material.own.texture.is_some()))?;
    let corner = |at: usize| {
        let index = indices.as_ref().map_or(Ok(at), |indices| indices.get(at).map(|[index]| index as usize))?;
        let color = colors.as_ref().map(|colors| colors.get(index)).transpose()?;
        let color = color.map(|color| Color::from_linear(product(color, material.tint.unwrap_or([1.0; 3]))));
        let uv = uvs.as_ref().map(|uvs| uvs.get(index)).transpose()?.map(|uv| material.place(uv));
        Ok(Corner { at: vertices.get(index)?, color, uv })
    };
    (0..indices.as_ref().unwrap_or(&vertices.positions).count).map(corner).collect()
}
