//! The formats that are written, and which of a model's features each holds.

use crate::appearance::Keyword;
use crate::model::{Feature, Model};
use crate::paths;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Urdf,
    Mjcf,
    Ini,
    Glb,
    Stl,
    Obj,
}

impl Keyword for ExportFormat {
    const WORDS: &[(&str, Self)] = &[
        ("urdf", Self::Urdf),
        ("xml", Self::Mjcf),
        ("ini", Self::Ini),
        ("glb", Self::Glb),
        ("stl", Self::Stl),
        ("obj", Self::Obj),
    ];
}

impl ExportFormat {
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_word(&paths::extension(path))
    }

    pub fn name(self) -> String {
        if self == Self::Mjcf { "MJCF".into() } else { self.word().to_uppercase() }
    }

    /// What becomes of a feature. The match is exhaustive, so that a new one cannot vanish in silence.
    pub fn support(self, feature: Feature) -> Support {
        use {ExportFormat::*, Feature::*};
        let held_by = |formats: &[Self]| if formats.contains(&self) { Support::Held } else { Support::Dropped };
        match feature {
            Joints | AffineCouplings | EffortLimits | Damping | Mass | CollisionShapes => held_by(&[Urdf, Mjcf, Ini]),
            CompoundJoints if self == Ini => Support::Refused,
            CompoundJoints => held_by(&[Urdf, Mjcf]),
            SpeedLimits => held_by(&[Urdf, Ini]),
            Touches => held_by(&[Ini]),
            NonlinearCouplings | Loops | Stretching if matches!(self, Urdf | Mjcf) => Support::Lossy,
            StartValues | Poses => held_by(&[Mjcf, Ini]),
            Motions | Holders | Stretching => held_by(&[Glb]),
            Colors | Transparency | Textures => held_by(&[Urdf, Mjcf, Ini, Glb, Obj]),
            ProjectedTextures => held_by(&[Urdf, Mjcf, Glb, Obj]),
            BlendedColors => held_by(&[Ini, Glb, Obj]),
            NonlinearCouplings | Loops | Speeds | Descriptions | Traces | Loads | Measures | Params | View => {
                Support::Dropped
            }
        }
    }

    /// The model's features that have this level of support. Details of a dropped feature are not listed separately.
    pub fn features(self, model: &Model, support: Support) -> impl Iterator<Item = Feature> {
        let is_listed = move |feature: &Feature| {
            let goes_with_whole = feature.detail_of().is_some_and(|whole| self.support(whole) == Support::Dropped);
            self.support(*feature) == support && !(support == Support::Dropped && goes_with_whole)
        };
        model.features().into_iter().filter(is_listed)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Support {
    Held,
    /// It is left out, with a warning.
    Dropped,
    /// Without it the model moves differently, so it is left out only if that is asked for.
    Lossy,
    Refused,
}
