//! Soft shadows: how much of the key light and of the sky reaches a point.
//!
//! Three surveys are made, all onto the same patch of ground: along the key light, from above, and from below. Each is
//! blurred as a whole, so a pixel needs one smooth look-up instead of many noisy ones. The patch's texels are fixed to
//! the world, so the shadow of what stands still does not shimmer.

use super::contact::Contact;
use super::grid::Grid;
use super::set::Set;
use super::survey::{GROUND, Surveyor};
use crate::geometry::{Bounds, Point, Transform, Vector};
use crate::render::Item;
use crate::render::lanes::*;
use fearless_simd::{Level, dispatch};

/// Texels along the longest side of the room, in the key light's survey. The others have half as many.
const TEXELS: f64 = 256.0;
/// Texels around the room's shadow, for the blur to spread into.
const BORDER: f64 = 24.0;

#[derive(Default)]
pub struct Shadows {
    surveyor: Surveyor,
    /// Blurred moments along the key light, and from above.
    key: Grid,
    sky: Grid,
    ground: Contact,
    /// The surveys as drawn.
    drawn: [Grid; 3],
    patch: Patch,
}

/// Maps floor space to the fine survey's texels and depths.
#[derive(Clone, Copy, Default)]
struct Patch {
    along_key: Affine,
    downward: Affine,
    /// A texel's side.
    texel: f32,
}

impl Shadows {
    pub fn cast(&mut self, level: Level, items: &[Item], set: &Set) {
        let (room, slant) = (set.room, set.key.xy() / set.key.z);
        let texel = room.size() / TEXELS;
        let shadow = room.corners().map(|corner| Point::from((corner.coords.xy() - slant * corner.z).push(0.0)));
        let reach = Bounds::of(shadow.into_iter().filter(|point| point.x.is_finite())).union(room);
        let corner = reach.low.xy().map(|start| (start / texel / 2.0).floor() * 2.0 - BORDER);
        let size =
            [0, 1].map(|axis| ((reach.high[axis] / texel + BORDER - corner[axis]) as usize).next_multiple_of(32));
        let height = room.high.z / f64::from(1.0 + GROUND);
        #[rustfmt::skip]
        let onto_ground = |slant: [f64; 2]| Transform::new(
            1.0 / texel, 0.0, -slant[0] / texel, -corner.x,
            0.0, 1.0 / texel, -slant[1] / texel, -corner.y,
            0.0, 0.0, -1.0 / height, GROUND.into(),
            0.0, 0.0, 0.0, 1.0,
        );
        let (along_key, downward) = (onto_ground(slant.into()), onto_ground([0.0; 2]));
        self.patch =
            Patch { along_key: Affine::new(&along_key), downward: Affine::new(&downward), texel: texel as f32 };

        let coarse = downward.append_nonuniform_scaling(&Vector::new(0.5, 0.5, 1.0));
        let upward = coarse.append_nonuniform_scaling(&Vector::new(1.0, 1.0, -1.0));
        for (grid, (to_grid, step)) in self.drawn.iter_mut().zip([(along_key, 1), (coarse, 2), (upward, 2)]) {
            grid.resize(size.map(|side| side / step));
            self.surveyor.survey(level, items, &(to_grid * set.world_to_floor), grid);
        }

        let Self { key, sky, ground, drawn: [lit, above, below], .. } = self;
        rayon::join(
            || dispatch!(level, simd => soften(simd, [lit, above], [key, sky])),
            || dispatch!(level, simd => ground.cast(simd, lit, below, (height / texel / 2.0) as f32)),
        );
    }

    /// The shares of the key light and of the sky that reach points in floor space, with these unit normals.
    #[inline(always)]
    pub fn reaching<S: Simd>(&self, point: Vectors<S>, normal: Vectors<S>) -> [Floats<S>; 2] {
        // A point is lifted off its surface by about the blur's radius, or the surface would shade itself.
        let simd = point.x.simd;
        let lit = self.patch.along_key.apply(point + normal * floats(simd, 1.6 * self.patch.texel));
        let under = self.patch.downward.apply(point + normal * floats(simd, 8.0 * self.patch.texel));
        let key = -share_in_front(self.key.read(lit.x, lit.y), lit.z - 0.002) + 1.0;
        let covered = share_in_front(self.sky.read(under.x * 0.5, under.y * 0.5), under.z);
        // A lone wall still covers a fifth of the sky beside it, and that should not show as a smudge.
        let sky = (covered * -1.25 + 1.25).min(1.0);
        [key, sky]
    }

    /// The shares of the key light and of the sky that the ground loses at these points, unless all are in the open.
    #[inline(always)]
    pub fn on_ground<S: Simd>(&self, point: Vectors<S>) -> Option<[Floats<S>; 2]> {
        let (place, [width, height]) = (self.patch.downward.apply(point), self.ground.shade.size);
        let (x, y) = (place.x * 0.5, place.y * 0.5);
        let inset = x.min(-x + width as f32).min(y.min(-y + height as f32));
        if !inset.simd_gt(0.0).any_true() {
            return None;
        }
        let ([key, sky, ..], fade) = (self.ground.shade.read(x, y), within(inset * (1.0 / 8.0), 0.0, 1.0));
        Some([key * fade, sky * fade])
    }
}

#[inline(always)]
fn soften<S: Simd>(simd: S, [lit, above]: [&Grid; 2], [key, sky]: [&mut Grid; 2]) {
    sky.blur(simd, above, 1);
    key.blur(simd, sky, 2);
    sky.blur(simd, key, 4);
    key.blur(simd, lit, 1);
}

/// The least share of some depths that can be in front of `depth`, given their first four moments. This is the bound
/// of Peters and Klein's moment shadow mapping: the depths are taken to be `depth` and two others that fit the moments.
#[inline(always)]
fn share_in_front<S: Simd>(moments: [Floats<S>; 4], depth: Floats<S>) -> Floats<S> {
    // A trace of a wide spread keeps the equations solvable where all depths are the same.
    const TRACE: f32 = 4e-6;
    let [m1, m2, m3, m4] = moments;
    let (m1, m3) = (m1 * (1.0 - TRACE), m3 * (1.0 - TRACE));
    let (m2, m4) = (m2 * (1.0 - TRACE) + 0.375 * TRACE, m4 * (1.0 - TRACE) + 0.375 * TRACE);
    let z = within(depth, -1.0, GROUND);

    // Solve the Hankel matrix of the moments for (1, z, z²); the two other depths are the roots of the result.
    let (variance, skew) = (m2 - m1 * m1, m3 - m1 * m2);
    let slope = skew / variance;
    let c2 = (z * z - m2 - slope * (z - m1)) / (m4 - m2 * m2 - skew * slope);
    let c1 = (z - m1) / variance - slope * c2;
    let c0 = -(c1 * m1 + c2 * m2) + 1.0;
    let middle = c1 / c2 * -0.5;
    let gap = within(middle * middle - c0 / c2, 0.0, f32::MAX).sqrt();
    let (first, second) = (middle - gap, middle + gap);

    let first_alone = (z * second - m1 * (z + second) + m2) / ((second - first) * (z - first));
    let both = -((first * second - m1 * (first + second) + m2) / ((z - first) * (z - second))) + 1.0;
    let share = second.simd_lt(z).select(both, first.simd_lt(z).select(first_alone, floats(z.simd, 0.0)));
    within(share * 1.06 - 0.02, 0.0, 1.0)
}
