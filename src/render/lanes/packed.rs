//! Stream compaction.

use super::*;

/// Selected lanes of many vectors, packed together so that they fill whole vectors again. An entry has `FIELDS` fields
/// of 32 bits. `CAPACITY` is the capacity, and must include one spare vector after the last entry.
pub struct Packed<const FIELDS: usize, const CAPACITY: usize> {
    fields: Box<[[i32; CAPACITY]; FIELDS]>,
    pub count: usize,
}

impl<const FIELDS: usize, const CAPACITY: usize> Default for Packed<FIELDS, CAPACITY> {
    fn default() -> Self {
        Self { fields: boxed_with([0; CAPACITY]), count: 0 }
    }
}

impl<const FIELDS: usize, const CAPACITY: usize> Packed<FIELDS, CAPACITY> {
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, fields: [Ints<S>; FIELDS], wanted: Mask<S>) {
        let end = self.count;
        for (field, values) in fields.iter().enumerate() {
            self.set(field, end, values.compress(wanted));
        }
        self.count = end + wanted.to_bitmask().count_ones() as usize;
    }

    /// Sixteen entries, starting at `first`.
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
