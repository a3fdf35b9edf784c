//! The `flat` style, as plainly as it can be written: every triangle against every sample, in `f64`. It tests edges in
//! homogeneous coordinates, so it needs no clipping, and it shares no code with the renderer.

use super::*;

/// The renderer snaps corners to 1/256 of a pixel, so a sample this near an edge may go either way.
const EDGE_DOUBT: f64 = 0.004;
/// Each item has a depth bias, which pushes its faces back by up to this many pixels' worth of their slope.
const DEPTH_DOUBT: f64 = 0.04;

/// A triangle at one sample.
struct Fragment {
    /// The least and the greatest that it may be.
    depth: [f64; 2],
    color: Vector,
    is_certain: bool,
}

/// For each pixel, the least and the greatest that each channel may be, on black.
pub fn flat(list: &DrawList, camera: &Camera, antialias: bool, [width, height]: [usize; 2]) -> Vec<[Vector; 2]> {
    let eighths: &[[f64; 2]] =
        if antialias { &[[-1.0, 3.0], [3.0, 1.0], [-3.0, -1.0], [1.0, -3.0]] } else { &[[0.0; 2]] };
    let focal = height as f64 / 2.0 / (camera.fov.to_radians() / 2.0).tan();
    // Each sample's line of sight, in view space, as the X and Y that it has at Z = -1.
    let sights = (0..width * height).flat_map(|pixel| {
        let (x, y) =
            ((pixel % width) as f64 + 0.5 - width as f64 / 2.0, (pixel / width) as f64 + 0.5 - height as f64 / 2.0);
        eighths.iter().map(move |[right, down]| [(x + right / 8.0) / focal, -(y + down / 8.0) / focal])
    });
    let mut samples: Vec<_> = sights.map(|sight| (sight, Vec::new())).collect();
    let view = nalgebra::Matrix4::look_at_rh(&camera.eye, &camera.target, &camera.up);
    let fixed_depth = (camera.projection == Projection::Orthographic).then(|| (camera.eye - camera.target).norm());
    let near = if fixed_depth.is_some() { f64::MIN } else { 2e-4 * list.stage.bounds.size() };
    for item in &list.items {
        for corners in item.prepared.mesh().corners() {
            let mut corners = corners.map(|corner| (view * item.transform).transform_point(&corner).coords);
            if item.transform.determinant() < 0.0 {
                corners.swap(1, 2);
            }
            let [a, b, c] =
                corners.map(|corner| Vector::new(corner.x, corner.y, fixed_depth.map_or(corner.z, |depth| -depth)));
            let side = a.dot(&b.cross(&c)).signum();
            if side > 0.0 && !item.two_sided {
                continue;
            }
            let normal = (corners[1] - corners[0]).cross(&(corners[2] - corners[0])).normalize() * -side;
            let light = 0.5 + 0.5 * normal.dot(&Vector::new(-2.0, 3.0, 1.0).normalize()).max(0.0);
            let edges: [[f64; 3]; 3] = [b.cross(&c), c.cross(&a), a.cross(&b)].map(|edge| (edge * side).into());
            let doubts = edges.map(|[x, y, _]| EDGE_DOUBT * x.hypot(y) / focal);
            for ([x, y], fragments) in &mut samples {
                let weight_at = |edge: usize, x: f64, y: f64| edges[edge][0] * x + edges[edge][1] * y - edges[edge][2];
                let weight = |edge| weight_at(edge, *x, *y);
                if (0..3).all(|edge| weight(edge) >= -doubts[edge]) {
                    let depth_at = |right: f64, up: f64| {
                        let weights = Vector::from_fn(|edge, _| weight_at(edge, *x + right / focal, *y + up / focal));
                        -weights.dot(&Vector::from_fn(|corner, _| corners[corner].z)) / weights.sum()
                    };
                    let depth = depth_at(0.0, 0.0);
                    let slope = (depth_at(DEPTH_DOUBT, 0.0) - depth).abs() + (depth_at(0.0, DEPTH_DOUBT) - depth).abs();
                    let doubt = slope + DEPTH_DOUBT * fixed_depth.unwrap_or(depth) / focal;
                    let is_certain = depth > near && (0..3).all(|edge| weight(edge) > doubts[edge]);
                    fragments.push(Fragment {
                        depth: [depth - doubt, depth + doubt],
                        color: Vector::from(item.color.0.map(f64::from)) * light,
                        is_certain,
                    });
                }
            }
        }
    }
    let range = |(_, fragments): &(_, Vec<Fragment>)| {
        let nearest = fragments.iter().filter(|own| own.is_certain).map(|own| own.depth[1]).reduce(f64::min);
        let colors = fragments.iter().filter(|own| own.depth[0] <= nearest.unwrap_or(f64::MAX)).map(|own| own.color);
        let colors = colors.chain(nearest.is_none().then(Vector::zeros));
        colors.fold([Vector::repeat(255.0), Vector::zeros()], |[low, high], color| [low.inf(&color), high.sup(&color)])
    };
    let mean = |pixel: &[_]| {
        [0, 1].map(|end| pixel.iter().map(|sample| range(sample)[end]).sum::<Vector>() / pixel.len() as f64)
    };
    samples.chunks(eighths.len()).map(mean).collect()
}
