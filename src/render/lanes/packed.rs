//! Lanes gathered from many vectors.

use super::*;

/// The lanes that matter out of many vectors, moved up against each other so that they fill whole vectors again. Each
/// entry has so many fields of 32 bits, and `ROOM` allows for a vector after the last entry.
pub struct Packed<const FIELDS: usize, const ROOM: usize> {
    fields: Box<[[i32; ROOM]; FIELDS]>,
    pub count: usize,
}

impl<const FIELDS: usize, const ROOM: usize> Default for Packed<FIELDS, ROOM> {
    fn default() -> Self {
        Self { fields: boxed_with([0; ROOM]), count: 0 }
    }
}

impl<const FIELDS: usize, const ROOM: usize> Packed<FIELDS, ROOM> {
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, fields: [Ints<S>; FIELDS], wanted: Mask<S>) {
        let end = self.count;
        for (field, values) in fields.iter().enumerate() {
            self.set(field, end, values.compress(wanted));
        }
        self.count = end + wanted.to_bitmask().count_ones() as usize;
    }

    /// Sixteen entries, from this one on.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, first: usize) -> [Ints<S>; FIELDS] {
        let mut fields = [ints(simd, 0); FIELDS];
        for (values, field) in fields.iter_mut().zip(&*self.fields) {
            *values = Ints::from_slice(simd, &field[first..first + LANES]);
        }
        fields
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, field: usize, first: usize, values: Ints<S>) {
        values.store_slice(&mut self.fields[field][first..first + LANES]);
    }

    /// One field of every entry.
    #[inline(always)]
    pub fn field(&self, field: usize) -> &[i32] {
        &self.fields[field][..self.count]
    }
}
