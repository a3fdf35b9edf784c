//! A texture of four floats a texel, with blurring and bilinear filtering.

use crate::render::lanes::*;
use fearless_simd::f32x8;

pub type Texel = [f32; 4];

/// Texels row by row. The width is a multiple of sixteen, so that a row is a whole number of vectors.
#[derive(Default)]
pub struct Texture {
    pub size: [usize; 2],
    pub texels: Vec<Texel>,
    /// Scratch memory for one row, padded on both sides.
    row: Vec<f32>,
}

/// A five-tap binomial filter.
const TAPS: [f32; 5] = [1.0 / 16.0, 4.0 / 16.0, 6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0];

impl Texture {
    /// Changes its size, and leaves its texels to be overwritten.
    pub fn resize(&mut self, size: [usize; 2]) {
        self.size = size;
        self.texels.resize(size[0] * size[1], Texel::default());
    }

    /// Sixteen texels of a row, if the first is in the texture.
    #[inline(always)]
    pub fn run(&self, x: usize, y: usize) -> Option<&[Texel; LANES]> {
        if x < self.size[0] && y < self.size[1] { self.texels[y * self.size[0] + x..].first_chunk() } else { None }
    }

    /// Becomes a blurred copy of `source`, with taps `stride` texels apart. Repeating this with the stride doubled each
    /// time (à trous) gives a wide blur at the cost of a narrow one.
    #[inline(always)]
    pub fn blur<S: Simd>(&mut self, simd: S, source: &Self, stride: usize) {
        self.resize(source.size);
        let ([width, height], step) = (source.size, stride * 4);
        let (length, values) = (width * 4, source.texels.as_flattened());
        self.row.resize(length + 4 * step, 0.0);
        for (y, out) in self.texels.as_flattened_mut().chunks_exact_mut(length).enumerate() {
            let above_or_below =
                |tap: usize| &values[(y + tap * stride).saturating_sub(2 * stride).min(height - 1) * length..];
            weigh(simd, std::array::from_fn(above_or_below), &mut self.row[2 * step..][..length]);
            for texel in 0..2 * stride {
                self.row.copy_within(2 * step..2 * step + 4, texel * 4);
                self.row.copy_within(2 * step + length - 4..2 * step + length, 2 * step + length + texel * 4);
            }
            weigh(simd, std::array::from_fn(|tap| &self.row[tap * step..]), out);
        }
    }

    /// Samples sixteen points bilinearly. Coordinates are in texels from the texture's corner.
    #[inline(always)]
    pub fn read<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> [Floats<S>; 4] {
        let (simd, [width, height]) = (x.simd, self.size);
        let (x, y) = (within(x - 0.5, 0.0, width as f32 - 1.01), within(y - 0.5, 0.0, height as f32 - 1.01));
        let (left, top): (Ints<S>, Ints<S>) = (x.to_int(), y.to_int());
        let (first, across, down) = (top * width as i32 + left, x - to_floats(left), y - to_floats(top));
        if first.simd_eq(first[0]).all_true() {
            // Texels are often wider than a block, and then nothing need be gathered.
            let square = &self.texels[first[0] as usize..][..width + 2];
            let mut channels = [across; 4];
            for (index, channel) in channels.iter_mut().enumerate() {
                let side = |x: usize| (square[x][index], square[width + x][index] - square[x][index]);
                let (left, right) = (down * side(0).1 + side(0).0, down * side(1).1 + side(1).0);
                *channel = left + (right - left) * across;
            }
            return channels;
        }
        // A texel and its right neighbour are one load.
        let (values, mut found) = (self.texels.as_flattened(), [[Texel::default(); LANES]; 2]);
        for lane in 0..LANES {
            let square = &values[first[lane] as u32 as usize * 4..][..(width + 2) * 4];
            let (upper, lower) = (f32x8::from_slice(simd, &square[..8]), f32x8::from_slice(simd, &square[width * 4..]));
            let (left, right) = (upper + (lower - upper) * down[lane]).split();
            (found[0][lane], found[1][lane]) = (left.to_array(), right.to_array());
        }
        let (mut channels, right) = (by_channel(simd, &found[0]), by_channel(simd, &found[1]));
        for (left, right) in channels.iter_mut().zip(right) {
            *left += (right - *left) * across;
        }
        channels
    }
}

#[inline(always)]
fn weigh<S: Simd>(simd: S, sources: [&[f32]; 5], out: &mut [f32]) {
    let out = out.as_chunks_mut::<LANES>().0;
    let sources = sources.map(|source| &source.as_chunks::<LANES>().0[..out.len()]);
    for (index, out) in out.iter_mut().enumerate() {
        let mut sum = floats(simd, 0.0);
        for (source, weight) in sources.iter().zip(TAPS) {
            sum += Floats::load_array_ref(simd, &source[index]) * weight;
        }
        sum.store_array(out);
    }
}

/// Sixteen texels as a vector for each of their four numbers.
#[inline(always)]
pub fn by_channel<S: Simd>(simd: S, texels: &[Texel; LANES]) -> [Floats<S>; 4] {
    let mut parts = [floats(simd, 0.0); 4];
    for (part, values) in parts.iter_mut().zip(texels.as_flattened().as_chunks().0) {
        *part = Floats::load_array_ref(simd, values);
    }
    let ((even0, odd0), (even1, odd1)) = (parts[0].deinterleave(parts[1]), parts[2].deinterleave(parts[3]));
    let ((first, third), (second, fourth)) = (even0.deinterleave(even1), odd0.deinterleave(odd1));
    [first, second, third, fourth]
}

/// The inverse of [`by_channel`].
#[inline(always)]
pub fn by_texel<S: Simd>([first, second, third, fourth]: [Floats<S>; 4], texels: &mut [Texel; LANES]) {
    let ((even0, even1), (odd0, odd1)) = (first.interleave(third), second.interleave(fourth));
    let ((a, b), (c, d)) = (even0.interleave(odd0), even1.interleave(odd1));
    for (part, values) in [a, b, c, d].into_iter().zip(texels.as_flattened_mut().as_chunks_mut().0) {
        part.store_array(values);
    }
}
