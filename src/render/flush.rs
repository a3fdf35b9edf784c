//! Depth biases against z-fighting: where the faces of two items are flush, the later item shows.
//!
//! A step of bias is a little more than the error of vertex snapping. Only a few steps go unnoticed, so biases count
//! down through the list and wrap around. They are then adjusted wherever that would put an item in front of a later
//! one that it is flush with.

use super::{Item, PreparedMesh};
use crate::geometry::{Bounds, Point, Transform, Vector};
use foldhash::HashMap;
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use std::sync::Arc;

/// The number of steps before biases wrap around, and the most steps that a stack of flush faces can use.
const USUAL_STEPS: usize = 32;
const MOST_STEPS: usize = 128;
/// Only this many of a mesh's largest triangles are tested.
const TRIANGLES_TRIED: usize = 256;
/// Faces are flush to within this fraction of their items' size.
const TOLERANCE: f64 = 1e-5;
/// The limit on pairs of touching items to compare: a base, and an allowance for each item. In a heap of items, the
/// number of pairs is quadratic.
const MOST_PAIRS: [usize; 2] = [400_000, 32];

/// The [`Item::depth_bias`] for each item. This is too slow for every frame, so the caller caches it.
pub fn depth_biases(items: &[Item]) -> Vec<u8> {
    let count = items.len();
    let mut pairs = if count > USUAL_STEPS { flush_pairs(items) } else { Vec::new() };
    pairs.sort_unstable();
    // The height of the tallest stack of earlier items under each item. Its bias must leave steps for them.
    let mut beneath = vec![0; count];
    pairs.iter().for_each(|&(early, late)| beneath[late] = usize::max(beneath[late], beneath[early] + 1));
    let usual = |item: usize| ((count - 1 - item) % USUAL_STEPS).min((USUAL_STEPS - 1).saturating_sub(beneath[item]));
    let mut biases: Vec<_> = (0..count).map(usual).collect();
    pairs.iter().rev().for_each(|&(early, late)| biases[early] = biases[early].max(biases[late] + 1));
    let wrapped = |bias: usize| bias.min(MOST_STEPS - USUAL_STEPS + bias % USUAL_STEPS) as u8;
    biases.into_iter().map(wrapped).collect()
}

/// The pairs (earlier, later) of items that differ in colour and have flush faces.
fn flush_pairs(items: &[Item]) -> Vec<(usize, usize)> {
    let boxes: Vec<_> =
        items.iter().map(|item| padded_box(item.prepared.bvh.bounds.corners(), &item.transform)).collect();
    let is_finite = |&item: &usize| (boxes[item].high - boxes[item].low).iter().all(|side| side.is_finite());
    let entry = |item: usize| {
        GeomWithData::new(Rectangle::<[f64; 3]>::from_corners(boxes[item].low.into(), boxes[item].high.into()), item)
    };
    let is_plain =
        |item: &Item| item.prepared.mesh().colors.is_empty() && item.texture.is_none() && item.opacity >= 1.0;
    let look_alike = |a: &Item, b: &Item| a.color == b.color && is_plain(a) && is_plain(b);
    if items.iter().all(|item| look_alike(item, &items[0])) {
        return Vec::new();
    }
    let tree = rstar::RTree::bulk_load((0..items.len()).filter(is_finite).map(entry).collect());
    let touching =
        tree.intersection_candidates_with_other_tree(&tree).take(MOST_PAIRS[0] + MOST_PAIRS[1] * items.len());
    let touching: Vec<_> = touching
        .map(|(a, b)| (a.data, b.data))
        .filter(|&(early, late)| early < late && !look_alike(&items[early], &items[late]))
        .collect();

    let address = |item: usize| Arc::as_ptr(&items[item].prepared) as usize;
    let involved: HashMap<_, _> =
        touching.iter().flat_map(|&(a, b)| [a, b]).map(|item| (address(item), item)).collect();
    let faces =
        Vec::from_iter(involved).into_par_iter().map(|(address, item)| (address, largest_faces(&items[item].prepared)));
    let faces: HashMap<_, _> = faces.collect::<Vec<_>>().into_iter().collect();
    let faces_near = |item: usize, other: usize| -> Vec<FlatRegion> {
        let moved = faces[&address(item)].iter().map(|face| face.moved(&items[item].transform));
        moved.filter(|face| face.reaches(&boxes[other])).collect()
    };
    let is_flush = |&(early, late): &(usize, usize)| {
        let tolerance = TOLERANCE * boxes[early].size().max(boxes[late].size());
        let backs_show = items[early].two_sided || items[late].two_sided;
        let (under, over) = (faces_near(early, late), faces_near(late, early));
        under
            .iter()
            .any(|a| over.iter().any(|b| (backs_show || a.normal.dot(&b.normal) > 0.0) && a.meets(b, tolerance)))
    };
    touching.into_par_iter().filter(is_flush).collect()
}

fn padded_box(corners: [Point; 8], transform: &Transform) -> Bounds {
    let bounds = Bounds::of(corners.map(|corner| transform.transform_point(&corner)));
    let padding = Vector::repeat(TOLERANCE * bounds.size());
    Bounds { low: bounds.low - padding, high: bounds.high + padding }
}

/// A parallelogram around the triangles that a mesh has in one plane.
struct FlatRegion {
    centre: Point,
    /// From the centre to two of its sides, counter-clockwise from outside.
    halves: [Vector; 2],
    normal: Vector,
}

fn largest_faces(prepared: &PreparedMesh) -> Vec<FlatRegion> {
    let (mesh, tolerance) = (prepared.mesh(), TOLERANCE * prepared.bvh.bounds.size());
    let mut areas: Vec<_> =
        mesh.corners().map(|[a, b, c]| (b - a).cross(&(c - a)).norm()).zip(&mesh.triangles).collect();
    if areas.len() > TRIANGLES_TRIED {
        areas.select_nth_unstable_by(TRIANGLES_TRIED, |a, b| b.0.total_cmp(&a.0));
        areas.truncate(TRIANGLES_TRIED);
    }
    // For each plane: an origin, axes with the normal last, and the bounds of its triangles along those axes.
    let mut planes: Vec<(Point, [Vector; 3], Bounds)> = Vec::new();
    for (_, triangle) in areas.into_iter().filter(|&(area, _)| area > 0.0) {
        let corners @ [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize]);
        let normal = (b - a).cross(&(c - a)).normalize();
        let holds = |(origin, axes, _): &(Point, [Vector; 3], Bounds)| {
            axes[2].dot(&normal) > 0.999 && axes[2].dot(&(a - origin)).abs() <= tolerance
        };
        let plane = planes.iter().position(holds).unwrap_or_else(|| {
            // The shortest edge of half a rectangle is one of its sides.
            let shorter = |one: Vector, other: Vector| if other.norm() < one.norm() { other } else { one };
            let side = shorter(shorter(b - a, c - b), a - c).normalize();
            planes.push((a, [side, normal.cross(&side), normal], Bounds::EMPTY));
            planes.len() - 1
        });
        let (origin, axes, bounds) = &mut planes[plane];
        *bounds = bounds.union(Bounds::of(corners.map(|corner| axes.map(|axis| axis.dot(&(corner - *origin))).into())));
    }
    let face = |(origin, [x, y, normal], bounds): (Point, [Vector; 3], Bounds)| {
        let (centre, half) = (bounds.centre(), bounds.extent() / 2.0);
        FlatRegion { centre: origin + x * centre.x + y * centre.y, halves: [x * half.x, y * half.y], normal }
    };
    planes.into_iter().map(face).collect()
}

impl FlatRegion {
    fn moved(&self, transform: &Transform) -> Self {
        let halves = self.halves.map(|half| transform.transform_vector(&half));
        let normal = halves[0].cross(&halves[1]).normalize();
        let outward = normal.dot(&transform.transform_vector(&self.normal)).signum();
        Self { centre: transform.transform_point(&self.centre), halves, normal: normal * outward }
    }

    /// How far it reaches from its centre along a direction.
    fn radius(&self, direction: &Vector) -> f64 {
        self.halves[0].dot(direction).abs() + self.halves[1].dot(direction).abs()
    }

    fn reaches(&self, bounds: &Bounds) -> bool {
        let reach = self.halves[0].abs() + self.halves[1].abs();
        self.centre - reach <= bounds.high && self.centre + reach >= bounds.low
    }

    /// Whether both lie in one plane, and overlap there by the separating axis test.
    fn meets(&self, other: &Self, tolerance: f64) -> bool {
        let between = other.centre - self.centre;
        let overlaps_across = |side: &Vector| {
            let axis = self.normal.cross(side).normalize();
            between.dot(&axis).abs() < self.radius(&axis) + other.radius(&axis) - tolerance
        };
        between.dot(&self.normal).abs() + other.radius(&self.normal) <= tolerance
            && self.halves.iter().chain(&other.halves).all(overlaps_across)
    }
}
