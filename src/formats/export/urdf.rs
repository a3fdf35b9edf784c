//! URDF, Z-up and in metres, with an STL file for each shape that URDF has no word for.

use super::body::{self, Placement, Solid};
use super::numbers::{angles, tidy, triple};
use super::{Job, Unique, baked, file_name};
use crate::appearance::Color;
use crate::diagnostic::{Diagnostic, list};
use crate::formats::{files, urdf::UNBOUNDED};
use crate::geometry::{Frame, Mesh, Transform, Vector};
use crate::model::{Attachment, Drive, Form, JointKind, Model, ObjectId, Part, Up};
use foldhash::HashMap;
use std::{io, sync::Arc};

/// Each thing that changes how the model moves and that URDF cannot hold, with what `--lossy` does about it.
pub fn losses(model: &Model) -> Vec<Diagnostic> {
    // The nearest moving joint that carries each object.
    let mut bodies = vec![None; model.objects.len()];
    for &id in &model.tree.order {
        let carrier = model.objects[id].parent.and_then(|parent| bodies[parent]);
        bodies[id] = if model.joint(id).moves() { Some(id) } else { carrier };
    }
    let stretching = |what: &str, points: &[Attachment]| {
        let body = |point: &Attachment| point.object.and_then(|object| bodies[object]);
        let far = points.iter().find(|point| body(point) != body(&points[0]))?;
        let ends = [points[0], *far].map(|point| point.object.map(|id| &model.objects[id]));
        let names = list(ends.map(|end| end.map_or("the ground", |object| &object.name)));
        let fault = ends[0].or(ends[1])?.place.error(format!("URDF cannot hold {what} between {names}"));
        Some(fault.hint("`--lossy` makes it rigid, as it is with the joints at 0"))
    };
    let loops = model.loops.iter().map(|closed| {
        let fault = closed.place.error(format!("URDF cannot hold the loop `{}`", closed.name));
        fault.hint("`--lossy` leaves it open, and its free joints move on their own")
    });
    let formulas = model.links.iter().filter(|link| link.formula.straight().is_none()).map(|link| {
        let leaders = list(link.formula.variables().into_iter().map(|id| model.joint(id).name.as_str()));
        let follower = &model.joint(link.follower).name;
        let fault = link.place.error(format!("URDF cannot hold the formula by which `{follower}` follows {leaders}"));
        fault.hint("a mimic is a straight line of one leader; `--lossy` lets the joint move on its own")
    });
    let ropes = model.ropes.iter().filter_map(|rope| stretching("the rope", &rope.ends));
    let skins = model.skins.iter().filter_map(|skin| stretching("the planes that stretch", &skin.corners));
    loops.chain(formulas).chain(ropes).chain(skins).collect()
}

struct Writer<'a, 'j> {
    job: &'a mut Job<'j>,
    text: String,
    /// The length of the model's unit.
    metres: f64,
    file_names: Unique,
    /// The file of each mesh, by its address and the stretch that is baked into it.
    files: HashMap<(*const Mesh, String), String>,
}

pub fn write(job: &mut Job) -> io::Result<()> {
    let model = job.model;
    note_what_is_left_out(job);
    let frozen = body::frozen(model, &model.tree.frames(&model.objects, &first_values(model)));
    let parts = body::by_object(model, model.parts.iter().chain(&frozen));
    let upright = Frame::from_parts(Default::default(), model.up.turn_to(Up::Z));
    let roots: Vec<_> = model.objects.iter().filter(|object| object.parent.is_none()).collect();
    let grounded = &parts[model.objects.len()];
    let has_own_root = model.up == Up::Z
        && grounded.is_empty()
        && matches!(roots[..], [root] if !root.joint.moves() && root.mount == Frame::identity());
    let ground = Unique::besides(model.objects.iter().map(|object| object.name.as_str())).name("base_link");

    let text = format!("<?xml version=\"1.0\"?>\n<robot name=\"{}\">\n", escape(&model.name));
    let mut writer =
        Writer { job, text, metres: model.unit.metres(), file_names: Unique::default(), files: HashMap::default() };
    if !has_own_root {
        writer.link(&ground, grounded, &upright)?;
    }
    // Only the names of moving joints are known to differ.
    let mut taken: foldhash::HashSet<_> = model.movable().map(|id| model.joint(id).name.clone()).collect();
    let mut spare = Unique::besides(model.objects.iter().map(|object| object.joint.name.as_str()));
    for &id in &model.tree.order {
        let object = &model.objects[id];
        if object.parent.is_some() || !has_own_root {
            let is_free = object.joint.moves() || taken.insert(object.joint.name.clone());
            let name = if is_free { object.joint.name.clone() } else { spare.name(&object.joint.name) };
            match object.parent {
                Some(parent) => writer.joint(id, &name, &model.objects[parent].name, object.mount),
                None => writer.joint(id, &name, &ground, upright * object.mount),
            }
        }
        writer.link(&object.name, &parts[id], &Frame::identity())?;
    }
    let text = writer.text + "</robot>\n";
    job.main_file(|out| out.write_all(text.as_bytes()))
}

/// Where the joints stand when the URDF is opened, since it has no start values.
fn first_values(model: &Model) -> Vec<f64> {
    let mut values: Vec<_> = model.ranges.iter().map(|range| range.clamp(0.0)).collect();
    for link in model.links.iter().filter(|link| link.formula.straight().is_some()) {
        values[link.follower] = link.formula.evaluate(&values);
    }
    values
}

fn note_what_is_left_out(job: &mut Job) {
    let (model, values) = (job.model, &job.export.state.values);
    let starts_elsewhere = |id: ObjectId| model.is_drivable(id) && values[id] != model.ranges[id].clamp(0.0);
    job.leave_out("start values", model.movable().any(starts_elsewhere));
    job.leave_out("speeds", model.objects.iter().any(|object| object.joint.speed.is_some()));
    job.leave_out("poses", model.poses.len() > 1);
    job.leave_out("motions", !model.motions.is_empty());
    job.leave_out("descriptions", model.objects.iter().any(|object| object.desc.is_some()));
}

impl Writer<'_, '_> {
    fn line(&mut self, depth: usize, text: impl AsRef<str>) {
        self.text.extend([&"  ".repeat(depth), text.as_ref(), "\n"]);
    }

    /// `frame` is in metres.
    fn origin(&mut self, depth: usize, frame: Frame) {
        let (xyz, rpy) = (triple(frame.translation.vector, " "), triple(angles(frame.rotation), " "));
        self.line(depth, format!(r#"<origin xyz="{xyz}" rpy="{rpy}"/>"#));
    }

    fn joint(&mut self, id: ObjectId, name: &str, parent: &str, mut mount: Frame) {
        let (model, metres) = (self.job.model, self.metres);
        let per_unit = |id| if model.joint(id).kind == JointKind::Slide { metres } else { 1.0_f64.to_radians() };
        let mimic = mimic(model, id);
        // A mimic's own limits are ignored, so each leader is given those that its followers hold it to.
        let range = match mimic {
            Some(line) if line.scale != 0.0 && model.ranges[line.variable].is_bounded() => {
                model.ranges[line.variable].map(|value| line.apply(value))
            }
            _ => model.ranges[id],
        };
        let kind = match model.joint(id).kind {
            JointKind::Fixed => "fixed",
            JointKind::Slide => "prismatic",
            JointKind::Hinge if range.low.is_infinite() && range.high.is_infinite() => "continuous",
            JointKind::Hinge => "revolute",
        };
        mount.translation.vector *= metres;
        self.line(1, format!(r#"<joint name="{}" type="{kind}">"#, escape(name)));
        self.line(2, format!(r#"<parent link="{}"/>"#, escape(parent)));
        self.line(2, format!(r#"<child link="{}"/>"#, escape(&model.objects[id].name)));
        self.origin(2, mount);
        if kind != "fixed" {
            self.line(2, format!(r#"<axis xyz="{}"/>"#, triple(*model.joint(id).axis, " ")));
        }
        if kind == "revolute" || kind == "prismatic" {
            let [low, high] =
                [range.low, range.high].map(|end| tidy((end * per_unit(id)).clamp(-UNBOUNDED, UNBOUNDED)));
            // ROS insists on an effort and a velocity, which a model does not have.
            self.line(2, format!(r#"<limit lower="{low}" upper="{high}" effort="100" velocity="1"/>"#));
        }
        if let Some(line) = mimic {
            let leader = escape(&model.joint(line.variable).name);
            let multiplier = tidy(line.scale * per_unit(id) / per_unit(line.variable));
            let offset = tidy(line.offset * per_unit(id));
            self.line(2, format!(r#"<mimic joint="{leader}" multiplier="{multiplier}" offset="{offset}"/>"#));
        }
        self.line(1, "</joint>");
    }

    fn link(&mut self, name: &str, parts: &[&Part], turn: &Frame) -> io::Result<()> {
        self.line(1, format!(r#"<link name="{}"{}>"#, escape(name), if parts.is_empty() { "/" } else { "" }));
        for part in parts {
            let placement = Placement::of(&(turn.to_homogeneous() * part.transform).append_scaling(self.metres));
            let mut frame = placement.frame;
            let geometry = match placement.solid(&part.form) {
                Some(Solid::Box(size)) => format!(r#"<box size="{}"/>"#, triple(size, " ")),
                Some(Solid::Sphere(radius)) => format!(r#"<sphere radius="{}"/>"#, tidy(radius)),
                Some(Solid::Cylinder { radius, length }) => {
                    frame *= Up::Z.turn_to(Up::Y);
                    format!(r#"<cylinder radius="{}" length="{}"/>"#, tidy(radius), tidy(length))
                }
                None => format!(r#"<mesh filename="{}"/>"#, escape(&self.mesh(name, part, &placement)?)),
            };
            self.job.leave_out("colours that blend across a face", !part.mesh.colors.is_empty());
            let color = average(&part.mesh.colors).unwrap_or(part.color);
            let (material, [red, green, blue]) = (color.to_string().replace('#', "color_"), color.fractions());
            self.line(2, "<visual>");
            self.origin(3, frame);
            self.line(3, format!("<geometry>{geometry}</geometry>"));
            self.line(
                3,
                format!(r#"<material name="{material}"><color rgba="{red:.4} {green:.4} {blue:.4} 1"/></material>"#),
            );
            self.line(2, "</visual>");
        }
        if !parts.is_empty() {
            self.line(1, "</link>");
        }
        Ok(())
    }

    /// The address of a part's mesh, which is written once however often it is used.
    fn mesh(&mut self, link: &str, part: &Part, Placement { stretch, .. }: &Placement) -> io::Result<String> {
        let shape = stretch.column_iter().map(|column| triple(Vector::from(column), " ") + " ").collect();
        let key = (Arc::as_ptr(&part.mesh), shape);
        if !self.files.contains_key(&key) {
            let wanted = if let Form::File { path, .. } = &part.form { files::stem(path) } else { link.to_owned() };
            let path = format!("{}_meshes/{}.stl", self.job.stem(), self.file_names.name(&file_name(&wanted)));
            let stretch: Transform = stretch.to_homogeneous();
            self.job.companion(&path, |out| {
                baked::stl(part.mesh.triangles.len(), [body::moved(&part.mesh, &stretch)], out)
            })?;
            self.files.insert(key.clone(), path);
        }
        let prefix = self.job.export.mesh_prefix;
        Ok(format!("{prefix}{}{}", if prefix.is_empty() || prefix.ends_with('/') { "" } else { "/" }, self.files[&key]))
    }
}

fn mimic(model: &Model, id: ObjectId) -> Option<crate::expression::Straight> {
    match model.drives[id] {
        Drive::Ring(line) => Some(line),
        Drive::Link(link) => model.links[link].formula.straight(),
        Drive::Fixed | Drive::Direct | Drive::Loop(_) => None,
    }
}

fn average(colors: &[Color]) -> Option<Color> {
    let sum: Vector = colors.iter().map(|color| Vector::from(color.fractions())).sum();
    (!colors.is_empty()).then(|| Color::from_fractions((sum / colors.len() as f64).into()))
}

/// Text for an attribute. A parser would turn a bare tab or line break into a space.
fn escape(text: &str) -> String {
    let spell = |c: char| if c.is_control() { format!("&#{};", u32::from(c)) } else { c.to_string() };
    quick_xml::escape::escape(text).chars().map(spell).collect()
}
