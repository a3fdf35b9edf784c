//! A binary hierarchy of boxes in screen space. It is built for one picture, over leaves that already exist.

use crate::geometry::Bounds;

/// In depth-first order, so that a node's first child follows it. That child reaches nearer to the eye.
pub struct BoxTree(Vec<Fork>);

struct Fork {
    bounds: Bounds,
    /// The first node that is not beneath this one.
    next: u32,
    leaf: Option<u32>,
}

impl BoxTree {
    /// Leaves are known by their places in the list. Empty ones are left out.
    pub fn new(leaves: &[Bounds]) -> Self {
        let mut order: Vec<_> = (0..leaves.len() as u32).filter(|&leaf| !leaves[leaf as usize].is_empty()).collect();
        let mut tree = Self(Vec::with_capacity(2 * order.len()));
        if !order.is_empty() {
            tree.add(&mut order, leaves);
        }
        tree
    }

    fn add(&mut self, order: &mut [u32], leaves: &[Bounds]) {
        let around = |some: &[u32]| some.iter().fold(Bounds::EMPTY, |all, &leaf| all.union(leaves[leaf as usize]));
        let (bounds, count) = (around(order), order.len());
        self.0.push(Fork { bounds, next: (self.0.len() + 2 * count - 1) as u32, leaf: (count == 1).then(|| order[0]) });
        if count > 1 {
            let axis = Bounds::of(order.iter().map(|&leaf| leaves[leaf as usize].centre())).extent().imax();
            let middle = |&leaf: &u32| leaves[leaf as usize].low[axis] + leaves[leaf as usize].high[axis];
            order.select_nth_unstable_by(count / 2, |one, other| middle(one).total_cmp(&middle(other)));
            let (low, high) = order.split_at_mut(count / 2);
            let halves = if around(low).high.z > around(high).high.z { [low, high] } else { [high, low] };
            halves.into_iter().for_each(|half| self.add(half, leaves));
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.0.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// The next leaf whose box, and every box round it, is wanted. `cursor` starts at 0, and keeps the place.
    pub fn next(&self, cursor: &mut usize, is_wanted: impl Fn(&Bounds) -> bool) -> Option<usize> {
        while let Some(node) = self.0.get(*cursor) {
            if !is_wanted(&node.bounds) {
                *cursor = node.next as usize;
                continue;
            }
            *cursor += 1;
            if let Some(leaf) = node.leaf {
                return Some(leaf as usize);
            }
        }
        None
    }

    /// The leaves whose boxes meet this one.
    pub fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next(&mut cursor, |own| own.meets(&bounds)))
    }
}
