//! As much of Python as xacro files use: its syntax, values, operators and library. It knows nothing of xacro.

pub mod builtins;
mod format;
pub mod math;
pub mod methods;
pub mod operators;
pub mod syntax;
pub mod value;
