//! Lists a robot arm's joints, reaches for a point with it, and saves a picture of that from the side.
//!
//! `cargo run --example reach --no-default-features -- reach.png`

use armini::nalgebra::Vector2;
use armini::{Picture, PictureOptions, Point, Vector};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let output = std::env::args_os().nth(1).ok_or("name the PNG file to write")?;
    let arm = armini::load("six-axis")?;
    for joint in arm.joint_infos() {
        println!("{} runs from {}", joint.name, joint.limits);
    }

    let mut state = arm.start();
    let wrist = arm.frame(&state, "wrist")? * Point::origin();
    arm.reach(&mut state, "wrist", wrist + Vector::new(-10.0, 15.0, 20.0))?;
    for (joint, value) in arm.values(&state) {
        println!("{joint} = {value:.1}");
    }

    let mut picture = Picture::new(&arm, &state, &PictureOptions { size: [800, 600], ..Default::default() })?;
    picture.camera.orbit(Vector2::new(45_f64.to_radians(), 0.0));
    if let Some(object) = picture.pick(&state, [400.0, 300.0]).and_then(|picked| picked.object) {
        println!("{object} is in the middle of the picture");
    }
    armini::save(output.as_ref(), |file| armini::write_png(picture.draw(&state), file))?;
    Ok(())
}
