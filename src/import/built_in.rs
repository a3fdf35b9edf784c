//! The files of `models/`, built into the binary.

use super::world::{Stamp, World};
use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../models/", $path))),)*]
    };
}

/// Each path below `models/`, and its text. Files in folders are pieces that others use.
const FILES: &[(&str, &str)] = embed! {
    "robot-arm.ini",
    "cam.ini",
    "clock.ini",
    "crane.ini",
    "cube.ini",
    "delta.ini",
    "excavator.ini",
    "geneva.ini",
    "gripper.ini",
    "hexapod.ini",
    "hooke.ini",
    "lattice-crane.ini",
    "planetary.ini",
    "platonic.ini",
    "scissor-lift.ini",
    "six-axis.ini",
    "squares.ini",
    "steam-engine.ini",
    "stewart.ini",
    "strandbeest.ini",
    "walker.ini",
    "windmill.ini",
    "new/starter.ini",
    "parts/clock-wheel.ini",
    "parts/delta-arm.ini",
    "parts/gripper-jaw.ini",
    "parts/hexapod-leg.ini",
    "parts/jansen-leg.ini",
    "parts/jansen-pair.ini",
    "parts/planet.ini",
    "parts/ram.ini",
    "parts/stewart-leg.ini",
    "parts/tracks.ini",
    "parts/walker-leg.ini",
};

/// The sample that opens when no model is named.
pub const DEFAULT: &str = "robot-arm";

/// The file that `armini new` starts from.
pub const STARTER: &str = "new/starter.ini";

/// The name of each sample.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    FILES.iter().filter(|(path, _)| !path.contains('/')).filter_map(|(path, _)| path.strip_suffix(".ini"))
}

/// The built-in path of the sample with this name.
pub fn find(name: &str) -> Option<PathBuf> {
    names().find(|known| known.eq_ignore_ascii_case(name)).map(|known| format!("{known}.ini").into())
}

/// The text of a built-in file.
pub fn file(path: &Path) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| Path::new(known) == path).map(|&(_, text)| text)
}

/// The world in which paths name those files.
pub(super) struct BuiltIn;

impl World for BuiltIn {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        file(path).map(Vec::from).ok_or(io::ErrorKind::NotFound.into())
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        file(path).map(|_| Stamp { is_file: true, ..Stamp::default() })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let paths = FILES.iter().map(|(path, _)| PathBuf::from(path)).filter(|path| path.parent() == Some(folder));
        Vec::from_iter(paths.collect::<std::collections::BTreeSet<_>>())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn variable(&self, _: &str) -> Option<OsString> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_in_models_is_built_in() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("models");
        let mut pending = vec![root.clone()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "ini") {
                assert!(file(path.strip_prefix(&root).unwrap()).is_some(), "{} is not built in", path.display());
            }
        }
    }
}
