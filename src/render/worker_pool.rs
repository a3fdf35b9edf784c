//! Shares jobs among threads.
//!
//! A parallel iterator would put the calling thread to sleep and wake it again, which takes as long as a simple frame
//! does. Here the caller works too, and each thread keeps its own scratch memory from frame to frame.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Scratch memory for each thread.
#[derive(Default)]
pub struct WorkerPool<Scratch> {
    scratch_memory: Vec<Scratch>,
}

impl<Scratch: Default + Send> WorkerPool<Scratch> {
    /// Does every job, in no fixed order. `count` may be an estimate: it only decides how many threads are woken.
    pub fn run<Job>(
        &mut self,
        count: usize,
        jobs: impl Iterator<Item = Job> + Send,
        work: impl Fn(&mut Scratch, Job) + Sync,
    ) {
        let threads = count.clamp(1, rayon::current_num_threads());
        if self.scratch_memory.len() < threads {
            self.scratch_memory.resize_with(threads, Scratch::default);
        }
        let jobs = Mutex::new(jobs);
        let next = || locked(&jobs).next();
        let run = |scratch: &mut Scratch| std::iter::from_fn(next).for_each(|job| work(scratch, job));
        let (caller, helpers) = self.scratch_memory[..threads].split_at_mut(1);
        rayon::in_place_scope(|scope| {
            for helper in helpers {
                scope.spawn(|_| run(helper));
            }
            run(&mut caller[0]);
        });
    }

    pub fn scratch_memory(&mut self) -> &mut [Scratch] {
        &mut self.scratch_memory
    }
}

/// Locks a mutex, ignoring poison: rayon already passes a worker's panic on to the caller.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
