//! A texture of one number a texel, with blurring and bilinear filtering.

use crate::render::lanes::*;

/// Texels row by row. The width is a multiple of sixteen, so that a row is a whole number of vectors.
#[derive(Default)]
pub struct GreyTexture {
    pub size: [usize; 2],
    pub texels: Vec<f32>,
    /// Scratch memory: the texels blurred one way, and one row of them padded on both sides.
    spare: Vec<f32>,
    row: Vec<f32>,
}

/// A five-tap binomial filter.
const TAPS: [f32; 5] = [1.0 / 16.0, 4.0 / 16.0, 6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0];

impl GreyTexture {
    /// Changes its size, and leaves its texels to be overwritten.
    pub fn resize(&mut self, size: [usize; 2]) {
        self.size = size;
        self.texels.resize(size[0] * size[1], 0.0);
    }

    /// Sixteen texels of a row. They are numbered row by row, and there are [`GreyTexture::runs`] of them.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, index: usize) -> Floats<S> {
        Floats::load_array_ref(simd, &self.texels.as_chunks().0[index])
    }

    #[inline(always)]
    pub fn set_run<S: Simd>(&mut self, index: usize, values: Floats<S>) {
        values.store_array(&mut self.texels.as_chunks_mut().0[index]);
    }

    pub fn runs(&self) -> usize {
        self.texels.len() / LANES
    }

    /// Blurs it with taps `stride` texels apart. Repeating this with the stride doubled each time (à trous) gives a
    /// wide blur at the cost of a narrow one.
    #[inline(never)]
    pub fn blur<S: Simd>(&mut self, simd: S, stride: usize) {
        let Self { size: [width, height], texels, spare, row } = self;
        spare.resize(texels.len(), 0.0);
        row.clear();
        row.resize(*width + 4 * stride, 0.0);
        kernel!(simd, {
            for (y, out) in spare.chunks_exact_mut(*width).enumerate() {
                let above_or_below =
                    |tap: usize| &texels[(y + tap * stride).saturating_sub(2 * stride).min(*height - 1) * *width..];
                weigh(simd, std::array::from_fn(above_or_below), &mut row[2 * stride..][..*width]);
                weigh(simd, std::array::from_fn(|tap| &row[tap * stride..]), out);
            }
        });
        std::mem::swap(texels, spare);
    }

    /// Samples sixteen points bilinearly, in texels from the texture's corner. It fades to 0 toward the edges.
    #[inline(never)]
    pub fn read<S: Simd>(&self, point: [Floats<S>; 2]) -> Floats<S> {
        let (simd, width) = (point[0].simd, self.size[0]);
        kernel!(simd, {
            let fade = within(inset(point, self.size) * (1.0 / 6.0), 0.0, 1.0);
            if !fade.simd_gt(0.0).any_true() {
                return fade;
            }
            let square = Square::around(point, self.size);
            // Two texels are wanted of each row. Those of the lower end its quad, which then never leaves the texture.
            let [a, b, ..] = gather_from(simd, &self.texels, &square.first.into());
            let [.., c, d] = gather_from(simd, &self.texels[width - 2..], &square.first.into());
            square.blend([a, b, c, d]) * fade
        })
    }
}

/// How far points are inside a texture's edges.
#[inline(always)]
pub fn inset<S: Simd>([x, y]: [Floats<S>; 2], [width, height]: [usize; 2]) -> Floats<S> {
    x.min(-x + width as f32).min(y.min(-y + height as f32))
}

/// The 2×2 texels around each of sixteen points.
pub struct Square<S: Simd> {
    /// The index of the top left one.
    pub first: Ints<S>,
    across: Floats<S>,
    down: Floats<S>,
}

impl<S: Simd> Square<S> {
    #[inline(always)]
    pub fn around([x, y]: [Floats<S>; 2], [width, height]: [usize; 2]) -> Self {
        let (x, y) = (within(x - 0.5, 0.0, width as f32 - 1.01), within(y - 0.5, 0.0, height as f32 - 1.01));
        let (left, top): (Ints<S>, Ints<S>) = (x.to_int(), y.to_int());
        Self { first: top * width as i32 + left, across: x - to_floats(left), down: y - to_floats(top) }
    }

    /// Interpolates the values at the four texels, given row by row.
    #[inline(always)]
    pub fn blend(&self, [a, b, c, d]: [Floats<S>; 4]) -> Floats<S> {
        lerp(lerp(a, b, self.across), lerp(c, d, self.across), self.down)
    }
}

#[inline(always)]
fn weigh<S: Simd>(simd: S, sources: [&[f32]; 5], out: &mut [f32]) {
    let out = out.as_chunks_mut::<LANES>().0;
    let sources = sources.map(|source| &source.as_chunks::<LANES>().0[..out.len()]);
    for (index, out) in out.iter_mut().enumerate() {
        let mut sum = floats(simd, 0.0);
        for (source, weight) in sources.iter().zip(TAPS) {
            sum = Floats::load_array_ref(simd, &source[index]).mul_add(weight, sum);
        }
        sum.store_array(out);
    }
}
