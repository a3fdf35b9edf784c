//! The README and the docs: their examples load, and their links lead somewhere.

use armini::Loader;
use std::{fs, path::Path, path::PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).replace("\r\n", "\n")
}

fn pages() -> Vec<PathBuf> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([root().join("README.md")]).collect()
}

/// The text of each `ini` listing.
fn examples(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2).filter_map(|listing| listing.strip_prefix("ini\n"))
}

/// The lines outside listings.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2).flat_map(str::lines)
}

/// What follows `#` in a link to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
}

#[test]
fn every_example_loads_without_a_diagnostic() {
    // The files that examples name: the samples' parts, and stand-ins for a robot and a mesh.
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    for part in root().join("models/parts").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(part.path(), folder.path().join("parts").join(part.file_name())).unwrap();
    }
    fs::write(folder.path().join("arm.urdf"), r#"<robot name="arm"><link name="tool0"/></robot>"#).unwrap();
    fs::copy(root().join("tests/cases/urdf/mesh-negative-scale/box.stl"), folder.path().join("palm.stl")).unwrap();
    let mut count = 0;
    for path in pages() {
        for example in examples(&read(&path)) {
            let loaded = Loader::default().load_text(folder.path().join("example.ini"), example);
            assert!(loaded.report.is_empty(), "in {}:\n{}", path.display(), loaded.report);
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} examples were found");
}

#[test]
fn the_tutorial_ends_with_a_whole_arm() {
    let page = read(&root().join("docs/tutorial.md"));
    let text = examples(&page).last().unwrap();

    let arm = Loader::default().load_text("arm.ini", text).into_result().unwrap();
    assert_eq!(Vec::from_iter(arm.joints()), ["base", "shoulder", "elbow", "left", "right"]);
}

#[test]
fn pictures_and_relative_links_exist() {
    let mut broken = Vec::new();
    for path in pages() {
        let page = read(&path);
        let links = prose(&page).flat_map(|line| line.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let has_heading = || prose(&read(&target)).any(|line| line.starts_with('#') && anchor(line) == heading);
            if !(target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_gallery_shows_every_sample() {
    let gallery = read(&root().join("docs/gallery.md"));
    for name in armini::samples::names() {
        assert!(gallery.contains(&format!("(../models/{name}.ini)")), "{name} is not in the gallery");
    }
}
