//! An image at each power of two of reduction, so that a far texture does not shimmer.

use crate::appearance::Color;

/// Every other byte of a texel. Two channels can then be summed in one number.
const ALTERNATE: u32 = 0x00ff_00ff;

pub struct Mipmaps {
    /// Level after level, row by row, as premultiplied `0xAARRGGBB`.
    pub texels: Vec<u32>,
    /// Where each level starts. Each has half the sides of the one before, rounded down, and the last is one texel.
    pub starts: Vec<i32>,
    pub is_translucent: bool,
}

impl Mipmaps {
    /// In all levels together.
    pub(super) fn texel_count(size: [usize; 2]) -> usize {
        level_sizes(size).map(|[width, height]| width * height).sum()
    }

    pub(super) fn new(size: [usize; 2], mut texels: Vec<u32>) -> Self {
        let is_translucent = texels.iter().fold(u32::MAX, |all, texel| all & texel) >> 24 != 0xff;
        if is_translucent {
            texels.iter_mut().for_each(|texel| *texel = premultiplied(*texel));
        }
        texels.resize(Self::texel_count(size), 0);
        let (mut starts, mut start) = (vec![0], 0);
        for ([width, height], [new_width, new_height]) in level_sizes(size).zip(level_sizes(size).skip(1)) {
            let (level, rest) = texels[start..].split_at_mut(width * height);
            for (y, out) in rest.chunks_exact_mut(new_width).take(new_height).enumerate() {
                let rows = y * height / new_height..(y + 1) * height / new_height;
                reduce(&level[rows.start * width..rows.end * width], width, out);
            }
            start += width * height;
            starts.push(start as i32);
        }
        Self { texels, starts, is_translucent }
    }

    /// The mean of what is not transparent.
    pub fn mean_color(&self) -> Color {
        let [alpha, rgb @ ..] = self.texels[self.texels.len() - 1].to_be_bytes();
        Color::from_fractions(rgb.map(|channel| f64::from(channel) / f64::from(alpha.max(1))))
    }
}

fn level_sizes(size: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    (0..=size[0].max(size[1]).ilog2()).map(move |level| size.map(|side| (side >> level).max(1)))
}

fn premultiplied(texel: u32) -> u32 {
    let [alpha, rgb @ ..] = texel.to_be_bytes();
    let [red, green, blue] = rgb.map(|channel| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8);
    u32::from_be_bytes([alpha, red, green, blue])
}

/// Makes one row from the means of some. Where a side is odd, one texel takes in three.
fn reduce(rows: &[u32], width: usize, out: &mut [u32]) {
    let add = |[low, high]: [u32; 2], texel: &u32| [low + (texel & ALTERNATE), high + (texel >> 8 & ALTERNATE)];
    if rows.len() == 4 * out.len() && width == 2 * out.len() {
        let [upper, lower] = [&rows[..width], &rows[width..]].map(|row| row.as_chunks::<2>().0);
        for (x, (out, ([a, b], [c, d]))) in out.iter_mut().zip(upper.iter().zip(lower)).enumerate() {
            // Ties go up and down in turn, or each level would be a little brighter than the last.
            let [low, high] = [a, b, c, d].into_iter().fold([0x0001_0001 << (x & 1); 2], add);
            *out = (low >> 2 & ALTERNATE) | (high >> 2 & ALTERNATE) << 8;
        }
        return;
    }
    let new_width = out.len();
    for (x, out) in out.iter_mut().enumerate() {
        let columns = x * width / new_width..(x + 1) * width / new_width;
        let count = (columns.len() * (rows.len() / width)) as f32;
        let [low, high] = rows.chunks_exact(width).flat_map(|row| &row[columns.clone()]).fold([0; 2], add);
        let mean = |sum: u32| ((sum & 0xffff) as f32 / count + 0.5) as u8;
        *out = u32::from_be_bytes([mean(high >> 16), mean(low >> 16), mean(high), mean(low)]);
    }
}
