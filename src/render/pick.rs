//! Picking by ray casting. It uses the same BVH as drawing does, so it reads few triangles.

use super::camera::Ray;
use super::list::{DrawList, Item};
use crate::geometry::Point;
use crate::geometry::bvh::raycast;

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
        for (index, item) in
            self.items.iter().enumerate().filter(|(_, item)| item.alpha() > 0 && passes_near(ray, item))
        {
            if let Some(found) = distance_to(ray, item, distance) {
                (nearest, distance) = (Some(index), found);
            }
        }
        nearest.map(|item| Hit { item, point: ray.origin + ray.direction * distance })
    }
}

/// A bounding-sphere test, which avoids inverting the matrices of most items.
fn passes_near(ray: &Ray, item: &Item) -> bool {
    let (bounds, linear) = (&item.prepared.bvh.bounds, item.transform.fixed_view::<3, 3>(0, 0));
    let centre = item.transform.transform_point(&bounds.centre());
    let reach = linear.abs() * bounds.extent() * 0.51;
    (centre - ray.origin).cross(&ray.direction).norm_squared() <= reach.norm_squared()
}

/// Casts the ray in mesh space. Its direction is not normalised again, so the result is a world distance.
pub(super) fn distance_to(ray: &Ray, item: &Item, limit: f64) -> Option<f64> {
    let inverse = item.transform.fixed_view::<3, 3>(0, 0).try_inverse()?;
    let start = inverse * (ray.origin - item.transform.fixed_view::<3, 1>(0, 3));
    raycast(item.prepared.mesh(), &item.prepared.bvh, (start, inverse * ray.direction), limit, item.two_sided)
}
