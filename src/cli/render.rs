use super::drawing::DrawingOptions;
use super::numbered::NumberedName;
use super::options::{Loading, Picturing, number_within};
use super::posing::PosingOptions;
use anyhow::Result;
use armini::{
    Background, Film, FilmOptions, Image, Loaded, MOST_GIF_FPS, Mechanism, Picture, PictureOptions, Posing,
    VideoFormat, write_png,
};
use indicatif::ProgressBar;
use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
    sync::Arc,
};

/// Write a picture or a film, with no display
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini render crane -o crane.png --set boom=40 --background light\n  \
                        armini render walker -o figure.svg --from Z --show hidden --scale 1:2\n  \
                        armini render robot.urdf -o robot.gif --turntable\n  \
                        armini render robot.urdf -o run.mp4 --play log.csv --radians")]
pub struct Render {
    /// A file, or a built-in sample
    model: PathBuf,
    /// A .png, .svg, .gif, .mp4 or .webm file, numbered pictures such as frame%04d.png, or - for raw frames (ffmpeg's bgr0) on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How many frames a film has [default: one cycle of the model's movement, or all of a recording]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Frames a second [default: 25]
    #[arg(long, value_name = "N", value_parser = |text: &str| number_within(text, 0.01..=1000.0))]
    fps: Option<f64>,
    /// Take the camera once round the model
    #[arg(long)]
    turntable: bool,
    /// Take the camera along with the root of a recording, or with a free base
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
    #[command(flatten)]
    picturing: Picturing,
    #[command(flatten)]
    drawing: DrawingOptions,
}

enum OutputKind {
    Still(StillKind),
    Film(FilmKind),
}

#[derive(Clone, Copy)]
enum StillKind {
    Png,
    Svg,
    Raw,
}

enum FilmKind {
    Gif,
    Raw,
    Video(VideoFormat),
    Numbered(NumberedName),
}

impl Render {
    pub fn run(self) -> Result<()> {
        let kind = self.output_kind().map_err(super::usage)?;
        self.drawing.check(&self.picturing, matches!(kind, OutputKind::Still(StillKind::Svg)))?;
        let loaded = self.loading.open(&self.model)?;
        loaded.protect(&self.output)?;
        let mechanism = loaded.whole()?;
        let posing = self.posing.resolve(Some(mechanism))?;
        if self.output.as_os_str() != "-" {
            super::signals::tidy_on_interrupt()?;
        }
        match kind {
            OutputKind::Still(kind) => self.still(kind, mechanism, &posing),
            OutputKind::Film(kind) => self.film(&kind, loaded, &posing),
        }
    }

    fn output_kind(&self) -> Result<OutputKind, &'static str> {
        let asks_for_film = self.frames.is_some() || self.fps.is_some() || self.turntable;
        if self.output.as_os_str() == "-" {
            if io::stdout().is_terminal() {
                return Err("raw frames are not for a terminal: pipe them to ffmpeg, or name a file");
            }
            return Ok(if asks_for_film { OutputKind::Film(FilmKind::Raw) } else { OutputKind::Still(StillKind::Raw) });
        }
        match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") if self.fps.is_some_and(|fps| fps > MOST_GIF_FPS) => {
                Err("a GIF plays at most 50 frames a second: lower --fps, or write an .mp4 file")
            }
            Some("gif") => Ok(OutputKind::Film(FilmKind::Gif)),
            Some("svg") if asks_for_film => Err("an SVG holds one picture: show its movement with --ghosts"),
            Some("svg") => Ok(OutputKind::Still(StillKind::Svg)),
            Some("png") => match NumberedName::parse(&self.output) {
                Some(name) => Ok(OutputKind::Film(FilmKind::Numbered(name))),
                None if asks_for_film && self.frames != Some(1) => {
                    Err("a PNG holds one picture: write a film to a .gif or .mp4 file, or to frame%04d.png")
                }
                None => Ok(OutputKind::Still(StillKind::Png)),
            },
            _ => VideoFormat::of(&self.output)
                .map(|format| OutputKind::Film(FilmKind::Video(format)))
                .ok_or("the output must be a .png, .svg, .gif, .mp4 or .webm file, or - for raw frames"),
        }
    }

    fn still(&self, kind: StillKind, mechanism: &Arc<Mechanism>, posing: &Posing) -> Result<()> {
        let options = self.picturing.options(PictureOptions::default().size);
        let (mut picture, state) = Picture::posed(mechanism, posing, &options)?;
        self.picturing.workspaces().try_for_each(|object| picture.show_workspace(&state, &object))?;
        picture.add_ghosts(&self.drawing.ghosts(&self.model, mechanism, &self.loading, &self.posing)?)?;
        self.drawing.scale.map_or(Ok(()), |scale| picture.set_scale(scale))?;
        Ok(match kind {
            StillKind::Svg => armini::save(&self.output, |out| picture.write_svg(&state, out)),
            StillKind::Png => armini::save(&self.output, |out| write_png(picture.draw(&state), out)),
            StillKind::Raw => write_raw(picture.draw(&state), &mut unbuffered_stdout()?),
        }?)
    }

    fn film(&self, kind: &FilmKind, loaded: &Loaded, posing: &Posing) -> Result<()> {
        let is_gif = matches!(kind, FilmKind::Gif);
        let options = self.picturing.options(if is_gif { [640, 480] } else { PictureOptions::default().size });
        if matches!(kind, FilmKind::Video(VideoFormat::Mp4)) && options.view.background == Some(Background::Transparent)
        {
            return Err(super::usage("MP4 has no transparency: write a .webm file, or frame%04d.png"));
        }
        // Without a rate, a long movement is played faster, which only a GIF's size calls for.
        let keeps_time = self.frames.is_none() && matches!(kind, FilmKind::Video(_) | FilmKind::Numbered(_));
        let asked = FilmOptions {
            frames: self.frames.map(|frames| frames as usize),
            fps: self.fps.or(keeps_time.then_some(Film::USUAL_FPS)),
            turntable: self.turntable,
        };
        let mut film = Film::new(loaded.whole()?, posing, asked, &options)?;
        if self.follow {
            film.follow()?;
        }
        self.picturing.workspaces().try_for_each(|object| film.show_workspace(&object))?;
        film.add_ghosts(&self.drawing.ghosts(&self.model, loaded.whole()?, &self.loading, &self.posing)?)?;
        let (frames, mut image) = (film.frame_count(), Image::default());
        let progress = ProgressBar::new(frames as u64).with_finish(indicatif::ProgressFinish::AndClear);
        match kind {
            FilmKind::Gif => armini::save(&self.output, |out| film.write_gif(out, || progress.inc(1)))?,
            FilmKind::Video(format) => film.save_video(&self.output, *format, || progress.inc(1))?,
            FilmKind::Raw => {
                let mut out = unbuffered_stdout()?;
                for frame in progress.wrap_iter(0..frames) {
                    film.draw(frame, &mut image);
                    write_raw(&image, &mut out)?;
                }
            }
            FilmKind::Numbered(name) => {
                (1..=frames).try_for_each(|number| loaded.protect(&name.path(number)))?;
                for frame in progress.wrap_iter(0..frames) {
                    film.draw(frame, &mut image);
                    armini::save(&name.path(frame + 1), |out| write_png(&image, out))?;
                }
                if let Some(next) = Some(name.path(frames + 1)).filter(|next| next.exists()) {
                    super::warn(format!("{} is not of this film, which ends before it", next.display()));
                }
            }
        }
        Ok(())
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
