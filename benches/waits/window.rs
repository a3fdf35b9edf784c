//! Times the real window from outside, by watching one pixel of a virtual X screen.

use crate::{ARMINI, Timings, median};
use std::{
    fs,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

/// As large as the window opens.
pub const SIZE: [i64; 2] = [1120, 720];

/// A process that ends when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    size: [i64; 2],
    display: String,
    _server: Running,
    /// Xvfb keeps the screen's pixels in a file here.
    folder: tempfile::TempDir,
}

impl Screen {
    pub fn start(size: [i64; 2]) -> Option<Self> {
        let folder = tempfile::tempdir().ok()?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0", &format!("{}x{}x24", size[0], size[1]), "-fbdir"])
            .arg(folder.path());
        let mut server = Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?);
        let display = format!(":{}", BufReader::new(server.0.stdout.take()?).lines().next()?.ok()?);
        Some(Self { size, display, _server: server, folder })
    }

    fn open(&self, model: &Path) -> Option<Running> {
        let mut command = Command::new(ARMINI);
        command.arg(model).arg(format!("--size={}x{}", self.size[0], self.size[1]));
        command.env("DISPLAY", &self.display).stderr(Stdio::null()).spawn().ok().map(Running)
    }

    /// Waits until the top right corner's blue, green and red pass a test.
    fn wait_for(&self, is_there: impl Fn([u8; 3]) -> bool) -> Option<Instant> {
        let (start, mut file) = (Instant::now(), fs::File::open(self.folder.path().join("Xvfb_screen0")).ok()?);
        let mut pixel = [0; 3];
        while start.elapsed() < Duration::from_secs(60) {
            file.seek(SeekFrom::End(-4 * (self.size[0] * (self.size[1] - 2) + 2)))
                .and_then(|_| file.read_exact(&mut pixel))
                .ok()?;
            if is_there(pixel) {
                return Some(Instant::now());
            }
            sleep(Duration::from_micros(300));
        }
        None
    }

    /// Each save turns the background from red to blue or back.
    pub fn timings(&self, model: &Path) -> Timings {
        let original = fs::read_to_string(model).unwrap_or_default();
        let version = |color: &str| match original.split_once("[VIEW]") {
            Some((before, after)) => format!("{before}[VIEW]\nBackground = {color}{after}"),
            None => format!("{original}\n[VIEW]\nBackground = {color}\n"),
        };
        let (versions, spare) = ([version("blue"), version("red")], model.with_extension("new"));
        let save = |version: usize| {
            fs::write(&spare, &versions[version]).ok()?;
            let saved = Instant::now();
            fs::rename(&spare, model).ok().map(|()| saved)
        };
        let shown = |version: usize| self.wait_for(|pixel| pixel[2 * version] > 128);
        let launch = || {
            save(0)?;
            self.wait_for(|pixel| pixel == [0; 3])?;
            let start = Instant::now();
            let window = self.open(model)?;
            Some((shown(0)? - start, window))
        };
        let first = median(|| launch().map(|(time, _)| time));
        let (_window, mut version) = (launch(), 0);
        let reload = median(|| {
            sleep(Duration::from_millis(30));
            version = 1 - version;
            save(version).and_then(|saved| Some(shown(version)? - saved))
        });
        vec![("window: launch to picture".into(), first), ("window: save to picture".into(), reload)]
    }

    /// The mean seconds from one frame to the next while a sample moves, panel and copy to the screen included. Frames
    /// are counted by the bytes that the window sends to the X server.
    pub fn frame_time(&self, sample: &str) -> Option<f64> {
        let model = self.folder.path().join(format!("{sample}/model.ini"));
        fs::create_dir_all(model.parent()?).ok()?;
        armini::samples::copy(Some(sample), &model).ok()?;
        // A sample's first motion plays by itself. One that has none gets a motion of its first joint.
        let (mechanism, text) = (armini::load(&model).ok()?, fs::read_to_string(&model).ok()?);
        if !(text.contains("[MOTION") || text.contains("\nSpeed")) {
            let joint = mechanism.joints().next()?;
            let value = mechanism.value(&mechanism.start(), joint).ok()? + 10.0;
            fs::write(
                &model,
                format!("{text}\n[POSE on]\n{joint} = {value}\n[MOTION m]\n0 = start\n1 = on\n2 = start\n"),
            )
            .ok()?;
        }
        let window = self.open(&model)?;
        let frames_after = |seconds: f64| {
            sleep(Duration::from_secs_f64(seconds));
            let counts = fs::read_to_string(format!("/proc/{}/io", window.0.id())).ok()?;
            let bytes: f64 = counts.lines().find_map(|line| line.strip_prefix("wchar: "))?.parse().ok()?;
            Some((bytes / (4 * self.size[0] * self.size[1]) as f64, Instant::now()))
        };
        let (before, after) = (frames_after(0.7)?, frames_after(2.0)?);
        Some((after.1 - before.1).as_secs_f64() / (after.0 - before.0))
    }

    /// The share of a core that the window takes over ten seconds with nothing to do.
    pub fn idle_share(&self) -> f64 {
        let window = self.open(Path::new("robot-arm")).expect("armini runs");
        let busy_after = |seconds: u64| {
            sleep(Duration::from_secs(seconds));
            let threads = fs::read_dir(format!("/proc/{}/task", window.0.id())).into_iter().flatten().flatten();
            let nanoseconds = |thread: fs::DirEntry| {
                fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
            };
            threads.filter_map(nanoseconds).sum::<f64>() / 1e9
        };
        let before = busy_after(2);
        (busy_after(10) - before) / 10.0
    }
}
