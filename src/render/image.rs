//! The picture that the renderer draws into.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// Pixels as `0xAARRGGBB`, top row first. Alpha is straight, and 0xff unless the background is transparent.
#[derive(Clone, Debug, Default)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// The pixels, aligned to cache lines to avoid false sharing between threads that fill neighbouring tiles.
    lines: Vec<CacheLine>,
    blank: Blank,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; 16]);

/// The tiles that the last frame left as bare background, which the next need not fill again.
#[derive(Clone, Debug, Default)]
pub(super) struct Blank {
    /// The picture's size, the side of a tile and the background's pixel.
    layout: ([usize; 2], usize, u32),
    tiles: Vec<bool>,
}

impl Image {
    /// A transparent picture.
    pub fn new([width, height]: [usize; 2]) -> Self {
        Self { width, height, lines: vec![CacheLine::zeroed(); (width * height).div_ceil(16)], blank: Blank::default() }
    }

    /// Becomes a transparent picture of this size, unless it has that size already.
    pub(crate) fn resize(&mut self, size: [usize; 2]) {
        if self.size() != size {
            *self = Self::new(size);
        }
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// Its pixels, row by row.
    pub fn pixels(&self) -> &[u32] {
        &cast_slice(&self.lines)[..self.width * self.height]
    }

    /// Its pixels, to paint on.
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        self.blank.tiles.clear();
        &mut cast_slice_mut(&mut self.lines)[..self.width * self.height]
    }

    /// Its pixels, and a flag for each of `count` tiles that is all `background`. The caller updates the flags.
    pub(super) fn tiles_mut(&mut self, side: usize, count: usize, background: u32) -> (&mut [u32], &mut [bool]) {
        let layout = (self.size(), side, background);
        if self.blank.layout != layout {
            self.blank = Blank { layout, tiles: Vec::new() };
        }
        self.blank.tiles.resize(count, false);
        (&mut cast_slice_mut(&mut self.lines)[..self.width * self.height], &mut self.blank.tiles)
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size() && self.pixels() == other.pixels()
    }
}
