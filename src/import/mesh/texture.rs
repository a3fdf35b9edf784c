//! A texture is drawn as its average colour.

use crate::appearance::Color;
use crate::import::files::Files;
use std::{error::Error, io::Cursor, path::Path};
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

/// The longest side of an image that is decoded.
const LONGEST: usize = 8192;

/// The colour, or a warning that says why there is none.
pub fn average_of_file(path: &Path, files: &mut Files) -> Result<Color, String> {
    let color = files.bytes(path).map_err(Into::into).and_then(|bytes| average(&bytes));
    color.map_err(|error| format!("cannot read the texture {}: {error}", path.display()))
}

/// The mean of a PNG's or a JPEG's pixels, leaving out what is transparent.
pub fn average(bytes: &[u8]) -> Result<Color, Box<dyn Error>> {
    let mut sums = [0_u64; 4];
    let mut add = |pixels: &[u8], channels: usize| {
        for pixel in pixels.chunks_exact(channels) {
            let weight = if channels.is_multiple_of(2) { u64::from(pixel[channels - 1]) } else { 1 };
            let rgb = if channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
            sums.iter_mut().zip(rgb).for_each(|(sum, channel)| *sum += u64::from(channel) * weight);
            sums[3] += weight;
        }
    };
    if bytes.starts_with(b"\x89PNG") {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let channels = reader.output_color_type().0.samples();
        while let Some(row) = reader.next_row()? {
            add(row.data(), channels);
        }
    } else if bytes.starts_with(b"\xff\xd8") {
        let options = DecoderOptions::default().set_max_width(LONGEST).set_max_height(LONGEST);
        let options = options.jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        let pixels = decoder.decode()?;
        add(&pixels, decoder.output_colorspace().map_or(3, |space| space.num_components()));
    } else {
        return Err("only PNG and JPEG are read".into());
    }
    let [rgb @ .., weight @ (1..)] = sums else { return Err("it is wholly transparent".into()) };
    Ok(Color(rgb.map(|sum| ((sum + weight / 2) / weight) as u8)))
}
