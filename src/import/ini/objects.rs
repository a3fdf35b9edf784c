//! `[OBJECT]` sections: parents and pivots.

use super::document::{Document, Fields, Section, given_twice};
use super::include::{self, IncludeLine};
use super::keys::{Kind, NUM};
use super::params::Params;
use super::resolver::Resolver;
use super::settings::check_num;
use super::{joints, masses, text};
use crate::diagnostic::{Checked, Location, number};
use crate::geometry::{self, Frame, Point};
use crate::import::load::Load;
use crate::import::options::Argument;
use crate::kinematics::Mechanism;
use crate::model::{self, AppliedLoad, Draft, Frames, Material, Object, PerObject, Tree};
use std::{path::Path, sync::Arc};

/// Loads the model at a path, with these arguments, for the line that includes it.
pub type Includer<'a> = dyn FnMut(&mut Load, &Path, &[Argument], &Location) -> Checked<Arc<Mechanism>> + 'a;

/// What an object's section says beyond the object itself. These are the draft's first objects, in the same order.
pub struct Written<'a> {
    pub fields: Fields<'a>,
    pub material: Material,
    /// Its pivot in model coordinates.
    offset: Option<Point>,
}

/// Adds the objects and all that they include to the draft, and their names to the resolver.
pub fn read<'a>(
    document: &Document<'a>,
    resolver: &mut Resolver,
    draft: &mut Draft,
    load: &mut Load,
    includer: &mut Includer,
) -> Checked<PerObject<Written<'a>>> {
    let sections = document.all(Kind::Object);
    for section in sections.clone() {
        load.spent.add(1, 0.0, &section.header.location())?;
    }
    if let Some(fields) = document.single(Kind::Objects).map(|section| section.fields(&mut load.report)) {
        let num = fields.get(NUM).filter(|_| !resolver.lost_section);
        resolver.lost_section |=
            check_num(num, sections.clone().count(), "object", &resolver.params, &mut load.report) > 0;
    }
    let mut objects: PerObject<_> =
        sections.map(|section| read_object(section, &resolver.params, draft, load)).collect();
    for (id, object) in objects.iter_mut_enumerated() {
        if let Some(value) = object.fields.get("Include") {
            let embedded =
                include::read(&resolver.params, value).and_then(|IncludeLine { path, location, arguments, scale }| {
                    let inner = includer(load, &path, &arguments, &location)?;
                    let start = inner.start();
                    model::embed(draft, id, &inner.model, |id| start.value(id), scale);
                    Ok(())
                });
            object.fields.is_damaged |= load.report.take(embedded).is_none();
        }
        resolver.damaged.extend(object.fields.is_damaged.then_some(id));
    }
    resolver.names = draft.directory();
    for (id, object) in objects.iter_mut_enumerated() {
        draft.objects[id].parent = object.fields.read("Parent", &mut load.report, |parent| resolver.object(parent));
        let touched = object.fields.get("Touches").map(|value| text::names(value, |name| resolver.names.knows(name)));
        let touched = touched.into_iter().flatten().filter_map(|name| load.report.take(resolver.object(name)));
        draft.objects[id].touches = touched.collect();
    }
    Ok(objects)
}

fn read_object<'a>(section: &Section<'a>, params: &Params, draft: &mut Draft, load: &mut Load) -> Written<'a> {
    let mut fields = section.fields(&mut load.report);
    let usual_color = load.next_color(!fields.shapes.is_empty() || fields.get("Planes").is_some());
    let (id, report) = (
        draft.objects.push_and_get_key(Object::new(section.name.clone(), section.header.location())),
        &mut load.report,
    );
    joints::read(id, &mut fields, params, draft, report);
    let object = &mut draft.objects[id];
    object.desc = fields.get("Desc").map(text::free).filter(|desc| !desc.is_empty());
    let [at, offset, turn] =
        ["At", "Offset", "Turn"].map(|key| fields.read(key, report, |value| params.vector(value, key)));
    if let (Some(at), Some(offset)) = (fields.entry("At"), fields.entry("Offset")) {
        let (first, second) = if at.key.range().start < offset.key.range().start { (at, offset) } else { (offset, at) };
        let hint = "keep either `At`, in the parent's frame, or `Offset`, in model coordinates";
        report.add(given_twice("the pivot, as `At` and `Offset`,", second.key, first.key).hint(hint));
    }
    object.mount = Frame::from_parts(at.unwrap_or_default().into(), geometry::turn(turn.unwrap_or_default()));
    masses::read(object, &mut fields, params, report);
    let [force, torque] =
        ["Force", "Torque"].map(|key| fields.read(key, report, |value| params.vector(value, key)).unwrap_or_default());
    object.load = AppliedLoad { force, torque };
    let color = fields.read("Color", report, |value| params.color(value)).unwrap_or(usual_color);
    let sides = fields.read("Sides", report, |value| match params.number(value, "Sides")? {
        sides @ (1.0 | 2.0) => Ok(sides),
        sides => Err(value.error(format!("Sides is 1 or 2, found {}", number(sides)))),
    });
    let opacity = fields.read("Opacity", report, |value| params.number_within(value, "Opacity", 0.0..=1.0));
    let material = Material { opacity: opacity.unwrap_or(1.0) as f32, ..Material::plain(color, sides == Some(2.0)) };
    Written { fields, material, offset: offset.map(Point::from) }
}

/// Turns each `Offset` into a position in the parent's frame. Returns the frames at rest.
pub fn place(objects: &mut PerObject<Object>, written: &PerObject<Written>, tree: &Tree) -> Frames {
    let mut rest = Frames::from(vec![Frame::identity(); objects.len()]);
    for &id in &tree.order {
        let object = &mut objects[id];
        let parent = object.parent.map_or(Frame::identity(), |parent| rest[parent]);
        if let Some(offset) = written.get(id).and_then(|written| written.offset) {
            object.mount.translation = parent.inverse_transform_point(&offset).into();
        }
        rest[id] = parent * object.mount;
    }
    rest
}
