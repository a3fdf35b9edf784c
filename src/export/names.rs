//! Names that are safe in files, and that differ from one another.

use crate::paths;
use foldhash::HashSet;
use std::path::Path;

/// What the names of an output's side files start with: its own stem, and a checksum if that had to be changed.
pub fn side_file_stem(output: &Path) -> String {
    let (name, stem) = (output.file_name().unwrap_or_default(), file_name(&paths::stem(output)));
    if *name == *format!("{stem}.{}", paths::extension(output)) {
        stem
    } else {
        format!("{stem}-{:08x}", crc32fast::hash(name.as_encoded_bytes()))
    }
}

/// A name that is one plain file name on any system, whatever the user's text holds.
pub fn file_name(text: &str) -> String {
    const LONGEST: usize = 100;
    let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = text[..text.floor_char_boundary(LONGEST)].chars().map(plain).collect();
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    let is_windows_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&word.as_str());
    if name.is_empty() || is_windows_device { name + "_" } else { name }
}

/// Hands out names that differ from one another.
#[derive(Default)]
pub struct Unique {
    /// In lower case, as some file systems see them.
    taken: HashSet<String>,
    last_numbers: foldhash::HashMap<String, usize>,
}

impl Unique {
    pub fn besides<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: names.into_iter().map(str::to_lowercase).collect(), ..Self::default() }
    }

    pub fn name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.to_lowercase()) {
            let number = self.last_numbers.entry(wanted.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}
