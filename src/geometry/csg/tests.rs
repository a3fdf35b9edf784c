use super::*;
use crate::geometry::{Vector, is_closed, shapes, turn, volume};
use proptest::prelude::*;
use std::collections::HashSet;
use std::f64::consts::TAU;

const RED: Color = Color([255, 0, 0]);
const BLUE: Color = Color([0, 0, 255]);

fn operand(mesh: &Arc<Mesh>, size: Vector, at: Vector, color: Option<Color>) -> Operand {
    let transform = Transform::new_nonuniform_scaling(&size).append_translation(&at);
    Operand { pieces: vec![(mesh.clone(), color)], transform, is_cut: color.is_none() }
}

fn placed(operands: &[Operand], place: &Transform) -> Vec<Operand> {
    operands.iter().map(|operand| Operand { transform: place * operand.transform, ..operand.clone() }).collect()
}

fn area(mesh: &Mesh) -> f64 {
    mesh.corners().map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0).sum()
}

/// Whether each edge is run once each way, when corners are told apart as in an STL file.
fn is_watertight(mesh: &Mesh) -> bool {
    let places = mesh.corners().map(|corners| corners.map(|at| at.map(|x| (x as f32 + 0.0).to_bits())));
    let edges: HashSet<_> = places.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    edges.len() == 3 * mesh.triangles.len() && edges.iter().all(|&(from, to)| from != to && edges.contains(&(to, from)))
}

/// A scale that no binary number holds, and a turn that is none, square or anything.
fn placement() -> impl Strategy<Value = (f64, Transform)> {
    let angles = prop_oneof![Just([0.0; 3]), Just([90.0, 0.0, 270.0]), prop::array::uniform3(0.0..360.0)];
    (prop::sample::select(vec![1.0, 0.1, 0.0007, 33.3]), angles, -9.0..9.0).prop_map(|(unit, angles, shift)| {
        (unit, turn(angles.into()).to_homogeneous().append_translation(&Vector::repeat(shift)).append_scaling(unit))
    })
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    /// On a coarse grid most faces are flush with others. A skin or a crack has no volume, but shows in the area.
    #[test]
    fn boxes_on_a_grid_leave_the_cells_that_they_should(
        boxes in prop::collection::vec(([0..3, 0..3, 0..3], [1..4, 1..4, 1..4], any::<bool>()), 2..8),
        (unit, place) in placement(),
    ) {
        let (mut cells, mut operands, mut emptied) = (HashSet::new(), Vec::new(), None);
        for (index, &(low, size, is_cut)) in boxes.iter().enumerate() {
            let (low, size, is_cut) = (nalgebra::Vector3::<i32>::from(low), nalgebra::Vector3::from(size), is_cut && index > 0);
            for cell in (0..size.product()).map(|at: i32| low + nalgebra::vector![at % size.x, at / size.x % size.y, at / size.x / size.y]) {
                _ = if is_cut { cells.remove(&cell) } else { cells.insert(cell) };
            }
            emptied = emptied.or(cells.is_empty().then_some(index));
            let color = (!is_cut).then_some([RED, BLUE][index % 2]);
            operands.push(operand(&shapes::CUBE, size.cast(), low.cast() + size.cast() / 2.0, color));
        }
        let combined = combine(&placed(&operands, &place), 1e6);
        prop_assert_eq!(combined.as_ref().err().copied(), emptied.map(|index| (CutFault::LeavesNothing, index)));
        let Ok(Combined { closed, pieces, .. }) = combined else { return Ok(()) };
        let sides = || (0..3).flat_map(|axis| [-1, 1].map(|way| nalgebra::Vector3::ith(axis, way)));
        let faces = cells.iter().flat_map(|cell| sides().map(move |side| cell + side)).filter(|cell| !cells.contains(cell));
        prop_assert!(is_closed(&closed));
        prop_assert!((volume(&closed) / unit.powi(3) - cells.len() as f64).abs() < 1e-5);
        let (found, expected) = (pieces.iter().map(|(mesh, _)| area(mesh)).sum::<f64>() / unit.powi(2), faces.count() as f64);
        prop_assert!((found - expected).abs() < 1e-4, "the area is {found}, not {expected}");
        // Cells that meet only along an edge have four faces at it.
        let is_pinched = cells.iter().any(|cell| sides().any(|a| sides().any(|b| {
            a.dot(&b) == 0 && cells.contains(&(cell + a + b)) && !cells.contains(&(cell + a)) && !cells.contains(&(cell + b))
        })));
        prop_assert!(is_pinched || is_watertight(&closed));
    }

}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn round_holes_flush_with_a_plate_take_out_their_prisms(
        holes in prop::collection::vec((0.05..0.45_f64, prop::sample::select(vec![0.3, 1.0, 2.0]), 0.0..0.9_f64), 1..6),
 has_pins in any::<bool>(),
        (unit, place) in placement(),
    ) {
        let length = holes.len() as f64;
        let mut operands = vec![operand(&shapes::CUBE, Vector::new(length, 1.0, 1.0), Vector::x() * length / 2.0, Some(RED))];
        let (mut left, mut surface) = (length, 4.0 * length + 2.0);
        let (disc, rim) = (24.0 * (TAU / 48.0).sin(), 96.0 * (TAU / 96.0).sin());
        for (index, &(radius, depth, pin)) in holes.iter().enumerate() {
            let at = Vector::new(index as f64 + 0.5, 0.5 - depth / 2.0, 0.0);
            // A narrower hole within it takes out no more.
            for radius in [radius].into_iter().chain(has_pins.then_some(radius * (pin + 0.1))) {
                operands.push(operand(&shapes::CYLINDER, Vector::new(radius, depth, radius), at, None));
            }
            left -= disc * radius * radius * depth.min(1.0);
            surface += rim * radius * depth.min(1.0) - if depth < 1.0 { 0.0 } else { 2.0 * disc * radius * radius };
        }
        let closed = combine(&placed(&operands, &place), 1e6).unwrap().closed;
        prop_assert!(is_watertight(&closed));
        prop_assert!((volume(&closed) / unit.powi(3) - left).abs() < 1e-5);
        prop_assert!((area(&closed) / unit.powi(2) - surface).abs() < 1e-4);
    }

    #[test]
    fn any_plane_through_its_centre_halves_a_symmetric_solid(angles in prop::array::uniform3(0.0..360.0), (unit, place) in placement()) {
        let mut half = operand(&shapes::CUBE, Vector::repeat(20.0), Vector::x() * 10.0, None);
        half.transform = turn(angles.into()).to_homogeneous() * half.transform;
        let operands = [
            operand(&shapes::CYLINDER, Vector::new(2.0, 1.0, 2.0), Vector::zeros(), Some(RED)),
            operand(&shapes::CYLINDER, Vector::new(1.0, 3.0, 1.0), Vector::zeros(), Some(BLUE)),
            half,
        ];
        let closed = combine(&placed(&operands, &place), 1e6).unwrap().closed;
        prop_assert!(is_watertight(&closed));
        prop_assert!((volume(&closed) / unit.powi(3) - 72.0 * (TAU / 48.0).sin()).abs() < 1e-5);
    }
}

#[test]
fn faces_keep_their_colours_and_a_hole_takes_that_of_its_rim() {
    let cube = |size: [f64; 3], x: f64, color| operand(&shapes::CUBE, size.into(), Vector::x() * x, color);
    let green = Color([0, 255, 0]);
    let operands = [
        cube([10.0, 4.0, 1.0], 0.0, Some(RED)),
        cube([2.0, 2.0, 1.0], 0.0, Some(BLUE)),
        cube([1.0, 1.0, 5.0], 0.0, None),
        Operand { is_cut: true, ..cube([1.0, 1.0, 5.0], 3.0, Some(green)) },
    ];
    let Combined { closed, pieces, .. } = combine(&operands, 1e6).unwrap();
    let areas: Vec<_> = pieces.iter().map(|(mesh, color)| (*color, area(mesh))).collect();
    assert_eq!(areas, [(BLUE, 2.0 * 3.0 + 4.0), (green, 4.0), (RED, 2.0 * 35.0 + 28.0)]);
    assert_eq!(closed.bounds(&Transform::identity()).high, [5.0, 2.0, 0.5].into());
}

#[test]
fn a_grid_of_holes_is_drilled_without_a_boolean() {
    let hole = |at: usize| Vector::new((at % 10) as f64 - 4.5, 0.0, (at / 10) as f64 - 4.5);
    let holes = (0..100).map(|at| operand(&shapes::CYLINDER, Vector::new(0.3, 1.0, 0.3), hole(at), None));
    let plate = operand(&shapes::CUBE, Vector::new(10.0, 1.0, 10.0), Vector::zeros(), Some(RED));
    let operands: Vec<_> = [plate].into_iter().chain(holes).collect();
    for angles in [[0.0; 3], [90.0, 0.0, 0.0], [10.0, 20.0, 30.0]] {
        // A boolean would be more work than this allows.
        let closed = combine(&placed(&operands, &turn(angles.into()).to_homogeneous()), 0.0).unwrap().closed;
        assert!(is_watertight(&closed));
        assert!((volume(&closed) - 100.0 * (1.0 - 0.09 * 24.0 * (TAU / 48.0).sin())).abs() < 1e-4);
    }
}

#[test]
fn holes_whose_boxes_overlap_are_drilled_too_unless_they_meet() {
    let drilled = |apart: f64| {
        let hole = |at: f64| operand(&shapes::CYLINDER, Vector::repeat(1.0), Vector::new(at, 0.0, at), None);
        let plate = operand(&shapes::CUBE, Vector::new(10.0, 1.0, 10.0), Vector::zeros(), Some(RED));
        combine(&[plate, hole(0.0), hole(apart)], 0.0).map(|combined| volume(&combined.closed))
    };
    assert!((drilled(1.5).unwrap() - (100.0 - 48.0 * (TAU / 48.0).sin())).abs() < 1e-4);
    assert!(matches!(drilled(1.4), Err((CutFault::TooMuchWork, _))));
}
