//! What a column's heading names.

use crate::diagnostic::{Diagnostic, list, nearest};
use crate::model::{DofId, Drive, Model};

const ROOT: [&str; 6] = ["root.x", "root.y", "root.z", "root.rx", "root.ry", "root.rz"];
const QUATERNION: [&str; 4] = ["qx", "qy", "qz", "qw"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Heading {
    Time,
    /// One that can be driven.
    Joint(DofId),
    /// One of the root's values.
    Root(usize),
    /// X, Y, Z or W of the rotation of a ball, or else of the root.
    Quaternion(Option<[DofId; 3]>, usize),
    /// A follower, or something else that armini prints beside the joints.
    Derived,
    Blank,
    Unknown,
}

impl Heading {
    /// The model's own names come before `time` and `root`.
    pub fn of(model: &Model, cell: &str) -> Self {
        // numpy writes a header as a comment, and `'` keeps a name from being a spreadsheet's formula.
        let bare = cell.trim_start_matches(['#', '%', '\u{feff}']).trim().trim_matches(['\'', '"']);
        [cell, bare].into_iter().find_map(|name| Self::named(model, name)).unwrap_or(Self::Unknown)
    }

    fn named(model: &Model, name: &str) -> Option<Self> {
        let (directory, is) = (model.directory(), |word: &&str| word.eq_ignore_ascii_case(name));
        let (owner, part) = name.rsplit_once('.').unwrap_or_default();
        // A look-up that fails searches for a spelling, which is slow.
        let is_known = |name: &str| directory.knows(name);
        let is_part = is_known(owner) && part.len() <= 2;
        if let Some(id) = (is_known(name) || is_part).then(|| directory.dof(name).ok()).flatten() {
            return Some(if model.dofs[id].is_drivable() { Self::Joint(id) } else { Self::Derived });
        }
        if let Some(nth) = QUATERNION.iter().position(|own| own.eq_ignore_ascii_case(part)) {
            let dofs = is_part.then(|| directory.dofs(owner).ok()).flatten().unwrap_or_default();
            return match dofs.into_iter().find_map(|id| model.ball_of(id)) {
                Some(angles) if angles.iter().any(|&id| model.dofs[id].drive != Drive::Direct) => Some(Self::Derived),
                None if !owner.eq_ignore_ascii_case("root") => None,
                angles => Some(Self::Quaternion(angles, nth)),
            };
        }
        let traced = owner.strip_prefix("trace.").unwrap_or(owner);
        let is_traced = || model.traces.iter().any(|trace| model.objects[trace.object].name == traced);
        match ROOT.iter().position(is) {
            Some(nth) => Some(Self::Root(nth)),
            None if is(&"time") => Some(Self::Time),
            None if name.is_empty() => Some(Self::Blank),
            None if is(&"row") || model.measures.names.iter().any(|own| own == name) => Some(Self::Derived),
            None => (["x", "y", "z"].contains(&part) && is_traced()).then_some(Self::Derived),
        }
    }

    pub fn moves_something(self) -> bool {
        matches!(self, Self::Joint(_) | Self::Root(_) | Self::Quaternion(..))
    }

    pub fn is_read(self) -> bool {
        self.moves_something() || self == Self::Time
    }
}

/// Adds what some unknown headings may have meant, or else lists the joints.
pub fn suggest(fault: Diagnostic, model: &Model, unknown: &[&str]) -> Diagnostic {
    const MOST_COMPARED: usize = 200;
    const MOST_SUGGESTED: usize = 6;
    let joints = || model.dofs.iter().filter(|dof| dof.is_drivable()).map(|dof| dof.name.as_str());
    let spelling = |&name: &&str| {
        let lower = name.to_lowercase();
        let is_time = ["time", "stamp"].iter().any(|word| lower.contains(word)) || lower == "t";
        // As in `elbow (deg)`.
        let first_word = name.split([' ', '(', '[']).next().unwrap_or(name);
        let near = [name, first_word].into_iter().find_map(|word| nearest(word, joints().chain(ROOT).chain(["time"])));
        Some(format!("`{}` for `{name}`", near.or(is_time.then_some("time"))?))
    };
    let spellings: Vec<_> = unknown.iter().take(MOST_COMPARED).filter_map(spelling).take(MOST_SUGGESTED).collect();
    fault.hint(match (spellings.is_empty(), joints().next()) {
        (false, _) => format!("did you mean {}?", spellings.join(", ")),
        (true, Some(_)) => format!("the joints that can be driven are {}", list(joints())),
        (true, None) => "this model has no joint to drive, but `root.x` and the like move all of it".into(),
    })
}
