//! Disjoint sets of the numbers from 0 up, with path halving.

pub struct UnionFind {
    /// Each member points toward the least of its set. There may be one for each corner of a large mesh.
    parents: Vec<u32>,
}

impl UnionFind {
    pub fn new(members: usize) -> Self {
        Self { parents: (0..members as u32).collect() }
    }

    /// The least member of the same set.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
