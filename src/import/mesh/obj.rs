//! Wavefront OBJ, with the materials of its MTL files.

use super::statements::{statements, words};
use super::weld::Corner;
use super::{MeshReading, companions, mtl};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span};
use crate::geometry::{Point, Uv};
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
    let reads_uvs = reading.welder.keeps_uvs || materials.values().any(|material| material.texture.is_some());
    let (mut vertices, mut uvs, mut corners) = (Vec::new(), Vec::new(), Vec::new());
    let (mut scale, mut offset) = ([1.0; 2], [0.0; 2]);
    for (keyword, rest) in statements(file) {
        match keyword {
            "v" => vertices.push(vertex(rest)?),
            "vt" if reads_uvs => uvs.push(uv(rest)),
            "f" => {
                corners.clear();
                for word in words(rest) {
                    let missing =
                        || word.error(format!("there is no vertex `{word}` among the {} so far", vertices.len()));
                    let mut indices = word.as_bytes().split(|&byte| byte == b'/');
                    let mut corner = entry(&vertices, indices.next()).ok_or_else(missing)?;
                    if reads_uvs && let Some([u, v]) = entry(&uvs, indices.next()) {
                        // V runs up the image.
                        corner.uv = Some([u * scale[0] + offset[0], 1.0 - (v * scale[1] + offset[1])]);
                    }
                    corners.push(corner);
                }
                if corners.len() < 3 && file.len() == rest.range().end {
                    return Err(rest.error("it is cut short"));
                }
                reading.welder.face(&corners)?;
            }
            "usemtl" => {
                let mut entry = materials.get_mut(rest.text);
                reading.welder.material = entry.as_mut().map(|entry| entry.material(reading)).unwrap_or_default();
                let map = entry.and_then(|entry| entry.texture.as_ref());
                (scale, offset) = map.map_or(([1.0; 2], [0.0; 2]), |map| (map.scale, map.offset));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The names of the MTL files of the OBJ file at `path`, in order.
pub fn libraries(world: &dyn World, path: &Path, file: Span) -> Vec<String> {
    let (mut libraries, mut seen) = (Vec::new(), HashSet::default());
    // They come early, and no vertex or face has an `m`, so most of the file is not read twice.
    let last = file.rfind('m').unwrap_or_default() + file.range().start;
    let early = statements(file).take_while(|(keyword, rest)| *keyword == "mtllib" || rest.range().start <= last);
    for (_, names) in early.filter(|(keyword, names)| *keyword == "mtllib" && seen.insert(names.text)) {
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
    if found < 3 {
        Err(rest.error("a vertex takes 3 numbers"))
    } else {
        Ok(Corner { at: Point::new(x, y, z), color, uv: None })
    }
}

/// Exporters write `nan` for a corner that they have not mapped, so what is not a number is 0.
fn uv(rest: Span) -> Uv {
    let mut numbers = words(rest).map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
    [(); 2].map(|()| numbers.next().flatten().unwrap_or_default())
}

/// What one of the indices in `v/vt/vn` refers to. A negative one counts back from the last.
fn entry<T: Copy>(list: &[T], written: Option<&[u8]>) -> Option<T> {
    let (is_back, digits) = match written? {
        [sign @ (b'-' | b'+'), digits @ ..] => (*sign == b'-', digits),
        digits => (false, digits),
    };
    let push =
        |number: usize, digit: &u8| number.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)? as usize);
    let number = digits.iter().try_fold(0, push)?;
    list.get(if is_back { list.len().checked_sub(number) } else { number.checked_sub(1) }?).copied()
}
