//! Waiting on a condition.

use std::thread;
use std::time::{Duration, Instant};

/// Long enough for a very busy machine.
const LIMIT: Duration = Duration::from_secs(60);

/// Calls `poll` until it gives a value. Panics after a minute, saying `what` was awaited.
#[track_caller]
pub fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(start.elapsed() < LIMIT, "timed out waiting: {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Calls `condition` until it holds. Panics after a minute, saying `what` was awaited.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}
