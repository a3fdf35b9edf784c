//! Reads the files of one load, and remembers which, so that a watcher can follow them.

use super::world::{Stamp, World};
use crate::diagnostic::{Checked, Diagnostic, Location, Source};
use std::{
    borrow::Cow,
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Files that were asked for, found or not, each as it was just before it was read.
pub type Stamps = BTreeMap<PathBuf, Option<Stamp>>;

#[derive(Clone)]
pub struct Files {
    pub world: &'static dyn World,
    pub seen: Stamps,
}

impl Files {
    pub fn new(world: &'static dyn World) -> Self {
        Self { world, seen: Stamps::new() }
    }

    /// Notes a file that the model depends on.
    pub fn note(&mut self, path: &Path) -> Option<Stamp> {
        *self.seen.entry(path.to_owned()).or_insert_with(|| self.world.stamp(path))
    }

    /// Whether none has changed, appeared or gone.
    pub fn are_fresh(&self) -> bool {
        self.seen.iter().all(|(path, stamp)| self.world.stamp(path) == *stamp)
    }

    /// A file's text. `from` is the line that asks for it.
    pub fn source(&mut self, path: &Path, from: Option<&Location>) -> Checked<Arc<Source>> {
        self.note(path);
        let bytes = if from.is_some() { self.bytes(path) } else { self.world.read(path) };
        let bytes = bytes.map_err(|error| {
            let fault = Diagnostic::error(format!("cannot read {}: {error}", path.display()));
            from.into_iter().fold(fault, Diagnostic::at)
        })?;
        Ok(decode(path, &bytes, from))
    }

    /// The bytes of a file that another names. A pipe or a device might never end, so it is refused.
    pub fn bytes(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        match self.note(path) {
            Some(stamp) if !stamp.is_file => Err(io::Error::other("it is not a regular file")),
            _ => self.world.read(path),
        }
    }
}

pub fn decode(path: &Path, bytes: &[u8], from: Option<&Location>) -> Arc<Source> {
    let text = match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        // The declared encoding is trusted only if UTF-8 fails, since editors save UTF-8 and leave old declarations in.
        (text, _, true) => declared_encoding(&text).map_or(text, |encoding| encoding.decode(bytes).0),
    };
    Source::new(path, plain_text(text), from.cloned())
}

/// The encoding that an XML document says it has.
fn declared_encoding(text: &str) -> Option<&'static encoding_rs::Encoding> {
    let declaration = text.trim_start().starts_with('<').then_some(text)?.split_once("<?xml")?.1.split_once("?>")?.0;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // A declaration that could be read without a byte-order mark is not in UTF-16, whatever it says.
    encoding_rs::Encoding::for_label(label.as_bytes()).map(encoding_rs::Encoding::output_encoding)
}

/// Text with `\n` line ends, and without the spare byte-order marks that converting a file can leave.
pub fn plain_text(text: Cow<str>) -> String {
    let mut text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text
}
