//! Which degrees of freedom a user may set, to what, and what to call them.

use super::Model;
use super::dof::Drive;
use super::ids::{DofId, PerDof};
use super::range::Range;
use crate::diagnostic::{Checked, Diagnostic, list, significant};
use crate::expression::Affine;

impl Model {
    /// The degree of freedom that a user means to drive.
    pub fn find_dof(&self, name: &str) -> Checked<DofId> {
        self.directory().dof(name).map_err(|fault| {
            match self.param_names.iter().find(|param| param.eq_ignore_ascii_case(name)) {
                Some(param) => Diagnostic::error(format!("`{param}` is a param, not a joint"))
                    .hint(format!("give it with `--param {param}=VALUE`")),
                None => fault,
            }
        })
    }

    /// A drivable degree of freedom as a function of the one that holds its value, or why it cannot be driven.
    pub fn driver(&self, id: DofId) -> Checked<Affine<DofId>> {
        let follows = |what: String| {
            Err(Diagnostic::error(format!("`{}` follows {what}, so it cannot be driven", self.dofs[id].name)))
        };
        match self.dofs[id].drive {
            Drive::Direct => Ok(Affine::identity(id)),
            Drive::Ring(line) => Ok(line),
            Drive::Coupling(index) => follows(self.list(self.couplings[index].leaders())),
            Drive::Loop(index) => follows(format!("from the loop `{}`", self.loops[index].name)),
        }
    }

    /// The directly driven degree of freedom to set, and its value, so that `id` takes `value`.
    pub fn setting(&self, id: DofId, value: f64) -> Checked<(DofId, f64)> {
        self.within_limits(id, self.driver(id)?, value)
    }

    pub(super) fn within_limits(&self, id: DofId, line: Affine<DofId>, value: f64) -> Checked<(DofId, f64)> {
        let (dof, leader, wanted) = (&self.dofs[id], line.variable, line.solve(value));
        let refuse = |why: String| {
            // Six digits could make it look like the limit that it is just past.
            Err(Diagnostic::error(format!("`{}` cannot be {}: {why}", dof.name, significant(value, 12, 1e-6))))
        };
        if !dof.limits.holds(value) {
            return refuse(format!("its limits are {}", dof.limits));
        }
        let range = self.dofs[leader].range;
        if range.holds(wanted) {
            return Ok((leader, range.clamp(wanted)));
        }
        let mut values = PerDof::from(vec![None; self.dofs.len()]);
        values[leader] = Some(wanted);
        for coupling in &self.couplings {
            values[coupling.follower] = coupling.affine().and_then(|line| Some(line.apply(values[line.variable]?)));
        }
        let stopped = self.dofs.iter().zip(values).find(|(dof, value)| value.is_some_and(|at| !dof.limits.holds(at)));
        let (stopped, allowed) = (stopped.map_or(dof, |(dof, _)| dof), range.map(|value| line.apply(value)));
        refuse(format!("the limits of `{}`, {}, hold it to {allowed}", stopped.name, stopped.limits))
    }

    /// The values that a degree of freedom can take, given the limits of its ring too.
    pub fn allowed_range(&self, id: DofId) -> Range {
        match self.dofs[id].drive {
            Drive::Ring(line) => self.dofs[line.variable].range.map(|value| line.apply(value)),
            Drive::Direct | Drive::Coupling(_) | Drive::Loop(_) => self.dofs[id].range,
        }
    }

    /// What to call a degree of freedom on screen.
    pub fn label(&self, id: DofId) -> &str {
        let (name, object) = (&self.dofs[id].name, &self.objects[self.dofs[id].object]);
        if *name == object.name { object.label() } else { name }
    }

    /// Their names, for a message.
    pub fn list(&self, ids: impl IntoIterator<Item = DofId>) -> String {
        list(ids.into_iter().map(|id| self.dofs[id].name.as_str()))
    }

    /// What moves a degree of freedom, other than the user: its leaders, or its loop.
    pub fn moved_by(&self, id: DofId) -> String {
        let leaders: Vec<_> = match self.dofs[id].drive {
            Drive::Direct => Vec::new(),
            Drive::Ring(line) => vec![line.variable],
            Drive::Coupling(index) => self.couplings[index].leaders().collect(),
            Drive::Loop(index) => return format!("loop {}", self.loops[index].name),
        };
        leaders.into_iter().take(8).map(|id| self.label(id)).collect::<Vec<_>>().join(", ")
    }

    /// The unit of its value, as it is written after a number.
    pub fn unit_of(&self, id: DofId) -> &'static str {
        self.dofs[id].quantity.choose("°", self.unit.suffix())
    }
}
