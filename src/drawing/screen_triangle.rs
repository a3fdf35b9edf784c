//! A triangle in screen space.

use super::interval::{Interval, WHOLE, narrowed};
use crate::geometry::{Point, Vector};

/// Its corners run so that its normal points toward the eye.
pub struct ScreenTriangle {
    pub corners: [Point; 3],
    pub normal: Vector,
}

impl ScreenTriangle {
    pub fn new([a, b, c]: [Point; 3]) -> Self {
        let normal = (b - a).cross(&(c - a)).normalize();
        if normal.z > 0.0 { Self { corners: [a, b, c], normal } } else { Self { corners: [a, c, b], normal: -normal } }
    }

    /// How far a point is in front of its plane.
    pub fn height(&self, point: &Point) -> f64 {
        self.normal.dot(&(point - self.corners[0]))
    }

    /// The stretch of a segment that lies over it in the picture, or within `margin` of it.
    pub fn overlap(&self, ends: [Point; 2], margin: f64) -> Option<Interval> {
        (0..3).try_fold(WHOLE, |interval, side| {
            let from = self.corners[side].xy();
            let along = self.corners[(side + 1) % 3].xy() - from;
            narrowed(interval, ends.map(|end| along.perp(&(end.xy() - from)) + margin * along.amax()))
        })
    }
}
