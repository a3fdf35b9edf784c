//! The keys of an object that add something to see: shapes, ropes and traces.

use super::keys::ShapeKey;
use super::objects::Written;
use super::params::Params;
use super::resolver::Resolver;
use super::steps::{self, Steps};
use super::{text, values};
use crate::appearance::{Color, Keyword};
use crate::diagnostic::{Checked, Span, number};
use crate::geometry::{Mesh, TRIANGLES_PER_TOOTH, Transform, gear, shapes};
use crate::import::load::Load;
use crate::limits::TRIANGLES;
use crate::model::{
    Attachment, Draft, Geom, Material, ObjectId, Part, PerObject, Primitive, Role, Rope, Shape, Trace, check_count,
};
use crate::paths;
use nalgebra::Point2;
use std::{path::PathBuf, sync::Arc};

pub fn read(objects: &PerObject<Written>, resolver: &Resolver, draft: &mut Draft, load: &mut Load) {
    let meshes = objects.iter().flat_map(|object| &object.fields.shapes).filter(|(key, _)| *key == ShapeKey::Mesh);
    let paths: Vec<_> = meshes.map(|&(_, value)| mesh_path(text::pieces(value)[0])).collect();
    load.preload_meshes(paths.iter().map(PathBuf::as_path));
    for (id, object) in objects.iter_enumerated() {
        for &shape in &object.fields.shapes {
            if !load.report.is_full() {
                let added = add_shape(id, object, shape, resolver, draft, load);
                load.report.take(added);
            }
        }
        let trace =
            object.fields.get("Trace").and_then(|value| load.report.take(resolver.params.vector(value, "Trace")));
        draft.traces.extend(trace.map(|point| Trace { object: id, point: point.into() }));
    }
}

fn add_shape(
    id: ObjectId,
    object: &Written,
    (key, value): (ShapeKey, Span),
    resolver: &Resolver,
    draft: &mut Draft,
    load: &mut Load,
) -> Checked<()> {
    let (pieces, location) = (text::pieces(value), value.location());
    let steps = load.report.take(steps::read(&resolver.params, &pieces[1..])).unwrap_or_default();
    let geom = |shape, two_sided| {
        let material = Material { color: object.color, two_sided };
        vec![Geom { object: Some(id), shape, role: Role::BOTH, material, location: location.clone() }]
    };
    let geoms = match key {
        ShapeKey::Rope => geom(Shape::Rope(rope(id, pieces[0], &steps, value, resolver)?), false),
        ShapeKey::Mesh => mesh(id, pieces[0], object.color, draft, load)?,
        _ => geom(Shape::Rigid(solid(key, pieces[0], &resolver.params)?), object.two_sided),
    };
    let triangles: usize = geoms.iter().map(|geom| geom.shape.mesh().triangles.len()).sum();
    load.spent.add(0, triangles as f64 * steps.copies(), &location)?;
    for placement in steps.placements() {
        for mut copy in geoms.iter().cloned() {
            if let Shape::Rigid(Part { transform, .. }) = &mut copy.shape {
                *transform = placement * *transform;
                if !transform.iter().all(|entry| entry.is_finite()) {
                    return Err(value.error("this shape is too large: its size is not a finite number"));
                }
            }
            copy.material.color = steps.color.unwrap_or(copy.material.color);
            draft.geoms.push(copy);
        }
    }
    Ok(())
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

fn scaled(mesh: &Arc<Mesh>, primitive: Primitive, scale: [f64; 3]) -> Part {
    Part { mesh: mesh.clone(), transform: Transform::new_nonuniform_scaling(&scale.into()), primitive }
}

/// A shape before its steps.
fn solid(shape: ShapeKey, value: Span, params: &Params) -> Checked<Part> {
    let items = text::items(value);
    let expect = |wanted: usize, form: &str| {
        if items.len() == wanted {
            Ok(())
        } else {
            Err(values::miscount(value, &format!("{} takes {form}", shape.word()), &items, wanted))
        }
    };
    let positive = |item: usize, what: &str| params.positive(items[item], what);
    let crossed = |_| {
        value
            .error("this outline crosses itself, or has no area")
            .hint("list the corners in order, going round one way")
    };
    Ok(match shape {
        ShapeKey::Box => {
            expect(3, "3 sizes")?;
            scaled(
                &shapes::CUBE,
                Primitive::Cube,
                [positive(0, "a size")?, positive(1, "a size")?, positive(2, "a size")?],
            )
        }
        ShapeKey::Cylinder => {
            expect(2, "2 numbers (radius, height)")?;
            let (radius, height) = (positive(0, "a radius")?, positive(1, "a height")?);
            scaled(&shapes::CYLINDER, Primitive::Cylinder, [radius, height, radius])
        }
        ShapeKey::Sphere => {
            expect(1, "1 number (radius)")?;
            scaled(&shapes::SPHERE, Primitive::Sphere, [positive(0, "a radius")?; 3])
        }
        ShapeKey::Cone => {
            expect(3, "3 numbers (bottom radius, top radius, height)")?;
            let (bottom, top, height) =
                (radius(params, items[0])?, radius(params, items[1])?, positive(2, "a height")?);
            let profile = [Point2::new(bottom, -height / 2.0), Point2::new(top, height / 2.0)];
            shapes::lathe(&profile).map_err(|_| value.error("a cone needs a radius of more than 0 at one end"))?.into()
        }
        ShapeKey::Rope | ShapeKey::Mesh => unreachable!("these are not solids"),
        ShapeKey::Rod => {
            expect(7, "7 numbers (radius, x,y,z, x,y,z)")?;
            let (radius, from, to) =
                (positive(0, "a radius")?, params.point(&items[1..4])?, params.point(&items[4..])?);
            if from == to {
                return Err(value.error("this rod's two ends are the same point"));
            }
            let mesh = shapes::rod_mesh(radius, (to - from).norm()).clone();
            Part { mesh, transform: shapes::rod_transform(radius, from, to), primitive: Primitive::Cylinder }
        }
        ShapeKey::Prism => {
            expect(items.len().max(7) | 1, "a depth and then 3 or more pairs of x,y (an odd count from 7 up)")?;
            let depth = positive(0, "a depth")?;
            let corner = |pair: &[Span]| Ok(Point2::new(params.evaluate(pair[0])?, params.evaluate(pair[1])?));
            shapes::prism(&items[1..].chunks(2).map(corner).collect::<Checked<Vec<_>>>()?, depth)
                .map_err(crossed)?
                .into()
        }
        ShapeKey::Lathe => {
            expect(items.len().max(4) & !1, "2 or more pairs of radius,y (an even count from 4 up)")?;
            check_count(TRIANGLES, ((items.len() - 2) * shapes::SIDES) as f64, &value.location())?;
            let corner = |pair: &[Span]| Ok(Point2::new(radius(params, pair[0])?, params.evaluate(pair[1])?));
            shapes::lathe(&items.chunks(2).map(corner).collect::<Checked<Vec<_>>>()?).map_err(crossed)?.into()
        }
        ShapeKey::Gear => {
            expect(3, "3 numbers (module, teeth, depth)")?;
            let (module, teeth, depth) = (
                positive(0, "a module")?,
                params.whole(items[1], "the number of teeth", 3.0)?,
                positive(2, "a depth")?,
            );
            check_count(TRIANGLES, teeth * TRIANGLES_PER_TOOTH as f64, &items[1].location())?;
            gear(module, teeth as usize, depth).into()
        }
    })
}

fn rope(id: ObjectId, value: Span, steps: &Steps, whole: Span, resolver: &Resolver) -> Checked<Rope> {
    let (params, items) = (&resolver.params, text::items(value));
    if items.len() != 8 {
        return Err(values::miscount(value, "Rope takes 8 values (radius, x,y,z, object, x,y,z)", &items, 8));
    }
    if steps.change_shape() {
        return Err(whole
            .error("a rope takes no step but `color`")
            .hint("its two ends say where it lies; write one `Rope` for each"));
    }
    let near = Attachment { object: Some(id), point: params.point(&items[1..4])? };
    let far = Attachment { object: Some(resolver.object(items[4])?), point: params.point(&items[5..])? };
    Ok(Rope { radius: params.positive(items[0], "a radius")?, ends: [near, far] })
}

fn radius(params: &Params, item: Span) -> Checked<f64> {
    let radius = params.evaluate(item)?;
    if radius >= 0.0 {
        Ok(radius)
    } else {
        Err(item.error(format!("a radius cannot be negative, found {}", number(radius))))
    }
}

fn mesh_path(value: Span) -> PathBuf {
    paths::beside(value.location().path(), &text::free(value))
}
