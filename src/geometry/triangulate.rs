//! Cuts a face into triangles of the same winding. It may be concave or slightly non-planar.

use super::{Mesh, Point, Vector};
use nalgebra::Point2;

/// An outline has no inside because its edges cross.
#[derive(Debug, PartialEq, Eq)]
pub struct CrossesItself;

impl Mesh {
    /// Adds the face with these corners, counter-clockwise from outside.
    pub fn add_face(&mut self, corners: &[u32]) -> Result<(), CrossesItself> {
        if corners.len() == 3 {
            self.add_convex_face(corners);
            return Ok(());
        }
        let outline = flatten(corners.iter().map(|&corner| self.positions[corner as usize]));
        if is_convex(&outline) {
            self.add_convex_face(corners);
        } else {
            self.add_cut_face(corners, cut(&outline, &[])?);
        }
        Ok(())
    }

    /// Adds a face as a fan from its first corner.
    pub fn add_convex_face(&mut self, corners: &[u32]) {
        self.add_cut_face(corners, (2..corners.len()).map(|last| [0, last - 1, last]));
    }

    /// Adds a face whose `triangles` are given as indices into `corners`.
    pub(super) fn add_cut_face(&mut self, corners: &[u32], triangles: impl IntoIterator<Item = [usize; 3]>) {
        self.diagonals.resize(self.triangles.len(), 0);
        for triangle in triangles {
            let is_diagonal = |edge: usize| (triangle[edge] + 1) % corners.len() != triangle[(edge + 1) % 3];
            self.diagonals.push((0..3).map(|edge| u8::from(is_diagonal(edge)) << edge).sum());
            self.triangles.push(triangle.map(|place| corners[place]));
        }
    }
}

/// The outline as seen from outside the face, where it runs counter-clockwise.
fn flatten(corners: impl Iterator<Item = Point>) -> Vec<Point2<f64>> {
    let corners: Vec<_> = corners.collect();
    let Some(&first) = corners.first() else { return Vec::new() };
    let fan = corners.windows(2).map(|edge| (edge[0] - first).cross(&(edge[1] - first)));
    let largest = fan.clone().max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared())).unwrap_or_default();
    let area: Vector = fan.sum();
    // The halves of a bow tie cancel, so its normal comes from its largest triangle.
    let normal = if area.norm() > largest.norm() * 1e-9 { area } else { largest };
    let across = normal.iamax();
    let (x, y) = ((across + 1) % 3, (across + 2) % 3);
    corners.iter().map(|corner| corner - first).map(|at| Point2::new(at[x] * normal[across].signum(), at[y])).collect()
}

/// Twice the area, positive if the outline runs counter-clockwise.
pub(super) fn double_area(outline: &[Point2<f64>]) -> f64 {
    outline.windows(2).map(|edge| (edge[0] - outline[0]).perp(&(edge[1] - outline[0]))).sum()
}

/// Whether it only ever turns left, and goes round once.
fn is_convex(outline: &[Point2<f64>]) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| to - from);
    let edges: Vec<_> = edges.filter(|edge| edge.norm_squared() > 0.0).collect();
    let turns = || edges.iter().zip(edges.iter().cycle().skip(1));
    let turns_left = turns().all(|(a, b)| a.perp(b) >= -1e-12 * a.dot(b).abs());
    let reversals = turns().filter(|(a, b)| (a.y > 0.0) != (b.y > 0.0)).count();
    turns_left && (reversals <= 2 || double_area(outline) == 0.0)
}

/// Triangles that cover an outline exactly, but for its holes. All run counter-clockwise, and their corners are numbered
/// one after another.
pub(super) fn cut(outer: &[Point2<f64>], holes: &[Vec<Point2<f64>>]) -> Result<Vec<[usize; 3]>, CrossesItself> {
    let (mut outline, mut starts, mut places) = (outer.to_vec(), Vec::new(), Vec::<usize>::new());
    for hole in holes {
        starts.push(outline.len());
        outline.extend(hole);
    }
    earcut::Earcut::new().earcut(outline.iter().map(|corner| [corner.x, corner.y]), &starts, &mut places);
    let area = double_area(outer) - holes.iter().map(|hole| double_area(hole)).sum::<f64>();
    let mut covered = 0.0;
    let wind = |&[a, b, c]: &[usize; 3]| {
        let area = double_area(&[outline[a], outline[b], outline[c]]);
        covered += area.abs();
        if area < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    let triangles = places.as_chunks().0.iter().map(wind).collect();
    // Earcut does not complain of a crossed outline, but then the areas differ.
    if (covered - area).abs() <= covered * 1e-6 && covered > 0.0 { Ok(triangles) } else { Err(CrossesItself) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn face(outline: &[[f64; 2]]) -> Result<Mesh, CrossesItself> {
        let mut mesh =
            Mesh { positions: outline.iter().map(|&[x, y]| Point::new(x, y, 0.0)).collect(), ..Mesh::default() };
        mesh.add_face(&(0..outline.len() as u32).collect::<Vec<_>>()).map(|()| mesh)
    }

    #[test]
    fn a_concave_face_keeps_its_area_winding_and_edges() {
        let mut outline = [[2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0], [0.0, 0.0], [2.0, 0.0]];
        for facing in [1.0, -1.0] {
            let mesh = face(&outline).unwrap();
            let areas: Vec<_> = mesh.corners().map(|[a, b, c]| (b - a).cross(&(c - a)).z / 2.0 * facing).collect();
            assert!(areas.iter().all(|&area| area > 0.0));
            assert_eq!(areas.iter().sum::<f64>(), 3.0);
            assert_eq!(mesh.diagonals.iter().map(|bits| 3 - bits.count_ones()).sum::<u32>(), 6);
            outline.reverse();
        }
    }

    #[test]
    fn crossed_outlines_are_refused() {
        let star =
            [0.0_f64, 144.0, 288.0, 72.0, 216.0].map(|angle| [angle.to_radians().cos(), angle.to_radians().sin()]);
        assert_eq!(face(&star), Err(CrossesItself));
        assert_eq!(face(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]), Err(CrossesItself));
    }

    #[test]
    fn a_face_with_no_area_is_kept_since_it_may_stretch() {
        assert_eq!(face(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [0.0, 0.0]]).unwrap().triangles.len(), 2);
    }
}
