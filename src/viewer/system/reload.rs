//! The thread that loads the model and its recording, at the start and whenever one of their files changes.

use super::watch::Watch;
use super::{EventSender, live};
use crate::diagnostic::Report;
use crate::import::{Disk, LoadOptions, Loaded, Loader, RecordingReader, Stamps, World};
use crate::kinematics::{Mechanism, Recording};
use crate::model::Param;
use crate::scene::Scene;
use crate::viewer::{RecordingSource, Settings, event::Event, trials};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

/// An editor's writes for one save come closer together than this.
const QUIET: Duration = Duration::from_millis(2);
/// An error is shown only if it lasts this long, since the file may be only half written.
const GRACE: Duration = Duration::from_millis(400);
/// How often files are polled, because network and WSL mounts give no events.
const LOOK_AGAIN: Duration = Duration::from_secs(1);
/// Winding is checked only in files with up to this many planes, so that the check never delays a save.
const QUICKLY_CHECKED: usize = 20_000;

pub enum Message {
    Touched(PathBuf),
    Try(Vec<Param>),
}

struct Reloader {
    model: PathBuf,
    loader: Loader,
    /// A stream is taken from here once there is a model to read it for.
    play: Option<RecordingSource>,
    /// As the last load read it, until that is published.
    recording: Option<Recording>,
    /// The last trials that gave a model.
    trials: Vec<Param>,
    files: Stamps,
    scene: Option<Arc<Scene>>,
    events: EventSender,
    show: fn(&Report),
    /// What was last printed, which is not printed again.
    shown: String,
}

pub fn start(settings: &Settings, events: EventSender, show: fn(&Report)) -> Sender<Message> {
    let (sender, messages) = mpsc::channel();
    let (model, loader) = (
        settings.model.clone(),
        Loader::new(LoadOptions { checked_planes: QUICKLY_CHECKED, ..settings.loading.clone() }),
    );
    let mut reloader = Reloader {
        model,
        loader,
        play: settings.play.clone(),
        recording: None,
        trials: Vec::new(),
        files: Stamps::new(),
        scene: None,
        events,
        show,
        shown: String::new(),
    };
    let touches = sender.clone();
    std::thread::spawn(move || {
        reloader.open();
        reloader.run(&messages, Watch::new(move |path| _ = touches.send(Message::Touched(path))));
    });
    sender
}

impl Reloader {
    fn run(mut self, messages: &Receiver<Message>, mut watch: Watch) -> ! {
        let mut doubtful: Option<(Loaded, Instant)> = None;
        loop {
            watch.follow(self.files.keys());
            let mut is_saved = self.has_changed();
            let mut look_at = Instant::now() + LOOK_AGAIN;
            let mut give_up = None;
            loop {
                let until = if is_saved {
                    Instant::now() + QUIET
                } else {
                    doubtful.as_ref().map_or(look_at, |(_, due)| look_at.min(*due))
                };
                // A file that never stops changing is still loaded now and then.
                let until = if is_saved { until.min(*give_up.get_or_insert(Instant::now() + GRACE)) } else { until };
                match until.checked_duration_since(Instant::now()).and_then(|wait| messages.recv_timeout(wait).ok()) {
                    Some(Message::Touched(path)) => is_saved |= watch.follows(&path),
                    Some(Message::Try(trials)) => {
                        self.try_out(trials);
                        watch.follow(self.files.keys());
                    }
                    None if is_saved => break,
                    None if self.has_changed() => is_saved = true,
                    None => {
                        look_at = Instant::now() + LOOK_AGAIN;
                        doubtful
                            .take_if(|(_, due)| *due <= Instant::now())
                            .into_iter()
                            .for_each(|(loaded, _)| self.publish(&loaded));
                    }
                }
            }
            let loaded = self.load();
            doubtful = None;
            if loaded.report.has_errors() {
                doubtful = Some((loaded, Instant::now() + GRACE));
            } else {
                self.publish(&loaded);
            }
        }
    }

    fn has_changed(&self) -> bool {
        self.files.iter().any(|(path, stamp)| Disk.stamp(path) != *stamp)
    }

    /// The first picture does not wait for the audit, which reads the collision meshes.
    fn open(&mut self) {
        let mut loaded = load_with(&mut self.loader, &self.model, &[]);
        self.recording = self.read_recording(&mut loaded);
        self.publish(&loaded);
        self.audit(&mut loaded);
        if loaded.report.to_string() != self.shown {
            self.publish(&loaded);
        }
    }

    fn load(&mut self) -> Loaded {
        let mut loaded =
            trials::load_saved(&mut self.trials, |trials| load_with(&mut self.loader, &self.model, trials));
        self.recording = self.read_recording(&mut loaded);
        self.audit(&mut loaded);
        loaded
    }

    fn audit(&mut self, loaded: &mut Loaded) {
        loaded.audit();
        self.files = std::mem::take(&mut loaded.files);
    }

    fn read_recording(&self, Loaded { mechanism, report, files, .. }: &mut Loaded) -> Option<Recording> {
        let RecordingSource { path, unit } =
            self.play.as_ref().filter(|play| !RecordingReader::is_stream_at(&play.path))?;
        files.insert(path.clone(), Disk.stamp(path));
        let mut reader = report.take(RecordingReader::open(mechanism.as_ref()?, path, *unit))?;
        let recording = reader.read_all();
        report.absorb(reader.take_warnings());
        report.take(recording)
    }

    /// Loads the model with params at other values. If they fail, the file is not at fault, so nothing is printed.
    fn try_out(&mut self, trials: Vec<Param>) {
        let Loaded { mechanism, report, files, .. } = load_with(&mut self.loader, &self.model, &trials);
        let scene = self.prepare(mechanism);
        if scene.is_some() {
            self.trials = trials;
            // The older stamps stay, so that a save in the meantime is still noticed.
            files.into_iter().for_each(|(path, stamp)| _ = self.files.entry(path).or_insert(stamp));
        }
        self.events.send(Event::Tried(scene, report));
    }

    fn publish(&mut self, Loaded { mechanism, report, unassembled, .. }: &Loaded) {
        let scene = self.prepare(mechanism.clone());
        self.recording.take().into_iter().for_each(|recording| self.events.send(Event::Recorded(recording)));
        self.events.send(Event::Loaded(scene, report.clone()));
        if let Some(open) = unassembled {
            self.events.send(Event::Unassembled(Arc::new(Scene::new(open.clone(), self.scene.as_deref()))));
        }
        if let Some(scene) = &self.scene
            && let Some(stream) = self.play.take_if(|play| RecordingReader::is_stream_at(&play.path))
        {
            live::start(stream, scene.mechanism.clone(), self.events.clone(), self.show);
        }
        if std::mem::replace(&mut self.shown, report.to_string()) != self.shown {
            (self.show)(report);
        }
    }

    fn prepare(&mut self, mechanism: Option<Arc<Mechanism>>) -> Option<Arc<Scene>> {
        self.scene = Some(Arc::new(Scene::new(mechanism?, self.scene.as_deref())));
        self.scene.clone()
    }
}

/// One load, with trials laid over the loader's own params. It lists only the files that can change.
fn load_with(loader: &mut Loader, model: &Path, trials: &[Param]) -> Loaded {
    let given = loader.options.params.len();
    loader.options.params.extend(trials.iter().map(|trial| (trial.name.clone(), trial.value.to_string())));
    let mut loaded = loader.load(model);
    loader.options.params.truncate(given);
    if loaded.built_in {
        loaded.files.clear();
    }
    loaded
}
