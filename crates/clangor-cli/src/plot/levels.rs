//! Peak and loudness, by ITU-R BS.1770.

use std::fmt;

use clangor::Layout;
use ebur128::{Channel, EbuR128, Mode};

/// Loudness is measured over blocks of this length.
const BLOCK_SECONDS: f64 = 0.4;
/// More than the delay of the filter that finds peaks between samples.
const TAIL_FRAMES: usize = 64;
const ACCEPTED: &str = "the meter takes every rate and layout that the mixer does";

/// Each channel's name, and its place for the meter, which adds 1.5 dB from 60° to 120° off centre.
pub fn speakers(layout: Layout) -> Vec<(&'static str, Channel)> {
    let rears = match layout {
        Layout::Surround50 | Layout::Surround51 => [Channel::LeftSurround, Channel::RightSurround],
        _ => [Channel::Mp135, Channel::Mm135],
    };
    let by_bit = [
        (0x1, "Left", Channel::Left),
        (0x2, "Right", Channel::Right),
        (0x4, "Centre", Channel::Center),
        (0x8, "LFE", Channel::Unused),
        (0x10, "Rear left", rears[0]),
        (0x20, "Rear right", rears[1]),
        (0x200, "Side left", Channel::Mp090),
        (0x400, "Side right", Channel::Mm090),
    ];
    if layout == Layout::Mono {
        return vec![("Mono", Channel::Center)];
    }
    let present = (by_bit.into_iter()).filter(|(bit, ..)| layout.channel_mask() & bit != 0);
    present.map(|(_, name, place)| (name, place)).collect()
}

/// Takes audio as it comes, and gives its [`Levels`].
pub struct Meter {
    meter: EbuR128,
    samples: usize,
}

impl Meter {
    pub fn new(rate: u32, layout: Layout) -> Self {
        let places = speakers(layout).into_iter().map(|(_, place)| place);
        let places: Vec<_> = places.collect();
        let mode = Mode::I | Mode::SAMPLE_PEAK | Mode::TRUE_PEAK;
        let mut meter = EbuR128::new(places.len() as u32, rate, mode).expect(ACCEPTED);
        meter.set_channel_map(&places).expect(ACCEPTED);
        Self { meter, samples: 0 }
    }

    /// Takes whole frames.
    pub fn add_audio(&mut self, interleaved: &[f32]) {
        self.meter.add_frames_f32(interleaved).expect(ACCEPTED);
        self.samples = self.samples.saturating_add(interleaved.len());
    }

    pub fn finish(mut self) -> Levels {
        let channels = self.meter.channels();
        let silence = |frames: usize| vec![0.0; frames * channels as usize];
        let block = (BLOCK_SECONDS * f64::from(self.meter.rate())).round() as usize;
        let frames = self.samples / channels as usize;
        // The meter rounds each quarter of a block to whole frames, which may add two.
        self.add_audio(&silence((block + 2).saturating_sub(frames)));
        let loudness = self.meter.loudness_global().expect(ACCEPTED);
        self.add_audio(&silence(TAIL_FRAMES));
        let [peak, true_peak] = [EbuR128::sample_peak, EbuR128::true_peak].map(|read| {
            let peaks = (0..channels).map(|channel| read(&self.meter, channel).expect(ACCEPTED));
            20.0 * libm::log10(peaks.fold(0.0, f64::max))
        });
        Levels {
            peak,
            true_peak,
            loudness,
            is_padded: frames < block,
        }
    }
}

/// How loud some audio is. It is displayed as a phrase, in lower case.
pub struct Levels {
    peak: f64,
    true_peak: f64,
    loudness: f64,
    /// Whether the audio was shorter than a block, and silence made up the rest.
    is_padded: bool,
}

impl fmt::Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (peak, true_peak, loudness) = (self.peak, self.true_peak, self.loudness);
        if peak == f64::NEG_INFINITY {
            return f.write_str("silence");
        }
        write!(f, "peak {peak:.1} dBFS, true peak {true_peak:.1} dBTP, ")?;
        match loudness.is_finite() {
            true => write!(f, "loudness {loudness:.1} LUFS")?,
            false => f.write_str("loudness below -70 LUFS")?,
        }
        if self.is_padded {
            write!(f, " over {BLOCK_SECONDS} s")?;
        }
        Ok(())
    }
}
