//! A mesh laid out for drawing.
//!
//! Each leaf of its BVH becomes a *packet* of sixteen triangles, one a lane. A packet stores corners, not indices,
//! because projecting a corner again costs less than gathering it. Each branch becomes a *meshlet* of sixteen packets.
//! Their boxes and normal cones let most of a large mesh be culled unread.

mod adjacency;
mod bvh_node;
mod normals;

pub(super) use bvh_node::BvhNode;

use super::lanes::{LANES, Lanes, StoredVectors};
use crate::geometry::bvh::{self, Bvh, LEAVES_A_JOB};
use crate::geometry::{self, BentEdge, Mesh, Point, shapes};
use adjacency::Adjacency;
use normals::Normals;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::f64::consts::PI;
use std::fmt;
use std::sync::{Arc, OnceLock};

const _: () = assert!(bvh::WIDTH == LANES);

/// A mesh prepared for drawing.
pub struct PreparedMesh {
    mesh: Arc<Mesh>,
    /// Packet coordinates are the BVH's: centred on its bounds, in units of their size.
    pub(crate) bvh: Bvh,
    /// From packet coordinates to the mesh's: multiply by the first, and add the second.
    pub(super) scale: (f64, Point),
    pub(super) packets: Vec<Packet>,
    /// For each meshlet, the bounds of its packets. A mesh of one packet has none.
    pub(super) meshlets: Vec<BvhNode>,
    /// The bounds of the meshlets, sixteen at a time.
    pub(super) groups: Vec<BvhNode>,
    /// What it is scaled by in a pass that insets spheres.
    pub(super) inset: f64,
    pub(super) has_vertex_colors: bool,
    solid: OnceLock<bool>,
    normals: OnceLock<Vec<[Normals; 3]>>,
    adjacency: OnceLock<Vec<[Adjacency; 3]>>,
    bent_edges: OnceLock<Vec<BentEdge>>,
}

/// Up to sixteen triangles.
#[derive(Clone, Copy, Default)]
pub(super) struct Packet {
    pub corners: [StoredVectors; 3],
    /// Each lane's triangle index in the mesh. Unused lanes have -1, and a degenerate triangle inside the packet.
    pub triangles: Lanes<i32>,
}

impl Packet {
    /// The lanes in use, with their triangle indices.
    pub fn members(&self) -> impl Iterator<Item = (usize, usize)> {
        self.triangles.0.into_iter().map_while(|triangle| usize::try_from(triangle).ok()).enumerate()
    }

    /// Three numbers for each corner, given its triangle's index in the mesh and its place in that.
    pub fn attribute(&self, at: impl Fn(usize, usize) -> [f32; 3]) -> [StoredVectors; 3] {
        let mut all = [StoredVectors::default(); 3];
        for (lane, triangle) in self.members() {
            all.iter_mut().enumerate().for_each(|(corner, stored)| stored.set(lane, at(triangle, corner)));
        }
        all
    }
}

impl PreparedMesh {
    /// Prepares what every style needs. The rest is worked out when it is first asked for.
    pub fn new(mesh: Arc<Mesh>) -> Self {
        let (bvh, points) = Bvh::new(&mesh);
        let corners_of = |triangle: usize| mesh.triangles[triangle].map(|corner| points[corner as usize]);
        let packets =
            bvh.order.par_chunks(LANES).with_min_len(LEAVES_A_JOB).map(|leaf| pack(leaf, corners_of)).collect();
        let [meshlets, groups] =
            [&bvh.leaves, &bvh.branches].map(|level| level.chunks(LANES).map(BvhNode::new).collect());
        Self {
            scale: (bvh.bounds.size(), bvh.bounds.centre()),
            has_vertex_colors: !mesh.colors.is_empty(),
            inset: inset(&mesh),
            mesh,
            bvh,
            packets,
            meshlets,
            groups,
            solid: OnceLock::new(),
            normals: OnceLock::new(),
            adjacency: OnceLock::new(),
            bent_edges: OnceLock::new(),
        }
    }

    /// The mesh that it was made from.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// For each packet, the smooth normals at its three corners. There are none before
    /// [`PreparedMesh::prepare_for_studio`].
    pub(super) fn normals(&self) -> &[[Normals; 3]] {
        self.normals.get().map_or(&[], Vec::as_slice)
    }

    /// For each packet, what lies across its triangles' three edges.
    pub(super) fn adjacency(&self) -> &[[Adjacency; 3]] {
        self.adjacency.get_or_init(|| adjacency::find(&self.mesh, &self.bvh.bounds, &self.packets))
    }

    /// The edges that a line drawing may show.
    pub fn bent_edges(&self) -> &[BentEdge] {
        self.bent_edges.get_or_init(|| geometry::bent_edges(&self.mesh))
    }

    /// Computes what `studio` needs.
    pub(super) fn prepare_for_studio<'a>(meshes: impl Iterator<Item = &'a Self>) {
        // They are worked out in parallel, and so not under the lock, which another job on the thread may be after.
        let compute = |own: &Self| _ = own.normals.set(normals::smooth(&own.mesh, own.scale.0, &own.packets));
        Self::prepare(meshes.filter(|own| own.normals.get().is_none()), compute);
    }

    /// Computes what creases and silhouettes need.
    pub(super) fn prepare_for_creases<'a>(meshes: impl Iterator<Item = &'a Self>) {
        Self::prepare(meshes.filter(|own| own.adjacency.get().is_none()), |own| _ = own.adjacency());
    }

    /// Runs `compute` once on each mesh, side by side. Done lazily, every tile would wait for the same mesh.
    fn prepare<'a>(fresh: impl Iterator<Item = &'a Self>, compute: fn(&Self)) {
        let mut fresh = Vec::from_iter(fresh);
        fresh.sort_unstable_by_key(|&own| (Reverse(own.packets.len()), std::ptr::from_ref(own)));
        fresh.dedup_by(|a, b| std::ptr::eq(*a, *b));
        fresh.into_par_iter().for_each(|own| _ = rayon::join(|| own.is_solid(), || compute(own)));
    }

    /// Whether the backs of its faces can only be seen from inside it.
    pub(crate) fn is_solid(&self) -> bool {
        *self.solid.get_or_init(|| geometry::is_solid(&self.mesh))
    }
}

impl fmt::Debug for PreparedMesh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "PreparedMesh({} triangles)", self.mesh.triangles.len())
    }
}

fn inset(mesh: &Arc<Mesh>) -> f64 {
    if Arc::ptr_eq(mesh, &shapes::SPHERE) {
        // The cosine of half the angle of a round shape's facet, by the first terms of its series.
        1.0 - PI * PI / (2 * shapes::SIDES * shapes::SIDES) as f64
    } else if Arc::ptr_eq(mesh, &shapes::CAPSULE_END) {
        // Or the rim of the cylinder's flat end would show through here and there.
        1.0003
    } else {
        1.0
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
