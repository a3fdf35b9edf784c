//! The keys of an object that add something to see: shapes, ropes and traces.

use super::collisions::{self, CollisionMesh};
use super::cuts::{self, ShapeLine};
use super::keys::{ShapeKey, Step};
use super::objects::Written;
use super::resolver::Resolver;
use super::solids::solid;
use super::steps::{self, Steps};
use super::{text, values};
use crate::appearance::{Color, Keyword};
use crate::diagnostic::{Checked, Span};
use crate::import::load::Load;
use crate::model::{Attachment, Draft, Geom, Material, ObjectId, Part, PerObject, Role, Rope, Shape, Trace};
use crate::paths;
use std::path::PathBuf;

pub fn read(objects: &PerObject<Written>, resolver: &Resolver, draft: &mut Draft, load: &mut Load) {
    let shapes = objects.iter().flat_map(|object| &object.fields.shapes);
    let meshes = shapes.filter(|&&(key, value)| key == ShapeKey::Mesh && !collisions::is_marked(value));
    let mut paths = Vec::new();
    for pieces in meshes.map(|&(_, value)| text::pieces(value)) {
        let path = mesh_path(pieces[0]);
        if pieces[1..].iter().any(|&step| Step::from_word(&text::split_word(step).0) == Some(Step::Texture)) {
            load.meshes.keep_uvs(&load.files, &path);
        }
        paths.push(path);
    }
    load.preload_meshes(paths.iter().map(PathBuf::as_path));
    let mut deferred = Vec::new();
    for (id, object) in objects.iter_enumerated() {
        let (mut lines, errors, deferred_before) = (Vec::new(), load.report.error_count(), deferred.len());
        for &(key, value) in &object.fields.shapes {
            if load.report.is_full() {
                break;
            } else if key == ShapeKey::Mesh && collisions::is_marked(value) {
                let pieces = text::pieces(value);
                let mesh = steps::read(&resolver.params, &pieces[1..])
                    .and_then(|steps| CollisionMesh::new(id, mesh_path(pieces[0]), &steps, value, load));
                deferred.extend(load.report.take(mesh));
            } else {
                let line = read_line(id, object, (key, value), resolver, draft, load);
                lines.extend(load.report.take(line));
            }
        }
        let read = lines.len() + deferred.len() - deferred_before;
        let is_whole = read == object.fields.shapes.len() && load.report.error_count() == errors;
        let is_hidden = |line: &mut ShapeLine| line.geoms.iter().any(|geom| !geom.role.is_seen);
        draft.geoms.extend(lines.extract_if(.., is_hidden).flat_map(|line| line.geoms));
        draft.geoms.extend(cuts::apply(lines, is_whole && !object.fields.is_damaged, draft.up, load));
        let trace =
            object.fields.get("Trace").and_then(|value| load.report.take(resolver.params.vector(value, "Trace")));
        draft.traces.extend(trace.map(|point| Trace { object: id, point: point.into() }));
    }
    collisions::defer(deferred, draft, load);
}

fn read_line(
    id: ObjectId,
    object: &Written,
    (key, value): (ShapeKey, Span),
    resolver: &Resolver,
    draft: &Draft,
    load: &mut Load,
) -> Checked<ShapeLine> {
    let (pieces, location) = (text::pieces(value), value.location());
    // Past a limit, no more is built.
    load.spent.add(0, 0.0, &location)?;
    let steps = load.report.take(steps::read(&resolver.params, &pieces[1..])).unwrap_or_default();
    let geom = |shape, two_sided| {
        let material = Material::plain(object.material.color, two_sided);
        vec![Geom { object: Some(id), shape, role: Role::BOTH, material, location: location.clone() }]
    };
    let mut geoms = match key {
        ShapeKey::Rope => geom(Shape::Rope(rope(id, pieces[0], &steps, value, resolver)?), false),
        ShapeKey::Mesh => mesh(id, pieces[0], object.material.color, draft, load)?,
        _ => geom(Shape::Rigid(solid(key, pieces[0], &resolver.params, &load.plotted)?), object.material.two_sided),
    };
    let image = steps.texture.as_ref().and_then(|(path, from)| load.image(path, from, true));
    for geom in &mut geoms {
        if let Some(color) = steps.color.or(image.is_some().then_some(Color::WHITE)) {
            geom.material = Material::plain(color, geom.material.two_sided);
        }
        geom.material.opacity *= steps.opacity.unwrap_or(object.material.opacity);
        image.iter().for_each(|image| load.fitter.lay(geom, image, draft.up));
    }
    let triangles: usize = geoms.iter().map(|geom| geom.shape.mesh().triangles.len()).sum();
    load.spent.add(0, triangles as f64 * steps.copies(), &location)?;
    let mut copies = Vec::new();
    for placement in steps.placements() {
        for mut copy in geoms.iter().cloned() {
            if let Shape::Rigid(Part { transform, .. }) = &mut copy.shape {
                *transform = placement * *transform;
                if !transform.iter().all(|entry| entry.is_finite()) {
                    return Err(value.error(steps::TOO_LARGE));
                }
            }
            copy.role = steps.role.unwrap_or(copy.role);
            copies.push(copy);
        }
    }
    Ok(ShapeLine { geoms: copies, pieces: geoms.len(), color: steps.color, is_cut: steps.is_cut, location })
}

fn mesh(id: ObjectId, value: Span, color: Color, draft: &Draft, load: &mut Load) -> Checked<Vec<Geom>> {
    if text::free(value).is_empty() {
        return Err(value.error("Mesh takes the path of an STL, OBJ, COLLADA or glTF file"));
    }
    let (location, path) = (value.location(), mesh_path(value));
    let mesh = load.mesh(&path, &location)?;
    Ok(mesh
        .geoms(id, mesh.format.fit(load.options.gltf_up, draft.up, draft.unit), color, Role::BOTH, &location)
        .collect())
}

fn rope(id: ObjectId, value: Span, steps: &Steps, whole: Span, resolver: &Resolver) -> Checked<Rope> {
    let (params, items) = (&resolver.params, text::items(value));
    if items.len() != 8 {
        return Err(values::miscount(value, "Rope takes 8 values (radius, x,y,z, object, x,y,z)", &items, 8));
    }
    if steps.change_shape() {
        return Err(whole
            .error("a rope takes no step but `color` and `opacity`")
            .hint("its two ends say where it lies; write one `Rope` for each"));
    }
    let near = Attachment { object: Some(id), point: params.point(&items[1..4])? };
    let far = Attachment { object: Some(resolver.object(items[4])?), point: params.point(&items[5..])? };
    Ok(Rope { radius: params.positive(items[0], "a radius")?, ends: [near, far] })
}

fn mesh_path(value: Span) -> PathBuf {
    paths::beside(value.location().path(), &text::free(value))
}
