//! What the game may ask: the device, its latency, and events.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::DeviceEvent;

/// The most events that are kept for a game that does not take them.
const EVENT_CAPACITY: usize = 32;

/// The lock is taken only when the device changes; what changes during play is atomic.
#[derive(Default)]
pub(super) struct Status {
    state: Mutex<State>,
    changed: Condvar,
    latency_nanos: AtomicU64,
    underruns: AtomicU64,
}

#[derive(Default)]
struct State {
    /// The device's name, or why there is none. Unknown until the first attempt ends.
    device: Option<Result<String, String>>,
    events: VecDeque<DeviceEvent>,
}

impl State {
    fn change(&mut self, device: Result<String, String>) {
        let was_absent = matches!(self.device, Some(Err(_)));
        self.events.extend(match device.clone() {
            Ok(name) if was_absent => Some(DeviceEvent::Opened { name }),
            Err(reason) if !was_absent => Some(DeviceEvent::Lost { reason }),
            _ => None,
        });
        if self.events.len() > EVENT_CAPACITY {
            // The oldest go as a pair, so that the rest still alternate and end with the truth.
            self.events.drain(..2);
        }
        self.device = Some(device);
    }
}

impl Status {
    pub(super) fn opened(&self, name: &str) {
        self.state().change(Ok(name.to_owned()));
        self.changed.notify_all();
    }

    pub(super) fn lost(&self, reason: &str) {
        self.set_latency(Duration::ZERO);
        self.state().change(Err(reason.to_owned()));
        self.changed.notify_all();
    }

    /// Waits until it is known whether there is a device. After `limit`, there is taken to be none.
    pub(super) fn await_first_attempt(&self, limit: Duration) {
        let unknown = |state: &mut State| state.device.is_none();
        let waited = self
            .changed
            .wait_timeout_while(self.state(), limit, unknown);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if unknown(&mut state) {
            state.change(Err("the sound system does not answer".to_owned()));
        }
    }

    pub(super) fn device(&self) -> Option<Result<String, String>> {
        self.state().device.clone()
    }

    /// While the device is changing, events wait for a later call.
    pub(super) fn next_event(&self) -> Option<DeviceEvent> {
        self.state.try_lock().ok()?.events.pop_front()
    }

    pub(super) fn set_latency(&self, latency: Duration) {
        self.latency_nanos.store(latency.as_nanos() as u64, Relaxed);
    }

    pub(super) fn latency(&self) -> Duration {
        Duration::from_nanos(self.latency_nanos.load(Relaxed))
    }

    pub(super) fn count_underrun(&self) {
        self.underruns.fetch_add(1, Relaxed);
    }

    pub(super) fn underruns(&self) -> u64 {
        self.underruns.load(Relaxed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_events_is_bounded_and_keeps_the_newest() {
        let status = Status::default();
        for round in 0..1000 {
            status.lost("unplugged");
            status.opened(&round.to_string());
        }
        let events: Vec<_> = std::iter::from_fn(|| status.next_event()).collect();
        let lost = DeviceEvent::Lost {
            reason: "unplugged".to_owned(),
        };
        let round = |round: i32| {
            [
                lost.clone(),
                DeviceEvent::Opened {
                    name: round.to_string(),
                },
            ]
        };
        assert_eq!(events, (984..1000).flat_map(round).collect::<Vec<_>>());
    }
}
