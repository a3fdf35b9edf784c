//! The one file that knows notify. It watches folders, since a watch on a file ends at the first save by rename.

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

pub struct Watch {
    /// If the system gives no watcher, changes are still found by the check that runs every second.
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    files: BTreeSet<PathBuf>,
}

impl Watch {
    /// `touched` is called with each path that changes in the watched folders.
    pub fn new(touched: impl Fn(PathBuf) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<notify::Event>| {
            event.into_iter().flat_map(|event| event.paths).for_each(&touched)
        };
        // Without the mask, our own reading of a file would count as a change.
        let watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE)).ok();
        Self { watcher, folders: BTreeSet::new(), files: BTreeSet::new() }
    }

    /// Watches these files from now on, and whatever they are symlinks to.
    pub fn follow<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf>) {
        self.files = files.flat_map(|file| [in_real_folder(file), file.canonicalize().ok()]).flatten().collect();
        let folders: BTreeSet<_> = self.files.iter().filter_map(|file| file.parent()).map(Path::to_owned).collect();
        if let Some(watcher) = &mut self.watcher {
            self.folders.difference(&folders).for_each(|folder| _ = watcher.unwatch(folder));
            // Each is watched afresh, as a folder that was deleted and made again has lost its watch.
            folders.iter().for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        self.folders = folders;
    }

    pub fn follows(&self, path: &Path) -> bool {
        self.files.contains(path)
    }
}

/// The path that events give for a file, which need not exist.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
