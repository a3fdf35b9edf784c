//! Screen space: X and Y are the picture's pixels, and Z grows toward the eye, by about 1 for a pixel's width. Z is
//! linear in inverse depth, so lines stay straight and faces flat, and one point hides another if only its Z is greater.

use super::interval::{WHOLE, ends_of, narrowed};
use crate::geometry::{Bounds, Point, Vector};
use crate::render::{Camera, Lens, Stage};

/// How far beyond the picture lines are kept, in pixels, since one that is just outside still shows.
const BLEED: f64 = 2.0;

pub struct ScreenSpace {
    pub lens: Lens,
    /// The depth of the model's middle, at which Z has the scale of X and Y.
    depth: f64,
    /// The least depth that is seen in perspective.
    pub near: f64,
    /// The picture, at every Z.
    pub frame: Bounds,
}

impl ScreenSpace {
    pub fn new(camera: &Camera, size: [usize; 2], stage: &Stage) -> Self {
        let (lens, reach) = (camera.lens(size), stage.bounds.size());
        let depth = -(lens.view * stage.bounds.centre()).z;
        let depth = if lens.fixed_depth.is_some() { depth } else { depth.max(reach * 0.1) };
        let high = Point::new(size[0] as f64 + BLEED, size[1] as f64 + BLEED, f64::INFINITY);
        let frame = Bounds { low: Point::new(-BLEED, -BLEED, f64::NEG_INFINITY), high };
        Self { lens, depth, near: 1e-4 * reach.min(camera.distance()), frame }
    }

    /// From a point in view space toward the eye.
    pub fn sight(&self, point: &Point) -> Vector {
        if self.lens.fixed_depth.is_some() { Vector::z() } else { -point.coords }
    }

    /// How far beyond the near plane a point in view space is.
    pub fn clearance(&self, point: &Point) -> f64 {
        if self.lens.fixed_depth.is_some() { 1.0 } else { -point.z - self.near }
    }

    /// From view space. The point must be clear of the near plane.
    pub fn project(&self, point: &Point) -> Point {
        let scale = self.lens.screen_distance / self.lens.fixed_depth.unwrap_or(-point.z);
        Point::new(self.lens.centre.x, self.lens.centre.y, 0.0)
            + Vector::new(point.x, -point.y, point.z + self.depth) * scale
    }

    /// The part of a segment in view space that is clear of the near plane.
    pub fn before_eye(&self, ends: [Point; 2]) -> Option<[Point; 2]> {
        Some(ends_of(ends, narrowed(WHOLE, ends.map(|end| self.clearance(&end)))?))
    }

    /// The part of a segment in screen space that is in the picture.
    pub fn in_frame(&self, ends: [Point; 2]) -> Option<[Point; 2]> {
        let sides = [0, 1].map(|axis| {
            [ends.map(|end| end[axis] - self.frame.low[axis]), ends.map(|end| self.frame.high[axis] - end[axis])]
        });
        let part = ends_of(ends, sides.into_iter().flatten().try_fold(WHOLE, narrowed)?);
        // Rounding can leave the end of a very long line far outside.
        let part = part.map(|end| end.sup(&self.frame.low).inf(&self.frame.high));
        (part[1] - part[0]).xy().norm().is_normal().then_some(part)
    }

    /// Clips and projects a segment in view space.
    pub fn segment(&self, ends: [Point; 2]) -> Option<[Point; 2]> {
        self.in_frame(self.before_eye(ends)?.map(|end| self.project(&end)))
    }
}
