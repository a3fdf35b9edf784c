//! The flat area inside an outline, as triangles that meet edge to edge. An outline may run in to a hole and back
//! along one line, and that line is then no part of the region's rim.

use super::triangulate::{CrossesItself, cut};
use foldhash::{HashMap, HashSet};
use nalgebra::Point2;
use rstar::{AABB, RTree, primitives::GeomWithData};

/// How far from a line a point on it may be, as a fraction of the line's length.
const IN_LINE: f64 = 1e-12;

pub(super) struct Region {
    /// Each is used by some triangle.
    pub corners: Vec<Point2<f64>>,
    /// Counter-clockwise.
    pub triangles: Vec<[usize; 3]>,
}

impl Region {
    /// The inside of a counter-clockwise outline.
    pub fn inside(outline: &[Point2<f64>]) -> Result<Self, CrossesItself> {
        Self::between(outline, &[])
    }

    /// The same without some holes, which also run counter-clockwise.
    pub fn between(outer: &[Point2<f64>], holes: &[Vec<Point2<f64>>]) -> Result<Self, CrossesItself> {
        let outline = [outer, &holes.concat()].concat();
        let mut firsts = HashMap::default();
        // Adding zero makes -0 the same as 0.
        let weld = |at: usize| *firsts.entry([outline[at].x, outline[at].y].map(|x| (x + 0.0).to_bits())).or_insert(at);
        let welded: Vec<_> = (0..outline.len()).map(weld).collect();
        let mut triangles: Vec<_> =
            cut(outer, holes)?.into_iter().map(|triangle| triangle.map(|at| welded[at])).collect();
        triangles.retain(|triangle| !is_flat(triangle.map(|at| outline[at])));
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        triangles.as_flattened_mut().iter_mut().for_each(|at| *at = used.partition_point(|other| other < at));
        let mut region = Self { corners: used.into_iter().map(|at| outline[at]).collect(), triangles };
        region.split_t_junctions();
        if region.triangles.is_empty() { Err(CrossesItself) } else { Ok(region) }
    }

    /// The boundary edges, sorted by their first corners. The region is on their left.
    pub fn rim(&self) -> Vec<[usize; 2]> {
        let all: HashSet<_> = self.triangles.iter().flat_map(edges).collect();
        let mut rim: Vec<_> = all.iter().copied().filter(|&[from, to]| !all.contains(&[to, from])).collect();
        rim.sort_unstable();
        rim
    }

    /// Splits triangles at T-junctions, whose edges would otherwise be mistaken for the rim.
    fn split_t_junctions(&mut self) {
        let corners = &self.corners;
        let entry = |at: usize| GeomWithData::new([corners[at].x, corners[at].y], at);
        let tree = RTree::bulk_load((0..corners.len()).map(entry).collect());
        let stops_on = |edge @ [from, to]: [usize; 2]| {
            let (a, b) = (corners[from], corners[to]);
            let fraction = |at: usize| (corners[at] - a).dot(&(b - a)) / (b - a).norm_squared();
            let slack = nalgebra::Vector2::repeat((b - a).norm() * IN_LINE);
            let near =
                tree.locate_in_envelope(AABB::from_corners((a.inf(&b) - slack).into(), (a.sup(&b) + slack).into()));
            let is_on =
                |&at: &usize| !edge.contains(&at) && is_flat([a, b, corners[at]]) && (0.0..1.0).contains(&fraction(at));
            let mut stops: Vec<_> = near.map(|corner| corner.data).filter(is_on).collect();
            stops.sort_by(|&one, &other| fraction(one).total_cmp(&fraction(other)));
            (!stops.is_empty()).then_some((edge, stops))
        };
        let mut junctions: HashMap<_, _> = self.rim().into_iter().filter_map(stops_on).collect();
        let mut at = 0;
        while let Some(&[a, b, c]) = self.triangles.get(at) {
            let mut turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            match turns.find_map(|turned @ [from, to, _]| Some((turned, junctions.remove(&[from, to])?))) {
                Some(([from, to, apex], stops)) => {
                    let line = [&[from], &stops[..], &[to]].concat();
                    self.triangles.swap_remove(at);
                    self.triangles.extend(line.windows(2).map(|piece| [piece[0], piece[1], apex]));
                }
                None => at += 1,
            }
        }
    }
}

pub(super) fn edges(&[a, b, c]: &[usize; 3]) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn is_flat([a, b, c]: [Point2<f64>; 3]) -> bool {
    let longest = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
    (b - a).perp(&(c - a)).abs() <= IN_LINE * longest
}
