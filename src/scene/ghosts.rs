//! Ghosts: other poses of a model, drawn faintly beneath the present one.
//!
//! What stands still in all of them is part of the setting. It hides what is behind it and has no ghost of its own, and
//! ghosts lie over it, so that those of a linkage show against the plate that it is mounted on.

use super::{PosedScene, Scene};
use crate::appearance::{Background, Color, Style};
use crate::canvas::lay_over;
use crate::diagnostic::{Checked, Diagnostic};
use crate::drawing::{Drawing, hides};
use crate::geometry::Point;
use crate::kinematics::{Mechanism, Posing, State};
use crate::limits::GHOSTS;
use crate::render::{Camera, DrawList, Image, Item, RenderSettings, Renderer, Stage};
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

/// Their lines are a grey that shows on any background.
pub const GHOST_INK: Color = Color::hex(0x7b8290);

/// The ghosts of one pose, and how they are drawn.
pub struct GhostLayer<'a> {
    ghosts: &'a [PosedScene],
    /// For each item, whether every ghost has it where the present pose does.
    pub still: Vec<bool>,
    /// They give the model alone, on nothing.
    settings: RenderSettings,
    pub opacity: f32,
}

impl<'a> GhostLayer<'a> {
    pub fn new(ghosts: &'a [PosedScene], present: &PosedScene, settings: &RenderSettings) -> Self {
        let is_still = |(index, own): (usize, &Item)| {
            let is_same = |other: &Item| {
                (other.transform - own.transform).amax() <= 1e-9 * own.transform.amax()
                    && (Arc::ptr_eq(&other.prepared, &own.prepared) || other.prepared.mesh() == own.prepared.mesh())
            };
            !ghosts.is_empty() && ghosts.iter().all(|ghost| ghost.list.items.get(index).is_some_and(is_same))
        };
        // A crowd of them would add up to a solid.
        let opacity = (0.7 / (ghosts.len() as f32).sqrt()).clamp(0.08, 0.28);
        Self {
            ghosts,
            still: present.list.items.iter().enumerate().map(is_still).collect(),
            settings: RenderSettings {
                background: Background::Transparent,
                ground: false,
                hidden_lines: false,
                ..*settings
            },
            opacity: if settings.style == Style::Lines { 1.6 * opacity } else { opacity },
        }
    }

    /// Each one in the `lines` style.
    pub fn drawings(&'a self, view: (&'a Camera, [usize; 2])) -> impl Iterator<Item = Drawing<'a>> {
        self.ghosts.iter().map(move |ghost| ghost.drawing(view, &self.settings).without_lines_of(&self.still))
    }

    /// All of them, on nothing.
    pub fn draw(&self, renderer: &mut Renderer, view @ (camera, size): (&Camera, [usize; 2])) -> Image {
        let mut all = Image::new(size);
        for ghost in self.ghosts {
            let mut own = Image::new(size);
            if self.settings.style == Style::Lines {
                ghost
                    .drawing(view, &self.settings)
                    .without_lines_of(&self.still)
                    .draw_lines(renderer, GHOST_INK, &mut own);
                lay_over(&mut all, &own, |_| self.opacity);
            } else {
                let mut moving = ghost.list.clone();
                moving.items =
                    ghost.list.items.iter().zip(self.moves()).filter(|own| own.1).map(|own| own.0.clone()).collect();
                renderer.draw(&moving, camera, &self.settings, &mut own);
                let behind = self.matte(renderer, &ghost.list, view, false);
                lay_over(&mut all, &own, |pixel| self.opacity * (1.0 - behind(pixel)));
            }
        }
        all
    }

    /// Lays what [`GhostLayer::draw`] gave over a picture of the present pose, but not over what moves in it.
    pub fn lay(
        &self,
        renderer: &mut Renderer,
        drawn: &Image,
        (present, camera): (&DrawList, &Camera),
        image: &mut Image,
    ) {
        let covered = self.matte(renderer, present, (camera, image.size()), true);
        lay_over(image, drawn, |pixel| 1.0 - covered(pixel));
    }

    fn moves(&self) -> impl Iterator<Item = bool> {
        self.still.iter().map(|still| !still).chain(std::iter::repeat(true))
    }

    /// Gives the fraction of a pixel that shows the items that move, or else those that do not.
    fn matte(
        &self,
        renderer: &mut Renderer,
        list: &DrawList,
        (camera, size): (&Camera, [usize; 2]),
        of_moving: bool,
    ) -> impl Fn(usize) -> f32 + use<> {
        let paint = |(item, moves): (&Item, bool)| Item {
            color: Color::hex(if moves == of_moving { 0xff } else { 0 }),
            opacity: f32::from(hides(item)),
            texture: None,
            ..item.clone()
        };
        let list = DrawList {
            items: list.items.iter().zip(self.moves()).map(paint).collect(),
            lines: Vec::new(),
            stage: list.stage,
        };
        let (mut matte, background) = (Image::new(size), Background::Solid(Color::hex(0)));
        // These styles have no faces to hide anything.
        if !matches!(self.settings.style, Style::Wire | Style::Xray) {
            renderer.draw(
                &list,
                camera,
                &RenderSettings { style: Style::Lines, background, back_faces: false, ..self.settings },
                &mut matte,
            );
        }
        move |pixel| (matte.pixels()[pixel] & 0xff) as f32 / 255.0
    }
}
