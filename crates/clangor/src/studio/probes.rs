//! The studio's rings to and from the audio thread. Until a page asks for something, a block only finds them empty.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rtrb::{Consumer, Producer, RingBuffer};

use super::snapshot::{Load, Snapshot};
use crate::Settings;
use crate::director::Director;

/// Blocks that are timed after each snapshot, in case another is asked for.
const BLOCKS_TIMED: u32 = 256;
/// The mix that may wait for a page, in seconds. Any more is dropped.
const TAP_SECONDS: f64 = 0.5;

/// The audio thread's ends of the rings. They are made when a studio opens, and sent over.
struct Instruments {
    blank: Consumer<Box<Snapshot>>,
    filled: Producer<Box<Snapshot>>,
    mix: Producer<f32>,
    hearer: Arc<AtomicU64>,
}

/// The studio's ends. There is only one snapshot, so each of its rings always has room.
pub(super) struct Lenses {
    pub blank: Producer<Box<Snapshot>>,
    pub filled: Consumer<Box<Snapshot>>,
    /// Whole frames, interleaved.
    pub mix: Consumer<f32>,
    /// The connection that the mix is copied for, or 0.
    pub hearer: Arc<AtomicU64>,
}

pub(crate) struct GameProbes(Option<Producer<Instruments>>);

pub(crate) struct AudioProbes {
    arriving: Consumer<Instruments>,
    instruments: Option<Instruments>,
    filling: Option<Box<Snapshot>>,
    load: Load,
    blocks_to_time: u32,
}

pub(crate) fn probes() -> (GameProbes, AudioProbes) {
    let (sending, arriving) = RingBuffer::new(1);
    let audio = AudioProbes {
        arriving,
        instruments: None,
        filling: None,
        load: Load::default(),
        blocks_to_time: 0,
    };
    (GameProbes(Some(sending)), audio)
}

impl GameProbes {
    /// Works only once, since the audio thread could not free the rings that it had before.
    pub(super) fn attach(&mut self, settings: &Settings) -> Option<Lenses> {
        let frames = (TAP_SECONDS * f64::from(settings.rate)) as usize;
        let (send_blank, blank) = RingBuffer::new(1);
        let (send_filled, filled) = RingBuffer::new(1);
        let (send_mix, mix) = RingBuffer::new(frames * settings.layout.channels());
        let hearer = Arc::<AtomicU64>::default();
        let instruments = Instruments {
            blank,
            filled: send_filled,
            mix: send_mix,
            hearer: hearer.clone(),
        };
        self.0.take()?.push(instruments).ok()?;
        Some(Lenses {
            blank: send_blank,
            filled,
            mix,
            hearer,
        })
    }
}

impl AudioProbes {
    /// The time, if a page wants to know the load.
    #[inline]
    pub fn begin_block(&self) -> Option<Instant> {
        (self.blocks_to_time > 0).then(Instant::now)
    }

    pub fn end_block(&mut self, began: Option<Instant>, director: &Director, block: &[f32]) {
        if self.instruments.is_none() {
            self.instruments = self.arriving.pop().ok();
        }
        let Some(instruments) = &mut self.instruments else {
            return;
        };
        if instruments.hearer.load(Relaxed) != 0
            && let Ok(room) = instruments.mix.write_chunk_uninit(block.len())
        {
            room.fill_from_iter(block.iter().copied());
        }

        self.filling = self.filling.take().or_else(|| instruments.blank.pop().ok());
        if let Some(mut snapshot) = self.filling.take_if(|it| director.describe(it)) {
            snapshot.load = mem::take(&mut self.load);
            self.blocks_to_time = BLOCKS_TIMED;
            _ = instruments.filled.push(snapshot);
        }
        if let Some(spent) = began.map(|began| began.elapsed()) {
            self.blocks_to_time -= 1;
            self.load = Load {
                blocks: self.load.blocks + 1,
                total: self.load.total + spent,
                longest: self.load.longest.max(spent),
            };
        }
    }
}
