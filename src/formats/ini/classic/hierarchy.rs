//! Classic objects name no parent: each lists every point that it carries, its children's included.

use super::runs::{Claims, Runs};
use super::table::{Classic, Ids};
use crate::diagnostic::{Checked, Span};
use crate::formats::ini::objects::Written;
use crate::formats::ini::{Reader, values};
use crate::model::Tree;

/// How far a search goes where failing only makes for another error message.
const NEARBY: usize = 1000;

/// Each written object's points and planes.
pub struct Lists {
    pub points: Vec<Runs>,
    pub planes: Vec<Runs>,
}

impl Reader<'_, '_> {
    /// Reads `Points` and `Planes`, and gives a parent to each object that names none.
    pub(in crate::formats::ini) fn read_lists(&mut self, objects: &mut [Written], classic: &Classic) -> Lists {
        let mut lists = Lists { points: Vec::new(), planes: Vec::new() };
        for fields in objects.iter_mut().map(|object| &mut object.fields) {
            let planes = fields
                .read("Planes", &mut self.load.report, |value| id_list(value, &classic.plane_ids))
                .unwrap_or_default();
            let points = fields
                .read("Points", &mut self.load.report, |value| id_list(value, &classic.point_ids))
                .unwrap_or_else(|| {
                    let corners = planes.indices().flat_map(|plane| classic.planes.corners(plane));
                    corners.map(|&point| point as usize..point as usize + 1).collect()
                });
            lists.points.push(points);
            lists.planes.push(planes);
        }
        self.infer_parents(objects, &lists.points);
        lists
    }

    /// From the largest list to the smallest, each object finds its points last claimed by the one that carries it.
    fn infer_parents(&mut self, objects: &[Written], points: &[Runs]) {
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
                    self.draft.objects[above].parent.filter(|_| above >= objects.len() || names_parent(above))
                });
                named.take(NEARBY).any(|above| above == id)
            };
            let only_owner =
                former[0].1.filter(|&first| former.iter().all(|(_, owner)| *owner == Some(first)) && !is_below(first));
            let mut larger = largest_first[..rank].iter().rev().take(if may_overlap { rank } else { NEARBY }).copied();
            self.draft.objects[id].parent =
                only_owner.or_else(|| larger.find(|&other| points[other].contains(&points[id]) && !is_below(other)));
        }
    }

    /// The deepest object that lists each of `ids`. `key` is `Points` or `Planes`.
    pub(super) fn owners(
        &mut self,
        key: &str,
        lists: &[Runs],
        ids: &Ids,
        objects: &[Written],
        tree: &Tree,
    ) -> Vec<Option<u32>> {
        // An object that has a fault leaves the hierarchy in doubt.
        let is_sure = !self.lost_section && !objects.iter().any(|object| object.fields.is_damaged);
        let mut claims = Claims::default();
        for &id in tree.order.iter().filter(|&&id| id < lists.len()) {
            let former = claims.claim(&lists[id], id);
            let rival = former
                .into_iter()
                .find_map(|(index, owner)| Some((index, owner.filter(|&owner| !tree.carries(owner, id))?)));
            let Some((index, rival)) = rival.filter(|_| is_sure) else { continue };
            let place = |id: usize| {
                let fields = &objects[id].fields;
                fields.get(key).or(fields.get("Planes")).map_or(self.draft.objects[id].place.clone(), Span::place)
            };
            let [first, second] = [rival, id].map(|id| &self.draft.objects[id].name);
            let message = format!(
                "`{first}` and `{second}` share {} {}, but neither carries the other",
                ids.noun, ids.sorted[index]
            );
            let hint = "list it in only one of them, or make one carry the other: give it all of the other's `Points`, or use `Parent`";
            self.load.report.add(place(id).error(message).also(&place(rival), "also listed here").hint(hint));
            if self.load.report.is_full() {
                break;
            }
        }
        claims.owners(ids.sorted.len())
    }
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
    values::items(value).into_iter().map(run).collect()
}
