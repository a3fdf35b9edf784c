//! The outline and the holes of a flat solid.

use super::{CutPath, ROUNDING};
use crate::geometry::clipper::offset_ring;
use crate::geometry::triangulate::double_area;
use crate::geometry::{Bounds, Mesh};
use foldhash::{HashMap, HashSet};
use nalgebra::Point2;
use rstar::{PointDistance, RTree, primitives::Line};
use std::collections::BTreeSet;

/// An offset that passes a corner by more than this many times its distance has closed a slit, and not just a notch.
const SLIT_DEPTH: f64 = 6.0;

pub struct Profile {
    /// The holes, which run clockwise, and then the outline. That is the order to cut them in.
    pub(super) rings: Vec<Vec<Point2<f64>>>,
    pub(super) thickness: f64,
    tolerance: f64,
}

impl Profile {
    /// The solid must be flat, and lie on the plane Z = 0. It has none if it is too narrow to tell from a line.
    pub fn of(mesh: &Mesh) -> Option<Self> {
        let bounds = Bounds::of(mesh.positions.iter().copied());
        let (thickness, tolerance) = (bounds.high.z, ROUNDING * bounds.size());
        let is_top = |corner: &u32| mesh.positions[*corner as usize].z >= thickness - 2.0 * tolerance;
        let top = mesh.triangles.iter().filter(|triangle| triangle.iter().all(is_top));
        let edges: HashSet<_> = top.flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        let mut rim: BTreeSet<_> = edges.iter().copied().filter(|&(from, to)| !edges.contains(&(to, from))).collect();
        let mut rings = Vec::new();
        while let Some((first, mut at)) = rim.pop_first() {
            let mut ring = vec![first];
            while let Some(&next) = rim.range((at, 0)..=(at, u32::MAX)).next().filter(|_| at != first) {
                rim.remove(&next);
                ring.push(at);
                at = next.1;
            }
            let ring = Vec::from_iter(ring.into_iter().map(|corner| mesh.positions[corner as usize].xy()));
            rings
                .extend(split_at_pinches(ring, tolerance / 4.0).iter().map(|ring| true_corners(ring, tolerance / 4.0)));
        }
        rings.retain(|ring| ring.len() > 2);
        rings.sort_by_key(|ring| double_area(ring) > 0.0);
        (!rings.is_empty()).then_some(Self { rings, thickness, tolerance })
    }

    /// Its rings with their arcs and circles made round again.
    pub fn paths(&self) -> Vec<CutPath> {
        self.rings.iter().map(|ring| CutPath::fit(ring, self.tolerance)).collect()
    }

    /// The same, with each moved away from the material by `distance`, and whether that closes a slit. `None` if it
    /// closes a whole hole.
    pub fn offset_paths(&self, distance: f64) -> Option<(Vec<CutPath>, bool)> {
        let (mut paths, mut closes_slit) = (Vec::new(), false);
        for (ring, path) in self.rings.iter().zip(self.paths()) {
            let (outward, before) = (double_area(ring).signum(), paths.len());
            match path {
                _ if distance == 0.0 => paths.push(path),
                CutPath::Circle { centre, radius } => {
                    let radius = radius + outward * distance;
                    paths.extend((radius > self.tolerance).then_some(CutPath::Circle { centre, radius }));
                }
                CutPath::Bends(_) => {
                    // The corners of an arc move a little farther than its ends.
                    let fit = |ring: &Vec<_>| {
                        CutPath::fit(&true_corners(ring, self.tolerance / 4.0), self.tolerance + 0.003 * distance)
                    };
                    let mut moved = offset_ring(ring, outward * distance);
                    closes_slit |= moved.len() > 1 || strays(ring, &moved, SLIT_DEPTH * distance);
                    // What lay beyond a closed slit is now a hole, and must be cut first.
                    moved.sort_by_key(|ring| double_area(ring) > 0.0);
                    paths.extend(moved.iter().map(fit));
                }
            }
            if paths.len() == before {
                return None;
            }
        }
        Some((paths, closes_slit))
    }
}

/// Whether a corner of a ring is farther than `most` from all the others' sides.
fn strays(ring: &[Point2<f64>], others: &[Vec<Point2<f64>>], most: f64) -> bool {
    let sides = others.iter().flat_map(|other| other.iter().zip(other.iter().cycle().skip(1)));
    let sides = RTree::bulk_load(sides.map(|(from, to)| Line::new([from.x, from.y], [to.x, to.y])).collect());
    let is_far = |at: [f64; 2]| sides.nearest_neighbor(at).is_none_or(|side| side.distance_2(&at) > most * most);
    ring.iter().any(|corner| is_far([corner.x, corner.y]))
}

/// A rim passes a point twice where a hole touches another, or the outline. Each is a ring of its own.
fn split_at_pinches(rim: Vec<Point2<f64>>, tolerance: f64) -> Vec<Vec<Point2<f64>>> {
    let (mut rings, mut open, mut places) = (Vec::new(), Vec::new(), HashMap::default());
    let place = |corner: &Point2<f64>| corner.map(|at| (at / tolerance).round() as i64);
    for corner in rim {
        if let Some(&first) = places.get(&place(&corner)) {
            let ring = open.split_off(first);
            ring.iter().for_each(|own| _ = places.remove(&place(own)));
            rings.push(ring);
        }
        places.insert(place(&corner), open.len());
        open.push(corner);
    }
    rings.push(open);
    rings
}

/// The ring without the points that lie on its straight sides.
fn true_corners(ring: &[Point2<f64>], tolerance: f64) -> Vec<Point2<f64>> {
    // The farthest point from any other is a corner, and so a safe place to begin.
    let reach = |at: &usize| (ring[*at] - ring[0]).norm();
    let first = (0..ring.len()).max_by(|one, other| reach(one).total_cmp(&reach(other))).unwrap_or(0);
    let at = |step: usize| ring[(first + step) % ring.len()];
    let mut corners = vec![at(0)];
    for step in 1..ring.len() {
        let (last, next) = (corners[corners.len() - 1], at(step + 1));
        if (next - last).perp(&(at(step) - last)).abs() > tolerance * (next - last).norm() {
            corners.push(at(step));
        }
    }
    corners
}
