//! Saving what is on screen, as a picture or a film.

use crate::film::{Film, FilmOptions};
use crate::kinematics::{Mechanism, Playback, State};
use crate::render::Image;
use crate::scene::PictureOptions;
use crate::{image_files, output};
use anyhow::Result;
use std::{path::PathBuf, sync::Arc};

/// Something to save, off the drawing thread.
pub enum Capture {
    Png(Image),
    Gif(Arc<Mechanism>, Box<(State, Playback, PictureOptions)>),
}

impl Capture {
    /// Saves it in the current folder as `STEM-1`, or under the next number that is free.
    pub fn save(self, stem: &str) -> Result<PathBuf> {
        let name = |extension| move |number| PathBuf::from(format!("{stem}-{number}.{extension}"));
        Ok(match self {
            Self::Png(image) => output::save_numbered(name("png"), |out| image_files::write_png(&image, out))?,
            Self::Gif(mechanism, shot) => {
                let (mut state, mut playback, options) = *shot;
                // A jam is met again in the film.
                let _ = mechanism.rewind(&mut state, &mut playback);
                let mut film = Film::from_state(&mechanism, state, playback, FilmOptions::default(), &options)
                    .map_err(|fault| anyhow::anyhow!(fault.summary()))?;
                output::save_numbered(name("gif"), |out| film.write_gif(out, || ()))?
            }
        })
    }
}
