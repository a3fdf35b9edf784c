//! What a model has that some file format might not hold.

use super::dof::Dof;
use super::joint::Joint;
use super::object::Attachment;
use super::settings::View;
use super::{Model, mass};
use crate::texture::TextureMapping;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Joints,
    /// More than one joint on one object, or one that turns about another point than its pivot.
    CompoundJoints,
    StartValues,
    Speeds,
    EffortLimits,
    SpeedLimits,
    /// Friction too.
    Damping,
    AffineCouplings,
    NonlinearCouplings,
    Loops,
    Poses,
    Motions,
    /// Objects that a pose picks up.
    Holders,
    Descriptions,
    Colors,
    BlendedColors,
    Transparency,
    Textures,
    /// Those that MJCF projects on a shape, or makes from a pattern.
    ProjectedTextures,
    /// Ropes and skins between different bodies.
    Stretching,
    /// Geoms that are not seen.
    CollisionShapes,
    /// Pairs that are not checked for clashes.
    Touches,
    Traces,
    Mass,
    /// Forces, torques and a gravity of its own.
    Loads,
    Measures,
    Params,
    View,
}

impl Feature {
    /// What to call it in a list.
    pub fn name(self) -> &'static str {
        match self {
            Self::Joints => "joints and their limits",
            Self::CompoundJoints => "several joints on one object, or a joint away from its pivot",
            Self::StartValues => "start values",
            Self::Speeds => "speeds",
            Self::EffortLimits => "limits of effort",
            Self::SpeedLimits => "limits of speed",
            Self::Damping => "damping and friction",
            Self::AffineCouplings => "links",
            Self::NonlinearCouplings => "formulas in links",
            Self::Loops => "loops",
            Self::Poses => "poses",
            Self::Motions => "motions",
            Self::Holders => "picking up",
            Self::Descriptions => "descriptions",
            Self::Colors => "colours",
            Self::BlendedColors => "colours that blend across a face",
            Self::Transparency => "transparency",
            Self::Textures => "textures",
            Self::ProjectedTextures => "textures that are built in, repeated or projected",
            Self::Stretching => "shapes that stretch",
            Self::CollisionShapes => "collision shapes",
            Self::Touches => "the pairs that may touch",
            Self::Traces => "traces",
            Self::Mass => "mass and inertia",
            Self::Loads => "loads",
            Self::Measures => "measures",
            Self::Params => "params",
            Self::View => "the view",
        }
    }

    /// The feature that this is a detail of. Dropping that one drops this too.
    pub fn detail_of(self) -> Option<Self> {
        use Feature::*;
        match self {
            CompoundJoints | StartValues | Speeds | EffortLimits | SpeedLimits | Damping | AffineCouplings
            | NonlinearCouplings | Loops | Stretching => Some(Joints),
            BlendedColors => Some(Colors),
            ProjectedTextures => Some(Textures),
            Joints | Poses | Motions | Holders | Descriptions | Colors | Transparency | Textures | CollisionShapes
            | Touches | Traces | Mass | Loads | Measures | Params | View => None,
        }
    }
}

impl Model {
    pub fn features(&self) -> BTreeSet<Feature> {
        // Every field is named, so that a new one does not compile until someone decides whether it is a feature.
        let Self {
            view,
            params,
            objects,
            joints,
            collisions,
            dofs,
            geoms,
            traces,
            couplings,
            loops,
            motions,
            gravity,
            measures,
            name: _,
            up: _,
            unit: _,
            param_names: _,
            tree: _,
            point_tables: _,
            poses: _,
            includes: _,
            not_carried: _,
            open_loops: _,
            size: _,
            lookups: _,
        } = self;
        let starts_elsewhere =
            |dof: &Dof| dof.is_drivable() && dof.range.clamp(dof.first_value().unwrap_or(0.0)) != dof.range.clamp(0.0);
        let textures = || geoms.iter().filter_map(|geom| geom.material.texture.as_deref());
        let present = [
            (Feature::Joints, !dofs.is_empty()),
            (
                Feature::CompoundJoints,
                objects.iter().any(|object| object.joints().len() > 1) || joints.iter().any(Joint::has_anchor),
            ),
            (Feature::StartValues, dofs.iter().any(starts_elsewhere)),
            (Feature::Speeds, dofs.iter().any(|dof| dof.speed.is_some())),
            (Feature::EffortLimits, joints.iter().any(|joint| joint.dynamics.max_effort.is_some())),
            (Feature::SpeedLimits, joints.iter().any(|joint| joint.dynamics.max_speed.is_some())),
            (Feature::Damping, joints.iter().any(|joint| joint.dynamics.damping.or(joint.dynamics.friction).is_some())),
            (Feature::AffineCouplings, couplings.iter().any(|coupling| coupling.affine().is_some())),
            (Feature::NonlinearCouplings, couplings.iter().any(|coupling| coupling.affine().is_none())),
            (Feature::Loops, !loops.is_empty()),
            (Feature::Poses, self.has_poses()),
            (Feature::Motions, !motions.is_empty()),
            (Feature::Holders, objects.iter().any(|object| object.is_portable)),
            (Feature::Descriptions, objects.iter().any(|object| object.desc.is_some())),
            (Feature::Colors, geoms.iter().any(|geom| geom.role.is_seen)),
            (Feature::BlendedColors, geoms.iter().any(|geom| !geom.shape.mesh().colors.is_empty())),
            (Feature::Transparency, geoms.iter().any(|geom| geom.role.is_seen && geom.material.opacity < 1.0)),
            (Feature::Textures, textures().next().is_some()),
            (
                Feature::ProjectedTextures,
                textures().any(|own| own.mapping != TextureMapping::Own && own.named_file().is_none()),
            ),
            (Feature::Stretching, geoms.iter().any(|geom| self.stretched_ends(geom.shape.anchors()).is_some())),
            (Feature::CollisionShapes, !collisions.is_empty() || geoms.iter().any(|geom| !geom.role.is_seen)),
            (Feature::Touches, objects.iter().any(|object| !object.touches.is_empty())),
            (Feature::Traces, !traces.is_empty()),
            (
                Feature::Mass,
                objects.iter().any(|object| object.mass != mass::Mass::Unstated || object.inertial.is_some()),
            ),
            (Feature::Loads, self.has_loads() || *gravity != mass::EARTH_GRAVITY),
            (Feature::Measures, !measures.names.is_empty()),
            (Feature::Params, !params.is_empty()),
            (Feature::View, *view != View::default()),
        ];
        present.into_iter().filter_map(|(feature, is_present)| is_present.then_some(feature)).collect()
    }

    /// Two of the points that lie on different bodies, if there are any.
    pub fn stretched_ends(&self, points: &[Attachment]) -> Option<[Attachment; 2]> {
        let (first, others) = points.split_first()?;
        others.iter().find(|other| self.body_of(other.object) != self.body_of(first.object)).map(|&far| [*first, far])
    }
}
