use crate::render::Image;
use png::{ColorType, DeflateCompression, Encoder, Filter};
use std::io::{self, Write};

/// Writes a PNG file, with an alpha channel only if some pixel needs one.
pub fn write_png(image: &Image, out: impl Write) -> io::Result<()> {
    let opaque = image.pixels().iter().all(|pixel| pixel >> 24 == 0xff);
    let color = if opaque { ColorType::Rgb } else { ColorType::Rgba };
    let side = |length: usize| u32::try_from(length).map_err(io::Error::other);
    let mut encoder = Encoder::new(out, side(image.width)?, side(image.height)?);
    encoder.set_color(color);
    encoder.set_filter(Filter::Paeth);
    // The usual deflate would take longer than loading and drawing do, for a file hardly smaller.
    encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
    let mut file = encoder.write_header()?;

    let mut rows = file.stream_writer_with_size(1 << 16)?;
    let mut bytes = vec![0; image.width * color.samples()];
    for row in image.pixels().chunks(image.width) {
        let rgba = row.iter().map(|pixel| pixel.rotate_left(8).to_be_bytes());
        if opaque {
            bytes.as_chunks_mut().0.iter_mut().zip(rgba).for_each(|(out, [rgb @ .., _])| *out = rgb);
        } else {
            bytes.as_chunks_mut().0.iter_mut().zip(rgba).for_each(|(out, rgba)| *out = rgba);
        }
        rows.write_all(&bytes)?;
    }
    rows.finish()?;
    Ok(file.finish()?)
}
