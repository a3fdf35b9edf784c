//! The thread that loads the model, at the start and whenever one of its files changes.

use super::Post;
use super::watch::Watch;
use crate::diagnostic::Report;
use crate::formats::{LoadOptions, Loaded, Loader, Stamp};
use crate::model::Param;
use crate::scene::Scene;
use crate::viewer::{Settings, event::Event};
use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::Arc,
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

/// An editor's writes for one save come closer together than this.
const QUIET: Duration = Duration::from_millis(2);
/// An error must stand for this long to be shown: until then, the file may only be half written.
const GRACE: Duration = Duration::from_millis(400);
/// Network and WSL mounts give no events.
const LOOK_AGAIN: Duration = Duration::from_secs(1);
/// The winding of so many planes is checked in no time that shows.
const QUICKLY_CHECKED: usize = 20_000;

pub enum Message {
    Touched(PathBuf),
    Try(Vec<Param>),
}

struct Reloader {
    model: PathBuf,
    loader: Loader,
    trials: Vec<Param>,
    files: BTreeMap<PathBuf, Stamp>,
    scene: Option<Arc<Scene>>,
    post: Post,
    show: fn(&Report),
    /// What was last printed, which is not printed again.
    shown: String,
}

pub fn start(settings: &Settings, post: Post, show: fn(&Report)) -> Sender<Message> {
    let (sender, messages) = mpsc::channel();
    let (model, loader) = (
        settings.model.clone(),
        Loader::new(LoadOptions { checked_planes: QUICKLY_CHECKED, ..settings.loading.clone() }),
    );
    let mut reloader = Reloader {
        model,
        loader,
        trials: Vec::new(),
        files: BTreeMap::new(),
        scene: None,
        post,
        show,
        shown: String::new(),
    };
    let touches = sender.clone();
    std::thread::spawn(move || {
        let first = reloader.load();
        reloader.publish(first);
        reloader.run(&messages, Watch::new(move |path| _ = touches.send(Message::Touched(path))));
    });
    sender
}

impl Reloader {
    fn run(mut self, messages: &Receiver<Message>, mut watch: Watch) -> ! {
        let mut doubtful: Option<(Loaded, Instant)> = None;
        loop {
            watch.follow(self.files.keys());
            let (mut is_saved, mut is_tried) = (self.has_changed(), false);
            let mut look_at = Instant::now() + LOOK_AGAIN;
            let mut give_up = None;
            loop {
                let is_due = is_saved || is_tried;
                let until = if is_due {
                    Instant::now() + QUIET
                } else {
                    doubtful.as_ref().map_or(look_at, |(_, due)| look_at.min(*due))
                };
                // A file that never stops changing is still loaded now and then.
                let until = if is_due { until.min(*give_up.get_or_insert(Instant::now() + GRACE)) } else { until };
                match until.checked_duration_since(Instant::now()).and_then(|wait| messages.recv_timeout(wait).ok()) {
                    Some(Message::Touched(path)) => is_saved |= watch.follows(&path),
                    Some(Message::Try(trials)) => (self.trials, is_tried) = (trials, true),
                    None if is_due => break,
                    None if self.has_changed() => is_saved = true,
                    None => {
                        look_at = Instant::now() + LOOK_AGAIN;
                        doubtful
                            .take_if(|(_, due)| *due <= Instant::now())
                            .into_iter()
                            .for_each(|(loaded, _)| self.publish(loaded));
                    }
                }
            }
            let loaded = self.load();
            doubtful = None;
            if is_saved && loaded.report.has_errors() {
                doubtful = Some((loaded, Instant::now() + GRACE));
            } else {
                self.publish(loaded);
            }
        }
    }

    fn has_changed(&self) -> bool {
        self.files.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    fn load(&mut self) -> Loaded {
        let mut loaded = self.loader.load(&self.model);
        // A trial lasts only until its param is edited, which the file as written must tell.
        if let Some(mechanism) = loaded.mechanism.clone() {
            self.trials.retain(|trial| mechanism.model.params.iter().any(|param| param.is_same(trial)));
            if !self.trials.is_empty() {
                let given = self.loader.options.params.len();
                self.loader
                    .options
                    .params
                    .extend(self.trials.iter().map(|trial| (trial.name.clone(), trial.value.to_string())));
                loaded = self.loader.load(&self.model);
                self.loader.options.params.truncate(given);
            }
        }
        self.files = if loaded.built_in { BTreeMap::new() } else { std::mem::take(&mut loaded.files) };
        loaded
    }

    fn publish(&mut self, Loaded { mechanism, report, .. }: Loaded) {
        let scene = mechanism.map(|mechanism| Arc::new(Scene::new(mechanism, self.scene.as_deref())));
        self.scene = scene.clone().or(self.scene.take());
        self.post.send(Event::Loaded(scene, report.clone()));
        if std::mem::replace(&mut self.shown, report.to_string()) != self.shown {
            (self.show)(&report);
        }
    }
}
