//! Thin lines on silhouettes and creases.
//!
//! Each sample is compared with the same sample of the adjacent pixels. So a line is one pixel wide, is anti-aliased
//! like the edge itself, also shows where parts intersect, and cannot z-fight.

use super::layers::Layers;
use crate::geometry::CREASE;
use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use crate::render::samples::Samples;
use crate::render::shade::Fragments;
use crate::render::tiles::{BLOCK, neighbours};

/// The step in depth, in pixels, at which a line begins, and that at which it is full.
const STEP: [f32; 2] = [2.5, 7.0];
/// The same for a step between two items, which cannot be a bend in one surface.
const LEDGE: [f32; 2] = [0.2, 0.6];
/// The cosine of the bend between pixels at which a line begins. At the crease angle it is full.
const BEND: f32 = 0.92;
/// How much darker a sample is on a silhouette, and on a crease.
const DARKNESS: [f32; 2] = [0.42, 0.3];

/// How much darker one sample of each pixel in a block is. It means nothing in a tile's margin.
#[inline(always)]
pub fn outline<S: Simd, const N: usize>(
    simd: S,
    view: &ViewSpace,
    samples: &Samples,
    layers: &Layers,
    block: usize,
    sample: usize,
) -> Floats<S> {
    let [left, right, above, below] = neighbours(block);
    let own = Neighbour::new::<N>(simd, samples, layers, block, sample);
    let beside = [
        Neighbour::new::<N>(simd, samples, layers, left, sample).slid::<false, { BLOCK - 1 }>(&own),
        own.slid::<false, 1>(&Neighbour::new::<N>(simd, samples, layers, right, sample)),
    ];
    let over = [
        Neighbour::new::<N>(simd, samples, layers, above, sample).slid::<true, { LANES - BLOCK }>(&own),
        own.slid::<true, BLOCK>(&Neighbour::new::<N>(simd, samples, layers, below, sample)),
    ];
    let per_pixel = view.inverse_depth_of_a_pixel(own.inverse_depth).recip();
    darkness(&own, &beside, per_pixel).max(darkness(&own, &over, per_pixel))
}

/// How much darker samples are, judged by their two neighbours along one axis.
#[inline(always)]
fn darkness<S: Simd>(own: &Neighbour<S>, [before, after]: &[Neighbour<S>; 2], per_pixel: Floats<S>) -> Floats<S> {
    // How far a sample is in front of the line between its neighbours. Inverse depth is linear across a flat face, so
    // this is zero there. On a curved one it grows with the slope, hence the allowance.
    let (first, second) =
        ((own.inverse_depth - before.inverse_depth) * per_pixel, (own.inverse_depth - after.inverse_depth) * per_pixel);
    let (step, allowance) = (first + second, first.abs().min(second.abs()) * 3.0);
    let silhouette = ramp(step - allowance, STEP);

    // Only the near side of a step gets a line.
    let crease = ramp(own.normal.dot(after.normal), [BEND, CREASE]) * ramp(step + allowance, [-STEP[1], -STEP[0]]);
    let same_item = own.item.simd_eq(before.item) & own.item.simd_eq(after.item);
    let parallel = own.normal.dot(before.normal).min(own.normal.dot(after.normal)).simd_gt(BEND);
    let ledge = (parallel & !same_item).select(ramp(step, LEDGE), floats(step.simd, 0.0));
    (silhouette * DARKNESS[0]).max(crease.max(ledge) * DARKNESS[1])
}

/// What one sample of each pixel in a block shows.
struct Neighbour<S: Simd> {
    inverse_depth: Floats<S>,
    normal: Vectors<S>,
    item: Ints<S>,
}

impl<S: Simd> Neighbour<S> {
    #[inline(always)]
    fn new<const N: usize>(simd: S, samples: &Samples, layers: &Layers, block: usize, sample: usize) -> Self {
        let Fragments { normal, color } = layers.fragments::<S, N>(simd, block, sample);
        Self { inverse_depth: samples.block::<N>(block)[sample].inverse_depth.load(simd), normal, item: color >> 24 }
    }

    /// The block that starts `BY` lanes into this one and continues into `next`: the block below, or to the right.
    #[inline(always)]
    fn slid<const BELOW: bool, const BY: usize>(&self, next: &Self) -> Self {
        macro_rules! slid {
            ($($field:ident).+) => {
                if BELOW {
                    self.$($field).+.slide::<BY>(next.$($field).+)
                } else {
                    self.$($field).+.slide_within_blocks::<BY>(next.$($field).+)
                }
            };
        }
        let normal = Vectors { x: slid!(normal.x), y: slid!(normal.y), z: slid!(normal.z) };
        Self { inverse_depth: slid!(inverse_depth), normal, item: slid!(item) }
    }
}

/// 0 at the first limit and 1 at the second.
#[inline(always)]
fn ramp<S: Simd>(values: Floats<S>, [from, to]: [f32; 2]) -> Floats<S> {
    within((values - from) * (to - from).recip(), 0.0, 1.0)
}
