//! xacro as plain URDF, element for element.

use super::job::Job;
use super::xml::XmlWriter;
use crate::import::xml::{Attribute, Element};
use crate::paths;
use std::{io, path::Path};

pub fn write(job: &mut Job, robot: &Element) -> io::Result<()> {
    let mut xml = XmlWriter::new()?;
    let (from, to) = (paths::folder_of(robot.location.path()), paths::folder_of(job.path));
    let way_back = pathdiff::diff_paths(&from, to).unwrap_or(from);
    // Each element that is open, and how many of its children have been written. There may be too many to recurse.
    let (mut open, mut next) = (Vec::<(&Element, usize)>::new(), Some(robot));
    loop {
        if let Some(element) = next {
            let is_file =
                |own: &Attribute| own.name == "filename" && ["mesh", "texture"].contains(&element.name.as_str());
            let value = |own: &Attribute| match is_file(own) {
                true => address(&own.value, &way_back, job.mesh_prefix),
                false => own.value.clone(),
            };
            let attributes = Vec::from_iter(element.attributes.iter().map(|own| (own.name.as_str(), value(own))));
            if element.children.is_empty() && element.text.is_empty() {
                xml.empty(&element.name, &attributes)?;
            } else {
                xml.open(&element.name, &attributes)?;
                open.push((element, 0));
            }
        }
        let Some((element, done)) = open.last_mut() else { return xml.finish(job) };
        next = element.children.get(*done);
        let start = done.checked_sub(1).map_or(0, |last| element.children[last].text_offset);
        xml.text(&element.text[start..next.map_or(element.text.len(), |child| child.text_offset)])?;
        *done += 1;
        if next.is_none() {
            xml.close(&element.name)?;
            open.pop();
        }
    }
}

/// An address that means the same from the new file. `way_back` leads from its folder to the old one's.
fn address(written: &str, way_back: &Path, prefix: &str) -> String {
    match written.strip_prefix("file://").unwrap_or(written) {
        // A package that was not found.
        path if path.starts_with("package://") => path.into(),
        path if path.is_empty() || path.contains("://") || path.starts_with('/') || Path::new(path).is_absolute() => {
            written.into()
        }
        path => super::mesh_files::with_prefix(prefix, &way_back.join(path).to_string_lossy().replace('\\', "/")),
    }
}
