//! The options that pose a model, in every command that shows or writes a pose.

use super::options::{TypedValue, named, number};
use anyhow::Result;
use armini::nalgebra::UnitQuaternion;
use armini::{AngleUnit, Frame, Mechanism, Point, Posing, Recording, RecordingReader, text};
use clap::Args;
use std::{cell::OnceCell, path::PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Posing, in this order")]
pub struct PosingOptions {
    /// Take a [POSE]
    #[arg(long, value_name = "NAME")]
    pose: Option<String>,
    /// Play a [MOTION]
    #[arg(long, value_name = "NAME")]
    motion: Option<String>,
    /// Play a recording, whose header names joints and perhaps `time`; - reads standard input
    #[arg(long, value_name = "FILE.csv", conflicts_with = "motion")]
    pub play: Option<PathBuf>,
    /// The recording's angles are radians
    #[arg(long, requires = "play")]
    radians: bool,
    /// The recording's angles are degrees, however small they are
    #[arg(long, requires = "play", conflicts_with = "radians")]
    degrees: bool,
    /// Let the motion or recording, and joints with a Speed, run for this long
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_hyphen_values = true)]
    pub time: Option<f64>,
    /// Drive a joint, in degrees or the model's unit; a formula, or radians as in 0.5rad
    #[arg(long, value_name = "JOINT=VALUE", value_parser = |text: &str| named(text, TypedValue::parse), allow_hyphen_values = true)]
    set: Vec<(String, TypedValue)>,
    /// Bring an object's pivot to a point in the world and, with three more numbers, turn it as Turn does
    #[arg(long, value_name = "OBJECT=X,Y,Z[,RX,RY,RZ]", value_parser = |text: &str| named(text, reach_target), allow_hyphen_values = true)]
    reach: Vec<(String, ReachTarget)>,
    /// Standard input can be read only once.
    #[arg(skip)]
    recording: OnceCell<Recording>,
}

type ReachTarget = (Point, Option<UnitQuaternion<f64>>);

impl PosingOptions {
    pub fn has_radians(&self) -> bool {
        self.set.iter().any(|(_, value)| value.was_radians)
    }

    pub fn angle_unit(&self) -> Option<AngleUnit> {
        self.radians.then_some(AngleUnit::Radians).or(self.degrees.then_some(AngleUnit::Degrees))
    }

    /// If there is a mechanism, radians are checked against it, and the whole recording is read.
    pub fn resolve(&self, mechanism: Option<&Mechanism>) -> Result<Posing> {
        let posing = self.without_recording(mechanism)?;
        if let Some((mechanism, path)) = mechanism.zip(self.play.as_ref()).filter(|_| self.recording.get().is_none()) {
            let mut reader = RecordingReader::open(mechanism, path, self.angle_unit())?;
            let recording = reader.read_all();
            super::show(&reader.take_warnings());
            _ = self.recording.set(recording?);
        }
        Ok(Posing { recording: self.recording.get().cloned(), ..posing })
    }

    /// For a command that reads the recording itself.
    pub fn without_recording(&self, mechanism: Option<&Mechanism>) -> Result<Posing> {
        let mut posing =
            Posing { pose: self.pose.clone(), motion: self.motion.clone(), time: self.time, ..Posing::default() };
        for (joint, value) in &self.set {
            posing.set.push((joint.clone(), value.for_joint(mechanism, joint)?));
        }
        for (object, (point, rotation)) in self.reach.iter().cloned() {
            match rotation {
                Some(rotation) => posing.reach_frames.push((object, Frame::from_parts(point.into(), rotation))),
                None => posing.reach.push((object, point)),
            }
        }
        Ok(posing)
    }
}

fn reach_target(typed: &str) -> Result<ReachTarget, String> {
    let numbers = text::parse_numbers(typed).map_err(|fault| fault.summary())?;
    let angle_count = if numbers.len() == 6 { 3 } else { 0 };
    let lengths = typed.rsplitn(angle_count + 1, ',').last().unwrap_or(typed);
    match numbers[..] {
        _ if text::is_in_radians(lengths) => Err("`rad` is only for angles".into()),
        [x, y, z] => Ok((Point::new(x, y, z), None)),
        [x, y, z, about_x, about_y, about_z] => {
            let [roll, pitch, yaw] = [about_x, about_y, about_z].map(f64::to_radians);
            Ok((Point::new(x, y, z), Some(UnitQuaternion::from_euler_angles(roll, pitch, yaw))))
        }
        ref found => Err(format!("expected 3 numbers, X,Y,Z, or 6 with RX,RY,RZ, found {}", found.len())),
    }
}
