//! Reads the files of one load, and remembers which, so that a watcher can follow them.

use super::samples;
use crate::diagnostic::{Checked, Diagnostic, Place, Source};
use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs, io,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

const MAX_BYTES: u64 = 512 << 20;

/// Enough of a file's metadata to tell that it has changed, appeared or gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(Option<(u64, Option<SystemTime>, Option<SystemTime>)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok(), file.created().ok())))
    }
}

#[derive(Default)]
pub struct Files {
    /// Whether paths name the built-in samples, not files on disk.
    pub built_in: bool,
    /// Every file asked for, found or not, as it was just before it was read.
    pub seen: BTreeMap<PathBuf, Stamp>,
}

impl Files {
    /// Notes a file that the model depends on.
    pub fn note(&mut self, path: &Path) -> Stamp {
        *self.seen.entry(path.to_owned()).or_insert_with(|| Stamp::of(path))
    }

    /// A file's text. `from` is the line that asks for it.
    pub fn source(&mut self, path: &Path, from: Option<&Place>) -> Checked<Arc<Source>> {
        self.note(path);
        let bytes = match samples::file(path).filter(|_| self.built_in) {
            Some(text) => Ok(Cow::Borrowed(text.as_bytes())),
            None if from.is_some() => self.bytes(path).map(Cow::Owned),
            None => read(path).map(Cow::Owned),
        };
        let bytes = bytes.map_err(|error| {
            let fault = Diagnostic::error(format!("cannot read {}: {error}", path.display()));
            from.into_iter().fold(fault, Diagnostic::at)
        })?;
        Ok(decode(path, &bytes, from))
    }

    /// The bytes of a file that another names. A pipe or a device might never end, so it is refused.
    pub fn bytes(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.note(path);
        if fs::metadata(path)?.is_file() { read(path) } else { Err(io::Error::other("it is not a regular file")) }
    }
}

pub fn decode(path: &Path, bytes: &[u8], from: Option<&Place>) -> Arc<Source> {
    let text = match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        // Only now is a declaration believed, since editors save UTF-8 and leave an older one standing.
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

/// A file's bytes, unless there are more than the limit.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let length = file.metadata()?.len();
    let mut bytes = Vec::new();
    if length <= MAX_BYTES {
        bytes.reserve_exact(length as usize);
        // A pipe or a device has no length to go by.
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if length.max(bytes.len() as u64) > MAX_BYTES {
        Err(io::Error::other("it is larger than the limit of 512 MiB"))
    } else {
        Ok(bytes)
    }
}

/// Text with `\n` line ends, and without the spare byte-order marks that converting a file can leave.
pub fn plain_text(text: Cow<str>) -> String {
    let mut text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text
}

/// The path that `written` means in the file `from`. Either slash separates folders.
pub fn beside(from: &Path, written: &str) -> PathBuf {
    from.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

/// The same for every path to one file.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
