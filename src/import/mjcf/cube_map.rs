//! Cube maps, as texture coordinates. A point shows what lies in its direction from the middle of its shape.

use crate::geometry::{Mesh, Point, Rotation, Transform, Uv, Vector, unwrap};
use foldhash::HashMap;

/// Where the six sides of a cube lie in an image. They are +X, -X, +Y, -Y, +Z and -Z.
pub struct CubeLayout {
    /// How many columns and rows of sides it has.
    pub grid: [usize; 2],
    pub cells: [[usize; 2]; 6],
    /// Half a texel, as a fraction of a side. Coordinates keep so far from the next side.
    pub margin: [f32; 2],
}

/// The planes through the edges of a cube.
const SEAMS: [[f64; 3]; 6] =
    [[1.0, 1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [0.0, 1.0, 1.0], [0.0, 1.0, -1.0]];

/// A mesh whose faces are cut where they pass from one side to the next. Directions are taken after it is turned
/// `upright`, and stretched to these half sizes.
pub fn project(mesh: &Mesh, upright: Rotation, half_size: Vector, layout: &CubeLayout) -> Mesh {
    let turn = upright.to_homogeneous();
    let bounds = mesh.bounds(&turn);
    let stretch = half_size.zip_map(&bounds.extent(), |half, side| if side > 0.0 { half / side } else { 1.0 });
    let to_direction = Transform::new_nonuniform_scaling(&stretch).prepend_translation(&-bounds.centre().coords) * turn;
    let direction = |point: &Point| to_direction.transform_point(point).coords;

    let (mut cut, mut known) = (Mesh::default(), HashMap::default());
    for corners in mesh.corners() {
        let side_of = |point: &Point| side(direction(point));
        let is_whole = corners.iter().all(|corner| side_of(corner) == side_of(&corners[0]));
        let mut polygons = vec![corners.to_vec()];
        for seam in SEAMS.map(Vector::from).iter().filter(|_| !is_whole) {
            let height =
                |point: &Point| Some(direction(point).dot(seam)).filter(|own| own.abs() > 1e-9 * half_size.amax());
            polygons =
                polygons.iter().flat_map(|polygon| split(polygon, |point| height(point).unwrap_or(0.0))).collect();
        }
        for polygon in polygons {
            let side = side(polygon.iter().map(direction).sum());
            for fan in (2..polygon.len()).map(|last| [0, last - 1, last].map(|corner| polygon[corner])) {
                cut.uvs.push(fan.map(|corner| layout.place(side, direction(&corner))));
                cut.triangles.push(fan.map(|corner| {
                    *known.entry(corner.coords.map(f64::to_bits)).or_insert_with(|| {
                        cut.positions.push(corner);
                        cut.positions.len() as u32 - 1
                    })
                }));
            }
        }
    }
    cut
}

fn side(direction: Vector) -> usize {
    2 * direction.iamax() + usize::from(direction[direction.iamax()] < 0.0)
}

/// The parts of a convex polygon on either side of the plane where the height is 0.
fn split(polygon: &[Point], height: impl Fn(&Point) -> f64) -> Vec<Vec<Point>> {
    if polygon.iter().all(|corner| height(corner) >= 0.0) || polygon.iter().all(|corner| height(corner) <= 0.0) {
        return vec![polygon.to_vec()];
    }
    let mut parts = vec![Vec::new(); 2];
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        parts[0].extend((height(from) >= 0.0).then_some(*from));
        parts[1].extend((height(from) <= 0.0).then_some(*from));
        if height(from) * height(to) < 0.0 {
            // It is measured from the same end for both faces that share the edge.
            let (low, high) = if height(from) < 0.0 { (from, to) } else { (to, from) };
            let crossing = low + (high - low) * (height(low) / (height(low) - height(high)));
            parts.iter_mut().for_each(|part| part.push(crossing));
        }
    }
    parts
}

impl CubeLayout {
    fn place(&self, side: usize, at: Vector) -> Uv {
        let (right, up) = [(-at.z, at.y), (at.z, at.y), (at.x, -at.z), (at.x, at.z), (at.x, at.y), (-at.x, at.y)][side];
        let distance = at[side / 2].abs().max(f64::MIN_POSITIVE);
        let within = unwrap::planar(right / distance, up / distance);
        [0, 1].map(|axis| {
            let inside = within[axis].clamp(self.margin[axis], 1.0 - self.margin[axis]);
            (self.cells[side][axis] as f32 + inside) / self.grid[axis] as f32
        })
    }
}
