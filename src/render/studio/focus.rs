//! Finds the depth of what a picture mostly shows, for the close-up's shadow map to cover.

use crate::render::Camera;
use crate::render::binning::Binned;
use crate::render::pick::distance_to;

/// Rays are cast through a grid of so many pixels each way.
const RAYS: usize = 4;
/// A ray through a dense thicket gives up after so many items.
const MOST_ITEMS: usize = 8;
/// The target's depth is kept while what is seen lies within so many of the picture's heights in front of it, and behind
/// it. Shadows then keep still while a joint moves.
const LEEWAY: [f64; 2] = [0.75, 0.5];
/// In perspective, it must also be at least this fraction of the way to the target.
const NEAREST: f64 = 0.55;

/// A depth in view space, where the target's is 1.
pub fn focus(binned: &Binned, camera: &Camera) -> f64 {
    let (view, size) = (&binned.pass.view, binned.pass.tiling.size);
    let (lens, mut tried) = (camera.lens(size), Vec::new());
    let depth_at = |index: usize| {
        let pixel = [(index % RAYS, 0), (index / RAYS, 1)].map(|(nth, axis)| (2 * nth + 1) * size[axis] / (2 * RAYS));
        let ray = lens.ray(pixel.map(|at| at as f64 + 0.5).into());
        tried.clear();
        for item in binned.items_at(pixel) {
            if tried.len() == MOST_ITEMS {
                break;
            } else if !tried.contains(&item) {
                tried.push(item);
            }
        }
        let hits = tried.iter().filter_map(|&item| distance_to(&ray, &binned.items[item], f64::INFINITY));
        Some(-view.matrix.transform_point(&(ray.origin + ray.direction * hits.reduce(f64::min)?)).z)
    };
    let mut depths: Vec<f64> = (0..RAYS * RAYS).filter_map(depth_at).collect();
    depths.sort_unstable_by(f64::total_cmp);
    let height = f64::from(view.size[1] / view.screen_distance);
    let nearest = if view.orthographic { f64::MIN } else { NEAREST };
    let near_target = (1.0 - LEEWAY[0] * height).max(nearest)..1.0 + LEEWAY[1] * height;
    depths.get(depths.len() / 2).copied().filter(|median| !near_target.contains(median)).unwrap_or(1.0)
}
