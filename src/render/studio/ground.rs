//! What lies behind the model: a backdrop, a pool of light, a grid that fades out, and the model's shadow.
//!
//! The ground is not a mesh: each pixel's ray is intersected with a plane. So its lines have an even width at any
//! distance, and it never hides a part or z-fights with one that lies on it.

use super::Studio;
use crate::appearance::{Background, Color};
use crate::render::lanes::*;
use crate::render::rgba::{Rgba, values};
use crate::render::settings::{RenderSettings, backdrop};

/// The ground's colours, each with its greatest opacity.
pub struct Ground {
    backdrop: u32,
    pool: (Color, f32),
    lines: (Color, f32),
    /// How dark the ground gets without the key light, and without the sky.
    shadow: [f32; 2],
}

impl Ground {
    pub fn new(settings: &RenderSettings) -> Self {
        let (white, none) = (Color::hex(0xffffff), (Color::hex(0), 0.0));
        let (pool, lines, shadow) = match backdrop(settings.background) {
            _ if settings.background == Background::Dark => ((Color::hex(0x3b414d), 1.0), (white, 0.1), [0.36, 0.6]),
            Some(color) if color.is_light() => (none, (Color::hex(0x202838), 0.12), [0.19, 0.45]),
            Some(_) => (none, (white, 0.12), [0.32, 0.55]),
            None => (none, (Color::hex(0x808690), 0.25), [0.21, 0.45]),
        };
        Self { backdrop: settings.empty_pixel(), pool, lines, shadow }
    }
}

impl Studio<'_> {
    /// The backdrop's pixel.
    #[inline(always)]
    pub(super) fn bare<S: Simd>(&self, simd: S) -> Ints<S> {
        ints(simd, self.ground.backdrop as i32)
    }

    /// The ground behind these pixels, unless they show only the backdrop.
    #[inline(always)]
    pub(super) fn ground_at<S: Simd>(&self, centres: [Floats<S>; 2]) -> Option<Rgba<S>> {
        let (simd, rig, ground) = (centres[0].simd, &self.rig, &self.ground);
        let (sight, to_floor) = (self.view.unproject(centres), &rig.view_to_floor);
        let start = to_floor.apply(self.view.at_depth(sight, floats(simd, 0.0)));
        let ahead = self.view.ahead(sight).times(&to_floor.rows);
        let per_drop = ahead.z.recip();
        let depth = -start.z * per_drop;
        let point = start + ahead * depth;

        let mut inside = within(-(point.x * point.x + point.y * point.y) * rig.fading + 1.0, 0.0, 1.0);
        if !self.view.orthographic {
            inside = depth.simd_gt(0.0).select(inside, floats(simd, 0.0));
        }
        let from_above = ahead.z.simd_lt(0.0) & (depth.simd_gt(0.0) | Mask::splat(simd, self.view.orthographic));
        let shade = if from_above.any_true() { self.shadows.on_ground(point) } else { None };
        let has_grid = inside.simd_gt(0.0).any_true();
        if shade.is_none() && !has_grid {
            return None;
        }

        let mut color = Rgba::from_pixels(self.bare(simd));
        if has_grid {
            let lines = self.grid_lines(point, ahead * per_drop, depth);
            let fade = inside * inside;
            let pool = from_above.select(fade * ground.pool.1, floats(simd, 0.0));
            let lines =
                lines * fade * from_above.select(floats(simd, ground.lines.1), floats(simd, ground.lines.1 / 2.0));
            color = color.under(values(simd, ground.pool.0), pool).under(values(simd, ground.lines.0), lines);
        }
        if let Some([key, sky]) = shade {
            let lit = (key * -ground.shadow[0] + 1.0) * (sky.min(1.0) * -ground.shadow[1] + 1.0);
            color = color.under(Vectors::splat(simd, [0.0; 3]), from_above.select(-lit + 1.0, floats(simd, 0.0)));
        }
        Some(color)
    }

    /// How much of each pixel the grid's lines cover, where rays with these slopes meet the ground at this Z.
    #[inline(always)]
    fn grid_lines<S: Simd>(&self, point: Vectors<S>, slope: Vectors<S>, depth: Floats<S>) -> Floats<S> {
        let (simd, rig, [x, y, z]) = (depth.simd, &self.rig, self.rig.view_to_floor.rows);
        let pixel = if self.view.orthographic { floats(simd, 1.0) } else { depth } * self.view.screen_distance.recip();
        let mut lines = floats(simd, 0.0);
        for (along, slope, row) in [(point.x - rig.crossing[0], slope.x, x), (point.y - rig.crossing[1], slope.y, y)] {
            // How many cells a step of one pixel crosses.
            let (across, down) = (slope * z[0] - row[0], slope * z[1] - row[1]);
            let step = (across * across + down * down).sqrt() * pixel * rig.density;
            let cells = along * rig.density;
            let line = within(-((cells - cells.round_ties_even()).abs() / step) + 1.0, 0.0, 1.0);
            // Lines that crowd together would shimmer, so they fade first.
            lines = lines.max(line * within(step * -5.0 + 1.25, 0.0, 1.0));
        }
        lines
    }
}
