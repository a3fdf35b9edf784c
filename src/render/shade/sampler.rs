//! Reads a texture at sixteen points: trilinear filtering, at two places along a pixel's footprint where that is long.

use crate::render::lanes::*;
use crate::texture::{Mipmaps, Texture, Wrap};

/// Every other byte of a texel. Two channels are blended at once.
const ALTERNATE: i32 = 0x00ff_00ff;

/// Where pixels lie on a texture.
pub struct Footprint<S: Simd> {
    pub uv: [Floats<S>; 2],
    /// How much that changes for a step of one pixel across the picture, and down it.
    pub steps: [[Floats<S>; 2]; 2],
}

/// The premultiplied texels that pixels show.
#[inline(always)]
pub fn sample<S: Simd>(texture: &Texture, &Footprint { uv, steps: [across, down] }: &Footprint<S>) -> Ints<S> {
    let (simd, mipmaps, size) = (uv[0].simd, texture.image.mipmaps(), texture.image.size.map(|side| side as f32));
    let [a, b, c, d] = [across[0] * size[0], across[1] * size[1], down[0] * size[0], down[1] * size[1]];
    let (first, second) = (a * a + b * b, c * c + d * d);
    // In texels. The width is the area over the length, which is right even for a slanting footprint.
    let length = at_least(first.max(second), 1e-12).sqrt();
    let width = at_least(((a * d - b * c).abs() / length).max(length * 0.5), 1.0);
    let level = within(log2(width), 0.0, (mipmaps.starts.len() - 1) as f32);

    let (mut uv, mut offset) = (uv, uv);
    let reach = at_least(-(width / length) + 1.0, 0.0) * 0.5;
    for axis in 0..2 {
        offset[axis] = first.simd_gt(second).select(across[axis], down[axis]) * reach;
        if texture.is_pixelated {
            let centre = ((uv[axis] * size[axis]).floor() + 0.5) / size[axis];
            uv[axis] = length.simd_lt(1.0).select(centre, uv[axis]);
        }
    }
    let mut texels = ints(simd, 0);
    for (tap, side) in [1.0, -1.0].into_iter().take(1 + usize::from(reach.simd_gt(0.0).any_true())).enumerate() {
        let found =
            trilinear(texture, mipmaps, [offset[0].mul_add(side, uv[0]), offset[1].mul_add(side, uv[1])], level);
        texels = if tap == 0 { found } else { blend(texels, found, ints(simd, 128)) };
    }
    texels
}

/// Exact at powers of two, and a straight line between them.
#[inline(always)]
fn log2<S: Simd>(values: Floats<S>) -> Floats<S> {
    to_floats(values.bitcast::<Ints<S>>() - (127 << 23)) * (1.0 / (1 << 23) as f32)
}

#[inline(always)]
fn trilinear<S: Simd>(texture: &Texture, mipmaps: &Mipmaps, uv: [Floats<S>; 2], level: Floats<S>) -> Ints<S> {
    let (finer, last): (Ints<S>, _) = (level.to_int(), mipmaps.starts.len() as i32 - 1);
    let (share, mut texels) = (rounded((level - to_floats(finer)) * 256.0), finer);
    for step in 0..1 + i32::from(share.simd_gt(0).any_true()) {
        let found = bilinear(texture, mipmaps, uv, (finer + step).min(last));
        texels = if step == 0 { found } else { blend(texels, found, share) };
    }
    texels
}

#[inline(always)]
fn bilinear<S: Simd>(texture: &Texture, mipmaps: &Mipmaps, uv: [Floats<S>; 2], level: Ints<S>) -> Ints<S> {
    let (simd, [width, height]) = (level.simd, texture.image.size);
    let (width, height) = ((ints(simd, width as i32) >> level).max(1), (ints(simd, height as i32) >> level).max(1));
    let (columns, across) = either_side(uv[0], width, texture.wrap[0]);
    let (rows, down) = either_side(uv[1], height, texture.wrap[1]);
    let (start, mut blended) = (look_up(&mipmaps.starts, level), [level; 2]);
    let texels = bytemuck::cast_slice(&mipmaps.texels);
    for (blended, row) in blended.iter_mut().zip(rows) {
        let first = start + row * width;
        *blended = blend(look_up(texels, first + columns[0]), look_up(texels, first + columns[1]), across);
    }
    blend(blended[0], blended[1], down)
}

/// The texels on either side of a coordinate, along a side of `count`, and the second's share in 256ths.
#[inline(always)]
fn either_side<S: Simd>(at: Floats<S>, count: Ints<S>, wrap: Wrap) -> ([Ints<S>; 2], Ints<S>) {
    let inside = match wrap {
        Wrap::Repeat => at - at.floor(),
        Wrap::Mirror => (at - (at * 0.5).round_ties_even() * 2.0).abs(),
        Wrap::Clamp => at,
    };
    let fixed = rounded(within(inside, 0.0, 1.0) * to_floats(count << 8)) - 128;
    let (first, second, last) = (fixed >> 8, (fixed >> 8) + 1, count - 1);
    let pair = match wrap {
        Wrap::Repeat => [first.simd_lt(0).select(last, first), second.simd_le(last).to_vector() & second],
        Wrap::Mirror | Wrap::Clamp => [first.max(0), second.min(last)],
    };
    (pair, fixed & 0xff)
}

#[inline(always)]
fn blend<S: Simd>(from: Ints<S>, to: Ints<S>, share: Ints<S>) -> Ints<S> {
    let (rest, half) = (-share + 256, 0x0080_0080);
    let low = (from & ALTERNATE) * rest + (to & ALTERNATE) * share + half;
    let high = ((from >> 8) & ALTERNATE) * rest + ((to >> 8) & ALTERNATE) * share + half;
    ((low >> 8) & ALTERNATE) | (high & !ALTERNATE)
}
