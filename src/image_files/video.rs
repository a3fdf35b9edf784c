//! Video, by running ffmpeg: no encoder is linked, so none adds to the binary or brings its patents.

use crate::render::Image;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// A kind of video file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoFormat {
    /// H.264 in MP4.
    Mp4,
    /// VP9 in WebM, which keeps transparency.
    Webm,
}

impl VideoFormat {
    /// The one that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match &*crate::paths::extension(path) {
            "mp4" => Some(Self::Mp4),
            "webm" => Some(Self::Webm),
            _ => None,
        }
    }

    fn arguments(self, has_alpha: bool) -> &'static str {
        match self {
            Self::Mp4 => "-pix_fmt yuv420p -crf 18 -preset fast -movflags +faststart -f mp4",
            Self::Webm if has_alpha => "-pix_fmt yuva420p -crf 24 -b:v 0 -cpu-used 5 -row-mt 1 -f webm",
            Self::Webm => "-pix_fmt yuv420p -crf 24 -b:v 0 -cpu-used 5 -row-mt 1 -f webm",
        }
    }
}

/// Players need even sides, and take a large picture's colours to be BT.709.
const COMMON: &str = "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709 \
                      -colorspace bt709 -color_primaries bt709 -color_trc bt709";

/// Encodes `frames` pictures into the file at `path`. `draw` is asked for each in turn.
pub fn write_video(
    path: &Path,
    format: VideoFormat,
    (frames, fps): (usize, f64),
    mut draw: impl FnMut(usize, &mut Image),
) -> io::Result<()> {
    let mut image = Image::default();
    draw(0, &mut image);
    let has_alpha = image.pixels().iter().any(|pixel| pixel >> 24 != 0xff);
    let input = format!("-f rawvideo -pix_fmt bgra -s {}x{} -r {fps} -i -", image.width, image.height);
    // In a pipe, a long complaint would block ffmpeg while we wait to write to it.
    let mut log = tempfile::tempfile()?;
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-v error -y", &input, COMMON, format.arguments(has_alpha)].iter().flat_map(|some| some.split(' ')))
        // A relative name might be read as an option or a protocol.
        .arg(std::path::absolute(path)?)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(log.try_clone()?)
        .spawn()
        .map_err(cannot_start)?;
    let mut pipe = ffmpeg.stdin.take().expect("its input is piped");
    let sent = (0..frames).try_for_each(|frame| {
        if frame > 0 {
            draw(frame, &mut image);
        }
        pipe.write_all(bytemuck::cast_slice(image.pixels()))
    });
    drop(pipe);
    let status = ffmpeg.wait()?;
    if status.success() && sent.is_ok() {
        return Ok(());
    }
    let mut said = Vec::new();
    log.rewind()?;
    log.take(2000).read_to_end(&mut said)?;
    Err(io::Error::other(format!("ffmpeg stopped early ({status})\n{}", String::from_utf8_lossy(&said).trim())))
}

fn cannot_start(error: io::Error) -> io::Error {
    io::Error::other(if error.kind() == io::ErrorKind::NotFound {
        "video needs the program ffmpeg, which is not on the PATH; install it with `apt install ffmpeg`, \
         `brew install ffmpeg` or `winget install ffmpeg`, or write a .gif or frame%04d.png"
            .into()
    } else {
        format!("cannot run ffmpeg: {error}")
    })
}
