//! Wavefront OBJ, with the colours of its MTL files.

use super::Reading;
use super::weld::Corner;
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span};
use crate::formats::{files, xml};
use crate::geometry::Point;
use foldhash::HashMap;

#[derive(Default)]
struct Material {
    diffuse: Option<Color>,
    texture: Option<String>,
}

pub fn read(reading: &mut Reading, file: Span) -> Checked<()> {
    let mut materials = HashMap::default();
    let mut libraries = foldhash::HashSet::default();
    for (_, names) in statements(file).filter(|(keyword, names)| *keyword == "mtllib" && libraries.insert(names.text)) {
        // Either one name with spaces in it, or several names.
        let is_one = reading.companion(&names).is_file() || names.to_lowercase().matches(".mtl").count() < 2;
        let names = if is_one { vec![names.text] } else { words(names).map(|name| name.text).collect() };
        names.into_iter().for_each(|name| read_library(reading, name, &mut materials));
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
            "usemtl" => {
                reading.welder.color = materials.get(rest.text).and_then(|material: &Material| {
                    material.texture.as_ref().and_then(|image| reading.texture(image)).or(material.diffuse)
                });
            }
            _ => {}
        }
    }
    Ok(())
}

/// Each line's first word, and the rest of it. A backslash at its end joins the next line on.
fn statements(file: Span<'_>) -> impl Iterator<Item = (&str, Span<'_>)> {
    let ends = file.text.match_indices('\n').map(|(at, _)| at).filter(move |&at| !file[..at].ends_with('\\'));
    let mut start = 0;
    ends.chain([file.len()]).map(move |end| {
        let line = file.slice(std::mem::replace(&mut start, end + 1)..end).trimmed();
        let length = line.find([' ', '\t']).unwrap_or(line.len());
        (&line.text[..length], line.slice(length..).trimmed())
    })
}

fn words(rest: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    let words = rest.text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
    words.filter(|word| *word != "\\").map(move |word| rest.narrow(word))
}

fn vertex(rest: Span) -> Checked<Corner> {
    let (mut numbers, mut found) = ([0.0; 6], 0);
    for word in words(rest).take(numbers.len()) {
        numbers[found] = xml::number(&word).map_err(|fault| fault.at(&word.place()))?;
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

fn read_library(reading: &mut Reading, name: &str, materials: &mut HashMap<String, Material>) {
    let path = reading.companion(name);
    let source = match reading.files.bytes(&path) {
        Ok(bytes) => files::decode(&path, &bytes, None),
        Err(error) => return reading.warnings.push(format!("cannot read the colours in {}: {error}", path.display())),
    };
    let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    let mut current = &mut Material::default();
    for (keyword, rest) in statements(source.span()) {
        match keyword {
            "newmtl" => current = materials.entry(rest.text.to_owned()).or_default(),
            "Kd" => match words(rest).map(|word| xml::number(&word)).collect::<Checked<Vec<_>>>().as_deref() {
                Ok(&[grey]) => current.diffuse = Some(Color::from_fractions([grey; 3])),
                Ok(&[red, green, blue, ..]) => current.diffuse = Some(Color::from_fractions([red, green, blue])),
                _ => reading.warnings.push(format!("{}: `{rest}` is not a colour", rest.place())),
            },
            "map_Kd" => {
                // Options, if there are any, come before the name.
                let image = words(rest).last().filter(|_| rest.starts_with('-')).unwrap_or(rest);
                current.texture = Some(format!("{folder}{}", image.text));
            }
            _ => {}
        }
    }
}
