//! Attribute interpolation: finds the normal and colour at each sample, for triangles across which they vary.
//!
//! Such a triangle's visibility id is a reference to it. Once the tile is filled, each block is searched for its
//! distinct ids, so a triangle is interpolated once for each block that it shows in.

use crate::appearance::Color;
use crate::render::binning::{Backs, Binned, PacketId, normal};
use crate::render::lanes::*;
use crate::render::rgba::pack;
use crate::render::samples::Samples;
use crate::render::settings::{WARNING, highlighted};
use crate::render::tiles::Tile;

/// A reference holds, from the low bits up: a lane, this bit for a back face, and its packet's number from 1.
const BACK: i32 = LANES as i32;
const PACKET: i32 = 2 * BACK;

/// The packets that a tile's visibility ids refer to.
#[derive(Default)]
pub struct Interpolator {
    /// Each has an index into `attributes` once it is found to be visible.
    packets: Vec<(PacketId, Option<usize>)>,
    attributes: Vec<PacketAttributes>,
    /// Whether normals vary across a face.
    smooth: bool,
}

/// What is at one sample of each pixel in a block.
#[derive(Clone, Copy)]
pub struct Fragments<S: Simd> {
    /// In view space, on the side that the eye sees, and of unit length.
    pub normal: Vectors<S>,
    /// A pixel, with the low byte of the item's index in place of its alpha.
    pub color: Ints<S>,
}

impl<S: Simd> Fragments<S> {
    /// These where the mask is true, and the others elsewhere.
    #[inline(always)]
    pub fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self { normal: self.normal.or(mask, other.normal), color: mask.select(self.color, other.color) }
    }
}

/// What interpolation needs to know of a packet.
struct PacketAttributes {
    /// A ray's dot products with these are the barycentric weights of the second and third corners, and the sum of all
    /// three weights.
    weights: [StoredVectors; 3],
    normals: [StoredVectors; 3],
    colors: Option<[StoredVectors; 3]>,
    /// A bit for each lane whose corners differ in normal or colour.
    varying: u64,
}

impl Interpolator {
    pub fn clear(&mut self, smooth: bool) {
        self.smooth = smooth;
        self.packets.clear();
        self.attributes.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.packets.is_empty()
    }

    /// Visibility ids for these lanes of a packet.
    #[inline(always)]
    pub fn refer<S: Simd>(&mut self, id: PacketId, lanes: Ints<S>, fronts: Mask<S>) -> Ints<S> {
        self.packets.push((id, None));
        fronts.select(lanes, lanes + BACK) + self.packets.len() as i32 * PACKET
    }

    /// The fragments of each layer of a block, or `None` if no id there is a reference. Other samples get zeros.
    #[inline(always)]
    pub fn fragments<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        binned: &Binned,
        tile: &Tile,
        block: usize,
        samples: &Samples,
    ) -> Option<[Fragments<S>; N]> {
        let layers = samples.block::<N>(block);
        let mut pending = 0_u64;
        for (sample, layer) in layers.iter().enumerate() {
            pending |= layer.visibility_id.load(simd).simd_gt(0).to_bitmask() << (sample * LANES);
        }
        if pending == 0 {
            return None;
        }
        let sight = binned.pass.view.unproject(tile.centres(simd, block));
        let mut fragments = [Fragments { normal: Vectors::splat(simd, [0.0; 3]), color: ints(simd, 0) }; N];
        while pending != 0 {
            let first = pending.trailing_zeros() as usize;
            let visibility_id = layers[first / LANES % N].visibility_id[first % LANES];
            let found = self.look_at(binned, visibility_id, sight);
            for (sample, fragment) in fragments.iter_mut().enumerate() {
                let same = layers[sample].visibility_id.load(simd).simd_eq(visibility_id);
                *fragment = found.or(same, *fragment);
                pending &= !(same.to_bitmask() << (sample * LANES));
            }
        }
        Some(fragments)
    }

    /// Interpolates one triangle where these rays meet it. Rays that just miss it are clamped to its edge.
    #[inline(always)]
    fn look_at<S: Simd>(&mut self, binned: &Binned, visibility_id: i32, sight: Vectors<S>) -> Fragments<S> {
        let (simd, lane, is_back) = (sight.x.simd, visibility_id as usize % LANES, visibility_id & BACK != 0);
        let (id, slot) = &mut self.packets[(visibility_id / PACKET - 1) as usize];
        let slot = *slot.get_or_insert_with(|| {
            self.attributes.push(PacketAttributes::new(simd, binned, *id, self.smooth));
            self.attributes.len() - 1
        });
        let (attributes, instance) = (&self.attributes[slot], &binned.instances[id.item]);

        let mut normal = Vectors::splat(simd, attributes.normals[0].get(lane));
        let mut color = ints(simd, Color(instance.color).pixel() as i32);
        if attributes.varying >> lane & 1 == 1 {
            let scale = sight.along(attributes.weights[2].get(lane)).recip();
            let second = within(sight.along(attributes.weights[0].get(lane)) * scale, 0.0, 1.0);
            let third = within(sight.along(attributes.weights[1].get(lane)) * scale, 0.0, 1.0).min(-second + 1.0);
            normal = blend(&attributes.normals, lane, second, third).unit();
            if let Some(colors) = &attributes.colors {
                color = pack(blend(colors, lane, second, third));
            }
        }
        if is_back && instance.backs == Backs::Flagged {
            color = ints(simd, WARNING.pixel() as i32);
        }
        let color = (color & 0xff_ffff) | (id.item as i32) << 24;
        Fragments { normal: if is_back { -normal } else { normal }, color }
    }
}

/// Interpolates across a triangle, from the value at its first corner and the steps to the other two.
#[inline(always)]
fn blend<S: Simd>(steps: &[StoredVectors; 3], lane: usize, second: Floats<S>, third: Floats<S>) -> Vectors<S> {
    let simd = second.simd;
    Vectors::splat(simd, steps[0].get(lane))
        + Vectors::splat(simd, steps[1].get(lane)) * second
        + Vectors::splat(simd, steps[2].get(lane)) * third
}

#[inline(always)]
fn steps<S: Simd>([a, b, c]: [Vectors<S>; 3]) -> [StoredVectors; 3] {
    [a.store(), (b - a).store(), (c - a).store()]
}

impl PacketAttributes {
    #[inline(never)]
    fn new<S: Simd>(simd: S, binned: &Binned, id: PacketId, smooth: bool) -> Self {
        kernel!(simd, {
            let (item, instance, packet) = (&binned.items[id.item], &binned.instances[id.item], binned.packet(id));
            let mut corners = instance.corners(simd, packet);
            let normals = if smooth {
                let [a, b, c] = &item.prepared.normals()[id.packet];
                [instance.turn(a.load(simd)), instance.turn(b.load(simd)), instance.turn(c.load(simd))]
            } else {
                [if instance.mirrored { -normal(&corners) } else { normal(&corners) }; 3]
            };

            if binned.pass.view.orthographic {
                corners.iter_mut().for_each(|corner| corner.z = floats(simd, -1.0));
            }
            // Each weight is the volume that the ray spans with the other two corners, which is perspective-correct.
            let [a, b, c] = corners;
            let weights = [(c - a).cross(a).store(), a.cross(b - a).store(), (b - a).cross(c - a).store()];

            let (mesh, mut colors) = (item.prepared.mesh(), None);
            if instance.blended {
                let mut all = [StoredVectors::default(); 3];
                for (lane, triangle) in packet.members() {
                    for (stored, corner) in all.iter_mut().zip(mesh.triangles[triangle]) {
                        stored.set(lane, highlighted(mesh.colors[corner as usize], item.highlight).0.map(f32::from));
                    }
                }
                colors = Some(steps([all[0].load(simd), all[1].load(simd), all[2].load(simd)]));
            }
            let [a, b, c] = normals;
            let curved = ((b - a).dot(b - a) + (c - a).dot(c - a)).simd_gt(0.0);
            let varying = if instance.blended { u64::MAX } else { curved.to_bitmask() };
            Self { weights, normals: steps(normals), colors, varying }
        })
    }
}
