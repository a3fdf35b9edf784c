//! Which item shows at each sample of a picture: an ID buffer, which the renderer fills.
//!
//! It tells which items are seen to meet, and gives the outlines of the areas to fill. Those are traced from the samples
//! and so are not exact, but they lie under the lines, and stray by less than half a line's width.

use crate::appearance::{Background, Color};
use crate::canvas::Pixel;
use crate::geometry::polyline::{Polyline, simplified};
use crate::limits::PICTURE_SIDE;
use crate::render::{Camera, DrawList, Image, RenderSettings, Renderer};
use nalgebra::Vector2;

pub struct ItemMap {
    image: Image,
    /// The picture's own size.
    size: [usize; 2],
}

impl ItemMap {
    /// `density` is the number of samples to a pixel's width. The faces take their items' numbers for colours.
    pub fn new(
        renderer: &mut Renderer,
        mut faces: DrawList,
        (camera, size): (&Camera, [usize; 2]),
        settings: &RenderSettings,
        density: f64,
    ) -> Self {
        let density = density.min(PICTURE_SIDE.most as f64 / size[0].max(size[1]) as f64);
        let rows = (size[1] as f64 * density).floor().max(1.0);
        let density = rows / size[1] as f64;
        let mut image =
            Image::new([((size[0] as f64 * density).ceil() as usize).min(PICTURE_SIDE.most), rows as usize]);
        faces
            .items
            .iter_mut()
            .zip(0..)
            .for_each(|(item, index)| (item.color, item.highlight) = (Color::hex(index), 0.0));
        let settings = RenderSettings { background: Background::Transparent, antialias: false, ..*settings };
        renderer.draw(&faces, &Camera { shift: camera.shift * density, ..*camera }, &settings, &mut image);
        Self { image, size }
    }

    /// The number of the item that a sample shows. The back of a face, where those are shown, has one that no item has.
    fn item(sample: u32) -> Option<usize> {
        (sample != 0).then_some(sample as usize & 0xff_ffff)
    }

    /// The pairs of items that show side by side somewhere. Only they can be seen to intersect.
    pub fn neighbours(&self) -> Vec<[usize; 2]> {
        let (samples, mut pairs) = (self.image.pixels(), Vec::new());
        for step in [1, self.image.width] {
            for (&one, &other) in samples.iter().zip(&samples[step..]).filter(|(one, other)| one != other) {
                pairs.extend(Self::item(one.min(other)).zip(Self::item(one.max(other))).map(<[_; 2]>::from));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// The rings round each of `count` areas, and round its holes. `area_of` gives the area of an item.
    pub fn outlines(&self, count: usize, area_of: impl Fn(usize) -> usize) -> Vec<Vec<Polyline>> {
        let (samples, [width, height]) = (self.image.pixels(), self.image.size().map(|side| side as i32));
        let area_at = |at: Vector2<i32>| {
            let is_inside = (0..width).contains(&at.x) && (0..height).contains(&at.y);
            is_inside.then(|| Self::item(samples[(at.y * width + at.x) as usize]))?.map(&area_of)
        };
        let half = |[width, height]: [usize; 2]| Vector2::new(width as f64, height as f64) / 2.0;
        let to_pixel =
            |at: Pixel| (at - half(self.image.size())) * (self.size[1] as f64 / f64::from(height)) + half(self.size);
        let (mut rings, mut is_traced) = (vec![Vec::new(); count], vec![false; samples.len()]);
        for first in (0..height).flat_map(|y| (0..width).map(move |x| Vector2::new(x, y))) {
            let is_new = |&area: &usize| {
                area_at(first - Vector2::y()) != Some(area) && !is_traced[(first.y * width + first.x) as usize]
            };
            let Some(area) = area_at(first).filter(is_new) else { continue };
            // Walk round the area from the top of this sample, with the outside on the left.
            let (mut ring, mut at, mut ahead) = (Vec::new(), first, Vector2::<i32>::x());
            loop {
                let left = Vector2::new(ahead.y, -ahead.x);
                ring.push(Pixel::new(0.5, 0.5) + at.cast() + left.cast() / 2.0);
                if ahead.x == 1 && std::mem::replace(&mut is_traced[(at.y * width + at.x) as usize], true) {
                    break;
                }
                (at, ahead) = match [at + ahead, at + ahead + left].map(|next| area_at(next) == Some(area)) {
                    [false, _] => (at, -left),
                    [true, false] => (at + ahead, ahead),
                    [true, true] => (at + ahead + left, left),
                };
            }
            let ring = simplified(&ring, 0.9);
            rings[area].extend((ring.len() > 3).then(|| ring.into_iter().map(to_pixel).collect()));
        }
        rings
    }
}
