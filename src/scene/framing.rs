//! Places the camera so that the model fills the picture.

use super::MotionEnvelope;
use crate::appearance::Projection;
use crate::canvas::Rect;
use crate::geometry::{Rotation, Vector};
use crate::model::View;
use crate::render::Camera;
use nalgebra::Unit;

pub const DEFAULT_FOV: f64 = 30.0;
/// The fraction of the picture's width or height that the model fills.
pub const FILL: f64 = 0.86;

/// What is to be seen, and where in the picture.
#[derive(Clone, Copy)]
pub struct Framing<'a> {
    pub envelope: &'a MotionEnvelope,
    pub size: [usize; 2],
    /// The part of the picture that the model may take.
    pub space: Rect,
    /// Whether the camera will go round the model.
    pub turntable: bool,
}

impl Framing<'_> {
    /// The camera that a view asks for. Whatever the view leaves out is chosen to frame the model.
    pub fn camera(&self, view: &View) -> Camera {
        let (up, bounds) = (self.envelope.stage.up, self.envelope.stage.bounds);
        // From the front right and a little above. A robot faces +X.
        let usual = if up == Vector::y() { Vector::new(0.62, 0.42, 1.0) } else { Vector::new(1.0, -0.85, 0.47) };
        let usual = view.from.and_then(|from| from.try_normalize(0.0)).unwrap_or(usual);
        let target = view.target.unwrap_or(bounds.centre());
        let mut camera = Camera {
            eye: target + usual * bounds.size(),
            target,
            up,
            fov: view.fov.unwrap_or(DEFAULT_FOV),
            projection: view.projection.unwrap_or_default(),
            shift: self.space.centre() - Rect::of_size(self.size).centre(),
        };
        match view.eye {
            // An eye exactly on the target gives no direction, so use the default one.
            Some(eye) if eye == target => (camera.eye, camera.target) = (eye, eye - usual * bounds.size()),
            Some(eye) => camera.eye = eye,
            None => self.fit(&mut camera, view.target.is_none()),
        }
        camera
    }

    /// Moves a camera along its line of sight until the model just fits, and across that line too if it may `pan`.
    pub fn fit(&self, camera: &mut Camera, pan: bool) {
        let (up, size) = (Unit::new_normalize(camera.up), self.envelope.stage.bounds.size());
        let back = (camera.eye - camera.target).normalize();
        let to_view = camera.view().rotation;
        if pan {
            camera.target = self.envelope.stage.bounds.centre();
        }
        let turns = if self.turntable { 24 } else { 1 };
        let turns = (0..turns)
            .map(|turn| to_view * Rotation::from_axis_angle(&up, std::f64::consts::TAU * f64::from(turn) / 24.0));
        let target = camera.target;
        let seen: Vec<Vector> =
            turns.flat_map(|turn| self.envelope.hull.iter().map(move |point| turn * (point - target))).collect();
        let per_pixel = FILL * (camera.fov.to_radians() / 2.0).tan() / self.size[1] as f64;
        let slopes = [self.space.width(), self.space.height()].map(|pixels| pixels.max(1.0) * per_pixel);
        let perspective = f64::from(camera.projection == Projection::Perspective);
        // Slide each side of the view in until it touches the model.
        let touch = |axis: usize, sign: f64, moved: Vector| {
            seen.iter()
                .map(|at| at - moved)
                .map(|at| sign * at[axis] + at.z * slopes[axis] * perspective)
                .fold(-size, f64::max)
        };
        let off_centre = |axis| (touch(axis, 1.0, Vector::zeros()) - touch(axis, -1.0, Vector::zeros())) / 2.0;
        let moved = match (pan, self.turntable) {
            (false, _) => Vector::zeros(),
            (true, false) => Vector::new(off_centre(0), off_centre(1), 0.0),
            (true, true) => to_view * up.scale(off_centre(1)),
        };
        let distances =
            [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].map(|(axis, sign)| touch(axis, sign, moved) / slopes[axis]);
        let nearest = seen.iter().map(|at| at.z - moved.z).fold(0.0, f64::max) * perspective + size * 0.05;
        camera.target += to_view.inverse() * moved;
        camera.eye = camera.target
            + back * distances.into_iter().fold(if seen.len() > 1 { nearest } else { size * 4.0 }, f64::max);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Bounds, Point};
    use crate::render::Stage;
    use crate::scene::hull::outermost;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn any_model_fits_and_fills_its_space(
            corners in prop::collection::vec(prop::array::uniform3(-1.0..1.0), 20..300),
            power in -3..4,
            orthographic: bool,
        ) {
            let points: Vec<_> = corners.into_iter().map(|corner| (Point::from(corner) + Vector::repeat(50.0)) * 10_f64.powi(power)).collect();
            let stage = Stage { bounds: Bounds::of(points.iter().copied()), up: Vector::y() };
            let envelope = MotionEnvelope { stage, hull: outermost(&points), paths: Vec::new() };
            let space = Rect::new(300.0, 0.0, 500.0, 600.0);
            let view = View { projection: orthographic.then_some(Projection::Orthographic), ..View::default() };
            let lens = Framing { envelope: &envelope, size: [800, 600], space, turntable: false }.camera(&view).lens([800, 600]);
            let pixels: Vec<_> = points.iter().map(|point| lens.project(point).unwrap()).collect();
            prop_assert!(pixels.iter().all(|&pixel| space.contains(pixel)));
            let spread = Bounds::of(pixels.iter().map(|pixel| Point::new(pixel.x / 500.0, pixel.y / 600.0, 0.0))).size();
            prop_assert!(spread > FILL - 0.01);
        }
    }
}
