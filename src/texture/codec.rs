//! Reads PNG and JPEG.

use crate::limits::TEXTURE_SIDE;
use std::{error::Error, io::Cursor};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const CUT_SHORT: &str = "it is cut short";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    Png,
    Jpeg,
}

/// An image's format, its size and whether it has an alpha channel. It is checked as far as it can be undecoded.
pub fn inspect(bytes: &[u8]) -> Result<(ImageFormat, [usize; 2], bool), String> {
    let found = if let Some(chunks) = bytes.strip_prefix(PNG_SIGNATURE) {
        check_chunks(chunks)?;
        let reader = png_reader(bytes).map_err(|error| error.to_string())?;
        let size = [reader.info().width, reader.info().height].map(|side| side as usize);
        (ImageFormat::Png, size, reader.output_color_type().0.samples().is_multiple_of(2))
    } else if bytes.starts_with(b"\xff\xd8") {
        let mut decoder = jpeg_decoder(bytes);
        decoder.decode_headers().map_err(|error| error.to_string().trim().to_owned())?;
        check_segments(&bytes[2..]).ok_or(CUT_SHORT)?;
        (ImageFormat::Jpeg, decoder.dimensions().unwrap_or_default().into(), false)
    } else if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is only a Git LFS pointer".into());
    } else {
        return Err("only PNG and JPEG are read".into());
    };
    match found.1 {
        [0, _] | [_, 0] => Err("it is empty".into()),
        [width, height] if width.max(height) > TEXTURE_SIDE.most => {
            Err(format!("it is {width}×{height}, which is past {TEXTURE_SIDE}"))
        }
        _ => Ok(found),
    }
}

/// Checks the length and the checksum of each chunk of a PNG's pixels.
fn check_chunks(mut rest: &[u8]) -> Result<(), &'static str> {
    loop {
        let (length, after) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        let length = (u32::from_be_bytes(*length) as usize).saturating_add(4);
        let (chunk, after) = after.split_at_checked(length).ok_or(CUT_SHORT)?;
        let (checksum, after) = after.split_first_chunk().ok_or(CUT_SHORT)?;
        match &chunk[..4] {
            b"IEND" => return Ok(()),
            b"IDAT" if crc32fast::hash(chunk) != u32::from_be_bytes(*checksum) => return Err("it is damaged"),
            _ => rest = after,
        }
    }
}

/// Checks that an end marker follows a JPEG's first scan. A thumbnail, with markers of its own, may come before that.
fn check_segments(mut rest: &[u8]) -> Option<()> {
    loop {
        rest = match *rest {
            [0xff, 0xda, ..] => return rest.windows(2).rfind(|pair| pair == b"\xff\xd9").map(drop),
            [0xff, 0xc0..=0xfe, high, low, ..] => rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?,
            _ => rest.get(1..)?,
        };
    }
}

/// Appends an image's pixels, as `0xAARRGGBB`.
pub fn decode(
    format: ImageFormat,
    bytes: &[u8],
    uses_alpha: bool,
    pixels: &mut Vec<u32>,
) -> Result<(), Box<dyn Error>> {
    let (values, channels) = match format {
        ImageFormat::Png => {
            let mut reader = png_reader(bytes)?;
            let mut values = vec![0; reader.output_buffer_size().unwrap_or_default()];
            let channels = reader.next_frame(&mut values)?.color_type.samples();
            (values, channels)
        }
        ImageFormat::Jpeg => {
            let mut decoder = jpeg_decoder(bytes);
            (decoder.decode()?, decoder.output_colorspace().map_or(3, |space| space.num_components()))
        }
    };
    let least_alpha = if uses_alpha { 0 } else { 0xff };
    let pixel = |red, green, blue, alpha: u8| u32::from_be_bytes([alpha | least_alpha, red, green, blue]);
    match channels {
        1 => pixels.extend(values.iter().map(|&grey| pixel(grey, grey, grey, 0xff))),
        2 => pixels.extend(values.as_chunks().0.iter().map(|&[grey, alpha]| pixel(grey, grey, grey, alpha))),
        3 => pixels.extend(values.as_chunks().0.iter().map(|&[red, green, blue]| pixel(red, green, blue, 0xff))),
        _ => pixels.extend(values.as_chunks().0.iter().map(|&[red, green, blue, own]| pixel(red, green, blue, own))),
    }
    Ok(())
}

fn png_reader(bytes: &[u8]) -> Result<png::Reader<Cursor<&[u8]>>, png::DecodingError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.read_info()
}

fn jpeg_decoder(bytes: &[u8]) -> JpegDecoder<ZCursor<&[u8]>> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    JpegDecoder::new_with_options(ZCursor::new(bytes), options.jpeg_set_out_colorspace(ColorSpace::RGB))
}
