//! Each body's mass, as MuJoCo has it: its `<inertial>`, or else the sum of its geoms.

use super::MjcfReader;
use super::document::MjcfDocument;
use super::geoms::{Form, GeomUse};
use super::meshes::MeshUse;
use super::scope::Placed;
use super::styled::Styled;
use crate::diagnostic::Checked;
use crate::geometry::{Mesh, Moments, Vector};
use crate::import::xml::Element;
use crate::model::{Inertia, PerObject, tensor_of_parts};
use nalgebra::Matrix3;

/// In kg/m³.
const WATER: f64 = 1000.0;

pub fn written((element, scope): &Placed) -> Checked<Inertia> {
    let (inertial, [mass]) = (Styled::plain(element), element.required("mass")?.numbers()?);
    let tensor = match inertial.numbers("fullinertia")? {
        Some(parts) => tensor_of_parts(parts),
        None => Matrix3::from_diagonal(&inertial.numbers("diaginertia")?.unwrap_or([0.0; 3]).into()),
    };
    Ok(Inertia { mass, tensor, ..Inertia::default() }.moved(&(scope.frame * scope.document.frame(&inertial)?)))
}

impl MjcfReader<'_, '_> {
    pub(super) fn weigh(
        &mut self,
        geoms: &[GeomUse],
        inertials: &PerObject<Option<(Inertia, &Element)>>,
        documents: &PerObject<&MjcfDocument>,
    ) {
        let mut summed = PerObject::from(vec![Vec::new(); inertials.len()]);
        for geom in geoms {
            let Some(id) = geom.object else { continue };
            let inertia = counts(geom, inertials[id].is_some())
                .and_then(|counts| if counts { self.of_geom(geom) } else { Ok(None) });
            summed[id].extend(self.take(inertia).flatten());
        }
        let mut all = PerObject::new();
        for (id, own) in summed.iter_enumerated() {
            let inertia =
                if own.is_empty() { inertials[id].map(|own| own.0).unwrap_or_default() } else { Inertia::sum(own) };
            all.push(self.take(bounded(inertia, &Styled::plain(&documents[id].compiler))).unwrap_or(inertia));
        }
        let total: f64 = all.iter().map(|inertia| inertia.mass).sum();
        let wanted = self.take(Styled::plain(&self.documents[0].compiler).number("settotalmass", 0.0));
        let factor = wanted.filter(|&wanted| wanted > 0.0 && total > 0.0).map_or(1.0, |wanted| wanted / total);
        for ((object, inertia), written) in self.draft.objects.iter_mut().zip(all).zip(inertials) {
            let location = written.map_or(&object.location, |(_, element)| &element.location).clone();
            let inertia = Inertia { mass: inertia.mass * factor, tensor: inertia.tensor * factor, ..inertia };
            object.set_inertia(inertia, std::array::repeat(location));
        }
    }

    /// In its body's frame, unless it weighs nothing.
    fn of_geom(&mut self, GeomUse { element, form, frame, .. }: &GeomUse) -> Checked<Option<Inertia>> {
        let (mass, density) = (element.numbers("mass")?.map(|[mass]| mass), element.number("density", WATER)?);
        if mass.unwrap_or(density) == 0.0 {
            return Ok(None);
        }
        let moments = match form {
            Form::Solid(solid) if element.word("shellinertia", &["false", "true"])? == "true" => {
                solid.surface_moments()
            }
            Form::Solid(solid) => solid.moments(),
            Form::Mesh(mesh) => self.of_mesh(mesh)?,
        };
        let mass = mass.unwrap_or(density * moments.amount);
        Ok((moments.amount > 0.0).then(|| Inertia::of(mass, &moments, 1.0).moved(frame)))
    }

    fn of_mesh(&mut self, mesh: &MeshUse) -> Checked<Moments> {
        let mut whole = Mesh::default();
        mesh.parts(self.load)?.iter().for_each(|part| whole.append(&part.mesh, &part.transform));
        if mesh.inertia == "convex" {
            let fault =
                mesh.location.error("`inertia=\"convex\"` is not supported, so this mesh weighs as by `legacy`");
            self.load.report.add(fault.warning());
        }
        Ok(match mesh.inertia {
            "exact" => Moments::of_solid(&whole),
            "shell" => Moments::of_surface(&whole),
            // MuJoCo's default counts a hollow as solid, and more than once.
            _ => {
                let centroid = Moments::of_cones(&whole, Moments::of_surface(&whole).centroid).centroid;
                let about = Moments::of_cones(&whole, centroid);
                let offset = about.centroid - centroid;
                Moments { centroid, covariance: about.covariance + offset * offset.transpose(), ..about }
            }
        })
    }
}

/// Whether a geom adds to its body's mass.
fn counts(geom: &GeomUse, has_inertial: bool) -> Checked<bool> {
    let compiler = Styled::plain(&geom.document.compiler);
    let [first, last] = compiler.numbers("inertiagrouprange")?.unwrap_or([0.0, 5.0]);
    let rule = compiler.word("inertiafromgeom", &["auto", "true", "false"])?;
    Ok((rule == "true" || (rule == "auto" && !has_inertial)) && (first..=last).contains(&geom.group))
}

/// With `boundmass`, `boundinertia` and `balanceinertia`.
fn bounded(inertia: Inertia, compiler: &Styled) -> Checked<Inertia> {
    let (mass, least) =
        (inertia.mass.max(compiler.number("boundmass", f64::MIN)?), compiler.number("boundinertia", 0.0)?);
    let balances = compiler.word("balanceinertia", &["false", "true"])? == "true";
    let modes = (least > 0.0 || balances).then(|| inertia.tensor.try_symmetric_eigen(f64::EPSILON, 100)).flatten();
    let Some(mut modes) = modes else { return Ok(Inertia { mass, ..inertia }) };
    let moments = modes.eigenvalues.map(|moment| moment.max(least));
    let is_impossible = 2.0 * moments.max() > moments.sum();
    modes.eigenvalues = if balances && is_impossible { Vector::repeat(moments.mean()) } else { moments };
    Ok(Inertia { mass, tensor: modes.recompose(), ..inertia })
}
