//! A workspace in a picture: dots over its edge, through which the model can still be seen.

use super::PosedScene;
use crate::appearance::Color;
use crate::geometry::{Bounds, Point, Vector};
use crate::render::Line;

const DOT: Color = Color::hex(0x2fb4d6);

impl PosedScene {
    /// Adds points that are given in the root's frame.
    pub fn show_workspace(&mut self, points: &[Point]) {
        // A line has round ends, so one of about a pixel is a dot. It slants, so that no standard view sees it end on.
        let half = Vector::new(0.3, 1.0, -0.6)
            * 6e-4
            * Bounds::of(points.iter().copied()).size().max(self.list.stage.bounds.size());
        let root = self.frames.of(None);
        let dot =
            |point: &Point| Line { points: vec![root * point - half, root * point + half], color: DOT, width: 3.0 };
        self.list.lines.extend(points.iter().map(dot));
    }
}
