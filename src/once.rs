//! Values that are worked out on the thread pool when they are first needed.

use std::sync::OnceLock;

/// The lock is not held while it is built, since another of the pool's jobs may ask too, on the same thread.
pub fn get_or_build<T>(cell: &OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let built = build();
        cell.get_or_init(|| built)
    })
}
