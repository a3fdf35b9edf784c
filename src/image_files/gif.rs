//! Films as GIF files. Each frame is compressed while the next is drawn.

use super::changes::Screen;
use super::palette::{Census, Palette};
use crate::render::Image;
use gif::{Encoder, EncodingError, Frame, Repeat};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// The palette is chosen from so many frames, spread over the film.
const SAMPLED: usize = 5;
/// Those frames are kept for their turn, unless they would have more pixels than this.
const PIXELS_HELD: usize = 1 << 24;
/// The most frames a second that a GIF may have, since browsers slow down a quicker one.
pub const MOST_GIF_FPS: f64 = 50.0;

/// Writes a film that loops. `draw` is asked for frames in any order, and for some of a large film twice;
/// `progress` is called once for each frame written.
pub fn write_gif(
    out: impl Write,
    frames: usize,
    fps: f64,
    mut draw: impl FnMut(usize, &mut Image),
    size: [usize; 2],
    mut progress: impl FnMut(),
) -> io::Result<()> {
    let [Ok(width @ 1..), Ok(height @ 1..)] = size.map(u16::try_from) else {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "a GIF's sides are from 1 to 65,535 pixels"));
    };
    let (mut census, sampled) = (Census::default(), frames.min(SAMPLED));
    let mut kept = BTreeMap::new();
    for frame in (0..sampled).map(|sample| sample * frames / sampled) {
        let mut image = Image::new(size);
        draw(frame, &mut image);
        census.count(&image);
        if (kept.len() + 1) * size[0] * size[1] <= PIXELS_HELD {
            kept.insert(frame, image);
        }
    }
    let palette = Palette::new(&census);
    let mut encoder = Encoder::new(out, width, height, &palette.bytes()).map_err(to_io)?;
    encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;

    let mut fetch = |frame: usize, spare: Option<Image>| {
        kept.remove(&frame).unwrap_or_else(|| {
            let mut image = spare.unwrap_or_else(|| Image::new(size));
            draw(frame, &mut image);
            image
        })
    };
    let mut screen = Screen::new(size, census.has_clear);
    let (mut spare, mut before, mut next) = (None, None, (frames > 0).then(|| fetch(0, None)));
    for index in 0..frames {
        let (Some(image), mut frame) = (next.take(), Frame::default()) else { break };
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| frame = screen.show(&palette, before.as_ref(), &image));
            next = (index + 1 < frames).then(|| fetch(index + 1, spare.take()));
        });
        frame.delay = delay(index, fps);
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(to_io)?;
        spare = before.replace(image);
        progress();
    }
    encoder.into_inner().map_err(to_io)?.flush()
}

/// How many hundredths of a second a frame stays, rounded so that the errors do not add up.
fn delay(frame: usize, fps: f64) -> u16 {
    let start = |frame: usize| (frame as f64 * 100.0 / fps.min(MOST_GIF_FPS)).round();
    (start(frame + 1) - start(frame)) as u16
}

fn to_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
