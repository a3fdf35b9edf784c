//! `[POINTS]` and `[PLANES]`, read on all threads and sorted by id.

use crate::appearance::Color;
use crate::diagnostic::{Checked, Diagnostic, Report, Span, count};
use crate::geometry::Point;
use crate::import::ini::document::{Document, Entry, Section, given_twice};
use crate::import::ini::keys::{Kind, NUM};
use crate::import::ini::lines::{Extent, in_parallel};
use crate::import::ini::params::Params;
use crate::import::ini::resolver::Resolver;
use crate::import::ini::settings::check_num;
use crate::import::ini::{text, values};
use crate::import::load::Load;
use crate::model::{Attachment, Planes};
use std::sync::{Mutex, PoisonError};

/// A file's points and planes.
pub struct Classic<'a> {
    pub file: Span<'a>,
    pub point_ids: Ids,
    /// Not a number where a point has a fault.
    pub points: Vec<Attachment>,
    pub colors: Vec<Option<Color>>,
    pub plane_ids: Ids,
    /// A plane that has a fault has no corners.
    pub planes: Planes,
    /// Where each plane's points are listed.
    pub written: Vec<Extent>,
}

/// The ids of one section, in order.
pub struct Ids {
    pub sorted: Vec<u64>,
    pub noun: &'static str,
    /// How many lines were lost to errors. That many unknown ids go unreported.
    lost: usize,
    forgiven: Mutex<foldhash::HashSet<u64>>,
}

impl Ids {
    /// The index in `sorted` of the id that is written.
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

pub fn read<'a>(
    document: &mut Document<'a>,
    file: Span<'a>,
    resolver: &Resolver,
    load: &mut Load,
) -> Checked<Classic<'a>> {
    let (params, report) = (&resolver.params, &mut load.report);
    let (point_ids, section) = read_ids(document.remove(Kind::Points), "point", resolver, report);
    let (mut points, mut colors) = (Vec::with_capacity(point_ids.sorted.len()), Vec::new());
    let read = |value: Span, run: &mut Vec<_>, report: &mut Report| {
        run.push(report.take(point(params, value)).unwrap_or((Point::from([f64::NAN; 3]), None)));
    };
    read_values(section, report, read, |run| {
        points.extend(run.iter().map(|&(point, _)| Attachment { object: None, point }));
        colors.extend(run.iter().map(|&(_, color)| color));
    });

    let (plane_ids, section) = read_ids(document.remove(Kind::Planes), "plane", resolver, report);
    let header = section.as_ref().map_or(file, |section| section.header).location();
    let (mut planes, mut written) = (Planes::default(), Vec::new());
    let read = |value: Span, run: &mut Vec<_>, report: &mut Report| {
        run.push((report.take(plane(&point_ids, value)).unwrap_or_default(), Extent::of(value)));
    };
    read_values(section, report, read, |run| {
        run.iter().for_each(|(corners, _)| planes.push(corners));
        written.extend(run.iter().map(|&(_, extent)| extent));
    });
    if report.is_full() {
        return Err(Diagnostic::echo());
    }
    load.spent.add(0, planes.triangle_count() as f64, &header)?;
    Ok(Classic { file, point_ids, points, colors, plane_ids, planes, written })
}

/// Checks a section's keys, and leaves it one entry for each id, in order.
fn read_ids<'a>(
    section: Option<Section<'a>>,
    noun: &'static str,
    resolver: &Resolver,
    report: &mut Report,
) -> (Ids, Option<Section<'a>>) {
    let mut ids = Ids {
        sorted: Vec::new(),
        noun,
        lost: if resolver.lost_section { usize::MAX } else { 0 },
        forgiven: Mutex::default(),
    };
    let Some(mut section) = section else { return (ids, None) };
    let mut entries = std::mem::take(&mut section.entries);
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
                report.add(given_twice(&format!("{noun} {id}"), section.entry(second).key, section.entry(first).key));
            }
            id == first_id
        });
        (ids.sorted, entries) = pairs.into_iter().unzip();
    }
    let missing = check_num(num.map(|num| num.value), lines, noun, &resolver.params, report);
    ids.lost = ids.lost.saturating_add(missing).saturating_add(lines - entries.len());
    section.entries = entries;
    (ids, Some(section))
}

/// Reads a section's values into runs, on all threads, and hands those to `take` in order.
fn read_values<R: Default + Send>(
    section: Option<Section>,
    report: &mut Report,
    read: impl Fn(Span, &mut R, &mut Report) + Sync,
    mut take: impl FnMut(R),
) {
    let Some(section) = section else { return };
    let read_run = |entries: &&[_], report: &mut Report| {
        let mut run = R::default();
        for entry in *entries {
            if !report.is_full() {
                read(section.entry(entry).value, &mut run, report);
            }
        }
        run
    };
    in_parallel(&section.entries.chunks(1 << 12).collect::<Vec<_>>(), report, read_run, |run, _| take(run));
}

fn point(params: &Params, value: Span) -> Checked<(Point, Option<Color>)> {
    let mut items = text::items(value);
    let is_color = |last: &mut Span| last.starts_with(|c: char| c == '#' || c.is_alphabetic());
    let color = if items.len() == 4 { items.pop_if(is_color) } else { None };
    let position = params.numbers_among::<3>(value, &items, "a point takes 3 numbers (x, y, z)")?;
    Ok((position.into(), color.map(|word| params.color_word(word)).transpose()?))
}

fn plane(points: &Ids, value: Span) -> Checked<Vec<u32>> {
    let items = text::items(value);
    if items.len() < 3 {
        return Err(values::miscount(value, "a plane takes 3 or more points", &items, 3));
    }
    items.into_iter().map(|item| Ok(points.find(item)? as u32)).collect()
}
