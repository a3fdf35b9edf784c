use super::{Point, Vector};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub low: Point,
    /// The corner with the greatest coordinates.
    pub high: Point,
}

impl Bounds {
    /// Holds nothing; the start of any union.
    pub const EMPTY: Self = Self {
        low: Point::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        high: Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    /// The tight box around some points.
    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { low: point, high: point }))
    }

    /// The box around both.
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.inf(&other.low), high: self.high.sup(&other.high) }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.low.x > self.high.x
    }

    /// Whether the two have a point in common.
    pub fn meets(&self, other: &Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    /// Its middle, or the origin if it is empty.
    pub fn centre(&self) -> Point {
        if self.is_empty() { Point::origin() } else { nalgebra::center(&self.low, &self.high) }
    }

    /// The lengths of its sides.
    pub fn extent(&self) -> Vector {
        if self.is_empty() { Vector::zeros() } else { self.high - self.low }
    }

    /// The longest side, or 1 if that is zero, so that it is always safe to divide by.
    pub fn size(&self) -> f64 {
        let longest = self.extent().max();
        if longest > 0.0 { longest } else { 1.0 }
    }

    /// Its eight corners.
    pub fn corners(&self) -> [Point; 8] {
        std::array::from_fn(|corner| {
            Point::from(Vector::from_fn(
                |axis, _| if corner >> axis & 1 == 0 { self.low[axis] } else { self.high[axis] },
            ))
        })
    }
}
