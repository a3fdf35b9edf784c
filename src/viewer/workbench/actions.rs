//! What each action does, and how things stand with it.

use super::Workbench;
use crate::appearance::{Background, Keyword};
use crate::diagnostic::count;
use crate::viewer::event::Request;
use crate::viewer::keep::{self, Keepsake};
use crate::viewer::keys::Action;

/// The longest side of a GIF that is saved from the window.
const GIF_SIDE: f64 = 720.0;

impl Workbench {
    pub(super) fn act(&mut self, action: Action, backward: bool) {
        let (controls, marks) = (&mut self.controls, &mut self.options.marks);
        match action {
            Action::PointIds => marks.points ^= true,
            Action::PlaneIds => marks.planes ^= true,
            Action::Frames => marks.frames ^= true,
            Action::BackFaces => marks.back_faces ^= true,
            Action::Panel => controls.shows_panel ^= true,
            Action::Help => controls.shows_help ^= true,
            Action::TextSize => {
                controls.zoom = (controls.zoom + if backward { -0.125 } else { 0.125 }).clamp(0.75, 3.0)
            }
            Action::Close if controls.shows_help => controls.shows_help = false,
            Action::Close if controls.problems.is_showing() => controls.problems.close(),
            Action::Close if controls.is_measuring => self.act(Action::Measure, false),
            Action::Close | Action::Quit => self.requests.push(Request::Quit(Ok(()))),
            Action::Move => {
                self.stand.iter_mut().for_each(|stand| stand.rig.checkpoint());
                self.move_chosen(|model, id| if backward { -model.tap(id) } else { model.tap(id) });
            }
            _ => self.act_on_model(action, backward),
        }
        if let Some(notice) = self.notice_of(action) {
            self.tell(notice);
        }
    }

    fn act_on_model(&mut self, action: Action, backward: bool) {
        let Some(stand) = &mut self.stand else { return };
        let (look, view, rig) = (stand.look(&self.options), &mut self.options.view, &mut stand.rig);
        match action {
            Action::Choose => {
                rig.choose_next(backward);
                stand.inspected = None;
                self.reveal_chosen();
            }
            Action::Play | Action::Pose | Action::Motion | Action::Reset | Action::Undo | Action::Redo => {
                match action {
                    Action::Play => rig.toggle_play(),
                    Action::Pose => rig.next_pose(backward),
                    Action::Motion => rig.next_motion(backward),
                    Action::Reset => rig.reset(),
                    _ => rig.undo(backward || action == Action::Redo),
                }
                stand.retrace();
            }
            Action::Fit => stand.fit(),
            Action::Home => {
                let opening = view.or(rig.model().view);
                stand.open_on(opening);
            }
            Action::Front | Action::Side | Action::Top => {
                let direction = stand.camera.current.standard_views()[action as usize - Action::Front as usize];
                stand.steer().look_from(direction);
                stand.fit();
            }
            Action::Projection => {
                stand.next_projection();
                view.projection = Some(stand.camera.current.projection);
            }
            Action::Style => view.style = Some(look.style.next()),
            Action::Background => {
                view.background =
                    Some(if look.background == Background::Dark { Background::Light } else { Background::Dark })
            }
            Action::Measure => {
                self.controls.is_measuring ^= true;
                stand.measured.clear();
            }
            Action::SavePng => self.requests.push(Request::Keep(Keepsake::Png(stand.snapshot(&self.options)))),
            Action::SaveGif => {
                let mut shot = stand.shot(&self.options);
                let scale = (GIF_SIDE / shot.size[0].max(shot.size[1]) as f64).min(1.0);
                shot.size = shot.size.map(|side| ((side as f64 * scale) as usize).max(1));
                let rig = &stand.rig;
                self.requests.push(Request::Keep(Keepsake::Gif(
                    rig.mechanism.clone(),
                    Box::new((rig.state.clone(), rig.playback.clone(), shot)),
                )));
            }
            Action::Print => self.requests.push(Request::Print(keep::sections(
                &rig.mechanism,
                &rig.state,
                &stand.camera.current,
                &look,
            ))),
            _ => {}
        }
    }

    /// What to say once an action is done, where the picture alone would not tell.
    fn notice_of(&self, action: Action) -> Option<String> {
        let (rig, marks) = (&self.stand.as_ref()?.rig, self.options.marks);
        let (model, state) = (rig.model(), self.state_of(action));
        Some(match action {
            Action::Choose | Action::Move if rig.chosen.is_none() => "no joint to move: give an object an Axis".into(),
            Action::Pose if model.poses.len() < 2 => "this model has no [POSE]".into(),
            Action::Motion if model.motions.is_empty() => "this model has no [MOTION]".into(),
            Action::Play if !rig.playback.moves(model) => {
                "nothing moves by itself: give a joint a Speed, or write a [MOTION]".into()
            }
            Action::PointIds | Action::PlaneIds if model.drawings.is_empty() && (marks.points || marks.planes) => {
                "this model has no [POINTS]".into()
            }
            Action::Pose => format!("pose: {state}"),
            Action::Motion => format!("motion: {state}"),
            Action::Style | Action::Projection => state,
            Action::BackFaces => format!("back faces {state}"),
            Action::Measure if self.controls.is_measuring => "click two points on the model".into(),
            Action::SaveGif => "saving a GIF…".into(),
            Action::Print => "printed [POSE] and [VIEW] in the terminal".into(),
            _ => return None,
        })
    }

    /// How things stand with an action, for the help.
    pub(in crate::viewer) fn state_of(&self, action: Action) -> String {
        let Some(stand) = &self.stand else { return String::new() };
        let (rig, model, look, marks) = (&stand.rig, stand.rig.model(), stand.look(&self.options), self.options.marks);
        let switch = |is_on: bool| if is_on { "on" } else { "off" }.to_owned();
        match action {
            Action::Choose => rig.chosen.map_or("", |id| model.objects[id].joint_label()).into(),
            Action::Move => rig.chosen.map(|id| model.show_value(id, rig.state.values[id])).unwrap_or_default(),
            Action::Play => if rig.is_playing() { "playing" } else { "still" }.into(),
            Action::Pose => rig.pose_name().unwrap_or("start").into(),
            Action::Motion => rig.playback.motion.map_or("none", |motion| &model.motions[motion].name).into(),
            Action::Undo => count(rig.history()[0], "step"),
            Action::Redo => count(rig.history()[1], "step"),
            Action::Projection => stand.camera.current.projection.word().into(),
            Action::Style => look.style.word().into(),
            Action::Background => keep::background_word(look.background),
            Action::PointIds => switch(marks.points),
            Action::PlaneIds => switch(marks.planes),
            Action::Frames => switch(marks.frames),
            Action::BackFaces => switch(marks.back_faces),
            Action::Measure => switch(self.controls.is_measuring),
            Action::Panel => switch(self.controls.shows_panel),
            Action::TextSize => format!("{:.0}%", self.layout().scale * 100.0),
            _ => String::new(),
        }
    }

    /// Scrolls the panel to the chosen joint.
    pub(super) fn reveal_chosen(&mut self) {
        let Some(rig) = self.stand.as_ref().map(|stand| &stand.rig) else { return };
        if let Some(row) = rig.outline.rows.iter().position(|&(id, _)| Some(id) == rig.chosen) {
            self.controls.scroll = self.layout().scroll_to(row, self.controls.scroll);
        }
    }
}
