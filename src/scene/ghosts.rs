//! Ghosts: other poses of a model, drawn faintly beneath the present one.

use super::{PosedScene, Scene};
use crate::appearance::{Background, Color};
use crate::diagnostic::{Checked, Diagnostic};
use crate::drawing::INK;
use crate::geometry::Point;
use crate::kinematics::{Mechanism, Posing, State};
use crate::limits::GHOSTS;
use crate::render::{RenderSettings, Stage, backdrop};
use std::sync::Arc;

/// A pose to draw faintly. Its mechanism may be another than the picture's, such as one with other params.
#[derive(Clone)]
pub struct Ghost {
    /// What is posed.
    pub mechanism: Arc<Mechanism>,
    /// Its pose.
    pub state: State,
}

impl Ghost {
    /// So many poses of the cycle that plays from a pose. With that pose, they are evenly spaced in time.
    pub fn of_cycle(mechanism: &Arc<Mechanism>, posing: &Posing, count: usize) -> Checked<Vec<Self>> {
        Self::check_count(count)?;
        let still = || {
            Diagnostic::error("nothing comes round by itself, so there is no cycle to take ghosts from")
                .hint("give `--sweep JOINT=FROM:TO` as well")
        };
        let states = mechanism.play(posing, [0.0, mechanism.period(posing)?.ok_or_else(still)?], count + 1)?;
        let mut ghosts: Vec<_> = states
            .take(count + 1)
            .map(|state| Ok(Self { mechanism: mechanism.clone(), state: state? }))
            .collect::<Checked<_>>()?;
        ghosts.remove(0);
        Ok(ghosts)
    }

    /// Fails if one picture cannot have so many.
    pub fn check_count(count: usize) -> Checked<()> {
        match GHOSTS.is_passed_by(count as f64) {
            true => Err(Diagnostic::error(format!("{count} ghosts are past {GHOSTS}"))),
            false => Ok(()),
        }
    }

    /// It as things to draw, and some points round it. `main` is the picture's own scene.
    pub(super) fn posed(&self, main: &Scene, stage: Stage) -> (PosedScene, Vec<Point>) {
        let is_other = !Arc::ptr_eq(&self.mechanism, &main.mechanism);
        let own = is_other.then(|| Scene::new(self.mechanism.clone(), Some(main)));
        let scene = own.as_ref().unwrap_or(main);
        let posed = scene.pose(&self.state, stage, &[], |_| 0.0);
        let hull = scene.hull(&posed.frames);
        (posed, hull)
    }
}

/// How ghosts are drawn in a picture with these settings.
pub struct GhostLook {
    /// They give the model alone, on nothing.
    pub settings: RenderSettings,
    /// For lines.
    pub ink: Color,
    pub opacity: f32,
}

impl GhostLook {
    pub fn new(settings: &RenderSettings, count: usize) -> Self {
        let is_dark = backdrop(settings.background).is_some_and(|color| !color.is_light());
        Self {
            settings: RenderSettings {
                background: Background::Transparent,
                ground: false,
                hidden_lines: false,
                ..*settings
            },
            ink: if is_dark { Color::hex(0xffffff) } else { INK },
            // A crowd of them would add up to a solid.
            opacity: (0.7 / (count as f32).sqrt()).clamp(0.08, 0.28),
        }
    }
}
