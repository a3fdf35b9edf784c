//! One pair of axes, and the curves that share its unit.

use super::axis::Axis;
use super::series::Series;
use crate::appearance::Color;
use crate::canvas::{DisplayList, Font, Paint, Pixel, Rect};

pub const INK: Color = Color::hex(0x1d232b);
const GRID: Color = Color::hex(0xdfe3e8);
const ZERO: Color = Color::hex(0x9aa3ae);
/// Okabe and Ito's colours, which stay apart for the colour-blind, without the yellow that is faint on paper. Five of
/// Paul Tol's follow.
const COLORS: [u32; 12] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0x000000, 0xe69f00, 0x56b4e9, 0x882255, 0x999933, 0x332288, 0x888888,
    0x117733,
];

pub struct Panel {
    pub frame: Rect,
    pub x: Axis,
    pub y: Axis,
    pub font: Font,
    pub scale: f64,
}

struct Peak {
    at: Pixel,
    /// -1 if its label goes above it, and 1 if below.
    side: f64,
    text: String,
    color: Color,
}

impl Panel {
    /// Only the last panel has numbers along X.
    pub fn draw(&self, list: &mut DisplayList, across: &Series, curves: &[&Series], is_last: bool) {
        self.axes(list, is_last);
        let (names, room) = (
            Vec::from_iter(curves.iter().map(|curve| curve.name.as_str())),
            self.frame.height() + self.font.line_height,
        );
        let title = curves[0].with_unit(&names.join(", "));
        // The legend names the curves too.
        let unit = curves[0].unit.as_ref().filter(|_| curves.len() > 1 && self.font.width(&title) > room);
        let title = self.font.shorten(unit.unwrap_or(&title), room);
        list.text_up(&self.font, Pixel::new(self.font.line_height * 0.9, self.frame.centre().y), &title, INK);
        let colored = || curves.iter().zip(COLORS.into_iter().cycle().map(Color::hex));
        let points = |curve: &Series| {
            Vec::from_iter(
                across.values.iter().zip(&curve.values).map(|(x, y)| x.zip(*y).filter(|(x, y)| (x + y).is_finite())),
            )
        };
        for (curve, color) in colored() {
            list.path(
                points(curve).into_iter().map(|point| point.map(|point| self.place(point))),
                2.6 * self.scale,
                color,
            );
        }
        let of_curve = |(curve, color): (&&Series, Color)| self.peaks(&points(curve), across, color);
        self.mark(list, colored().flat_map(of_curve).collect());
        if curves.len() > 1 {
            self.legend(list, colored().map(|(curve, color)| (curve.name.as_str(), color)), curves.len());
        }
    }

    fn place(&self, (x, y): (f64, f64)) -> Pixel {
        Pixel::new(
            self.frame.left + self.frame.width() * self.x.fraction(x),
            self.frame.bottom - self.frame.height() * self.y.fraction(y),
        )
    }

    fn axes(&self, list: &mut DisplayList, is_last: bool) {
        let (Rect { left, top, right, bottom }, font, width) = (self.frame, &self.font, self.scale.round().max(1.0));
        // A line one pixel wide is crisp along the middle of a row.
        let crisp = |at: f64| at.round() + width % 2.0 / 2.0;
        let line = |list: &mut DisplayList, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2], color: Color| {
            list.line(Pixel::new(x, y).map(crisp), Pixel::new(to_x, to_y).map(crisp), width, color);
        };
        for (value, label) in self.x.ticks() {
            let x = self.place((value, 0.0)).x;
            line(list, [x, top], [x, bottom], GRID);
            line(list, [x, bottom], [x, bottom + font.advance / 2.0], INK);
            if is_last {
                list.text(
                    font,
                    Pixel::new(x - font.width(&label) / 2.0, bottom + font.line_height * 0.85),
                    &label,
                    INK,
                );
            }
        }
        for (value, label) in self.y.ticks() {
            let y = self.place((0.0, value)).y;
            line(list, [left, y], [right, y], if value == 0.0 { ZERO } else { GRID });
            line(list, [left - font.advance / 2.0, y], [left, y], INK);
            list.text(font, Pixel::new(left - font.width(&label) - font.advance, y), &label, INK);
        }
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
        corners.windows(2).for_each(|side| line(list, side[0], side[1], INK));
    }

    /// A curve's greatest and least values. One beside a gap is left out, since the true peak may lie in the gap.
    fn peaks(&self, points: &[Option<(f64, f64)>], across: &Series, color: Color) -> Vec<Peak> {
        // Of equal peaks, the first.
        let peak = |sign: f64| {
            let is_higher = |(_, y), (_, best)| (self.y.fraction(y) - self.y.fraction(best)) * sign > 1e-6;
            let known = points.iter().enumerate().filter_map(|(nth, point)| Some((nth, (*point)?)));
            known.reduce(|best, next| if is_higher(next.1, best.1) { next } else { best })
        };
        let Some((highest, lowest)) = peak(1.0).zip(peak(-1.0)) else { return Vec::new() };
        let unit = across
            .unit
            .as_deref()
            .map_or(String::new(), |unit| if unit == "°" { unit.into() } else { format!(" {unit}") });
        let label = |((nth, point), side): ((usize, (f64, f64)), f64)| {
            let value = self.y.spell(point.1, 4);
            let text = if highest == lowest { value } else { format!("{value} at {}{unit}", self.x.spell(point.0, 3)) };
            let is_clear =
                highest == lowest || points.iter().take(nth + 2).skip(nth.saturating_sub(1)).all(Option::is_some);
            is_clear.then(|| Peak { at: self.place(point), side, text, color })
        };
        [(highest, -1.0), (lowest, 1.0)]
            .into_iter()
            .take(if highest == lowest { 1 } else { 2 })
            .filter_map(label)
            .collect()
    }

    /// The outermost peaks are labelled first. A label that would cover another moves aside, or else is left out.
    fn mark(&self, list: &mut DisplayList, mut peaks: Vec<Peak>) {
        let font = Font::new(f64::from(self.font.size) * 0.85);
        let outward = |peak: &Peak| (peak.at.y - self.frame.centre().y) * peak.side;
        peaks.sort_by(|a, b| outward(b).total_cmp(&outward(a)));
        let (inner, mut taken) = (self.frame.grown(-font.advance, 0.0), Vec::<Rect>::new());
        for Peak { at, side, text, color } in peaks {
            let width = font.width(&text);
            let place = |(along, side): (f64, f64)| {
                let left = (at.x + width * (along - 0.5)).min(inner.right - width).max(inner.left);
                Rect::new(left, at.y + (side * 0.8 - 0.5) * font.line_height, width, font.line_height)
            };
            let mut places = [(0.0, side), (0.0, -side), (0.55, side), (-0.55, side)].into_iter().map(place);
            list.disc(at, 5.0 * self.scale, color);
            if let Some(label) = places.find(|&label| !taken.iter().any(|other| other.overlaps(label))) {
                list.rect(label.grown(2.0, -2.0), 3.0, Paint(Color::hex(0xffffff), 0.75));
                list.text(&font, Pixel::new(label.left, label.centre().y), &text, color);
                taken.push(label);
            }
        }
    }

    /// A row above the frame.
    fn legend<'a>(&self, list: &mut DisplayList, curves: impl Iterator<Item = (&'a str, Color)> + Clone, count: usize) {
        let wanted: f64 = curves.clone().map(|(name, _)| self.font.width(name) + 5.0 * self.font.advance).sum();
        let font = Font::new(f64::from(self.font.size) * (self.frame.width() / wanted).clamp(0.6, 1.0));
        let is_tight = wanted * font.advance / self.font.advance > self.frame.width();
        let room = if is_tight { self.frame.width() / count as f64 - 5.0 * font.advance } else { f64::INFINITY };
        let mut at = Pixel::new(self.frame.left, self.frame.top - self.font.line_height * 0.65);
        for (name, color) in curves {
            list.line(at, Pixel::new(at.x + 2.0 * font.advance, at.y), 3.0 * self.scale, color);
            let name = font.shorten(name, room.max(3.0 * font.advance));
            at.x = list.text(&font, Pixel::new(at.x + 3.0 * font.advance, at.y), &name, INK) + 2.0 * font.advance;
        }
    }
}
