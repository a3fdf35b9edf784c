//! Helps the readers' tests to load files that they write themselves.

use super::{Loaded, Loader};
use crate::appearance::Color;
use crate::kinematics::Mechanism;
use proptest::{prelude::*, sample::Index};
use std::{fs, path::PathBuf, sync::Arc};

/// A temporary folder, and a loader for what is in it.
pub struct Folder {
    root: tempfile::TempDir,
    pub loader: Loader,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self { root: tempfile::tempdir().unwrap(), loader: Loader::default() };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn load(&mut self, name: &str) -> Loaded {
        self.loader.load(self.path(name))
    }

    #[track_caller]
    pub fn model(&mut self, name: &str) -> Arc<Mechanism> {
        self.load(name).into_result().unwrap_or_else(|report| panic!("{report}"))
    }

    /// Asserts that a file is refused in these words.
    #[track_caller]
    pub fn refuses(&mut self, name: &str, words: &[&str]) {
        let said = self.load(name).into_result().err().expect("it loads").to_string();
        words.iter().for_each(|word| assert!(said.contains(word), "`{word}` is not in:\n{said}"));
    }

    /// What is said of a file that loads.
    #[track_caller]
    pub fn warnings(&mut self, name: &str) -> String {
        let report = self.load(name).report;
        assert!(!report.has_errors(), "{report}");
        report.to_string()
    }

    /// Asserts that a file loads, with these words in its warnings.
    #[track_caller]
    pub fn warns(&mut self, name: &str, words: &[&str]) {
        let said = self.warnings(name);
        words.iter().for_each(|word| assert!(said.contains(word), "`{word}` is not in:\n{said}"));
    }

    /// Asserts that some bytes give a model of finite size, or else a reason.
    #[track_caller]
    pub fn survives(&mut self, name: &str, bytes: &[u8]) {
        self.write(name, bytes);
        match Loader::default().load(self.path(name)).into_result() {
            Ok(mechanism) => assert!(mechanism.model.size.is_finite()),
            Err(report) => assert!(report.to_string().starts_with("error: "), "no reason is given"),
        }
    }
}

impl Mechanism {
    /// The colour of each part.
    pub fn colors(&self) -> Vec<Color> {
        self.model.geoms.iter().map(|geom| geom.material.mean_color()).collect()
    }

    /// Asserts the corners of its bounds at the start.
    #[track_caller]
    pub fn assert_bounds(&self, low: [f64; 3], high: [f64; 3]) {
        let found = self.model.bounds(&self.world_frames(&self.start()));
        let error = (found.low - crate::geometry::Point::from(low)).amax();
        assert!(error.max((found.high - crate::geometry::Point::from(high)).amax()) < 1e-6, "{found:?}");
    }
}

/// A file with a few of its bytes changed, dropped or repeated.
pub fn damaged(whole: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(&b"0199-e. \n\"<>/${}()[]*,"[..])];
    prop::collection::vec((any::<Index>(), byte, 0..3), 1..4).prop_map(move |edits| {
        let mut bytes = whole.clone();
        for (at, byte, kind) in edits {
            let at = at.index(bytes.len());
            match kind {
                0 => bytes[at] = byte,
                1 => _ = bytes.remove(at),
                _ => _ = bytes.splice(at..at, [byte; 9]),
            }
        }
        bytes
    })
}
