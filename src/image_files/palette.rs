//! One palette for a whole film, and the way from any pixel to an entry of it.
//!
//! A colour far from every entry is dithered among a few, by a pattern that is fixed to the picture. So an entry depends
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
/// An entry this close to a colour, in Oklab, leaves no band that could be seen, so the colour is not dithered.
const FAINT: f32 = 0.0055;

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

/// The entries for one colour, for each place in a square of 2×2 pixels.
type Blend = [u8; 4];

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
                *entry = blend[y % 2 * 2 + x % 2];
            }
        }
        entries
    }

    #[cold]
    fn blend(&self, pixel: u32) -> Blend {
        if pixel >> 24 < LEAST_OPAQUE {
            return [CLEAR; 4];
        }
        // Each entry makes up for what those before it missed.
        let (wanted, entries) = (srgb8_to_oklab(&[pixel.into()])[0], self.nearest.palette());
        let (mut blend, mut missed) = ([0; 4], Oklab::default());
        for place in 0..blend.len() {
            blend[place] = self.nearest.palette_index(&(wanted + missed));
            missed += wanted - entries[blend[place]];
            if place == 0 && missed.l * missed.l + missed.a * missed.a + missed.b * missed.b < FAINT * FAINT {
                return [blend[0]; 4];
            }
        }
        // The darker two go on one diagonal, which makes the finest pattern.
        blend.sort_by(|&a, &b| entries[a].l.total_cmp(&entries[b].l));
        [blend[0], blend[2], blend[3], blend[1]]
    }
}

/// The 255 colours that serve best for many.
fn reduce(colors: &[Srgb<u8>], counted: &[(u32, u32)]) -> Vec<Srgb<u8>> {
    // Broad areas matter more than rare colours, but not in proportion, or small parts would be left without any.
    let weights = counted.iter().map(|&(_, count)| f64::from(count).powf(0.7) as u32).collect();
    let counts = PaletteCounts::new(srgb8_to_oklab(colors), weights).expect("each colour has a weight");
    let range = |part: fn(&Oklab) -> f32| {
        counts
            .palette()
            .iter()
            .map(part)
            .fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at + 1e-3)))
    };
    // Bands show most in lightness, so that is told apart finely.
    let bins = BinnerF32x3::<128, 32, 32>::new([range(|lab| lab.l), range(|lab| lab.a), range(|lab| lab.b)]);
    let split = WuF32x3::run_palette_counts(&counts, bins).expect("there are colours");
    let mut reduced = oklab_to_srgb8(&split.palette(PaletteSize::from_u8_clamped(CLEAR - 1)));
    // The commonest colour is nearly always the background, which should match the page around it exactly.
    reduced.extend(counted.iter().max_by_key(|(_, count)| count).map(|&(color, _)| Srgb::<u8>::from(color)));
    reduced
}
