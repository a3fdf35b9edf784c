//! Finding things by name: letter case is ignored, but an exact match wins.

use super::ids::{DofId, ObjectId, PerJoint, PerObject};
use super::joint::Joint;
use super::object::Object;
use crate::diagnostic::{Checked, Diagnostic, list};
use foldhash::HashMap;
use std::ops::Range;

/// Names, each with the index of what it names.
#[derive(Default)]
pub struct Names {
    entries: Vec<(String, usize)>,
    /// Indices into `entries`, by lower-case name.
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
    /// Maps each name to its index in the list.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        names.into_iter().zip(0..).collect()
    }

    pub fn add(&mut self, name: &str, index: usize) {
        self.folded.entry(name.to_lowercase()).or_default().push(self.entries.len());
        self.entries.push((name.to_owned(), index));
    }

    /// The exact matches for a name, or else those that differ only in case.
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

/// The names of a model's objects and degrees of freedom.
#[derive(Default)]
pub struct Directory {
    objects: Names,
    descs: Names,
    dofs: Names,
    /// The joints that have several values, by their indices in `runs`.
    joints: Names,
    /// The degrees of freedom of each object, and then of each of those joints.
    runs: Vec<Range<usize>>,
}

impl Directory {
    pub fn new<'a>(objects: &PerObject<Object>, joints: &PerJoint<Joint>, dofs: impl Iterator<Item = &'a str>) -> Self {
        let run = |joint: &Joint| joint.dof(0).index()..joint.dof(joint.dofs().len()).index();
        let of_object =
            |object: &Object| object.joints().map(|joint| run(&joints[joint])).reduce(|all, next| all.start..next.end);
        let several = joints.iter().filter(|joint| joint.dofs().len() > 1);
        Self {
            objects: Names::of(objects.iter().map(|object| object.name.as_str())),
            descs: objects.iter().zip(0..).filter_map(|(object, id)| Some((object.desc.as_deref()?, id))).collect(),
            dofs: Names::of(dofs),
            joints: several.clone().map(|joint| joint.name.as_str()).zip(objects.len()..).collect(),
            runs: objects.iter().map(|object| of_object(object).unwrap_or_default()).chain(several.map(run)).collect(),
        }
    }

    /// An object by its name, or else by its `Desc`.
    pub fn object(&self, name: &str) -> Checked<ObjectId> {
        self.find_object(name, "object", &self.objects)
    }

    /// A degree of freedom by its own name, or else by its object's name or `Desc`.
    pub fn dof(&self, name: &str) -> Checked<DofId> {
        match self.dofs(name)?[..] {
            [id] => Ok(id),
            ref several => {
                let names = list(several.iter().map(|id| self.dofs.entries[id.index()].0.as_str()));
                Err(Diagnostic::error(format!("`{name}` has several values")).hint(format!("name one of {names}")))
            }
        }
    }

    /// The same, or all those of a joint that has several.
    pub fn dofs(&self, name: &str) -> Checked<Vec<DofId>> {
        if let Some(index) = only(name, "joint", &self.dofs.matches(name), &self.dofs)?.or_else(|| self.by_suffix(name))
        {
            return Ok(vec![index.into()]);
        }
        let run = self
            .joints
            .get(name)
            .map_or_else(|| self.find_object(name, "joint", &self.dofs).map(ObjectId::index), Ok)?;
        if self.runs[run].is_empty() {
            let message = format!("`{}` is fixed, so it has no value", self.objects.entries[run].0);
            return Err(Diagnostic::error(message).once().hint("give it an `Axis`"));
        }
        Ok(self.runs[run].clone().map(DofId::from).collect())
    }

    /// What `OBJECT.rx` means where the object's joint has a name of its own.
    fn by_suffix(&self, name: &str) -> Option<usize> {
        let (object, suffix) = name.rsplit_once('.').filter(|(object, _)| self.knows(object) && !self.knows(name))?;
        let mut run = Some(self.runs[self.object(object).ok()?.index()].clone()).filter(|run| run.len() > 1)?;
        run.find(|&index| {
            self.dofs.entries[index].0.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(suffix))
        })
    }

    /// Whether anything has this name. Unlike a failed look-up, it does not search for a near spelling.
    pub fn knows(&self, name: &str) -> bool {
        [&self.objects, &self.dofs, &self.descs, &self.joints]
            .iter()
            .any(|names| names.folded.contains_key(&name.to_lowercase()))
    }

    /// An object by its own name alone.
    pub fn named_object(&self, name: &str) -> Option<ObjectId> {
        self.objects.get(name).map(ObjectId::from)
    }

    /// A degree of freedom by its own name alone.
    pub fn named_dof(&self, name: &str) -> Option<DofId> {
        self.dofs.get(name).map(DofId::from)
    }

    pub fn dof_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.dofs.iter()
    }

    /// An unknown name is called a `kind`, and compared with the `usual` names.
    fn find_object(&self, name: &str, kind: &str, usual: &Names) -> Checked<ObjectId> {
        let found = Some(self.objects.matches(name)).filter(|found| !found.is_empty());
        let index = only(name, kind, &found.unwrap_or_else(|| self.descs.matches(name)), &self.objects)?;
        index.map(ObjectId::from).ok_or_else(|| unknown(name, kind, usual.iter().chain(self.descs.iter())))
    }
}

/// The single match, `None` if there is none, or an error if there are several. `matches` index `names`.
fn only(name: &str, kind: &str, matches: &[usize], names: &Names) -> Checked<Option<usize>> {
    if matches.len() < 2 {
        return Ok(matches.first().copied());
    }
    let names = list(matches.iter().map(|&index| names.entries[index].0.as_str()));
    Err(Diagnostic::error(format!("`{name}` could mean more than one {kind}"))
        .hint(format!("it fits {names}: use one of those")))
}
