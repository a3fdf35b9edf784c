//! The options that pose a model, in every command that shows or writes a pose.

use super::options::{named, number, point};
use armini::{Point, Posing};
use clap::Args;

#[derive(Args)]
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
    /// Drive a joint, in degrees or the model's unit
    #[arg(long, value_name = "JOINT=VALUE", value_parser = |text: &str| named(text, number), allow_hyphen_values = true)]
    set: Vec<(String, f64)>,
    /// Bring an object's pivot to a point in the world
    #[arg(long, value_name = "OBJECT=X,Y,Z", value_parser = |text: &str| named(text, point), allow_hyphen_values = true)]
    reach: Vec<(String, Point)>,
}

impl From<PosingOptions> for Posing {
    fn from(PosingOptions { pose, motion, time, set, reach }: PosingOptions) -> Self {
        Self { pose, motion, time, set, reach }
    }
}
