//! The distinct parts of a model, each with the places where it is used.

use super::gather::{Batch, batches};
use crate::export::precision;
use crate::geometry::fabrication::{Landmarks, Profile, lay_flat};
use crate::geometry::{Mesh, volume};
use crate::model::{Model, ObjectId};
use indexmap::IndexMap;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A solid in millimetres, laid flat.
pub struct Workpiece {
    pub mesh: Mesh,
    /// If it is flat.
    pub profile: Option<Profile>,
    landmarks: Landmarks,
}

pub struct DistinctPart {
    /// Or why there is nothing to make.
    pub workpiece: Result<Workpiece, String>,
    pub uses: Vec<PartUse>,
}

pub struct PartUse {
    pub object: Option<ObjectId>,
    /// Its mesh file's stem, in an object that has several.
    pub file: Option<String>,
    /// In kg.
    pub mass: Option<f64>,
}

impl Workpiece {
    fn new(mut mesh: Mesh) -> Self {
        precision::recentre(&mut mesh);
        let profile = lay_flat(&mut mesh).then(|| Profile::of(&mesh)).flatten();
        Self { landmarks: Landmarks::of(&mesh, profile.as_ref()), mesh, profile }
    }
}

/// In the order of the objects that first use them. What stretches comes last.
pub fn distinct_parts(model: &Model) -> Vec<DistinctPart> {
    let (batches, mut unlike) = (batches(model), IndexMap::<_, _, foldhash::fast::FixedState>::default());
    let kinds: Vec<_> = batches
        .iter()
        .map(|batch| {
            let entry = unlike.entry(batch.key());
            let kind = entry.index();
            entry.or_insert(batch);
            kind
        })
        .collect();
    let make = |batch: &&Batch| {
        let (solids, fault) = batch.solids();
        Vec::from_iter(solids.into_iter().map(|solid| Ok(Workpiece::new(solid))).chain(fault.map(Err)))
    };
    let made: Vec<_> = Vec::from_iter(unlike.into_values()).par_iter().map(make).collect();
    let mut catalogue = Catalogue::default();
    // For each kind of batch: its parts, with their volumes.
    let mut enter = |workpiece: Result<Workpiece, String>| {
        let size = workpiece.as_ref().map_or(f64::NAN, |own| volume(&own.mesh));
        (catalogue.enter(workpiece), size)
    };
    let contents: Vec<Vec<_>> = made.into_iter().map(|own| own.into_iter().map(&mut enter).collect()).collect();

    let (mut parts, inertias) = (catalogue.parts, model.inertias().ok());
    let placed: Vec<_> = batches
        .iter()
        .zip(kinds)
        .flat_map(|(batch, kind)| contents[kind].iter().map(move |&own| (batch, own)))
        .collect();
    for own in placed.chunk_by(|one, next| one.0.object == next.0.object) {
        let whole: f64 = own.iter().map(|(_, (_, volume))| volume).sum();
        // A robot's file gives the mass of a link, and not how it is shared among the link's parts.
        let is_even = |id: &ObjectId| own.len() == 1 || model.objects[*id].inertial.is_none();
        for &(&Batch { object, ref file, .. }, (part, volume)) in own {
            let mass = object
                .filter(is_even)
                .zip(inertias)
                .map(|(id, all)| all[id].mass * volume / whole)
                .filter(|&mass| mass > 0.0);
            parts[part].uses.push(PartUse { object, file: file.clone(), mass });
        }
    }
    let mut stretching = BTreeMap::<_, Vec<_>>::new();
    for geom in model.seen_geoms().filter(|geom| geom.shape.rigid().is_none()) {
        stretching.entry(geom.object).or_default().push(PartUse { object: geom.object, file: None, mass: None });
    }
    let why = || Err("a rope, or planes that stretch".to_owned());
    parts.extend(stretching.into_values().map(|uses| DistinctPart { workpiece: why(), uses }));
    parts
}

#[derive(Default)]
struct Catalogue {
    parts: Vec<DistinctPart>,
    /// The bits of each part's signature, which sort as it does, and its index.
    by_signature: BTreeSet<(u64, usize)>,
}

impl Catalogue {
    /// Returns the index of the part that it is the same as, which may be a new one.
    fn enter(&mut self, workpiece: Result<Workpiece, String>) -> usize {
        if let Ok(Workpiece { landmarks, .. }) = &workpiece {
            let [low, own, high] =
                [-1.0, 0.0, 1.0].map(|side| (landmarks.signature() + side * landmarks.tolerance).max(0.0).to_bits());
            let is_same = |&part: &usize| {
                self.parts[part].workpiece.as_ref().is_ok_and(|known| known.landmarks.is_congruent(landmarks))
            };
            if let Some(known) =
                self.by_signature.range((low, 0)..=(high, usize::MAX)).map(|&(_, part)| part).find(is_same)
            {
                return known;
            }
            self.by_signature.insert((own, self.parts.len()));
        }
        self.parts.push(DistinctPart { workpiece, uses: Vec::new() });
        self.parts.len() - 1
    }
}
