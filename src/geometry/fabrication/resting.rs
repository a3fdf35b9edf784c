//! Lays a solid on the plane Z = 0.

use super::ROUNDING;
use crate::geometry::{Bounds, Mesh, Point, Rotation, Vector};
use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

/// Only so many of the largest faces are tried.
const FACES_TRIED: usize = 256;

/// The triangles in one plane.
struct BaseFace {
    /// Along its normal.
    area: Vector,
    corner: Point,
    /// Its longest edge.
    length: f64,
}

/// Turns a solid onto its broadest face, and says whether it is flat. A flat one could be cut
/// from a sheet: its walls are square to two parallel faces, and it is no thicker than it is long.
pub fn lay_flat(mesh: &mut Mesh) -> bool {
    let size = Bounds::of(mesh.positions.iter().copied()).size();
    let (tolerance, bases) = (ROUNDING * size, bases(mesh, size));
    let sheets = bases.iter().filter_map(|&down| Some((down, thickness(mesh, down, tolerance)?)));
    let sheet = sheets.reduce(|best, next| if next.1 < best.1 - tolerance { next } else { best });
    // Either side of a sheet will do, so it keeps facing the way that it was drawn.
    let down = sheet.map(|(down, _)| -down * down[down.iamax()].signum()).or(bases.first().copied());
    let over = Rotation::from_axis_angle(&Vector::x_axis(), PI);
    let turn = Rotation::rotation_between(&down.unwrap_or(-Vector::z()), &-Vector::z()).unwrap_or(over);
    // Quarter turns are made exact, so that round sizes stay round.
    let exact = |entry: f64| if (entry - entry.round()).abs() < 1e-12 { entry.round() } else { entry };
    let turn = squared_up(mesh, turn).to_rotation_matrix().into_inner().map(exact);
    mesh.positions.iter_mut().for_each(|position| *position = turn * *position);
    let floor = Bounds::of(mesh.positions.iter().copied()).low.z;
    mesh.positions.iter_mut().for_each(|position| position.z -= floor);
    sheet.is_some()
}

/// The outward normals of the flat faces that the solid could lie on, the broadest first. Of equals, the lowest is first.
fn bases(mesh: &Mesh, size: f64) -> Vec<Vector> {
    let (mut planes, origin) = (BTreeMap::<_, BaseFace>::new(), mesh.positions[0]);
    for [a, b, c] in mesh.corners() {
        let area = (b - a).cross(&(c - a));
        if let Some(normal) = area.try_normalize(0.0) {
            let plane =
                [normal.x, normal.y, normal.z, normal.dot(&(a - origin)) / size].map(|x| (x * 997.0).round() as i32);
            let face = planes.entry(plane).or_insert(BaseFace { area: Vector::zeros(), corner: a, length: 0.0 });
            face.area += area;
            face.length = face.length.max((b - a).norm()).max((c - b).norm()).max((a - c).norm());
        }
    }
    let mut faces = Vec::from_iter(planes.into_values());
    // Area times width, so that a rod stands on its end and does not lie on one facet.
    let merit =
        |BaseFace { area, length, .. }: &BaseFace| area.norm() / length * (area.norm() - 1e-4 * area.z - 5e-5 * area.y);
    faces.sort_by(|one, other| merit(other).total_cmp(&merit(one)));
    let is_base = |BaseFace { area, corner, .. }: &BaseFace| {
        let most = 1e-4 * size * area.norm();
        mesh.positions.iter().all(|position| area.dot(&(position - corner)) <= most)
    };
    faces.into_iter().take(FACES_TRIED).filter(is_base).map(|face| face.area.normalize()).collect()
}

/// The turn about Z that lines one of the solid's own axes up with X or Y, and leaves it the least footprint. `turn` has
/// laid it down.
fn squared_up(mesh: &Mesh, turn: Rotation) -> Rotation {
    let lined_up = |axis: Vector| {
        let along = (turn * axis).xy().try_normalize(0.1)?;
        let angle = along.y.atan2(along.x);
        let turn = Rotation::from_axis_angle(&Vector::z_axis(), (angle / FRAC_PI_2).round() * FRAC_PI_2 - angle) * turn;
        Some((turn, Bounds::of(mesh.positions.iter().map(|position| turn * position)).extent().xy().product()))
    };
    let turns = [Vector::x(), Vector::y(), Vector::z()].into_iter().filter_map(lined_up);
    turns.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(turn, |best| best.0)
}

/// How thick the solid is along a direction, if it is flat that way.
fn thickness(mesh: &Mesh, down: Vector, tolerance: f64) -> Option<f64> {
    let (origin, mut length) = (mesh.positions[0], 0.0_f64);
    let height = |point: &Point| down.dot(&(point - origin));
    let [low, high] =
        mesh.positions.iter().map(height).fold([0.0_f64; 2], |[low, high], at| [low.min(at), high.max(at)]);
    let is_face_or_wall = |corners @ [a, b, c]: [Point; 3]| {
        let is_at = |level: f64| corners.iter().all(|corner| (height(corner) - level).abs() <= tolerance);
        let [one, other] = [b - a, c - a].map(|side| side.cross(&down));
        is_at(low) || is_at(high) || one.cross(&other).norm() <= tolerance * one.norm().max(other.norm())
    };
    if !mesh.corners().all(is_face_or_wall) {
        return None;
    }
    // The farthest point from the farthest point is about as far as any two are apart.
    let mut from = origin;
    for _ in 0..2 {
        let across = |point: &Point| (point - from).cross(&down).norm();
        let farthest = *mesh.positions.iter().max_by(|one, other| across(one).total_cmp(&across(other)))?;
        (length, from) = (across(&farthest), farthest);
    }
    (high - low <= length + tolerance && high - low > 2.0 * tolerance).then_some(high - low)
}
