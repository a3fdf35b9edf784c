//! URDF, Z-up and in metres, with an STL file for each shape that is not a URDF primitive.

use super::job::Job;
use super::names::{Unique, file_name, material_name, side_file_stem};
use super::numbers::{angles, precise_triple, tidy, triple};
use super::rigid::{ByObject, Placement, Rigid, SizedPrimitive};
use super::urdf_joints::{self, UrdfJoint, mimic, range};
use super::{baked, precision, stamp};
use crate::diagnostic::{Diagnostic, list};
use crate::geometry::{Frame, Mesh, Vector};
use crate::import::urdf::{TENSOR_PARTS, UNBOUNDED, per_urdf_unit};
use crate::model::{Coupling, DofId, Feature, Geom, Inertia, Loop, Model, PerDof, Primitive, Range, Shape, Up};
use crate::paths;
use foldhash::HashMap;
use quick_xml::events::{BytesComment, BytesDecl, BytesEnd, BytesStart, Event};
use std::{io, io::Write, sync::Arc};

/// Each use of a feature that changes how the model moves and that URDF cannot hold, with what `--lossy` does about it.
pub fn losses(model: &Model, feature: Feature) -> Vec<Diagnostic> {
    let open = |closed: &Loop| {
        let fault = closed.location.error(format!("URDF cannot hold the loop `{}`", closed.name));
        fault.hint("`--lossy` leaves it open, and its free joints move on their own")
    };
    let formula = |coupling: &Coupling| {
        let (follower, leaders) = (&model.dofs[coupling.follower].name, model.list(coupling.leaders()));
        let fault =
            coupling.location.error(format!("URDF cannot hold the formula by which `{follower}` follows {leaders}"));
        fault.hint("a mimic is a straight line of one leader; `--lossy` lets the joint move on its own")
    };
    let stretching = |geom: &Geom| {
        let ends = model.stretched_ends(geom.shape.anchors())?;
        let names = list(ends.map(|end| end.object.map_or("the ground", |id| &model.objects[id].name)));
        let what = if matches!(geom.shape, Shape::Rope(_)) { "the rope" } else { "the planes that stretch" };
        let fault = geom.location.error(format!("URDF cannot hold {what} between {names}"));
        Some(fault.hint("`--lossy` makes it rigid, as it is with the joints at 0"))
    };
    match feature {
        Feature::Loops => model.loops.iter().map(open).collect(),
        Feature::NonlinearCouplings => {
            model.couplings.iter().filter(|own| own.affine().is_none()).map(formula).collect()
        }
        Feature::Stretching => model.geoms.iter().filter_map(stretching).collect(),
        other => vec![Diagnostic::error(format!("URDF cannot hold {}", other.name()))],
    }
}

struct UrdfWriter<'a, 'j> {
    job: &'a mut Job<'j>,
    xml: quick_xml::Writer<Vec<u8>>,
    /// The length of the model's unit.
    metres: f64,
    file_names: Unique,
    /// Each mesh's file and offset, keyed by the mesh's address and the stretch that is baked into it.
    files: HashMap<(*const Mesh, String), (String, Vector)>,
}

pub fn write(job: &mut Job) -> io::Result<()> {
    let model = job.model;
    let (first, inertias) = (first_values(model), model.inertias().map_err(|fault| io::Error::other(fault.summary()))?);
    let parts: Vec<_> = model.posed_geoms(&model.frames(|id| first[id])).map(Rigid::of).collect();
    let parts = ByObject::new(model, &parts);
    let upright = Frame::from_parts(Default::default(), model.up.turn_to(Up::Z));
    let roots: Vec<_> = model.objects.keys().filter(|&id| model.objects[id].parent.is_none()).collect();
    let grounded = &parts.ground;
    let has_own_root = model.up == Up::Z
        && grounded.is_empty()
        && matches!(roots[..], [root] if model.dofs_of(root).next().is_none() && model.objects[root].mount == Frame::identity());
    let mut links = Unique::besides(model.objects.iter().map(|object| object.name.as_str()));
    let ground = links.name("base_link");

    let xml = quick_xml::Writer::new_with_indent(Vec::new(), ' ', 2);
    let mut writer =
        UrdfWriter { job, xml, metres: model.unit.metres(), file_names: Unique::default(), files: HashMap::default() };
    writer.xml.write_event(Event::Decl(BytesDecl::new("1.0", None, None)))?;
    writer.xml.write_event(Event::Comment(BytesComment::new(stamp::BLANK).expect("it holds no `--`")))?;
    writer.open("robot", &[("name", &model.name)])?;
    if !has_own_root {
        writer.link(&ground, grounded, &upright, None)?;
    }
    // Only the names of degrees of freedom are known to differ.
    let mut taken: foldhash::HashSet<_> = model.dofs.iter().map(|dof| dof.name.as_str()).collect();
    let mut spare = Unique::besides(model.objects.keys().map(|id| model.joint_name(id)));
    for &id in &model.tree.order {
        let object = &model.objects[id];
        if object.parent.is_some() || !has_own_root {
            let (parent, mount) = match object.parent {
                Some(parent) => (&model.objects[parent].name, object.mount),
                None => (&ground, upright * object.mount),
            };
            let (mut parent, mut mount) = (parent.clone(), mount);
            let mut chain = urdf_joints::of(model, id).into_iter().peekable();
            while let Some(joint) = chain.next() {
                let name = if joint.dof.is_some() || taken.insert(joint.name) {
                    joint.name.to_owned()
                } else {
                    spare.name(joint.name)
                };
                let child =
                    if chain.peek().is_some() { links.name(&format!("{name}_link")) } else { object.name.clone() };
                writer.joint(&joint, &name, [&parent, &child], std::mem::take(&mut mount) * joint.origin)?;
                if chain.peek().is_some() {
                    writer.link(&child, &[], &Frame::identity(), None)?;
                }
                parent = child;
            }
        }
        writer.link(
            &object.name,
            &parts.objects[id],
            &Frame::identity(),
            Some(&inertias[id]).filter(|own| own.mass != 0.0),
        )?;
    }
    writer.close("robot")?;
    let text = writer.xml.into_inner();
    job.stamped_file(job.path, |out| out.write_all(&text).and_then(|()| writeln!(out)))
}

/// The joints' values when the URDF is opened, since it has no start values.
fn first_values(model: &Model) -> PerDof<f64> {
    let mut values: PerDof<_> = model.dofs.iter().map(|dof| dof.range.clamp(0.0)).collect();
    for coupling in model.couplings.iter().filter(|coupling| coupling.affine().is_some()) {
        values[coupling.follower] = coupling.evaluate(&values);
    }
    values
}

impl UrdfWriter<'_, '_> {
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

    fn joint(&mut self, joint: &UrdfJoint, name: &str, [parent, child]: [&str; 2], mut mount: Frame) -> io::Result<()> {
        mount.translation.vector *= self.metres;
        self.open("joint", &[("name", name), ("type", joint.kind)])?;
        self.empty("parent", &[("link", parent)])?;
        self.empty("child", &[("link", child)])?;
        self.origin(mount)?;
        joint.axis.into_iter().try_for_each(|axis| self.empty("axis", &[("xyz", &triple(axis, " "))]))?;
        joint.dof.into_iter().try_for_each(|dof| self.movement(dof, joint.kind != "continuous"))?;
        self.close("joint")
    }

    fn movement(&mut self, id: DofId, is_limited: bool) -> io::Result<()> {
        let model = self.job.model;
        let per_unit = |id: DofId| per_urdf_unit(model.dofs[id].quantity, model.unit);
        if is_limited {
            let Range { low, high } = range(model, id);
            let [low, high] = [low, high].map(|end| tidy((end / per_unit(id)).clamp(-UNBOUNDED, UNBOUNDED)));
            // ROS insists on an effort and a velocity, which a model does not have.
            self.empty("limit", &[("lower", &low), ("upper", &high), ("effort", "100"), ("velocity", "1")])?;
        }
        let Some(line) = mimic(model, id) else { return Ok(()) };
        let (leader, offset) = (&model.dofs[line.variable].name, tidy(line.offset / per_unit(id)));
        let multiplier = tidy(line.scale * per_unit(line.variable) / per_unit(id));
        self.empty("mimic", &[("joint", leader), ("multiplier", &multiplier), ("offset", &offset)])
    }

    fn link(&mut self, name: &str, parts: &[&Rigid], turn: &Frame, inertia: Option<&Inertia>) -> io::Result<()> {
        if parts.is_empty() && inertia.is_none() {
            return self.empty("link", &[("name", name)]);
        }
        self.open("link", &[("name", name)])?;
        inertia.into_iter().try_for_each(|inertia| self.inertial(inertia))?;
        parts.iter().try_for_each(|part| self.visual(name, part, turn))?;
        self.close("link")
    }

    fn inertial(&mut self, Inertia { mass, centre, tensor }: &Inertia) -> io::Result<()> {
        let parts = TENSOR_PARTS
            .map(|(name, at)| (name, tidy(if tensor[at].abs() < 1e-13 * tensor.amax() { 0.0 } else { tensor[at] })));
        self.open("inertial", &[])?;
        self.origin((centre * self.metres).into())?;
        self.empty("mass", &[("value", &tidy(*mass))])?;
        self.empty("inertia", &parts.each_ref().map(|(name, value)| (*name, value.as_str())))?;
        self.close("inertial")
    }

    fn visual(&mut self, link: &str, part: &Rigid, turn: &Frame) -> io::Result<()> {
        let placement = Placement::of(&(turn.to_homogeneous() * part.transform).append_scaling(self.metres));
        let mut frame = placement.frame;
        let geometry = match placement.solid(&part.primitive) {
            Some(SizedPrimitive::Box(size)) => tag("box", &[("size", &triple(size, " "))]),
            Some(SizedPrimitive::Sphere(radius)) => tag("sphere", &[("radius", &tidy(radius))]),
            Some(SizedPrimitive::Cylinder { radius, length }) => {
                frame *= Up::Z.turn_to(Up::Y);
                tag("cylinder", &[("radius", &tidy(radius)), ("length", &tidy(length))])
            }
            None => {
                let (address, offset) = self.mesh(link, part, &placement)?;
                frame *= Frame::from(offset);
                tag("mesh", &[("filename", &address)])
            }
        }?;
        let color = part.mesh.mean_color().unwrap_or(part.color);
        let [red, green, blue] = color.fractions();
        self.open("visual", &[])?;
        self.origin(frame)?;
        self.open("geometry", &[])?;
        self.xml.write_event(Event::Empty(geometry))?;
        self.close("geometry")?;
        self.open("material", &[("name", &material_name(color))])?;
        self.empty("color", &[("rgba", &format!("{red:.4} {green:.4} {blue:.4} 1"))])?;
        self.close("material")?;
        self.close("visual")
    }

    /// The address of a part's mesh, which is written once however often it is used, and the offset that it needs.
    fn mesh(
        &mut self,
        link: &str,
        part: &Rigid,
        Placement { stretch, .. }: &Placement,
    ) -> io::Result<(String, Vector)> {
        let shape = stretch.column_iter().map(|column| triple(Vector::from(column), " ") + " ").collect();
        let key = (Arc::as_ptr(&part.mesh), shape);
        if !self.files.contains_key(&key) {
            let wanted =
                if let Primitive::File { path, .. } = &part.primitive { paths::stem(path) } else { link.to_owned() };
            let (stem, name) = (side_file_stem(self.job.path), self.file_names.name(&file_name(&wanted)));
            let (path, mut mesh) =
                (format!("{stem}_meshes/{name}.stl"), part.mesh.transformed(&stretch.to_homogeneous()));
            let offset = precision::recentre(&mut mesh);
            self.job
                .side_file(&path, |out| baked::stl(stamp::BLANK, mesh.triangles.len(), f64::INFINITY, [mesh], out))?;
            self.files.insert(key.clone(), (path, offset));
        }
        let (prefix, (path, offset)) = (self.job.mesh_prefix, &self.files[&key]);
        Ok((format!("{prefix}{}{path}", if prefix.is_empty() || prefix.ends_with('/') { "" } else { "/" }), *offset))
    }
}

fn tag<'a>(name: &'a str, attributes: &[(&str, &str)]) -> io::Result<BytesStart<'a>> {
    let is_forbidden = |c: char| c < ' ' && !matches!(c, '\t' | '\n' | '\r');
    match attributes.iter().find(|(_, text)| text.contains(is_forbidden)) {
        Some((_, text)) => Err(io::Error::other(format!("XML cannot hold the control character in {text:?}"))),
        None => Ok(BytesStart::new(name).with_attributes(attributes.iter().copied())),
    }
}
