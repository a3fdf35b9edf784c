//! Keeping what is on screen: as a picture, a film, or sections to paste into the file.

use crate::appearance::{Background, Keyword};
use crate::diagnostic::number;
use crate::expression::quote;
use crate::film::{Film, FilmOptions};
use crate::formats::{output, picture};
use crate::geometry::Point;
use crate::kinematics::{Mechanism, Playback, State};
use crate::model::Drive;
use crate::render::{Camera, Image, Look};
use crate::scene::PictureOptions;
use anyhow::Result;
use std::{path::PathBuf, sync::Arc};

/// Something to be saved, away from the thread that draws.
pub enum Keepsake {
    Png(Image),
    Gif(Arc<Mechanism>, Box<(State, Playback, PictureOptions)>),
}

impl Keepsake {
    /// Saves it in the current folder as `STEM-1`, or under the next number that is free.
    pub fn save(self, stem: &str) -> Result<PathBuf> {
        let name = |extension| move |number| PathBuf::from(format!("{stem}-{number}.{extension}"));
        Ok(match self {
            Self::Png(image) => output::save_numbered(name("png"), |out| picture::write_png(&image, out))?,
            Self::Gif(mechanism, shot) => {
                let (state, playback, options) = *shot;
                let mut film = Film::new(&mechanism, state, playback, FilmOptions::default(), &options)
                    .map_err(|fault| anyhow::anyhow!(fault.summary()))?;
                output::save_numbered(name("gif"), |out| film.write_gif(out, || ()))?
            }
        })
    }
}

/// The pose and the camera, as `[POSE]` and `[VIEW]`. Params that differ from the file's come first, as comments.
pub fn sections(mechanism: &Mechanism, state: &State, camera: &Camera, look: &Look) -> String {
    let model = &mechanism.model;
    let name = (1..).map(|number| format!("pose{number}")).find(|name| model.pose(name).is_err()).unwrap_or_default();
    let tried = model.params.iter().filter(|param| param.value != param.written);
    let mut lines: Vec<_> =
        tried.map(|param| format!("; in [PARAMS]: {} = {}", quote(&param.name), param.value)).collect();
    lines.push(format!("[POSE {name}]"));
    for id in model.movable().filter(|&id| model.drives[id] == Drive::Direct) {
        let (value, short) = (state.values[id], number(state.values[id]));
        // Rounding must not take a joint past its limit, or a loop past its jam.
        let is_safe =
            |rounded| mechanism.travel(&mut state.clone(), &[(id, rounded)]).is_ok() && model.ranges[id].holds(rounded);
        let is_kept = short
            .parse()
            .is_ok_and(|rounded: f64| rounded == value || (model.objects.len() < 1000 && is_safe(rounded)));
        lines.push(format!("{} = {}", quote(&model.joint(id).name), if is_kept { short } else { value.to_string() }));
    }
    let places = (5.0 - camera.distance().log10()).clamp(0.0, 20.0) as i32;
    let point = |point: Point| {
        let rounded =
            point.iter().map(|at| ((at * 10_f64.powi(places)).round() / 10_f64.powi(places) + 0.0).to_string());
        rounded.collect::<Vec<_>>().join(", ")
    };
    lines.push(format!(
        "\n[VIEW]\nEye = {}\nTarget = {}\nFov = {}",
        point(camera.eye),
        point(camera.target),
        number(camera.fov)
    ));
    lines.push(format!("Projection = {}\nStyle = {}", camera.projection.word(), look.style.word()));
    lines.push(format!("Background = {}\n", background_word(look.background)));
    lines.join("\n")
}

pub fn background_word(background: Background) -> String {
    if let Background::Solid(color) = background { color.to_string() } else { background.word().into() }
}
