//! How minifb differs from one window system to another. All of it is compiled, and tested, on every system.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    X11,
    Wayland,
    MacOs,
    Windows,
}

impl Platform {
    pub fn current() -> Self {
        if cfg!(target_os = "macos") {
            Self::MacOs
        } else if cfg!(windows) {
            Self::Windows
        } else if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
            Self::X11
        } else {
            Self::Wayland
        }
    }

    /// What minifb reports for one notch of the wheel, away from the user.
    pub fn notch(self) -> f32 {
        match self {
            // It counts the release too.
            Self::X11 => 2.0,
            Self::Wayland => -15.0,
            Self::MacOs => 1.0,
            Self::Windows => 12.0,
        }
    }

    /// How many pixels to draw across each of the window's own units. macOS counts in points, which on a Retina screen
    /// are two pixels, and minifb cannot tell whether the screen is one.
    pub fn density(self, ui_scale: Option<f64>) -> usize {
        if self == Self::MacOs && ui_scale.is_none_or(|scale| scale >= 2.0) { 2 } else { 1 }
    }
}

/// Sets up the process's environment for minifb.
///
/// # Safety
///
/// No other thread may be running. Loading a model starts some.
#[allow(unsafe_code)]
pub unsafe fn prepare() {
    if Platform::current() == Platform::X11 {
        // SAFETY: the caller has no other thread that could read the environment.
        unsafe {
            // minifb crashes if this names an input method that is not running.
            std::env::set_var("XMODIFIERS", "@im=none");
            // On Wayland, GNOME gives it no title bar.
            std::env::set_var("WAYLAND_DISPLAY", "/dev/null");
        }
    }
}
