//! The window's camera. Until the user moves it, it backs away from a moving model to keep all of it in view.
//!
//! It frames every pose that it has backed away for, not just the present one, so it never pumps in and out.

use crate::appearance::Projection;
use crate::canvas::Rect;
use crate::geometry::{Point, Vector};
use crate::model::View;
use crate::render::{Camera, Lens};
use crate::scene::{FILL, Framing, MotionEnvelope, outermost};

const EASE_SECONDS: f64 = 0.4;
/// How much of the space the model may take before a camera at rest backs away. Small moves leave it still.
const FILL_AT_REST: f64 = 0.92;
/// The same for a camera that is easing, which follows closely so that it does not stop and start.
const FILL_EASING: f64 = FILL + 0.002;
/// How much of the space the model may take while the camera lags behind it.
const FILL_LAGGING: f64 = 0.98;
/// A model that takes less of the space than this is too small to work on.
const FILL_OF_SPECK: f64 = 0.25;

pub struct ViewCamera {
    /// As it is now.
    pub current: Camera,
    /// The window's size.
    pub size: [usize; 2],
    /// The part of the window that the controls leave for the model.
    pub space: Rect,
    /// `None` once the user, or an `Eye`, has placed the camera.
    automatic: Option<Automatic>,
    ease: Option<CameraEasing>,
    /// In seconds.
    now: f64,
}

/// What the camera keeps in view by itself, and from where.
struct Automatic {
    view: View,
    framed: MotionEnvelope,
}

#[derive(Clone, Copy)]
struct CameraEasing {
    from: Camera,
    to: Camera,
    start: f64,
}

impl ViewCamera {
    pub fn new(view: View, envelope: MotionEnvelope, size: [usize; 2], space: Rect, now: f64) -> Self {
        let current = Framing { envelope: &envelope, size, space, turntable: false }.camera(&view);
        let automatic = view.eye.is_none().then_some(Automatic { view, framed: envelope });
        Self { current, size, space, automatic, ease: None, now }
    }

    /// Starts afresh from a view.
    pub fn open_on(&mut self, view: View, envelope: MotionEnvelope) {
        *self = Self::new(view, envelope, self.size, self.space, self.now);
    }

    /// The same from the present view, unless the user has placed the camera.
    pub fn frame_afresh(&mut self, envelope: MotionEnvelope) {
        if let Some(Automatic { view, .. }) = self.automatic {
            self.open_on(view, envelope);
        }
    }

    pub fn lens(&self) -> Lens {
        self.current.lens(self.size)
    }

    pub fn is_automatic(&self) -> bool {
        self.automatic.is_some()
    }

    pub fn is_easing(&self) -> bool {
        self.ease.is_some()
    }

    /// The camera, for the user to move. From then on it stays where it is put.
    pub fn steer(&mut self) -> &mut Camera {
        (self.automatic, self.ease) = (None, None);
        &mut self.current
    }

    /// Frames a motion envelope from the same side. This counts as a move by the user.
    pub fn fit(&mut self, envelope: &MotionEnvelope) {
        let framing = self.framing(envelope);
        framing.fit(self.steer(), true);
    }

    pub fn set_lens(&mut self, fov: f64, projection: Projection) {
        self.each_camera(|camera| (camera.fov, camera.projection) = (fov, projection));
        if let Some(Automatic { view, .. }) = &mut self.automatic {
            (view.fov, view.projection) = (Some(fov), Some(projection));
        }
    }

    /// Centres the picture in `space`, without moving the camera.
    pub fn centre_in(&mut self, space: Rect) {
        self.space = space;
        let shift = space.centre() - Rect::of_size(self.size).centre();
        self.each_camera(|camera| camera.shift = shift);
    }

    /// Takes a new size of window or space. An automatic camera frames the model in it at once.
    pub fn resize(&mut self, size: [usize; 2], space: Rect) {
        self.size = size;
        self.centre_in(space);
        if let Some(Automatic { view, framed }) = &self.automatic {
            (self.current, self.ease) = (self.framing(framed).camera(view), None);
        }
    }

    /// Moves the camera, and all that it keeps in view. This is no move by the user.
    pub fn go_along(&mut self, shift: Vector) {
        self.each_camera(|camera| (camera.eye, camera.target) = (camera.eye + shift, camera.target + shift));
        if let Some(Automatic { view, framed: MotionEnvelope { hull, stage, .. } }) = &mut self.automatic {
            let corners = [&mut stage.bounds.low, &mut stage.bounds.high];
            hull.iter_mut().chain(corners).chain(&mut view.target).for_each(|point| *point += shift);
        }
    }

    /// Lets time pass.
    pub fn tick(&mut self, now: f64) {
        self.now = now;
        if let Some(CameraEasing { from, to, start }) = self.ease {
            let left = 1.0 - (now - start) / EASE_SECONDS;
            self.current = if left > 0.0 { between(&from, &to, 1.0 - left.powi(4)) } else { to };
            self.ease.take_if(|_| left <= 0.0);
        }
    }

    /// Starts to back away, if any of these points is near the edge of the space or past it.
    pub fn make_room_for(&mut self, points: impl Iterator<Item = Point>) {
        let goal = self.goal();
        let is_inside = self.inside(&goal, if self.is_easing() { FILL_EASING } else { FILL_AT_REST });
        let Some(mut automatic) = self.automatic.take() else { return };
        let outside: Vec<_> = points.filter(|point| !is_inside(point)).collect();
        if !outside.is_empty() {
            let Automatic { view, framed } = &mut automatic;
            framed.hull.extend(outermost(&outside));
            let mut wider = self.framing(framed).camera(view);
            wider.look_from_distance(wider.distance().max(goal.distance()));
            framed.hull = outermost(&framed.hull);
            self.ease_to(wider);
        }
        self.automatic = Some(automatic);
    }

    /// Skips ahead in the easing, just far enough to have these points in view now.
    pub fn catch_up_with(&mut self, points: impl Iterator<Item = Point>) {
        const STEPS: u32 = 64;
        let Some(CameraEasing { to, .. }) = self.ease else { return };
        let is_inside = self.inside(&self.current, FILL_LAGGING);
        let outside: Vec<_> = points.filter(|point| !is_inside(point)).collect();
        if !outside.is_empty() {
            let mut on_the_way = (1..STEPS).map(|step| between(&self.current, &to, f64::from(step) / f64::from(STEPS)));
            self.current =
                on_the_way.find(|camera| outside.iter().all(self.inside(camera, FILL_LAGGING))).unwrap_or(to);
            self.ease = Some(CameraEasing { from: self.current, to, start: self.now });
        }
    }

    /// Takes a model of another shape, and frames it afresh if it has outgrown the view or shrunk to a speck.
    pub fn reshape(&mut self, envelope: MotionEnvelope) {
        let goal = self.goal();
        let fits_in = |fill| envelope.hull.iter().all(self.inside(&goal, fill));
        let is_well_framed = fits_in(FILL_AT_REST) && !fits_in(FILL_OF_SPECK);
        let Some(automatic) = &mut self.automatic else { return };
        if is_well_framed {
            automatic.framed.hull = envelope.hull;
        } else {
            let view = automatic.view;
            self.ease_to(self.framing(&envelope).camera(&view));
            self.automatic = Some(Automatic { view, framed: envelope });
        }
    }

    fn framing<'a>(&self, envelope: &'a MotionEnvelope) -> Framing<'a> {
        Framing { envelope, size: self.size, space: self.space, turntable: false }
    }

    /// Where the camera will come to rest.
    fn goal(&self) -> Camera {
        self.ease.map_or(self.current, |ease| ease.to)
    }

    fn ease_to(&mut self, to: Camera) {
        if to != self.goal() {
            self.ease = Some(CameraEasing { from: self.current, to, start: self.now });
        }
    }

    /// A test of whether a camera shows a point within the middle `fill` of the space's width and height.
    fn inside(&self, camera: &Camera, fill: f64) -> impl Fn(&Point) -> bool + use<> {
        let (lens, margin) = (camera.lens(self.size), (fill - 1.0) / 2.0);
        let middle = self.space.grown(self.space.width() * margin, self.space.height() * margin);
        move |point| lens.project(point).is_some_and(|pixel| middle.contains(pixel))
    }

    fn each_camera(&mut self, change: impl Fn(&mut Camera)) {
        self.ease
            .iter_mut()
            .flat_map(|ease| [&mut ease.from, &mut ease.to])
            .chain([&mut self.current])
            .for_each(change);
    }
}

fn between(from: &Camera, to: &Camera, fraction: f64) -> Camera {
    Camera { eye: from.eye.lerp(&to.eye, fraction), target: from.target.lerp(&to.target, fraction), ..*to }
}
