//! The edges of `wire` and `xray`. They are read straight from the packets, so a mesh needs no list of them.

use super::{Pen, Sheet, Stroke};
use crate::appearance::{Color, Style};
use crate::geometry::Vector;
use crate::render::lanes::*;
use crate::render::look::{Look, backdrop, highlighted, mix};
use crate::render::scene::{Footprint, Footprints, PacketId, Scene, Visitor};

/// In pixels.
pub const EDGE_WIDTH: f32 = 1.3;
/// The strength of a hidden edge's ink.
const DIMMED: f32 = 0.3;

pub fn draw_edges<S: Simd>(sheet: &mut Sheet<S>, scene: &Scene, look: &Look) {
    let backdrop = backdrop(look.background);
    let pen = Pen { width: EDGE_WIDTH, hidden: if look.style == Style::Xray { DIMMED } else { 1.0 }, lift: 0.5 };
    let (simd, tile) = (sheet.simd, sheet.tile);
    kernel!(simd, scene.walk(simd, tile, &mut Edges { sheet, scene, pen, backdrop }));
}

struct Edges<'a, 'b, S: Simd> {
    sheet: &'a mut Sheet<'b, S>,
    scene: &'a Scene<'a>,
    pen: Pen,
    backdrop: Option<Color>,
}

impl<S: Simd> Visitor<S> for Edges<'_, '_, S> {
    #[inline(always)]
    fn hides(&mut self, _: &Footprint) -> bool {
        false
    }

    #[inline(always)]
    fn visit(&mut self, id: PacketId) {
        let (simd, scene, view) = (self.sheet.simd, self.scene, self.sheet.view);
        let (item, placed, packet) = (&scene.items[id.item], &scene.placed[id.item], scene.packet(id));
        let corners = placed.corners(simd, packet);
        let pixels = view.project_corners(&corners);
        let whole = view.holds(&corners, &pixels);

        let near_tile = Footprints::of_packet(simd, packet, placed, view, EDGE_WIDTH).touching(&self.sheet.tile.rect());
        let mut wanted = near_tile & packet.triangles.load(simd).simd_ge(0);
        if !scene.pass.see_through && (!item.two_sided || item.surface.is_solid()) {
            let side = view.determinant(&corners);
            wanted &= placed.fronts(side.simd_lt(0.0)) & side.simd_ne(0.0);
        }

        let (mesh, own) = (item.surface.mesh(), legible(Color(placed.color), self.backdrop));
        // In a closed mesh every edge is run along both ways, and one is enough if no face is left out.
        let has_twins = scene.pass.see_through && item.surface.is_solid();
        for lane in each_lane(wanted) {
            let triangle = packet.triangles[lane] as usize;
            let mut skipped = mesh.diagonals.get(triangle).copied().unwrap_or(0);
            if has_twins {
                let [a, b, c] = mesh.triangles[triangle];
                skipped |= u8::from(a > b) | u8::from(b > c) << 1 | u8::from(c > a) << 2;
            }
            let color_at = |corner: usize| match placed.blended {
                true => highlighted(mesh.colors[mesh.triangles[triangle][corner] as usize], item.highlight),
                false => own,
            };
            for edge in (0..3).filter(|edge| skipped >> edge & 1 == 0) {
                let ends = [edge, (edge + 1) % 3];
                let colors = ends.map(color_at);
                let stroke = if whole.test(lane) {
                    let ends = ends.map(|end| [pixels[end].x[lane], pixels[end].y[lane], pixels[end].nearness[lane]]);
                    Some(Stroke { ends, colors, pen: self.pen })
                } else {
                    let ends = ends.map(|end| Vector::from(corners[end].store().get(lane).map(f64::from)));
                    Stroke::clipped(simd, view, ends, colors, self.pen)
                };
                if let Some(stroke) = stroke {
                    self.sheet.draw(&stroke);
                }
            }
        }
    }
}

/// A part's colour, moved away from the backdrop's if a thin line of it would be lost there.
fn legible(color: Color, backdrop: Option<Color>) -> Color {
    const LEAST_CONTRAST: u8 = 64;
    match backdrop {
        Some(ground) if (0..3).all(|channel| color.0[channel].abs_diff(ground.0[channel]) < LEAST_CONTRAST) => {
            mix(color, Color::hex(if ground.is_light() { 0x000000 } else { 0xffffff }), 0.4)
        }
        _ => color,
    }
}
