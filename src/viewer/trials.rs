//! Trying params at other values than the file's. Each value costs a load, and may give no model.

use super::slider::ParamSlider;
use crate::diagnostic::number;
use crate::import::Loaded;
use crate::model::Param;

/// Decides what to load next, one load at a time, so that a slider ends at the last value that works.
///
/// Each list holds the params that are on trial, sorted by name.
#[derive(Default)]
pub struct Trials {
    /// What the model on show was loaded with.
    shown: Vec<Param>,
    /// What the user has asked for.
    wanted: Vec<Param>,
    loading: Option<Vec<Param>>,
    /// The nearest value that has failed in this gesture, and why.
    refused: Option<(Param, String)>,
    /// What the user has yet to be told.
    pub notice: Option<String>,
}

impl Trials {
    pub fn wanted(&self) -> &[Param] {
        &self.wanted
    }

    /// Whether the model on show is the one that was asked for.
    pub fn is_settled(&self) -> bool {
        self.loading.is_none() && self.wanted == self.shown
    }

    /// Forgets which values have failed, so that a click can jump over them.
    pub fn begin_gesture(&mut self) {
        self.refused = None;
    }

    /// The value that has been asked for of a param of the model on show, or else its own.
    pub fn value_of(&self, param: &Param) -> f64 {
        self.wanted.iter().find(|trial| trial.is_same(param)).unwrap_or(param).value
    }

    /// Asks for one param of the model on show at a value.
    pub fn want(&mut self, param: &Param, value: f64) {
        if self.value_of(param) != value {
            self.wanted = with(&self.wanted, Param { value, ..param.clone() });
        }
    }

    /// Asks for an earlier set of trials, less those whose line in the file has been edited since.
    pub fn want_all(&mut self, trials: &[Param], params: &[Param]) {
        self.begin_gesture();
        self.wanted = unedited(trials, params);
    }

    /// What to load now, if anything. `params` are those of the model on show.
    pub fn next_load(&mut self, params: &[Param]) -> Option<Vec<Param>> {
        if self.loading.is_none() {
            self.loading = self.bisect(params).or_else(|| (self.wanted != self.shown).then(|| self.wanted.clone()));
            return self.loading.clone();
        }
        None
    }

    /// If the wanted value lies beyond one that failed, bisects toward the failure. The slider stops when no step is
    /// left.
    fn bisect(&mut self, params: &[Param]) -> Option<Vec<Param>> {
        let (bad, reason) = self.refused.as_ref()?;
        let good = params.iter().find(|param| param.is_same(bad))?;
        let wanted = self.wanted.iter().find(|trial| trial.is_same(bad))?;
        if (wanted.value - bad.value) * (bad.value - good.value) < 0.0 {
            return None;
        }
        let value = ParamSlider::of(good).round(f64::midpoint(good.value, bad.value));
        if (value - good.value) * (bad.value - value) > 0.0 {
            return Some(with(&self.shown, Param { value, ..good.clone() }));
        }
        self.notice =
            Some(format!("{} stops at {}. At {}, {reason}", good.name, number(good.value), number(bad.value)));
        self.wanted.retain(|trial| !trial.is_same(bad));
        if self.shown.iter().any(|trial| trial.is_same(bad)) {
            self.wanted = with(&self.wanted, good.clone());
        }
        None
    }

    /// The load that was asked for has given a model.
    pub fn accept(&mut self) {
        self.shown = self.loading.take().unwrap_or_default();
    }

    /// The load that was asked for has given no model.
    pub fn refuse(&mut self, reason: String) {
        let tried = self.loading.take().unwrap_or_default();
        let changed = tried.iter().find(|trial| with(&self.shown, (*trial).clone()) == tried);
        if let Some(changed) = changed {
            self.refused = Some((changed.clone(), reason));
        } else if self.wanted == tried {
            self.wanted = self.shown.clone();
            self.notice = Some(format!("the params stay as they are, since {reason}"));
        }
    }

    /// A save has given a model with these params. It ends the trials that [`load_saved`] has dropped.
    pub fn follow_save(&mut self, params: &[Param]) {
        let (kept, failed): (Vec<_>, Vec<_>) = unedited(&self.shown, params)
            .into_iter()
            .partition(|trial| params.iter().any(|param| param.is_same(trial) && param.value == trial.value));
        if let Some(Param { name, value, .. }) = failed.first() {
            self.notice = Some(format!("the saved model does not load with {name} at {}", number(*value)));
        }
        self.wanted = unedited(&self.wanted, params);
        self.wanted.retain(|trial| !failed.contains(trial));
        (self.shown, self.refused) = (kept, None);
    }
}

/// Loads a file that has been saved. A trial ends if its param was edited, and all do if they now give no model.
pub fn load_saved(trials: &mut Vec<Param>, mut load: impl FnMut(&[Param]) -> Loaded) -> Loaded {
    let params = |loaded: &Loaded| loaded.mechanism.as_ref().map(|mechanism| mechanism.model.params.clone());
    let tried = load(trials);
    if trials.is_empty() || params(&tried).is_some_and(|params| unedited(trials, &params) == *trials) {
        return tried;
    }
    let as_written = load(&[]);
    let Some(params) = params(&as_written) else { return as_written };
    let (before, left) = (trials.len(), unedited(&std::mem::take(trials), &params));
    if (1..before).contains(&left.len()) {
        let tried = load(&left);
        if tried.mechanism.is_some() {
            *trials = left;
            return tried;
        }
    }
    as_written
}

/// The trials whose lines still stand in a file that has these params.
fn unedited(trials: &[Param], params: &[Param]) -> Vec<Param> {
    trials.iter().filter(|trial| params.iter().any(|param| param.is_same(trial))).cloned().collect()
}

/// The trials, with one more or one replaced.
fn with(trials: &[Param], trial: Param) -> Vec<Param> {
    let mut trials: Vec<_> = trials.iter().filter(|other| other.name != trial.name).cloned().collect();
    trials.insert(trials.partition_point(|other| other.name < trial.name), trial);
    trials
}
