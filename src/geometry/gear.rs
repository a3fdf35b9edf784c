//! Spur gears with standard involute teeth, and racks, so that any two of one module mesh.

use super::Mesh;
use super::region::Region;
use super::shapes::{extrude, halve};
use nalgebra::Point2;
use std::f64::consts::{PI, TAU};

const PRESSURE_ANGLE: f64 = 20.0 * PI / 180.0;
/// In modules: how far a tooth stands out from the pitch circle, how deep a gap is, and the play between teeth.
const ADDENDUM: f64 = 1.0;
const DEDENDUM: f64 = 1.25;
const BACKLASH: f64 = 0.06;
const FLANK_STEPS: usize = 4;

/// The most triangles that one tooth adds.
pub const TRIANGLES_PER_TOOTH: usize = 8 * (FLANK_STEPS + 2);

/// A gear about Z, with a tooth on +X. It needs at least three teeth.
pub fn gear(module: f64, teeth: usize, depth: f64) -> Mesh {
    let flank = flank(teeth as f64);
    let mut outline = Vec::new();
    let mut cap = Vec::new();
    let mut hub = Vec::new();
    for tooth in 0..teeth {
        let first = outline.len();
        let rising = flank.iter().map(|&(radius, angle)| (radius, -angle));
        outline.extend(rising.chain(flank.iter().rev().copied()).map(|(radius, angle)| {
            let (sin, cos) = (angle + TAU * tooth as f64 / teeth as f64).sin_cos();
            Point2::new(cos, sin) * radius * module
        }));
        cap.extend(halve(2 * flank.len()).into_iter().map(|triangle| triangle.map(|corner| first + corner)));
        hub.extend([first, outline.len() - 1]);
    }
    cap.extend(halve(hub.len()).into_iter().map(|triangle| triangle.map(|corner| hub[corner])));
    extrude(&Region { corners: outline, triangles: cap }, depth)
}

/// The most triangles that one tooth of a rack adds.
pub const TRIANGLES_PER_RACK_TOOTH: usize = 28;

/// A rack whose pitch line is centred on X, with its teeth toward +Y. It ends in the middle of a gap.
pub fn rack(module: f64, teeth: usize, depth: f64) -> Mesh {
    let (end, back) = (PI * teeth as f64 / 2.0, -2.0 * DEDENDUM);
    let mut outline = vec![[-end, back], [end, back], [end, -DEDENDUM]];
    let (mut cap, mut root) = (Vec::new(), vec![1, 2]);
    for tooth in 0..teeth {
        let (middle, first) = (end - PI * (tooth as f64 + 0.5), outline.len());
        let half = |height: f64| (PI / 2.0 - BACKLASH) / 2.0 - height * PRESSURE_ANGLE.tan();
        let corners = [(1.0, -DEDENDUM), (1.0, ADDENDUM), (-1.0, ADDENDUM), (-1.0, -DEDENDUM)];
        outline.extend(corners.map(|(side, height)| [middle + side * half(height), height]));
        cap.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        root.extend([first, first + 3]);
    }
    root.push(outline.len());
    outline.push([-end, -DEDENDUM]);
    cap.extend(root.windows(2).map(|edge| [0, edge[0], edge[1]]));
    let corners = outline.into_iter().map(|corner| Point2::from(corner) * module).collect();
    extrude(&Region { corners, triangles: cap }, depth)
}

/// One side of a tooth from root to tip, as radii in modules and angles from the tooth's middle.
fn flank(teeth: f64) -> Vec<(f64, f64)> {
    let pitch = teeth / 2.0;
    let (base, root, tip) = (pitch * PRESSURE_ANGLE.cos(), pitch - DEDENDUM, pitch + ADDENDUM);
    let involute = |radius: f64| {
        let pressure = (base / radius).min(1.0).acos();
        pressure.tan() - pressure
    };
    let at_base = (PI / 2.0 - BACKLASH) / teeth + involute(pitch);
    let start = base.max(root);
    let curve = (0..=FLANK_STEPS).map(|step| start + (tip - start) * (step as f64 / FLANK_STEPS as f64).powf(1.5));
    // Below the base circle there is no involute, and the flank runs straight to the centre.
    (root < base).then_some(root).into_iter().chain(curve).map(|radius| (radius, at_base - involute(radius))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{Isometry2, Vector2};

    fn outline(teeth: usize, place: Isometry2<f64>) -> Vec<Point2<f64>> {
        gear(1.0, teeth, 1.0)
            .positions
            .iter()
            .filter(|corner| corner.z > 0.0)
            .map(|corner| place * corner.xy())
            .collect()
    }

    fn contains(outline: &[Point2<f64>], point: &Point2<f64>) -> bool {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let crossed = edges.filter(|(a, b)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        });
        crossed.count() % 2 == 1
    }

    #[test]
    fn a_gear_rolls_along_a_rack_without_overlap() {
        let rack: Vec<_> =
            rack(1.0, 7, 1.0).positions.iter().filter(|corner| corner.z > 0.0).map(|at| at.xy()).collect();
        for step in 0..24 {
            let along = PI * f64::from(step) / 24.0;
            let gear = outline(20, Isometry2::new(Vector2::new(along, 10.0), -PI / 2.0 + PI / 20.0 - along / 10.0));
            assert!(!gear.iter().any(|at| contains(&rack, at)) && !rack.iter().any(|at| contains(&gear, at)));
            // A tenth of a module to either side is more than the play.
            for shift in [-0.1, 0.1] {
                assert!(gear.iter().any(|at| contains(&rack, &(at + Vector2::x() * shift))));
            }
        }
    }

    #[test]
    fn gears_roll_on_each_other_without_overlap() {
        for (small, large) in [(14, 14), (18, 45), (20, 90)] {
            for step in 0..24 {
                let angle = TAU / small as f64 * f64::from(step) / 24.0;
                let driven = PI + PI / large as f64 - angle * small as f64 / large as f64;
                let a = outline(small, Isometry2::rotation(angle));
                let b = outline(large, Isometry2::new(Vector2::new((small + large) as f64 / 2.0, 0.0), driven));
                assert!(!a.iter().any(|corner| contains(&b, corner)) && !b.iter().any(|corner| contains(&a, corner)));
                let gap = a.iter().flat_map(|p| b.iter().map(move |q| (p - q).norm())).fold(f64::MAX, f64::min);
                assert!(gap < 0.45, "the teeth are {gap} modules apart");
            }
        }
    }
}
