//! An item's per-frame data: its matrix to view space, its colour and how it is culled.

use super::Pass;
use crate::appearance::Color;
use crate::geometry::Vector;
use crate::render::Item;
use crate::render::lanes::*;
use crate::render::prepared_mesh::Packet;
use crate::render::settings::highlighted;
use nalgebra::{Matrix3, Vector3};

/// What becomes of faces that are seen from behind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Backs {
    #[default]
    Culled,
    Drawn,
    /// Drawn in the warning colour.
    Flagged,
}

/// What the kernels need to know of an item in this frame.
#[derive(Clone, Copy, Default)]
pub struct Instance {
    /// From packet coordinates to view space.
    pub to_view: Matrix3x4,
    /// Whether the matrix turns counter-clockwise corners clockwise.
    pub mirrored: bool,
    /// The eye in homogeneous packet coordinates. Zeros turn off normal-cone culling.
    pub eye: [f32; 4],
    pub backs: Backs,
    pub color: [u8; 3],
    /// Whether the mesh has vertex colours, which replace `color`.
    pub blended: bool,
    /// Whether its colour is a texture's tint, to which no highlight has been applied.
    pub textured: bool,
    pub alpha: u8,
    pub depth_bias: u8,
}

impl Instance {
    pub fn new(item: &Item, pass: &Pass) -> Self {
        let (prepared, view) = (&item.prepared, &pass.view);
        let (to_view, (size, centre)) = (view.matrix * item.transform, prepared.scale);
        let inset = if pass.inset_spheres { prepared.inset } else { 1.0 };
        let linear: Matrix3<f64> = to_view.fixed_view::<3, 3>(0, 0) * (size * inset);
        let offset = (to_view * centre.to_homogeneous()).xyz();

        let may_look_inside = || {
            let reach = linear.abs() * prepared.bvh.bounds.extent() / (2.0 * size);
            if view.orthographic {
                return offset.z + reach.z > f64::from(-view.near);
            }
            // The near plane's corners are farther from the eye than its middle.
            let near = f64::from(view.near * (1.0 + (view.size[0] + view.size[1]) / view.screen_distance));
            (offset.abs() - reach).max() <= near
        };
        let backs = match item.two_sided || pass.backs == Backs::Drawn {
            true if prepared.is_solid() && !may_look_inside() && !item.has_holes() => Backs::Culled,
            true => Backs::Drawn,
            false => pass.backs,
        };
        let uses_cones = backs == Backs::Culled && !pass.keeps_backs && !prepared.meshlets.is_empty();
        let eye = uses_cones.then(|| linear.try_inverse()).flatten().map(|inverse| match view.orthographic {
            true => (inverse * Vector::z()).normalize().push(0.0),
            false => (inverse * -offset).push(1.0),
        });
        let textured = item.mapped_texture().is_some();
        let Color(color) = match &item.texture {
            Some(_) if textured => item.color,
            Some(texture) => highlighted(texture.mean_under(item.color), item.highlight),
            None => highlighted(item.color, item.highlight),
        };
        Self {
            to_view: Matrix3x4 { rows: linear.transpose().cast().into(), offset: offset.cast().into() },
            mirrored: linear.determinant() < 0.0,
            eye: eye.unwrap_or_default().cast().into(),
            backs,
            color,
            blended: prepared.has_vertex_colors,
            textured,
            alpha: item.alpha(),
            depth_bias: item.depth_bias,
        }
    }

    /// Transforms normals from packet coordinates into unit normals in view space.
    #[inline(always)]
    pub fn turn<S: Simd>(&self, normals: Vectors<S>) -> Vectors<S> {
        // The matrix of cofactors keeps a normal at right angles to its face, however unevenly that is stretched.
        let [a, b, c] = self.to_view.rows.map(Vector3::from);
        let outward = if self.mirrored { -1.0 } else { 1.0 };
        normals.times(&[b.cross(&c), c.cross(&a), a.cross(&b)].map(|row| (row * outward).into())).unit()
    }

    /// A packet's corners in view space.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, packet: &Packet) -> [Vectors<S>; 3] {
        let [a, b, c] = &packet.corners;
        [self.to_view.apply(a.load(simd)), self.to_view.apply(b.load(simd)), self.to_view.apply(c.load(simd))]
    }

    /// Which triangles are front-facing, given which run counter-clockwise in the picture.
    #[inline(always)]
    pub fn fronts<S: Simd>(&self, counter_clockwise: Mask<S>) -> Mask<S> {
        if self.mirrored { !counter_clockwise } else { counter_clockwise }
    }
}
