//! MTL, the materials of an OBJ file.

use super::statements::{statements, words};
use super::{MeshReading, OwnMaterial};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Span};
use crate::import::{files, xml};
use crate::texture::{Texture, TextureMapping, Wrap};
use foldhash::HashMap;

#[derive(Default)]
pub struct MtlEntry {
    diffuse: Option<[f64; 3]>,
    /// `d`, and `Tr`, which is 1 less that.
    opacity: Option<f64>,
    transparency: Option<f64>,
    /// `map_Kd` and `map_d`.
    pub texture: Option<MtlMap>,
    alpha: Option<MtlMap>,
    resolved: Option<OwnMaterial>,
}

/// An image, and its options.
#[derive(Clone)]
pub struct MtlMap {
    file: String,
    pub scale: [f32; 2],
    pub offset: [f32; 2],
    wrap: Wrap,
}

impl MtlEntry {
    /// Its image is read only when a face first uses it.
    pub fn material(&mut self, reading: &mut MeshReading) -> OwnMaterial {
        let resolve = || {
            let texture = self.texture.as_ref().and_then(|map| {
                let image =
                    reading.image(&map.file, self.alpha.as_ref().is_some_and(|alpha| alpha.file == map.file))?;
                Some(Texture { wrap: [map.wrap; 2], ..Texture::new(image, TextureMapping::Own) })
            });
            // Maya writes black beside a texture, and other exporters `Tr 1` for what is opaque.
            let diffuse = self.diffuse.filter(|&own| texture.is_none() || own != [0.0; 3]);
            let opacity = self.opacity.or(self.transparency.filter(|&own| own < 1.0).map(|own| 1.0 - own));
            OwnMaterial::new(diffuse.map(Color::from_fractions), opacity.unwrap_or(1.0), texture)
        };
        self.resolved.get_or_insert_with(resolve).clone()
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
            word @ ("d" | "tr") => match words(rest).last().map(|word| xml::number(&word)) {
                Some(Ok(number)) if word == "d" => current.opacity = Some(number),
                Some(Ok(number)) => current.transparency = Some(number),
                _ => reading.warnings.push(format!("{}: `{rest}` is not a number", rest.location())),
            },
            "map_kd" => current.texture = Some(map(folder, rest)),
            "map_d" => current.alpha = Some(map(folder, rest)),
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
    maps.map(|(_, rest)| map("", rest).file).collect()
}

/// Each option takes one word, and some take more numbers. What follows them, spaces and all, is a file in `folder`.
fn map(folder: &str, written: Span) -> MtlMap {
    let (mut words, mut scale, mut offset, mut wrap) = (words(written).peekable(), [1.0; 2], [0.0; 2], Wrap::Repeat);
    while let Some(option) = words.next_if(|word| word.starts_with('-')).map(|word| word.to_ascii_lowercase()) {
        let more = match option.as_str() {
            "-o" | "-s" | "-t" => 2,
            "-mm" => 1,
            _ => 0,
        };
        let mut values = Vec::from_iter(words.next());
        values.extend(std::iter::from_fn(|| words.next_if(|word| word.parse::<f64>().is_ok())).take(more));
        let numbers = values.iter().map_while(|word| word.parse::<f32>().ok());
        match option.as_str() {
            "-s" => scale.iter_mut().zip(numbers).for_each(|(part, number)| *part = number),
            "-o" => offset.iter_mut().zip(numbers).for_each(|(part, number)| *part = number),
            "-clamp" if values.iter().any(|word| word.eq_ignore_ascii_case("on")) => wrap = Wrap::Clamp,
            _ => {}
        }
    }
    let name = words.next().map_or(written.text, |first| &written.text[first.range().start - written.range().start..]);
    MtlMap { file: format!("{folder}{name}"), scale, offset, wrap }
}
