//! Finds the loops that are parallelograms. One that lies flat could go on parallel or crossed, and the smallest
//! rounding would decide which. Held as it is by more equations, it has no dead centre at all.

use crate::geometry::Vector;
use crate::kinematics::angles::{AngleRule, PlaneAngle};
use crate::kinematics::constraint::{Tie, Walk};
use crate::kinematics::jacobian::Equations;
use crate::model::{Model, Twist};

/// A loop of four rigid sides in one plane, with opposite sides of one length. It may be parallel or crossed.
#[derive(Clone)]
pub struct Parallelogram {
    /// The angle within each pair of opposite sides.
    opposites: Vec<PlaneAngle>,
    /// What holds it crossed. A rhombus cannot cross.
    crossed: Option<AngleRule>,
    /// In radians: how far out of parallel its rounded numbers may put it when it lies flat.
    pub play: f64,
}

/// One side of a loop at rest, in its plane.
struct Side {
    /// Round the loop. The direction of a rod with ball ends is not known.
    vector: Option<Vector>,
    length: f64,
    /// The end whose chain it is in, and how many of that chain's hinges turn it.
    turned_by: (usize, usize),
}

impl Parallelogram {
    /// Those among the first `loops` constraints. `tolerance` is how far from exact one may be, in spans.
    pub fn find(model: &Model, equations: &Equations, loops: usize, tolerance: f64) -> Vec<Self> {
        let constraints = equations.constraints.iter().take(loops);
        constraints.filter_map(|own| Self::of(&own.at_rest(model), &own.tie, equations.span, tolerance)).collect()
    }

    fn of(polygon: &Walk, tie: &Tie, span: f64, tolerance: f64) -> Option<Self> {
        let rod = match tie {
            Tie::Pin => 0.0,
            Tie::Rod(length) => *length,
            Tie::Cam(..) => return None,
        };
        let axis = |twist| match twist {
            Twist::Turn(axis) => Some(axis),
            Twist::Shift(_) => None,
        };
        let normal = axis(polygon.pivots.first()?.twist)?;
        let (mut hinges, mut lean) = ([Vec::new(), Vec::new()], 0.0_f64);
        for pivot in &polygon.pivots {
            let axis = axis(pivot.twist)?;
            lean = lean.max(axis.cross(&normal).norm());
            hinges[pivot.end].push((pivot.column, axis.dot(&normal).signum()));
        }
        let mut sides = sides(polygon, rod, normal);
        sides.retain(|side| side.length > tolerance * span);
        let [a, b, c, d] = &sides[..] else { return None };
        let error = lean + ((a.length - c.length).abs() + (b.length - d.length).abs()) / span;
        // From the direction of one side, or its reverse, to that of another.
        let angle = |from: &Side, sign: f64, to: &Side| {
            let turns = |side: &Side| hinges[side.turned_by.0][..side.turned_by.1].iter().copied();
            let (start, end) = (from.vector? * sign, to.vector?);
            Some(PlaneAngle {
                at_rest: start.cross(&end).dot(&normal).atan2(start.dot(&end)),
                hinges: turns(to).chain(turns(from).map(|(column, sign)| (column, -sign))).collect(),
            })
        };
        let crossed = |[before, side, after]: [&Side; 3]| {
            let turns = [angle(before, 1.0, side)?, angle(side, 1.0, after)?];
            let share = side.length / (side.length + after.length);
            ((share - 0.5).abs() > 10.0 * tolerance).then_some(AngleRule::Crossed { turns, share })
        };
        (error <= tolerance).then(|| Self {
            opposites: [angle(c, -1.0, a), angle(d, -1.0, b)].into_iter().flatten().collect(),
            crossed: [[d, a, b], [a, b, c], [b, c, d], [c, d, a]].into_iter().find_map(crossed),
            // Across a flat loop, an error in length gives an angle of about its square root.
            play: 1e-5 + 4.0 * (error * span / a.length.min(b.length)).sqrt(),
        })
    }

    pub fn is_parallel(&self, values: &[f64]) -> bool {
        self.opposites.iter().all(|angle| angle.wrapped(values).abs() <= self.play)
    }

    /// What holds it parallel or crossed, as it is at these values.
    pub fn rules(&self, values: &[f64]) -> Vec<AngleRule> {
        if self.is_parallel(values) {
            self.opposites.iter().cloned().map(AngleRule::Parallel).collect()
        } else {
            Vec::from_iter(self.crossed.clone())
        }
    }
}

/// In order round the loop: the ground, down the first chain, any rod, and up the second chain.
fn sides(polygon: &Walk, rod: f64, normal: Vector) -> Vec<Side> {
    let side = |vector: Vector, turned_by| {
        let vector = vector - normal * normal.dot(&vector);
        Side { vector: Some(vector), length: vector.norm(), turned_by }
    };
    let [first, second] = [0, 1].map(|end| {
        let origins = polygon.pivots.iter().filter(|pivot| pivot.end == end).map(|pivot| pivot.origin().coords);
        Vec::from_iter(origins.chain([polygon.tips[end].coords]))
    });
    let rise = normal.dot(&(polygon.tips[0] - polygon.tips[1]));
    let rod = (rod.powi(2) - rise.powi(2)).max(0.0).sqrt();
    let mut sides = vec![side(first[0] - second[0], (0, 0))];
    sides.extend((1..first.len()).map(|at| side(first[at] - first[at - 1], (0, at))));
    sides.push(Side { vector: None, length: rod, turned_by: (0, 0) });
    sides.extend((1..second.len()).rev().map(|at| side(second[at - 1] - second[at], (1, at))));
    sides
}
