//! PNG and GIF files, read back by the decoders of the `png` and `gif` crates.

use armini::image_files::{write_gif, write_png};
use armini::render::Image;
use std::io::{self, Cursor};

const SIZE: [usize; 2] = [96, 64];

fn paint(image: &mut Image, pixel: impl Fn(usize, usize) -> u32) {
    let width = image.width;
    image.pixels_mut().iter_mut().enumerate().for_each(|(index, place)| *place = pixel(index % width, index / width));
}

fn film(frames: usize, fps: f64, pixel: impl Fn(usize, usize, usize) -> u32) -> Vec<u8> {
    let (mut file, mut written) = (Vec::new(), 0);
    let draw = |frame, image: &mut Image| paint(image, |x, y| pixel(frame, x, y));
    write_gif(&mut file, frames, fps, draw, SIZE, || written += 1).unwrap();
    assert_eq!(written, frames);
    file
}

/// Each frame as a player shows it, with its delay and how many pixels it stores.
fn play(file: &[u8]) -> Vec<(Image, u16, usize)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let size = [decoder.width(), decoder.height()].map(usize::from);
    let (mut screen, mut shown) = (Image::new(size), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.palette.is_none(), "all frames share one palette");
        let width = usize::from(frame.width);
        let place =
            |index| (usize::from(frame.top) + index / width) * size[0] + usize::from(frame.left) + index % width;
        let pixels = frame.buffer.as_chunks().0;
        for (index, &rgba) in pixels.iter().enumerate().filter(|(_, rgba): &(_, &[u8; 4])| rgba[3] > 0) {
            screen.pixels_mut()[place(index)] = u32::from_be_bytes(rgba).rotate_right(8);
        }
        shown.push((screen.clone(), frame.delay, pixels.len()));
        if frame.dispose == gif::DisposalMethod::Background {
            (0..pixels.len()).for_each(|index| screen.pixels_mut()[place(index)] = 0);
        }
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    shown
}

/// An 8×8 square that moves four pixels a frame, and stops in the seventh.
fn square_on(background: u32) -> impl Fn(usize, usize, usize) -> u32 {
    move |frame, x, y| if x.wrapping_sub(4 * frame.min(6)) < 8 && y / 8 == 2 { 0xffe0_7020 } else { background }
}

#[test]
fn a_png_holds_every_pixel_and_has_alpha_only_if_needed() {
    for (alpha, kind) in [(0xff, png::ColorType::Rgb), (0x80, png::ColorType::Rgba)] {
        let (mut image, mut file) = (Image::new(SIZE), Vec::new());
        paint(&mut image, |x, y| {
            u32::from_be_bytes([if x == 5 { alpha } else { 0xff }, x as u8, y as u8, (x * y) as u8])
        });
        write_png(&image, &mut file).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        assert_eq!(reader.next_frame(&mut bytes).unwrap().color_type, kind);
        let read =
            bytes.chunks(kind.samples()).map(|c| u32::from_be_bytes([*c.get(3).unwrap_or(&0xff), c[0], c[1], c[2]]));
        assert_eq!(read.collect::<Vec<_>>(), image.pixels());
    }
}

#[test]
fn a_film_of_few_colours_plays_back_exactly() {
    for background in [0xff1d_2027, 0] {
        let shown = play(&film(9, 25.0, square_on(background)));
        assert_eq!(shown.len(), 9);
        for (frame, (image, ..)) in shown.iter().enumerate() {
            let mut expected = Image::new(SIZE);
            paint(&mut expected, |x, y| square_on(background)(frame, x, y));
            assert!(*image == expected, "frame {frame} on {background:x}");
        }
    }
}

#[test]
fn a_frame_stores_only_what_changed() {
    let stored: Vec<usize> = play(&film(8, 25.0, square_on(0xff00_0000))).iter().map(|frame| frame.2).collect();
    assert_eq!(stored, [96 * 64, 96, 96, 96, 96, 96, 96, 1]);
}

#[test]
fn delays_add_up_to_the_frame_rate() {
    let hundredths = |fps| play(&film(30, fps, square_on(0))).iter().map(|frame| frame.1).sum::<u16>();
    assert_eq!([30.0, 12.0, 50.0].map(hundredths), [100, 250, 60]);
}

#[test]
fn a_gradient_keeps_its_brightness_on_average_and_does_not_shimmer() {
    let ramp = |x: usize, y: usize| [0xff, 60 + 2 * x as u8, 100 + 2 * y as u8, 90];
    let shown = play(&film(3, 25.0, |frame, x, y| {
        u32::from_be_bytes(if x + y == 0 { ramp(frame * 30, 0) } else { ramp(x, y) })
    }));
    assert_eq!(shown[2].0.pixels()[1..], shown[0].0.pixels()[1..]);
    for (left, top) in (1..23).flat_map(|x| (1..15).map(move |y| (4 * x, 4 * y))) {
        let brightness =
            |[_, red, green, blue]: [u8; 4]| 0.3 * f64::from(red) + 0.6 * f64::from(green) + 0.1 * f64::from(blue);
        let error = |index: usize| {
            let (x, y) = (left + index % 4, top + index / 4);
            brightness(shown[0].0.pixels()[y * SIZE[0] + x].to_be_bytes()) - brightness(ramp(x, y))
        };
        assert!(((0..16).map(error).sum::<f64>() / 16.0).abs() < 1.5, "at {left},{top}");
    }
}

/// A dark ramp with faint lines that drift across it, under a strip of far more colours than a palette holds.
fn ground(frame: usize, x: usize, y: usize) -> u32 {
    let level = (30 + y / 2 + if (x + y / 3 + 5 * frame).is_multiple_of(19) { 10 } else { 0 }) as u8;
    let clutter = [0xff, (x * 37 + frame) as u8, (y * 31 + x * 5) as u8, (x * y) as u8];
    u32::from_be_bytes(if y < 8 { clutter } else { [0xff, level, level + 4, level + 12] })
}

#[test]
fn a_dark_ground_has_no_bands_and_moving_lines_leave_no_ghosts() {
    for (frame, (image, ..)) in play(&film(12, 25.0, ground)).iter().enumerate() {
        let green = |pixel: u32| i32::from(pixel.to_be_bytes()[2]);
        for y in 10..44 {
            let error = |x: usize| green(image.pixels()[y * SIZE[0] + x]) - green(ground(frame, x, y));
            let is_open = |x: &usize| (3..17).contains(&((x + y / 3 + 5 * frame) % 19));
            assert!((0..SIZE[0]).filter(is_open).all(|x| error(x).abs() <= 2), "row {y} of frame {frame}");
            assert!((0..SIZE[0]).all(|x| error(x).abs() <= 7), "row {y} of frame {frame}");
            assert!((0..SIZE[0]).map(error).sum::<i32>().abs() <= 3 * SIZE[0] as i32 / 2, "row {y} of frame {frame}");
        }
    }
}

#[test]
fn noise_too_faint_to_see_costs_next_to_nothing() {
    let noisy = |frame, x, y| {
        ground(0, x, y) + (y >= 8 && fastrand::Rng::with_seed((frame * 9999 + y * 99 + x) as u64).bool()) as u32
    };
    let [one, ten] = [1, 10].map(|frames| film(frames, 25.0, noisy).len());
    assert!(ten - one < 9 * 96 * 56 / 8 / 2, "{one} and {ten} bytes: a bit a pixel would be twice as much");
}

#[test]
fn large_frames_that_fill_the_dictionary_play_back_exactly() {
    let (size, mut file) = ([700, 500], Vec::new());
    let pixel =
        |frame, x, y| 0xff00_0000 | fastrand::Rng::with_seed((frame * 999_999 + y * 999 + x / 3) as u64).u32(..9) << 12;
    write_gif(&mut file, 2, 25.0, |frame, image| paint(image, |x, y| pixel(frame, x, y)), size, || ()).unwrap();
    for (frame, (image, ..)) in play(&file).iter().enumerate() {
        let mut expected = Image::new(size);
        paint(&mut expected, |x, y| pixel(frame, x, y));
        assert!(*image == expected, "frame {frame}");
    }
}

#[test]
fn a_full_disk_is_reported() {
    let draw = |_, image: &mut Image| paint(image, |x, y| 0xff00_0000 | (x * y) as u32);
    let error = write_gif(&mut [0; 900][..], 3, 25.0, draw, SIZE, || ()).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
    assert!(write_png(&Image::new(SIZE), &mut [0; 40][..]).is_err());
}
