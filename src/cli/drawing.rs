//! The options of `render` that make a figure for the page: ghosts and a scale.

use super::options::{Loading, Picturing, number};
use super::posing::PosingOptions;
use super::sweep::{Run, Sweep};
use anyhow::Result;
use armini::{Ghost, Keyword, Mechanism, PictureOptions, Projection, Style};
use std::{path::Path, sync::Arc};

#[derive(clap::Args)]
#[command(next_help_heading = "Drawing")]
pub struct DrawingOptions {
    /// Lay so many faint poses of the cycle, or of the sweep, under the present one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    ghosts: Option<u32>,
    /// Take the ghosts along a joint, a param or `time`, from one end to the other
    #[arg(long, value_name = "NAME=FROM:TO", value_parser = sweep, requires = "ghosts")]
    sweep: Option<Sweep>,
    /// Make an SVG that prints at this scale, such as 1:2; it is orthographic, on a page that fits it
    #[arg(long, value_name = "PAPER:REAL", value_parser = scale, conflicts_with = "size")]
    pub scale: Option<f64>,
}

impl DrawingOptions {
    /// Fails if options are given that the output cannot honour.
    pub fn check(&self, picturing: &Picturing, is_svg: bool) -> Result<()> {
        let options = picturing.options(PictureOptions::default().size);
        let other_style = options.view.style.filter(|&style| style != Style::Lines).map(Style::word);
        Err(super::usage(match other_style {
            Some(style) if is_svg => format!("an SVG is drawn in the `lines` style; write `{style}` to a .png file"),
            Some(style) if options.marks.hidden => format!("`--show hidden` is for the `lines` style, not `{style}`"),
            _ if self.scale.is_some() && !is_svg => {
                "only an SVG has a size on paper, so `--scale` needs a .svg file".into()
            }
            _ if self.scale.is_some() && options.view.projection == Some(Projection::Perspective) => {
                "a drawing in perspective has no one scale; leave out `--projection`".into()
            }
            _ => return Ok(()),
        }))
    }

    pub fn ghosts(
        &self,
        model: &Path,
        mechanism: &Arc<Mechanism>,
        loading: &Loading,
        posing: &PosingOptions,
    ) -> Result<Vec<Ghost>> {
        let Some(count) = self.ghosts.map(|count| count as usize) else { return Ok(Vec::new()) };
        let Some(sweep) = self.sweep.clone() else {
            return Ok(Ghost::of_cycle(mechanism, &posing.resolve(Some(mechanism))?, count)?);
        };
        Ghost::check_count(count)?;
        let (mut sweep, swept) = sweep.of(mechanism)?;
        sweep.steps = (count - 1).max(1);
        let mut ghosts = Vec::new();
        Run { sweep, swept, model, mechanism, loading, posing }.states(&mut |mechanism, _, states| {
            ghosts.extend(states.iter().map(|(_, state)| Ghost { mechanism: mechanism.clone(), state: state.clone() }));
            Ok(())
        })?;
        // A single ghost stands at the far end.
        Ok(ghosts.split_off(ghosts.len() - count))
    }
}

/// The steps that other commands take may be given too, but the number of ghosts decides.
fn sweep(text: &str) -> Result<Sweep, String> {
    let range = text.rsplit_once('=').map_or(text, |(_, range)| range);
    match range.matches(':').count() {
        0 => Err("expected NAME=FROM:TO, such as elbow=0:90".into()),
        1 => Sweep::parse(&format!("{text}:1")),
        _ => Sweep::parse(text),
    }
}

fn scale(text: &str) -> Result<f64, String> {
    let (paper, real) = text.split_once(':').unwrap_or((text, "1"));
    let [paper, real] = [number(paper)?, number(real)?];
    if paper > 0.0 && real > 0.0 { Ok(paper / real) } else { Err("expected two numbers above 0, such as 1:2".into()) }
}
