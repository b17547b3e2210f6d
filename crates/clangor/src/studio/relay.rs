//! Passes the mix to a page, as stereo frames of little-endian floats.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rtrb::Consumer;
use tungstenite::Message;

use super::http::{Socket, next_message};
use super::hub::{Hub, lock};
use crate::layout::Outlay;
use crate::{Layout, Settings};

/// One page hears the mix at a time, since two would only echo each other. It is the last to have asked.
pub(super) struct Tap {
    mix: Mutex<Consumer<f32>>,
    hearer: Arc<AtomicU64>,
    hearers: AtomicU64,
    pub rate: u32,
    /// Each channel's gains on the left and on the right.
    fold: Vec<[f32; 2]>,
}

impl Tap {
    pub fn new(mix: Consumer<f32>, hearer: Arc<AtomicU64>, settings: &Settings) -> Self {
        let (layout, channels) = (settings.layout, settings.layout.channels());
        let stereo = Outlay {
            layout: Layout::Stereo,
            upmixes: false,
        };
        let fold = |channel| {
            let [left, right, ..] = stereo
                .route(channel, channels, layout.channel_mask())
                .direct;
            [left, right]
        };
        Self {
            mix: Mutex::new(mix),
            hearer,
            hearers: AtomicU64::new(0),
            rate: settings.rate,
            fold: (0..channels).map(fold).collect(),
        }
    }

    /// All that has been mixed since the last call.
    fn drain(&self) -> Vec<u8> {
        let mut mix = lock(&self.mix);
        let count = mix.slots();
        let samples: Vec<f32> = mix.read_chunk(count).into_iter().flatten().collect();
        let side = |frame: &[f32], side: usize| -> f32 {
            let channels = frame.iter().zip(&self.fold);
            channels.map(|(sample, gains)| sample * gains[side]).sum()
        };
        (samples.chunks_exact(self.fold.len()))
            .flat_map(|frame| [side(frame, 0), side(frame, 1)])
            .flat_map(f32::to_le_bytes)
            .collect()
    }
}

/// Runs until the page goes, another takes over or the studio closes.
pub(super) fn run(socket: &mut Socket, hub: &Hub) {
    let tap = &hub.tap;
    let me = tap.hearers.fetch_add(1, Relaxed) + 1;
    // What is there is from before this page.
    tap.drain();
    tap.hearer.store(me, Relaxed);
    while next_message(socket).is_ok()
        && tap.hearer.load(Relaxed) == me
        && !hub.is_closed.load(Relaxed)
    {
        let frames = tap.drain();
        if !frames.is_empty() && socket.send(Message::binary(frames)).is_err() {
            break;
        }
    }
    _ = tap.hearer.compare_exchange(me, 0, Relaxed, Relaxed);
}
