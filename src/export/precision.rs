//! STL and glTF hold positions in 32 bits, which is too few for a small part far from the origin.

use crate::diagnostic::number;
use crate::geometry::{Mesh, Point, Transform, Vector};
use std::io;

/// The origin for something of this size: the world's if that is near enough, or else a round position beside it.
pub fn offset(centre: Point, size: f64) -> Vector {
    if centre.coords.amax() <= size * 1000.0 {
        return Vector::zeros();
    }
    let step = 10_f64.powf((size * 10.0).log10().ceil());
    centre.coords.map(|at| (at / step).round() * step + 0.0)
}

/// Moves a mesh so that it is measured from its [`offset`], and returns that.
pub fn recentre(mesh: &mut Mesh) -> Vector {
    let bounds = mesh.bounds(&Transform::identity());
    let offset = offset(bounds.centre(), bounds.size());
    mesh.positions.iter_mut().for_each(|position| *position -= offset);
    offset
}

/// Fails if rounding to 32 bits would spoil a mesh, which is part of a whole of size `whole`.
pub fn check(mesh: &Mesh, whole: f64) -> io::Result<()> {
    let rounding = |position: &Point| (position.cast::<f32>().cast::<f64>() - position).amax();
    let (error, bounds) =
        (mesh.positions.iter().map(rounding).fold(0.0, f64::max), mesh.bounds(&Transform::identity()));
    let size = bounds.size();
    // An error within the first bound would occur at the origin too.
    if error <= size * 1e-6 || error <= (size * 1e-2).min(whole.max(size) * 1e-4).min(usual_edge(mesh) / 4.0) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "its 32-bit numbers cannot hold a part of size {} that is {} from the origin; OBJ keeps every digit",
        number(size),
        number(bounds.centre().coords.norm())
    )))
}

/// The median of the triangles' shortest edges, which for a thin plate is its thickness.
fn usual_edge(mesh: &Mesh) -> f64 {
    let shortest = |[a, b, c]: [Point; 3]| (b - a).norm().min((c - b).norm()).min((a - c).norm());
    let mut edges: Vec<_> = mesh.corners().map(shortest).filter(|&length| length > 0.0).collect();
    let middle = edges.len() / 2;
    if edges.is_empty() { f64::INFINITY } else { *edges.select_nth_unstable_by(middle, f64::total_cmp).1 }
}
