//! Finds the files that a robot names, without ROS. Folders are listed only as far out as is needed, and once a load.

use super::address::{self, Base};
use super::files::Files;
use super::world::World;
use super::xml;
use crate::diagnostic::{Checked, Diagnostic, Location, Report, Severity};
use crate::paths;
use foldhash::HashMap;
use std::{
    env,
    path::{Path, PathBuf},
};

/// How far below `ROS_PACKAGE_PATH`, or a workspace's `src`, a package may lie.
const CRAWL_DEPTH: usize = 4;

/// Finds files, and caches what it learns of the disk.
pub struct Locator {
    world: &'static dyn World,
    /// The folders of packages that are not searched for.
    given: Vec<(String, PathBuf)>,
    /// The first use of each file through a package that is not known to own it, by the file's identity.
    claims: HashMap<PathBuf, Claim>,
    /// What each folder's `package.xml` calls it.
    manifests: HashMap<PathBuf, Option<String>>,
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
    /// A folder that is not known to be the package.
    StandIn(PathBuf),
}

/// A file that an address may mean.
#[derive(Clone)]
struct Candidate {
    path: PathBuf,
    package: Option<String>,
    /// Whether its folder only stands in for the package.
    is_guess: bool,
}

/// The use of a file as one of a package's.
#[derive(Clone)]
struct Claim {
    package: String,
    is_guess: bool,
    location: Location,
}

impl Locator {
    pub fn new(world: &'static dyn World, given: Vec<(String, PathBuf)>) -> Self {
        let (claims, manifests, listings, packages) = Default::default();
        Self { world, given, claims, manifests, listings, packages }
    }

    /// The file that `address` means in the file `from`. `location` is where it is written.
    pub fn locate(
        &mut self,
        files: &mut Files,
        report: &mut Report,
        address: &str,
        from: &Path,
        location: &Location,
    ) -> Checked<PathBuf> {
        let found = match self.search(address, from) {
            Ok(found) => found,
            Err(tried) => {
                tried.iter().for_each(|candidate| _ = files.note(&candidate.path));
                let found = self.any_in_other_case(&tried).ok_or_else(|| missing(address, &tried).at(location))?;
                let message = format!("`{address}` differs in letter case from {}", found.path.display());
                report.add(location.error(message).warning());
                found
            }
        };
        self.check_package(report, &found, location)?;
        Ok(found.path)
    }

    /// Packages often hold different files of one path, such as `meshes/base.stl`, so a stand-in may be the wrong one.
    fn check_package(&mut self, report: &mut Report, found: &Candidate, location: &Location) -> Checked<()> {
        let Some(package) = &found.package else { return Ok(()) };
        let file = self.world.identity(&found.path);
        let owner = file.ancestors().skip(1).find_map(|folder| self.manifest(folder));
        if owner.as_ref() == Some(package) {
            return Ok(());
        }
        let claim = Claim { package: package.clone(), is_guess: found.is_guess, location: location.clone() };
        let first = self.claims.entry(file).or_insert_with(|| claim.clone()).clone();
        if first.package != claim.package && (first.is_guess || claim.is_guess) {
            let ambiguous = |guess: &Claim, other: &Claim| {
                let (file, Claim { package, location, .. }) = (found.path.display(), guess);
                let both = format!("{file} cannot serve for both it and `{}`", other.package);
                let fault = location.error(format!("cannot find this file of the package `{package}`: {both}"));
                fault.also(&other.location, "the other is here").hint(package_hint(package))
            };
            if claim.is_guess {
                return Err(ambiguous(&claim, &first));
            }
            report.add(ambiguous(&first, &claim).with_severity(Severity::Omission));
        }
        if let Some(owner) = owner.filter(|_| claim.is_guess) {
            let message =
                format!("this is not found in a package `{package}`, so a file of `{owner}` stands in for it");
            report.add(location.error(message).hint(package_hint(package)).warning().once());
        }
        Ok(())
    }

    /// The file that `address` means in the file `from`, with no diagnostics.
    pub fn find(&mut self, address: &str, from: &Path) -> Option<PathBuf> {
        self.search(address, from).map_or_else(|tried| self.any_in_other_case(&tried), Some).map(|found| found.path)
    }

    /// The folder of a package, as the file `from` sees it. No other folder stands in for it.
    pub fn package(&mut self, name: &str, from: &Path) -> Option<PathBuf> {
        let (world, sites) = (self.world, self.sites(&Base::Package(name.into()), from));
        let known = sites.into_iter().filter(|site| !matches!(site, Site::StandIn(_)));
        known.flat_map(|site| self.folders(site, name)).find(|folder| world.is_folder(folder))
    }

    /// The first candidate that exists, or else all of them.
    fn search(&mut self, address: &str, from: &Path) -> Result<Candidate, Vec<Candidate>> {
        let mut tried: Vec<Candidate> = Vec::new();
        for target in address::targets(address) {
            let decoded = percent_encoding::percent_decode_str(&target.path).decode_utf8_lossy();
            for site in self.sites(&target.base, from) {
                let is_guess = matches!(site, Site::StandIn(_));
                let folders = self.folders(site, target.package().unwrap_or_default());
                for path in folders.iter().flat_map(|folder| [folder.join(&target.path), folder.join(&*decoded)]) {
                    let candidate = Candidate { path, package: target.package().map(Into::into), is_guess };
                    if self.world.is_file(&candidate.path) {
                        return Ok(candidate);
                    }
                    if tried.iter().all(|earlier| earlier.path != candidate.path) {
                        tried.push(candidate);
                    }
                }
            }
        }
        Err(tried)
    }

    /// Where a path may start from, in order.
    fn sites(&self, base: &Base, from: &Path) -> Vec<Site> {
        let home = || self.world.identity(&paths::beside(from, "."));
        let (package, home) = match base {
            Base::File => return vec![Site::Folder(paths::beside(from, ""))],
            Base::OwnPackage => return home().ancestors().map(|folder| Site::Folder(folder.into())).collect(),
            Base::Package(package) => (package, home()),
        };
        let given = self.given.iter().rev().filter(|(name, _)| name == package);
        let listed =
            |variable| env::split_paths(&self.world.variable(variable).unwrap_or_default()).collect::<Vec<_>>();
        let listed = |variable| listed(variable).into_iter().filter(|folder| !folder.as_os_str().is_empty());
        let search = |folder: &Path| Site::Search(folder.into(), if folder.ends_with("src") { CRAWL_DEPTH } else { 1 });
        given
            .map(|(_, folder)| Site::Folder(folder.clone()))
            .chain(home.ancestors().flat_map(|folder| [Site::Search(folder.into(), 0), search(folder)]))
            .chain(listed("ROS_PACKAGE_PATH").map(|folder| Site::Search(folder, CRAWL_DEPTH)))
            .chain(listed("AMENT_PREFIX_PATH").map(|prefix| Site::Folder(prefix.join("share").join(package))))
            .chain(home.ancestors().map(|folder| Site::StandIn(folder.into())))
            .collect()
    }

    fn folders(&mut self, site: Site, package: &str) -> Vec<PathBuf> {
        match site {
            Site::Folder(folder) | Site::StandIn(folder) => vec![folder],
            Site::Search(folder, depth) => {
                let known = self
                    .packages
                    .entry((folder, depth))
                    .or_insert_with_key(|(top, depth)| crawl(self.world, top, *depth));
                known.iter().filter(|(name, _)| name == package).map(|(_, folder)| folder.clone()).collect()
            }
        }
    }

    /// The name that a folder's `package.xml` gives.
    fn manifest(&mut self, folder: &Path) -> Option<String> {
        self.manifests
            .entry(folder.into())
            .or_insert_with(|| declared_name(self.world, &folder.join("package.xml")))
            .clone()
    }

    fn any_in_other_case(&mut self, tried: &[Candidate]) -> Option<Candidate> {
        tried.iter().find_map(|missed| Some(Candidate { path: self.in_any_case(&missed.path)?, ..missed.clone() }))
    }

    /// The one file that differs from `path` in letter case alone.
    fn in_any_case(&mut self, path: &Path) -> Option<PathBuf> {
        let fold = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut found = PathBuf::from(".");
        for step in path.components() {
            if self.world.stamp(&found.join(step)).is_some() {
                found.push(step);
                continue;
            }
            let listing = self.listings.entry(found).or_insert_with_key(|folder| {
                let mut listing = HashMap::<_, Vec<_>>::default();
                self.world
                    .list(folder)
                    .into_iter()
                    .for_each(|entry| listing.entry(fold(&entry)).or_default().push(entry));
                listing
            });
            let [only] = &listing.get(&fold(step.as_ref()))?[..] else { return None };
            found = only.clone();
        }
        self.world.is_file(&found).then_some(found)
    }
}

fn missing(address: &str, tried: &[Candidate]) -> Diagnostic {
    let mut hint = "tried".to_owned();
    hint.extend(tried.iter().map(|candidate| format!("\n  {}", candidate.path.display())));
    let package = tried.iter().find_map(|candidate| candidate.package.as_deref());
    hint.extend(package.map(|package| format!("\n{}", package_hint(package))));
    Diagnostic::error(format!("cannot find `{}`", xml::excerpt(address))).hint(hint)
}

pub fn package_hint(package: &str) -> String {
    format!("if the package is elsewhere, give `--package {package}=DIR`")
}

/// Each folder from `top` down, under its own name and under the one that its `package.xml` gives.
fn crawl(world: &'static dyn World, top: &Path, depth: usize) -> Vec<(String, PathBuf)> {
    let (mut found, mut pending) = (Vec::new(), std::collections::VecDeque::from([(top.to_owned(), 0)]));
    while let Some((folder, level)) = pending.pop_front() {
        let own = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let declared = declared_name(world, &folder.join("package.xml"));
        if level < depth && (level == 0 || (declared.is_none() && !own.starts_with('.'))) {
            pending.extend(
                world.list(&folder).into_iter().filter(|entry| world.is_folder(entry)).map(|entry| (entry, level + 1)),
            );
        }
        found.extend(declared.into_iter().chain([own]).map(|name| (name, folder.clone())));
    }
    found
}

fn declared_name(world: &'static dyn World, manifest: &Path) -> Option<String> {
    let source = world.is_file(manifest).then(|| Files::new(world).source(manifest, None))?.ok()?;
    Some(xml::parse(source.span()).ok()?.child("name")?.text.trim().to_owned())
}
