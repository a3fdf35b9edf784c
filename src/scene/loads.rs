//! The centre of mass and arrows for loads, drawn over the picture. Each function returns the labels that it wants.

use super::PosedScene;
use crate::appearance::Color;
use crate::canvas::{DisplayList, Font, Paint, Pixel};
use crate::diagnostic::significant;
use crate::geometry::{Point, Vector};
use crate::model::{Frames, Model};
use crate::render::Lens;
use nalgebra::Vector2;

const WEIGHT: Color = Color::hex(0xffd666);
const FORCE: Color = Color::hex(0xff7b72);
const TORQUE: Color = Color::hex(0x7fdcf0);
pub const EDGE: Color = Color::hex(0x101318);
/// More arrows or dots than this would hide the model.
const MOST: usize = 200;

pub type Label = (Pixel, String, Color);

/// A plumb line to the ground shows whether the model would tip over.
pub fn centre_of_mass(
    canvas: &mut DisplayList,
    font: &Font,
    model: &Model,
    posed: &PosedScene,
    lens: &Lens,
) -> Option<Label> {
    let (mass, centre) = model.centre_of_mass(&posed.frames).ok()?;
    let (centre, stage, width) = (centre?, &posed.list.stage, font.advance);
    let (at, foot) =
        (lens.project(&centre)?, lens.project(&(centre - stage.up * (centre - stage.bounds.low).dot(&stage.up))));
    let own = model.inertias().ok()?.iter().zip(&posed.frames).filter(|(own, _)| own.mass != 0.0);
    for at in own.take(MOST).filter_map(|(own, frame)| lens.project(&(frame * own.centre))) {
        canvas.disc(at, 0.5 * width, Paint(EDGE, 0.7));
        canvas.disc(at, 0.35 * width, WEIGHT);
    }
    for (grown, paint) in [(0.3 * width, Paint(EDGE, 0.7)), (0.0, WEIGHT.into())] {
        foot.inspect(|&foot| canvas.line(at, foot, 0.16 * width + grown, paint));
        foot.inspect(|&foot| canvas.disc(foot, 0.3 * width + grown / 2.0, paint));
        canvas.disc(at, 0.85 * width + grown / 2.0, paint);
    }
    [Vector2::x(), Vector2::y()]
        .into_iter()
        .for_each(|way| canvas.line(at - way * width * 0.7, at + way * width * 0.7, 0.22 * width, EDGE));
    Some((at + Vector2::x() * width * 0.6, format!("{} kg", significant(mass, 4, 1e-4)), WEIGHT))
}

/// An arrow's length tells its size among those of its kind. A torque's has two heads, and lies along its axis.
pub fn arrows(canvas: &mut DisplayList, font: &Font, model: &Model, frames: &Frames, lens: &Lens) -> Vec<Label> {
    let loads = model.objects.iter().zip(frames).map(|(object, frame)| (frame * Point::origin(), object.load));
    let weight = model
        .centre_of_mass(frames)
        .ok()
        .and_then(|(mass, centre)| Some((centre?, model.up.vector() * -mass * model.gravity, WEIGHT)));
    let forces = weight.into_iter().chain(loads.clone().map(|(at, load)| (at, load.force, FORCE)));
    let torques = loads.map(|(at, load)| (at, load.torque, TORQUE));
    let mut labels = Vec::new();
    for (mut all, heads, unit) in [(Vec::from_iter(forces), 1, "N"), (Vec::from_iter(torques), 2, "N·m")] {
        all.retain(|(_, load, _)| *load != Vector::zeros());
        let greatest = all.iter().map(|(_, load, _)| load.norm()).fold(0.0, f64::max);
        for (at, load, color) in all.into_iter().take(MOST) {
            let pixels = font.advance * (4.0 + 10.0 * load.norm() / greatest);
            let tip = lens.scale_at(&at).and_then(|scale| lens.project(&(at + load.normalize() * pixels / scale)));
            let Some((tail, tip)) = lens.project(&at).zip(tip) else { continue };
            arrow(canvas, [tail, tip], heads, font.advance, color);
            labels.push((tip, format!("{} {unit}", significant(load.norm(), 4, 1e-4)), color));
        }
    }
    labels
}

fn arrow(canvas: &mut DisplayList, [tail, tip]: [Pixel; 2], heads: u8, size: f64, color: Color) {
    let along = (tip - tail).try_normalize(1e-9).unwrap_or_default() * size;
    let across = Vector2::new(-along.y, along.x) * 0.55;
    for (width, paint) in [(0.6 * size, Paint(EDGE, 0.6)), (0.32 * size, color.into())] {
        canvas.line(tail, tip, width, paint);
        for head in (0..heads).map(|nth| tip - along * f64::from(nth)) {
            [across, -across].into_iter().for_each(|side| canvas.line(head, head - along * 1.1 + side, width, paint));
        }
    }
}
