use super::options::{Loading, Picturing, number_within};
use super::posing::PosingOptions;
use anyhow::Result;
use armini::viewer::{self, RecordingSource, Settings};
use armini::{Diagnostic, Loader, samples, text::nearest};
use clap::CommandFactory;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "window")]
pub struct Window {
    /// The file or built-in sample to open in a window
    #[arg(default_value = samples::DEFAULT)]
    model: PathBuf,
    /// What follows a misspelt command, which is taken for the model.
    #[arg(hide = true)]
    extra: Vec<PathBuf>,
    /// The size of text and controls, such as 2 for a HiDPI screen [default: it follows the window's height]
    #[arg(long, value_name = "FACTOR", value_parser = |text: &str| number_within(text, 0.5..=6.0))]
    ui_scale: Option<f64>,
    /// Take the camera along with the root of a recording, or with a free base
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
    #[command(flatten)]
    picturing: Picturing,
}

impl Window {
    pub fn run(self) -> Result<()> {
        let name = self.model.to_string_lossy();
        let did_you_mean = |near: &str| format!("did you mean `{near}`?");
        if !self.extra.is_empty() {
            let near =
                nearest(&name, super::Cli::command().get_subcommands().map(clap::Command::get_name)).map(did_you_mean);
            return Err(super::usage(format!(
                "there is no command `{name}`; {}",
                near.unwrap_or("the window opens one model".into())
            )));
        }
        if samples::text(&name).is_none() && !self.model.exists() {
            let hint = nearest(&name, samples::names())
                .map_or(format!("`armini new {name}` writes a model to start from"), did_you_mean);
            return Err(Diagnostic::error(format!("there is no file or sample `{name}`")).hint(hint).into());
        }
        let play = self.posing.play.clone().map(|path| RecordingSource { path, unit: self.posing.angle_unit() });
        if let Some(RecordingSource { path, .. }) =
            play.as_ref().filter(|play| play.path.as_os_str() != "-" && !play.path.exists())
        {
            return Err(Diagnostic::error(format!("there is no file `{}`", path.display())).into());
        }
        let picture =
            self.picturing.options([1120.0, 720.0].map(|side| (side * self.ui_scale.unwrap_or(1.0)) as usize));
        // SAFETY: nothing has started a thread yet.
        #[allow(unsafe_code)]
        unsafe {
            viewer::prepare();
        }
        let loaded = self.posing.has_radians().then(|| Loader::new(self.loading.options()).load(&self.model));
        let posing = self.posing.without_recording(loaded.and_then(|loaded| loaded.mechanism).as_deref())?;
        let settings = Settings {
            model: self.model,
            loading: self.loading.options(),
            posing,
            play,
            follow: self.follow,
            workspaces: self.picturing.workspaces().collect(),
            picture,
            ui_scale: self.ui_scale,
        };
        super::signals::tidy_on_interrupt()?;
        viewer::run(settings, super::show)
    }
}
