//! Sorts couplings with leaders first. A consistent ring is rewritten so that all its members follow one leader.

use super::coupling::Coupling;
use super::draft::DraftDof;
use super::ids::PerDof;
use super::movement::Loop;
use super::tree::dependency_order;
use crate::diagnostic::{Checked, Report, list, number};
use crate::expression::Affine;

type ByFollower = PerDof<Option<Coupling>>;

/// Couplings that are wrong are reported and dropped.
pub fn order(
    mut written: Vec<Coupling>,
    dofs: &PerDof<DraftDof>,
    loops: &[Loop],
    report: &mut Report,
) -> Vec<Coupling> {
    let mut by_follower = ByFollower::from(vec![None; dofs.len()]);
    written.sort_by_key(|coupling| !coupling.included);
    for coupling in written {
        report.take(file(coupling, dofs, &mut by_follower));
    }
    let order = |couplings: &ByFollower| {
        dependency_order(couplings.len(), |id| {
            couplings.raw[id].as_ref().map(|own| own.formula.variables()).unwrap_or_default()
        })
    };
    let (mut leaders_first, rings) = order(&by_follower);
    if !rings.is_empty() {
        let mut is_free = PerDof::from(vec![false; dofs.len()]);
        loops.iter().flat_map(|closed| &closed.free).for_each(|(id, _)| is_free[*id] = true);
        for ring in rings {
            let couplings: Vec<_> = ring.iter().filter_map(|&id| by_follower.raw[id].take()).collect();
            for coupling in report.take(open_ring(couplings, dofs, &is_free)).unwrap_or_default() {
                let follower = coupling.follower;
                by_follower[follower] = Some(coupling);
            }
        }
        leaders_first = order(&by_follower).0;
    }
    leaders_first.into_iter().filter_map(|id| by_follower.raw[id].take()).collect()
}

fn file(mut coupling: Coupling, dofs: &PerDof<DraftDof>, by_follower: &mut ByFollower) -> Checked<()> {
    if coupling.leaders().next().is_none() {
        let fault = coupling.location.error("a link must name at least one joint to follow");
        return Err(fault.hint("to set a value, use `Start`"));
    }
    // An included ring can be driven at any member.
    if let Some(line) = by_follower[coupling.follower].as_ref().and_then(Coupling::ring_line) {
        coupling.formula = coupling.formula.scaled(1.0 / line.scale, line.solve(0.0));
        coupling.follower = line.variable;
    }
    let slot = &mut by_follower[coupling.follower];
    if let Some(first) = slot {
        let message = format!("`{}` follows two links", dofs[coupling.follower].name);
        return Err(coupling.location.error(message).also(&first.location, "the other is here"));
    }
    *slot = Some(coupling);
    Ok(())
}

/// Each coupling of `ring` follows the next. Returns couplings from one of them to all the others.
fn open_ring(mut ring: Vec<Coupling>, dofs: &PerDof<DraftDof>, is_free: &PerDof<bool>) -> Checked<Vec<Coupling>> {
    let names = list(ring.iter().map(|coupling| dofs[coupling.follower].name.as_str()));
    if let Some(nonlinear) = ring.iter().find(|coupling| coupling.affine().is_none()) {
        let fault = nonlinear.location.error(format!("the links of {names} form a ring"));
        return Err(fault.hint("a ring is allowed only among straight-line formulas of one leader each"));
    }
    let leader = (0..ring.len()).min_by_key(|&at| (!is_free[ring[at].follower], ring[at].follower)).unwrap_or(0);
    ring.rotate_left(leader);
    let mut line = Affine::identity(ring[0].follower);
    let mut largest_offset = 1.0_f64;
    for coupling in ring.iter_mut().rev() {
        line = coupling.affine().map_or(line, |own| own.after(line));
        largest_offset = largest_offset.max(line.offset.abs());
        (coupling.formula, coupling.reversible) = (line.into(), true);
    }
    // Loose enough for a ratio and its inverse typed to six places.
    if !((line.scale - 1.0).abs() <= 1e-5 && line.offset.abs() <= 1e-5 * largest_offset) {
        let name = &dofs[line.variable].name;
        let hint =
            format!("going round gives `{name}` × {} + {}, not `{name}`", number(line.scale), number(line.offset));
        let fault =
            ring[ring.len() - 1].location.error(format!("the links of {names} form a ring that disagrees")).hint(hint);
        return Err(if ring.len() > 1 { fault.also(&ring[0].location, "the ring closes here") } else { fault });
    }
    Ok(ring.split_off(1))
}
