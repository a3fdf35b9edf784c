//! What changes how a model moves, and that a robot format cannot hold.

use super::format::ExportFormat;
use crate::diagnostic::{Diagnostic, list};
use crate::model::{Coupling, Feature, Geom, Loop, Model, Shape};

/// Each such use of a feature, with what `--lossy` does about it.
pub fn losses(model: &Model, format: ExportFormat, feature: Feature) -> Vec<Diagnostic> {
    let (is_urdf, format) = (format == ExportFormat::Urdf, format.name());
    let open = |closed: &Loop| {
        let fault = closed.location.error(format!("{format} cannot hold the loop `{}`", closed.name));
        fault.hint("`--lossy` leaves it open, and its free joints move on their own")
    };
    let formula = |coupling: &Coupling| {
        let (follower, leaders) = (&model.dofs[coupling.follower].name, model.list(coupling.leaders()));
        let fault = coupling
            .location
            .error(format!("{format} cannot hold the formula by which `{follower}` follows {leaders}"));
        fault.hint("it holds a straight line of one leader; `--lossy` lets the joint move on its own")
    };
    let stretching = |geom: &Geom| {
        let ends = model.stretched_ends(geom.shape.anchors())?;
        let names = list(ends.map(|end| end.object.map_or("the ground", |id| &model.objects[id].name)));
        let what = if matches!(geom.shape, Shape::Rope(_)) { "the rope" } else { "the planes that stretch" };
        let fault = geom.location.error(format!("{format} cannot hold {what} between {names}"));
        Some(fault.hint(format!(
            "`--lossy` makes it rigid, as it is {}",
            if is_urdf { "with the joints at 0" } else { "in this pose" }
        )))
    };
    match feature {
        Feature::Loops => model.loops.iter().filter(|closed| is_urdf || !closed.cam.is_empty()).map(open).collect(),
        Feature::NonlinearCouplings => {
            model.couplings.iter().filter(|own| own.affine().is_none()).map(formula).collect()
        }
        Feature::Stretching => model
            .geoms
            .iter()
            .filter(|geom| is_urdf || matches!(geom.shape, Shape::Skin(_)))
            .filter_map(stretching)
            .collect(),
        other => vec![Diagnostic::error(format!("{format} cannot hold {}", other.name()))],
    }
}
