//! The steps that give a shape its material in an INI file. A shape is one part, or the pieces of a mesh file.

use super::rigid::Rigid;
use crate::appearance::Color;
use crate::model::Primitive;
use crate::texture::TextureMapping;
use std::{io, path::Path};

/// The colour and the opacity that a part's mesh file gives it.
fn own(part: &Rigid) -> (Option<Color>, f32) {
    match part.primitive {
        Primitive::File { own_color, own_opacity, .. } => (own_color, own_opacity),
        _ => (None, 1.0),
    }
}

/// The colour of a shape, or of those pieces of a mesh that have none of their own.
pub fn given_color(pieces: &[&Rigid]) -> Option<Color> {
    let is_named = |part: &Rigid| part.material.texture.as_ref().is_some_and(|own| own.named_file().is_some());
    pieces.iter().find(|part| own(part).0.is_none() && !is_named(part)).map(|part| part.material.mean_color())
}

/// `usual` is the object's colour, and `path` writes the path of an image.
pub fn steps(
    pieces: &[&Rigid],
    usual: Option<Color>,
    path: impl Fn(&Path) -> io::Result<String>,
) -> io::Result<Vec<String>> {
    let material = &pieces[0].material;
    let laid = material.texture.as_ref().filter(|texture| texture.mapping != TextureMapping::Own);
    let image = laid.and_then(|texture| texture.named_file());
    // MJCF gives a whole mesh one material, whatever its file says.
    let is_overridden = |part: &&Rigid| own(part).0.is_some_and(|color| color != part.material.color || laid.is_some());
    let is_uniform = pieces.iter().all(|part| part.material.color == material.color);
    let color = match image {
        Some(_) => Some(material.color).filter(|&tint| tint != Color::WHITE),
        None if is_uniform && pieces.iter().any(is_overridden) => Some(material.mean_color()),
        None => given_color(pieces).filter(|&color| pieces.len() == 1 && Some(color) != usual),
    };
    let keeps_own = color.is_none() && image.is_none();
    let factor = |part: &&Rigid| if keeps_own { part.material.opacity / own(part).1 } else { part.material.opacity };
    let opacity = pieces.iter().map(factor).find(|factor| factor.is_finite()).filter(|&factor| factor < 1.0);
    let steps = [
        ("color", color.map(|color| color.to_string())),
        ("texture", image.map(path).transpose()?),
        ("opacity", opacity.map(|opacity| opacity.to_string())),
    ];
    Ok(steps.into_iter().filter_map(|(step, value)| Some(format!("{step} {}", value?))).collect())
}
