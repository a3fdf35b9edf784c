//! A checksum at the top of an exported file, which tells later that armini wrote it and that nobody has edited it.

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

/// What a writer puts in its first comment, for [`fill_in`] to finish.
pub const BLANK: &str = "Written by armini, checksum 00000000";
const DIGITS: usize = 8;
/// The stamp lies within this many bytes of the start.
const HEAD: usize = 128;

/// Replaces the zeros of the stamp with the checksum of the file as it is.
pub fn fill_in(bytes: &mut [u8]) {
    let (at, checksum) = (digits_at(bytes).expect("the writer left a stamp"), crc32fast::hash(bytes));
    bytes[at..at + DIGITS].copy_from_slice(format!("{checksum:08x}").as_bytes());
}

/// Whether a file is just as armini wrote it.
pub fn is_intact(path: &Path) -> io::Result<bool> {
    let (mut file, mut bytes) = (fs::File::open(path)?, Vec::new());
    file.by_ref().take(HEAD as u64).read_to_end(&mut bytes)?;
    let Some(at) = digits_at(&bytes) else { return Ok(false) };
    file.read_to_end(&mut bytes)?;
    let stated: Vec<u8> = bytes.splice(at..at + DIGITS, [b'0'; DIGITS]).collect();
    fill_in(&mut bytes);
    Ok(bytes[at..at + DIGITS] == stated)
}

fn digits_at(bytes: &[u8]) -> Option<usize> {
    let words = &BLANK.as_bytes()[..BLANK.len() - DIGITS];
    let start = bytes[..bytes.len().min(HEAD)].windows(BLANK.len()).position(|window| window.starts_with(words))?;
    Some(start + words.len())
}
