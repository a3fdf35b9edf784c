//! The trees and GJK against brute force over all triangles, by elementary geometry.

use super::*;
use crate::geometry::{Frame, Mesh, Point, Transform, Vector, gear, shapes, turn};
use proptest::prelude::*;

fn to_segment(point: Point, a: Point, b: Point) -> f64 {
    (a + (b - a) * ((point - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0) - point).norm()
}

fn edges([a, b, c]: [Point; 3]) -> [(Point, Point); 3] {
    [(a, b), (b, c), (c, a)]
}

fn from_edge_to_triangle((p, q): (Point, Point), triangle @ [a, b, c]: [Point; 3]) -> f64 {
    let normal = (b - a).cross(&(c - a)).normalize();
    let is_over = |at: Point| edges(triangle).iter().all(|(a, b)| (b - a).cross(&(at - a)).dot(&normal) >= 0.0);
    let [above, below] = [p, q].map(|end| (end - a).dot(&normal));
    if above * below < 0.0 && is_over(p + (q - p) * above / (above - below)) {
        return 0.0;
    }
    let to_edge = |(a, b): (Point, Point)| {
        let across = (q - p).cross(&(b - a));
        let fraction = (a - p).cross(&(b - a)).dot(&across) / across.norm_squared().max(1e-300);
        to_segment(p, a, b).min(to_segment(p + (q - p) * fraction.clamp(0.0, 1.0), a, b))
    };
    edges(triangle).map(to_edge).into_iter().fold(if is_over(p) { above.abs() } else { f64::INFINITY }, f64::min)
}

/// By the solid angle that the faces fill.
fn encloses(mesh: &Mesh, point: Point) -> bool {
    let half_angle = |corners: [Point; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize());
        a.dot(&b.cross(&c)).atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a))
    };
    mesh.corners().map(half_angle).sum::<f64>() > std::f64::consts::PI
}

fn brute_force(one: &Mesh, other: &Mesh) -> f64 {
    let one_way = |from: &Mesh, to: &Mesh| {
        let all = from
            .corners()
            .flat_map(edges)
            .flat_map(|edge| to.corners().map(move |own| from_edge_to_triangle(edge, own)));
        if encloses(to, from.positions[0]) { 0.0 } else { all.fold(f64::INFINITY, f64::min) }
    };
    one_way(one, other).min(one_way(other, one))
}

/// A solid, and its faces.
fn solid() -> impl Strategy<Value = (usize, [f64; 3])> {
    (0..4_usize, prop_oneof![[0.02..0.2, 0.02..0.2, 0.02..0.2], [0.1..4.0, 0.1..4.0, 0.1..4.0], Just([2.0; 3])])
}

fn build((kind, scale): (usize, [f64; 3])) -> (Solid, Mesh) {
    let fork = [[-1., -1.], [1., -1.], [1., 1.], [-1., 1.], [-1., 0.5], [0.5, 0.5], [0.5, -0.5], [-1., -0.5]];
    let transform = Transform::new_nonuniform_scaling(&scale.into());
    let mesh = match kind {
        0 | 1 => Mesh::clone(&shapes::CUBE),
        2 => shapes::prism(&fork.map(Into::into), 1.0).unwrap(),
        _ => gear(0.4, 4, 1.0),
    };
    let mesh = mesh.transformed(&transform);
    let whole = Solid::new(vec![Convex::whole(UnitSolid::Cube, &transform, 0.0)], &[]);
    (if kind == 0 { whole } else { Solid::new(Vec::new(), std::slice::from_ref(&mesh)) }, mesh)
}

/// Half are square to the axes, where faces are parallel or flush.
fn frame() -> impl Strategy<Value = Frame> {
    let square = ([-6..6, -3..3, -2..2], [0..4, 0..4, 0..4])
        .prop_map(|(at, turns)| (at.map(|x| f64::from(x) / 2.0), turns.map(|x| f64::from(x) * 90.0)));
    prop_oneof![square, ([-3.0..3.0, -2.0..2.0, -1.0..1.0], [0.0..360.0, 0.0..360.0, 0.0..360.0])]
        .prop_map(|(at, angles)| Frame::from_parts(Vector::from(at).into(), turn(angles.into())))
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn the_distance_is_that_of_the_nearest_triangles(a in solid(), b in solid(), frame in frame()) {
        let ((a, a_faces), (b, b_faces)) = (build(a), build(b));
        let expected = brute_force(&a_faces, &b_faces.transformed(&frame.to_homogeneous()));
        let Nearest { distance, points: [p, q] } = nearest([&a, &b], &frame, 0.0, f64::INFINITY).unwrap();
        prop_assert!((distance - expected).abs() < 1e-8, "{distance} is not {expected}");
        prop_assert!(((p - q).norm() - expected).abs() < 1e-7);
        prop_assert!(is_within([&a, &b], &frame, expected + 1e-7));
        prop_assert!(expected < 1e-6 || !is_within([&a, &b], &frame, expected - 1e-7));
    }

    #[test]
    fn a_step_is_never_proved_wider_than_it_is(a in solid(), b in solid(), start in frame(), slide in -4.0..4.0) {
        let (a, b) = (build(a).0, build(b).0);
        let at = |t: f64| Frame::new(Vector::x() * slide * t, Vector::new(0.1, 0.2, 0.1) * t) * start;
        let gap = |step: u32| nearest([&a, &b], &at(f64::from(step) / 32.0), 0.0, f64::INFINITY).unwrap().distance;
        let (least, frames) = ((0..=32).map(gap).fold(f64::INFINITY, f64::min), [0.0, 0.25, 0.5, 0.75, 1.0].map(at));
        prop_assert!(least == 0.0 || !stays_beyond([&a, &b], &frames, least + 1e-9));
        prop_assert!(least < 1.0 || stays_beyond([&a, &b], &frames, least - 0.9));
    }
}
