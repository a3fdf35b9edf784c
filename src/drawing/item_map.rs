//! Which item shows at each sample of a picture: an ID buffer, which the renderer fills.
//!
//! Whatever is hidden is hidden by an item that shows, and only items that show side by side can be seen to intersect.
//! So a heap of items costs no more than those that can be seen. One that falls between the samples is thinner than its
//! own lines, which cover whatever it fails to hide.
//!
//! The outlines of the areas to fill are traced from the samples too. They lie under the lines, and stray by less than
//! half a line's width.

use crate::appearance::{Background, Color};
use crate::canvas::Pixel;
use crate::geometry::polyline::{Polyline, simplified};
use crate::geometry::{Bounds, Vector};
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

    /// Samples to a pixel's width.
    fn density(&self) -> f64 {
        self.image.height as f64 / self.size[1] as f64
    }

    fn to_pixel(&self, sample: Pixel) -> Pixel {
        (sample - half(self.image.size())) / self.density() + half(self.size)
    }

    /// Lists each item that shows within a sample of a segment. Of many, some may be listed twice.
    pub fn items_along(&self, ends: [Pixel; 2], found: &mut Vec<usize>) {
        const RECENT: usize = 12;
        let [from, to] = ends.map(|end| (end - half(self.size)) * self.density() + half(self.image.size()));
        let (steps, samples, [width, height]) =
            (((to - from).amax() / 2.0).ceil().max(1.0), self.image.pixels(), self.image.size());
        let mut last = 0;
        found.clear();
        for at in (0..=steps as u32).map(|step| from.lerp(&to, f64::from(step) / steps)) {
            let around =
                |at: f64, side: usize| ((at - 1.0) as usize).min(side - 1)..=((at + 1.0) as usize).min(side - 1);
            for &sample in around(at.y, height).flat_map(|row| &samples[row * width..][around(at.x, width)]) {
                if std::mem::replace(&mut last, sample) != sample {
                    let is_new = |item: &usize| !found[found.len().saturating_sub(RECENT)..].contains(item);
                    found.extend(Self::item(sample).filter(is_new));
                }
            }
        }
    }

    /// The pairs of items that show side by side, each with the box in which they do. Those with the longest border
    /// are first.
    pub fn neighbours(&self) -> Vec<([usize; 2], Bounds)> {
        let (samples, width, mut borders) = (self.image.pixels(), self.image.width, Vec::new());
        for step in [1, width] {
            for (at, (&one, &other)) in
                samples.iter().zip(&samples[step..]).enumerate().filter(|(_, (one, other))| one != other)
            {
                borders.extend(Self::item(one.min(other)).zip(Self::item(one.max(other))).map(|pair| (pair, at)));
            }
        }
        borders.sort_unstable();
        let mut borders: Vec<_> = borders.chunk_by(|one, next| one.0 == next.0).collect();
        borders.sort_by_key(|border| std::cmp::Reverse(border.len()));
        // Two items may meet in a wedge, which is too thin for the samples for some way.
        let margin = Vector::new(16.0, 16.0, f64::MAX);
        let boxed = |border: &&[((usize, usize), usize)]| {
            let places =
                border.iter().map(|(_, at)| self.to_pixel(Pixel::new((at % width) as f64, (at / width) as f64)));
            let Bounds { low, high } = Bounds::of(places.map(|pixel| pixel.coords.push(0.0).into()));
            (border[0].0.into(), Bounds { low: low - margin, high: high + margin })
        };
        borders.iter().map(boxed).collect()
    }

    /// The rings round each of `count` areas, and round its holes. `area_of` gives the area of an item.
    pub fn outlines(&self, count: usize, area_of: impl Fn(usize) -> usize) -> Vec<Vec<Polyline>> {
        let (samples, [width, height]) = (self.image.pixels(), self.image.size().map(|side| side as i32));
        let area_at = |at: Vector2<i32>| {
            let is_inside = (0..width).contains(&at.x) && (0..height).contains(&at.y);
            is_inside.then(|| Self::item(samples[(at.y * width + at.x) as usize]))?.map(&area_of)
        };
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
            rings[area].extend((ring.len() > 3).then(|| ring.into_iter().map(|at| self.to_pixel(at)).collect()));
        }
        rings
    }
}

fn half([width, height]: [usize; 2]) -> Vector2<f64> {
    Vector2::new(width as f64, height as f64) / 2.0
}
