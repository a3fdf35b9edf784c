//! One tile's G-buffer. Samples on the same smooth surface are shaded once, because lighting costs more than coverage.
//!
//! Each such group of samples is a *fragment*. Those of a whole tile are packed into full vectors before any is lit.
//! A block that shows one gentle surface is lit only at its corners, unless that finds the edge of a shadow.

use super::outline::outline;
use super::surfaces::Surfaces;
use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use crate::render::rgba::{Rgba, unpack};
use crate::render::samples::{Layer, MOST_SAMPLES, Samples, offsets};
use crate::render::tiles::{ACROSS, BLOCK, BLOCKS, Tile, TileBuffer, pixels_of};

/// A fragment holds, from the low bits up: its pixel's place in a tile buffer, its first sample, how many quarters of
/// the pixel it covers, and its weight, which is its coverage less its outline.
const SAMPLE: u32 = (BLOCKS * LANES).ilog2();
const QUARTERS: u32 = SAMPLE + 2;
const WEIGHT: u32 = QUARTERS + 3;
const FULL_WEIGHT: f32 = 4096.0;
/// The alpha of a wholly covered pixel. Unlike 255, it divides into quarters.
const COVERED: i32 = 252;
/// A fragment's share of a pixel that it covers with no outline.
const WHOLE: i32 = (4 << QUARTERS) + ((FULL_WEIGHT as i32) << WEIGHT);
/// The pixels at a block's corners, clockwise.
const CORNERS: [i32; 4] = [0, 3, 15, 12];

/// The lists of fragments, in the order in which they are lit.
#[derive(Clone, Copy, PartialEq)]
pub enum List {
    /// Four for each block that may be interpolated.
    Corners,
    /// The first fragments of blocks in which every pixel has one. They need not be gathered or scattered.
    Aligned,
    Scattered,
}

pub struct GBuffer {
    surfaces: Surfaces,
    /// One for each [`List`].
    lists: [Packed<1, { (BLOCKS * MOST_SAMPLES + 1) * LANES }>; 3],
    /// The sum of each pixel's lit fragments, premultiplied.
    sums: Box<TileBuffer<i32>>,
}

impl Default for GBuffer {
    fn default() -> Self {
        Self { surfaces: Surfaces::default(), lists: Default::default(), sums: boxed() }
    }
}

impl GBuffer {
    /// Finds the fragments of a tile, given the surface of each visibility id and the strength of its outlines.
    #[inline(never)]
    pub fn gather<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        view: &ViewSpace,
        surfaces: &[i32],
        samples: &Samples,
        (outlines, may_interpolate): (f32, bool),
    ) {
        self.lists.iter_mut().for_each(|list| list.count = 0);
        kernel!(simd, {
            self.surfaces.find::<S, N>(simd, view, surfaces, samples);
            for block in 0..BLOCKS {
                self.sums[block] = ints(simd, 0).into();
                if self.surfaces.is_empty(block) {
                    continue;
                }
                if self.surfaces.is_plain(block) || self.divide::<S, N>(simd, view, block, samples, outlines) {
                    self.add_whole(simd, block, may_interpolate);
                }
            }
            // The last vectors are filled up with a fragment of no weight.
            for list in &mut self.lists {
                if let Some(&first) = list.field(0).first() {
                    list.set(0, list.count, ints(simd, first % (1 << QUARTERS)));
                }
            }
        });
    }

    /// Lists a block that one gentle surface covers, with no outline.
    #[inline(always)]
    fn add_whole<S: Simd>(&mut self, simd: S, block: usize, may_interpolate: bool) {
        let first = (block * LANES) as i32 + WHOLE;
        if may_interpolate {
            self.lists[List::Corners as usize].extend(CORNERS.map(|corner| first + corner));
        } else {
            self.lists[List::Aligned as usize].extend((LANE.load(simd) + first).to_array());
        }
    }

    /// Divides a block's samples into fragments. Returns `true` instead if it is fit for [`GBuffer::add_whole`].
    #[inline(always)]
    fn divide<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        view: &ViewSpace,
        block: usize,
        samples: &Samples,
        outlines: f32,
    ) -> bool {
        let (layers, pixels) = (samples.block::<N>(block), LANE.load(simd) + (block * LANES) as i32);
        let count = if self.surfaces.is_smooth(block) { 1 } else { N };
        let (mut waiting, mut shares) = ([Mask::splat(simd, false); N], [pixels; N]);
        for sample in 0..count {
            let darkness = outline::<S, N>(simd, view, (&self.surfaces, samples), block, sample);
            let weight: Ints<S> = darkness.mul_add(-outlines * FULL_WEIGHT, FULL_WEIGHT).to_int();
            shares[sample] = ((weight >> count.ilog2()) << WEIGHT) + ((4 >> count.ilog2()) << QUARTERS);
            waiting[sample] = layers[sample].visibility_id.load(simd).simd_gt(0);
        }
        if count == 1
            && (waiting[0] & shares[0].simd_eq(WHOLE)).all_true()
            && self.surfaces.is_gentle::<S, N>(simd, block)
        {
            return true;
        }
        // Each sample that is still waiting starts a fragment, and takes in the later samples that are like it.
        for first in 0..N {
            let mut fragments = pixels + shares[first] + ((first as i32) << SAMPLE);
            if count > 1 {
                let own = self.surfaces.seen::<S, N>(simd, samples, block, first);
                for other in first + 1..N {
                    let alike = own.is_like(&self.surfaces.seen::<S, N>(simd, samples, block, other), view);
                    let joins = waiting[first] & waiting[other] & alike;
                    fragments += joins.to_vector() & shares[other];
                    waiting[other] ^= joins;
                }
            }
            if first == 0 && waiting[0].all_true() {
                self.lists[List::Aligned as usize].extend(fragments.to_array());
            } else {
                self.lists[List::Scattered as usize].push([fragments], waiting[first]);
            }
            if count == 1 {
                break;
            }
        }
        false
    }

    /// How many vectors of fragments a list has.
    pub fn vectors(&self, list: List) -> usize {
        self.lists[list as usize].count.div_ceil(LANES)
    }

    /// The visibility ids and inverse depths of a vector's first samples.
    #[inline(always)]
    pub fn fetch(&self, list: List, vector: usize, samples: &Samples, found: &mut Layer) {
        let fragments = self.lists[list as usize].vector(0, vector);
        if list == List::Aligned {
            *found = *samples.layer(fragments[0] as usize / LANES % BLOCKS, 0);
            return;
        }
        for (lane, &fragment) in fragments.iter().enumerate() {
            let fragment = fragment as usize;
            let own = samples.layer(fragment / LANES % BLOCKS, (fragment >> SAMPLE) % MOST_SAMPLES);
            found.visibility_id[lane] = own.visibility_id[fragment % LANES];
            found.inverse_depth[lane] = own.inverse_depth[fragment % LANES];
        }
    }

    /// Where a vector's first samples are in the picture.
    #[inline(always)]
    pub fn position<S: Simd>(
        &self,
        simd: S,
        list: List,
        vector: usize,
        tile: &Tile,
        samples: &Samples,
    ) -> [Floats<S>; 2] {
        let fragments = self.lists[list as usize].vector(0, vector);
        let (fragments, last) = (Ints::load_array_ref(simd, fragments), BLOCK as i32 - 1);
        let (block, corner) = (fragments >> (LANES / BLOCK).ilog2(), ((ACROSS - 1) * BLOCK) as i32);
        let pixel = [(block & corner) | (fragments & last), ((block >> ACROSS.ilog2()) & corner) | (block & last)];
        let mut position = [floats(simd, 0.0); 2];
        for axis in 0..2 {
            // The samples' offsets, from 0 to 8 eighths, are looked up in the four bytes of one number.
            let table = offsets(samples.count).iter().rfold(0, |table, offset| table << 8 | (offset[axis] + 4));
            let eighths = (ints(simd, table) >> ((fragments >> (SAMPLE - 3)) & 0x18)) & 0xff;
            position[axis] = to_floats((pixel[axis] << 3) + eighths + tile.origin[axis] * 8) * 0.125;
        }
        position
    }

    /// Adds lit fragments to their pixels. Their colours are from 0 to 255.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, list: List, vector: usize, color: Vectors<S>, opacity: Floats<S>) {
        let (simd, fragments) = (opacity.simd, *self.lists[list as usize].vector(0, vector));
        let shares = Ints::load_array_ref(simd, &fragments);
        let color = color * (to_floats(shares >> WEIGHT) * opacity * FULL_WEIGHT.recip());
        let alpha = to_floats((shares >> QUARTERS) & 7) * opacity * (COVERED / 4) as f32;
        // Fragments that share a pixel round up by half a level between them, so no byte carries into the next.
        let (rounding, mut pixels) = (alpha * (0.5 / COVERED as f32), ints(simd, 0));
        for channel in [alpha, color.x, color.y, color.z] {
            pixels = (pixels << 8) | (channel + rounding).to_int::<Ints<S>>();
        }
        if list == List::Aligned {
            self.sums[fragments[0] as usize / LANES % BLOCKS] = pixels.into();
        } else {
            for (fragment, pixel) in fragments.into_iter().zip(pixels.to_array()) {
                let sum = &mut self.sums[fragment as usize / LANES % BLOCKS][fragment as usize % LANES];
                *sum = sum.wrapping_add(pixel);
            }
        }
    }

    /// Fills four blocks from the colours of their corners. A block with an `uneven` corner is listed to be lit in full.
    #[inline(always)]
    pub fn interpolate<S: Simd>(&mut self, vector: usize, color: Vectors<S>, uneven: Mask<S>) {
        let (simd, corners) = (uneven.token(), &self.lists[List::Corners as usize]);
        let (fragments, count) = (*corners.vector(0, vector), corners.count - vector * LANES);
        let (color, uneven) = ((color + Vectors::splat(simd, [0.5; 3])).store(), uneven.to_bitmask());
        let [x, y] = pixels_of(simd, 0);
        let [x, y] = [to_floats(x) * (1.0 / 3.0), to_floats(y) * (1.0 / 3.0)];
        let weights = [(-x + 1.0) * (-y + 1.0), x * (-y + 1.0), x * y, (-x + 1.0) * y];
        for first in (0..count.min(LANES)).step_by(CORNERS.len()) {
            let block = fragments[first] as usize / LANES % BLOCKS;
            if uneven >> first & 0xf != 0 {
                self.add_whole(simd, block, false);
                continue;
            }
            let mut sum = Vectors::splat(simd, color.get(first)) * weights[0];
            for (corner, &weight) in weights.iter().enumerate().skip(1) {
                sum = Vectors::splat(simd, color.get((first + corner) % LANES)).mul_add(weight, sum);
            }
            let [red, green, blue]: [Ints<S>; 3] = [sum.x.to_int(), sum.y.to_int(), sum.z.to_int()];
            self.sums[block] = (red << 16 | green << 8 | blue | COVERED << 24).into();
        }
    }

    /// The lit model in a block.
    #[inline(always)]
    pub fn lit<S: Simd>(&self, simd: S, block: usize) -> Lit<S> {
        Lit(self.sums[block].load(simd))
    }
}

/// The lit model's share of a block's pixels.
#[derive(Clone, Copy)]
pub struct Lit<S: Simd>(Ints<S>);

impl<S: Simd> Lit<S> {
    #[inline(always)]
    pub fn absent(simd: S) -> Self {
        Self(ints(simd, 0))
    }

    #[inline(always)]
    pub fn is_absent(self) -> bool {
        self.0.simd_eq(0).all_true()
    }

    /// The pixels in which nothing shows through.
    #[inline(always)]
    pub fn opaque(self) -> Mask<S> {
        (self.0 >> 24).simd_eq(COVERED - 256)
    }

    /// The finished pixels, if all are opaque.
    #[inline(always)]
    pub fn pixels(self) -> Ints<S> {
        self.0 | !0x00ff_ffff
    }

    #[inline(always)]
    pub fn rgba(self) -> Rgba<S> {
        Rgba { color: unpack(self.0), alpha: to_floats((self.0 >> 24) & 0xff) / COVERED as f32 }
    }
}
