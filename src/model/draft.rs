//! What a file says, not yet checked.

use super::collision::CollisionShapes;
use super::coupling::Coupling;
use super::dof::Quantity;
use super::geom::{Geom, Trace};
use super::ids::{DofId, JointId, ObjectId, PerDof, PerJoint, PerObject};
use super::joint::{Joint, JointKind};
use super::measure::Measures;
use super::movement::{Loop, Motion};
use super::names::Directory;
use super::object::Object;
use super::point_table::PointTable;
use super::poses::{DraftPose, Includes};
use super::range::Range;
use super::settings::{Param, Unit, Up, View};
use crate::diagnostic::{Checked, Location};
use crate::geometry::Vector;
use crate::limits::Limit;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub up: Up,
    pub unit: Unit,
    pub view: View,
    pub gravity: Option<f64>,
    /// That of objects whose mass is not stated.
    pub density: Option<f64>,
    /// The params that are plain numbers.
    pub params: Vec<Param>,
    /// The names of all params, whatever their values.
    pub param_names: Vec<String>,
    pub objects: PerObject<Object>,
    pub joints: PerJoint<Joint>,
    pub dofs: PerDof<DraftDof>,
    pub geoms: Vec<Geom>,
    pub collisions: Vec<CollisionShapes>,
    pub traces: Vec<Trace>,
    pub point_tables: Vec<PointTable>,
    pub couplings: Vec<Coupling>,
    pub loops: Vec<Loop>,
    /// `start`, the file's own, and then the included ones that its motions name.
    pub poses: Vec<DraftPose>,
    pub includes: Includes,
    pub motions: Vec<Motion>,
    pub measures: Measures,
    /// What the file holds that a model does not, such as `sensors`, for a conversion to list.
    pub not_carried: BTreeSet<String>,
}

/// A degree of freedom as it is written, with the source location of its start and speed.
#[derive(Clone)]
pub struct DraftDof {
    pub name: String,
    pub joint: JointId,
    pub quantity: Quantity,
    pub limits: Range,
    pub start: Option<(f64, Location)>,
    pub speed: Option<(f64, Location)>,
    /// In an included model, the value that it had when that model was assembled alone.
    pub assembled: Option<f64>,
}

impl Draft {
    /// Gives an object one more joint, with no limits. Returns its first degree of freedom, if it has any.
    ///
    /// An object's joints must be added one after the other.
    pub fn add_joint(
        &mut self,
        object: ObjectId,
        name: String,
        kind: JointKind,
        axis: nalgebra::Unit<Vector>,
    ) -> Option<DofId> {
        let (joint, first_dof) = (self.joints.next_key(), self.dofs.next_key());
        let own = &mut self.objects[object].joints;
        assert!(own.start == own.end || own.end == joint.index(), "another object's joint has come between");
        *own = joint.index() - own.len()..joint.index() + 1;
        self.dofs.extend(kind.values().iter().map(|&(suffix, quantity)| DraftDof {
            name: format!("{name}{suffix}"),
            joint,
            quantity,
            limits: Range::ALL,
            start: None,
            speed: None,
            assembled: None,
        }));
        let (anchor, mirror, dynamics) = (Vector::zeros(), Vector::repeat(1.0), Default::default());
        self.joints.push(Joint { name, object, kind, axis, anchor, zero: 0.0, dynamics, mirror, first_dof });
        self.joints[joint].dofs().next()
    }

    /// Exempts pairs from clash checks. Unlike in a `Touches`, an object with no shapes stands for nothing here.
    pub fn exclude(&mut self, pairs: impl IntoIterator<Item = [ObjectId; 2]>) {
        let checked = self.geoms.iter().filter(|geom| geom.role.is_checked()).filter_map(|geom| geom.object);
        let shaped: BTreeSet<_> = checked.chain(self.collisions.iter().map(|own| own.object)).collect();
        for [one, other] in pairs.into_iter().filter(|pair| pair.iter().all(|id| shaped.contains(id))) {
            self.objects[one].touches.push(other);
        }
    }

    /// A directory of the names added so far.
    pub fn directory(&self) -> Directory {
        Directory::new(&self.objects, &self.joints, self.dofs.iter().map(|dof| dof.name.as_str()))
    }
}

/// Refuses a model that has more of something than the limit, blaming `location`.
pub fn check_count(limit: Limit, count: f64, location: &Location) -> Checked<()> {
    if limit.is_passed_by(count) { Err(location.error(format!("this takes the model past {limit}"))) } else { Ok(()) }
}
