//! COLLADA as RViz reads it: `<unit meter>` applies, and `<up_axis>` is left to the caller.

mod effects;
mod numbers;
mod transforms;

use super::MeshReading;
use super::weld::{Corner, Faces, Topology, check_nodes, check_triangles};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span};
use crate::geometry::{Point, Transform, Vector};
use crate::import::xml::{self, Element};
use foldhash::HashMap;
use numbers::{indices, reals, whole};
use std::rc::Rc;
use transforms::step;

/// Elements by tag and id. Exporters give one id to things of different kinds.
type ElementIds<'a> = HashMap<(&'a str, &'a str), &'a Element>;

type Triples = [[f64; 3]];

struct ColladaDocument<'a> {
    file: Span<'a>,
    by_id: ElementIds<'a>,
    /// Those of the geometry that is being read. They come first, since trimesh uses the same ids in each.
    in_geometry: ElementIds<'a>,
    reads_uvs: bool,
    sources: HashMap<(*const Element, usize), Rc<Triples>>,
    geometries: HashMap<*const Element, Rc<[PrimitiveGroup<'a>]>>,
}

/// Faces, and the symbol that stands for their material.
struct PrimitiveGroup<'a> {
    faces: Faces,
    symbol: &'a str,
}

/// Returns the direction that the file says is up.
pub fn read(reading: &mut MeshReading, file: Span) -> Checked<Vector> {
    let root = xml::parse(file)?;
    if root.name != "COLLADA" {
        return Err(root.location.error("it is not COLLADA"));
    }
    let (sources, geometries) = Default::default();
    let reads_uvs = reading.welder.keeps_uvs || root.find("image").is_some();
    let mut document =
        ColladaDocument { file, by_id: ids(&root), in_geometry: ElementIds::default(), reads_uvs, sources, geometries };
    let mut placed = Vec::new();
    let mut triangles = 0;
    for (instance, transform) in document.instances(&root)? {
        let groups = document.geometry(instance)?;
        triangles += groups.iter().map(|group| group.faces.triangles).sum::<usize>();
        check_triangles(triangles)?;
        placed.push((instance, groups, transform));
    }
    let mut materials = HashMap::default();
    for (instance, groups, transform) in placed {
        let bindings = instance.descendants().filter_map(|bound| Some((bound.get("symbol")?, bound.get("target")?)));
        let bindings: HashMap<_, _> = bindings.collect();
        for group in groups.iter() {
            let material = bindings.get(group.symbol).copied().unwrap_or(group.symbol);
            let read = || document.material(material, reading).unwrap_or_default();
            reading.welder.material = materials.entry(material).or_insert_with(read).clone();
            reading.welder.placed(&group.faces, &transform)?;
        }
    }
    Ok(match root.child("asset").and_then(|asset| asset.child("up_axis")).map(|up| up.text.trim()) {
        Some("X_UP") => Vector::x(),
        Some("Z_UP") => Vector::z(),
        _ => Vector::y(),
    })
}

/// The addresses of its images, and of the documents that it refers to.
pub fn named_files(file: Span) -> Vec<String> {
    let Ok(root) = xml::parse(file) else { return Vec::new() };
    let images = root.descendants().filter(|element| element.name == "image").flat_map(Element::descendants);
    let documents = root.descendants().filter_map(|element| element.get("url")?.split('#').next());
    images.map(|image| image.text.trim()).chain(documents).filter(|name| !name.is_empty()).map(Into::into).collect()
}

fn ids(top: &Element) -> ElementIds<'_> {
    let mut by_id = ElementIds::default();
    for (element, id) in top.descendants().filter_map(|element| Some((element, element.get("id")?))) {
        by_id.entry((element.name.as_str(), id)).or_insert(element);
    }
    by_id
}

impl<'a> ColladaDocument<'a> {
    fn get(&self, tag: &str, url: &str) -> Option<&'a Element> {
        let key = (tag, url.trim().trim_start_matches('#'));
        self.in_geometry.get(&key).or_else(|| self.by_id.get(&key)).copied()
    }

    /// The element that an attribute points to.
    fn follow(&self, from: &Element, attribute: &str, tag: &str) -> Checked<&'a Element> {
        let url = from.required(attribute)?;
        self.get(tag, &url.value).ok_or_else(|| url.location.error(format!("there is no <{tag}> `{}`", url.value)))
    }

    /// Each use of a geometry in the scene, and where it lies, in metres.
    fn instances(&self, root: &'a Element) -> Checked<Vec<(&'a Element, Transform)>> {
        let metres = match root.child("asset").and_then(|asset| asset.child("unit")?.attribute("meter")) {
            Some(meter) => numbers::real(meter.value.trim()).map_err(|fault| fault.at(&meter.location))?,
            None => 1.0,
        };
        let unit = Transform::new_scaling(metres);
        let chosen = root.child("scene").and_then(|scene| scene.child("instance_visual_scene")?.get("url"));
        let Some(scene) = chosen.and_then(|url| self.get("visual_scene", url)).or(root.find("visual_scene")) else {
            return Ok(root
                .descendants()
                .filter(|element| element.name == "geometry")
                .map(|all| (all, unit))
                .collect());
        };
        let step = |element| step(self.file, element);
        let (mut instances, mut pending, mut visited) = (Vec::new(), vec![(scene, unit)], 0);
        while let Some((node, outer)) = pending.pop() {
            let transform =
                node.children.iter().try_fold(outer, |so_far, child| step(child).map(|step| so_far * step))?;
            for child in node.children.iter().rev() {
                match child.name.as_str() {
                    "node" => pending.push((child, transform)),
                    "instance_node" => pending.push((self.follow(child, "url", "node")?, transform)),
                    "instance_geometry" => instances.push((child, transform)),
                    "instance_controller" => {
                        let bound = self.follow(child, "url", "controller")?.find("bind_shape_matrix");
                        instances.push((child, transform * bound.map_or(Ok(Transform::identity()), step)?));
                    }
                    _ => continue,
                }
                visited += 1;
                check_nodes(visited)?;
            }
        }
        Ok(instances)
    }

    fn geometry(&mut self, instance: &'a Element) -> Checked<Rc<[PrimitiveGroup<'a>]>> {
        let geometry = match instance.name.as_str() {
            "instance_geometry" => self.follow(instance, "url", "geometry")?,
            "instance_controller" => {
                let controller = self.follow(instance, "url", "controller")?;
                let skin = controller.child("morph").map_or_else(|| controller.required_child("skin"), Ok)?;
                self.follow(skin, "source", "geometry")?
            }
            _ => instance,
        };
        let key = std::ptr::from_ref(geometry);
        if !self.geometries.contains_key(&key) {
            self.in_geometry = ids(geometry);
            let (mut groups, mut triangles) = (Vec::new(), 0);
            for primitive in geometry.all("mesh").flat_map(|mesh| &mesh.children) {
                let faces = self.faces(primitive)?;
                triangles += faces.triangles;
                check_triangles(triangles)?;
                let symbol = primitive.get("material").unwrap_or_default();
                groups.extend((faces.triangles > 0).then_some(PrimitiveGroup { faces, symbol }));
            }
            self.in_geometry.clear();
            self.geometries.insert(key, groups.into());
        }
        Ok(self.geometries[&key].clone())
    }

    fn faces(&mut self, primitive: &'a Element) -> Checked<Faces> {
        let mut faces = Faces::default();
        let topology = match primitive.name.as_str() {
            _ if primitive.get("count") == Some("0") => return Ok(faces),
            "triangles" => Topology::Triangles,
            "polylist" | "polygons" => Topology::Polygon,
            "tristrips" => Topology::Strip,
            "trifans" => Topology::Fan,
            _ => return Ok(faces),
        };
        let input = |owner: &'a Element, semantic| {
            let found = owner.all("input").find(|input| input.get("semantic") == Some(semantic));
            found.ok_or_else(|| owner.location.error(format!("this <{}> has no {semantic} input", owner.name)))
        };
        let vertex = input(primitive, "VERTEX")?;
        let vertices = self.follow(vertex, "source", "vertices")?;
        let positions = self.source(input(vertices, "POSITION")?, 3)?;
        let reads_uvs = self.reads_uvs;
        let offset = |input| whole(input, "offset", 0);
        let indexed = |semantic| {
            let found = input(primitive, semantic).map(|own| (own, own));
            found.or_else(|_| input(vertices, semantic).map(|own| (own, vertex))).ok()
        };
        // RViz ignores vertex colours, so they are used only where there is no material.
        let colors = match indexed("COLOR").filter(|_| primitive.get("material").is_none()) {
            Some((colors, indexed)) => Some((self.source(colors, 3)?, offset(indexed)?)),
            None => None,
        };
        let uvs = indexed("TEXCOORD").filter(|_| reads_uvs);
        let uvs = uvs.and_then(|(uvs, indexed)| self.source(uvs, 2).ok().zip(offset(indexed).ok()));
        let stride = primitive.all("input").try_fold(1, |most, input| offset(input).map(|at| most.max(at + 1)))?;
        let at = offset(vertex)?;
        let mut sizes = primitive.child("vcount").map(|sizes| indices(self.file, sizes)).transpose()?;
        let corners_of = |list: &Element| {
            let corner = |indices: &[usize]| {
                let color = colors.as_ref().and_then(|(colors, at)| colors.get(indices[*at]).copied());
                let missing = || list.location.error(format!("there is no vertex {}", indices[at]));
                let position = *positions.get(indices[at]).ok_or_else(missing)?;
                // T runs up the image.
                let uv = uvs.as_ref().and_then(|(uvs, at)| uvs.get(*indices.get(*at)?));
                let uv = uv.map(|&[s, t, _]| [s as f32, 1.0 - t as f32]);
                Ok(Corner { at: Point::from(position), color: color.map(Color::from_fractions), uv })
            };
            indices(self.file, list)?.chunks_exact(stride).map(corner).collect::<Checked<Vec<_>>>()
        };
        for holed in primitive.all("ph") {
            let holes = holed.all("h").map(corners_of).collect::<Checked<_>>()?;
            faces.add_with_holes(holed.child("p").map(corners_of).transpose()?.unwrap_or_default(), holes)?;
        }
        for list in primitive.all("p") {
            let corners = corners_of(list)?;
            let mut rest = &corners[..];
            for size in sizes.take().unwrap_or_else(|| vec![corners.len()]) {
                let too_few = || list.location.error("this list is shorter than <vcount> says");
                faces.add(topology, rest.split_off(..size).ok_or_else(too_few)?)?;
            }
        }
        if primitive.name == "triangles" && faces.triangles < whole(primitive, "count", 0)? {
            return Err(primitive.location.error("there are fewer triangles here than `count` says"));
        }
        Ok(faces)
    }

    /// The first two or three numbers of each entry of an input's source, but for those under a `<param>` with no name.
    fn source(&mut self, input: &'a Element, count: usize) -> Checked<Rc<Triples>> {
        let source = self.follow(input, "source", "source")?;
        let key = (std::ptr::from_ref(source), count);
        if !self.sources.contains_key(&key) {
            let array = source.required_child("float_array")?;
            let layout = source.find("accessor").unwrap_or(array);
            let (offset, stride) = (whole(layout, "offset", 0)?, whole(layout, "stride", count)?.max(1));
            let is_named = |param: &Element| param.get("name").is_some_and(|name| !name.is_empty());
            let named: Vec<_> = layout.all("param").zip(0..).filter(|(param, _)| is_named(param)).collect();
            let [x, y, z] = [0, 1, count - 1].map(|nth| if named.len() < count { nth } else { named[nth].1 });
            let numbers = reals(self.file, array)?;
            let entries = numbers.get(offset..).unwrap_or_default().chunks(stride);
            let entries = entries.take_while(|entry| z < entry.len()).map(|entry| [entry[x], entry[y], entry[z]]);
            self.sources.insert(key, entries.collect());
        }
        Ok(self.sources[&key].clone())
    }
}
