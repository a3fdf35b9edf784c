//! Films as GIF files. A few frames are held at a time, to be compressed side by side, and each frame stores only what
//! differs from the one before.

use super::palette::{CLEAR, Census, Memo, Palette};
use crate::render::Image;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// The palette is chosen from so many frames, spread over the film.
const SAMPLED: usize = 5;
/// The frames that are held at once have no more pixels than this, unless one alone has.
const PIXELS_HELD: usize = 1 << 24;
/// The most frames a second that a GIF may have, since browsers slow down a quicker one.
pub const MOST_GIF_FPS: f64 = 50.0;

/// Writes a film that loops. `draw` is asked for frames in any order, and for some of a large film twice; `progress` is called once for
/// each frame written.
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
    let room = (PIXELS_HELD / (size[0] * size[1])).max(1);
    let held = room.min(rayon::current_num_threads()).min(frames).max(1);
    let mut desks: Vec<(Image, Memo)> = (0..held).map(|_| (Image::new(size), Memo::default())).collect();

    let (mut census, sampled) = (Census::default(), frames.min(SAMPLED));
    let mut kept = BTreeMap::new();
    for frame in (0..sampled).map(|sample| sample * frames / sampled) {
        draw(frame, &mut desks[0].0);
        census.count(&desks[0].0);
        if kept.len() < room - held {
            kept.insert(frame, desks[0].0.clone());
        }
    }
    let palette = Palette::new(&census);
    let mut encoder = Encoder::new(out, width, height, &palette.bytes()).map_err(to_io)?;
    encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;

    let mut shown = vec![CLEAR; size[0] * size[1]];
    for first in (0..frames).step_by(held) {
        let desks = &mut desks[..held.min(frames - first)];
        for (frame, (image, _)) in (first..).zip(desks.iter_mut()) {
            match kept.remove(&frame) {
                Some(drawn) => *image = drawn,
                None => draw(frame, image),
            }
        }
        let mut pictures: Vec<Vec<u8>> =
            desks.par_iter_mut().map(|(image, memo)| palette.entries(image, memo)).collect();
        let compress = |index: usize| {
            // A clear pixel cannot both show the page and keep the frame before, so such films store whole frames.
            let before = if index == 0 || census.has_clear { &shown } else { &pictures[index - 1] };
            let mut frame = changes(before, &pictures[index], size[0]);
            frame.dispose = if census.has_clear { DisposalMethod::Background } else { DisposalMethod::Keep };
            frame.delay = delay(first + index, fps);
            frame.make_lzw_pre_encoded();
            frame
        };
        for frame in (0..pictures.len()).into_par_iter().map(compress).collect::<Vec<_>>() {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(to_io)?;
            progress();
        }
        if let Some(last) = pictures.pop().filter(|_| !census.has_clear) {
            shown = last;
        }
    }
    encoder.into_inner().map_err(to_io)?.flush()
}

/// How many hundredths of a second a frame stays, rounded so that the errors do not add up.
fn delay(frame: usize, fps: f64) -> u16 {
    let start = |frame: usize| (frame as f64 * 100.0 / fps.min(MOST_GIF_FPS)).round();
    (start(frame + 1) - start(frame)) as u16
}

/// The frame that turns one picture into the next: the rectangle around what changes, clear wherever nothing does.
fn changes(before: &[u8], after: &[u8], width: usize) -> Frame<'static> {
    let rows = || before.chunks(width).zip(after.chunks(width));
    let top = rows().position(|(old, new)| old != new).unwrap_or(0);
    let bottom = rows().rposition(|(old, new)| old != new).unwrap_or(0);
    let (mut left, mut right) = (width - 1, 0);
    for (old, new) in rows().take(bottom + 1).skip(top).filter(|(old, new)| old != new) {
        left = (0..left).find(|&x| old[x] != new[x]).unwrap_or(left);
        right = (right..width).rfind(|&x| old[x] != new[x]).unwrap_or(right);
    }
    let columns = left.min(right)..right + 1;

    let mut entries = Vec::with_capacity(columns.len() * (bottom + 1 - top));
    for (old, new) in rows().take(bottom + 1).skip(top) {
        let pairs = old[columns.clone()].iter().zip(&new[columns.clone()]);
        entries.extend(pairs.map(|(old, &new)| if *old == new { CLEAR } else { new }));
    }
    Frame {
        left: columns.start as u16,
        top: top as u16,
        width: columns.len() as u16,
        height: (bottom + 1 - top) as u16,
        transparent: Some(CLEAR),
        buffer: entries.into(),
        ..Frame::default()
    }
}

fn to_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
