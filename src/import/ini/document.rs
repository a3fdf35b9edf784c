//! Lines to sections, and a section's entries to known keys.

use super::continued::{Joiner, keyless};
use super::keys::{Kind, ShapeKey};
use super::lines::{self, Extent, ParsedLine};
use super::text;
use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Diagnostic, Report, Source, Span, nearest};
use foldhash::HashMap;
use std::{cell::OnceCell, sync::Arc};

pub struct Document<'a> {
    sections: Vec<Section<'a>>,
    /// Whether a section was dropped because its header could not be read.
    pub lost_section: bool,
    /// The indices of a pose, and of a later one of the same name.
    repeats: Vec<[usize; 2]>,
}

pub struct Section<'a> {
    pub kind: Kind,
    pub name: String,
    pub header: Span<'a>,
    pub entries: Vec<[Extent; 2]>,
    /// How many of its lines could not be read.
    pub broken_lines: usize,
    pub file: Span<'a>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: Span<'a>,
    pub value: Span<'a>,
}

impl<'a> Document<'a> {
    /// If continued lines need a copy of the file, that is put in `joined`, and the entries lie in it.
    pub fn read(file: Span<'a>, joined: &'a OnceCell<Arc<Source>>, report: &mut Report) -> Checked<Self> {
        let start = file.slice(..0);
        if file.trim().is_empty() {
            return Err(start.error("the file is empty").hint("`armini new FILE` writes a model to start from"));
        }
        if file.contains('\0') {
            return Err(Diagnostic::error(format!("{} is not UTF-8 text", file.location().path().display()))
                .hint("save the file as UTF-8"));
        }
        // Any text above the first section is a title.
        let is_header = |line: &&str| {
            line.trim_start().starts_with('[')
                || (line.trim_end().ends_with(']') && lines::is_bare_header(file.narrow(line).trimmed()))
        };
        let Some(first) = file.text.lines().find(is_header) else {
            return Err(start
                .error("the file has no sections, so the model is empty")
                .hint("a model starts with a section such as [OBJECT base]"));
        };
        let title = file.slice(..file.narrow(first).range().start);
        if let Some(key) = title.text.lines().take(10_000).find_map(|line| stray_key(file.narrow(line))) {
            let fault =
                key.error(format!("`{key}` is above the first section, so it is taken for a title and skipped"));
            report.add(fault.warning().hint("put a header such as [OBJECT base] above it, or `;` before it"));
        }
        let mut document = Self { sections: Vec::new(), lost_section: false, repeats: Vec::new() };
        let mut known = HashMap::default();
        let (mut is_open, mut follows_fault, mut joiner) = (false, false, Joiner::default());
        lines::read(file.slice(title.len()..), report, |mut line, report| {
            if let Some(section) = document.sections.last_mut()
                && let Some(code) = keyless(line, section.kind, file)
            {
                let continues = match is_open && !follows_fault {
                    true => section
                        .entries
                        .last_mut()
                        .is_some_and(|[_, value]| joiner.join(value, code, section.kind, file)),
                    false => code.starts_with('|'),
                };
                if continues {
                    return;
                }
            }
            if let ParsedLine::Keyless(code) = line
                && !report.is_full()
            {
                report.add(lines::keyless_fault(code.within(file)));
                line = lines::stand_in(code.within(file));
            }
            follows_fault = matches!(line, ParsedLine::Broken);
            match (line, document.sections.last_mut().filter(|_| is_open)) {
                (ParsedLine::Header(_), _) if report.is_full() => {}
                (ParsedLine::Header(header), _) => {
                    is_open = document.open(header.within(file), file, &mut known, report)
                }
                (ParsedLine::Entry(entry), Some(section)) => section.entries.push(entry),
                (ParsedLine::Broken | ParsedLine::Keyless(_), Some(section)) => section.broken_lines += 1,
                (_, None) => {}
            }
        });
        if let Some(copy) = joiner.finish(file) {
            let copy = joined.get_or_init(|| copy).span();
            document.sections.iter_mut().for_each(|section| section.file = copy);
        }
        document.merge_repeated_poses(report);
        [Kind::View, Kind::Params].into_iter().for_each(|kind| document.amend(kind));
        if report.is_full() { Err(Diagnostic::echo()) } else { Ok(document) }
    }

    /// Starts a section, unless its header is unreadable or a duplicate.
    fn open(
        &mut self,
        header: Span<'a>,
        file: Span<'a>,
        known: &mut HashMap<(Kind, String), Vec<usize>>,
        report: &mut Report,
    ) -> bool {
        let Some((kind, name)) = read_header(header, report) else {
            self.lost_section = true;
            return false;
        };
        let alike = known.entry((kind, name.to_lowercase())).or_default();
        // Quoted names that differ in case alone are different.
        let is_same = |other: &&Section| other.name == name || !(header.ends_with('"') || other.header.ends_with('"'));
        let first = alike.iter().take(64).copied().find(|&index| is_same(&&self.sections[index]));
        // What the window prints may be pasted twice.
        if kind == Kind::Pose {
            self.repeats.extend(first.map(|first| [first, self.sections.len()]));
        } else if let Some(first) =
            first.filter(|_| !kind.is_amendable() || name.is_empty()).map(|index| &self.sections[index])
        {
            report.add(given_twice(&format!("[{header}]"), header, first.header));
            self.lost_section = true;
            return false;
        }
        alike.push(self.sections.len());
        self.sections.push(Section { kind, name, header, entries: Vec::new(), broken_lines: 0, file });
        true
    }

    /// Drops each pose that is given again. That is an error unless it is the same, line for line.
    fn merge_repeated_poses(&mut self, report: &mut Report) {
        let lines = |section: &'_ Section<'a>| {
            Vec::from_iter(section.entries.iter().flatten().map(|own| own.within(section.file).text))
        };
        for [first, again] in self.repeats.iter().map(|pair| pair.map(|index| &self.sections[index])) {
            if lines(first) != lines(again) {
                report.add(given_twice(&format!("[{}]", again.header), again.header, first.header));
                self.lost_section = true;
            }
        }
        let mut repeats = std::mem::take(&mut self.repeats).into_iter().map(|[_, again]| again).peekable();
        let mut indices = 0..;
        self.sections.retain(|_| repeats.next_if_eq(&indices.next().unwrap_or_default()).is_none());
    }

    /// Makes one section of all those of a kind. A key of a named one replaces that of the unnamed one, and of any above.
    fn amend(&mut self, kind: Kind) {
        let mut all: Vec<_> = self.sections.extract_if(.., |section| section.kind == kind).collect();
        all.sort_by_key(|section| !section.name.is_empty());
        let (mut entries, mut replaced) = (Vec::new(), foldhash::HashSet::default());
        for section in all.iter().rev() {
            let key = |entry: &[Extent; 2]| text::free(section.entry(entry).key).to_lowercase();
            entries.extend(section.entries.iter().rev().filter(|entry| !replaced.contains(&key(entry))));
            replaced.extend(section.entries.iter().map(key));
            // Either of these says where the camera is.
            if kind == Kind::View && (replaced.contains("eye") || replaced.contains("from")) {
                replaced.extend(["eye".into(), "from".into()]);
            }
        }
        entries.reverse();
        let broken_lines = all.iter().map(|section| section.broken_lines).sum();
        self.sections.extend(all.into_iter().next().map(|first| Section { entries, broken_lines, ..first }));
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Section<'a>> + Clone {
        self.sections.iter().filter(move |section| section.kind == kind)
    }

    pub fn single(&self, kind: Kind) -> Option<&Section<'a>> {
        self.all(kind).next()
    }

    /// Takes a section out, so that its memory is freed as soon as it is read.
    pub fn remove(&mut self, kind: Kind) -> Option<Section<'a>> {
        Some(self.sections.remove(self.sections.iter().position(|section| section.kind == kind)?))
    }
}

/// The key of a line that would mean something in a section.
fn stray_key(line: Span<'_>) -> Option<Span<'_>> {
    let key = line.slice(..line.find('=')?).trimmed();
    let mut known = Kind::WORDS.iter().flat_map(|(_, kind)| kind.keys().iter().copied()).chain(ShapeKey::words());
    (key.parse::<u64>().is_ok() || known.any(|known| known.eq_ignore_ascii_case(&key))).then_some(key)
}

pub fn given_twice(what: &str, second: Span, first: Span) -> Diagnostic {
    second.error(format!("{what} is given twice")).also(&first.location(), "first given here")
}

/// A header's kind and name. A misspelt kind is reported, and taken for the nearest.
fn read_header(header: Span, report: &mut Report) -> Option<(Kind, String)> {
    let (word, name) = text::split_word(header);
    let kind = Kind::from_word(&word).or_else(|| {
        let fault = header.error(format!("there is no section [{header}]"));
        let near = nearest(&word, Kind::words());
        report.add(match near {
            None if name.is_empty() => fault.hint(format!("an object's section is written [OBJECT {header}]")),
            _ => fault.suggest(&word, Kind::words()),
        });
        Kind::from_word(near?)
    })?;
    if kind.is_named() == name.is_empty() && !kind.is_amendable() {
        if Kind::from_word(&word).is_some() {
            let fault = |problem: &str| header.error(format!("[{}] {problem}", kind.word()));
            report.add(match kind {
                Kind::Objects => fault("takes no name").hint(format!("did you mean [OBJECT {name}]?")),
                _ if kind.is_named() => fault("needs a name").hint(format!("such as [{} main]", kind.word())),
                _ => fault("takes no name"),
            });
        }
        return None;
    }
    Some((kind, text::name(name)))
}

impl<'a> Section<'a> {
    pub fn entry(&self, entry: &[Extent; 2]) -> Entry<'a> {
        Entry { key: entry[0].within(self.file), value: entry[1].within(self.file) }
    }

    /// The entries of a section whose keys are the user's own. A key that is given again is reported and left out.
    pub fn unique_entries(&self, report: &mut Report) -> Vec<Entry<'a>> {
        let mut firsts = HashMap::default();
        let is_first = |entry: &Entry<'a>| {
            let folded = if entry.key.starts_with('"') { entry.key.text.to_owned() } else { entry.key.to_lowercase() };
            let first = *firsts.entry(folded).or_insert(entry.key);
            let is_first = first.range() == entry.key.range();
            if !is_first && !report.is_full() {
                report.add(given_twice(&format!("`{}`", entry.key), entry.key, first));
            }
            is_first
        };
        self.entries.iter().map(|entry| self.entry(entry)).filter(is_first).collect()
    }

    /// The entries of a section whose keys are fixed.
    pub fn fields(&self, report: &mut Report) -> Fields<'a> {
        let mut fields = Fields { keyed: Vec::new(), shapes: Vec::new(), is_damaged: self.broken_lines > 0 };
        let shapes = ShapeKey::words().filter(|_| self.kind == Kind::Object);
        let known = self.kind.keys().iter().copied().chain(shapes);
        for entry in self.entries.iter().map(|entry| self.entry(entry)) {
            let fault = match known.clone().find(|key| key.eq_ignore_ascii_case(&entry.key)) {
                None if report.is_full() => break,
                None => self.unknown_key(entry.key, known.clone()),
                Some(key) if entry.value.is_empty() && !matches!(key, "Desc" | "Name" | "Points" | "Planes") => {
                    entry.key.error(format!("`{key}` has no value"))
                }
                Some(key) => match (ShapeKey::from_word(key), fields.entry(key)) {
                    (_, Some(first)) => given_twice(&format!("`{key}`"), entry.key, first.key),
                    (Some(shape), _) => {
                        fields.shapes.push((shape, entry.value));
                        continue;
                    }
                    (None, None) => {
                        fields.keyed.push((key, entry));
                        continue;
                    }
                },
            };
            report.add(fault);
            fields.is_damaged = true;
        }
        fields
    }

    fn unknown_key<'k>(&self, key: Span, known: impl Iterator<Item = &'k str> + Clone) -> Diagnostic {
        let fault = key.error(format!("[{}] has no key `{key}`", self.kind.word()));
        let home =
            Kind::WORDS.iter().find(|(_, kind)| kind.keys().iter().any(|known| known.eq_ignore_ascii_case(&key)));
        match home.map(|(word, _)| *word).or(ShapeKey::from_word(&key).map(|_| Kind::Object.word())) {
            Some(home) => fault.hint(format!("it belongs in [{home}]")),
            None => fault.suggest(&key, known),
        }
    }
}

/// A section's entries, by key.
pub struct Fields<'a> {
    keyed: Vec<(&'static str, Entry<'a>)>,
    pub shapes: Vec<(ShapeKey, Span<'a>)>,
    /// Whether a line was dropped, so that a missing key may not be the user's mistake.
    pub is_damaged: bool,
}

impl<'a> Fields<'a> {
    pub fn entry(&self, key: &str) -> Option<Entry<'a>> {
        self.keyed.iter().find(|(known, _)| *known == key).map(|&(_, entry)| entry)
    }

    pub fn get(&self, key: &str) -> Option<Span<'a>> {
        self.entry(key).map(|entry| entry.value)
    }

    /// A key's value as `read` makes it, unless it is absent or has a fault.
    pub fn read<T>(&mut self, key: &str, report: &mut Report, read: impl FnOnce(Span<'a>) -> Checked<T>) -> Option<T> {
        let written = self.get(key)?;
        let value = if report.is_full() { None } else { report.take(read(written)) };
        self.is_damaged |= value.is_none();
        value
    }
}
