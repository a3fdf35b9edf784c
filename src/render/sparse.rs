//! A picture that is mostly zeros. Tiles that nothing is drawn in cost neither time nor memory.

use super::tiles::{Rows, Tile, TiledFramebuffer, Tiling};
use bytemuck::Pod;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Default)]
pub struct SparseBuffer<T> {
    tiling: Tiling,
    /// Row by row. There may be more than the picture needs.
    values: Vec<T>,
    /// For each tile, whether it may hold anything but zeros.
    written: Vec<AtomicBool>,
}

/// Lets many threads write a [`SparseBuffer`]'s tiles.
pub struct SparseWriter<'a, T> {
    framebuffer: TiledFramebuffer<'a, T>,
    written: &'a [AtomicBool],
}

impl<T: Pod> SparseBuffer<T> {
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// A change of tiling clears it.
    pub fn lay_out(&mut self, tiling: Tiling) {
        if tiling == self.tiling {
            return;
        }
        if self.values.len() < tiling.size[0] * tiling.size[1] {
            // The system gives zeroed pages only as they are touched, so room to grow is free.
            self.values = vec![T::zeroed(); tiling.size[0] * tiling.size[1] * 3 / 2];
        } else if self.tiling.count() > 0 {
            let (tiles, writer) = (self.tiling.tiles(), self.writer());
            tiles.for_each(|tile| writer.clear(&tile));
        }
        self.tiling = tiling;
        self.written = (0..tiling.count()).map(|_| AtomicBool::new(false)).collect();
    }

    #[inline(always)]
    pub fn values(&self) -> &[T] {
        &self.values[..self.tiling.size[0] * self.tiling.size[1]]
    }

    /// The columns and rows of each tile that may hold anything but zeros.
    pub fn written(&self) -> impl Iterator<Item = [Range<usize>; 2]> {
        let tiles = self.tiling.tiles().filter(|tile| self.written[tile.index].load(Relaxed));
        tiles.map(|tile| {
            [0, 1].map(|axis| {
                let start = (tile.origin[axis] + self.tiling.margin as i32) as usize;
                start..self.tiling.size[axis].min(start + self.tiling.step())
            })
        })
    }

    pub fn writer(&mut self) -> SparseWriter<'_, T> {
        let values = &mut self.values[..self.tiling.size[0] * self.tiling.size[1]];
        SparseWriter { framebuffer: TiledFramebuffer::new(self.tiling, values), written: &self.written }
    }
}

impl<T: Pod> SparseWriter<'_, T> {
    #[inline(always)]
    pub fn put(&self, tile: &Tile, rows: &Rows<T>) {
        self.written[tile.index].store(true, Relaxed);
        self.framebuffer.put(tile, rows);
    }

    pub fn clear(&self, tile: &Tile) {
        if self.written[tile.index].swap(false, Relaxed) {
            self.framebuffer.fill(tile, T::zeroed());
        }
    }
}
