//! The outline and the holes of a flat solid.

use super::{CutPath, ROUNDING};
use crate::geometry::clipper::offset_ring;
use crate::geometry::triangulate::double_area;
use crate::geometry::{Bounds, Mesh};
use foldhash::HashSet;
use nalgebra::Point2;
use std::collections::BTreeSet;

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
            rings.push(true_corners(&ring, tolerance / 4.0));
        }
        rings.retain(|ring| ring.len() > 2);
        rings.sort_by_key(|ring| double_area(ring) > 0.0);
        (!rings.is_empty()).then_some(Self { rings, thickness, tolerance })
    }

    /// Its rings with their arcs and circles made round again.
    pub fn paths(&self) -> Vec<CutPath> {
        self.rings.iter().map(|ring| CutPath::fit(ring, self.tolerance)).collect()
    }

    /// The same, with each moved away from the material by `distance`. `None` if a hole is too narrow for that.
    pub fn offset_paths(&self, distance: f64) -> Option<Vec<CutPath>> {
        let mut paths = Vec::new();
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
                    paths.extend(offset_ring(ring, outward * distance).iter().map(fit));
                }
            }
            if paths.len() == before {
                return None;
            }
        }
        Some(paths)
    }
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
