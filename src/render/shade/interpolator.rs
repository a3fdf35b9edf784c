//! Attribute interpolation: finds the normal and colour at samples, for triangles across which they vary.
//!
//! Such a triangle's visibility id is its place in the tile's tables. A packet's rows of those tables are worked out
//! when one of its triangles is first found to be visible, and each lane then gathers its own row.

use super::sampler::Footprint;
use super::{surface, texturing};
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
    /// For each id, a normal of any length. The constant's fourth number holds a pixel, which for vertex colours is
    /// only an alpha, in its low byte.
    normals: Vec<AttributePlanes>,
    /// For each id with vertex colours, a colour and what to divide it by.
    colors: Vec<AttributePlanes>,
    /// For each id with a texture, its coordinates, a spare number and what to divide them by.
    uvs: Vec<AttributePlanes>,
    /// For each packet, its item if that has a texture, or else -1. It may end early.
    textured: Vec<i32>,
    /// Whether normals may vary across a face, and whether any worked out so far do.
    smooth: bool,
    has_curves: bool,
    /// Whether a colour may vary across a face.
    pub has_patterns: bool,
}

/// What is at sixteen samples.
#[derive(Clone, Copy)]
pub struct Fragments<S: Simd> {
    /// In view space, on the side that the eye sees, and of any length.
    pub normal: Vectors<S>,
    /// A pixel, whose alpha does not multiply its colour.
    pub color: Ints<S>,
}

impl Interpolator {
    pub fn clear(&mut self, smooth: bool) {
        (self.smooth, self.has_curves, self.has_patterns) = (smooth, false, false);
        self.waiting.clear();
        self.waiting.push(None);
        self.textured.clear();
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
        self.has_patterns |= binned.instances[id.item].blended | binned.instances[id.item].textured;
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
        if self.has_patterns {
            color = self.patterns(binned, ids, sight, color);
        }
        Fragments { normal, color }
    }

    /// Applies vertex colours and textures to the triangles' own pixels.
    #[inline(never)]
    fn patterns<S: Simd>(&mut self, binned: &Binned, ids: &Lanes<i32>, sight: Vectors<S>, own: Ints<S>) -> Ints<S> {
        let simd = own.simd;
        kernel!(simd, {
            let (ids, mut color) = (ids.load(simd), own);
            let blended = (own >> 8).simd_eq(0) & ids.simd_gt(0);
            if blended.any_true() {
                let ([x, y, z, divisor], _) =
                    evaluate(&self.colors, &(blended.to_vector() & ids).into(), sight, false, true);
                let pixels = pack(Vectors { x, y, z } * divisor.recip());
                color = blended.select((pixels & 0x00ff_ffff) | (own << 24), color);
            }
            if self.textured.is_empty() {
                return color;
            }
            self.textured.resize(self.waiting.len(), -1);
            let items = look_up(&self.textured, ids >> LANES.ilog2());
            let mut waiting = items.simd_ge(0);
            while let Some(first) = each_lane(waiting).next() {
                let same = items.simd_eq(items[first]);
                // The other lanes copy the first, so that they ask for no more filtering than it does.
                let footprint = self.footprint(binned, same.select(ids, ints(simd, ids[first])), sight);
                color = same.select(texturing::apply(&binned.items[items[first] as usize], &footprint, color), color);
                waiting &= !same;
            }
            color
        })
    }

    #[inline(always)]
    fn footprint<S: Simd>(&self, binned: &Binned, ids: Ints<S>, sight: Vectors<S>) -> Footprint<S> {
        let (simd, is_one, ids) = (ids.simd, ids.simd_eq(ids[0]).all_true(), Lanes::from(ids));
        let mut values = term(simd, &self.uvs, &ids, is_one, 0);
        let slopes = [term(simd, &self.uvs, &ids, is_one, 1), term(simd, &self.uvs, &ids, is_one, 2)];
        for (index, value) in values.iter_mut().enumerate() {
            *value = slopes[0][index].mul_add(sight.x, slopes[1][index].mul_add(sight.y, *value));
        }
        let per_divisor = values[3].recip();
        let (uv, per_pixel) =
            ([values[0] * per_divisor, values[1] * per_divisor], per_divisor / binned.pass.view.screen_distance);
        let mut steps = [uv; 2];
        for (step, [u, v, _, divisor]) in steps.iter_mut().zip(slopes) {
            // The quotient rule.
            *step = [(u - uv[0] * divisor) * per_pixel, (v - uv[1] * divisor) * per_pixel];
        }
        Footprint { uv, steps }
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
            let ([red, green, blue], alpha) = (instance.color, instance.alpha);
            let own = i32::from_be_bytes(if instance.blended { [0, 0, 0, alpha] } else { [alpha, red, green, blue] });
            let mut color = ints(simd, own);
            if instance.backs == Backs::Flagged {
                color = fronts.select(color, ints(simd, WARNING.pixel() as i32));
            }
            store(&mut self.normals, number, planes, [color.bitcast(), zero.x, zero.x]);

            if instance.blended || instance.textured {
                self.work_out_patterns(simd, binned, id, number);
            }
        })
    }

    /// Fills in a packet's rows of vertex colours and of texture coordinates.
    #[inline(never)]
    fn work_out_patterns<S: Simd>(&mut self, simd: S, binned: &Binned, id: PacketId, number: usize) {
        let (item, instance, packet) = (&binned.items[id.item], &binned.instances[id.item], binned.packet(id));
        let (mesh, highlight) = (item.prepared.mesh(), if instance.textured { 0.0 } else { item.highlight });
        let color = |triangle: usize, corner: usize| {
            highlighted(mesh.colors[mesh.triangles[triangle][corner] as usize], highlight).0.map(f32::from)
        };
        let uv = |triangle: usize, corner: usize| [mesh.uvs[triangle][corner][0], mesh.uvs[triangle][corner][1], 0.0];
        if instance.textured {
            self.textured.resize(self.waiting.len(), -1);
            self.textured[number] = id.item as i32;
        }
        let colors = instance.blended.then(|| (&mut self.colors, packet.attribute(color)));
        let uvs = instance.textured.then(|| (&mut self.uvs, packet.attribute(uv)));
        kernel!(simd, {
            let [p, q, r] = weights(instance.corners(simd, packet), binned.pass.view.orthographic);
            for (table, [a, b, c]) in [colors, uvs].into_iter().flatten() {
                let values = [a.load(simd), b.load(simd), c.load(simd)];
                store(table, number, [weigh(values, &p), weigh(values, &q), weigh(values, &r)], [p[0], q[0], r[0]]);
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
