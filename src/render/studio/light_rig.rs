//! The light rig: where the lights and the ground are.
//!
//! The lights turn with the camera, as if the model were on a turntable, so every side is well lit. Ground and shadows
//! are worked out in *floor space*: X and Y along the ground from the middle of the stage, and Z up from it, in units
//! of the stage's size.

use crate::geometry::{Bounds, Point, Transform, Vector};
use crate::render::DrawList;
use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use nalgebra::Matrix3;

/// Toward the key light, relative to a level camera: right, up, and back.
const KEY: [f64; 3] = [-0.46, 0.8, 0.39];
/// How much stronger the key light is for being nearer by the stage's size.
const FALLOFF: f64 = 0.4;
/// The least margin of the caster bounds around the stage, as a fraction of the stage's size.
const LEEWAY: f64 = 0.08;

pub struct LightRig {
    pub world_to_floor: Transform,
    pub view_to_floor: Matrix3x4,
    pub exact_view_to_floor: Transform,
    /// The length of view space's unit in floor space.
    pub unit: f64,
    /// Whether the ground is seen from above.
    pub looks_down: bool,
    /// How far the key light is along the ground, for each unit of its height.
    pub slant: [f64; 2],
    /// In view space: up, toward the key light, and toward a bright panel under it, which shows only in reflections.
    pub up: [f32; 3],
    pub key: [f32; 3],
    pub panel: [f32; 3],
    /// The key light's strength at a point in view space is the dot product with the first, plus the second.
    pub falloff: ([f32; 3], f32),
    /// The part of floor space in which things cast shadows.
    pub caster_bounds: Bounds,
    /// One over the square of the distance at which the ground has faded out.
    pub fading: f32,
    /// Grid lines per unit, and a point where two of them cross, in floor space.
    pub density: f32,
    pub crossing: [f32; 2],
    /// Turns a direction in view space into floor space, keeping its length.
    pub turn: [[f32; 3]; 3],
}

impl LightRig {
    pub fn new(list: &DrawList, view: &ViewSpace) -> Self {
        let (bounds, up) = (list.stage.bounds, list.stage.up);
        let axes = Matrix3::from_columns(&[Vector::x(), up.cross(&Vector::x()), up]).transpose();
        let (foot, size) = (bounds.centre() - up * bounds.extent().dot(&up) / 2.0, bounds.size());
        let world_to_floor = (axes / size).to_homogeneous().prepend_translation(&-foot.coords);

        let view_to_floor = world_to_floor * view.matrix.try_inverse().unwrap_or_default();
        let (unit, eye) = (view_to_floor.column(0).norm(), view_to_floor.column(3).xyz());
        let turn = view_to_floor.fixed_view::<3, 3>(0, 0) / unit;
        let to_view = |direction: Vector| (turn.transpose() * direction).cast().into();
        let right = turn.column(0).into_owned();
        let key = (right * KEY[0] + Vector::z() * KEY[1] + right.cross(&Vector::z()) * KEY[2]).normalize();

        let half = (axes * bounds.extent()).abs() / size / 2.0;
        let stage = Bounds { low: Point::new(-half.x, -half.y, 0.0), high: Point::new(half.x, half.y, 2.0 * half.z) };
        let (spacing, origin) = (list.stage.grid_spacing(view.size[1] as usize) / size, world_to_floor.column(3));
        Self {
            world_to_floor,
            view_to_floor: Matrix3x4::new(&view_to_floor),
            exact_view_to_floor: view_to_floor,
            unit,
            looks_down: if view.orthographic { turn.m33 } else { eye.z } > 0.0,
            slant: [key.x / key.z, key.y / key.z],
            up: to_view(Vector::z()),
            key: to_view(key),
            panel: to_view(key.xy().normalize().push(-0.2).normalize()),
            falloff: (to_view(key * unit * FALLOFF), (1.0 + (eye - stage.centre().coords).dot(&key) * FALLOFF) as f32),
            caster_bounds: caster_bounds(list, &world_to_floor, &stage),
            fading: (half.xy().norm() * 1.6 + 0.65).powi(-2) as f32,
            density: spacing.recip() as f32,
            crossing: [0, 1].map(|axis| origin[axis].rem_euclid(spacing) as f32),
            turn: turn.transpose().cast().into(),
        }
    }
}

/// The stage, with a margin for items outside it. It grows in steps, so that shadows keep still while a joint moves.
fn caster_bounds(list: &DrawList, world_to_floor: &Transform, stage: &Bounds) -> Bounds {
    let mut stray = Vector::zeros();
    for item in &list.items {
        let (to_floor, bounds) = (world_to_floor * item.transform, &item.prepared.bvh.bounds);
        let centre = to_floor.transform_point(&bounds.centre());
        let reach = to_floor.fixed_view::<3, 3>(0, 0).abs() * bounds.extent() / 2.0;
        stray = stray.sup(&(centre + reach - stage.high)).sup(&(stage.low - centre + reach));
    }
    let margin = stray.map(|by| LEEWAY * (by / LEEWAY).max(1.0).log2().ceil().min(6.0).exp2());
    Bounds { low: stage.low - margin.xy().push(0.0), high: stage.high + margin }
}
