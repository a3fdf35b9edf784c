//! The lines and words of OBJ and MTL files.

use crate::diagnostic::Span;

/// Each line's first word, and the rest of it. A backslash at its end joins the next line on.
pub fn statements(file: Span<'_>) -> impl Iterator<Item = (&str, Span<'_>)> {
    let mut rest = Some(file.text);
    std::iter::from_fn(move || {
        let (text, mut end) = (rest?, 0);
        let line = loop {
            let length = line_length(&text.as_bytes()[end..]);
            end += length;
            if end == text.len() || length == 0 || text.as_bytes()[end - 1] != b'\\' {
                break text[..end].trim_ascii();
            }
            end += 1;
        };
        rest = text.get(end + 1..);
        let length = line.bytes().position(|byte| matches!(byte, b' ' | b'\t' | b'\\')).unwrap_or(line.len());
        let mut after = line[length..].trim_ascii_start();
        while let Some(next) = after.strip_prefix("\\\n") {
            after = next.trim_ascii_start();
        }
        Some((&line[..length], file.narrow(after)))
    })
}

/// Lines are short, so this tests eight bytes at once with no setting up.
fn line_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    let (words, tail) = bytes.as_chunks();
    for (index, word) in words.iter().enumerate() {
        let others = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'\n'));
        if let zeros @ 1.. = others.wrapping_sub(ONES) & !others & (ONES << 7) {
            return index * 8 + zeros.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + tail.iter().position(|&byte| byte == b'\n').unwrap_or(tail.len())
}

/// Those before any comment.
pub fn words(rest: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    let words = rest.text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
    words
        .map(|word| word.strip_suffix('\\').unwrap_or(word))
        .filter(|word| !word.is_empty())
        .map(move |word| rest.narrow(word))
}
