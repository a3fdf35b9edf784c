//! Orders triangles so that each run of 16, and of 256, lies close together and faces much the same way.
//!
//! The list is split recursively, as for a k-d tree: first between branches, then between leaves.

use super::{WIDTH, unit_normal};
use rayon::prelude::*;

const BRANCH: usize = WIDTH * WIDTH;
/// Fewer triangles than this are not worth waking a thread for.
const TRIANGLES_A_JOB: usize = 4096;
/// Runs up to this long are split by normal rather than by position, if their normals differ by more than `BEND`.
const SHORT_RUN: usize = 4 * BRANCH;
const BEND: f32 = 1.2;

/// A triangle's centre and normal.
#[derive(Clone, Copy)]
struct SortEntry {
    key: [f32; 6],
    triangle: u32,
}

/// The triangles' indices in BVH order. Those with a non-finite corner are left out.
pub fn neighbours_together(count: usize, corners_of: impl Fn(usize) -> [[f32; 3]; 3] + Sync) -> Vec<u32> {
    let entry = |triangle: usize| {
        let corners @ [a, b, c] = corners_of(triangle);
        let (middle, normal) = (|axis: usize| a[axis] + b[axis] + c[axis], unit_normal(corners));
        SortEntry { key: [middle(0), middle(1), middle(2), normal.x, normal.y, normal.z], triangle: triangle as u32 }
    };
    let mut entries: Vec<SortEntry> = (0..count).into_par_iter().with_min_len(TRIANGLES_A_JOB).map(entry).collect();
    entries.retain(|entry| entry.key.iter().sum::<f32>().is_finite());
    halve(&mut entries);
    entries.iter().map(|entry| entry.triangle).collect()
}

fn halve(entries: &mut [SortEntry]) {
    let count = entries.len();
    if count <= WIDTH {
        return;
    }
    let unit = if count > BRANCH { BRANCH } else { WIDTH };
    let middle = count.div_ceil(unit) / 2 * unit;
    let axis = widest_axis(entries);
    entries.select_nth_unstable_by(middle, |a, b| a.key[axis].total_cmp(&b.key[axis]));
    let (first, second) = entries.split_at_mut(middle);
    if count > TRIANGLES_A_JOB {
        rayon::join(|| halve(first), || halve(second));
    } else {
        halve(first);
        halve(second);
    }
}

/// The part of the key to split by, judged from a sample.
fn widest_axis(entries: &[SortEntry]) -> usize {
    let (mut low, mut high) = (entries[0].key, entries[0].key);
    for entry in entries.iter().step_by((entries.len() / 32) | 1) {
        for (axis, value) in entry.key.into_iter().enumerate() {
            (low[axis], high[axis]) = (low[axis].min(value), high[axis].max(value));
        }
    }
    let spread = |axis: usize| high[axis] - low[axis];
    let wider = |a: usize, b: usize| if spread(b) > spread(a) { b } else { a };
    let (place, normal) = (wider(wider(0, 1), 2), wider(wider(3, 4), 5));
    if entries.len() <= SHORT_RUN && spread(normal) > BEND { normal } else { place }
}
