//! How the window is shared between the panels, the footer and the model.

use super::controls::Controls;
use crate::canvas::Rect;
use crate::viewer::viewport::Viewport;

pub struct Layout {
    pub size: [usize; 2],
    pub scale: f64,
    /// It has no width when it is hidden.
    pub panel: Rect,
    /// The panel's rows. Its title is above them, and the facts of one object below.
    pub list: Rect,
    pub row_height: f64,
    /// In rows.
    pub most_scroll: f64,
    /// The measures, on the other side. It too may have no width.
    pub gauges: Rect,
    /// The timeline and the key hint.
    pub footer: Rect,
    /// What is left for the model.
    pub space: Rect,
}

impl Layout {
    pub fn new(size: [usize; 2], controls: &Controls, viewport: Option<&Viewport>) -> Self {
        let window = Rect::of_size(size);
        let by_height = ((window.height() / 1080.0 * 8.0).round() / 8.0).max(1.0);
        let scale = controls.fixed_scale.unwrap_or(by_height) * controls.zoom;
        let px = |length: f64| (length * scale).round();
        let model = viewport.map(|viewport| viewport.editor.model());
        let rows = viewport.map_or(0, |viewport| viewport.editor.rows.listed.len());
        // Room for an indented name and its value.
        let wanted =
            viewport.map_or(0.0, |viewport| viewport.editor.rows.longest_name as f64 * 8.0 + 170.0).clamp(284.0, 420.0);
        let width = if (controls.shows_panel && rows > 0) || controls.field.is_some() {
            px(wanted).min((window.width() * 0.36).round())
        } else {
            0.0
        };
        let panel = Rect { right: width, ..window };
        let facts = if window.height() > px(360.0) { px(model.map_or(0.0, super::facts::height)) } else { 0.0 };
        let list = Rect { top: px(60.0), bottom: (panel.bottom - facts).max(px(60.0)), ..panel };
        let has_timeline = viewport.is_some_and(|viewport| {
            let editor = &viewport.editor;
            (editor.playlist().next().is_some() && !editor.is_live()) || editor.playback.moves(editor.model())
        });
        let footer_height = if viewport.is_none() { 0.0 } else { px(if has_timeline { 62.0 } else { 30.0 }) };
        let has_gauges = controls.shows_panel && model.is_some_and(|model| !model.measures.names.is_empty());
        let right = window.right - if has_gauges { px(232.0).min((window.width() * 0.25).round()) } else { 0.0 };
        let footer = Rect { left: width, top: (window.bottom - footer_height).max(1.0), ..window };
        let most_scroll = (rows as f64 - list.height() / px(42.0)).max(0.0);
        Self {
            size,
            scale,
            panel,
            list,
            row_height: px(42.0),
            most_scroll,
            gauges: Rect { left: right, bottom: footer.top, ..window },
            footer,
            space: Rect { left: width, right, bottom: footer.top, ..window },
        }
    }

    /// The nearest scroll that shows a row whole.
    pub fn scroll_to(&self, row: usize, scroll: f64) -> f64 {
        scroll.max(row as f64 + 1.0 - self.list.height() / self.row_height).min(row as f64).clamp(0.0, self.most_scroll)
    }
}
