//! A robot or a mesh as an INI file, to be edited by hand. Its meshes stay where they are.

use super::job::Job;
use super::numbers::{angles, precise_triple, tidy, triple};
use super::rigid::{ByObject, Placement, Rigid, SizedPrimitive};
use super::stamp;
use crate::appearance::{Color, Keyword};
use crate::expression::{Callee, is_plain_name, quote};
use crate::geometry::{Frame, Transform, Vector, axis_name};
use crate::import::{MeshFormat, ini::keys::ShapeKey, urdf::UNBOUNDED};
use crate::kinematics::State;
use crate::model::{Coupling, JointKind, Model, ObjectId, Primitive, Range, Up};
use crate::paths;
use foldhash::HashMap;
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

struct IniWriter<'a> {
    model: &'a Model,
    text: String,
    /// Where the file goes.
    folder: PathBuf,
    /// How many objects and how many joints have each name, in lower case.
    namesakes: HashMap<String, [usize; 2]>,
}

pub fn write(job: &mut Job) -> io::Result<()> {
    let model = job.model;
    let mut namesakes = HashMap::<_, [usize; 2]>::default();
    for (id, object) in model.objects.iter_enumerated() {
        for (kind, name) in [&object.name, model.joint_name(id)].into_iter().enumerate() {
            if name.contains(['\n', '\r', '\0']) {
                return Err(io::Error::other(format!(
                    "an INI file cannot hold the name {name:?}, which is not one line"
                )));
            }
            namesakes.entry(name.to_lowercase()).or_default()[kind] += 1;
        }
    }
    let folder = paths::canonical(&paths::beside(&paths::canonical(job.path), "."));
    let mut writer = IniWriter { model, text: format!("; {}\n\n[MODEL]\n", stamp::BLANK), folder, namesakes };
    writer.entry("Name", quote(&model.name.replace(char::is_control, " ")));
    writer.entry("Up", model.up.word());
    writer.entry("Unit", model.unit.word());
    let parts: Vec<_> = model.posed_geoms(&job.mechanism.world_frames(job.state)).map(Rigid::of).collect();
    let parts = ByObject::new(model, &parts);
    for &id in &model.tree.order {
        writer.object(id, job.state);
        writer.shapes(&parts.objects[id])?;
    }
    if !model.couplings.is_empty() {
        writer.text += "\n[LINKS]\n";
    }
    model.couplings.iter().try_for_each(|coupling| writer.coupling(coupling))?;
    job.stamped_file(job.path, |out| out.write_all(writer.text.as_bytes()))
}

impl IniWriter<'_> {
    fn entry(&mut self, key: &str, value: impl AsRef<str>) {
        self.text += &format!("{key:8} = {}\n", value.as_ref());
    }

    /// A name, in quotes wherever it could be taken for another or for a keyword.
    fn name(&self, name: &str) -> String {
        let folded = name.to_lowercase();
        let word = folded.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_keyword = ["num", "angle", "pi"].contains(&word) || Callee::built_in(&folded).is_some();
        let is_shared = self.namesakes[&folded].iter().any(|&count| count > 1);
        if is_plain_name(name) && (is_keyword || is_shared) { format!("\"{name}\"") } else { quote(name).into() }
    }

    fn object(&mut self, id: ObjectId, state: &State) {
        let (model, object) = (self.model, &self.model.objects[id]);
        self.text += &format!("\n[OBJECT {}]\n", self.name(&object.name));
        if let Some(parent) = object.parent {
            self.entry("Parent", self.name(&self.model.objects[parent].name));
        }
        if model.joint_name(id) != object.name {
            self.entry("Joint", self.name(model.joint_name(id)));
        }
        let [turn, shift] = turn_and_shift(&model.local_frame(id, |_| 0.0));
        shift.into_iter().for_each(|shift| self.entry("At", shift));
        turn.into_iter().for_each(|turn| self.entry("Turn", turn));
        let Some(id) = model.dofs_of(id).next() else { return };
        let (dof, joint) = (&model.dofs[id], &model.joints[model.dofs[id].joint]);
        match joint.kind {
            // An `Axis` alone makes a hinge.
            JointKind::Hinge => {}
            JointKind::Slide | JointKind::Ball | JointKind::Free | JointKind::Planar | JointKind::Fixed => {
                self.entry("Type", joint.kind.word())
            }
        }
        if joint.kind.needs_axis() {
            self.entry("Axis", axis_name(*joint.axis).unwrap_or_else(|| triple(*joint.axis, ", ")));
        }
        if dof.limits != Range::ALL {
            let ends = [dof.limits.low, dof.limits.high];
            self.entry("Limits", ends.map(|end| tidy(end.clamp(-UNBOUNDED, UNBOUNDED))).join(", "));
        }
        if (dof.is_drivable() || dof.is_free())
            && joint.dofs().any(|id| state.value(id) != model.dofs[id].limits.clamp(0.0))
        {
            self.entry("Start", Vec::from_iter(joint.dofs().map(|id| tidy(state.value(id)))).join(", "));
        }
    }

    fn shapes(&mut self, parts: &[&Rigid]) -> io::Result<()> {
        let is_later_piece = |part: &Rigid| matches!(part.primitive, Primitive::File { piece: 1.., .. });
        let shapes: Vec<_> = parts.chunk_by(|_, next| is_later_piece(next)).collect();
        // A `color` step would override a mesh's own colours, so its uncoloured pieces get theirs from the object.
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
    fn shape(&self, part: &Rigid) -> io::Result<(ShapeKey, Vec<String>)> {
        let fit = match &part.primitive {
            Primitive::File { path, .. } => {
                MeshFormat::of(path).map(|format| format.fit(Up::Y, self.model.up, self.model.unit))
            }
            _ => None,
        };
        let placement =
            Placement::of(&(part.transform * fit.and_then(Transform::try_inverse).unwrap_or(Transform::identity())));
        let factors = placement.factors().ok_or_else(not_a_robot)?;
        let (shape, value, scale) = match (placement.solid(&part.primitive), &part.primitive) {
            (Some(SizedPrimitive::Box(size)), _) => (ShapeKey::Box, triple(size, ", "), None),
            (Some(SizedPrimitive::Cylinder { radius, length }), _) => {
                (ShapeKey::Cylinder, [radius, length].map(tidy).join(", "), None)
            }
            (Some(SizedPrimitive::Sphere(radius)), _) => (ShapeKey::Sphere, tidy(radius), None),
            (None, Primitive::Sphere) => (ShapeKey::Sphere, "1".into(), Some(factors)),
            (None, Primitive::File { path, .. }) => (ShapeKey::Mesh, self.path(path)?, Some(factors)),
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
        // A symlink keeps its own name, whose extension tells the format.
        let mesh = paths::canonical(&paths::beside(mesh, ".")).join(mesh.file_name().unwrap_or_default());
        let relative = pathdiff::diff_paths(&mesh, &self.folder).unwrap_or(mesh);
        let text = relative.to_str().filter(|text| !text.contains(char::is_control));
        let text = text.ok_or_else(|| io::Error::other(format!("an INI file cannot hold the path {relative:?}")))?;
        let text = text.replace(std::path::MAIN_SEPARATOR, "/");
        Ok(if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) { text } else { quote(&text).into() })
    }

    fn coupling(&mut self, coupling: &Coupling) -> io::Result<()> {
        let line = coupling.affine().ok_or_else(not_a_robot)?;
        let leader = self.name(&self.model.dofs[line.variable].name);
        let mut formula = match tidy(line.scale).as_str() {
            "1" => leader,
            "-1" => format!("-{leader}"),
            scale => format!("{leader} * {scale}"),
        };
        if line.offset != 0.0 {
            formula += &format!(" {} {}", if line.offset < 0.0 { '-' } else { '+' }, tidy(line.offset.abs()));
        }
        self.entry(&self.name(&self.model.dofs[coupling.follower].name), formula);
        Ok(())
    }
}

fn not_a_robot() -> io::Error {
    io::Error::other("only what a URDF, MJCF or mesh file holds can be written as INI")
}

/// The colour of a shape, or of those pieces of a mesh that have none of their own.
fn given_color(pieces: &[&Rigid]) -> Option<Color> {
    pieces
        .iter()
        .find(|part| !matches!(part.primitive, Primitive::File { own_color: Some(_), .. }))
        .map(|part| part.color)
}

/// The frame's turn and shift as text, each `None` if it is zero.
fn turn_and_shift(frame: &Frame) -> [Option<String>; 2] {
    let (turn, shift) = (angles(frame.rotation).map(f64::to_degrees), frame.translation.vector);
    [
        (turn != Vector::zeros()).then(|| triple(turn, ", ")),
        (shift != Vector::zeros()).then(|| precise_triple(shift, ", ")),
    ]
}
