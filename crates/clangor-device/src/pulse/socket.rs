//! Whole packets in and out, with no wait that cannot end.

use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use pulseaudio::protocol::DESCRIPTOR_SIZE;

use super::address;

/// The longest that one read or write waits.
const SLICE: Duration = Duration::from_millis(20);

/// Room for any packet that comes during playback. Only lists of devices need more.
const INBOX_BYTES: usize = 16 * 1024;

/// The protocol's own limit.
const LONGEST_PACKET: usize = 16 * 1024 * 1024;

/// A connection to a server, as a stream of packets.
pub(crate) struct Socket {
    stream: UnixStream,
    inbox: Vec<u8>,
    /// The part of `inbox` that has been received and not yet taken.
    unread: Range<usize>,
}

impl Socket {
    /// Connects to `server`, or to the one that the environment gives. Does not wait.
    pub(crate) fn connect(server: Option<&str>) -> Result<Self, String> {
        let mut failures = Vec::new();
        for path in address::sockets(server, |name| std::env::var_os(name))? {
            let cause = match Self::connect_to(&path) {
                Ok(socket) => return Ok(socket),
                Err(error) if is_wait(&error) => "it does not answer".to_owned(),
                Err(error) => error.kind().to_string().replace("entity ", ""),
            };
            failures.push(format!("{} ({cause})", path.display()));
        }
        Err(format!(
            "there is no PulseAudio or PipeWire server at {}",
            failures.join(" or ")
        ))
    }

    fn connect_to(path: &Path) -> io::Result<Self> {
        // The standard library's `connect` would wait for ever on a hung server with a full queue.
        let stream = UnixStream::from(OwnedFd::from(mio::net::UnixStream::connect(path)?));
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(SLICE))?;
        stream.set_write_timeout(Some(SLICE))?;
        Ok(Self {
            stream,
            inbox: vec![0; INBOX_BYTES],
            unread: 0..0,
        })
    }

    /// Sends what it can of `bytes` in a short wait, and returns how much that was.
    pub(super) fn send(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.stream.write(bytes) {
            Err(error) if is_wait(&error) => Ok(0),
            result => result,
        }
    }

    /// The body of the next packet, if it is complete after a short wait.
    pub(super) fn receive(&mut self) -> io::Result<Option<&[u8]>> {
        if self.unread.len() < self.packet_length() {
            self.read_more()?;
        }
        let (start, length) = (self.unread.start, self.packet_length());
        if self.unread.len() < length {
            return Ok(None);
        }
        self.unread.start += length;
        Ok(Some(&self.inbox[start + DESCRIPTOR_SIZE..start + length]))
    }

    /// The least that the next packet takes, header included, going by what has arrived of it.
    fn packet_length(&self) -> usize {
        let stated = self.inbox[self.unread.clone()].first_chunk();
        DESCRIPTOR_SIZE.saturating_add(stated.map_or(0, |word| u32::from_be_bytes(*word) as usize))
    }

    fn read_more(&mut self) -> io::Result<()> {
        let needed = self.packet_length();
        if needed > LONGEST_PACKET {
            return Err(ErrorKind::InvalidData.into());
        }
        self.inbox.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        self.inbox.resize(needed.max(self.inbox.len()), 0);
        match self.stream.read(&mut self.inbox[self.unread.end..]) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => self.unread.end += count,
            Err(error) if is_wait(&error) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

fn is_wait(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
    )
}
