//! The viewer's logic, driven with events and a clock of the test's own.

mod camera;
mod driver;
mod keys;
mod panel;
mod params;
mod playing;
mod pointer;
mod random;
mod recordings;
mod saves;
mod showing;

use super::*;
use crate::canvas::{Pixel, Rect};
use crate::geometry::Point;
use crate::import::{LoadOptions, Loaded, Loader};
use crate::kinematics::Posing;
use crate::model::Param;
use crate::viewer::editor::Row;
use crate::viewer::event::{Button, Key};
use crate::viewer::keys::Action;
use crate::viewer::trials::load_saved;
use crate::viewer::ui::{Control, measurement};
use crate::{Projection, Style};
use driver::*;

const ARM: &str = "[MODEL]\nUnit=mm\n[PARAMS]\nlong=100\nfins=3\n[OBJECT base]\nAxis=Z\nBox=long,10,10 | move 50,0,0\nBox=4,4,4 | around Z, fins\n\
                   [OBJECT tip]\nParent=base\nAt=100,0,0\nType=slide\nAxis=Y\nLimits=0,45\nBox=10,40,10 | move 0,20,0\nTrace=0,0,0\n";
const WAVE: &str = "[POSE up]\nbase=80\n[MOTION wave]\nEase=linear\n0=start\n4=up\n8=start\n";
const FOUR_BAR: &str = include_str!("../../../../tests/cases/loops/cannot-close/model.ini");

/// A crank of 1 and a rocker of 3, on pivots 4 apart. It closes at the start with a rod of up to 6, and the crank
/// goes right round with one of 2 to 6.
const LINKAGE: &str = "[PARAMS]\nrod=4\n[OBJECT crank]\nAxis=Z\nRod=0.1,0,0,0,1,0,0\n\
                       [OBJECT coupler]\nParent=crank\nAt=1,0,0\nAxis=Z\nStart=48\nRod=0.1,0,0,0,rod,0,0\n\
                       [OBJECT rocker]\nAt=4,0,0\nAxis=Z\nStart=96\nRod=0.1,0,0,0,3,0,0\n\
                       [LOOP ring]\nPin=coupler,rod,0,0\nTo=rocker,3,0,0\nFree=coupler,rocker\n";
const ROBOT_ARM: &str = include_str!("../../../../models/robot-arm.ini");
const CRANE: &str = include_str!("../../../../models/crane.ini");

/// The angle of that rocker with its knee above the pivots, by the law of cosines.
fn rocker_angle(crank: f64, rod: f64) -> f64 {
    let (x, y) = (4.0 - crank.to_radians().cos(), crank.to_radians().sin());
    let across = x.hypot(y);
    180.0 - (y.atan2(x) + ((across * across + 9.0 - rod * rod) / (6.0 * across)).acos()).to_degrees()
}
