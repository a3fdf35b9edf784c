//! The threads around the workbench, and all that touches the operating system.

mod key_input;
mod live;
mod platform;
mod reload;
mod watch;
mod window;
#[cfg(target_os = "linux")]
mod x11_buttons;

pub use platform::prepare;

use super::Settings;
use super::capture::Capture;
use super::event::{Event, Request};
use super::inspection::Inspection;
use super::workbench::Workbench;
use crate::diagnostic::Report;
use crate::render::Image;
use anyhow::Result;
use std::{
    io::Write,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant},
};

const FRAME: Duration = Duration::from_micros(16_667);
/// A picture that takes longer leaves too little of a frame for the copy to the screen.
const SLOW: Duration = Duration::from_millis(7);
/// So many such pictures in a row show a slow machine. The first few are slow on any, as their memory is new.
const SLOW_FRAMES: usize = 4;
/// A load that ends within this time is not announced.
const QUICK_LOAD: Duration = Duration::from_millis(300);

/// Sends events to the workbench, each stamped with its time.
#[derive(Clone)]
struct EventSender(Sender<(Instant, Event)>);

impl EventSender {
    fn send(&self, event: Event) {
        // It fails only once the workbench has gone, when no one needs the event.
        let _ = self.0.send((Instant::now(), event));
    }
}

/// A finished picture, and the window's title.
type Presentation = (Image, String);

/// Shows a model until the window is closed. `show` gets the diagnostics of each load.
pub fn run(mut settings: Settings, show: fn(&Report)) -> Result<()> {
    let density = platform::Platform::current().density(settings.ui_scale);
    if density > 1 && settings.ui_scale.is_none() {
        (settings.ui_scale, settings.picture.size) =
            (Some(density as f64), settings.picture.size.map(|side| side * density));
    }
    settings.picture.check(Default::default())?;
    let (sender, inbox) = mpsc::channel();
    let events = EventSender(sender);
    let (size, stem) =
        (settings.picture.size, settings.model.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    let reloader = reload::start(&settings, events.clone(), show);
    let (captures, to_save) = mpsc::channel::<Capture>();
    let saver_events = events.clone();
    let saver = thread::spawn(move || {
        for capture in to_save {
            let saved = capture.save(&stem);
            let notice = saved.map_or_else(|error| format!("{error:#}"), |path| format!("saved {}", path.display()));
            let _ = writeln!(std::io::stderr(), "{notice}");
            saver_events.send(Event::Notice(notice));
        }
    });
    let (poses, cycles) = (start_inspector(events.clone())?, start_inspector(events.clone())?);
    // The queue holds one picture, so the workbench never runs far ahead of the screen.
    let (frames, to_show) = mpsc::sync_channel(1);
    let (spares, spare_images) = mpsc::channel();
    let workbench = Workbench::new(settings);
    let title = workbench.title();
    let printer_events = events.clone();
    let worker = thread::spawn(move || {
        // On X11 the text is on the clipboard only for as long as this is kept.
        let mut clipboard = None;
        let carry_out = |request| match request {
            Request::Try(trials) => _ = reloader.send(reload::Message::Try(trials)),
            Request::Inspect(due) => _ = if due.cycle.is_some() { &cycles } else { &poses }.send(due),
            Request::Capture(capture) => _ = captures.send(capture),
            Request::Print(text) => {
                _ = writeln!(std::io::stdout(), "{text}");
                let clipboard = clipboard.get_or_insert_with(arboard::Clipboard::new);
                let is_copied = clipboard.as_mut().is_ok_and(|clipboard| clipboard.set_text(text).is_ok());
                let also = if is_copied { ", and copied" } else { "" };
                printer_events
                    .send(Event::Notice(format!("printed in the terminal{also}: paste it at the end of the file")));
            }
            Request::Quit(_) => {}
        };
        work(workbench, &inbox, &spare_images, |frame| frames.send(frame).is_ok(), carry_out)
    });
    window::show(&title, size, density, &events, to_show, &spares)?;
    events.send(Event::Closed);
    let outcome = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    // A film that is being saved is finished first.
    saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    outcome
}

/// A thread that checks for clashes. It is a pool of its own, so that its jobs never hold up the renderer's.
fn start_inspector(events: EventSender) -> Result<Sender<Box<Inspection>>> {
    let (sender, inbox) = mpsc::channel::<Box<Inspection>>();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    pool.spawn(move || inbox.iter().filter_map(|due| due.run()).for_each(|found| events.send(Event::Inspected(found))));
    Ok(sender)
}

/// Runs the workbench. It sleeps unless there is an event, or something moves.
fn work(
    mut workbench: Workbench,
    inbox: &Receiver<(Instant, Event)>,
    spares: &Receiver<Image>,
    present: impl Fn(Presentation) -> bool,
    mut carry_out: impl FnMut(Request),
) -> Result<()> {
    let start = Instant::now();
    let seconds = |time: Instant| time.saturating_duration_since(start).as_secs_f64();
    let (mut last_drawn, mut has_loaded, mut slow_frames) = (None::<Instant>, false, 0);
    loop {
        let wake = match last_drawn {
            None => Some(start + QUICK_LOAD),
            Some(last) if workbench.is_moving() => Some(last + FRAME),
            Some(_) => workbench.wakes_at().map(|time| start + Duration::from_secs_f64(time)),
        };
        let first =
            inbox.recv_timeout(wake.map_or(Duration::MAX, |wake| wake.saturating_duration_since(Instant::now())));
        let (mut only_verdicts, mut streams) = (first.is_ok(), false);
        let events = Vec::from_iter(first.into_iter().chain(inbox.try_iter()));
        // A stream may be far quicker than the window, and only its newest row is seen.
        let newest = events.iter().rposition(|(_, event)| matches!(event, Event::Recorded(_)));
        for (index, (time, event)) in events.into_iter().enumerate() {
            if matches!(event, Event::Recorded(_)) && Some(index) != newest {
                continue;
            }
            has_loaded |= matches!(event, Event::Loaded(..));
            only_verdicts &= matches!(event, Event::Inspected(_));
            streams |= matches!(&event, Event::Recorded(rows) if rows.is_excerpt());
            workbench.handle(seconds(time), event);
        }
        let now = Instant::now();
        // Each frame asks for a verdict, which must not bring the next frame early.
        if only_verdicts && workbench.is_moving() && wake.is_some_and(|wake| now < wake) {
            continue;
        }
        workbench.tick(seconds(now));
        workbench.request_inspections();
        for request in std::mem::take(&mut workbench.requests) {
            match request {
                Request::Quit(outcome) => return Ok(outcome?),
                request => carry_out(request),
            }
        }
        if if last_drawn.is_some() { workbench.is_stale } else { has_loaded || now >= start + QUICK_LOAD } {
            let mut image = spares.try_recv().unwrap_or_default();
            if workbench.draw(&mut image) {
                slow_frames = if now.elapsed() > SLOW { slow_frames + 1 } else { 0 };
                workbench.is_slow = slow_frames >= SLOW_FRAMES;
            }
            // Timing the next frame from when this one was due keeps the frame rate even.
            last_drawn = Some(wake.filter(|&wake| wake <= now && now < wake + FRAME).unwrap_or(now));
            if !present((image, workbench.title())) {
                return Ok(());
            }
            // Each row would otherwise bring a frame.
            if streams {
                thread::sleep(FRAME.saturating_sub(now.elapsed()));
            }
        }
    }
}
