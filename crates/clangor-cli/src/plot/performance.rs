//! The picture of a performance: its waveform, spectrogram and voices, on one time axis.

use std::path::Path;

use clangor::{Event, Layout};

use super::axes::{self, HEADER, MARGIN, PAGE_WIDTH, RULER_HEIGHT, TimeAxis};
use super::canvas::Canvas;
use super::levels::{Levels, speakers};
use super::spectrogram::Spectrogram;
use super::timeline;
use super::voices::Voices;
use super::waveform::Waveform;
use crate::draft::Draft;
use crate::failure::{Failure, Result};

/// Takes audio and events as they come, in pieces of any size, and in the end draws them.
///
/// Its memory does not grow with the length. Time 0 for events is the first frame of the audio.
pub struct Plot {
    draft: Draft,
    title: String,
    rate: u32,
    waveform: Waveform,
    spectrogram: Spectrogram,
    voices: Voices,
}

impl Plot {
    /// Fails at once if `path` cannot be written.
    pub fn create(path: &Path, title: &str, rate: u32, layout: Layout) -> Result<Self> {
        let names: Vec<_> = speakers(layout).into_iter().map(|(name, _)| name).collect();
        Ok(Self {
            draft: Draft::create(path)?,
            title: title.to_owned(),
            rate,
            waveform: Waveform::new(rate, &names),
            spectrogram: Spectrogram::new(rate, names.len()),
            voices: Voices::new(rate),
        })
    }

    /// Takes whole frames.
    pub fn add_audio(&mut self, interleaved: &[f32]) {
        self.waveform.add(interleaved);
        self.spectrogram.add(interleaved);
    }

    pub fn add_event(&mut self, event: &Event) {
        if let Event::Sound(event) = event {
            self.voices.add(event);
        }
    }

    /// Draws the picture, which is then ready to be published.
    pub fn finish(mut self, levels: &Levels) -> Result<Draft> {
        let frames = self.waveform.frames().max(1);
        let seconds = frames as f64 / f64::from(self.rate);
        let time = TimeAxis(0.0..seconds);
        let roster = self.voices.finish(frames as i64, timeline::MOST_ROWS);
        let waves = self.waveform.place(HEADER);
        let spectra = Spectrogram::place(waves);
        let voices = timeline::place(&roster, spectra.below(0, RULER_HEIGHT));

        let mut canvas = Canvas::new(PAGE_WIDTH, voices.bottom() + RULER_HEIGHT + MARGIN);
        let caption = format!("{seconds:.3} seconds at {} Hz: {levels}", self.rate);
        axes::header(&mut canvas, &self.title, &caption);
        self.waveform.draw(&mut canvas, waves, &time);
        self.spectrogram.draw(&mut canvas, spectra, &time);
        time.ruler(&mut canvas, spectra);
        timeline::draw(&roster, &mut canvas, voices, &time);
        time.ruler(&mut canvas, voices);

        let written = canvas.write_png(&mut self.draft, &self.title);
        written.map_err(|cause| Failure::writing(self.draft.path(), &cause))?;
        Ok(self.draft)
    }
}
