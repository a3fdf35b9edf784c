use crate::appearance::{Background, Color};
use crate::render::backdrop;

/// Greys and one accent, in a dark and a light version.
pub struct Theme {
    pub surface: Color,
    /// The surface under something that is chosen or pointed at.
    pub raised: Color,
    pub line: Color,
    pub text: Color,
    pub dim: Color,
    pub accent: Color,
    pub error: Color,
    pub warning: Color,
}

const DARK: Theme = Theme {
    surface: Color::hex(0x15181d),
    raised: Color::hex(0x232830),
    line: Color::hex(0x343b46),
    text: Color::hex(0xe3e7ec),
    dim: Color::hex(0x8993a1),
    accent: Color::hex(0xffb44c),
    error: Color::hex(0xff7b72),
    warning: Color::hex(0xe9c46a),
};

const LIGHT: Theme = Theme {
    surface: Color::hex(0xfcfcfd),
    raised: Color::hex(0xeceef2),
    line: Color::hex(0xcfd4dc),
    text: Color::hex(0x1d232b),
    dim: Color::hex(0x66707e),
    accent: Color::hex(0xc96a00),
    error: Color::hex(0xc62828),
    warning: Color::hex(0x8f6a00),
};

impl Theme {
    pub fn on(background: Background) -> &'static Self {
        if backdrop(background).is_some_and(Color::is_light) { &LIGHT } else { &DARK }
    }
}
