//! Thin lines on silhouettes and creases.
//!
//! Each sample is compared with the same sample of the pixels next door. So a line is one pixel wide, is anti-aliased
//! as the edge itself is, also follows where parts cut into each other, and has no depth of its own to fight with.

use super::sitter::Sitter;
use crate::render::lanes::*;
use crate::render::raster::Samples;
use crate::render::scene::View;
use crate::render::surface::CREASE;
use crate::render::tiles::{BLOCK, neighbours};

/// A step in depth gets a line from the first of these sizes, in pixels, and a full one from the second.
const STEP: [f32; 2] = [2.5, 7.0];
/// The cosine of the bend between pixels at which a line begins. At the crease angle it is full.
const BEND: f32 = 0.92;
/// How much darker a sample is on a silhouette, and on a crease.
const DARKNESS: [f32; 2] = [0.42, 0.3];

/// How much darker one sample of each pixel in a block is. It means nothing in a tile's margin.
#[inline(always)]
pub fn outline<S: Simd, const N: usize>(
    simd: S,
    view: &View,
    samples: &Samples,
    sitter: &Sitter,
    block: usize,
    sample: usize,
) -> Floats<S> {
    let [left, right, above, below] = neighbours(block);
    let nearness_in = |block: usize| &samples.block::<N>(block)[sample].nearness;
    let (own, normal) = (nearness_in(block).load(simd), sitter.spots::<S, N>(simd, block, sample).normal);

    let per_pixel = view.nearness_of_a_pixel(own).recip();
    let beside = [
        nearness_in(left).load(simd).slide_within_blocks::<{ BLOCK - 1 }>(own),
        own.slide_within_blocks::<1>(nearness_in(right).load(simd)),
    ];
    let over = [
        nearness_in(above).load(simd).slide::<{ LANES - BLOCK }>(own),
        own.slide::<BLOCK>(nearness_in(below).load(simd)),
    ];
    let steps = [step(own, beside) * per_pixel, step(own, over) * per_pixel];
    let silhouette = ramp(steps[0].max(steps[1]), STEP);

    let (right, below) =
        (sitter.spots::<S, N>(simd, right, sample).normal, sitter.spots::<S, N>(simd, below, sample).normal);
    let right = Vectors {
        x: normal.x.slide_within_blocks::<1>(right.x),
        y: normal.y.slide_within_blocks::<1>(right.y),
        z: normal.z.slide_within_blocks::<1>(right.z),
    };
    let below = Vectors {
        x: normal.x.slide::<BLOCK>(below.x),
        y: normal.y.slide::<BLOCK>(below.y),
        z: normal.z.slide::<BLOCK>(below.z),
    };
    // Only the near side of a step gets a line.
    let across = ramp(normal.dot(right), [BEND, CREASE]) * ramp(steps[0], [-STEP[1], -STEP[0]]);
    let down = ramp(normal.dot(below), [BEND, CREASE]) * ramp(steps[1], [-STEP[1], -STEP[0]]);
    (silhouette * DARKNESS[0]).max(across.max(down) * DARKNESS[1])
}

/// How far a sample stands in front of the line between its two neighbours; negative if behind. Nearness is linear
/// across a flat face, so this is zero there. On a curved one it grows with the slope, which is allowed for.
#[inline(always)]
fn step<S: Simd>(own: Floats<S>, [before, after]: [Floats<S>; 2]) -> Floats<S> {
    let (first, second) = (own - before, own - after);
    let allowance = first.abs().min(second.abs()) * 3.0;
    ((first + second).abs() - allowance).max(0.0).copysign(first + second)
}

/// 0 at the first limit and 1 at the second.
#[inline(always)]
fn ramp<S: Simd>(values: Floats<S>, [from, to]: [f32; 2]) -> Floats<S> {
    within((values - from) * (to - from).recip(), 0.0, 1.0)
}
