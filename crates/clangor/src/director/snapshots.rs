//! Blends snapshots into the buses.

use super::Director;
use super::buses::{MAX_PRODUCT, OPEN_HIGH_PASS, OPEN_LOW_PASS, closed, octaves};

impl Director {
    pub(super) fn set_snapshot(&mut self, name: u32, weight: f32, frame: u64, over: Option<u32>) {
        let Some(index) = self.plan.snapshot_indices.get(name) else {
            return;
        };
        let (snapshot, glide) = (&self.plan.snapshots[index], self.buses.snapshots[index]);
        // A game may ask on every frame.
        if over.is_none() && glide.goal() == weight {
            return;
        }
        let change = weight - glide.at(frame);
        let seconds = change.abs()
            * if change > 0.0 {
                snapshot.fade_in
            } else {
                snapshot.fade_out
            };
        let frames = over.unwrap_or(self.frames(seconds.into()) as u32);
        self.buses.snapshots[index].head_for(weight, frame, frames);
        self.buses.is_stale = true;
    }

    pub(super) fn blend_snapshots(&mut self) {
        let frame = self.block_end();
        for (snapshot, weight) in self.plan.snapshots.iter().zip(&self.buses.snapshots) {
            let weight = weight.at(frame);
            for change in snapshot.buses.iter().filter(|_| weight > 0.0) {
                let own = &mut self.buses.states[change.bus].own;
                let cutoff = |open, hertz| closed(open, octaves(open, hertz) * weight);
                own.gain = (own.gain * (1.0 + (change.gain - 1.0) * weight)).min(MAX_PRODUCT);
                own.pitch = (own.pitch * libm::powf(change.pitch, weight)).min(MAX_PRODUCT);
                own.low_pass = own.low_pass.min(cutoff(OPEN_LOW_PASS, change.low_pass));
                own.high_pass = own.high_pass.max(cutoff(OPEN_HIGH_PASS, change.high_pass));
            }
        }
    }
}
