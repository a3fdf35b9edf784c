//! The workspaces on show.

use crate::diagnostic::Checked;
use crate::geometry::Point;
use crate::viewer::editor::PoseEditor;

#[derive(Default)]
pub struct Workspaces {
    /// By name, since a reload renumbers them.
    pub objects: Vec<String>,
    /// In the root's frame.
    pub points: Vec<Point>,
}

impl Workspaces {
    pub fn new(editor: &PoseEditor, objects: Vec<String>) -> Checked<Self> {
        let of_object =
            |name: &String| editor.mechanism.workspace_of(&editor.state, editor.model().directory().object(name)?);
        Ok(Self { points: objects.iter().map(of_object).collect::<Checked<Vec<_>>>()?.concat(), objects })
    }

    /// A few points in the world whose hull is nearly theirs.
    pub fn outermost(&self, editor: &PoseEditor) -> Vec<Point> {
        crate::scene::outermost(&self.points).iter().map(|point| editor.state.root() * point).collect()
    }
}
