//! The one checked constructor.

use super::coupling::Coupling;
use super::dof::{Dof, Drive};
use super::draft::{Draft, DraftDof, check_count};
use super::ids::{DofId, PerDof};
use super::mass::{EARTH_GRAVITY, Mass};
use super::poses::{DraftPose, Pose, Setting};
use super::range::Range;
use super::tree::Tree;
use super::{Lookups, Model, geom, holders, measure, rings};
use crate::diagnostic::{Checked, Location, Report};
use crate::expression::Affine;
use crate::limits;
use foldhash::HashMap;

/// Past this, squared coordinates overflow the renderer's `f32`.
const FARTHEST: f64 = 1e15;

/// Checks every rule that holds for all formats. `file` is blamed for faults of the model as a whole.
pub fn build(mut draft: Draft, file: &Location, report: &mut Report) -> Option<Model> {
    let errors = report.error_count();
    report.take(check_count(limits::OBJECTS, draft.objects.len() as f64, file))?;
    report.take(check_count(limits::TRIANGLES, geom::triangle_count(&draft.geoms) as f64, file))?;
    let tree = report.take(Tree::new(&draft.objects));
    check_names(&draft, report);
    let couplings = rings::order(std::mem::take(&mut draft.couplings), &draft.dofs, &draft.loops, report);
    let mut dofs = dofs(&draft, &couplings, report);
    narrow_ranges(&mut dofs, &couplings, report);
    draft.geoms.sort_by_cached_key(|geom| geom.shape.rank());
    for object in draft.objects.iter_mut().filter(|object| object.mass == Mass::Unstated) {
        object.mass = draft.density.map_or(Mass::Unstated, Mass::Density);
    }
    let mut model = Model {
        name: draft.name,
        up: draft.up,
        unit: draft.unit,
        view: draft.view,
        gravity: draft.gravity.unwrap_or(EARTH_GRAVITY),
        params: draft.params,
        param_names: draft.param_names,
        objects: draft.objects,
        joints: draft.joints,
        dofs,
        tree: tree?,
        geoms: draft.geoms,
        collisions: draft.collisions,
        traces: draft.traces,
        point_tables: draft.point_tables,
        couplings,
        loops: draft.loops,
        open_loops: Vec::new(),
        poses: Vec::new(),
        includes: draft.includes,
        lookups: Lookups { set_by: vec![Default::default(); draft.motions.len()], ..Lookups::default() },
        motions: draft.motions,
        measures: draft.measures,
        not_carried: draft.not_carried,
        size: 1.0,
    };
    set_starts_and_speeds(&mut model, draft.dofs, report);
    model.poses = draft.poses.into_iter().map(|pose| check_pose(&model, pose, report)).collect();
    holders::check(&model, report);
    let rest = model.frames(|_| 0.0);
    let bounds = model.bounds(&rest);
    let corners = [bounds.low.coords, bounds.high.coords].into_iter().filter(|_| !bounds.is_empty());
    if !rest.iter().map(|frame| frame.translation.vector).chain(corners).all(|at| at.norm() <= FARTHEST) {
        report.add(file.error(format!("the model reaches farther from the origin than the limit of {FARTHEST:e}")));
    }
    model.size = bounds.size();
    measure::check(&model, report);
    (report.error_count() == errors).then_some(model)
}

fn check_names(draft: &Draft, report: &mut Report) {
    let (mut objects, mut dofs) = (HashMap::default(), HashMap::default());
    for object in &draft.objects {
        let twice = |kind: &str, name: &str, first: &Location| {
            object.location.error(format!("there are two {kind} named `{name}`")).also(first, "the other is here")
        };
        if let Some(first) = objects.insert(&object.name, &object.location) {
            report.add(twice("objects", &object.name, first));
            continue;
        }
        for name in object.joints().flat_map(|joint| draft.joints[joint].dofs()).map(|id| &draft.dofs[id].name) {
            dofs.insert(name, &object.location).into_iter().for_each(|first| report.add(twice("joints", name, first)));
        }
    }
}

/// The degrees of freedom and what drives each. `Start` and `Speed` are set later.
fn dofs(draft: &Draft, couplings: &[Coupling], report: &mut Report) -> PerDof<Dof> {
    let dof = |written: &DraftDof| Dof {
        name: written.name.clone(),
        joint: written.joint,
        object: draft.joints[written.joint].object,
        quantity: written.quantity,
        limits: written.limits,
        range: written.limits,
        drive: Drive::Direct,
        coupling: None,
        start: None,
        speed: None,
        assembled: written.assembled,
    };
    let mut dofs: PerDof<_> = draft.dofs.iter().map(dof).collect();
    for (index, closed) in draft.loops.iter().enumerate().rev() {
        closed.free.iter().for_each(|&(id, _)| dofs[id].drive = Drive::Loop(index));
    }
    for (index, coupling) in couplings.iter().enumerate() {
        let ring = coupling.ring_line().filter(|line| dofs[line.variable].drive == Drive::Direct);
        let follower = &mut dofs[coupling.follower];
        (follower.drive, follower.coupling) = (ring.map_or(Drive::Coupling(index), Drive::Ring), Some(index));
    }
    for (id, location) in draft.loops.iter().flat_map(|closed| &closed.free).filter(|(id, _)| !dofs[*id].is_free()) {
        let message = format!("`{}` follows a link, so it cannot be `Free`", dofs[*id].name);
        report.add(location.error(message).hint("free the joint that it follows"));
    }
    dofs
}

/// A follower at its limit stops its leader.
fn narrow_ranges(dofs: &mut PerDof<Dof>, couplings: &[Coupling], report: &mut Report) {
    for coupling in couplings.iter().rev() {
        let Some(line) = coupling.affine().filter(|line| line.scale != 0.0) else { continue };
        let (leader, follower) = (&dofs[line.variable], &dofs[coupling.follower]);
        let (own, allowed) = (leader.range, follower.range.map(|value| line.solve(value)));
        let low = own.low.max(allowed.low);
        if low.is_finite() && !(own.holds(low) && allowed.holds(low)) {
            let message =
                format!("no value of `{}` keeps both it and `{}` within their limits", leader.name, follower.name);
            report.add(coupling.location.error(message));
        } else {
            dofs[line.variable].range = Range { low, high: own.high.min(allowed.high).max(low) };
        }
    }
}

/// The first value that each degree of freedom is given, which any later one must agree with.
#[derive(Default)]
struct Given(HashMap<DofId, (f64, Location)>);

impl Given {
    /// Records a value. If an earlier one differs, returns that one's location.
    fn add(&mut self, id: DofId, value: f64, location: &Location) -> Option<Location> {
        match self.0.get(&id) {
            Some((other, first)) if (other - value).abs() > 1e-9 * value.abs().max(1.0) => Some(first.clone()),
            _ => self.0.insert(id, (value, location.clone())).and(None),
        }
    }
}

/// The `Start` and `Speed` of a ring's member go to the ring's leader.
fn set_starts_and_speeds(model: &mut Model, written: PerDof<DraftDof>, report: &mut Report) {
    let (mut starts, mut speeds) = (Given::default(), Given::default());
    let agree = |given: &mut Given, id, value, location: &Location, key: &str| {
        given.add(id, value, location).map_or(Ok(()), |first| {
            let message = format!("this `{key}` disagrees with that of a joint linked to it");
            Err(location.error(message).also(&first, "the other is here"))
        })
    };
    let mut check = |id: DofId, dof: DraftDof| -> Checked<()> {
        // A joint of several values lists them all, so a 0 stands in for one that follows a link.
        let is_filler = matches!(model.dofs[id].drive, Drive::Coupling(_)) && model.joints[dof.joint].dofs().len() > 1;
        if let Some((value, location)) = dof.start.filter(|(value, _)| !(is_filler && *value == 0.0)) {
            let line = if model.dofs[id].is_free() { Ok(Affine::identity(id)) } else { model.driver(id) };
            let line = line.map_err(|fault| fault.at(&location).hint("take its `Start` out"))?;
            let (leader, value) = model.within_limits(id, line, value).map_err(|fault| fault.at(&location))?;
            agree(&mut starts, leader, value, &location, "Start")?;
        }
        if let Some((speed, location)) = dof.speed {
            let line = model.driver(id).map_err(|fault| fault.at(&location).hint("take its `Speed` out"))?;
            agree(&mut speeds, line.variable, speed / line.scale, &location, "Speed")?;
        }
        Ok(())
    };
    // The including model may take over an included model's joints.
    let counts = |(id, dof): &(DofId, DraftDof)| dof.assembled.is_none() || model.dofs[*id].drive == Drive::Direct;
    written.into_iter_enumerated().filter(counts).for_each(|(id, dof)| _ = report.take(check(id, dof)));
    starts.0.into_iter().for_each(|(id, (value, _))| model.dofs[id].start = Some(value));
    speeds.0.into_iter().for_each(|(id, (value, _))| model.dofs[id].speed = Some(value));
}

/// Puts a pose's values on the directly driven degrees of freedom.
fn check_pose(model: &Model, pose: DraftPose, report: &mut Report) -> Pose {
    let (name, values, holds, shading) = match pose {
        DraftPose::Included(pose) => return model.adopt(pose),
        DraftPose::Written { name, values, holds, shading } => (name, values, holds, shading),
    };
    let (mut given, mut setting) = (Given::default(), Setting { holds, shading, ..Setting::default() });
    for (id, value, location) in values {
        if report.is_full() {
            break;
        }
        let (id, value) =
            report.take(model.setting(id, value).map_err(|fault| fault.at(&location))).unwrap_or((id, value));
        if let Some(first) = given.add(id, value, &location) {
            let message = format!("this pose gives `{}` two values", model.dofs[id].name);
            report.add(location.error(message).also(&first, "the other comes from here"));
        }
        setting.values.insert(id, value);
    }
    Pose { name, setting, included: false }
}
