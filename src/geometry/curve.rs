//! A closed outline that formulas draw. It is exact at any angle, and is drawn by adaptive sampling.

use crate::expression::{Formula, Function};
use nalgebra::{Point2, Vector2};

/// How many even steps a turn starts with, and how often one may be halved at a corner or a jump.
const STEPS: usize = 180;
const HALVINGS: i32 = 11;
/// In degrees: no stretch wider than this goes unseen.
const RESOLUTION: f64 = 0.1;
/// How far a facet may stray, as a fraction of the outline's size.
pub const CURVE_TOLERANCE: f64 = 2e-4;

/// Functions of the variable 0, an angle in degrees from 0 to 360.
#[derive(Debug, PartialEq)]
pub enum Curve {
    /// The radius in the direction of the angle.
    Polar(Formula),
    /// X and Y.
    Parametric([Formula; 2]),
}

#[derive(Debug, PartialEq)]
pub enum CurveFault {
    NotFinite { degrees: f64 },
    NegativeRadius { degrees: f64 },
    TooManyCorners,
}

impl Curve {
    /// The point at an angle. Any angle outside 0 to 360 is brought within it by whole turns.
    pub fn point(&self, degrees: f64) -> Point2<f64> {
        let at = [within_turn(degrees)];
        match self {
            Self::Polar(radius) => (direction(at[0]) * radius.evaluate(&at)).into(),
            Self::Parametric(both) => both.each_ref().map(|formula| formula.evaluate(&at)).into(),
        }
    }

    /// How far that point moves for each degree.
    pub fn slope(&self, degrees: f64) -> Vector2<f64> {
        let at = [within_turn(degrees)];
        let slope = |formula: &Formula| formula.gradient(&at).iter().map(|(_, slope)| slope).sum::<f64>();
        match self {
            Self::Polar(radius) => {
                let outward = direction(at[0]);
                outward * slope(radius) + Vector2::new(-outward.y, outward.x) * radius.evaluate(&at).to_radians()
            }
            Self::Parametric(both) => both.each_ref().map(slope).into(),
        }
    }

    /// How many terms are worked out, about, to find so many corners.
    pub fn work(&self, corners: usize) -> usize {
        let terms = match self {
            Self::Polar(radius) => radius.term_count(),
            Self::Parametric([x, y]) => x.term_count() + y.term_count(),
        };
        terms * (5 * corners + (360.0 / RESOLUTION) as usize)
    }

    /// The corners that draw it, each with its angle. The one at 360 is left out if it is the one at 0.
    pub fn corners(&self, most: usize) -> Result<Vec<(f64, Point2<f64>)>, CurveFault> {
        let even = (0..=STEPS).map(|step| self.sample(360.0 * step as f64 / STEPS as f64));
        let mut ahead = even.collect::<Result<Vec<_>, _>>()?;
        ahead.reverse();
        let mut corners = Vec::from_iter(ahead.pop());
        let size = ahead.iter().map(|(_, point)| (point - corners[0].1).norm()).fold(0.0, f64::max);
        let shortest = 1.5 * 360.0 / STEPS as f64 * 0.5_f64.powi(HALVINGS);
        while let (Some(&(start, from)), Some(&(end, to))) = (corners.last(), ahead.last()) {
            // The middle alone would miss a narrow tooth, or a ripple that keeps time with the steps.
            let probes = ((end - start) / RESOLUTION).ceil().max(2.0);
            let mut strays = false;
            for t in (1..probes as usize).map(|probe| probe as f64 / probes).chain([0.309]) {
                strays =
                    (self.sample(start + (end - start) * t)?.1 - from.lerp(&to, t)).norm() > CURVE_TOLERANCE * size;
                if strays {
                    break;
                }
            }
            if strays && end - start > shortest {
                ahead.push(self.sample(f64::midpoint(start, end))?);
            } else {
                corners.extend(ahead.pop());
            }
            if corners.len() > most {
                return Err(CurveFault::TooManyCorners);
            }
        }
        let first = corners[0].1;
        corners.pop_if(|(_, last)| (*last - first).norm() <= 1e-6 * size);
        Ok(corners)
    }

    fn sample(&self, degrees: f64) -> Result<(f64, Point2<f64>), CurveFault> {
        let point = self.point(degrees);
        if !point.iter().all(|along| along.is_finite()) {
            Err(CurveFault::NotFinite { degrees })
        } else if matches!(self, Self::Polar(_)) && point.coords.dot(&direction(degrees)) < 0.0 {
            Err(CurveFault::NegativeRadius { degrees })
        } else {
            Ok((degrees, point))
        }
    }
}

fn within_turn(degrees: f64) -> f64 {
    if degrees == 360.0 { degrees } else { degrees.rem_euclid(360.0) }
}

fn direction(degrees: f64) -> Vector2<f64> {
    [Function::Cos, Function::Sin].map(|function| function.value([degrees; 3])).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expression::Affine;

    #[test]
    fn a_spirals_points_and_slopes_are_exact_in_any_turn() {
        let spiral = Curve::Polar(Affine { variable: 0_usize, scale: 0.1, offset: 2.0 }.into());
        assert_eq!([spiral.point(90.0), spiral.point(-270.0)], [Point2::new(0.0, 11.0); 2]);
        assert!((spiral.slope(450.0) - Vector2::new(-11.0 * std::f64::consts::PI / 180.0, 0.1)).norm() < 1e-15);
        assert_eq!(spiral.corners(1000).unwrap().last(), Some(&(360.0, Point2::new(38.0, 0.0))));
    }
}
