//! A run of pictures: the model's own movement, a turntable, or both.

use crate::diagnostic::{Checked, Diagnostic};
use crate::geometry::{Rotation, Vector};
use crate::image_files::{self, MOST_GIF_FPS, VideoFormat};
use crate::kinematics::{Mechanism, Playback, Posing, Recording, Sampler, State};
use crate::limits::FILM_FRAMES;
use crate::render::Image;
use crate::scene::{Follow, Ghost, Picture, PictureOptions};
use std::{io, path::Path, sync::Arc};

/// A longer cycle is played faster, unless a frame rate is asked for.
const MOST_USUAL_FRAMES: f64 = 500.0;

/// A film's options. Whatever is left out is chosen so that it loops seamlessly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FilmOptions {
    /// How many frames there are.
    pub frames: Option<usize>,
    /// Frames a second.
    pub fps: Option<f64>,
    /// Whether the camera goes once round the model.
    pub turntable: bool,
}

/// How many frames there are, how many play in a second, and the model's seconds from one to the next.
type Timing = (f64, f64, f64);

impl FilmOptions {
    /// The last frame is one step short of the first, so that it loops.
    fn timing_of_cycle(self, mut seconds: f64) -> Timing {
        if self.turntable && self.frames.is_none() && seconds > 0.0 {
            // A short cycle is repeated, or the camera would whirl.
            seconds *= (Playback::USUAL_SECONDS / seconds).ceil();
        }
        match (self.frames.map(|frames| frames as f64), self.fps) {
            (Some(frames), Some(fps)) => (frames, fps, 1.0 / fps),
            (Some(frames), None) => (frames, (frames / seconds).clamp(5.0, MOST_GIF_FPS), seconds / frames),
            (None, fps) => {
                let frames = (seconds * fps.unwrap_or(Film::USUAL_FPS)).round().max(2.0);
                let frames = if fps.is_some() { frames } else { frames.min(MOST_USUAL_FRAMES) };
                (frames, fps.unwrap_or(Film::USUAL_FPS), seconds / frames)
            }
        }
    }

    /// From a time to the last row, which the last frame shows. A batch has a frame for each row, at any rate.
    fn timing_of(self, recording: &Recording, from: f64) -> Timing {
        let seconds = (recording.time_of(recording.row_count() - 1) - from).max(0.0);
        let fps = self.fps.unwrap_or(Film::USUAL_FPS);
        let step = 1.0 / if recording.is_batch() { Recording::BATCH_RATE } else { fps };
        let (whole, spread) = ((seconds / step - 1e-6).ceil() + 1.0, |frames: f64| seconds / (frames - 1.0).max(1.0));
        match (self.frames.map(|frames| frames as f64), self.fps) {
            (Some(frames), Some(_)) => (frames, fps, step),
            (Some(frames), None) => (frames, spread(frames).recip().clamp(5.0, MOST_GIF_FPS), spread(frames)),
            (None, None) if whole > MOST_USUAL_FRAMES && !recording.is_batch() => {
                (MOST_USUAL_FRAMES, fps, spread(MOST_USUAL_FRAMES))
            }
            (None, _) => (whole, fps, step),
        }
    }
}

/// A model's movement, or a turntable, framed and ready to draw.
pub struct Film {
    frames: usize,
    fps: f64,
    mechanism: Arc<Mechanism>,
    picture: Picture,
    turntable: bool,
    /// Where the base that the camera goes along with is at first, and what that is.
    follow: Option<(Vector, Follow)>,
    /// The model's seconds from one frame to the next.
    step: f64,
    playback: Playback,
    first: Sampler,
    /// The frame that the movement has been played to.
    current: (usize, Sampler),
}

impl Film {
    /// Frames a second, unless another rate is asked for.
    pub const USUAL_FPS: f64 = 25.0;

    /// Plans a film that starts from a pose. It fails if the movement jams on the way.
    pub fn new(
        mechanism: &Arc<Mechanism>,
        posing: &Posing,
        film: FilmOptions,
        picture: &PictureOptions,
    ) -> Checked<Self> {
        if film.frames == Some(0) || film.fps.is_some_and(|fps| !(fps > 0.0 && fps.is_finite())) {
            return Err(Diagnostic::error("a film needs at least one frame, and a frame rate above 0"));
        }
        let (state, playback) = mechanism.pose_to_play(posing, true)?;
        Self::from_state(mechanism, state, playback, film, picture)
    }

    /// Lays other poses faintly beneath every frame.
    pub fn add_ghosts(&mut self, ghosts: &[Ghost]) -> Checked<()> {
        self.picture.add_ghosts(ghosts)
    }

    /// Takes the camera along with the root, or with a free or planar base, and frames the model again.
    pub fn follow(&mut self) -> Checked<()> {
        let (state, seconds) = (&self.first.state, self.step * (self.frames - 1) as f64);
        let follow = self.picture.follow(state, &self.playback, seconds)?;
        self.follow = Some((follow.place(&self.mechanism.world_frames(state)), follow));
        Ok(())
    }

    /// Draws an object's [workspace](Mechanism::workspace) in every frame.
    pub fn show_workspace(&mut self, object: &str) -> Checked<()> {
        self.picture.show_workspace(&self.first.state, object)
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.frames
    }

    pub(crate) fn from_state(
        mechanism: &Arc<Mechanism>,
        state: State,
        playback: Playback,
        film: FilmOptions,
        picture: &PictureOptions,
    ) -> Checked<Self> {
        let moves = playback.moves(&mechanism.model);
        let (frames, fps, step) = match playback.recording().filter(|_| moves) {
            Some(recording) => film.timing_of(recording, playback.time),
            None => film.timing_of_cycle(mechanism.cycle(&playback).unwrap_or(Playback::USUAL_SECONDS)),
        };
        if FILM_FRAMES.is_passed_by(frames) {
            return Err(Diagnostic::error(format!("this film is longer than {FILM_FRAMES}")));
        }
        let turntable = film.turntable || (!moves && frames > 1.0);
        let picture = Picture::of_movement(mechanism, &state, &playback, step * (frames - 1.0), turntable, picture)?;
        let first = Sampler::in_time(state, playback.clone());
        let mut film = Self {
            frames: frames as usize,
            fps,
            mechanism: mechanism.clone(),
            turntable,
            follow: None,
            playback,
            picture,
            step: if moves { step } else { 0.0 },
            current: (0, first.clone()),
            first,
        };
        film.play_to(film.frames - 1)?;
        Ok(film)
    }

    fn play_to(&mut self, frame: usize) -> Checked<()> {
        if frame < self.current.0 {
            self.current = (0, self.first.clone());
        }
        let (played, sampler) = &mut self.current;
        while *played < frame && self.step > 0.0 {
            *played += 1;
            let time = self.first.position() + *played as f64 * self.step;
            sampler.seek(&self.mechanism, time).map_err(|stop| stop.explain(&self.mechanism.model))?;
        }
        Ok(())
    }

    /// Writes it as a GIF that loops. `progress` is called for each frame that is written. It fails above [`MOST_GIF_FPS`].
    pub fn write_gif(&mut self, out: &mut dyn io::Write, progress: impl FnMut()) -> io::Result<()> {
        if self.fps > MOST_GIF_FPS {
            return Err(io::Error::other(format!("a GIF plays at most {MOST_GIF_FPS} frames a second")));
        }
        let (frames, fps, size) = (self.frames, self.fps, self.picture.size());
        image_files::write_gif(out, frames, fps, |frame, image| self.draw(frame, image), size, progress)
    }

    /// Saves it as video, by running ffmpeg. The file appears whole or not at all. `progress` is called for each frame.
    pub fn save_video(&mut self, path: &Path, format: VideoFormat, mut progress: impl FnMut()) -> io::Result<()> {
        let length = (self.frames, self.fps);
        let draw = |frame, image: &mut Image| {
            self.draw(frame, image);
            progress();
        };
        crate::output::save_by_name(path, |temporary| image_files::write_video(temporary, format, length, draw))
    }

    /// Draws any frame, counted from 0. After the last, the film begins again.
    pub fn draw(&mut self, frame: usize, image: &mut Image) {
        let frame = frame % self.frames;
        self.play_to(frame).expect("the film was played through when it was planned");
        let (first, state) = (self.picture.camera, &self.current.1.state);
        if self.turntable {
            let turn = Rotation::from_scaled_axis(first.up * std::f64::consts::TAU * frame as f64 / self.frames as f64);
            self.picture.camera.eye = first.target + turn * (first.eye - first.target);
        }
        if let Some((from, follow)) = &self.follow {
            let place = follow.place(&self.mechanism.world_frames(state));
            self.picture.camera.eye += place - from;
            self.picture.camera.target += place - from;
            self.picture.move_stage(follow, place);
        }
        self.picture.draw_into(state, image);
        self.picture.camera = first;
    }
}
