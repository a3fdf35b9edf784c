//! A run of pictures: the model's own movement, a turntable, or both.

use crate::diagnostic::{Checked, Diagnostic};
use crate::formats::picture::{self, MOST_GIF_FPS};
use crate::geometry::Rotation;
use crate::kinematics::{Mechanism, Playback, State};
use crate::render::{Camera, Image};
use crate::scene::{Picture, PictureOptions};
use std::{io, sync::Arc};

const USUAL_FPS: f64 = 25.0;
/// The seconds of a turn, or of a movement that never repeats.
const USUAL_SECONDS: f64 = 4.0;
/// A longer cycle is played faster, unless a frame rate is asked for.
const MOST_USUAL_FRAMES: f64 = 500.0;
const MAX_FRAMES: f64 = 10_000_000.0;

/// What is asked of a film. Whatever is left out is chosen so that it loops without a seam.
#[derive(Clone, Copy, Default)]
pub struct FilmOptions {
    pub frames: Option<usize>,
    pub fps: Option<f64>,
    pub turntable: bool,
}

pub struct Film {
    pub frames: usize,
    fps: f64,
    mechanism: Arc<Mechanism>,
    picture: Picture,
    /// The camera of the first frame, if it goes round.
    turntable: Option<Camera>,
    /// The model's seconds from one frame to the next.
    step: f64,
    first: (State, Playback),
    /// The frame that the movement has been played to.
    current: (usize, State, Playback),
}

impl Film {
    /// Plans a film that starts from `state`. It fails if the movement jams on the way.
    pub fn new(
        mechanism: &Arc<Mechanism>,
        state: State,
        playback: Playback,
        film: FilmOptions,
        picture: &PictureOptions,
    ) -> Checked<Self> {
        let moves = playback.moves(&mechanism.model);
        let mut seconds = playback.cycle(mechanism).unwrap_or(USUAL_SECONDS);
        if film.turntable && film.frames.is_none() && seconds > 0.0 {
            // A short cycle is repeated, or the camera would whirl.
            seconds *= (USUAL_SECONDS / seconds).ceil();
        }
        let (frames, fps, step) = match (film.frames.map(|frames| frames as f64), film.fps) {
            (Some(frames), Some(fps)) => (frames, fps, 1.0 / fps),
            (Some(frames), None) => (frames, (frames / seconds).clamp(5.0, MOST_GIF_FPS), seconds / frames),
            (None, fps) => {
                let frames = (seconds * fps.unwrap_or(USUAL_FPS)).round().max(2.0);
                let frames = if fps.is_some() { frames } else { frames.min(MOST_USUAL_FRAMES) };
                (frames, fps.unwrap_or(USUAL_FPS), seconds / frames)
            }
        };
        if frames > MAX_FRAMES {
            return Err(Diagnostic::error("this film is longer than the limit of 10 million frames"));
        }
        let turntable = film.turntable || (!moves && frames > 1.0);
        let picture = Picture::of_movement(mechanism, &state, &playback, step * (frames - 1.0), turntable, picture)?;
        let mut film = Self {
            frames: frames as usize,
            fps,
            mechanism: mechanism.clone(),
            turntable: turntable.then_some(picture.camera),
            picture,
            step: if moves { step } else { 0.0 },
            current: (0, state.clone(), playback.clone()),
            first: (state, playback),
        };
        film.play_to(film.frames - 1)?;
        Ok(film)
    }

    /// Each frame goes on from the one before, so that loops keep their assembly.
    fn play_to(&mut self, frame: usize) -> Checked<()> {
        if frame < self.current.0 {
            self.current = (0, self.first.0.clone(), self.first.1.clone());
        }
        let (played, state, playback) = &mut self.current;
        while *played < frame && self.step > 0.0 {
            *played += 1;
            playback.advance(&self.mechanism, state, self.step).map_err(|stop| stop.explain(&self.mechanism.model))?;
        }
        Ok(())
    }

    /// `progress` hears of each frame that is written.
    pub fn write_gif(&mut self, out: &mut dyn io::Write, progress: impl FnMut()) -> io::Result<()> {
        let (frames, fps, size) = (self.frames, self.fps, self.picture.size());
        picture::write_gif(out, frames, fps, |frame, image| self.draw(frame, image), size, progress)
    }

    /// Draws any frame.
    pub fn draw(&mut self, frame: usize, image: &mut Image) {
        self.play_to(frame).expect("the film was played through when it was planned");
        if let Some(first) = self.turntable {
            let turn = Rotation::from_scaled_axis(first.up * std::f64::consts::TAU * frame as f64 / self.frames as f64);
            self.picture.camera.eye = first.target + turn * (first.eye - first.target);
        }
        self.picture.draw_into(&self.current.1, image);
    }
}
