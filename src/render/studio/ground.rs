//! What lies behind the model: a backdrop, a pool of light, a grid that fades out, and the model's shadow.
//!
//! The ground is not a mesh: rays are intersected with a plane. So its lines have an even width at any distance, and
//! it never z-fights with a part that lies on it. All but its lines and sharp shadows change slowly, so the rays go
//! through the corners of blocks, and pixels are interpolated.

use super::Studio;
use crate::appearance::{Background, Color};
use crate::render::lanes::*;
use crate::render::rgba::{Rgba, values};
use crate::render::settings::{RenderSettings, backdrop};
use crate::render::tiles::{ACROSS, BLOCK, Tile, pixels_of};

/// A change in light that alters no pixel by a fifth of a level.
const FAINTEST: f32 = 8e-4;
/// The depths below the ground, in pixels, at which a part begins to be veiled, and is fully so.
const WATERLINE: [f32; 2] = [0.5, 1.5];
/// How many pixels apart grid lines are where they have faded out, and where they begin to.
const CROWDED: [f32; 2] = [6.0, 30.0];
/// Corners along a tile's side.
const SIDE: usize = ACROSS + 1;

/// The ground's colours, each with its greatest opacity.
pub struct Ground {
    pub backdrop: u32,
    pool: (Color, f32),
    lines: (Color, f32),
    /// How dark the ground gets without the key light, and without the sky.
    shadow: [f32; 2],
    /// How much of a part that is below it the ground hides.
    veil: f32,
}

impl Ground {
    pub fn new(settings: &RenderSettings) -> Self {
        let (white, none) = (Color::hex(0xffffff), (Color::hex(0), 0.0));
        if !settings.ground {
            return Self { backdrop: settings.empty_pixel(), pool: none, lines: none, shadow: [0.0; 2], veil: 0.0 };
        }
        let (pool, lines, shadow) = match backdrop(settings.background) {
            _ if settings.background == Background::Dark => ((Color::hex(0x3b414d), 1.0), (white, 0.1), [0.36, 0.6]),
            Some(color) if color.is_light() => (none, (Color::hex(0x202838), 0.12), [0.19, 0.45]),
            Some(_) => (none, (white, 0.12), [0.32, 0.55]),
            None => (none, (Color::hex(0x808690), 0.25), [0.21, 0.45]),
        };
        // A GIF would leave out a part that is much more transparent.
        let veil = if settings.background == Background::Transparent { 0.35 } else { 0.62 };
        Self { backdrop: settings.empty_pixel(), pool, lines, shadow, veil }
    }
}

/// A value at each corner of a tile's blocks, row by row.
#[derive(Clone, Copy)]
struct AtCorners([f32; (SIDE * SIDE).next_multiple_of(LANES)]);

impl Default for AtCorners {
    fn default() -> Self {
        Self([0.0; _])
    }
}

impl AtCorners {
    /// The values at a block's corners, row by row.
    #[inline(always)]
    fn around(&self, block: usize) -> [f32; 4] {
        let corners = &self.0[block / ACROSS % ACROSS * SIDE + block % ACROSS..];
        [corners[0], corners[1], corners[SIDE], corners[SIDE + 1]]
    }

    /// The values at a block's pixels.
    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, block: usize) -> Floats<S> {
        let ([x, y], [a, b, c, d]) = (pixels_of(simd, 0), self.around(block));
        let (x, y) = ((to_floats(x) + 0.5) * (1.0 / BLOCK as f32), (to_floats(y) + 0.5) * (1.0 / BLOCK as f32));
        x.mul_add(b - a, a) + y * x.mul_add(d - c - (b - a), c - a)
    }

    /// The values at the four corners of each block in a row.
    #[inline(always)]
    fn of_row<S: Simd>(&self, simd: S, row: usize) -> [Floats<S>; 4] {
        let mut corners = [floats(simd, 0.0); 4];
        for (corner, first) in corners.iter_mut().zip([0, 1, SIDE, SIDE + 1]) {
            *corner = Floats::from_slice(simd, &self.0[row * SIDE + first..][..LANES]);
        }
        corners
    }

    /// A bit for each block in a row that has a value above `least`.
    #[inline(always)]
    fn above<S: Simd>(&self, simd: S, row: usize, least: f32) -> u16 {
        let [a, b, c, d] = self.of_row(simd, row);
        a.max(b).max(c.max(d)).simd_gt(least).to_bitmask() as u16
    }
}

/// The ground as one tile sees it.
#[derive(Default)]
pub struct GroundTile {
    /// In floor space.
    place: [AtCorners; 2],
    /// For each family of grid lines: their opacity, and how many pixels apart they are.
    lines: [[AtCorners; 2]; 2],
    pool: AtCorners,
    /// The fraction of all light that the soft shadows take. `key` is the key light's own.
    shade: AtCorners,
    key: AtCorners,
    sharpness: AtCorners,
    /// For each row, a bit for each block that has: a pool or a shadow, each family of lines, and a sharp shadow.
    tinted: [u16; ACROSS],
    ruled: [[u16; ACROSS]; 2],
    sharp: [u16; ACROSS],
}

impl GroundTile {
    /// Whether a block shows only the backdrop.
    #[inline(always)]
    pub fn is_bare(&self, block: usize) -> bool {
        !has(&self.tinted, block)
    }

    pub fn is_all_bare(&self) -> bool {
        self.tinted == [0; ACROSS]
    }
}

#[inline(always)]
fn has(rows: &[u16; ACROSS], block: usize) -> bool {
    rows[block / ACROSS % ACROSS] >> (block % ACROSS) & 1 == 1
}

impl Studio<'_> {
    /// How much of points in view space shows through the ground.
    #[inline(always)]
    pub(super) fn opacity<S: Simd>(&self, place: Vectors<S>) -> Floats<S> {
        let (to_floor, one) = (&self.rig.view_to_floor, floats(place.x.simd, 1.0));
        let height = place.along_plus(to_floor.rows[2], to_floor.offset[2]);
        if !(self.rig.looks_down && height.simd_lt(0.0).any_true()) {
            return one;
        }
        let pixel =
            if self.view.orthographic { one } else { -place.z } * (self.rig.unit as f32 / self.view.screen_distance);
        one - ramp(-height / pixel, WATERLINE) * self.ground.veil
    }

    /// Works out the ground at the corners of a tile's blocks.
    #[inline(never)]
    pub(super) fn trace_ground<S: Simd>(&self, simd: S, tile: &Tile, found: &mut GroundTile) {
        kernel!(simd, {
            for first in (0..SIDE * SIDE).step_by(LANES) {
                let index = to_floats(LANE.load(simd) + first as i32);
                let row = to_floats(((index + 0.5) * (1.0 / SIDE as f32)).to_int());
                let [x, y] = [index - row * SIDE as f32, row];
                let pixels = [x * BLOCK as f32 + tile.origin[0] as f32, y * BLOCK as f32 + tile.origin[1] as f32];
                self.trace_corners(pixels, first, found);
            }
            for row in 0..ACROSS {
                found.sharp[row] = found.sharpness.above(simd, row, 0.01);
                found.tinted[row] = found.pool.above(simd, row, FAINTEST) | found.shade.above(simd, row, FAINTEST);
                for (axis, [opacity, apart]) in found.lines.iter().enumerate() {
                    let [first, .., last] = found.place[axis].of_row(simd, row);
                    let from_line = self.cells_from_line((first + last) * 0.5, axis) * apart.of_row(simd, row)[0];
                    let shows = from_line.simd_lt(3.3) & opacity.of_row(simd, row)[0].simd_gt(FAINTEST);
                    found.ruled[axis][row] = shows.to_bitmask() as u16;
                    found.tinted[row] |= found.ruled[axis][row];
                }
            }
        });
    }

    #[inline(always)]
    fn trace_corners<S: Simd>(&self, pixels: [Floats<S>; 2], first: usize, found: &mut GroundTile) {
        let (simd, view, rig, ground) = (pixels[0].simd, &self.view, &self.rig, &self.ground);
        let put = |corners: &mut AtCorners, values: Floats<S>| corners.0[first..][..LANES].copy_from_slice(&*values);
        let (sight, to_floor, zero) = (view.unproject(pixels), &rig.view_to_floor, floats(simd, 0.0));
        let start = to_floor.apply(view.at_depth(sight, zero));
        let ahead = view.ahead(sight).times(&to_floor.rows);
        let per_drop = ahead.z.recip();
        let depth = -start.z * per_drop;
        let (point, meets) = (start + ahead * depth, depth.simd_gt(0.0) | Mask::splat(simd, view.orthographic));
        let inside = meets.select(within(-(point.x * point.x + point.y * point.y) * rig.fading + 1.0, 0.0, 1.0), zero);

        let (fade, from_above) = (inside * inside, meets & ahead.z.simd_lt(0.0));
        put(&mut found.pool, from_above.select(fade * ground.pool.1, zero));
        let opacity = fade * from_above.select(floats(simd, ground.lines.1), floats(simd, ground.lines.1 / 2.0));
        let pixel = if view.orthographic { floats(simd, 1.0) } else { depth } * (rig.density / view.screen_distance);
        for (axis, (along, slope)) in
            [(point.x, ahead.x * per_drop), (point.y, ahead.y * per_drop)].into_iter().enumerate()
        {
            // How many cells a step of one pixel crosses.
            let (row, rise) = (to_floor.rows[axis], to_floor.rows[2]);
            let (across, down) = (slope * rise[0] - row[0], slope * rise[1] - row[1]);
            let step = (across * across + down * down).sqrt() * pixel;
            put(&mut found.place[axis], along);
            // Lines that crowd together would shimmer, so they fade first.
            put(&mut found.lines[axis][0], opacity * ramp(step.recip(), CROWDED));
            put(&mut found.lines[axis][1], step.recip());
        }

        let far = floats(simd, 1e9);
        let shade = self.shadows.on_ground([from_above.select(point.x, far), from_above.select(point.y, far)]);
        let lit = (shade.key * -ground.shadow[0] + 1.0) * (shade.sky.min(1.0) * -ground.shadow[1] + 1.0);
        put(&mut found.shade, -lit + 1.0);
        put(&mut found.key, shade.key);
        put(&mut found.sharpness, shade.sharpness);
    }

    /// How far places are from the nearest grid line across an axis, in cells.
    #[inline(always)]
    fn cells_from_line<S: Simd>(&self, place: Floats<S>, axis: usize) -> Floats<S> {
        let cells = (place - self.rig.crossing[axis]) * self.rig.density;
        (cells - cells.round_ties_even()).abs()
    }

    /// The ground behind a block, laid over the backdrop.
    #[inline(always)]
    pub(super) fn ground_at<S: Simd>(&self, found: &GroundTile, block: usize, backdrop: Rgba<S>) -> Rgba<S> {
        let (simd, ground) = (backdrop.alpha.simd, &self.ground);
        let mut color = backdrop.under(values(simd, ground.pool.0), found.pool.blend(simd, block));
        if has(&found.ruled[0], block) | has(&found.ruled[1], block) {
            let mut cover = floats(simd, 0.0);
            for (axis, [opacity, apart]) in found.lines.iter().enumerate() {
                let from_line =
                    self.cells_from_line(found.place[axis].blend(simd, block), axis) * apart.around(block)[0];
                cover = cover.max(within(-from_line + 1.0, 0.0, 1.0) * opacity.around(block)[0]);
            }
            color = color.under(values(simd, ground.lines.0), cover);
        }
        let mut lit = -found.shade.blend(simd, block) + 1.0;
        if has(&found.sharp, block) {
            let sharp =
                self.shadows.sharp_on_ground([found.place[0].blend(simd, block), found.place[1].blend(simd, block)]);
            let soft = found.key.blend(simd, block);
            let key = lerp(soft, sharp, found.sharpness.blend(simd, block));
            lit *= (key * -ground.shadow[0] + 1.0) / (soft * -ground.shadow[0] + 1.0);
        }
        Rgba { color: color.color * lit, alpha: (color.alpha - 1.0) * lit + 1.0 }
    }
}
