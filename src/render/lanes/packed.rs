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

impl<const CAPACITY: usize> Packed<1, CAPACITY> {
    #[inline(always)]
    pub fn extend<const COUNT: usize>(&mut self, entries: [i32; COUNT]) {
        self.fields[0][self.count..][..COUNT].copy_from_slice(&entries);
        self.count += COUNT;
    }

    /// Adds the first `count` lanes.
    #[inline(always)]
    pub fn push_first<S: Simd>(&mut self, entries: Ints<S>, count: usize) {
        self.set(0, self.count, entries);
        self.count += count;
    }
}

impl<const FIELDS: usize, const CAPACITY: usize> Packed<FIELDS, CAPACITY> {
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, fields: [Ints<S>; FIELDS], wanted: Mask<S>) {
        // One register at a time, since joining two compressed halves costs more than storing them apart.
        let (simd, wanted, mut end) = (wanted.token(), wanted.to_vector(), self.count);
        for part in (0..LANES).step_by(S::i32s::LEN).map(|first| first..first + S::i32s::LEN) {
            let wanted = S::i32s::from_slice(simd, &wanted.as_slice()[part.clone()]).simd_lt(0);
            for (stored, values) in self.fields.iter_mut().zip(&fields) {
                let values = S::i32s::from_slice(simd, &values.as_slice()[part.clone()]);
                values.compress(wanted).store_slice(&mut stored[end..][..part.len()]);
            }
            end += wanted.to_bitmask().count_ones() as usize;
        }
        self.count = end;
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

    /// One field of the sixteen entries that start at `LANES · index`.
    #[inline(always)]
    pub fn vector(&self, field: usize, index: usize) -> &[i32; LANES] {
        &self.fields[field].as_chunks().0[index]
    }

    /// One field of every entry.
    #[inline(always)]
    pub fn field(&self, field: usize) -> &[i32] {
        &self.fields[field][..self.count]
    }
}
