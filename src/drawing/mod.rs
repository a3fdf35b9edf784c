//! Line drawings: silhouettes, creases and intersections with their hidden parts taken out, on plain light faces.
//!
//! The lines are found as vectors, so a picture and an SVG file have the same ones.
//!
//! | | |
//! |---|---|
//! | `projected` | puts each item in screen space, and finds its silhouettes and creases |
//! | `item_map` | has the renderer tell where each item shows, so that only those near an edge are tried against it |
//! | `intersections` | finds where those pass into one another |
//! | `visibility` | splits each edge into what is seen and what is hidden |
//! | `overlaps` | takes out lines that lie on others, before the rest are joined into paths |

mod box_tree;
mod facet_map;
mod intersections;
mod interval;
mod item_map;
mod overlaps;
mod paths;
mod projected;
mod screen_space;
mod screen_triangle;
mod svg;
mod visibility;

pub use projected::hides;
pub use svg::Sheet;

use crate::appearance::Color;
use crate::canvas::{DisplayList, Rasterizer, Stroke};
use crate::geometry::polyline::Polyline;
use crate::render::{Camera, DrawList, Image, Item, RenderSettings, Renderer, WARNING, mix};
use indexmap::IndexSet;
use item_map::ItemMap;
use paths::Paths;

pub const INK: Color = Color::hex(0x1b1e24);
const HIDDEN_INK: Color = Color::hex(0x4d535e);
/// The least width of a line, in pixels. That is 0.35 mm on paper.
const PEN: f64 = 1.32;

/// A posed model as a camera sees it, to be drawn in lines.
pub struct Drawing<'a> {
    /// For a ghost, the items that stand still, which hide its lines and have none of their own.
    silent: &'a [bool],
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
            // A dark colour keeps less, so that every face is light.
            let brightness = f32::from(own.0.into_iter().max().unwrap_or(0)) / 255.0;
            let color = mix(Color::hex(0xffffff), own, tint * (0.55 + 0.5 * brightness) * settings.shading as f32);
            Item { color, texture: None, opacity: f32::from(hides(item)), ..item.clone() }
        };
        let faces = DrawList { items: list.items.iter().map(light).collect(), lines: Vec::new(), stage: list.stage };
        let mut surfaces = IndexSet::default();
        let items = objects.chain(std::iter::repeat(None)).zip(&faces.items);
        let surface_of = items.map(|(object, item)| surfaces.insert_full((object, item.color)).0 as u32).collect();
        Self { silent: &[], list, camera, size, settings, faces, surfaces, surface_of }
    }

    /// The same, without the lines of the items that are marked. They still hide others.
    pub fn without_lines_of(self, silent: &'a [bool]) -> Self {
        Self { silent, ..self }
    }

    fn has_lines(&self, item: usize) -> bool {
        self.silent.get(item) != Some(&true)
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

    /// The areas that show, by whether they move and then by object. Some items are marked as `still`.
    fn fills(&self, map: &ItemMap, still: &[bool]) -> Vec<Fill> {
        let backs = self.surfaces.len();
        let area = |item: usize| {
            2 * self.surface_of.get(item).map_or(backs, |&own| own as usize)
                + usize::from(still.get(item) != Some(&true))
        };
        let all = map.outlines(2 * backs + 2, area).into_iter().enumerate().filter(|(_, rings)| !rings.is_empty());
        let fill = |(area, rings): (usize, _)| {
            let &(object, color) = self.surfaces.get_index(area / 2).unwrap_or(&(None, WARNING));
            Fill { moves: area % 2 == 1, object, color, rings }
        };
        let mut fills: Vec<_> = all.map(fill).collect();
        fills.sort_by_key(|fill| (fill.moves, fill.object));
        fills
    }
}

struct Fill {
    moves: bool,
    object: Option<usize>,
    color: Color,
    rings: Vec<Polyline>,
}
