//! One palette for a whole film, and the way from any pixel to an entry of it.
//!
//! A colour far from every entry is dithered between two, by a pattern that is fixed to the picture. So an entry depends
//! only on a pixel's colour and place: what stands still does not shimmer, and costs nothing in later frames.

use crate::render::Image;
use foldhash::HashMap;
use quantette::color_map::{IndexedColorMap, NearestNeighborColorMap};
use quantette::color_space::{oklab_to_srgb8, srgb8_to_oklab};
use quantette::deps::palette::{Oklab, Srgb};
use quantette::wu::{BinnerF32x3, WuF32x3};
use quantette::{PaletteBuf, PaletteCounts, PaletteSize};

/// The entry that stands for no colour.
pub const CLEAR: u8 = 255;
/// A GIF's pixel is opaque or clear. This is above the opacity of a shadow on a transparent ground.
const LEAST_OPAQUE: u32 = 160;
/// Entries closer than this in Oklab leave no band between them that could be seen, so they are not dithered.
const FAINT: f32 = 0.011;
/// Thresholds in sixteenths, spread as evenly as 4×4 pixels allow.
const PATTERN: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Counts the colours of some frames.
#[derive(Default)]
pub struct Census {
    counts: HashMap<u32, u32>,
    pub has_clear: bool,
}

impl Census {
    pub fn count(&mut self, image: &Image) {
        for run in image.pixels().chunk_by(|a, b| a == b) {
            if run[0] >> 24 < LEAST_OPAQUE {
                self.has_clear = true;
            } else {
                let count = self.counts.entry(run[0] & 0xff_ffff).or_default();
                *count = count.saturating_add(run.len() as u32);
            }
        }
    }
}

pub struct Palette {
    colors: Vec<Srgb<u8>>,
    nearest: NearestNeighborColorMap<Oklab, f32, 3>,
}

/// The entries for one colour: the second is used on so many sixteenths of the pixels.
#[derive(Clone, Copy)]
struct Blend {
    entries: [u8; 2],
    sixteenths: u8,
}

/// The blends of pixels met before, each in the one slot that its hash names.
pub struct Memo(Vec<Option<(u32, Blend)>>);

impl Memo {
    const BITS: u32 = 16;
}

impl Default for Memo {
    fn default() -> Self {
        Self(vec![None; 1 << Self::BITS])
    }
}

impl Palette {
    pub fn new(census: &Census) -> Self {
        let mut counted: Vec<(u32, u32)> = census.counts.iter().map(|(&color, &count)| (color, count)).collect();
        counted.sort_unstable();
        let mut colors: Vec<Srgb<u8>> = counted.iter().map(|&(color, _)| color.into()).collect();
        if colors.len() > CLEAR.into() {
            colors = reduce(&colors, &counted);
        }
        colors.resize(colors.len().max(1), Srgb::default());
        let entries = PaletteBuf::new(srgb8_to_oklab(&colors)).expect("there are from 1 to 255 colours");
        Self { colors, nearest: NearestNeighborColorMap::new(entries) }
    }

    /// Red, green and blue for all 256 entries.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.colors.iter().flat_map(|color| [color.red, color.green, color.blue]).collect();
        bytes.resize(256 * 3, 0);
        bytes
    }

    /// An entry for each pixel.
    pub fn entries(&self, image: &Image, memo: &mut Memo) -> Vec<u8> {
        let mut entries = vec![0; image.pixels().len()];
        for (y, (row, entries)) in image.pixels().chunks(image.width).zip(entries.chunks_mut(image.width)).enumerate() {
            for (x, (&pixel, entry)) in row.iter().zip(entries).enumerate() {
                let slot = &mut memo.0[(pixel.wrapping_mul(0x9e37_79b1) >> (32 - Memo::BITS)) as usize];
                let blend = match *slot {
                    Some((known, blend)) if known == pixel => blend,
                    _ => slot.insert((pixel, self.blend(pixel))).1,
                };
                *entry = blend.entries[usize::from(PATTERN[y % 4][x % 4] < blend.sixteenths)];
            }
        }
        entries
    }

    #[cold]
    fn blend(&self, pixel: u32) -> Blend {
        if pixel >> 24 < LEAST_OPAQUE {
            return Blend { entries: [CLEAR; 2], sixteenths: 0 };
        }
        let wanted = srgb8_to_oklab(&[pixel.into()])[0];
        let entry = |color: Oklab| {
            let index = self.nearest.palette_index(&color);
            (index, self.nearest.palette()[index])
        };
        let dot = |a: Oklab, b: Oklab| a.l * b.l + a.a * b.a + a.b * b.b;
        // The second entry is sought on the far side of the colour from the first.
        let (first, near) = entry(wanted);
        let (second, far) = entry(wanted + (wanted - near) * 3.0);
        let gap = dot(far - near, far - near);
        let share = if gap > FAINT * FAINT { dot(wanted - near, far - near) / gap } else { 0.0 };
        Blend { entries: [first, second], sixteenths: (share * 4.0).round() as u8 * 4 }
    }
}

/// The 255 colours that serve best for many.
fn reduce(colors: &[Srgb<u8>], counted: &[(u32, u32)]) -> Vec<Srgb<u8>> {
    // Broad areas matter more than rare colours, but not in proportion, or small parts would be left without any.
    let weights = counted.iter().map(|&(_, count)| f64::from(count).powf(0.7) as u32).collect();
    let counts = PaletteCounts::new(srgb8_to_oklab(colors), weights).expect("each colour has a weight");
    // Bands show most in lightness, so that is told apart finely.
    let bins = BinnerF32x3::<160, 24, 24>::new(BinnerF32x3::<1, 1, 1>::OKLAB_COMPONENT_RANGES_FROM_SRGB8);
    let split = WuF32x3::run_palette_counts(&counts, bins).expect("there are colours");
    let mut reduced = oklab_to_srgb8(&split.palette(PaletteSize::from_u8_clamped(CLEAR - 1)));
    // The commonest colour is nearly always the background, which should match the page around it exactly.
    reduced.extend(counted.iter().max_by_key(|(_, count)| count).map(|&(color, _)| Srgb::<u8>::from(color)));
    reduced
}
