//! Takes any bytes through loading, posing, measuring and drawing. Whatever they are, that must end with a picture or an error.

use armini::{Loader, Marks, Meter, Picture, PictureOptions, Posing, Style, View};
use std::sync::LazyLock;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("leg.ini"), include_str!("../cases/loops/included-out-of-phase/leg.ini"))
        .unwrap();
    std::fs::write(folder.path().join("box.stl"), include_bytes!("../cases/urdf/mesh-negative-scale/box.stl")).unwrap();
    folder
});

pub fn exercise(extension: &str, bytes: &[u8]) {
    let path = FOLDER.path().join(format!("model.{extension}"));
    std::fs::write(&path, bytes).unwrap();
    let mut loaded = Loader::default().load(path);
    loaded.audit();
    let said = loaded.report.to_string();
    let Some(mechanism) = loaded.mechanism else { return assert!(said.starts_with("error:"), "no model and no error") };
    let mut state =
        mechanism.pose(&Posing { time: Some(0.3), ..Posing::default() }).unwrap_or_else(|_| mechanism.start());
    for joint in mechanism.joints().take(3) {
        let _ = mechanism.set(&mut state, joint, 1.0).map_err(|fault| fault.to_string());
        assert!(mechanism.value(&state, joint).is_ok_and(f64::is_finite));
    }
    if bytes.len().is_multiple_of(16)
        && let Some(last) = mechanism.joints().last()
    {
        let _ = mechanism.reach(&mut state, last, [1.0, 2.0, 0.0].into());
    }
    Meter::new(&mechanism).read(&state);
    let style = [Style::Studio, Style::Flat, Style::Lines, Style::Wire, Style::Xray][bytes.len() % 5];
    let marked = bytes.len().is_multiple_of(7);
    let options = PictureOptions {
        size: [20, 12],
        view: View { style: Some(style), ..View::default() },
        marks: Marks {
            points: marked,
            planes: marked,
            frames: marked,
            back_faces: marked,
            collisions: marked,
            inertia: marked,
            ..Marks::default()
        },
        ..PictureOptions::default()
    };
    if let Ok(mut picture) = Picture::new(&mechanism, &state, &options) {
        picture.draw(&state);
    }
}
