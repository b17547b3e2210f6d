//! Playback. The server asks for audio as it needs it, and converts it for the device.

use std::ffi::CString;
use std::time::{Duration, Instant, SystemTime};

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    ChannelMap, ChannelPosition, Command, CreatePlaybackStreamReply, GetSinkInfo, LatencyParams,
    PlaybackLatency, PlaybackStreamParams, Prop, Props, PulseError, SampleFormat, SampleSpec,
};

use super::Socket;
use super::connection::{Connection, Fault};
use crate::Request;
use crate::output::Shared;
use crate::speakers::{self, Speaker};

/// How often the latency is asked for. The answer also shows that an idle server is alive.
const PING: Duration = Duration::from_millis(250);

/// The most frames that are sent at once.
const CHUNK: usize = 1024;

/// The tag of the question about latency.
const LATENCY: u32 = 1;

/// The tag of the question whether the sink that the stream was moved from still exists.
const OLD_SINK: u32 = 2;

/// A playback stream.
pub(crate) struct Stream<'a> {
    connection: Connection<'a>,
    shared: &'a Shared,
    channel: u32,
    sink_index: u32,
    sink_name: String,
    /// Bytes that the server has asked for and not been sent.
    owed: usize,
    samples: Vec<f32>,
    pinged_at: Instant,
}

impl<'a> Stream<'a> {
    pub(crate) fn open(socket: Socket, shared: &'a Shared) -> Result<Self, String> {
        let request = &shared.request;
        let create = Command::CreatePlaybackStream(parameters(request)?);
        let mut connection = Connection::open(socket, Some(&shared.source))?;
        let reply: CreatePlaybackStreamReply = match (connection.ask(&create), &request.device) {
            (Err(Fault::Refused(PulseError::NoEntity)), Some(name)) => {
                return Err(format!("the sound server has no device named `{name}`"));
            }
            (Err(Fault::Refused(PulseError::NoEntity)), None) => {
                return Err("the sound server has no device".to_owned());
            }
            (reply, _) => reply?,
        };

        let samples = vec![0.0; CHUNK * usize::from(request.channels)];
        connection.reserve(samples.len());
        let stream = Self {
            connection,
            shared,
            channel: reply.channel,
            sink_index: reply.sink_index,
            sink_name: reply
                .sink_name
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            owed: reply.requested_bytes as usize,
            samples,
            pinged_at: Instant::now(),
        };
        stream.report_latency(reply.stream_latency, reply.buffer_attr.target_length.into());
        shared.status.opened(&stream.sink_name);
        Ok(stream)
    }

    /// Sends the audio that is owed, and acts on the next message if one comes in a short wait.
    /// It allocates only when the device changes.
    pub(crate) fn serve(&mut self) -> Result<(), String> {
        self.send_audio()?;
        if self.pinged_at.elapsed() >= PING {
            self.pinged_at = Instant::now();
            // The server only echoes the time.
            let question = LatencyParams {
                channel: self.channel,
                now: SystemTime::UNIX_EPOCH,
            };
            self.connection
                .send(LATENCY, &Command::GetPlaybackLatency(question))?;
        }

        let Some(message) = self.connection.receive()? else {
            return Ok(());
        };
        let status = &self.shared.status;
        match (&message.command, message.tag) {
            (Command::Request(request), _) => self.owed += request.length as usize,
            (Command::Underflow(_), _) => status.count_underrun(),
            (Command::Reply, LATENCY) => {
                let timing: PlaybackLatency = message.reply()?;
                let queued = timing.write_offset.saturating_sub(timing.read_offset);
                self.report_latency(timing.sink_usec, queued.try_into().unwrap_or(0));
            }
            (Command::PlaybackStreamKilled(_), _) => {
                return Err(format!("the device `{}` was removed", self.sink_name));
            }
            // The server moves a stream both when the user chooses another device and when its
            // own is removed. Only the second is a loss.
            (Command::PlaybackStreamMoved(moved), _) => {
                let old = GetSinkInfo {
                    index: Some(self.sink_index),
                    name: None,
                };
                self.sink_index = moved.device_index;
                self.sink_name = moved.device_name.to_string_lossy().into_owned();
                self.connection.send(OLD_SINK, &Command::GetSinkInfo(old))?;
            }
            (Command::Reply, OLD_SINK) => status.opened(&self.sink_name),
            (Command::Error(_), OLD_SINK) => {
                status.lost("the device was removed");
                status.opened(&self.sink_name);
            }
            _ => {}
        }
        Ok(())
    }

    fn send_audio(&mut self) -> Result<(), Fault> {
        let frame_bytes = frame_bytes(&self.shared.request) as usize;
        while self.owed >= frame_bytes {
            let bytes = (self.owed / frame_bytes).min(CHUNK) * frame_bytes;
            let samples = &mut self.samples[..bytes / size_of::<f32>()];
            self.shared.source.play(samples);
            self.connection.send_audio(self.channel, samples)?;
            self.owed -= bytes;
        }
        Ok(())
    }

    fn report_latency(&self, sink_micros: u64, queued_bytes: u64) {
        let request = &self.shared.request;
        let queued = Duration::from_secs(queued_bytes / frame_bytes(request)) / request.rate.max(1);
        self.shared
            .status
            .set_latency(Duration::from_micros(sink_micros) + queued);
    }
}

fn frame_bytes(request: &Request) -> u64 {
    u64::from(request.channels) * size_of::<f32>() as u64
}

fn parameters(request: &Request) -> Result<PlaybackStreamParams, String> {
    let speakers = ChannelMap::new(speakers::layout(request.channels)?.iter().map(position));
    let sink_name = request.device.as_deref().map(CString::new).transpose();
    let bytes_in = |time| (request.frames_in(time) * frame_bytes(request)) as u32;
    let mut props = Props::new();
    props.set(Prop::MediaName, c"Game audio");
    props.set(Prop::MediaRole, c"game");
    Ok(PlaybackStreamParams {
        sample_spec: SampleSpec {
            format: SampleFormat::Float32Le,
            channels: speakers.num_channels(),
            sample_rate: request.rate,
        },
        channel_map: speakers,
        sink_name: sink_name.map_err(|_| "a device's name cannot hold a zero byte")?,
        buffer_attr: BufferAttr {
            target_length: bytes_in(request.buffer),
            minimum_request_length: bytes_in(request.buffer / 4),
            ..BufferAttr::default()
        },
        props,
        flags: StreamFlags {
            // The target then covers the device's own buffer as well as the server's.
            adjust_latency: true,
            // Sound meant for one device must not come out of another when that one goes.
            no_move: request.device.is_some(),
            ..StreamFlags::default()
        },
        ..PlaybackStreamParams::default()
    })
}

fn position(speaker: &Speaker) -> ChannelPosition {
    match speaker {
        Speaker::Mono => ChannelPosition::Mono,
        Speaker::Left => ChannelPosition::FrontLeft,
        Speaker::Right => ChannelPosition::FrontRight,
        Speaker::Centre => ChannelPosition::FrontCenter,
        Speaker::Lfe => ChannelPosition::Lfe,
        Speaker::RearLeft => ChannelPosition::RearLeft,
        Speaker::RearRight => ChannelPosition::RearRight,
        Speaker::SideLeft => ChannelPosition::SideLeft,
        Speaker::SideRight => ChannelPosition::SideRight,
    }
}
