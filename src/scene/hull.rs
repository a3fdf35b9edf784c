//! An approximate convex hull: a few extreme points that stand in for many.

use crate::geometry::{Bounds, Point};

/// The points that reach farthest along each of 98 directions.
pub fn outermost(points: &[Point]) -> Vec<Point> {
    const AXES: usize = 49;
    if points.len() <= 2 * AXES {
        return points.to_vec();
    }
    let grid = (63..125)
        .map(|cell| [cell / 25 - 2, cell / 5 % 5 - 2, cell % 5 - 2])
        .filter(|way| way.iter().any(|step| step % 2 != 0));
    // Scaling the points to their bounds samples a long thin set as evenly as a round one.
    let bounds = Bounds::of(points.iter().copied());
    let (centre, extent) = (bounds.centre(), bounds.extent().add_scalar(bounds.size() * 1e-9));
    let mut ways = [[0.0_f32; 64]; 3];
    grid.enumerate().for_each(|(at, way)| (0..3).for_each(|axis| ways[axis][at] = way[axis] as f32));
    let (mut least, mut most) = ([(f32::MAX, 0); AXES], [(f32::MIN, 0); AXES]);
    // First find the run of 64 points that holds each extreme, which vectorises. Then search only that run.
    let runs: Vec<_> = points.chunks(64).collect();
    let reach = |point: &Point| {
        let at = (point - centre).component_div(&extent).cast::<f32>();
        move |way: usize| ways[0][way] * at.x + ways[1][way] * at.y + ways[2][way] * at.z
    };
    for (run, points) in runs.iter().enumerate() {
        let (mut low, mut high) = ([f32::MAX; 52], [f32::MIN; 52]);
        for along in points.iter().map(reach) {
            for way in 0..52 {
                let along = along(way);
                low[way] = if along < low[way] { along } else { low[way] };
                high[way] = if along > high[way] { along } else { high[way] };
            }
        }
        for way in 0..AXES {
            least[way] = if low[way] < least[way].0 { (low[way], run) } else { least[way] };
            most[way] = if high[way] > most[way].0 { (high[way], run) } else { most[way] };
        }
    }
    let winner =
        |(way, &(along, run)): (usize, &(f32, usize))| runs[run].iter().find(|point| reach(point)(way) == along);
    let mut found: Vec<Point> =
        least.iter().enumerate().chain(most.iter().enumerate()).filter_map(winner).copied().collect();
    found.sort_unstable_by_key(|point| point.coords.data.0[0].map(f64::to_bits));
    found.dedup();
    found
}
