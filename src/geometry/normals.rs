//! Normals that make curves smooth and leave creases crisp.
//!
//! A corner's normal is the mean normal of the faces around its vertex that are within the crease angle of its own
//! face. Faces are weighted by area, so that a broad face stays flat beside a narrow fillet, and by their angle at the
//! vertex, so that the triangulation does not matter.

use super::mesh::Mesh;
use super::{Point, Vector};
use nalgebra::Vector3;
use rayon::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// The cosine of the crease angle, 35°: a twelve-sided prism is round, and an icosahedron is not.
pub const CREASE: f32 = 0.819;
/// The cosine of half of it.
const HALF_CREASE: f32 = 0.954;
/// Fewer faces or vertices than this are not worth waking a thread for.
const A_JOB: usize = 8192;
/// If more faces than this meet at a vertex, only an evenly spaced sample of them is used.
const MOST_FACES: usize = 128;

struct Face {
    normal: Vector3<f32>,
    /// How much it counts at each corner.
    weights: [f32; 3],
}

/// Returns a function from a triangle's index to its three corner normals. `size` is roughly the mesh's size.
pub fn corner_normals(mesh: &Mesh, size: f64) -> impl Fn(usize) -> [Vector3<f32>; 3] + Sync {
    let per_size = size.recip();
    let point = |at: u32| mesh.positions[at as usize].coords * per_size;
    let face_of = |&[a, b, c]: &[u32; 3]| face([point(a), point(b), point(c)]);
    let faces: Vec<Face> = mesh.triangles.par_iter().with_min_len(A_JOB).map(face_of).collect();
    let (starts, mut corners) = corners_by_point(mesh);
    for all in starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize).filter(|all| all.len() > MOST_FACES) {
        (0..MOST_FACES).for_each(|nth| corners[all.start + nth] = corners[all.start + nth * all.len() / MOST_FACES]);
    }
    let around = move |point: usize| {
        starts[point] as usize..(starts[point + 1] as usize).min(starts[point] as usize + MOST_FACES)
    };
    // Most vertices have no crease, and so one normal for all their corners.
    let shared_at = |point: usize| {
        let faces = corners[around(point)].iter().map(|&corner| weighted(&faces, corner));
        let mean = faces.clone().map(|(normal, weight)| normal * weight).sum::<Vector3<f32>>().try_normalize(1e-18)?;
        faces.into_iter().all(|(normal, _)| normal.dot(&mean) > HALF_CREASE).then_some(mean)
    };
    let shared: Vec<_> = (0..mesh.positions.len()).into_par_iter().with_min_len(A_JOB).map(shared_at).collect();
    move |triangle| {
        let (own, mut normals) = (faces[triangle].normal, [Vector3::zeros(); 3]);
        for (normal, point) in normals.iter_mut().zip(mesh.triangles[triangle]) {
            *normal = shared[point as usize].unwrap_or_else(|| {
                let mut sum = Vector3::zeros();
                for (other, weight) in corners[around(point as usize)].iter().map(|&corner| weighted(&faces, corner)) {
                    sum += other * (weight * f32::from(other.dot(&own) > CREASE));
                }
                sum.try_normalize(1e-18).unwrap_or(own)
            });
        }
        normals
    }
}

/// The normal of a corner's face, and how much it counts there.
#[inline(always)]
fn weighted(faces: &[Face], corner: u32) -> (Vector3<f32>, f32) {
    let face = &faces[corner as usize / 3];
    (face.normal, face.weights[corner as usize % 3])
}

/// Returns a function from a triangle's index to the third corner of the triangle across each of its edges, or `None`
/// where the edge is a crease or a border. A triangle with no area has its own corners, so that it has no creases.
pub fn smooth_neighbours(mesh: &Mesh, size: f64) -> impl Fn(usize) -> [Option<u32>; 3] + Sync {
    let normal = |corners: [Point; 3]| {
        let [a, b, c] = corners.map(|corner| corner.coords / size);
        (b - a).cross(&(c - a)).try_normalize(1e-18).map(Vector::cast::<f32>)
    };
    let normals: Vec<_> = mesh.corners().map(normal).collect();
    let (starts, corners) = corners_by_point(mesh);
    move |triangle| {
        let own = mesh.triangles[triangle];
        [0, 1, 2].map(|edge| {
            let Some(normal) = normals[triangle] else { return Some(own[(edge + 2) % 3]) };
            let (from, to) = (own[edge], own[(edge + 1) % 3]);
            // A fan has many faces around one end of each edge, so the other end is searched.
            let around =
                [from, to].map(|end| &corners[starts[end as usize] as usize..starts[end as usize + 1] as usize]);
            let fewer = if around[0].len() < around[1].len() { around[0] } else { around[1] };
            fewer.iter().take(MOST_FACES).map(|&corner| corner as usize / 3).find_map(|other| {
                let points = mesh.triangles[other];
                let back = (0..3).find(|&at| points[at] == to && points[(at + 1) % 3] == from)?;
                (normals[other]?.dot(&normal) > CREASE).then_some(points[(back + 2) % 3])
            })
        })
    }
}

fn face([a, b, c]: [Vector; 3]) -> Face {
    let sides = [b - a, c - b, a - c];
    let across = sides[0].cross(&sides[1]);
    let area = across.norm();
    if !area.is_normal() {
        return Face { normal: Vector3::zeros(), weights: [0.0; 3] };
    }
    let angle = |corner: usize| rough_angle(area as f32, -sides[corner].dot(&sides[(corner + 2) % 3]) as f32);
    let (first, second) = (angle(0), angle(1));
    let angles = [first, second, (std::f32::consts::PI - first - second).max(0.0)];
    Face { normal: (across * area.recip()).cast(), weights: angles.map(|angle| angle * area as f32) }
}

/// `atan2` to within a third of a degree, for a positive sine. It is several times quicker.
fn rough_angle(sine: f32, cosine: f32) -> f32 {
    let tangent = (sine - cosine.abs()) / (sine + cosine.abs()).max(f32::MIN_POSITIVE);
    let acute = FRAC_PI_4 + tangent * (FRAC_PI_4 + 0.273 * (1.0 - tangent.abs()));
    FRAC_PI_2 - (FRAC_PI_2 - acute).copysign(cosine)
}

/// Returns the index at which each vertex's corners start, and all corners, as `3·triangle + corner`, sorted by vertex.
fn corners_by_point(mesh: &Mesh) -> (Vec<u32>, Vec<u32>) {
    let points = mesh.triangles.as_flattened();
    let mut starts = vec![0_u32; mesh.positions.len() + 1];
    for &point in points {
        starts[point as usize] += 1;
    }
    for point in 1..starts.len() {
        starts[point] += starts[point - 1];
    }
    let mut corners = vec![0; points.len()];
    for (corner, &point) in points.iter().enumerate() {
        starts[point as usize] -= 1;
        corners[starts[point as usize] as usize] = corner as u32;
    }
    (starts, corners)
}
