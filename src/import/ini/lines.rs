//! Text to headers and entries. rust-ini gets one line at a time, without its comment: given a whole file it
//! joins stray lines to the next key, and it keeps no positions.

use super::keys::Kind;
use super::text::{self, mask_quotes};
use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Diagnostic, Report, Span};
use ini::{Ini, ParseOption};
use rayon::prelude::*;

/// A byte range in the file. Millions are held at once, so it is smaller than a [`Span`].
#[derive(Clone, Copy)]
pub struct Extent(u32, u32);

impl Extent {
    pub fn of(span: Span) -> Self {
        Self(span.range().start as u32, span.range().end as u32)
    }

    pub fn within(self, file: Span<'_>) -> Span<'_> {
        file.slice(self.0 as usize..self.1 as usize)
    }
}

#[derive(Clone, Copy)]
pub enum ParsedLine {
    /// What is between the brackets.
    Header(Extent),
    Entry([Extent; 2]),
    /// A fault, unless it continues the line above.
    Keyless(Extent),
    /// A line whose fault has been reported.
    Broken,
}

/// Reads pieces on all threads and hands the results to `take` in order, until the report is full. It works in batches,
/// to limit how many results are held at once.
pub fn in_parallel<P: Sync, T: Send>(
    pieces: &[P],
    report: &mut Report,
    read: impl Fn(&P, &mut Report) -> T + Sync,
    mut take: impl FnMut(T, &mut Report),
) {
    for wave in pieces.chunks(16 * rayon::current_num_threads()) {
        let read = |piece| {
            let mut found = Report::default();
            (read(piece, &mut found), found)
        };
        for (result, found) in wave.par_iter().map(read).collect::<Vec<_>>() {
            report.absorb(found);
            if report.is_full() {
                return;
            }
            take(result, report);
        }
    }
}

/// Hands each line of `text` to `take`.
pub fn read(text: Span, report: &mut Report, mut take: impl FnMut(ParsedLine, &mut Report)) {
    const PIECE: usize = 1 << 16;
    let mut pieces = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let least = rest.floor_char_boundary(PIECE);
        let end = rest[least..].find('\n').map_or(rest.len(), |at| least + at + 1);
        pieces.push(rest.slice(..end));
        rest = rest.slice(end..);
    }
    let read = |piece: &Span, report: &mut Report| {
        let mut lines = Vec::new();
        for line in piece.text.split('\n').map(|line| piece.narrow(line).trimmed()) {
            if report.is_full() {
                break;
            }
            lines.extend(read_line(line, report));
        }
        lines
    };
    in_parallel(&pieces, report, read, |lines, report| lines.into_iter().for_each(|line| take(line, report)));
}

fn read_line(line: Span, report: &mut Report) -> Option<ParsedLine> {
    let masked = mask_quotes(&line);
    let end =
        masked.match_indices([';', '#']).find(|&(at, _)| starts_comment(&masked, at)).map_or(line.len(), |(at, _)| at);
    let (code, comment) = (line.slice(..end).trimmed(), line.slice(end..));
    if code.is_empty() {
        return None;
    }
    let read = check_characters(code, comment).and_then(|()| split(code, &masked[..code.len()]));
    Some(report.take(read).unwrap_or_else(|| stand_in(code)))
}

/// What a line with a fault is taken for. One that looks like a header is one, so that its keys are not blamed as well.
pub fn stand_in(code: Span) -> ParsedLine {
    match code.text.strip_prefix('[').or(is_bare_header(code).then_some(code.text)) {
        Some(inner) => ParsedLine::Header(Extent::of(code.narrow(inner.split(']').next().unwrap_or(inner)).trimmed())),
        None => ParsedLine::Broken,
    }
}

/// Whether a line is a section's header without its opening bracket.
pub fn is_bare_header(code: Span) -> bool {
    let (word, name) = text::split_word(code);
    let name = name.trim_end_matches(']');
    Kind::from_word(&word)
        .is_some_and(|kind| kind.is_named() != name.is_empty() && !name.contains([' ', '=', ':', ',']))
}

fn starts_comment(line: &str, at: usize) -> bool {
    let stands_alone =
        line[..at].ends_with(char::is_whitespace) && line[at + 1..].chars().next().is_none_or(char::is_whitespace);
    line[at..].starts_with(';') || at == 0 || stands_alone
}

fn check_characters(code: Span, comment: Span) -> Checked<()> {
    if !code.is_ascii()
        && let Some(at) = code.find(char::REPLACEMENT_CHARACTER)
    {
        return Err(code.slice(at..at + 3).error("this character is not valid UTF-8").hint("save the file as UTF-8"));
    }
    // In `1,5;2` the rest is no comment.
    let Some(rest) = comment.strip_prefix(';') else { return Ok(()) };
    let rest = rest.split(" ;").next().and_then(|rest| rest.split(" #").next()).unwrap_or(rest);
    let is_numeric = |c: char| c.is_ascii_digit() || ",;.+-eE \t".contains(c);
    let starts_number = rest.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
    if starts_number && rest.chars().all(is_numeric) && code.ends_with(|c: char| c.is_ascii_digit()) {
        let fault = comment.slice(..1).error("numbers are separated by commas, and use a decimal point");
        return Err(fault.hint("write `1.5, 2`, not `1,5;2`; if this is a comment, put a space after the `;`"));
    }
    Ok(())
}

fn split(code: Span, masked: &str) -> Checked<ParsedLine> {
    let options = ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
    let parsed = Ini::load_from_str_opt(masked, options).ok();
    if masked.starts_with('[') {
        let name = parsed.as_ref().and_then(|parsed| parsed.sections().flatten().next());
        return match (name, masked.find(']').map(|at| code.slice(at + 1..).trimmed())) {
            (_, Some(extra)) if !extra.is_empty() => Err(extra.error("a section's header stands alone on its line")),
            (Some(name), _) => Ok(ParsedLine::Header(Extent::of(code.slice(1..).trimmed().slice(..name.len())))),
            (None, _) => Err(code.error("this section's header has no closing `]`")),
        };
    }
    match parsed.as_ref().and_then(|parsed| parsed.iter().next()?.1.iter().next()) {
        Some((key, value)) => {
            Ok(ParsedLine::Entry([code.slice(..key.len()), code.slice(code.len() - value.len()..)].map(Extent::of)))
        }
        None if code.starts_with(['=', ':']) => Err(code.slice(..1).error("this line has no key")),
        None => Ok(ParsedLine::Keyless(Extent::of(code))),
    }
}

/// The fault of a line that has no key and continues none.
pub fn keyless_fault(code: Span) -> Diagnostic {
    if is_bare_header(code) {
        let fault = code.error("a section's header goes in square brackets");
        return fault.hint(format!("write [{}]", code.trim_end_matches(']')));
    }
    if code.starts_with('|') {
        return code.slice(..1).error("a `|` continues the line above, but no value is there");
    }
    code.error("this line has no `=`").hint(match code.split_once(char::is_whitespace) {
        _ if code.contains(',') && !code.starts_with(char::is_alphabetic) => {
            "to continue the line above, end that with a comma".into()
        }
        Some((key, value)) if code.len() < 60 && key.chars().all(char::is_alphanumeric) => {
            format!("write `{key} = {}`, or start the line with `;` if it is a comment", value.trim())
        }
        _ => "a line is `key = value`, a `[SECTION]`, or a comment that starts with `;`".into(),
    })
}
