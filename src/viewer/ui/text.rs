//! Making text fit.

use crate::diagnostic::number;

/// A number rounded to the third digit of `scale`, for where there is little room.
pub fn brief(value: f64, scale: f64) -> String {
    let step = 10_f64.powf(scale.abs().max(1e-30).log10().floor() - 2.0);
    number((value / step).round() * step)
}

/// Breaks a line into lines of at most so many characters, at spaces where it can.
pub fn wrap(line: &str, columns: usize) -> Vec<&str> {
    let (mut lines, mut rest) = (Vec::new(), line);
    while let Some((limit, _)) = rest.char_indices().nth(columns.max(1)) {
        let end = rest[..limit].rfind(' ').filter(|&space| space > limit / 2).map_or(limit, |space| space + 1);
        lines.push(&rest[..end]);
        rest = &rest[end..];
    }
    lines.push(rest);
    lines
}
