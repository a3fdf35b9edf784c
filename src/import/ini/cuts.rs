//! The step `cut`: an object's shapes, down to its last cut, become one solid.

use crate::appearance::Color;
use crate::diagnostic::{Checked, Diagnostic, Location};
use crate::geometry::csg::{CutFault, Operand};
use crate::geometry::{Mesh, shapes};
use crate::import::load::Load;
use crate::limits::{CUT_SHAPES, CUT_WORK, OBJECT_CUT_WORK};
use crate::model::{CutSolid, CutStep, Geom, Material, Part, Primitive, Shape, Up};
use crate::texture::{TextureImage, TextureMapping};
use indexmap::IndexMap;
use std::sync::Arc;

/// What one line of an object adds.
pub struct ShapeLine {
    /// The pieces of each copy in turn.
    pub geoms: Vec<Geom>,
    /// How many pieces a copy has. Only a mesh file has more or fewer than one.
    pub pieces: usize,
    pub color: Option<Color>,
    pub is_cut: bool,
    pub location: Location,
}

impl ShapeLine {
    fn is_solid(&self) -> bool {
        self.geoms.first().is_some_and(|geom| geom.shape.rigid().is_some())
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.geoms.iter().filter_map(|geom| geom.shape.rigid())
    }

    fn operands(&self, finishes: &mut Finishes) -> Vec<Operand> {
        let mut piece = |geom: &Geom| {
            // A thin rod has few sides, which would show in a hole.
            let is_round = geom.shape.rigid().is_some_and(|part| part.primitive == Primitive::Cylinder);
            let mesh = if is_round { &shapes::CYLINDER } else { geom.shape.mesh() };
            let color = if self.is_cut { self.color } else { mesh.mean_color().or(Some(geom.material.mean_color())) };
            (mesh.clone(), color.map(|color| finishes.tag(color, &geom.material)))
        };
        let copies = self.geoms.chunks(self.pieces).zip(self.parts().step_by(self.pieces));
        let operand = |(copy, part): (&[Geom], &Part)| Operand {
            pieces: copy.iter().map(&mut piece).collect(),
            transform: part.transform,
            is_cut: self.is_cut,
        };
        copies.map(operand).collect()
    }
}

/// How the shapes of a cut look. Only a colour goes through the cut, so each finish gets one that is its number.
#[derive(Default)]
struct Finishes(IndexMap<(Color, u32, Option<*const TextureImage>), Material, foldhash::fast::FixedState>);

impl Finishes {
    fn tag(&mut self, color: Color, material: &Material) -> Color {
        let image = material.texture.as_ref().map(|texture| Arc::as_ptr(&texture.image));
        Color::hex(self.0.insert_full((color, material.opacity.to_bits(), image), material.clone()).0 as u32)
    }

    /// The plain colour and the material that a tag stands for.
    fn of(&self, Color([high, middle, low]): Color) -> (Color, &Material) {
        let index = u32::from_be_bytes([0, high, middle, low]) as usize;
        self.0.get_index(index).map(|(key, material)| (key.0, material)).expect("a cut makes no new colours")
    }
}

/// An object's geoms. Unless all of its lines could be read, nothing is cut.
pub fn apply(mut lines: Vec<ShapeLine>, is_whole: bool, up: Up, load: &mut Load) -> Vec<Geom> {
    let mut geoms = Vec::new();
    if let Some(last) = lines.iter().rposition(|line| line.is_cut).filter(|_| is_whole) {
        lines[..last].iter_mut().for_each(|line| load.texels.trim(&mut line.geoms, &mut load.report));
        let solids: Vec<_> = lines[..=last].iter().filter(|line| line.is_solid() || line.is_cut).collect();
        let cut = cut(&solids, up, load);
        geoms = load.report.take(cut).unwrap_or_default();
        lines.extract_if(..last, |line| line.is_solid()).for_each(drop);
    }
    geoms.extend(lines.into_iter().filter(|line| !line.is_cut).flat_map(|line| line.geoms));
    geoms
}

/// The pieces of the solid that some lines make. The last is a cut.
fn cut(lines: &[&ShapeLine], up: Up, load: &mut Load) -> Checked<Vec<Geom>> {
    let (first, last) = (lines[0], &lines[lines.len() - 1].location);
    if first.is_cut {
        let fault = first.location.error("this cut has nothing to cut: there is no shape above it in this object");
        return Err(fault.hint("a cut acts on the shapes above it, and not on planes, ropes or an included model"));
    }
    if let Some(empty) = lines.iter().find(|line| !line.is_solid()) {
        return Err(explain(CutFault::NotClosed, &empty.location, last));
    }
    if let Some(other) = lines.iter().find(|line| !line.is_cut && line.geoms[0].role != first.geoms[0].role) {
        let fault = other.location.error("shapes that are cut together must all be `visual`, or none of them");
        return Err(fault.also(last, "the cut is here").hint("put a shape that is not to be cut below the last cut"));
    }
    if CUT_SHAPES.is_passed_by(lines.iter().map(|line| (line.geoms.len() / line.pieces) as f64).sum()) {
        return Err(last.error(format!("this cut and the shapes above it, with their copies, are past {CUT_SHAPES}")));
    }
    let triangles: usize = lines.iter().flat_map(|line| line.parts()).map(|part| part.mesh.triangles.len()).sum();
    if OBJECT_CUT_WORK.is_passed_by(triangles as f64) {
        return Err(explain(CutFault::TooMuchWork, last, last));
    }
    let spend = |load: &Load, work| load.cut_work.spend(CUT_WORK, work).map_err(|fault| fault.at(last));
    spend(load, triangles as f64)?;
    let mut finishes = Finishes::default();
    let numbered =
        lines.iter().enumerate().flat_map(|(at, line)| std::iter::repeat(at).zip(line.operands(&mut finishes)));
    let (line_of, operands): (Vec<_>, _) = numbered.unzip();
    let combined = load.cuts.get(operands).map_err(|(fault, operand)| {
        // How much work a failure took is not known, so the most is counted.
        _ = spend(load, OBJECT_CUT_WORK.most as f64);
        explain(fault, &lines[line_of[operand]].location, last)
    })?;
    spend(load, (combined.work - triangles as f64).max(0.0))?;
    load.spent.add(0, combined.closed.triangles.len().saturating_sub(triangles) as f64, last)?;
    for misses in combined.misses.chunk_by(|&one, &next| line_of[one] == line_of[next]) {
        let line = lines[line_of[misses[0]]];
        if misses.len() * line.pieces == line.geoms.len() {
            load.report.add(line.location.error("this cut misses the shapes above it").warning());
        }
    }
    let steps =
        lines.iter().flat_map(|line| line.parts().map(|part| CutStep { part: part.clone(), is_cut: line.is_cut }));
    let solid = Arc::new(CutSolid { closed: combined.closed.clone(), steps: steps.collect() });
    let model = &first.geoms[0];
    let geom = |(piece, (mesh, tag)): (usize, &(Arc<Mesh>, Color))| {
        let primitive = Primitive::Cut { solid: solid.clone(), piece };
        let shape = Shape::Rigid(Part { mesh: mesh.clone(), transform: nalgebra::one(), primitive });
        let (color, own) = finishes.of(*tag);
        let material = Material { opacity: own.opacity, ..Material::plain(color, model.material.two_sided) };
        let mut geom = Geom { shape, material, ..model.clone() };
        if let Some(texture) = own.texture.as_ref().filter(|texture| texture.mapping == TextureMapping::Fitted) {
            geom.material.color = own.color;
            load.fitter.lay(&mut geom, &texture.image, up);
        }
        geom
    };
    Ok(combined.pieces.iter().enumerate().map(geom).collect())
}

fn explain(fault: CutFault, line: &Location, last_cut: &Location) -> Diagnostic {
    match fault {
        CutFault::LeavesNothing => line.error("this cut leaves nothing of the shapes above it"),
        CutFault::NotClosed => {
            let fault = line.error("this shape is not a closed solid, so it cannot take part in a cut");
            let fault = if line.line() == last_cut.line() { fault } else { fault.also(last_cut, "the cut is here") };
            fault.hint("close its holes; or, if it is not to be cut, put it below the last cut")
        }
        CutFault::TooFar => line
            .error("this shape reaches more than 100,000 times the size of what is cut from the object's pivot")
            .hint("make it smaller, or place the object with `At` and not with `move`"),
        CutFault::TooMuchWork => line
            .error(format!("cutting this object would pass {OBJECT_CUT_WORK}"))
            .hint("put the shapes that need no cutting below the last cut, or in an object of their own"),
    }
}

#[cfg(test)]
mod tests {
    use crate::geometry::{Point, volume};
    use crate::model::{PlacedOutline, Primitive};
    use std::fs;

    #[test]
    fn shapes_of_one_colour_keep_their_own_opacity() {
        let text =
            "[OBJECT o]\nColor = red\nBox = 2,2,2 | opacity 0.2\nBox = 2,2,2 | move 3,0,0\nCylinder = 0.3, 4 | cut";
        let mechanism = crate::Loader::default().load_text("a.ini", text).mechanism.unwrap();
        let pieces =
            mechanism.model.geoms.iter().map(|geom| (geom.material.opacity, geom.shape.mesh().positions[0].x > 1.5));
        assert_eq!(Vec::from_iter(pieces), [(0.2, false), (1.0, true)]);
    }

    #[test]
    fn a_cut_solid_keeps_what_it_was_made_from_through_a_mirrored_include() {
        let folder = tempfile::tempdir().unwrap();
        let cam = "[PARAMS]\nr(a) = 5 + cos(a)\n[OBJECT cam]\nBox = 1,1,1\nCurve = 1, r | move 1, 0, 0\nCylinder = 1, 1 | cut";
        fs::write(folder.path().join("cam.ini"), cam).unwrap();
        fs::write(folder.path().join("all.ini"), "[OBJECT a]\nInclude = cam.ini | scale -2, 2, 2").unwrap();
        let mechanism = crate::load(folder.path().join("all.ini")).unwrap();
        let part = mechanism.model.geoms[0].shape.rigid().unwrap();
        let PlacedOutline { outline, placement, .. } = part.outlines().remove(0);
        let nose = outline.curve.as_ref().unwrap().0.point(0.0);
        assert_eq!(placement.transform_point(&Point::new(nose.x, nose.y, 0.0)), Point::new(-14.0, 0.0, 0.0));
        let Primitive::Cut { solid, .. } = &part.primitive else { panic!("it is not cut") };
        assert_eq!(Vec::from_iter(solid.steps.iter().map(|step| step.is_cut)), [false, false, true]);
        assert_eq!(solid.steps[2].part.primitive, Primitive::Cylinder);
        // The limaçon, less the part of the cylinder that lies within its depth.
        let hole = 0.75_f64.sqrt() + std::f64::consts::PI / 3.0;
        assert!((volume(&solid.closed) - (25.5 * std::f64::consts::PI - hole)).abs() < 0.03);
    }
}
