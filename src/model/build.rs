//! The one checked constructor.

use super::{Draft, Drive, Model, ObjectId, Range, Tree, check_object_count, check_triangle_count};
use crate::diagnostic::{Checked, Diagnostic, Place, Report, list, significant};
use crate::expression::Straight;
use foldhash::HashMap;

/// Past this, squares of coordinates overflow the `f32` that pixels are worked out in.
const FARTHEST: f64 = 1e15;

impl Draft {
    /// Checks every rule that holds for all formats. `file` is blamed for faults of the model as a whole.
    pub fn build(mut self, file: &Place, report: &mut Report) -> Option<Model> {
        let errors = report.error_count();
        report.take(check_object_count(self.objects.len(), file))?;
        report.take(check_triangle_count(self.triangle_count() as f64, file))?;
        let tree = report.take(Tree::new(&self.objects));
        self.check_names(report);
        self.order_links(report);
        let drives = self.drives(report);
        let ranges = self.ranges(report);
        let mut link_of = vec![None; self.objects.len()];
        self.links.iter().enumerate().for_each(|(index, link)| link_of[link.follower] = Some(index));
        let (directory, set_by) = (Default::default(), vec![Default::default(); self.motions.len()]);
        let mut model = Model {
            draft: self,
            tree: tree?,
            drives,
            ranges,
            size: 1.0,
            link_of,
            directory,
            own_poses: Default::default(),
            set_by,
        };
        for id in 0..model.objects.len() {
            report.take(model.check_start_and_speed(id));
        }
        model.check_poses(report);
        let rest = model.tree.frames(&model.objects, &vec![0.0; model.objects.len()]);
        let bounds = model.bounds(&rest);
        let corners = [bounds.low.coords, bounds.high.coords].into_iter().filter(|_| !bounds.is_empty());
        if !rest.iter().map(|frame| frame.translation.vector).chain(corners).all(|at| at.norm() <= FARTHEST) {
            report.add(file.error("the model reaches farther from the origin than the limit of 1e15"));
        }
        model.size = bounds.size();
        (report.error_count() == errors).then_some(model)
    }

    fn check_names(&self, report: &mut Report) {
        let (mut objects, mut joints) = (HashMap::default(), HashMap::default());
        for object in &self.objects {
            let twice = |kind: &str, name: &str, first: &Place| {
                object.place.error(format!("there are two {kind} named `{name}`")).also(first, "the other is here")
            };
            if let Some(first) = objects.insert(&object.name, &object.place) {
                report.add(twice("objects", &object.name, first));
            } else if let Some(first) =
                object.joint.moves().then(|| joints.insert(&object.joint.name, &object.place)).flatten()
            {
                report.add(twice("joints", &object.joint.name, first));
            }
        }
    }

    fn drives(&self, report: &mut Report) -> Vec<Drive> {
        let mut drives: Vec<_> =
            self.objects.iter().map(|object| if object.joint.moves() { Drive::Direct } else { Drive::Fixed }).collect();
        for (index, closed) in self.loops.iter().enumerate().rev() {
            closed
                .free
                .iter()
                .filter(|(id, _)| self.joint(*id).moves())
                .for_each(|(id, _)| drives[*id] = Drive::Loop(index));
        }
        for (index, link) in self.links.iter().enumerate() {
            let ring = link.ring_line().filter(|line| drives[line.variable] == Drive::Direct);
            drives[link.follower] = ring.map_or(Drive::Link(index), Drive::Ring);
        }
        for (id, place) in self.loops.iter().flat_map(|closed| &closed.free) {
            match drives[*id] {
                Drive::Loop(_) => {}
                Drive::Fixed => report.add(self.fixed_joint(*id).at(place)),
                _ => {
                    let message = format!("`{}` follows a link, so it cannot be `Free`", self.joint(*id).name);
                    report.add(place.error(message).hint("free the joint that it follows"));
                }
            }
        }
        drives
    }

    /// A follower at its limit stops its leader.
    fn ranges(&self, report: &mut Report) -> Vec<Range> {
        let mut ranges: Vec<_> = self.objects.iter().map(|object| object.joint.limits).collect();
        for link in self.links.iter().rev() {
            let Some(line) = link.formula.straight().filter(|line| line.scale != 0.0) else { continue };
            let (own, allowed) = (ranges[line.variable], ranges[link.follower].map(|value| line.solve(value)));
            let low = own.low.max(allowed.low);
            let both = Range { low, high: own.high.min(allowed.high).max(low) };
            if low.is_finite() && !(own.holds(low) && allowed.holds(low)) {
                let (follower, leader) = (&self.joint(link.follower).name, &self.joint(line.variable).name);
                report.add(
                    link.place
                        .error(format!("no value of `{leader}` keeps both it and `{follower}` within their limits")),
                );
            } else {
                ranges[line.variable] = both;
            }
        }
        ranges
    }
}

impl Model {
    /// A drivable joint as a function of the joint that really holds its value, or why it cannot be driven.
    pub fn driver(&self, id: ObjectId) -> Checked<Straight> {
        let name = &self.joint(id).name;
        match self.drives[id] {
            Drive::Direct => Ok(Straight::identity(id)),
            Drive::Ring(line) => Ok(line),
            Drive::Fixed => Err(self.fixed_joint(id)),
            Drive::Link(link) => {
                let leaders = list(self.links[link].formula.variables().into_iter().map(|id| &*self.joint(id).name));
                Err(Diagnostic::error(format!("`{name}` follows {leaders}, so it cannot be driven")))
            }
            Drive::Loop(index) => {
                let closed = &self.loops[index].name;
                Err(Diagnostic::error(format!("`{name}` follows from the loop `{closed}`, so it cannot be driven")))
            }
        }
    }

    /// The directly driven joint, and its value, that put a joint at `value`.
    pub fn setting(&self, id: ObjectId, value: f64) -> Checked<(ObjectId, f64)> {
        self.within_limits(id, self.driver(id)?, value)
    }

    fn within_limits(&self, id: ObjectId, line: Straight, value: f64) -> Checked<(ObjectId, f64)> {
        let (joint, leader, wanted) = (self.joint(id), line.variable, line.solve(value));
        let refuse = |why: String| {
            // Six digits could make it look like the limit that it is just past.
            Err(Diagnostic::error(format!("`{}` cannot be {}: {why}", joint.name, significant(value, 12, 1e-6))))
        };
        if !joint.limits.holds(value) {
            return refuse(format!("its limits are {}", joint.limits));
        }
        if self.ranges[leader].holds(wanted) {
            return Ok((leader, self.ranges[leader].clamp(wanted)));
        }
        let mut values = vec![None; self.objects.len()];
        values[leader] = Some(wanted);
        for link in &self.links {
            values[link.follower] = link.formula.straight().and_then(|line| Some(line.apply(values[line.variable]?)));
        }
        let stopped = self
            .objects
            .iter()
            .zip(values)
            .find(|(object, value)| value.is_some_and(|value| !object.joint.limits.holds(value)));
        let stopped = stopped.map_or(joint, |(object, _)| &object.joint);
        let allowed = self.ranges[leader].map(|value| line.apply(value));
        refuse(format!("the limits of `{}`, {}, hold it to {allowed}", stopped.name, stopped.limits))
    }

    /// Also hands the `Start` and `Speed` of a ring's member to the ring's leader.
    fn check_start_and_speed(&mut self, id: ObjectId) -> Checked<()> {
        let joint = &mut self.draft.objects[id].joint;
        let (start, speed, is_included) = (joint.start.take(), joint.speed.take(), joint.assembled.is_some());
        if is_included && self.drives[id] != Drive::Direct {
            return Ok(());
        }
        let agree = |held: &mut Option<(f64, Place)>, value: f64, place: Place, key: &str| match held {
            Some((other, first)) if (*other - value).abs() > 1e-9 * value.abs().max(1.0) => Err(place
                .error(format!("this `{key}` disagrees with that of a joint linked to it"))
                .also(first, "the other is here")),
            _ => {
                *held = Some((value, place));
                Ok(())
            }
        };
        if let Some((value, place)) = start {
            let line = if let Drive::Loop(_) = self.drives[id] { Ok(Straight::identity(id)) } else { self.driver(id) };
            let line = line.map_err(|fault| fault.at(&place).hint("take its `Start` out"))?;
            let (leader, value) = self.within_limits(id, line, value).map_err(|fault| fault.at(&place))?;
            agree(&mut self.draft.objects[leader].joint.start, value, place, "Start")?;
        }
        if let Some((speed, place)) = speed {
            let line = self.driver(id).map_err(|fault| fault.at(&place).hint("take its `Speed` out"))?;
            agree(&mut self.draft.objects[line.variable].joint.speed, speed / line.scale, place, "Speed")?;
        }
        Ok(())
    }

    fn check_poses(&mut self, report: &mut Report) {
        let mut poses = std::mem::take(&mut self.draft.poses);
        for pose in &mut poses {
            if report.is_full() {
                break;
            }
            if pose.included {
                self.adopt(pose);
                continue;
            }
            let mut given: HashMap<ObjectId, (f64, Place)> = HashMap::default();
            for (id, value, place) in &mut pose.values {
                if let Some(setting) = report.take(self.setting(*id, *value).map_err(|fault| fault.at(place))) {
                    (*id, *value) = setting;
                }
                if let Some((other, first)) = given.insert(*id, (*value, place.clone()))
                    && (other - *value).abs() > 1e-9 * other.abs().max(1.0)
                {
                    let message = format!("this pose gives `{}` two values", self.joint(*id).name);
                    report.add(place.error(message).also(&first, "the other comes from here"));
                }
            }
        }
        self.draft.poses = poses;
    }
}
