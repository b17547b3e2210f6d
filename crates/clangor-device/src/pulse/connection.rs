//! Signing in, and commands with replies.

use std::ffi::CString;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use pulseaudio::protocol::{
    self, AuthParams, AuthReply, Command, CommandReply, Prop, Props, ProtocolError, PulseError,
    SetClientNameReply, TagStructReader,
};

use super::Socket;
use crate::backend::HANG;
use crate::source::Source;

/// The most of [`HANG`] that one wait counts for. If this process is stopped for a while, as by a
/// debugger, the server is not to blame.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

const COOKIE_BYTES: usize = 256;

/// The tag of the commands that [`Connection::ask`] sends. A reply carries its command's tag.
const ASKED: u32 = 0;

/// Why a connection cannot go on.
pub(super) enum Fault {
    /// Our own side is closing.
    Closed,
    Hung,
    Disconnected,
    Refused(PulseError),
    Garbled(ProtocolError),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidData => Self::Garbled(error.into()),
            _ => Self::Disconnected,
        }
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Closed => "the output was closed".to_owned(),
            Fault::Hung => "the sound server does not answer".to_owned(),
            Fault::Disconnected => "the sound server closed the connection".to_owned(),
            Fault::Refused(PulseError::AccessDenied) => "the sound server denies access".to_owned(),
            Fault::Refused(error) => format!("the sound server refused a request ({error:?})"),
            Fault::Garbled(error) => format!("the sound server cannot be understood ({error})"),
        }
    }
}

/// A command or a reply from the server.
pub(super) struct Message<'a> {
    pub(super) tag: u32,
    pub(super) command: Command,
    rest: &'a [u8],
    version: u16,
}

impl Message<'_> {
    /// What a [`Command::Reply`] carries.
    pub(super) fn reply<T: CommandReply>(mut self) -> Result<T, Fault> {
        let mut reader = TagStructReader::new(&mut self.rest, self.version);
        reader.read().map_err(Fault::Garbled)
    }
}

/// A signed-in connection. Every call fails once the server has hung or the source is closed.
pub(super) struct Connection<'a> {
    socket: Socket,
    version: u16,
    outbox: Vec<u8>,
    watchdog: Watchdog<'a>,
}

impl<'a> Connection<'a> {
    pub(super) fn open(socket: Socket, source: Option<&'a Source>) -> Result<Self, Fault> {
        let version = protocol::MAX_VERSION;
        let watchdog = Watchdog {
            source,
            waited: Duration::ZERO,
            checked_at: Instant::now(),
        };
        let mut connection = Self {
            socket,
            version,
            outbox: Vec::new(),
            watchdog,
        };

        let (supports_shm, supports_memfd) = (false, false);
        let auth = AuthParams {
            version,
            supports_shm,
            supports_memfd,
            cookie: cookie(),
        };
        let server: AuthReply = connection.ask(&Command::Auth(auth))?;
        connection.version = version.min(server.version);
        connection.ask::<SetClientNameReply>(&Command::SetClientName(identity()))?;
        Ok(connection)
    }

    /// Sends a command and waits for its reply, passing over anything else.
    pub(super) fn ask<T: CommandReply>(&mut self, command: &Command) -> Result<T, Fault> {
        self.send(ASKED, command)?;
        loop {
            match self.receive()? {
                Some(
                    message @ Message {
                        command: Command::Reply,
                        ..
                    },
                ) => return message.reply(),
                Some(Message {
                    command: Command::Error(error),
                    ..
                }) => {
                    return Err(Fault::Refused(error));
                }
                _ => {}
            }
        }
    }

    pub(super) fn send(&mut self, tag: u32, command: &Command) -> Result<(), Fault> {
        self.outbox.clear();
        protocol::encode_command_message(&mut self.outbox, tag, command, self.version)
            .map_err(Fault::Garbled)?;
        self.flush()
    }

    /// Sends audio. This allocates only for more than has been sent at once before.
    pub(super) fn send_audio(&mut self, channel: u32, samples: &[f32]) -> Result<(), Fault> {
        let length = size_of_val(samples) as u32;
        let flags = protocol::DescriptorFlags::empty();
        let header = protocol::Descriptor {
            length,
            channel,
            offset: 0,
            flags,
        };
        self.outbox.clear();
        protocol::write_descriptor(&mut self.outbox, &header).map_err(Fault::Garbled)?;
        self.outbox
            .extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
        self.flush()
    }

    /// Makes room to send `samples` samples at once.
    pub(super) fn reserve(&mut self, samples: usize) {
        self.outbox
            .reserve(protocol::DESCRIPTOR_SIZE + samples * size_of::<f32>());
    }

    /// The next message, if one comes in a short wait.
    pub(super) fn receive(&mut self) -> Result<Option<Message<'_>>, Fault> {
        self.watchdog.check()?;
        let Some(mut rest) = self.socket.receive()? else {
            return Ok(None);
        };
        self.watchdog.waited = Duration::ZERO;
        // A newer server may send notices that the crate cannot read. None of them needs an answer.
        let version = self.version;
        let parsed = Command::read_tag_prefixed(&mut rest, version).ok();
        Ok(parsed.map(|(tag, command)| Message {
            tag,
            command,
            rest,
            version,
        }))
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let mut sent = 0;
        while sent < self.outbox.len() {
            self.watchdog.check()?;
            sent += self.socket.send(&self.outbox[sent..])?;
        }
        Ok(())
    }
}

/// Ends waits that should not go on.
struct Watchdog<'a> {
    source: Option<&'a Source>,
    /// How long the server has been silent.
    waited: Duration,
    checked_at: Instant,
}

impl Watchdog<'_> {
    fn check(&mut self) -> Result<(), Fault> {
        let now = Instant::now();
        self.waited += LONGEST_WAIT.min(now - self.checked_at);
        self.checked_at = now;
        if self.source.is_some_and(Source::is_closed) {
            Err(Fault::Closed)
        } else if self.waited > HANG {
            Err(Fault::Hung)
        } else {
            Ok(())
        }
    }
}

/// The user's cookie. Most servers go by the socket's owner, but all insist on the right length.
fn cookie() -> Vec<u8> {
    let stored = pulseaudio::cookie_path_from_env().and_then(|path| fs::read(path).ok());
    let mut cookie = stored.unwrap_or_default();
    cookie.resize(COOKIE_BYTES, 0);
    cookie
}

/// How the game appears in the desktop's volume controls.
fn identity() -> Props {
    let program = env::current_exe().ok();
    let name = program.and_then(|path| CString::new(path.file_stem()?.as_encoded_bytes()).ok());
    let mut props = Props::new();
    props.set(Prop::ApplicationName, name.as_deref().unwrap_or(c"Clangor"));
    props
}
