//! A pose as tables, for people.

use crate::cli::table::write_table;
use anyhow::Result;
use armini::text::{number, number_between};
use armini::{Mechanism, Meter, State};
use std::io::Write;

pub fn write(mechanism: &Mechanism, meter: &Meter, state: &State, out: &mut impl Write) -> Result<()> {
    let (mass, centre) = mechanism.centre_of_mass(state)?;
    // This keeps 1e-16 from showing as such.
    let snapped = |value: f64, scale: f64| if value.abs() < scale * 1e-9 { 0.0 } else { value };
    let described = |name: &str, label: &str| if name == label { name.to_owned() } else { format!("{name} ({label})") };
    let joints = mechanism.joint_infos().zip(mechanism.values(state)).map(|(joint, (_, value))| {
        let runs = joint.speed.map(|speed| format!("itself, at {}{} a second", number(speed), joint.unit));
        vec![
            described(joint.name, joint.label),
            number_between(snapped(value, 1.0), [joint.limits.low, joint.limits.high]) + joint.unit,
            if joint.limits.is_bounded() { joint.limits.to_string() } else { String::new() },
            runs.unwrap_or(joint.moved_by),
        ]
    });
    write_table(out, &["joint", "value", "limits", "moved by"], joints.collect(), 1..2)?;
    let objects = mechanism.objects().zip(mechanism.frames(state)).map(|(object, (_, frame))| {
        let (roll, pitch, yaw) = frame.rotation.euler_angles();
        let at = frame.translation.vector.iter().map(|&value| number(snapped(value, mechanism.size())));
        let turn = [roll, pitch, yaw].map(|angle| number(snapped(angle.to_degrees(), 100.0)) + "°");
        [described(object.name, object.label)].into_iter().chain(at).chain(turn).collect()
    });
    write_table(out, &["object", "x", "y", "z", "turn x", "turn y", "turn z"], objects.collect(), 1..7)?;
    if let Some(centre) = centre {
        let place = Vec::from_iter(centre.iter().map(|&value| number(snapped(value, mechanism.size()))));
        writeln!(out, "mass {} kg, centred at {}{}\n", number(mass), place.join(", "), mechanism.unit().suffix())?;
    }
    let measures = meter.measures().zip(meter.read(state)).map(|((name, unit), value)| match value {
        Ok(value) => vec![name.into(), number(value), unit.unwrap_or_default().into()],
        Err(cause) => vec![name.into(), String::new(), cause.to_string()],
    });
    Ok(write_table(out, &["measure", "value", ""], measures.collect(), 1..2)?)
}
