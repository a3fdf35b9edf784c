//! The state that the controls display, and the words for it.

use super::controls::Controls;
use super::layout::Layout;
use crate::appearance::Keyword;
use crate::diagnostic::{count, number};
use crate::scene::PictureOptions;
use crate::viewer::editor::Row;
use crate::viewer::keys::Action;
use crate::viewer::sections;
use crate::viewer::slider::JointSlider;
use crate::viewer::viewport::Viewport;

pub struct Status<'a> {
    /// There is none until a load has succeeded.
    pub viewport: Option<&'a Viewport>,
    pub options: &'a PictureOptions,
    pub controls: &'a Controls,
    pub layout: Layout,
}

impl Status<'_> {
    /// The present state of what an action changes, in a word or two.
    pub fn state_of(&self, action: Action) -> String {
        let Some(viewport) = self.viewport else { return String::new() };
        let (editor, model, render_settings, marks) =
            (&viewport.editor, viewport.editor.model(), viewport.render_settings(self.options), self.options.marks);
        let switch = |is_on: bool| if is_on { "on" } else { "off" }.to_owned();
        match action {
            Action::Choose | Action::Move => match (editor.chosen_row(), action == Action::Choose) {
                (Some(Row::Joint(id)), true) => model.label(id).into(),
                (Some(Row::Joint(id)), false) => JointSlider::of(model, id).show(editor.state.value(id)),
                (Some(Row::Param(index)), true) => model.params[index].name.clone(),
                (Some(Row::Param(index)), false) => number(model.params[index].value),
                _ => String::new(),
            },
            Action::Play => if editor.is_playing() { "playing" } else { "still" }.into(),
            Action::Pose => editor.pose_name().unwrap_or("start").into(),
            Action::Motion => editor.playback.name(model).unwrap_or("none").into(),
            Action::Undo => count(editor.history()[0], "step"),
            Action::Redo => count(editor.history()[1], "step"),
            Action::Projection => viewport.camera.current.projection.word().into(),
            Action::Style => render_settings.style.word().into(),
            Action::Background => sections::background_word(render_settings.background),
            Action::PointIds => switch(marks.points),
            Action::PlaneIds => switch(marks.planes),
            Action::Axes | Action::Names => {
                let nth = usize::from(action == Action::Names);
                match ([marks.axes, marks.names][nth], self.controls.only_chosen[nth]) {
                    (false, _) => switch(false),
                    (true, false) => "all".into(),
                    (true, true) => "chosen".into(),
                }
            }
            Action::HiddenLines => switch(marks.hidden),
            Action::Ground => switch(render_settings.ground),
            Action::BackFaces => switch(marks.back_faces),
            Action::CentreOfMass => switch(marks.com),
            Action::Collisions => switch(marks.collisions),
            Action::Inertia => switch(marks.inertia),
            Action::Forces => switch(marks.forces),
            Action::Clashes => switch(marks.clashes),
            Action::Workspace => viewport.workspaces.objects.first().cloned().unwrap_or_else(|| switch(false)),
            Action::Fit if viewport.is_following() => "following".into(),
            Action::Measure => switch(self.controls.is_measuring),
            Action::Panel => switch(self.controls.shows_panel),
            Action::TextSize => format!("{:.0}%", self.layout.scale * 100.0),
            _ => String::new(),
        }
    }
}
