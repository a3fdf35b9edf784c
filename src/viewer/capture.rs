//! Saving what is on screen, as a picture or a film.

use crate::diagnostic::Checked;
use crate::film::{Film, FilmOptions};
use crate::kinematics::{Mechanism, Playback, State};
use crate::render::Image;
use crate::scene::{Follow, PictureOptions};
use crate::{image_files, output};
use anyhow::Result;
use std::{path::PathBuf, sync::Arc};

/// Something to save, off the drawing thread.
pub enum Capture {
    Png(Image),
    Gif(Box<FilmShot>),
}

/// What the window shows, to be filmed.
pub struct FilmShot {
    pub mechanism: Arc<Mechanism>,
    pub state: State,
    pub playback: Playback,
    pub options: PictureOptions,
    pub follow: bool,
    pub workspaces: Vec<String>,
}

impl FilmShot {
    fn film(self) -> Checked<Film> {
        let Self { mechanism, mut state, mut playback, mut options, follow, workspaces } = self;
        let now = state.clone();
        mechanism.rewind(&mut state, &mut playback).map_err(|stop| stop.explain(&mechanism.model))?;
        if follow {
            // The camera has come along since the start.
            let base = Follow::base(&mechanism.model, &playback);
            let [from, to] = [&now, &state].map(|state| base.to_world(&mechanism.world_frames(state)));
            options.view.eye.iter_mut().chain(&mut options.view.target).for_each(|point| *point += to - from);
        }
        let mut film = Film::from_state(&mechanism, state, playback, FilmOptions::default(), &options)?;
        if follow {
            film.follow()?;
        }
        workspaces.iter().try_for_each(|object| film.show_workspace(object)).map(|()| film)
    }
}

impl Capture {
    /// Saves it in the current folder as `STEM-1`, or under the next number that is free.
    pub fn save(self, stem: &str) -> Result<PathBuf> {
        let name = |extension| move |number| PathBuf::from(format!("{stem}-{number}.{extension}"));
        Ok(match self {
            Self::Png(image) => output::save_numbered(name("png"), |out| image_files::write_png(&image, out))?,
            Self::Gif(shot) => {
                let mut film = shot.film().map_err(|fault| anyhow::anyhow!(fault.summary()))?;
                output::save_numbered(name("gif"), |out| film.write_gif(out, || ()))?
            }
        })
    }
}
