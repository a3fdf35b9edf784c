//! Constructive solid geometry: solids are added and cut away in turn, by the Manifold library.
//!
//! Faces that are meant to be flush differ by rounding, which would leave skins over holes and cracks between parts. So
//! each solid is grown by a hair, each more than the last, and the steps that this leaves are too small to be kept.

mod booleans;
mod drill;
mod prepare;
mod surface;
#[cfg(test)]
mod tests;

use super::{Bounds, Mesh, Transform};
use crate::appearance::Color;
use booleans::Booleans;
use manifold_rust::{manifold::Manifold, types::OpType};
use prepare::{Grown, Precision};
use std::sync::Arc;

/// A solid to add, or to cut away from those before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    /// Together they are closed. The faces that a piece with no colour leaves take the colour at their rim.
    pub pieces: Vec<(Arc<Mesh>, Option<Color>)>,
    pub transform: Transform,
    pub is_cut: bool,
}

pub struct Combined {
    pub closed: Arc<Mesh>,
    /// The same faces, by colour.
    pub pieces: Vec<(Arc<Mesh>, Color)>,
    /// The operands that are cuts, and lie clear of the box round all before them.
    pub misses: Vec<usize>,
    /// About how many triangles were handled.
    pub work: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CutFault {
    NotClosed,
    LeavesNothing,
    /// It reaches so far from the origin, for the size of what is cut, that rounding would spoil the result.
    TooFar,
    TooMuchWork,
}

impl Operand {
    fn bounds(&self) -> Bounds {
        self.pieces.iter().map(|(mesh, _)| mesh.bounds(&self.transform)).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// The first operand must be no cut. A fault comes with the operand that has it.
pub fn combine(operands: &[Operand], most_work: f64) -> Result<Combined, (CutFault, usize)> {
    let (mut solid, mut used, mut misses) = (Bounds::EMPTY, Vec::new(), Vec::new());
    for (index, operand) in operands.iter().enumerate() {
        let bounds = operand.bounds();
        if !operand.is_cut {
            solid = solid.union(bounds);
        }
        if bounds.meets(&solid) { used.push((index, bounds)) } else { misses.push(index) }
    }
    let reach = |(_, bounds): &&(usize, Bounds)| bounds.low.coords.amax().max(bounds.high.coords.amax());
    let farthest =
        used.iter().max_by(|one, other| reach(one).total_cmp(&reach(other))).ok_or((CutFault::NotClosed, 0))?;
    let precision = Precision::new(&solid, reach(&farthest)).ok_or((CutFault::TooFar, farthest.0))?;
    let used: Vec<_> = used.iter().map(|&(index, _)| index).collect();
    let first_color = operands[0].pieces[0].1.unwrap_or(Color([0; 3]));
    let later: Vec<_> = used[1..].iter().map(|&index| &operands[index]).collect();
    if let Some(closed) = drill::drill(&operands[0], &later, &precision).map(Arc::new) {
        let work = closed.triangles.len() as f64;
        return Ok(Combined { pieces: vec![(closed.clone(), first_color)], closed, misses, work });
    }
    let runs: Vec<_> = used.chunk_by(|&one, &next| operands[one].is_cut == operands[next].is_cut).collect();
    let (mut result, mut booleans) = (Manifold::empty(), Booleans::new(most_work, precision.epsilon()));
    for (number, &run) in runs.iter().enumerate() {
        let prepare = |(place, &index): (usize, &usize)| {
            let growth = precision.growth(number as f64 + 0.5 * place as f64 / run.len() as f64, runs.len());
            prepare::grown(&operands[index], growth, &precision).ok_or((CutFault::NotClosed, index))
        };
        let solids = run.iter().enumerate().map(prepare).collect::<Result<Vec<_>, _>>()?;
        let operation = if operands[run[0]].is_cut { OpType::Subtract } else { OpType::Add };
        let mut apply =
            |solids: &[Grown]| booleans.union(solids).and_then(|all| booleans.apply(&result, &all, operation));
        let next = apply(&solids).map_err(|fault| (fault, run[run.len() - 1]))?;
        if next.is_empty() {
            let counts = Vec::from_iter(1..run.len());
            let last = counts.partition_point(|&count| apply(&solids[..count]).map_or(true, |left| !left.is_empty()));
            return Err((CutFault::LeavesNothing, run[last]));
        }
        result = next;
    }
    let result = precision.simplify(result);
    if result.is_empty() {
        return Err((CutFault::LeavesNothing, used[used.len() - 1]));
    }
    let (closed, pieces) = surface::by_color(&result, &precision, first_color);
    Ok(Combined { closed, pieces, misses, work: booleans.work })
}
