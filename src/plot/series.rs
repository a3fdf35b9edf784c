//! A column of numbers.

/// A quantity's values at each step of a sweep.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// What it is called.
    pub name: String,
    /// Such as `N·m`. That of a ratio is empty.
    pub unit: Option<String>,
    /// Where one is missing, its curve has a gap.
    pub values: Vec<Option<f64>>,
}

impl Series {
    pub(super) fn known(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().flatten().copied().filter(|value| value.is_finite())
    }

    /// A title, with its unit in brackets.
    pub(super) fn with_unit(&self, name: &str) -> String {
        self.unit.as_ref().filter(|unit| !unit.is_empty()).map_or(name.into(), |unit| format!("{name} ({unit})"))
    }
}
