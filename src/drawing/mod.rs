//! Line drawings: silhouettes, creases and intersections with their hidden parts taken out, on plain light faces.
//!
//! The lines are found as vectors, so a picture and an SVG file have the same ones.
//!
//! | | |
//! |---|---|
//! | `projected` | puts each item in screen space, and finds its silhouettes and creases |
//! | `item_map` | has the renderer tell which items are seen to meet, and where each shows |
//! | `intersections` | finds where those pass into one another |
//! | `visibility` | splits each edge into what is seen and what is hidden |
//! | `overlaps` | takes out lines that lie on others, before the rest are joined into paths |

mod box_tree;
mod intersections;
mod interval;
mod item_map;
mod overlaps;
mod paths;
mod projected;
mod screen_space;
mod svg;
mod visibility;

pub use svg::Sheet;

use crate::appearance::Color;
use crate::canvas::{DisplayList, Rasterizer, Stroke};
use crate::geometry::polyline::Polyline;
use crate::render::{Camera, DrawList, Image, Item, RenderSettings, Renderer, WARNING, mix};
use indexmap::IndexSet;
use item_map::ItemMap;
use paths::Paths;
use projected::hides;

pub const INK: Color = Color::hex(0x1b1e24);
const HIDDEN_INK: Color = Color::hex(0x4d535e);
/// The least width of a line, in pixels. That is 0.35 mm on paper.
const PEN: f64 = 1.32;

/// A posed model as a camera sees it, to be drawn in lines.
pub struct Drawing<'a> {
    list: &'a DrawList,
    camera: &'a Camera,
    size: [usize; 2],
    settings: &'a RenderSettings,
    /// The items in their light colours.
    faces: DrawList,
    /// Each object and colour that some item has, and which of those each item has.
    surfaces: IndexSet<(Option<usize>, Color), foldhash::fast::FixedState>,
    surface_of: Vec<u32>,
}

impl<'a> Drawing<'a> {
    /// `objects` has each item's object, which its lines are grouped by. Faces keep `tint` of their own colour.
    pub fn new(
        list: &'a DrawList,
        objects: impl Iterator<Item = Option<usize>>,
        tint: f32,
        (camera, size): (&'a Camera, [usize; 2]),
        settings: &'a RenderSettings,
    ) -> Self {
        let light = |item: &Item| {
            let own = item.prepared.mesh().mean_color().unwrap_or(item.color);
            let own = item.texture.as_ref().map_or(own, |texture| own.times(texture.image.mipmaps().mean_color()));
            let color = mix(Color::hex(0xffffff), own, tint * settings.shading as f32);
            Item { color, texture: None, opacity: f32::from(hides(item)), ..item.clone() }
        };
        let faces = DrawList { items: list.items.iter().map(light).collect(), lines: Vec::new(), stage: list.stage };
        let mut surfaces = IndexSet::default();
        let items = objects.chain(std::iter::repeat(None)).zip(&faces.items);
        let surface_of = items.map(|(object, item)| surfaces.insert_full((object, item.color)).0 as u32).collect();
        Self { list, camera, size, settings, faces, surfaces, surface_of }
    }

    /// What the renderer is to draw, before the lines.
    pub fn faces(&self) -> &DrawList {
        &self.faces
    }

    /// Draws the lines over a picture.
    pub fn draw_lines(&self, renderer: &mut Renderer, ink: Color, image: &mut Image) {
        let paths = self.paths(&self.item_map(renderer, (PEN / self.pen()).min(1.0)));
        let mut lines = DisplayList::new(self.size);
        for (groups, stroke) in [(&paths.hidden, self.hidden_stroke()), (&paths.visible, self.stroke(ink))] {
            groups.iter().for_each(|(_, paths)| lines.strokes(paths, stroke));
        }
        paths.traces.iter().for_each(|(stroke, paths)| lines.strokes(paths, *stroke));
        Rasterizer::default().smooth(self.settings.antialias).draw(&lines, image);
    }

    /// The width of a line. It grows with the picture, so that a large one can be shown small.
    fn pen(&self) -> f64 {
        (((self.size[0] * self.size[1]) as f64).sqrt() / 800.0).max(PEN)
    }

    fn stroke(&self, color: Color) -> Stroke {
        Stroke { color, width: self.pen(), dashes: None }
    }

    fn hidden_stroke(&self) -> Stroke {
        Stroke { color: HIDDEN_INK, width: 0.65 * self.pen(), dashes: Some([4.0 * self.pen(), 3.0 * self.pen()]) }
    }

    fn item_map(&self, renderer: &mut Renderer, density: f64) -> ItemMap {
        ItemMap::new(renderer, self.faces.clone(), (self.camera, self.size), self.settings, density)
    }

    fn paths(&self, map: &ItemMap) -> Paths {
        paths::find(self, map)
    }

    /// The areas that show: each with its object, its colour and its rings.
    fn fills(&self, map: &ItemMap) -> Vec<(Option<usize>, Color, Vec<Polyline>)> {
        let backs = self.surfaces.len();
        let rings = map.outlines(backs + 1, |item| self.surface_of.get(item).map_or(backs, |&own| own as usize));
        let all = self.surfaces.iter().chain([&(None, WARNING)]).zip(rings).filter(|(_, rings)| !rings.is_empty());
        let mut fills: Vec<_> = all.map(|(&(object, color), rings)| (object, color, rings)).collect();
        fills.sort_by_key(|fill| fill.0);
        fills
    }
}
