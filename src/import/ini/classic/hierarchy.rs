//! Classic objects name no parent: each lists every point that it carries, its children's included.

use super::runs::{Claims, Runs};
use super::table::{Classic, Ids};
use crate::diagnostic::{Checked, Report, Span};
use crate::import::ini::objects::Written;
use crate::import::ini::text;
use crate::model::{Object, ObjectId, Tree};

/// Limits a search whose failure only changes an error message.
const NEARBY: usize = 1000;

/// Each written object's points and planes.
pub struct Lists {
    pub points: Vec<Runs>,
    pub planes: Vec<Runs>,
}

/// Reads `Points` and `Planes`.
pub fn read_lists(objects: &mut [Written], classic: &Classic, report: &mut Report) -> Lists {
    let mut lists = Lists { points: Vec::new(), planes: Vec::new() };
    for fields in objects.iter_mut().map(|object| &mut object.fields) {
        let planes = fields.read("Planes", report, |value| id_list(value, &classic.plane_ids)).unwrap_or_default();
        let points = fields.read("Points", report, |value| id_list(value, &classic.point_ids)).unwrap_or_else(|| {
            let corners = planes.indices().flat_map(|plane| classic.planes.corners(plane));
            corners.map(|&point| point as usize..point as usize + 1).collect()
        });
        lists.points.push(points);
        lists.planes.push(planes);
    }
    lists
}

/// Infers a parent for each written object that names none. Objects claim their points from the largest list to the
/// smallest, so an object's parent is the last to have claimed its points.
pub fn infer_parents(all: &mut [Object], objects: &[Written], points: &[Runs]) {
    let mut largest_first: Vec<_> = (0..objects.len()).filter(|&id| points[id].count() > 0).collect();
    largest_first.sort_by_cached_key(|&id| std::cmp::Reverse((points[id].count(), id)));
    let names_parent = |id: usize| objects[id].fields.get("Parent").is_some();
    // Without a `Parent` anywhere, lists that overlap in part are an error, and there is no need to search.
    let may_overlap = (0..objects.len()).any(names_parent);
    let mut claims = Claims::default();
    for (rank, &id) in largest_first.iter().enumerate() {
        let former = claims.claim(&points[id], id);
        if names_parent(id) || former.iter().any(|(_, owner)| owner.is_none()) {
            continue;
        }
        // It cannot hang from an object that is written to hang from it.
        let is_below = |other: usize| {
            let named = std::iter::successors(Some(other), |&above| {
                all[above].parent.map(ObjectId::index).filter(|_| above >= objects.len() || names_parent(above))
            });
            named.take(NEARBY).any(|above| above == id)
        };
        let only_owner =
            former[0].1.filter(|&first| former.iter().all(|(_, owner)| *owner == Some(first)) && !is_below(first));
        let mut larger = largest_first[..rank].iter().rev().take(if may_overlap { rank } else { NEARBY }).copied();
        all[id].parent = only_owner
            .or_else(|| larger.find(|&other| points[other].contains(&points[id]) && !is_below(other)))
            .map(ObjectId::from);
    }
}

/// The objects as they are written, and the tree that they form.
pub struct Hierarchy<'a> {
    pub written: &'a [Written<'a>],
    pub objects: &'a [Object],
    pub tree: &'a Tree,
    /// False if an earlier error may have made the tree wrong.
    pub is_sure: bool,
}

/// The deepest object that lists each of `ids`. `key` is `Points` or `Planes`.
pub fn owners(key: &str, lists: &[Runs], ids: &Ids, hierarchy: &Hierarchy, report: &mut Report) -> Vec<Option<u32>> {
    let &Hierarchy { written, objects, tree, is_sure } = hierarchy;
    let mut claims = Claims::default();
    for id in tree.order.iter().map(|id| id.index()).filter(|&id| id < lists.len()) {
        let former = claims.claim(&lists[id], id);
        let rival = former
            .into_iter()
            .find_map(|(index, owner)| Some((index, owner.filter(|&owner| !tree.carries(owner.into(), id.into()))?)));
        let Some((index, rival)) = rival.filter(|_| is_sure) else { continue };
        let location = |id: usize| {
            let fields = &written[id].fields;
            fields.get(key).or(fields.get("Planes")).map_or(objects[id].location.clone(), Span::location)
        };
        let [first, second] = [rival, id].map(|id| &objects[id].name);
        let message =
            format!("`{first}` and `{second}` share {} {}, but neither carries the other", ids.noun, ids.sorted[index]);
        let hint = "list it in only one of them, or make one carry the other: give it all of the other's `Points`, or use `Parent`";
        report.add(location(id).error(message).also(&location(rival), "also listed here").hint(hint));
        if report.is_full() {
            break;
        }
    }
    claims.owners(ids.sorted.len())
}

/// Ids and ranges such as `8-15`. A range holds whatever ids there are between its two ends.
fn id_list(value: Span, ids: &Ids) -> Checked<Runs> {
    let run = |item: Span| {
        let Some((first, last)) = item.text.split_once(['-', '–']).filter(|(first, _)| !first.is_empty()) else {
            return ids.find(item).map(|index| index..index + 1);
        };
        let (start, end) = (ids.find(item.narrow(first.trim()))?, ids.find(item.narrow(last.trim()))?);
        if start <= end {
            Ok(start..end + 1)
        } else {
            Err(item.error("this range runs backwards").hint(format!("write {}-{}", last.trim(), first.trim())))
        }
    };
    text::items(value).into_iter().map(run).collect()
}
