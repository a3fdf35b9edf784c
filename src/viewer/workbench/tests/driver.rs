//! Drives a workbench as the window and its threads would.

use super::*;

pub struct Session {
    pub bench: Workbench,
    pub image: Image,
    /// The file as last saved, and the trials that it is loaded with.
    pub text: String,
    pub trials: Vec<Param>,
    pub loads: usize,
}

pub fn load(text: &str, trials: &[Param]) -> Loaded {
    let params = trials.iter().map(|trial| (trial.name.clone(), trial.value.to_string())).collect();
    Loader::new(LoadOptions { params, ..LoadOptions::default() }).load_text("model.ini", text)
}

pub fn scene(loaded: &Loaded) -> Option<Arc<Scene>> {
    loaded.mechanism.clone().map(|mechanism| Arc::new(Scene::new(mechanism, None)))
}

impl Session {
    pub fn open(text: &str) -> Self {
        let settings =
            Settings { picture: PictureOptions { size: [800, 600], ..Default::default() }, ..Default::default() };
        let mut session = Self {
            bench: Workbench::new(settings),
            image: Image::default(),
            text: String::new(),
            trials: Vec::new(),
            loads: 0,
        };
        session.save(text);
        session
    }

    /// Sends an event, and answers each request for a load as the loading thread would.
    pub fn send(&mut self, event: Event) {
        self.bench.handle(self.bench.now, event);
        while let Some(Request::Try(trials)) = self.bench.requests.pop_if(|request| matches!(request, Request::Try(_)))
        {
            let loaded = load(&self.text, &trials);
            self.loads += 1;
            if loaded.mechanism.is_some() {
                self.trials = trials;
            }
            self.bench.handle(self.bench.now, Event::Tried(scene(&loaded), loaded.report));
        }
        self.bench.draw(&mut self.image);
    }

    pub fn save(&mut self, text: &str) {
        self.text = text.into();
        let loaded = load_saved(&mut self.trials, |trials| {
            self.loads += 1;
            load(text, trials)
        });
        self.send(Event::Loaded(scene(&loaded), loaded.report));
        loaded.unassembled.into_iter().for_each(|open| self.send(Event::Unassembled(Scene::new(open, None).into())));
    }

    /// Holds a key for some seconds at 60 frames a second, and calls `check` on each frame.
    pub fn hold(&mut self, key: Key, seconds: f64, mut check: impl FnMut(&Self)) {
        self.send(Event::KeyDown(key));
        for _ in 0..(seconds * 60.0) as usize {
            self.wait(1.0 / 60.0);
            check(self);
        }
        self.send(Event::KeyUp(key));
    }

    pub fn camera(&self) -> crate::render::Camera {
        self.viewport().camera.current
    }

    /// Whether each corner of the model's meshes is in the space that the controls leave.
    pub fn shows_whole_model(&self) -> bool {
        let (model, frames, lens) =
            (self.viewport().editor.model(), self.viewport().editor.frames(), self.viewport().lens());
        let space = self.bench.layout().space;
        model.posed_geoms(&frames).all(|posed| {
            let (mesh, transform) = (posed.mesh(), posed.transform());
            let mut corners = mesh.positions.iter().map(|corner| transform.transform_point(corner));
            corners.all(|corner| lens.project(&corner).is_some_and(|pixel| space.contains(pixel)))
        })
    }

    pub fn joint(&self, joint: &str) -> f64 {
        let editor = &self.viewport().editor;
        editor.mechanism.value(&editor.state, joint).unwrap()
    }

    /// The params of the model on show.
    pub fn params(&self) -> Vec<f64> {
        self.viewport().editor.model().params.iter().map(|param| param.value).collect()
    }

    pub fn notice(&self) -> &str {
        self.bench.controls.notice.as_deref().unwrap_or_default()
    }

    pub fn has_quit(&self) -> bool {
        self.bench.requests.iter().any(|request| matches!(request, Request::Quit(_)))
    }

    pub fn wait(&mut self, seconds: f64) {
        self.bench.tick(self.bench.now + seconds);
    }

    pub fn tap(&mut self, keys: &[Key]) {
        keys.iter().flat_map(|&key| [Event::KeyDown(key), Event::KeyUp(key)]).for_each(|event| self.send(event));
    }

    pub fn type_in(&mut self, text: &str) {
        text.chars().for_each(|character| self.send(Event::KeyDown(Key::Typed(character))));
    }

    /// Presses a key, types, and presses Enter.
    pub fn enter(&mut self, key: Key, text: &str) {
        self.tap(&[key]);
        self.type_in(text);
        self.tap(&[Key::Enter]);
    }

    pub fn begin_drag(&mut self, from: Pixel, to: Pixel, button: Button) {
        for event in [Event::Pointer(from), Event::ButtonDown(button), Event::Pointer(to)] {
            self.send(event);
        }
    }

    pub fn drag(&mut self, from: Pixel, to: Pixel, button: Button) {
        self.begin_drag(from, to, button);
        self.send(Event::ButtonUp(button));
    }

    pub fn click(&mut self, at: Pixel) {
        self.drag(at, at, Button::Left);
    }

    /// Clicks a fraction of the way along a control.
    pub fn slide(&mut self, control: Control, fraction: f64) {
        let rect = self.find(control).unwrap();
        self.click(Pixel::new(rect.left + rect.width() * fraction, rect.centre().y));
    }

    pub fn find(&self, control: Control) -> Option<Rect> {
        self.bench.ui.hotspots.iter().find(|(_, other)| *other == control).map(|(rect, _)| *rect)
    }

    pub fn viewport(&self) -> &Viewport {
        self.bench.viewport.as_ref().unwrap()
    }

    pub fn pixel(&self, x: f64, y: f64, z: f64) -> Pixel {
        self.viewport().lens().project(&Point::new(x, y, z)).unwrap()
    }

    #[track_caller]
    pub fn assert_joint(&self, joint: &str, expected: f64, tolerance: f64) {
        let found = self.joint(joint);
        assert!((found - expected).abs() <= tolerance, "{joint} is {found}, not {expected}");
    }
}
