//! Expands xacro to plain URDF. Every element and attribute keeps its source location, so a fault in the result is
//! shown at the line of the macro that made it, which no xacro crate can do.

mod arguments;
mod budget;
mod context;
mod evaluator;
mod expander;
mod file;
mod lookup;
mod macros;
mod python;
mod scope;
mod text;
mod yaml;

pub use file::XacroFile;

use super::load::Load;
use super::options::Argument;
use super::xml::Element;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::Param;
use context::Context;

/// Enough for the budget's depth, and the same on every system.
const STACK_BYTES: usize = 128 << 20;

/// Whether a document needs expanding. Files that are named `.urdf` often do.
pub fn is_used(robot: &Element) -> bool {
    let has_formula = |element: &Element| element.attributes.iter().any(|attribute| attribute.value.contains("${"));
    let mut drawn = robot.all("link").chain(robot.all("joint")).flat_map(Element::descendants);
    crate::paths::extension(robot.location.path()) == "xacro"
        || robot.descendants().any(|element| element.name.starts_with("xacro:"))
        || (robot.get("xmlns:xacro").is_some() && drawn.any(has_formula))
}

/// The plain document, those of its arguments that are numbers, and the names of all.
pub fn expand(load: &mut Load, robot: &Element, arguments: &[Argument]) -> Checked<(Element, Vec<Param>, Vec<String>)> {
    expand_for(load, robot, arguments, false)
}

fn expand_for(
    load: &mut Load,
    robot: &Element,
    arguments: &[Argument],
    is_written_out: bool,
) -> Checked<(Element, Vec<Param>, Vec<String>)> {
    let run = || {
        let errors = load.report.error_count();
        let mut context = Context { is_written_out, ..Context::new(load, robot.location.path(), arguments) };
        let expanded = expander::expand(&mut context, robot);
        if context.load.report.error_count() > errors {
            return Err(Diagnostic::echo());
        }
        let names = context.arguments.known();
        Ok((expanded, context.arguments.params, names))
    };
    std::thread::scope(|threads| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, run);
        let thread = thread.map_err(|error| Diagnostic::error(format!("cannot expand xacro: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests;
