//! Sorts loops into systems that share no free joint, so that each is solved alone.

use super::system::{Goal, System};
use crate::diagnostic::{Checked, count};
use crate::expression::Affine;
use crate::limits::COUPLED_LOOPS;
use crate::model::{DofId, Model, PerDof};
use crate::union_find::UnionFind;

/// Returns the systems, and the couplings that no free joint leads.
pub fn group(model: &Model, included_only: bool) -> Checked<(Vec<System>, Vec<usize>)> {
    let loops: Vec<_> = (0..model.loops.len()).filter(|&index| !included_only || model.loops[index].included).collect();
    let couplings = (0..model.couplings.len()).filter(|&index| !included_only || model.couplings[index].included);
    if loops.is_empty() {
        return Ok((Vec::new(), couplings.collect()));
    }
    // Degrees of freedom come first among the sets' members, and then loops.
    let dofs = model.dofs.len();
    let mut sets = UnionFind::new(dofs + model.loops.len());
    let mut is_solved = PerDof::from(vec![false; dofs]);
    let mut free = Vec::new();
    for &index in &loops {
        for &(id, _) in &model.loops[index].free {
            free.extend((!std::mem::replace(&mut is_solved[id], true)).then_some(id));
            sets.join(id.index(), dofs + index);
        }
    }
    // An affine follower of a driver moves in a straight line too, so a system takes it for a driver.
    let mut is_nonlinear = PerDof::from(vec![false; dofs]);
    // Each system works out the other couplings that lead it, so a chain of affine ones is collapsed into one.
    let mut collapsed: PerDof<Option<Affine<DofId>>> = vec![None; dofs].into();
    let (mut open_couplings, mut led) = (Vec::new(), Vec::new());
    for index in couplings {
        let (coupling, follower) = (&model.couplings[index], model.couplings[index].follower);
        for leader in coupling.leaders() {
            if is_solved[leader] {
                is_solved[follower] = true;
                sets.join(leader.index(), follower.index());
            }
        }
        let line = coupling.affine();
        is_nonlinear[follower] = line.is_none_or(|line| is_nonlinear[line.variable]);
        if is_nonlinear[follower] && !is_solved[follower] {
            collapsed[follower] = line.map(|line| collapsed[line.variable].map_or(line, |inner| line.after(inner)));
        }
        if is_solved[follower] { led.push(follower) } else { open_couplings.push(index) }
    }
    for &index in &loops {
        let passed = model.dofs_between(&model.loops[index].ends);
        passed.filter(|&id| is_solved[id]).for_each(|id| sets.join(id.index(), dofs + index));
    }

    let mut goals: Vec<Goal> = Vec::new();
    let mut goal_of = foldhash::HashMap::default();
    for &index in &loops {
        let goal = *goal_of.entry(sets.find(dofs + index)).or_insert(goals.len());
        goals.resize_with(goals.len().max(goal + 1), Goal::default);
        goals[goal].loops.push(index);
    }
    free.iter().for_each(|&id| goals[goal_of[&sets.find(id.index())]].free.push(id));
    led.into_iter().for_each(|id| goals[goal_of[&sets.find(id.index())]].led.push(id));
    if let Some(goal) = goals.iter().find(|goal| goal.free.len().max(goal.loops.len()) > COUPLED_LOOPS.most) {
        let sizes = format!("{} with {}", count(goal.loops.len(), "loop"), count(goal.free.len(), "free joint"));
        let message = format!("{sizes} depend on one another here, past {COUPLED_LOOPS}");
        return Err(model.loops[goal.loops[0]].location.error(message));
    }
    let coupling_of = |id: DofId| {
        let index = model.dofs[id].coupling.filter(|&index| !included_only || model.couplings[index].included)?;
        let formula = || collapsed[id].map_or_else(|| model.couplings[index].formula.clone(), Into::into);
        (is_solved[id] || is_nonlinear[id]).then(|| (index, formula()))
    };
    Ok((goals.into_iter().map(|goal| System::new(model, goal, coupling_of)).collect(), open_couplings))
}
