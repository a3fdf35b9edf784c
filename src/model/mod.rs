//! The checked, constant description of a mechanism. Every format fills in a [`Draft`], and [`build`] alone turns that
//! into a [`Model`], so each rule is written once. There is no I/O here.

mod audit;
pub mod ball;
mod build;
mod collision;
mod coupling;
mod dof;
mod draft;
mod driving;
mod embed;
mod features;
mod frames;
mod geom;
mod holders;
mod ids;
mod joint;
mod mass;
mod measure;
mod movement;
mod names;
mod object;
mod point_table;
mod poses;
mod range;
mod rings;
mod settings;
mod tree;
mod weigh;

pub use build::build;
pub use collision::{CollisionShapes, CollisionSource};
pub use coupling::Coupling;
pub use dof::{Dof, Drive, Quantity};
pub use draft::{Draft, check_count};
pub use embed::embed;
pub use features::Feature;
pub use frames::Frames;
pub use geom::{
    CutSolid, CutStep, Geom, Material, Outline, Part, PlacedOutline, PosedGeom, Primitive, Role, Rope, Shape, Skin,
    Trace, palette,
};
pub use ids::{DofId, JointId, ObjectId, PerDof, PerJoint, PerObject};
pub use joint::{Dynamics, Joint, JointKind, Twist};
pub use mass::{AppliedLoad, Inertia, Inertial, Mass, TENSOR_PARTS, tensor_of_parts};
pub use measure::{Measures, Reading};
pub use movement::{Keyframe, Loop, Motion};
pub use names::{Directory, Names};
pub use object::{Attachment, Object};
pub use point_table::{Planes, PointTable, SharedTable};
pub use poses::{DraftPose, Hold, Setting};
pub use range::Range;
pub use settings::{Param, Unit, Up, View};
pub use tree::{Tree, dependency_order};

use crate::diagnostic::Checked;
use crate::geometry::{Bounds, Frame, Point, Rotation};
use poses::{Includes, Pose};
use rayon::prelude::*;
use std::{collections::BTreeSet, sync::OnceLock};

/// A draft that has passed every check, with the data derived from it.
pub struct Model {
    pub name: String,
    pub up: Up,
    pub unit: Unit,
    pub view: View,
    /// In m/s², down along `up`.
    pub gravity: f64,
    /// The params that are plain numbers.
    pub params: Vec<Param>,
    /// The names of all params, whatever their values.
    pub param_names: Vec<String>,
    pub objects: PerObject<Object>,
    pub joints: PerJoint<Joint>,
    pub dofs: PerDof<Dof>,
    pub tree: Tree,
    /// In the order that they are drawn.
    pub geoms: Vec<Geom>,
    pub collisions: Vec<CollisionShapes>,
    pub traces: Vec<Trace>,
    pub point_tables: Vec<PointTable>,
    /// Leaders come before their followers, and there are no rings.
    pub couplings: Vec<Coupling>,
    pub loops: Vec<Loop>,
    /// Those that could not be closed, in a model that is only shown for that.
    pub open_loops: Vec<Loop>,
    /// `start`, the file's own, and then the included ones that its motions name.
    poses: Vec<Pose>,
    includes: Includes,
    pub motions: Vec<Motion>,
    pub measures: Measures,
    /// What the file holds that a model does not, such as `sensors`, for a conversion to list.
    pub not_carried: BTreeSet<String>,
    /// The longest side of the bounds at rest.
    pub size: f64,
    lookups: Lookups,
}

/// Tables that are made when they are first needed.
#[derive(Default)]
struct Lookups {
    directory: OnceLock<Directory>,
    own_poses: OnceLock<Names>,
    /// For each motion, all that it sets.
    set_by: Vec<OnceLock<Setting>>,
    bodies: OnceLock<PerObject<Option<ObjectId>>>,
    inertias: OnceLock<Checked<PerObject<Inertia>>>,
}

impl Model {
    /// Finds objects and joints by name.
    pub fn directory(&self) -> &Directory {
        let dof_names = self.dofs.iter().map(|dof| dof.name.as_str());
        self.lookups.directory.get_or_init(|| Directory::new(&self.objects, &self.joints, dof_names))
    }

    /// Takes its loops out, with all that needs them, and starts it at these values. The `open` ones are kept to be shown.
    pub fn leave_open(&mut self, values: &PerDof<f64>, open: &[usize]) {
        self.open_loops = open.iter().map(|&index| self.loops[index].clone()).collect();
        for (dof, &value) in self.dofs.iter_mut().zip(values) {
            let drive = if dof.is_free() { Drive::Direct } else { dof.drive };
            *dof = Dof { drive, start: Some(value), speed: None, assembled: None, ..dof.clone() };
        }
        (self.loops, self.motions, self.params, self.measures) = Default::default();
    }

    /// The degrees of freedom of an object's own joints.
    pub fn dofs_of(&self, object: ObjectId) -> impl DoubleEndedIterator<Item = DofId> {
        self.objects[object].joints().flat_map(|joint| self.joints[joint].dofs())
    }

    /// The name of an object's first joint, or its own if it has none.
    pub fn joint_name(&self, object: ObjectId) -> &str {
        let object = &self.objects[object];
        object.joints().next().map_or(&object.name, |joint| &self.joints[joint].name)
    }

    /// Every degree of freedom, parents first.
    pub fn dofs_in_order(&self) -> impl Iterator<Item = DofId> {
        self.tree.order.iter().flat_map(|&object| self.dofs_of(object))
    }

    /// An object, its parent, and so on to the root.
    pub fn ancestors(&self, object: Option<ObjectId>) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(object, |&id| self.objects[id].parent)
    }

    /// The degrees of freedom that move an object, the nearest first.
    pub fn dofs_above(&self, object: Option<ObjectId>) -> impl Iterator<Item = DofId> {
        self.ancestors(object).flat_map(|object| self.dofs_of(object).rev())
    }

    /// An object's nearest ancestor that has a joint or is portable, which may be itself. Objects that share one are one
    /// rigid body.
    pub fn body_of(&self, object: Option<ObjectId>) -> Option<ObjectId> {
        let find_all = || {
            let mut bodies = PerObject::from(vec![None; self.objects.len()]);
            for &id in &self.tree.order {
                let own = (self.dofs_of(id).next().is_some() || self.objects[id].is_portable).then_some(id);
                bodies[id] = own.or(self.objects[id].parent.and_then(|parent| bodies[parent]));
            }
            bodies
        };
        self.lookups.bodies.get_or_init(find_all)[object?]
    }

    /// The first degree of freedom of that ancestor.
    pub fn mover_of(&self, object: Option<ObjectId>) -> Option<DofId> {
        self.dofs_of(self.body_of(object)?).next()
    }

    /// For each end, the objects from just below the two ends' common ancestor down to its own.
    pub fn chains(&self, ends: &[Attachment; 2]) -> [Vec<ObjectId>; 2] {
        [(ends[0], ends[1]), (ends[1], ends[0])].map(|(end, other)| {
            let is_common = |id| other.object.is_some_and(|other| self.tree.carries(id, other));
            let mut chain: Vec<_> = self.ancestors(end.object).take_while(|&id| !is_common(id)).collect();
            chain.reverse();
            chain
        })
    }

    /// The degrees of freedom along those chains.
    pub fn dofs_between(&self, ends: &[Attachment; 2]) -> impl Iterator<Item = DofId> + use<'_> {
        self.chains(ends).concat().into_iter().flat_map(|object| self.dofs_of(object))
    }

    /// An object's frame in its parent's: `mount · joint(value) · …`.
    pub fn local_frame(&self, object: ObjectId, value: impl Fn(DofId) -> f64) -> Frame {
        self.apply_joints(self.objects[object].mount, self.objects[object].joints(), value)
    }

    /// The frame in the world that a degree of freedom's joint leads to: its object's, less any later joints, at the
    /// joint's anchor.
    pub fn joint_frame(&self, frames: &Frames, id: DofId, value: impl Fn(DofId) -> f64) -> Frame {
        let Dof { object, joint, .. } = self.dofs[id];
        let later = self.objects[object].joints().skip_while(|&own| own <= joint);
        self.joints[joint].at_anchor(frames[object] * self.apply_joints(Frame::identity(), later, value).inverse())
    }

    /// How a degree of freedom moves things, in that frame.
    pub fn twist(&self, id: DofId, value: impl Fn(DofId) -> f64) -> Twist {
        let joint = &self.joints[self.dofs[id].joint];
        joint.twist(Rotation::identity(), id.index() - joint.first_dof.index(), |nth| value(joint.dof(nth)))
    }

    fn apply_joints(&self, frame: Frame, joints: impl Iterator<Item = JointId>, value: impl Fn(DofId) -> f64) -> Frame {
        let joints = joints.map(|joint| &self.joints[joint]);
        joints.fold(frame, |frame, joint| joint.apply(frame, |nth| value(joint.dof(nth))))
    }

    /// Forward kinematics: `frame(object) = frame(parent) · local_frame(object)`.
    pub fn frames(&self, value: impl Fn(DofId) -> f64) -> Frames {
        self.chain_frames(self.tree.order.iter().map(|&id| (id, self.objects[id].parent, self.local_frame(id, &value))))
    }

    /// The same from each object, what it hangs from, and its frame in that one's. Each must come after what it hangs from.
    pub fn chain_frames(&self, objects: impl Iterator<Item = (ObjectId, Option<ObjectId>, Frame)>) -> Frames {
        let mut frames = Frames::from(vec![Frame::identity(); self.objects.len()]);
        for (id, parent, local) in objects {
            frames[id] = parent.map_or(local, |parent| frames[parent] * local);
            // Rounding would otherwise grow down a long chain, and scale what it carries.
            frames[id].rotation.renormalize_fast();
        }
        frames
    }

    /// The visible geoms, in drawing order.
    pub fn seen_geoms(&self) -> impl Iterator<Item = &Geom> {
        geom::seen(&self.geoms)
    }

    /// The same, in a pose.
    pub fn posed_geoms<'a>(&'a self, frames: &'a Frames) -> impl Iterator<Item = PosedGeom<'a>> {
        self.seen_geoms().map(move |geom| PosedGeom { geom, frames })
    }

    /// The tight bounds of the visible geoms.
    pub fn bounds(&self, frames: &Frames) -> Bounds {
        let posed: Vec<_> = self.posed_geoms(frames).collect();
        posed.into_par_iter().with_min_len(4).map(PosedGeom::bounds).reduce(|| Bounds::EMPTY, Bounds::union)
    }

    pub fn triangle_count(&self) -> usize {
        geom::triangle_count(&self.geoms)
    }

    /// Where each traced point is.
    pub fn traced<'a>(&'a self, frames: &'a Frames) -> impl Iterator<Item = Point> {
        self.traces.iter().map(|trace| frames[trace.object] * trace.point)
    }
}
