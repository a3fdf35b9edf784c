//! Names the characters that come with text from a web page or a word processor, and look like others or like nothing.

/// What the first such character in `text` is, and what to type instead.
pub fn lookalike(text: &str) -> Option<String> {
    text.chars().find_map(|found| {
        let (name, plain) = match found {
            '–' => ("an en dash", '-'),
            '—' | '―' => ("an em dash", '-'),
            '‐' | '‑' | '‒' | '−' | '－' => ("a typeset dash", '-'),
            '“' | '”' | '„' | '″' | '«' | '»' => ("a curly quote", '"'),
            '‘' | '’' | '‚' | '′' => ("a curly quote", '\''),
            '×' => ("a times sign", '*'),
            '，' => ("a full-width comma", ','),
            '＝' => ("a full-width equals sign", '='),
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => ("a typeset space", ' '),
            _ => return invisible(found.encode_utf8(&mut [0; 4])),
        };
        Some(format!("`{found}` is {name} (U+{:04X}); type `{plain}` instead", u32::from(found)))
    })
}

/// The same for a character that does not show at all.
pub fn invisible(text: &str) -> Option<String> {
    Some(format!("there is an invisible character here, {}; delete it", first_invisible(text)?))
}

/// Its code point.
pub fn first_invisible(text: &str) -> Option<String> {
    let is_invisible = |c: &char| {
        matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
            || (c.is_control() && !c.is_whitespace())
    };
    let found = text.chars().find(is_invisible)?;
    Some(format!("U+{:04X}", u32::from(found)))
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::Source;

    fn said(line: &str, marked: std::ops::Range<usize>) -> String {
        Source::new("a.ini", line.into(), None).span().slice(marked).error("wrong").to_string()
    }

    #[test]
    fn a_lookalike_is_named_only_where_it_is_marked() {
        assert!(said("a = –1", 4..8).contains("en dash (U+2013)"));
        assert!(said("a = “b”", 4..7).contains("curly quote (U+201C)"));
        assert!(!said("a = –1", 0..1).contains("dash"));
    }

    #[test]
    fn an_invisible_character_is_named_wherever_it_is_on_the_line() {
        assert!(said("a = 1\u{200b}", 0..1).contains("U+200B"));
    }
}
