//! What a frame must store to turn the picture on show into the next, to within an error too small to see.
//!
//! More error is allowed beside an edge, which masks it, than on a smooth surface. A pixel that stands still is kept as
//! it is, so nothing shimmers.

use super::lzw::{self, Code, Pixels};
use super::palette::{CLEAR, Memo, Palette, is_clear};
use super::quantize::Ycc;
use crate::render::Image;
use gif::{DisposalMethod, Frame};
use rayon::prelude::*;
use std::ops::Range;

/// The error allowed, in levels: on black, more for each level of brightness and of contrast, and at most.
const ON_BLACK: f32 = 1.4;
const BY_BRIGHTNESS: f32 = 0.003;
const BY_CONTRAST: f32 = 0.2;
const MOST_ERROR: f32 = 14.0;
/// In place of `ON_BLACK`, where most of the picture stands still. Errors stay on show there, as a mottle.
const ON_STILL_BLACK: f32 = 0.5;
/// A frame is cut into bands of about this many pixels, which are compressed side by side.
const BAND_PIXELS: usize = 160_000;

/// What a player shows.
pub struct Screen {
    /// An entry for each pixel.
    shown: Vec<u8>,
    /// A clear pixel cannot both show the page and keep the frame before, so a film that has any stores whole frames.
    has_clear: bool,
    memos: Vec<Memo>,
}

impl Screen {
    pub fn new(size: [usize; 2], has_clear: bool) -> Self {
        Self { shown: vec![CLEAR; size[0] * size[1]], has_clear, memos: Vec::new() }
    }

    /// The compressed frame that shows `image`, given the image before it.
    pub fn show(&mut self, palette: &Palette, before: Option<&Image>, image: &Image) -> Frame<'static> {
        let (width, has_clear) = (image.width, self.has_clear);
        let stirred = stirred(before, image, !palette.is_exact);
        let [columns, rows] = if has_clear {
            let opaque: Vec<bool> = image.pixels().iter().map(|&pixel| !is_clear(pixel)).collect();
            // The last frame is wiped, in and out of this one's bounds.
            self.shown
                .iter_mut()
                .zip(&opaque)
                .for_each(|(shown, &opaque)| *shown = if opaque { *shown } else { CLEAR });
            bounds(&opaque, width)
        } else {
            bounds(&stirred, width)
        };

        let is_still = before.is_none() || stirred.iter().filter(|&&flag| flag).count() < stirred.len() / 4;
        let on_black = if is_still { ON_STILL_BLACK } else { ON_BLACK };

        let height = rows.len().div_ceil((rows.len() * columns.len()).div_ceil(BAND_PIXELS));
        let bands = self.shown[rows.start * width..rows.end * width].par_chunks_mut(height * width);
        self.memos.resize_with(self.memos.len().max(bands.len()), Memo::default);
        let compress = |(index, (shown, memo)): (usize, (&mut [u8], &mut Memo))| {
            let top = rows.start + index * height;
            let mut band = Band {
                palette,
                memo,
                has_clear,
                on_black,
                needs: Vec::with_capacity(shown.len()),
                loose: Vec::with_capacity(shown.len()),
            };
            for (y, shown) in (top..).zip(shown.chunks(width)) {
                band.add_row(before, image, y, columns.clone(), &stirred[y * width..], shown);
            }
            let (entries, codes) = lzw::encode(&band);
            for (shown, entries) in shown.chunks_mut(width).zip(entries.chunks(columns.len())) {
                for (shown, &entry) in shown[columns.clone()].iter_mut().zip(entries) {
                    *shown = if entry == CLEAR && !has_clear { *shown } else { entry };
                }
            }
            codes
        };
        let codes: Vec<Vec<Code>> = bands.zip(&mut self.memos).enumerate().map(compress).collect();
        Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            transparent: Some(CLEAR),
            dispose: if has_clear { DisposalMethod::Background } else { DisposalMethod::Keep },
            buffer: lzw::pack(codes.concat()).into(),
            ..Frame::default()
        }
    }
}

/// For each pixel, whether it has changed. With `widened`, also whether the contrast around it may have.
fn stirred(before: Option<&Image>, image: &Image, widened: bool) -> Vec<bool> {
    let Some(before) = before else { return vec![true; image.pixels().len()] };
    let changed: Vec<bool> = before.pixels().iter().zip(image.pixels()).map(|(old, new)| old != new).collect();
    let mut stirred = changed.clone();
    for step in [1, image.width].into_iter().filter(|_| widened) {
        stirred.iter_mut().zip(&changed[step..]).for_each(|(stirred, &changed)| *stirred |= changed);
        stirred[step..].iter_mut().zip(&changed).for_each(|(stirred, &changed)| *stirred |= changed);
    }
    stirred
}

/// The indices of the flags that are set. Most come in long runs, so they are skipped sixteen at a time.
fn flagged(flags: &[bool]) -> impl Iterator<Item = usize> {
    let chunks = flags.chunks(16).enumerate().filter(|(_, chunk)| **chunk != [false; 16]);
    chunks.flat_map(|(first, chunk)| (16 * first..).zip(chunk).filter_map(|(index, &flag)| flag.then_some(index)))
}

/// The columns and rows that hold every flagged pixel, and at least one pixel.
fn bounds(flags: &[bool], width: usize) -> [Range<usize>; 2] {
    let mut columns = vec![false; width];
    let any_in = |row: &[bool]| {
        columns.iter_mut().zip(row).for_each(|(column, &flag)| *column |= flag);
        row.iter().fold(false, |any, &flag| any | flag)
    };
    let rows = flags.chunks(width).map(any_in).collect();
    [columns, rows].map(|flags: Vec<bool>| {
        flags.iter().position(|&flag| flag).unwrap_or(0)..flags.iter().rposition(|&flag| flag).unwrap_or(0) + 1
    })
}

/// A pixel for which several entries may do.
#[derive(Clone, Copy)]
struct LoosePixel {
    color: Ycc,
    /// The greatest squared error.
    limit: f32,
    nearest: u8,
    /// Whether what is on show will do.
    may_stay: bool,
}

/// The pixels of some rows of a frame.
struct Band<'a> {
    palette: &'a Palette,
    memo: &'a mut Memo,
    has_clear: bool,
    on_black: f32,
    /// For each pixel: the one entry that it must have, or `ENTRIES` more than its index in `loose`.
    needs: Vec<u32>,
    loose: Vec<LoosePixel>,
}

const ENTRIES: u32 = 256;

impl Band<'_> {
    fn add_row(
        &mut self,
        before: Option<&Image>,
        image: &Image,
        y: usize,
        columns: Range<usize>,
        stirred: &[bool],
        shown: &[u8],
    ) {
        let [above, row, below] = [y.saturating_sub(1), y, (y + 1).min(image.height - 1)]
            .map(|y| &image.pixels()[y * image.width..][..image.width]);
        let (first, has_clear) = (self.needs.len(), self.has_clear);
        let kept = |shown: u8| u32::from(if has_clear { shown } else { CLEAR });
        self.needs.extend(shown[columns.clone()].iter().map(|&shown| kept(shown)));
        for x in flagged(&stirred[columns.clone()]).map(|x| columns.start + x) {
            let need = &mut self.needs[first + x - columns.start];
            let (nearest, is_dithered) = self.palette.entry(row[x], [x, y], self.memo);
            if nearest == CLEAR || self.palette.is_exact {
                *need = if nearest == shown[x] { kept(nearest) } else { nearest.into() };
                continue;
            }
            // Green stands in for brightness.
            let green = |pixel: u32| (pixel >> 8) as u8;
            let around = [above[x], below[x], row[x.saturating_sub(1)], row[(x + 1).min(row.len() - 1)]];
            let steps = around.map(|other| u16::from(green(other).abs_diff(green(row[x]))));
            // A thin line differs from all its neighbours, and must not be let fade away.
            let contrast = steps.iter().sum::<u16>().min(steps.into_iter().fold(0, u16::max) * 5 / 2);
            let allowed = self.on_black + f32::from(green(row[x])) * BY_BRIGHTNESS + f32::from(contrast) * BY_CONTRAST;

            let color = if is_dithered { self.palette.color(nearest) } else { Ycc::of(row[x]) };
            let limit = allowed.min(MOST_ERROR).powi(2).max(self.palette.color(nearest).error(color));
            let may_stay = self.palette.color(shown[x]).error(color) <= limit;
            if !(may_stay && before.is_some_and(|before| before.pixels()[y * row.len() + x] == row[x])) {
                *need = ENTRIES + self.loose.len() as u32;
                self.loose.push(LoosePixel { color, limit, nearest, may_stay: may_stay && !has_clear });
            }
        }
    }
}

impl Pixels for Band<'_> {
    type Leeway = LoosePixel;

    fn count(&self) -> usize {
        self.needs.len()
    }

    #[inline(always)]
    fn at(&self, index: usize) -> Result<u8, LoosePixel> {
        u8::try_from(self.needs[index]).map_err(|_| self.loose[(self.needs[index] - ENTRIES) as usize])
    }

    fn clear_run(&self, index: usize, most: usize) -> usize {
        self.needs[index..].iter().take(most).take_while(|&&need| need == u32::from(CLEAR)).count()
    }

    fn likely(&self, loose: LoosePixel) -> [u8; 4] {
        let [a, b] = self.palette.neighbours(loose.nearest);
        [loose.nearest, CLEAR, a, b]
    }

    #[inline(always)]
    fn error(&self, loose: LoosePixel, entry: u8) -> Option<f32> {
        let error = self.palette.color(entry).error(loose.color);
        if entry == CLEAR { loose.may_stay.then_some(0.0) } else { (error <= loose.limit).then_some(error) }
    }
}
