//! The edges of `wire` and `xray`. They are read straight from the packets, so a mesh needs no list of them.

use super::{LineStyle, LineTarget, Segment};
use crate::appearance::{Color, Style};
use crate::geometry::Vector;
use crate::render::binning::{Binned, PacketId, ScreenBounds, Visitor, WideScreenBounds};
use crate::render::lanes::*;
use crate::render::settings::{RenderSettings, backdrop, highlighted, mix};

/// In pixels.
pub const EDGE_WIDTH: f32 = 1.3;
/// The opacity of a hidden edge.
const DIMMED: f32 = 0.3;

pub fn draw_edges<S: Simd>(target: &mut LineTarget<S>, binned: &Binned, settings: &RenderSettings) {
    let backdrop = backdrop(settings.background);
    let style =
        LineStyle { width: EDGE_WIDTH, hidden: if settings.style == Style::Xray { DIMMED } else { 1.0 }, lift: 0.5 };
    let (simd, tile) = (target.simd, target.tile);
    kernel!(simd, binned.walk(simd, tile, &mut Edges { target, binned, style, backdrop }));
}

struct Edges<'a, 'b, S: Simd> {
    target: &'a mut LineTarget<'b, S>,
    binned: &'a Binned<'a>,
    style: LineStyle,
    backdrop: Option<Color>,
}

impl<S: Simd> Visitor<S> for Edges<'_, '_, S> {
    #[inline(always)]
    fn hides(&mut self, _: &ScreenBounds) -> bool {
        false
    }

    #[inline(always)]
    fn visit(&mut self, id: PacketId) {
        let (simd, binned, view) = (self.target.simd, self.binned, self.target.view);
        let (item, instance, packet) = (&binned.items[id.item], &binned.instances[id.item], binned.packet(id));
        let corners = instance.corners(simd, packet);
        let pixels = view.project_corners(&corners);
        let whole = view.holds(&corners, &pixels);

        let near_tile = WideScreenBounds::of_triangles(&corners, view, EDGE_WIDTH).touching(&self.target.tile.rect());
        let mut wanted = near_tile & packet.triangles.load(simd).simd_ge(0);
        let side = view.determinant(&corners);
        let fronts = instance.fronts(side.simd_lt(0.0)) & side.simd_ne(0.0);
        if !binned.pass.keeps_backs && (!item.two_sided || item.prepared.is_solid()) {
            wanted &= fronts;
        }
        // For each edge, a bit for each lane.
        let (mut creases, mut silhouettes) = ([u64::MAX; 3], [0; 3]);
        if item.creases_only {
            for (edge, across) in item.prepared.adjacency()[id.packet].iter().enumerate() {
                let apex = instance.to_view.apply(across.apex.load(simd));
                let side = view.determinant(&[corners[(edge + 1) % 3], corners[edge], apex]);
                let goes_on = instance.fronts(side.simd_lt(0.0)) & side.simd_ne(0.0);
                (creases[edge], silhouettes[edge]) = (across.creases.into(), (fronts & !goes_on).to_bitmask());
            }
            let drawn = creases.iter().chain(&silhouettes).fold(0, |all, lanes| all | lanes);
            wanted &= Mask::from_bitmask(simd, drawn);
        }

        let (mesh, own) = (item.prepared.mesh(), legible(Color(instance.color), self.backdrop));
        // In a closed mesh each edge occurs once in each direction. One is enough if no face is culled.
        let has_twins = binned.pass.keeps_backs && item.prepared.is_solid();
        for lane in each_lane(wanted) {
            let triangle = packet.triangles[lane] as usize;
            // A mesh file may have a crease along a diagonal of a bent face.
            let mut skipped = mesh.diagonals.get(triangle).copied().filter(|_| !item.creases_only).unwrap_or(0);
            if has_twins {
                let [a, b, c] = mesh.triangles[triangle];
                skipped |= u8::from(a > b) | u8::from(b > c) << 1 | u8::from(c > a) << 2;
            }
            let color_at = |corner: usize| match instance.blended {
                true => highlighted(mesh.colors[mesh.triangles[triangle][corner] as usize], item.highlight),
                false => own,
            };
            let is_drawn = |edge: &usize| {
                (creases[*edge] >> lane & 1 == 1 && skipped >> edge & 1 == 0) || silhouettes[*edge] >> lane & 1 == 1
            };
            for edge in (0..3).filter(is_drawn) {
                let ends = [edge, (edge + 1) % 3];
                let colors = ends.map(color_at);
                let segment = if whole.test(lane) {
                    let ends =
                        ends.map(|end| [pixels[end].x[lane], pixels[end].y[lane], pixels[end].inverse_depth[lane]]);
                    Some(Segment { ends, colors, style: self.style })
                } else {
                    let ends = ends.map(|end| Vector::from(corners[end].store().get(lane).map(f64::from)));
                    Segment::clipped(simd, view, ends, colors, self.style)
                };
                if let Some(segment) = segment {
                    self.target.draw(&segment);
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
