//! The distance between two convex sets, by Gilbert, Johnson and Keerthi's method: a simplex in their Minkowski
//! difference is moved toward the origin.

use crate::geometry::{Point, Vector};

/// Round shapes are only approached, by about a digit in two steps.
const MOST_STEPS: usize = 80;
/// As fractions of the sets' extent: the error of a distance, and that of one whose search has stalled by rounding.
const PRECISION: f64 = 1e-12;
const STALLED: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    pub distance: f64,
    /// One on each.
    pub points: [Point; 2],
}

/// A point of the difference, and the point of the first set that it comes from.
#[derive(Clone, Copy, Default)]
struct Vertex {
    at: Vector,
    first: Vector,
}

/// Some vertices, and the point among them that is nearest the origin.
#[derive(Clone, Copy)]
struct Simplex {
    vertices: [Vertex; 4],
    count: usize,
    nearest: Vertex,
}

/// The nearest points, unless they are more than `far` apart. Any two that are within `near` will do.
///
/// `support` gives the first set's farthest point in a direction, and the second's in the opposite one. `guess` points
/// from the first set to the second.
#[inline]
pub fn gjk(support: impl Fn(&Vector) -> [Vector; 2], guess: Vector, near: f64, far: f64) -> Option<Nearest> {
    let vertex = |way: &Vector| {
        let [first, second] = support(way);
        Vertex { at: first - second, first }
    };
    let start = vertex(&guess);
    if -start.at.dot(&guess) > far * guess.norm() {
        return None;
    }
    let mut simplex = Simplex::of(&[start], start);
    let (mut extent, mut least, mut most) = (start.at.norm(), 0.0_f64, start.at.norm());
    for _ in 0..MOST_STEPS {
        if most <= near.max(least + PRECISION * extent) {
            break;
        }
        let next = vertex(&-simplex.nearest.at);
        least = least.max(next.at.dot(&simplex.nearest.at) / most);
        extent = extent.max(next.at.amax());
        if least > far + PRECISION * extent {
            return None;
        }
        let Some(nearer) = simplex.with(next) else { break };
        (simplex, most) = (nearer, nearer.nearest.at.norm());
    }
    let meets = most <= extent * if least > 0.0 { PRECISION } else { STALLED };
    let (distance, Vertex { at, first }) = (if meets { 0.0 } else { most }, simplex.nearest);
    (distance <= far).then(|| Nearest { distance, points: [first.into(), (first - at).into()] })
}

impl Simplex {
    fn of(some: &[Vertex], nearest: Vertex) -> Self {
        let mut vertices = [Vertex::default(); 4];
        vertices[..some.len()].copy_from_slice(some);
        Self { vertices, count: some.len(), nearest }
    }

    /// The nearest of the faces that a new vertex makes, if it is nearer than this. All are tried, which is safe however
    /// flat they are.
    fn with(&self, new: Vertex) -> Option<Self> {
        let old = &self.vertices[..self.count];
        if let &[a, b, c] = old
            && let Some(inside) = in_tetrahedron([new, a, b, c])
        {
            return Some(Self::of(&[new], inside));
        }
        let (mut best, mut least) = (None, self.nearest.at.norm_squared());
        let mut offer = |face: &[Vertex], nearest: Option<Vertex>| {
            if let Some(nearest) = nearest.filter(|nearest| nearest.at.norm_squared() < least) {
                (best, least) = (Some(Self::of(face, nearest)), nearest.at.norm_squared());
            }
        };
        offer(&[new], Some(new));
        for (index, &a) in old.iter().enumerate() {
            offer(&[new, a], on_segment([new, a]));
            old[..index].iter().for_each(|&b| offer(&[new, a, b], on_triangle([new, a, b])));
        }
        best
    }
}

/// The weighted mean, if no weight is negative.
fn blend<const N: usize>(vertices: [Vertex; N], weights: [f64; N]) -> Option<Vertex> {
    let total: f64 = weights.iter().sum();
    (total != 0.0 && weights.iter().all(|&weight| weight / total >= 0.0)).then(|| {
        let add = |sum: Vertex, (vertex, weight): (&Vertex, f64)| Vertex {
            at: sum.at + vertex.at * (weight / total),
            first: sum.first + vertex.first * (weight / total),
        };
        vertices.iter().zip(weights).fold(Vertex::default(), add)
    })
}

fn on_segment(ends @ [a, b]: [Vertex; 2]) -> Option<Vertex> {
    let along = b.at - a.at;
    blend(ends, [b.at.dot(&along), -a.at.dot(&along)])
}

fn on_triangle(corners: [Vertex; 3]) -> Option<Vertex> {
    let [a, b, c] = corners.map(|corner| corner.at);
    let normal = (b - a).cross(&(c - a));
    if normal.norm_squared() <= 1e-22 * (b - a).norm_squared() * (c - a).norm_squared() {
        return None;
    }
    let weights = [b.cross(&(c - b)), c.cross(&(a - c)), a.cross(&(b - a))].map(|area| area.dot(&normal));
    // The normal gives a truer direction than the blend does, when the origin is very near.
    blend(corners, weights).map(|blended| Vertex { at: normal * (normal.dot(&a) / normal.norm_squared()), ..blended })
}

fn in_tetrahedron(corners: [Vertex; 4]) -> Option<Vertex> {
    let [a, b, c, d] = corners.map(|corner| corner.at);
    let volume = |a: Vector, b: Vector, c: Vector| a.dot(&(b - a).cross(&(c - a)));
    let inside = blend(corners, [volume(b, c, d), -volume(a, c, d), volume(a, b, d), -volume(a, b, c)])?;
    // The weights of a flat one are only rounding, and then do not lead to the origin.
    (inside.at.amax() <= STALLED * a.amax()).then(|| Vertex { at: Vector::zeros(), ..inside })
}
