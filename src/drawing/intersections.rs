//! The lines along which one item passes into another, as a rod does into a wall. No mesh has an edge there.

use super::interval::ends_of;
use super::projected::ProjectedItem;
use super::screen_triangle::ScreenTriangle;
use crate::geometry::{Bounds, Point};

/// In pixels: a corner that is no higher than this above a face only touches it.
const TOUCHING: f64 = 2e-3;
/// The cosine of 8°. Faces that cross at less are flush, or are the facets of one round surface.
const GRAZING: f64 = 0.99;

/// Any that is not `within` a box may be left out.
pub fn intersections(one: &ProjectedItem, other: &ProjectedItem, within: &Bounds) -> Vec<[Point; 2]> {
    let (mut found, Bounds { low, high }) = (Vec::new(), other.tree.bounds());
    let reach = Bounds { low: low.sup(&within.low), high: high.inf(&within.high) };
    for facets in one.tree.meeting(reach).map(|leaf| one.leaf(leaf)) {
        let around = facets.iter().fold(Bounds::EMPTY, |all, facet| all.union(facet.1));
        let near = other.tree.meeting(around).flat_map(|leaf| other.leaf(leaf)).filter(|facet| facet.1.meets(&around));
        for (corners, bounds) in near {
            let triangle = other.triangle(*corners);
            let met = facets.iter().filter(|facet| facet.1.meets(bounds));
            found.extend(met.filter_map(|facet| intersection(&one.triangle(facet.0), &triangle)));
        }
    }
    found
}

fn intersection(one: &ScreenTriangle, other: &ScreenTriangle) -> Option<[Point; 2]> {
    // Each must rise above the other, or it is buried up to its edge, which then needs no second line.
    let rises = other.corners.iter().any(|corner| one.height(corner) > TOUCHING);
    if !rises || one.normal.dot(&other.normal) > GRAZING {
        return None;
    }
    let heights = one.corners.map(|corner| other.height(&corner));
    let mut crossings = (0..3).filter_map(|from| {
        let to = (from + 1) % 3;
        let (above, below) = if heights[from] > heights[to] { (from, to) } else { (to, from) };
        let fraction = (heights[below] / (heights[below] - heights[above])).max(0.0);
        let crosses = heights[above] > TOUCHING && heights[below] <= TOUCHING;
        crosses.then(|| one.corners[below].lerp(&one.corners[above], fraction))
    });
    let ends = [crossings.next()?, crossings.next()?];
    Some(ends_of(ends, other.overlap(ends, 1e-6)?))
}
