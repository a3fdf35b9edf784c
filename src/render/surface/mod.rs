//! A mesh laid out for drawing.
//!
//! Sixteen neighbouring triangles make a *packet*, which holds their corners outright, one triangle a lane: projecting
//! a corner again costs less than looking it up. Sixteen packets make a *cluster*. Both have a box and a cone of
//! normals, by which most of a large mesh is passed over unread.

mod bundle;
mod normals;
mod order;
mod solid;

pub(super) use bundle::Bundle;
pub(super) use normals::CREASE;
pub use normals::corner_normals;

use super::lanes::{LANES, Lanes, StoredVectors};
use crate::geometry::{Bounds, Mesh, Point};
use bundle::Hull;
use normals::Normals;
use rayon::prelude::*;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Fewer packets than this are not worth waking a thread for.
const PACKETS_A_JOB: usize = 256;

/// A mesh prepared for drawing.
pub struct Surface {
    mesh: Arc<Mesh>,
    /// Packets measure from the middle of this box in units of its size, so `f32` serves at any scale and place.
    pub(super) bounds: Bounds,
    pub(super) packets: Vec<Packet>,
    /// For each cluster, the hulls of its packets. A surface of one packet has none.
    pub(super) clusters: Vec<Bundle>,
    /// The hulls of the clusters, sixteen at a time.
    pub(super) groups: Vec<Bundle>,
    solid: OnceLock<bool>,
    normals: OnceLock<Vec<[Normals; 3]>>,
}

/// Up to sixteen triangles.
#[derive(Clone, Copy, Default)]
pub(super) struct Packet {
    pub corners: [StoredVectors; 3],
    /// Each lane's place in the mesh. Spare lanes have -1, and three corners at one point of the packet.
    pub triangles: Lanes<i32>,
}

impl Packet {
    /// The lanes in use, with their places in the mesh.
    pub fn members(&self) -> impl Iterator<Item = (usize, usize)> {
        self.triangles.0.into_iter().map_while(|triangle| usize::try_from(triangle).ok()).enumerate()
    }
}

impl Surface {
    /// Prepares what every style needs. The rest is worked out when it is first asked for.
    pub fn new(mesh: Arc<Mesh>) -> Self {
        let is_finite = |point: &Point| point.iter().all(|value| value.is_finite());
        let bounds = Bounds::of(mesh.positions.iter().copied().filter(is_finite));
        let (centre, size) = (bounds.centre(), bounds.size());
        let points: Vec<[f32; 3]> = mesh.positions.iter().map(|p| ((p - centre) / size).cast().into()).collect();
        let corners_of = |triangle: usize| mesh.triangles[triangle].map(|corner| points[corner as usize]);

        let order = order::neighbours_together(mesh.triangles.len(), corners_of);
        let packets: Vec<Packet> =
            order.par_chunks(LANES).with_min_len(PACKETS_A_JOB).map(|triangles| pack(triangles, corners_of)).collect();
        let (mut clusters, mut groups) = (Vec::new(), Vec::new());
        if packets.len() > 1 {
            let hulls: Vec<Hull> = packets.par_iter().with_min_len(PACKETS_A_JOB).map(Hull::of_packet).collect();
            clusters = hulls.chunks(LANES).map(Bundle::new).collect();
            let hulls: Vec<Hull> = hulls.chunks(LANES).map(Hull::around).collect();
            groups = hulls.chunks(LANES).map(Bundle::new).collect();
        }
        Self { mesh, bounds, packets, clusters, groups, solid: OnceLock::new(), normals: OnceLock::new() }
    }

    /// The mesh that it was made from.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// For each packet, the smooth normals at its three corners.
    pub(super) fn normals(&self) -> &[[Normals; 3]] {
        self.normals.get_or_init(|| normals::smooth(&self.mesh, self.bounds.size(), &self.packets))
    }

    /// Works out what `studio` will ask for, a surface a thread. Left to the tiles, all would wait for the same one.
    pub(super) fn prepare_for_studio<'a>(surfaces: impl Iterator<Item = &'a Self>) {
        let fresh: Vec<&Self> = surfaces.filter(|surface| surface.normals.get().is_none()).collect();
        fresh.par_iter().for_each(|surface| _ = (surface.is_solid(), surface.normals()));
    }

    /// Whether the backs of its faces can only be seen from inside it.
    pub(super) fn is_solid(&self) -> bool {
        *self.solid.get_or_init(|| solid::is_solid(&self.mesh))
    }
}

impl fmt::Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Surface({} triangles)", self.mesh.triangles.len())
    }
}

fn pack(triangles: &[u32], corners_of: impl Fn(usize) -> [[f32; 3]; 3]) -> Packet {
    let mut packet = Packet::default();
    let spare = (-1, [corners_of(triangles[0] as usize)[0]; 3]);
    for lane in 0..LANES {
        let (triangle, corners) = triangles.get(lane).map_or(spare, |&at| (at as i32, corners_of(at as usize)));
        packet.triangles[lane] = triangle;
        for (stored, corner) in packet.corners.iter_mut().zip(corners) {
            stored.set(lane, corner);
        }
    }
    packet
}

/// A triangle's normal, or zero if it has no area.
fn unit_normal(corners: [[f32; 3]; 3]) -> nalgebra::Vector3<f32> {
    let [a, b, c] = corners.map(nalgebra::Vector3::from);
    (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default()
}
