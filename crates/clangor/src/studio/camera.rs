//! Sends a snapshot to the audio thread to be filled, when a page wants a new picture.

use std::sync::Arc;

use rtrb::{Consumer, Producer};

use super::reports::Picture;
use super::snapshot::Snapshot;

/// All pages share one, so that more of them cost the audio thread no more.
pub(super) struct Camera {
    blank: Producer<Box<Snapshot>>,
    filled: Consumer<Box<Snapshot>>,
    /// The snapshot, unless the audio thread has it.
    spare: Option<Box<Snapshot>>,
    latest: Option<Arc<Picture>>,
    taken: u64,
}

impl Camera {
    pub fn new(blank: Producer<Box<Snapshot>>, filled: Consumer<Box<Snapshot>>) -> Self {
        Self {
            blank,
            filled,
            spare: Some(Box::default()),
            latest: None,
            taken: 0,
        }
    }

    /// A picture whose serial number is above `seen`. If there is none yet, one is on its way. This never waits.
    pub fn picture_after(&mut self, seen: u64) -> Option<Arc<Picture>> {
        if let Ok(snapshot) = self.filled.pop() {
            if snapshot.is_whole() {
                self.taken += 1;
                self.latest = Some(Arc::new(Picture::new(self.taken, (*snapshot).clone())));
            }
            self.spare = Some(snapshot);
        }
        let newer = self.latest.clone().filter(|it| it.serial > seen);
        if let Some(mut snapshot) = self.spare.take_if(|_| newer.is_none()) {
            snapshot.renew();
            _ = self.blank.push(snapshot);
        }
        newer
    }

    /// The serial number of the last picture that may show the past, for a page that has just come.
    pub fn last_stale(&self) -> u64 {
        self.taken + u64::from(self.spare.is_none())
    }

    pub fn forget_picture(&mut self) {
        self.latest = None;
    }
}
