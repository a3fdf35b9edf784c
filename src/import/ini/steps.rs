//! The steps after a shape's `|`, which move, colour and repeat it, give it a role, or make it a cut.

use super::keys::Step;
use super::params::Params;
use super::{text, values};
use crate::appearance::{Color, Keyword};
use crate::diagnostic::{Checked, Location, Span};
use crate::geometry::{self, Rotation, Transform, Vector};
use crate::model::Role;
use crate::paths;
use nalgebra::Unit;
use std::path::PathBuf;

pub const TOO_LARGE: &str = "this shape is too large: its size is not a finite number";

/// A shape's steps, parsed but not yet applied, so that a repeat can be checked against the limits first.
#[derive(Default)]
pub struct Steps {
    changes: Vec<Change>,
    pub color: Option<Color>,
    /// If it is only to be seen, or only collides.
    pub role: Option<Role>,
    pub opacity: Option<f32>,
    /// An image file, and where it is named.
    pub texture: Option<(PathBuf, Location)>,
    pub is_cut: bool,
}

enum Change {
    Apply(Transform),
    Mirror(Vector),
    Around(Unit<Vector>, f64),
    Along(Vector, f64),
}

impl Change {
    fn copies(&self) -> f64 {
        match *self {
            Self::Apply(_) => 1.0,
            Self::Mirror(_) => 2.0,
            Self::Around(_, copies) | Self::Along(_, copies) => copies,
        }
    }

    fn of_copy(&self, copy: f64) -> Transform {
        match *self {
            Self::Apply(transform) => transform,
            Self::Mirror(normal) => {
                (nalgebra::Matrix3::identity() - normal * normal.transpose() * 2.0 * copy).to_homogeneous()
            }
            Self::Around(axis, copies) => {
                Rotation::from_axis_angle(&axis, std::f64::consts::TAU * copy / copies).to_homogeneous()
            }
            Self::Along(gap, _) => Transform::new_translation(&(gap * copy)),
        }
    }
}

impl Steps {
    pub fn copies(&self) -> f64 {
        self.changes.iter().map(Change::copies).product()
    }

    /// Whether they do more than colour it and let it be seen through.
    pub fn change_shape(&self) -> bool {
        !self.changes.is_empty() || self.is_cut || self.role.is_some() || self.texture.is_some()
    }

    /// Where each copy goes.
    pub fn placements(&self) -> Vec<Transform> {
        // From the last step back, so that plain moves between two repeats cost one product, not one a copy.
        let mut pending = Transform::identity();
        let mut placements = vec![pending];
        for change in self.changes.iter().rev() {
            if change.copies() == 1.0 {
                pending *= change.of_copy(0.0);
                continue;
            }
            let copies: Vec<_> =
                (0..change.copies() as usize).map(|copy| pending * change.of_copy(copy as f64)).collect();
            placements = placements.iter().flat_map(|later| copies.iter().map(move |copy| later * copy)).collect();
            pending = Transform::identity();
        }
        placements.iter_mut().for_each(|placement| *placement *= pending);
        placements
    }
}

pub fn read(params: &Params, pieces: &[Span]) -> Checked<Steps> {
    let mut steps = Steps::default();
    for &piece in pieces {
        let (word, rest) = text::split_word(piece);
        if word.is_empty() {
            return Err(piece.error("a step must follow each `|`").suggest("", Step::words()));
        }
        let step = values::keyword(word, "step")?;
        if steps.is_cut {
            return Err(word.error("`cut` must be the last step").hint(format!("put `{word}` before it")));
        }
        if step == Step::Cut && !rest.is_empty() {
            return Err(rest.error("`cut` takes no value").hint("it removes this line's shape from the shapes above"));
        }
        if matches!(step, Step::Visual | Step::Collision) && !rest.is_empty() {
            return Err(rest.error(format!("`{word}` takes no value")));
        }
        if matches!(step, Step::Visual | Step::Collision | Step::Cut) && steps.role.is_some() {
            let fault = word.error("a shape takes only one of `visual`, `collision` and `cut`");
            return Err(fault.hint("one with none of them is seen and collides"));
        }
        if rest.starts_with('=') {
            return Err(rest
                .slice(..1)
                .error(format!("a step takes no `=`: write `{word} {}`", rest.slice(1..).trimmed())));
        }
        let change = match step {
            Step::Color => {
                steps.color = Some(params.color(rest)?);
                continue;
            }
            Step::Visual | Step::Collision => {
                steps.role = Some(if step == Step::Visual { Role::VISUAL } else { Role::COLLISION });
                continue;
            }
            Step::Opacity => {
                steps.opacity = Some(params.number_within(rest, "opacity", 0.0..=1.0)? as f32);
                continue;
            }
            Step::Texture if text::free(rest).is_empty() => {
                return Err(piece.error("texture takes the path of a PNG or JPEG file"));
            }
            Step::Texture => {
                steps.texture = Some((paths::beside(rest.location().path(), &text::free(rest)), rest.location()));
                continue;
            }
            Step::Cut => {
                steps.is_cut = true;
                continue;
            }
            Step::Move => Change::Apply(Transform::new_translation(&params.vector(rest, "move")?)),
            Step::Turn => Change::Apply(geometry::turn(params.vector(rest, "turn")?).to_homogeneous()),
            Step::Scale => Change::Apply(Transform::new_nonuniform_scaling(&params.scale(rest)?)),
            Step::Mirror => Change::Mirror(*params.axis(rest, &text::items(rest))?),
            Step::Around => match &text::items(rest)[..] {
                [axis @ .., copies] if axis.len() == 1 || axis.len() == 3 => {
                    Change::Around(params.axis(rest, axis)?, params.whole(*copies, "a count", 1.0)?)
                }
                found => return Err(values::miscount(rest, "around takes 2 values (axis, count)", found, 2)),
            },
            Step::Along => {
                let items = text::items(rest);
                let [x, y, z, _] = params.numbers_among(rest, &items, "along takes 4 numbers (x, y, z, count)")?;
                Change::Along(Vector::new(x, y, z), params.whole(items[3], "a count", 1.0)?)
            }
        };
        steps.changes.push(change);
    }
    Ok(steps)
}
