//! Closed solids that face outward. The unit ones are built once, and scaled wherever they are used.

use super::region::{Region, edges};
use super::triangulate::double_area;
use super::{CrossesItself, Mesh, Point, Rotation, Transform, Vector};
use nalgebra::Point2;
use std::sync::{Arc, LazyLock};

/// How many sides a round shape has.
pub const SIDES: usize = 48;
/// Enough for a rod that is too thin to show its sides.
const SLENDER_SIDES: usize = 16;

/// Sides of 1, centred.
pub static CUBE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let square = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(Point2::from);
    Arc::new(extrude(&Region { corners: square.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] }, 1.0))
});

/// A radius and a height of 1, centred, along Y.
pub static CYLINDER: LazyLock<Arc<Mesh>> = LazyLock::new(|| cylinder(SIDES));
static SLENDER_CYLINDER: LazyLock<Arc<Mesh>> = LazyLock::new(|| cylinder(SLENDER_SIDES));

/// A radius of 1.
pub static SPHERE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let rings = SIDES / 2;
    let latitude = |ring: usize| {
        let (sin, cos) = (std::f64::consts::PI * ring as f64 / rings as f64).sin_cos();
        Point2::new(if ring == rings { 0.0 } else { sin }, -cos)
    };
    Arc::new(revolve(&(0..=rings).map(latitude).collect::<Vec<_>>(), (0..rings).map(|ring| [ring, ring + 1]), SIDES))
});

/// The same with its poles on Z, where its facets meet those of a cylinder edge to edge.
pub static CAPSULE_END: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let positions = SPHERE.positions.iter().map(|at| Point::new(at.x, -at.z, at.y));
    Arc::new(SPHERE.with_positions(positions.collect(), false))
});

fn cylinder(sides: usize) -> Arc<Mesh> {
    Arc::new(revolve(
        &[[0.0, -0.5], [1.0, -0.5], [1.0, 0.5], [0.0, 0.5]].map(Point2::from),
        [[0, 1], [1, 2], [2, 3]],
        sides,
    ))
}

/// The unit cylinder that suits a rod of these proportions.
pub fn rod_mesh(radius: f64, length: f64) -> &'static Arc<Mesh> {
    if length > radius * 20.0 { &SLENDER_CYLINDER } else { &CYLINDER }
}

/// Lays a unit cylinder between two points.
pub fn rod_transform(radius: f64, from: Point, to: Point) -> Transform {
    let along = to - from;
    // A rod is the same from either end, so the half turn, which has no one axis, is never needed.
    let upward = if along.y < 0.0 { -along } else { along };
    let turn = Rotation::rotation_between(&Vector::y(), &upward).unwrap_or_default();
    let scale = Transform::new_nonuniform_scaling(&Vector::new(radius, along.norm(), radius));
    Transform::new_translation(&nalgebra::center(&from, &to).coords) * turn.to_homogeneous() * scale
}

/// An outline in XY, either way round, given a depth along Z.
pub fn prism(outline: &[Point2<f64>], depth: f64) -> Result<Mesh, CrossesItself> {
    Ok(extrude(&Region::inside(&tidy(outline))?, depth))
}

/// The same, for an outline that must go round only once. One that loops on its inside covers an area twice, which
/// triangles can do too.
pub fn simple_prism(outline: &[Point2<f64>], depth: f64) -> Result<Mesh, CrossesItself> {
    let corners = tidy(outline);
    let edge = |at: usize| corners[(at + 1) % corners.len()] - corners[at % corners.len()];
    let turning: f64 =
        (0..corners.len()).map(|at| edge(at).perp(&edge(at + 1)).atan2(edge(at).dot(&edge(at + 1)))).sum();
    if (turning / std::f64::consts::TAU).round() == 1.0 { prism(&corners, depth) } else { Err(CrossesItself) }
}

/// A profile of radius and height, revolved about Y. Its ends are capped, unless it ends where it began.
pub fn lathe(profile: &[Point2<f64>]) -> Result<Mesh, CrossesItself> {
    let mut outline = profile.to_vec();
    if let [first, .., last] = profile
        && first != last
    {
        outline.extend([last, first].map(|end| Point2::new(0.0, end.y)));
    }
    let region = Region::inside(&tidy(&outline))?;
    Ok(revolve(&region.corners, region.rim(), SIDES))
}

/// The outline counter-clockwise, without its collinear points, which earcut would leave out of a cap.
pub(super) fn tidy(outline: &[Point2<f64>]) -> Vec<Point2<f64>> {
    let in_line = |a: Point2<f64>, b: Point2<f64>, c: Point2<f64>| {
        (b - a).perp(&(c - b)).abs() <= 1e-12 * (b - a).dot(&(c - b)).abs()
    };
    let mut kept = std::collections::VecDeque::new();
    for &corner in outline {
        while kept.len() >= 2 && in_line(kept[kept.len() - 2], kept[kept.len() - 1], corner) {
            kept.pop_back();
        }
        kept.push_back(corner);
    }
    while let count @ 3.. = kept.len() {
        if in_line(kept[count - 2], kept[count - 1], kept[0]) {
            kept.pop_back();
        } else if in_line(kept[count - 1], kept[0], kept[1]) {
            kept.pop_front();
        } else {
            break;
        }
    }
    let mut kept = Vec::from(kept);
    if double_area(&kept) < 0.0 {
        kept.reverse();
    }
    kept
}

/// The solid between two copies of a region.
pub(super) fn extrude(region: &Region, depth: f64) -> Mesh {
    let layer = |z: f64| region.corners.iter().map(move |corner| Point::new(corner.x, corner.y, z));
    let mut mesh = Mesh { positions: layer(depth / 2.0).chain(layer(-depth / 2.0)).collect(), ..Mesh::default() };
    let (count, rim) = (region.corners.len() as u32, region.rim());
    for triangle in &region.triangles {
        let is_diagonal = edges(triangle).map(|edge| u8::from(rim.binary_search(&edge).is_err()));
        mesh.triangles.push(triangle.map(|corner| corner as u32));
        mesh.diagonals.push((0..3).map(|edge| is_diagonal[edge] << edge).sum());
    }
    let mut back = Mesh { triangles: mesh.triangles.clone(), diagonals: mesh.diagonals.clone(), ..Mesh::default() };
    back.turn_inside_out();
    mesh.triangles.extend(back.triangles.iter().map(|triangle| triangle.map(|corner| corner + count)));
    mesh.diagonals.extend(back.diagonals);
    for [from, to] in rim.iter().map(|edge| edge.map(|corner| corner as u32)) {
        mesh.add_convex_face(&[from, from + count, to + count, to]);
    }
    mesh
}

/// Revolves edges about Y. The outline's points are (radius, height), and the edges run counter-clockwise.
fn revolve(outline: &[Point2<f64>], edges: impl IntoIterator<Item = [usize; 2]>, sides: usize) -> Mesh {
    let mut mesh = Mesh::default();
    let is_disc = |a: Point2<f64>, b: Point2<f64>| a.y == b.y && (a.x == 0.0) != (b.x == 0.0);
    let mut rings = vec![Vec::new(); outline.len()];
    let mut ring = |mesh: &mut Mesh, at: usize| -> Vec<u32> {
        if rings[at].is_empty() {
            let (corner, first) = (outline[at], mesh.positions.len());
            let count = if corner.x == 0.0 { 1 } else { sides };
            mesh.positions.extend((0..count).map(|side| {
                let (sin, cos) = (std::f64::consts::TAU * side as f64 / sides as f64).sin_cos();
                Point::new(corner.x * cos, corner.y, -corner.x * sin)
            }));
            rings[at] = (0..sides).map(|side| (first + side % count) as u32).collect();
        }
        rings[at].clone()
    };
    for [from, to] in edges.into_iter().filter(|&[from, to]| outline[from].x > 0.0 || outline[to].x > 0.0) {
        if is_disc(outline[from], outline[to]) {
            let faces_up = outline[to].x == 0.0;
            let mut rim = ring(&mut mesh, if faces_up { from } else { to });
            if !faces_up {
                rim.reverse();
            }
            mesh.add_cut_face(&rim, halve(sides));
            continue;
        }
        let (low, high) = (ring(&mut mesh, from), ring(&mut mesh, to));
        for side in 0..sides {
            let next = (side + 1) % sides;
            let mut corners = vec![low[side], low[next], high[next], high[side]];
            corners.dedup();
            mesh.add_convex_face(&corners);
        }
    }
    mesh
}

/// Triangulates a convex outline by repeatedly clipping every other corner, which gives fewer slivers than a fan.
pub(super) fn halve(corners: usize) -> Vec<[usize; 3]> {
    let mut triangles = Vec::new();
    let mut stride = 1;
    while stride < corners {
        let middles = (stride..corners).step_by(2 * stride);
        let ears = middles
            .map(|middle| [middle - stride, middle, if middle + stride < corners { middle + stride } else { 0 }]);
        triangles.extend(ears.filter(|[first, _, last]| first != last));
        stride *= 2;
    }
    triangles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Circle, TRIANGLES_PER_RACK_TOOTH, TRIANGLES_PER_TOOTH, bar, belt, gear, rack};
    use proptest::prelude::*;
    use std::collections::HashSet;
    use std::f64::consts::{PI, TAU};

    /// The volume of a mesh, which must be closed: each edge is run once each way.
    fn volume(mesh: &Mesh) -> f64 {
        // Corners are told apart by where they are, as in an STL file.
        let places = mesh.corners().map(|corners| corners.map(|at| at.coords.map(|x| (x + 0.0).to_bits())));
        let edges: HashSet<_> = places.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert_eq!(edges.len(), mesh.triangles.len() * 3, "an edge is run twice");
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))), "the mesh is open");
        assert_eq!(edges.iter().map(|edge| edge.0).collect::<HashSet<_>>().len(), mesh.positions.len());
        mesh.corners().map(|[a, b, c]| a.coords.dot(&b.coords.cross(&c.coords)) / 6.0).sum()
    }

    /// The fraction of a circle's area that an inscribed polygon has.
    fn faceted(sides: usize) -> f64 {
        (TAU / sides as f64).sin() * sides as f64 / TAU
    }

    fn assert_close(found: f64, expected: f64, tolerance: f64) {
        assert!((found - expected).abs() <= expected.abs() * tolerance, "{found} is not {expected}");
    }

    #[test]
    fn unit_solids_have_their_volumes() {
        assert_close(volume(&CUBE), 1.0, 1e-12);
        assert_close(volume(&CYLINDER), PI * faceted(SIDES), 1e-12);
        assert_close(volume(&SLENDER_CYLINDER), PI * faceted(SLENDER_SIDES), 1e-12);
        assert_close(volume(&SPHERE), 4.0 / 3.0 * PI, 0.01);
    }

    #[test]
    fn a_closed_profile_makes_a_ring() {
        let profile = [[1.0, 0.0], [1.5, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(Point2::from);
        assert_close(volume(&lathe(&profile).unwrap()), 3.0 * PI * faceted(SIDES), 1e-12);
    }

    /// A square of side 12 with holes of side 2, each reached along one line from a point of what came before it.
    fn keyholes() -> Vec<(Vec<[f64; 2]>, f64)> {
        let hole = |x: f64, y: f64| vec![[x, y], [x, y + 2.0], [x + 2.0, y + 2.0], [x + 2.0, y], [x, y]];
        let plate = |door: [f64; 2], inside: Vec<[f64; 2]>| {
            [vec![[0.0, 0.0], [12.0, 0.0], [12.0, 12.0], [0.0, 12.0], door], inside, vec![door]].concat()
        };
        let chain = |y: f64| [&hole(2.0, 2.0)[..4], &hole(6.0, y), &hole(2.0, 2.0)[3..]].concat();
        vec![
            (plate([0.0, 0.0], hole(2.0, 2.0)), 140.0),
            (plate([0.0, 0.0], hole(5.0, 3.0)), 140.0),
            (plate([0.0, 4.0], hole(5.0, 3.0)), 140.0),
            (plate([0.0, 3.0], hole(5.0, 3.0)), 140.0),
            (plate([0.0, 7.0], [vec![[2.0, 2.0]], hole(5.0, 3.0), vec![[2.0, 2.0]]].concat()), 140.0),
            (plate([0.0, 2.0], chain(2.0)), 136.0),
            (plate([0.0, 0.0], chain(3.0)), 136.0),
            (
                plate(
                    [0.0, 8.0],
                    [hole(3.0, 8.0), vec![[0.0, 8.0], [0.0, 3.0]], hole(3.0, 3.0), vec![[0.0, 3.0]]].concat(),
                ),
                136.0,
            ),
        ]
    }

    #[test]
    fn a_profile_that_runs_in_to_a_hole_makes_a_hollow_ring() {
        let profile: Vec<_> =
            keyholes()[2].0.iter().chain(&[[0.0, 0.0]]).map(|&[x, y]| Point2::new(x + 1.0, y)).collect();
        // By Pappus's theorem, with both centroids 7 from the axis.
        assert_close(volume(&lathe(&profile).unwrap()), 140.0 * TAU * 7.0 * faceted(SIDES), 1e-12);
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn an_outline_that_runs_in_to_a_hole_makes_a_closed_prism(angle in prop_oneof![Just(0.0), 0.0..TAU], start in 0..11_usize, backward: bool) {
            for (corners, area) in keyholes() {
                let mut outline: Vec<_> = corners.iter().map(|&at| nalgebra::Rotation2::new(angle) * Point2::from(at)).collect();
                outline.rotate_left(start);
                if backward {
                    outline.reverse();
                }
                assert_close(volume(&prism(&outline, 3.0).unwrap()), area * 3.0, 1e-9);
            }
        }

        #[test]
        fn a_prism_holds_its_area_times_its_depth(radii in prop::collection::vec(0.2..5.0, 3..30), depth in 0.1..9.0, clockwise: bool) {
            let step = TAU / radii.len() as f64 * if clockwise { -1.0 } else { 1.0 };
            let corner = |(at, radius): (usize, &f64)| Point2::new((step * at as f64).cos(), (step * at as f64).sin()) * *radius;
            let outline: Vec<_> = radii.iter().enumerate().map(corner).collect();
            let area: f64 = radii.iter().zip(radii.iter().cycle().skip(1)).map(|(a, b)| a * b * step.sin().abs() / 2.0).sum();
            assert_close(volume(&prism(&outline, depth).unwrap()), area * depth, 1e-9);
        }

        #[test]
        fn a_lathe_holds_its_frustums(mut radii in prop::collection::vec(0.2..5.0, 2..12), pointed: bool, downward: bool) {
            if pointed {
                radii.push(0.0);
            }
            let rise = if downward { -1.0 } else { 1.0 };
            let profile: Vec<_> = radii.iter().enumerate().map(|(at, &radius)| Point2::new(radius, at as f64 * rise)).collect();
            let frustums: f64 = radii.windows(2).map(|r| PI * (r[0] * r[0] + r[0] * r[1] + r[1] * r[1]) / 3.0).sum();
            assert_close(volume(&lathe(&profile).unwrap()), frustums * faceted(SIDES), 1e-9);
        }

        #[test]
        fn a_gear_holds_about_its_pitch_cylinder(module in 0.1..3.0, teeth in 6_usize..120, depth in 0.1..4.0) {
            let mesh = gear(module, teeth, depth);
            let pitch_radius: f64 = module * teeth as f64 / 2.0;
            assert_close(volume(&mesh), PI * pitch_radius.powi(2) * depth, 1.2 / teeth as f64);
            prop_assert!(mesh.triangles.len() <= teeth * TRIANGLES_PER_TOOTH);
        }

        #[test]
        fn a_rack_is_its_back_and_its_teeth(module in 0.1..3.0_f64, teeth in 1_usize..40) {
            let mesh = rack(module, teeth, 2.0);
            // A tooth is 2.25 high, and its middle is 0.125 below the pitch line.
            let tooth = 2.25 * (PI / 2.0 - 0.06 + 0.25 * 20_f64.to_radians().tan());
            assert_close(volume(&mesh), 2.0 * teeth as f64 * module.powi(2) * (1.25 * PI + tooth), 1e-9);
            prop_assert!(mesh.triangles.len() <= teeth * TRIANGLES_PER_RACK_TOOTH);
        }

        #[test]
        fn a_bar_round_a_polygon_leaves_a_hole(sides in 3_usize..9, side in 4.0..50.0_f64, phase in 0.0..TAU, unit in -6..6) {
            let (n, unit) = (sides as f64, 10_f64.powi(unit));
            let corner = |at: usize| phase + TAU * (at % sides) as f64 / n;
            let radius = unit * side / 2.0 / (PI / n).sin();
            let path: Vec<_> = (0..=sides).map(|at| Point2::new(corner(at).cos(), corner(at).sin()) * radius).collect();
            // Outside, the corners add up to a disc. Inside, they overlap.
            let area = 2.0 * n * side + PI - n * (PI / n).tan();
            assert_close(volume(&bar(2.0 * unit, unit, &path, 1).unwrap()), area * unit.powi(3), 1e-3);
        }

        #[test]
        fn a_bar_along_any_path_is_closed(path in prop::collection::vec([-4..4, -4..4], 2..9), width in 0.3..3.0_f64) {
            let path: Vec<_> = path.into_iter().map(|at| Point2::from(at.map(f64::from))).collect();
            let lengths = || path.windows(2).map(|pair| (pair[1] - pair[0]).norm());
            let area = |length: f64| length * width + PI * width * width / 4.0;
            let found = volume(&bar(width, 1.0, &path, 99).unwrap());
            prop_assert!((0.99 * area(lengths().fold(0.0, f64::max))..=area(lengths().sum())).contains(&found));
        }

        #[test]
        fn a_belt_is_as_long_as_its_hull(circles in prop::collection::vec([-5..5, -5..5, 1..4], 1..8)) {
            let circles: Vec<_> = circles.into_iter().map(|circle| circle.map(f64::from)).collect();
            // By Cauchy's formula, the perimeter is the integral of the support function.
            let support = |angle: f64| circles.iter().map(|[x, y, r]| x * angle.cos() + y * angle.sin() + r).fold(f64::MIN, f64::max);
            let perimeter: f64 = (0..3600).map(|step| support(TAU * f64::from(step) / 3600.0) * TAU / 3600.0).sum();
            let circles: Vec<_> = circles.iter().map(|&[x, y, radius]| Circle { centre: Point2::new(x, y), radius }).collect();
            assert_close(volume(&belt(0.5, 2.0, &circles)), perimeter + PI * 0.5, 3e-3);
        }

        #[test]
        fn a_rod_joins_its_ends(from in prop::array::uniform3(-9.0..9.0), to in prop::array::uniform3(-9.0..9.0)) {
            let (from, to) = (Point::from(from), Point::from(to));
            let transform = rod_transform(0.5, from, to);
            let end = transform.transform_point(&Point::new(0.0, 0.5, 0.0));
            prop_assert!((end - from).norm().min((end - to).norm()) < 1e-9);
            assert_close(transform.determinant(), 0.25 * (to - from).norm(), 1e-9);
        }
    }
}
