//! An operand as the library takes it: centred, scaled to about 1, and grown by a hair.

use super::Operand;
use crate::appearance::Color;
use crate::geometry::{Bounds, Mesh, Point, Transform, Vector, is_closed, volume};
use foldhash::HashMap;
use manifold_rust::{manifold::Manifold, types::MeshGLP};
use nalgebra::Matrix3;

/// The frame that the work is done in, and the small lengths in it.
pub struct Precision {
    centre: Point,
    size: f64,
    /// More than rounding can move a face.
    least_growth: f64,
}

impl Precision {
    /// `reach` is the greatest coordinate of any operand.
    pub fn new(solid: &Bounds, reach: f64) -> Option<Self> {
        let (centre, size) = (solid.centre(), solid.size());
        (reach <= 1e5 * size && size.recip().is_normal()).then(|| Self {
            centre,
            size,
            least_growth: (1e-14 * reach / size).max(2e-11),
        })
    }

    /// How much to grow a solid that is this far through the runs of like operands.
    pub fn growth(&self, run: f64, runs: usize) -> f64 {
        self.least_growth * 500_f64.powf(run / runs.max(3) as f64)
    }

    /// How exact the library is to be while it works: collapsing an edge must not undo the growth.
    pub fn epsilon(&self) -> f64 {
        self.least_growth / 100.0
    }

    /// Corners that are nearer than this are one. They would not stay apart in the 32-bit numbers of an STL file.
    pub fn tolerance(&self) -> f64 {
        1e4 * self.least_growth
    }

    /// Collapses the steps that growth leaves.
    pub fn simplify(&self, solid: Manifold) -> Manifold {
        let mut solid = solid.into_impl();
        [solid.epsilon, solid.tolerance] = [self.tolerance(); 2];
        Manifold::from_impl(solid).simplify(0.0)
    }

    /// A point back in the operands' frame. Rounding to a decimal place takes the growth off round sizes.
    pub fn restore(&self, point: Vector) -> Point {
        let scale = 10_f64.powf(-(5e3 * self.least_growth * self.size).log10().floor());
        (self.centre + point * self.size).map(|along| (along * scale).round() / scale + 0.0)
    }
}

/// The library hands each face's id on, so that holds its colour.
pub fn color_of(id: i32) -> Option<Color> {
    (id > 0).then(|| Color::hex(id as u32 - 1))
}

fn id_of(color: Option<Color>) -> u32 {
    color.map_or(0, |Color([red, green, blue])| u32::from_be_bytes([0, red, green, blue]) + 1)
}

/// An operand's faces in the working frame.
pub struct Grown<'a> {
    operand: &'a Operand,
    mesh: Mesh,
    pub bounds: Bounds,
}

/// An operand in the working frame, facing outward. `None` if it is not closed.
pub fn centred(operand: &Operand, precision: &Precision) -> Option<Mesh> {
    let centred = Transform::new_translation(&-precision.centre.coords).append_scaling(precision.size.recip());
    let mut mesh = welded(operand).transformed(&(centred * operand.transform));
    if volume(&mesh) < 0.0 {
        mesh.turn_inside_out();
    }
    (is_closed(&mesh) && mesh.triangles.len() >= 4).then_some(mesh)
}

pub fn grown<'a>(operand: &'a Operand, growth: f64, precision: &Precision) -> Option<Grown<'a>> {
    let mut mesh = centred(operand, precision)?;
    grow(&mut mesh, growth);
    Some(Grown { operand, bounds: mesh.bounds(&Transform::identity()), mesh })
}

/// Operands that lie apart, as one solid.
pub fn side_by_side(set: &[&Grown], epsilon: f64) -> Option<Manifold> {
    let mut all = MeshGLP::<f64, u32> { num_prop: 3, ..MeshGLP::default() };
    for Grown { operand, mesh, .. } in set {
        let (mut start, first) = (all.tri_verts.len(), all.num_vert() as u32);
        for (piece, color) in &operand.pieces {
            all.run_index.push(start as u32);
            all.run_original_id.push(id_of(*color));
            start += 3 * piece.triangles.len();
        }
        all.tri_verts.extend(mesh.triangles.as_flattened().iter().map(|corner| first + corner));
        all.vert_properties.extend(mesh.positions.iter().flat_map(|at| [at.x, at.y, at.z]));
    }
    let mut solid = Manifold::from_mesh_glp(&all).into_impl();
    [solid.epsilon, solid.tolerance] = [epsilon; 2];
    (solid.status == manifold_rust::types::Error::NoError).then(|| Manifold::from_impl(solid))
}

/// The pieces as one mesh. A file's corners are apart wherever its colours change.
fn welded(operand: &Operand) -> Mesh {
    let (mut whole, mut known) = (Mesh::default(), HashMap::default());
    for (piece, _) in &operand.pieces {
        let weld = |&position: &Point| {
            *known.entry(position.map(|along| (along + 0.0).to_bits())).or_insert_with(|| {
                whole.positions.push(position);
                whole.positions.len() as u32 - 1
            })
        };
        let places: Vec<_> = piece.positions.iter().map(weld).collect();
        whole.triangles.extend(piece.triangles.iter().map(|corners| corners.map(|corner| places[corner as usize])));
    }
    whole
}

/// Moves each face outward. A corner goes to where its faces then meet, by least squares.
fn grow(mesh: &mut Mesh, distance: f64) {
    let mut sums = vec![(Matrix3::identity() * 1e-6, Vector::zeros()); mesh.positions.len()];
    for (corners, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        let Some(normal) = (b - a).cross(&(c - a)).try_normalize(1e-14 * (b - a).norm()) else { continue };
        for &corner in corners {
            sums[corner as usize].0 += normal * normal.transpose();
            sums[corner as usize].1 += normal;
        }
    }
    for (position, (matrix, normals)) in mesh.positions.iter_mut().zip(sums) {
        // The tip of a needle would go far.
        *position += (matrix.try_inverse().unwrap_or_default() * normals).cap_magnitude(20.0) * distance;
    }
}
