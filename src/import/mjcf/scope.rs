//! What `<frame>`, `<replicate>` and `<attach>` do to the elements within them, and the names that result.

use super::MjcfReader;
use super::document::{MAIN_CLASS, MjcfDocument};
use super::styled::{Styled, unknown};
use crate::diagnostic::Checked;
use crate::geometry::{Frame, Vector};
use crate::import::xml::{Attribute, Element};
use crate::limits::{INCLUDE_DEPTH, XML_DEPTH, XML_ELEMENTS};
use crate::model::{JointId, check_count};
use foldhash::HashMap;
use std::rc::Rc;

/// One use of a document: the model's own, or one that is attached.
pub struct ModelInstance<'a> {
    index: usize,
    pub document: &'a MjcfDocument,
    /// What goes before and after its names.
    pub prefix: Rc<str>,
    pub suffix: Rc<str>,
    /// Its own and those that it attaches, in the order of `qpos`.
    pub joints: Vec<JointId>,
    pub host: Option<usize>,
    depth: usize,
}

/// Where an element stands within its body.
#[derive(Clone)]
pub struct MjcfScope<'a> {
    pub document: &'a MjcfDocument,
    pub instance: usize,
    pub class: usize,
    pub frame: Frame,
    pub prefix: Rc<str>,
    /// The numbers of the copies that it is in.
    pub suffix: Rc<str>,
}

impl MjcfScope<'_> {
    pub fn name_of(&self, element: &Element) -> Option<String> {
        element.get("name").filter(|name| !name.is_empty()).map(|name| format!("{}{name}{}", self.prefix, self.suffix))
    }
}

/// An element of a body, in its place.
pub type Placed<'a> = (&'a Element, MjcfScope<'a>);

/// Each with its suffix.
type Copies<T> = Vec<(Rc<str>, T)>;

/// What each name of each instance stands for.
pub struct Named<'a, T> {
    kind: &'static str,
    copies: HashMap<(usize, &'a str), Copies<T>>,
    /// With its prefix and suffix, as a model names what it attaches or one of its copies.
    by_full_name: HashMap<String, T>,
}

impl<'a, T: Copy> Named<'a, T> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, copies: HashMap::default(), by_full_name: HashMap::default() }
    }

    pub fn add(&mut self, (element, scope): &Placed<'a>, value: T) {
        self.by_full_name.extend(scope.name_of(element).map(|name| (name, value)));
        if let Some(name) = element.get("name") {
            self.copies.entry((scope.instance, name)).or_default().push((scope.suffix.clone(), value));
        }
    }

    /// There may be none in an attached model, of which only a part is used.
    pub fn find(&self, instance: &ModelInstance, name: &'a Attribute) -> Checked<Copies<T>> {
        let full = || self.by_full_name.get(&format!("{}{}{}", instance.prefix, name.value, instance.suffix));
        let own = self.copies.get(&(instance.index, name.value.as_str())).cloned();
        match own.or_else(|| full().map(|&only| vec![(instance.suffix.clone(), only)])) {
            None if instance.host.is_none() => {
                Err(unknown(self.kind, &name.value, &name.location, self.by_full_name.keys().map(String::as_str)))
            }
            copies => Ok(copies.unwrap_or_default()),
        }
    }
}

/// Pairs each copy with the other's of the same suffix, or with the other's only one.
pub fn pairs<T: Copy>(first: &[(Rc<str>, T)], second: &[(Rc<str>, T)]) -> Vec<[T; 2]> {
    match (first, second) {
        ([(_, only)], many) => many.iter().map(|&(_, other)| [*only, other]).collect(),
        (many, [(_, only)]) => many.iter().map(|&(_, other)| [other, *only]).collect(),
        _ => {
            let by_suffix: HashMap<_, _> = second.iter().cloned().collect();
            first.iter().filter_map(|(suffix, one)| Some([*one, *by_suffix.get(suffix)?])).collect()
        }
    }
}

impl<'a> MjcfReader<'a, '_> {
    /// The scope of the model's own world.
    pub(super) fn outermost_scope(&mut self) -> MjcfScope<'a> {
        let (document, suffix) = (&self.documents[0], Rc::<str>::from(""));
        let own = ModelInstance {
            index: 0,
            document,
            prefix: suffix.clone(),
            suffix: suffix.clone(),
            joints: Vec::new(),
            host: None,
            depth: 0,
        };
        self.instances.push(own);
        MjcfScope { document, instance: 0, class: MAIN_CLASS, frame: Frame::identity(), prefix: suffix.clone(), suffix }
    }

    /// Adds what an element stands for: itself or, for a frame, a replicate or an attach, what is within it.
    pub(super) fn unfold(
        &mut self,
        element: &'a Element,
        scope: &MjcfScope<'a>,
        depth: usize,
        into: &mut Vec<Placed<'a>>,
    ) -> Checked<()> {
        self.visit(element, depth)?;
        let (document, own) = (scope.document, Styled::plain(element));
        let within = |frame: Frame, suffix: Rc<str>| -> Checked<_> {
            let class = document.class(element, "childclass", scope.class)?;
            Ok(MjcfScope { class, frame: scope.frame * frame, suffix, ..scope.clone() })
        };
        match element.name.as_str() {
            "frame" | "worldbody" => {
                let inner = within(document.frame(&own)?, scope.suffix.clone())?;
                element.children.iter().try_for_each(|child| self.unfold(child, &inner, depth + 1, into))
            }
            "replicate" => {
                let written = element.required("count")?;
                let count = written.value.trim().parse::<usize>();
                let count = count.map_err(|_| written.location.error("`count` takes a whole number"))?;
                check_count(XML_ELEMENTS, count as f64, &written.location)?;
                let [offset, euler] = [own.numbers("offset")?, own.numbers("euler")?].map(Option::unwrap_or_default);
                let (separator, digits) = (element.get("sep").unwrap_or_default(), count.to_string().len());
                let mut place = Vector::zeros();
                (0..count).try_for_each(|nth| {
                    self.visit(element, depth)?;
                    let turn = document.euler(euler.map(|angle| angle * nth as f64))?;
                    let suffix = format!("{separator}{nth:0digits$}{}", scope.suffix);
                    let inner = within(Frame::from_parts(place.into(), turn), suffix.into())?;
                    place += turn * Vector::from(offset);
                    element.children.iter().try_for_each(|child| self.unfold(child, &inner, depth + 1, into))
                })
            }
            "attach" => self.attach(element, scope, depth, into),
            _ => {
                into.push((element, scope.clone()));
                Ok(())
            }
        }
    }

    fn visit(&mut self, element: &Element, depth: usize) -> Checked<()> {
        self.visited += 1;
        check_count(XML_DEPTH, depth as f64, &element.location)?;
        check_count(XML_ELEMENTS, self.visited as f64, &element.location)
    }

    fn attach(
        &mut self,
        element: &'a Element,
        scope: &MjcfScope<'a>,
        depth: usize,
        into: &mut Vec<Placed<'a>>,
    ) -> Checked<()> {
        let models = &scope.document.models;
        let document = match element.attribute("model") {
            Some(Attribute { value, location, .. }) => {
                let missing = || unknown("model", value, location, models.keys().map(String::as_str));
                &self.documents[*models.get(value).ok_or_else(missing)?]
            }
            None => scope.document,
        };
        let host = &self.instances[scope.instance];
        check_count(INCLUDE_DEPTH, host.depth as f64 + 1.0, &element.location)?;
        let prefix = Rc::<str>::from(format!("{}{}", host.prefix, element.get("prefix").unwrap_or_default()));
        let (instance, suffix) = (self.instances.len(), scope.suffix.clone());
        let own = ModelInstance {
            index: instance,
            document,
            prefix: prefix.clone(),
            suffix: suffix.clone(),
            joints: Vec::new(),
            host: Some(scope.instance),
            depth: host.depth + 1,
        };
        self.instances.push(own);
        let inner = MjcfScope { document, instance, class: MAIN_CLASS, frame: scope.frame, prefix, suffix };
        let mut worlds = document.root.all("worldbody");
        let Some(wanted) = Styled::plain(element).any_of(&["body", "frame"]).filter(|own| own.value != "world") else {
            return worlds.try_for_each(|world| self.unfold(world, &inner, depth + 1, into));
        };
        let mut pending: Vec<_> = worlds.map(|world| (world, MAIN_CLASS)).collect();
        while let Some((candidate, class)) = pending.pop() {
            self.visit(element, depth)?;
            if candidate.name == wanted.name && candidate.get("name") == Some(&wanted.value) {
                return self.unfold(candidate, &MjcfScope { class, ..inner }, depth + 1, into);
            }
            let class = document.class(candidate, "childclass", class)?;
            pending.extend(candidate.children.iter().map(|child| (child, class)));
        }
        let known = document.root.descendants().filter(|own| own.name == wanted.name).filter_map(|own| own.get("name"));
        Err(unknown(&wanted.name, &wanted.value, &wanted.location, known))
    }
}
