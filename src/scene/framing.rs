//! Places the camera so that the model fills the picture.

use super::Survey;
use crate::appearance::Projection;
use crate::canvas::Rect;
use crate::geometry::{Bounds, Point, Rotation, Vector};
use crate::model::View;
use crate::render::Camera;
use nalgebra::Unit;

pub const DEFAULT_FOV: f64 = 30.0;
/// How much of the picture's width or height the model takes.
pub const FILL: f64 = 0.86;

/// The points that reach farthest along each of 98 directions.
pub fn outermost(points: &[Point]) -> Vec<Point> {
    const AXES: usize = 49;
    if points.len() <= 2 * AXES {
        return points.to_vec();
    }
    let grid = (63..125)
        .map(|cell| [cell / 25 - 2, cell / 5 % 5 - 2, cell % 5 - 2])
        .filter(|way| way.iter().any(|step| step % 2 != 0));
    // Measured in the points' own box, a long thin set is sampled as evenly as a round one.
    let bounds = Bounds::of(points.iter().copied());
    let (centre, extent) = (bounds.centre(), bounds.extent().add_scalar(bounds.size() * 1e-9));
    let mut ways = [[0.0_f32; 64]; 3];
    grid.enumerate().for_each(|(at, way)| (0..3).for_each(|axis| ways[axis][at] = way[axis] as f32));
    let (mut least, mut most) = ([(f32::MAX, 0); AXES], [(f32::MIN, 0); AXES]);
    // First find the run of 64 points that holds each extreme, which vectorises. Then search only that run.
    let runs: Vec<_> = points.chunks(64).collect();
    let reach = |point: &Point| {
        let at = (point - centre).component_div(&extent).cast::<f32>();
        move |way: usize| ways[0][way] * at.x + ways[1][way] * at.y + ways[2][way] * at.z
    };
    for (run, points) in runs.iter().enumerate() {
        let (mut low, mut high) = ([f32::MAX; 52], [f32::MIN; 52]);
        for along in points.iter().map(reach) {
            for way in 0..52 {
                let along = along(way);
                low[way] = if along < low[way] { along } else { low[way] };
                high[way] = if along > high[way] { along } else { high[way] };
            }
        }
        for way in 0..AXES {
            least[way] = if low[way] < least[way].0 { (low[way], run) } else { least[way] };
            most[way] = if high[way] > most[way].0 { (high[way], run) } else { most[way] };
        }
    }
    let winner =
        |(way, &(along, run)): (usize, &(f32, usize))| runs[run].iter().find(|point| reach(point)(way) == along);
    let mut found: Vec<Point> =
        least.iter().enumerate().chain(most.iter().enumerate()).filter_map(winner).copied().collect();
    found.sort_unstable_by_key(|point| point.coords.data.0[0].map(f64::to_bits));
    found.dedup();
    found
}

/// What is to be seen, and where in the picture.
#[derive(Clone, Copy)]
pub struct Framing<'a> {
    pub survey: &'a Survey,
    pub size: [usize; 2],
    /// The part of the picture that the model may take.
    pub space: Rect,
    /// Whether the camera will go round the model.
    pub turntable: bool,
}

impl Framing<'_> {
    /// The camera that a view asks for. Whatever the view leaves out is chosen to frame the model.
    pub fn camera(&self, view: &View) -> Camera {
        let (up, bounds) = (self.survey.stage.up, self.survey.stage.bounds);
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
            // An eye in the very middle of the model has no target to look at, so it looks the usual way.
            Some(eye) if eye == target => (camera.eye, camera.target) = (eye, eye - usual * bounds.size()),
            Some(eye) => camera.eye = eye,
            None => self.fit(&mut camera, view.target.is_none()),
        }
        camera
    }

    /// Moves a camera along its line of sight until the model just fits, and across that line too if it may `pan`.
    pub fn fit(&self, camera: &mut Camera, pan: bool) {
        let (up, size) = (Unit::new_normalize(camera.up), self.survey.stage.bounds.size());
        let back = (camera.eye - camera.target).normalize();
        let to_view = camera.view().rotation;
        if pan {
            camera.target = self.survey.stage.bounds.centre();
        }
        let turns = if self.turntable { 24 } else { 1 };
        let turns = (0..turns)
            .map(|turn| to_view * Rotation::from_axis_angle(&up, std::f64::consts::TAU * f64::from(turn) / 24.0));
        let target = camera.target;
        let seen: Vec<Vector> =
            turns.flat_map(|turn| self.survey.outline.iter().map(move |point| turn * (point - target))).collect();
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
    use crate::render::Stage;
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
            let survey = Survey { stage, outline: outermost(&points), paths: Vec::new() };
            let space = Rect::new(300.0, 0.0, 500.0, 600.0);
            let view = View { projection: orthographic.then_some(Projection::Orthographic), ..View::default() };
            let lens = Framing { survey: &survey, size: [800, 600], space, turntable: false }.camera(&view).lens([800, 600]);
            let pixels: Vec<_> = points.iter().map(|point| lens.project(point).unwrap()).collect();
            prop_assert!(pixels.iter().all(|&pixel| space.contains(pixel)));
            let spread = Bounds::of(pixels.iter().map(|pixel| Point::new(pixel.x / 500.0, pixel.y / 600.0, 0.0))).size();
            prop_assert!(spread > FILL - 0.01);
        }
    }
}
