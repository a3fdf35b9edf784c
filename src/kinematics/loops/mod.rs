//! The solver core. Loops are constraints beside the tree: `system` measures their gaps, `descend` closes gaps from
//! afar, and `track` keeps them closed along a move.

mod arclength;
mod branch;
mod descend;
mod newton;
mod path;
mod system;
mod track;

pub use descend::{Slope, close, close_with, descend, nudge};
pub use system::{Goal, System};
pub use track::{Track, track};

use crate::diagnostic::{Checked, count};
use crate::expression::Straight;
use crate::model::{Model, ObjectId};

/// Coupled joints are solved with dense matrices, whose cost grows as the cube of their number.
const MAX_COUPLED: usize = 400;

/// Sorts loops into systems that share no free joint. Also returns the links that belong to none of them.
pub fn group(model: &Model, included_only: bool) -> Checked<(Vec<System>, Vec<usize>)> {
    let loops: Vec<_> = (0..model.loops.len()).filter(|&index| !included_only || model.loops[index].included).collect();
    let links = (0..model.links.len()).filter(|&index| !included_only || model.links[index].included);
    if loops.is_empty() {
        return Ok((Vec::new(), links.collect()));
    }
    // Objects come first among the sets, and then loops.
    let objects = model.objects.len();
    let mut sets = Sets((0..objects + model.loops.len()).collect());
    let mut is_solved = vec![false; objects];
    let mut free = Vec::new();
    for &index in &loops {
        for &(id, _) in &model.loops[index].free {
            free.extend((!std::mem::replace(&mut is_solved[id], true)).then_some(id));
            sets.join(id, objects + index);
        }
    }
    let mut link_of = vec![None; objects];
    // A follower that moves in a straight line, as driven joints do, is as good as one.
    let mut is_bent = vec![false; objects];
    // Each system works out the links that lead it, so a chain of affine ones is collapsed into one.
    let mut collapsed: Vec<Option<Straight>> = vec![None; objects];
    let (mut open_links, mut led) = (Vec::new(), Vec::new());
    for index in links {
        let link = &model.links[index];
        for leader in link.formula.variables() {
            if is_solved[leader] {
                is_solved[link.follower] = true;
                sets.join(leader, link.follower);
            }
        }
        let line = link.formula.straight();
        is_bent[link.follower] = line.is_none_or(|line| is_bent[line.variable]);
        if is_bent[link.follower] && !is_solved[link.follower] {
            collapsed[link.follower] =
                line.map(|line| collapsed[line.variable].map_or(line, |inner| line.after(inner)));
        }
        link_of[link.follower] = Some(index).filter(|_| is_solved[link.follower] || is_bent[link.follower]);
        if is_solved[link.follower] { led.push(link.follower) } else { open_links.push(index) }
    }
    for &index in &loops {
        let passed = model.chains(&model.loops[index].ends).concat();
        passed.into_iter().filter(|&id| is_solved[id]).for_each(|id| sets.join(id, objects + index));
    }

    let mut goals: Vec<Goal> = Vec::new();
    let mut goal_of = foldhash::HashMap::default();
    for &index in &loops {
        let goal = *goal_of.entry(sets.find(objects + index)).or_insert(goals.len());
        goals.resize_with(goals.len().max(goal + 1), Goal::default);
        goals[goal].loops.push(index);
    }
    free.into_iter().for_each(|id| goals[goal_of[&sets.find(id)]].free.push(id));
    led.into_iter().for_each(|id| goals[goal_of[&sets.find(id)]].led.push(id));
    if let Some(goal) = goals.iter().find(|goal| goal.free.len().max(goal.loops.len()) > MAX_COUPLED) {
        let sizes = format!("{} with {}", count(goal.loops.len(), "loop"), count(goal.free.len(), "free joint"));
        let message = format!("{sizes} depend on one another here, past the limit of {MAX_COUPLED} of either");
        return Err(model.loops[goal.loops[0]].place.error(message));
    }
    let link_of = |id: ObjectId| {
        link_of[id].map(|link| (link, collapsed[id].map_or_else(|| model.links[link].formula.clone(), Into::into)))
    };
    Ok((goals.into_iter().map(|goal| System::new(model, goal, link_of)).collect(), open_links))
}

/// Disjoint sets: each entry points toward its set's representative.
struct Sets(Vec<usize>);

impl Sets {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}
