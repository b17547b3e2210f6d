use std::ops::Range;
use std::sync::Arc;

use clangor_formats::soundfont::Zone;

use super::Tape;
use crate::bank::{Clip, ClipData, StreamFile};
use crate::layout::{Outlay, Route};

pub(super) enum Audio {
    Clip(Clip),
    /// What the game writes as it goes.
    Pushed(Arc<Tape>),
}

/// Audio that voices can play, and how its channels reach the speakers.
pub(crate) struct Source {
    pub(super) audio: Audio,
    /// One for each channel.
    pub(super) routes: Box<[Route]>,
    rate: u32,
    /// Where it begins in its clip's data, which the zones of an instrument share.
    pub(super) first: usize,
    /// How a note plays it, and the hash of its sample's name.
    zone: Option<Box<(Zone, u32)>>,
}

impl Source {
    pub fn new(clip: Clip, outlay: Outlay) -> Self {
        let routes = routes(outlay, clip.channels, clip.channel_mask);
        Self {
            rate: clip.rate,
            routes,
            audio: Audio::Clip(clip),
            first: 0,
            zone: None,
        }
    }

    /// One zone of an instrument, as a mono clip that begins at `first` in its data.
    pub fn of_zone(clip: Clip, first: usize, zone: Zone, sample: u32) -> Self {
        Self {
            first,
            zone: Some(Box::new((zone, sample))),
            ..Self::new(clip, Outlay::default())
        }
    }

    pub fn pushed(tape: Arc<Tape>, rate: u32, channels: usize, outlay: Outlay) -> Self {
        Self {
            audio: Audio::Pushed(tape),
            routes: routes(outlay, channels, 0),
            rate,
            first: 0,
            zone: None,
        }
    }

    /// Whether this is `clip`'s audio.
    pub fn plays(&self, clip: &Clip) -> bool {
        let shape = |clip: &Clip| {
            (
                clip.rate,
                clip.channels,
                clip.channel_mask,
                clip.loop_region.clone(),
            )
        };
        self.clip()
            .is_some_and(|own| shape(own) == shape(clip) && own.data == clip.data)
    }

    /// The tape that the game writes, if it is pushed audio.
    pub fn pushed_tape(&self) -> Option<&Arc<Tape>> {
        match &self.audio {
            Audio::Pushed(tape) => Some(tape),
            Audio::Clip(_) => None,
        }
    }

    pub fn zone(&self) -> Option<&Zone> {
        self.zone.as_ref().map(|zone| &zone.0)
    }

    /// The hash of the name of a zone's sample, or else 0.
    pub fn sample(&self) -> u32 {
        self.zone.as_ref().map_or(0, |zone| zone.1)
    }

    #[inline]
    pub fn rate(&self) -> f64 {
        self.rate.into()
    }

    #[inline]
    pub fn hertz(&self) -> u32 {
        self.rate
    }

    #[inline]
    pub fn channels(&self) -> usize {
        self.routes.len()
    }

    /// Its length, which for pushed audio is not known until the game has finished.
    #[inline]
    pub fn frames(&self) -> Option<u64> {
        match &self.audio {
            Audio::Clip(clip) => Some(clip.frames),
            Audio::Pushed(tape) => tape.length(),
        }
    }

    /// The file to stream, if it is not in memory.
    #[inline]
    pub fn file(&self) -> Option<&StreamFile> {
        match &self.clip()?.data {
            ClipData::File(file) => Some(file),
            ClipData::I16(_) | ClipData::F32(_) => None,
        }
    }

    #[inline]
    pub fn is_pushed(&self) -> bool {
        self.clip().is_none()
    }

    /// The frames that repeat when it loops. Each bound that is given, and fits, replaces the file's own.
    pub fn loop_region(&self, start: Option<u64>, end: Option<u64>) -> Option<Range<u64>> {
        let clip = self.clip()?;
        let own = clip.loop_region.clone().unwrap_or(0..clip.frames);
        let region = start.unwrap_or(own.start)..end.unwrap_or(own.end).min(clip.frames);
        Some(if region.is_empty() { own } else { region })
    }

    fn clip(&self) -> Option<&Clip> {
        match &self.audio {
            Audio::Clip(clip) => Some(clip),
            Audio::Pushed(_) => None,
        }
    }
}

fn routes(outlay: Outlay, channels: usize, mask: u32) -> Box<[Route]> {
    (0..channels)
        .map(|channel| outlay.route(channel, channels, mask))
        .collect()
}
