//! Lossy LZW. Where several entries would do for a pixel, it takes whichever makes the longest string that the
//! dictionary already holds.

use super::palette::CLEAR;

const RESET: u16 = 256;
const END: u16 = 257;
/// The dictionary is reset when it has this many codes.
const FULL: usize = 4095;
/// In place of a code. No string of two or more entries has it.
const NONE: u16 = 0;
/// How many strings are followed at once (a beam search).
const BEAM: usize = 4;

/// The pixels to encode, in order.
pub trait Pixels {
    type Leeway: Copy;

    fn count(&self) -> usize;

    /// The one entry that a pixel must have, or else what it may choose from.
    fn at(&self, index: usize) -> Result<u8, Self::Leeway>;

    /// How many pixels in a row, from this one on and up to `most`, are known to need [`CLEAR`].
    fn clear_run(&self, index: usize, most: usize) -> usize;

    /// Some entries to try, of which the first will do.
    fn likely(&self, leeway: Self::Leeway) -> [u8; 4];

    /// How wrong an entry is, unless it is too wrong.
    fn error(&self, leeway: Self::Leeway, entry: u8) -> Option<f32>;
}

/// A code, and how many bits it takes.
pub type Code = (u16, u8);

/// A string of entries: a shorter one, and one more entry. Of the strings that extend it, the one that does so
/// by [`CLEAR`] is wanted most often, and the others form a linked list.
#[derive(Clone, Copy)]
struct Node {
    parent: u16,
    entry: u8,
    clear_child: u16,
    child: u16,
    sibling: u16,
}

struct Dictionary {
    nodes: Vec<Node>,
    /// The codes of one [`CLEAR`], of two, and so on.
    clear_runs: Vec<u16>,
}

impl Dictionary {
    fn new() -> Self {
        let mut nodes = Vec::with_capacity(FULL + 1);
        nodes.extend((0..=END).map(|code| Node {
            parent: NONE,
            entry: code as u8,
            clear_child: NONE,
            child: NONE,
            sibling: NONE,
        }));
        Self { nodes, clear_runs: vec![CLEAR.into()] }
    }

    fn width(&self) -> u8 {
        self.nodes.len().ilog2() as u8 + 1
    }

    fn add(&mut self, parent: u16, entry: u8) {
        let (code, Node { clear_child, child, .. }) = (self.nodes.len() as u16, &mut self.nodes[usize::from(parent)]);
        let sibling = std::mem::replace(if entry == CLEAR { clear_child } else { child }, code);
        self.nodes.push(Node { parent, entry, clear_child: NONE, child: NONE, sibling });
        if entry == CLEAR && self.clear_runs.last() == Some(&parent) {
            self.clear_runs.push(code);
        }
    }

    /// The codes that extend one by anything but [`CLEAR`], each with its last entry.
    fn children(&self, code: u16) -> impl Iterator<Item = (u16, u8)> {
        let mut next = self.nodes[usize::from(code)].child;
        std::iter::from_fn(move || {
            let (code, node) = (next, &self.nodes[usize::from(next)]);
            next = node.sibling;
            (code != NONE).then_some((code, node.entry))
        })
    }

    fn extension(&self, code: u16, entry: u8) -> Option<u16> {
        if entry == CLEAR {
            return Some(self.nodes[usize::from(code)].clear_child).filter(|&child| child != NONE);
        }
        self.children(code).find(|child| child.1 == entry).map(|child| child.0)
    }

    /// The code and length of the longest string found for the pixels from `start` on.
    fn longest<P: Pixels>(&self, pixels: &P, start: usize) -> (u16, usize) {
        let [mut beam, mut longer] = [&mut Beam::default(), &mut Beam::default()];
        let mut length = pixels.clear_run(start, self.clear_runs.len());
        if length > 0 {
            beam.offer(self.clear_runs[length - 1], 0.0);
        } else {
            length = 1;
            match pixels.at(start) {
                Ok(entry) => beam.offer(entry.into(), 0.0),
                Err(leeway) => {
                    let entries = pixels.likely(leeway);
                    for (place, &entry) in
                        entries.iter().enumerate().filter(|&(at, entry)| !entries[..at].contains(entry))
                    {
                        pixels
                            .error(leeway, entry)
                            .or((place == 0).then_some(0.0))
                            .inspect(|&error| beam.offer(entry.into(), error));
                    }
                }
            }
        }
        while start + length < pixels.count() {
            let strings = &beam.strings[..beam.count];
            longer.count = 0;
            match pixels.at(start + length) {
                Ok(entry) => {
                    for &(code, error) in strings {
                        self.extension(code, entry).inspect(|&child| longer.offer(child, error));
                    }
                }
                Err(leeway) => {
                    let may_be_clear = pixels.error(leeway, CLEAR);
                    for &(code, error) in strings {
                        if let (Some(more), Some(child)) = (may_be_clear, self.extension(code, CLEAR)) {
                            longer.offer(child, error + more);
                        }
                        for (child, entry) in self.children(code) {
                            pixels.error(leeway, entry).inspect(|more| longer.offer(child, error + more));
                        }
                    }
                }
            }
            if longer.count == 0 {
                break;
            }
            (beam, longer, length) = (longer, beam, length + 1);
        }
        (beam.best(), length)
    }
}

/// The codes and total errors of the best strings of one length.
#[derive(Default)]
struct Beam {
    strings: [(u16, f32); BEAM],
    count: usize,
}

impl Beam {
    #[inline(always)]
    fn offer(&mut self, code: u16, error: f32) {
        if self.count < BEAM {
            self.strings[self.count] = (code, error);
            self.count += 1;
        } else if let Some(worst) =
            self.strings.iter_mut().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|worst| error < worst.1)
        {
            *worst = (code, error);
        }
    }

    fn best(&self) -> u16 {
        self.strings[..self.count].iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(NONE, |best| best.0)
    }
}

/// The entries that were chosen, and their codes. Those end with a reset, so that other pixels' codes can follow.
pub fn encode(pixels: &impl Pixels) -> (Vec<u8>, Vec<Code>) {
    let (mut entries, mut codes) = (vec![CLEAR; pixels.count()], Vec::new());
    let (mut dictionary, mut start, mut previous) = (Dictionary::new(), 0, None);
    while start < entries.len() {
        // The decoder extends the last string by this one's first entry. If that is known, this string can use it.
        let width = dictionary.width();
        if let Ok(entry) = pixels.at(start) {
            previous.take().inspect(|&previous| dictionary.add(previous, entry));
        }
        let (code, length) = dictionary.longest(pixels, start);
        if dictionary.clear_runs.get(length - 1) != Some(&code) {
            let mut node = code;
            for entry in entries[start..start + length].iter_mut().rev() {
                Node { entry: *entry, parent: node, .. } = dictionary.nodes[usize::from(node)];
            }
        }
        previous.replace(code).inspect(|&previous| dictionary.add(previous, entries[start]));
        codes.push((code, width));
        start += length;
        if dictionary.nodes.len() == FULL || start == entries.len() {
            codes.push((RESET, dictionary.width()));
            (dictionary, previous) = (Dictionary::new(), None);
        }
    }
    (entries, codes)
}

/// A frame's data: the size of an entry in bits, then the codes of one or more calls to [`encode`].
pub fn pack(mut codes: Vec<Code>) -> Vec<u8> {
    codes.last_mut().into_iter().for_each(|last| last.0 = END);
    let (mut bytes, mut waiting, mut count) = (vec![8], 0_u32, 0);
    for (code, width) in [(RESET, 9)].into_iter().chain(codes).chain([(0, 7)]) {
        (waiting, count) = (waiting | u32::from(code) << count, count + width);
        while count >= 8 {
            bytes.push(waiting as u8);
            (waiting, count) = (waiting >> 8, count - 8);
        }
    }
    bytes
}
