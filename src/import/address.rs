//! The ways that a robot names a file: a path, a `file://` URI, or a path within a ROS package.

use super::xml::Element;
use std::{collections::BTreeSet, path::PathBuf};

/// Addresses, each with the file that holds it.
pub type Addresses = BTreeSet<(PathBuf, String)>;

/// One meaning of an address.
#[derive(Debug, PartialEq)]
pub struct Target {
    pub base: Base,
    pub path: String,
}

/// What a path starts from.
#[derive(Debug, PartialEq)]
pub enum Base {
    /// The folder of the file that holds the address.
    File,
    Package(String),
    /// The package of the file that holds the address, as in `package://part.stl`.
    OwnPackage,
}

impl Target {
    pub fn package(&self) -> Option<&str> {
        if let Base::Package(name) = &self.base { Some(name) } else { None }
    }
}

/// What an address may mean, in the order to try.
pub fn targets(address: &str) -> Vec<Target> {
    let tidy = address.trim().replace('\\', "/");
    let path = tidy.strip_prefix("file://").unwrap_or(&tidy);
    let target = |base, path: &str| Target { base, path: path.to_owned() };
    let in_package =
        |(name, path): (&str, &str)| target(Base::Package(name.trim().into()), path.trim_start_matches('/'));
    if let Some((_, rest)) = ["package://", "model://"].iter().find_map(|scheme| path.rsplit_once(scheme)) {
        let rest = rest.trim_start_matches('/');
        return match rest.split_once('/') {
            None | Some(("." | "..", _)) => vec![target(Base::OwnPackage, rest)],
            Some(split) => vec![in_package(split)],
        };
    }
    if let Some(split) = path.strip_prefix("$(find ").and_then(|rest| rest.split_once(')')) {
        return vec![in_package(split)];
    }
    // On Windows, `file:///C:/robot.stl`.
    let path = if path.get(2..4) == Some(":/") { path.trim_start_matches('/') } else { path };
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    // Where xacro ran, it wrote `$(find NAME)` as `PREFIX/share/NAME`.
    let installed = path.rsplit_once("/share/").and_then(|(_, rest)| rest.split_once('/')).filter(|_| is_absolute);
    [target(Base::File, path)].into_iter().chain(installed.map(in_package)).collect()
}

/// Every attribute and text of a document that may be an address. Each simulator has its own elements, so addresses are
/// recognised by their form.
pub fn all_in(root: &Element) -> Vec<String> {
    const NAMES: [&str; 4] = ["name", "link", "joint", "reference"];
    let mut addresses = Vec::new();
    for element in root.descendants() {
        let attributes = element.attributes.iter().filter(|attribute| !NAMES.contains(&attribute.name.as_str()));
        let texts = attributes.map(|attribute| attribute.value.trim()).chain([element.text.trim()]);
        addresses.extend(texts.filter(|text| is_address(text)).map(str::to_owned));
    }
    // MuJoCo looks for files in the folders that its compiler is given.
    let compiler = root.child("mujoco").and_then(|mujoco| mujoco.child("compiler"));
    let folders = ["meshdir", "texturedir", "assetdir"].into_iter().filter_map(|name| compiler?.get(name));
    let moved = folders.flat_map(|folder| addresses.iter().map(move |address| format!("{folder}/{address}")));
    addresses.extend(Vec::from_iter(moved));
    addresses
}

fn is_address(text: &str) -> bool {
    const LONGEST_PATH: usize = 4096;
    let has_extension = text.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    text.len() <= LONGEST_PATH && (has_extension || text.contains('/'))
}
