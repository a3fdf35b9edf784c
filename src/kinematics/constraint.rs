//! One constraint between two points, and the walk down the objects that lead to them.

use super::cam::Cam;
use super::rotations::Rotations;
use crate::geometry::{Bounds, Frame, Point, Vector};
use crate::model::{Attachment, DofId, Loop, Model, ObjectId, Twist};
use nalgebra::{DMatrix, DVector};
use std::{ops::Range, sync::Arc};

/// What is asked of a constraint's two ends.
#[derive(Clone)]
pub enum Tie {
    /// They are one point, which takes three rows.
    Pin,
    /// They are this far apart.
    Rod(f64),
    /// The first is this far outside an outline on the second's object.
    Cam(Arc<Cam>, f64),
}

impl Tie {
    pub fn of(closed: &Loop) -> Self {
        match Cam::new(&closed.cam) {
            Some(cam) => Self::Cam(Arc::new(cam), closed.length),
            None if closed.length > 0.0 => Self::Rod(closed.length),
            None => Self::Pin,
        }
    }
}

#[derive(Clone)]
pub struct Constraint {
    ends: [(Point, Chain); 2],
    pub tie: Tie,
    pub rows: Range<usize>,
}

/// The objects that lead to a point, each with the columns of its degrees of freedom.
type Chain = Vec<(ObjectId, Vec<usize>)>;

/// A degree of freedom as a walk down a chain meets it.
pub struct Pivot {
    /// Which of the constraint's two ends it moves.
    pub end: usize,
    pub column: usize,
    pub twist: Twist,
    /// The frame that its joint leads to, at the joint's anchor.
    pub frame: Frame,
}

impl Pivot {
    pub fn origin(&self) -> Point {
        self.frame.translation.vector.into()
    }
}

/// A constraint at some values, in the frame of its two ends' common ancestor.
#[derive(Default)]
pub struct Walk {
    /// Down its first chain, and then down its second.
    pub pivots: Vec<Pivot>,
    pub tips: [Point; 2],
    /// The frame of the second end's object.
    pub last: Frame,
}

impl Constraint {
    /// It takes the rows from `row` on. `column` numbers a degree of freedom.
    pub fn new(
        model: &Model,
        ends: [Attachment; 2],
        tie: Tie,
        row: usize,
        mut column: impl FnMut(DofId) -> usize,
    ) -> Self {
        let [first, second] = model.chains(&ends).map(|chain| {
            chain.into_iter().map(|object| (object, model.dofs_of(object).map(&mut column).collect())).collect()
        });
        let rows = row..row + if matches!(tie, Tie::Pin) { 3 } else { 1 };
        Self { ends: [(ends[0].point, first), (ends[1].point, second)], tie, rows }
    }

    /// The columns of the degrees of freedom that move its ends.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.ends.iter().flat_map(|(_, chain)| chain).flat_map(|(_, columns)| columns).copied()
    }

    /// Replaces what `walk` holds.
    #[inline]
    pub fn walk(&self, model: &Model, value: impl Fn(usize) -> f64, rotations: &Rotations, walk: &mut Walk) {
        walk.pivots.clear();
        for (end, (point, chain)) in self.ends.iter().enumerate() {
            let mut parent = Frame::identity();
            for (object, columns) in chain {
                let (object, mut columns) = (&model.objects[*object], &columns[..]);
                let (mut local, mut last) = (object.mount, None);
                for joint in object.joints().map(|joint| &model.joints[joint]) {
                    let own = columns.split_off(..joint.dofs().len()).unwrap_or_default();
                    local = joint.apply(local, |nth| value(own[nth]));
                    let frame = joint.at_anchor(*last.insert(parent * local));
                    for (nth, &column) in own.iter().enumerate() {
                        // A ball's own axes are those that its angles turn about when all are 0.
                        let from = |nth: usize| if rotations.of(column).is_some() { 0.0 } else { value(own[nth]) };
                        walk.pivots.push(Pivot { end, column, twist: joint.twist(frame.rotation, nth, from), frame });
                    }
                }
                parent = last.unwrap_or_else(|| parent * local);
            }
            (walk.tips[end], walk.last) = (parent * point, parent);
        }
    }

    /// Unless it is a pin: how much too far apart its ends are, and the direction in which that grows.
    #[inline]
    pub fn along(&self, Walk { tips, last, .. }: &Walk) -> Option<(f64, Vector)> {
        let gap = tips[0] - tips[1];
        match &self.tie {
            Tie::Pin => None,
            Tie::Rod(length) => Some((gap.norm() - length, gap.try_normalize(0.0).unwrap_or_else(Vector::x))),
            Tie::Cam(outline, length) => {
                let (distance, outward) = outline.distance(last.inverse_transform_point(&tips[0]));
                Some((distance - length, last * outward))
            }
        }
    }

    /// Fills in its rows, measured in this span.
    #[inline]
    pub fn linearize(&self, walk: &Walk, span: f64, residual: &mut DVector<f64>, jacobian: &mut DMatrix<f64>) {
        let (pivots, along, gap, row) = (&walk.pivots, self.along(walk), walk.tips[0] - walk.tips[1], self.rows.start);
        // What moves an outline counts where its follower is.
        let tips = if matches!(self.tie, Tie::Cam(..)) { [walk.tips[0]; 2] } else { walk.tips };
        match along {
            Some((gap, _)) => residual[row] = gap / span,
            None => residual.fixed_rows_mut::<3>(row).copy_from(&(gap / span)),
        }
        for pivot @ &Pivot { end, column, twist, .. } in pivots {
            let velocity = twist.velocity((tips[end] - pivot.origin()) / span) * [1.0, -1.0][end];
            match along {
                Some((_, along)) => jacobian[(row, column)] = along.dot(&velocity),
                None => jacobian.fixed_view_mut::<3, 1>(row, column).copy_from(&velocity),
            }
        }
    }

    /// With every joint at 0.
    pub fn at_rest(&self, model: &Model) -> Walk {
        let mut walk = Walk::default();
        self.walk(model, |_| 0.0, &Rotations::default(), &mut walk);
        walk
    }

    /// How far its pivots and ends are spread at rest, unless they all coincide.
    pub fn span(&self, model: &Model) -> Option<f64> {
        let Walk { pivots, tips, .. } = self.at_rest(model);
        let own = match &self.tie {
            Tie::Pin => 0.0,
            Tie::Rod(length) => *length,
            Tie::Cam(outline, length) => outline.size().max(*length),
        };
        Some(Bounds::of(pivots.iter().map(Pivot::origin).chain(tips)).extent().max().max(own))
            .filter(|&span| span > 0.0)
    }
}
