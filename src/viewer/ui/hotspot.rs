//! What the pointer can be over.

use crate::canvas::Pixel;
use crate::model::{DofId, ObjectId};
use crate::viewer::editor::Row;
use crate::viewer::keys::Action;

/// Something that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Row(Row),
    /// The number in a row.
    Value(Row),
    Field,
    Menu,
    Slider(DofId),
    /// A param's slider.
    Param(usize),
    Timeline,
    Scrollbar,
    Button(Action),
    Problems,
    Help,
    /// A surface that does nothing, but hides the model.
    Blank,
}

/// Where the pointer is, and what is under it.
#[derive(Clone, Copy, Default)]
pub struct Hover {
    pub at: Option<Pixel>,
    pub object: Option<ObjectId>,
    pub control: Option<Control>,
}
