use std::sync::Arc;

use crate::channel::Gauge;
use crate::{EmitterId, InstanceId, Status};

/// Hands out instance ids. One is free again when its last event has come back from the renderer.
pub(super) struct Handles {
    /// For each index that has been used, the generation that is using it now, and the emitter that it is on.
    slots: Vec<Option<(u32, Option<EmitterId>)>>,
    free: Vec<u32>,
    issued: u32,
    gauges: Arc<[Gauge]>,
}

impl Handles {
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            issued: 0,
            gauges: Arc::new([]),
        }
    }

    /// Raises the number of handles, and returns the gauges that the renderer should write from now on.
    pub fn grow(&mut self, capacity: usize) -> Arc<[Gauge]> {
        let gauges: Arc<[Gauge]> = (0..capacity).map(|_| Gauge::default()).collect();
        gauges
            .iter()
            .zip(self.gauges.iter())
            .for_each(|(new, old)| new.copy(old));
        self.gauges = gauges.clone();
        gauges
    }

    pub fn capacity(&self) -> usize {
        self.gauges.len()
    }

    pub fn in_use(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn take(&mut self, emitter: Option<EmitterId>) -> Option<InstanceId> {
        if self.free.is_empty() && self.slots.len() < self.capacity() {
            self.free.push(self.slots.len() as u32);
            self.slots.push(None);
        }
        let id = InstanceId {
            index: self.free.pop()?,
            ..self.void()
        };
        self.slots[id.index as usize] = Some((id.generation, emitter));
        self.gauges[id.index as usize].set(Status::Waiting, 0, 1);
        Some(id)
    }

    /// An id like no other, for a play that never reaches the renderer.
    pub fn void(&mut self) -> InstanceId {
        self.issued = self.issued.wrapping_add(1);
        InstanceId {
            index: u32::MAX,
            generation: self.issued,
        }
    }

    /// Returns the emitter that it was on.
    pub fn release(&mut self, id: InstanceId) -> Option<EmitterId> {
        self.gauge(id)?;
        self.free.push(id.index);
        self.slots[id.index as usize].take()?.1
    }

    /// `None` if the id is no longer in use.
    pub fn gauge(&self, id: InstanceId) -> Option<&Gauge> {
        let index = id.index as usize;
        ((*self.slots.get(index)?)?.0 == id.generation).then(|| &self.gauges[index])
    }
}
