//! The keys of an object that add something to see: shapes, ropes and traces.

use super::keys::Shape;
use super::objects::Written;
use super::steps::Steps;
use super::{Reader, values};
use crate::appearance::{Color, Keyword};
use crate::diagnostic::{Checked, Span, number};
use crate::formats::files;
use crate::geometry::{Mesh, Point, Transform, Vector, shapes};
use crate::model::{Attachment, Form, ObjectId, Part, Rope, Trace, check_triangle_count};
use nalgebra::Point2;
use std::{path::PathBuf, sync::Arc};

/// A shape before its steps.
struct Solid {
    mesh: Arc<Mesh>,
    transform: Transform,
    form: Form,
}

impl Solid {
    fn scaled(mesh: &Arc<Mesh>, form: Form, scale: [f64; 3]) -> Self {
        Self { mesh: mesh.clone(), transform: Transform::new_nonuniform_scaling(&scale.into()), form }
    }
}

impl From<Mesh> for Solid {
    fn from(mesh: Mesh) -> Self {
        Self::scaled(&Arc::new(mesh), Form::Other, [1.0; 3])
    }
}

impl Reader<'_, '_> {
    pub(super) fn read_shapes(&mut self, id: ObjectId, object: &Written) {
        for &(shape, value) in &object.fields.shapes {
            if !self.load.report.is_full() {
                let added = self.add_shape(id, object, shape, value);
                self.take(added);
            }
        }
        if let Some(point) = object.fields.get("Trace").and_then(|value| self.take(self.params.vector(value, "Trace")))
        {
            self.draft.traces.push(Trace { object: id, point: point.into() });
        }
    }

    fn add_shape(&mut self, id: ObjectId, object: &Written, shape: Shape, value: Span) -> Checked<()> {
        let pieces = self.pieces(value);
        let steps = self.steps(&pieces[1..]);
        let steps = self.take(steps).unwrap_or_default();
        let color = steps.color.unwrap_or(object.color);
        if shape == Shape::Rope {
            let (radius, ends) = self.rope(id, pieces[0], &steps, value)?;
            self.load.spent.add(0, Rope::mesh().triangles.len() as f64, &value.place())?;
            self.draft.ropes.push(Rope { radius, ends, color });
            return Ok(());
        }
        let parts = if shape == Shape::Mesh {
            self.mesh(id, pieces[0], object.color)?
        } else {
            let Solid { mesh, transform, form } = self.solid(shape, pieces[0])?;
            vec![Part { object: Some(id), mesh, transform, form, color, two_sided: object.two_sided }]
        };
        let triangles: usize = parts.iter().map(|part| part.mesh.triangles.len()).sum();
        self.load.spent.add(0, triangles as f64 * steps.copies(), &value.place())?;
        for placement in steps.placements() {
            for part in &parts {
                let transform = placement * part.transform;
                if !transform.iter().all(|entry| entry.is_finite()) {
                    return Err(value.error("this shape is too large: its size is not a finite number"));
                }
                self.draft.parts.push(Part { transform, color: steps.color.unwrap_or(part.color), ..part.clone() });
            }
        }
        Ok(())
    }

    /// Reads every mesh file at once, ahead of its use.
    pub(super) fn preload_meshes(&mut self, objects: &[Written]) {
        let shapes = objects.iter().flat_map(|object| &object.fields.shapes);
        let meshes = shapes.filter(|(shape, _)| *shape == Shape::Mesh);
        let paths: Vec<_> = meshes.map(|&(_, value)| mesh_path(self.pieces(value)[0])).collect();
        self.load.preload_meshes(paths.iter().map(PathBuf::as_path));
    }

    fn mesh(&mut self, id: ObjectId, value: Span, color: Color) -> Checked<Vec<Part>> {
        if values::text(value).is_empty() {
            return Err(value.error("Mesh takes the path of an STL, OBJ, COLLADA or glTF file"));
        }
        let mesh = self.load.mesh(&mesh_path(value), &value.place())?;
        let fit = mesh.format.fit(self.load.loader.options.gltf_up, self.draft.up, self.draft.unit);
        Ok(mesh.parts(id, fit, color).collect())
    }

    fn solid(&self, shape: Shape, value: Span) -> Checked<Solid> {
        let (params, items) = (&self.params, values::items(value));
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
            Shape::Box => {
                expect(3, "3 sizes")?;
                Solid::scaled(
                    &shapes::CUBE,
                    Form::Cube,
                    [positive(0, "a size")?, positive(1, "a size")?, positive(2, "a size")?],
                )
            }
            Shape::Cylinder => {
                expect(2, "2 numbers (radius, height)")?;
                let (radius, height) = (positive(0, "a radius")?, positive(1, "a height")?);
                Solid::scaled(&shapes::CYLINDER, Form::Cylinder, [radius, height, radius])
            }
            Shape::Sphere => {
                expect(1, "1 number (radius)")?;
                Solid::scaled(&shapes::SPHERE, Form::Sphere, [positive(0, "a radius")?; 3])
            }
            Shape::Cone => {
                expect(3, "3 numbers (bottom radius, top radius, height)")?;
                let (bottom, top, height) = (self.radius(items[0])?, self.radius(items[1])?, positive(2, "a height")?);
                let profile = [Point2::new(bottom, -height / 2.0), Point2::new(top, height / 2.0)];
                shapes::lathe(&profile)
                    .map_err(|_| value.error("a cone needs a radius of more than 0 at one end"))?
                    .into()
            }
            Shape::Rope | Shape::Mesh => unreachable!("these are not solids"),
            Shape::Rod => {
                expect(7, "7 numbers (radius, x,y,z, x,y,z)")?;
                let (radius, from, to) =
                    (positive(0, "a radius")?, self.point(&items[1..4])?, self.point(&items[4..])?);
                if from == to {
                    return Err(value.error("this rod's two ends are the same point"));
                }
                let mesh = shapes::rod_mesh(radius, (to - from).norm()).clone();
                Solid { mesh, transform: shapes::rod_transform(radius, from, to), form: Form::Cylinder }
            }
            Shape::Prism => {
                expect(items.len().max(7) | 1, "a depth and then 3 or more pairs of x,y (an odd count from 7 up)")?;
                let depth = positive(0, "a depth")?;
                let corner = |pair: &[Span]| Ok(Point2::new(params.evaluate(pair[0])?, params.evaluate(pair[1])?));
                shapes::prism(&items[1..].chunks(2).map(corner).collect::<Checked<Vec<_>>>()?, depth)
                    .map_err(crossed)?
                    .into()
            }
            Shape::Lathe => {
                expect(items.len().max(4) & !1, "2 or more pairs of radius,y (an even count from 4 up)")?;
                check_triangle_count(((items.len() - 2) * shapes::SIDES) as f64, &value.place())?;
                let corner = |pair: &[Span]| Ok(Point2::new(self.radius(pair[0])?, params.evaluate(pair[1])?));
                shapes::lathe(&items.chunks(2).map(corner).collect::<Checked<Vec<_>>>()?).map_err(crossed)?.into()
            }
            Shape::Gear => {
                expect(3, "3 numbers (module, teeth, depth)")?;
                let (module, teeth, depth) = (
                    positive(0, "a module")?,
                    params.whole(items[1], "the number of teeth", 3.0)?,
                    positive(2, "a depth")?,
                );
                check_triangle_count(teeth * shapes::TRIANGLES_PER_TOOTH as f64, &items[1].place())?;
                shapes::gear(module, teeth as usize, depth).into()
            }
        })
    }

    fn rope(&self, id: ObjectId, value: Span, steps: &Steps, whole: Span) -> Checked<(f64, [Attachment; 2])> {
        let items = values::items(value);
        if items.len() != 8 {
            return Err(values::miscount(value, "Rope takes 8 values (radius, x,y,z, object, x,y,z)", &items, 8));
        }
        if steps.change_shape() {
            return Err(whole
                .error("a rope takes no step but `color`")
                .hint("its two ends say where it lies; write one `Rope` for each"));
        }
        let near = Attachment { object: Some(id), point: self.point(&items[1..4])? };
        let far = Attachment { object: Some(self.object(items[4])?), point: self.point(&items[5..])? };
        Ok((self.params.positive(items[0], "a radius")?, [near, far]))
    }

    /// Three items as a point.
    pub(super) fn point(&self, items: &[Span]) -> Checked<Point> {
        Ok(Vector::from(self.params.numbers_among::<3>(items[0], items, "a point takes 3 numbers")?).into())
    }

    fn radius(&self, item: Span) -> Checked<f64> {
        let radius = self.params.evaluate(item)?;
        if radius >= 0.0 {
            Ok(radius)
        } else {
            Err(item.error(format!("a radius cannot be negative, found {}", number(radius))))
        }
    }
}

fn mesh_path(value: Span) -> PathBuf {
    files::beside(value.place().path(), &values::text(value))
}
