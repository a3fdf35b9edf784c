//! `[POINTS]` and `[PLANES]`, read on all threads and sorted by id.

use crate::appearance::Color;
use crate::diagnostic::{Checked, Diagnostic, Report, Span, count};
use crate::formats::ini::document::{Document, Entry, Section, given_twice};
use crate::formats::ini::keys::{Kind, NUM};
use crate::formats::ini::lines::in_parallel;
use crate::formats::ini::params::Params;
use crate::formats::ini::{Reader, values};
use crate::geometry::Point;
use crate::model::Plane;
use std::sync::{Mutex, PoisonError};

/// A file's points and planes.
pub struct Classic<'a> {
    pub file: Span<'a>,
    pub point_ids: Ids,
    /// Not a number where a point has a fault.
    pub points: Vec<(Point, Option<Color>)>,
    pub plane_ids: Ids,
    /// A plane that has a fault has no corners.
    pub planes: Vec<Plane>,
    pub corners: Vec<u32>,
}

/// The ids of one section, in order.
pub struct Ids {
    pub sorted: Vec<u64>,
    pub noun: &'static str,
    /// How many lines were lost to faults. So many unknown ids are not faults of their own.
    lost: usize,
    forgiven: Mutex<foldhash::HashSet<u64>>,
}

impl Ids {
    /// The place in `sorted` of the id that is written.
    pub fn find(&self, written: Span) -> Checked<usize> {
        let id = parse_id(written, self.noun)?;
        let if_contiguous = id.wrapping_sub(self.sorted.first().copied().unwrap_or(0)) as usize;
        if self.sorted.get(if_contiguous) == Some(&id) {
            return Ok(if_contiguous);
        }
        self.sorted.binary_search(&id).map_err(|_| {
            let mut forgiven = self.forgiven.lock().unwrap_or_else(PoisonError::into_inner);
            if forgiven.len() < self.lost || forgiven.contains(&id) {
                forgiven.insert(id);
                return Diagnostic::echo();
            }
            written.error(format!("there is no {} {id}", self.noun)).hint(match self.sorted[..] {
                [first, .., last] => {
                    format!("the file has {}, from {first} to {last}", count(self.sorted.len(), self.noun))
                }
                _ => format!("the file has {}", count(self.sorted.len(), self.noun)),
            })
        })
    }
}

fn parse_id(written: Span, noun: &str) -> Checked<u64> {
    written.parse().map_err(|_| {
        let is_spaced =
            written.split_whitespace().filter(|word| word.starts_with(|c: char| c.is_ascii_digit())).count() > 1;
        let hint = if is_spaced {
            "numbers are separated by commas, not by spaces"
        } else {
            "an id is a whole number from 0 up"
        };
        written.error(format!("expected a {noun}'s id, found `{written}`")).hint(hint)
    })
}

impl Reader<'_, '_> {
    pub(in crate::formats::ini) fn read_table<'a>(
        &mut self,
        document: &mut Document<'a>,
        file: Span<'a>,
    ) -> Checked<Classic<'a>> {
        let (point_ids, section) = self.read_ids(document.remove(Kind::Points), "point");
        let (params, report) = (&self.params, &mut self.load.report);
        let points = read_entries(section, report, |entries, report| {
            let broken = (Point::from([f64::NAN; 3]), None);
            entries
                .map_while(|entry| {
                    (!report.is_full()).then(|| report.take(point(params, entry.value)).unwrap_or(broken))
                })
                .collect::<Vec<_>>()
        });
        let points = points.into_iter().flatten().collect();
        let (plane_ids, section) = self.read_ids(document.remove(Kind::Planes), "plane");
        let header = section.as_ref().map_or(file, |section| section.header).place();
        let runs = read_entries(section, &mut self.load.report, |entries, report| {
            let (mut planes, mut corners) = (Vec::new(), Vec::new());
            for entry in entries {
                let first = corners.len();
                if report.is_full() || report.take(plane(&point_ids, entry.value, &mut corners)).is_none() {
                    corners.truncate(first);
                }
                let written = entry.value.range();
                planes.push(((corners.len() - first) as u32, written.start as u32..written.end as u32));
            }
            (planes, corners)
        });
        if self.load.report.is_full() {
            return Err(Diagnostic::echo());
        }
        let (mut planes, mut corners) = (Vec::with_capacity(plane_ids.sorted.len()), Vec::new());
        for (run, run_corners) in runs {
            let mut first = corners.len() as u32;
            for (count, written) in run {
                planes.push(Plane {
                    id: plane_ids.sorted[planes.len()],
                    corners: first..first + count,
                    written,
                    two_sided: false,
                });
                first += count;
            }
            corners.extend(run_corners);
        }
        self.load.spent.add(0, corners.len().saturating_sub(2 * planes.len()) as f64, &header)?;
        Ok(Classic { file, point_ids, points, plane_ids, planes, corners })
    }

    /// Checks a section's keys, and leaves it one entry for each id, in order.
    fn read_ids<'a>(&mut self, section: Option<Section<'a>>, noun: &'static str) -> (Ids, Option<Section<'a>>) {
        let mut ids = Ids {
            sorted: Vec::new(),
            noun,
            lost: if self.lost_section { usize::MAX } else { 0 },
            forgiven: Mutex::default(),
        };
        let Some(mut section) = section else { return (ids, None) };
        let (mut entries, report) = (std::mem::take(&mut section.entries), &mut self.load.report);
        let (mut num, mut lines) = (None::<Entry>, entries.len() + section.broken_lines);
        let id_of = |entry: &_| parse_id(section.entry(entry).key, noun);
        entries.retain(|entry| {
            let written = section.entry(entry);
            if !written.key.eq_ignore_ascii_case(NUM) {
                return !report.is_full() && report.take(id_of(entry)).inspect(|&id| ids.sorted.push(id)).is_some();
            }
            lines -= 1;
            if let Some(first) = num.replace(written) {
                report.add(given_twice("`Num`", written.key, first.key));
            }
            false
        });
        if !ids.sorted.is_sorted_by(|a, b| a < b) {
            let mut pairs: Vec<_> = ids.sorted.iter().copied().zip(entries).collect();
            pairs.sort_by_key(|&(id, _)| id);
            pairs.dedup_by(|(id, second), (first_id, first)| {
                if id == first_id && !report.is_full() {
                    report.add(given_twice(
                        &format!("{noun} {id}"),
                        section.entry(second).key,
                        section.entry(first).key,
                    ));
                }
                id == first_id
            });
            (ids.sorted, entries) = pairs.into_iter().unzip();
        }
        let missing = self.check_num(num.map(|num| num.value), lines, noun);
        ids.lost = ids.lost.saturating_add(missing).saturating_add(lines - entries.len());
        section.entries = entries;
        (ids, Some(section))
    }
}

fn read_entries<'a, T: Send>(
    section: Option<Section<'a>>,
    report: &mut Report,
    read: impl Fn(&mut dyn Iterator<Item = Entry<'a>>, &mut Report) -> T + Sync,
) -> Vec<T> {
    let Some(section) = section else { return Vec::new() };
    let runs = section.entries.chunks(1 << 14).collect();
    in_parallel(runs, report, |run, report| read(&mut run.iter().map(|entry| section.entry(entry)), report))
}

fn point(params: &Params, value: Span) -> Checked<(Point, Option<Color>)> {
    let mut items = values::items(value);
    let is_color = |last: &mut Span| last.starts_with(|c: char| c == '#' || c.is_alphabetic());
    let color = if items.len() == 4 { items.pop_if(is_color) } else { None };
    let position = params.numbers_among::<3>(value, &items, "a point takes 3 numbers (x, y, z)")?;
    Ok((position.into(), color.map(|word| params.color_word(word)).transpose()?))
}

fn plane(points: &Ids, value: Span, corners: &mut Vec<u32>) -> Checked<()> {
    let items = values::items(value);
    if items.len() < 3 {
        return Err(values::miscount(value, "a plane takes 3 or more points", &items, 3));
    }
    for item in items {
        corners.push(points.find(item)? as u32);
    }
    Ok(())
}
