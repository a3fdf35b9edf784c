//! A picture is cut into tiles that fit a core's cache, and a tile into blocks of 4×4 pixels that fit a vector.

use super::lanes::*;
use super::worker_pool::locked;
use bytemuck::{Pod, cast_slice_mut};
use fearless_simd::i32x4;
use std::ops::Range;
use std::sync::Mutex;

/// Pixels along a tile's side.
pub const TILE: usize = 64;
/// Pixels along a block's side.
pub const BLOCK: usize = 4;
/// Blocks along a tile's side: as many as a vector has lanes.
pub const ACROSS: usize = TILE / BLOCK;
/// Blocks in a tile, numbered row by row.
pub const BLOCKS: usize = ACROSS * ACROSS;

/// A value for each pixel of a tile.
pub type TileBuffer<T> = [Lanes<T>; BLOCKS];

/// The blocks left of, right of, above and below one. At a tile's edge they wrap around.
#[inline(always)]
pub fn neighbours(block: usize) -> [usize; 4] {
    [BLOCKS - 1, 1, BLOCKS - ACROSS, ACROSS].map(|step| (block + step) % BLOCKS)
}

/// Pixel coordinates within a tile: X for each column of blocks, then Y for each row of blocks.
static COORDINATES: [[Lanes<i32>; ACROSS]; 2] = {
    let mut coordinates = [[LANE; ACROSS]; 2];
    let mut index = 0;
    while index < ACROSS * LANES {
        let (block, lane) = (index / LANES, index % LANES);
        coordinates[0][block].0[lane] = (block * BLOCK + lane % BLOCK) as i32;
        coordinates[1][block].0[lane] = (block * BLOCK + lane / BLOCK) as i32;
        index += 1;
    }
    coordinates
};

/// The columns and rows of a block's pixels in its tile.
#[inline(always)]
pub fn pixels_of<S: Simd>(simd: S, block: usize) -> [Ints<S>; 2] {
    // Splatting one row shows the compiler that every register of X is the same.
    let columns = i32x4::from_slice(simd, &COORDINATES[0][block % ACROSS].0[..BLOCK]);
    [Ints::block_splat(columns), COORDINATES[1][block / ACROSS].load(simd)]
}

/// A tile's pixels, row by row.
#[repr(align(64))]
pub struct Rows<T>(pub [[T; TILE]; TILE]);

impl<T: Pod> Rows<T> {
    /// Rearranges a tile buffer from blocks into rows. Whole vectors can then be written to the picture, which matters
    /// because most of those writes miss the cache.
    #[inline(always)]
    pub fn copy_from<S: Simd>(&mut self, simd: S, buffer: &TileBuffer<i32>) {
        for (rows, strip) in self.0.as_chunks_mut::<BLOCK>().0.iter_mut().zip(buffer.as_chunks::<ACROSS>().0) {
            for (part, blocks) in strip.as_chunks::<BLOCK>().0.iter().enumerate() {
                for (y, row) in rows.iter_mut().enumerate() {
                    let piece = |block: usize| blocks[block].0.as_chunks::<BLOCK>().0[y];
                    let left = i32x4::load_array(simd, piece(0)).combine(i32x4::load_array(simd, piece(1)));
                    let right = i32x4::load_array(simd, piece(2)).combine(i32x4::load_array(simd, piece(3)));
                    left.combine(right).store_array(&mut cast_slice_mut(row).as_chunks_mut().0[part]);
                }
            }
        }
    }
}

impl<T: Copy + Default> Default for Rows<T> {
    fn default() -> Self {
        Self([[T::default(); TILE]; TILE])
    }
}

/// The pixels from `low` to `high`, both included.
#[derive(Clone, Copy, Debug)]
pub struct PixelBox {
    pub low: [i32; 2],
    pub high: [i32; 2],
}

/// The points between two parallel lines: those whose dot product with `normal` is within `half` of `middle`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slab {
    pub normal: [f32; 2],
    pub middle: f32,
    pub half: f32,
}

/// How a picture is cut up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tiling {
    pub size: [usize; 2],
    /// How many pixels along each edge of a tile overlap its neighbours. Outlines read adjacent pixels, and drawing
    /// those twice means that no tile waits for another.
    pub margin: usize,
}

/// One piece of a picture.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub index: usize,
    /// Its top left pixel, margin included.
    pub origin: [i32; 2],
}

impl Tiling {
    /// Pixels from one tile to the next.
    pub fn step(&self) -> usize {
        TILE - 2 * self.margin
    }

    fn rows(&self) -> usize {
        self.size[1].div_ceil(self.step())
    }

    pub fn count(&self) -> usize {
        self.size[0].div_ceil(self.step()) * self.rows()
    }

    /// The tiles column by column, so that threads which take them in turn write to different rows.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let rows = self.rows();
        (0..self.count()).map(move |index| self.tile(index, [index / rows, index % rows]))
    }

    /// The tile that a pixel of the picture belongs to.
    pub fn tile_at(&self, pixel: [usize; 2]) -> Tile {
        let place @ [column, row] = pixel.map(|at| at / self.step());
        self.tile(column * self.rows() + row, place)
    }

    fn tile(&self, index: usize, place: [usize; 2]) -> Tile {
        Tile { index, origin: place.map(|nth| (nth * self.step()) as i32 - self.margin as i32) }
    }

    /// The columns or the rows of tiles that hold some of these pixels.
    fn span(&self, rect: &PixelBox, axis: usize) -> Range<usize> {
        let (margin, last) = (self.margin as i32, self.size[axis] as i32 - 1);
        let (low, high) =
            (rect.low[axis].saturating_sub(margin).max(0), rect.high[axis].saturating_add(margin).min(last));
        let place = |pixel: i32| (pixel as u32 / self.step() as u32) as usize;
        if low <= high { place(low)..place(high) + 1 } else { 0..0 }
    }
}

/// For each tile, the indices of the things that may show in it.
#[derive(Default)]
pub struct Bins(Vec<Vec<u32>>);

impl Bins {
    /// Each thing lies within a box and a slab. The default slab holds everything.
    pub fn fill(&mut self, tiling: &Tiling, bounds: impl Iterator<Item = (PixelBox, Slab)>) {
        self.0.resize_with(tiling.count(), Vec::new);
        self.0.iter_mut().for_each(Vec::clear);
        let (height, step) = (tiling.rows(), tiling.step() as f32);
        for (index, (rect, Slab { normal: [x, y], middle, half })) in bounds.enumerate() {
            let (rows, reach) = (tiling.span(&rect, 1), half + (x.abs() + y.abs()) * (TILE / 2) as f32);
            for column in tiling.span(&rect, 0) {
                let top = (column as f32 + 0.5) * step * x + 0.5 * step * y - middle;
                for row in rows.clone().filter(|&row| (top + row as f32 * step * y).abs() <= reach) {
                    self.0[column * height + row].push(index as u32);
                }
            }
        }
    }

    #[inline(always)]
    pub fn of(&self, tile: &Tile) -> &[u32] {
        &self.0[tile.index]
    }
}

impl Tile {
    #[inline(always)]
    pub fn rect(&self) -> PixelBox {
        PixelBox { low: self.origin, high: self.origin.map(|start| start + TILE as i32 - 1) }
    }

    /// The centres of a block's pixels in the picture.
    #[inline(always)]
    pub fn centres<S: Simd>(&self, simd: S, block: usize) -> [Floats<S>; 2] {
        let [x, y] = pixels_of(simd, block);
        [to_floats(x + self.origin[0]) + 0.5, to_floats(y + self.origin[1]) + 0.5]
    }

    /// The columns and rows of the blocks that overlap `rect`, which must overlap the tile.
    #[inline(always)]
    pub fn blocks_under(&self, rect: &PixelBox) -> [Range<usize>; 2] {
        let block = |pixel: i32, axis: usize| (pixel - self.origin[axis]).clamp(0, TILE as i32 - 1) as usize / BLOCK;
        [block(rect.low[0], 0)..block(rect.high[0], 0) + 1, block(rect.low[1], 1)..block(rect.high[1], 1) + 1]
    }
}

/// A picture that many threads put finished tiles into.
pub struct TiledFramebuffer<'a, T> {
    tiling: Tiling,
    /// A band is a row of tiles.
    bands: Vec<Mutex<&'a mut [T]>>,
}

impl<'a, T: Copy> TiledFramebuffer<'a, T> {
    pub fn new(tiling: Tiling, pixels: &'a mut [T]) -> Self {
        Self { tiling, bands: pixels.chunks_mut(tiling.size[0] * tiling.step()).map(Mutex::new).collect() }
    }

    /// Sets all of a tile's pixels to one value.
    pub fn fill(&self, tile: &Tile, value: T) {
        self.for_rows(tile, |_, row| row.fill(value));
    }

    /// Prefetches a tile's pixels, so that they reach the cache while it is being drawn.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, tile: &Tile) {
        self.for_rows(
            tile,
            #[inline(always)]
            |_, row| prefetch(simd, row),
        );
    }

    /// Copies a tile's pixels in.
    #[inline(always)]
    pub fn put(&self, tile: &Tile, Rows(rows): &Rows<T>) {
        let margin = self.tiling.margin;
        self.for_rows(
            tile,
            #[inline(always)]
            |y, row| match row.as_chunks_mut() {
                // A copy of constant length needs no call to `memcpy`.
                ([whole], _) => *whole = rows[y],
                (_, part) => part.copy_from_slice(&rows[y + margin][margin..][..part.len()]),
            },
        );
    }

    #[inline(always)]
    fn for_rows(&self, tile: &Tile, mut write: impl FnMut(usize, &mut [T])) {
        let (step, width) = (self.tiling.step(), self.tiling.size[0]);
        let left = tile.index / self.bands.len() * step;
        let mut band = locked(&self.bands[tile.index % self.bands.len()]);
        for (y, row) in band.chunks_exact_mut(width).enumerate() {
            write(y, &mut row[left..width.min(left + step)]);
        }
    }
}
