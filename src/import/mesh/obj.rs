//! Wavefront OBJ, with the colours of its MTL files.

use super::statements::{statements, words};
use super::weld::Corner;
use super::{MeshReading, companions, mtl};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span};
use crate::geometry::Point;
use crate::import::world::World;
use crate::import::xml;
use foldhash::{HashMap, HashSet};
use std::path::Path;

pub fn read(reading: &mut MeshReading, file: Span) -> Checked<()> {
    let mut materials = HashMap::default();
    for library in libraries(reading.files.world, reading.path, file) {
        for (name, material) in mtl::read(reading, &library) {
            materials.entry(name).or_insert(material);
        }
    }
    let (mut vertices, mut corners) = (Vec::new(), Vec::new());
    for (keyword, rest) in statements(file) {
        match keyword {
            "v" => vertices.push(vertex(rest)?),
            "f" => {
                corners.clear();
                for word in words(rest) {
                    corners.push(corner(word, &vertices)?);
                }
                if corners.len() < 3 && file.len() == rest.range().end {
                    return Err(rest.error("it is cut short"));
                }
                reading.welder.face(&corners)?;
            }
            "usemtl" => reading.welder.color = materials.get(rest.text).and_then(|material| material.color(reading)),
            _ => {}
        }
    }
    Ok(())
}

/// The names of the MTL files of the OBJ file at `path`, in order.
pub fn libraries(world: &dyn World, path: &Path, file: Span) -> Vec<String> {
    let (mut libraries, mut seen) = (Vec::new(), HashSet::default());
    for (_, names) in statements(file).filter(|(keyword, names)| *keyword == "mtllib" && seen.insert(names.text)) {
        // Either one name with spaces in it, or several names.
        let exists = companions::candidates(path, &names).iter().any(|path| world.is_file(path));
        if exists || names.to_lowercase().matches(".mtl").count() < 2 {
            libraries.push(names.text.to_owned());
        } else {
            libraries.extend(words(names).map(|name| name.text.to_owned()));
        }
    }
    libraries
}

fn vertex(rest: Span) -> Checked<Corner> {
    let (mut numbers, mut found) = ([0.0; 6], 0);
    for word in words(rest).take(numbers.len()) {
        numbers[found] = xml::number(&word).map_err(|fault| fault.at(&word.location()))?;
        found += 1;
    }
    let [x, y, z, rgb @ ..] = numbers;
    let full = if rgb.iter().any(|&channel| channel > 1.5) { 255.0 } else { 1.0 };
    let color = (found == 6).then(|| Color::from_fractions(rgb.map(|channel| channel / full)));
    if found < 3 { Err(rest.error("a vertex takes 3 numbers")) } else { Ok(Corner { at: Point::new(x, y, z), color }) }
}

/// The vertex of `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative one counts back from the last.
fn corner(word: Span, vertices: &[Corner]) -> Checked<Corner> {
    let index = match word.split('/').next().and_then(|index| index.parse::<isize>().ok()) {
        Some(number @ 1..) => Some(number as usize - 1),
        Some(back) => vertices.len().checked_add_signed(back),
        None => None,
    };
    let missing = || word.error(format!("there is no vertex `{word}` among the {} so far", vertices.len()));
    index.and_then(|index| vertices.get(index)).copied().ok_or_else(missing)
}
