//! The names of numbered pictures, such as `frame%04d.png`.

use std::path::{Path, PathBuf};

pub struct NumberedName {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl NumberedName {
    /// There is one if the file's name holds `%d`, or `%0Nd` for at least N digits.
    pub fn parse(pattern: &Path) -> Option<Self> {
        let name = pattern.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = match width.as_bytes() {
                [] => 0,
                [digit @ b'1'..=b'9'] | [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
                _ => return None,
            };
            Some(Self { pattern: pattern.into(), before: name[..at].into(), digits, after: after.into() })
        })
    }

    pub fn path(&self, number: usize) -> PathBuf {
        let Self { pattern, before, digits, after } = self;
        pattern.with_file_name(format!("{before}{number:0digits$}{after}"))
    }
}
