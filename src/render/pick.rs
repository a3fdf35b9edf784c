//! What a line of sight meets first. It walks the same boxes that drawing does, so it reads few triangles.

use super::lanes::LANES;
use super::surface::Bundle;
use super::{DrawList, Item, Ray};
use crate::geometry::{Point, Vector};

/// Where a ray meets an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// An index into [`DrawList::items`].
    pub item: usize,
    pub point: Point,
}

impl DrawList {
    /// The nearest face that can be seen along a ray.
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        let (mut nearest, mut distance) = (None, f64::INFINITY);
        for (index, item) in self.items.iter().enumerate().filter(|(_, item)| passes_near(ray, item)) {
            if let Some(found) = Probe::new(ray, item, distance).and_then(Probe::search) {
                (nearest, distance) = (Some(index), found);
            }
        }
        nearest.map(|item| Hit { item, point: ray.origin + ray.direction * distance })
    }
}

/// A test against a ball around the item, which spares most items the inverse of their matrix.
fn passes_near(ray: &Ray, item: &Item) -> bool {
    let (bounds, linear) = (&item.surface.bounds, item.transform.fixed_view::<3, 3>(0, 0));
    let centre = item.transform.transform_point(&bounds.centre());
    let reach = linear.abs() * bounds.extent() * 0.51;
    (centre - ray.origin).cross(&ray.direction).norm_squared() <= reach.norm_squared()
}

/// A ray in a mesh's own coordinates, along which distances are still the world's.
struct Probe<'a> {
    item: &'a Item,
    /// Its point nearest the mesh, from which corners are measured with little rounding, and how far along that is.
    origin: Point,
    lead: f64,
    direction: Vector,
    /// Nothing farther than this matters.
    limit: f64,
}

impl<'a> Probe<'a> {
    fn new(ray: &Ray, item: &'a Item, limit: f64) -> Option<Self> {
        let inverse = item.transform.fixed_view::<3, 3>(0, 0).try_inverse()?;
        let start = inverse * (ray.origin - item.transform.fixed_view::<3, 1>(0, 3));
        let direction = inverse * ray.direction;
        let lead = (item.surface.bounds.centre() - start).dot(&direction) / direction.norm_squared();
        Some(Self { item, origin: start + direction * lead, lead, direction, limit })
    }

    /// The distance to the nearest face within the limit.
    fn search(mut self) -> Option<f64> {
        let (surface, start) = (&*self.item.surface, self.limit);
        if surface.packets.len() == 1 {
            self.try_packet(0);
        }
        for (group, bundle) in surface.groups.iter().enumerate() {
            for cluster in self.boxes_met(bundle, group) {
                self.boxes_met(&surface.clusters[cluster], cluster).for_each(|packet| self.try_packet(packet));
            }
        }
        (self.limit < start).then_some(self.limit)
    }

    /// The indices of the boxes that the ray enters, in the bundle with this index.
    fn boxes_met(&self, bundle: &Bundle, index: usize) -> impl Iterator<Item = usize> + use<> {
        let bounds = &self.item.surface.bounds;
        let origin = (self.origin - bounds.centre()) / bounds.size();
        let slowness = self.direction.map(|speed| bounds.size() / speed);
        let met: [bool; LANES] = std::array::from_fn(|lane| {
            let (centre, half) = (bundle.centre.get(lane), bundle.half.get(lane));
            let (mut enter, mut leave) = (-self.lead, self.limit - self.lead);
            for axis in 0..3 {
                let side = |sign: f32| (f64::from(centre[axis] + sign * half[axis]) - origin[axis]) * slowness[axis];
                enter = enter.max(side(-1.0).min(side(1.0)));
                leave = leave.min(side(-1.0).max(side(1.0)));
            }
            enter <= leave
        });
        (0..bundle.count).filter(move |&lane| met[lane]).map(move |lane| index * LANES + lane)
    }

    fn try_packet(&mut self, packet: usize) {
        let (surface, mesh) = (&self.item.surface, self.item.surface.mesh());
        for (_, triangle) in surface.packets[packet].members() {
            let [a, b, c] = mesh.triangles[triangle].map(|corner| mesh.positions[corner as usize] - self.origin);
            // Neighbours get exactly opposite values for the edge that they share, so no ray slips between them.
            let sides = [a.cross(&b), b.cross(&c), c.cross(&a)].map(|side| side.dot(&self.direction));
            let (front, back) = (sides.iter().all(|&side| side <= 0.0), sides.iter().all(|&side| side >= 0.0));
            if front != back && (front || self.item.two_sided) {
                let normal = (b - a).cross(&(c - a));
                let distance = self.lead + normal.dot(&a) / normal.dot(&self.direction);
                if (0.0..self.limit).contains(&distance) {
                    self.limit = distance;
                }
            }
        }
    }
}
