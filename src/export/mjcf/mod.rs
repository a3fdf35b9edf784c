//! MJCF, Z-up and in metres and radians. The bodies stand as in the pose that is written, and each joint's `ref` is its
//! value there, so MuJoCo starts with every loop closed.

mod geoms;
mod joints;
mod textures;
mod ties;

use super::job::Job;
use super::mesh_files::MeshFiles;
use super::names::Unique;
use super::numbers::{precise_triple, tidy, triple};
use super::rigid::{ByObject, Rigid};
use super::roles;
use super::xml::{NO_ATTRIBUTES, XmlWriter};
use crate::geometry::{Frame, Rotation};
use crate::kinematics::Posing;
use crate::limits::XML_DEPTH;
use crate::model::{DraftPose, Frames, Inertia, Model, ObjectId, PerObject, Role, Up};
use foldhash::{HashMap, HashSet};
use joints::Coordinate;
use std::{collections::BTreeMap, f64::consts::FRAC_PI_2, io};
use ties::TieEnd;

type Attributes = Vec<(&'static str, String)>;

struct MjcfWriter<'a, 'j> {
    job: &'a mut Job<'j>,
    model: &'j Model,
    frames: &'a Frames,
    xml: XmlWriter,
    /// The length of the model's unit.
    metres: f64,
    /// The whole model's.
    mass: f64,
    /// The bodies that carry the end of a loop, and no mass.
    weightless: HashSet<ObjectId>,
    bodies: Unique,
    meshes: MeshFiles,
    /// Each mesh's file, and whether it is flat.
    assets: BTreeMap<String, bool>,
    /// Each image file, and whether its alpha counts.
    textures: BTreeMap<String, bool>,
    sites: HashMap<Option<ObjectId>, Vec<TieEnd>>,
    /// In the order of `qpos`.
    coordinates: Vec<Coordinate>,
}

pub fn write(job: &mut Job) -> io::Result<()> {
    let (model, frames) = (job.model, &job.mechanism.world_frames(job.state));
    let inertias = model.inertias().map_err(|fault| io::Error::other(fault.summary()))?;
    let seen = roles::seen(model, frames).filter(|(posed, _)| ties::stretching_rope(model, posed.geom).is_none());
    let mut parts: Vec<_> = seen.map(|(_, part)| part).collect();
    // A shape of several colours is drawn piece by piece, but collides as a whole.
    let is_split = Vec::from_iter(
        roles::shapes(&Vec::from_iter(&parts)).flat_map(|pieces| pieces.iter().map(|_| pieces.len() > 1)),
    );
    let split = parts.iter().zip(&is_split).filter(|(_, is_split)| **is_split).map(|(part, _)| part);
    let hidden = roles::colliding(split.chain(&roles::hidden(model, frames)));
    parts.iter_mut().zip(is_split).for_each(|(part, is_split)| part.role.collides &= !is_split);
    parts.extend(hidden.into_iter().map(|part| Rigid { role: Role::COLLISION, ..part }));
    let parts: Vec<_> = parts.into_iter().flat_map(geoms::loadable).collect();
    let mut writer = MjcfWriter {
        job,
        model,
        frames,
        xml: XmlWriter::new()?,
        metres: model.unit.metres(),
        mass: total_mass(inertias),
        weightless: ties::weightless_bodies(model, inertias),
        bodies: Unique::besides(model.objects.iter().map(|object| object.name.as_str())),
        meshes: MeshFiles::default(),
        assets: BTreeMap::new(),
        textures: BTreeMap::new(),
        sites: ties::sites(model),
        coordinates: Vec::new(),
    };
    writer.xml.open("mujoco", &[("model", &model.name)])?;
    writer.settings(inertias)?;
    writer.tree(&ByObject::new(model, &parts), Some(inertias).filter(|all| total_mass(all) > 0.0))?;
    writer.assets()?;
    writer.ties()?;
    writer.actuators()?;
    writer.keyframes()?;
    writer.xml.close("mujoco")?;
    writer.xml.finish(writer.job)
}

fn total_mass(inertias: &PerObject<Inertia>) -> f64 {
    inertias.iter().map(|inertia| inertia.mass.abs()).sum()
}

/// Settings of MuJoCo's compiler, which refuses a moving body with no mass, and steps a very light one badly.
pub fn mass_bounds(model: &Model, inertias: &PerObject<Inertia>) -> [(&'static str, String); 3] {
    let (size, total) = (model.size * model.unit.metres(), total_mass(inertias));
    let least = if total > 0.0 { 1e-9 * total } else { 1e-3 * size.powi(3) };
    [
        ("balanceinertia", "true".into()),
        ("boundmass", format!("{:.1e}", least.max(1e-14))),
        ("boundinertia", format!("{:.1e}", (least * size * size / 100.0).max(1e-14))),
    ]
}

impl MjcfWriter<'_, '_> {
    fn settings(&mut self, inertias: &PerObject<Inertia>) -> io::Result<()> {
        let own = [("angle", "radian".into()), ("inertiafromgeom", (self.mass == 0.0).to_string())];
        self.xml.empty("compiler", &[&own[..], &mass_bounds(self.model, inertias)].concat())?;
        self.xml.empty(
            "option",
            &[("gravity", &*format!("0 0 {}", tidy(-self.model.gravity))), ("integrator", "implicitfast")],
        )?;
        self.xml.open("default", NO_ATTRIBUTES)?;
        // MuJoCo collides convex hulls, and those of a mechanism's own parts overlap.
        self.xml.empty("geom", &[("conaffinity", "0")])?;
        self.xml.empty("site", &[("group", "3")])?;
        // With MuJoCo's own softness, a loaded mechanism would pull its loops open and sink through its stops.
        let (spring, stiffness) = ("0.005 1", "0.99 0.999 0.001");
        self.xml.empty("equality", &[("solref", spring), ("solimp", stiffness)])?;
        self.xml.empty("joint", &[("solreflimit", spring), ("solimplimit", stiffness)])?;
        self.xml.close("default")
    }

    fn tree(&mut self, parts: &ByObject, inertias: Option<&PerObject<Inertia>>) -> io::Result<()> {
        let model = self.model;
        let mut children = HashMap::<_, Vec<_>>::default();
        model.objects.keys().rev().for_each(|id| children.entry(model.objects[id].parent).or_default().push(id));
        self.xml.open("worldbody", NO_ATTRIBUTES)?;
        self.geoms(&parts.ground)?;
        let mut open = vec![None];
        while let Some(&parent) = open.last() {
            let Some(id) = children.get_mut(&parent).and_then(Vec::pop) else {
                self.place_sites(parent)?;
                self.xml.close(if open.pop().flatten().is_some() { "body" } else { "worldbody" })?;
                continue;
            };
            if open.len() + 4 > XML_DEPTH.most {
                return Err(io::Error::other(format!("its bodies would be nested deeper than {XML_DEPTH}")));
            }
            let own = &model.objects[id].name;
            let mut attributes = vec![("name", if own == "world" { self.bodies.name(own) } else { own.clone() })];
            attributes.extend(placed(self.in_metres(self.frame_of(parent).inv_mul(&self.frames[id]))));
            self.xml.open("body", &attributes)?;
            self.joints(id)?;
            inertias.into_iter().try_for_each(|all| self.inertial(id, &all[id]))?;
            self.geoms(&parts.objects[id])?;
            open.push(Some(id));
        }
        Ok(())
    }

    /// From a body's frame, or from MuJoCo's world, to the model's world.
    fn frame_of(&self, object: Option<ObjectId>) -> Frame {
        frame_in(self.model, self.frames, object)
    }

    fn in_metres(&self, frame: Frame) -> Frame {
        Frame::from_parts((frame.translation.vector * self.metres).into(), frame.rotation)
    }

    fn inertial(&mut self, object: ObjectId, inertia @ Inertia { mass, centre, .. }: &Inertia) -> io::Result<()> {
        let Some((moments, turn)) = inertia.principal() else { return Ok(()) };
        // MuJoCo leaves the armature out of a slider's stiffness if its axes of inertia are its own.
        let turn =
            if self.weightless.contains(&object) { Rotation::from_euler_angles(FRAC_PI_2, 0.0, 0.0) } else { turn };
        let attributes = [
            ("pos", precise_triple(centre.coords * self.metres, " ")),
            ("quat", quaternion(turn).map(tidy).join(" ")),
            ("mass", tidy(mass.max(0.0))),
            ("diaginertia", triple(moments.map(|moment| moment.max(0.0)), " ")),
        ];
        self.xml.empty("inertial", &attributes)
    }

    /// A section of empty elements, unless it has none.
    fn section(&mut self, name: &str, elements: Vec<(&str, Attributes)>) -> io::Result<()> {
        if elements.is_empty() {
            return Ok(());
        }
        self.xml.open(name, NO_ATTRIBUTES)?;
        elements.iter().try_for_each(|(tag, attributes)| self.xml.empty(tag, attributes))?;
        self.xml.close(name)
    }

    fn keyframes(&mut self) -> io::Result<()> {
        let mut keys = Vec::new();
        for name in self.model.pose_names().filter(|name| name != DraftPose::START && !self.coordinates.is_empty()) {
            let posing = Posing { pose: Some(name.clone()), ..Posing::default() };
            let state = self.job.mechanism.pose(&posing).map_err(|fault| io::Error::other(fault.summary()))?;
            keys.push(("key", vec![("name", name), ("qpos", self.qpos(&state))]));
        }
        self.section("keyframe", keys)
    }
}

fn frame_in(model: &Model, frames: &Frames, object: Option<ObjectId>) -> Frame {
    object.map_or_else(|| Frame::from_parts(Default::default(), model.up.turn_to(Up::Z).inverse()), |id| frames[id])
}

/// `pos` and `quat`, unless they are the defaults.
fn placed(frame: Frame) -> Attributes {
    let both = [
        ("pos", precise_triple(frame.translation.vector, " ")),
        ("quat", quaternion(frame.rotation).map(tidy).join(" ")),
    ];
    both.into_iter().filter(|(_, text)| !["0 0 0", "1 0 0 0"].contains(&text.as_str())).collect()
}

fn quaternion(turn: Rotation) -> [f64; 4] {
    [turn.w, turn.i, turn.j, turn.k].map(|part| if part.abs() < 1e-14 { 0.0 } else { part })
}
