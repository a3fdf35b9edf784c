//! Screen-space ambient occlusion: darkens the corners where surfaces meet.
//!
//! It looks farther than a tile's margin, so it runs over the finished picture. It is worked out for one pixel in
//! sixteen, a *cell*. Every other pixel takes it from those of the four cells around it that are at about its own depth.

use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use crate::render::rgba::{pack, unpack};
use crate::render::sparse::SparseBuffer;
use crate::render::tiles::{BLOCK, pixels_of};
use crate::render::worker_pool::WorkerPool;
use fearless_simd::{Level, dispatch};

/// How far the pairs of taps are from a cell, as fractions of the picture's height.
const RADII: [f32; 2] = [0.007, 0.016];
const DIRECTIONS: [[isize; 2]; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];
/// How much darker the inside of a right angle is.
const DARKNESS: f32 = 0.36;
/// The sums of the slopes to two taps at which one begins to be taken for a part in front, and no longer counts.
const APART: [f32; 2] = [2.5, 6.0];
/// A pixel takes after cells whose depths are within this many pixels of its own.
const SAME_DEPTH: f32 = 14.0;
/// Rows of cells that a thread takes at once.
const BAND: usize = 16;
/// The inverse depth of a cell that shows nothing.
const FAR: f32 = -1e9;

#[derive(Default)]
pub struct Occlusion {
    /// For each pixel that the model covers wholly, its inverse depth. For others, 0.
    pub inverse_depths: SparseBuffer<f32>,
    cells: Cells,
    /// The cells without whatever is too thin to occlude.
    occluders: Vec<f32>,
    /// How much darker each cell is, laid out like `cells`.
    darkness: Vec<f32>,
    /// Two rows of it, blurred.
    workers: WorkerPool<[Vec<f32>; 2]>,
}

/// Inverse depths row by row, with a border that is wide enough for every tap.
#[derive(Default)]
struct Cells {
    values: Vec<f32>,
    stride: usize,
    border: usize,
    radii: [usize; 2],
}

impl Occlusion {
    /// Darkens a picture whose inverse depths have been written.
    pub fn darken(&mut self, level: Level, view: &ViewSpace, strength: f32, pixels: &mut [i32]) {
        let width = self.inverse_depths.tiling().size[0];
        self.cells.take(&self.inverse_depths);
        let (cells, band) = (&self.cells, width * BLOCK * BAND);
        self.occluders.resize(cells.values.len(), FAR);
        let jobs = self.occluders.chunks_mut(cells.stride * BAND).enumerate();
        self.workers.run(jobs.len(), jobs, |_, (index, occluders)| {
            dispatch!(level, simd => cells.find_occluders(simd, index * BAND * cells.stride, occluders));
        });
        let occluders = &self.occluders[..];
        self.darkness.resize(cells.values.len(), 0.0);
        let jobs = self.darkness.chunks_mut(cells.stride * BAND).enumerate();
        self.workers.run(jobs.len(), jobs, |_, (index, darkness)| {
            dispatch!(level, simd => cells.find_darkness(simd, view, occluders, index * BAND * cells.stride, strength, darkness));
        });
        let raw = &self.darkness;
        let jobs = pixels.chunks_mut(band).zip(self.inverse_depths.values().chunks(band)).enumerate();
        self.workers.run(jobs.len(), jobs, |darkness, (index, (pixels, inverse_depths))| {
            let strips = pixels.chunks_exact_mut(width * BLOCK).zip(inverse_depths.chunks(width * BLOCK));
            dispatch!(level, simd => {
                cells.blur(simd, view, index * BAND, raw, &mut darkness[1]);
                for (row, (pixels, inverse_depths)) in (index * BAND..).zip(strips) {
                    darkness.swap(0, 1);
                    cells.blur(simd, view, row + 1, raw, &mut darkness[1]);
                    darken_strip(simd, view, [cells.row(row), cells.row(row + 1)], darkness, inverse_depths, pixels);
                }
            });
        });
    }
}

impl Cells {
    fn take(&mut self, pixels: &SparseBuffer<f32>) {
        let [width, height] = pixels.tiling().size;
        self.radii = RADII.map(|radius| ((radius * height as f32 / BLOCK as f32).round() as usize).max(1));
        self.border = (self.radii[1] + 2).next_multiple_of(LANES);
        self.stride = (width / BLOCK + 1).next_multiple_of(LANES) + 2 * self.border;
        self.values.clear();
        self.values.resize(self.stride * (height / BLOCK + 2 * self.border), FAR);
        for [columns, rows] in pixels.written() {
            for row in rows.start.div_ceil(BLOCK)..rows.end.div_ceil(BLOCK) {
                let cells = &mut self.values[(row + self.border) * self.stride + self.border..];
                let pixels = &pixels.values()[row * BLOCK * width..];
                for column in columns.start.div_ceil(BLOCK)..columns.end.div_ceil(BLOCK) {
                    cells[column] = if pixels[column * BLOCK] == 0.0 { FAR } else { pixels[column * BLOCK] };
                }
            }
        }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f32] {
        &self.values[(row + self.border) * self.stride + self.border..]
    }

    /// The cells from `start` on, without what is narrower than the gap between two taps (a morphological opening).
    /// A thin rod would otherwise leave a copy of itself at each tap's distance.
    #[inline(always)]
    fn find_occluders<S: Simd>(&self, simd: S, start: usize, out: &mut [f32]) {
        let span = (self.radii[1] - self.radii[0]).max(2);
        for (first, out) in (start..).step_by(LANES).zip(out.as_chunks_mut::<LANES>().0) {
            let mut own = run(simd, &self.values, first);
            if own.simd_gt(FAR).any_true() {
                for step in [1, self.stride] {
                    let mut widest = floats(simd, FAR);
                    for before in (0..=span).map(|back| first - back * step) {
                        widest = widest.max(run(simd, &self.values, before).min(run(
                            simd,
                            &self.values,
                            before + span * step,
                        )));
                    }
                    own = own.min(widest);
                }
            }
            own.store_array(out);
        }
    }

    /// How much darker the cells from `start` on are.
    #[inline(always)]
    fn find_darkness<S: Simd>(
        &self,
        simd: S,
        view: &ViewSpace,
        occluders: &[f32],
        start: usize,
        strength: f32,
        out: &mut [f32],
    ) {
        for (first, out) in (start..).step_by(LANES).zip(out.as_chunks_mut::<LANES>().0) {
            let (own, mut sum) = (run(simd, &self.values, first), floats(simd, 0.0));
            if own.simd_gt(FAR).any_true() {
                let per_pixel = view.inverse_depth_of_a_pixel(own).recip();
                for (index, [x, y]) in DIRECTIONS.into_iter().enumerate() {
                    for radius in self.radii {
                        let step = ((y * self.stride as isize + x) * radius as isize).unsigned_abs();
                        let length = (radius * BLOCK) as f32 * if index < 2 { 1.0 } else { std::f32::consts::SQRT_2 };
                        let [before, after] = [run(simd, occluders, first - step), run(simd, occluders, first + step)];
                        let scale = per_pixel * length.recip();
                        sum += concavity((before - own) * scale, (after - own) * scale);
                    }
                }
            }
            (within(sum * (2.0 / (DIRECTIONS.len() * RADII.len()) as f32), 0.0, 1.0) * (DARKNESS * strength))
                .store_array(out);
        }
    }

    /// Blurs a row of `darkness` among cells at about the same depth, which hides how few cells and taps there are.
    #[inline(never)]
    fn blur<S: Simd>(&self, simd: S, view: &ViewSpace, row: usize, darkness: &[f32], out: &mut Vec<f32>) {
        out.clear();
        out.resize(self.stride - self.border, 0.0);
        kernel!(simd, {
            for column in (0..self.stride - 2 * self.border).step_by(LANES) {
                let first = (row + self.border) * self.stride + self.border + column;
                let own = run(simd, &self.values, first);
                if !own.simd_gt(FAR).any_true() {
                    continue;
                }
                let mut mean = Mean::around(view, own);
                for (y, down) in [1.0, 2.0, 1.0].into_iter().enumerate() {
                    for (x, across) in [1.0, 2.0, 1.0].into_iter().enumerate() {
                        let at = first + y * self.stride + x - self.stride - 1;
                        mean.add(run(simd, &self.values, at), run(simd, darkness, at), floats(simd, down * across));
                    }
                }
                own.simd_gt(FAR).select(mean.get(), floats(simd, 0.0)).store_slice(&mut out[column..][..LANES]);
            }
        });
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, values: &[f32], first: usize) -> Floats<S> {
    Floats::from_slice(simd, &values[first..][..LANES])
}

/// A weighted mean that leaves out whatever is not at about one depth (a bilateral filter).
struct Mean<S: Simd> {
    inverse_depth: Floats<S>,
    tolerance: Floats<S>,
    sum: Floats<S>,
    weight: Floats<S>,
}

impl<S: Simd> Mean<S> {
    #[inline(always)]
    fn around(view: &ViewSpace, inverse_depth: Floats<S>) -> Self {
        let (simd, tolerance) = (inverse_depth.simd, view.inverse_depth_of_a_pixel(inverse_depth) * SAME_DEPTH);
        Self { inverse_depth, tolerance, sum: floats(simd, 0.0), weight: floats(simd, 1e-9) }
    }

    #[inline(always)]
    fn add(&mut self, inverse_depth: Floats<S>, value: Floats<S>, weight: Floats<S>) {
        let is_near = (self.inverse_depth - inverse_depth).abs().simd_lt(self.tolerance);
        let weight = is_near.select(weight, floats(weight.simd, 0.0));
        (self.sum, self.weight) = (weight.mul_add(value, self.sum), self.weight + weight);
    }

    #[inline(always)]
    fn get(&self) -> Floats<S> {
        self.sum / self.weight
    }
}

/// From the slopes toward the eye on either side of a point: 0 on a plane or a ridge, and about 1 in a right angle.
#[inline(always)]
fn concavity<S: Simd>(before: Floats<S>, after: Floats<S>) -> Floats<S> {
    // `t / (1 + |t|)` stands in for the angle of a slope.
    let (one, other) = (before.abs() + 1.0, after.abs() + 1.0);
    at_least((before * other + after * one) / (one * other) - 0.1, 0.0) * ramp(before + after, [APART[1], APART[0]])
}

/// Darkens the rows of pixels between two rows of cells.
#[inline(always)]
fn darken_strip<S: Simd>(
    simd: S,
    view: &ViewSpace,
    cells: [&[f32]; 2],
    darkness: &[Vec<f32>; 2],
    inverse_depths: &[f32],
    pixels: &mut [i32],
) {
    let (width, [x, y]) = (pixels.len() / BLOCK, pixels_of(simd, 0));
    let [x, y] = [(to_floats(x) + 0.01) * (1.0 / BLOCK as f32), (to_floats(y) + 0.01) * (1.0 / BLOCK as f32)];
    let weights = [(-x + 1.0) * (-y + 1.0), x * (-y + 1.0), (-x + 1.0) * y, x * y];
    let pixels: &mut [f32] = bytemuck::cast_slice_mut(pixels);
    for first in (0..width / BLOCK).step_by(LANES) {
        let mut darkest = floats(simd, 0.0);
        for corner in 0..4 {
            darkest = darkest.max(run(simd, &darkness[corner / 2], first + corner % 2));
        }
        for column in each_lane(darkest.simd_gt(0.004)).map(|lane| first + lane).filter(|&at| at < width / BLOCK) {
            let own = load_block(simd, &inverse_depths[column * BLOCK..], width);
            let mut mean = Mean::around(view, own);
            for (corner, &weight) in weights.iter().enumerate() {
                let (row, column) = (corner / 2, column + corner % 2);
                mean.add(floats(simd, cells[row][column]), floats(simd, darkness[row][column]), weight);
            }
            let pixels = &mut pixels[column * BLOCK..];
            let before: Ints<S> = load_block(simd, pixels, width).bitcast();
            let after = own.simd_eq(0.0).select(before, pack(unpack(before) * (-mean.get() + 1.0)));
            for (row, quad) in after.bitcast::<Floats<S>>().to_array().as_chunks::<BLOCK>().0.iter().enumerate() {
                pixels[row * width..][..BLOCK].copy_from_slice(quad);
            }
        }
    }
}

/// The block at the start of some rows.
#[inline(always)]
fn load_block<S: Simd>(simd: S, rows: &[f32], width: usize) -> Floats<S> {
    let row = |row: usize| rows[row * width..].first_chunk().expect("the block is inside the picture");
    joined(simd, [row(0), row(1), row(2), row(3)])
}
