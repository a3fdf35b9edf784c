//! Transposes between sixteen records of four numbers and four vectors. This gathers a whole record with one load.

use super::*;
use fearless_simd::f32x4;

pub type Quad = [f32; 4];

/// Four quads as one vector.
#[inline(always)]
pub fn joined<S: Simd>(simd: S, [a, b, c, d]: [&Quad; 4]) -> Floats<S> {
    let left = f32x4::load_array_ref(simd, a).combine(f32x4::load_array_ref(simd, b));
    left.combine(f32x4::load_array_ref(simd, c).combine(f32x4::load_array_ref(simd, d)))
}

/// A vector for each of the four numbers of the lanes' quads.
#[inline(always)]
pub fn gather<'a, S: Simd>(simd: S, quad: impl Fn(usize) -> &'a Quad) -> [Floats<S>; 4] {
    transposed([
        joined(simd, [quad(0), quad(4), quad(8), quad(12)]),
        joined(simd, [quad(1), quad(5), quad(9), quad(13)]),
        joined(simd, [quad(2), quad(6), quad(10), quad(14)]),
        joined(simd, [quad(3), quad(7), quad(11), quad(15)]),
    ])
}

/// The same for the quads that start at these indices.
#[inline(always)]
pub fn gather_from<S: Simd>(simd: S, values: &[f32], first: &Lanes<i32>) -> [Floats<S>; 4] {
    gather(
        simd,
        #[inline(always)]
        |lane| {
            let first = first[lane] as u32 as usize;
            values[first..first + 4].first_chunk().expect("there are four")
        },
    )
}

/// The inverse of [`gather`]: gives `put` each lane and its quad.
#[inline(always)]
pub fn scatter<S: Simd>(numbers: [Floats<S>; 4], mut put: impl FnMut(usize, Quad)) {
    for (first, quads) in transposed(numbers).into_iter().enumerate() {
        let (left, right) = quads.split();
        let ((a, b), (c, d)) = (left.split(), right.split());
        put(first, a.to_array());
        put(first + 4, b.to_array());
        put(first + 8, c.to_array());
        put(first + 12, d.to_array());
    }
}

/// Transposes each group of four lanes. Shuffles within such groups are the cheapest on every instruction set.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let lane = LANE.load(a.simd);
    let (is_early, is_even) = ((lane & 2).simd_eq(0), (lane & 1).simd_eq(0));
    let (ac, bd) = (a.slide_within_blocks::<2>(c), b.slide_within_blocks::<2>(d));
    let [a, b, c, d] = [is_early.select(a, ac), is_early.select(b, bd), is_early.select(ac, c), is_early.select(bd, d)];
    [
        is_even.select(a, b.slide_within_blocks::<3>(b)),
        is_even.select(a.slide_within_blocks::<1>(a), b),
        is_even.select(c, d.slide_within_blocks::<3>(d)),
        is_even.select(c.slide_within_blocks::<1>(c), d),
    ]
}
