//! Video and numbered pictures. The ignored tests need ffmpeg.

use crate::convert::{folder_with, run};
use crate::{armini, outcome};
use std::{fs, path::Path, process::Command};

/// Seen from the front at 10 pixels to the unit, so that a frame tells where the cart is.
const CART: &str = "[VIEW]\nEye=0,0,2\nTarget=0,0,0\nFov=90\nProjection=orthographic\nStyle=flat\nShading=0\nBackground=black\n\
                    [OBJECT cart]\nType=slide\nAxis=X\nBox=1,1,1\nColor=red";
const SIZE: [usize; 2] = [120, 40];

fn folder() -> tempfile::TempDir {
    let logs = [
        ("log.csv", "time,cart\n10,-4\n12,4\n"),
        ("batch.csv", "cart\n3\n-2\n0\n"),
        ("root.csv", "time,root.x\n0,1\n1,90\n"),
    ];
    folder_with(&[&[("cart.ini", CART)], &logs[..]].concat())
}

fn render(folder: &Path, arguments: &str) -> String {
    run(folder, &Vec::from_iter("render cart.ini --size 120x40".split(' ').chain(arguments.split(' ')))).1
}

/// Where the cart is in each of some frames of red, green, blue and alpha.
fn places(frames: &[u8]) -> Vec<f64> {
    let place = |frame: &[u8]| {
        let row = frame[SIZE[1] / 2 * SIZE[0] * 4..][..SIZE[0] * 4].chunks(4);
        let red = Vec::from_iter(
            row.zip(0..).filter(|(pixel, _)| pixel[0] > 64 && pixel[3] > 127).map(|(_, x)| f64::from(x) + 0.5),
        );
        (red.iter().sum::<f64>() / red.len() as f64 - 60.0) / 10.0
    };
    frames.chunks(SIZE[0] * SIZE[1] * 4).map(place).collect()
}

#[track_caller]
fn assert_places(frames: &[u8], expected: &[f64]) {
    let found = places(frames);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.11),
        "{found:?}"
    );
}

/// The pixels of `f001.png` and those after it, which must be transparent.
fn pictures(folder: &Path) -> Vec<u8> {
    let files = (1..).map_while(|number| fs::read(folder.join(format!("f{number:03}.png"))).ok());
    let decode = |file: Vec<u8>| {
        let mut pixels = vec![0; SIZE[0] * SIZE[1] * 4];
        let found = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
        assert_eq!((found.color_type, pixels[3]), (png::ColorType::Rgba, 0));
        pixels
    };
    files.flat_map(decode).collect()
}

#[test]
fn numbered_pictures_run_to_the_last_row_and_a_batch_has_one_for_each() {
    let folder = folder();
    let folder = folder.path();
    render(folder, "-o f%03d.png --background transparent --play batch.csv --fps 60");
    assert_places(&pictures(folder), &[3.0, -2.0, 0.0]);
    render(folder, "-o f%03d.png --background transparent --play log.csv --fps 2");
    assert_places(&pictures(folder), &[-4.0, -2.0, 0.0, 2.0, 4.0]);
    assert!(render(folder, "-o f%03d.png --play batch.csv").contains("f004.png is not of this film"));
}

#[test]
fn a_camera_that_follows_keeps_the_root_where_it_began() {
    let folder = folder();
    render(folder.path(), "-o f%03d.png --background transparent --play root.csv --frames 3 --follow");
    assert_places(&pictures(folder.path()), &[1.0; 3]);
}

#[cfg(unix)]
#[test]
fn without_a_working_ffmpeg_it_says_so_and_the_old_file_stays() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, tools) = (folder(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("a.mp4"), "old").unwrap();
    let film = || outcome(armini(folder.path()).args(["render", "cart.ini", "-o", "a.mp4"]).env("PATH", tools.path()));
    let (status, _, said) = film();
    assert!(status == 1 && said.contains("apt install ffmpeg"), "{said}");
    let script = "#!/bin/sh\nfor last; do :; done\necho half > \"$last\"\necho no such encoder >&2\nexit 3\n";
    fs::write(tools.path().join("ffmpeg"), script).unwrap();
    fs::set_permissions(tools.path().join("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let (status, _, said) = film();
    assert!(status == 1 && said.contains("ffmpeg"), "{said}");
    assert_eq!(fs::read_to_string(folder.path().join("a.mp4")).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
}

#[test]
#[ignore = "needs ffmpeg"]
fn video_plays_a_recording_in_its_own_time() {
    let folder = folder();
    for name in ["-a: b.mp4", "a.webm"] {
        run(folder.path(), &["render", "cart.ini", "--size=120x40", "--play=log.csv", &format!("--output={name}")]);
        // It is read back at 25 frames a second, whatever its own rate is.
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.arg("-i").arg(folder.path().join(name)).args("-r 25 -f rawvideo -pix_fmt rgba -".split(' '));
        let frames = ffmpeg.output().expect("ffmpeg is installed").stdout;
        assert_places(&frames, &Vec::from_iter((0..=50).map(|frame| -4.0 + 0.16 * f64::from(frame))));
    }
}
