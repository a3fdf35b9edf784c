//! A robot or a mesh as an INI file, to be edited by hand. Its meshes stay where they are.

use super::ini_materials::{self, given_color};
use super::job::Job;
use super::names::Unique;
use super::numbers::{precise_triple, tidy, triple};
use super::rigid::{ByObject, Placement, Rigid, SizedPrimitive};
use super::{roles, stamp};
use crate::appearance::Keyword;
use crate::expression::{Callee, is_plain_name, quote};
use crate::geometry::{Frame, Transform, Vector, angles, axis_name};
use crate::import::ini::keys::{DYNAMICS, ShapeKey, Step};
use crate::import::{MeshFormat, urdf::UNBOUNDED};
use crate::kinematics::State;
use crate::model::{Coupling, DraftPose, Dynamics, Inertia, JointKind, Model, ObjectId, Primitive, Range, Up};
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
    let folder = paths::folder_of(&paths::canonical(job.path));
    let mut writer = IniWriter { model, text: format!("; {}\n\n[MODEL]\n", stamp::BLANK), folder, namesakes };
    writer.entry("Name", quote(&model.name.replace(char::is_control, " ")));
    writer.entry("Up", model.up.word());
    writer.entry("Unit", model.unit.word());
    let (frames, inertias) =
        (job.mechanism.world_frames(job.state), model.inertias().map_err(|fault| io::Error::other(fault.summary()))?);
    let parts: Vec<_> =
        roles::seen(model, &frames).map(|(_, part)| part).chain(roles::hidden(model, &frames)).collect();
    let parts = ByObject::new(model, &parts);
    for &id in &model.tree.order {
        writer.object(id, job.state);
        writer.mass(&inertias[id]);
        writer.shapes(&parts.objects[id])?;
    }
    if !model.couplings.is_empty() {
        writer.text += "\n[LINKS]\n";
    }
    model.couplings.iter().try_for_each(|coupling| writer.coupling(coupling))?;
    writer.poses()?;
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
        let is_shared = self.namesakes.get(&folded).into_iter().flatten().any(|&count| count > 1);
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
        if !object.touches.is_empty() {
            let names = Vec::from_iter(object.touches.iter().map(|&other| self.name(&model.objects[other].name)));
            self.entry("Touches", names.join(", "));
        }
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
        let Dynamics { max_effort, max_speed, damping, friction } = joint.dynamics;
        for (key, amount) in DYNAMICS.into_iter().zip([max_effort, max_speed, damping, friction]) {
            amount.into_iter().for_each(|amount| self.entry(key, tidy(amount)));
        }
    }

    fn mass(&mut self, inertia: &Inertia) {
        if *inertia != Inertia::default() {
            let parts = inertia.parts();
            let parts = &parts[..if parts[3..] == [0.0; 3] { 3 } else { 6 }];
            self.entry("Mass", tidy(inertia.mass));
            self.entry("CenterOfMass", precise_triple(inertia.centre.coords, ", "));
            self.entry("Inertia", Vec::from_iter(parts.iter().copied().map(tidy)).join(", "));
        }
    }

    fn shapes(&mut self, parts: &[&Rigid]) -> io::Result<()> {
        let all: Vec<_> =
            roles::shapes(parts).map(|pieces| Ok((pieces, self.shape(pieces[0])?))).collect::<io::Result<_>>()?;
        let seen: Vec<_> = all.iter().filter(|(pieces, _)| pieces[0].role.is_seen).collect();
        let colliding: Vec<_> =
            all.iter().filter(|(pieces, _)| pieces[0].role.collides).map(|(_, line)| line).collect();
        // A `color` step would override a mesh's own colours, so its uncoloured pieces get theirs from the object.
        let lacked = seen.iter().filter(|(pieces, _)| pieces.len() > 1).find_map(|(pieces, _)| given_color(pieces));
        let color = lacked.or_else(|| seen.iter().find_map(|(pieces, _)| given_color(pieces)));
        color.into_iter().for_each(|color| self.entry("Color", color.to_string()));
        for (pieces, (shape, steps)) in &seen {
            let mut steps = steps.clone();
            steps.extend(ini_materials::steps(pieces, color, |image| self.path(image))?);
            steps.extend(colliding.is_empty().then(|| Step::Visual.word().into()));
            self.entry(shape.word(), steps.join(" | "));
        }
        // Shapes that are seen collide, unless the object has others for that.
        if !seen.iter().map(|(_, line)| line).eq(colliding.iter().copied()) {
            for (shape, steps) in colliding {
                self.entry(shape.word(), format!("{} | {}", steps.join(" | "), Step::Collision.word()));
            }
        }
        Ok(())
    }

    fn poses(&mut self) -> io::Result<()> {
        let (model, mut names) = (self.model, Unique::besides([DraftPose::START]));
        for name in model.pose_names().skip(1) {
            let values = model.pose(&name).map_err(|fault| io::Error::other(fault.summary()))?.values;
            self.text += &format!("\n[POSE {}]\n", quote(&names.name(&name.replace(char::is_control, " "))));
            values.into_iter().for_each(|(id, value)| self.entry(&self.name(&model.dofs[id].name), tidy(value)));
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
        let mesh = paths::folder_of(mesh).join(mesh.file_name().unwrap_or_default());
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

/// The frame's turn and shift as text, each `None` if it is zero.
fn turn_and_shift(frame: &Frame) -> [Option<String>; 2] {
    let (turn, shift) = (angles(frame.rotation).map(f64::to_degrees), frame.translation.vector);
    [
        (turn != Vector::zeros()).then(|| triple(turn, ", ")),
        (shift != Vector::zeros()).then(|| precise_triple(shift, ", ")),
    ]
}
