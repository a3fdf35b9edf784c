//! Options for loading a model and for picturing it.

use super::show::{ShowParser, WORKSPACE};
use anyhow::{Result, anyhow};
use armini::{
    Background, ColladaUp, Keyword, LoadOptions, Loaded, Loader, Marks, Mechanism, PictureOptions, Point, Projection,
    Style, Up, Vector, View, text,
};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Loading")]
pub struct Loading {
    /// Replace a value in [PARAMS], or a xacro argument
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = |text: &str| named(text, |value| Ok(value.to_owned())))]
    params: Vec<(String, String)>,
    /// Add a measure, such as 'torque=holding(elbow)'
    #[arg(long = "measure", value_name = "NAME=FORMULA", value_parser = |text: &str| named(text, |value| Ok(value.to_owned())))]
    measures: Vec<(String, String)>,
    /// Say where a ROS package is, if it is not found
    #[arg(long = "package", value_name = "NAME=DIR", value_parser = |text: &str| named(text, folder))]
    packages: Vec<(String, PathBuf)>,
    /// Take a URDF's poses from this SRDF [default: one beside it, or in its package]
    #[arg(long, value_name = "FILE")]
    srdf: Option<PathBuf>,
    /// Which way is up in glTF meshes
    #[arg(long, value_name = "AXIS", value_parser = keyword::<Up>(), ignore_case = true, default_value = "Y")]
    gltf_up: Up,
    /// Whether COLLADA meshes are turned by the <up_axis> in the file, which RViz ignores
    #[arg(long, value_name = "FROM", value_parser = keyword::<ColladaUp>(), ignore_case = true, default_value = "ignore")]
    collada_up: ColladaUp,
}

impl Loading {
    pub fn options(&self) -> LoadOptions {
        LoadOptions {
            params: self.params.clone(),
            measures: self.measures.clone(),
            packages: self.packages.clone(),
            srdf: self.srdf.clone(),
            gltf_up: self.gltf_up,
            collada_up: self.collada_up,
            checked_planes: 0,
        }
    }

    /// Loads a model that must be whole, and prints its warnings.
    pub fn open(&self, model: &Path) -> Result<&'static Loaded> {
        self.open_if(model, |_| false)
    }

    /// The same, unless it `is_usable` as it is, whatever its report says.
    pub fn open_if(&self, model: &Path, is_usable: impl Fn(&Loaded) -> bool) -> Result<&'static Loaded> {
        // The process is about to end, and freeing a large model piece by piece would only delay that.
        let loaded = Box::leak(Box::new(Loader::new(self.options()).load(model)));
        if !is_usable(loaded) {
            loaded.whole()?;
            super::show(&loaded.report);
        }
        Ok(loaded)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct Picturing {
    /// In pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[usize; 2]>,
    /// Where the camera stands [default: it frames the model]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    eye: Option<Point>,
    /// The side to look from, with the model still framed: an axis such as X or -Y, or a direction X,Y,Z
    #[arg(long, value_name = "SIDE", value_parser = |text: &str| text::parse_axis(text).map_err(|fault| fault.summary()), allow_hyphen_values = true, conflicts_with = "eye")]
    from: Option<Vector>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    target: Option<Point>,
    /// The vertical field of view [default: 30]
    #[arg(long, value_name = "DEGREES", value_parser = angle, allow_hyphen_values = true)]
    fov: Option<f64>,
    /// Whether far things are smaller
    #[arg(long, value_parser = keyword::<Projection>(), ignore_case = true)]
    projection: Option<Projection>,
    /// How faces and edges are drawn
    #[arg(long, value_parser = keyword::<Style>(), ignore_case = true)]
    style: Option<Style>,
    /// dark, light, transparent, or a colour
    #[arg(long, value_name = "COLOR", value_parser = |text: &str| text::parse_background(text).map_err(|fault| fault.summary()))]
    background: Option<Background>,
    /// The height of the ground, or none to leave it out [default: the lowest that the model goes]
    #[arg(long, value_name = "HEIGHT", value_parser = |text: &str| text::parse_ground(text).map_err(|fault| fault.summary()), allow_hyphen_values = true)]
    ground: Option<GroundHeight>,
    /// From flat silhouettes to full shading
    #[arg(long, value_name = "0..1", value_parser = number, allow_hyphen_values = true)]
    shading: Option<f64>,
    /// Anti-aliasing
    #[arg(long, value_parser = ["on", "off"], default_value = "on", ignore_case = true)]
    aa: String,
    /// Show how the model is written; give several with commas
    #[arg(long, value_name = "WHAT", value_parser = ShowParser::new(&["points", "planes", "frames", "axes", "names", "back-faces", "collisions", "inertia", "com", "forces", "clashes", "hidden"]), value_delimiter = ',')]
    show: Vec<String>,
}

/// Named, so that clap does not take it for a value that may be left out.
type GroundHeight = Option<f64>;

impl Picturing {
    /// The objects whose workspaces are to be shown.
    pub fn workspaces(&self) -> impl Iterator<Item = String> {
        self.show.iter().filter_map(|shown| Some(text::unquote(shown.strip_prefix(WORKSPACE)?.trim()).into_owned()))
    }

    pub fn options(&self, usual_size: [usize; 2]) -> PictureOptions {
        let Self { eye, from, target, fov, projection, style, background, shading, .. } = *self;
        let (ground, has_ground) = (self.ground.flatten(), self.ground.map(|height| height.is_some()));
        let shows = |what: &str| self.show.iter().any(|shown| shown == what);
        PictureOptions {
            size: self.size.unwrap_or(usual_size),
            view: View { eye, target, from, ground, has_ground, fov, projection, style, background, shading },
            antialias: self.aa.eq_ignore_ascii_case("on"),
            marks: Marks {
                points: shows("points"),
                planes: shows("planes"),
                frames: shows("frames"),
                axes: shows("axes"),
                names: shows("names"),
                back_faces: shows("back-faces"),
                collisions: shows("collisions"),
                inertia: shows("inertia"),
                com: shows("com"),
                forces: shows("forces"),
                clashes: shows("clashes"),
                hidden: shows("hidden"),
            },
        }
    }
}

pub fn keyword<K: Keyword + Send + Sync>() -> impl TypedValueParser<Value = K> {
    PossibleValuesParser::new(K::words()).try_map(|word| K::from_word(&word).ok_or("unknown word"))
}

/// A formula's value. It is no angle, so it cannot be in radians.
pub fn number(text: &str) -> Result<f64, String> {
    TypedValue::parse(text)?.of(false)
}

pub fn angle(text: &str) -> Result<f64, String> {
    TypedValue::parse(text)?.of(true)
}

const NO_ANGLE: &str = "`rad` is only for angles";

/// A number that may have been typed in radians, before it is known to be an angle.
#[derive(Clone, Copy)]
pub struct TypedValue {
    value: f64,
    pub was_radians: bool,
}

impl From<f64> for TypedValue {
    fn from(value: f64) -> Self {
        Self { value, was_radians: false }
    }
}

impl TypedValue {
    pub fn parse(typed: &str) -> Result<Self, String> {
        Ok(Self {
            value: text::parse_number(typed).map_err(|fault| fault.summary())?,
            was_radians: text::is_in_radians(typed),
        })
    }

    fn of(self, is_angle: bool) -> Result<f64, String> {
        if self.was_radians && !is_angle { Err(NO_ANGLE.into()) } else { Ok(self.value) }
    }

    /// In degrees or the model's unit, as the joint takes it.
    pub fn for_joint(self, mechanism: Option<&Mechanism>, joint: &str) -> Result<f64> {
        // A wrong name is reported where the value is used.
        let slides = mechanism.and_then(|mechanism| mechanism.joint(joint).ok()).is_some_and(|joint| joint.unit != "°");
        self.of(!slides).map_err(|fault| anyhow!("{fault}, and `{joint}` slides"))
    }
}

pub fn number_within(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    let found = number(text)?;
    if range.contains(&found) { Ok(found) } else { Err(format!("it runs from {} to {}", range.start(), range.end())) }
}

pub fn point(text: &str) -> Result<Point, String> {
    if text::is_in_radians(text) {
        return Err(NO_ANGLE.into());
    }
    let numbers = text::parse_numbers(text).map_err(|fault| fault.summary())?;
    <[f64; 3]>::try_from(numbers)
        .map(Point::from)
        .map_err(|found| format!("expected 3 numbers, X,Y,Z, found {}", found.len()))
}

/// `NAME=VALUE`. The name may be quoted.
pub fn named<T>(text: &str, value: impl Fn(&str) -> Result<T, String>) -> Result<(String, T), String> {
    let quoted = text::quoted_length(text).unwrap_or(0);
    let equals = quoted + text[quoted..].find('=').ok_or("expected a name, `=` and a value")?;
    Ok((text::unquote(text[..equals].trim()).into_owned(), value(&text[equals + 1..])?))
}

fn folder(text: &str) -> Result<PathBuf, String> {
    // A shell expands no `~` that follows `=`.
    let at_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Ok(at_home.unwrap_or_else(|| text.into()))
}

pub fn size(text: &str) -> Result<[usize; 2], String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    sides.ok_or("expected a width and a height in pixels, such as 800x600".into())
}
