//! Finds the files that a robot names, without ROS. Folders are listed only as far out as is needed, and once a load.

use super::loader::Load;
use super::{files, xml};
use crate::diagnostic::{Checked, Place};
use foldhash::HashMap;
use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// How far below `ROS_PACKAGE_PATH`, or a workspace's `src`, a package may lie.
const CRAWL_DEPTH: usize = 4;

/// What has been learnt of the disk.
#[derive(Default)]
pub struct Locator {
    /// The names in a folder, by their lower case.
    listings: HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>,
    /// The names and folders of the packages in a folder, to a depth.
    packages: HashMap<(PathBuf, usize), Vec<(String, PathBuf)>>,
}

/// Somewhere that a package may be.
enum Site {
    Folder(PathBuf),
    /// This folder or one in it, to this depth, if it has the package's name.
    Search(PathBuf, usize),
}

impl Load<'_> {
    /// The file that `address` means in the file `from`. `place` is where it is written.
    pub(super) fn locate(&mut self, address: &str, from: &Path, place: &Place) -> Checked<PathBuf> {
        let tidy = address.trim().replace('\\', "/");
        let (package, path) = split_address(&tidy);
        let sites = match package {
            Some(package) => self.sites(package, from),
            None => vec![Site::Folder(files::beside(from, ""))],
        };
        let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        let mut tried = Vec::new();
        for folder in sites.into_iter().flat_map(|site| self.locator.folders(site, package.unwrap_or_default())) {
            for candidate in [folder.join(path), folder.join(&*decoded)] {
                if candidate.is_file() {
                    return Ok(candidate);
                }
                if !tried.contains(&candidate) {
                    tried.push(candidate);
                }
            }
        }
        for candidate in &tried {
            self.files.note(candidate);
        }
        if let Some(found) = tried.iter().find_map(|candidate| self.locator.in_any_case(candidate)) {
            let message = format!("`{address}` differs in letter case from {}", found.display());
            self.report.add(place.error(message).warning());
            return Ok(found);
        }
        let mut hint = "tried".to_owned();
        hint.extend(tried.iter().map(|candidate| format!("\n  {}", candidate.display())));
        hint.extend(package.map(|package| format!("\nif the package is elsewhere, give `--package {package}=DIR`")));
        Err(place.error(format!("cannot find `{}`", xml::excerpt(address))).hint(hint))
    }

    /// Where to look for a package, in order.
    fn sites(&self, package: &str, from: &Path) -> Vec<Site> {
        let given = self.loader.options.packages.iter().rev().filter(|(name, _)| name == package);
        let listed = |variable| env::split_paths(&env::var_os(variable).unwrap_or_default()).collect::<Vec<_>>();
        let listed = |variable| listed(variable).into_iter().filter(|folder| !folder.as_os_str().is_empty());
        let home = files::identity(&files::beside(from, "."));
        let search = |folder: &Path| Site::Search(folder.into(), if folder.ends_with("src") { CRAWL_DEPTH } else { 1 });
        given
            .map(|(_, folder)| Site::Folder(folder.clone()))
            .chain(home.ancestors().flat_map(|folder| [Site::Search(folder.into(), 0), search(folder)]))
            .chain(listed("ROS_PACKAGE_PATH").map(|folder| Site::Search(folder, CRAWL_DEPTH)))
            .chain(listed("AMENT_PREFIX_PATH").map(|prefix| Site::Folder(prefix.join("share").join(package))))
            .chain(home.ancestors().map(|folder| Site::Folder(folder.into())))
            .collect()
    }
}

/// The package that an address names, if any, and the path within that.
fn split_address(address: &str) -> (Option<&str>, &str) {
    let path = address.strip_prefix("file://").unwrap_or(address);
    let in_package = ["package://", "model://"].iter().find_map(|scheme| Some(path.rsplit_once(scheme)?.1));
    let in_package = in_package.map(|rest| rest.trim_start_matches('/').split_once('/').unwrap_or((rest, "")));
    match in_package.or_else(|| path.strip_prefix("$(find ")?.split_once(')')) {
        Some((package, path)) => (Some(package.trim()), path.trim_start_matches('/')),
        // On Windows, `file:///C:/robot.stl`.
        None if path.get(2..4) == Some(":/") => (None, path.trim_start_matches('/')),
        None => (None, path),
    }
}

impl Locator {
    fn folders(&mut self, site: Site, package: &str) -> Vec<PathBuf> {
        match site {
            Site::Folder(folder) => vec![folder],
            Site::Search(folder, depth) => {
                let known = self.packages.entry((folder, depth)).or_insert_with_key(|(top, depth)| crawl(top, *depth));
                known.iter().filter(|(name, _)| name == package).map(|(_, folder)| folder.clone()).collect()
            }
        }
    }

    /// The one file that differs from `path` in letter case alone.
    fn in_any_case(&mut self, path: &Path) -> Option<PathBuf> {
        let fold = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut found = PathBuf::from(".");
        for step in path.components() {
            if found.join(step).exists() {
                found.push(step);
                continue;
            }
            let listing = self.listings.entry(found).or_insert_with_key(|folder| {
                let mut listing = HashMap::<_, Vec<_>>::default();
                entries(folder).into_iter().for_each(|entry| listing.entry(fold(&entry)).or_default().push(entry));
                listing
            });
            let [only] = &listing.get(&fold(step.as_ref()))?[..] else { return None };
            found = only.clone();
        }
        found.is_file().then_some(found)
    }
}

/// Each folder from `top` down, under its own name and under the one that its `package.xml` gives.
fn crawl(top: &Path, depth: usize) -> Vec<(String, PathBuf)> {
    let (mut found, mut pending) = (Vec::new(), std::collections::VecDeque::from([(top.to_owned(), 0)]));
    while let Some((folder, level)) = pending.pop_front() {
        let own = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let declared = declared_name(&folder.join("package.xml"));
        if level < depth && (level == 0 || (declared.is_none() && !own.starts_with('.'))) {
            pending.extend(entries(&folder).into_iter().filter(|entry| entry.is_dir()).map(|entry| (entry, level + 1)));
        }
        found.extend(declared.into_iter().chain([own]).map(|name| (name, folder.clone())));
    }
    found
}

fn declared_name(manifest: &Path) -> Option<String> {
    let source = manifest.is_file().then(|| files::Files::default().source(manifest, None))?.ok()?;
    Some(xml::parse(source.span()).ok()?.child("name")?.text.trim().to_owned())
}

/// What is in a folder, in order of name.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}
