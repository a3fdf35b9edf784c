//! Finds the nearest triangle at each sample of a tile.
//!
//! This is a visibility buffer. In every style, a triangle writes only its inverse depth and a *visibility id*, whose
//! meaning is up to an [`IdEncoder`]. Colours are worked out afterwards, and only for what stayed in front.

mod fill;
mod needles;
mod queue;
mod setup;

pub use needles::LEAST_WIDTH;

use super::binning::{Backs, Binned, GUARD_BAND, PacketId, Pieces, Projected, ScreenBounds, Visitor};
use super::lanes::*;
use super::samples::{MOST_SAMPLES, Samples};
use super::shade::{IdEncoder, IdEncoding};
use super::tiles::Tile;
use fill::Filler;
use queue::Queue;
use setup::Snapped;

/// A triangle that covers more than a quarter of a tile is filled at once, since it may occlude later ones. The unit is
/// that of `Snapped::area`.
const LARGE: f32 = 2.0 * 1024.0 * 65_536.0;
/// One step of depth bias, in pixels: a little more than the error of vertex snapping.
const BIAS_STEP: f32 = 1.0 / 256.0;

/// A tile's samples, and the scratch memory that fills them.
#[derive(Default)]
pub struct Raster {
    pub samples: Samples,
    queue: Queue,
    filler: Filler,
    is_shadow: bool,
    writes_ids: bool,
    /// While layers are peeled, the inverse depth that each sample must lie behind.
    ceiling: Vec<Lanes<f32>>,
}

impl Raster {
    /// Clears and draws a tile, with 1 or [`MOST_SAMPLES`] samples a pixel.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, binned: &Binned, tile: &Tile, samples: usize, encoder: &mut IdEncoder) {
        self.ceiling.clear();
        self.samples.clear(simd, samples, encoder.farthest(), encoder.empty);
        self.draw_over(simd, binned, tile, encoder);
    }

    /// Draws the `nth` nearest faces in front of `opaque`, after those before them. Returns whether there are any.
    #[inline(always)]
    pub fn peel<S: Simd>(
        &mut self,
        simd: S,
        binned: &Binned,
        tile: &Tile,
        (opaque, nth): (&Samples, usize),
        encoder: &mut IdEncoder,
    ) -> bool {
        self.samples.peel(simd, opaque, nth == 0, &mut self.ceiling);
        self.draw_over(simd, binned, tile, encoder);
        self.samples.has_drawn(simd)
    }

    #[inline(never)]
    fn draw_over<S: Simd>(&mut self, simd: S, binned: &Binned, tile: &Tile, encoder: &mut IdEncoder) {
        self.is_shadow = matches!(encoder.encoding, IdEncoding::Shadow | IdEncoding::Section);
        self.writes_ids = !matches!(encoder.encoding, IdEncoding::Shadow);
        kernel!(simd, binned.walk(simd, tile, &mut RasterVisitor { simd, binned, tile, encoder, raster: self }));
        self.fill_down_to(simd, 0);
    }

    /// Fills queued triangles until at most `left` remain.
    #[inline(always)]
    fn fill_down_to<S: Simd>(&mut self, simd: S, left: usize) {
        while self.queue.count() > left {
            if self.samples.count == 1 { self.fill::<S, 1>(simd) } else { self.fill::<S, MOST_SAMPLES>(simd) }
        }
    }

    #[inline(never)]
    fn fill<S: Simd, const N: usize>(&mut self, simd: S) {
        kernel!(simd, {
            let (snapped, visibility_ids, live) = self.queue.pop(simd);
            let triangles = snapped.triangles::<N>();
            self.filler.list(&triangles, &snapped.spans(N), live);
            if N > 1 && !self.writes_ids {
                self.filler.fill::<S, N, false>(&triangles, visibility_ids, None, &mut self.samples);
            } else if self.ceiling.is_empty() {
                self.filler.fill::<S, N, true>(&triangles, visibility_ids, None, &mut self.samples);
            } else {
                self.filler.fill::<S, N, true>(&triangles, visibility_ids, Some(&self.ceiling), &mut self.samples);
            }
        });
    }
}

struct RasterVisitor<'a, 'b, S: Simd> {
    simd: S,
    binned: &'a Binned<'a>,
    tile: &'a Tile,
    encoder: &'a mut IdEncoder<'b>,
    raster: &'a mut Raster,
}

impl<S: Simd> Visitor<S> for RasterVisitor<'_, '_, S> {
    #[inline(always)]
    fn hides(&mut self, screen_bounds: &ScreenBounds) -> bool {
        self.raster.samples.hide(self.simd, self.tile, screen_bounds)
    }

    #[inline(never)]
    fn visit(&mut self, id: PacketId) {
        let (simd, binned) = (self.simd, self.binned);
        kernel!(simd, {
            let (view, instance) = (&binned.pass.view, &binned.instances[id.item]);
            let corners = instance.corners(simd, binned.packet(id));
            let mut pixels = view.project_corners(&corners);
            let whole = view.holds(&corners, &pixels);
            if self.raster.is_shadow {
                needles::widen(&mut pixels, binned.packet_count(id.item));
            }
            if let Some(culled) = self.cull(id, &pixels, whole) {
                let visibility_ids = self.encoder.visibility_ids(binned, id, &corners, culled.fronts);
                self.submit(&culled, visibility_ids);
            }
            if !whole.all_true() {
                self.submit_pieces(id, whole);
            }
        });
    }
}

/// Triangles of which some, the `live` ones, may cover a sample.
struct Culled<S: Simd> {
    snapped: Snapped<S>,
    live: Mask<S>,
    fronts: Mask<S>,
    has_large: bool,
}

impl<S: Simd> RasterVisitor<'_, '_, S> {
    #[inline(always)]
    fn cull(&self, id: PacketId, pixels: &[Projected<S>; 3], wanted: Mask<S>) -> Option<Culled<S>> {
        let instance = &self.binned.instances[id.item];
        let depth_bias = self.encoder.depth_bias() + f32::from(instance.depth_bias) * BIAS_STEP;
        let snapped = Snapped::new(self.simd, pixels, self.tile, depth_bias);
        // The screen area has the determinant's sign, and the fill rule needs it anyway.
        let area = snapped.area();
        let fronts = instance.fronts(area.simd_lt(0.0));
        let mut live = wanted & snapped.may_cover(self.raster.samples.count) & area.simd_ne(0.0);
        if instance.backs == Backs::Culled {
            live &= fronts;
        }
        if !live.any_true() {
            return None;
        }
        Some(Culled { snapped, live, fronts, has_large: (live & area.abs().simd_gt(LARGE)).any_true() })
    }

    #[inline(always)]
    fn submit(&mut self, culled: &Culled<S>, visibility_ids: Ints<S>) {
        self.raster.queue.push(&culled.snapped, visibility_ids, culled.live);
        self.raster.fill_down_to(self.simd, if culled.has_large { 0 } else { LANES - 1 });
    }

    /// Clips and queues the triangles of a packet that are not `whole`.
    #[inline(never)]
    fn submit_pieces(&mut self, id: PacketId, whole: Mask<S>) {
        let (simd, binned, view) = (self.simd, self.binned, &self.binned.pass.view);
        kernel!(simd, {
            let (instance, corners) =
                (&binned.instances[id.item], binned.instances[id.item].corners(simd, binned.packet(id)));
            let fronts = instance.fronts(view.determinant(&corners).simd_lt(0.0));
            let visibility_ids = self.encoder.visibility_ids(binned, id, &corners, fronts);
            for Pieces { corners: [a, b, c], sources, count } in binned.pieces(id, corners, whole).iter() {
                let mut pixels = view.project_corners(&[a.load(simd), b.load(simd), c.load(simd)]);
                for pixel in &mut pixels {
                    // Rounding can leave a clipped corner outside the guard band.
                    let [x, y] = view.size.map(|side| side / 2.0);
                    pixel.x = within(pixel.x, x - GUARD_BAND - 1.0, x + GUARD_BAND + 1.0);
                    pixel.y = within(pixel.y, y - GUARD_BAND - 1.0, y + GUARD_BAND + 1.0);
                }
                if let Some(culled) = self.cull(id, &pixels, LANE.load(simd).simd_lt(*count as i32)) {
                    self.submit(&culled, Lanes(sources.0.map(|source| visibility_ids[source as usize])).load(simd));
                }
            }
        });
    }
}
