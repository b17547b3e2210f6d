//! Opens a sound device, and answers for it.

use clangor_device::{Feed, Output, Request};

use super::Engine;
use crate::{Bank, Error, Renderer, Settings};

/// Keeps the device layer's trait out of the public API.
struct Mix(Renderer);

impl Feed for Mix {
    fn fill(&mut self, interleaved: &mut [f32]) {
        self.0.render(interleaved);
    }
}

/// Playing through a sound device. These need the `device` feature.
impl Engine {
    /// An engine that plays through a sound device.
    ///
    /// Having no device is not an error: time passes all the same, and a device is adopted when one
    /// appears.
    ///
    /// # Errors
    /// If a setting is out of range or names an unknown profile.
    pub fn open(bank: Bank, settings: Settings) -> Result<Self, Error> {
        let (mut engine, renderer) = Self::with_renderer(bank, settings)?;
        let Settings {
            rate,
            buffer,
            device,
            server,
            ..
        } = engine.settings.clone();
        let buffer = std::time::Duration::from_secs_f64(buffer);
        let request = Request {
            rate,
            channels: renderer.channels() as u16,
            buffer,
            device,
            server,
        };
        let output = Output::start(Mix(renderer), request);
        engine.output = Some(
            output
                .map_err(|cause| Error::new(format!("cannot start the audio thread: {cause}")))?,
        );
        Ok(engine)
    }

    /// A new engine on the same device, whose banks go on being reloaded.
    pub(crate) fn reopen(mut self) -> Result<Self, Error> {
        self.output = None;
        let engine = Self::open(Bank::joined([&self.bank]), self.settings)?;
        Ok(Self {
            banks: self.banks,
            ..engine
        })
    }

    /// The name of the device in use, if there is one.
    pub fn device(&self) -> Option<String> {
        self.output.as_ref()?.device()
    }

    /// Why there is no device, in words for a user.
    pub(crate) fn device_absence(&self) -> Option<String> {
        self.output.as_ref()?.absence()
    }

    /// How many times the device has run out of audio.
    pub fn underruns(&self) -> u64 {
        self.output.as_ref().map_or(0, |output| output.underruns())
    }
}
