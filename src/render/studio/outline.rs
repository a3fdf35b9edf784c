//! Thin lines on silhouettes and creases.
//!
//! Each sample is compared with the same sample of the adjacent pixels. So a line is one pixel wide, is anti-aliased
//! like the edge itself, also shows where parts intersect, and cannot z-fight.

use super::surfaces::{Seen, Surfaces};
use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use crate::render::samples::Samples;
use crate::render::shade::surface::{bend, bend_of, same_item};
use crate::render::tiles::{BLOCK, neighbours};

/// The step in depth, in pixels, at which a line begins, and that at which it is full.
const STEP: [f32; 2] = [2.5, 7.0];
/// The same for a step between two items, which cannot be a bend in one surface.
const LEDGE: [f32; 2] = [0.2, 0.6];
/// How much of such a step is put down to each radian of bend, where faces are square to the eye.
const LEDGE_OF_BEND: f32 = 3.0;
/// The bend between faces at which a line begins, and is full: 32° and 42°.
const BEND: [f32; 2] = [bend_of(0.848), bend_of(0.743)];
/// The same across two pixels, for a rounded edge: 45° and 80°. From one pixel to the next, the bend of a narrow one
/// hovers around `BEND`, and its line would break up.
const FILLET: [f32; 2] = [bend_of(0.707), bend_of(0.174)];
/// How much darker a sample is on a silhouette, and on a crease.
const DARKNESS: [f32; 2] = [0.42, 0.3];

/// How much darker one sample of each pixel in a block is. It means nothing in a tile's margin.
#[inline(always)]
pub fn outline<S: Simd, const N: usize>(
    simd: S,
    view: &ViewSpace,
    (surfaces, samples): (&Surfaces, &Samples),
    block: usize,
    sample: usize,
) -> Floats<S> {
    let [left, right, above, below] = neighbours(block);
    let own = surfaces.seen::<S, N>(simd, samples, block, sample);
    let per_pixel = view.inverse_depth_of_a_pixel(own.inverse_depth).recip();
    let beside = [
        slid::<S, false, { BLOCK - 1 }>(surfaces.seen::<S, N>(simd, samples, left, sample), own),
        slid::<S, false, 1>(own, surfaces.seen::<S, N>(simd, samples, right, sample)),
    ];
    let across = darkness(own, beside, per_pixel);
    let over = [
        slid::<S, true, { LANES - BLOCK }>(surfaces.seen::<S, N>(simd, samples, above, sample), own),
        slid::<S, true, BLOCK>(own, surfaces.seen::<S, N>(simd, samples, below, sample)),
    ];
    across.max(darkness(own, over, per_pixel))
}

/// How much darker samples are, judged by their two neighbours along one axis.
#[inline(always)]
fn darkness<S: Simd>(own: Seen<S>, [before, after]: [Seen<S>; 2], per_pixel: Floats<S>) -> Floats<S> {
    // How far a sample is in front of the line between its neighbours. Inverse depth is linear across a flat face, so
    // this is zero there. On a curved one it grows with the slope, hence the allowance.
    let (first, second) =
        ((own.inverse_depth - before.inverse_depth) * per_pixel, (own.inverse_depth - after.inverse_depth) * per_pixel);
    let (step, bend_after) = (first + second, to_floats(bend(own.surface, after.surface)));
    let (zero, bend_across) = (floats(step.simd, 0.0), to_floats(bend(before.surface, after.surface)));
    if !(step.simd_gt(LEDGE[0]) | bend_after.simd_gt(BEND[0]) | bend_across.simd_gt(FILLET[0])).any_true() {
        return zero;
    }
    let allowance = first.abs().min(second.abs()) * 3.0;
    let silhouette = ramp(step - allowance, STEP);

    // Only the near side of a step gets a line. Of creases in adjacent pixels only the first does, or detail that is
    // finer than a pixel would clot.
    let bend_before = to_floats(bend(own.surface, before.surface));
    let bent = ramp(bend_after, BEND).max(ramp(bend_across, FILLET));
    let crease = (bent - ramp(bend_before, BEND)) * ramp(step + allowance, [-STEP[1], -STEP[0]]);
    let one_item = same_item(own.surface, before.surface) & same_item(own.surface, after.surface);
    let (lines, bend) = ((silhouette * DARKNESS[0]).max(crease * DARKNESS[1]), bend_before.max(bend_after));
    let ledges = bend.simd_lt(BEND[0]) & !one_item & step.simd_gt(LEDGE[0]) & silhouette.simd_lt(1.0);
    if !ledges.any_true() {
        return lines;
    }
    // Where two items meet flush in a curve, the bend alone makes a step, and more so at a slant.
    let slope = allowance * (1.0 / 3.0);
    let of_bend = (bend * (LEDGE_OF_BEND * LEDGE_OF_BEND / bend_of(0.5))).sqrt() * slope.mul_add(slope, 1.0);
    lines.max(ledges.select(ramp(step - of_bend, LEDGE), zero) * DARKNESS[1])
}

/// The block that starts `BY` lanes into one and continues into the next: the block below, or to the right.
#[inline(always)]
fn slid<S: Simd, const BELOW: bool, const BY: usize>(from: Seen<S>, next: Seen<S>) -> Seen<S> {
    macro_rules! slid {
        ($field:ident) => {
            if BELOW {
                from.$field.slide::<BY>(next.$field)
            } else {
                from.$field.slide_within_blocks::<BY>(next.$field)
            }
        };
    }
    Seen { surface: slid!(surface), inverse_depth: slid!(inverse_depth) }
}
