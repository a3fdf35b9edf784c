//! `<texture>` assets: image files, and the patterns that MuJoCo has built in.

use super::cube_map::CubeLayout;
use super::document::MjcfDocument;
use super::styled::Styled;
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::geometry::Vector;
use crate::import::load::Load;
use crate::import::xml::Element;
use crate::texture::{TextureImage, Wrap};
use std::{f64::consts::PI, hash::BuildHasher, sync::Arc};

/// For each side of a cube, its letter in a `gridlayout` and the attribute for its own file.
const SIDES: [(char, &str); 6] =
    [('R', "fileright"), ('L', "fileleft"), ('U', "fileup"), ('D', "filedown"), ('F', "filefront"), ('B', "fileback")];
/// An image that is made here has no longer sides than this. Those of a cube are stacked.
const LONGEST: usize = 1024;

pub struct TextureAsset {
    pub image: Arc<TextureImage>,
    /// Unless it is `2d`.
    pub cube: Option<CubeLayout>,
    /// Whether it is mirrored across, and down.
    pub flips: [bool; 2],
}

impl TextureAsset {
    pub fn wrap(&self) -> [Wrap; 2] {
        [if self.cube.is_some() { Wrap::Clamp } else { Wrap::Repeat }; 2]
    }
}

/// The asset, or `None` and a warning if its image cannot be read.
pub fn read(
    load: &mut Load,
    document: &MjcfDocument,
    element: &Element,
    uses_alpha: bool,
) -> Checked<Option<TextureAsset>> {
    let asset = Styled::plain(element);
    let is_cube = asset.word("type", &["cube", "2d", "skybox"])? != "2d";
    let mut image_in = |attribute: &str| {
        let path = document.file_in(load, element, attribute)?;
        load.image(&path, &element.attribute(attribute)?.location, uses_alpha)
    };
    let (mut grid, mut cells, mut flips) = ([1, 6], [0, 1, 2, 3, 4, 5].map(|row| [0, row]), [false; 2]);
    let image = if asset.word("builtin", &["none", "flat", "checker", "gradient"])? != "none" {
        Some(Arc::new(built_in(&asset, is_cube)?))
    } else if element.attribute("file").is_some() {
        (grid, cells) = layout(&asset)?;
        flips = ["hflip", "vflip"].map(|name| element.get(name) == Some("true"));
        image_in("file")
    } else {
        stacked(SIDES.map(|(_, attribute)| image_in(attribute)), color(&asset, "rgb1", 0.8)?)
    };
    Ok(image.map(|image| {
        let margin = [0, 1].map(|axis| (0.5 * grid[axis] as f32 / image.size[axis] as f32).min(0.5));
        TextureAsset { cube: is_cube.then_some(CubeLayout { grid, cells, margin }), image, flips }
    }))
}

/// The columns and rows of a file's grid, and the cell of each side. One that is not named takes the first cell.
fn layout(asset: &Styled) -> Checked<([usize; 2], [[usize; 2]; 6])> {
    let [rows, columns] = asset.numbers("gridsize")?.unwrap_or([1.0; 2]).map(|count| count.clamp(1.0, 12.0) as usize);
    let letters = asset.own().get("gridlayout").unwrap_or_default();
    let cell = |(letter, _)| letters.chars().take(rows * columns).position(|own| own == letter).unwrap_or(0);
    Ok(([columns, rows], SIDES.map(cell).map(|index| [index % columns, index / columns])))
}

/// The sides of a cube, one above another. Those with no image are one colour.
fn stacked(sides: [Option<Arc<TextureImage>>; 6], plain: Vector) -> Option<Arc<TextureImage>> {
    let width = sides.iter().flatten().map(|image| image.size[0].min(LONGEST)).max()?;
    Some(Arc::new(TextureImage::painted([width, 6 * width], move |x, y| {
        let Some(image) = &sides[y / width] else { return Color::from_fractions(plain.into()) };
        let [column, row] = [(x, 0), (y % width, 1)].map(|(at, axis)| at * image.size[axis] / width);
        Color::hex(image.mipmaps().texels[row * image.size[0] + column])
    })))
}

fn color(asset: &Styled, name: &str, usual: f64) -> Checked<Vector> {
    Ok(asset.numbers(name)?.unwrap_or([usual; 3]).into())
}

fn built_in(asset: &Styled, is_cube: bool) -> Checked<TextureImage> {
    let (first, second) = (color(asset, "rgb1", 0.8)?, color(asset, "rgb2", 0.5)?);
    let (pattern, mark) = (asset.word("builtin", &["flat", "checker", "gradient"])?, color(asset, "markrgb", 0.0)?);
    let (marks, chance) = (asset.word("mark", &["none", "edge", "cross", "random"])?, asset.number("random", 0.01)?);
    let side = |name| asset.number(name, 1.0).map(|side| (side as usize).clamp(1, LONGEST));
    let (width, height) = (side("width")?, side(if is_cube { "width" } else { "height" })?);
    let paint = move |x: usize, row: usize| {
        let (side, y) = (row / height, row % height);
        let is_marked = match marks {
            "edge" => x == 0 || y == 0 || x + 1 == width || y + 1 == height,
            "cross" => x == width / 2 || y == height / 2,
            "random" => (foldhash::quality::FixedState::default().hash_one([x, row]) as f64) < chance * u64::MAX as f64,
            _ => false,
        };
        let [across, down] = [(x, width), (y, height)].map(|(at, count)| (2 * at + 1) as f64 / count as f64 - 1.0);
        // From -1 for the second colour to 1 for the first.
        let level = match (pattern, side) {
            ("checker", _) => (across * down).signum() * if side < 4 { 1.0 } else { -1.0 },
            ("gradient", _) if !is_cube => 1.0 - 2.0 * across.hypot(down).min(1.0),
            ("gradient", 2 | 3) => 1_f64.atan2(across.hypot(down)) / PI * if side == 2 { 2.0 } else { -2.0 },
            ("gradient", _) => -down.atan2(across.hypot(1.0)) * 2.0 / PI,
            (_, 3) => -1.0,
            _ => 1.0,
        };
        let share = 0.5 + 0.5 * level / level.hypot(1.0) * 2_f64.sqrt();
        Color::from_fractions(if is_marked { mark } else { second.lerp(&first, share) }.into())
    };
    Ok(TextureImage::painted([width, if is_cube { 6 * height } else { height }], paint))
}
