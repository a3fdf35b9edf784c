//! A bounding volume hierarchy over a mesh's triangles, sixteen children to a node.
//!
//! Sixteen neighbouring triangles make a leaf, and sixteen leaves a branch. Each has a box and a normal cone. Boxes are
//! measured from the middle of the mesh in units of its size, so `f32` is precise enough at any scale and position.

mod order;
mod raycast;

pub use raycast::raycast;

use super::Point;
use super::bounds::Bounds;
use super::mesh::Mesh;
use nalgebra::Vector3;
use rayon::prelude::*;

pub const WIDTH: usize = 16;
/// Fewer leaves than this are not worth waking a thread for.
pub const LEAVES_A_JOB: usize = 256;

pub struct Bvh {
    /// The bounds of the mesh's finite positions.
    pub bounds: Bounds,
    /// The indices of the mesh's triangles, leaf by leaf. Those with a non-finite corner are left out.
    pub order: Vec<u32>,
    /// There are none if all the triangles fit one leaf.
    pub leaves: Vec<NodeBounds>,
    pub branches: Vec<NodeBounds>,
}

impl Bvh {
    /// Also returns the mesh's positions in the hierarchy's own units.
    pub fn new(mesh: &Mesh) -> (Self, Vec<[f32; 3]>) {
        let is_finite = |point: &Point| point.iter().all(|value| value.is_finite());
        let bounds = Bounds::of(mesh.positions.iter().copied().filter(is_finite));
        let (centre, size) = (bounds.centre(), bounds.size());
        let points: Vec<[f32; 3]> = mesh.positions.iter().map(|at| ((at - centre) / size).cast().into()).collect();
        let corners_of = |triangle: usize| mesh.triangles[triangle].map(|corner| points[corner as usize]);
        let order = order::neighbours_together(mesh.triangles.len(), corners_of);
        let in_leaves = if order.len() > WIDTH { &order[..] } else { &[] };
        let leaf = |triangles: &[u32]| NodeBounds::of_leaf(triangles.iter().map(|&at| corners_of(at as usize)));
        let leaves: Vec<_> = in_leaves.par_chunks(WIDTH).with_min_len(LEAVES_A_JOB).map(leaf).collect();
        let branches = leaves.chunks(WIDTH).map(NodeBounds::around).collect();
        (Self { bounds, order, leaves, branches }, points)
    }
}

/// The bounding box and normal cone of some triangles.
pub struct NodeBounds {
    low: Vector3<f32>,
    high: Vector3<f32>,
    pub axis: Vector3<f32>,
    /// The widest angle between the axis and a normal.
    pub spread: f32,
}

impl NodeBounds {
    fn of_leaf(triangles: impl Iterator<Item = [[f32; 3]; 3]>) -> Self {
        let (mut low, mut high, mut normals) =
            (Vector3::repeat(f32::MAX), Vector3::repeat(f32::MIN), [Vector3::zeros(); WIDTH]);
        for (corners, normal) in triangles.zip(&mut normals) {
            *normal = unit_normal(corners);
            for corner in corners.map(Vector3::from) {
                (low, high) = (low.inf(&corner), high.sup(&corner));
            }
        }
        let axis = mean_direction(normals.iter());
        let cosines = normals.iter().filter(|normal| **normal != Vector3::zeros()).map(|normal| normal.dot(&axis));
        Self { low, high, axis, spread: angle(cosines.fold(1.0, f32::min)) }
    }

    fn around(children: &[Self]) -> Self {
        let axis = mean_direction(children.iter().map(|child| &child.axis));
        children.iter().fold(Self { axis, spread: 0.0, ..children[0] }, |all, child| Self {
            low: all.low.inf(&child.low),
            high: all.high.sup(&child.high),
            axis,
            spread: all.spread.max(angle(child.axis.dot(&axis)) + child.spread),
        })
    }

    pub fn centre(&self) -> Vector3<f32> {
        (self.high + self.low) / 2.0
    }

    /// From the centre to a corner, padded for rounding.
    pub fn half(&self) -> Vector3<f32> {
        ((self.high - self.low) / 2.0).add_scalar(2e-7)
    }
}

fn mean_direction<'a>(directions: impl Iterator<Item = &'a Vector3<f32>>) -> Vector3<f32> {
    directions.sum::<Vector3<f32>>().try_normalize(0.0).unwrap_or_default()
}

fn angle(cosine: f32) -> f32 {
    cosine.clamp(-1.0, 1.0).acos()
}

/// A triangle's normal, or zero if it has no area.
fn unit_normal(corners: [[f32; 3]; 3]) -> Vector3<f32> {
    let [a, b, c] = corners.map(Vector3::from);
    (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default()
}
