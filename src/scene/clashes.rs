//! Clashes in a picture: the parts that clash are red and the others pale, and the least gap is a line with its length.

use super::loads::{EDGE, Label};
use super::proxies::uncolored;
use super::{PosedScene, Scene, address};
use crate::analysis::clash::{Checker, Closest};
use crate::appearance::Color;
use crate::canvas::{DisplayList, Font, Paint, Pixel};
use crate::diagnostic::significant;
use crate::geometry::Vector;
use crate::kinematics::{Mechanism, State};
use crate::model::{Attachment, Frames, Model, ObjectId};
use crate::render::Lens;
use std::collections::BTreeSet;

const CLASHING: Color = Color::hex(0xf0231c);
const CLASH_TEXT: Color = Color::hex(0xff7b72);
const GAP: Color = Color::hex(0x5ee6a8);
/// More names than this would hide the model.
const MOST_LINES: usize = 6;

/// What the check of one pose has found. By default, it is one that is still to be made.
#[derive(Clone, Default, PartialEq)]
pub struct ClashMarks {
    pub clashing: BTreeSet<Option<ObjectId>>,
    /// What is written in the corner.
    lines: Vec<(String, Color)>,
    /// Its ends go with their objects, since the picture may be of a slightly later pose.
    gap: Option<([Attachment; 2], f64)>,
}

impl ClashMarks {
    pub fn find(checker: &Checker, mechanism: &Mechanism, state: &State) -> Self {
        let (found, frames) = (checker.at(state), mechanism.world_frames(state));
        let object = |name: &String| mechanism.model.directory().object(name).ok();
        let gap = |Closest { pair, gap, points, .. }: &Closest| {
            let end = |nth: usize| Attachment::at(object(&pair[nth]), points[nth], &frames);
            ([0, 1].map(end), *gap)
        };
        let named = found.clashes.iter().take(MOST_LINES).map(|clash| clash.pair.join(" hits "));
        let more = found.clashes.len().checked_sub(MOST_LINES).filter(|&more| more > 0);
        let clashes = named.chain(more.map(|more| format!("and {more} more"))).map(|line| (line, CLASH_TEXT));
        let clear = found.clashes.is_empty().then(|| "no clashes".to_owned());
        let closest = found.closest.as_ref().map(|closest| format!("closest: {}", closest.pair.join(" and ")));
        Self {
            clashing: found.clashes.iter().flat_map(|clash| &clash.pair).map(object).collect(),
            lines: clashes.chain(clear.into_iter().chain(closest).map(|line| (line, GAP))).collect(),
            gap: found.closest.as_ref().map(gap),
        }
    }

    /// Stands for a check that cannot be made.
    pub fn failed(why: &str) -> Self {
        Self { lines: vec![(format!("not checked: {}", why.replace('`', "")), CLASH_TEXT)], ..Self::default() }
    }

    /// What an object's colour becomes.
    pub(super) fn color(&self, object: Option<ObjectId>, own: Color) -> Color {
        if self.clashing.contains(&object) { CLASHING } else { pale(own) }
    }

    /// Returns the label that it wants.
    pub(super) fn draw(
        &self,
        canvas: &mut DisplayList,
        font: &Font,
        (model, frames): (&Model, &Frames),
        lens: &Lens,
    ) -> Option<Label> {
        for (nth, (line, color)) in self.lines.iter().enumerate() {
            let (space, down) = (canvas.clip, font.line_height * (1.0 + 1.15 * nth as f64));
            let line = font.shorten(line, space.width() - 3.0 * font.advance);
            super::marks::label(canvas, font, Pixel::new(space.left + font.advance, space.top + down), &line, *color);
        }
        let (ends, gap) = self.gap?;
        let [from, to] = ends.map(|end| lens.project(&end.to_world(frames)));
        let (from, to, width) = (from?, to?, font.advance);
        for (grown, paint) in [(0.25 * width, Paint(EDGE, 0.7)), (0.0, GAP.into())] {
            canvas.line(from, to, 0.22 * width + grown, paint);
            [from, to].into_iter().for_each(|end| canvas.disc(end, 0.36 * width + grown / 2.0, paint));
        }
        let length = format!("{}{}", significant(gap, 4, 1e-4), model.unit.suffix());
        Some((nalgebra::center(&from, &to), if gap > 0.0 { length } else { "touching".into() }, GAP))
    }
}

impl Scene {
    /// Colours a pose by what clashes in it.
    pub fn show_clashes(&self, posed: &mut PosedScene, marks: ClashMarks) {
        for (item, geom) in posed.list.items.iter_mut().zip(self.mechanism.model.seen_geoms()) {
            let mesh = geom.shape.mesh();
            let clashes = geom.shape.rigid().is_some() && marks.clashing.contains(&geom.object);
            (item.color, item.texture) = (if clashes { CLASHING } else { pale(geom.material.mean_color()) }, None);
            item.highlight *= if clashes { 0.3 } else { 1.0 };
            if let Some(shared) = self.meshes.get(&address(mesh)).filter(|_| clashes && !mesh.colors.is_empty()) {
                item.prepared = crate::once::get_or_build(&shared.uncolored, || uncolored(mesh)).clone();
            }
        }
        posed.clashes = Some(marks);
    }
}

/// Nearly grey, so that a part that is painted red is not taken for a clash.
fn pale(color: Color) -> Color {
    let own = Vector::from(color.fractions());
    Color::from_fractions(own.lerp(&Vector::repeat(0.25 + 0.6 * own.mean()), 0.85).into())
}
