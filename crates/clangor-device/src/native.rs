//! The system's own audio API, through `cpal`.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use clangor_dsp::BLOCK;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
    SupportedBufferSize, SupportedStreamConfig,
};

use super::backend::{Ended, HANG};
use super::convert::{Converter, Shape};
use super::output::Shared;
use super::speakers::{self, Speaker};
use super::{Device, Request};

/// How often the device thread looks at a playing stream.
const WATCH: Duration = Duration::from_millis(50);

/// The sample formats that can be written, best first, each with the function that opens a stream.
const FORMATS: [(SampleFormat, Build); 10] = [
    format::<f32>(),
    format::<f64>(),
    format::<i32>(),
    format::<u32>(),
    format::<cpal::I24>(),
    format::<cpal::U24>(),
    format::<i16>(),
    format::<u16>(),
    format::<i8>(),
    format::<u8>(),
];

type Build = fn(&Opening, StreamConfig) -> Result<Stream, cpal::Error>;

const fn format<T: SizedSample + FromSample<f32>>() -> (SampleFormat, Build) {
    (T::FORMAT, |opening, config| opening.build::<T>(config))
}

/// Plays until the device is lost or the source is closed.
pub(super) fn play(shared: &Arc<Shared>) -> Ended {
    let (faults, reported) = mpsc::sync_channel(8);
    let opening = Opening {
        speakers: speakers::layout(shared.request.channels)?,
        device: find(&shared.request)?,
        shared,
        faults,
    };
    let mut name = name_of(&opening.device);
    let stream = opening.start();
    let _stream = stream.map_err(|error| format!("`{name}` cannot be opened: {error}"))?;
    shared.status.set_latency(shared.request.buffer);
    shared.status.opened(&name);

    // Turns of the loop are counted, so that time for which the whole process was stopped is not.
    let mut stalled = Duration::ZERO;
    while !shared.source.is_closed() {
        thread::park_timeout(WATCH);
        for fault in reported.try_iter() {
            if fault.kind() != ErrorKind::DeviceChanged {
                return Err(format!("`{name}` failed: {fault}"));
            }
            name = name_of(&find(&shared.request)?);
            shared.status.opened(&name);
        }
        stalled = (stalled + WATCH).min(shared.source.unheard_for());
        if stalled > HANG + shared.request.buffer {
            return Err(format!("`{name}` has stopped taking sound"));
        }
    }
    Err("the output was closed".to_owned())
}

pub(super) fn devices() -> Vec<Device> {
    let devices = host().output_devices().into_iter().flatten();
    let describe = |device: cpal::Device| {
        let name = name_of(&device);
        let description = device
            .description()
            .map_or(name.clone(), |it| it.name().to_owned());
        Device { name, description }
    };
    devices.map(describe).collect()
}

fn host() -> cpal::Host {
    // ALSA would print to standard error at every failed attempt, several times a second. This
    // sends the calling thread's complaints to a fresh buffer instead.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    cpal::default_host()
}

fn name_of(device: &cpal::Device) -> String {
    device
        .id()
        .map_or_else(|_| "unnamed".to_owned(), |id| id.id().to_owned())
}

fn find(request: &Request) -> Result<cpal::Device, String> {
    let host = host();
    match &request.device {
        Some(name) => host
            .device_by_id(&cpal::DeviceId::new(host.id(), name))
            .ok_or_else(|| format!("there is no device named `{name}`")),
        None => host
            .default_output_device()
            .ok_or_else(|| "there is no device".to_owned()),
    }
}

/// Everything that a stream is made from.
struct Opening<'a> {
    device: cpal::Device,
    shared: &'a Arc<Shared>,
    /// The feed's.
    speakers: &'static [Speaker],
    faults: SyncSender<cpal::Error>,
}

impl Opening<'_> {
    /// Starts the stream that needs the least conversion. Devices refuse some of what they offer,
    /// so their own buffer size, and then their own format, are tried next.
    fn start(&self) -> Result<Stream, cpal::Error> {
        let usual = self.device.default_output_config()?;
        let closest = self.closest_config(usual.sample_rate());
        let mut failure = cpal::Error::new(ErrorKind::UnsupportedConfig);
        for offer in closest.into_iter().chain([usual]) {
            let Some(rank) = rank(offer.sample_format()) else {
                continue;
            };
            let (_, build) = FORMATS[rank];
            for buffer_size in [self.period(&offer), BufferSize::Default] {
                let stream = build(
                    self,
                    StreamConfig {
                        buffer_size,
                        ..offer.config()
                    },
                );
                match stream.and_then(|stream| stream.play().map(|()| stream)) {
                    Ok(stream) => return Ok(stream),
                    Err(error) => failure = error,
                }
            }
        }
        Err(failure)
    }

    fn closest_config(&self, usual_rate: u32) -> Option<SupportedStreamConfig> {
        let Request { rate, channels, .. } = self.shared.request;
        let offers = self
            .device
            .supported_output_configs()
            .ok()?
            .filter_map(|range| {
                let rate = if range.contains_rate(rate) {
                    rate
                } else {
                    usual_rate
                };
                let offer = range.try_with_sample_rate(rate)?;
                Some((rank(offer.sample_format())?, offer))
            });
        let closest = offers.min_by_key(|(rank, offer)| {
            let loses_channels = offer.channels() < channels;
            let spare_channels = offer.channels().abs_diff(channels);
            (
                loses_channels,
                offer.sample_rate() != rate,
                spare_channels,
                *rank,
            )
        });
        closest.map(|(_, offer)| offer)
    }

    /// Half the buffer, since a device plays one period while the next is filled.
    fn period(&self, offer: &SupportedStreamConfig) -> BufferSize {
        let seconds = self.shared.request.buffer.as_secs_f64() / 2.0;
        let frames = (seconds * f64::from(offer.sample_rate())) as u32;
        BufferSize::Fixed(match *offer.buffer_size() {
            SupportedBufferSize::Range { min, max } => frames.min(max).max(min),
            SupportedBufferSize::Unknown => frames,
        })
    }

    fn build<T: SizedSample + FromSample<f32>>(
        &self,
        config: StreamConfig,
    ) -> Result<Stream, cpal::Error> {
        let (rate, speakers) = (self.shared.request.rate, self.speakers);
        let from = Shape {
            rate,
            channels: speakers.len(),
            speakers,
        };
        let speakers = &device_speakers(config.channels);
        let to = Shape {
            rate: config.sample_rate,
            channels: config.channels.into(),
            speakers,
        };
        let mut converter = Converter::new(from, to);
        let mut block = vec![0.0; BLOCK * to.channels];
        // Full scale is one step more than an integer holds, and the 24-bit types would wrap.
        let ceiling = if T::FORMAT.is_float() {
            1.0
        } else {
            1.0 - f32::EPSILON
        };

        let shared = Arc::clone(self.shared);
        let fill = move |out: &mut [T], info: &cpal::OutputCallbackInfo| {
            for out in out.chunks_mut(block.len()) {
                let block = &mut block[..out.len()];
                converter.fill(block, |feed| shared.source.play(feed));
                for (slot, sample) in out.iter_mut().zip(block) {
                    *slot = T::from_sample(sample.clamp(-1.0, ceiling));
                }
            }
            let time = info.timestamp();
            let queued = time.playback.saturating_duration_since(time.callback);
            shared.status.set_latency(queued + converter.delay());
        };

        let (shared, faults) = (Arc::clone(self.shared), self.faults.clone());
        let report = move |fault: cpal::Error| match fault.kind() {
            ErrorKind::Xrun => shared.status.count_underrun(),
            ErrorKind::RealtimeDenied => {}
            // If the queue is full, it already holds what the device thread needs to know.
            _ => drop(faults.try_send(fault)),
        };
        self.device
            .build_output_stream(config, fill, report, Some(HANG))
    }
}

fn rank(format: SampleFormat) -> Option<usize> {
    FORMATS.iter().position(|(known, _)| *known == format)
}

/// A device with an unusual number of channels is taken to have a stereo pair on its first two.
fn device_speakers(channels: u16) -> Vec<Speaker> {
    let stereo = &[Speaker::Left, Speaker::Right];
    let mut speakers = speakers::layout(channels).unwrap_or(stereo).to_vec();
    if cfg!(target_os = "linux") {
        // ALSA has the rear pair before the centre.
        speakers.sort_by_key(|speaker| match speaker {
            Speaker::Centre | Speaker::Lfe => 1,
            Speaker::SideLeft | Speaker::SideRight => 2,
            _ => 0,
        });
    }
    speakers
}
