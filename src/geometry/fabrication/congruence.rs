//! Whether two solids are the same but for where they lie. A mirror image is the same only if a turn gives it too.
//!
//! They are compared by their landmarks: points that do not depend on how faces are cut into triangles, nor on how the
//! facets of a round hole are turned.

use super::{CutPath, Profile, ROUNDING};
use crate::geometry::{Bounds, Mesh, Point, Vector, volume};
use nalgebra::{Matrix3, Point2};

/// Landmarks are sorted along this direction, in which no two of a regular shape are level.
const SKEW: Vector = Vector::new(0.531_7, 0.677_3, 0.508_5);
/// A solid with more symmetries than this may be taken for another than its twin.
const MOST_TURNS: usize = 5000;

pub struct Landmarks {
    /// From their mean. The centre of a circle has its radius with it, and any other point 0.
    points: Vec<(Vector, f64)>,
    /// Their distances from the mean, in order.
    reaches: Vec<f64>,
    volume: f64,
    pub tolerance: f64,
}

impl Landmarks {
    /// `profile` is the solid's own, if it is flat.
    pub fn of(mesh: &Mesh, profile: Option<&Profile>) -> Self {
        let size = Bounds::of(mesh.positions.iter().copied()).size();
        let all = profile.map_or_else(|| corners(mesh, size), of_profile);
        let mean = all.iter().map(|(point, _)| point - all[0].0).sum::<Vector>() / all.len() as f64;
        let mut points: Vec<_> = all.iter().map(|&(point, radius)| (point - all[0].0 - mean, radius)).collect();
        points.sort_by(|one, other| one.0.dot(&SKEW).total_cmp(&other.0.dot(&SKEW)));
        let mut reaches: Vec<_> = points.iter().map(|(point, radius)| point.norm() + radius).collect();
        reaches.sort_by(f64::total_cmp);
        Self { points, reaches, volume: volume(mesh), tolerance: 5.0 * ROUNDING * size }
    }

    /// A length that is the same, to the tolerance, for solids that are.
    pub fn signature(&self) -> f64 {
        self.reaches.iter().sum::<f64>() / self.reaches.len() as f64
    }

    pub fn is_congruent(&self, other: &Self) -> bool {
        let is_near = |one: f64, other: f64| (one - other).abs() <= self.tolerance;
        if self.points.len() != other.points.len()
            || (self.volume - other.volume).abs() > 1e-3 * self.volume
            || !self.reaches.iter().zip(&other.reaches).all(|(&one, &other)| is_near(one, other))
        {
            return false;
        }
        // Two landmarks fix a turn. It is tried on each pair of the other's that could be those two.
        let farthest = |measure: &dyn Fn(&Vector) -> f64| {
            let all = self.points.iter().map(|(point, _)| *point);
            all.max_by(|one, other| measure(one).total_cmp(&measure(other))).unwrap_or_default()
        };
        let first = farthest(&Vector::norm);
        let second = farthest(&|point| point.cross(&first).norm());
        let like = |own: Vector| {
            Vec::from_iter(
                other.points.iter().map(|(point, _)| *point).filter(|point| is_near(point.norm(), own.norm())),
            )
        };
        let (firsts, seconds, back) = (like(first), like(second), self.axes(first, second).transpose());
        let pairs = firsts.iter().flat_map(|&one| seconds.iter().map(move |&two| (one, two)));
        let mut pairs =
            pairs.filter(|(one, two)| is_near((one - two).norm(), (first - second).norm())).take(MOST_TURNS);
        pairs.any(|(one, two)| {
            let turn = self.axes(one, two) * back;
            self.points.iter().all(|&(point, radius)| other.has(turn * point, radius))
        })
    }

    /// Right-handed axes, along one vector and then toward another. If they are in line, any such axes will do.
    fn axes(&self, first: Vector, second: Vector) -> Matrix3<f64> {
        let x = first.normalize();
        let y = x
            .cross(&second)
            .try_normalize(self.tolerance)
            .unwrap_or_else(|| x.cross(&Vector::ith(x.iamin(), 1.0)).normalize());
        Matrix3::from_columns(&[x, y, x.cross(&y)])
    }

    fn has(&self, point: Vector, radius: f64) -> bool {
        let level = point.dot(&SKEW);
        let first = self.points.partition_point(|own| own.0.dot(&SKEW) < level - self.tolerance);
        let mut near = self.points[first..].iter().take_while(|own| own.0.dot(&SKEW) <= level + self.tolerance);
        near.any(|own| (own.0 - point).norm() <= self.tolerance && (own.1 - radius).abs() <= self.tolerance)
    }
}

/// The points at which three or more faces meet.
fn corners(mesh: &Mesh, size: f64) -> Vec<(Point, f64)> {
    let mut normals = vec![([Vector::zeros(); 3], 0); mesh.positions.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        // A sliver's normal is mostly rounding.
        let least = 10.0 * ROUNDING * size * (b - a).norm().max((c - a).norm()).max((c - b).norm());
        let Some(normal) = (b - a).cross(&(c - a)).try_normalize(least) else { continue };
        for &corner in triangle {
            let (known, count) = &mut normals[corner as usize];
            if *count < 3 && known.iter().all(|own| own.dot(&normal) < 0.9998) {
                known[*count] = normal;
                *count += 1;
            }
        }
    }
    let is_smooth = normals.iter().filter(|(_, count)| *count == 3).count() < 4;
    mesh.positions
        .iter()
        .zip(normals)
        .filter(|(_, (_, count))| is_smooth || *count == 3)
        .map(|(&at, _)| (at, 0.0))
        .collect()
}

/// On both faces: the centres of circles, and the ends and middles of lines and arcs.
fn of_profile(profile: &Profile) -> Vec<(Point, f64)> {
    let mut all = Vec::new();
    let mut add =
        |at: Point2<f64>, radius| all.extend([0.0, profile.thickness].map(|z| (Point::new(at.x, at.y, z), radius)));
    for path in profile.paths() {
        match path {
            CutPath::Circle { centre, radius } => add(centre, radius),
            CutPath::Bends(bends) => {
                bends.iter().flat_map(|bend| [bend.from, bend.point(0.5)]).for_each(|at| add(at, 0.0))
            }
        }
    }
    all
}
