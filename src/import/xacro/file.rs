//! A xacro file as the plain URDF that ROS's xacro would write, with all that a model has no place for.

use crate::diagnostic::{Report, Source, Span};
use crate::import::load::Load;
use crate::import::xml::{self, Element};
use crate::import::{Disk, LoadOptions};
use std::sync::Arc;

pub struct XacroFile {
    source: Arc<Source>,
    options: LoadOptions,
}

impl XacroFile {
    pub fn new(text: Span, options: &LoadOptions) -> Self {
        Self { source: Source::new(text.location().path(), text.text.into(), None), options: options.clone() }
    }

    /// The document and its warnings.
    pub fn expand(&self) -> Result<(Element, Report), Report> {
        let (mut meshes, mut cuts) = Default::default();
        let mut load = Load::new(&Disk, &self.options, &mut meshes, &mut cuts);
        let expanded = super::expand_for(&mut load, &xml::parse(self.source.span())?, &self.options.arguments(), true);
        match load.report.take(expanded) {
            Some((robot, ..)) => Ok((robot, load.report)),
            None => Err(load.report),
        }
    }
}
