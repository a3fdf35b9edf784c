//! A rod on a ball can spin about its own line while every loop stays closed. One more row of the Jacobian forbids
//! that spin, so that the loops determine the rest.

use super::constraint::{Constraint, Pivot, Tie, Walk};
use super::rotations::Rotations;
use crate::geometry::{Point, Rotation, Vector, turn};
use crate::model::{JointId, Model};

/// A rod that has swung so far that the cosine of half its swing is less has no clear spin.
const LEAST_COSINE: f64 = 0.25;

#[derive(Clone)]
pub struct IdleSpin {
    /// The columns of the ball's angles.
    angles: [usize; 3],
    /// Two places where the rod is held.
    ends: [Bearing; 2],
    /// How the rod lay at the model's start.
    start: Option<Rotation>,
    /// A ball with limits. They turn with its parent, so its spin is measured from there.
    pub limited: Option<JointId>,
}

/// A place where a constraint meets the rod.
#[derive(Clone, Copy)]
struct Bearing {
    constraint: usize,
    /// The column of the ball whose centre it is. With none it is the constraint's own end.
    ball: Option<usize>,
}

/// The constraints of a system at some values.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub model: &'a Model,
    pub constraints: &'a [Constraint],
    pub rotations: &'a Rotations,
    pub values: &'a [f64],
}

impl Posed<'_> {
    fn walk(self, constraint: usize) -> Walk {
        let mut walk = Walk::default();
        self.constraints[constraint].walk(self.model, |column| self.values[column], self.rotations, &mut walk);
        walk
    }
}

impl Walk {
    fn pivot(&self, column: usize) -> Option<&Pivot> {
        self.pivots.iter().find(|pivot| pivot.column == column)
    }
}

impl Bearing {
    /// Where it is in the frame of the ball that has this column.
    fn point(self, walk: &Walk, column: usize) -> Option<Point> {
        let own = walk.pivot(column)?;
        let point = self.ball.map_or(Some(walk.tips[own.end]), |ball| walk.pivot(ball).map(Pivot::origin))?;
        Some(own.frame.inverse_transform_point(&point))
    }
}

impl IdleSpin {
    /// The spin of the ball with these `angles`, if all that holds it lies within `tolerance` of one line. `balls` are
    /// all the free ones, and the values should be nothing special. A joint that `floats` is not held at its centre.
    pub fn find(posed: Posed, angles: [usize; 3], floats: bool, balls: &[[usize; 3]], tolerance: f64) -> Option<Self> {
        let (column, mut bearings) = (angles[0], Vec::new());
        for constraint in
            (0..posed.constraints.len()).filter(|&at| posed.constraints[at].columns().any(|own| own == column))
        {
            let walk = posed.walk(constraint);
            let is_outline = |end: &usize| *end == 1 && matches!(posed.constraints[constraint].tie, Tie::Cam(..));
            let end = Some(walk.pivot(column)?.end).filter(|end| !is_outline(end))?;
            let below = walk.pivots.iter().skip_while(|pivot| pivot.column != column).skip(1);
            // Another ball lets what hangs from it stay still.
            let mut below = below.filter(|pivot| pivot.end == end).map(|pivot| pivot.column);
            let next = below.find(|&other| balls.iter().any(|ball| ball[0] == other));
            for ball in [next].into_iter().chain((!floats).then_some(Some(column))) {
                let bearing = Bearing { constraint, ball };
                bearings.push((bearing, bearing.point(&walk, column)?));
            }
        }
        let &(first, from) = bearings.first()?;
        let &(last, to) = bearings.iter().max_by(|a, b| (a.1 - from).norm().total_cmp(&(b.1 - from).norm()))?;
        let line = (to - from).try_normalize(tolerance)?;
        let is_in_line = bearings.iter().all(|(_, point)| (point - from).cross(&line).norm() <= tolerance);
        is_in_line.then_some(Self { angles, ends: [first, last], start: None, limited: None })
    }

    /// The walk that passes the ball, and the rod's line in the ball's own frame.
    fn line(&self, posed: Posed) -> Option<(Walk, Vector)> {
        let ([first, last], column) = (self.ends, self.angles[0]);
        let walk = posed.walk(first.constraint);
        let other = (last.constraint != first.constraint).then(|| posed.walk(last.constraint));
        let line = last.point(other.as_ref().unwrap_or(&walk), column)? - first.point(&walk, column)?;
        Some((walk, line.try_normalize(0.0)?))
    }

    /// Gives `set` the slope of the spin for each of the ball's columns.
    pub fn linearize(&self, posed: Posed, mut set: impl FnMut(usize, f64)) {
        let Some((walk, line)) = self.line(posed) else { return };
        for pivot in self.angles.iter().filter_map(|&column| walk.pivot(column)) {
            set(pivot.column, pivot.twist.spin().dot(&(pivot.frame.rotation * line)));
        }
    }

    /// Makes this how the rod lies with no spin.
    pub fn start_at(&mut self, posed: Posed) {
        self.start = self.rotation(posed, &posed.walk(self.ends[0].constraint));
    }

    fn rotation(&self, posed: Posed, walk: &Walk) -> Option<Rotation> {
        let angles = self.angles.map(|column| posed.values[column]).into();
        match self.limited {
            Some(joint) => Some(turn(posed.model.joints[joint].mirrored_turn(angles))),
            None => walk.pivot(self.angles[0]).map(|pivot| pivot.frame.rotation),
        }
    }

    /// In radians: how far it has spun, beyond the least turn that brings its line from the start to here.
    pub fn angle(&self, posed: Posed) -> Option<f64> {
        let (walk, line) = self.line(posed)?;
        let turned = self.start?.inverse() * self.rotation(posed, &walk)?;
        let sine = turned.imag().dot(&line);
        (sine.hypot(turned.w) > LEAST_COSINE).then(|| 2.0 * (sine / turned.w).atan())
    }
}
