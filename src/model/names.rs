//! Finding things by name: letter case is ignored, but an exact match wins.

use super::{Object, ObjectId};
use crate::diagnostic::{Checked, Diagnostic, list};
use foldhash::HashMap;

/// Names, each with the index of what it names.
#[derive(Default)]
pub struct Names {
    entries: Vec<(String, usize)>,
    /// Places in `entries`, by lower-case name.
    folded: HashMap<String, Vec<usize>>,
}

impl<'a> FromIterator<(&'a str, usize)> for Names {
    fn from_iter<I: IntoIterator<Item = (&'a str, usize)>>(entries: I) -> Self {
        let mut names = Self::default();
        entries.into_iter().for_each(|(name, index)| names.add(name, index));
        names
    }
}

impl Names {
    /// Names that stand for their places in the list.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        names.into_iter().zip(0..).collect()
    }

    pub fn add(&mut self, name: &str, index: usize) {
        self.folded.entry(name.to_lowercase()).or_default().push(self.entries.len());
        self.entries.push((name.to_owned(), index));
    }

    /// Everything that best answers to a name.
    fn matches(&self, name: &str) -> Vec<usize> {
        let alike = self.folded.get(&name.to_lowercase()).into_iter().flatten().map(|&at| &self.entries[at]);
        let has_exact = alike.clone().any(|(written, _)| written == name);
        alike.filter(|(written, _)| !has_exact || written == name).map(|&(_, index)| index).collect()
    }

    /// The one thing with this name.
    pub fn get(&self, name: &str) -> Option<usize> {
        if let [index] = self.matches(name)[..] { Some(index) } else { None }
    }

    /// The same, or an error that calls it a `kind` and suggests the nearest spelling.
    pub fn find(&self, name: &str, kind: &str) -> Checked<usize> {
        self.get(name).ok_or_else(|| unknown(name, kind, self.iter()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.iter().map(|(name, _)| name.as_str())
    }
}

fn unknown<'a>(name: &str, kind: &str, known: impl Iterator<Item = &'a str> + Clone) -> Diagnostic {
    Diagnostic::error(format!("there is no {kind} `{name}`")).once().suggest(name, known)
}

/// The names of a model's objects and joints.
pub struct Directory {
    objects: Names,
    /// Only those that move.
    joints: Names,
    descs: Names,
}

impl Directory {
    pub fn new(objects: &[Object]) -> Self {
        let numbered = || objects.iter().zip(0..);
        Self {
            objects: Names::of(objects.iter().map(|object| object.name.as_str())),
            joints: numbered()
                .filter(|(object, _)| object.joint.moves())
                .map(|(object, id)| (&*object.joint.name, id))
                .collect(),
            descs: numbered().filter_map(|(object, id)| Some((object.desc.as_deref()?, id))).collect(),
        }
    }

    /// An object by its name, or else by its `Desc`.
    pub fn object(&self, name: &str) -> Checked<ObjectId> {
        self.find(name, "object", &[&self.objects, &self.descs], &self.objects)
    }

    /// A joint by its own name, or else by its object's name or `Desc`. The last two may find a fixed one.
    pub fn joint(&self, name: &str) -> Checked<ObjectId> {
        self.find(name, "joint", &[&self.joints, &self.objects, &self.descs], &self.joints)
    }

    /// Whether anything answers to a name. Unlike a look-up that fails, it does not search for a near spelling.
    pub fn knows(&self, name: &str) -> bool {
        [&self.objects, &self.joints, &self.descs].iter().any(|names| names.folded.contains_key(&name.to_lowercase()))
    }

    /// An object by its own name alone.
    pub fn named_object(&self, name: &str) -> Option<ObjectId> {
        self.objects.get(name)
    }

    /// A joint that moves, by its own name alone.
    pub fn moving_joint(&self, name: &str) -> Option<ObjectId> {
        self.joints.get(name)
    }

    pub fn joint_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.joints.iter()
    }

    fn find(&self, name: &str, kind: &str, lists: &[&Names], usual: &Names) -> Checked<ObjectId> {
        match &lists.iter().map(|names| names.matches(name)).find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [] => Err(unknown(name, kind, usual.iter().chain(self.descs.iter()))),
            &[id] => Ok(id),
            several => {
                let names = several.iter().map(|&id| self.objects.entries[id].0.as_str());
                Err(Diagnostic::error(format!("`{name}` could mean more than one {kind}"))
                    .hint(format!("it fits {}: use one of those", list(names))))
            }
        }
    }
}
