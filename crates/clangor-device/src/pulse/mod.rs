//! The PulseAudio protocol, which PipeWire also speaks. No system library is linked.
//!
//! | Module | Job |
//! |---|---|
//! | `address` | Where the server listens |
//! | `socket` | Whole packets in and out, with no wait that cannot end |
//! | `connection` | Signing in, and commands with replies |
//! | `stream` | Playback |
//!
//! The `pulseaudio` crate encodes the messages. Its client is not used, as that needs a cookie,
//! hides underruns and clears a mebibyte for each read.

mod address;
mod connection;
mod socket;
mod stream;

use pulseaudio::protocol::{Command, SinkInfoList};

pub use address::sockets;
pub(super) use socket::Socket;
pub(super) use stream::Stream;

use super::Device;
use super::backend::Ended;
use super::output::Shared;
use connection::Connection;

/// Plays until the device is lost or the source is closed.
pub(super) fn play(socket: Socket, shared: &Shared) -> Ended {
    let mut stream = Stream::open(socket, shared)?;
    loop {
        stream.serve()?;
    }
}

/// The server's sinks.
pub(super) fn devices(socket: Socket) -> Result<Vec<Device>, String> {
    let mut connection = Connection::open(socket, None)?;
    let sinks: SinkInfoList = connection.ask(&Command::GetSinkInfoList)?;
    let devices = sinks.iter().map(|sink| {
        let description = sink.description.as_ref().unwrap_or(&sink.name);
        Device {
            name: sink.name.to_string_lossy().into_owned(),
            description: description.to_string_lossy().into_owned(),
        }
    });
    Ok(devices.collect())
}
