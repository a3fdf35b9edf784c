use super::options::{Loading, Picturing, number_within};
use super::posing::PosingOptions;
use anyhow::Result;
use armini::{Film, FilmOptions, Image, MOST_GIF_FPS, Picture, PictureOptions, write_png};
use indicatif::ProgressBar;
use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
};

/// Write a picture or a film, with no display
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini render crane -o crane.png --set boom=40 --background light\n  \
                        armini render robot.urdf -o robot.gif --turntable")]
pub struct Render {
    /// A file, or a built-in sample
    model: PathBuf,
    /// A .png or .gif file, or - for raw frames (ffmpeg's bgr0) on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How many frames a film has [default: one cycle of the model's movement]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Frames a second [default: 25]
    #[arg(long, value_name = "N", value_parser = |text: &str| number_within(text, 0.01..=1000.0))]
    fps: Option<f64>,
    /// Take the camera once round the model
    #[arg(long)]
    turntable: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
    #[command(flatten)]
    picturing: Picturing,
}

#[derive(Clone, Copy, PartialEq)]
enum OutputKind {
    Png,
    Gif,
    Raw,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let asks_for_film = self.frames.is_some() || self.fps.is_some() || self.turntable;
        let format = self.format(asks_for_film)?;
        let loaded = self.loading.open(&self.model)?;
        loaded.protect(&self.output)?;
        let options =
            self.picturing.options(if format == OutputKind::Gif { [640, 480] } else { PictureOptions::default().size });
        let mechanism = loaded.whole()?;
        let posing = self.posing.resolve(Some(mechanism))?;
        let is_film = format == OutputKind::Gif || (format == OutputKind::Raw && asks_for_film);
        let save = |write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>| -> Result<()> {
            if format == OutputKind::Raw {
                return Ok(write(&mut unbuffered_stdout()?)?);
            }
            super::signals::tidy_on_interrupt()?;
            Ok(armini::save(&self.output, write)?)
        };
        if !is_film {
            let (mut still, state) = Picture::posed(mechanism, &posing, &options)?;
            let image = still.draw(&state);
            return save(&mut |out| {
                if format == OutputKind::Png { write_png(image, out) } else { write_raw(image, out) }
            });
        }
        let asked =
            FilmOptions { frames: self.frames.map(|frames| frames as usize), fps: self.fps, turntable: self.turntable };
        let mut film = Film::new(mechanism, &posing, asked, &options)?;
        let frames = film.frame_count();
        let progress = ProgressBar::new(frames as u64);
        let saved = save(&mut |out| {
            if format == OutputKind::Gif {
                return film.write_gif(out, || progress.inc(1));
            }
            let mut image = Image::new(options.size);
            progress.wrap_iter(0..frames).try_for_each(|frame| {
                film.draw(frame, &mut image);
                write_raw(&image, out)
            })
        });
        progress.finish_and_clear();
        saved
    }

    fn format(&self, asks_for_film: bool) -> Result<OutputKind> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let problem = match extension.to_str() {
            _ if self.output.as_os_str() == "-" && io::stdout().is_terminal() => {
                "raw frames are not for a terminal: pipe them to ffmpeg, or name a file"
            }
            _ if self.output.as_os_str() == "-" => return Ok(OutputKind::Raw),
            Some("gif") if self.fps.is_some_and(|fps| fps > MOST_GIF_FPS) => {
                "a GIF plays at most 50 frames a second: lower --fps, or pipe raw frames (-o -) to ffmpeg"
            }
            Some("gif") => return Ok(OutputKind::Gif),
            Some("png") if asks_for_film && self.frames != Some(1) => {
                "a PNG holds one picture: write a film to a .gif file, or to -"
            }
            Some("png") => return Ok(OutputKind::Png),
            _ => "the output must be a .png or .gif file, or - for raw frames, which ffmpeg turns into video",
        };
        Err(super::usage(problem))
    }
}

fn write_raw(image: &Image, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(bytemuck::cast_slice(image.pixels()))
}

/// The usual handle searches all that it writes for a line end, which takes as long as drawing a simple frame.
fn unbuffered_stdout() -> io::Result<std::fs::File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(Into::into)
}
