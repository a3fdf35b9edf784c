//! Topological order and the object tree. There is no recursion, so any depth is safe.

use super::ids::{ObjectId, PerObject};
use super::object::Object;
use crate::diagnostic::{Checked, list};

/// Orders `0..count` so that each comes after all that it `needs`. Also returns the rings that it had to break.
pub fn dependency_order<I: IntoIterator<Item = usize>>(
    count: usize,
    needs: impl Fn(usize) -> I,
) -> (Vec<usize>, Vec<Vec<usize>>) {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        /// On the path being walked, at this depth.
        Open(usize),
        Done,
    }
    let mut marks = vec![Mark::New; count];
    let (mut order, mut rings) = (Vec::with_capacity(count), Vec::new());
    let mut path = Vec::new();
    // Rings that overlap one already found are the same fault, and listing them all could take quadratic time.
    let mut ringed_depth = 0;
    for first in 0..count {
        let mut next = Some(first);
        while next.is_some() || !path.is_empty() {
            match next.map(|node| (node, marks[node])) {
                Some((node, Mark::New)) => {
                    marks[node] = Mark::Open(path.len());
                    path.push((node, needs(node).into_iter()));
                }
                Some((_, Mark::Open(depth))) if depth >= ringed_depth => {
                    rings.push(path[depth..].iter().map(|(node, _)| *node).collect());
                    ringed_depth = path.len();
                }
                Some(_) => {}
                None => {
                    order.extend(path.pop().map(|(node, _)| node).inspect(|&node| marks[node] = Mark::Done));
                    ringed_depth = ringed_depth.min(path.len());
                }
            }
            next = path.last_mut().and_then(|(_, needed)| needed.next());
        }
    }
    (order, rings)
}

/// The hierarchy of objects.
pub struct Tree {
    /// Depth-first order: each object is followed at once by its descendants.
    pub order: Vec<ObjectId>,
    /// For each object, the range of `order` that holds it and its descendants.
    branches: PerObject<std::ops::Range<usize>>,
}

impl Tree {
    pub fn new(objects: &PerObject<Object>) -> Checked<Self> {
        let objects = &objects.raw;
        let parent = |id: usize| objects[id].parent.map(ObjectId::index);
        let (parents_first, rings) = dependency_order(objects.len(), parent);
        if let Some(ring) = rings.first() {
            let names = list(ring.iter().map(|&id| objects[id].name.as_str()));
            let message = if ring.len() == 1 { "hangs from itself" } else { "hang from one another, in a ring" };
            let fault = objects[ring[0]].location.error(format!("{names} {message}"));
            return Err(fault.hint("parents must form a tree; a closed linkage is written with [LOOP]"));
        }
        let mut sizes = vec![1; objects.len()];
        for &id in parents_first.iter().rev() {
            if let Some(parent) = parent(id) {
                sizes[parent] += sizes[id];
            }
        }
        // Where each branch starts within its parent's, with siblings in the file's order.
        let (mut taken, mut roots_taken) = (vec![1; objects.len()], 0);
        let mut starts: Vec<usize> = Vec::with_capacity(objects.len());
        for (object, size) in objects.iter().zip(&sizes) {
            let taken = object.parent.map_or(&mut roots_taken, |parent| &mut taken[parent.index()]);
            starts.push(*taken);
            *taken += size;
        }
        let mut order = vec![ObjectId::from(0); objects.len()];
        for id in parents_first {
            starts[id] += parent(id).map_or(0, |parent| starts[parent]);
            order[starts[id]] = id.into();
        }
        Ok(Self { order, branches: starts.iter().zip(sizes).map(|(&start, size)| start..start + size).collect() })
    }

    /// Whether `inner` is `outer` or one of its descendants.
    pub fn carries(&self, outer: ObjectId, inner: ObjectId) -> bool {
        self.branches[outer].contains(&self.branches[inner].start)
    }
}
