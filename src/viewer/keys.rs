//! The one table of keys. It binds them, fills the help, and is what the docs are tested against.

use super::event::Key::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Choose,
    Move,
    Enter,
    Find,
    Page,
    Play,
    Pose,
    Motion,
    Reset,
    Undo,
    Redo,
    Fit,
    Home,
    Front,
    Side,
    Top,
    Projection,
    Menu,
    Style,
    HiddenLines,
    Background,
    Ground,
    PointIds,
    PlaneIds,
    Axes,
    Names,
    BackFaces,
    CentreOfMass,
    Collisions,
    Inertia,
    Forces,
    Clashes,
    Workspace,
    Measure,
    SavePng,
    SaveGif,
    Print,
    Panel,
    TextSize,
    Help,
    Close,
    Quit,
}

pub struct KeyBinding {
    pub label: &'static str,
    pub action: Action,
    pub what: &'static str,
    keys: &'static [Key],
    /// Those that do it the other way.
    reverse: &'static [Key],
    needs_shift: bool,
}

const fn bind(label: &'static str, keys: &'static [Key], action: Action, what: &'static str) -> KeyBinding {
    KeyBinding { label, action, what, keys, reverse: &[], needs_shift: false }
}

const fn shifted(label: &'static str, keys: &'static [Key], action: Action, what: &'static str) -> KeyBinding {
    KeyBinding { needs_shift: true, ..bind(label, keys, action, what) }
}

/// The views are also on what an AZERTY keyboard's digit keys type without Shift.
pub const BINDINGS: &[KeyBinding] = &[
    KeyBinding { reverse: &[Up], ..bind("↑ ↓", &[Down], Action::Choose, "choose a joint or a param") },
    KeyBinding { reverse: &[Left], ..bind("← →", &[Right], Action::Move, "move it; Shift for fine") },
    bind("Enter", &[Enter], Action::Enter, "type its value"),
    bind("/", &[Typed('/')], Action::Find, "find by name"),
    KeyBinding { reverse: &[PageUp], ..bind("Page keys", &[PageDown], Action::Page, "scroll the panel") },
    bind("Space", &[Typed(' ')], Action::Play, "play or pause"),
    bind("P", &[Typed('p')], Action::Pose, "next pose; Shift goes back"),
    bind("M", &[Typed('m')], Action::Motion, "next motion"),
    bind("R", &[Typed('r')], Action::Reset, "reset joints and params"),
    bind("Z", &[Typed('z'), Typed('\x1a')], Action::Undo, "undo; Ctrl+Z too"),
    bind("Y", &[Typed('y'), Typed('\x19')], Action::Redo, "redo; Ctrl+Y too"),
    bind("F", &[Typed('f')], Action::Fit, "fit in view; Shift to follow"),
    bind("0", &[Typed('0'), Typed('à')], Action::Home, "the opening view"),
    bind("1", &[Typed('1'), Typed('&')], Action::Front, "front view"),
    bind("2", &[Typed('2'), Typed('é')], Action::Side, "side view"),
    bind("3", &[Typed('3'), Typed('"')], Action::Top, "top view"),
    bind("E", &[Typed('e')], Action::Menu, "menu of what can be shown"),
    bind("O", &[Typed('o')], Action::Projection, "projection"),
    bind("S", &[Typed('s')], Action::Style, "style"),
    shifted("Shift+S", &[Typed('s')], Action::HiddenLines, "hidden lines"),
    bind("B", &[Typed('b')], Action::Background, "background"),
    shifted("Shift+B", &[Typed('b')], Action::Ground, "ground"),
    bind("I", &[Typed('i')], Action::PointIds, "point ids"),
    bind("N", &[Typed('n')], Action::PlaneIds, "plane ids"),
    bind("A", &[Typed('a')], Action::Axes, "objects' axes"),
    shifted("Shift+A", &[Typed('a')], Action::Names, "objects' names"),
    bind("W", &[Typed('w')], Action::BackFaces, "back faces"),
    bind("K", &[Typed('k')], Action::CentreOfMass, "centres of mass"),
    bind("J", &[Typed('j')], Action::Inertia, "inertia, as boxes"),
    bind("T", &[Typed('t')], Action::Collisions, "collision shapes"),
    bind("L", &[Typed('l')], Action::Forces, "loads, as arrows"),
    bind("X", &[Typed('x')], Action::Clashes, "check for clashes"),
    bind("U", &[Typed('u')], Action::Workspace, "chosen part's workspace"),
    bind("D", &[Typed('d')], Action::Measure, "measure between two clicks"),
    bind("C", &[Typed('c')], Action::SavePng, "save a PNG"),
    bind("G", &[Typed('g')], Action::SaveGif, "save a GIF"),
    bind("V", &[Typed('v')], Action::Print, "print and copy pose and view"),
    bind("Tab", &[Tab], Action::Panel, "joint and measure panels"),
    KeyBinding { reverse: &[Typed('-')], ..bind("+ -", &[Typed('+'), Typed('=')], Action::TextSize, "text size") },
    bind("H", &[Typed('h'), Typed('?'), F1], Action::Help, "help"),
    bind("Esc", &[Escape], Action::Close, "close what is open, else quit"),
    bind("Q", &[Typed('q'), Typed('\x11')], Action::Quit, "quit"),
];

/// What the mouse does.
pub const GESTURES: &[(&str, &str)] = &[
    ("Click", "choose a part's joint"),
    ("Drag a part", "move its joint"),
    ("Ctrl+drag", "pull that point along"),
    ("Drag", "orbit; middle button anywhere"),
    ("Right-drag", "pan"),
    ("Wheel", "zoom toward the pointer"),
    ("Double-click", "orbit about that point"),
];

/// The bindings of all that can be shown, which the menu lists.
pub fn shown() -> impl Iterator<Item = &'static KeyBinding> {
    let after_menu = BINDINGS.iter().skip_while(|binding| binding.action != Action::Menu).skip(1);
    after_menu.take_while(|binding| binding.action != Action::SavePng).chain(binding(Action::Panel))
}

pub fn binding(action: Action) -> Option<&'static KeyBinding> {
    BINDINGS.iter().find(|binding| binding.action == action)
}

/// What a key does, and whether it does it in reverse.
pub fn action(key: Key, shift: bool) -> Option<(Action, bool)> {
    let key = if let Typed(character) = key { Typed(character.to_ascii_lowercase()) } else { key };
    let bound = BINDINGS.iter().filter(|binding| binding.keys.contains(&key) || binding.reverse.contains(&key));
    let binding = bound.filter(|binding| shift || !binding.needs_shift).max_by_key(|binding| binding.needs_shift)?;
    Some((binding.action, binding.reverse.contains(&key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        for binding in BINDINGS {
            assert!(
                binding
                    .keys
                    .iter()
                    .chain(binding.reverse)
                    .all(|&key| action(key, binding.needs_shift).unwrap().0 == binding.action)
            );
        }
    }

    /// The rows of a page's tables whose first cell is in code type.
    fn rows(page: &str) -> Vec<(String, String)> {
        let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
        cells.map(|(label, what)| (label.to_owned(), what.trim_end_matches(" |").replace('`', ""))).collect()
    }

    #[test]
    fn the_docs_list_exactly_the_real_keys() {
        let real = BINDINGS.iter().map(|binding| (binding.label, binding.what)).chain(GESTURES.iter().copied());
        let real: Vec<_> = real.map(|(label, what)| (label.to_owned(), what.to_owned())).collect();
        assert_eq!(rows(include_str!("../../docs/window.md")), real);
        let in_readme = rows(include_str!("../../README.md"));
        assert!(!in_readme.is_empty() && in_readme.iter().all(|row| real.contains(row)), "{in_readme:?}");
    }
}
