//! What each action does, and what the window then says.

use super::Workbench;
use crate::appearance::{Background, Keyword};
use crate::viewer::capture::{Capture, FilmShot};
use crate::viewer::event::Request;
use crate::viewer::keys::Action;
use crate::viewer::sections;
use crate::viewer::ui::{self, Layout, Purpose};

/// The longest side of a GIF that is saved from the window.
const GIF_SIDE: f64 = 720.0;

impl Workbench {
    pub(super) fn act(&mut self, action: Action, backward: bool) {
        let (controls, marks) = (&mut self.controls, &mut self.options.marks);
        match action {
            Action::PointIds => marks.points ^= true,
            Action::PlaneIds => marks.planes ^= true,
            Action::Axes | Action::Names => {
                // All, then only the chosen one, then none.
                let nth = usize::from(action == Action::Names);
                let (is_shown, only) =
                    (if nth == 0 { &mut marks.axes } else { &mut marks.names }, &mut controls.only_chosen[nth]);
                (*is_shown, *only) = (!(*is_shown && *only), *is_shown && !*only);
            }
            Action::HiddenLines => {
                marks.hidden ^= true;
                self.options.view.style.take_if(|_| marks.hidden);
            }
            Action::Menu => controls.shows_menu ^= true,
            Action::Enter => self.open_field(Purpose::Value),
            Action::Find => self.open_field(Purpose::Search(0)),
            Action::Page => self.scroll_page(backward),
            Action::BackFaces => marks.back_faces ^= true,
            Action::CentreOfMass => marks.com ^= true,
            Action::Collisions => marks.collisions ^= true,
            Action::Inertia => marks.inertia ^= true,
            Action::Forces => marks.forces ^= true,
            Action::Clashes => marks.clashes ^= true,
            Action::Panel => controls.shows_panel ^= true,
            Action::Help => controls.shows_help ^= true,
            Action::TextSize => {
                controls.zoom = (controls.zoom + if backward { -0.125 } else { 0.125 }).clamp(0.75, 3.0)
            }
            Action::Close if controls.shows_help => controls.shows_help = false,
            Action::Close if controls.shows_menu => controls.shows_menu = false,
            Action::Close if controls.problems.is_showing() => controls.problems.close(),
            Action::Close if controls.is_measuring => self.act(Action::Measure, false),
            Action::Close | Action::Quit => self.requests.push(Request::Quit(Ok(()))),
            Action::Move => self.tap_chosen(if backward { -1.0 } else { 1.0 }),
            _ => self.act_on_model(action, backward),
        }
        if let Some(notice) = self.notice_of(action) {
            self.tell(notice);
        }
    }

    fn act_on_model(&mut self, action: Action, backward: bool) {
        let Some(viewport) = &mut self.viewport else { return };
        let (render_settings, view, editor) =
            (viewport.render_settings(&self.options), &mut self.options.view, &mut viewport.editor);
        match action {
            Action::Choose => {
                editor.choose_next(backward);
                viewport.selection.inspected = None;
                self.reveal_chosen();
            }
            Action::Play | Action::Pose | Action::Motion | Action::Reset | Action::Undo | Action::Redo => {
                match action {
                    Action::Play => editor.toggle_play(),
                    Action::Pose => editor.next_pose(backward),
                    Action::Motion => editor.next_motion(backward),
                    Action::Reset => editor.reset(),
                    _ => editor.undo(backward || action == Action::Redo),
                }
                viewport.retrace();
            }
            Action::Fit if backward => {
                viewport.set_following(!viewport.is_following());
                let notice = if viewport.is_following() { "the camera follows the base" } else { "the camera stays" };
                self.tell(notice);
            }
            Action::Fit => viewport.fit(),
            Action::Workspace => {
                let (chosen, editor) = (viewport.chosen_object(), &viewport.editor);
                let named = chosen
                    .filter(|_| viewport.workspaces.objects.is_empty())
                    .map(|id| editor.model().objects[id].name.clone());
                let notice = match viewport.show_workspaces(Vec::from_iter(named)) {
                    Ok(()) => format!("workspace: {}", self.status().state_of(action)),
                    Err(fault) => format!("{}: click a part farther out", fault.message().replace('`', "")),
                };
                self.tell(notice);
            }
            Action::Home => {
                let opening = view.or(editor.model().view);
                viewport.open_on(opening);
            }
            Action::Front | Action::Side | Action::Top => {
                let direction = viewport.camera.current.standard_views()[action as usize - Action::Front as usize];
                viewport.camera.steer().look_from(direction);
                viewport.fit();
            }
            Action::Projection => {
                viewport.next_projection();
                view.projection = Some(viewport.camera.current.projection);
            }
            Action::Style => view.style = Some(render_settings.style.next()),
            Action::Background => {
                view.background = Some(if render_settings.background == Background::Dark {
                    Background::Light
                } else {
                    Background::Dark
                })
            }
            Action::Ground => view.has_ground = Some(!render_settings.ground),
            Action::Measure => {
                self.controls.is_measuring ^= true;
                viewport.selection.measured.clear();
            }
            Action::SavePng => {
                let margin = Layout::new(self.options.size, &self.controls, Some(viewport)).gauges.width();
                let (mut image, shot) = viewport.still(&self.options, margin);
                self.viewport.iter().for_each(|viewport| ui::annotate(&self.status(), viewport, &shot, &mut image));
                self.requests.push(Request::Capture(Capture::Png(image)));
            }
            Action::SaveGif => {
                let mut shot = viewport.shot(&self.options);
                let scale = (GIF_SIDE / shot.size[0].max(shot.size[1]) as f64).min(1.0);
                shot.size = shot.size.map(|side| ((side as f64 * scale) as usize).max(1));
                let editor = &viewport.editor;
                self.requests.push(Request::Capture(Capture::Gif(Box::new(FilmShot {
                    mechanism: editor.mechanism.clone(),
                    state: editor.state.clone(),
                    playback: editor.playback.clone(),
                    options: shot,
                    follow: viewport.is_following(),
                    workspaces: viewport.workspaces.objects.clone(),
                }))));
            }
            Action::Print => {
                let name = sections::pose_name(editor.model(), &mut self.poses_printed);
                let view = (&viewport.camera.current, &render_settings);
                self.requests.push(Request::Print(sections::pose_and_view(
                    &name,
                    &editor.mechanism,
                    &editor.state,
                    view,
                )));
            }
            _ => {}
        }
    }

    /// What to say once an action is done, where the picture alone would not tell.
    fn notice_of(&self, action: Action) -> Option<String> {
        let (editor, marks) = (&self.viewport.as_ref()?.editor, self.options.marks);
        let (model, state) = (editor.model(), self.status().state_of(action));
        Some(match action {
            Action::Choose | Action::Move | Action::Enter if editor.chosen_row().is_none() => {
                "no joint to move: give an object an Axis".into()
            }
            Action::Pose if !model.has_poses() => "this model has no [POSE]".into(),
            Action::Play if editor.is_live() => "each row is shown as it comes".into(),
            Action::Motion if editor.playlist().next().is_none() => "this model has no [MOTION]".into(),
            Action::Play if !editor.playback.moves(model) => {
                "nothing moves by itself: give a joint a Speed, or write a [MOTION]".into()
            }
            Action::PointIds | Action::PlaneIds if model.point_tables.is_empty() && (marks.points || marks.planes) => {
                "this model has no [POINTS]".into()
            }
            Action::CentreOfMass | Action::Inertia | Action::Forces if marks.com || marks.inertia || marks.forces => {
                match model.centre_of_mass(&editor.frames()) {
                    Err(fault) => fault.message().replace('`', ""),
                    Ok((_, None)) if action != Action::Forces || !model.has_loads() => {
                        "nothing has a Mass or a Density".into()
                    }
                    Ok(_) => return None,
                }
            }
            Action::Pose => format!("pose: {state}"),
            Action::Motion => format!("motion: {state}"),
            Action::Style | Action::Projection => state,
            Action::Clashes => format!("checking for clashes is {state}"),
            Action::BackFaces => format!("back faces {state}"),
            Action::Measure if self.controls.is_measuring => "click two points on the model".into(),
            Action::SaveGif => "saving a GIF…".into(),
            Action::Axes => format!("axes: {state}"),
            Action::Names => format!("names: {state}"),
            _ => return None,
        })
    }

    pub(super) fn scroll_page(&mut self, backward: bool) {
        let Layout { list, row_height, most_scroll, .. } = self.layout();
        let page = (list.height() / row_height - 1.0).floor().max(1.0);
        self.controls.scroll =
            (self.controls.scroll.min(most_scroll) + if backward { -page } else { page }).clamp(0.0, most_scroll);
    }

    /// Scrolls the panel to the chosen joint or param.
    pub(super) fn reveal_chosen(&mut self) {
        let Some(editor) = self.viewport.as_ref().map(|viewport| &viewport.editor) else { return };
        let chosen = editor.chosen_row();
        if let Some(row) = editor.rows.listed.iter().position(|&row| Some(row) == chosen) {
            self.controls.scroll = self.layout().scroll_to(row, self.controls.scroll);
        }
    }
}
