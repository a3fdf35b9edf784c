//! Links set followers from leaders. A ring of them that agrees is rewritten as a star about one leader.

use super::{Draft, JointKind, ObjectId, dependency_order};
use crate::diagnostic::{Checked, Diagnostic, Place, Report, list, number};
use crate::expression::{Formula, Straight};

#[derive(Clone)]
pub struct Link {
    pub follower: ObjectId,
    /// Its variables are joints.
    pub formula: Formula,
    /// Whether the follower can be driven too, because the two were written in a ring.
    pub reversible: bool,
    /// Whether it came with an included model.
    pub included: bool,
    pub place: Place,
}

impl Link {
    pub fn new(follower: ObjectId, formula: Formula, place: Place) -> Self {
        Self { follower, formula, reversible: false, included: false, place }
    }

    /// The follower as a function of its ring's leader.
    pub(super) fn ring_line(&self) -> Option<Straight> {
        self.reversible.then(|| self.formula.straight()).flatten()
    }
}

impl Draft {
    /// Leaves the links with leaders first and no rings, dropping and reporting those that are wrong.
    pub(super) fn order_links(&mut self, report: &mut Report) {
        let mut by_follower: Vec<Option<Link>> = vec![None; self.objects.len()];
        let mut written = std::mem::take(&mut self.links);
        written.sort_by_key(|link| !link.included);
        for link in written {
            report.take(self.file_link(link, &mut by_follower));
        }
        let order = |links: &[Option<Link>]| {
            dependency_order(links.len(), |id| {
                links[id].as_ref().map(|link| link.formula.variables()).unwrap_or_default()
            })
        };
        let (mut leaders_first, rings) = order(&by_follower);
        if !rings.is_empty() {
            let mut is_free = vec![false; self.objects.len()];
            self.loops.iter().flat_map(|closed| &closed.free).for_each(|(id, _)| is_free[*id] = true);
            for ring in rings {
                let links: Vec<_> = ring.iter().filter_map(|&id| by_follower[id].take()).collect();
                for link in report.take(self.open_ring(links, &is_free)).unwrap_or_default() {
                    let follower = link.follower;
                    by_follower[follower] = Some(link);
                }
            }
            leaders_first = order(&by_follower).0;
        }
        self.links = leaders_first.into_iter().filter_map(|id| by_follower[id].take()).collect();
    }

    fn file_link(&self, mut link: Link, by_follower: &mut [Option<Link>]) -> Checked<()> {
        let leaders = link.formula.variables();
        if leaders.is_empty() {
            return Err(link
                .place
                .error("a link must name at least one joint to follow")
                .hint("to set a value, use `Start`"));
        }
        if let Some(&id) = leaders.iter().chain([&link.follower]).find(|&&id| self.joint(id).kind == JointKind::Fixed) {
            return Err(self.fixed_joint(id).at(&link.place));
        }
        // An included ring can be driven at any member.
        if let Some(line) = by_follower[link.follower].as_ref().and_then(Link::ring_line) {
            link.formula = link.formula.scaled(1.0 / line.scale, line.solve(0.0));
            link.follower = line.variable;
        }
        let slot = &mut by_follower[link.follower];
        if let Some(first) = slot {
            let message = format!("`{}` follows two links", self.joint(link.follower).name);
            return Err(link.place.error(message).also(&first.place, "the other is here"));
        }
        *slot = Some(link);
        Ok(())
    }

    pub(super) fn fixed_joint(&self, id: ObjectId) -> Diagnostic {
        Diagnostic::error(format!("`{}` is fixed, so it has no value", self.objects[id].name))
            .once()
            .hint("give it an `Axis`")
    }

    /// Each link of `ring` follows the next. Returns links from one of them to all the others.
    fn open_ring(&self, mut ring: Vec<Link>, is_free: &[bool]) -> Checked<Vec<Link>> {
        let names = list(ring.iter().map(|link| self.joint(link.follower).name.as_str()));
        if let Some(bent) = ring.iter().find(|link| link.formula.straight().is_none()) {
            let fault = bent.place.error(format!("the links of {names} form a ring"));
            return Err(fault.hint("a ring is allowed only among straight-line formulas of one leader each"));
        }
        let leader = (0..ring.len()).min_by_key(|&at| (!is_free[ring[at].follower], ring[at].follower)).unwrap_or(0);
        ring.rotate_left(leader);
        let mut line = Straight::identity(ring[0].follower);
        let mut largest_offset = 1.0_f64;
        for link in ring.iter_mut().rev() {
            line = link.formula.straight().map_or(line, |own| own.after(line));
            largest_offset = largest_offset.max(line.offset.abs());
            (link.formula, link.reversible) = (line.into(), true);
        }
        // Loose enough for a ratio and its inverse typed to six places.
        if !((line.scale - 1.0).abs() <= 1e-5 && line.offset.abs() <= 1e-5 * largest_offset) {
            let name = &self.joint(line.variable).name;
            let hint =
                format!("going round gives `{name}` × {} + {}, not `{name}`", number(line.scale), number(line.offset));
            let fault =
                ring[ring.len() - 1].place.error(format!("the links of {names} form a ring that disagrees")).hint(hint);
            return Err(if ring.len() > 1 { fault.also(&ring[0].place, "the ring closes here") } else { fault });
        }
        Ok(ring.split_off(1))
    }
}
