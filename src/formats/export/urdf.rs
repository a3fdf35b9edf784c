//! URDF, Z-up and in metres, with an STL file for each shape that URDF has no word for.

use super::body::{self, Placement, Solid};
use super::numbers::{angles, precise_triple, tidy, triple};
use super::{Job, Unique, baked, companion_stem, file_name, precision, stamp};
use crate::appearance::Color;
use crate::diagnostic::{Diagnostic, list};
use crate::formats::{files, urdf::UNBOUNDED};
use crate::geometry::{Frame, Mesh, Vector};
use crate::model::{Attachment, Drive, Form, JointKind, Model, ObjectId, Part, Up};
use foldhash::HashMap;
use quick_xml::events::{BytesComment, BytesDecl, BytesEnd, BytesStart, Event};
use std::{io, io::Write, sync::Arc};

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
    xml: quick_xml::Writer<Vec<u8>>,
    /// The length of the model's unit.
    metres: f64,
    file_names: Unique,
    /// The file of each mesh and the offset that it is measured from, by its address and the stretch that is baked into it.
    files: HashMap<(*const Mesh, String), (String, Vector)>,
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

    let xml = quick_xml::Writer::new_with_indent(Vec::new(), ' ', 2);
    let mut writer =
        Writer { job, xml, metres: model.unit.metres(), file_names: Unique::default(), files: HashMap::default() };
    writer.xml.write_event(Event::Decl(BytesDecl::new("1.0", None, None)))?;
    writer.xml.write_event(Event::Comment(BytesComment::new(stamp::BLANK).expect("it holds no `--`")))?;
    writer.open("robot", &[("name", &model.name)])?;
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
            }?;
        }
        writer.link(&object.name, &parts[id], &Frame::identity())?;
    }
    writer.close("robot")?;
    let text = writer.xml.into_inner();
    job.stamped_file(job.export.path, |out| out.write_all(&text).and_then(|()| writeln!(out)))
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
    job.leave_out("poses", model.has_poses());
    job.leave_out("motions", !model.motions.is_empty());
    job.leave_out("descriptions", model.objects.iter().any(|object| object.desc.is_some()));
}

impl Writer<'_, '_> {
    fn open(&mut self, name: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
        self.xml.write_event(Event::Start(tag(name, attributes)?))
    }

    fn close(&mut self, name: &str) -> io::Result<()> {
        self.xml.write_event(Event::End(BytesEnd::new(name)))
    }

    fn empty(&mut self, name: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
        self.xml.write_event(Event::Empty(tag(name, attributes)?))
    }

    /// `frame` is in metres.
    fn origin(&mut self, frame: Frame) -> io::Result<()> {
        let [xyz, rpy] = [frame.translation.vector, angles(frame.rotation)].map(|vector| precise_triple(vector, " "));
        self.empty("origin", &[("xyz", &xyz), ("rpy", &rpy)])
    }

    fn joint(&mut self, id: ObjectId, name: &str, parent: &str, mut mount: Frame) -> io::Result<()> {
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
        self.open("joint", &[("name", name), ("type", kind)])?;
        self.empty("parent", &[("link", parent)])?;
        self.empty("child", &[("link", &model.objects[id].name)])?;
        self.origin(mount)?;
        if kind != "fixed" {
            self.empty("axis", &[("xyz", &triple(*model.joint(id).axis, " "))])?;
        }
        if kind == "revolute" || kind == "prismatic" {
            let [low, high] =
                [range.low, range.high].map(|end| tidy((end * per_unit(id)).clamp(-UNBOUNDED, UNBOUNDED)));
            // ROS insists on an effort and a velocity, which a model does not have.
            self.empty("limit", &[("lower", &low), ("upper", &high), ("effort", "100"), ("velocity", "1")])?;
        }
        if let Some(line) = mimic {
            let leader = &model.joint(line.variable).name;
            let multiplier = tidy(line.scale * per_unit(id) / per_unit(line.variable));
            let offset = tidy(line.offset * per_unit(id));
            self.empty("mimic", &[("joint", leader), ("multiplier", &multiplier), ("offset", &offset)])?;
        }
        self.close("joint")
    }

    fn link(&mut self, name: &str, parts: &[&Part], turn: &Frame) -> io::Result<()> {
        if parts.is_empty() {
            return self.empty("link", &[("name", name)]);
        }
        self.open("link", &[("name", name)])?;
        parts.iter().try_for_each(|part| self.visual(name, part, turn))?;
        self.close("link")
    }

    fn visual(&mut self, link: &str, part: &Part, turn: &Frame) -> io::Result<()> {
        let placement = Placement::of(&(turn.to_homogeneous() * part.transform).append_scaling(self.metres));
        let mut frame = placement.frame;
        let geometry = match placement.solid(&part.form) {
            Some(Solid::Box(size)) => tag("box", &[("size", &triple(size, " "))]),
            Some(Solid::Sphere(radius)) => tag("sphere", &[("radius", &tidy(radius))]),
            Some(Solid::Cylinder { radius, length }) => {
                frame *= Up::Z.turn_to(Up::Y);
                tag("cylinder", &[("radius", &tidy(radius)), ("length", &tidy(length))])
            }
            None => {
                let (address, offset) = self.mesh(link, part, &placement)?;
                frame *= Frame::from(offset);
                tag("mesh", &[("filename", &address)])
            }
        }?;
        self.job.leave_out("colours that blend across a face", !part.mesh.colors.is_empty());
        let color = average(&part.mesh.colors).unwrap_or(part.color);
        let [red, green, blue] = color.fractions();
        self.open("visual", &[])?;
        self.origin(frame)?;
        self.open("geometry", &[])?;
        self.xml.write_event(Event::Empty(geometry))?;
        self.close("geometry")?;
        self.open("material", &[("name", &color.to_string().replace('#', "color_"))])?;
        self.empty("color", &[("rgba", &format!("{red:.4} {green:.4} {blue:.4} 1"))])?;
        self.close("material")?;
        self.close("visual")
    }

    /// The address of a part's mesh, which is written once however often it is used, and the offset that it needs.
    fn mesh(&mut self, link: &str, part: &Part, Placement { stretch, .. }: &Placement) -> io::Result<(String, Vector)> {
        let shape = stretch.column_iter().map(|column| triple(Vector::from(column), " ") + " ").collect();
        let key = (Arc::as_ptr(&part.mesh), shape);
        if !self.files.contains_key(&key) {
            let wanted = if let Form::File { path, .. } = &part.form { files::stem(path) } else { link.to_owned() };
            let (stem, name) = (companion_stem(self.job.export.path), self.file_names.name(&file_name(&wanted)));
            let (path, mut mesh) =
                (format!("{stem}_meshes/{name}.stl"), body::moved(&part.mesh, &stretch.to_homogeneous()));
            let offset = precision::recentre(&mut mesh);
            self.job
                .companion(&path, |out| baked::stl(stamp::BLANK, mesh.triangles.len(), f64::INFINITY, [mesh], out))?;
            self.files.insert(key.clone(), (path, offset));
        }
        let (prefix, (path, offset)) = (self.job.export.mesh_prefix, &self.files[&key]);
        Ok((format!("{prefix}{}{path}", if prefix.is_empty() || prefix.ends_with('/') { "" } else { "/" }), *offset))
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

fn tag<'a>(name: &'a str, attributes: &[(&str, &str)]) -> io::Result<BytesStart<'a>> {
    let is_forbidden = |c: char| c < ' ' && !matches!(c, '\t' | '\n' | '\r');
    match attributes.iter().find(|(_, text)| text.contains(is_forbidden)) {
        Some((_, text)) => Err(io::Error::other(format!("XML cannot hold the control character in {text:?}"))),
        None => Ok(BytesStart::new(name).with_attributes(attributes.iter().copied())),
    }
}
