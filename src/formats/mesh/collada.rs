//! COLLADA as RViz reads it: `<unit meter>` applies, and `<up_axis>` does not.

use super::Reading;
use super::weld::{Corner, Faces, Topology, check_nodes, check_triangles};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span};
use crate::formats::xml::{self, Element};
use crate::geometry::{Point, Rotation, Transform, Vector};
use foldhash::HashMap;
use std::rc::Rc;

struct Document<'a> {
    /// By tag and id. Exporters give one id to things of different kinds.
    by_id: HashMap<(&'a str, &'a str), &'a Element>,
    sources: HashMap<&'a str, Rc<[[f64; 3]]>>,
    geometries: HashMap<&'a str, Rc<[Group<'a>]>>,
}

/// Faces, and the symbol that stands for their material.
struct Group<'a> {
    faces: Faces,
    symbol: &'a str,
}

pub fn read(reading: &mut Reading, file: Span) -> Checked<()> {
    let root = xml::parse(file)?;
    if root.name != "COLLADA" {
        return Err(root.place.error("it is not COLLADA"));
    }
    let mut by_id = HashMap::default();
    for (element, id) in root.descendants().filter_map(|element| Some((element, element.get("id")?))) {
        by_id.entry((element.name.as_str(), id)).or_insert(element);
    }
    let mut document = Document { by_id, sources: HashMap::default(), geometries: HashMap::default() };
    let mut placed = Vec::new();
    let mut triangles = 0;
    for (instance, transform) in document.instances(&root)? {
        let groups = document.geometry(instance)?;
        triangles += groups.iter().map(|group| group.faces.triangles).sum::<usize>();
        check_triangles(triangles)?;
        placed.push((instance, groups, transform));
    }
    let mut colors = HashMap::default();
    for (instance, groups, transform) in placed {
        let bindings = instance.descendants().filter_map(|bound| Some((bound.get("symbol")?, bound.get("target")?)));
        let bindings: HashMap<_, _> = bindings.collect();
        for group in groups.iter() {
            let material = bindings.get(group.symbol).copied().unwrap_or(group.symbol);
            reading.welder.color = *colors.entry(material).or_insert_with(|| document.color(material, reading));
            reading.welder.placed(&group.faces, &transform)?;
        }
    }
    Ok(())
}

impl<'a> Document<'a> {
    fn get(&self, tag: &str, url: &str) -> Option<&'a Element> {
        self.by_id.get(&(tag, url.trim().trim_start_matches('#'))).copied()
    }

    /// The element that an attribute points to.
    fn follow(&self, from: &Element, attribute: &str, tag: &str) -> Checked<&'a Element> {
        let url = from.required(attribute)?;
        self.get(tag, &url.value).ok_or_else(|| url.place.error(format!("there is no <{tag}> `{}`", url.value)))
    }

    /// Each use of a geometry in the scene, and where it lies, in metres.
    fn instances(&self, root: &'a Element) -> Checked<Vec<(&'a Element, Transform)>> {
        let metres = match root.child("asset").and_then(|asset| asset.child("unit")?.attribute("meter")) {
            // Exporters write this one number in their user's locale.
            Some(meter) => {
                xml::number(&meter.value.trim().replace(',', ".")).map_err(|fault| fault.at(&meter.place))?
            }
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

    fn geometry(&mut self, instance: &'a Element) -> Checked<Rc<[Group<'a>]>> {
        let geometry = match instance.name.as_str() {
            "instance_geometry" => self.follow(instance, "url", "geometry")?,
            "instance_controller" => {
                let controller = self.follow(instance, "url", "controller")?;
                let skin = controller.child("morph").map_or_else(|| controller.required_child("skin"), Ok)?;
                self.follow(skin, "source", "geometry")?
            }
            _ => instance,
        };
        let id = &geometry.required("id")?.value;
        if !self.geometries.contains_key(id.as_str()) {
            let (mut groups, mut triangles) = (Vec::new(), 0);
            for primitive in geometry.all("mesh").flat_map(|mesh| &mesh.children) {
                let faces = self.faces(primitive)?;
                triangles += faces.triangles;
                check_triangles(triangles)?;
                let symbol = primitive.get("material").unwrap_or_default();
                groups.extend((faces.triangles > 0).then_some(Group { faces, symbol }));
            }
            self.geometries.insert(id, groups.into());
        }
        Ok(self.geometries[id.as_str()].clone())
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
            found.ok_or_else(|| owner.place.error(format!("this <{}> has no {semantic} input", owner.name)))
        };
        let vertex = input(primitive, "VERTEX")?;
        let vertices = self.follow(vertex, "source", "vertices")?;
        let positions = self.source(input(vertices, "POSITION")?)?;
        let offset = |input| whole(input, "offset", 0);
        // RViz draws no colours of corners, so they count only where there is no material to lose.
        let painted =
            input(primitive, "COLOR").map(|own| (own, own)).or(input(vertices, "COLOR").map(|own| (own, vertex)));
        let colors = match painted.ok().filter(|_| primitive.get("material").is_none()) {
            Some((colors, indexed)) => Some((self.source(colors)?, offset(indexed)?)),
            None => None,
        };
        let stride = primitive.all("input").try_fold(1, |most, input| offset(input).map(|at| most.max(at + 1)))?;
        let at = offset(vertex)?;
        let mut sizes = primitive.child("vcount").map(indices).transpose()?;
        // A polygon with holes is drawn without them.
        for list in primitive.all("p").chain(primitive.all("ph").filter_map(|holed| holed.child("p"))) {
            let corner = |indices: &[usize]| {
                let color = colors.as_ref().and_then(|(colors, at)| colors.get(indices[*at]).copied());
                let missing = || list.place.error(format!("there is no vertex {}", indices[at]));
                let position = *positions.get(indices[at]).ok_or_else(missing)?;
                Ok(Corner { at: Point::from(position), color: color.map(Color::from_fractions) })
            };
            let corners = indices(list)?.chunks_exact(stride).map(corner).collect::<Checked<Vec<_>>>()?;
            let mut rest = &corners[..];
            for size in sizes.take().unwrap_or_else(|| vec![corners.len()]) {
                let too_few = || list.place.error("this list is shorter than <vcount> says");
                faces.add(topology, rest.split_off(..size).ok_or_else(too_few)?)?;
            }
        }
        if primitive.name == "triangles" && faces.triangles < whole(primitive, "count", 0)? {
            return Err(primitive.place.error("there are fewer triangles here than `count` says"));
        }
        Ok(faces)
    }

    /// The first three numbers of each entry of an input's source.
    fn source(&mut self, input: &'a Element) -> Checked<Rc<[[f64; 3]]>> {
        let url = input.required("source")?.value.as_str();
        if !self.sources.contains_key(url) {
            let source = self.follow(input, "source", "source")?;
            let array = source.required_child("float_array")?;
            let layout = source.find("accessor").unwrap_or(array);
            let (offset, stride) = (whole(layout, "offset", 0)?, whole(layout, "stride", 3)?.max(1));
            let numbers = xml::numbers(&array.text, &array.place)?;
            let entries = numbers.get(offset..).unwrap_or_default().chunks(stride);
            self.sources.insert(url, entries.map_while(|entry| entry.first_chunk().copied()).collect());
        }
        Ok(self.sources[url].clone())
    }

    fn color(&self, material: &str, reading: &mut Reading) -> Option<Color> {
        let effect = self.get("effect", self.get("material", material)?.child("instance_effect")?.get("url")?)?;
        let shade = effect.find("diffuse").or_else(|| effect.find("constant")?.child("emission"))?;
        if let Some(color) = shade.child("color") {
            return Some(Color::from_fractions(*xml::numbers(&color.text, &color.place).ok()?.first_chunk()?));
        }
        // A texture names a sampler, which names a surface, which names an image; any of these may be left out.
        let mut name = shade.child("texture")?.get("texture")?;
        for tag in ["source", "instance_image", "init_from"] {
            let param = effect.descendants().find(|param| param.name == "newparam" && param.get("sid") == Some(name));
            if let Some(next) = param.and_then(|param| param.find(tag)) {
                name = next.get("url").unwrap_or(next.text.trim());
            }
        }
        let file = self.get("image", name)?.child("init_from")?;
        reading.texture(&file.child("ref").unwrap_or(file).text)
    }
}

/// What one child of a node does to the node's frame.
fn step(element: &Element) -> Checked<Transform> {
    let name = element.name.trim_start_matches("bind_shape_");
    if !matches!(name, "matrix" | "translate" | "scale" | "rotate") {
        return Ok(Transform::identity());
    }
    Ok(match (name, &xml::numbers(&element.text, &element.place)?[..]) {
        ("matrix", rows) if rows.len() == 16 => Transform::from_row_slice(rows),
        ("translate", &[x, y, z]) => Transform::new_translation(&Vector::new(x, y, z)),
        ("scale", &[x, y, z]) => Transform::new_nonuniform_scaling(&Vector::new(x, y, z)),
        ("rotate", &[x, y, z, degrees]) => {
            let axis = Vector::new(x, y, z).try_normalize(0.0).unwrap_or_default();
            Rotation::new(axis * degrees.to_radians()).to_homogeneous()
        }
        (_, found) => return Err(element.place.error(format!("a <{name}> cannot have {} numbers", found.len()))),
    })
}

fn index(word: &str, element: &Element) -> Checked<usize> {
    let index = word.trim().parse::<u32>().map(|index| index as usize);
    index.map_err(|_| element.place.error(format!("`{}` is not a whole number", xml::excerpt(word))))
}

fn indices(element: &Element) -> Checked<Vec<usize>> {
    element.text.split_ascii_whitespace().map(|word| index(word, element)).collect()
}

fn whole(element: &Element, attribute: &str, usual: usize) -> Checked<usize> {
    element.get(attribute).map_or(Ok(usual), |written| index(written, element))
}
