//! Finds the pairs of boxes that are near each other, by a tree, so that those far apart cost nothing.

use super::Pair;
use crate::geometry::{Bounds, Vector};

pub struct BroadPhase {
    /// Each comes after its children.
    nodes: Vec<BoxNode>,
}

#[derive(Clone, Copy)]
struct BoxNode {
    bounds: Bounds,
    /// The rigid body that all its boxes are on, if there is one. Pairs on one body are passed over.
    body: Option<usize>,
    below: Below,
}

#[derive(Clone, Copy)]
enum Below {
    Leaf(usize),
    Children([usize; 2]),
}

impl BroadPhase {
    /// From each collider's box and rigid body.
    pub fn new(boxes: impl Iterator<Item = (Bounds, usize)>) -> Self {
        let leaf = |(index, (bounds, body))| BoxNode { bounds, body: Some(body), below: Below::Leaf(index) };
        let (mut leaves, mut tree) = (Vec::from_iter(boxes.enumerate().map(leaf)), Self { nodes: Vec::new() });
        if !leaves.is_empty() {
            tree.add(&mut leaves);
        }
        tree
    }

    fn add(&mut self, leaves: &mut [BoxNode]) -> usize {
        let node = if let [only] = leaves {
            *only
        } else {
            let axis = Bounds::of(leaves.iter().map(|leaf| leaf.bounds.centre())).extent().imax();
            let (middle, place) = (leaves.len() / 2, |leaf: &BoxNode| leaf.bounds.low[axis] + leaf.bounds.high[axis]);
            leaves.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
            let children = [self.add(&mut leaves[..middle]), self.add(&mut leaves[middle..])];
            let [a, b] = children.map(|child| self.nodes[child]);
            let body = a.body.filter(|_| a.body == b.body);
            BoxNode { bounds: a.bounds.union(b.bounds), body, below: Below::Children(children) }
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// The pairs whose boxes are within `reach`, in order.
    pub fn pairs(&self, reach: f64) -> Vec<Pair> {
        let mut pairs = Vec::new();
        self.search(reach, |pair| {
            pairs.push(pair);
            reach
        });
        pairs.sort_unstable();
        pairs
    }

    /// Shows them to `visit`, which gives the reach from then on.
    pub fn search(&self, mut reach: f64, mut visit: impl FnMut(Pair) -> f64) {
        for node in &self.nodes {
            if let Below::Children(children) = node.below {
                self.between(children, &mut reach, &mut visit);
            }
        }
    }

    fn between(&self, both @ [first, second]: [usize; 2], reach: &mut f64, visit: &mut impl FnMut(Pair) -> f64) {
        let [a, b] = both.map(|node| &self.nodes[node]);
        if (a.body.is_some() && a.body == b.body) || self.gap(both) > *reach {
            return;
        }
        let [one, other] = match (a.below, b.below) {
            (Below::Leaf(a), Below::Leaf(b)) => return *reach = visit([a.min(b), a.max(b)]),
            (Below::Children(_), Below::Children(halves)) if b.bounds.size() > a.bounds.size() => {
                halves.map(|half| [first, half])
            }
            (Below::Children(halves), _) => halves.map(|half| [half, second]),
            (_, Below::Children(halves)) => halves.map(|half| [first, half]),
        };
        for next in if self.gap(other) < self.gap(one) { [other, one] } else { [one, other] } {
            self.between(next, reach, visit);
        }
    }

    fn gap(&self, nodes: [usize; 2]) -> f64 {
        let [a, b] = nodes.map(|node| &self.nodes[node].bounds);
        (a.low - b.high).sup(&(b.low - a.high)).sup(&Vector::zeros()).norm()
    }
}
