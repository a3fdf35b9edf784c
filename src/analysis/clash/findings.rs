//! What a check finds.

use crate::geometry::Point;

/// The clashes, and how near the rest come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// One for each separate meeting, in the order that they begin.
    pub clashes: Vec<Clash>,
    /// Of the pairs that never clash and are not skipped, if there are any.
    pub closest: Option<Closest>,
}

/// A meeting of two objects.
#[derive(Clone, Debug, PartialEq)]
pub struct Clash {
    /// Their names, in the file's order.
    pub pair: [String; 2],
    /// Where along a movement it begins and ends. One pose has none.
    pub span: Option<[f64; 2]>,
}

/// The least gap.
#[derive(Clone, Debug, PartialEq)]
pub struct Closest {
    /// The objects' names, in the file's order.
    pub pair: [String; 2],
    /// In the model's unit.
    pub gap: f64,
    /// Where along a movement it is. One pose has none.
    pub at: Option<f64>,
    /// The nearest point of each, in the world.
    pub points: [Point; 2],
}
