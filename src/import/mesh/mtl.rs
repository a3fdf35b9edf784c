//! MTL, the materials of an OBJ file.

use super::MeshReading;
use super::statements::{statements, words};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span};
use crate::import::{files, xml};
use foldhash::HashMap;

#[derive(Default)]
pub struct MtlEntry {
    diffuse: Option<[f64; 3]>,
    texture: Option<String>,
}

impl MtlEntry {
    /// `Kd` times the average of `map_Kd`.
    pub fn color(&self, reading: &mut MeshReading) -> Option<Color> {
        let average = self.texture.as_ref().and_then(|image| reading.texture(image));
        let factors = self.diffuse.into_iter().chain(average.map(Color::fractions));
        factors.reduce(super::product).map(Color::from_fractions)
    }
}

/// The materials of the library that an OBJ file calls `name`.
pub fn read(reading: &mut MeshReading, name: &str) -> HashMap<String, MtlEntry> {
    let mut materials = HashMap::<_, MtlEntry>::default();
    let path = reading.companion(name);
    let source = match reading.files.bytes(&path) {
        Ok(bytes) => files::decode(&path, &bytes, None),
        Err(error) => {
            reading.warnings.push(format!("cannot read the colours in {}: {error}", path.display()));
            return materials;
        }
    };
    let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    let mut current = &mut MtlEntry::default();
    for (keyword, rest) in statements(source.span()) {
        match keyword.to_ascii_lowercase().as_str() {
            "newmtl" => current = materials.entry(rest.text.to_owned()).or_default(),
            "kd" => match words(rest).map(|word| xml::number(&word)).collect::<Checked<Vec<_>>>().as_deref() {
                Ok(&[grey]) => current.diffuse = Some([grey; 3]),
                Ok(&[red, green, blue, ..]) => current.diffuse = Some([red, green, blue]),
                _ => reading.warnings.push(format!("{}: `{rest}` is not a colour", rest.location())),
            },
            "map_kd" => current.texture = Some(format!("{folder}{}", image(rest))),
            _ => {}
        }
    }
    materials
}

/// The images of every kind of map in a library.
pub fn images(file: Span) -> Vec<String> {
    let is_map =
        |keyword: &str| keyword.starts_with("map_") || ["bump", "disp", "decal", "refl", "norm"].contains(&keyword);
    let maps = statements(file).filter(|(keyword, _)| is_map(&keyword.to_ascii_lowercase()));
    maps.map(|(_, rest)| image(rest).to_owned()).collect()
}

/// What follows a map's options, spaces and all. Each option takes one word, and some take more numbers.
fn image(map: Span<'_>) -> &str {
    let mut words = words(map).peekable();
    while let Some(option) = words.next_if(|word| word.starts_with('-')) {
        let more = match option.to_ascii_lowercase().as_str() {
            "-o" | "-s" | "-t" => 2,
            "-mm" => 1,
            _ => 0,
        };
        words.next();
        for _ in 0..more {
            words.next_if(|word| word.parse::<f64>().is_ok());
        }
    }
    words.next().map_or(map.text, |first| &map.text[first.range().start - map.range().start..])
}
