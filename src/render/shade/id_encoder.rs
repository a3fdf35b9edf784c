//! Chooses the visibility id that a triangle writes to its samples.
//!
//! An id is either a finished pixel, which is negative or zero, or a positive reference into the tile's
//! [`Interpolator`].

use super::{Interpolator, flat};
use crate::appearance::{Color, Style};
use crate::render::binning::{Backs, Binned, ItemSelection, PacketId};
use crate::render::lanes::*;
use crate::render::rgba::{pack, values};
use crate::render::samples::FAR;
use crate::render::settings::{RenderSettings, WARNING};

/// A drawn edge lies within this many pixels of the true one.
const EDGE_REACH: f32 = 1.5;

#[derive(Clone, Copy)]
pub enum IdEncoding {
    /// Faces of one colour are shaded at once, with lighting of this strength.
    Flat(f32),
    /// Faces are their item's colour, unlit.
    Plain,
    /// Faces are the background's colour, and biased back so that they never hide their own edges.
    Unseen,
    /// Every face is looked up again, for its smooth normals.
    Smooth,
    /// Only the inverse depth matters, and only where it is positive.
    Shadow,
    /// The same, but the backs of a solid are 1. They show only where the near plane has cut it open.
    Section,
}

pub struct IdEncoder<'a> {
    pub encoding: IdEncoding,
    /// The visibility id where there is no triangle.
    pub empty: i32,
    pub interpolator: &'a mut Interpolator,
}

impl<'a> IdEncoder<'a> {
    pub fn new(settings: &RenderSettings, interpolator: &'a mut Interpolator) -> Self {
        let (encoding, empty) = match settings.style {
            Style::Studio => (IdEncoding::Smooth, 0),
            Style::Flat => (IdEncoding::Flat(settings.light()), settings.empty_pixel() as i32),
            Style::Lines => (IdEncoding::Plain, settings.empty_pixel() as i32),
            Style::Wire | Style::Xray => (IdEncoding::Unseen, settings.empty_pixel() as i32),
        };
        Self { encoding, empty, interpolator }
    }

    /// The slope-scaled depth bias, in pixels.
    #[inline(always)]
    pub fn depth_bias(&self) -> f32 {
        if matches!(self.encoding, IdEncoding::Unseen) { EDGE_REACH } else { 0.0 }
    }

    /// The inverse depth where there is no triangle.
    #[inline(always)]
    pub fn farthest(&self) -> f32 {
        if matches!(self.encoding, IdEncoding::Shadow) { 0.0 } else { FAR }
    }

    /// The visibility ids for a packet with these corners in view space.
    #[inline(always)]
    pub fn visibility_ids<S: Simd>(
        &mut self,
        binned: &Binned,
        id: PacketId,
        corners: &[Vectors<S>; 3],
        fronts: Mask<S>,
    ) -> Ints<S> {
        let (simd, instance) = (fronts.token(), &binned.instances[id.item]);
        let unflagged = if instance.backs == Backs::Flagged { fronts } else { Mask::splat(simd, true) };
        match self.encoding {
            IdEncoding::Flat(light)
                if !(instance.blended || instance.textured) && binned.pass.selection != ItemSelection::Translucent =>
            {
                let color = values(simd, Color(instance.color)).or(unflagged, values(simd, WARNING));
                pack(flat::shade(color, binned.pass.view.normal_toward_eye(corners), light))
            }
            IdEncoding::Plain => pack(values(simd, Color(instance.color)).or(unflagged, values(simd, WARNING))),
            IdEncoding::Section if instance.backs == Backs::Drawn && binned.items[id.item].prepared.is_solid() => {
                fronts.select(ints(simd, 0), ints(simd, 1))
            }
            IdEncoding::Shadow | IdEncoding::Section => ints(simd, 0),
            IdEncoding::Flat(_) | IdEncoding::Smooth => self.interpolator.refer(binned, id, corners, fronts),
            IdEncoding::Unseen => unflagged.select(ints(simd, self.empty), ints(simd, WARNING.pixel() as i32)),
        }
    }
}
