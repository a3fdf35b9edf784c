//! Every section and key of the format, declared once. A test holds the reference page to these lists.

use crate::appearance::Keyword;

/// A kind of section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Points,
    Planes,
    Objects,
    Object,
    Links,
    Model,
    View,
    Params,
    Pose,
    Motion,
    Loop,
    Measures,
}

impl Keyword for Kind {
    const WORDS: &[(&str, Self)] = &[
        ("POINTS", Self::Points),
        ("PLANES", Self::Planes),
        ("OBJECTS", Self::Objects),
        ("OBJECT", Self::Object),
        ("LINKS", Self::Links),
        ("MODEL", Self::Model),
        ("VIEW", Self::View),
        ("PARAMS", Self::Params),
        ("POSE", Self::Pose),
        ("MOTION", Self::Motion),
        ("LOOP", Self::Loop),
        ("MEASURES", Self::Measures),
    ];
}

impl Kind {
    /// Whether each section of this kind has a name of its own.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Object | Self::Pose | Self::Motion | Self::Loop)
    }

    /// Whether a section of this kind that has a name amends the one that has none.
    pub fn is_amendable(self) -> bool {
        matches!(self, Self::View | Self::Params)
    }

    /// Its fixed keys. Points, planes, couplings, params, poses and motions have keys of the user's too.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Points | Self::Planes | Self::Objects | Self::Links => &[NUM],
            Self::Object => &[
                "Desc",
                "Points",
                "Planes",
                "Axis",
                "Offset",
                "Parent",
                "Type",
                "Limits",
                "Start",
                "Speed",
                "Color",
                "Opacity",
                "Sides",
                "At",
                "Turn",
                "Joint",
                "Trace",
                "Include",
                "Mass",
                "Density",
                "Force",
                "Torque",
                "Touches",
                "CenterOfMass",
                "Inertia",
                "MaxEffort",
                "MaxSpeed",
                "Damping",
                "Friction",
            ],
            Self::Model => &["Name", "Up", "Unit", "Winding", "Density", "Gravity"],
            Self::View => &["Eye", "Target", "From", "Ground", "Fov", "Projection", "Style", "Background", "Shading"],
            Self::Params | Self::Measures => &[],
            Self::Pose => &[SHADING],
            Self::Motion => &[EASE],
            Self::Loop => &["Pin", "To", "On", "Length", "Free"],
        }
    }
}

pub const NUM: &str = "Num";
pub const SHADING: &str = "view.shading";
pub const HOLDER: &str = "holder";
pub const EASE: &str = "Ease";
/// The keys of a joint's dynamics.
pub const DYNAMICS: [&str; 4] = ["MaxEffort", "MaxSpeed", "Damping", "Friction"];

/// The keys of an object that add a shape, and may repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKey {
    Box,
    Cylinder,
    Cone,
    Sphere,
    Rod,
    Rope,
    Prism,
    Lathe,
    Gear,
    Rack,
    Bar,
    Belt,
    Curve,
    Mesh,
}

impl Keyword for ShapeKey {
    const WORDS: &[(&str, Self)] = &[
        ("Box", Self::Box),
        ("Cylinder", Self::Cylinder),
        ("Cone", Self::Cone),
        ("Sphere", Self::Sphere),
        ("Rod", Self::Rod),
        ("Rope", Self::Rope),
        ("Prism", Self::Prism),
        ("Lathe", Self::Lathe),
        ("Gear", Self::Gear),
        ("Rack", Self::Rack),
        ("Bar", Self::Bar),
        ("Belt", Self::Belt),
        ("Curve", Self::Curve),
        ("Mesh", Self::Mesh),
    ];
}

/// What may follow a shape's `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Move,
    Turn,
    Scale,
    Color,
    Opacity,
    Texture,
    Mirror,
    Around,
    Along,
    Visual,
    Collision,
    Cut,
}

impl Keyword for Step {
    const WORDS: &[(&str, Self)] = &[
        ("move", Self::Move),
        ("turn", Self::Turn),
        ("scale", Self::Scale),
        ("color", Self::Color),
        ("opacity", Self::Opacity),
        ("texture", Self::Texture),
        ("mirror", Self::Mirror),
        ("around", Self::Around),
        ("along", Self::Along),
        ("visual", Self::Visual),
        ("collision", Self::Collision),
        ("cut", Self::Cut),
    ];
}

/// What a measure may call, besides the functions of any formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureFunction {
    X,
    Y,
    Z,
    Distance,
    Gap,
    Angle,
    Rate,
    Mass,
    Holding,
    Effort,
    Reaction,
    Tension,
}

impl Keyword for MeasureFunction {
    const WORDS: &[(&str, Self)] = &[
        ("x", Self::X),
        ("y", Self::Y),
        ("z", Self::Z),
        ("distance", Self::Distance),
        ("gap", Self::Gap),
        ("angle", Self::Angle),
        ("rate", Self::Rate),
        ("mass", Self::Mass),
        ("holding", Self::Holding),
        ("effort", Self::Effort),
        ("reaction", Self::Reaction),
        ("tension", Self::Tension),
    ];
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expression::BUILT_IN;
    use std::collections::BTreeSet;

    /// The words in code type in the first column of the table under a heading of the reference.
    fn documented(heading: &str) -> BTreeSet<&'static str> {
        let page = include_str!("../../../docs/format.md");
        let below = page.lines().skip_while(|line| line.trim_start_matches(['#', ' ']) != heading).skip(1);
        let rows = below.skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|')).skip(2);
        let cells = rows.filter_map(|row| row.split('|').nth(1));
        cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
    }

    #[test]
    fn the_reference_lists_exactly_the_real_keys() {
        let tables = [("Objects", Kind::Object), ("Model", Kind::Model), ("View", Kind::View), ("Loops", Kind::Loop)];
        for (heading, kind) in tables {
            assert_eq!(documented(heading), kind.keys().iter().copied().collect(), "{heading}");
        }
        assert_eq!(documented("Shapes"), ShapeKey::words().collect());
        let measures = documented("Measures").into_iter().filter_map(|call| call.split('(').next());
        assert_eq!(measures.collect::<BTreeSet<_>>(), MeasureFunction::words().collect());
        assert_eq!(documented("Steps"), Step::words().collect());
        assert_eq!(documented("Functions"), BUILT_IN.iter().map(|(name, _)| *name).collect());
        let sections = documented("Sections").into_iter().filter_map(|header| header.split(['[', ']', ' ']).nth(1));
        assert_eq!(sections.collect::<BTreeSet<_>>(), Kind::words().collect());
    }
}
