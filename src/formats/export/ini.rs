//! A robot or a mesh as an INI file, to be edited by hand. Its meshes stay where they are.

use super::body::{self, Placement, Solid};
use super::numbers::{angles, precise_triple, tidy, triple};
use super::{Job, stamp};
use crate::appearance::{Color, Keyword};
use crate::expression::{Function, is_plain_name, quote};
use crate::formats::{files, ini::keys::Shape, loader::is_robot, mesh::MeshFormat, urdf::UNBOUNDED};
use crate::geometry::{Frame, Transform, Vector};
use crate::model::{Form, JointKind, Link, Model, ObjectId, Part, Range, Up};
use foldhash::HashMap;
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

struct Writer<'a> {
    model: &'a Model,
    text: String,
    /// Where the file goes.
    folder: PathBuf,
    /// How many objects and how many joints have each name, in lower case.
    namesakes: HashMap<String, [usize; 2]>,
}

/// Whether a file of this name is never read as INI, whatever it holds.
pub fn names_another_format(path: &Path) -> bool {
    is_robot(path) || MeshFormat::of(path).is_some()
}

/// Whether a file is read as INI. Such a model may hold much that this writer has no words for.
pub fn is_ini(path: &Path) -> io::Result<bool> {
    let is_xml = |bytes: Vec<u8>| files::decode(path, &bytes, None).text.trim_start().starts_with('<');
    Ok(!names_another_format(path) && (files::extension(path) == "ini" || !is_xml(files::read(path)?)))
}

pub fn write(job: &mut Job) -> io::Result<()> {
    let model = job.model;
    let mut namesakes = HashMap::<_, [usize; 2]>::default();
    for object in &model.objects {
        for (kind, name) in [&object.name, &object.joint.name].into_iter().enumerate() {
            if name.contains(['\n', '\r', '\0']) {
                return Err(io::Error::other(format!(
                    "an INI file cannot hold the name {name:?}, which is not one line"
                )));
            }
            namesakes.entry(name.to_lowercase()).or_default()[kind] += 1;
        }
    }
    let folder = files::identity(&files::beside(&files::identity(job.export.path), "."));
    let mut writer = Writer { model, text: format!("; {}\n\n[MODEL]\n", stamp::BLANK), folder, namesakes };
    writer.entry("Name", quote(&model.name.replace(char::is_control, " ")));
    writer.entry("Up", model.up.word());
    writer.entry("Unit", model.unit.word());
    let parts = body::by_object(model, &model.parts);
    for &id in &model.tree.order {
        writer.object(id, job.export.state.values[id]);
        writer.shapes(&parts[id])?;
    }
    if !model.links.is_empty() {
        writer.text += "\n[LINKS]\n";
    }
    model.links.iter().try_for_each(|link| writer.link(link))?;
    job.stamped_file(job.export.path, |out| out.write_all(writer.text.as_bytes()))
}

impl Writer<'_> {
    fn entry(&mut self, key: &str, value: impl AsRef<str>) {
        self.text += &format!("{key:8} = {}\n", value.as_ref());
    }

    /// A name, in quotes wherever it could be taken for another or for a keyword.
    fn name(&self, name: &str) -> String {
        let folded = name.to_lowercase();
        let word = folded.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_keyword =
            ["num", "angle", "pi"].contains(&word) || Function::NAMED.iter().any(|(known, _)| *known == folded);
        let is_shared = self.namesakes[&folded].iter().any(|&count| count > 1);
        if is_plain_name(name) && (is_keyword || is_shared) { format!("\"{name}\"") } else { quote(name).into() }
    }

    fn object(&mut self, id: ObjectId, value: f64) {
        let (object, joint) = (&self.model.objects[id], self.model.joint(id));
        self.text += &format!("\n[OBJECT {}]\n", self.name(&object.name));
        if let Some(parent) = object.parent {
            self.entry("Parent", self.name(&self.model.objects[parent].name));
        }
        if joint.name != object.name {
            self.entry("Joint", self.name(&joint.name));
        }
        let [turn, shift] = turn_and_shift(&object.mount);
        shift.into_iter().for_each(|shift| self.entry("At", shift));
        turn.into_iter().for_each(|turn| self.entry("Turn", turn));
        if joint.kind == JointKind::Slide {
            self.entry("Type", joint.kind.word());
        }
        if joint.moves() {
            self.entry("Axis", axis(*joint.axis));
        }
        if joint.limits != Range::ALL {
            let ends = [joint.limits.low, joint.limits.high];
            self.entry("Limits", ends.map(|end| tidy(end.clamp(-UNBOUNDED, UNBOUNDED))).join(", "));
        }
        if self.model.is_drivable(id) && value != joint.limits.clamp(0.0) {
            self.entry("Start", tidy(value));
        }
    }

    fn shapes(&mut self, parts: &[&Part]) -> io::Result<()> {
        let is_later_piece = |part: &Part| matches!(part.form, Form::File { piece: 1.., .. });
        let shapes: Vec<_> = parts.chunk_by(|_, next| is_later_piece(next)).collect();
        // A `color` step would paint over a mesh's own colours, so what such a mesh lacks must come from the object.
        let lacked = shapes.iter().filter(|pieces| pieces.len() > 1).find_map(|pieces| given_color(pieces));
        let color = lacked.or_else(|| shapes.iter().find_map(|pieces| given_color(pieces)));
        color.into_iter().for_each(|color| self.entry("Color", color.to_string()));
        for pieces in shapes {
            let (shape, mut steps) = self.shape(pieces[0])?;
            let own = given_color(pieces).filter(|&own| pieces.len() == 1 && Some(own) != color);
            steps.extend(own.map(|own| format!("color {own}")));
            self.entry(shape.word(), steps.join(" | "));
        }
        Ok(())
    }

    /// A shape's key, and its value and steps.
    fn shape(&self, part: &Part) -> io::Result<(Shape, Vec<String>)> {
        let fit = match &part.form {
            Form::File { path, .. } => {
                MeshFormat::of(path).map(|format| format.fit(Up::Y, self.model.up, self.model.unit))
            }
            _ => None,
        };
        let placement =
            Placement::of(&(part.transform * fit.and_then(Transform::try_inverse).unwrap_or(Transform::identity())));
        let factors = placement.factors().ok_or_else(not_a_robot)?;
        let (shape, value, scale) = match (placement.solid(&part.form), &part.form) {
            (Some(Solid::Box(size)), _) => (Shape::Box, triple(size, ", "), None),
            (Some(Solid::Cylinder { radius, length }), _) => {
                (Shape::Cylinder, [radius, length].map(tidy).join(", "), None)
            }
            (Some(Solid::Sphere(radius)), _) => (Shape::Sphere, tidy(radius), None),
            (None, Form::Sphere) => (Shape::Sphere, "1".into(), Some(factors)),
            (None, Form::File { path, .. }) => (Shape::Mesh, self.path(path)?, Some(factors)),
            (None, _) => return Err(not_a_robot()),
        };
        let scale = scale.map(|factors| match factors.map(|factor| factor / factors.x - 1.0).amax() {
            ..1e-12 => tidy(factors.x),
            _ => triple(factors, ", "),
        });
        // Quotes around a whole value are dropped before it is cut at each `|`, so such a path needs a step after it.
        let scale = scale.filter(|scale| scale != "1" || value.contains('|'));
        let [turn, shift] = turn_and_shift(&placement.frame);
        let steps = [("scale", scale), ("turn", turn), ("move", shift)];
        let steps = steps.into_iter().filter_map(|(step, values)| Some(format!("{step} {}", values?)));
        Ok((shape, [value].into_iter().chain(steps).collect()))
    }

    fn path(&self, mesh: &Path) -> io::Result<String> {
        // A link keeps its own name, whose extension tells the format.
        let mesh = files::identity(&files::beside(mesh, ".")).join(mesh.file_name().unwrap_or_default());
        let relative = pathdiff::diff_paths(&mesh, &self.folder).unwrap_or(mesh);
        let text = relative.to_str().filter(|text| !text.contains(char::is_control));
        let text = text.ok_or_else(|| io::Error::other(format!("an INI file cannot hold the path {relative:?}")))?;
        let text = text.replace(std::path::MAIN_SEPARATOR, "/");
        Ok(if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) { text } else { quote(&text).into() })
    }

    fn link(&mut self, link: &Link) -> io::Result<()> {
        let line = link.formula.straight().ok_or_else(not_a_robot)?;
        let leader = self.name(&self.model.joint(line.variable).name);
        let mut formula = match tidy(line.scale).as_str() {
            "1" => leader,
            "-1" => format!("-{leader}"),
            scale => format!("{leader} * {scale}"),
        };
        if line.offset != 0.0 {
            formula += &format!(" {} {}", if line.offset < 0.0 { '-' } else { '+' }, tidy(line.offset.abs()));
        }
        self.entry(&self.name(&self.model.joint(link.follower).name), formula);
        Ok(())
    }
}

fn not_a_robot() -> io::Error {
    io::Error::other("only what a URDF or mesh file holds can be written as INI")
}

/// The colour of a shape, or of those pieces of a mesh that have none of their own.
fn given_color(pieces: &[&Part]) -> Option<Color> {
    pieces.iter().find(|part| !matches!(part.form, Form::File { own_color: Some(_), .. })).map(|part| part.color)
}

/// Each as it is written, unless it does nothing.
fn turn_and_shift(frame: &Frame) -> [Option<String>; 2] {
    let (turn, shift) = (angles(frame.rotation).map(f64::to_degrees), frame.translation.vector);
    [
        (turn != Vector::zeros()).then(|| triple(turn, ", ")),
        (shift != Vector::zeros()).then(|| precise_triple(shift, ", ")),
    ]
}

fn axis(direction: Vector) -> String {
    let longest = direction.iamax();
    match direction.iter().filter(|&&share| share != 0.0).count() {
        1 => format!("{}{}", if direction[longest] < 0.0 { "-" } else { "" }, ["X", "Y", "Z"][longest]),
        _ => triple(direction, ", "),
    }
}
