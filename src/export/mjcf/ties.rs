//! What ties bodies together: loops as `connect`s, links as equality joints, and ropes as tendons.

use super::joints::Coordinate;
use super::{Attributes, MjcfWriter, frame_in};
use crate::export::numbers::{precise_triple, rgba, tidy};
use crate::export::xml::NO_ATTRIBUTES;
use crate::geometry::{Point, Vector};
use crate::model::{Attachment, Frames, Geom, Inertia, Model, ObjectId, PerObject, Rope, Shape};
use foldhash::{HashMap, HashSet};
use std::io;

pub struct TieEnd {
    name: String,
    point: Point,
    /// The index of the loop whose rod starts here. The site is then at the rod's far end.
    rod: Option<usize>,
}

pub fn stretching_rope<'a>(model: &Model, geom: &'a Geom) -> Option<&'a Rope> {
    let Shape::Rope(rope) = &geom.shape else { return None };
    model.stretched_ends(&rope.ends).map(|_| rope)
}

fn site_name(kind: &str, index: usize, end: usize) -> String {
    format!("{kind}{}_{}", index + 1, ["a", "b"][end])
}

/// The ends of loops and ropes, by the object that each is on.
pub fn sites(model: &Model) -> HashMap<Option<ObjectId>, Vec<TieEnd>> {
    let mut sites = HashMap::<_, Vec<_>>::default();
    let mut add = |kind: &str, index: usize, ends: [Attachment; 2], is_rod: bool| {
        for (end, Attachment { object, point }) in ends.into_iter().enumerate() {
            let rod = (is_rod && end == 0).then_some(index);
            sites.entry(object).or_default().push(TieEnd { name: site_name(kind, index, end), point, rod });
        }
    };
    for (index, closed) in model.loops.iter().enumerate().filter(|(_, closed)| closed.cam.is_empty()) {
        add("loop", index, closed.ends, closed.length > 0.0);
    }
    let ropes = model.seen_geoms().filter_map(|geom| stretching_rope(model, geom));
    ropes.enumerate().for_each(|(index, rope)| add("rope", index, rope.ends, false));
    sites
}

/// The bodies that carry the end of a loop but no mass, in a model that has some.
pub fn weightless_bodies(model: &Model, inertias: &PerObject<Inertia>) -> HashSet<ObjectId> {
    let (mut laden, mut weightless) = (HashSet::default(), HashSet::default());
    for id in model.objects.keys().filter(|&id| inertias[id].mass > 0.0) {
        model.ancestors(Some(id)).take_while(|&own| laden.insert(own)).for_each(drop);
    }
    for end in model.loops.iter().flat_map(|closed| closed.ends).filter(|_| !laden.is_empty()) {
        model.ancestors(end.object).take_while(|own| !laden.contains(own) && weightless.insert(*own)).for_each(drop);
    }
    weightless
}

impl MjcfWriter<'_, '_> {
    /// MuJoCo holds a loop only as stiffly as its bodies are heavy. Armature stands in for a mass, and adds no weight.
    pub(super) fn armature(&self, object: ObjectId, slides: bool) -> Option<(&'static str, String)> {
        let arm_squared = if slides { 1.0 } else { (self.model.size * self.metres).powi(2) / 10.0 };
        self.weightless.contains(&object).then(|| ("armature", format!("{:.1e}", self.mass / 100.0 * arm_squared)))
    }

    pub(super) fn place_sites(&mut self, object: Option<ObjectId>) -> io::Result<()> {
        for TieEnd { name, point, rod } in self.sites.remove(&object).unwrap_or_default() {
            let point = if object.is_some() { point } else { self.frame_of(None).inverse() * point };
            let place = precise_triple(point.coords * self.metres, " ");
            let Some(index) = rod else {
                self.xml.empty("site", &[("name", name), ("pos", place)])?;
                continue;
            };
            // A rod weighs nothing, so only the armature of its ball keeps its swing finite.
            let reach = self.rod(index, self.frames) * self.metres;
            let armature = format!("{:.1e}", self.typical_mass() * reach.norm_squared() / 10.0);
            self.xml.open(
                "body",
                &[("name", self.bodies.name(&format!("{}_rod", self.model.loops[index].name))), ("pos", place)],
            )?;
            self.xml.empty("joint", &[("type", "ball"), ("armature", &armature)])?;
            self.xml.empty("site", &[("name", name), ("pos", precise_triple(reach, " "))])?;
            self.xml.close("body")?;
            self.coordinates.push(Coordinate::Rod(index));
        }
        Ok(())
    }

    /// That of an average body, or a guess if none is given.
    fn typical_mass(&self) -> f64 {
        let guess = 10.0 * (self.model.size * self.metres).powi(3);
        (if self.mass > 0.0 { self.mass } else { guess }) / self.model.objects.len().max(1) as f64
    }

    /// From a loop's first end to its second, in the frame of the first's body.
    pub(super) fn rod(&self, index: usize, frames: &Frames) -> Vector {
        let [from, to] = self.model.loops[index].ends;
        frame_in(self.model, frames, from.object).inverse() * (to.to_world(frames) - from.to_world(frames))
    }

    pub(super) fn ties(&mut self) -> io::Result<()> {
        let (model, mut equalities) = (self.model, Vec::<(_, Attributes)>::new());
        for (index, closed) in model.loops.iter().enumerate().filter(|(_, closed)| closed.cam.is_empty()) {
            let [first, second] = [0, 1].map(|end| site_name("loop", index, end));
            equalities.push(("connect", vec![("name", closed.name.clone()), ("site1", first), ("site2", second)]));
        }
        // Each joint is measured from its `ref`, where the link already holds.
        for (follower, line) in
            model.couplings.iter().filter_map(|coupling| Some((coupling.follower, coupling.affine()?)))
        {
            let slope = tidy(line.scale * self.per_unit(line.variable) / self.per_unit(follower));
            let [first, second] = [follower, line.variable].map(|id| model.dofs[id].name.clone());
            equalities
                .push(("joint", vec![("joint1", first), ("joint2", second), ("polycoef", format!("0 {slope} 0 0 0"))]));
        }
        let locked = model.dofs.iter().filter(|dof| dof.range.low == dof.range.high && dof.coupling.is_none());
        equalities.extend(locked.map(|dof| ("joint", vec![("joint1", dof.name.clone())])));
        self.section("equality", equalities)?;

        let ropes: Vec<_> = model
            .seen_geoms()
            .filter_map(|geom| Some((stretching_rope(model, geom)?, rgba(geom.material.color, geom.material.opacity))))
            .collect();
        if ropes.is_empty() {
            return Ok(());
        }
        self.xml.open("tendon", NO_ATTRIBUTES)?;
        for (index, (rope, color)) in ropes.into_iter().enumerate() {
            self.xml.open("spatial", &[("width", tidy(rope.radius * self.metres)), ("rgba", color)])?;
            (0..2).try_for_each(|end| self.xml.empty("site", &[("site", site_name("rope", index, end))]))?;
            self.xml.close("spatial")?;
        }
        self.xml.close("tendon")
    }
}
