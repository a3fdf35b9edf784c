//! URDF, Z-up and in metres, with an STL file for each shape that is not a URDF primitive.

use super::job::Job;
use super::materials::material_name;
use super::mesh_files::{MeshFiles, with_prefix};
use super::names::Unique;
use super::numbers::{precise_triple, rgba, tidy, triple};
use super::rigid::{ByObject, Placement, Rigid, SizedPrimitive};
use super::urdf_joints::{self, UrdfJoint, mimic, range};
use super::xml::{NO_ATTRIBUTES, XmlWriter};
use super::{mjcf, roles};
use crate::appearance::Color;
use crate::geometry::{Frame, angles, is_mirroring};
use crate::import::urdf::{UNBOUNDED, per_urdf_unit};
use crate::model::{DofId, Dynamics, Inertia, Model, PerDof, Primitive, Quantity, Range, TENSOR_PARTS, Up};
use crate::paths;
use crate::texture::{Texture, TextureMapping};
use std::io;

struct UrdfWriter<'a, 'j> {
    job: &'a mut Job<'j>,
    xml: XmlWriter,
    /// The length of the model's unit.
    metres: f64,
    meshes: MeshFiles,
}

pub fn write(job: &mut Job) -> io::Result<()> {
    let model = job.model;
    let (first, inertias) = (first_values(model), model.inertias().map_err(|fault| io::Error::other(fault.summary()))?);
    let frames = model.frames(|id| first[id]);
    let seen: Vec<_> = roles::seen(model, &frames).map(|(_, part)| part).collect();
    let mut colliding = roles::colliding(seen.iter().chain(&roles::hidden(model, &frames)));
    // MuJoCo refuses a flat mesh as a collision shape, and a model's planes were never meant for one.
    colliding.retain(|part| {
        !part.role.is_seen || part.primitive != Primitive::Other || !Placement::of(&part.transform).flattens(&part.mesh)
    });
    let (parts, colliding) = (ByObject::new(model, &seen), ByObject::new(model, &colliding));
    // PyBullet gives a link with no inertial a kilogram.
    let nothing = inertias.iter().any(|own| *own != Inertia::default()).then(Inertia::default);
    let upright = Frame::from_parts(Default::default(), model.up.turn_to(Up::Z));
    let roots: Vec<_> = model.objects.keys().filter(|&id| model.objects[id].parent.is_none()).collect();
    let grounded = [&parts.ground[..], &colliding.ground];
    let has_own_root = model.up == Up::Z
        && grounded.iter().all(|parts| parts.is_empty())
        && matches!(roots[..], [root] if model.dofs_of(root).next().is_none() && model.objects[root].mount == Frame::identity());
    let mut links = Unique::besides(model.objects.iter().map(|object| object.name.as_str()));
    let ground = links.name("base_link");

    let mut writer =
        UrdfWriter { job, xml: XmlWriter::new()?, metres: model.unit.metres(), meshes: MeshFiles::default() };
    writer.xml.open("robot", &[("name", &model.name)])?;
    writer.xml.open("mujoco", NO_ATTRIBUTES)?;
    let keeps = [("strippath", "false".into())];
    writer.xml.empty("compiler", &[&keeps[..], &mjcf::mass_bounds(model, inertias)].concat())?;
    writer.xml.close("mujoco")?;
    if !has_own_root {
        writer.link(&ground, grounded, &upright, nothing.as_ref())?;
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
                    writer.link(&child, [&[], &[]], &Frame::identity(), nothing.as_ref())?;
                }
                parent = child;
            }
        }
        writer.link(
            &object.name,
            [&parts.objects[id], &colliding.objects[id]],
            &Frame::identity(),
            nothing.and(Some(&inertias[id])),
        )?;
    }
    writer.xml.close("robot")?;
    writer.xml.finish(writer.job)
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
    /// `frame` is in metres.
    fn origin(&mut self, frame: Frame) -> io::Result<()> {
        let [xyz, rpy] = [frame.translation.vector, angles(frame.rotation)].map(|vector| precise_triple(vector, " "));
        self.xml.empty("origin", &[("xyz", &xyz), ("rpy", &rpy)])
    }

    fn joint(&mut self, joint: &UrdfJoint, name: &str, [parent, child]: [&str; 2], mut mount: Frame) -> io::Result<()> {
        mount.translation.vector *= self.metres;
        self.xml.open("joint", &[("name", name), ("type", joint.kind)])?;
        self.xml.empty("parent", &[("link", parent)])?;
        self.xml.empty("child", &[("link", child)])?;
        self.origin(mount)?;
        joint.axis.into_iter().try_for_each(|axis| self.xml.empty("axis", &[("xyz", &triple(axis, " "))]))?;
        self.limit(joint)?;
        joint.dof.into_iter().try_for_each(|dof| self.mimic(dof))?;
        let losses = [("damping", joint.dynamics.damping), ("friction", joint.dynamics.friction)].into_iter();
        let losses: Vec<_> = losses.filter_map(|(name, amount)| Some((name, tidy(amount?)))).collect();
        if !losses.is_empty() {
            self.xml.empty("dynamics", &losses)?;
        }
        self.xml.close("joint")
    }

    fn limit(&mut self, joint: &UrdfJoint) -> io::Result<()> {
        let (model, Dynamics { max_effort, max_speed, .. }) = (self.job.model, joint.dynamics);
        let limited = joint.dof.filter(|_| joint.kind != "continuous");
        if limited.is_none() && max_effort.or(max_speed).is_none() {
            return Ok(());
        }
        let per_unit = per_urdf_unit(joint.dof.map_or(Quantity::Length, |id| model.dofs[id].quantity), model.unit);
        let ends = limited.map(|id| range(model, id)).map(|Range { low, high }| [("lower", low), ("upper", high)]);
        let ends = ends.into_iter().flatten().map(|(name, end)| (name, end / per_unit));
        // ROS insists on both, so those that a model does not give are made up.
        let most = [("effort", max_effort.unwrap_or(100.0)), ("velocity", max_speed.map_or(1.0, |own| own / per_unit))];
        self.xml.empty(
            "limit",
            &Vec::from_iter(ends.chain(most).map(|(name, own)| (name, tidy(own.clamp(-UNBOUNDED, UNBOUNDED))))),
        )
    }

    fn mimic(&mut self, id: DofId) -> io::Result<()> {
        let model = self.job.model;
        let per_unit = |id: DofId| per_urdf_unit(model.dofs[id].quantity, model.unit);
        let Some(line) = mimic(model, id) else { return Ok(()) };
        let (leader, offset) = (&model.dofs[line.variable].name, tidy(line.offset / per_unit(id)));
        let multiplier = tidy(line.scale * per_unit(line.variable) / per_unit(id));
        self.xml.empty("mimic", &[("joint", &**leader), ("multiplier", &multiplier), ("offset", &offset)])
    }

    fn link(
        &mut self,
        name: &str,
        [seen, colliding]: [&[&Rigid]; 2],
        turn: &Frame,
        inertia: Option<&Inertia>,
    ) -> io::Result<()> {
        if seen.is_empty() && colliding.is_empty() && inertia.is_none() {
            return self.xml.empty("link", &[("name", name)]);
        }
        self.xml.open("link", &[("name", name)])?;
        inertia.into_iter().try_for_each(|inertia| self.inertial(inertia))?;
        for part in seen {
            self.xml.open("visual", NO_ATTRIBUTES)?;
            self.shape(name, part, turn)?;
            self.material(part)?;
            self.xml.close("visual")?;
        }
        for part in colliding {
            self.xml.open("collision", NO_ATTRIBUTES)?;
            self.shape(name, part, turn)?;
            self.xml.close("collision")?;
        }
        self.xml.close("link")
    }

    fn inertial(&mut self, inertia: &Inertia) -> io::Result<()> {
        let mut parts = Vec::from_iter(TENSOR_PARTS.map(|(name, _)| name).into_iter().zip(inertia.parts().map(tidy)));
        parts.sort();
        self.xml.open("inertial", NO_ATTRIBUTES)?;
        self.origin((inertia.centre * self.metres).into())?;
        self.xml.empty("mass", &[("value", &tidy(inertia.mass))])?;
        self.xml.empty("inertia", &parts)?;
        self.xml.close("inertial")
    }

    fn shape(&mut self, link: &str, part: &Rigid, turn: &Frame) -> io::Result<()> {
        let placement = Placement::of(&(turn.to_homogeneous() * part.transform).append_scaling(self.metres));
        let mut frame = placement.frame;
        let (kind, attributes) = match placement.solid(&part.primitive).filter(|_| self.may_stay_primitive(part)) {
            Some(SizedPrimitive::Box(size)) => ("box", vec![("size", triple(size, " "))]),
            Some(SizedPrimitive::Sphere(radius)) => ("sphere", vec![("radius", tidy(radius))]),
            Some(SizedPrimitive::Cylinder { radius, length }) => {
                frame *= Up::Z.turn_to(Up::Y);
                ("cylinder", vec![("radius", tidy(radius)), ("length", tidy(length))])
            }
            None => {
                let (path, offset) = self.meshes.file(self.job, link, part, &placement)?;
                frame *= Frame::from(offset);
                ("mesh", vec![("filename", with_prefix(self.job.mesh_prefix, &path))])
            }
        };
        self.origin(frame)?;
        self.xml.open("geometry", NO_ATTRIBUTES)?;
        self.xml.empty(kind, &attributes)?;
        self.xml.close("geometry")
    }

    fn material(&mut self, part: &Rigid) -> io::Result<()> {
        let is_primitive =
            Placement::of(&part.transform).solid(&part.primitive).is_some() && self.may_stay_primitive(part);
        let image = if is_primitive { self.meshes.images.file(self.job, &part.material)? } else { None };
        let (color, opacity) = (part.color(), part.material.opacity);
        let suffix = image.as_ref().map(|image| format!("_{}", paths::stem(image.as_ref()))).unwrap_or_default();
        self.xml.open("material", &[("name", &(material_name(color, opacity) + &suffix))])?;
        self.xml.empty("color", &[("rgba", &rgba(color, opacity))])?;
        if let Some(image) = image {
            self.xml.empty("texture", &[("filename", &with_prefix(self.job.mesh_prefix, &image))])?;
        }
        self.xml.close("material")
    }

    /// Whether a `<texture>` would give a primitive what this part has. Any other texture needs a mesh to lie on.
    fn may_stay_primitive(&self, part: &Rigid) -> bool {
        let is_upright = self.job.model.up == Up::Z && !is_mirroring(&part.transform);
        let is_fitted = |own: &Texture| own.mapping == TextureMapping::Fitted && part.color() == Color::WHITE;
        part.material.texture.as_deref().is_none_or(|own| is_upright && is_fitted(own))
    }
}
