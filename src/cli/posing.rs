//! The options that pose a model, in every command that shows or writes a pose.

use super::options::{TypedValue, named, number, point};
use anyhow::Result;
use armini::{Mechanism, Point, Posing};
use clap::Args;

#[derive(Args, Clone)]
#[command(next_help_heading = "Posing, in this order")]
pub struct PosingOptions {
    /// Take a [POSE]
    #[arg(long, value_name = "NAME")]
    pose: Option<String>,
    /// Play a [MOTION]
    #[arg(long, value_name = "NAME")]
    motion: Option<String>,
    /// Let the motion, and joints with a Speed, run for this long
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_hyphen_values = true)]
    time: Option<f64>,
    /// Drive a joint, in degrees or the model's unit; a formula, or radians as in 0.5rad
    #[arg(long, value_name = "JOINT=VALUE", value_parser = |text: &str| named(text, TypedValue::parse), allow_hyphen_values = true)]
    set: Vec<(String, TypedValue)>,
    /// Bring an object's pivot to a point in the world
    #[arg(long, value_name = "OBJECT=X,Y,Z", value_parser = |text: &str| named(text, point), allow_hyphen_values = true)]
    reach: Vec<(String, Point)>,
}

impl PosingOptions {
    pub fn has_radians(&self) -> bool {
        self.set.iter().any(|(_, value)| value.was_radians)
    }

    /// Radians are checked against the mechanism, if there is one.
    pub fn resolve(&self, mechanism: Option<&Mechanism>) -> Result<Posing> {
        let Self { pose, motion, time, set, reach } = self.clone();
        let set = set.into_iter().map(|(joint, value)| value.for_joint(mechanism, &joint).map(|value| (joint, value)));
        Ok(Posing { pose, motion, time, set: set.collect::<Result<_>>()?, reach })
    }
}
