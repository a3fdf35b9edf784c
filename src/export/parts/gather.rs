//! From each object's shapes to the solids that they make, in millimetres.

use crate::export::rigid::Placement;
use crate::geometry::csg::{self, CutFault, Operand};
use crate::geometry::shells::{shells, solids, welded};
use crate::geometry::{Mesh, Transform, is_closed, shapes};
use crate::limits::{CUT_SHAPES, OBJECT_CUT_WORK};
use crate::model::{Model, ObjectId, Part, Primitive};
use crate::paths;
use std::{collections::BTreeMap, sync::Arc};

/// Shapes that are joined wherever they meet.
pub struct Batch {
    pub object: Option<ObjectId>,
    /// The stem of its mesh file, if the object has several. They are an assembly, such as a motor in its bracket.
    pub file: Option<String>,
    /// Each shape's pieces, and what takes them to millimetres in the object's frame.
    shapes: Vec<(Vec<Arc<Mesh>>, Transform)>,
}

pub fn batches(model: &Model) -> Vec<Batch> {
    let mut by_object = BTreeMap::<_, Vec<&Part>>::new();
    for geom in model.seen_geoms() {
        geom.shape.rigid().into_iter().for_each(|part| by_object.entry(geom.object).or_default().push(part));
    }
    let (mut all, millimetres) = (Vec::new(), Transform::new_scaling(model.unit.metres() * 1000.0));
    for (object, parts) in by_object {
        let is_later_piece = |part: &Part| {
            matches!(part.primitive, Primitive::File { piece: 1.., .. } | Primitive::Cut { piece: 1.., .. })
        };
        let is_assembly =
            parts.iter().filter(|part| matches!(part.primitive, Primitive::File { piece: 0, .. })).count() > 1;
        let mut own = Batch { object, file: None, shapes: Vec::new() };
        for pieces in parts.chunk_by(|_, next| is_later_piece(next)) {
            let Part { primitive, transform, .. } = pieces[0];
            let meshes = match primitive {
                Primitive::Cut { solid, .. } => vec![solid.closed.clone()],
                // A thin rod is drawn with few sides.
                Primitive::Cylinder => vec![shapes::CYLINDER.clone()],
                _ => pieces.iter().map(|piece| piece.mesh.clone()).collect(),
            };
            match primitive {
                Primitive::File { path, .. } if is_assembly => {
                    let shapes = vec![(meshes, millimetres * Placement::of(transform).stretch.to_homogeneous())];
                    all.push(Batch { object, file: Some(paths::stem(path)), shapes });
                }
                _ => own.shapes.push((meshes, millimetres * transform)),
            }
        }
        all.extend((!own.shapes.is_empty()).then_some(own));
    }
    all
}

impl Batch {
    /// The same for batches of the same shapes, as those of one included file are.
    pub fn key(&self) -> Vec<u64> {
        let of_shape = |(pieces, transform): &(Vec<Arc<Mesh>>, Transform)| {
            let addresses = pieces.iter().map(|mesh| Arc::as_ptr(mesh) as u64);
            Vec::from_iter(addresses.chain(transform.iter().map(|entry| (entry + 0.0).to_bits())))
        };
        self.shapes.iter().flat_map(of_shape).collect()
    }

    /// The separate solids, and why there are no more if some shapes make none.
    pub fn solids(&self) -> (Vec<Mesh>, Option<String>) {
        let (mut closed, mut loose) = (Vec::new(), Mesh::default());
        for (pieces, transform) in &self.shapes {
            match &pieces[..] {
                [only] if is_closed(only) => closed.extend(solids(shells(&only.transformed(transform)))),
                // Open pieces may close one another, as a mesh's colours and an object's planes do.
                _ => {
                    pieces.iter().for_each(|piece| loose.append(&piece.transformed(transform), &Transform::identity()))
                }
            }
        }
        let (whole, open): (Vec<_>, Vec<_>) = shells(&welded(&loose)).into_iter().partition(is_closed);
        closed.extend(solids(whole));
        let fault = (!open.is_empty() || closed.is_empty()).then(|| "its faces do not close".to_owned());
        if closed.len() < 2 {
            return (closed, fault);
        }
        if CUT_SHAPES.is_passed_by(closed.len() as f64) {
            return (Vec::new(), Some(format!("it is past {CUT_SHAPES}")));
        }
        let operand =
            |solid| Operand { pieces: vec![(Arc::new(solid), None)], transform: nalgebra::one(), is_cut: false };
        let why = match csg::combine(&Vec::from_iter(closed.into_iter().map(operand)), OBJECT_CUT_WORK.most as f64) {
            Ok(joined) => return (solids(shells(&joined.closed)), fault),
            Err((CutFault::TooMuchWork, _)) => format!("joining its shapes would pass {OBJECT_CUT_WORK}"),
            Err((CutFault::TooFar, _)) => "it is too far from its pivot for its shapes to be joined".into(),
            Err((CutFault::NotClosed | CutFault::LeavesNothing, _)) => {
                "its shapes cannot be joined into a solid".into()
            }
        };
        (Vec::new(), Some(why))
    }
}
