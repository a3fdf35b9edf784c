//! Checks a mechanism for clashes.

use super::closest::LeastGap;
use super::course::Course;
use super::findings::{Clash, Findings};
use super::pairs::Pairs;
use super::skips::{Skip, SkipReason};
use super::{Pair, meetings};
use crate::diagnostic::{Checked, Diagnostic, Report};
use crate::kinematics::{Mechanism, Posing, State};
use crate::model::Frames;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Finds the objects that hit one another, and the least gap among the rest.
///
/// ```
/// let text = "[OBJECT cart]\nType = slide\nAxis = X\nBox = 2, 2, 2\n[OBJECT post]\nAt = 10, 0, 0\nBox = 1, 9, 1";
/// let model = armini::Loader::default().load_text("cart.ini", text).into_result()?;
/// let found = armini::Checker::new(&model, 0.0)?.sweep(model.start(), "cart", [0.0, 20.0], 1)?;
/// let [from, to] = found.clashes[0].span.unwrap();
/// assert!((from - 8.5).abs() < 1e-6 && (to - 11.5).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Checker {
    pairs: Pairs,
    warnings: Report,
}

impl Checker {
    /// A gap under `clearance` counts as a clash. It fails if a robot's collision shapes cannot be read.
    pub fn new(mechanism: &Arc<Mechanism>, clearance: f64) -> Result<Self, Report> {
        if !(0.0..f64::INFINITY).contains(&clearance) {
            return Err(Diagnostic::error("a clearance is a length from 0 up").into());
        }
        let mut warnings = Report::default();
        let pairs = Pairs::new(mechanism, clearance, &mut warnings);
        if warnings.has_errors() { Err(warnings) } else { Ok(Self { pairs, warnings }) }
    }

    /// Skips the joined objects that all these others skip, in place of those that overlap at this one's start. It is
    /// for variants of one model.
    #[must_use]
    pub fn skipping_as(mut self, others: &[Self]) -> Self {
        let joined =
            others.iter().map(|other| self.joined_in(other)).reduce(|all, more| &all & &more).unwrap_or_default();
        self.pairs.skipped.retain(|_, reason| *reason != SkipReason::Joined);
        self.pairs.skipped.extend(joined.into_iter().map(|pair| (pair, SkipReason::Joined)));
        self
    }

    /// Checks the joined objects that this one skips, unless another variant of the model skips them too.
    #[must_use]
    pub fn also_checking(mut self, other: &Self) -> Self {
        let joined = self.joined_in(other);
        self.pairs.skipped.retain(|pair, reason| *reason != SkipReason::Joined || joined.contains(pair));
        self
    }

    /// The pairs of this one's that another skips as joined.
    fn joined_in(&self, other: &Self) -> BTreeSet<Pair> {
        let own = other.pairs.skipped.iter().filter(|(_, reason)| **reason == SkipReason::Joined);
        own.filter_map(|(&pair, _)| self.find(&other.pairs.names(pair))).collect()
    }

    /// The warnings about a robot's collision shapes.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// Checks one pose.
    pub fn at(&self, state: &State) -> Findings {
        self.at_ignoring(state, &[])
    }

    /// The same, but some pairs of names cannot be the closest.
    pub fn at_ignoring(&self, state: &State, ignored: &[[String; 2]]) -> Findings {
        let (pairs, frames) = (&self.pairs, self.pairs.mechanism.world_frames(state));
        let mut clashing = self.clashing(state, &frames);
        let clashes = clashing.iter().map(|&pair| Clash { pair: pairs.names(pair), span: None }).collect();
        clashing.extend(ignored.iter().filter_map(|names| self.find(names)));
        Findings { clashes, closest: LeastGap::new(pairs, &clashing).in_pose(state, &frames) }
    }

    /// Checks all the way as a joint is driven from one value to another. More `steps` are taken wherever they are needed.
    pub fn sweep(&self, state: State, joint: &str, ends: [f64; 2], steps: usize) -> Checked<Findings> {
        let mechanism = &self.pairs.mechanism;
        self.along(&Course::of_joint(mechanism, state, mechanism.model.find_dof(joint)?, ends, steps)?)
    }

    /// The same between two times of what plays from a pose, as in [`Mechanism::play`].
    pub fn play(&self, posing: &Posing, ends: [f64; 2], steps: usize) -> Checked<Findings> {
        self.along(&Course::posed(&self.pairs.mechanism, posing, ends, steps)?)
    }

    /// Checks each row of a pose's recording by itself, as suits a batch. Spans are of the rows' positions.
    pub fn rows(&self, posing: &Posing) -> Checked<Findings> {
        let (pairs, mechanism) = (&self.pairs, &self.pairs.mechanism);
        // For each pair that clashes in the last row, the index of that clash.
        let (mut clashes, mut open, mut clashing) = (Vec::<Clash>::new(), BTreeMap::new(), BTreeSet::new());
        for row in mechanism.play_rows(posing)? {
            let (at, state) = row?;
            let before = std::mem::take(&mut open);
            for pair in self.clashing(&state, &mechanism.world_frames(&state)) {
                let index = before.get(&pair).copied().unwrap_or(clashes.len());
                if index == clashes.len() {
                    clashes.push(Clash { pair: pairs.names(pair), span: None });
                }
                clashes[index].span.get_or_insert([at; 2])[1] = at;
                open.insert(pair, index);
                clashing.insert(pair);
            }
        }
        Ok(Findings { clashes, closest: LeastGap::new(pairs, &clashing).among(&mut mechanism.play_rows(posing)?)? })
    }

    fn clashing(&self, state: &State, frames: &Frames) -> BTreeSet<Pair> {
        let near = self.pairs.near(&self.pairs.in_pose(frames), self.pairs.clearance).into_iter();
        near.filter(|&pair| self.pairs.clash(pair, state, frames)).collect()
    }

    /// Only where the clashes begin and end.
    pub(crate) fn spans(&self, course: &Course) -> Checked<Vec<[f64; 2]>> {
        Ok(meetings::all(&self.pairs, course)?.into_iter().map(|(_, span)| span).collect())
    }

    fn along(&self, course: &Course) -> Checked<Findings> {
        let meetings = meetings::all(&self.pairs, course)?;
        let clashing = meetings.iter().map(|&(pair, _)| pair).collect();
        let clash = |(pair, span)| Clash { pair: self.pairs.names(pair), span: Some(span) };
        let closest = LeastGap::new(&self.pairs, &clashing).along(course)?;
        Ok(Findings { clashes: meetings.into_iter().map(clash).collect(), closest })
    }

    /// How many pairs of objects with shapes there are, the skipped ones included.
    pub fn pair_count(&self) -> usize {
        self.pairs.bodies.len() * self.pairs.bodies.len().saturating_sub(1) / 2
    }

    /// What is not checked. No pair is in two of these.
    pub fn skips(&self) -> Vec<Skip> {
        let mut bodies = BTreeMap::<_, Vec<_>>::new();
        for (collider, &body) in self.pairs.bodies.iter().enumerate() {
            bodies.entry(body).or_default().push(self.pairs.name(collider).to_owned());
        }
        let rigid =
            bodies.into_values().filter(|objects| objects.len() > 1).map(|objects| (objects, SkipReason::Rigid));
        let others = self.pairs.skipped.iter().map(|(&pair, &reason)| (self.pairs.names(pair).into(), reason));
        rigid.chain(others).map(|(objects, reason)| Skip { objects, reason }).collect()
    }

    /// How many ropes, and groups of planes that stretch, there are. They are not checked.
    pub fn stretching_count(&self) -> usize {
        self.pairs.mechanism.model.geoms.iter().filter(|geom| geom.shape.rigid().is_none()).count()
    }

    fn find(&self, names: &[String; 2]) -> Option<Pair> {
        let directory = self.pairs.mechanism.model.directory();
        let [a, b] = names.each_ref().map(|name| self.pairs.colliders.index(directory.object(name).ok()?));
        Some([a.min(b)?, a.max(b)?])
    }
}
