//! Camera movements: orbit, pan and zoom.

use super::camera::{Camera, Lens};
use crate::geometry::{Point, Rotation, Vector};
use nalgebra::{Point2, Vector2};

/// The pitch limit, just short of vertical, where the camera's roll would be undefined.
const STEEPEST: f64 = std::f64::consts::FRAC_PI_2 - 1e-6;

impl Camera {
    /// The directions from the target to the eye in the front, side and top views. A Z-up robot faces +X.
    pub fn standard_views(&self) -> [Vector; 3] {
        let front = if self.up == Vector::y() { Vector::z() } else { Vector::x() };
        [front, self.up.cross(&front), self.up * STEEPEST.sin() + front * STEEPEST.cos()]
    }

    /// Moves the eye round to this side of the target. `direction` is of unit length.
    pub fn look_from(&mut self, direction: Vector) {
        self.eye = self.target + direction * self.distance();
    }

    /// Moves the eye along its line of sight, to this distance from the target.
    pub fn look_from_distance(&mut self, distance: f64) {
        self.eye = self.target + (self.eye - self.target) * (distance / self.distance());
    }

    /// Orbits the target by these angles in radians: to the right, and up.
    pub fn orbit(&mut self, by: Vector2<f64>) {
        let back = (self.eye - self.target).normalize();
        let level = (back - self.up * back.dot(&self.up)).try_normalize(1e-12).unwrap_or(self.standard_views()[0]);
        let pitch = (back.dot(&self.up).clamp(-1.0, 1.0).asin() + by.y).clamp(-STEEPEST, STEEPEST);
        self.look_from(Rotation::from_scaled_axis(self.up * by.x) * level * pitch.cos() + self.up * pitch.sin());
    }

    /// Moves the eye and the target together.
    pub fn slide(&mut self, by: Vector) {
        self.eye += by;
        self.target += by;
    }

    /// Zooms in by a factor, with `anchor` staying on its pixel. The distance is limited in proportion to `size`.
    pub fn zoom(&mut self, factor: f64, anchor: Point, size: f64) {
        let distance = self.distance();
        let scale = (distance / factor).clamp((size * 2e-3).min(distance), (size * 1e3).max(distance)) / distance;
        [self.eye, self.target] = [self.eye, self.target].map(|point| anchor + (point - anchor) * scale);
    }
}

impl Lens {
    /// The point under a pixel, at the same depth as `level`.
    pub fn unproject(&self, pixel: Point2<f64>, level: &Point) -> Point {
        let (ray, ahead) = (self.ray(pixel), self.view.inverse_transform_vector(&-Vector::z()));
        ray.origin + ray.direction * ((level - ray.origin).dot(&ahead) / ray.direction.dot(&ahead))
    }
}
