//! Small helps for writing messages.

/// The name that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 200;
    if word.len() > LONGEST_NAME {
        return None;
    }
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = (length + 1) / 3;
    names
        .filter(|name| name.len() <= 4 * LONGEST_NAME && name.chars().count().abs_diff(length) <= allowed + 1)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// `1 joint`, `2 joints`.
pub fn count(how_many: usize, noun: &str) -> String {
    format!("{how_many} {noun}{}", if how_many == 1 { "" } else { "s" })
}

/// `` `a`, `b` and `c` ``, cut short if there are many.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 8;
    let mut names = names.into_iter();
    let mut quoted: Vec<_> = names.by_ref().take(MOST).map(|name| format!("`{name}`")).collect();
    let last = match names.count() {
        0 => quoted.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if quoted.is_empty() { last } else { format!("{} and {last}", quoted.join(", ")) }
}

/// A number to six significant digits, with no trailing zeros.
pub fn number(value: f64) -> String {
    significant(value, 6, 1e-6)
}

/// The same, but rounded so that it still lies between two bounds when it is typed back.
pub fn number_between(value: f64, bounds: [f64; 2]) -> String {
    // A bound that is itself the result of rounding, such as 89.99999999999999, may be given as 90.
    let slack = 1e-12 * value.abs().max(1.0);
    let within = bounds[0].min(bounds[1]) - slack..=bounds[0].max(bounds[1]) + slack;
    let candidates = (6..17).flat_map(|digits| {
        let last_place = 10_f64.powf(value.abs().log10().floor() + 1.0 - digits as f64);
        [0.0, -0.5, 0.5].map(|shift| significant(value + shift * last_place, digits, 1e-6))
    });
    let mut sound = candidates.filter(|text| text.parse().is_ok_and(|typed| within.contains(&typed)));
    sound.next().unwrap_or_else(|| value.to_string())
}

/// A number to so many digits. One below `least_plain`, or from 1e12 up, gets an exponent.
pub fn significant(value: f64, digits: usize, least_plain: f64) -> String {
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (least_plain..1e12).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_spellings() {
        let names = ["Offset", "Axis", "jib"];
        assert_eq!(nearest("ofset", names.into_iter()), Some("Offset"));
        assert_eq!(nearest("jip", names.into_iter()), Some("jib"));
        assert_eq!(nearest("weight", names.into_iter()), None);
    }

    #[test]
    fn rounds_toward_the_inside_of_a_range() {
        let limit = 1.5_f64.to_degrees();
        assert_eq!([number_between(limit, [0.0, limit]), number_between(limit, [limit, 90.0])], ["85.9436", "85.9437"]);
        assert_eq!(number_between(-limit, [0.0, -limit]), "-85.9436");
        assert_eq!(number_between(89.99999999999999, [0.0, 89.99999999999999]), "90");
        assert!((number_between(limit, [limit; 2]).parse::<f64>().unwrap() - limit).abs() < 1e-10);
    }

    #[test]
    fn words_numbers_and_lists() {
        assert_eq!([number(0.1 + 0.2), number(-0.0), number(75.10004), number(2e-9)], ["0.3", "0", "75.1", "2e-9"]);
        assert_eq!([list(["a"]), list(["a", "b", "c"])], ["`a`", "`a`, `b` and `c`"]);
    }
}
