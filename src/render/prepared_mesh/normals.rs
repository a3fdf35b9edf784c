//! Smooth normals, packed into 30 bits each.

use super::Packet;
use crate::geometry::{Mesh, bvh::LEAVES_A_JOB, corner_normals};
use crate::render::lanes::*;
use nalgebra::Vector3;
use rayon::prelude::*;

/// A coordinate of a unit vector takes ten bits.
const UNIT: f32 = 511.0;

/// A unit normal for each lane.
#[derive(Clone, Copy, Default)]
pub struct Normals(Lanes<i32>);

impl Normals {
    fn set(&mut self, lane: usize, normal: Vector3<f32>) {
        let bits = |value: f32| (value * UNIT + (UNIT + 0.5)) as i32;
        self.0[lane] = bits(normal.x) << 20 | bits(normal.y) << 10 | bits(normal.z);
    }

    #[inline(always)]
    pub fn differ<S: Simd>(&self, simd: S, other: &Self) -> Mask<S> {
        self.0.load(simd).simd_ne(other.0.load(simd))
    }

    /// The normals, all about `UNIT` long.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        let bits = self.0.load(simd);
        let stored = Vectors { x: to_floats(bits >> 20), y: to_floats((bits >> 10) & 1023), z: to_floats(bits & 1023) };
        stored - Vectors::splat(simd, [UNIT; 3])
    }
}

/// The normals at the three corners of each packet.
pub fn smooth(mesh: &Mesh, size: f64, packets: &[Packet]) -> Vec<[Normals; 3]> {
    let normals_of = corner_normals(mesh, size);
    let of_packet = |packet: &Packet| {
        let mut all = [Normals::default(); 3];
        for (lane, triangle) in packet.members() {
            for (normals, normal) in all.iter_mut().zip(normals_of(triangle)) {
                normals.set(lane, normal);
            }
        }
        all
    };
    packets.par_iter().with_min_len(LEAVES_A_JOB).map(of_packet).collect()
}
