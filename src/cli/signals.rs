//! An interrupt removes any half-written file. A signal that was ignored, as under `nohup`, stays ignored.

use anyhow::Result;
use armini::abandon_and_exit;

/// Blocks the signals that are ignored, since the handler takes them all. Call it before any thread starts.
#[cfg(target_os = "linux")]
pub fn block_ignored() {
    use nix::sys::signal::{SigSet, Signal};
    // `sigaction` would tell too, but has no safe form.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let ignored = Signal::iterator().filter(|&signal| mask.unwrap_or(0) >> (signal as i32 - 1) & 1 == 1);
    SigSet::from_iter(ignored).thread_block().expect("any set of signals can be blocked");
}

/// Call it before writing a file.
pub fn tidy_on_interrupt() -> Result<()> {
    // Where they are not blocked, one ignored signal means that none is handled.
    let set_handler = if cfg!(target_os = "linux") { ctrlc::set_handler } else { ctrlc::try_set_handler };
    match set_handler(|| abandon_and_exit(130)) {
        Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        outcome => Ok(outcome?),
    }
}
