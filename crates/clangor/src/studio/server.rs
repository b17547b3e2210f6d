//! Listens on the loopback address, and gives each connection a thread.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::http::{self, Refusal};
use super::hub::Hub;
use super::{files, relay, session};

/// Any more wait in the system's queue until one of these has ended.
const MOST_CONNECTIONS: usize = 64;
const PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Server {
    pub address: SocketAddr,
    hub: Arc<Hub>,
    doorman: Option<JoinHandle<()>>,
}

impl Server {
    /// Takes `port`, or one of the system's choosing if that is in use.
    pub fn bind(port: u16) -> io::Result<TcpListener> {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Err(cause) if cause.kind() == ErrorKind::AddrInUse => {
                TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            }
            result => result,
        }
    }

    pub fn start(listener: TcpListener, hub: Arc<Hub>) -> io::Result<Self> {
        let (address, shared) = (listener.local_addr()?, hub.clone());
        let doorman = spawn(move || take_connections(&listener, address.port(), &shared))?;
        Ok(Self {
            address,
            hub,
            doorman: Some(doorman),
        })
    }
}

impl Drop for Server {
    /// Frees the port. The connections' threads end by themselves, and are not waited for.
    fn drop(&mut self) {
        self.hub.is_closed.store(true, Relaxed);
        // Only a connection wakes a thread that is waiting for one.
        if TcpStream::connect_timeout(&self.address, 10 * PAUSE).is_ok() {
            _ = self.doorman.take().map(JoinHandle::join);
        }
    }
}

fn spawn(job: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    let builder = thread::Builder::new().name("clangor-studio".into());
    builder.spawn(job)
}

fn take_connections(listener: &TcpListener, port: u16, hub: &Arc<Hub>) {
    let mut threads: Vec<JoinHandle<()>> = Vec::new();
    while !hub.is_closed.load(Relaxed) {
        threads.retain(|thread| !thread.is_finished());
        match (threads.len() < MOST_CONNECTIONS).then(|| listener.accept()) {
            Some(Ok((stream, _))) => {
                let hub = hub.clone();
                // A connection that fails concerns only its page, which tries again.
                threads.extend(spawn(move || _ = serve(stream, port, &hub)));
            }
            Some(Err(_)) | None => thread::sleep(PAUSE),
        }
    }
}

fn serve(mut stream: TcpStream, port: u16, hub: &Hub) -> io::Result<()> {
    let request = match http::admit(&mut stream, port) {
        Ok(request) => request,
        Err(refusal) => return http::refuse(stream, refusal),
    };
    let (talk, key): (fn(&mut http::Socket, &Hub), _) = match (&*request.path, request.socket_key) {
        ("/session", Some(key)) => (session::run, key),
        ("/mix", Some(key)) => (relay::run, key),
        (path, _) => {
            return match files::find(path) {
                Some((kind, body)) => http::answer(stream, "200 OK", kind, body),
                None => {
                    let why = "The studio serves only its own page.";
                    http::refuse(stream, Refusal("404 Not Found", why))
                }
            };
        }
    };
    let mut socket = http::upgrade(stream, &key)?;
    talk(&mut socket, hub);
    _ = socket.close(None);
    Ok(())
}
