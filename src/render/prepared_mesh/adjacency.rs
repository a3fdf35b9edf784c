//! What lies across each edge of a packet's triangles, which tells creases and silhouettes from other edges.

use super::Packet;
use crate::geometry::{Bounds, Mesh, smooth_neighbours};
use crate::render::lanes::StoredVectors;

/// For one edge of each triangle: that from corner 0, 1 or 2 to the next.
#[derive(Clone, Copy, Default)]
pub struct Adjacency {
    /// A bit for each lane whose edge is a crease or a border.
    pub creases: u16,
    /// In the other lanes, the third corner of the triangle across the edge.
    pub apex: StoredVectors,
}

/// `bounds` are those that the packets' coordinates are measured in.
pub fn find(mesh: &Mesh, bounds: &Bounds, packets: &[Packet]) -> Vec<[Adjacency; 3]> {
    let (centre, size) = (bounds.centre(), bounds.size());
    let apexes_of = smooth_neighbours(mesh, size);
    let of_packet = |packet: &Packet| {
        let mut edges = [Adjacency::default(); 3];
        for (lane, triangle) in packet.members() {
            for (edge, apex) in edges.iter_mut().zip(apexes_of(triangle)) {
                match apex {
                    Some(apex) => edge.apex.set(lane, ((mesh.positions[apex as usize] - centre) / size).cast().into()),
                    None => edge.creases |= 1 << lane,
                }
            }
        }
        edges
    };
    // Not in parallel: this runs under a lock, which another job on the same thread may be after.
    packets.iter().map(of_packet).collect()
}
