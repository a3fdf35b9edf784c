//! A checksum at the top of an exported file, which tells later that armini wrote it and that nobody has edited it.

use crate::output::Staged;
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

/// Stages a file that starts with a blank stamp. Without `force`, it fails if that would lose someone's work.
pub fn stage(
    staged: &mut Staged,
    path: &Path,
    force: bool,
    write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    staged.add(path, |out| {
        if !force && fs::metadata(path).is_ok_and(|old| old.len() > 0) && !is_intact(path)? {
            return Err(not_ours());
        }
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        fill_in(&mut bytes);
        out.write_all(&bytes)
    })
}

pub fn not_ours() -> io::Error {
    io::Error::other("it has been edited, or armini did not write it; choose another name, or replace it with --force")
}

/// Replaces the zeros of the stamp with the checksum of the file as it is.
fn fill_in(bytes: &mut [u8]) {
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
