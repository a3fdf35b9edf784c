//! The one table of keys. It binds them, fills the help, and is what the docs are tested against.

use super::event::Key::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Choose,
    Move,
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
    Style,
    Background,
    PointIds,
    PlaneIds,
    Frames,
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
}

const fn bind(label: &'static str, keys: &'static [Key], action: Action, what: &'static str) -> KeyBinding {
    KeyBinding { label, action, what, keys, reverse: &[] }
}

/// The views are also on what an AZERTY keyboard's digit keys type without Shift.
pub const BINDINGS: &[KeyBinding] = &[
    KeyBinding { reverse: &[Up], ..bind("↑ ↓", &[Down], Action::Choose, "choose a joint") },
    KeyBinding { reverse: &[Left], ..bind("← →", &[Right], Action::Move, "move it; Shift for fine") },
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
    bind("O", &[Typed('o')], Action::Projection, "projection"),
    bind("S", &[Typed('s')], Action::Style, "style"),
    bind("B", &[Typed('b')], Action::Background, "background"),
    bind("I", &[Typed('i')], Action::PointIds, "point ids"),
    bind("N", &[Typed('n')], Action::PlaneIds, "plane ids"),
    bind("A", &[Typed('a')], Action::Frames, "objects' axes and names"),
    bind("W", &[Typed('w')], Action::BackFaces, "back faces, to check winding"),
    bind("K", &[Typed('k')], Action::CentreOfMass, "centres of mass"),
    bind("J", &[Typed('j')], Action::Inertia, "inertia, as boxes"),
    bind("T", &[Typed('t')], Action::Collisions, "collision shapes"),
    bind("L", &[Typed('l')], Action::Forces, "loads, as arrows"),
    bind("X", &[Typed('x')], Action::Clashes, "check for clashes"),
    bind("U", &[Typed('u')], Action::Workspace, "chosen part's workspace"),
    bind("D", &[Typed('d')], Action::Measure, "measure between two clicks"),
    bind("C", &[Typed('c')], Action::SavePng, "save a PNG"),
    bind("G", &[Typed('g')], Action::SaveGif, "save a GIF"),
    bind("V", &[Typed('v')], Action::Print, "print [POSE] and [VIEW]"),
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

/// What a key does, and whether it does it in reverse.
pub fn action(key: Key) -> Option<(Action, bool)> {
    let key = if let Typed(character) = key { Typed(character.to_ascii_lowercase()) } else { key };
    let binding = BINDINGS.iter().find(|binding| binding.keys.contains(&key) || binding.reverse.contains(&key))?;
    Some((binding.action, binding.reverse.contains(&key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        for binding in BINDINGS {
            assert!(binding.keys.iter().chain(binding.reverse).all(|&key| action(key).unwrap().0 == binding.action));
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
