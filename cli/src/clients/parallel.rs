//! A few calls at a time.

use std::sync::Mutex;

/// Each client is a Python process, and Cloud Scheduler takes 500 changes a minute.
const AT_A_TIME: usize = 4;

/// The results are in the order of the items.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let queue = Mutex::new(items.iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let mut results: Vec<(usize, R)> = std::thread::scope(|threads| {
        let worker = || Vec::from_iter(std::iter::from_fn(next).map(|(index, item)| (index, work(item))));
        let workers: Vec<_> = (0..AT_A_TIME.min(items.len())).map(|_| threads.spawn(worker)).collect();
        workers
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
