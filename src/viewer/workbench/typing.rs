//! Typing a value, or a name to find. No key is a shortcut meanwhile.

use super::Workbench;
use crate::diagnostic::{Checked, Diagnostic};
use crate::import::ini::{is_in_radians, parse_formula};
use crate::model::Quantity;
use crate::viewer::editor::{PoseEditor, Row};
use crate::viewer::event::Key;
use crate::viewer::ui::{Purpose, TextField};

const LONGEST: usize = 200;

impl Workbench {
    pub(super) fn open_field(&mut self, purpose: Purpose) {
        self.close_field();
        if self.viewport.is_some() && (purpose != Purpose::Value || self.chosen_row().is_some()) {
            self.controls.field = Some(TextField { text: String::new(), purpose });
            self.reveal_chosen();
        }
    }

    pub(super) fn close_field(&mut self) {
        if self.controls.field.take().is_some_and(|field| field.purpose != Purpose::Value) {
            self.search("");
            self.reveal_chosen();
        }
    }

    /// The name of the joint or the param that a value is being typed for.
    pub(super) fn typed_for(&self) -> Option<String> {
        self.controls.field.as_ref().filter(|field| field.purpose == Purpose::Value)?;
        let editor = &self.viewport.as_ref()?.editor;
        match editor.chosen_row()? {
            Row::Joint(id) => Some(editor.model().dofs[id].name.clone()),
            Row::Param(index) => Some(editor.model().params[index].name.clone()),
            _ => None,
        }
    }

    pub(super) fn type_key(&mut self, key: Key) {
        let layout = self.layout();
        let (Some(field), Some(viewport)) = (&mut self.controls.field, &mut self.viewport) else { return };
        let listed = &viewport.editor.rows.listed;
        match (key, &mut field.purpose) {
            (Key::Escape, _) => return self.close_field(),
            (Key::Enter, _) if field.text.trim().is_empty() => return self.close_field(),
            (Key::Enter, Purpose::Value) => {
                return match set_chosen(&mut viewport.editor, &field.text) {
                    Ok(()) => {
                        viewport.retrace();
                        self.close_field();
                    }
                    Err(fault) => self.tell(fault.summary().replace('`', "")),
                };
            }
            (Key::Enter, Purpose::Search(at)) => {
                let found = listed.get(*at).copied();
                return found.into_iter().for_each(|row| self.choose_row(row));
            }
            (Key::Up | Key::Down, Purpose::Search(at)) => {
                *at = at.saturating_add_signed(if key == Key::Up { -1 } else { 1 }).min(listed.len().saturating_sub(1));
                self.controls.scroll = layout.scroll_to(*at, self.controls.scroll);
                return;
            }
            (Key::PageUp | Key::PageDown, _) => return self.scroll_page(key == Key::PageUp),
            (Key::Backspace, _) => _ = field.text.pop(),
            (Key::Typed(typed), _) if !typed.is_control() && field.text.len() < LONGEST => field.text.push(typed),
            _ => return,
        }
        if let Purpose::Search(at) = &mut field.purpose {
            (*at, self.controls.scroll) = (0, 0.0);
            let text = field.text.clone();
            self.search(&text);
        }
    }

    fn search(&mut self, text: &str) {
        let Some(editor) = self.viewport.as_mut().map(|viewport| &mut viewport.editor) else { return };
        editor.rows.search(&editor.mechanism.model, text);
    }

    /// Chooses what a row stands for, and ends any typing. For a follower or an object, that is the joint that drives it.
    pub(super) fn choose_row(&mut self, row: Row) {
        let Some(viewport) = &mut self.viewport else { return };
        let (editor, selection) = (&mut viewport.editor, &mut viewport.selection);
        let object = match row {
            Row::Joint(id) => Some(editor.model().dofs[id].object),
            Row::Object(id) => Some(id),
            Row::Param(index) => {
                editor.choose_param(index);
                None
            }
            Row::FollowersHeading(_) => {
                editor.rows.shows_followers ^= true;
                editor.rows.list(&editor.mechanism.model);
                None
            }
            Row::ParamsHeading => None,
        };
        if let Some(object) = object {
            selection.inspected = Some(object);
            let own = if let Row::Joint(id) = row {
                Some(id).filter(|&id| editor.model().dofs[id].is_drivable())
            } else {
                None
            };
            own.or_else(|| editor.handle_of(object)).inspect(|&handle| editor.choose(handle));
        }
        self.close_field();
    }
}

/// The text is a formula of params and joints. It may end in the value's unit, or in `rad`.
fn set_chosen(editor: &mut PoseEditor, text: &str) -> Checked<()> {
    let (model, row) = (editor.mechanism.model.clone(), editor.chosen_row());
    let named = |name: &str| {
        let param = model.params.iter().find(|param| param.name.eq_ignore_ascii_case(name));
        param.map(|param| param.value).or_else(|| model.directory().named_dof(name).map(|id| editor.state.value(id)))
    };
    let unit = if let Some(Row::Joint(id)) = row { model.unit_of(id) } else { "" };
    let bare = text.trim().strip_suffix(unit.trim()).unwrap_or(text);
    let value = parse_formula(text, &named).or_else(|fault| parse_formula(bare, &named).map_err(|_| fault))?;
    match row {
        Some(Row::Joint(id)) if is_in_radians(text) && model.dofs[id].quantity != Quantity::Angle => {
            return Err(Diagnostic::error("`rad` is only for angles"));
        }
        Some(Row::Joint(id)) => {
            model.setting(id, value)?;
            editor.checkpoint();
            editor.drive(id, value);
        }
        Some(Row::Param(index)) => {
            editor.checkpoint();
            editor.trials.want(&model.params[index], value);
        }
        _ => {}
    }
    Ok(())
}
