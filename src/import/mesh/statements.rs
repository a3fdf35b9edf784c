//! The lines and words of OBJ and MTL files.

use crate::diagnostic::Span;

/// Each line's first word, and the rest of it. A backslash at its end joins the next line on.
pub fn statements(file: Span<'_>) -> impl Iterator<Item = (&str, Span<'_>)> {
    let ends = file.text.match_indices('\n').map(|(at, _)| at).filter(move |&at| !file[..at].ends_with('\\'));
    let mut start = 0;
    ends.chain([file.len()]).map(move |end| {
        let line = file.slice(std::mem::replace(&mut start, end + 1)..end).trimmed();
        let length = line.find([' ', '\t', '\\']).unwrap_or(line.len());
        let rest = line.slice(length..).trimmed();
        (&line.text[..length], rest.narrow(rest.text.trim_start_matches("\\\n")).trimmed())
    })
}

/// Those before any comment.
pub fn words(rest: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    let words = rest.text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
    words
        .map(|word| word.strip_suffix('\\').unwrap_or(word))
        .filter(|word| !word.is_empty())
        .map(move |word| rest.narrow(word))
}
