//! One palette for a whole film, and the way from any pixel to an entry of it.
//!
//! A colour far from every entry is dithered among a few, by a pattern that is fixed to the picture. So an entry depends
//! only on a pixel's colour and place: what stands still does not shimmer, and costs nothing in later frames.

use super::quantize::{Ycc, reduce};
use crate::render::Image;
use foldhash::HashMap;

/// The entry that stands for no colour.
pub const CLEAR: u8 = 255;
/// A GIF's pixel is opaque or clear. This is above the opacity of a shadow on a transparent ground.
const LEAST_OPAQUE: u32 = 160;
/// A colour within so many levels of an entry is not dithered. Broad areas are nearer to theirs than this.
const FAINT: f32 = 2.5;
/// How many times as much a pixel in a long run counts.
const BROAD: usize = 8;

pub fn is_clear(pixel: u32) -> bool {
    pixel >> 24 < LEAST_OPAQUE
}

/// Counts the colours of some frames. Bands show most in broad areas, so a pixel in a run of one colour counts more.
#[derive(Default)]
pub struct Census {
    counts: HashMap<u32, u32>,
    pub has_clear: bool,
}

impl Census {
    pub fn count(&mut self, image: &Image) {
        for run in image.pixels().chunk_by(|a, b| a == b) {
            if is_clear(run[0]) {
                self.has_clear = true;
            } else {
                let count = self.counts.entry(run[0] & 0xff_ffff).or_default();
                *count = count.saturating_add((run.len() * run.len().min(BROAD)) as u32);
            }
        }
    }
}

pub struct Palette {
    /// From dark to light.
    pixels: Vec<u32>,
    /// Unused entries are far from every colour.
    colors: [Ycc; 256],
    /// For each entry, the two that are most like it.
    neighbours: Vec<[u8; 2]>,
    /// Whether it holds every colour that was counted.
    pub is_exact: bool,
}

/// The entries for one colour, for each place in a square of 2×2 pixels.
type Blend = [u8; 4];

/// What has been worked out before.
pub struct Memo {
    /// The blends of pixels, each in the one slot that its hash names.
    blends: Vec<Option<(u32, Blend)>>,
    /// The nearest entries to colours of five bits a channel, or `CLEAR`. Dithering needs no more.
    nearest: Vec<u8>,
}

impl Memo {
    const BITS: u32 = 15;
}

impl Default for Memo {
    fn default() -> Self {
        Self { blends: vec![None; 1 << Self::BITS], nearest: vec![CLEAR; 1 << 15] }
    }
}

impl Palette {
    pub fn new(census: &Census) -> Self {
        let mut counted: Vec<(u32, u32)> = census.counts.iter().map(|(&color, &count)| (color, count)).collect();
        counted.sort_unstable();
        let mut pixels: Vec<u32> = counted.iter().map(|&(color, _)| color).collect();
        let is_exact = pixels.len() <= CLEAR.into();
        if !is_exact {
            // Broad areas matter more than rare colours, but not in proportion, or small parts would be left without any.
            let mut colors: Vec<_> =
                counted.iter().map(|&(color, count)| (Ycc::of(color), (count as f32).powf(0.8))).collect();
            pixels = reduce(&mut colors, usize::from(CLEAR) - 1);
            // The commonest colour is nearly always the background, which should match the page around it exactly.
            pixels.extend(counted.iter().max_by_key(|(_, count)| count).map(|&(color, _)| color));
        }
        pixels.resize(pixels.len().max(1), 0);
        pixels.sort_by(|&a, &b| Ycc::of(a).luma().total_cmp(&Ycc::of(b).luma()));
        let colors: [Ycc; 256] =
            std::array::from_fn(|entry| pixels.get(entry).map_or(Ycc::FAR, |&pixel| Ycc::of(pixel)));
        let neighbours_of = |own: &Ycc| {
            let mut entries: Vec<u8> = (0..=CLEAR).collect();
            let error = |entry: &u8| colors[usize::from(*entry)].error(*own);
            entries.select_nth_unstable_by(2, |a, b| error(a).total_cmp(&error(b)));
            [if error(&entries[0]) > error(&entries[1]) { entries[0] } else { entries[1] }, entries[2]]
        };
        Self { neighbours: colors.iter().map(neighbours_of).collect(), colors, pixels, is_exact }
    }

    /// Red, green and blue for all 256 entries.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.pixels.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)).collect();
        bytes.resize(256 * 3, 0);
        bytes
    }

    #[inline(always)]
    pub fn color(&self, entry: u8) -> Ycc {
        self.colors[usize::from(entry)]
    }

    pub fn neighbours(&self, entry: u8) -> [u8; 2] {
        self.neighbours[usize::from(entry)]
    }

    /// The entry for a pixel at a place in the picture, and whether it is dithered.
    #[inline(always)]
    pub fn entry(&self, pixel: u32, [x, y]: [usize; 2], memo: &mut Memo) -> (u8, bool) {
        let slot = &mut memo.blends[(pixel.wrapping_mul(0x9e37_79b1) >> (32 - Memo::BITS)) as usize];
        let blend = match *slot {
            Some((known, blend)) if known == pixel => blend,
            _ => slot.insert((pixel, self.blend(pixel, &mut memo.nearest))).1,
        };
        (blend[y % 2 * 2 + x % 2], blend[0] != blend[2])
    }

    /// Searches outward from the colour's luma, until luma alone is farther than the best entry.
    fn nearest(&self, color: Ycc) -> u8 {
        let (start, mut best) = (self.colors.partition_point(|entry| entry.luma() < color.luma()), (f32::MAX, 0));
        let mut is_near = |index: &usize| {
            let entry = self.colors[*index];
            if entry.error(color) < best.0 {
                best = (entry.error(color), *index);
            }
            (entry.luma() - color.luma()).powi(2) < best.0
        };
        (start..self.pixels.len()).take_while(&mut is_near).count();
        (0..start).rev().take_while(&mut is_near).count();
        best.1 as u8
    }

    #[cold]
    fn blend(&self, pixel: u32, memo: &mut [u8]) -> Blend {
        if is_clear(pixel) {
            return [CLEAR; 4];
        }
        let wanted = Ycc::of(pixel);
        let (mut blend, mut aim) = ([self.nearest(wanted); 4], wanted);
        if self.color(blend[0]).error(wanted) < FAINT * FAINT {
            return blend;
        }
        // Each entry makes up for what those before it missed.
        for place in 1..blend.len() {
            aim = aim.moved(self.color(blend[place - 1]), wanted);
            let rough = aim.pixel() & 0xf8_f8f8;
            let known = &mut memo[(rough >> 9 & 0x7c00 | rough >> 6 & 0x3e0 | rough >> 3 & 0x1f) as usize];
            if *known == CLEAR {
                *known = self.nearest(Ycc::of(rough | 0x04_0404));
            }
            blend[place] = *known;
        }
        // The darker two go on one diagonal, which makes the finest pattern.
        blend.sort_unstable();
        [blend[0], blend[2], blend[3], blend[1]]
    }
}
