//! Chooses the mark that a triangle leaves on its samples.
//!
//! A mark is either a finished pixel, which is negative or zero, or a positive reference into the tile's [`Facets`].

use super::{Facets, flat};
use crate::appearance::{Color, Style};
use crate::render::lanes::*;
use crate::render::look::{Look, WARNING};
use crate::render::rgba::{pack, values};
use crate::render::scene::{Backs, PacketId, Scene};

/// An edge's ink lies within this many pixels of it.
const EDGE_REACH: f32 = 1.5;

#[derive(Clone, Copy)]
pub enum Marking {
    /// Faces of one colour are shaded at once, with this much light.
    Flat(f32),
    /// Faces are the background's colour, and set back so that they never hide their own edges.
    Unseen,
    /// Every face is looked up again, for its smooth normals.
    Smooth,
    /// Only the nearness matters.
    Nothing,
}

pub struct Marker<'a> {
    pub marking: Marking,
    /// The mark where there is no triangle.
    pub empty: i32,
    pub facets: &'a mut Facets,
}

impl<'a> Marker<'a> {
    pub fn new(look: &Look, facets: &'a mut Facets) -> Self {
        let (marking, empty) = match look.style {
            Style::Studio => (Marking::Smooth, 0),
            Style::Flat => (Marking::Flat(look.light()), look.empty_pixel() as i32),
            Style::Wire | Style::Xray => (Marking::Unseen, look.empty_pixel() as i32),
        };
        Self { marking, empty, facets }
    }

    /// By how many pixels' worth of its slope a triangle is pushed back.
    #[inline(always)]
    pub fn setback(&self) -> f32 {
        if matches!(self.marking, Marking::Unseen) { EDGE_REACH } else { 0.0 }
    }

    /// The marks for triangles with these corners in view space, which come from these lanes of a packet.
    #[inline(always)]
    pub fn marks<S: Simd>(
        &mut self,
        scene: &Scene,
        id: PacketId,
        lanes: Ints<S>,
        corners: &[Vectors<S>; 3],
        fronts: Mask<S>,
    ) -> Ints<S> {
        let (simd, placed) = (lanes.simd, &scene.placed[id.item]);
        let unflagged = if placed.backs == Backs::Flagged { fronts } else { Mask::splat(simd, true) };
        match self.marking {
            Marking::Flat(light) if !placed.blended => {
                let color = values(simd, Color(placed.color)).or(unflagged, values(simd, WARNING));
                pack(flat::shade(color, scene.pass.view.normal_toward_eye(corners), light))
            }
            Marking::Nothing => lanes,
            Marking::Flat(_) | Marking::Smooth => self.facets.refer(id, lanes, fronts),
            Marking::Unseen => unflagged.select(ints(simd, self.empty), ints(simd, WARNING.pixel() as i32)),
        }
    }
}
