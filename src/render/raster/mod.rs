//! Finds the nearest triangle at each sample of a tile.
//!
//! There is one way to fill a triangle, for every style: it leaves its nearness and one number, its *mark*. What a mark
//! means is up to a [`Marker`]. Colours are worked out afterwards, and only for what stayed in front.

mod clip;
mod fill;
mod samples;
mod setup;

pub use clip::clip_line;
pub use samples::{MOST, Samples};

use super::lanes::*;
use super::scene::{Backs, Footprint, Footprints, GUARD_BAND, PacketId, Projected, Scene, Visitor};
use super::shade::Marker;
use super::tiles::Tile;
use fill::Filler;
use setup::Snapped;

/// A tile's samples, and the scratch memory that fills them.
#[derive(Default)]
pub struct Raster {
    pub samples: Samples,
    filler: Filler,
}

impl Raster {
    /// Draws a tile afresh, with `N` samples a pixel.
    pub fn draw<S: Simd, const N: usize>(&mut self, simd: S, scene: &Scene, tile: &Tile, marker: &mut Marker) {
        kernel!(simd, {
            self.samples.clear::<S, N>(simd, marker.empty);
            scene.walk(simd, tile, &mut Drawing::<S, N> { simd, scene, tile, marker, raster: self });
        });
    }
}

struct Drawing<'a, 'b, S: Simd, const N: usize> {
    simd: S,
    scene: &'a Scene<'a>,
    tile: &'a Tile,
    marker: &'a mut Marker<'b>,
    raster: &'a mut Raster,
}

impl<S: Simd, const N: usize> Visitor<S> for Drawing<'_, '_, S, N> {
    #[inline(always)]
    fn hides(&self, footprint: &Footprint) -> bool {
        self.raster.samples.hide::<S, N>(self.simd, self.tile, footprint)
    }

    #[inline(never)]
    fn visit(&mut self, id: PacketId) {
        let (simd, scene) = (self.simd, self.scene);
        kernel!(simd, {
            let (view, placed) = (&scene.pass.view, &scene.placed[id.item]);
            let corners @ [a, b, c] = placed.corners(simd, scene.packet(id));
            let pixels = [view.project(a), view.project(b), view.project(c)];
            let whole = view.holds(a, pixels[0]) & view.holds(b, pixels[1]) & view.holds(c, pixels[2]);
            self.fill(id, &corners, &pixels, whole, LANE.load(simd));
            if !whole.all_true() {
                self.fill_clipped(id, (!whole).to_bitmask());
            }
        });
    }
}

impl<S: Simd, const N: usize> Drawing<'_, '_, S, N> {
    /// Fills the `wanted` triangles. Each is the packet's triangle in the lane that `sources` names, or a piece of it.
    #[inline(always)]
    fn fill(
        &mut self,
        id: PacketId,
        corners: &[Vectors<S>; 3],
        pixels: &[Projected<S>; 3],
        wanted: Mask<S>,
        sources: Ints<S>,
    ) {
        let placed = &self.scene.placed[id.item];
        let snapped = Snapped::new(self.simd, pixels, self.tile);
        let spans = snapped.spans::<N>();
        // The area in the picture has the determinant's sign, and is what the fill rule goes by.
        let fronts = placed.fronts(snapped.area.simd_lt(0.0));
        let mut live = wanted & spans.any() & snapped.area.simd_ne(0.0);
        if placed.backs == Backs::Culled {
            live &= fronts;
        }
        if !live.any_true() {
            return;
        }
        let triangles = snapped.triangles::<N>(self.marker.setback());
        if self.raster.filler.list(&triangles, &spans, live) {
            let marks = self.marker.marks(self.scene, id, sources, corners, fronts);
            self.raster.filler.fill(&triangles, marks, &mut self.raster.samples);
        }
    }

    #[inline(never)]
    fn fill_clipped(&mut self, id: PacketId, lanes: u64) {
        let (simd, scene) = (self.simd, self.scene);
        kernel!(simd, {
            let (view, placed, packet) = (&scene.pass.view, &scene.placed[id.item], scene.packet(id));
            let near_tile = Footprints::of_packet(simd, packet, placed, view, 1.0).touching(&self.tile.rect());
            let [a, b, c] = placed.corners(simd, packet);
            let stored = [a.store(), b.store(), c.store()];
            for lane in each_lane(Mask::from_bitmask(simd, lanes) & near_tile) {
                let (fan, pieces) = clip::clip_triangle(view, stored.map(|corner| corner.get(lane)));
                let corners @ [a, b, c] = [fan[0].load(simd), fan[1].load(simd), fan[2].load(simd)];
                let mut pixels = [view.project(a), view.project(b), view.project(c)];
                for pixel in &mut pixels {
                    // Rounding can leave a cut corner outside the band.
                    let [x, y] = view.size.map(|side| side / 2.0);
                    pixel.x = within(pixel.x, x - GUARD_BAND - 1.0, x + GUARD_BAND + 1.0);
                    pixel.y = within(pixel.y, y - GUARD_BAND - 1.0, y + GUARD_BAND + 1.0);
                }
                self.fill(id, &corners, &pixels, LANE.load(simd).simd_lt(pieces as i32), ints(simd, lane as i32));
            }
        });
    }
}
