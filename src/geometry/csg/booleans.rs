//! Unions and differences, whose work is counted before it is done, since two meshes may cross as often as the product
//! of their sizes.

use super::CutFault;
use super::prepare::{Grown, side_by_side};
use super::surface::triangles;
use crate::geometry::{Bounds, Point};
use manifold_rust::{manifold::Manifold, types::OpType};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// The work for two triangles that are near each other, and for two that may cross, where handling one takes 1.
const NEAR: f64 = 1.0 / 16.0;
const CROSSING: f64 = 2.0;

/// Each operation fails if it would take the work past the most.
pub struct Booleans {
    pub work: f64,
    most: f64,
    epsilon: f64,
}

impl Booleans {
    pub fn new(most: f64, epsilon: f64) -> Self {
        Self { work: 0.0, most, epsilon }
    }

    /// Solids that lie apart are put side by side, and the sets that this gives are joined in pairs.
    pub fn union(&mut self, solids: &[Grown]) -> Result<Manifold, CutFault> {
        let mut sets: Vec<Vec<&Grown>> = Vec::new();
        for solid in solids {
            match sets.iter_mut().find(|set| !set.iter().rev().any(|other| solid.bounds.meets(&other.bounds))) {
                Some(set) => set.push(solid),
                None => sets.push(vec![solid]),
            }
        }
        let level = sets.iter().map(|set| side_by_side(set, self.epsilon));
        let mut level: Vec<_> = level.collect::<Option<_>>().ok_or(CutFault::NotClosed)?;
        while level.len() > 1 {
            let (pairs, odd) = level.as_chunks();
            let joined = pairs.iter().map(|[one, other]| self.apply(one, other, OpType::Add));
            level = joined.chain(odd.iter().cloned().map(Ok)).collect::<Result<_, _>>()?;
        }
        Ok(level.pop().unwrap_or_else(Manifold::empty))
    }

    pub fn apply(&mut self, one: &Manifold, other: &Manifold, operation: OpType) -> Result<Manifold, CutFault> {
        self.spend((one.num_tri() + other.num_tri()) as f64)?;
        let [small, large] = if one.num_tri() < other.num_tri() { [one, other] } else { [other, one] };
        let entry = |corners| GeomWithData::new(Rectangle::from_aabb(envelope(corners)), corners);
        let tree = RTree::bulk_load(triangles(small).map(entry).collect());
        for own in triangles(large) {
            let may_cross = |near: &[Point; 3]| straddles(&own, near) && straddles(near, &own);
            let near = tree.locate_in_envelope_intersecting(envelope(own));
            self.spend(near.map(|near| if may_cross(&near.data) { CROSSING } else { NEAR }).sum())?;
        }
        Ok(one.boolean(other, operation))
    }

    fn spend(&mut self, work: f64) -> Result<(), CutFault> {
        self.work += work;
        if self.work <= self.most { Ok(()) } else { Err(CutFault::TooMuchWork) }
    }
}

fn envelope(corners: [Point; 3]) -> AABB<[f64; 3]> {
    let Bounds { low, high } = Bounds::of(corners);
    AABB::from_corners(low.into(), high.into())
}

/// Whether a triangle has corners on both sides of another's plane.
fn straddles(corners: &[Point; 3], [a, b, c]: &[Point; 3]) -> bool {
    let normal = (b - a).cross(&(c - a));
    let heights = corners.map(|corner| normal.dot(&(corner - a)));
    heights.iter().any(|&height| height > 0.0) && heights.iter().any(|&height| height < 0.0)
}
