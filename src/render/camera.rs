//! The camera, and its projection between the world and pixels.

use crate::appearance::Projection;
use crate::geometry::{Point, Vector};
use nalgebra::{Isometry3, Point2, Vector2};

/// An orthographic ray starts this many target distances behind the eye.
const BEHIND: f64 = 1e5;

/// A viewpoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Its position.
    pub eye: Point,
    /// What it looks at. An orthographic picture has the scale that perspective has at this distance.
    pub target: Point,
    /// The world's up axis.
    pub up: Vector,
    /// The vertical field of view, in degrees.
    pub fov: f64,
    /// Perspective or orthographic.
    pub projection: Projection,
    /// How many pixels right of and below the picture's middle the target appears.
    pub shift: Vector2<f64>,
}

impl Camera {
    /// World to view space, in which the eye is at the origin and looks down -Z.
    pub fn view(&self) -> Isometry3<f64> {
        let ahead = (self.target - self.eye).normalize();
        // Looking straight up or down, keep +X to the right.
        let up = if ahead.cross(&self.up).norm() > 1e-9 { self.up } else { Vector::x().cross(&ahead) };
        Isometry3::look_at_rh(&self.eye, &self.target, &up)
    }

    /// How far the target is.
    pub fn distance(&self) -> f64 {
        (self.target - self.eye).norm()
    }

    /// The camera's geometry for a picture of this size.
    pub fn lens(&self, [width, height]: [usize; 2]) -> Lens {
        let half = Vector2::new(width as f64, height as f64) / 2.0;
        Lens {
            view: self.view(),
            screen_distance: half.y / (self.fov.to_radians() / 2.0).tan(),
            centre: Point2::from(half + self.shift),
            fixed_depth: (self.projection == Projection::Orthographic).then(|| self.distance()),
        }
    }
}

/// Maps between the world and a picture's pixels, whose Y runs down.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// World to view space.
    pub view: Isometry3<f64>,
    /// Zs in `X' = X·Zs/Z`, in pixels.
    pub screen_distance: f64,
    /// The pixel that the target lands on.
    pub centre: Point2<f64>,
    /// The Z that an orthographic view divides by, whatever a point's depth.
    pub fixed_depth: Option<f64>,
}

/// A half-line in the world.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Point,
    /// Of unit length.
    pub direction: Vector,
}

impl Lens {
    /// Pixels to a world unit at this point, or `None` behind the eye.
    pub fn scale_at(&self, point: &Point) -> Option<f64> {
        let depth = self.fixed_depth.unwrap_or_else(|| -(self.view * point).z);
        (depth > 0.0).then(|| self.screen_distance / depth)
    }

    /// `X' = X·Zs/Z` and `Y' = Y·Zs/Z`, or `None` behind the eye.
    pub fn project(&self, point: &Point) -> Option<Point2<f64>> {
        let seen = self.view * point;
        Some(self.centre + Vector2::new(seen.x, -seen.y) * self.scale_at(point)?)
    }

    /// The ray through a pixel. An orthographic ray starts far behind the eye, because that view has no near plane.
    pub fn ray(&self, pixel: Point2<f64>) -> Ray {
        let slope = (pixel - self.centre) / self.screen_distance;
        let (origin, direction) = match self.fixed_depth {
            Some(depth) => (Point::new(slope.x * depth, -slope.y * depth, BEHIND * depth), -Vector::z()),
            None => (Point::origin(), Vector::new(slope.x, -slope.y, -1.0).normalize()),
        };
        Ray {
            origin: self.view.inverse_transform_point(&origin),
            direction: self.view.inverse_transform_vector(&direction),
        }
    }
}
