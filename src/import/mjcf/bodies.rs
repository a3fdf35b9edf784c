//! The tree of bodies, each of which becomes an object.

use super::MjcfReader;
use super::geoms::GeomUse;
use super::scope::{MjcfScope, Placed};
use super::styled::Styled;
use crate::diagnostic::Checked;
use crate::geometry::{Frame, Point};
use crate::import::fresh_names::FreshNames;
use crate::model::{Attachment, JointId, Object, ObjectId, PerObject};

impl<'a> MjcfReader<'a, '_> {
    pub(super) fn read_tree(&mut self) -> Checked<()> {
        let (scope, mut contents) = (self.outermost_scope(), Vec::new());
        scope.document.root.all("worldbody").try_for_each(|world| self.unfold(world, &scope, 0, &mut contents))?;
        let (mut geoms, mut inertials, mut pending) = (Vec::new(), PerObject::new(), Vec::new());
        let (mut object, mut documents) = (None, PerObject::new());
        loop {
            let first_child = pending.len();
            for placed in contents.drain(..) {
                let read = match (placed.0.name.as_str(), object) {
                    ("body", _) => {
                        pending.push((placed, object));
                        continue;
                    }
                    ("inertial", Some(id)) => {
                        super::inertia::written(&placed).map(|inertia| inertials[id] = Some((inertia, placed.0)))
                    }
                    _ => self.read_content(&placed, object, &mut geoms),
                };
                self.take(read);
            }
            // Depth first, which is the order of `qpos`.
            pending[first_child..].reverse();
            let Some((placed, parent)) = pending.pop().filter(|_| !self.load.report.is_full()) else { break };
            object = Some(self.read_body(&placed, parent, &mut contents)?);
            inertials.push(None);
            documents.push(placed.1.document);
        }
        self.name_the_unnamed();
        self.add_geoms(&geoms);
        self.weigh(&geoms, &inertials, &documents);
        Ok(())
    }

    /// Makes its object, and adds what is within it to `contents`.
    fn read_body(
        &mut self,
        placed: &Placed<'a>,
        parent: Option<ObjectId>,
        contents: &mut Vec<Placed<'a>>,
    ) -> Checked<ObjectId> {
        let (body, scope) = placed;
        self.load.spent.add(1, 0.0, &body.location)?;
        let mut object = Object::new(scope.name_of(body).unwrap_or_default(), body.location.clone());
        object.parent = parent;
        object.mount = scope.frame * self.take(scope.document.frame(&Styled::plain(body))).unwrap_or_default();
        self.rest.push(parent.map_or(object.mount, |parent| self.rest[parent] * object.mount));
        let id = self.draft.objects.push_and_get_key(object);
        self.bodies.add(placed, id);
        let class = self.take(scope.document.class(body, "childclass", scope.class)).unwrap_or(scope.class);
        let inner = MjcfScope { class, frame: Frame::identity(), ..scope.clone() };
        body.children.iter().try_for_each(|child| self.unfold(child, &inner, 0, contents))?;
        Ok(id)
    }

    fn read_content(
        &mut self,
        placed: &Placed<'a>,
        object: Option<ObjectId>,
        geoms: &mut Vec<GeomUse<'a>>,
    ) -> Checked<()> {
        let (element, scope) = placed;
        match (element.name.as_str(), object) {
            ("joint" | "freejoint", Some(id)) => self.read_joint(placed, id)?,
            ("geom", _) => geoms.extend(self.read_geom(placed, object)?),
            ("site", _) => {
                let site = scope.document.styled(element, "site", scope.class)?;
                let middle = |ends: [f64; 6]| std::array::from_fn(|axis| f64::midpoint(ends[axis], ends[axis + 3]));
                let point = site.numbers("fromto")?.map(middle).or(site.numbers("pos")?).unwrap_or_default();
                self.sites.add(placed, Attachment { object, point: scope.frame * Point::from(point) });
            }
            (tag @ ("composite" | "flexcomp"), _) => self.leave_out(element, &format!("<{tag}>")),
            ("camera" | "light" | "plugin", _) => {}
            (tag, None) if ["joint", "freejoint", "inertial"].contains(&tag) => {
                return Err(element
                    .location
                    .error(format!("the world cannot have a <{tag}>"))
                    .hint("put it in a <body>"));
            }
            (tag, _) => {
                let known = ["body", "joint", "freejoint", "geom", "inertial", "site", "frame", "replicate", "attach"];
                return Err(element
                    .location
                    .error(format!("a body cannot hold <{tag}>"))
                    .suggest(tag, known.into_iter()));
            }
        }
        Ok(())
    }

    /// A body is named after its place in the file, and a joint after its body.
    fn name_the_unnamed(&mut self) {
        let draft = &mut self.draft;
        let mut bodies = FreshNames::besides(draft.objects.iter().map(|object| &object.name));
        draft
            .objects
            .iter_mut()
            .filter(|object| object.name.is_empty())
            .for_each(|object| object.name = bodies.after("body"));
        let mut joints = FreshNames::besides(draft.joints.iter().map(|joint| &joint.name));
        let unnamed: Vec<JointId> = draft.joints.keys().filter(|&id| draft.joints[id].name.is_empty()).collect();
        for id in unnamed {
            let name = joints.after(&draft.objects[draft.joints[id].object].name);
            draft.joints[id].dofs().for_each(|dof| draft.dofs[dof].name.insert_str(0, &name));
            draft.joints[id].name = name;
        }
    }
}
