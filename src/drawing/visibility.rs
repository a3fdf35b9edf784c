//! Hidden-line removal. Each triangle in front of an edge takes an interval from it, and a hierarchy of boxes finds
//! those triangles, the nearest first. Most edges of a dense model are wholly hidden after a few.

use super::interval::{Interval, WHOLE, ends_of, narrowed, subtract};
use super::item_map::ItemMap;
use super::projected::{FeatureEdge, ProjectedItem};
use super::screen_triangle::ScreenTriangle;
use crate::geometry::{Bounds, Point, Vector};

/// In pixels: a line that is no farther than this behind a face lies in it, and shows.
pub const FLUSH: f64 = 0.02;
/// Triangles overlap by this much, so that no line shows through the crack between two.
const OVERLAP: f64 = 1e-6;
/// How far beyond an edge its face must go on for it to be a seam, and the sine of the most that it may bend there.
const SEAM_WIDTH: f64 = 0.05;
const SEAM_BEND: f64 = 0.15;

/// The most leaves of one item that an edge is tried against: so many, and so many more for each pixel of its length.
const MOST_LEAVES: [f64; 2] = [80.0, 4.0];

pub struct Occluders<'a> {
    pub items: &'a [ProjectedItem],
    /// For each item, a number that it shares with those of its object and colour.
    pub surfaces: &'a [u32],
    pub map: &'a ItemMap,
    /// The picture.
    pub frame: &'a Bounds,
}

/// The stretches of an edge, in order. Those that are in neither list are seams.
#[derive(Default)]
pub struct Visibility {
    pub visible: Vec<Interval>,
    pub hidden: Vec<Interval>,
    /// Scratch memory.
    items: Vec<usize>,
}

impl Occluders<'_> {
    /// A face hides only what is more than `lift` behind it.
    pub fn test(&self, edge: &FeatureEdge, lift: f64, found: &mut Visibility) {
        let Visibility { visible, hidden, items } = found;
        visible.clear();
        hidden.clear();
        hidden.push(WHOLE);
        if edge.faces_away {
            return;
        }
        visible.push(WHOLE);
        self.map.items_along(edge.ends.map(|end| end.xy()), items);
        let mut rest = Sightlines::to(edge.ends);
        for (index, item) in items.iter().filter_map(|&index| Some((index, self.items.get(index)?))) {
            let (mut leaf_cursor, mut budget) =
                (0, MOST_LEAVES[0] + MOST_LEAVES[1] * (edge.ends[1] - edge.ends[0]).xy().norm());
            let is_own = self.surfaces.get(edge.item as usize) == Some(&self.surfaces[index]);
            while let Some(leaf) = item.tree.next(&mut leaf_cursor, |bounds| rest.cross(bounds)) {
                budget -= 1.0;
                if budget < 0.0 {
                    item.hides_roughly(edge.ends, lift, self.frame).for_each(|behind| subtract(visible, behind));
                    break;
                }
                for (corners, _) in item.leaf(leaf).iter().filter(|(_, bounds)| rest.cross(bounds)) {
                    let triangle = item.triangle(*corners);
                    let heights = edge.ends.map(|end| triangle.height(&end));
                    if let Some(behind) = narrowed(WHOLE, heights.map(|height| -height - lift)) {
                        let over = triangle.overlap(edge.ends, OVERLAP);
                        let both = over.map(|[from, to]| [from.max(behind[0]), to.min(behind[1])]);
                        both.filter(|[from, to]| from < to).inspect(|&both| subtract(visible, both));
                    } else if is_own && heights.iter().all(|&height| height < FLUSH) {
                        seams(edge, &triangle)
                            .for_each(|seam| [&mut *visible, hidden].into_iter().for_each(|list| subtract(list, seam)));
                    }
                }
                let (Some(first), Some(last)) = (visible.first(), visible.last()) else { return };
                rest = Sightlines::to(ends_of(edge.ends, [first[0], last[1]]));
            }
        }
        visible.iter().for_each(|&shown| subtract(hidden, shown));
    }
}

/// Where a triangle that an edge lies in carries one of its faces on, as between two boxes that make one L.
fn seams(edge: &FeatureEdge, triangle: &ScreenTriangle) -> impl Iterator<Item = Interval> {
    let [from, to] = edge.ends;
    edge.apexes.iter().flatten().filter_map(move |apex| {
        let inward = (to - from).cross(&(apex - from)).cross(&(to - from)).normalize();
        let beyond = edge.ends.map(|end| end - inward * SEAM_WIDTH);
        (inward.dot(&triangle.normal).abs() < SEAM_BEND).then(|| triangle.overlap(beyond, 0.0))?
    })
}

/// The lines of sight that end on a segment.
struct Sightlines {
    bounds: Bounds,
    /// In the picture: a point of the segment, and its unit normal.
    origin: Point,
    normal: Vector,
}

impl Sightlines {
    const MARGIN: f64 = 2.0 * SEAM_WIDTH;

    fn to(ends @ [from, to]: [Point; 2]) -> Self {
        let (Bounds { low, high }, margin) = (Bounds::of(ends), Vector::repeat(Self::MARGIN));
        let bounds = Bounds { low: low - margin, high: high + margin };
        let normal = Vector::new(from.y - to.y, to.x - from.x, 0.0).try_normalize(0.0).unwrap_or_default();
        Self { bounds, origin: from, normal }
    }

    /// Whether any may pass through a box.
    #[inline]
    fn cross(&self, &Bounds { low, high }: &Bounds) -> bool {
        let (own, normal) = (&self.bounds, &self.normal);
        let is_beside = low.x > own.high.x || high.x < own.low.x || low.y > own.high.y || high.y < own.low.y;
        !is_beside && high.z >= own.low.z && {
            let off =
                normal.x * (low.x + high.x - 2.0 * self.origin.x) + normal.y * (low.y + high.y - 2.0 * self.origin.y);
            off.abs() <= normal.x.abs() * (high.x - low.x) + normal.y.abs() * (high.y - low.y) + 2.0 * Self::MARGIN
        }
    }
}
