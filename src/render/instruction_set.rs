//! Chooses the SIMD instruction set: the processor's best, unless the environment caps it.

use fearless_simd::Level;
use std::sync::LazyLock;

const VARIABLE: &str = "ARMINI_SIMD";
/// Those of one processor family run from the least to the best.
const NAMES: [&str; 5] = ["sse2", "sse4.2", "avx2", "avx512", "neon"];

static CHOSEN: LazyLock<Result<Level, String>> =
    LazyLock::new(|| capped(Level::new(), &std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy()));

/// The level to draw with, or why the environment names none.
pub fn chosen_level() -> Result<Level, String> {
    CHOSEN.clone()
}

/// A cap that the processor does not reach changes nothing.
fn capped(best: Level, cap: &str) -> Result<Level, String> {
    let name = cap.trim().to_lowercase();
    if !(name.is_empty() || NAMES.contains(&name.as_str())) {
        return Err(format!("{VARIABLE} is `{cap}`, but must be one of {}", NAMES.join(", ")));
    }
    let lower = match name.as_str() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "sse2" => best.as_sse2().map(Level::Sse2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "sse4.2" => best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx2" => best.as_avx2().map(Level::Avx2),
        _ => None,
    };
    Ok(lower.unwrap_or(best))
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn a_cap_lowers_the_level_and_never_raises_it() {
        let best = Level::new();
        let least = capped(best, "sse2").unwrap();
        assert!(least.as_sse4_2().is_none());
        assert!(capped(least, "avx2").unwrap().as_sse4_2().is_none());
        let avx2 = capped(best, " AVX2").unwrap();
        assert_eq!((avx2.as_avx2().is_some(), avx2.as_avx512().is_some()), (best.as_avx2().is_some(), false));
        assert_eq!(capped(best, "").unwrap().as_avx512().is_some(), best.as_avx512().is_some());
    }
}
