//! Attribute interpolation: finds the normal and colour at samples, for triangles across which they vary.
//!
//! Such a triangle's visibility id is its place in the tile's tables. A packet's rows of those tables are worked out
//! when one of its triangles is first found to be visible, and each lane then gathers its own row.

use super::surface;
use crate::appearance::Color;
use crate::render::binning::{Backs, Binned, PacketId, normal};
use crate::render::lanes::*;
use crate::render::rgba::pack;
use crate::render::settings::{WARNING, highlighted};

/// Four numbers that vary across a triangle as `constant + x·across + y·down`, for the ray through (x, y, -1).
type AttributePlanes = [Quad; 3];

/// The packets that a tile's visibility ids refer to. An id is `LANES · packet + lane`, and packet 0 is no packet.
#[derive(Default)]
pub struct Interpolator {
    /// Each packet with a bit for each front face, until its planes are worked out.
    waiting: Vec<Option<(PacketId, u16)>>,
    /// For each id, its [`surface`], if `smooth`.
    surfaces: Vec<i32>,
    /// For each id, a normal of any length. The constant's fourth number holds a pixel, or 0 for vertex colours.
    normals: Vec<AttributePlanes>,
    /// For each id with vertex colours, a colour and what to divide it by.
    colors: Vec<AttributePlanes>,
    /// Whether normals may vary across a face, and whether any worked out so far do.
    smooth: bool,
    has_curves: bool,
    pub has_vertex_colors: bool,
}

/// What is at sixteen samples.
#[derive(Clone, Copy)]
pub struct Fragments<S: Simd> {
    /// In view space, on the side that the eye sees, and of any length.
    pub normal: Vectors<S>,
    /// A pixel.
    pub color: Ints<S>,
}

impl Interpolator {
    pub fn clear(&mut self, smooth: bool) {
        (self.smooth, self.has_curves, self.has_vertex_colors) = (smooth, false, false);
        self.waiting.clear();
        self.waiting.push(None);
        self.surfaces.clear();
        self.surfaces.extend([0; LANES]);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.len() <= 1
    }

    /// Visibility ids for a packet, given its corners in view space.
    #[inline(always)]
    pub fn refer<S: Simd>(
        &mut self,
        binned: &Binned,
        id: PacketId,
        corners: &[Vectors<S>; 3],
        fronts: Mask<S>,
    ) -> Ints<S> {
        self.has_vertex_colors |= binned.instances[id.item].blended;
        let first = self.waiting.len() * LANES;
        self.waiting.push(Some((id, fronts.to_bitmask() as u16)));
        if self.smooth {
            prefetch(fronts.token(), &binned.items[id.item].prepared.normals()[id.packet]);
            let surfaces = surface::encode(binned.pass.view.normal_toward_eye(corners), id.item);
            self.surfaces.extend_from_slice(&surfaces.to_array());
        }
        LANE.load(fronts.token()) + first as i32
    }

    /// For each visibility id, its [`surface`].
    #[inline(always)]
    pub fn surfaces(&self) -> &[i32] {
        &self.surfaces
    }

    /// Interpolates triangles where the rays through these points at Z = 1 meet them.
    #[inline(always)]
    pub fn fragments<S: Simd>(&mut self, binned: &Binned, ids: &Lanes<i32>, sight: Vectors<S>) -> Fragments<S> {
        let simd = sight.x.simd;
        let is_one = ids.load(simd).simd_eq(ids[0]).all_true();
        for &id in &ids.0[..if is_one { 1 } else { LANES }] {
            if self.waiting[id as usize / LANES].is_some() {
                self.work_out(simd, binned, id as usize / LANES);
            }
        }
        let ([x, y, z, _], color) = evaluate(&self.normals, ids, sight, is_one, self.has_curves);
        let (normal, mut color) = (Vectors { x, y, z }, color.bitcast::<Ints<S>>());
        let blended = color.simd_eq(0) & ids.load(simd).simd_gt(0);
        if blended.any_true() {
            color = blended.select(self.blend(blended.select(ids.load(simd), ints(simd, 0)), sight), color);
        }
        Fragments { normal, color }
    }

    #[inline(never)]
    fn blend<S: Simd>(&self, ids: Ints<S>, sight: Vectors<S>) -> Ints<S> {
        kernel!(ids.simd, {
            let ([x, y, z, divisor], _) = evaluate(&self.colors, &ids.into(), sight, false, true);
            pack(Vectors { x, y, z } * divisor.recip())
        })
    }

    /// Fills in a packet's rows of the tables.
    #[inline(never)]
    fn work_out<S: Simd>(&mut self, simd: S, binned: &Binned, number: usize) {
        let Some((id, fronts)) = self.waiting[number].take() else { return };
        kernel!(simd, {
            let (item, instance, packet) = (&binned.items[id.item], &binned.instances[id.item], binned.packet(id));
            let (corners, fronts) = (instance.corners(simd, packet), Mask::from_bitmask(simd, fronts.into()));
            let (zero, side) = (Vectors::splat(simd, [0.0; 3]), fronts.select(floats(simd, 1.0), floats(simd, -1.0)));
            let (mut planes, orthographic) = ([zero; 3], binned.pass.view.orthographic);
            if self.smooth {
                let [a, b, c] = &item.prepared.normals()[id.packet];
                let (first, curved) = (instance.turn(a.load(simd)), a.differ(simd, b) | a.differ(simd, c));
                planes[0] = first * side;
                if curved.any_true() {
                    self.has_curves = true;
                    let normals = [first, instance.turn(b.load(simd)), instance.turn(c.load(simd))];
                    for (plane, weights) in planes.iter_mut().zip(&weights(corners, orthographic)) {
                        *plane = (weigh(normals, weights) * side).or(curved, *plane);
                    }
                }
            } else {
                planes[0] = normal(&corners) * if instance.mirrored { -side } else { side };
            }
            let mut color = ints(simd, if instance.blended { 0 } else { Color(instance.color).pixel() as i32 });
            if instance.backs == Backs::Flagged {
                color = fronts.select(color, ints(simd, WARNING.pixel() as i32));
            }
            store(&mut self.normals, number, planes, [color.bitcast(), zero.x, zero.x]);

            if instance.blended {
                let (mesh, mut all) = (item.prepared.mesh(), [StoredVectors::default(); 3]);
                for (lane, triangle) in packet.members() {
                    for (stored, corner) in all.iter_mut().zip(mesh.triangles[triangle]) {
                        stored.set(lane, highlighted(mesh.colors[corner as usize], item.highlight).0.map(f32::from));
                    }
                }
                let (colors, [p, q, r]) =
                    ([all[0].load(simd), all[1].load(simd), all[2].load(simd)], weights(corners, orthographic));
                let planes = [weigh(colors, &p), weigh(colors, &q), weigh(colors, &r)];
                store(&mut self.colors, number, planes, [p[0], q[0], r[0]]);
            }
        })
    }
}

/// For each term of the [`AttributePlanes`]: the sum of the three barycentric weights, and the second and third corners' own.
///
/// Each weight is the volume that the ray spans with the other two corners, which is perspective-correct.
#[inline(always)]
fn weights<S: Simd>(mut corners: [Vectors<S>; 3], orthographic: bool) -> [[Floats<S>; 3]; 3] {
    if orthographic {
        corners.iter_mut().for_each(|corner| corner.z = floats(corner.z.simd, -1.0));
    }
    let ([a, b, c], all) = (corners, normal(&corners));
    let scale = all.dot(a).recip();
    let [all, second, third] = [all * scale, (c - a).cross(a) * scale, a.cross(b - a) * scale];
    [[-all.z, -second.z, -third.z], [all.x, second.x, third.x], [all.y, second.y, third.y]]
}

#[inline(always)]
fn weigh<S: Simd>([a, b, c]: [Vectors<S>; 3], &[all, second, third]: &[Floats<S>; 3]) -> Vectors<S> {
    a.mul_add(all, (b - a).mul_add(second, (c - a) * third))
}

#[inline(always)]
fn store<S: Simd>(table: &mut Vec<AttributePlanes>, number: usize, planes: [Vectors<S>; 3], fourths: [Floats<S>; 3]) {
    if table.len() < (number + 1) * LANES {
        table.resize((number + 1) * LANES, AttributePlanes::default());
    }
    let rows = &mut table[number * LANES..][..LANES];
    for (term, (Vectors { x, y, z }, fourth)) in planes.into_iter().zip(fourths).enumerate() {
        scatter([x, y, z, fourth], |lane, quad| rows[lane][term] = quad);
    }
}

/// The four numbers of each lane's planes, and the fourth's constant alone. `is_one` says that all ids are the same.
#[inline(always)]
fn evaluate<S: Simd>(
    table: &[AttributePlanes],
    ids: &Lanes<i32>,
    sight: Vectors<S>,
    is_one: bool,
    varies: bool,
) -> ([Floats<S>; 4], Floats<S>) {
    let mut values = term(sight.x.simd, table, ids, is_one, 0);
    let constant = values[3];
    if varies {
        for (index, by) in [(1, sight.x), (2, sight.y)] {
            for (value, slope) in values.iter_mut().zip(term(by.simd, table, ids, is_one, index)) {
                *value = slope.mul_add(by, *value);
            }
        }
    }
    (values, constant)
}

#[inline(always)]
fn term<S: Simd>(simd: S, table: &[AttributePlanes], ids: &Lanes<i32>, is_one: bool, index: usize) -> [Floats<S>; 4] {
    if is_one {
        let [x, y, z, w] = table[ids[0] as usize][index];
        return [floats(simd, x), floats(simd, y), floats(simd, z), floats(simd, w)];
    }
    gather(
        simd,
        #[inline(always)]
        |lane| &table[ids[lane] as u32 as usize][index],
    )
}
