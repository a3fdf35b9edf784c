//! The stated limits on input. Each is one number, from which its wording in messages follows.

use std::fmt;

/// It prints as `the limit of 20 million triangles`.
#[derive(Clone, Copy)]
pub struct Limit {
    pub most: usize,
    unit: &'static str,
}

const fn limit(most: usize, unit: &'static str) -> Limit {
    Limit { most, unit }
}

pub const FILE_MIB: Limit = limit(512, "MiB");
pub const XACRO_MIB: Limit = limit(512, "MiB");
pub const XML_ELEMENTS: Limit = limit(5_000_000, "elements");
pub const EXPRESSION_DEPTH: Limit = limit(64, "levels");
/// Functions that call others twice over double in size with each line.
pub const FORMULA_TERMS: Limit = limit(1_000_000, "terms");
/// Each loses digits, and takes seven times the work.
pub const RATE_ORDER: Limit = limit(3, "rates, one of another");
pub const PLOT_PANELS: Limit = limit(12, "units in one plot");
pub const CALLED_TERMS: Limit = limit(20_000_000, "terms in calls to functions");
pub const CURVE_TERMS: Limit = limit(1_000_000_000, "terms worked out for curves");
pub const CURVE_CORNERS: Limit = limit(20_000, "corners");
/// Each stretch of a bar may cross every other, and each circle of a belt is tried in every direction.
pub const PATH_POINTS: Limit = limit(1000, "points");
pub const BAR_HOLES: Limit = limit(1000, "holes");
/// Triangulating a face takes time as the square of the number of its holes.
pub const CUT_SHAPES: Limit = limit(5000, "shapes");
pub const OBJECT_CUT_WORK: Limit = limit(3_000_000, "triangles handled");
pub const CUT_WORK: Limit = limit(30_000_000, "triangles handled in cuts");
pub const INCLUDE_DEPTH: Limit = limit(16, "levels");
/// Trees are walked and dropped by recursion.
pub const XML_DEPTH: Limit = limit(500, "levels");
/// How often a file may be open at once. Files may include each other, if a condition ends the ring.
pub const XACRO_REENTRY: Limit = limit(100, "times");
/// How deep elements, macros and expressions may nest in all. Recursion is how xacro loops.
pub const XACRO_DEPTH: Limit = limit(4000, "levels");
pub const YAML_DEPTH: Limit = limit(64, "levels");
/// A long sum is a deep tree.
pub const PYTHON_TERMS: Limit = limit(3000, "terms");
pub const FORMAT_WIDTH: Limit = limit(1000, "characters");
/// Coupled joints are solved with dense matrices, whose cost grows as the cube of their number.
pub const COUPLED_LOOPS: Limit = limit(400, "of either");
pub const OBJECTS: Limit = limit(100_000, "objects");
pub const TRIANGLES: Limit = limit(20_000_000, "triangles");
pub const INCLUDED_LOOPS: Limit = limit(1_000_000, "included loops");
pub const INCLUDED_TERMS: Limit = limit(50_000_000, "terms in included links");
pub const MESH_NODES: Limit = limit(100_000, "nodes");
pub const CORNERS_WITH_HOLES: Limit = limit(100_000, "corners");
pub const CORNER_MOVES: Limit = limit(200_000_000, "moves of a corner");
pub const LOOP_TURNS: Limit = limit(1000, "turns");
pub const PLAYED_MOVES: Limit = limit(100_000, "moves");
/// Those that are held at once. A recording that is streamed has no limit.
pub const RECORDED_VALUES: Limit = limit(100_000_000, "values");
pub const RECORDING_LINE_MIB: Limit = limit(16, "MiB");
pub const RECORDING_PREAMBLE: Limit = limit(1000, "lines");
pub const CLASH_STEPS: Limit = limit(100_000, "steps");
pub const CLASH_POSES: Limit = limit(5_000_000, "poses");
pub const PICTURE_SIDE: Limit = limit(16_384, "pixels");
pub const TEXTURE_SIDE: Limit = limit(8192, "pixels a side");
pub const GHOSTS: Limit = limit(200, "ghosts");
pub const TEXELS: Limit = limit(300_000_000, "pixels in textures");
pub const FILM_FRAMES: Limit = limit(10_000_000, "frames");
pub const ANIMATION_STEPS: Limit = limit(500_000, "samples");
pub const ANIMATION_SAMPLES: Limit = limit(10_000_000, "samples");

impl Limit {
    /// A count is a float wherever a file could make it overflow.
    pub fn is_passed_by(self, count: f64) -> bool {
        count > self.most as f64
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.most {
            most @ 1_000_000.. => write!(f, "the limit of {} million {}", most as f64 / 1e6, self.unit),
            most @ 1000.. => write!(f, "the limit of {},{:03} {}", most / 1000, most % 1000, self.unit),
            most => write!(f, "the limit of {most} {}", self.unit),
        }
    }
}
