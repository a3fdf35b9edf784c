//! Curves on titled axes, with one panel for each unit and the peaks marked.

mod axis;
mod panel;
mod series;

pub use series::Series;

use crate::appearance::Color;
use crate::canvas::{DisplayList, Font, Pixel, Rasterizer, Rect, write_svg};
use crate::diagnostic::{Checked, Diagnostic};
use crate::limits::{PICTURE_SIDE, PLOT_PANELS};
use crate::render::Image;
use axis::Axis;
use panel::{INK, Panel};
use std::io::{self, Write};

/// The usual width, and what the height takes for each panel and for the titles.
const WIDTH: usize = 1280;
const HEIGHTS: [usize; 2] = [340, 150];
const LEAST_PANEL: usize = 60;

/// A finished plot, to be drawn or written.
pub struct Plot(DisplayList);

impl Plot {
    /// Plots each of the `curves` against `across`. With no `size` in pixels, its height suits its panels.
    pub fn new(title: &str, across: &Series, curves: &[Series], size: Option<[usize; 2]>) -> Checked<Self> {
        let groups = by_unit(curves);
        if PLOT_PANELS.is_passed_by(groups.len() as f64) {
            return Err(Diagnostic::error(format!("these curves are past {PLOT_PANELS}")));
        }
        let usual = [WIDTH, HEIGHTS[0] * groups.len() + HEIGHTS[1] + if groups.len() == 1 { 230 } else { 0 }];
        let size = size.unwrap_or(usual);
        if size.iter().any(|side| !(160..=PICTURE_SIDE.most).contains(side)) {
            return Err(Diagnostic::error(format!("each side of a plot runs from 160 to {PICTURE_SIDE}")));
        }
        if size[1] < LEAST_PANEL * (groups.len() + 1) {
            let fault =
                format!("a plot of {} panels is at least {} high", groups.len(), LEAST_PANEL * (groups.len() + 1));
            return Err(Diagnostic::error(fault));
        }
        let scale = (size[0] as f64 / WIDTH as f64).min(1.5 * size[1] as f64 / usual[1] as f64).max(0.45);
        let (font, large) = (Font::new(21.0 * scale), Font::new(27.0 * scale));
        let mut list = DisplayList::new(size);
        let page = list.bounds();
        list.rect(page.grown(1.0, 1.0), 0.0, Color::hex(0xffffff));

        let (top, bottom) = (font.line_height * 2.2, page.bottom - font.line_height * 2.9);
        let each = (bottom - top) / groups.len().max(1) as f64;
        let up = |group: &Vec<&Series>| {
            Axis::around(group.iter().flat_map(|curve| curve.known()), each / font.line_height / 2.2)
        };
        let ups: Vec<_> = groups.iter().map(up).collect();
        let widest = ups.iter().flat_map(Axis::ticks).map(|(_, label)| font.width(&label)).fold(0.0, f64::max);
        let (left, right) = ((widest + font.line_height * 2.4).round(), page.right - font.advance * 4.0);
        let x = Axis::within(across.known(), (right - left) / font.advance / 11.0, across.unit.as_deref() == Some("°"));
        for (nth, (curves, y)) in groups.iter().zip(ups).enumerate() {
            let [top, bottom] =
                [top + each * nth as f64 + font.line_height * 1.5, top + each * (nth + 1) as f64].map(f64::round);
            let panel = Panel { frame: Rect { left, right, top, bottom: bottom.max(top + 8.0) }, x, y, font, scale };
            panel.draw(&mut list, across, curves, nth + 1 == groups.len());
        }
        for (font, y, text) in
            [(large, top * 0.62, title), (font, page.bottom - font.line_height, &across.with_unit(&across.name))]
        {
            let text = font.shorten(text, right - left);
            list.text(&font, Pixel::new((left + right - font.width(&text)) / 2.0, y), &text, INK);
        }
        Ok(Self(list))
    }

    /// It as pixels.
    pub fn draw(&self) -> Image {
        let page = self.0.bounds();
        let mut image = Image::new([page.width() as usize, page.height() as usize]);
        Rasterizer::default().draw(&self.0, &mut image);
        image
    }

    /// Writes it as lines and text, which can be edited.
    pub fn write_svg(&self, out: impl Write) -> io::Result<()> {
        write_svg(&self.0, out)
    }
}

/// A curve whose unit is not known has a panel to itself.
fn by_unit(curves: &[Series]) -> Vec<Vec<&Series>> {
    let mut groups: Vec<Vec<&Series>> = Vec::new();
    for curve in curves {
        match groups.iter_mut().find(|group| curve.unit.is_some() && group[0].unit == curve.unit) {
            Some(group) => group.push(curve),
            None => groups.push(vec![curve]),
        }
    }
    groups
}
